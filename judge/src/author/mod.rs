//! The setter's and the contestant's tools. They return findings; `report` draws them.

mod add;
mod audit;
mod cases;
mod dialogues;
pub mod export;
mod generate;
mod guess;
mod identity;
mod literal;
mod mutate;
mod scaffold;
mod search;
mod source;
mod starters;
pub mod statement;
mod validate;

pub use add::{NewCase, add, add_beside, free_case, new_case_id, paths_beside, refuse_taken};
pub use audit::audit;
pub use generate::generate;
pub use guess::guess_format;
pub use mutate::{Clock, mutate, probe_saving, save_inputs, solutions_to_mutate};
pub use scaffold::scaffold;
pub use search::{Budget, Counterexample, Fault, SearchResult, Stress, subtask_for};
pub use starters::{Kind, STARTER_LANGUAGES, starter};
