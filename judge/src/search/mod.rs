//! The search for inputs on which programs fail, and the commands that are built on it.
//!
//! A *suspect* is a program under test, and the *reference* is the one whose answers are taken as
//! right. Start with `stress`, which uses the shared parts in order:
//!
//! - `inputs` makes inputs and validates them. `inputs/strategy.rs` lists the kinds that it makes.
//! - `oracle` decides whether a suspect fails on one input.
//! - `batches` tries many small inputs on all workers, until the suspects fail or the budget is spent.
//! - `large` tries inputs at the format's full size, and looks for the slowest.
//! - `shrink` makes a failing input small.
//!
//! `stress` has one suspect. `mutate` has many: copies of a right solution with one mistake each.
//! `attack` is `stress` for each solution of a problem in turn. Those two store what they find
//! through `numbered_cases`.

mod attack;
mod batches;
mod inputs;
mod large;
mod literals;
mod mutate;
mod numbered_cases;
mod oracle;
mod shrink;
mod stress;

pub use attack::{Attack, AttackOutcome, AttackResult, AttackedSolution, CaseSearch, Saved};
pub use batches::{Budget, Strictness};
pub use inputs::subtask_for;
pub use large::{Growth, SlowestInput};
pub use mutate::{MutateJob, TimeBudget, save_inputs, solutions_to_mutate};
pub use numbered_cases::check_save_name;
pub use oracle::{Counterexample, Fault, Misfit};
pub use stress::{FoundFailure, SearchReach, StressJob, StressResult};

use std::time::Instant;

use judge_engine::Pool;

/// Shows a line of progress.
type ShowProgress<'a> = &'a (dyn Fn(&str) + Sync);

/// Returns true once the work should end, because time is up or the user has interrupted it.
type ShouldStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Everything that searching and shrinking need for one problem, apart from the suspects.
struct Search<'a> {
    pool: &'a Pool<'a>,
    inputs: inputs::Inputs<'a>,
    oracle: oracle::Oracle<'a>,
    progress: ShowProgress<'a>,
}

impl Search<'_> {
    /// Widens a guessed format as far as the validators allow, within the budget's time.
    fn finish_calibration(&mut self, budget: &Budget) {
        let (session, started) = (self.oracle.jury.session, Instant::now());
        let is_late = || budget.time.is_some_and(|time| started.elapsed() > time);
        let should_stop = &|| session.is_cancelled() || is_late();
        while self
            .inputs
            .calibrate_if_due(u64::MAX, self.pool, self.progress, should_stop)
        {}
    }
}
