//! A unified diff of the lines around the first difference. As in any diff, the two sides
//! are called *old* and *new*: old is the answer, at index 0, and new is the output, at index 1.

use super::align::{Aligner, IndexPair, Visible};
use super::excerpt::{bounded, omission};
use crate::report::line::{Line, Tone, char_width};
use judge_base::model::text::count;
use judge_base::model::{Diff, Excerpt, Position};

const LINES_BEFORE: usize = 3;
const LINES_COMPARED: usize = 32;
const PAIRS_SHOWN: usize = 6;
const TRAILING_CONTEXT: usize = 2;
/// If two differing tokens share a longer start than this, the caret points at where they part, not
/// at their start.
const LONG_PREFIX: usize = 20;

/// The answer or the output, split at the line of the first difference.
struct DiffSide<'a> {
    excerpt: &'a Excerpt,
    /// The lines before the first difference.
    before: &'a [String],
    /// The lines from the first difference on.
    rest: Vec<Vec<char>>,
    /// The line number of `rest[0]`.
    line: u64,
    /// The index in `rest[0]` of the first difference.
    column: usize,
}

impl<'a> DiffSide<'a> {
    fn new(excerpt: &'a Excerpt, at: Position) -> Self {
        let offset =
            |at: u64, start: u64, most: usize| at.saturating_sub(start).min(most as u64) as usize;
        let split = offset(at.line, excerpt.start.line, excerpt.lines.len());
        let (before, rest) = excerpt.lines.split_at(split);
        let rest = rest.iter().take(LINES_COMPARED);
        let rest: Vec<Vec<char>> = rest.map(|line| bounded(line).chars().collect()).collect();
        let length = rest.first().map_or(0, Vec::len);
        Self {
            excerpt,
            before,
            rest,
            line: excerpt.start.line.saturating_add(split as u64),
            column: offset(at.column, excerpt.start.column, length),
        }
    }

    fn number(&self, index: usize) -> u64 {
        self.line.saturating_add(index as u64)
    }

    fn lines_after(&self, shown: usize) -> u64 {
        let last_shown = self.number(shown).saturating_sub(1);
        self.excerpt.total_lines.saturating_sub(last_shown)
    }

    fn visible(&self) -> Visible<'_, Vec<char>> {
        Visible {
            items: &self.rest,
            cut: self.lines_after(self.rest.len()) > 0,
        }
    }

    /// What stands for the columns left of the excerpt.
    fn left_edge(&self) -> &'static str {
        if self.excerpt.start.column > 1 {
            "…"
        } else {
            ""
        }
    }
}

struct TextDiff<'a> {
    /// The answer, then the output.
    sides: [DiffSide<'a>; 2],
    aligner: Aligner,
    /// The width of a line number.
    digits: usize,
    width: usize,
}

pub fn draw(diff: &Diff, width: usize) -> Vec<Line> {
    let sides = [
        DiffSide::new(&diff.expected, diff.expected_at),
        DiffSide::new(&diff.got, diff.got_at),
    ];
    let last = sides.each_ref().map(|side| side.number(side.rest.len()));
    let drawing = TextDiff {
        digits: last[0].max(last[1]).to_string().len(),
        aligner: Aligner::new(),
        sides,
        width,
    };
    let title = Line::new(Tone::Good, "- expected").with(Tone::Plain, "  ");
    let mut lines = vec![title.with(Tone::Bad, "+ got")];
    lines.extend(drawing.lead_in());
    let pairs = drawing.pairs();
    for (index, pair) in pairs.iter().enumerate() {
        match *pair {
            (Some(old), Some(new)) if index > 0 && drawing.agree(*pair) => {
                let [expected, got] = &drawing.sides;
                let text: String = got.rest[new].iter().collect();
                lines.push(drawing.context(Some(expected.number(old)), got.number(new), &text));
            }
            pair => lines.extend(drawing.change(pair, index == 0)),
        }
    }
    lines.extend(drawing.footer(&pairs));
    lines
}

impl TextDiff<'_> {
    fn agree(&self, pair: IndexPair) -> bool {
        let [expected, got] = &self.sides;
        pair.0.map(|index| &expected.rest[index]) == pair.1.map(|index| &got.rest[index])
    }

    fn pairs(&self) -> Vec<IndexPair> {
        let [expected, got] = &self.sides;
        let pair_up = |in_place| {
            self.aligner
                .pairs(&expected.visible(), &got.visible(), in_place)
        };
        let are_equally_long = expected.lines_after(0) == got.lines_after(0);
        let mut pairs = pair_up(are_equally_long);
        // Excerpts that start at different columns have nothing in common but the difference
        // itself.
        if expected.excerpt.start.column != got.excerpt.start.column {
            pairs = pair_up(true);
            pairs.truncate(1);
        }
        pairs.truncate(PAIRS_SHOWN);
        let last_change = pairs.iter().rposition(|pair| !self.agree(*pair));
        pairs.truncate(last_change.unwrap_or(0) + 1 + TRAILING_CONTEXT);
        pairs
    }

    fn margin(&self, numbers: [Option<u64>; 2]) -> Line {
        let [old, new] = numbers.map(|number| number.map_or(String::new(), |n| n.to_string()));
        Line::new(Tone::Faint, format!("  {old:>0$} {new:>0$} ", self.digits))
    }

    fn context(&self, old: Option<u64>, new: u64, text: &str) -> Line {
        let text = format!("  {}{text}", self.sides[1].left_edge());
        let line = self.margin([old, Some(new)]).with(Tone::Plain, text);
        line.cut(self.width)
    }

    /// The lines before the first difference. They were accepted, so they are shown as context even
    /// where their spacing or digits differ.
    fn lead_in(&self) -> Vec<Line> {
        let [expected, got] = &self.sides;
        let in_step = expected.line == got.line;
        let shown = &got.before[got.before.len().saturating_sub(LINES_BEFORE)..];
        let first = got.line.saturating_sub(shown.len() as u64);
        let mut lines = Vec::from_iter(omission(first.saturating_sub(1), "earlier line"));
        for (number, text) in (first..got.line).zip(shown) {
            lines.push(self.context(in_step.then_some(number), number, &bounded(text)));
        }
        lines
    }

    /// The `-` and `+` lines for a pair that differs. The first such pair gets a caret.
    fn change(&self, pair: IndexPair, is_first: bool) -> Vec<Line> {
        let indices = [pair.0, pair.1];
        let texts = [0, 1].map(|side| indices[side].map_or(&[][..], |i| &self.sides[side].rest[i]));
        // A line that only one side has is a difference from its start.
        let is_anchored = is_first && indices.iter().all(Option::is_some);
        let first_compared = |side: &DiffSide| if is_anchored { side.column } else { 0 };
        let from = self.sides.each_ref().map(first_compared);
        let [old, new] = [0, 1].map(|side| &texts[side][from[side]..]);
        let shared = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let points_at_token = is_first && shared <= LONG_PREFIX;
        let skip = if points_at_token { 0 } else { shared };
        let changes = self.aligner.changes(old, new);

        // The margin holds two line numbers, four spaces and the sign with its space.
        let available = self.width.saturating_sub(2 * self.digits + 6).max(16);
        let too_wide = texts.iter().any(|text| width_of(text) >= available);
        let mut rows = Vec::new();
        for (side, changes) in changes.into_iter().enumerate() {
            let Some(index) = indices[side] else { continue };
            let (sign, tones) = [
                ("- ", [Tone::Good, Tone::Wanted]),
                ("+ ", [Tone::Bad, Tone::Wrong]),
            ][side];
            let mut numbers = [None; 2];
            numbers[side] = Some(self.sides[side].number(index));
            let marks = [vec![false; from[side]], changes].concat();
            let cells = emphasise(texts[side], &marks, tones);
            let focus = from[side] + skip;
            let start = if too_wide {
                scroll(&texts[side][..focus], available)
            } else {
                0
            };
            let edge = if start > 0 {
                "…"
            } else {
                self.sides[side].left_edge()
            };
            let mut line = self.margin(numbers).with(tones[0], sign);
            line.push(Tone::Faint, edge);
            let caret = line.width() + width_of(&texts[side][start..focus]);
            for (tone, c) in &cells[start..] {
                line.push(*tone, c.to_string());
            }
            rows.push((line.cut(self.width), caret));
        }

        let mut lines = Vec::new();
        let mut rows = rows.into_iter().peekable();
        while let Some((line, caret)) = rows.next() {
            lines.push(line);
            // One caret serves both lines when their differences line up.
            if is_first && rows.peek().is_none_or(|(_, next)| *next != caret) {
                lines.push(Line::spaces(caret).with(Tone::Bad, "^"));
            }
        }
        lines
    }

    fn footer(&self, pairs: &[IndexPair]) -> Option<Line> {
        let [expected, got] = &self.sides;
        let old = expected.lines_after(pairs.iter().filter_map(|pair| pair.0).count());
        let new = got.lines_after(pairs.iter().filter_map(|pair| pair.1).count());
        let totals = (expected.excerpt.total_lines, got.excerpt.total_lines);
        let mut notes = Vec::new();
        if old.max(new) > 0 {
            notes.push(format!("… {}", count(old.max(new), "more line")));
        }
        if totals.0 != totals.1 {
            let expected = count(totals.0, "line");
            notes.push(format!("expected {expected} in all, got {}", totals.1));
        }
        (!notes.is_empty()).then(|| Line::new(Tone::Faint, format!("  {}", notes.join("; "))))
    }
}

fn width_of(text: &[char]) -> usize {
    text.iter().copied().map(char_width).sum()
}

/// Where to start a long line so that what follows `lead` is in view.
fn scroll(lead: &[char], width: usize) -> usize {
    if width_of(lead) <= width * 2 / 3 {
        return 0;
    }
    let mut used = 0;
    let kept = lead.iter().rev().take_while(|c| {
        used += char_width(**c);
        used <= width / 2
    });
    lead.len() - kept.count()
}

/// Gives each character its tone, and shows as `␣` the marked spaces that nobody would notice.
fn emphasise(text: &[char], marks: &[bool], [plain, marked]: [Tone; 2]) -> Vec<(Tone, char)> {
    let trailing = text.iter().rposition(|c| !c.is_whitespace());
    let trailing = trailing.map_or(0, |last| last + 1);
    let mut cells = Vec::new();
    for run in marks.chunk_by(|a, b| a == b) {
        let chars = &text[cells.len()..][..run.len()];
        let only_blanks = chars.iter().all(|c| c.is_whitespace());
        let is_marked = run[0];
        let tone = if is_marked { marked } else { plain };
        for &c in chars {
            let reveal = is_marked && c == ' ' && (only_blanks || cells.len() >= trailing);
            cells.push((tone, if reveal { '␣' } else { c }));
        }
    }
    cells
}
