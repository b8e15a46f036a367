//! Prints what `judge stress` has found: here for one file, and in `attack` for each solution of a
//! problem. Both take the words for a failing input from `failure`, and those for what was tried
//! from `coverage`.

mod attack;
mod coverage;
mod failure;

pub use attack::{AttackReport, print_attack_summary};
pub use failure::KeptInput;

use judge_base::model::Result;
use judge_base::model::text::count;
use judge_base::model::units::{millis, show_millis, show_number, show_size, show_time};
use judge_input::{Family, brief};

use super::events;
use super::guess::print_guess;
use super::line::{Line, Tone};
use super::terminal::{Stream, print_advice, print_bad, print_compiler_warnings, print_line};
use crate::search::{FoundFailure, Growth, SearchReach, SlowestInput, StressResult};
use coverage::{MOST_FIELDS_SHOWN, last_line, show_span};
use failure::{KeepInput, emit_found, emit_threshold, failure_line, print_details};

/// While the limits are unknown, the slowest input is shown only if it takes longer than this.
const NOTABLE_MS: f64 = 100.0;

/// The start of the report, up to the verdict. `name` is that of the suspect: the solution that the
/// search tried to break.
pub fn print_stress_failure(name: &str, result: &StressResult, failure: &FoundFailure) {
    print_opening(name, result);
    print_bad(&failure_line(name, failure));
}

/// The whole report, or what `print_stress_failure` has left of it.
pub fn print_stress_result(name: &str, result: &StressResult, keep: KeepInput) -> Result<()> {
    if let Some(failure) = &result.failure {
        if !result.is_failure_shown {
            print_stress_failure(name, result, failure);
        }
        print_details(&failure.counterexample);
        emit_found(name, failure, result, keep)?;
        events::note_summary(Line::new(Tone::Bad, failure_line(name, failure)));
        print_compiler_warnings(&result.compiler_warnings, Stream::Stdout);
        print_thresholds(name, result, keep)?;
    } else {
        print_opening(name, result);
        print_thresholds(name, result, keep)?;
        print_times(result, keep)?;
    }
    for note in &result.notes {
        print_advice(note);
    }
    if result.failure.is_none() {
        let (mark, line) = last_line(result);
        events::note_summary(Line::new(mark.tone(), &line));
        Stream::Stdout.print_item(mark, &line);
    }
    Ok(())
}

fn print_opening(name: &str, result: &StressResult) {
    print_line(&heading(name, result));
    if let Some(guess) = &result.guessed_format {
        print_guess(guess, Stream::Stdout);
    }
}

/// Prints the failures on inputs that the problem may forbid.
fn print_thresholds(name: &str, result: &StressResult, keep: KeepInput) -> Result<()> {
    for threshold in &result.thresholds {
        let found = &threshold.counterexample;
        let path = keep(&found.input, found.answer.as_deref())?;
        print_advice(&format!(
            "{}\nthe input is kept as {path}",
            failure_line(name, threshold)
        ));
        print_details(found);
        emit_threshold(name, threshold, keep)?;
    }
    Ok(())
}

/// Prints how the time grows, or else the slowest input.
fn print_times(result: &StressResult, keep: KeepInput) -> Result<()> {
    for growth in &result.growth {
        print_advice(&growth_line(growth, result));
    }
    // A guessed format has only small inputs, so naming a quick one as the slowest would mislead.
    if let Some(slowest) = &result.slowest
        && result.growth.is_empty()
        && (slowest.cpu_ms > NOTABLE_MS || !matches!(result.reach, SearchReach::UnknownLimits(_)))
    {
        let path = keep(&slowest.input, None)?;
        print_advice(&format!(
            "{}\nit is kept as {path}",
            slowest_line(slowest, result)
        ));
    }
    Ok(())
}

fn slowest_line(slowest: &SlowestInput, result: &StressResult) -> String {
    let (time, limit) = (show_millis(slowest.cpu_ms), show_time(result.time_limit));
    let memory = show_size(slowest.memory_kib * 1024);
    let cost = if slowest.cpu_ms > millis(result.time_limit) {
        format!("passes the limit of {limit}, but the problem may forbid it")
    } else {
        format!("takes {time} of {limit}, and {memory}")
    };
    let mut line = format!("the slowest input found {cost}: {}", slowest.pattern);
    let sizes = slowest.extent.spans.iter().filter(|span| span.is_size);
    let sizes = Vec::from_iter(sizes.take(MOST_FIELDS_SHOWN).map(show_span));
    if !sizes.is_empty() {
        line += &format!(", with {}", sizes.join(", "));
    }
    line
}

fn growth_line(growth: &Growth, result: &StressResult) -> String {
    let (name, time) = (&growth.name, show_millis(growth.cpu_ms));
    let mut line = format!("it takes {time} at {name} = {}", brief(growth.value));
    if growth.family != Family::RANDOM {
        line += &format!(" in the shape `{}`", growth.family.name());
    }
    if let Some(trend) = &growth.trend {
        let limit = show_time(result.time_limit);
        let (exponent, value) = (show_number(trend.exponent, 1), trend.value_at_limit);
        line += &format!(
            "; that grows like {name}^{exponent}, and would pass {limit} near {name} = {value:.1e}"
        );
    }
    line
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
