//! The setter's and the contestant's tools. They return findings; `report` draws them.

mod add;
mod audit;
mod generate;
mod identity;
mod literal;
mod scaffold;
mod search;
mod validate;

pub use add::{NewCase, add, new_case_id};
pub use audit::audit;
pub use generate::generate;
pub use scaffold::{STARTER_LANGUAGES, scaffold};
pub use search::{Budget, Counterexample, Fault, SearchResult, Stress};
