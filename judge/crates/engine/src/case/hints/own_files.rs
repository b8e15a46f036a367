//! The hint for a solution that opens files by name, in a problem that uses stdin and stdout.

use std::path::Path;

use judge_base::model::paths::{extension_of, stem_of};
use judge_base::sys::shell;
use judge_source::quoted;

/// A line opens a file if it has one of these. `open(` also covers `fopen(`.
const OPENS_FILE: &str = "freopen fstream open( FileReader FileWriter FileInputStream File(";
/// A line with one of these may give the files' stem, as `setIO("cow")` or `#define TASK "cow"` do.
const GIVES_STEM: [&str; 4] = ["IO(", "io(", "#define", "string "];
/// A source with one of these looks for its files first, or asks whether to use them.
const TESTS_CONDITION: &str = "exists isfile (fopen access( getenv environ getProperty argv";
/// Each flag, with the stems and extensions of the files that it is for. These are the names that
/// solutions open, which are fewer than those that test data may have.
const FLAGS: [(&str, [&str; 3]); 2] = [
    ("--input-file", ["in", "inp", "input"]),
    ("--output-file", ["out", "output", "ans"]),
];

/// Suggests the flags that would give the solution the files that `source` opens.
pub fn own_files_hint(source: &str) -> Option<String> {
    let flags = flags_for(source);
    if flags.is_empty() {
        return None;
    }
    Some(format!(
        "it opens files with `freopen` or the like, and this problem uses stdin and stdout; \
         {flags} judges it on those files"
    ))
}

pub fn opens_files_conditionally(source: &str) -> bool {
    TESTS_CONDITION.split(' ').any(|sign| source.contains(sign))
}

fn flags_for(source: &str) -> String {
    let names = opened_files(source);
    let mut flags = Vec::new();
    for (flag, words) in FLAGS {
        let is_for_flag = |path: &Path| {
            let parts = [extension_of(path), stem_of(path).to_lowercase()];
            parts.iter().any(|part| words.contains(&part.as_str()))
        };
        if let Some(name) = names.iter().find(|name| is_for_flag(Path::new(name))) {
            flags.push(format!("{flag} {}", shell::word(name)));
        }
    }
    flags.join(" ")
}

/// The strings on the lines that open files. One that is only an extension is given the stem.
fn opened_files(source: &str) -> Vec<String> {
    let strings_on_lines = |is_wanted: fn(&str) -> bool| {
        let lines = lines_run_by_judge(source).filter(move |line| is_wanted(line));
        lines.flat_map(quoted)
    };
    let stem = strings_on_lines(|line| GIVES_STEM.iter().any(|sign| line.contains(sign)))
        .find(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric))
        .unwrap_or("NAME");
    let mut names = Vec::new();
    for name in strings_on_lines(|line| OPENS_FILE.split(' ').any(|sign| line.contains(sign))) {
        let stem = if name.starts_with('.') { stem } else { "" };
        names.push(format!("{stem}{name}"));
    }
    names
}

/// The source's lines, without comments and without what is compiled only on its author's machine.
fn lines_run_by_judge(source: &str) -> impl Iterator<Item = &str> {
    let mut is_local = false;
    source.lines().map(str::trim).filter(move |line| {
        // `#e` is the start of `#else`, `#elif` and `#endif`.
        if line.starts_with("#if") || line.starts_with("#e") {
            is_local = line.starts_with("#ifndef ONLINE_JUDGE")
                || (line.starts_with("#ifdef") && !line.contains("ONLINE_JUDGE"));
        }
        !is_local && !line.starts_with("//") && !line.starts_with("# ")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_name_the_files_that_the_judge_would_see_opened() {
        let opens = "freopen(\"a.in\", \"r\", stdin);";
        for (source, flags) in [
            (opens.to_owned(), "--input-file a.in"),
            (
                "f = open('OUTPUT.TXT', 'w')".into(),
                "--output-file OUTPUT.TXT",
            ),
            (
                "setIO(\"cow\");\nfreopen(s + \".in\");".into(),
                "--input-file cow.in",
            ),
            (format!("// {opens}"), ""),
            (format!("#ifndef ONLINE_JUDGE\n{opens}\n#endif"), ""),
            (
                format!("#ifdef LOCAL\n#else\n{opens}\n#endif"),
                "--input-file a.in",
            ),
        ] {
            assert_eq!(flags_for(&source), flags, "{source}");
        }
    }
}
