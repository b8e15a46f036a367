//! The one place that makes cases: inputs from recipes, and answers by the reference. What it makes
//! goes into the cache here, or into the test data by `judge gen`.

mod cached;
pub mod dialogues;
mod doubts;
mod inputs;
mod locked;
mod reference;

pub use cached::{ReadyCases, recipes_key};
pub use doubts::doubts;
pub use inputs::{Generators, format_of, narrowed, parse_format};
pub use locked::{Freshness, Planned, obsolete, planned_cases, stored_hash};
pub use reference::Reference;
