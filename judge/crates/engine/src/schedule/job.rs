//! A built solution with all that it needs, so that any worker can run any of its cases.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::ready::ReadyAssignment;
use super::result_cache::ResultCache;
use crate::case::{BuiltSolution, Ending, Observation, OutputDir, grade};
use crate::parameters;
use crate::record::Recording;
use crate::worker::Worker;
use judge_base::model::{RecordedInput, Result};
use judge_compile::Built;

pub struct SolutionJob<'a> {
    pub ready: &'a ReadyAssignment<'a>,
    pub program: Built,
    /// The limit before the factor of the program's language is applied.
    pub time_limit: Duration,
    pub output_dir: Option<OutputDir<'a>>,
    pub recording: Option<Recording>,
    pub is_transcribed: bool,
    pub cache: Option<ResultCache>,
    pub is_cancelled: Box<dyn Fn() -> bool + Send + Sync + 'a>,
}

impl SolutionJob<'_> {
    /// The solution without its recording, so that it may be run on other inputs than the cases'.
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
        let mut observation = self.recall_or_observe(worker, case, abandoned)?;
        if let Some(recording) = &self.recording
            && let Err(error) = self.record(recording, worker, case, &mut observation)
        {
            if (self.is_cancelled)() {
                return None;
            }
            return Some(Observation::of(Ending::Broken(error)));
        }
        Some(observation)
    }

    /// A case is recorded as soon as it has run, so that an interruption loses none.
    fn record(
        &self,
        recording: &Recording,
        worker: &mut Worker,
        index: usize,
        observation: &mut Observation,
    ) -> Result<()> {
        let (jury, case) = (&self.ready.jury, self.ready.case(index));
        let hash = recording.save_input(&case.input, jury.problem.is_raw())?;
        let recipe = jury.problem.cases()[index].recipe();
        let parameters = parameters::of(jury, worker, &case.input, &hash, recipe)?;
        observation.input = Some(Box::new(RecordedInput { hash, parameters }));
        recording.add(&grade(&case, observation.clone()))
    }

    fn recall_or_observe(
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
        let solution = BuiltSolution {
            recording: self.recording.as_ref(),
            ..self.solution()
        };
        let observation = jury.observe(worker, &solution, &ready.case(case), &cancelled);
        if cancelled() {
            return None;
        }
        if let Some(cache) = &self.cache {
            cache.remember(ready, case, &observation);
        }
        Some(observation)
    }
}
