//! Only the class, as Topcoder asks for it: the judge adds the entry point.

const SIZE: usize = 20;

pub struct OutlineSquares;

impl OutlineSquares {
    pub fn draw(squares: Vec<String>) -> Vec<String> {
        let mut canvas = [['.'; SIZE]; SIZE];
        for square in squares {
            let numbers: Vec<usize> = square.split(' ').flat_map(str::parse).collect();
            let (side, top, left) = (numbers[0], numbers[1], numbers[2]);
            for step in 0..side {
                canvas[top][left + step] = 'X';
                canvas[top + side - 1][left + step] = 'X';
                canvas[top + step][left] = 'X';
                canvas[top + step][left + side - 1] = 'X';
            }
        }
        canvas.iter().map(|row| row.iter().collect()).collect()
    }
}
