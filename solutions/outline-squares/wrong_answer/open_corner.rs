//! Mistake: every edge stops one pixel short, so nothing draws the lower right corner.

use std::io;

const SIZE: usize = 20;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let numbers: Vec<usize> = input
        .split_whitespace()
        .map(|word| word.parse().expect("the input holds numbers"))
        .collect();

    let mut canvas = [['.'; SIZE]; SIZE];
    for square in numbers[1..].chunks(3) {
        let (side, top, left) = (square[0], square[1], square[2]);
        let (bottom, right) = (top + side - 1, left + side - 1);
        for step in 0..side - 1 {
            canvas[top][left + step] = 'X';
            canvas[bottom][left + step] = 'X';
            canvas[top + step][left] = 'X';
            canvas[top + step][right] = 'X';
        }
    }
    for row in canvas {
        println!("{}", row.iter().collect::<String>());
    }
}
