//! Draws users' text, shortened to fit, and says how much was left out.

use super::DisplaySize;
use crate::report::line::{Line, Tone};
use judge_base::model::Excerpt;
use judge_base::model::text::{count, shorten};

/// No line is read past this many characters.
pub const MAX_COLUMNS: usize = 520;

pub fn bounded(line: &str) -> String {
    shorten(line, MAX_COLUMNS)
}

/// A line of prose or of a log, in which a tab is only layout.
fn prose(line: &str) -> String {
    bounded(line).trim_end().replace('\t', "    ")
}

/// A line such as `… 3 more lines`, unless the number is 0.
pub fn omission(number: u64, noun: &str) -> Option<Line> {
    (number > 0).then(|| Line::new(Tone::Faint, format!("  … {}", count(number, noun))))
}

/// The left margin, which holds line numbers.
#[derive(Clone, Copy)]
pub struct Gutter(usize);

impl Gutter {
    pub fn up_to(last_line: u64) -> Self {
        Self(last_line.to_string().len().max(3))
    }

    pub fn number(self, line: u64) -> Line {
        Line::new(Tone::Faint, format!("{line:>0$}", self.0)).pad_to(self.width())
    }

    pub fn blank(self) -> Line {
        Line::spaces(self.width())
    }

    pub fn width(self) -> usize {
        self.0 + 2
    }
}

/// A message after its label, wrapped. A long message keeps its start, where compilers put the
/// cause, and its last lines, where interpreters do.
pub fn message(label: Line, text: &str, size: DisplaySize) -> Vec<Line> {
    const TAIL: usize = 3;
    let text = text.trim_end();
    let total = text.lines().count();
    let hang = if label.is_empty() { 0 } else { 2 };
    let mut starts = std::iter::once(label).chain(std::iter::repeat(Line::spaces(hang)));
    let mut lines = Vec::new();
    let mut left_out = 0;
    for (index, line) in text.lines().enumerate() {
        if lines.len() >= 2 * size.lines && index + TAIL < total {
            left_out += 1;
            continue;
        }
        lines.extend(omission(std::mem::take(&mut left_out), "more line"));
        let start = starts.next().unwrap_or_default();
        lines.extend(start.with(Tone::Plain, prose(line)).wrap(size.width, 2));
    }
    lines
}

/// The start of an input or an output, under its title.
pub fn numbered(title: &str, excerpt: &Excerpt, size: DisplaySize) -> Vec<Line> {
    let title = Line::new(Tone::Faint, format!("{title}:"));
    match (&excerpt.lines[..], excerpt.total_lines) {
        ([], 0) => return vec![title.with(Tone::Faint, " (empty)")],
        ([only], 1) if !only.is_empty() => {
            let line = title.with(Tone::Plain, format!(" {}", bounded(only)));
            return vec![line.cut(size.width)];
        }
        _ => {}
    }
    let shown = &excerpt.lines[..excerpt.lines.len().min(size.lines)];
    let number = |index: usize| excerpt.start.line.saturating_add(index as u64);
    let last = number(shown.len()).saturating_sub(1);
    let gutter = Gutter::up_to(last);
    let mut lines = vec![title];
    for (index, text) in shown.iter().enumerate() {
        let line = gutter.number(number(index));
        lines.push(line.with(Tone::Plain, bounded(text)).cut(size.width));
    }
    let left_out = excerpt.total_lines.saturating_sub(last);
    lines.extend(omission(left_out, "more line"));
    lines
}

/// The end of stderr, which is where a crash is reported.
pub fn stderr(text: &str, size: DisplaySize) -> Vec<Line> {
    let mut earlier = text.trim_end().lines();
    let mut lines = Vec::new();
    while lines.len() < size.stderr_lines
        && let Some(text) = earlier.next_back()
    {
        let line = Line::spaces(2).with(Tone::Plain, prose(text));
        lines.extend(line.wrap(size.width, 4).into_iter().rev());
    }
    if !lines.is_empty() {
        // The middle of stderr was never kept, so a count of what is left out would be wrong.
        let is_whole = earlier.next().is_none();
        let title = if is_whole {
            "stderr:"
        } else {
            "end of stderr:"
        };
        lines.push(Line::new(Tone::Faint, title));
    }
    lines.reverse();
    lines
}
