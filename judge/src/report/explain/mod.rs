//! Turning evidence into lines that explain a failure, for the terminal and for files alike.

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

use super::defuse::replace_brackets;
use super::line::{Line, Tone};
use super::words::{key_case, name};
use judge_base::model::text::count;
use judge_base::model::{
    CaseResult, Evidence, SolutionResult, Speaker, Transcript, Utterance, Verdict,
};

const OTHER_FAILURES: usize = 4;
const HINTS: usize = 8;

/// How much room an explanation has.
#[derive(Clone, Copy)]
pub struct Room {
    pub width: usize,
    /// The lines given to each of the input, the output and the dialogue.
    pub lines: usize,

    pub stderr_lines: usize,
    /// Whether a large grid is drawn in block characters above its close-up.
    pub block_pictures: bool,
}

impl Room {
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
pub fn solution(solution: &SolutionResult, room: Room) -> Vec<Line> {
    let mut lines = excerpt::message(Line::default(), &solution.message, room);
    let key = key_case(solution);
    if let Some(key) = key {
        lines.extend(case(key, room));
    }
    lines.extend(warnings(&solution.warnings, room));
    if solution.verdict != Verdict::CompileError {
        lines.extend(other_failures(solution, key, room));
    }
    lines.extend(solution.rerun.as_deref().map(rerun));
    lines
}

pub fn case(case: &CaseResult, room: Room) -> Vec<Line> {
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
    let label = match case.id.as_str() {
        "" => Line::default(),
        id => Line::new(Tone::Strong, name(id)).with(Tone::Plain, ": "),
    };
    let mut lines = excerpt::message(label, &message, room);
    let Some(evidence) = evidence else {
        return lines;
    };
    if let (Some(input), None) = (&evidence.input, &evidence.test_case) {
        lines.extend(excerpt::numbered("input", input, room));
    }
    lines.extend(match &grid {
        Some(grid) => panels::draw(grid, room),
        None => output(case.verdict, evidence, room),
    });
    lines.extend(
        evidence
            .test_case
            .iter()
            .flat_map(|found| test_case::draw(found, room)),
    );
    lines.extend(dialogue(&evidence.dialogue, room));
    lines.extend(excerpt::stderr(&evidence.stderr, room));
    for hint in evidence.hints.iter().take(HINTS) {
        let label = Line::new(Tone::Caution, "hint: ");
        lines.extend(excerpt::message(label, hint, room));
    }
    lines
}

pub fn warnings(warnings: &[String], room: Room) -> Vec<Line> {
    let label = || Line::new(Tone::Caution, "compiler warning: ");
    warnings
        .iter()
        .take(HINTS)
        .flat_map(|warning| excerpt::message(label(), warning, room))
        .collect()
}

/// Nothing is cut or wrapped.
pub fn transcript(transcript: &Transcript) -> Vec<Line> {
    let mut lines = Vec::new();
    for (title, text) in [
        ("output:", &transcript.output),
        (
            "dialogue (> the solution, < the interactor):",
            &transcript.dialogue,
        ),
        ("stderr:", &transcript.stderr),
    ] {
        lines.extend((!text.is_empty()).then(|| Line::new(Tone::Faint, title)));
        lines.extend(
            String::from_utf8_lossy(text)
                .lines()
                .map(|line| Line::spaces(2).with(Tone::Plain, line.replace('\t', "    "))),
        );
    }
    lines
}

fn output(verdict: Verdict, evidence: &Evidence, room: Room) -> Vec<Line> {
    // With no answer to compare with, the output is the result, so little of it is left out.
    let whole = Room {
        width: 600,
        lines: 200,
        ..room
    };
    let room_for_output = if verdict == Verdict::Ran { whole } else { room };
    match (&evidence.diff, &evidence.output) {
        (Some(diff), _) => text_diff::draw(diff, room.width),
        (None, Some(output)) => excerpt::numbered("output", output, room_for_output),
        (None, None) => Vec::new(),
    }
}

fn dialogue(dialogue: &[Utterance], room: Room) -> Vec<Line> {
    if dialogue.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![Line::new(Tone::Faint, "end of the dialogue:")];
    let left_out = dialogue.len().saturating_sub(room.lines);
    lines.extend(excerpt::omission(left_out as u64, "earlier line"));
    for utterance in &dialogue[left_out..] {
        let (arrow, tone) = match utterance.from {
            Speaker::Solution => ("  solution → interactor  ", Tone::Strong),
            Speaker::Interactor => ("  solution ← interactor  ", Tone::Plain),
        };
        let text = excerpt::bounded(&utterance.text);
        let line = Line::new(Tone::Faint, arrow).with(tone, text);
        lines.push(line.cut(room.width));
    }
    lines
}

fn other_failures(solution: &SolutionResult, key: Option<&CaseResult>, room: Room) -> Vec<Line> {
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
    let mut longest_first = (2..=others.len().min(OTHER_FAILURES)).rev().map(naming);
    let fitting = longest_first.find(|line| line.width() <= room.width);
    fitting.unwrap_or_else(|| naming(1)).wrap(room.width, 2)
}

fn rerun(command: &str) -> Line {
    // A `#` only occurs between single quotes, where `''` defuses without changing the word.
    let command = replace_brackets(command, "''[");
    Line::new(Tone::Faint, "rerun: ").with(Tone::Strong, command)
}
