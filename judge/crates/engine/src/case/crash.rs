//! What a crashed program's own words give away.

use std::path::Path;

use judge_base::model::paths::without_folder;
use judge_base::model::text::shorten;
use judge_compile::Built;

/// Sources are named by where they lie in the cache, or lay while they were built.
pub fn without_folders(stderr: &str, program: &Built) -> String {
    let stderr = without_folder(stderr, program.folder());
    let sources = program.source_names();
    let words = stderr.split_inclusive(char::is_whitespace).map(|word| {
        if !word.starts_with('/') {
            return word;
        }
        sources
            .iter()
            .filter_map(|source| word.rfind(&format!("/{}:", source.display())))
            .min()
            .map_or(word, |slash| &word[slash + 1..])
    });
    words.collect()
}

/// The gist of a report by a sanitizer or by the C++ library's assertions.
pub fn sanitizer_finding(stderr: &str) -> Option<String> {
    let after = |sign: &str| Some(stderr.split_once(sign)?.1);
    let finding = if stderr.contains("/debug/")
        && let Some(rest) = after("\nError: ")
    {
        let words: Vec<_> = rest.split("\n\n").next()?.split_whitespace().collect();
        words.join(" ")
    } else if let Some(rest) = after(": runtime error: ") {
        rest.lines().next()?.to_owned()
    } else {
        let kind = after("ERROR: AddressSanitizer: ")?
            .split_whitespace()
            .next();
        kind.filter(|kind| *kind != "ABRT")?.to_owned()
    };
    Some(format!(
        "a run-time check failed: {}",
        shorten(&finding, 200)
    ))
}

/// Where a program was when it was aborted for its time. The stack that shows it is taken out of `stderr`.
pub fn take_stopping_place(stderr: &mut String, program: &Built) -> Option<String> {
    let start = [
        "AddressSanitizer:DEADLYSIGNAL",
        "Fatal Python error: Aborted",
    ]
    .iter()
    .find_map(|sign| stderr.rfind(sign))?;
    // Python's stack is in the same order as the others here.
    crash_site(&stderr.split_off(start).replace("\", line ", ":"), program)
}

/// The innermost line of the program's own source that its error message names.
pub fn crash_site(stderr: &str, program: &Built) -> Option<String> {
    program.source_names().iter().find_map(|source| {
        let name = source.file_name()?.to_str()?;
        let line_after = |at: usize, separator: &str| {
            if stderr[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_') {
                return None;
            }
            let rest = stderr[at + name.len()..].strip_prefix(separator)?;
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
