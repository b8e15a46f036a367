//! Drawing what `judge stress` has found.

use super::terminal::{Mark, Stream, print_compiler_warnings, print_item, print_line};
use crate::search::{Counterexample, Fault, SearchResult};
use judge_base::model::text::count;
use judge_base::model::units::{show_number, show_time};
use judge_base::model::{CaseResult, GuessedFormat, Verdict};

pub fn print_search(name: &str, result: &SearchResult, is_interrupted: bool) {
    let rate = result.inputs as f64 / result.elapsed.as_secs_f64();
    let rate = if rate < 1.0 {
        String::new()
    } else {
        format!(", {rate:.0} a second")
    };
    let tried = if result.inputs == 0 && result.stored_cases > 0 {
        count(result.stored_cases, "stored case")
    } else {
        count(result.inputs, "input")
    };
    print_line(&format!(
        "{name}  {tried} in {}{rate}",
        show_time(result.elapsed)
    ));
    if let Some(guess) = &result.guess {
        print_guess(guess, Stream::Stdout);
    }
    let mut distinct = count(result.inputs, "distinct valid input");
    if result.stored_cases > 0 {
        distinct += &format!(" and {}", count(result.stored_cases, "stored case"));
    }
    match &result.counterexample {
        None if is_interrupted => print_item(
            Mark::Advice,
            &format!("interrupted after {distinct}, none of them failing"),
        ),
        None => print_item(
            Mark::Good,
            &format!("no failing input found among {distinct}"),
        ),
        Some(found) => {
            print_item(Mark::Bad, &headline(name, found));
            if found.result.verdict.is_failure() || !found.result.message.is_empty() {
                Stream::Stdout.print_case(&found.result);
            }
        }
    }
    print_compiler_warnings(&result.warnings, Stream::Stdout);
    for note in &result.notes {
        print_item(Mark::Advice, note);
    }
}

fn headline(name: &str, found: &Counterexample) -> String {
    let CaseResult { verdict, score, .. } = found.result;
    match &found.fault {
        _ if verdict == Verdict::JudgeError => "this input could not be judged".to_owned(),
        Fault::Reference(reference) => format!(
            "the reference {reference} itself gets {verdict}, so this says nothing of {name}"
        ),
        Fault::Verdict => format!("{name} gets {verdict}"),
        Fault::Score(attainable) => {
            let [own, attainable] =
                [score.unwrap_or(0.0), *attainable].map(|score| show_number(score, 6));
            format!("{name} gets {verdict} with a score of {own}, where {attainable} can be had")
        }
    }
}

/// As `--format` takes it, so that it can be corrected.
pub fn print_guess(guess: &GuessedFormat, stream: Stream) {
    let widened = if guess.widened {
        " and the validators"
    } else {
        ""
    };
    let cases = count(guess.cases, "case");
    stream.print_item(
        Mark::Advice,
        &format!("the format, guessed from {cases}{widened}:\n{}", guess.text),
    );
}
