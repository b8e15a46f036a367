//! The structure of an input: its lines and repeats, without kinds or bounds for its values.

use crate::statement::Arithmetic;

/// A place in a structure that holds values, numbered in the order of reading. A column mostly
/// becomes one field of the format.
pub type Column = usize;

pub type Structure = Vec<StructureItem>;

#[derive(Clone, Debug, PartialEq)]
pub enum StructureItem {
    Line(Vec<LinePart>),
    /// A line whose first word, its *tag*, decides how many values follow. It becomes an `either`.
    Tagged(Column),
    Repeat(RepeatEnd, Structure),
}

/// One piece of a line.
#[derive(Clone, Debug, PartialEq)]
pub enum LinePart {
    Value(Column),
    Array(Column, Count),
    /// Values up to this word, or else to the end of the line.
    List(Column, Option<String>),
    /// The rest of the line, with its spaces.
    Text(Column),
}

/// What decides how often a repeat goes round.
#[derive(Clone, Debug, PartialEq)]
pub enum RepeatEnd {
    Counted(Count),
    /// Up to this line, or else to the end. The column stands for the number of rounds.
    Until(Column, Option<String>),
}

impl RepeatEnd {
    pub fn count(&self) -> Option<Count> {
        match self {
            RepeatEnd::Counted(count) => Some(*count),
            RepeatEnd::Until(..) => None,
        }
    }
}

/// How many values or lines there are, in terms of earlier columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    Fixed(i64),
    /// A column's value plus a constant.
    Plus(Column, i64),
    Times(Column, i64),
    PowerOfTwo(Column),
    Sum(Column, Column),
    Product(Column, Column),
}

impl Count {
    /// The first value of the input, which is where a number of test cases stands.
    pub const FIRST_VALUE: Count = Count::Plus(0, 0);

    /// `numbers` holds the latest integer of each column.
    pub fn value(self, numbers: &[Option<i64>]) -> Option<usize> {
        self.value_with(|column| *numbers.get(column)?)
    }

    pub fn value_with(self, number: impl Fn(Column) -> Option<i64>) -> Option<usize> {
        let count = match self {
            Count::Fixed(count) => count,
            Count::Plus(column, offset) => number(column)?.checked_add(offset)?,
            Count::Times(column, factor) => number(column)?.checked_mul(factor)?,
            Count::PowerOfTwo(column) => 2i64.checked_pow(number(column)?.try_into().ok()?)?,
            Count::Sum(one, other) => number(one)?.checked_add(number(other)?)?,
            Count::Product(one, other) => number(one)?.checked_mul(number(other)?)?,
        };
        count.try_into().ok()
    }

    /// How a statement would write it, if that takes one variable and a constant.
    pub fn arithmetic(self) -> Option<Arithmetic> {
        match self {
            Count::Plus(_, offset) if offset != 0 => Some(Arithmetic::Plus(offset)),
            Count::Times(_, factor) => Some(Arithmetic::Times(factor)),
            Count::PowerOfTwo(_) => Some(Arithmetic::PowerOfTwo),
            Count::Product(one, other) if one == other => Some(Arithmetic::Square),
            _ => None,
        }
    }

    pub fn is_common(self) -> bool {
        matches!(self, Count::Plus(_, -1 | 0))
    }

    pub fn columns(self) -> Vec<Column> {
        match self {
            Count::Fixed(_) => Vec::new(),
            Count::Plus(column, _) | Count::Times(column, _) | Count::PowerOfTwo(column) => {
                vec![column]
            }
            Count::Sum(one, other) | Count::Product(one, other) => vec![one, other],
        }
    }
}

impl StructureItem {
    /// The first column that these items read.
    pub fn first_column(items: &[StructureItem]) -> Option<Column> {
        items.iter().find_map(|item| match item {
            StructureItem::Line(parts) => parts.first().map(LinePart::column),
            StructureItem::Tagged(column) => Some(*column),
            StructureItem::Repeat(_, body) => Self::first_column(body),
        })
    }
}

impl LinePart {
    pub fn column(&self) -> Column {
        match self {
            LinePart::Value(column)
            | LinePart::Array(column, _)
            | LinePart::List(column, _)
            | LinePart::Text(column) => *column,
        }
    }
}

/// The columns that count values or lines.
pub fn counting_columns(structure: &[StructureItem]) -> Vec<Column> {
    let mut all = Vec::new();
    for item in structure {
        match item {
            StructureItem::Line(parts) => {
                for part in parts {
                    if let LinePart::Array(_, count) = part {
                        all.extend(count.columns());
                    }
                }
            }
            StructureItem::Tagged(_) => {}
            StructureItem::Repeat(end, body) => {
                all.extend(end.count().into_iter().flat_map(Count::columns));
                all.extend(counting_columns(body));
            }
        }
    }
    all
}

/// The token's value, if it is an integer with no leading zero and no plus sign.
pub fn integer(token: &str) -> Option<i64> {
    let digits = token.strip_prefix('-').unwrap_or(token);
    if token != "0" && !digits.starts_with(|first: char| ('1'..='9').contains(&first)) {
        return None;
    }
    token.parse().ok()
}

/// Whether the structure is a lone number, and then that many test cases of several lines each.
pub fn has_test_count(structure: &[StructureItem]) -> bool {
    let [
        StructureItem::Line(first),
        StructureItem::Repeat(RepeatEnd::Counted(count), body),
    ] = structure
    else {
        return false;
    };
    first.len() == 1 && *count == Count::FIRST_VALUE && body.len() > 1
}

/// The tokens of one line. Two spaces in a row give an empty token.
pub type LineTokens<'t> = Vec<&'t str>;

pub fn lines_of(text: &str) -> Vec<LineTokens<'_>> {
    let lines = text.lines().map(|line| match line {
        "" => Vec::new(),
        _ => line.split(' ').collect(),
    });
    lines.collect()
}
