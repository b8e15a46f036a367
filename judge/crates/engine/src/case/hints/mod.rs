//! Explains a failure: its likely cause, the evidence for it, and what to try next.
//!
//! This is the place for guesses from text, since nothing here can change a verdict. A new hint
//! about a solution's run goes into [`diagnose`].

mod crash;
mod denial;
mod excerpts;
mod interface;
mod leniency;
mod other_answer;
mod own_files;

use std::path::Path;

pub use denial::{DENIAL_HINT, looks_denied};
pub use excerpts::{add_excerpts, excerpt_of};
pub use interface::explain_compile_error;
pub use leniency::leniency_hint;

use super::ending::Ending;
use super::execution::Execution;
use super::grade::verdict_of;
use crate::session::Session;
use excerpts::shown_output;
use judge_base::model::{Case, Evidence, Problem, Verdict};
use judge_base::sys::files;
use judge_compile::Built;

const FLUSH_HINT: &str = "flush the output after each line that the interactor must answer";
pub const DEBUG_HINT: &str = "--debug adds run-time checks, and shows the line of a crash";
const DEBUG_COST_HINT: &str = "--debug costs time and memory; -t and -m raise the limits";
const PYPY_HINT: &str = "it ran under CPython; PyPy is often several times faster, and a first \
    line of `#!/usr/bin/env pypy3` chooses it";
const ASSUMED_LIMIT_HINT: &str = "the tools state no time limit, so this one is assumed; give the \
    statement's with -t, or as time_limit in tools.problem.toml";
const CARRIAGE_RETURN_HINT: &str =
    "the input's lines end in CR alone, which programs do not take for a line end; save it with LF";

/// Puts the ending into words, and adds to the `evidence` that the check has already given.
pub(super) fn diagnose(
    session: &Session,
    problem: &Problem,
    case: &Case,
    program: &Built,
    ending: &Ending,
    mut evidence: Evidence,
    execution: Option<Execution>,
) -> (String, Evidence) {
    let verdict = verdict_of(ending);
    let mut message = ending.to_string();
    let mut output = None;
    if let Some(execution) = execution {
        evidence.stderr = crash::without_folders(&execution.stderr, program);
        crash::drop_shadow_dump(&mut evidence.stderr);
        output = Some(execution.output);
        if let Some(dialogue) = execution.dialogue {
            evidence.dialogue = dialogue.lines;
            if dialogue.facts.deadlocked {
                message += "; both sides were waiting to read";
                evidence.hints.push(FLUSH_HINT.to_owned());
            }
        }
    }
    add_excerpts(&mut evidence, verdict, case, output.as_ref());
    match verdict {
        Verdict::RuntimeError => explain_crash(&mut message, &mut evidence, program),
        Verdict::TimeLimit => explain_timeout(&mut message, &mut evidence, program),
        Verdict::MemoryLimit if program.debug => evidence.hints.push(DEBUG_COST_HINT.to_owned()),
        _ => {}
    }
    let tools = problem.description().official_tools.as_ref();
    if verdict == Verdict::TimeLimit && tools.is_some_and(|it| it.is_time_limit_assumed) {
        evidence.hints.insert(0, ASSUMED_LIMIT_HINT.to_owned());
    }
    // This is the weakest guess, so it is made only if nothing else explains the failure.
    if evidence.hints.is_empty()
        && let Some(hint) = other_answer::hint(problem, &evidence)
    {
        evidence.hints.push(hint);
    }
    if verdict.is_failure() && has_only_carriage_returns(&case.input) {
        evidence.hints.push(CARRIAGE_RETURN_HINT.to_owned());
    }
    let printed = shown_output(&evidence).flat_map(|excerpt| &excerpt.lines);
    let texts = [&evidence.stderr, &message];
    let is_denied = printed.chain(texts).any(|text| looks_denied(text));
    if session.options.sandbox && verdict.is_failure() && is_denied {
        evidence.hints.push(DENIAL_HINT.to_owned());
    }
    let hints = interface::interface_hints(verdict, &evidence, problem, program);
    evidence.hints.extend(hints);
    (message, evidence)
}

fn explain_crash(message: &mut String, evidence: &mut Evidence, program: &Built) {
    let Evidence {
        stderr,
        hints,
        source_line,
        ..
    } = evidence;
    hints.extend(program.withheld.hint(stderr));
    if let Some(finding) = crash::sanitizer_finding(stderr) {
        *message = finding;
    }
    if let Some((place, site)) = crash::crash_site(stderr, program) {
        *source_line = Some(place);
        *message += &format!("\nat {site}");
    } else if !program.debug && !program.language().debug_flags.is_empty() {
        hints.push(DEBUG_HINT.to_owned());
    }
    crash::drop_abort_trace(stderr);
}

fn explain_timeout(message: &mut String, evidence: &mut Evidence, program: &Built) {
    if program.debug {
        if let Some((place, site)) = crash::take_stopping_place(&mut evidence.stderr, program) {
            evidence.source_line = Some(place);
            *message += &format!("\nit was busy at {site}");
        }
        evidence.hints.push(DEBUG_COST_HINT.to_owned());
    }
    if program.language().name == "python" {
        evidence.hints.push(PYPY_HINT.to_owned());
    }
}

/// Whether the lines at the start of the input end in CR, with no LF.
fn has_only_carriage_returns(input: &Path) -> bool {
    let Ok(file) = files::open(input) else {
        return false;
    };
    let mut start = [0; 4096];
    let length = files::read_at(&file, &mut start, 0).unwrap_or(0);
    let start = start[..length].trim_ascii_end();
    start.contains(&b'\r') && !start.contains(&b'\n')
}
