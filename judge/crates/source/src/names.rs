//! Guessing file names from a source in any language. Comments are searched too: the callers
//! ignore a name that no file has, so too many names do no harm.

use std::collections::BTreeSet;
use std::path::Path;

use judge_base::model::paths::name_of;

/// A longer line is taken for data, not code.
const MAX_LINE_BYTES: usize = 2000;

/// The short texts that stand between quotes on one line.
pub fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .flat_map(|line| line.split(['"', '\'', '`']).skip(1).step_by(2))
        .filter(|part| (1..256).contains(&part.len()))
}

/// The runs of letters, digits and the `punctuation`.
pub fn words<'t>(text: &'t str, punctuation: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(|c: char| !c.is_alphanumeric() && !punctuation.contains(c))
        .filter(|word| !word.is_empty())
}

pub fn contains_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}

/// The lines that may include or import a file.
pub fn importing_lines(text: &str) -> impl Iterator<Item = &str> {
    const KEYWORDS: [&str; 11] = [
        "uses", "include", "define", "embed", "incbin", "path", "require", "import", "from",
        "source", "mod ",
    ];
    text.lines()
        .filter(|line| line.len() < MAX_LINE_BYTES && contains_any(line, &KEYWORDS))
}

/// The file names that a line may spell out, in quotes or angle brackets or bare.
pub fn spelled_out(line: &str) -> impl Iterator<Item = &str> {
    let enclosed = line.split(['"', '\'', '<', '>']).skip(1).step_by(2);
    // A macro can turn a bare word, such as `x.h`, into a file's name.
    let bare = words(line, "_-./").filter(|word| word.trim_matches('.').contains('.'));
    enclosed
        .map(|name| name.trim_end_matches('\\'))
        .chain(bare)
        .filter(|name| !name.is_empty())
}

/// The data files and scripts that a source may open as it runs. `names_in` lists the candidates
/// on one line.
///
/// A local input or output file is left out, since a program must use the streams it is given.
pub fn opened(text: &str, names_in: impl Fn(&str) -> Vec<&str>) -> BTreeSet<&str> {
    const REDIRECTS: [&str; 9] = [
        "stdin", "stdout", "freopen", "exists", "isfile", "access(", "setIn", "setOut", "rdbuf",
    ];
    let mut names = BTreeSet::new();
    let mut redirected = BTreeSet::new();
    for line in text.lines() {
        if line.len() >= MAX_LINE_BYTES || !line.contains('.') {
            continue;
        }
        if contains_any(line, &REDIRECTS) {
            redirected.extend(names_in(line));
        } else {
            names.extend(names_in(line));
        }
    }
    names.retain(|name| !redirected.contains(name) && is_named_like_data(name));
    names
}

/// Whether the file has an extension, and is not named like an input or an output.
pub fn is_named_like_data(path: &str) -> bool {
    const STREAM_WORDS: [&str; 11] = [
        "in", "inp", "input", "out", "outp", "output", "ans", "answer", "expected", "test",
        "sample",
    ];
    let name = name_of(Path::new(path)).to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphabetic());
    name.contains('.') && !words.any(|word| STREAM_WORDS.contains(&word))
}
