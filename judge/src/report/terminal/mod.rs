//! The report on the terminal. It is short when all is well, and on a failure it says what went
//! wrong, where, and what to type next.
//!
//! [`Terminal`] takes a run's events, has `formatter` turn them into lines, and prints those
//! through `console`.

mod console;
mod formatter;
mod messages;
mod rows;
#[cfg(test)]
mod tests;

use indicatif::ProgressBar;

pub use messages::{
    GenerationCounter, Mark, Status, print_advice, print_bad, print_compiler_warnings, print_error,
    print_good, print_line, print_note, print_warning,
};

pub use console::Stream;

use super::comparison;
use super::line::Line;
use crate::compare::{Comparison, RunSummary};
use console::progress_line;
use formatter::EventFormatter;
use judge_base::model::{Event, RunResult};

const MORE_STDERR_LINES: usize = 200;
/// The rows that the end of a run takes: the last line with the gap before it, a note, and the
/// cursor.
const CLOSING_ROWS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    /// Only unexpected results, errors and the last line.
    Quiet,
    Normal,
    /// Also a line per case, and the evidence of expected failures.
    Verbose,
}

pub struct Terminal {
    verbosity: Verbosity,
    stream: Stream,
    formatter: EventFormatter,
    bar: Option<ProgressBar>,
    /// Whether it has been decided if there is a `bar`, so that this is not asked again for every
    /// case.
    bar_is_decided: bool,
    /// The terminal's height, if the verdicts must be repeated when they scroll out of view.
    height: Option<usize>,
    rows_used: usize,
}

impl Terminal {
    pub fn new(verbosity: Verbosity, stream: Stream) -> Self {
        Self {
            verbosity,
            stream,
            formatter: EventFormatter::new(verbosity, stream.width()),
            bar: None,
            height: None,
            rows_used: 0,
            bar_is_decided: verbosity == Verbosity::Quiet,
        }
    }

    /// Shows more of a failing run's stderr, which in a contestant's own program is debug output.
    pub fn show_more_stderr(&mut self) {
        self.formatter.stderr_lines = MORE_STDERR_LINES;
    }

    /// Repeats the verdicts at the end if the report is taller than the terminal, for `--watch`.
    pub fn keep_verdicts_visible(&mut self) {
        self.height = self.stream.height();
    }

    pub fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Error(error) => print_error(error),
            Event::Warning(text) if self.verbosity != Verbosity::Quiet => print_warning(text),
            Event::Progress { done, total } => self.progress(done, total),
            _ => {
                let lines = self.formatter.event(&event);
                for line in &lines {
                    // The terminal wraps a line that is too wide for it.
                    self.rows_used += line.width().div_ceil(self.stream.width()).max(1);
                }
                self.stream.print(&lines);
            }
        }
    }

    pub fn finish(&mut self, result: &RunResult) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        if let Some(height) = self.height
            && self.rows_used + CLOSING_ROWS > height
        {
            let rows = height.saturating_sub(CLOSING_ROWS + 1);
            self.stream.print(&self.formatter.recap(result, rows));
        }
        self.stream.print(&self.formatter.conclusion(result));
    }

    /// Prints where a recorded run stands among the others.
    pub fn show_summary(&mut self, summary: &RunSummary) {
        self.paragraph(comparison::summary(summary));
    }

    /// Prints how the runs of one command rank.
    pub fn show_ranking(&mut self, runs: &Comparison) {
        self.paragraph(comparison::drawn_ranking(runs));
    }

    fn paragraph(&mut self, lines: Vec<Line>) {
        if self.verbosity != Verbosity::Quiet {
            self.stream.print(&self.formatter.paragraph(lines));
        }
    }

    /// Prints the report of a stored result, up to its last line.
    pub fn replay(&mut self, result: &RunResult) {
        for event in events(result) {
            self.event(event);
        }
    }

    fn progress(&mut self, done: u64, total: u64) {
        if !self.bar_is_decided {
            self.bar_is_decided = true;
            self.bar = progress_line("{spinner} {bar:24} {pos}/{len}  {elapsed}  {wide_msg}");
        }
        if let Some(bar) = &self.bar {
            bar.set_length(total);
            bar.set_position(done);
        }
    }
}

/// The events that would have led to this result.
fn events(result: &RunResult) -> Vec<Event<'_>> {
    let mut events: Vec<_> = result.errors.iter().map(Event::Error).collect();
    events.extend(result.warnings.iter().map(|text| Event::Warning(text)));
    for problem in &result.problems {
        let solutions = || problem.solutions.iter();
        let solution_ids = solutions().map(|solution| solution.id.as_str()).collect();
        events.push(Event::ProblemStarted {
            problem,
            solution_ids,
        });
        events.extend(solutions().map(|solution| Event::Solution { problem, solution }));
        events.push(Event::ProblemFinished(problem));
    }
    events
}
