//! Draws a grid cell by cell: the answer, the output and a map of the marked cells, side by side.

use std::ops::Range;

use super::excerpt::{Gutter, omission};
use super::grid::{Grid, Panel};
use super::{DisplaySize, picture};
use crate::report::line::{Line, Tone, char_width};
use judge_base::model::text::count;

const GAP: usize = 3;
const MAX_ROWS: usize = 40;
const CLOSE_UP_ROWS: usize = 7;
const CLOSE_UP_COLUMNS: usize = 20;

/// A rectangle of a grid.
struct View<'a> {
    grid: &'a Grid,
    rows: Range<usize>,
    columns: Range<usize>,
    gutter: Gutter,
}

/// The whole grid if it fits; else a picture of it and a close-up of the first mark.
pub fn draw(grid: &Grid, size: DisplaySize) -> Vec<Line> {
    let around_first = |rows, columns| View {
        grid,
        rows: around(grid.first.0, rows, grid.rows),
        columns: around(grid.first.1, columns, grid.columns),
        gutter: Gutter::up_to(grid.origin.line.saturating_add(grid.rows as u64)),
    };
    let whole = around_first(grid.rows, grid.columns);
    let mut lines = Vec::new();
    if grid.got.rows.is_empty() {
        lines.extend(around_first(3, CLOSE_UP_COLUMNS).draw(size.width));
        lines.extend(omission(grid.rows.saturating_sub(3) as u64, "more line"));
    } else if grid.rows <= MAX_ROWS && whole.width() <= size.width {
        lines.extend(whole.draw(size.width));
    } else {
        if size.block_pictures {
            lines.extend(picture::draw(grid, size.width));
        }
        // Wide and escaped characters take several columns each.
        let mut close_up = around_first(CLOSE_UP_ROWS, CLOSE_UP_COLUMNS);
        while close_up.width() > size.width && close_up.columns.len() > 1 {
            close_up = around_first(CLOSE_UP_ROWS, close_up.columns.len() - 1);
        }
        lines.push(close_up.caption());
        lines.extend(close_up.draw(size.width));
    }
    lines.extend(size_note(grid));
    lines
}

/// Up to `length` indices below `total`, with `centre` in the middle where the edges allow.
fn around(centre: usize, length: usize, total: usize) -> Range<usize> {
    let end = (centre.saturating_sub(length / 2) + length).min(total);
    end.saturating_sub(length)..end
}

fn size_note(grid: &Grid) -> Option<Line> {
    let got = grid.got.total_lines;
    let Some(expected) = &grid.expected else {
        return omission(got.saturating_sub(grid.rows as u64), "more line");
    };
    let lines = count(expected.total_lines, "line");
    let note = format!("  expected {lines} in all, got {got}");
    (expected.total_lines != got).then(|| Line::new(Tone::Faint, note))
}

impl View<'_> {
    fn caption(&self) -> Line {
        let column = |index: usize| self.grid.origin.column.saturating_add(index as u64);
        let (first, last) = (column(self.columns.start), column(self.columns.end - 1));
        let size = format!("{} wide, {} high", self.grid.columns, self.grid.rows);
        let text = format!("close-up of columns {first} to {last} (the grid is {size}):");
        Line::new(Tone::Faint, text)
    }

    fn cells(&self, panel: &Panel, row: usize, emphasis: Tone) -> Line {
        let mut line = Line::default();
        for column in self.columns.clone() {
            match (panel.cell(row, column), self.grid.is_marked(row, column)) {
                (Some(' '), true) => line.push(emphasis, "␣"),
                (Some(c), true) => line.push(emphasis, c.to_string()),
                (Some(c), false) => line.push(Tone::Plain, c.to_string()),
                (None, _) => break,
            }
        }
        if self.columns.end == self.grid.columns && panel.row(row).len() > self.columns.end {
            line.push(Tone::Faint, "…");
        }
        line
    }

    fn panel_width(&self, panel: &Panel) -> usize {
        let rows = self.rows.clone();
        let widths = rows.map(|row| self.cells(panel, row, Tone::Plain).width());
        widths.fold(panel.title.len().max(self.columns.len()), usize::max)
    }

    /// The width without the map, which is left out where it does not fit.
    fn width(&self) -> usize {
        let panels = self.grid.panels().map(|p| self.panel_width(p) + GAP);
        self.gutter.width() + panels.sum::<usize>() - GAP
    }

    fn has_marks(&self, row: usize) -> bool {
        self.columns.clone().any(|c| self.grid.is_marked(row, c))
    }

    /// One row of the map, which shows only where the marks are, as in `··x·`.
    fn map(&self, row: usize) -> Line {
        let mut line = Line::default();
        for column in self.columns.clone() {
            if self.grid.is_marked(row, column) {
                line.push(Tone::Bad, "x");
            } else {
                line.push(Tone::Faint, "·");
            }
        }
        line
    }

    fn carets(&self, row: usize) -> Line {
        let mut carets = String::new();
        for column in self.columns.clone() {
            let width = self.grid.got.cell(row, column).map_or(1, char_width);
            if self.grid.is_marked(row, column) {
                carets += &"^".repeat(width.max(1));
            } else {
                carets += &" ".repeat(width);
            }
        }
        Line::new(Tone::Bad, carets.trim_end())
    }

    fn draw(&self, width: usize) -> Vec<Line> {
        let Grid { expected, got, .. } = self.grid;
        let map_title = if expected.is_some() {
            "differences"
        } else {
            "marked"
        };
        // Marks must show without colour too. A map does that best, since rows of carets break up
        // the picture.
        let marked_rows = self.rows.clone().filter(|row| self.has_marks(*row)).count();
        let map_start = self.width() + GAP;
        let has_map =
            marked_rows > 1 && map_start + self.columns.len().max(map_title.len()) <= width;
        let expected_width = expected.as_ref().map_or(0, |p| self.panel_width(p) + GAP);
        let got_start = self.gutter.width() + expected_width;

        let expected_title = expected.as_ref().map_or("", |panel| panel.title);
        let mut header = self.gutter.blank().with(Tone::Good, expected_title);
        header = header.pad_to(got_start).with(Tone::Bad, got.title);
        if has_map {
            header = header.pad_to(map_start).with(Tone::Faint, map_title);
        }
        let mut lines = vec![header];
        for row in self.rows.clone() {
            let number = self.grid.origin.line.saturating_add(row as u64);
            let mut line = self.gutter.number(number);
            if let Some(expected) = expected {
                line = line.then(self.cells(expected, row, Tone::Wanted));
            }
            let got_cells = self.cells(got, row, Tone::Wrong);
            line = line.pad_to(got_start).then(got_cells);
            if has_map {
                line = line.pad_to(map_start).then(self.map(row));
            }
            lines.push(line);
            if !has_map && self.has_marks(row) && row < got.rows.len() {
                lines.push(Line::spaces(got_start).then(self.carets(row)));
            }
        }
        lines
    }
}
