//! Too slow: tries all 2^(W·H) grids in turn. That suits 4×3, but 7×5 has 34 billion.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let size: Vec<usize> = input
        .split_whitespace()
        .map(|word| word.parse().expect("the input holds numbers"))
        .collect();
    let (width, height) = (size[0], size[1]);

    let mut path = vec![false; width * height];
    while !joins_corners(&path, width) || has_four_in_a_row(&path, width) {
        // Count in binary.
        for cell in path.iter_mut().rev() {
            *cell = !*cell;
            if *cell {
                break;
            }
        }
    }
    for row in path.chunks(width) {
        let cells = row.iter().map(|&on_path| if on_path { '#' } else { '.' });
        println!("{}", cells.collect::<String>());
    }
}

fn joins_corners(path: &[bool], width: usize) -> bool {
    let mut unvisited = path.to_vec();
    let mut pending = vec![0];
    while let Some(cell) = pending.pop() {
        if unvisited.get(cell) != Some(&true) {
            continue;
        }
        if cell == path.len() - 1 {
            return true;
        }
        unvisited[cell] = false;
        let column = cell % width;
        pending.push(cell + width);
        pending.extend(cell.checked_sub(width));
        pending.extend((column > 0).then(|| cell - 1));
        pending.extend((column + 1 < width).then_some(cell + 1));
    }
    false
}

fn has_four_in_a_row(path: &[bool], width: usize) -> bool {
    (0..path.len()).any(|cell| {
        let run = |stride: usize| (0..4).all(|step| path.get(cell + step * stride) == Some(&true));
        (cell % width + 4 <= width && run(1)) || run(width)
    })
}
