//! The test cases of an input that holds many.

use super::expr::Expr;
use super::record::Record;
use super::syntax::{Kind, Node};
use super::{Format, validate};

pub struct TestCases<'a> {
    input: &'a [u8],
    /// Where each starts, and where the last ends.
    starts: Vec<usize>,
    /// The first line is their number.
    is_counted: bool,
}

fn line_starts(input: &[u8]) -> Vec<usize> {
    std::iter::once(0)
        .chain(memchr::memchr_iter(b'\n', input).map(|end| end + 1))
        .collect()
}

impl<'a> TestCases<'a> {
    /// For a format that is `t` rounds of one block, or such rounds up to the end. The input is tidied.
    pub fn by_format(format: &Format, input: &'a [u8]) -> Option<Self> {
        let nodes: Vec<_> = format
            .nodes
            .iter()
            .filter(|node| match node {
                Node::Field(slot) => !matches!(format.fields[*slot].kind, Kind::Rounds),
                node => !matches!(node, Node::Where(_)),
            })
            .collect();
        let is_counted = match nodes[..] {
            [Node::Field(count), Node::EndLine, Node::Repeat(repeat)]
                if repeat.extent.count.expr == Expr::Name(*count) =>
            {
                true
            }
            [Node::Repeat(repeat), ref sentinel @ ..]
                if repeat.until.as_ref().is_some_and(|until| !until.is_inline)
                    && sentinel
                        .iter()
                        .all(|node| matches!(node, Node::Field(_) | Node::EndLine)) =>
            {
                false
            }
            _ => return None,
        };
        let mut record = Record::new(format);
        validate::validate(format, input, Some(&mut record)).ok()?;
        let lines = line_starts(input);
        let starts = record
            .round_lines
            .iter()
            .map(|line| lines.get(line - 1).copied().unwrap_or(input.len()))
            .collect();
        Some(Self {
            input,
            starts,
            is_counted,
        })
    }

    /// For a count, and then equally many lines for each.
    pub fn by_lines(input: &'a [u8]) -> Option<Self> {
        let lines = line_starts(input);
        let count = Self::stated_count(input)?;
        let each = Some((lines.len() - 2) / count)
            .filter(|each| *each > 0 && each * count == lines.len() - 2)?;
        Some(Self {
            input,
            starts: lines[1..].iter().step_by(each).copied().collect(),
            is_counted: true,
        })
    }

    /// The first line, if it is a number above 1 and nothing else.
    pub fn stated_count(input: &[u8]) -> Option<usize> {
        let line = &input[..memchr::memchr(b'\n', input)?];
        str::from_utf8(line)
            .ok()?
            .parse()
            .ok()
            .filter(|count| *count > 1)
    }

    pub fn count(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// An input of only these, which count from 0.
    pub fn input_of(&self, cases: std::ops::Range<usize>) -> Vec<u8> {
        let head = if self.is_counted {
            format!("{}\n", cases.len())
        } else {
            String::new()
        };
        let sentinel = &self.input[self.starts[self.count()]..];
        [
            head.as_bytes(),
            &self.input[self.starts[cases.start]..self.starts[cases.end]],
            sentinel,
        ]
        .concat()
    }
}
