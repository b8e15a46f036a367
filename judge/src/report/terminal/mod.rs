//! The report on the terminal: quiet when all is well, and on a surprise what, where and what next.

mod console;
mod messages;
mod rows;
#[cfg(test)]
mod tests;
mod transcript;

use indicatif::ProgressBar;

pub use messages::{
    GenerationCounter, Mark, Status, print_compiler_warnings, print_error, print_item, print_line,
    print_note, print_warning,
};

pub use console::Stream;

use console::progress_line;
use judge_base::model::{Event, RunResult};
use transcript::Transcript;

const GENEROUS_STDERR: usize = 200;
/// The last line with the gap before it, a note, and the cursor.
const CLOSING_ROWS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    /// Only surprises, errors and the last line.
    Quiet,
    Normal,
    /// Also a line per case, and the evidence of expected failures.
    Verbose,
}

pub struct Terminal {
    verbosity: Verbosity,
    stream: Stream,
    transcript: Transcript,
    bar: Option<ProgressBar>,
    /// Whether `bar` was asked for already, so that a pipe is not asked again for every case.
    bar_is_settled: bool,
    /// The rows of a pane in which the verdicts must stay visible, and how many are used.
    pane: Option<usize>,
    rows_used: usize,
}

impl Terminal {
    /// `to_stderr` leaves stdout free for a report that programs read.
    pub fn new(verbosity: Verbosity, to_stderr: bool) -> Self {
        let stream = if to_stderr {
            Stream::Stderr
        } else {
            Stream::Stdout
        };
        Self {
            verbosity,
            stream,
            transcript: Transcript::new(verbosity, stream.width()),
            bar: None,
            pane: None,
            rows_used: 0,
            bar_is_settled: verbosity == Verbosity::Quiet,
        }
    }

    /// For a contestant's own files, whose stderr is their debug output.
    pub fn show_more_stderr(&mut self) {
        self.transcript.stderr_lines = GENEROUS_STDERR;
    }

    pub fn keep_verdicts_visible(&mut self) {
        self.pane = self.stream.height();
    }

    pub fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Error(error) => print_error(error),
            Event::Warning(text) if self.verbosity != Verbosity::Quiet => print_warning(text),
            Event::Progress { done, total } => self.progress(done, total),
            _ => {
                let lines = self.transcript.event(&event);
                self.rows_used += lines
                    .iter()
                    .map(|line| line.width().div_ceil(self.stream.width()).max(1))
                    .sum::<usize>();
                self.stream.print(&lines);
            }
        }
    }

    pub fn finish(&mut self, result: &RunResult) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        if let Some(rows) = self
            .pane
            .filter(|rows| self.rows_used + CLOSING_ROWS > *rows)
        {
            self.stream.print(
                &self
                    .transcript
                    .recap(result, rows.saturating_sub(CLOSING_ROWS + 1)),
            );
        }
        self.stream.print(&self.transcript.conclusion(result));
    }

    /// The whole report, last line included, from a stored result.
    pub fn replay(&mut self, result: &RunResult) {
        for event in events(result) {
            self.event(event);
        }
        self.finish(result);
    }

    fn progress(&mut self, done: u64, total: u64) {
        if !std::mem::replace(&mut self.bar_is_settled, true) {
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
