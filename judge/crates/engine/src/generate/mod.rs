//! The one place that makes cases: inputs from their recipes, and answers by the reference.
//!
//! Start at `inputs.rs` and `reference.rs`, which make one file each. `cached.rs` makes all that a
//! run lacks into the cache; `judge gen` puts the same files into the test data. `planned.rs` and
//! `lock_check.rs` compare generated cases with `generated.lock`, which records their hashes.

mod cached;
pub mod dialogues;
mod file_keys;
mod inputs;
mod lock_check;
mod planned;
mod reference;

pub use cached::ReadyCases;
pub(crate) use file_keys::recipes_key;
pub use inputs::{Generators, format_of, narrowed, parse_format};
pub use lock_check::lock_warnings;
pub use planned::{Freshness, PlannedCase, obsolete, planned_cases, stored_hash};
pub use reference::Reference;
