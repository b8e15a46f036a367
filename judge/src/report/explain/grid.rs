//! An output as a grid of characters, some of which are marked: because they differ from the
//! answer, or by the checker. `panels` and `picture` draw it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::excerpt::MAX_COLUMNS;
use judge_base::model::text::count;
use judge_base::model::{Diff, Evidence, Excerpt, Position};

const MAX_ROWS: usize = 520;
/// How many cells beyond the answer's edges an output is drawn, so that one overlong line does not
/// shrink the whole picture.
const OVERHANG: usize = 4;
/// A grid with more kinds of character than this is no picture, but text that happens to be
/// rectangular.
const PICTURE_CHARACTERS: usize = 8;
/// Characters that people use for "nothing here", likeliest first.
const BLANKS: [char; 7] = [' ', '.', '·', '░', '_', '-', '0'];

/// The characters of the answer or of the output.
pub struct Panel {
    pub title: &'static str,
    pub rows: Vec<Vec<char>>,
    pub total_lines: u64,
}

impl Panel {
    fn new(title: &'static str, excerpt: &Excerpt) -> Self {
        let lines = excerpt.lines.iter().take(MAX_ROWS);
        let rows = lines.map(|line| line.chars().take(MAX_COLUMNS).collect());
        Self {
            title,
            rows: rows.collect(),
            total_lines: excerpt.total_lines,
        }
    }

    pub fn row(&self, row: usize) -> &[char] {
        self.rows.get(row).map_or(&[], Vec::as_slice)
    }

    pub fn cell(&self, row: usize, column: usize) -> Option<char> {
        self.row(row).get(column).copied()
    }

    fn columns(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }
}

pub struct Grid {
    /// The answer, unless the marks come from a checker.
    pub expected: Option<Panel>,
    pub got: Panel,
    /// The size of what is drawn.
    pub rows: usize,
    pub columns: usize,
    /// Where the top left cell stands in the output.
    pub origin: Position,
    /// The row and column of the first mark.
    pub first: (usize, usize),
    marks: Vec<Vec<bool>>,
}

impl Grid {
    /// The grid, if there is a marked cell to show.
    pub fn of(evidence: &Evidence) -> Option<Self> {
        match (&evidence.diff, &evidence.output) {
            (Some(diff), _) if diff.grid => Self::compared(diff),
            (None, Some(output)) => Self::highlighted(output, &evidence.highlights),
            _ => None,
        }
    }

    fn compared(diff: &Diff) -> Option<Self> {
        let expected = Panel::new("expected", &diff.expected);
        let got = Panel::new("got", &diff.got);
        let marks = (0..expected.rows.len().max(got.rows.len())).map(|row| {
            let out_of_sight = row >= got.rows.len() && (row as u64) < got.total_lines;
            let columns = 0..expected.row(row).len().max(got.row(row).len());
            let differs = |column| expected.cell(row, column) != got.cell(row, column);
            columns.map(|c| !out_of_sight && differs(c)).collect()
        });
        let marks: Vec<_> = marks.collect();
        let extent = |expected: usize, got: usize| got.clamp(expected, expected + OVERHANG);
        Some(Self {
            rows: extent(expected.rows.len(), got.rows.len()),
            columns: extent(expected.columns(), got.columns()),
            origin: Position { line: 1, column: 1 },
            first: first_mark(&marks)?,
            expected: Some(expected),
            got,
            marks,
        })
        .filter(|grid| grid.first.0 < grid.rows && grid.first.1 < grid.columns)
    }

    fn highlighted(output: &Excerpt, highlights: &[Position]) -> Option<Self> {
        if highlights.is_empty() {
            return None;
        }
        let got = Panel::new("output", output);
        // Each row has one more cell than its line, so that a checker can point at what is missing.
        let marks = got.rows.iter().map(|row| vec![false; row.len() + 1]);
        let mut marks: Vec<_> = marks.collect();
        let mut columns = got.columns();
        let index = |at: u64, start: u64| usize::try_from(at.checked_sub(start)?).ok();
        for at in highlights {
            if let Some(row) = index(at.line, output.start.line)
                && let Some(column) = index(at.column, output.start.column)
                && let Some(mark) = marks.get_mut(row).and_then(|row| row.get_mut(column))
            {
                *mark = true;
                columns = columns.max(column + 1);
            }
        }
        Some(Self {
            expected: None,
            rows: got.rows.len(),
            columns,
            origin: output.start,
            first: first_mark(&marks)?,
            got,
            marks,
        })
    }

    pub fn panels(&self) -> impl Iterator<Item = &Panel> {
        self.expected.iter().chain([&self.got])
    }

    pub fn is_marked(&self, row: usize, column: usize) -> bool {
        self.marks.get(row).and_then(|row| row.get(column)) == Some(&true)
    }

    /// A phrase such as `3 cells differ`, if there is an answer to differ from.
    pub fn differences(&self) -> Option<String> {
        self.expected.as_ref()?;
        let number = self.marks.iter().flatten().filter(|mark| **mark).count();
        let is_partial = self.got.total_lines > self.got.rows.len() as u64
            || self.got.rows.iter().any(|row| row.last() == Some(&'…'));
        let bound = if is_partial { "at least " } else { "" };
        let verb = if number == 1 { "differs" } else { "differ" };
        Some(format!("{bound}{} {verb}", count(number, "cell")))
    }

    /// The character that a picture leaves blank, or None if a picture would show nothing.
    pub fn background(&self) -> Option<char> {
        let mut tally = BTreeMap::<char, usize>::new();
        for &c in self.panels().next()?.rows.iter().flatten() {
            *tally.entry(c).or_default() += 1;
        }
        let mut common: Vec<_> = tally.keys().copied().collect();
        if common.len() > PICTURE_CHARACTERS {
            return None;
        }
        common.sort_by_key(|c| Reverse(tally[c]));
        common.truncate(2);
        let blank = BLANKS.into_iter().find(|blank| common.contains(blank));
        blank.or(common.first().copied())
    }
}

fn first_mark(marks: &[Vec<bool>]) -> Option<(usize, usize)> {
    let mut rows = marks.iter().enumerate();
    rows.find_map(|(row, marks)| Some((row, marks.iter().position(|mark| *mark)?)))
}
