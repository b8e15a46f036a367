//! Styled lines, of which every report for people is made. Text is escaped as it is added, so a
//! program's output cannot act on the terminal.

use anstyle::{AnsiColor, Style};
use schemars::JsonSchema;
use serde::Serialize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::ci_commands::escape_commands;
use judge_base::model::Verdict;
use judge_base::model::text::escape;

/// The width of all text that does not go to a terminal.
pub const PLAIN_WIDTH: usize = 80;

/// What a piece of text means, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Caution,
    /// The part of the answer that the output lacks.
    Wanted,
    /// The part of the output that is wrong.
    Wrong,
}

impl Tone {
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Good,
            Verdict::Ran => Self::Plain,
            Verdict::Skipped => Self::Caution,
            _ => Self::Bad,
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Bad => AnsiColor::Red.on_default(),
            Self::Caution => AnsiColor::Yellow.on_default(),
            Self::Wanted => AnsiColor::Green.on_default().bold().invert(),
            Self::Wrong => AnsiColor::Red.on_default().bold().invert(),
        }
    }
}

/// One line, as pieces of text with their tones.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Line(Vec<(Tone, String)>);

impl Line {
    pub fn new(tone: Tone, text: impl AsRef<str>) -> Self {
        Self::default().with(tone, text)
    }

    pub fn plain(text: impl AsRef<str>) -> Self {
        Self::new(Tone::Plain, text)
    }

    pub fn spaces(count: usize) -> Self {
        Self::default().pad_to(count)
    }

    pub fn push(&mut self, tone: Tone, text: impl AsRef<str>) {
        let text = escape(text.as_ref());
        if text.is_empty() {
            return;
        }
        match self.0.last_mut() {
            Some((last, span)) if *last == tone => span.push_str(&text),
            _ => self.0.push((tone, text)),
        }
    }

    pub fn with(mut self, tone: Tone, text: impl AsRef<str>) -> Self {
        self.push(tone, text);
        self
    }

    pub fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn pad_to(self, width: usize) -> Self {
        let missing = width.saturating_sub(self.width());
        self.with(Tone::Plain, " ".repeat(missing))
    }

    pub fn align_right(self, width: usize) -> Self {
        Self::spaces(width.saturating_sub(self.width())).then(self)
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| text.width()).sum()
    }

    pub fn pieces(&self) -> &[(Tone, String)] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The bare text. Unlike [`plain`], this does not escape CI commands.
    pub fn text(&self) -> String {
        self.0.iter().map(|(_, text)| text.as_str()).collect()
    }

    /// Shortens the line to `width` columns, with `…` at the end if there was more.
    pub fn cut(self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        let chars = self.chars();
        let kept = fitting(&chars, width.saturating_sub(1));
        Self::from_chars(&chars[..kept]).with(Tone::Faint, "…")
    }

    /// Breaks the line into lines of at most `width` columns, at spaces where it can. Lines after
    /// the first are indented by `hang`.
    pub fn wrap(self, width: usize, hang: usize) -> Vec<Self> {
        if self.width() <= width {
            return vec![self];
        }
        let chars = self.chars();
        let hang = hang.min(width / 2);
        let (mut rest, mut lines) = (&chars[..], Vec::new());
        while !rest.is_empty() {
            let indent = if lines.is_empty() { 0 } else { hang };
            let mut end = fitting(rest, width - indent).max(1);
            if end < rest.len() {
                let space = rest[..=end].iter().rposition(|(_, c)| *c == ' ');
                end = space.filter(|at| *at > end / 3).unwrap_or(end);
            }
            lines.push(Self::spaces(indent).then(Self::from_chars(&rest[..end])));
            let gap = rest[end..].iter().take_while(|(_, c)| *c == ' ').count();
            rest = &rest[end + gap..];
        }
        lines
    }

    fn chars(&self) -> Vec<(Tone, char)> {
        let spans = self.0.iter();
        spans
            .flat_map(|(tone, text)| text.chars().map(|c| (*tone, c)))
            .collect()
    }

    fn from_chars(chars: &[(Tone, char)]) -> Self {
        let spans = chars.chunk_by(|a, b| a.0 == b.0);
        let spans = spans.map(|span| (span[0].0, span.iter().map(|(_, c)| c).collect()));
        Self(spans.collect())
    }
}

/// How many of the first characters fit in `width` columns.
fn fitting(chars: &[(Tone, char)], width: usize) -> usize {
    let mut used = 0;
    let fits = chars.iter().take_while(|(_, c)| {
        used += c.width().unwrap_or(0);
        used <= width
    });
    fits.count()
}

/// The columns that a character takes once it is escaped.
pub fn char_width(c: char) -> usize {
    match c {
        ' '..='~' => 1,
        _ => escape(c.encode_utf8(&mut [0; 4])).width(),
    }
}

pub fn indent(by: usize, lines: Vec<Line>) -> impl Iterator<Item = Line> {
    lines.into_iter().map(move |line| {
        if line.is_empty() {
            line
        } else {
            Line::spaces(by).then(line)
        }
    })
}

/// The lines with ANSI styles, for the console.
pub fn styled(lines: &[Line]) -> String {
    let mut text = String::new();
    for Line(spans) in lines {
        for (tone, span) in spans {
            let style = tone.style();
            text += &format!("{style}{span}{style:#}");
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

/// The lines as a pipe would get them.
pub fn plain(lines: &[Line]) -> String {
    escape_commands(&anstream::adapter::strip_str(&styled(lines)).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_prefers_spaces_and_counts_columns() {
        let wrapped = |text| plain(&Line::new(Tone::Bad, text).wrap(10, 2));
        assert_eq!(wrapped("one two three four"), "one two\n  three\n  four\n");
        assert_eq!(wrapped("一二三四五六七"), "一二三四五\n  六七\n");
    }

    #[test]
    fn only_our_own_styles_reach_the_console() {
        let line = Line::new(Tone::Bad, "\x1b[2J\n");
        assert_eq!(styled(&[line]), "\x1b[31m\\x1b[2J\\n\x1b[0m\n");
    }
}
