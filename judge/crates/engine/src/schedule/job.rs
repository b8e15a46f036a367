//! A built solution with all that it needs, so that any worker can run any of its cases.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::ready::ReadyAssignment;
use super::result_cache::ResultCache;
use crate::case::{BuiltSolution, Observation, OutputDir};
use crate::worker::Worker;
use judge_compile::Built;

pub struct SolutionJob<'a> {
    pub ready: &'a ReadyAssignment<'a>,
    pub program: Built,
    /// The limit before the factor of the program's language is applied.
    pub time_limit: Duration,
    pub output_dir: Option<OutputDir<'a>>,
    pub is_transcribed: bool,
    pub cache: Option<ResultCache>,
    pub is_cancelled: Box<dyn Fn() -> bool + Send + Sync + 'a>,
}

impl SolutionJob<'_> {
    pub fn solution(&self) -> BuiltSolution<'_> {
        BuiltSolution {
            output_dir: self.output_dir.as_ref(),
            is_transcribed: self.is_transcribed,
            ..BuiltSolution::new(self.ready.jury.problem, &self.program, self.time_limit)
        }
    }

    /// Runs the case with this index, unless the cache has its result. Gives `None` if the job is
    /// cancelled meanwhile, or if another thread sets `abandoned`.
    pub fn run(
        &self,
        worker: &mut Worker,
        case: usize,
        abandoned: &AtomicBool,
    ) -> Option<Observation> {
        let (ready, jury) = (self.ready, &self.ready.jury);
        if let Some(cache) = &self.cache
            && let Some(known) = cache.recall(ready, case)
        {
            return Some(known);
        }
        let cancelled = || abandoned.load(Relaxed) || (self.is_cancelled)();
        let observation = jury.observe(worker, &self.solution(), &ready.case(case), &cancelled);
        if cancelled() {
            return None;
        }
        if let Some(cache) = &self.cache {
            cache.remember(ready, case, &observation);
        }
        Some(observation)
    }
}
