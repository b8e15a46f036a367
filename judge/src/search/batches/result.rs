//! What a search has found and counted so far, and what that leaves untested.

use std::collections::HashSet;

use judge_base::model::text::count;
use judge_base::model::{Error, Result};
use judge_input::Extent;

use super::trial::{Failure, InputResult, Trial};
use crate::search::Search;
use crate::search::inputs::{FormatSource, HOW_TO_GIVE_INPUTS, Inputs};

/// A search ends once it has wasted this much effort in a row on repeated or invalid inputs. The
/// unit is the effort of making one input from a format.
const MAX_WASTED_EFFORT: u64 = 5000;
/// The effort of running a generator program, or of trying one new input.
const EFFORT_OF_A_RUN: u64 = 20;

/// Which of a suspect's failures the search is after.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Goal {
    #[default]
    FirstFailure,
    /// The shortest among the first failure and those that soon follow it.
    ShortestFailure,
}

#[derive(Default)]
pub struct SearchResult {
    pub(super) goal: Goal,
    /// For each suspect, the input on which it failed.
    pub failures: Vec<Option<Failure>>,
    /// The hashes of the valid inputs that the suspects were judged on.
    pub valid_inputs: HashSet<u64>,
    /// The range of each field over the inputs on which the suspects ran.
    pub tried: Extent,
    /// How many more inputs they passed, which the slow validators were not shown.
    unvalidated_inputs: u64,
    /// The inputs that a validator refused.
    invalid: Skipped,
    /// The inputs on which the reference failed.
    unanswered: Skipped,
    pub(super) next_index: u64,
    hashes_seen: HashSet<u64>,
    /// The effort since the last input that the suspects were run on.
    wasted_effort: u64,
}

/// The inputs that were skipped for one kind of reason.
#[derive(Default)]
struct Skipped {
    count: u64,
    first_reason: Option<String>,
}

impl Skipped {
    fn add(&mut self, reason: String) {
        self.count += 1;
        self.first_reason.get_or_insert(reason);
    }
}

impl SearchResult {
    pub fn for_search(search: &Search, suspects: usize) -> Self {
        // A format gives its smallest inputs first, but a generator program keeps no such order.
        if search.inputs.is_format_based() || suspects > 1 {
            Self::new(suspects, Goal::FirstFailure)
        } else {
            Self::new(suspects, Goal::ShortestFailure)
        }
    }

    fn new(suspects: usize, goal: Goal) -> Self {
        Self {
            goal,
            failures: (0..suspects).map(|_| None).collect(),
            ..Self::default()
        }
    }

    /// How many inputs count towards the budget.
    pub fn runs(&self) -> u64 {
        self.valid_inputs.len() as u64 + self.unvalidated_inputs
    }

    /// The format may have been widened since, so new inputs may turn up again.
    pub(super) fn resume(&mut self) {
        self.wasted_effort = 0;
    }

    /// Whether new valid inputs have stopped turning up.
    pub fn is_exhausted(&self) -> bool {
        self.wasted_effort > MAX_WASTED_EFFORT
    }

    /// Counts the trial of the next index, and lets the source learn from it. `source` is `None` if
    /// a generator program makes the inputs.
    pub(super) fn record(&mut self, trial: Trial, source: Option<&mut FormatSource>) {
        let index = self.next_index;
        if !matches!(trial, Trial::OutOfTime) {
            self.next_index += 1;
        }
        self.wasted_effort += if source.is_some() { 1 } else { EFFORT_OF_A_RUN };
        let Trial::Input(fingerprint, result) = trial else {
            return;
        };
        // Two workers may both have tried an input, if the later index got there first.
        if !self.hashes_seen.insert(fingerprint.hash) {
            return;
        }
        self.wasted_effort += EFFORT_OF_A_RUN;
        let entry = match result {
            InputResult::Invalid(complaint) => return self.invalid.add(complaint),
            InputResult::Unanswered(reason) => return self.unanswered.add(reason),
            InputResult::TooHard(values) => {
                if let Some(source) = source {
                    source.schedule.avoid_inputs_like(index, values);
                }
                return;
            }
            InputResult::PassedUnvalidated(entry) => {
                self.unvalidated_inputs += 1;
                entry
            }
            InputResult::Judged(entry, failures) => {
                self.valid_inputs.insert(fingerprint.hash);
                for failure in failures {
                    self.add_failure(failure);
                }
                entry
            }
        };
        self.wasted_effort = 0;
        self.tried.merge(&fingerprint.extent);
        if let (Some(source), Some(entry)) = (source, entry) {
            source.corpus.offer(entry);
        }
    }

    /// A suspect keeps its first failure, unless the search looks for the shortest.
    fn add_failure(&mut self, failure: Failure) {
        let kept = &mut self.failures[failure.suspect];
        let replaces = |old: &Failure| {
            let (old, new) = (&old.counterexample, &failure.counterexample);
            self.goal == Goal::ShortestFailure
                && old.blames_suspect()
                && new.blames_suspect()
                && new.input.len() < old.input.len()
        };
        if kept.as_ref().is_none_or(replaces) {
            *kept = Some(failure);
        }
    }

    /// Fails if the search tried nothing, since it must not pass for a search that found nothing.
    pub fn require_some_input(&self) -> Result<()> {
        // Inputs that no validator saw are taken for valid only if none was refused.
        let has_likely_valid = self.unvalidated_inputs > 0 && self.invalid.count == 0;
        if !self.valid_inputs.is_empty() || has_likely_valid {
            return Ok(());
        }
        Err(if let Some(complaint) = &self.invalid.first_reason {
            let message = format!("no input made from the format is valid: {complaint}");
            Error::new(message).remedy("give a narrower --format, or a --generator")
        } else if let Some(reason) = &self.unanswered.first_reason {
            Error::new(format!("the reference fails on every input made: {reason}"))
                .remedy("mend it, or give the real --format")
        } else if self.is_exhausted() {
            Error::new("cannot generate from the format").remedy(HOW_TO_GIVE_INPUTS)
        } else {
            Error::new("the time ran out before the first input was made")
                .remedy("raise --time, or narrow the format")
        })
    }

    /// Notes on what the search has left untested.
    pub fn caveats(&self, inputs: &Inputs) -> Vec<String> {
        let source = inputs.format_source();
        let mut notes = Vec::new();
        if source.is_none() && self.valid_inputs.len() == 1 && self.next_index > 1 {
            notes.push("every input was the same: the generator ignores its seed".to_owned());
        } else if self.is_exhausted() {
            notes.push("it ended early: no new valid input turns up".to_owned());
        }
        if let Some(cause) = source.and_then(|source| source.generation_error.get()) {
            notes.push(format!("some inputs could not be generated: {cause}"));
        }
        if let Some(complaint) = &self.invalid.first_reason {
            notes.push(format!(
                "it made other inputs too, and {} of them were invalid: {complaint}",
                self.invalid.count
            ));
        }
        if self.unvalidated_inputs > 0 {
            notes.push(format!(
                "it passed {} more, which the slow validators were spared",
                self.unvalidated_inputs
            ));
        }
        if let Some(reason) = &self.unanswered.first_reason {
            notes.push(format!(
                "it passed over {} on which the reference fails, first with {reason}",
                count(self.unanswered.count, "input")
            ));
        }
        if let Some(avoided) = source.and_then(|source| source.schedule.avoided()) {
            notes.push(avoided.to_owned());
        }
        notes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::batches::trial::Fingerprint;
    use crate::search::oracle::{Counterexample, Fault};

    fn trial(hash: u64, result: InputResult) -> Trial {
        Trial::Input(
            Fingerprint {
                hash,
                extent: Extent::default(),
            },
            result,
        )
    }

    fn passed(hash: u64) -> Trial {
        trial(hash, InputResult::Judged(None, Vec::new()))
    }

    fn failed(index: u64, input: &str, fault: Fault) -> Trial {
        let counterexample = Counterexample {
            input: input.into(),
            answer: None,
            result: judge_base::model::CaseResult {
                verdict: judge_base::model::Verdict::RuntimeError,
                ..Default::default()
            },
            fault,
        };
        let failure = Failure {
            suspect: 0,
            index,
            counterexample,
        };
        trial(index, InputResult::Judged(None, vec![failure]))
    }

    fn after(goal: Goal, trials: impl IntoIterator<Item = Trial>) -> SearchResult {
        let mut result = SearchResult::new(1, goal);
        let mut source = FormatSource::default();
        for trial in trials {
            result.record(trial, Some(&mut source));
        }
        result
    }

    #[test]
    fn a_repeated_input_counts_once_and_running_out_of_time_uses_no_index() {
        let trials = [passed(1), passed(1), Trial::NoNewInput, Trial::OutOfTime];
        let result = after(Goal::FirstFailure, trials);
        assert_eq!((result.runs(), result.next_index), (1, 3));
    }

    #[test]
    fn a_shorter_failure_replaces_the_first_only_if_that_is_the_goal() {
        for (goal, kept) in [(Goal::FirstFailure, 0), (Goal::ShortestFailure, 1)] {
            let trials = [
                failed(0, "1 2 3", Fault::Verdict),
                failed(1, "1 2", Fault::Verdict),
                failed(2, "3 4", Fault::Verdict),
                failed(3, "1", Fault::Reference("brute.py".into())),
            ];
            let failure = after(goal, trials).failures.remove(0);
            assert_eq!(failure.unwrap().index, kept);
        }
    }

    #[test]
    fn a_search_is_exhausted_only_by_waste_in_a_row() {
        let waste = |trials| (0..trials).map(|_| Trial::NoNewInput);
        assert!(after(Goal::FirstFailure, waste(5001)).is_exhausted());
        let interrupted = waste(4000).chain([passed(1)]).chain(waste(4000));
        assert!(!after(Goal::FirstFailure, interrupted).is_exhausted());
    }

    #[test]
    fn a_search_that_tried_no_valid_input_is_an_error() {
        let invalid = || trial(1, InputResult::Invalid("too long".into()));
        let unanswered = || trial(2, InputResult::Unanswered("RE".into()));
        let unvalidated = || trial(3, InputResult::PassedUnvalidated(None));
        for (trials, is_ok) in [
            (vec![], false),
            (vec![invalid()], false),
            (vec![unanswered()], false),
            (vec![unvalidated()], true),
            (vec![unvalidated(), invalid()], false),
            (vec![invalid(), unanswered(), passed(4)], true),
        ] {
            let result = after(Goal::FirstFailure, trials);
            assert_eq!(result.require_some_input().is_ok(), is_ok);
        }
    }
}
