//! Printing what `judge stress` has found.

use judge_base::model::text::count;
use judge_base::model::units::{show_number, show_time};
use judge_base::model::{CaseResult, GuessedFormat, Verdict};

use super::terminal::{
    Mark, Stream, print_advice, print_bad, print_compiler_warnings, print_good, print_line,
};
use crate::search::{Counterexample, Fault, StressResult};

/// `name` is that of the suspect: the solution that the search tried to break.
pub fn print_stress_result(name: &str, result: &StressResult) {
    print_line(&heading(name, result));
    if let Some(guess) = &result.guessed_format {
        print_guess(guess, Stream::Stdout);
    }
    let mut tried = count(result.inputs, "distinct valid input");
    if result.stored_cases > 0 {
        tried += &format!(" and {}", count(result.stored_cases, "stored case"));
    }
    if let Some(found) = &result.counterexample {
        print_bad(&failure_line(name, found));
        if found.result.verdict.is_failure() || !found.result.message.is_empty() {
            Stream::Stdout.print_case(&found.result);
        }
    } else if result.was_interrupted {
        let line = format!("interrupted after {tried}, none of them failing");
        print_advice(&line);
    } else {
        print_good(&format!("no failing input found among {tried}"));
    }
    print_compiler_warnings(&result.compiler_warnings, Stream::Stdout);
    for note in &result.notes {
        print_advice(note);
    }
}

fn heading(name: &str, result: &StressResult) -> String {
    let tried = if result.inputs == 0 && result.stored_cases > 0 {
        count(result.stored_cases, "stored case")
    } else {
        count(result.inputs, "input")
    };
    let mut line = format!("{name}  {tried} in {}", show_time(result.elapsed));
    let rate = result.inputs as f64 / result.elapsed.as_secs_f64();
    if rate >= 1.0 {
        line += &format!(", {rate:.0} a second");
    }
    line
}

fn failure_line(name: &str, found: &Counterexample) -> String {
    let CaseResult { verdict, score, .. } = found.result;
    if verdict == Verdict::JudgeError {
        return "this input could not be judged".to_owned();
    }
    match &found.fault {
        Fault::Reference(reference) => format!(
            "the reference {reference} itself gets {verdict}, so this says nothing of {name}"
        ),
        Fault::Verdict => format!("{name} gets {verdict}"),
        Fault::Score(attainable) => format!(
            "{name} gets {verdict} with a score of {}, where {} can be had",
            show_number(score.unwrap_or(0.0), 6),
            show_number(*attainable, 6)
        ),
    }
}

/// Prints the format as `--format` takes it, so that the user can correct it and give it back.
pub(super) fn print_guess(guess: &GuessedFormat, stream: Stream) {
    let mut basis = count(guess.cases, "case");
    if guess.widened {
        basis += " and the validators";
    }
    let text = format!("the format, guessed from {basis}:\n{}", guess.text);
    stream.print_item(Mark::Advice, &text);
}
