//! Guessing from a source which files it opens when it runs.

use std::collections::BTreeSet;
use std::path::Path;

use crate::language;
use judge_base::model::paths::{extension_of, name_of};

/// A local input or output file is left out: the program must use the streams that it is given.
pub fn working_file_names<'t>(path: &Path, text: &'t str) -> BTreeSet<&'t str> {
    const REDIRECTS: [&str; 9] = [
        "stdin", "stdout", "freopen", "exists", "isfile", "access(", "setIn", "setOut", "rdbuf",
    ];
    const STREAM_WORDS: [&str; 11] = [
        "in", "inp", "input", "out", "outp", "output", "ans", "answer", "expected", "test",
        "sample",
    ];
    let is_shell = ["sh", "bash"].contains(&extension_of(path).as_str());
    let mut names = BTreeSet::new();
    let mut redirected = BTreeSet::new();
    for line in text
        .lines()
        .filter(|line| line.len() < 2000 && line.contains('.'))
    {
        let list = if REDIRECTS.iter().any(|sign| line.contains(sign)) {
            &mut redirected
        } else {
            &mut names
        };
        list.extend(language::quoted(line));
        if is_shell {
            list.extend(line.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)));
        }
    }
    names.retain(|name| {
        let own = name_of(Path::new(name)).to_lowercase();
        let mut words = own.split(|c: char| !c.is_alphabetic());
        own.contains('.')
            && !redirected.contains(name)
            && !words.any(|word| STREAM_WORDS.contains(&word))
    });
    names
}
