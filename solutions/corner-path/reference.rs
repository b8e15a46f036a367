//! Walks along the longer side, and turns aside in every second column.
//!
//! A turn moves one or two rows, so no run is longer than three, and turns two columns apart never
//! touch. Turns that are not needed to reach the last row go up and down again in pairs.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let size: Vec<usize> = input
        .split_whitespace()
        .map(|word| word.parse().expect("the input holds numbers"))
        .collect();
    print!("{}", solve(size[0], size[1]));
}

/// The grid as it is printed.
pub fn solve(width: usize, height: usize) -> String {
    let mut grid = vec![vec!['.'; width]; height];
    for (along, across) in walk(width.max(height) - 1, width.min(height) - 1) {
        if width >= height {
            grid[across][along] = '#';
        } else {
            grid[along][across] = '#';
        }
    }
    let as_line = |row: Vec<char>| row.iter().collect::<String>() + "\n";
    grid.into_iter().map(as_line).collect()
}

/// The cells from `(0, 0)` to `(last_column, last_row)`, in a grid at least as wide as it is high.
fn walk(last_column: usize, last_row: usize) -> Vec<(usize, usize)> {
    let mut turns = last_column / 2 + 1;
    if turns > last_row {
        turns -= (turns - last_row) % 2;
    }
    // The columns that the turns do not span are split between the two ends, two at most to each.
    let mut next_turn = (last_column - 2 * (turns - 1)) / 2;

    let mut cells = Vec::new();
    let mut row = 0;
    for column in 0..=last_column {
        let from = row;
        if column == next_turn && turns > 0 {
            row = match last_row - row {
                0 => row - 1,
                rows_left if rows_left > turns => row + 2,
                _ => row + 1,
            };
            turns -= 1;
            next_turn += 2;
        }
        cells.extend((from.min(row)..=from.max(row)).map(|row| (column, row)));
    }
    cells
}
