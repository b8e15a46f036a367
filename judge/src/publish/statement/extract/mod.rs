//! Takes comments, formulas and inline code out of a statement, before its Markdown is read.
//!
//! Markdown's rules would otherwise reach into them: a `|` would end a table's cell, and a line
//! that starts with `+` would start a list. A comment leaves nothing behind. A formula or inline
//! code is a *piece*, and leaves a *marker*: its number between two characters that no text has.

mod delimiters;
mod outline;

use std::ops::Range;
use std::sync::LazyLock;

use math_core::MathDisplay;
use regex_lite::Regex;

use super::blocks::Block;
use super::dropped::is_web_address;
use super::limits::MAX_FAULTS;
use super::scripts::is_cjk;
use delimiters::Opening;
use judge_base::model::Error;
pub use outline::OPTIONS;
use outline::Outline;

/// Unicode keeps these two for a program's internal use.
const MARKER_START: char = '\u{fdd0}';
const MARKER_END: char = '\u{fdd1}';
/// A marker that stands for nothing.
pub const EMPTY_MARKER: &str = "\u{fdd0}\u{fdd1}";
/// What block quotes and lists put before a line's text.
const LINE_PREFIX: &str = " \t>-+*.)0123456789";

static AUTOLINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^<[^\s<>]*(://|@)[^\s<>]*>").expect("the pattern is fixed"));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PieceKind {
    Code,
    Formula(MathDisplay),
}

pub struct Piece {
    pub kind: PieceKind,
    /// What stands between the delimiters.
    pub content: String,
    /// The bytes of the source, with the delimiters.
    pub span: Range<usize>,
    /// Those bytes, without any comment.
    pub written: String,
}

/// A part of a text that may hold markers.
pub enum Part<'a> {
    Text(&'a str),
    Piece(&'a Piece),
}

#[derive(Default)]
pub struct Extracted {
    /// The source without its comments, and with a marker for each piece.
    pub markdown: String,
    /// The bytes of `markdown` that were taken for blocks of code, and so were not searched.
    pub code_blocks: Vec<Range<usize>>,
    /// Each error has the bytes of the source that it is about.
    pub faults: Vec<(Range<usize>, Error)>,
    pieces: Vec<Piece>,
    /// Pairs of offsets, in `markdown` and in the source, from which the two run alike.
    anchors: Vec<(usize, usize)>,
}

impl Extracted {
    pub fn of(source: &str) -> Self {
        let mut scanner = Scanner {
            source,
            outline: Outline::of(source),
            at: 0,
            swallowed_opening: None,
            result: Self::default(),
        };
        scanner.check_encoding();
        // A search for an end that is missing can be long, so only a few are made.
        while scanner.at < source.len() && scanner.result.faults.len() < MAX_FAULTS {
            scanner.take_next();
        }
        scanner.copy(source.len() - scanner.at);
        scanner.result
    }

    /// The bytes of the source that some bytes of `markdown` come from.
    pub fn source_span(&self, span: &Range<usize>) -> Range<usize> {
        self.source_offset(span.start)..self.source_offset(span.end)
    }

    fn source_offset(&self, offset: usize) -> usize {
        let before = self.anchors.partition_point(|(at, _)| *at <= offset);
        let (here, there) = self.anchors[..before].last().unwrap_or(&(0, 0));
        there + offset - here
    }

    /// Splits a text of the Markdown at its markers.
    pub fn parts<'a>(&'a self, text: &'a str) -> Vec<Part<'a>> {
        let mut chunks = text.split(MARKER_START);
        let mut parts = Vec::from_iter(chunks.next().map(Part::Text));
        for chunk in chunks {
            let (number, after) = chunk.split_once(MARKER_END).unwrap_or(("", chunk));
            let piece = number.parse().ok().and_then(|n: usize| self.pieces.get(n));
            parts.extend(piece.map(Part::Piece));
            parts.push(Part::Text(after));
        }
        parts
    }

    /// A text of the Markdown, with its pieces put back as they were written.
    pub fn restored(&self, text: &str) -> String {
        let written = self.parts(text).into_iter().map(|part| match part {
            Part::Text(text) => text,
            Part::Piece(piece) => &piece.written,
        });
        written.collect()
    }
}

struct Scanner<'a> {
    source: &'a str,
    outline: Outline,
    /// How many bytes of the source have been taken.
    at: usize,
    /// Where a `<!--` without an end stood within a comment or inline code, and so started nothing.
    swallowed_opening: Option<usize>,
    result: Extracted,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn check_encoding(&mut self) {
        // Bytes that are not UTF-8 were read as U+FFFD. UTF-16 without a BOM is full of zeros.
        let is_no_text = |c| matches!(c, '\0' | '\u{fffd}' | '\u{fdd0}'..='\u{fdef}');
        if let Some(at) = self.source.find(is_no_text) {
            let error = Error::new("this is not text in UTF-8").remedy("save the file as UTF-8");
            self.result.faults.push((at..at + 1, error));
        }
    }

    fn take_next(&mut self) {
        let rest = self.rest();
        if let Some(end) = self.outline.end_of_code_block_at(self.at)
            // An author who indents a comment does not mean to publish it as code.
            && !rest.starts_with("<!--")
        {
            let start = self.result.markdown.len();
            self.result.code_blocks.push(start..start + end - self.at);
            return self.copy(end - self.at);
        }
        match rest.as_bytes() {
            [b'<', b'!', b'-', b'-', ..] => self.take_comment(),
            [b'-', b'-', b'>', ..] => self.take_arrow(),
            [b'<', ..] => self.take_angle_bracket(),
            [b'`', ..] => self.take_code(),
            [b'$' | b'\\', ..] => self.take_formula(),
            [sign @ (b'*' | b'~'), ..] => self.take_emphasis(char::from(*sign)),
            [b'{', b'{', ..] => self.take_braces(),
            [b']', b'(' | b':', ..] => self.take_address(),
            _ => self.copy(rest.ceil_char_boundary(1)),
        }
    }

    fn copy(&mut self, length: usize) {
        self.result.markdown += &self.rest()[..length];
        self.at += length;
    }

    /// Puts `text` in the place of the next `length` bytes.
    fn replace(&mut self, length: usize, text: &str) {
        if self.outline.is_fence_cut_by(self.at..self.at + length) {
            let error = Error::new("this ends within a block of code that starts inside it");
            let error = error.remedy("start it on a line of its own, or end it sooner");
            self.result.faults.push((self.at..self.at + 1, error));
        }
        self.result.markdown += text;
        self.at += length;
        let anchor = (self.result.markdown.len(), self.at);
        self.result.anchors.push(anchor);
    }

    fn refuse(&mut self, length: usize, error: Error) {
        self.result.faults.push((self.at..self.at + length, error));
        self.copy(length);
    }

    /// Where the line starts in the Markdown, if all that it has so far is among `allowed`.
    fn line_start_after_only(&self, allowed: &str) -> Option<usize> {
        let before = self
            .result
            .markdown
            .trim_end_matches(|c| allowed.contains(c));
        (before.is_empty() || before.ends_with('\n')).then_some(before.len())
    }

    fn take_comment(&mut self) {
        let Some(mut length) = delimiters::comment_length(self.rest()) else {
            let error = Error::new("this comment has no end").remedy("end it with -->");
            return self.refuse("<!--".len(), error);
        };
        if let Some(inner) = self.rest()[1..length].find("<!--") {
            self.swallowed_opening = Some(self.at + 1 + inner);
        }
        let after = &self.rest()[length..];
        let next = after.trim_start_matches([' ', '\t']);
        // Spaces that stayed would add up to an indent, or to a line break.
        if self.result.markdown.is_empty() || self.result.markdown.ends_with([' ', '\t', '\n']) {
            length += after.len() - next.len();
        }
        // A blank line in a comment's place would end a paragraph or a table.
        if next.starts_with('\n')
            && let Some(line_start) = self.line_start_after_only(" \t>")
        {
            self.result.markdown.truncate(line_start);
            let anchors = &mut self.result.anchors;
            anchors.truncate(anchors.partition_point(|(at, _)| *at <= line_start));
            length = self.rest().len() - next.len() + 1;
        }
        self.replace(length, "");
    }

    /// A `-->` is only text, unless its author took all since an earlier `<!--` for a comment.
    fn take_arrow(&mut self) {
        if let Some(at) = self.swallowed_opening.take() {
            let error = Error::new(
                "this is within a comment or code, so text up to a later --> would be shown",
            );
            let error = error.remedy("put no comment within another, and close each ` before it");
            self.result.faults.push((at..at + "<!--".len(), error));
        }
        self.copy("-->".len());
    }

    fn take_angle_bracket(&mut self) {
        if let Some(link) = AUTOLINK.find(self.rest()) {
            self.copy(link.len());
        } else if self.line_start_after_only(LINE_PREFIX).is_some() || self.starts_footnote() {
            // A tag at the start of a line would turn Markdown off until the next blank line.
            self.replace(1, "\\<");
        } else {
            self.copy(1);
        }
    }

    /// Whether the Markdown so far ends with a footnote's label, as in `[^1]: `.
    fn starts_footnote(&self) -> bool {
        let label = self
            .result
            .markdown
            .trim_end_matches(' ')
            .strip_suffix("]:");
        let label = label.and_then(|it| it.rsplit(['[', ']']).next());
        label.is_some_and(|label| label.starts_with('^'))
    }

    /// A `$` in a link's web address starts no formula.
    fn take_address(&mut self) {
        self.copy(2);
        let rest = self.rest();
        let address = rest.strip_prefix(' ').unwrap_or(rest);
        if is_web_address(address) {
            let end = address.find([' ', '\n', ')', '<']).unwrap_or(address.len());
            self.copy(rest.len() - address.len() + end);
        }
    }

    /// Makes a paragraph of a placeholder, such as `{{samples}}`, that has a line to itself.
    fn take_braces(&mut self) {
        if self.line_start_after_only("").is_some()
            && let Some(line) = self.rest().lines().next()
            && Block::written_as(line).is_some()
        {
            self.replace(0, "\n");
            self.copy(line.len());
            self.replace(0, "\n");
        } else {
            self.copy(2);
        }
    }

    /// CommonMark ignores the signs of emphasis between punctuation and a letter, since English has a
    /// space there. Chinese has none, so an empty marker is put in to hide the punctuation.
    fn take_emphasis(&mut self, sign: char) {
        let following = self.rest().trim_start_matches(sign);
        let length = self.rest().len() - following.len();
        let neighbours = [
            self.source[..self.at].chars().next_back(),
            following.chars().next(),
        ];
        let [Some(before), Some(after)] = neighbours else {
            return self.copy(length);
        };
        let applies =
            (is_cjk(before) || is_cjk(after)) && !before.is_whitespace() && !after.is_whitespace();
        let is_word = |c: char| c.is_alphanumeric() || "$`".contains(c);
        if applies && !is_word(before) && is_word(after) {
            self.replace(0, EMPTY_MARKER);
        }
        self.copy(length);
        if applies && is_word(before) && !is_word(after) {
            self.replace(0, EMPTY_MARKER);
        }
    }

    fn take_code(&mut self) {
        let block = &self.source[self.at..self.outline.end_of_text_at(self.at)];
        let ticks = block.len() - block.trim_start_matches('`').len();
        let Some(length) = delimiters::code_length(block, ticks) else {
            return self.copy(ticks);
        };
        if block[..length].contains("-->") {
            self.swallowed_opening = None;
        } else if let Some(inner) = block[..length].find("<!--") {
            self.swallowed_opening = Some(self.at + inner);
        }
        let content = self.without_indent(&block[ticks..length - ticks]);
        let content = content.replace('\n', " ");
        // CommonMark drops one space at each end, so that code can start with a backtick.
        let inner = content
            .strip_prefix(' ')
            .and_then(|it| it.strip_suffix(' '));
        let content = match inner {
            Some(inner) if !inner.trim().is_empty() => inner.to_owned(),
            _ => content,
        };
        self.add_piece(PieceKind::Code, content, &block[..length], length);
    }

    fn take_formula(&mut self) {
        let rest = self.rest();
        match delimiters::opening(&self.source[..self.at], rest) {
            Opening::Formula {
                display,
                content,
                length,
            } => {
                let content = delimiters::without_comments(&self.without_indent(content));
                let written = delimiters::without_comments(&rest[..length]);
                self.add_piece(PieceKind::Formula(display), content, &written, length);
            }
            Opening::Text { length } => self.copy(length),
            Opening::Fault { length, error } => self.refuse(length, error),
        }
    }

    /// Takes off a piece's later lines their indent, and the `>` of any block quote around it.
    fn without_indent(&self, content: &str) -> String {
        if !content.contains('\n') {
            return content.to_owned();
        }
        let line = self.source[..self.at].rsplit('\n').next().unwrap_or("");
        let prefix = line.chars().take_while(|c| LINE_PREFIX.contains(*c));
        let depth = prefix.filter(|c| *c == '>').count();
        let mut lines = Vec::from_iter(content.split('\n'));
        for line in &mut lines[1..] {
            for _ in 0..depth {
                let Some(inner) = line.trim_start().strip_prefix('>') else {
                    break;
                };
                *line = inner;
            }
            *line = line.trim_start();
        }
        lines.join("\n")
    }

    fn add_piece(&mut self, kind: PieceKind, content: String, written: &str, length: usize) {
        let marker = format!("{MARKER_START}{}{MARKER_END}", self.result.pieces.len());
        self.result.pieces.push(Piece {
            kind,
            content,
            span: self.at..self.at + length,
            written: written.to_owned(),
        });
        self.replace(length, &marker);
    }
}
