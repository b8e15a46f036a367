//! Mistake: has room for 20 squares, the size of the canvas, though there may be 50.

use std::io;

const SIZE: usize = 20;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let numbers: Vec<usize> = input
        .split_whitespace()
        .map(|word| word.parse().expect("the input holds numbers"))
        .collect();

    let mut squares = [(0, 0, 0); SIZE];
    for (index, square) in numbers[1..].chunks(3).enumerate() {
        squares[index] = (square[0], square[1], square[2]);
    }

    let mut canvas = [['.'; SIZE]; SIZE];
    for &(side, top, left) in &squares[..numbers[0]] {
        for step in 0..side {
            canvas[top][left + step] = 'X';
            canvas[top + side - 1][left + step] = 'X';
            canvas[top + step][left] = 'X';
            canvas[top + step][left + side - 1] = 'X';
        }
    }
    for row in canvas {
        println!("{}", row.iter().collect::<String>());
    }
}
