//! The problem setter's commands: `new`, `add`, `gen` and `check`. They return findings, which
//! `report` draws.

mod add;
mod check;
mod generate;
mod identity;
mod literal;
mod scaffold;
mod starters;

pub use add::{
    NewCase, add, add_beside, free_case, new_case_id, paths_beside, refuse_taken, store_vetted,
};
pub use check::audit;
pub use generate::generate;
pub use scaffold::scaffold;
pub use starters::{Kind, STARTER_LANGUAGES, starter};
