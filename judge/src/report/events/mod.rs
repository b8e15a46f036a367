//! `--events`: one JSON object a line on stdout, for editors and other programs.
//!
//! `schema` has the events, and `diagnostics` finds the places in a compiler's message. The stream
//! is global, as stdout is. Every function here does nothing until [`open`] has been called.

mod diagnostics;
mod schema;

use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use schema::{
    FilePath, Found, Interactor, ListedCase, ListedProblem, ListedSolution, NewCasePaths, Received,
    StreamEvent,
};

use super::explain::{self, DisplaySize};
use super::json::json_line;
use super::line::Line;
use super::words;
use judge_base::model::{
    BuildOutcome, Case, CaseResult, Error, Event, Problem, RunResult, Solution, Verdict,
};
use judge_base::sys::{interrupt, terminal};
use judge_compile::files_of;
use schema::{Build, CaseFiles, EVENTS_VERSION, End, EndedSolution, JudgedCase, Severity};

/// The columns that a diff may take in an editor's panel.
const EXPLANATION_WIDTH: usize = 48;

#[derive(Default)]
struct OpenStream {
    runs: u64,
    /// What the next `end` will say. It is `None` from one `end` until there is more to say.
    end: Option<End>,
}

static STREAM: Mutex<Option<OpenStream>> = Mutex::new(None);

fn stream() -> MutexGuard<'static, Option<OpenStream>> {
    STREAM.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives stdout to the events. All text for people goes to stderr from now on.
pub fn open() {
    *stream() = Some(OpenStream::default());
    expect_end();
}

pub fn is_open() -> bool {
    stream().is_some()
}

/// Whether the program that read the events has gone, so that nobody is left to end the command.
pub fn is_abandoned() -> bool {
    is_open() && terminal::is_stdout_closed()
}

pub fn emit(event: &StreamEvent) {
    if is_open() {
        let mut stdout = std::io::stdout().lock();
        // A reader that has gone away must not stop the run or change its exit code.
        let _ = stdout
            .write_all(&json_line(event))
            .and_then(|()| stdout.flush());
    }
}

fn add_to_end(add: impl FnOnce(&mut End)) {
    if let Some(stream) = &mut *stream() {
        let blank = || End {
            version: EVENTS_VERSION,
            complete: true,
            ..End::default()
        };
        add(stream.end.get_or_insert_with(blank));
    }
}

/// Makes the next call of [`end`] write an event, even if nothing is added to that.
fn expect_end() {
    add_to_end(|_| {});
}

pub fn start(problems: &[ListedProblem], port: Option<u16>) {
    let run = stream().as_mut().map_or(0, |stream| {
        stream.runs += 1;
        stream.runs
    });
    expect_end();
    emit(&StreamEvent::Start {
        version: EVENTS_VERSION,
        run,
        problems,
        port,
    });
}

pub(super) fn note_error(error: &Error) {
    add_to_end(|end| end.errors.push(error.clone()));
}

pub(super) fn note_warning(warning: &str) {
    add_to_end(|end| end.warnings.push(warning.to_owned()));
}

pub(super) fn note_summary(summary: Line) {
    add_to_end(|end| end.summary = summary);
}

pub fn note_result(result: &RunResult) {
    add_to_end(|end| {
        let all = words::solutions_with_problems(result);
        end.solutions = Vec::from_iter(all.map(|(problem, solution)| EndedSolution {
            problem: problem.id.clone(),
            id: solution.id.clone(),
            verdict: solution.verdict,
            as_expected: solution.as_expected,
            score: solution.score,
            run: solution.run.as_ref().map(|run| run.number),
            decisive_case: words::key_case(solution).map(|case| case.id.clone()),
            message: solution.message.clone(),
        }));
        end.complete = result.complete;
        end.summary = words::conclusion(result);
        end.errors = result.errors.clone();
        end.warnings = result.warnings.clone();
    });
}

/// Ends the run, unless it has ended.
pub fn end(exit_code: u8) {
    let Some(mut end) = stream().as_mut().and_then(|stream| stream.end.take()) else {
        return;
    };
    end.exit_code = exit_code;
    if interrupt::interrupted() {
        (end.complete, end.exit_code) = (false, interrupt::INTERRUPTED_EXIT);
    }
    end.ok = end.complete && end.exit_code == 0;
    emit(&StreamEvent::End(end));
}

/// Passes on what the engine reports.
pub fn forward(event: &Event) {
    if !is_open() {
        return;
    }
    match *event {
        Event::Built {
            problem,
            solution,
            outcome,
        } => {
            emit(&StreamEvent::Build(build(problem, solution, outcome)));
        }
        Event::Case {
            problem,
            solution,
            case,
            result,
        } => {
            let judged = judged_case(problem, solution, case, result);
            emit(&StreamEvent::Case(judged));
        }
        // The engine reports no step for a case that was not run.
        Event::Solution { problem, solution } => {
            let cases = solution.cases.iter();
            for result in cases.filter(|it| it.verdict == Verdict::Skipped) {
                emit(&StreamEvent::Case(JudgedCase {
                    problem: &problem.id,
                    solution: &solution.id,
                    result,
                    files: CaseFiles::default(),
                    can_be_answer: false,
                    diagnostics: Vec::new(),
                    explanation: Vec::new(),
                }));
            }
        }
        _ => {}
    }
}

fn build<'a>(problem: &'a Problem, solution: &'a Solution, outcome: &BuildOutcome) -> Build<'a> {
    let (message, severity) = match outcome {
        BuildOutcome::Built { warnings } => (warnings.join("\n"), Severity::Warning),
        BuildOutcome::Rejected(message) => (message.clone(), Severity::Error),
    };
    let mut diagnostics = Vec::new();
    if !message.is_empty() {
        let files = files_of(&solution.program, problem.languages());
        diagnostics = diagnostics::in_message(&message, severity, &files);
    }
    Build {
        problem: problem.id(),
        solution: &solution.id,
        ok: severity == Severity::Warning,
        message,
        diagnostics,
    }
}

fn judged_case<'a>(
    problem: &'a Problem,
    solution: &'a Solution,
    case: &Case,
    result: &'a CaseResult,
) -> JudgedCase<'a> {
    let kept = result.kept.as_deref();
    let path = |path: Option<&Path>| path.map(FilePath::of);
    let place = result
        .evidence
        .as_ref()
        .and_then(|it| it.source_line.as_ref());
    let crash = place.and_then(|place| {
        let files = files_of(&solution.program, problem.languages());
        diagnostics::of_crash(place, result, &files)
    });
    let mut explanation = Vec::new();
    if result.verdict.is_failure() {
        explanation = explain::case_for_editor(result, DisplaySize::text(EXPLANATION_WIDTH));
    }
    JudgedCase {
        problem: problem.id(),
        solution: &solution.id,
        result,
        files: CaseFiles {
            input: path(Some(&case.input)),
            answer: path(case.answer.as_deref()),
            output: path(kept.map(|kept| &*kept.output)),
            stderr: path(kept.and_then(|kept| kept.stderr.as_deref())),
            dialogue: path(kept.and_then(|kept| kept.dialogue.as_deref())),
        },
        can_be_answer: kept.is_some_and(|kept| kept.can_be_answer),
        diagnostics: Vec::from_iter(crash),
        explanation,
    }
}
