//! Hints for a solution that is not called, or does not read and write, as the problem expects.

use super::excerpts::shown_output;
use super::own_files::{opens_files_conditionally, own_files_hint};
use judge_base::model::{Evidence, Problem, Program, Signature, Verdict};
use judge_compile::Built;

const FREOPEN_HINT: &str = "this problem wants its output on stdout, which `freopen` may redirect";
const SECOND_MAIN_HINT: &str =
    "this problem's grader has the `main`; a solution only defines its functions";

/// Puts a hint before the compiler's message, if the solution has no `main` or one too many.
pub fn explain_compile_error(message: String, problem: &Problem, program: &Program) -> String {
    if let Some(signature) = problem.signature()
        && misses_main(&message)
    {
        format!("{}\n{message}", class_hint(signature))
    } else if program.grader.is_some() && message.contains("multiple definition of `main'") {
        format!("{SECOND_MAIN_HINT}\n{message}")
    } else {
        message
    }
}

pub fn interface_hints(
    verdict: Verdict,
    evidence: &Evidence,
    problem: &Problem,
    program: &Built,
) -> Vec<String> {
    let mut hints = Vec::new();
    let printed_nothing = shown_output(evidence).all(|text| text.total_lines == 0);
    let is_silent = verdict == Verdict::WrongAnswer && printed_nothing;
    // A script that only defines a class exits without printing anything.
    if let Some(signature) = problem.signature()
        && !program.has_driver
        && (is_silent || misses_main(&evidence.stderr))
    {
        hints.push(class_hint(signature));
    }
    if !verdict.is_failure() {
        return hints;
    }
    let mentions = |text| sources_of(program).any(|source| source.contains(text));
    let (input_file, output_file) = problem.task().files();
    if let Some(name) = input_file
        && !mentions(name)
    {
        let hint = format!("the input is in the file {name}, and stdin is empty");
        hints.push(hint);
    }
    // A source that only opens its files if they exist is suspected only if it printed nothing.
    if (input_file, output_file) == (None, None)
        && let Some(hint) = sources_of(program)
            .filter(|source| printed_nothing || !opens_files_conditionally(source))
            .find_map(|source| own_files_hint(&source))
    {
        hints.push(hint);
    } else if is_silent && output_file.is_none() && mentions("freopen") {
        hints.push(FREOPEN_HINT.to_owned());
    }
    hints
}

/// A class with another name than the signature's gets no driver, so nothing calls it.
fn class_hint(Signature { class, method, .. }: &Signature) -> String {
    format!("to be called as a class, it must define `{class}` with the method `{method}`")
}

/// Whether a compiler or a runtime says that it found no `main`.
fn misses_main(message: &str) -> bool {
    let signs = [
        "undefined reference to `main'",
        "`main` function not found",
        "Main method not found",
        "Could not find or load main class",
    ];
    signs.iter().any(|sign| message.contains(sign))
}

fn sources_of(program: &Built) -> impl Iterator<Item = String> {
    let names = program.source_names().into_iter();
    let texts = names.flat_map(|name| std::fs::read(program.folder().join(name)));
    texts.map(|text| String::from_utf8_lossy(&text).into_owned())
}
