//! The loop that tries small inputs on all workers. Start at [`find_failures`].
//!
//! Its result must not depend on the number of workers, so inputs come in batches. Within a batch,
//! each input follows from its index alone, and `trial` tries it. Afterwards `result` records the
//! trials in the order of their indices, and only then does the source of inputs learn from them.
//!
//! A *suspect* is a program under test. Its *cutoff* is the index from which it needs no more
//! inputs, because it has failed.

mod budget;
mod result;
mod shared;
mod trial;

pub use budget::{Budget, Strictness};
pub use result::SearchResult;
pub use trial::{Failure, hash_of};

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use judge_base::model::Result;
use judge_base::model::text::count;
use judge_compile::Built;

use super::{Search, ShouldStop};
use result::Goal;
use shared::{Cutoffs, FirstIndices};
use trial::{StartMode, Trial, TrialRunner};

const MIN_BATCH: u64 = 16;
const MAX_BATCH: u64 = 256;
/// Forked batches are larger, since each batch starts an interpreter anew on every worker.
const MAX_FORKED_BATCH: u64 = 1024;
/// A search for the shortest failure goes on for this long after the first.
const INPUTS_AFTER_FAILURE: u64 = 300;
const TIME_AFTER_FAILURE: Duration = Duration::from_secs(3);

/// Tries inputs until every suspect has failed, the budget is spent, or no new input turns up.
pub fn find_failures(
    search: &mut Search,
    suspects: &[&Built],
    budget: &Budget,
) -> Result<SearchResult> {
    let mut result = SearchResult::for_search(search, suspects.len());
    continue_search(search, suspects, budget, None, &mut result)?;
    Ok(result)
}

/// Adds to an earlier result, with a further budget and for at most `attempts` more indices.
pub fn continue_search(
    search: &mut Search,
    suspects: &[&Built],
    budget: &Budget,
    attempts: Option<u64>,
    result: &mut SearchResult,
) -> Result<()> {
    result.resume();
    BatchLoop::new(search, suspects, budget, attempts, result).run(search, result)
}

struct BatchLoop<'a> {
    suspects: &'a [&'a Built],
    budget: &'a Budget,
    /// The number of runs and the index at which the loop ends.
    last_run: u64,
    end_index: u64,
    goal: Goal,
    start_mode: StartMode,
    started: Instant,
    all_failed_at: OnceLock<Instant>,
    cutoffs: Cutoffs,
    first_indices: FirstIndices,
}

impl<'a> BatchLoop<'a> {
    fn new(
        search: &Search,
        suspects: &'a [&'a Built],
        budget: &'a Budget,
        attempts: Option<u64>,
        result: &SearchResult,
    ) -> Self {
        let Search { inputs, oracle, .. } = search;
        let reference = oracle.reference.iter().map(|reference| &reference.built);
        let mut programs = reference.chain(suspects.iter().copied());
        let start_mode = if programs.any(|program| oracle.jury.can_fork(program, &inputs.rules)) {
            StartMode::Forked
        } else {
            StartMode::OncePerInput
        };
        Self {
            suspects,
            budget,
            last_run: result
                .runs()
                .saturating_add(budget.runs.unwrap_or(u64::MAX)),
            end_index: result
                .next_index
                .saturating_add(attempts.unwrap_or(u64::MAX)),
            goal: result.goal,
            start_mode,
            started: Instant::now(),
            all_failed_at: OnceLock::new(),
            cutoffs: Cutoffs::new(suspects.len()),
            first_indices: FirstIndices::default(),
        }
    }

    fn run(&self, search: &mut Search, result: &mut SearchResult) -> Result<()> {
        let session = search.oracle.jury.session;
        let should_stop = &|| session.is_cancelled() || self.is_out_of_time();
        while self.runs_left(result) > 0
            && !result.is_exhausted()
            && !self.cutoffs.all_reached(result.next_index)
            && !should_stop()
        {
            let inputs = &mut search.inputs;
            inputs.calibrate_if_due(result.next_index, search.pool, search.progress, should_stop);
            for trial in self.run_batch(search, result, should_stop) {
                if self.runs_left(result) == 0 {
                    break;
                }
                result.record(trial?, search.inputs.format_source_mut());
            }
            self.forget_unrecorded_trials(result);
        }
        Ok(())
    }

    fn runs_left(&self, result: &SearchResult) -> u64 {
        (self.last_run - result.runs()).min(self.end_index - result.next_index)
    }

    fn is_out_of_time(&self) -> bool {
        let is_long_ago = |failed_at: &Instant| failed_at.elapsed() > TIME_AFTER_FAILURE;
        let elapsed = self.started.elapsed();
        let failed_long_ago = self.all_failed_at.get().is_some_and(is_long_ago);
        self.budget.time.is_some_and(|time| elapsed > time)
            || (self.goal == Goal::ShortestFailure && failed_long_ago)
    }

    /// Returns the trials in order, up to the first one that ends the batch early.
    fn run_batch(
        &self,
        search: &Search,
        result: &SearchResult,
        should_stop: ShouldStop,
    ) -> Vec<Result<Trial>> {
        let runner = TrialRunner {
            inputs: &search.inputs,
            oracle: &search.oracle,
            suspects: self.suspects,
            budget: self.budget,
            start_mode: self.start_mode,
            inputs_after_failure: match self.goal {
                Goal::FirstFailure => 0,
                Goal::ShortestFailure => INPUTS_AFTER_FAILURE,
            },
            cutoffs: &self.cutoffs,
            first_indices: &self.first_indices,
            should_stop,
        };
        // Batches start small, since the source has the most to learn from the first inputs.
        let first = result.next_index;
        let runs_left = self.runs_left(result);
        // A worker takes one chunk of the batch at a time.
        let (size, chunk_size) = match self.start_mode {
            StartMode::OncePerInput => ((first / 2).clamp(MIN_BATCH, MAX_BATCH).min(runs_left), 1),
            StartMode::Forked => {
                // Repeated inputs count as no runs. A few spare ones cost less than another batch.
                let wanted = runs_left.saturating_add(runs_left / 8 + 8);
                let size = (first * 2).clamp(MIN_BATCH, MAX_FORKED_BATCH);
                let size = size.min(wanted).min(self.end_index - first);
                (size, size.div_ceil(search.pool.size() as u64))
            }
        };
        let chunks = size.div_ceil(chunk_size) as usize;
        let trials = search.pool.map_until(chunks, |worker, chunk| {
            let offset = chunk as u64 * chunk_size;
            let start = first + offset;
            // Showing progress for every input would slow a quick search.
            if chunk_size > 1 || start < 50 || start.is_multiple_of(25) {
                (search.progress)(&self.progress_line(result, result.runs() + offset));
            }
            let trials = runner.run(worker, start..(start + chunk_size).min(first + size));
            if self.cutoffs.all_suspects_failed() {
                self.all_failed_at.get_or_init(Instant::now);
            }
            trials
        });
        trials.into_iter().flatten().collect()
    }

    /// When a batch ends early, other workers may already have tried later inputs. Those trials are
    /// dropped, so the hashes and the cutoffs that they recorded must go too.
    fn forget_unrecorded_trials(&self, result: &SearchResult) {
        self.first_indices.forget_from(result.next_index);
        for (suspect, failure) in result.failures.iter().enumerate() {
            if failure.is_none() {
                self.cutoffs.clear(suspect);
            }
        }
    }

    fn progress_line(&self, result: &SearchResult, inputs: u64) -> String {
        let rate = inputs as f64 / self.started.elapsed().as_secs_f64();
        let line = format!("{}, {rate:.1} a second", count(inputs, "input"));
        let failed = result.failures.iter().flatten().count();
        match self.suspects.len() {
            1 => line,
            // Only `mutate` has several suspects: the mutants that survived the stored cases.
            all => format!("{failed} of {all} survivors told apart; {line}"),
        }
    }
}
