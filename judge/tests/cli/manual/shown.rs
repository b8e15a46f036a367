//! Compares the output that a guide shows with what the command printed.

use std::sync::LazyLock;

use regex_lite::Regex;

/// The first shown line that was not printed, in its order. `…` stands for any text.
pub fn first_missing<'a>(shown: &'a [String], printed: &str) -> Option<&'a str> {
    let printed = comparable(printed);
    let mut rest = printed.as_str();
    for line in shown {
        for part in line.split('…').map(comparable) {
            if part.trim().is_empty() {
                continue;
            }
            let Some(start) = rest.find(&part) else {
                return Some(line);
            };
            // The space after this part is also the one before the next.
            rest = &rest[start + part.len() - 1..];
        }
    }
    None
}

/// The words of a text, each between single spaces, with `#` for what differs from run to run.
/// Line breaks do not count, since a longer figure can move them.
fn comparable(text: &str) -> String {
    static MEASURED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[<>]?[\d.]+( (ms|s|KiB|MiB|GiB|inputs in|a second)\b|×)").unwrap()
    });
    let words: Vec<_> = text
        .split(|c: char| c.is_whitespace() || c == '…')
        .filter(|word| !word.is_empty())
        .collect();
    format!(" {} ", MEASURED.replace_all(&words.join(" "), "#"))
}

#[test]
fn only_measurements_and_gaps_are_ignored() {
    let printed = "a.cpp  AC  2/2  1.02 s  13 MiB\nwrote 12\n  cases\n";
    for (shown, missing) in [
        ("a.cpp AC 2/2 3.5 ms 3.2 MiB\nwrote 12 cases", None),
        ("a.cpp …\n…\n… cases", None),
        ("a.cpp WA", Some("a.cpp WA")),
        ("wrote 1", Some("wrote 1")),
        ("wrote 12\na.cpp", Some("a.cpp")),
    ] {
        let shown: Vec<_> = shown.lines().map(String::from).collect();
        assert_eq!(first_missing(&shown, printed), missing);
    }
}
