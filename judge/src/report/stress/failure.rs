//! Describes a failing input, to the user and to `--events`.

use std::fmt;
use std::path::PathBuf;

use judge_base::model::paths::display_path;
use judge_base::model::units::show_number;
use judge_base::model::{CaseResult, Result, Verdict};

use crate::report::events::{self, FilePath, Found, StreamEvent};
use crate::report::terminal::Stream;
use crate::search::{Counterexample, Fault, FoundFailure, StressResult};

const MAY_BE_FORBIDDEN: &str = "the problem may forbid this input";

/// Stores an input and its answer.
pub type KeepInput<'a> = &'a dyn Fn(&[u8], Option<&[u8]>) -> Result<KeptInput>;

/// The files of an input and its answer. It is shown as the input's path.
pub struct KeptInput {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl fmt::Display for KeptInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&display_path(&self.input))
    }
}

pub fn failure_line(name: &str, failure: &FoundFailure) -> String {
    let line = verdict_line(name, &failure.counterexample);
    let conditions = failure.conditions.join(" and ");
    if failure.conditions.is_empty() {
        line
    } else if failure.counterexample.result.verdict == Verdict::JudgeError {
        format!("{line}; it is valid only if {conditions}")
    } else {
        format!("{line} if {conditions}")
    }
}

fn verdict_line(name: &str, found: &Counterexample) -> String {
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

pub fn print_details(found: &Counterexample) {
    if found.result.verdict.is_failure() || !found.result.message.is_empty() {
        Stream::Stdout.print_case(&found.result);
    }
}

/// Tells `--events` of a failure beyond the known limits.
pub fn emit_threshold(name: &str, threshold: &FoundFailure, keep: KeepInput) -> Result<()> {
    emit(name, threshold, false, Some(MAY_BE_FORBIDDEN), keep)
}

/// Tells `--events` of the failure with which a search has ended.
pub fn emit_found(
    name: &str,
    failure: &FoundFailure,
    result: &StressResult,
    keep: KeepInput,
) -> Result<()> {
    let is_counterexample = failure.counterexample.blames_suspect();
    let doubt = if !is_counterexample {
        Some("the fault is not the solution's")
    } else if result.doubt.is_some() || !failure.conditions.is_empty() {
        Some(MAY_BE_FORBIDDEN)
    } else {
        None
    };
    emit(name, failure, is_counterexample, doubt, keep)
}

fn emit(
    name: &str,
    failure: &FoundFailure,
    is_counterexample: bool,
    doubt: Option<&str>,
    keep: KeepInput,
) -> Result<()> {
    if !events::is_open() {
        return Ok(());
    }
    let found = &failure.counterexample;
    let kept = keep(&found.input, found.answer.as_deref())?;
    events::emit(&StreamEvent::Found(Found {
        solution: name,
        summary: failure_line(name, failure),
        verdict: found.result.verdict,
        is_counterexample,
        doubt: doubt.map(str::to_owned),
        input: FilePath::of(kept.input),
        answer: kept.answer.map(FilePath::of),
    }));
    Ok(())
}
