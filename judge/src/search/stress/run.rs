//! Takes one suspect through the steps of a search, and settles each failure that a step finds.
//!
//! With a guessed format, the steps go ever further beyond the samples. A failure near them ends
//! the search. One further out is a *threshold*: it is reported, and the search goes on without it.
//! So is one that may come from breaking a promise that the format lacks.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use judge_base::model::units::show_time;
use judge_base::model::{Case, Result, Verdict};
use judge_compile::Built;
use judge_engine::Output;
use judge_input::{Guess, Reach, Sufficient};

use super::conditions::bring_near_samples;
use super::reach::SearchReach;
use super::result::{FoundFailure, StressResult};
use super::steps::{self, Step, StepInputs};
use super::{ShowFailure, enlarge, reading, stored};
use crate::search::Search;
use crate::search::batches::{Budget, SearchResult, continue_search};
use crate::search::large::{Bounds, LargeResult, search_large};
use crate::search::oracle::{Counterexample, Promises};
use crate::search::shrink::shrink;

const SHRINK_TIME: Duration = Duration::from_secs(30);
/// Each step of shrinking a timeout takes the whole time limit, and a large input stays large.
const TIMEOUT_SHRINK_TIME: Duration = Duration::from_secs(5);
/// A threshold is shrunk in the middle of the search, so it gets less time.
const THRESHOLD_SHRINK_TIME: Duration = Duration::from_secs(3);
/// Beyond this reach, a right solution fails too often for a failure to count against it.
const COUNTING_REACH: Reach = Reach::Near;
/// If the time allows fewer inputs than this, passing them shows too little.
const FEW_INPUTS: u64 = 20;

pub struct StressRun<'a, 's> {
    search: &'a mut Search<'s>,
    suspect: &'a Built,
    budget: Budget,
    show_failure: ShowFailure<'a>,
    /// The guess at the format, unless validators rule on the inputs. Each threshold narrows it.
    guess: Option<Guess>,
    /// All steps of small inputs add to one result. It counts the large inputs too, since an input
    /// may turn up in both kinds of step.
    small: SearchResult,
    started: Instant,
    result: StressResult,
}

impl<'a, 's> StressRun<'a, 's> {
    pub fn new(
        search: &'a mut Search<'s>,
        suspect: &'a Built,
        budget: Budget,
        show_failure: ShowFailure<'a>,
        result: StressResult,
    ) -> Self {
        Self {
            guess: search.inputs.unvalidated_guess().cloned(),
            small: SearchResult::for_search(search, 1),
            search,
            suspect,
            budget,
            show_failure,
            started: Instant::now(),
            result,
        }
    }

    pub fn run(mut self, cases: Vec<Case>) -> Result<StressResult> {
        // The stored cases get up to half of the time, and new inputs always get at least half.
        let half_time = self.budget.time.map(|time| time / 2);
        let always_prints = self.search.oracle.reference.is_some() && have_answers(&cases);
        let failed = stored::try_stored_cases(
            self.search,
            self.suspect,
            cases,
            half_time,
            &mut self.result,
        )?;
        if let Some((origin, found)) = failed {
            let _ = self.settle(found, origin, self.guess.clone());
            return Ok(self.result);
        }
        if let Some(time) = &mut self.budget.time {
            *time = (*time).max(self.started.elapsed() + *time / 2);
        }

        // The oracle learns of the promises only now, since a stored case is known to keep them.
        self.search.oracle.promises = Promises {
            always_prints,
            ..self.search.inputs.promises()
        };
        if self.take_steps()?.is_continue() {
            self.sum_up()?;
        }
        Ok(self.result)
    }

    fn take_steps(&mut self) -> Result<ControlFlow<()>> {
        let steps = self.steps();
        let mut first = 0;
        while first < steps.len() && self.promises().misfit.is_none() {
            let was_passing_over = self.search.oracle.passes_over_doubtful;
            let budget = steps::share_of_first(&steps[first..], self.budget_left());
            if self.take_step(steps[first], budget)?.is_break() {
                return Ok(Break(()));
            }
            // If the step ended at a kind of failure that is now passed over, it is taken again.
            if self.search.oracle.passes_over_doubtful == was_passing_over {
                first += 1;
            }
        }
        Ok(Continue(()))
    }

    /// Says how far a search went that has found no failure.
    fn sum_up(&mut self) -> Result<()> {
        self.update_totals();
        let Search { inputs, oracle, .. } = &*self.search;
        if !oracle.jury.session.is_cancelled() {
            self.small.require_some_input()?;
        }
        let (result, promises) = (&mut self.result, &oracle.promises);
        result.notes.extend(self.small.caveats(inputs));
        if let Some(guess) = inputs.unvalidated_guess() {
            result.notes.extend(notes_on_kept_sentences(guess));
        }
        result.passes_over_doubtful = oracle.passes_over_doubtful && promises.misfit.is_none();
        let could_go_on = self.budget.runs.is_none() && !self.small.is_exhausted();
        if result.reach == SearchReach::Whole && could_go_on && self.small.runs() < FEW_INPUTS {
            result.reach = SearchReach::FewInputs;
        }
        result.reach = std::mem::take(&mut result.reach).with_doubts(inputs, promises);
        Ok(())
    }

    fn promises(&self) -> &Promises {
        &self.search.oracle.promises
    }

    fn steps(&self) -> Vec<Step> {
        if !self.search.inputs.is_format_based() {
            return vec![steps::GENERATED];
        }
        let text_at = |reach| Some(self.guess.as_ref()?.at(reach)?.written.text);
        let is_wider = |reach: Reach| text_at(reach) != text_at(reach.before());
        let has_narrower = self
            .guess
            .as_ref()
            .is_some_and(|it| !it.kept_if_narrowed.is_empty());
        steps::steps(is_wider, has_narrower, self.result.checks_outputs)
    }

    fn budget_left(&self) -> Budget {
        let runs_made = self.small.runs();
        Budget {
            runs: self.budget.runs.map(|runs| runs.saturating_sub(runs_made)),
            time: self
                .budget
                .time
                .map(|time| time.saturating_sub(self.started.elapsed())),
            ..self.budget
        }
    }

    fn take_step(&mut self, step: Step, budget: Budget) -> Result<ControlFlow<()>> {
        let guess = self
            .guess
            .as_ref()
            .and_then(|guess| guess.narrowed(step.is_narrowed)?.at(step.reach));
        if let Some(guess) = &guess {
            self.search.inputs.use_format(guess.format.clone());
        }
        let failure = match step.inputs {
            StepInputs::Small(attempts) => self.try_small_inputs(attempts, budget)?,
            StepInputs::Large(bounds) => self.try_large_inputs(bounds, budget)?,
        };
        let Some((origin, found)) = failure else {
            return Ok(Continue(()));
        };
        if let Some(guess) = &guess
            && found.blames_suspect()
        {
            let misfit = reading::misfit(self.search, self.suspect, guess, &found.input);
            self.search.oracle.promises.misfit = misfit;
        }
        Ok(self.settle(found, origin, guess))
    }

    /// Returns the failure that it finds, if any, with a note on where that came from.
    fn try_small_inputs(
        &mut self,
        attempts: Option<u64>,
        budget: Budget,
    ) -> Result<Option<(String, Counterexample)>> {
        continue_search(
            self.search,
            &[self.suspect],
            &budget,
            attempts,
            &mut self.small,
        )?;
        Ok(self.small.failures[0].take().map(|failure| {
            let origin = self
                .search
                .inputs
                .how_to_reproduce(budget.seed, failure.index);
            (origin, failure.counterexample)
        }))
    }

    fn try_large_inputs(
        &mut self,
        bounds: Bounds,
        budget: Budget,
    ) -> Result<Option<(String, Counterexample)>> {
        self.search.finish_calibration(&budget);
        let mut large = search_large(self.search, &[self.suspect], bounds, &budget)?;
        self.small.valid_inputs.extend(&large.inputs);
        let result = &mut self.result;
        result.tried.merge(&large.tried);
        result.checked.merge(&large.checked);
        result.growth.extend(large.growth.take());
        if let Some(failure) = large.failures[0].take() {
            let origin = format!("found with {}", failure.pattern);
            return Ok(Some((origin, failure.counterexample)));
        }
        if bounds == Bounds::Known {
            self.note_full_size(large);
        }
        Ok(None)
    }

    /// Records how far the large inputs within the known limits went, when none of them failed.
    fn note_full_size(&mut self, large: LargeResult) {
        let result = &mut self.result;
        if let Some(format) = self.search.inputs.format()
            && format.has_sizes()
        {
            result.reach = SearchReach::of_large_inputs(&large, format);
            if result.reach == SearchReach::Whole {
                result.untried_shapes = large.untried.iter().map(|it| it.name()).collect();
            }
        }
        if !large.reached_full_size
            && let Some(complaint) = large.first_complaint
        {
            let note = format!("the largest inputs were invalid: {complaint}");
            result.notes.push(note);
        }
        result.slowest = large.slowest;
    }

    fn update_totals(&mut self) {
        let result = &mut self.result;
        result.inputs = self.small.valid_inputs.len() as u64;
        result.elapsed = self.started.elapsed();
        result.guessed_format = self.search.inputs.guessed_format();
        result.tried.merge(&self.small.tried);
        if result.checks_outputs {
            result.checked.merge(&self.small.tried);
        }
    }

    /// Shrinks a failing input, and records it as the failure or as a threshold. `guess` is the
    /// format that it was made from, if that is a guess.
    fn settle(
        &mut self,
        counterexample: Counterexample,
        origin: String,
        guess: Option<Guess>,
    ) -> ControlFlow<()> {
        self.update_totals();
        log::debug!(
            "found a failing input after {}",
            show_time(self.result.elapsed)
        );
        // A stored case may not fit the guess.
        let guess = guess.filter(|guess| guess.format.accepts(&counterexample.input));
        let guess = guess.as_ref();
        let departures = departures_of(&counterexample, guess);
        // A failure with departures is shown only after shrinking, which may remove some of them.
        let is_settled =
            departures.is_empty() || counterexample.result.verdict == Verdict::TimeLimit;
        let mut failure = FoundFailure {
            conditions: [departures, self.promises().conditions(&counterexample)].concat(),
            counterexample,
        };
        let counts = self.counts(&failure.counterexample, guess);
        if counts {
            if is_settled {
                (self.show_failure)(&self.result, &failure);
                self.result.is_failure_shown = true;
            }
            // Shrinking must not lead to an input that breaks a promise.
            self.search.oracle.passes_over_doubtful = true;
        }
        let mut notes = vec![origin];
        if failure.counterexample.blames_suspect() {
            let original = failure.counterexample.input.clone();
            notes.push(self.shrink(&mut failure, guess));
            if !counts && !self.counts(&failure.counterexample, guess) {
                self.add_threshold(failure, guess);
                return Continue(());
            }
            // A stored case that stayed as it was is valid, whatever format was guessed.
            if self.result.inputs > 0 || original != failure.counterexample.input {
                notes.extend(self.search.inputs.guess_warning("this input rests"));
            }
            self.result.compiler_warnings = self.suspect.warnings().to_vec();
        } else if !counts && !failure.counterexample.blames_reference() {
            // A checker need not cope with an input that the problem forbids.
            self.add_threshold(failure, guess);
            return Continue(());
        }
        self.result.notes.append(&mut notes);
        self.result.failure = Some(failure);
        Break(())
    }

    /// Returns a note on how the shrinking went.
    fn shrink(&mut self, failure: &mut FoundFailure, guess: Option<&Guess>) -> String {
        let found = &mut failure.counterexample;
        if enlarge::needs_size(self.search, found) {
            return enlarge::enlarge(self.search, self.suspect, found);
        }
        let time = if !self.counts(found, guess) {
            THRESHOLD_SHRINK_TIME
        } else if found.result.verdict == Verdict::TimeLimit {
            TIMEOUT_SHRINK_TIME
        } else {
            SHRINK_TIME
        };
        let (original, deadline) = (found.input.clone(), Instant::now() + time);
        if let Some(guess) = guess {
            let format = bring_near_samples(self.search, self.suspect, found, guess, deadline);
            self.search.inputs.use_format(format);
        }
        let shrunk = shrink(self.search, self.suspect, found, deadline);
        let departures = departures_of(found, guess);
        failure.conditions = [departures, self.promises().conditions(found)].concat();
        shrunk.summary(&original, &found.input)
    }

    /// Whether the input is sure enough to be valid for its failure to end the search.
    fn counts(&self, found: &Counterexample, guess: Option<&Guess>) -> bool {
        let near = guess.and_then(|guess| guess.at(COUNTING_REACH));
        near.is_none_or(|near| near.format.accepts(&found.input))
            && !self.promises().may_explain(found)
    }

    /// Records a threshold, and keeps the later steps from finding it again.
    fn add_threshold(&mut self, failure: FoundFailure, guess: Option<&Guess>) {
        let found = &failure.counterexample;
        if self.promises().may_explain(found) {
            self.search.oracle.passes_over_doubtful = true;
        } else if let Some(guess) = guess {
            let broken = guess.broken_by(&found.input);
            self.guess = guess.with_reach_for(&broken, COUNTING_REACH);
        }
        self.result.thresholds.push(failure);
    }
}

/// How the input departs from what the samples have in common.
fn departures_of(found: &Counterexample, guess: Option<&Guess>) -> Vec<String> {
    guess.map_or(Vec::new(), |guess| guess.departures(&found.input))
}

/// Says how inputs were made to keep the sentences that were not understood.
fn notes_on_kept_sentences(guess: &Guess) -> Vec<String> {
    let note = |sentences: &[String], ways: Vec<String>| {
        let (sentences, ways) = (sentences.join("\" and \""), ways.join(" and "));
        format!("to keep to \"{sentences}\", most inputs were made so that {ways}")
    };
    let mut notes = Vec::new();
    for Sufficient { sentence, patterns } in &guess.sufficient {
        let patterns = patterns.iter().map(ToString::to_string).collect();
        notes.push(note(std::slice::from_ref(sentence), patterns));
    }
    if !guess.kept_if_narrowed.is_empty() {
        notes.push(note(&guess.kept_if_narrowed, guess.narrowing()));
    }
    notes
}

/// Whether there are cases, and each has an answer that is more than a line's end.
fn have_answers(cases: &[Case]) -> bool {
    let is_blank = |start: Vec<u8>| start.trim_ascii().is_empty();
    let has_answer = |case: &Case| {
        let output = case.answer.as_ref().and_then(|it| Output::of_path(it).ok());
        output.is_some_and(|it| it.bytes(16).is_ok_and(|start| !is_blank(start)))
    };
    !cases.is_empty() && cases.iter().all(has_answer)
}
