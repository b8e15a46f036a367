//! The problem setter's commands, with a folder for each: `new`, `add`, `gen` and `check`.
//!
//! They print nothing. Each returns [`Finding`](judge_base::model::Finding)s, which `report` draws.

mod add;
mod case_files;
mod check;
mod damage;
mod generate;
mod git;
mod new;
mod reference_flags;
mod starter_cases;

pub use add::{
    CheckerTestFiles, NewCase, add, add_beside, add_checker_test, damaged_output, free_case,
    new_case_id, next_case_in_mine, paths_beside, refuse_taken, store_if_valid,
};
pub use case_files::{input_size, stored_start};
pub use check::{TOO_SLOW_MARGIN, check, rests_on_doubtful_format};
pub use generate::generate;
pub use new::{ProblemKind, STARTER_LANGUAGES, create_problem, create_tool};
