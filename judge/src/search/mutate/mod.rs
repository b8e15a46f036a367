//! `judge mutate`: finds the wrong solutions that a problem's cases would accept.
//!
//! A *mutant* is a copy of a right solution with one mistake. A case that it fails *kills* it, and
//! otherwise it is a *survivor*. A survivor that fails on some valid input is a *hole* in the
//! cases, and that input *closes* the hole. Start with `run`, which takes these steps:
//!
//! 1. `mutants` makes the mutants from the source's tokens.
//! 2. `baseline` judges each on the stored cases.
//! 3. The search looks for an input on which each survivor fails.
//! 4. `cover` turns those inputs into a few small ones that close all holes.
//! 5. With `--save`, `larger_inputs` finds some larger ones too, and `save` stores them all.

mod baseline;
mod choose;
mod cover;
mod larger_inputs;
mod mutants;
mod run;
mod save;
mod time_budget;

pub use choose::solutions_to_mutate;
pub use run::MutateJob;
pub use save::save_inputs;
pub use time_budget::TimeBudget;
