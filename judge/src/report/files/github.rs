//! GitHub Actions: annotations on files, and the step summary.

use super::{INCOMPLETE, inert, left_out_note, plain_error, plain_explanation};
use crate::report::words::{self, Standing, name};
use judge_base::model::text::{count, shorten};
use judge_base::model::units::show_millis;
use judge_base::model::{ProblemResult, RunResult, SolutionResult};

/// GitHub keeps this many errors of a step, and about this many characters of each.
const MAX_ANNOTATIONS: usize = 10;
const ANNOTATION_CHARACTERS: usize = 4000;
/// The most that the errors, the explanations and the tables may each take. GitHub drops a summary
/// over 1 MiB.
const SECTION_BYTES: usize = 150_000;

/// Workflow commands, one per line.
pub fn github_annotations(
    result: &RunResult,
    path_in_workspace: &dyn Fn(&str) -> String,
) -> String {
    let annotation = |path: &str, line: usize, title: &str, text: &str| {
        let place = match path {
            "" => String::new(),
            path => format!("file={},line={line},", property(&path_in_workspace(path))),
        };
        let text = data(shorten(text, ANNOTATION_CHARACTERS).trim_end());
        format!("::error {place}title={}::{text}\n", property(title))
    };
    let errors = result.errors.iter().map(|error| {
        let line = error.quote.as_ref().map_or(1, |quote| quote.line);
        annotation(&error.path, line, "Could not judge", &plain_error(error))
    });
    let failures = needing_attention(result).map(|(problem, solution)| {
        let title = format!("{}: {}", name(&problem.id), name(&solution.id));
        let outcome = inert(&words::verdict_and_outcome(solution));
        let text = format!("{outcome}\n{}", plain_explanation(solution));
        annotation(&solution.path, 1, &title, &text)
    });
    let mut all = errors.chain(failures);
    let mut commands: String = all.by_ref().take(MAX_ANNOTATIONS).collect();
    if let more @ 1.. = all.count() {
        let failures = count(more, "more failure");
        commands += &format!("::warning title=More::The summary shows {failures}.\n");
    }
    if let Some(text) = left_out_note(result) {
        commands += &format!("::notice title=Not all cases::{text}\n");
    }
    if !result.complete {
        commands += &format!("::warning title=Incomplete::{INCOMPLETE}\n");
    }
    commands
}

/// Escapes the message of a workflow command.
fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

/// Escapes a property of a workflow command, such as its file.
fn property(text: &str) -> String {
    data(&inert(text)).replace(':', "%3A").replace(',', "%2C")
}

fn needing_attention(
    result: &RunResult,
) -> impl Iterator<Item = (&ProblemResult, &SolutionResult)> {
    words::solutions_with_problems(result)
        .filter(|(_, solution)| Standing::of(solution).needs_attention())
}

/// The step summary, in Markdown. Users' text appears only as code, where it cannot become markup,
/// a link or a mention.
pub fn github_summary(result: &RunResult) -> String {
    let mark = if result.ok { "✅" } else { "❌" };
    let mut summary = format!("## {mark} {}\n", words::conclusion(result).text());
    if !result.complete {
        summary += &format!("\n**{INCOMPLETE}**\n");
    }
    if let Some(note) = words::machines_note(result) {
        summary += &format!("\n{}\n", code(&note));
    }
    let errors = result.errors.iter();
    summary += &section(errors.map(|error| fenced(&format!("error: {}", plain_error(error)))));
    summary += &section(needing_attention(result).map(|(problem, solution)| {
        let (problem, id) = (code(&problem.id), code(&solution.id));
        let outcome = inert(&words::verdict_and_outcome(solution));
        let text = format!("{outcome}\n\n{}", plain_explanation(solution));
        format!("\n### {id} in {problem}\n{}", fenced(&text))
    }));
    summary + &section(result.problems.iter().flat_map(table))
}

/// As many whole pieces as fit.
fn section(mut pieces: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    while let Some(piece) = pieces.next() {
        if text.len() + piece.len() > SECTION_BYTES {
            let left_out = count(1 + pieces.count(), "more item");
            return text + &format!("\n*{left_out} left out: `--html FILE` shows everything.*\n");
        }
        text += &piece;
    }
    text
}

fn table(problem: &ProblemResult) -> impl Iterator<Item = String> {
    let is_scored = problem.solutions.iter().any(|s| s.score.is_some());
    let (score_title, score_rule) = if is_scored {
        (" Score |", "--:|")
    } else {
        ("", "")
    };
    let head = format!(
        "\n### {}\n\n{}\n\n| | Solution | Result | Time | Memory |{score_title}\n\
         |---|---|---|--:|--:|{score_rule}\n",
        code(&problem.id),
        code(&words::problem_facts(problem)),
    );
    let rows = problem.solutions.iter().map(move |solution| {
        let time = words::max_millis(&solution.cases).map(show_millis);
        let memory = words::max_kib(&solution.cases).map(words::show_kib);
        let mut cells = vec![
            words::mark(solution).text(),
            code(&solution.id),
            code(&words::verdict_and_outcome(solution)),
            time.unwrap_or_default(),
            memory.unwrap_or_default(),
        ];
        if is_scored {
            cells.push(words::score(problem, solution).unwrap_or_default());
        }
        format!("| {} |\n", cells.join(" | "))
    });
    std::iter::once(head).chain(rows)
}

/// A code span that nothing in `text` can end, even inside a table.
fn code(text: &str) -> String {
    let text = inert(&name(text));
    if text.is_empty() {
        return text;
    }
    format!("`{}`", text.replace('`', r"\x60").replace('|', r"\x7c"))
}

fn fenced(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("\n{fence}text\n{}\n{fence}\n", text.trim_end())
}
