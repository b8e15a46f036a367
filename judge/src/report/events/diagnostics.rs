//! Finds the places that a compiler's message is about, so that an editor can mark them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_width::UnicodeWidthChar;

use super::schema::{Diagnostic, FilePath, Severity};
use judge_base::model::text::shorten;
use judge_base::model::{CaseResult, SourceLine};

const MOST_DIAGNOSTICS: usize = 100;
const LONGEST_MESSAGE: usize = 1000;

/// The ways in which compilers name a place. The first that fits a line counts.
static PLACES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns = [
        // Rust, whose message is on the line before.
        r"^ *--> (?<file>.+):(?<line>\d+):(?<column>\d+)$",
        // Python and OCaml.
        r#"^ *File "(?<file>.+)", lines? (?<line>\d+)"#,
        r"^Sorry: (?<text>.+) \((?<file>.+), line (?<line>\d+)\)$",
        // PHP.
        r"^(?:PHP )?(?<text>\w+ error: .+) in (?<file>.+) on line (?<line>\d+)$",
        // C, C++, Go, Haskell, Java, JavaScript, Kotlin and Ruby.
        r"^(?:ruby: )?(?<file>\S.*?):(?<line>\d+)(?::(?<column>\d+)(?:-\d+)?)?(?::(?<text>.*))?$",
        // C# and Pascal.
        r"^(?<file>\S.*?)\((?<line>\d+)(?:,(?<column>\d+))?\):? (?<text>.+)$",
        // Shells.
        r"^(?<file>\S.*?): (?:line )?(?<line>\d+): (?<text>.+)$",
    ];
    Vec::from_iter(patterns.map(|pattern| Regex::new(pattern).expect("the pattern is valid")))
});

/// The word with which a message says how serious it is, with any code that follows.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)^(fatal error|fatal|error|warning|note|hint|help)[ \[]?[A-Z]*\d*\]?:\s*";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A line of the message that names a place.
struct Mention<'a> {
    file: &'a str,
    line: usize,
    column: Option<usize>,
    text: &'a str,
}

fn mention(line: &str) -> Option<Mention<'_>> {
    let found = PLACES.iter().find_map(|pattern| pattern.captures(line))?;
    let part = |name| found.name(name).map(|part| part.as_str());
    Some(Mention {
        file: part("file")?,
        line: part("line")?.parse().ok()?,
        column: part("column").and_then(|column| column.parse().ok()),
        text: part("text").unwrap_or_default().trim(),
    })
}

/// `files` are those of the program, with the main one first. `severity` is for the messages that
/// do not state theirs.
pub fn in_message(message: &str, severity: Severity, files: &[PathBuf]) -> Vec<Diagnostic> {
    let lines = Vec::from_iter(message.lines());
    let mut found: Vec<Diagnostic> = Vec::new();
    // An error inside a library's template is shown where the user's code calls for the template.
    let mut caller = None;
    for (index, line) in lines.iter().enumerate() {
        let Some(mention) = mention(line) else {
            continue;
        };
        let after = &lines[index + 1..];
        let own_lines = after.iter().take_while(|line| !ends_message(line)).count();
        let after = &after[..own_lines];
        let own_place = own_file(mention.file, files).map(|path| {
            let column = caret_column(after, path, mention.line).or(mention.column);
            (path, mention.line, column)
        });
        if mention.text.starts_with("required ") || mention.text.starts_with("recursively ") {
            caller = caller.or(own_place);
            continue;
        }
        let (label, text) = label_and_text(&lines[..=index], mention.text, after);
        let severity = match label.as_str() {
            "note" | "hint" | "help" => continue,
            "warning" => Severity::Warning,
            "" => severity,
            _ => Severity::Error,
        };
        let Some((path, line, column)) = own_place.or(caller.take()) else {
            continue;
        };
        if text.is_empty() {
            continue;
        }
        let diagnostic = Diagnostic {
            severity,
            path: FilePath::of(path),
            line: line.max(1),
            column: column.filter(|column| *column > 0),
            message: shorten(text, LONGEST_MESSAGE).to_string(),
        };
        if !found.contains(&diagnostic) {
            found.push(diagnostic);
        }
        if found.len() == MOST_DIAGNOSTICS {
            break;
        }
    }
    found
}

pub fn of_crash(place: &SourceLine, result: &CaseResult, files: &[PathBuf]) -> Option<Diagnostic> {
    let quotes_line = |line: &&str| line.starts_with("at ");
    let mut cause = Vec::from_iter(result.message.lines().filter(|line| !quotes_line(line)));
    // An exit code says little, where stderr names an exception.
    let stderr = result.evidence.iter().flat_map(|it| it.stderr.lines());
    let exception = stderr.rev().find(|line| names_error(line));
    let exception = exception.map(|line| shorten(line, LONGEST_MESSAGE));
    cause.extend(exception.as_deref());
    Some(Diagnostic {
        severity: Severity::Error,
        path: FilePath::of(own_file(&place.file, files)?),
        line: place.line,
        column: None,
        message: format!("{} on {}: {}", result.verdict, result.id, cause.join("\n")),
    })
}

fn ends_message(line: &str) -> bool {
    mention(line).is_some()
}

/// A message's label, in lower case, and its text. Compilers put them above the place, beside it or
/// below it. `so_far` ends with the line that names the place.
fn label_and_text<'a>(so_far: &[&'a str], beside: &'a str, below: &[&'a str]) -> (String, &'a str) {
    let (label, text) = match so_far {
        [.., above, place] if place.trim_start().starts_with("-->") => split_label(above),
        _ => split_label(beside),
    };
    if !text.is_empty() {
        return (label.to_lowercase(), text);
    }
    let (later_label, text) = split_label(text_below(below));
    (format!("{label}{later_label}").to_lowercase(), text)
}

fn split_label(text: &str) -> (&str, &str) {
    match LABEL.captures(text) {
        Some(found) => (
            found.get(1).map_or("", |label| label.as_str()),
            &text[found[0].len()..],
        ),
        None => ("", text),
    }
}

fn names_error(line: &str) -> bool {
    let word = line.split([':', ' ']).next().unwrap_or_default();
    word.ends_with("Error") || word.ends_with("Exception") || word == "Warning"
}

/// The message of a compiler that puts it below the place.
fn text_below<'a>(lines: &[&'a str]) -> &'a str {
    let line = lines
        .iter()
        .find(|line| names_error(line))
        .or(lines.first());
    line.map_or("", |line| line.trim().trim_start_matches("• "))
}

/// The program's file that a compiler calls by this name.
fn own_file<'a>(name: &str, files: &'a [PathBuf]) -> Option<&'a Path> {
    let name = Path::new(name.trim_start_matches("./").trim_start_matches("../"));
    // The judge builds a Java source under the name of its class.
    let is_java = |path: &Path| path.extension().is_some_and(|it| it == "java");
    let renamed = files.first().filter(|main| is_java(main) && is_java(name));
    let named = files.iter().find(|file| file.ends_with(name));
    named.or(renamed).map(PathBuf::as_path)
}

/// The column of the source above which the compiler has drawn a caret. Compilers count columns in
/// bytes, characters or cells, and may indent the line that they quote, but they all keep its
/// characters other than blanks.
fn caret_column(lines: &[&str], path: &Path, line: usize) -> Option<usize> {
    let is_caret = |line: &&str| {
        line.trim_start_matches([' ', '\t', '|', '~', '-'])
            .starts_with('^')
    };
    let below = lines.iter().position(is_caret)?;
    let (quoted, caret) = (lines[below.checked_sub(1)?], lines[below]);
    let cells = caret.find('^')?;
    let margin = caret[..cells].find('|').map_or(0, |bar| bar + 1);
    let (mut used, mut before) = (margin, String::new());
    for c in quoted.get(margin..)?.chars() {
        if used >= cells {
            break;
        }
        used += c.width().unwrap_or(1);
        if !c.is_whitespace() {
            before.push(c);
        }
    }
    let bytes = std::fs::read(path).ok()?;
    let source = String::from_utf8_lossy(&bytes);
    let text = source
        .trim_start_matches('\u{feff}')
        .lines()
        .nth(line.checked_sub(1)?)?;
    let mut visible = text.chars().enumerate().filter(|(_, c)| !c.is_whitespace());
    // The compiler may have cut the line short, or have its own idea of its characters.
    for c in before.chars() {
        if visible.next()?.1 != c {
            return None;
        }
    }
    let index = visible.next().map_or(text.chars().count(), |it| it.0);
    Some(index + 1)
}
