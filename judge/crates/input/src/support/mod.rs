//! Data structures that several walkers use.

mod distinct;
mod union_find;
mod writer;

pub use distinct::{KeyValues, StringSet};
pub use union_find::UnionFind;
pub use writer::{InputWriter, value_text};
