//! One input of a search: made, vetted, and run past the suspects.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::Search;
use super::corpus::Novelty;
use super::oracle::{Counterexample, Fault};
use super::schedule::has_extreme_values;
use crate::compile::Built;
use crate::engine::Worker;
use crate::model::Result;
use crate::model::text::shorten;

#[derive(Clone, Copy)]
pub struct Budget {
    /// That of the first input.
    pub seed: u64,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    /// An input on which the reference or the checker fails is passed over, and ends nothing.
    pub is_forgiving: bool,
}

/// Where inputs are screened, one in this many is validated whatever it shows.
const VALIDATED_EVERY: u64 = 13;

/// What became of one index.
pub(super) enum Attempt {
    Nothing,
    OutOfTime,
    /// The input's hash, and what it showed.
    Made(u64, Outcome),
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
}

impl Round<'_> {
    pub(super) fn is_done(&self, index: u64) -> bool {
        self.done_from
            .iter()
            .all(|from| from.load(Relaxed) <= index)
    }
}

impl Search<'_> {
    pub(super) fn attempt(
        &self,
        worker: &mut Worker,
        round: &Round,
        index: u64,
    ) -> Result<Attempt> {
        if (round.stop)() {
            return Ok(Attempt::OutOfTime);
        }
        let Some(mut text) = self
            .inputs
            .make(worker, round.budget.seed, index, round.stop)?
        else {
            return Ok(Attempt::Nothing);
        };
        if self.inputs.grow()
            && self.inputs.schedule.seeks_threshold(index)
            && let Some(moved) =
                self.at_threshold(worker, &text, round.budget.seed.wrapping_add(index))
        {
            text = moved;
        }
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        let hash = hasher.finish();
        let mut first_made = round
            .first_made
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let first = first_made.entry(hash).or_insert(index);
        if *first < index {
            return Ok(Attempt::Nothing);
        }
        *first = index;
        drop(first_made);
        if let Some(outcome) = self.screen(worker, round, index, &text)? {
            return Ok(Attempt::Made(hash, outcome));
        }
        self.try_input(worker, round, index, text)
            .map(|outcome| Attempt::Made(hash, outcome))
    }

    /// Under a time limit, a slow validator need only see the inputs on which something goes wrong.
    fn screen(
        &self,
        worker: &mut Worker,
        round: &Round,
        index: u64,
        text: &[u8],
    ) -> Result<Option<Outcome>> {
        let is_worth_it = round.budget.runs.is_none()
            && self.inputs.grow()
            && self.inputs.validation.has_slow_programs();
        let ([suspect], true) = (
            round.suspects,
            is_worth_it && !index.is_multiple_of(VALIDATED_EVERY),
        ) else {
            return Ok(None);
        };
        let mut candidate = self.inputs.candidate(text)?;
        candidate.is_screened = true;
        let Ok(solved) = self.oracle.solve(worker, candidate)? else {
            return Ok(None);
        };
        let passes = self.oracle.judge(worker, suspect, &solved)?.is_none();
        Ok(passes.then(|| Outcome::Screened(solved.novelty(text))))
    }

    fn try_input(
        &self,
        worker: &mut Worker,
        round: &Round,
        index: u64,
        text: Vec<u8>,
    ) -> Result<Outcome> {
        let mut candidate = self.inputs.candidate(&text)?;
        if let Some(complaint) =
            self.inputs
                .refusal(worker, &candidate, round.budget.seed.wrapping_add(index))?
        {
            return Ok(Outcome::Refused(complaint));
        }
        let is_dispensable = self.inputs.grow() && self.inputs.schedule.can_give_up(index);
        candidate.is_dispensable = is_dispensable;
        let (mut failures, mut novelty) = (Vec::new(), None);
        match self.oracle.solve(worker, candidate)? {
            Ok(solved) => {
                novelty = solved.novelty(&text);
                for (number, suspect) in round.suspects.iter().enumerate() {
                    // With many suspects, one long input could outlast the whole search.
                    if round.done_from[number].load(Relaxed) > index
                        && (number == 0 || !(round.stop)())
                    {
                        failures.extend(
                            self.oracle
                                .judge(worker, suspect, &solved)?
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
