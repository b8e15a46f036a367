//! One worker's part of a batch: it makes inputs, validates them, and runs the suspects on them.
//!
//! A *suspect* is a program under test. *Screening* is a quick first run, which can show that a
//! suspect passes but never that it fails.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use judge_base::model::Result;
use judge_base::model::text::shorten;
use judge_compile::Built;
use judge_engine::Worker;
use judge_input::Extent;

use super::budget::{Budget, Strictness};
use super::shared::{Cutoffs, FirstIndices};
use crate::search::ShouldStop;
use crate::search::inputs::{CorpusEntry, Inputs, Values};
use crate::search::oracle::{Candidate, CandidateKind, Counterexample, Oracle, Screening};

/// Even a slow validator sees one input in this many at first. The gap grows later.
const SPOT_CHECK_PERIOD: u64 = 13;

/// What became of one index.
pub enum Trial {
    /// The index gave no input, or one that an earlier index had given.
    NoNewInput,
    OutOfTime,
    Input(Fingerprint, InputResult),
}

#[derive(Clone)]
pub struct Fingerprint {
    pub hash: u64,
    pub extent: Extent,
}

pub fn hash_of(input: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(input)
}

pub enum InputResult {
    /// The input is valid, and these suspects failed on it. Most often there are none.
    Judged(Option<CorpusEntry>, Vec<Failure>),
    /// Every suspect passed, so the slow validators were not asked.
    PassedUnvalidated(Option<CorpusEntry>),
    /// A validator refused the input, with this complaint.
    Invalid(String),
    /// The reference failed in this way, on an input that the search may skip.
    Unanswered(String),
    /// The reference ran out of time or memory, on an input with such values.
    TooHard(Values),
}

pub struct Failure {
    /// The position of the suspect in the search's list.
    pub suspect: usize,
    /// The index of the input.
    pub index: u64,
    pub counterexample: Counterexample,
}

/// How the programs of a search are started.
#[derive(Clone, Copy, PartialEq)]
pub enum StartMode {
    OncePerInput,
    /// Some program is in Python. It is started once for a worker's inputs, and then forked.
    Forked,
}

pub struct TrialRunner<'a> {
    pub inputs: &'a Inputs<'a>,
    pub oracle: &'a Oracle<'a>,
    pub suspects: &'a [&'a Built],
    pub budget: &'a Budget,
    pub start_mode: StartMode,
    /// How many more inputs a suspect gets after it has failed.
    pub inputs_after_failure: u64,
    pub cutoffs: &'a Cutoffs,
    pub first_indices: &'a FirstIndices,
    pub should_stop: ShouldStop<'a>,
}

/// An input that is new to the search.
struct NewInput {
    index: u64,
    text: Vec<u8>,
    fingerprint: Fingerprint,
    candidate: Candidate,
    is_validated: bool,
}

type Trials = Vec<Result<Trial>>;

impl TrialRunner<'_> {
    /// Returns the trials in order. It breaks after a trial that must be the last of its batch.
    pub fn run(&self, worker: &mut Worker, indices: Range<u64>) -> ControlFlow<Trials, Trials> {
        // All inputs are made first, since a forked program is given them all at once.
        let made = Vec::from_iter(indices.clone().map(|index| self.make_input(worker, index)));
        let is_forked = self.start_mode == StartMode::Forked;
        let mut inputs_to_fork = Vec::new();
        for made in &made {
            if is_forked && let Ok(Continue(input)) = made {
                inputs_to_fork.push(input.text.as_slice());
            }
        }
        let mut screening = Screening::new(self.oracle, inputs_to_fork, self.should_stop);

        let mut trials = Vec::new();
        for (index, made) in indices.zip(made) {
            let trial = made.and_then(|made| match made {
                Break(trial) => Ok(trial),
                Continue(_) if is_forked && (self.should_stop)() => Ok(Trial::OutOfTime),
                Continue(input) => {
                    let fingerprint = input.fingerprint.clone();
                    let result = self.try_input(worker, input, &mut screening)?;
                    Ok(Trial::Input(fingerprint, result))
                }
            });
            // An input that is too hard changes the schedule, and so the inputs after it.
            let ends_batch = matches!(
                trial,
                Err(_) | Ok(Trial::OutOfTime | Trial::Input(_, InputResult::TooHard(_)))
            );
            trials.push(trial);
            if ends_batch || self.cutoffs.all_reached(index + 1) {
                return Break(trials);
            }
        }
        Continue(trials)
    }

    /// Continues with an input to try, or breaks with the trial if there is nothing to run.
    fn make_input(&self, worker: &mut Worker, index: u64) -> Result<ControlFlow<Trial, NewInput>> {
        let (inputs, seed) = (self.inputs, self.budget.seed);
        if (self.should_stop)() {
            return Ok(Break(Trial::OutOfTime));
        }
        let Some(text) = inputs.make(worker, self.oracle, seed, index, self.should_stop)? else {
            return Ok(Break(Trial::NoNewInput));
        };
        let hash = hash_of(&text);
        if !self.first_indices.claim(hash, index) {
            return Ok(Break(Trial::NoNewInput));
        }
        let extent = inputs.format().map(|format| format.extent_of(&text));
        let fingerprint = Fingerprint {
            hash,
            extent: extent.unwrap_or_default(),
        };
        let kind = match inputs.format_source() {
            Some(source) if source.schedule.has_easier_than(index) => CandidateKind::Optional,
            _ => CandidateKind::Required,
        };
        let mut input = NewInput {
            index,
            candidate: inputs.candidate(&text, kind)?,
            text,
            fingerprint,
            is_validated: false,
        };
        if !self.defers_validation(index)
            && let Some(invalid) = self.validate_once(worker, &mut input)?
        {
            return Ok(Break(Trial::Input(input.fingerprint, invalid)));
        }
        Ok(Continue(input))
    }

    /// A slow validator would take most of the search's time. Unless valid inputs must be counted,
    /// it need only see those on which something fails, and a few spot checks.
    fn defers_validation(&self, index: u64) -> bool {
        let counts_valid_inputs =
            self.budget.runs.is_some() && self.budget.strictness == Strictness::Strict;
        let period = SPOT_CHECK_PERIOD * (1 + index.isqrt() / SPOT_CHECK_PERIOD);
        !counts_valid_inputs
            && self.inputs.is_format_based()
            && self.inputs.validation.has_slow_programs()
            && !index.is_multiple_of(period)
    }

    /// Validates the input, unless that has been done. Returns a result only if it is invalid.
    fn validate_once(
        &self,
        worker: &mut Worker,
        input: &mut NewInput,
    ) -> Result<Option<InputResult>> {
        if input.is_validated {
            return Ok(None);
        }
        input.is_validated = true;
        let seed = self.budget.seed.wrapping_add(input.index);
        let complaint = self.inputs.complaint(worker, &input.candidate.case, seed)?;
        Ok(complaint.map(InputResult::Invalid))
    }

    /// Screens the suspects where that saves time, and judges those that did not pass.
    fn try_input(
        &self,
        worker: &mut Worker,
        mut input: NewInput,
        screening: &mut Screening,
    ) -> Result<InputResult> {
        let mut suspects = self.cutoffs.suspects_at(input.index);
        // Screening pays if it may spare a slow validator, or the start of an interpreter.
        if (!input.is_validated || screening.forks_for(&input.text))
            && let Some(solved) = screening.solve(worker, &input.candidate.case, &input.text)?
        {
            let mut not_passed = Vec::new();
            for suspect in suspects {
                if screening.passes(worker, self.suspects[suspect], &solved, &input.text)? {
                    continue;
                }
                // Validating at once spares the other suspects an input that they may hang on.
                if let Some(invalid) = self.validate_once(worker, &mut input)? {
                    return Ok(invalid);
                }
                not_passed.push(suspect);
            }
            if not_passed.is_empty() {
                let entry = CorpusEntry::of(&input.text, &solved);
                return Ok(if input.is_validated {
                    InputResult::Judged(entry, Vec::new())
                } else {
                    InputResult::PassedUnvalidated(entry)
                });
            }
            suspects = not_passed;
        }
        match self.validate_once(worker, &mut input)? {
            Some(invalid) => Ok(invalid),
            None => self.judge(worker, input, &suspects),
        }
    }

    fn judge(
        &self,
        worker: &mut Worker,
        input: NewInput,
        suspects: &[usize],
    ) -> Result<InputResult> {
        let is_optional = input.candidate.kind == CandidateKind::Optional;
        let is_lenient = self.budget.strictness == Strictness::Lenient;
        let failure = |suspect, counterexample| Failure {
            suspect,
            index: input.index,
            counterexample,
        };
        let mut failures = Vec::new();
        let mut entry = None;
        match self.oracle.solve(worker, input.candidate)? {
            Ok(solved) => {
                entry = CorpusEntry::of(&input.text, &solved);
                for (position, &suspect) in suspects.iter().enumerate() {
                    // With many suspects, one long input could outlast the whole search.
                    if position > 0 && (self.should_stop)() {
                        break;
                    }
                    if let Some(found) =
                        self.oracle.judge(worker, self.suspects[suspect], &solved)?
                    {
                        failures.push(failure(suspect, found));
                    }
                }
            }
            // The reference's failure is filed under the first suspect. Only a strict search
            // reports it, and such a search has just that one.
            Err(of_reference) => failures.push(failure(0, *of_reference)),
        }

        let mut counterexamples = failures.iter().map(|failure| &failure.counterexample);
        if let Some(found) = counterexamples.find(|found| found.blames_reference()) {
            if is_optional && found.is_too_hard_for_reference() {
                return Ok(InputResult::TooHard(Values::of(&input.text)));
            }
            // An input that only a guess allows is more likely to be at fault than the reference.
            if is_lenient || self.inputs.is_validity_a_guess() {
                let verdict = found.result.verdict;
                let message = shorten(&found.result.message, 200);
                return Ok(InputResult::Unanswered(format!("{verdict} ({message})")));
            }
        }
        if is_lenient {
            failures.retain(|failure| failure.counterexample.blames_suspect());
        }
        for failure in &failures {
            let mut cutoff = input.index + 1;
            if failure.counterexample.blames_suspect() {
                cutoff += self.inputs_after_failure;
            }
            self.cutoffs.lower(failure.suspect, cutoff);
        }
        Ok(InputResult::Judged(entry, failures))
    }
}
