//! The search for inputs on which programs fail, and the shrinking of what it finds.
//!
//! `inputs` makes and vets an input, as `schedule` orders; `oracle` says who fails on it; `hunt` runs
//! the two on all workers. `stress` is one program's way through them, and `mutate` takes many.

mod attempt;
mod calibrate;
mod confinement;
mod corpus;
mod dictionary;
mod guess;
mod hunt;
mod inputs;
mod mutate;
mod oracle;
mod quick;
mod reduce;
mod schedule;
mod shrink;
mod stand_in;
mod stress;
mod threshold;

pub use attempt::Budget;
pub use confinement::subtask_for;
pub use guess::guess_format;
pub use inputs::Inputs;
pub use mutate::{Clock, mutate, probe_saving, save_inputs, solutions_to_mutate};
pub use oracle::{Counterexample, Fault, Oracle, Solved};
pub use stand_in::quick_reference;
pub use stress::{SearchResult, Stress};

use judge_engine::Pool;

/// Shows a line of progress.
pub type ShowProgress<'a> = &'a (dyn Fn(&str) + Sync);

/// It serves for any number of suspects.
pub struct Search<'a> {
    pub pool: &'a Pool<'a>,
    pub inputs: Inputs<'a>,
    pub oracle: Oracle<'a>,
    pub progress: ShowProgress<'a>,
}
