//! What the workers tell the collector: how far the work has got, and each result.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::plan::AssignmentPlan;
use crate::session::Session;
use judge_base::model::{Event, SolutionResult};

/// A message from a worker that has finished with a solution.
pub enum Update {
    /// The result of the solution with this rank.
    Judged(usize, Box<SolutionResult>),
    /// There is nothing to report, but a time limit may now be settled.
    Calibrated,
}

/// A solution's *rank* is its place in the whole report, counted across all problems.
pub struct Progress<'a> {
    session: &'a Session,
    pub total_cases: usize,
    cases_done: AtomicUsize,
    /// Solutions of a higher rank are dropped. Only `--fail-fast` lowers this.
    last_rank: AtomicUsize,
}

impl<'a> Progress<'a> {
    pub fn new(session: &'a Session, plans: &[AssignmentPlan]) -> Self {
        let runs = |plan: &AssignmentPlan| plan.order.len() * plan.assignment.solutions.len();
        Self {
            session,
            total_cases: plans.iter().map(runs).sum(),
            cases_done: AtomicUsize::new(0),
            last_rank: AtomicUsize::new(usize::MAX),
        }
    }

    /// Counts cases that were judged or skipped.
    pub fn add_cases_done(&self, count: usize) {
        self.cases_done.fetch_add(count, Relaxed);
    }

    pub fn event(&self) -> Event<'static> {
        Event::Progress {
            done: self.cases_done.load(Relaxed) as u64,
            total: self.total_cases as u64,
        }
    }

    pub fn drop_all_after(&self, rank: usize) {
        self.last_rank.fetch_min(rank, Relaxed);
    }

    pub fn is_dropped(&self, rank: usize) -> bool {
        rank > self.last_rank.load(Relaxed)
    }

    /// Whether work for the solution with this rank should end now.
    pub fn is_cancelled(&self, rank: usize) -> bool {
        self.session.is_cancelled() || self.is_dropped(rank)
    }

    pub fn is_complete(&self) -> bool {
        !self.is_cancelled(usize::MAX)
    }
}
