//! A solution that opens files of its own, where the problem uses streams.

use std::path::Path;

use judge_base::model::paths::{extension_of, stem_of};
use judge_base::sys::shell;
use judge_compile::quoted;

const OPENERS: [&str; 6] = [
    "freopen",
    "fstream",
    "open(",
    "FileReader",
    "FileInputStream",
    "File(",
];

/// Spells the flags that would give it those files.
pub fn for_own_files(source: &str) -> Option<String> {
    let lines: Vec<_> = lines_for_the_judge(source).collect();
    let opening = lines.iter().filter(|line| {
        OPENERS.iter().any(|opener| line.contains(opener)) || line.contains("FileWriter")
    });
    let names: Vec<_> = opening.flat_map(|line| quoted(line)).collect();
    // As in `setIO("cow")` or `#define TASK "cow"`, with `".in"` added where the file is opened.
    let naming = lines.iter().filter(|line| {
        ["IO(", "io(", "#define", "string "]
            .iter()
            .any(|sign| line.contains(sign))
    });
    let stem = naming
        .flat_map(|line| quoted(line))
        .find(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric));
    let flag = |flag: &str, words: &[&str]| {
        let mut named = names.iter().map(|name| {
            if name.starts_with('.') {
                format!("{}{name}", stem.unwrap_or("NAME"))
            } else {
                (*name).to_owned()
            }
        });
        let is_meant = |name: &String| {
            [
                extension_of(Path::new(name)),
                stem_of(Path::new(name)).to_lowercase(),
            ]
            .iter()
            .any(|part| words.contains(&part.as_str()))
        };
        Some(format!("--{flag} {}", shell::word(&named.find(is_meant)?)))
    };
    let flags = [
        flag("input-file", &["in", "inp", "input"]),
        flag("output-file", &["out", "output", "ans"]),
    ];
    let flags = flags.into_iter().flatten().collect::<Vec<_>>().join(" ");
    (!flags.is_empty()).then(|| format!("it opens files with `freopen` or the like, and this problem uses stdin and stdout; {flags} judges it on those files"))
}

/// Whether it seems to use its files only where it finds them, or is told to.
pub fn looks_first(source: &str) -> bool {
    [
        "exists",
        "isfile",
        "(fopen",
        "access(",
        "getenv",
        "environ",
        "getProperty",
        "argv",
    ]
    .iter()
    .any(|sign| source.contains(sign))
}

/// Without comments, and without what a template does only on its author's machine.
fn lines_for_the_judge(source: &str) -> impl Iterator<Item = &str> {
    let mut is_local = false;
    source.lines().map(str::trim).filter(move |line| {
        if line.starts_with("#if") || line.starts_with("#e") {
            is_local = line.starts_with("#ifndef ONLINE_JUDGE")
                || line.starts_with("#ifdef") && !line.contains("ONLINE_JUDGE");
        }
        !is_local && !line.starts_with("//") && !line.starts_with("# ")
    })
}
