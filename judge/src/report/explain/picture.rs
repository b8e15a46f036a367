//! Draws a large grid as a small picture in block characters.

use super::grid::Grid;
use crate::report::line::{Line, Tone};

const MAX_LINES: usize = 40;
/// A grid thinner than this would be a mere stripe, which shows less than the close-up.
const MIN_SIDE: usize = 4;
const SHADES: [&str; 5] = [" ", "░", "▒", "▓", "█"];
/// The characters for two cells, one above the other. The index is 1 if the upper has ink, plus 2
/// if the lower has.
const HALVES: [&str; 4] = [" ", "▀", "▄", "█"];

pub fn draw(grid: &Grid, width: usize) -> Vec<Line> {
    if grid.rows.min(grid.columns) < MIN_SIDE {
        return Vec::new();
    }
    let Some(background) = grid.background() else {
        return Vec::new();
    };
    // A character is about twice as tall as wide, so it covers `scale` by `2 * scale` cells.
    let across = grid.columns.div_ceil(width.saturating_sub(4).max(1));
    let scale = across.max(grid.rows.div_ceil(2 * MAX_LINES));
    let meaning = if grid.expected.is_some() {
        "wrong"
    } else {
        "marked"
    };
    let caption = Line::new(Tone::Faint, format!("output, at 1:{scale}; "))
        .with(Tone::Wrong, "X")
        .with(Tone::Faint, format!(" covers {meaning} cells:"));
    let edge = "─".repeat(grid.columns.div_ceil(scale));
    let mut lines = vec![caption, Line::new(Tone::Faint, format!("  ┌{edge}┐"))];
    for top in (0..grid.rows).step_by(2 * scale) {
        let mut line = Line::new(Tone::Faint, "  │");
        for left in (0..grid.columns).step_by(scale) {
            let (tone, symbol) = block(grid, background, (top, left), scale);
            line.push(tone, symbol);
        }
        lines.push(line.with(Tone::Faint, "│"));
    }
    lines.push(Line::new(Tone::Faint, format!("  └{edge}┘")));
    lines
}

/// The character for the cells from `(top, left)` on. Ink is any character but the background.
fn block(
    grid: &Grid,
    background: char,
    (top, left): (usize, usize),
    scale: usize,
) -> (Tone, &'static str) {
    let rows = top..(top + 2 * scale).min(grid.rows);
    let columns = left..(left + scale).min(grid.columns);
    let cells = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
    let is_marked = |(row, column)| grid.is_marked(row, column);
    if cells.clone().any(is_marked) {
        return (Tone::Wrong, "X");
    }
    let ink =
        |(row, column)| usize::from(grid.got.cell(row, column).is_some_and(|c| c != background));
    if scale == 1 {
        let halves = ink((top, left)) + 2 * ink((top + 1, left));
        return (Tone::Plain, HALVES[halves]);
    }
    let (inked, area) = (cells.map(ink).sum::<usize>(), 2 * scale * scale);
    // A thin line must not round away to nothing.
    let shade = ((4 * inked + area / 2) / area).max(inked.min(1));
    (Tone::Plain, SHADES[shade])
}
