//! The likely cause of a failure, and what to try next.

use std::path::Path;

use crate::build::Built;
use crate::compare::Leniency;
use crate::model::text::shorten;
use crate::model::{CaseResult, Comparison, Evidence, Excerpt, Problem, Signature, Verdict};

pub const DENIAL_HINT: &str =
    "the sandbox may have denied it something; --no-sandbox turns the sandbox off";

pub fn looks_denied(text: &str) -> bool {
    let text = text.to_lowercase();
    let signs = [
        "permission denied",
        "not permitted",
        "permissiondenied",
        "accessdenied",
        "eacces",
        "the sandbox allows",
    ];
    signs.iter().any(|sign| text.contains(sign))
}

pub fn leniency_hint(leniency: Leniency, comparison: Comparison) -> String {
    let is_package = matches!(comparison, Comparison::Tokens(rules) if rules.icpc);
    let (flag, key, package_flag) = match leniency {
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
    match is_package {
        true => format!("{flag}{package_flag}{comma} would accept this output"),
        false => format!("{flag}{key} under [checker]{comma} would accept this output"),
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

fn mentions(program: &Built, text: &str) -> bool {
    let mut sources = program
        .source_names()
        .iter()
        .filter_map(|name| std::fs::read(program.folder().join(name)).ok());
    sources.any(|source| memchr::memmem::find(&source, text.as_bytes()).is_some())
}

/// Hints for a program that does not take its input, or give its output, the way the problem does.
pub fn suggest_interface(
    verdict: Verdict,
    evidence: &mut Evidence,
    problem: &Problem,
    program: &Built,
) {
    let is_silent =
        verdict == Verdict::WrongAnswer && shown_output(evidence).all(|text| text.total_lines == 0);
    // A script that only defines a class ends without a word.
    if let Some(signature) = &problem.signature
        && !program.has_driver()
        && (is_silent || misses_main(&evidence.stderr))
    {
        evidence.hints.push(class_hint(signature));
    }
    if let Some(name) = &problem.input_file
        && verdict.is_failure()
        && !mentions(program, name)
    {
        evidence.hints.push(format!(
            "the input is in the file {name}, and stdin is empty"
        ));
    }
    if is_silent && problem.output_file.is_none() && mentions(program, "freopen") {
        evidence.hints.push(
            "this problem wants its output on stdout, which `freopen` may redirect".to_owned(),
        );
    }
}

/// Adds what a failed run's own words give away.
pub fn explain(result: &mut CaseResult, evidence: &mut Evidence, program: &Built, confined: bool) {
    let language = program.language();
    evidence.stderr = without_folders(&evidence.stderr, program);
    // What follows a sanitizer's summary is a dump of its shadow memory.
    if let Some(dump) = evidence.stderr.find("Shadow bytes around") {
        evidence.stderr.truncate(dump);
    }
    let stderr = &evidence.stderr;
    if result.verdict == Verdict::RuntimeError {
        if language
            .out_of_memory
            .as_ref()
            .is_some_and(|sign| stderr.contains(sign))
        {
            // Such a runtime is told the limit, and refuses to go past it.
            (result.verdict, result.message) =
                (Verdict::MemoryLimit, "ran out of memory".to_owned());
            return;
        }
        if let Some(finding) = sanitizer_finding(stderr) {
            result.message = finding;
        }
        match crash_site(stderr, program) {
            Some(site) => result.message += &format!("\nat {site}"),
            None if !program.debug && !language.debug_flags.is_empty() => {
                evidence
                    .hints
                    .push("--debug adds run-time checks, and shows the line of a crash".to_owned());
            }
            None => {}
        }
    }
    if program.debug && matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
        evidence
            .hints
            .push("--debug costs time and memory; -t and -m raise the limits".to_owned());
    }
    let is_denied = shown_output(evidence)
        .flat_map(|excerpt| &excerpt.lines)
        .chain([stderr, &result.message])
        .any(|text| looks_denied(text));
    if confined && result.verdict.is_failure() && is_denied {
        evidence.hints.push(DENIAL_HINT.to_owned());
    }
    // The trace of a failed assertion's abort has given its line, and would bury the assertion.
    if evidence.stderr.contains("ERROR: AddressSanitizer: ABRT")
        && let Some(trace) = evidence.stderr.find("AddressSanitizer:DEADLYSIGNAL")
    {
        evidence.stderr.truncate(trace);
    }
}

/// Sources are named by where they lie in the cache, or lay while they were built.
fn without_folders(stderr: &str, program: &Built) -> String {
    let stderr = stderr.replace(&format!("{}/", program.folder().display()), "");
    let sources = program.source_names();
    let words = stderr.split_inclusive(char::is_whitespace).map(|word| {
        let own = sources.iter().filter(|_| word.starts_with('/'));
        own.filter_map(|source| word.rfind(&format!("/{}:", source.display())))
            .min()
            .map_or(word, |slash| &word[slash + 1..])
    });
    words.collect()
}

/// The gist of a report by a sanitizer or by the C++ library's assertions.
fn sanitizer_finding(stderr: &str) -> Option<String> {
    let after = |sign: &str| Some(stderr.split_once(sign)?.1);
    let finding = match after("\nError: ").filter(|_| stderr.contains("/debug/")) {
        Some(rest) => rest
            .split("\n\n")
            .next()?
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        None => match after(": runtime error: ") {
            Some(rest) => rest.lines().next()?.to_owned(),
            None => after("ERROR: AddressSanitizer: ")?
                .split_whitespace()
                .next()
                .filter(|kind| *kind != "ABRT")?
                .to_owned(),
        },
    };
    Some(format!(
        "a run-time check failed: {}",
        shorten(&finding, 200)
    ))
}

/// The innermost line of the program's own source that its error message names.
fn crash_site(stderr: &str, program: &Built) -> Option<String> {
    program.source_names().iter().find_map(|source| {
        let name = source.file_name()?.to_str()?;
        let line_after = |at: usize, separator: &str| {
            let is_whole_name = !stderr[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let rest = stderr[at + name.len()..]
                .strip_prefix(separator)
                .filter(|_| is_whole_name)?;
            rest.split(|c: char| !c.is_ascii_digit())
                .next()?
                .parse::<usize>()
                .ok()
        };
        // Python lists calls from the outside in, and all others from the inside out.
        let python = stderr
            .rmatch_indices(name)
            .find_map(|(at, _)| line_after(at, "\", line "));
        let line = python.or_else(|| {
            stderr
                .match_indices(name)
                .find_map(|(at, _)| line_after(at, ":"))
        })?;
        Some(format!(
            "{name}:{line}: {}",
            source_line(&program.folder().join(source), line)?
        ))
    })
}

fn source_line(path: &Path, number: usize) -> Option<String> {
    let text = std::fs::read(path).ok()?;
    Some(shorten(
        String::from_utf8_lossy(&text)
            .lines()
            .nth(number.checked_sub(1)?)?
            .trim(),
        200,
    ))
}
