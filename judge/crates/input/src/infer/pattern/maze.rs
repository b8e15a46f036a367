//! Grids in which `#` is a wall, and one walks between the other cells that share a side.

use super::values::FieldValues;
use crate::syntax::Format;

const WALL: u8 = b'#';
const FREE: u8 = b'.';

/// The letters of all the field's grids, with walls removed until each grid is one region.
pub fn joined(format: &Format, field: &FieldValues) -> Option<Vec<u8>> {
    let rows = field.strings();
    let mut letters = Vec::new();
    for grid in field.grids(format)? {
        let rows = &rows[grid];
        let (width, mut cells) = (rows.first().map_or(0, |it| it.len()), rows.concat());
        if rows.iter().any(|row| row.len() != width) {
            return None;
        }
        join(&mut cells, width);
        letters.append(&mut cells);
    }
    Some(letters)
}

/// From each region but the first, opens a way up and then sideways, towards the first free cell.
/// That stays between free cells, so a wall all round the grid is kept.
fn join(cells: &mut [u8], width: usize) {
    let Some(root) = cells.iter().position(|it| *it != WALL) else {
        return;
    };
    let mut is_reached = vec![false; cells.len()];
    for start in root..cells.len() {
        if cells[start] == WALL || is_reached[start] {
            continue;
        }
        let mut at = start;
        while at != root && !is_reached[at] {
            if cells[at] == WALL {
                cells[at] = FREE;
            }
            if at / width > root / width {
                at -= width;
            } else if at > root {
                at -= 1;
            } else {
                at += 1;
            }
        }
        flood(cells, width, start, &mut is_reached);
    }
}

fn flood(cells: &[u8], width: usize, start: usize, is_reached: &mut [bool]) {
    let mut waiting = vec![start];
    is_reached[start] = true;
    while let Some(at) = waiting.pop() {
        let neighbours = [
            at.checked_sub(width),
            Some(at + width).filter(|it| *it < cells.len()),
            (at % width > 0).then(|| at - 1),
            (at % width + 1 < width).then_some(at + 1),
        ];
        for next in neighbours.into_iter().flatten() {
            if cells[next] != WALL && !std::mem::replace(&mut is_reached[next], true) {
                waiting.push(next);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_walls_between_regions_are_removed() {
        for (grid, expected) in [("S#.##.G#.", "S...#.G#."), ("#.##..##G", "#.##..##G")] {
            let mut cells = grid.as_bytes().to_vec();
            join(&mut cells, 3);
            assert_eq!(str::from_utf8(&cells), Ok(expected));
        }
    }
}
