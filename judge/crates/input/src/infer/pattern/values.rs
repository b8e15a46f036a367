//! One field's values in one input, seen as strings, as arrays or as a grid.

use std::collections::HashSet;
use std::ops::Range;

use crate::expr::Expr;
use crate::syntax::{Field, FieldKind, Format, Node};
use crate::validate::ParsedInput;

pub struct FieldValues<'a> {
    pub field: &'a Field,
    /// A string's number is its length.
    pub numbers: &'a [i128],
    pub letters: &'a [u8],
    input: &'a ParsedInput,
}

impl<'a> FieldValues<'a> {
    pub fn of(field: &'a Field, input: &'a ParsedInput) -> Self {
        FieldValues {
            field,
            numbers: &input.values[field.slot],
            letters: &input.letters[field.slot],
            input,
        }
    }

    pub fn named(name: &str, format: &'a Format, input: &'a ParsedInput) -> Option<Self> {
        let field = format.fields.iter().find(|field| field.name == name)?;
        Some(Self::of(field, input))
    }

    pub fn strings(&self) -> Vec<&'a [u8]> {
        match &self.field.kind {
            FieldKind::Text(_) => spans(self.numbers).map(|it| &self.letters[it]).collect(),
            FieldKind::Word(words) => self
                .numbers
                .iter()
                .map(|it| words[*it as usize].as_bytes())
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The place of each test case's array among the numbers.
    pub fn arrays(&self) -> Vec<Range<usize>> {
        self.split_by(self.field.array.as_ref().map(|it| &it.header.count.expr))
    }

    /// The same for a field that may also be a column of each test case's rows.
    pub fn lists(&self, format: &Format) -> Vec<Range<usize>> {
        if self.field.array.is_some() {
            return self.arrays();
        }
        let is_own = |node: &Node| matches!(node, Node::Field(slot) if *slot == self.field.slot);
        let rows = format.all_nodes().into_iter().find_map(|node| match node {
            Node::Repeat(repeat) if repeat.body.iter().any(is_own) => {
                Some(&repeat.header.count.expr)
            }
            _ => None,
        });
        self.split_by(rows)
    }

    fn split_by(&self, count: Option<&Expr>) -> Vec<Range<usize>> {
        match count {
            Some(&Expr::Name(slot))
                if super::total(&self.input.values[slot]) == self.numbers.len() as i128 =>
            {
                spans(&self.input.values[slot]).collect()
            }
            _ => Vec::from_iter(Some(0..self.numbers.len())),
        }
    }

    /// Where each array has the element at this position, or else its last one.
    pub fn elements_at(&self, position: Option<usize>) -> Vec<usize> {
        let element = |mut array: Range<usize>| match position {
            Some(position) => array.nth(position),
            None => array.next_back(),
        };
        self.arrays().into_iter().filter_map(element).collect()
    }

    /// The number of rows that the format gives the grid, each time that it is read. A number that
    /// several grids share comes once.
    fn heights(&self, format: &Format) -> Option<Vec<i128>> {
        let rows = &format.rows_of_grid(self.field)?.expr;
        let values = &self.input.values;
        let times = rows.slots().into_iter().map(|slot| values[slot].len());
        let height = |at: usize| {
            let latest = values
                .iter()
                .map(|it| *it.get(at).or(it.last()).unwrap_or(&0));
            rows.value(&latest.collect())
        };
        (0..times.max().unwrap_or(1)).map(height).collect()
    }

    /// The rows of each grid of letters, as places among the strings.
    pub fn grids(&self, format: &Format) -> Option<Vec<Range<usize>>> {
        if self.field.array.is_some() {
            return None;
        }
        let mut heights = self.heights(format)?;
        if let [height] = heights[..]
            && height > 0
        {
            heights = vec![height; self.numbers.len() / height as usize];
        }
        (super::total(&heights) == self.numbers.len() as i128).then(|| spans(&heights).collect())
    }

    /// In each test case, the one value that the array's length depends on.
    pub fn counts(&self) -> Option<&'a [i128]> {
        match self.field.array.as_ref()?.header.count.expr.slots()[..] {
            [slot] => Some(&self.input.values[slot]),
            _ => None,
        }
    }

    /// The numbers, or else the codes of the letters.
    pub fn cells(&self) -> Vec<i128> {
        if self.field.kind.is_text() {
            return self.letters.iter().map(|it| i128::from(*it)).collect();
        }
        self.numbers.to_vec()
    }

    /// The cell that stands for 0.
    pub fn zero(&self) -> i128 {
        if self.field.kind.is_text() {
            b'0'.into()
        } else {
            0
        }
    }

    /// The side and the cells, if the input has one grid and that is square.
    pub fn square(&self, format: &Format) -> Option<(usize, Vec<i128>)> {
        let cells = self.cells();
        let side = cells.len().isqrt();
        let is_square = side * side == cells.len() && self.heights(format)? == [side as i128];
        is_square.then_some((side, cells))
    }

    /// For each letter, whether it is on the edge of its test case's grid.
    pub fn on_edge(&self, format: &Format) -> Option<Vec<bool>> {
        let mut on_edge = Vec::with_capacity(self.letters.len());
        for grid in self.grids(format)? {
            for row in grid.clone() {
                let (is_outer, width) =
                    (row == grid.start || row + 1 == grid.end, self.numbers[row]);
                on_edge
                    .extend((1..=width).map(|column| is_outer || column == 1 || column == width));
            }
        }
        (on_edge.len() == self.letters.len()).then_some(on_edge)
    }

    /// The allowed cells that do not occur. `None` if there are more allowed ones than cells.
    pub fn missing(&self) -> Option<Vec<i128>> {
        let cells = self.cells();
        let allowed = match &self.field.kind {
            FieldKind::Text(alphabet) => {
                Vec::from_iter(alphabet.letters.iter().map(|it| i128::from(*it)))
            }
            _ => {
                let firsts = self
                    .input
                    .values
                    .iter()
                    .map(|it| it.first().copied().unwrap_or(0));
                let range = self.field.bounds.given(&firsts.collect())?;
                Vec::from_iter((range.low..=range.high).take(cells.len() + 1))
            }
        };
        let present: HashSet<_> = cells.iter().collect();
        let missing = allowed.iter().copied().filter(|it| !present.contains(it));
        (allowed.len() <= cells.len() && self.arrays().len() == 1).then(|| missing.collect())
    }
}

/// The places of parts that have these lengths and lie end to end.
pub fn spans(lengths: &[i128]) -> impl Iterator<Item = Range<usize>> {
    lengths.iter().scan(0, |end, length| {
        let start = *end;
        *end += *length as usize;
        Some(start..*end)
    })
}
