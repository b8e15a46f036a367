//! What the hard families are made of, where no random distribution would give it.
//!
//! `sequence` has the values that depend on their position, `collisions` the keys that hash tables
//! put together, and `graph` the edges and weights that defeat searches for shortest paths.

mod collisions;
mod graph;
mod sequence;

pub use collisions::HashTable;
pub use graph::HardGraph;
pub use sequence::{LoopPosition, Sequence, ValueList, make_distinct};
