//! Prints what `judge stress` has shown of each of a problem's solutions.

use judge_base::model::text::{count, listed};
use judge_base::model::units::{millis, show_millis, show_number, show_size, show_time};
use judge_base::model::{Result, SolutionResult, Verdict, Verdicts};

use super::coverage::{last_line, shortfall};
use super::failure::{KeepInput, emit_found, emit_threshold, failure_line, print_details};
use crate::report::guess::print_guess;
use crate::report::terminal::{
    Stream, print_advice, print_bad, print_error, print_good, print_line,
};
use crate::search::{
    AttackOutcome, AttackResult, AttackedSolution, CaseSearch, FoundFailure, Saved, StressResult,
};
use crate::setter::TOO_SLOW_MARGIN;

/// The start of a longer input says little, so only its size is shown.
const MAX_SHOWN_BYTES: usize = 16 << 10;

/// Prints each solution in turn, and a guessed format only once.
pub struct AttackReport<'a> {
    keep: KeepInput<'a>,
    has_shown_guess: bool,
}

impl<'a> AttackReport<'a> {
    pub fn new(keep: KeepInput<'a>) -> Self {
        Self {
            keep,
            has_shown_guess: false,
        }
    }

    pub fn print_solution(&mut self, attacked: &AttackedSolution) -> Result<()> {
        let judged = &attacked.judged;
        let id = &judged.id;
        match &attacked.outcome {
            AttackOutcome::Skipped => {
                print_advice(&format!("{id} was skipped: {}", judged.message))
            }
            AttackOutcome::Unexpected => {
                print_bad(&surprise(judged));
                Stream::Stdout.print_solution(judged);
            }
            AttackOutcome::Unconstrained => {
                print_advice(&format!("{id} may get any verdict, so it was not searched"));
            }
            AttackOutcome::Caught => print_good(&format!("{}, as expected", what_it_gets(judged))),
            AttackOutcome::Searched(result) => self.print_searched(id, result)?,
            AttackOutcome::LetThrough(searches) => self.print_let_through(judged, searches)?,
            AttackOutcome::Error(error) => {
                print_bad(&format!("{id} could not be searched"));
                print_error(error);
            }
        }
        Ok(())
    }

    fn print_searched(&mut self, id: &str, result: &StressResult) -> Result<()> {
        self.print_guess_once(result);
        if let Some(failure) = &result.failure {
            print_bad(&failure_line(id, failure));
            print_details(&failure.counterexample);
            emit_found(id, failure, result, self.keep)?;
            self.print_kept(failure)?;
        } else {
            let (mark, line) = last_line(result);
            let mut text = format!("{id}: {line}");
            if let Some(slowest) = slowest_time(result) {
                text += &format!("\n{slowest}");
            }
            Stream::Stdout.print_item(mark, &text);
        }
        self.print_remarks(id, result)
    }

    fn print_let_through(
        &mut self,
        judged: &SolutionResult,
        searches: &[CaseSearch],
    ) -> Result<()> {
        let id = &judged.id;
        let is_caught = judged.as_expected == Some(true);
        if searches.is_empty() && is_caught {
            let now = what_it_gets(judged);
            print_bad(&format!(
                "{id} passed the cases, and the new ones catch it\n{now}"
            ));
        } else if searches.is_empty() {
            print_bad(&format!("{}; it was not searched", surprise(judged)));
        }
        for search in searches {
            self.print_case_search(id, search)?;
        }
        if !is_caught && searches.iter().any(|it| matches!(it.saved, Saved::As(_))) {
            print_bad(&format!("even so, {}", surprise(judged)));
        }
        Ok(())
    }

    fn print_case_search(&mut self, id: &str, search: &CaseSearch) -> Result<()> {
        let CaseSearch { sought, result, .. } = search;
        self.print_guess_once(result);
        let place = match &sought.subtask {
            Some(subtask) => format!(" in {subtask}"),
            None => String::new(),
        };
        let opening = format!("{id} passes the cases{place}");
        let Some(failure) = &result.failure else {
            print_bad(&format!("{opening}, and {}", what_was_tried(search)));
            return self.print_remarks(id, result);
        };
        let found = &failure.counterexample;
        let size = show_size(found.input.len() as u64);
        if found.blames_suspect() {
            print_bad(&format!(
                "{opening}, but {} on an input of {size}",
                failure_line("it", failure)
            ));
        } else {
            print_bad(&format!("{opening}; {}", failure_line("it", failure)));
        }
        // The details of a timeout would name the raised limit that the search has used.
        let is_timeout = found.result.verdict == Verdict::TimeLimit;
        if !found.blames_suspect() || (!is_timeout && found.input.len() <= MAX_SHOWN_BYTES) {
            print_details(found);
        }
        emit_found(id, failure, result, self.keep)?;
        match &search.saved {
            Saved::As(case) => {
                print_good(&format!("stored as {case}"));
                return Ok(());
            }
            Saved::No => {}
            Saved::Refused(reason) => print_advice(&format!("it was not stored: {reason}")),
            Saved::Failed(error) => print_error(error),
        }
        self.print_kept(failure)
    }

    fn print_guess_once(&mut self, result: &StressResult) {
        if let Some(guess) = &result.guessed_format
            && !self.has_shown_guess
        {
            self.has_shown_guess = true;
            print_guess(guess, Stream::Stdout);
        }
    }

    fn print_kept(&self, failure: &FoundFailure) -> Result<()> {
        let found = &failure.counterexample;
        let path = (self.keep)(&found.input, found.answer.as_deref())?;
        print_advice(&format!("the input is kept as {path}"));
        Ok(())
    }

    /// The failures beyond what the samples have in common, and the notes.
    fn print_remarks(&self, id: &str, result: &StressResult) -> Result<()> {
        for threshold in &result.thresholds {
            print_advice(&failure_line(id, threshold));
            self.print_kept(threshold)?;
            emit_threshold(id, threshold, self.keep)?;
        }
        for note in &result.notes {
            print_advice(note);
        }
        Ok(())
    }
}

fn what_it_gets(judged: &SolutionResult) -> String {
    let (id, verdict, place) = (&judged.id, judged.verdict, judged.place_of_verdict());
    match judged.score {
        Some(score) => format!(
            "{id} gets {verdict}{place} and {} points",
            show_number(score, 4)
        ),
        None => format!("{id} gets {verdict}{place}"),
    }
}

fn surprise(judged: &SolutionResult) -> String {
    format!("{}, expected {}", what_it_gets(judged), judged.expected)
}

fn slowest_time(result: &StressResult) -> Option<String> {
    let slowest = result.slowest.as_ref()?;
    let (time, limit) = (show_millis(slowest.cpu_ms), show_time(result.time_limit));
    Some(format!(
        "at its slowest it takes {time} of {limit}, on {}",
        slowest.pattern
    ))
}

/// The words for a search that found no case.
fn what_was_tried(CaseSearch { sought, result, .. }: &CaseSearch) -> String {
    let failures = sought.verdicts.intersection(Verdicts::FAILURES);
    let failure = match failures {
        Verdicts::FAILURES | Verdicts::NONE => "failure".to_owned(),
        some => some.to_string(),
    };
    let mut text = format!(
        "no {failure} was found among {}",
        count(result.inputs, "input")
    );
    if !result.checks_outputs && failures.contains(Verdict::WrongAnswer) {
        text += "; their outputs were not checked, for which --against FILE names a right solution";
    }
    if let Some(shortfall) = shortfall(result) {
        text += &format!("; {shortfall}");
    } else if !result.untried_shapes.is_empty() {
        text += "; a longer --time would try more shapes at the full size";
    }
    if let Some(verdict) = result.other_failure {
        text += &format!("\nit does get {verdict}, which is not what is expected of it");
    }
    if failures.contains(Verdict::TimeLimit)
        && let Some(slowest) = slowest_time(result)
    {
        text += &format!("\n{slowest}");
        let limit_ms = millis(result.time_limit);
        if result.slowest.iter().any(|it| it.cpu_ms > limit_ms) {
            text += &format!("; a reliable case needs {TOO_SLOW_MARGIN} times the limit");
        }
    }
    text
}

/// The last lines: what was not broken, and what the cases let through.
pub fn print_attack_summary(result: &AttackResult) {
    for judged in &result.upset {
        print_bad(&format!("with the new cases, {}", surprise(judged)));
        Stream::Stdout.print_solution(judged);
    }
    print_line("");
    if result.was_interrupted {
        let done = count(result.solutions.len(), "solution");
        print_line(&format!("interrupted after {done}"));
    }
    for heading in HEADINGS {
        let is_under = |it: &&AttackedSolution| heading_for(it, result) == heading;
        let solutions = result.solutions.iter().filter(is_under);
        let ids = Vec::from_iter(solutions.map(|it| it.judged.id.as_str()));
        match (heading, ids.len()) {
            (_, 0) => {}
            (CAUGHT, number) => print_line(&format!("{heading}: {}", count(number, "solution"))),
            _ => {
                print_line(&format!("{heading}:"));
                ids.iter().for_each(|id| print_line(&format!("  {id}")));
            }
        }
    }
    if !result.saved.is_empty() {
        let cases = count(result.saved.len(), "case");
        print_line(&format!("stored {cases}: {}", listed(&result.saved)));
    }
}

const CAUGHT: &str = "caught by the cases";
const CAUGHT_NOW: &str = "caught only by the new cases";
const LET_THROUGH: &str = "let through by the cases, and broken by the search";
const FAILING: &str = "failing, and should not";
const NOT_SEARCHED: &str = "not searched";
const DOUBTFUL: &str = "failing on an input that the problem may forbid";
const UNBROKEN_AS_EXPECTED: &str = "not broken, as expected";
const WRONGLY_UNBROKEN: &str = "not broken, and should fail";
const HEADINGS: [&str; 8] = [
    CAUGHT,
    CAUGHT_NOW,
    LET_THROUGH,
    FAILING,
    DOUBTFUL,
    NOT_SEARCHED,
    UNBROKEN_AS_EXPECTED,
    WRONGLY_UNBROKEN,
];

fn heading_for(attacked: &AttackedSolution, result: &AttackResult) -> &'static str {
    if result.upset.iter().any(|it| it.id == attacked.judged.id) {
        return FAILING;
    }
    let is_broken = |result: &StressResult| {
        let failure = result.failure.as_ref();
        failure.is_some_and(|failure| failure.counterexample.blames_suspect())
    };
    match &attacked.outcome {
        AttackOutcome::Caught => CAUGHT,
        AttackOutcome::Unexpected => FAILING,
        AttackOutcome::Searched(result) if is_broken(result) => FAILING,
        AttackOutcome::Searched(result) if !result.thresholds.is_empty() => DOUBTFUL,
        AttackOutcome::Searched(result) if result.failure.is_none() => UNBROKEN_AS_EXPECTED,
        AttackOutcome::LetThrough(searches) => {
            if attacked.judged.as_expected == Some(true) {
                CAUGHT_NOW
            } else if searches.last().is_some_and(|it| is_broken(&it.result)) {
                LET_THROUGH
            } else if searches.is_empty() {
                NOT_SEARCHED
            } else {
                WRONGLY_UNBROKEN
            }
        }
        _ => NOT_SEARCHED,
    }
}
