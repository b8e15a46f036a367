//! The likely cause of a failure, and what to try next.

use judge_base::model::Tokens;
use std::path::Path;

use super::crash::{crash_site, sanitizer_finding, take_stopping_place, without_folders};
use super::denial::{DENIAL_HINT, looks_denied};
use super::ending::Ending;
use super::excerpts::add_excerpts;
use super::execution::Execution;
use super::files_hint::{for_own_files, looks_first};
use super::grade::verdict_of;
use super::jury::Trial;
use judge_base::compare::Leniency;
use judge_base::model::{Comparison, Evidence, Excerpt, Problem, Signature, Verdict};
use judge_base::sys::files;
use judge_compile::Built;

pub fn leniency_hint(leniency: Leniency, comparison: Comparison) -> String {
    let is_package = matches!(
        comparison,
        Comparison::Lines | Comparison::Tokens(Tokens { icpc: true, .. })
    );
    let (flag, key, package_flag) = match leniency {
        Leniency::Digits => {
            return "print more digits, as with setprecision(12) or \"%.12f\"".to_owned();
        }
        Leniency::Whitespace => (
            String::new(),
            "kind = \"tokens\"".to_owned(),
            "dropping space_change_sensitive".to_owned(),
        ),
        Leniency::LetterCase => (
            "--ignore-case, or ".to_owned(),
            "ignore_case = true".to_owned(),
            "dropping case_sensitive".to_owned(),
        ),
        Leniency::Tolerance(e) => (
            format!("--tolerance {e:e}, or "),
            format!("tolerance = {e:e}"),
            format!("the flag float_tolerance {e:e}"),
        ),
    };
    let comma = if flag.is_empty() { "" } else { "," };
    if is_package {
        format!("{flag}{package_flag}{comma} would accept this output")
    } else {
        format!("{flag}{key} under [checker]{comma} would accept this output")
    }
}

/// A class under another name than the signature's gets no driver, and so has nothing to start it.
pub fn class_hint(signature: &Signature) -> String {
    let Signature { class, method, .. } = signature;
    format!("to be called as a class, it must define `{class}` with the method `{method}`")
}

/// Whether a compiler or a runtime says that it found no `main`.
pub fn misses_main(message: &str) -> bool {
    let signs = [
        "undefined reference to `main'",
        "`main` function not found",
        "Main method not found",
        "Could not find or load main class",
    ];
    signs.iter().any(|sign| message.contains(sign))
}

/// The program's output, whether it is shown alone or in a diff.
fn shown_output(evidence: &Evidence) -> impl Iterator<Item = &Excerpt> {
    let in_diff = evidence.diff.iter().map(|diff| &diff.got);
    evidence.output.iter().chain(in_diff)
}

fn sources_of(program: &Built) -> impl Iterator<Item = String> {
    let texts = program
        .source_names()
        .into_iter()
        .filter_map(|name| std::fs::read(program.folder().join(name)).ok());
    texts.map(|text| String::from_utf8_lossy(&text).into_owned())
}

fn mentions(program: &Built, text: &str) -> bool {
    sources_of(program).any(|source| source.contains(text))
}

/// Hints for a program that does not take its input, or give its output, the way the problem does.
fn suggest_interface(
    verdict: Verdict,
    evidence: &mut Evidence,
    problem: &Problem,
    program: &Built,
) {
    let is_silent =
        verdict == Verdict::WrongAnswer && shown_output(evidence).all(|text| text.total_lines == 0);
    // A script that only defines a class ends without a word.
    if let Some(signature) = problem.signature()
        && !program.has_driver
        && (is_silent || misses_main(&evidence.stderr))
    {
        evidence.hints.push(class_hint(signature));
    }
    let (input_file, output_file) = problem.task().files();
    if let Some(name) = input_file
        && verdict.is_failure()
        && !mentions(program, name)
    {
        evidence.hints.push(format!(
            "the input is in the file {name}, and stdin is empty"
        ));
    }
    let printed_nothing = shown_output(evidence).all(|text| text.total_lines == 0);
    let own_files = || {
        sources_of(program)
            .filter(|source| printed_nothing || !looks_first(source))
            .find_map(|source| for_own_files(&source))
    };
    if verdict.is_failure()
        && (input_file, output_file) == (None, None)
        && let Some(hint) = own_files()
    {
        evidence.hints.push(hint);
    } else if is_silent && output_file.is_none() && mentions(program, "freopen") {
        evidence.hints.push(
            "this problem wants its output on stdout, which `freopen` may redirect".to_owned(),
        );
    }
}

/// The ending in words, and its evidence. `marks` is what the check has pointed out already.
pub(super) fn diagnose(
    trial: Trial,
    program: &Built,
    ending: &Ending,
    marks: Evidence,
    execution: Option<Execution>,
) -> (String, Evidence) {
    let verdict = verdict_of(ending);
    let mut evidence = marks;
    let mut message = ending.to_string();
    let mut output = None;
    if let Some(execution) = execution {
        evidence.stderr = without_folders(&execution.stderr, program);
        output = Some(execution.output);
        if let Some(dialogue) = execution.dialogue {
            evidence.dialogue = dialogue.lines;
            if dialogue.ruling.deadlocked {
                message += "; both sides were waiting to read";
                evidence.hints.push(
                    "flush the output after each line that the interactor must answer".to_owned(),
                );
            }
        }
    }
    add_excerpts(&mut evidence, verdict, trial.case, output.as_ref());
    // What follows a sanitizer's summary is a dump of its shadow memory.
    if let Some(dump) = evidence.stderr.find("Shadow bytes around") {
        evidence.stderr.truncate(dump);
    }
    if verdict == Verdict::RuntimeError {
        evidence
            .hints
            .extend(program.withheld.hint(&evidence.stderr));
        explain_crash(&mut message, &mut evidence, program);
    }
    if verdict == Verdict::TimeLimit
        && program.debug
        && let Some(site) = take_stopping_place(&mut evidence.stderr, program)
    {
        message += &format!("\nit was busy at {site}");
    }
    if program.debug && matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
        evidence
            .hints
            .push("--debug costs time and memory; -t and -m raise the limits".to_owned());
    }
    if verdict == Verdict::TimeLimit && program.language().name == "python" {
        evidence.hints.push("it ran under CPython; PyPy is often several times faster, and a first line of `#!/usr/bin/env pypy3` chooses it".to_owned());
    }
    if verdict.is_failure() && has_only_carriage_returns(&trial.case.input) {
        evidence.hints.push("the input's lines end in CR alone, which programs do not take for a line end; save it with LF".to_owned());
    }
    let printed = shown_output(&evidence).flat_map(|excerpt| &excerpt.lines);
    let is_denied = printed
        .chain([&evidence.stderr, &message])
        .any(|text| looks_denied(text));
    if trial.jury.session.options.sandbox && verdict.is_failure() && is_denied {
        evidence.hints.push(DENIAL_HINT.to_owned());
    }
    suggest_interface(verdict, &mut evidence, trial.jury.problem, program);
    (message, evidence)
}

fn has_only_carriage_returns(input: &Path) -> bool {
    let mut start = [0; 4096];
    let length = files::open(input)
        .ok()
        .and_then(|file| files::read_at(&file, &mut start, 0).ok());
    let start = start[..length.unwrap_or(0)].trim_ascii_end();
    start.contains(&b'\r') && !start.contains(&b'\n')
}

fn explain_crash(message: &mut String, evidence: &mut Evidence, program: &Built) {
    if let Some(finding) = sanitizer_finding(&evidence.stderr) {
        *message = finding;
    }
    if let Some(site) = crash_site(&evidence.stderr, program) {
        *message += &format!("\nat {site}");
    } else if !program.debug && !program.language().debug_flags.is_empty() {
        evidence
            .hints
            .push("--debug adds run-time checks, and shows the line of a crash".to_owned());
    }
    // The trace of a failed assertion's abort has given its line, and would bury the assertion.
    if evidence.stderr.contains("ERROR: AddressSanitizer: ABRT")
        && let Some(trace) = evidence.stderr.find("AddressSanitizer:DEADLYSIGNAL")
    {
        evidence.stderr.truncate(trace);
    }
}
