//! Splits an input that holds many test cases, so that some of them can be run alone.

use super::read;
use crate::expr::Expr;
use crate::syntax::{FieldKind, Format, Node};

pub struct TestCases<'a> {
    input: &'a [u8],
    /// The byte at which each test case starts, and the one at which the last ends.
    starts: Vec<usize>,
    /// The first line gives the number of test cases.
    is_counted: bool,
}

fn line_starts(input: &[u8]) -> Vec<usize> {
    std::iter::once(0)
        .chain(memchr::memchr_iter(b'\n', input).map(|end| end + 1))
        .collect()
}

impl<'a> TestCases<'a> {
    /// Splits a `tidied` input whose format is one repeat, either counted by the first line or
    /// ended by `until`.
    pub fn by_format(format: &Format, input: &'a [u8]) -> Option<Self> {
        let reads_input = |node: &&Node| match node {
            Node::Field(slot) => !matches!(format.fields[*slot].kind, FieldKind::Rounds),
            node => !matches!(node, Node::Where(_)),
        };
        let is_plain_line = |node: &&Node| matches!(node, Node::Field(_) | Node::EndLine);
        let nodes: Vec<_> = format.nodes.iter().filter(reads_input).collect();
        let is_counted = match nodes[..] {
            [Node::Field(count), Node::EndLine, Node::Repeat(repeat)] => {
                repeat.header.count.expr == Expr::Name(*count)
            }
            _ => false,
        };
        let has_end_marker = matches!(nodes[..], [Node::Repeat(repeat), ref sentinel @ ..]
            if repeat.until.as_ref().is_some_and(|until| !until.is_inline)
                && sentinel.iter().all(is_plain_line));
        if !is_counted && !has_end_marker {
            return None;
        }
        let lines = line_starts(input);
        let start_of = |line: &usize| lines.get(line - 1).copied().unwrap_or(input.len());
        let parsed = read(format, input)?;
        Some(Self {
            input,
            starts: parsed.round_lines.iter().map(start_of).collect(),
            is_counted,
        })
    }

    /// Splits an input that has a count, and then equally many lines for each test case.
    pub fn by_lines(input: &'a [u8]) -> Option<Self> {
        let lines = line_starts(input);
        let count = Self::stated_count(input)?;
        // The first start is the count's line, and the last is the end of the input.
        let case_lines = lines.len() - 2;
        let each = case_lines / count;
        if each == 0 || each * count != case_lines {
            return None;
        }
        Some(Self {
            input,
            starts: lines[1..].iter().step_by(each).copied().collect(),
            is_counted: true,
        })
    }

    /// The first line, if it is a number above 1 and nothing else.
    pub fn stated_count(input: &[u8]) -> Option<usize> {
        let line = &input[..memchr::memchr(b'\n', input)?];
        let count = str::from_utf8(line).ok()?.parse().ok()?;
        (count > 1).then_some(count)
    }

    pub fn count(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// An input of only these test cases, which count from 0.
    pub fn input_of(&self, cases: std::ops::Range<usize>) -> Vec<u8> {
        let head = if self.is_counted {
            format!("{}\n", cases.len())
        } else {
            String::new()
        };
        let body = &self.input[self.starts[cases.start]..self.starts[cases.end]];
        let sentinel = &self.input[self.starts[self.count()]..];
        [head.as_bytes(), body, sentinel].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of test cases, and an input of the second alone.
    fn second(cases: Option<TestCases>) -> Option<(usize, String)> {
        cases.map(|cases| {
            (
                cases.count(),
                String::from_utf8(cases.input_of(1..2)).unwrap(),
            )
        })
    }

    #[test]
    fn a_format_splits_counted_and_ended_test_cases() {
        for (text, input, expected) in [
            (
                "t:1..9\nrepeat t { x:1..9 }",
                "3\n4\n5\n6\n",
                Some((3, "1\n5\n")),
            ),
            (
                "repeat 1..9 until \"0\" { x:1..9 }",
                "4\n5\n0\n",
                Some((2, "5\n0\n")),
            ),
            ("t:1..9\nrepeat t { x:1..9 }", "3\n4\n5\n", None),
            ("n:1..9\na[n]:1..9", "2\n4 5\n", None),
        ] {
            let cases = TestCases::by_format(&Format::parse(text).unwrap(), input.as_bytes());
            let expected = expected.map(|(count, input)| (count, input.to_owned()));
            assert_eq!(second(cases), expected, "{text}");
        }
    }

    #[test]
    fn without_a_format_the_lines_must_divide_evenly() {
        let split = |input: &str| second(TestCases::by_lines(input.as_bytes()));
        assert_eq!(split("2\na\nb\nc\nd\n"), Some((2, "1\nc\nd\n".to_owned())));
        assert_eq!(split("2\na\nb\nc\n"), None);
        assert_eq!(split("1\na\n"), None);
    }
}
