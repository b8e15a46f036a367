//! Checks a grid against the rules; there are too many right ones to compare with an answer.
//!
//! Speaks the ICPC protocol: `checker INPUT ANSWER FEEDBACK/ < output`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

const ACCEPTED: u8 = 42;
const REJECTED: u8 = 43;
const FORBIDDEN_RUN: usize = 4;
/// Far more than a right line needs. It keeps a flood of output out of memory.
const MAX_LINE_BYTES: usize = 4096;
const STRAIGHT_STEPS: &[(isize, isize)] = &[(0, 1), (1, 0), (0, -1), (-1, 0)];
const DIAGONAL_STEPS: &[(isize, isize)] = &[(1, 1), (1, -1), (-1, 1), (-1, -1)];

/// A line and a column, from 1.
pub type Cell = (usize, usize);

/// Why a grid is wrong, and the cells that show it.
#[derive(Debug, PartialEq)]
pub struct Rejection {
    pub message: String,
    pub cells: Vec<Cell>,
}

fn reject<T>(message: String, cells: Vec<Cell>) -> Result<T, Rejection> {
    Err(Rejection { message, cells })
}

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let status = match &arguments[..] {
        [input, _answer, feedback, ..] => run(input, io::stdin().lock(), feedback),
        _ => Err(io::Error::other("expected INPUT ANSWER FEEDBACK/")),
    };
    status.map(ExitCode::from).unwrap_or_else(|error| {
        eprintln!("checker: {error}");
        ExitCode::FAILURE
    })
}

/// Gives the exit status, and explains a rejection in the `feedback` folder.
pub fn run(input: &Path, output: impl BufRead, feedback: &Path) -> io::Result<u8> {
    let input = fs::read_to_string(input)?;
    let size: Vec<_> = input.split_whitespace().map(str::parse).collect();
    let [Ok(width @ 1..), Ok(height @ 1..)] = size[..] else {
        return Err(io::Error::other("the input is not a width and a height"));
    };
    let Err(Rejection { message, cells }) = check(width, height, output)? else {
        return Ok(ACCEPTED);
    };
    let as_line = |(line, column): Cell| format!("{line} {column}\n");
    let highlights: String = cells.into_iter().map(as_line).collect();
    fs::write(feedback.join("judgemessage.txt"), message + "\n")?;
    fs::write(feedback.join("highlight.txt"), highlights)?;
    Ok(REJECTED)
}

/// The outer error is a failure to read, which is not the solution's fault.
pub fn check(
    width: usize,
    height: usize,
    mut output: impl BufRead,
) -> io::Result<Result<(), Rejection>> {
    let mut lines = Vec::new();
    // The number of the last line that is not empty: newlines at the very end do not count.
    let mut last = 0;
    for number in 1.. {
        let mut line = Vec::new();
        let mut limited = output.by_ref().take(MAX_LINE_BYTES as u64);
        if last > height || limited.read_until(b'\n', &mut line)? == 0 {
            break;
        }
        if line.len() == MAX_LINE_BYTES {
            let message = format!("line {number} has far more than {width} characters");
            return Ok(reject(message, vec![(number, width + 1)]));
        }
        let ending = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n"));
        let mut text = ending.unwrap_or(&line);
        if number == 1 {
            text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        }
        if !text.is_empty() {
            last = number;
        }
        if number <= height {
            lines.push(text.to_vec());
        }
    }
    lines.truncate(last);
    Ok(Grid::parse(width, height, &lines, last).and_then(|grid| grid.check()))
}

struct Grid {
    width: usize,
    height: usize,
    rows: Vec<Vec<char>>,
}

impl Grid {
    fn parse(
        width: usize,
        height: usize,
        lines: &[Vec<u8>],
        last_line: usize,
    ) -> Result<Self, Rejection> {
        let mut rows = Vec::new();
        for (line, bytes) in (1..).zip(lines) {
            let Ok(text) = std::str::from_utf8(bytes) else {
                return reject(format!("line {line} is not UTF-8"), Vec::new());
            };
            let row: Vec<char> = text.chars().collect();
            let length = row.len();
            if length != width {
                // Mark the surplus, or else the first cell that is missing.
                let columns = length.min(width) + 1..=length.max(length.min(width) + 1);
                let message = format!("line {line}: expected {width} characters, got {length}");
                return reject(message, columns.map(|column| (line, column)).collect());
            }
            rows.push(row);
        }
        if last_line < height {
            let message = format!("expected {height} lines, got {last_line}");
            return reject(message, Vec::new());
        }
        if last_line > height {
            let message = format!("expected {height} lines, but line {last_line} has more text");
            return reject(message, vec![(last_line, 1)]);
        }
        Ok(Self {
            width,
            height,
            rows,
        })
    }

    fn at(&self, (line, column): Cell) -> Option<char> {
        let row = self.rows.get(line.checked_sub(1)?)?;
        row.get(column.checked_sub(1)?).copied()
    }

    fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        (1..=self.height).flat_map(|line| (1..=self.width).map(move |column| (line, column)))
    }

    fn check(&self) -> Result<(), Rejection> {
        let mut likeliest: Option<(usize, Rejection)> = None;
        for path in self.characters()? {
            let reading = Reading { grid: self, path };
            let Some((badness, rejection)) = reading.fault() else {
                return Ok(());
            };
            if likeliest.as_ref().is_none_or(|(least, _)| badness < *least) {
                likeliest = Some((badness, rejection));
            }
        }
        likeliest.map_or(Ok(()), |(_, rejection)| Err(rejection))
    }

    /// The one or two characters in use. The top left one is first, as the likelier path in a tie.
    fn characters(&self) -> Result<Vec<char>, Rejection> {
        let mut places: BTreeMap<char, Vec<Cell>> = BTreeMap::new();
        for (cell, &character) in self.cells().zip(self.rows.iter().flatten()) {
            places.entry(character).or_default().push(cell);
        }
        let mut uses: Vec<_> = places.into_iter().collect();
        if uses.len() <= 2 {
            uses.sort_by_key(|(_, cells)| cells[0]);
            return Ok(uses.iter().map(|(character, _)| *character).collect());
        }
        // The two commonest are the ones that were meant.
        uses.sort_by_key(|(_, cells)| (Reverse(cells.len()), cells[0]));
        let (first, second, third) = (uses[0].0, uses[1].0, uses[2].0);
        let (line, column) = uses[2].1[0];
        let message = format!(
            "line {line}, column {column}: a third character, {third:?}, \
             besides {first:?} and {second:?}"
        );
        let strays = uses.drain(2..).flat_map(|(_, cells)| cells);
        reject(message, in_order(strays))
    }
}

/// A grid, with one of its characters taken for the path.
struct Reading<'a> {
    grid: &'a Grid,
    path: char,
}

impl Reading<'_> {
    /// What is wrong, if anything, and roughly how many cells would have to change.
    fn fault(&self) -> Option<(usize, Rejection)> {
        let runs = self.long_runs();
        let gap = self.gap();
        let to_cut: usize = runs.iter().map(|run| run.len() / FORBIDDEN_RUN).sum();
        // A path cuts the background many times, so a gap must weigh more than one long run.
        let to_join = usize::from(gap.is_some()) * self.grid.width.max(self.grid.height) / 2;

        let Some(run) = runs.first() else {
            return gap.map(|gap| (to_join, gap));
        };
        let ((line, column), length, path) = (run[0], run.len(), self.path);
        let direction = if run[1].0 == line { "row" } else { "column" };
        let message =
            format!("line {line}, column {column}: {length} path cells {path:?} in a {direction}");
        let cells = in_order(runs.concat());
        Some((to_cut + to_join, Rejection { message, cells }))
    }

    fn is_path(&self, cell: Cell) -> bool {
        self.grid.at(cell) == Some(self.path)
    }

    fn long_runs(&self) -> Vec<Vec<Cell>> {
        let mut runs = Vec::new();
        for (line, column) in self.grid.cells().filter(|&cell| self.is_path(cell)) {
            for (down, right) in [(0, 1), (1, 0)] {
                let ahead = (0..).map(|steps| (line + steps * down, column + steps * right));
                let run = ahead.take_while(|&cell| self.is_path(cell));
                let starts_here = !self.is_path((line - down, column - right));
                if starts_here && run.clone().count() >= FORBIDDEN_RUN {
                    runs.push(run.collect());
                }
            }
        }
        runs
    }

    /// Says how far the path gets, unless it joins two opposite corners.
    fn gap(&self) -> Option<Rejection> {
        let (bottom, right, path) = (self.grid.height, self.grid.width, self.path);
        let corners = [(1, 1), (1, right), (bottom, 1), (bottom, right)];
        let any_step = [STRAIGHT_STEPS, DIAGONAL_STEPS].concat();
        let mut attempts = Vec::new();
        for start in corners.into_iter().filter(|&corner| self.is_path(corner)) {
            let goal = (bottom + 1 - start.0, right + 1 - start.1);
            let reached = self.reach(start, STRAIGHT_STEPS);
            if reached.contains(&goal) {
                return None;
            }
            let diagonal_joins = self.is_path(goal) && self.reach(start, &any_step).contains(&goal);
            attempts.push((diagonal_joins, start, reached));
        }

        let mut message = format!("the path {path:?} does not join opposite corners: ");
        let best = attempts
            .into_iter()
            .min_by_key(|(diagonal_joins, _, reached)| Reverse((*diagonal_joins, reached.len())));
        let Some((diagonal_joins, (line, column), reached)) = best else {
            message += "it touches no corner";
            let cells = corners.to_vec();
            return Some(Rejection { message, cells });
        };
        message += &format!("it stops short, starting from line {line}, column {column}");
        if diagonal_joins {
            message += " (diagonal steps would join them, but do not count)";
        }
        let cells = in_order(reached);
        Some(Rejection { message, cells })
    }

    fn reach(&self, start: Cell, steps: &[(isize, isize)]) -> Vec<Cell> {
        let mut seen = vec![vec![false; self.grid.width + 1]; self.grid.height + 1];
        let (mut reached, mut pending) = (Vec::new(), vec![start]);
        while let Some((line, column)) = pending.pop() {
            if !self.is_path((line, column)) || seen[line][column] {
                continue;
            }
            seen[line][column] = true;
            reached.push((line, column));
            for &(down, right) in steps {
                let next = line.checked_add_signed(down);
                pending.extend(next.zip(column.checked_add_signed(right)));
            }
        }
        reached
    }
}

fn in_order(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells = Vec::from_iter(cells);
    cells.sort_unstable();
    cells.dedup();
    cells
}
