//! Turns a result's evidence into lines that explain a failure, for the terminal and for files
//! alike.
//!
//! Start with [`case`]. A rectangular answer is drawn by `grid`, `panels` and `picture`, and any
//! other by `text_diff`.

mod align;
mod excerpt;
mod grid;
mod panels;
mod picture;
mod test_case;
#[cfg(test)]
mod tests;
mod text_diff;

pub use grid::Grid;

use super::ci_commands::replace_brackets;
use super::line::{Line, Tone};
use super::words::{key_case, name};
use judge_base::model::text::count;
use judge_base::model::{
    CaseResult, DialogueLine, Evidence, SolutionResult, Speaker, Transcript, Verdict,
};

const MAX_OTHER_FAILURES: usize = 4;
const MAX_HINTS: usize = 8;
/// A width at which hardly any line is wrapped or cut.
const UNWRAPPED: usize = 600;

/// How much space an explanation may take.
#[derive(Clone, Copy)]
pub struct DisplaySize {
    pub width: usize,
    /// The lines given to each of the input, the output and the dialogue.
    pub lines: usize,
    pub stderr_lines: usize,
    /// Whether a large grid is drawn in block characters above its close-up.
    pub block_pictures: bool,
}

impl DisplaySize {
    pub fn text(width: usize) -> Self {
        Self {
            width,
            lines: 10,
            stderr_lines: 10,
            block_pictures: true,
        }
    }
}

/// All that is known about why a solution failed, down to the command that shows it again.
pub fn solution(solution: &SolutionResult, size: DisplaySize) -> Vec<Line> {
    let mut lines = excerpt::message(Line::default(), &solution.message, size);
    let key = key_case(solution);
    if let Some(key) = key {
        lines.extend(case(key, size));
    }
    lines.extend(warnings(&solution.warnings, size));
    if solution.verdict != Verdict::CompileError {
        lines.extend(other_failures(solution, key, size));
    }
    lines.extend(solution.rerun.as_deref().map(rerun));
    lines
}

pub fn case(case: &CaseResult, size: DisplaySize) -> Vec<Line> {
    explain(case, size, true)
}

/// What [`case`] says, without the texts that an editor shows itself.
pub fn case_for_editor(case: &CaseResult, size: DisplaySize) -> Vec<Line> {
    explain(case, size, false)
}

fn explain(case: &CaseResult, size: DisplaySize, quotes_files: bool) -> Vec<Line> {
    // An editor wraps sentences itself.
    let prose_size = DisplaySize {
        width: if quotes_files { size.width } else { UNWRAPPED },
        ..size
    };
    let evidence = case.evidence.as_deref();
    let grid = evidence.and_then(Grid::of);
    let mut message = match case.message.trim_end() {
        "" if case.verdict == Verdict::Ran => "no answer to compare with".to_owned(),
        "" => case.verdict.to_string(),
        message => message.to_owned(),
    };
    if let Some(differences) = grid.as_ref().and_then(Grid::differences) {
        message += &format!(" ({differences})");
    }
    let mut label = Line::default();
    if quotes_files && !case.id.is_empty() {
        label = Line::new(Tone::Strong, name(&case.id)).with(Tone::Plain, ": ");
    }
    let mut lines = excerpt::message(label, &message, prose_size);
    let Some(evidence) = evidence else {
        return lines;
    };
    if quotes_files
        && evidence.test_case.is_none()
        && let Some(input) = &evidence.input
    {
        lines.extend(excerpt::numbered("input", input, size));
    }
    if let Some(grid) = &grid {
        lines.extend(panels::draw(grid, size));
    } else if quotes_files || evidence.diff.is_some() {
        lines.extend(output(case.verdict, evidence, size));
    }
    if let Some(found) = &evidence.test_case {
        lines.extend(test_case::draw(found, prose_size));
    }
    if quotes_files {
        lines.extend(dialogue(&evidence.dialogue, size));
        lines.extend(excerpt::stderr(&evidence.stderr, size));
    }
    for hint in evidence.hints.iter().take(MAX_HINTS) {
        let label = Line::new(Tone::Caution, "hint: ");
        lines.extend(excerpt::message(label, hint, prose_size));
    }
    lines
}

pub fn warnings(warnings: &[String], size: DisplaySize) -> Vec<Line> {
    let label = || Line::new(Tone::Caution, "compiler warning: ");
    let draw = |warning: &String| excerpt::message(label(), warning, size);
    warnings.iter().take(MAX_HINTS).flat_map(draw).collect()
}

/// Everything that a run printed. Nothing is cut or wrapped.
pub fn transcript(transcript: &Transcript) -> Vec<Line> {
    let mut lines = Vec::new();
    let dialogue_title = "dialogue (> the solution, < the interactor):";
    for (title, text) in [
        ("output:", &transcript.output),
        (dialogue_title, &transcript.dialogue),
        ("stderr:", &transcript.stderr),
    ] {
        if !text.is_empty() {
            lines.push(Line::new(Tone::Faint, title));
        }
        for line in String::from_utf8_lossy(text).lines() {
            lines.push(Line::spaces(2).with(Tone::Plain, line.replace('\t', "    ")));
        }
    }
    lines
}

fn output(verdict: Verdict, evidence: &Evidence, size: DisplaySize) -> Vec<Line> {
    // With no answer to compare with, the output is the result, so little of it is left out.
    let whole = DisplaySize {
        width: UNWRAPPED,
        lines: 200,
        ..size
    };
    let output_size = if verdict == Verdict::Ran { whole } else { size };
    match (&evidence.diff, &evidence.output) {
        (Some(diff), _) => text_diff::draw(diff, size.width),
        (None, Some(output)) => excerpt::numbered("output", output, output_size),
        (None, None) => Vec::new(),
    }
}

fn dialogue(dialogue: &[DialogueLine], size: DisplaySize) -> Vec<Line> {
    if dialogue.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![Line::new(Tone::Faint, "end of the dialogue:")];
    let left_out = dialogue.len().saturating_sub(size.lines);
    lines.extend(excerpt::omission(left_out as u64, "earlier line"));
    for utterance in &dialogue[left_out..] {
        let (arrow, tone) = match utterance.from {
            Speaker::Solution => ("  solution → interactor  ", Tone::Strong),
            Speaker::Interactor => ("  solution ← interactor  ", Tone::Plain),
        };
        let text = excerpt::bounded(&utterance.text);
        let line = Line::new(Tone::Faint, arrow).with(tone, text);
        lines.push(line.cut(size.width));
    }
    lines
}

/// Names as many failed cases as fit on a line, apart from `key`, which is explained in full.
fn other_failures(
    solution: &SolutionResult,
    key: Option<&CaseResult>,
    size: DisplaySize,
) -> Vec<Line> {
    let is_other = |case: &&CaseResult| key.is_none_or(|key| key.id != case.id);
    let failures = solution.cases.iter().filter(|c| c.verdict.is_failure());
    let others: Vec<_> = failures.filter(is_other).collect();
    if others.is_empty() {
        return Vec::new();
    }
    let naming = |named: usize| {
        let mut list: Vec<_> = others[..named]
            .iter()
            .map(|case| match key {
                Some(key) if key.verdict == case.verdict => name(&case.id),
                _ => format!("{} ({})", name(&case.id), case.verdict),
            })
            .collect();
        if others.len() > named {
            list.push(count(others.len() - named, "more case"));
        }
        Line::new(Tone::Faint, "also failed: ").with(Tone::Plain, list.join(", "))
    };
    let mut longest_first = (2..=others.len().min(MAX_OTHER_FAILURES)).rev().map(naming);
    let fitting = longest_first.find(|line| line.width() <= size.width);
    fitting.unwrap_or_else(|| naming(1)).wrap(size.width, 2)
}

fn rerun(command: &str) -> Line {
    // The command must not look like one for a CI service. A `#` occurs only between single quotes,
    // where adding `''` does not change the word.
    let command = replace_brackets(command, "''[");
    Line::new(Tone::Faint, "rerun: ").with(Tone::Strong, command)
}
