//! Turns a run's events into lines, according to the verbosity. Nothing here prints.

use super::{Verbosity, rows};
use crate::report::explain::{self, DisplaySize};
use crate::report::line::{Line, Tone, indent};
use crate::report::scores::ScoreTable;
use crate::report::words::{self, Standing};
use judge_base::model::text::count;
use judge_base::model::{CaseResult, Event, ProblemResult, RunResult, SolutionResult, Verdict};

pub struct EventFormatter {
    verbosity: Verbosity,
    width: usize,
    pub stderr_lines: usize,
    name_width: usize,
    /// A quiet report names a problem only once there is something to say about it.
    header_is_due: bool,
    /// A blank line is added only when more text follows, so that there are never two, nor one at
    /// the end.
    gap_is_due: bool,
    has_begun: bool,
}

impl EventFormatter {
    pub fn new(verbosity: Verbosity, width: usize) -> Self {
        Self {
            verbosity,
            width,
            stderr_lines: 0,
            name_width: 0,
            header_is_due: false,
            gap_is_due: false,
            has_begun: false,
        }
    }

    pub fn event(&mut self, event: &Event<'_>) -> Vec<Line> {
        let is_quiet = self.verbosity == Verbosity::Quiet;
        match *event {
            Event::ProblemStarted {
                problem,
                ref solution_ids,
            } => {
                let width = |id: &&str| Line::plain(id).width();
                self.name_width = solution_ids.iter().map(width).max().unwrap_or(0);
                self.header_is_due = true;
                if is_quiet {
                    Vec::new()
                } else {
                    self.header(problem)
                }
            }
            Event::Solution { problem, solution }
                if !is_quiet || Standing::of(solution).needs_attention() =>
            {
                self.solution(problem, solution)
            }
            Event::ProblemFinished(problem) if !is_quiet => {
                let table = ScoreTable::of(problem).map(|table| table.draw(self.width - 4));
                self.set_apart(table.unwrap_or_default())
            }
            _ => Vec::new(),
        }
    }

    /// Repeats the solutions' rows in at most `most` lines. Failures come last, with their reasons.
    pub fn recap(&mut self, result: &RunResult, most: usize) -> Vec<Line> {
        let mut all: Vec<_> = words::solutions_with_problems(result).collect();
        all.sort_by_key(|(_, solution)| Standing::of(solution).needs_attention());
        let mut lines = Vec::new();
        for (problem, solution) in all {
            let row = rows::solution(problem, solution, self.name_width, self.width);
            lines.extend(row.into_iter().next());
            if Standing::of(solution).needs_attention() {
                let text =
                    words::key_case(solution).map_or(&solution.message, |case| &case.message);
                // A compiler's first line is often only context.
                let reason = text.lines().find(|line| line.contains("error"));
                if let Some(reason) = reason.or(text.lines().next()) {
                    lines.push(Line::spaces(4).with(Tone::Plain, reason));
                }
            }
        }
        let shown = lines.split_off(lines.len().saturating_sub(most.max(2)));
        self.paragraph(shown.into_iter().map(|line| line.cut(self.width)).collect())
    }

    pub fn conclusion(&mut self, result: &RunResult) -> Vec<Line> {
        let mut lines = Vec::new();
        if let Some(note) = words::machines_note(result) {
            let note = Line::new(Tone::Caution, "note: ").with(Tone::Plain, note);
            lines = note.wrap(self.width, 2);
        }
        // The last line is not wrapped, since scripts read it.
        lines.push(words::conclusion(result));
        self.paragraph(lines)
    }

    /// The lines, after a blank one unless they are the first.
    pub fn paragraph(&mut self, lines: Vec<Line>) -> Vec<Line> {
        self.gap_is_due = true;
        self.add(lines)
    }

    /// The lines, after the blank line that is due, if any.
    fn add(&mut self, mut lines: Vec<Line>) -> Vec<Line> {
        if std::mem::take(&mut self.gap_is_due) && self.has_begun {
            lines.insert(0, Line::default());
        }
        self.has_begun = true;
        lines
    }

    /// Indents the lines, with a blank one on either side.
    fn set_apart(&mut self, lines: Vec<Line>) -> Vec<Line> {
        if lines.is_empty() {
            return lines;
        }
        let lines = self.paragraph(indent(4, lines).collect());
        self.gap_is_due = true;
        lines
    }

    fn header(&mut self, problem: &ProblemResult) -> Vec<Line> {
        if !std::mem::take(&mut self.header_is_due) {
            return Vec::new();
        }
        self.paragraph(rows::problem(problem, self.width))
    }

    fn solution(&mut self, problem: &ProblemResult, solution: &SolutionResult) -> Vec<Line> {
        let standing = Standing::of(solution);
        let is_verbose = self.verbosity == Verbosity::Verbose && standing != Standing::Skipped;
        let mut size = DisplaySize::text(self.width - 4);
        size.stderr_lines = size.stderr_lines.max(self.stderr_lines);
        let mut lines = self.header(problem);
        let row = rows::solution(problem, solution, self.name_width, self.width);
        lines.extend(self.add(row));
        if is_verbose && solution.verdict != Verdict::CompileError {
            let case_rows = rows::cases(&solution.cases, self.width);
            for (row, case) in case_rows.into_iter().zip(&solution.cases) {
                lines.push(row);
                if let Some(transcript) = &case.transcript {
                    lines.extend(indent(8, explain::transcript(transcript)));
                }
            }
        }
        if standing.needs_attention() || (is_verbose && solution.verdict.is_failure()) {
            lines.extend(self.set_apart(explain::solution(solution, size)));
        }
        lines.extend(self.unchecked_outputs(solution, size));
        lines
    }

    /// The outputs of the cases that have no answer, which only the user can judge.
    fn unchecked_outputs(&mut self, solution: &SolutionResult, size: DisplaySize) -> Vec<Line> {
        // A case with a transcript has shown its output already.
        let is_due = |case: &&CaseResult| case.verdict == Verdict::Ran && case.transcript.is_none();
        let unchecked = solution.cases.iter().filter(is_due);
        let (kept, dropped): (Vec<_>, Vec<_>) = unchecked.partition(|c| c.evidence.is_some());
        let mut lines = Vec::new();
        for case in kept {
            lines.extend(self.set_apart(explain::case(case, size)));
        }
        if !dropped.is_empty() {
            let outputs = count(dropped.len(), "output");
            let note = format!("{outputs} not shown: --keep-output DIR saves them all");
            lines.extend(self.set_apart(vec![Line::new(Tone::Faint, note)]));
        }
        lines
    }
}
