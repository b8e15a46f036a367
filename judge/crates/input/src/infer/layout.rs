//! The shape of an input, without its values.

/// A place in a layout that values stand in, numbered in the order of reading.
pub type Column = usize;

pub type Layout = Vec<Item>;

#[derive(Clone, Debug)]
pub enum Item {
    Line(Vec<Part>),
    /// A line whose first word decides how many values follow.
    Tagged(Column),
    Repeat(Rounds, Layout),
}

#[derive(Clone, Debug)]
pub enum Part {
    Value(Column),
    Array(Column, Count),
    /// Values up to this word, or else to the end of the line.
    List(Column, Option<String>),
    /// The rest of the line, with its spaces.
    Text(Column),
}

#[derive(Clone, Debug)]
pub enum Rounds {
    Counted(Count),
    /// Up to this line, or else to the end. The column holds how many there are.
    Until(Column, Option<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    Fixed(i64),
    /// A value, and what is added to it.
    Near(Column, i64),
    Times(Column, i64),
    Sum(Column, Column),
    Product(Column, Column),
}

impl Count {
    /// `numbers` holds the latest integer of each column.
    pub fn value(self, numbers: &[Option<i64>]) -> Option<usize> {
        let number = |column: Column| *numbers.get(column)?;
        let count = match self {
            Count::Fixed(count) => count,
            Count::Near(column, offset) => number(column)?.checked_add(offset)?,
            Count::Times(column, factor) => number(column)?.checked_mul(factor)?,
            Count::Sum(one, other) => number(one)?.checked_add(number(other)?)?,
            Count::Product(one, other) => number(one)?.checked_mul(number(other)?)?,
        };
        count.try_into().ok()
    }

    pub fn columns(self) -> Vec<Column> {
        match self {
            Count::Fixed(_) => Vec::new(),
            Count::Near(column, _) | Count::Times(column, _) => vec![column],
            Count::Sum(one, other) | Count::Product(one, other) => vec![one, other],
        }
    }
}

impl Part {
    pub fn column(&self) -> Column {
        match self {
            Part::Value(column)
            | Part::Array(column, _)
            | Part::List(column, _)
            | Part::Text(column) => *column,
        }
    }
}

/// Every count in the layout, outer ones first.
pub fn counts(layout: &[Item]) -> Vec<Count> {
    let mut all = Vec::new();
    for item in layout {
        match item {
            Item::Line(parts) => all.extend(parts.iter().filter_map(|part| match part {
                Part::Array(_, count) => Some(*count),
                _ => None,
            })),
            Item::Tagged(_) => {}
            Item::Repeat(rounds, body) => {
                if let Rounds::Counted(count) = rounds {
                    all.push(*count);
                }
                all.extend(counts(body));
            }
        }
    }
    all
}

/// The token's value, if it is an integer as a format spells one.
pub fn integer(token: &str) -> Option<i64> {
    let digits = token.strip_prefix('-').unwrap_or(token);
    let is_plain = token == "0" || digits.starts_with(|first: char| ('1'..='9').contains(&first));
    token.parse().ok().filter(|_| is_plain)
}

/// Whether all but a first lone number is test cases of several lines, which it counts.
pub fn has_test_count(layout: &[Item]) -> bool {
    matches!(layout, [Item::Line(first), Item::Repeat(Rounds::Counted(Count::Near(0, 0)), body)] if first.len() == 1 && body.len() > 1)
}

pub type Line<'t> = Vec<&'t str>;

pub fn lines_of(text: &str) -> Vec<Line<'_>> {
    text.lines()
        .map(|line| {
            if line.is_empty() {
                Vec::new()
            } else {
                line.split(' ').collect()
            }
        })
        .collect()
}
