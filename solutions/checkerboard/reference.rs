//! Top-down design: each function draws one thing, in terms of the simpler things below it.

use std::io;
use std::ops::Range;

const SQUARES: usize = 8;

/// Rows of pixels, `true` for black.
type Canvas = Vec<Vec<bool>>;

/// Where the board lies on the canvas, and the width of its squares.
struct Board {
    x: usize,
    y: usize,
    width: usize,
}

impl Board {
    /// The upper left pixel of a square, given its column and row from 1.
    fn to_pixel(&self, column: usize, row: usize) -> (usize, usize) {
        let x = self.x + self.width * (column - 1);
        let y = self.y + self.width * (row - 1);
        (x, y)
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let numbers: Vec<usize> = input
        .split_whitespace()
        .map(|word| word.parse().expect("the input holds numbers"))
        .collect();
    let [x, y, width, rx, ry, rwidth, rheight] = numbers[..] else {
        panic!("the input holds seven numbers");
    };

    let board = Board { x, y, width };
    let extent = SQUARES * width + 1;
    let mut canvas = vec![vec![false; x + extent]; y + extent];
    draw_board(&mut canvas, &board);
    draw_pieces(&mut canvas, &board, rx..rx + rwidth, ry..ry + rheight);

    for row in canvas {
        let pixels = row.iter().map(|&black| if black { '#' } else { '.' });
        println!("{}", pixels.collect::<String>());
    }
}

fn draw_board(canvas: &mut Canvas, board: &Board) {
    for row in 1..=SQUARES {
        for column in 1..=SQUARES {
            let (x, y) = board.to_pixel(column, row);
            if (column + row) % 2 == 0 {
                draw_grey_square(canvas, x, y, board.width);
            } else {
                draw_white_square(canvas, x, y, board.width);
            }
        }
    }
}

fn draw_white_square(canvas: &mut Canvas, x: usize, y: usize, width: usize) {
    draw_horizontal_line(canvas, x, y, width);
    draw_horizontal_line(canvas, x, y + width, width);
    draw_vertical_line(canvas, x, y, width);
    draw_vertical_line(canvas, x + width, y, width);
}

fn draw_grey_square(canvas: &mut Canvas, x: usize, y: usize, width: usize) {
    for v in 0..=width {
        for u in (v % 2..=width).step_by(2) {
            canvas[y + v][x + u] = true;
        }
    }
}

fn draw_horizontal_line(canvas: &mut Canvas, x: usize, y: usize, length: usize) {
    canvas[y][x..=x + length].fill(true);
}

fn draw_vertical_line(canvas: &mut Canvas, x: usize, y: usize, length: usize) {
    for row in &mut canvas[y..=y + length] {
        row[x] = true;
    }
}

fn draw_pieces(canvas: &mut Canvas, board: &Board, columns: Range<usize>, rows: Range<usize>) {
    for row in rows {
        for column in columns.clone() {
            let (x, y) = board.to_pixel(column, row);
            draw_disk(canvas, x, y, board.width);
        }
    }
}

/// Draws a disk of radius `width / 3` in the middle of the square that starts at `(x, y)`.
fn draw_disk(canvas: &mut Canvas, x: usize, y: usize, width: usize) {
    for v in 0..=width {
        for u in 0..=width {
            // Distances are doubled, because an odd width puts the centre between pixels.
            let (across, down) = (width.abs_diff(2 * u), width.abs_diff(2 * v));
            if 9 * (across * across + down * down) <= 4 * width * width {
                canvas[y + v][x + u] = true;
            }
        }
    }
}
