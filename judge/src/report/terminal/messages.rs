//! Prints errors, warnings, and the lines that commands other than `run` report.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use indicatif::ProgressBar;

use super::console::{Stream, live_progress_line, progress_line};
use crate::report::events;
use crate::report::explain::{self, DisplaySize};
use crate::report::line::{Line, Tone, indent, styled};
use judge_base::model::text::{count, escape, shorten};
use judge_base::model::{CaseResult, Error, Quote, SolutionResult};
use judge_engine::{GenerationProgress, Tick};

const LONGEST_MESSAGE: usize = 8000;

/// The sign before an item: ✓, ✗ or •.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Good,
    Bad,
    Advice,
}

impl Mark {
    pub(in crate::report) fn tone(self) -> Tone {
        match self {
            Self::Good => Tone::Good,
            Self::Bad => Tone::Bad,
            Self::Advice => Tone::Caution,
        }
    }

    pub(in crate::report) fn sign(self) -> Line {
        let sign = match self {
            Self::Good => "✓",
            Self::Bad => "✗",
            Self::Advice => "•",
        };
        Line::new(self.tone(), sign)
    }
}

pub fn print_error(error: &Error) {
    events::note_error(error);
    Stream::Stderr.print_styled(&styled_error(error));
}

pub fn print_warning(text: impl std::fmt::Display) {
    let label = Line::new(Tone::Caution, "warning: ");
    let text = shorten(&text.to_string(), LONGEST_MESSAGE);
    events::note_warning(&text);
    Stream::Stderr.print(&labelled(label, &text));
}

/// Prints a note for the person at the terminal. It goes to stderr, so that it is no part of the
/// command's output.
pub fn print_note(text: &str) {
    Stream::Stderr.print(&[Line::new(Tone::Faint, text)]);
}

pub fn print_line(text: &str) {
    Stream::Stdout.print_line(text);
}

pub fn print_good(text: &str) {
    Stream::Stdout.print_item(Mark::Good, text);
}

pub fn print_bad(text: &str) {
    Stream::Stdout.print_item(Mark::Bad, text);
}

pub fn print_advice(text: &str) {
    Stream::Stdout.print_item(Mark::Advice, text);
}

pub fn print_compiler_warnings(warnings: &[String], stream: Stream) {
    let size = DisplaySize::text(stream.width());
    stream.print(&explain::warnings(warnings, size));
}

impl Stream {
    pub fn print_line(self, text: &str) {
        self.print(&[Line::plain(text)]);
    }

    pub fn print_item(self, mark: Mark, text: &str) {
        let label = Line::spaces(2).then(mark.sign()).pad_to(4);
        self.print(&labelled(label, text));
    }

    pub fn print_solution(self, solution: &SolutionResult) {
        let lines = explain::solution(solution, DisplaySize::text(self.width() - 4));
        self.print(&Vec::from_iter(indent(4, lines)));
    }

    pub fn print_case(self, case: &CaseResult) {
        let lines = explain::case(case, DisplaySize::text(self.width() - 4));
        self.print(&Vec::from_iter(indent(4, lines)));
    }
}

/// One line of progress on stderr, shown only on a terminal and cleared on drop.
pub struct Status(Option<ProgressBar>);

impl Status {
    pub fn new() -> Self {
        Self(progress_line("{spinner} {wide_msg}"))
    }

    pub fn set(&self, text: &str) {
        if let Some(bar) = &self.0 {
            bar.set_message(escape(text));
        }
    }
}

/// The text after its label, with later lines indented. It is not wrapped, so that paths and
/// commands in it can be copied and searched for.
fn labelled(label: Line, text: &str) -> Vec<Line> {
    let text = text.trim_end().replace('\t', "    ");
    let mut texts = text.lines();
    let first = label.with(Tone::Plain, texts.next().unwrap_or_default());
    let rest = texts.map(|line| Line::spaces(4).with(Tone::Plain, line));
    std::iter::once(first).chain(rest).collect()
}

pub(super) fn styled_error(error: &Error) -> String {
    if let Some(quote) = &error.quote {
        return styled_quotation(error, quote);
    }
    let mut label = Line::new(Tone::Bad, "error: ");
    if !error.path.is_empty() {
        label.push(Tone::Strong, format!("{}: ", error.path));
    }
    let mut lines = labelled(label, &shorten(&error.message, LONGEST_MESSAGE));
    if let Some(remedy) = &error.remedy {
        let label = Line::new(Tone::Caution, "  help: ");
        lines.extend(labelled(label, &shorten(remedy, LONGEST_MESSAGE)));
    }
    styled(&lines)
}

fn styled_quotation(error: &Error, quote: &Quote) -> String {
    let inert = |text: &str| {
        let text = shorten(text, LONGEST_MESSAGE);
        text.lines().map(escape).collect::<Vec<_>>().join("\n")
    };
    let text = shorten(quote.text.trim_end_matches('\r'), LONGEST_MESSAGE);
    let text = text.replace('\t', " ");
    // Escaping changes lengths, so the span is measured again.
    let offset = |at| escape(&text[..text.floor_char_boundary(at)]).len();
    let span = offset(quote.span.start)..offset(quote.span.end.max(quote.span.start));
    let remedy = error.remedy.as_deref().map(inert);
    let snippet = Snippet::source(escape(&text))
        .path(escape(&error.path))
        .line_start(quote.line.min(u32::MAX as usize))
        .annotation(AnnotationKind::Primary.span(span).label(remedy));
    let title = Level::ERROR.primary_title(inert(&error.message));
    Renderer::styled().render(&[title.element(snippet)]) + "\n\n"
}

/// Counts generated files on the progress line. Without a terminal, it says once how many there
/// will be.
pub struct GenerationCounter;

impl GenerationProgress for GenerationCounter {
    fn start(&self, problem: &str, inputs: usize, answers: usize) -> Tick {
        let made = [count(inputs, "input"), count(answers, "answer")].join(" and ");
        let title = escape(format!("{problem}: making {made}"));
        let Some(bar) = live_progress_line().or_else(|| progress_line("{spinner} {wide_msg}"))
        else {
            print_note(&title);
            return Box::new(|| ());
        };
        let (earlier, done, total) = (bar.message(), AtomicUsize::new(0), inputs + answers);
        bar.set_message(title.clone());
        // After the last file, the progress line gets its earlier message back.
        Box::new(move || match done.fetch_add(1, Relaxed) + 1 {
            done if done < total => bar.set_message(format!("{title}, {done} of {total} done")),
            _ => bar.set_message(earlier.clone()),
        })
    }
}
