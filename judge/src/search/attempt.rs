//! Some inputs of a search: made, vetted, and run past the suspects.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::Search;
use super::corpus::Novelty;
use super::oracle::{Candidate, Counterexample, Fault};
use super::schedule::has_extreme_values;
use judge_base::model::Result;
use judge_base::model::text::shorten;
use judge_compile::Built;
use judge_engine::{ForkedRuns, Worker};

#[derive(Clone, Copy)]
pub struct Budget {
    /// That of the first input.
    pub seed: u64,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    /// An input on which the reference or the checker fails is passed over, and ends nothing.
    /// One that no validator has seen counts as a run.
    pub is_forgiving: bool,
}

/// Where inputs are screened, one in this many is validated whatever it shows. Later the gap grows.
const VALIDATED_EVERY: u64 = 13;

/// What became of one index.
pub(super) enum Attempt {
    Nothing,
    OutOfTime,
    Made(Fingerprint, Outcome),
}

#[derive(Clone, Copy)]
pub(super) struct Fingerprint {
    pub hash: u64,
    pub length: usize,
}

pub(super) enum Outcome {
    Screened(Novelty),
    Refused(String),
    Unanswered(String),
    TooHard {
        has_extreme_values: bool,
    },
    /// With the suspects that failed.
    Tried(Novelty, Vec<(usize, Counterexample)>),
}

enum Prepared {
    Ready(Box<Made>),
    Over(Attempt),
}

/// A new input that nothing has refused.
struct Made {
    index: u64,
    fingerprint: Fingerprint,
    text: Vec<u8>,
    candidate: Candidate,
    is_validated: bool,
}

/// What the workers share.
pub(super) struct Round<'a> {
    pub suspects: &'a [&'a Built],
    pub budget: &'a Budget,
    pub stop: &'a (dyn Fn() -> bool + Sync),
    /// For each suspect: the index from which it needs no more inputs.
    pub done_from: Vec<AtomicU64>,
    /// The least index that has made the input with this hash.
    pub first_made: Mutex<HashMap<u64, u64>>,
    pub extra: u64,
    /// Some program is quicker to run on many inputs at once.
    pub rehearses: bool,
}

impl Round<'_> {
    pub(super) fn is_done(&self, index: u64) -> bool {
        self.done_from
            .iter()
            .all(|from| from.load(Relaxed) <= index)
    }

    /// Whether no earlier index has made this input.
    fn claim(&self, hash: u64, index: u64) -> bool {
        let mut first_made = self
            .first_made
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let first = first_made.entry(hash).or_insert(index);
        *first = index.min(*first);
        *first == index
    }
}

type Attempts = Vec<Result<Attempt>>;

impl Search<'_> {
    /// In the order of the indices. It breaks off after one that ends the batch.
    pub(super) fn attempts(
        &self,
        worker: &mut Worker,
        round: &Round,
        indices: Range<u64>,
    ) -> ControlFlow<Attempts, Attempts> {
        let prepared: Vec<_> = indices
            .clone()
            .map(|index| self.prepare(worker, round, index))
            .collect();
        let texts = prepared.iter().filter_map(|prepared| match prepared {
            Ok(Prepared::Ready(made)) if round.rehearses => Some(made.text.as_slice()),
            _ => None,
        });
        let mut rehearsals =
            ForkedRuns::new(&self.oracle.jury, texts, self.oracle.time, round.stop);
        let mut attempts = Vec::new();
        for (index, prepared) in indices.zip(prepared) {
            let attempt = prepared.and_then(|prepared| match prepared {
                Prepared::Over(attempt) => Ok(attempt),
                Prepared::Ready(_) if round.rehearses && (round.stop)() => Ok(Attempt::OutOfTime),
                Prepared::Ready(made) => Ok(Attempt::Made(
                    made.fingerprint,
                    self.try_input(worker, round, *made, &mut rehearsals)?,
                )),
            });
            let ends_batch = matches!(
                attempt,
                Err(_) | Ok(Attempt::OutOfTime | Attempt::Made(_, Outcome::TooHard { .. }))
            );
            attempts.push(attempt);
            if ends_batch || round.is_done(index + 1) {
                return Break(attempts);
            }
        }
        Continue(attempts)
    }

    fn prepare(&self, worker: &mut Worker, round: &Round, index: u64) -> Result<Prepared> {
        if (round.stop)() {
            return Ok(Prepared::Over(Attempt::OutOfTime));
        }
        let seed = round.budget.seed.wrapping_add(index);
        let Some(mut text) = self
            .inputs
            .make(worker, round.budget.seed, index, round.stop)?
        else {
            return Ok(Prepared::Over(Attempt::Nothing));
        };
        if self.inputs.grow()
            && self.inputs.schedule.seeks_threshold(index)
            && let Some(moved) = self.at_threshold(worker, &text, seed)
        {
            text = moved;
        }
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        let fingerprint = Fingerprint {
            hash: hasher.finish(),
            length: text.len(),
        };
        if !round.claim(fingerprint.hash, index) {
            return Ok(Prepared::Over(Attempt::Nothing));
        }
        let candidate = self.inputs.candidate(&text)?;
        let is_validated = !self.screens(round.budget, index);
        if is_validated && let Some(complaint) = self.inputs.refusal(worker, &candidate, seed)? {
            return Ok(Prepared::Over(Attempt::Made(
                fingerprint,
                Outcome::Refused(complaint),
            )));
        }
        Ok(Prepared::Ready(Box::new(Made {
            index,
            fingerprint,
            text,
            candidate,
            is_validated,
        })))
    }

    /// Unless valid inputs must be counted, a slow validator need only see those on which something goes wrong.
    fn screens(&self, budget: &Budget, index: u64) -> bool {
        (budget.runs.is_none() || budget.is_forgiving)
            && self.inputs.grow()
            && self.inputs.validation.has_slow_programs()
            && !index.is_multiple_of(VALIDATED_EVERY * (1 + index.isqrt() / VALIDATED_EVERY))
    }

    /// Quick runs clear what suspects they can, and ordinary ones judge the rest.
    fn try_input(
        &self,
        worker: &mut Worker,
        round: &Round,
        made: Made,
        rehearsals: &mut ForkedRuns,
    ) -> Result<Outcome> {
        let is_waiting = |number: &usize| round.done_from[*number].load(Relaxed) > made.index;
        let mut waiting: Vec<_> = (0..round.suspects.len()).filter(is_waiting).collect();
        let mut is_validated = made.is_validated;
        let mut refusal = |worker: &mut Worker| {
            if std::mem::replace(&mut is_validated, true) {
                return Ok(None);
            }
            self.inputs.refusal(
                worker,
                &made.candidate,
                round.budget.seed.wrapping_add(made.index),
            )
        };
        if (!made.is_validated || rehearsals.has(&made.text))
            && let Some(solved) =
                self.oracle
                    .solve_quickly(worker, &made.candidate, &made.text, rehearsals)?
        {
            for number in std::mem::take(&mut waiting) {
                if !self.oracle.passes_quickly(
                    worker,
                    round.suspects[number],
                    &solved,
                    &made.text,
                    rehearsals,
                )? {
                    if let Some(complaint) = refusal(worker)? {
                        return Ok(Outcome::Refused(complaint));
                    }
                    waiting.push(number);
                }
            }
            if waiting.is_empty() {
                let novelty = solved.novelty(&made.text);
                return Ok(if made.is_validated {
                    Outcome::Tried(novelty, Vec::new())
                } else {
                    Outcome::Screened(novelty)
                });
            }
        }
        match refusal(worker)? {
            Some(complaint) => Ok(Outcome::Refused(complaint)),
            None => self.judge_input(worker, round, made, &waiting),
        }
    }

    fn judge_input(
        &self,
        worker: &mut Worker,
        round: &Round,
        Made {
            index,
            text,
            mut candidate,
            ..
        }: Made,
        suspects: &[usize],
    ) -> Result<Outcome> {
        let is_dispensable = self.inputs.grow() && self.inputs.schedule.can_give_up(index);
        candidate.is_dispensable = is_dispensable;
        let (mut failures, mut novelty) = (Vec::new(), None);
        match self.oracle.solve(worker, candidate)? {
            Ok(solved) => {
                novelty = solved.novelty(&text);
                for (turn, &number) in suspects.iter().enumerate() {
                    // With many suspects, one long input could outlast the whole search.
                    if turn == 0 || !(round.stop)() {
                        failures.extend(
                            self.oracle
                                .judge(worker, round.suspects[number], &solved)?
                                .map(|found| (number, found)),
                        );
                    }
                }
            }
            Err(failure) => failures.push((0, *failure)),
        }
        if let Some((_, failure)) = failures
            .iter()
            .find(|(_, found)| matches!(found.fault, Fault::Reference(_)))
        {
            if is_dispensable && failure.overtaxes_reference() {
                return Ok(Outcome::TooHard {
                    has_extreme_values: has_extreme_values(&text),
                });
            }
            // An input that only a guess allows is more likely at fault than the reference.
            if round.budget.is_forgiving || self.inputs.are_unconfirmed() {
                return Ok(Outcome::Unanswered(format!(
                    "{} ({})",
                    failure.result.verdict,
                    shorten(&failure.result.message, 200)
                )));
            }
        }
        failures.retain(|(_, found)| found.blames_suspect() || !round.budget.is_forgiving);
        for (number, found) in &failures {
            let extra = if found.blames_suspect() {
                round.extra
            } else {
                0
            };
            round.done_from[*number].fetch_min(index + 1 + extra, Relaxed);
        }
        Ok(Outcome::Tried(novelty, failures))
    }
}
