//! A built solution, whose cases any worker can run.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::prepared::Prepared;
use super::result_cache::ResultCache;
use crate::case::{BuiltSolution, Observation, Shelf};
use crate::worker::Worker;
use judge_compile::Built;

pub struct Job<'a> {
    pub prepared: &'a Prepared<'a>,
    pub program: Built,
    /// The time limit, before the language's factor.
    pub time: Duration,
    pub keep_output: Option<Shelf>,
    pub is_transcribed: bool,
    pub cache: Option<ResultCache>,
    pub is_cancelled: Box<dyn Fn() -> bool + Send + Sync + 'a>,
}

impl Job<'_> {
    pub fn entrant(&self) -> BuiltSolution<'_> {
        BuiltSolution {
            keep_output: self.keep_output.as_ref(),
            is_transcribed: self.is_transcribed,
            ..BuiltSolution::new(self.prepared.jury.problem, &self.program, self.time)
        }
    }

    /// Twins share the first one's run.
    pub fn slot_of(&self, case: usize) -> usize {
        self.prepared.run_of[case]
    }

    /// Nothing if the run was cancelled or abandoned.
    pub fn run(
        &self,
        worker: &mut Worker,
        case: usize,
        abandoned: &AtomicBool,
    ) -> Option<Observation> {
        let prepared = self.prepared;
        if let Some(cache) = &self.cache
            && let Some(known) = cache.recall(prepared, case)
        {
            return Some(known);
        }
        let cancelled = || abandoned.load(Relaxed) || (self.is_cancelled)();
        let observation =
            prepared
                .jury
                .observe(worker, &self.entrant(), &prepared.case(case), &cancelled);
        if cancelled() {
            return None;
        }
        if let Some(cache) = &self.cache {
            cache.remember(prepared, case, &observation);
        }
        Some(observation)
    }
}
