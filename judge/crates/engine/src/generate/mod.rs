//! The one place that makes cases: inputs from their recipes, and answers by the reference.
//!
//! Start at `inputs.rs` and `reference.rs`, which make one file each. `cached.rs` makes all that a
//! run lacks into the cache; `judge gen` puts the same files into the test data. `staleness.rs`
//! compares cases with their recorded hashes (`lock_check.rs`) and their recipes (`recipe_check.rs`).

mod cached;
mod comparison;
pub mod dialogues;
mod file_keys;
mod inputs;
mod lock_check;
mod planned;
mod recipe_check;
mod reference;
mod staleness;

pub use cached::ReadyCases;
pub use comparison::Mismatch;
pub(crate) use file_keys::recipes_key;
pub use inputs::{Generators, format_of, narrowed, parse_format};
pub use lock_check::unrepeatable_cases;
pub use planned::{Freshness, PlannedCase, obsolete, planned_cases, stored_hash};
pub use reference::Reference;
pub(crate) use staleness::mismatch_warnings;
pub use staleness::mismatches;
