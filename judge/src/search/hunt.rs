//! Trying inputs on all workers, with a result that does not depend on how many there are.
//!
//! Inputs come in batches. Within one, each input follows from its index alone; what the batch
//! teaches is taken in afterwards, in the order of the indices.

use std::collections::HashSet;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Search;
use super::attempt::{Attempt, Budget, Fingerprint, Outcome, Round};
use super::oracle::Counterexample;
use judge_base::model::Result;
use judge_base::model::text::count;
use judge_compile::Built;

const SMALLEST_BATCH: u64 = 16;
const LARGEST_BATCH: u64 = 256;
/// Each batch starts an interpreter anew on every worker.
const LARGEST_REHEARSED_BATCH: u64 = 1024;
/// A generator program's first failure is rarely its smallest, so the search goes on a little.
const EXTRA_INPUTS: u64 = 300;
const EXTRA_TIME: Duration = Duration::from_secs(3);
/// The search ends once inputs in a row that are not new and valid have cost this much: 1 each,
/// or `RUN_COST` where a program had to run.
const MAX_WASTE: u64 = 5000;
const RUN_COST: u64 = 20;

#[derive(Default)]
pub struct Hunt {
    /// Inputs that were valid, and unlike the others.
    pub tried: u64,
    /// The index after the last input made.
    pub end: u64,
    pub has_run_dry: bool,
    /// Further inputs that every suspect passed, so that slow validators were spared them.
    pub screened: u64,
    /// By a validator, and by the reference.
    pub refused: PassedOver,
    pub unanswered: PassedOver,
    /// For each suspect, with the index of its input.
    pub finds: Vec<Option<(u64, Counterexample)>>,
    counted: HashSet<u64>,
    waste: u64,
}

#[derive(Default)]
pub struct PassedOver {
    pub count: u64,
    pub first: Option<String>,
}

impl Search<'_> {
    pub fn hunt(&mut self, suspects: &[&Built], budget: &Budget) -> Result<Hunt> {
        let (session, started) = (self.oracle.jury.session, Instant::now());
        let first_find = std::sync::OnceLock::<Instant>::new();
        let extra = if self.inputs.grow() || suspects.len() > 1 {
            0
        } else {
            EXTRA_INPUTS
        };
        let stop = &|| {
            session.is_cancelled()
                || budget.time.is_some_and(|time| started.elapsed() > time)
                || extra > 0
                    && first_find
                        .get()
                        .is_some_and(|found| found.elapsed() > EXTRA_TIME)
        };
        let done_from = suspects.iter().map(|_| AtomicU64::new(u64::MAX)).collect();
        let round = Round {
            suspects,
            budget,
            stop,
            done_from,
            first_made: Mutex::default(),
            extra,
            rehearses: self.oracle.rehearses(suspects, &self.inputs.rules),
        };
        let mut hunt = Hunt {
            finds: suspects.iter().map(|_| None).collect(),
            ..Hunt::default()
        };
        let runs = budget.runs.unwrap_or(u64::MAX);

        while hunt.runs() < runs && !hunt.has_run_dry && !round.is_done(hunt.end) && !stop() {
            self.calibrate(hunt.end, stop);
            let largest = if round.rehearses {
                LARGEST_REHEARSED_BATCH
            } else {
                LARGEST_BATCH
            };
            let batch = (hunt.end / 2)
                .clamp(SMALLEST_BATCH, largest)
                .min(runs - hunt.runs());
            // An interpreter is started once for each share.
            let share = if round.rehearses {
                batch.div_ceil(self.pool.size() as u64)
            } else {
                1
            };
            let attempts = self
                .pool
                .until(batch.div_ceil(share) as usize, |worker, number| {
                    let offset = number as u64 * share;
                    let index = hunt.end + offset;
                    if share > 1 || index < 50 || index.is_multiple_of(25) {
                        (self.progress)(&hunt.progress(offset, started));
                    }
                    let attempts =
                        self.attempts(worker, &round, index..(index + share).min(hunt.end + batch));
                    if round.is_done(u64::MAX - 1) {
                        first_find.get_or_init(Instant::now);
                    }
                    attempts
                });
            for attempt in attempts.into_iter().flatten() {
                self.take_in(&mut hunt, attempt?, extra);
            }
            round.forget_after(&hunt);
            hunt.has_run_dry = hunt.waste > MAX_WASTE;
        }
        Ok(hunt)
    }

    fn take_in(&mut self, hunt: &mut Hunt, attempt: Attempt, extra: u64) {
        let index = hunt.end;
        hunt.end += u64::from(!matches!(attempt, Attempt::OutOfTime));
        hunt.waste += if self.inputs.grow() { 1 } else { RUN_COST };
        let Attempt::Made(Fingerprint { hash, length }, outcome) = attempt else {
            return;
        };
        self.inputs.schedule.bytes_made += length as u64;
        if !hunt.counted.insert(hash) {
            return;
        }
        hunt.waste += RUN_COST;
        match outcome {
            Outcome::Screened(novelty) => {
                hunt.screened += 1;
                hunt.waste = 0;
                self.inputs.corpus.offer(novelty);
            }
            Outcome::Refused(complaint) => hunt.refused.add(complaint),
            Outcome::Unanswered(verdict) => hunt.unanswered.add(verdict),
            Outcome::TooHard { has_extreme_values } => {
                self.inputs.schedule.give_up(index, has_extreme_values)
            }
            Outcome::Tried(novelty, failures) => {
                hunt.tried += 1;
                hunt.waste = 0;
                self.inputs.corpus.offer(novelty);
                for (number, found) in failures {
                    let is_better = |(_, best): &(u64, Counterexample)| {
                        extra > 0
                            && best.blames_suspect()
                            && found.blames_suspect()
                            && found.input.len() < best.input.len()
                    };
                    if hunt.finds[number].as_ref().is_none_or(is_better) {
                        hunt.finds[number] = Some((index, found));
                    }
                }
            }
        }
    }
}

impl Round<'_> {
    /// A batch that broke off may have run further than it counts.
    fn forget_after(&self, hunt: &Hunt) {
        let mut first_made = self
            .first_made
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        first_made.retain(|_, index| *index < hunt.end);
        for (from, find) in self.done_from.iter().zip(&hunt.finds) {
            if find.is_none() {
                from.store(u64::MAX, Relaxed);
            }
        }
    }
}

impl PassedOver {
    fn add(&mut self, reason: String) {
        self.count += 1;
        self.first.get_or_insert(reason);
    }
}

impl Hunt {
    pub fn runs(&self) -> u64 {
        self.tried + self.screened
    }

    fn progress(&self, in_batch: u64, started: Instant) -> String {
        let inputs = self.runs() + in_batch;
        let rate = inputs as f64 / started.elapsed().as_secs_f64();
        let line = format!("{}, {rate:.1} a second", count(inputs, "input"));
        match self.finds.len() {
            1 => line,
            all => format!(
                "{} of {all} survivors told apart; {line}",
                self.finds.iter().flatten().count()
            ),
        }
    }
}
