//! Walks a format and an input together, stopping at the first disagreement.
//!
//! Start at `FormatValidator::block`. `lines` splits the input into tokens and `token` reads one,
//! while `field`, `repeat`, `graph` and `polygon` each check one construct. A walk also notes which
//! bounds the input reaches (`coverage`) and, if asked, keeps its values (`parsed`).
//!
//! `standalone` checks the same rules in Python, so change the two together.
//!
//! A *slot* is a field's position in `Format::fields`. A *round* is one pass through a repeat, or
//! one element of an array. A *quota* is a rule such as `exactly 1 "S"`.

mod coverage;
mod extent;
mod field;
mod graph;
mod lines;
mod parsed;
mod polygon;
mod repeat;
mod test_cases;
mod token;

use std::fmt::Display;
use std::io::BufRead;
use std::ops::Range;

use crate::expr::SlotTable;
use crate::support::KeyValues;
use crate::syntax::{Branch, Format, Formula, LoopHeader, Node};
pub use coverage::Coverage;
pub use extent::{Extent, FieldSpan};
use lines::LineReader;
pub use parsed::ParsedInput;
pub use test_cases::TestCases;

/// Rounds that read nothing are not bounded by the input's length, so they need their own bound.
const MAX_EMPTY_ROUNDS: usize = 2_000_000;

/// Why an input does not fit its format.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct InvalidInput {
    line: usize,
    message: String,
}

struct FormatValidator<'a, R> {
    format: &'a Format,
    lines: LineReader<R>,
    /// By slot: the latest value read.
    values: SlotTable<i128>,
    key_values: KeyValues,
    /// By quota: how many values it has counted in its current scope.
    occurrences: Vec<i128>,
    /// By sum.
    totals: Vec<RunningSum>,
    empty_rounds: usize,
    coverage: Coverage,
    parsed: Option<&'a mut ParsedInput>,
}

#[derive(Clone, Default)]
struct RunningSum {
    value: i128,
    /// The line on which the sum went over its limit.
    over_since: Option<usize>,
}

/// Returns which bounds the input reaches, and fills `parsed` with its values.
pub fn validate(
    format: &Format,
    input: impl BufRead,
    parsed: Option<&mut ParsedInput>,
) -> Result<Coverage, InvalidInput> {
    let mut validator = FormatValidator {
        format,
        lines: LineReader::new(input),
        values: format.fields.iter().map(|_| 0).collect(),
        key_values: KeyValues::default(),
        occurrences: vec![0; format.quotas.len()],
        totals: vec![RunningSum::default(); format.sums.len()],
        empty_rounds: 0,
        coverage: Coverage::default(),
        parsed,
    };
    validator.block(&format.nodes)?;
    validator.check_sums()?;
    validator.lines.end_input()?;
    Ok(validator.coverage)
}

/// The values of the input, if it is valid.
pub fn read(format: &Format, input: &[u8]) -> Option<ParsedInput> {
    let mut parsed = ParsedInput::new(format);
    validate(format, input, Some(&mut parsed)).ok()?;
    Some(parsed)
}

fn without_value(text: &str) -> String {
    format!(
        "`{text}` divides by zero, has a negative exponent, lies outside an array \
         or depends on a number beyond 1e37"
    )
}

/// A formula for a message: `100` for a constant, and `2*n = 14` for anything else.
fn formula_text(formula: &Formula, value: impl Display) -> String {
    if formula.expr.is_constant() {
        formula.text.clone()
    } else {
        format!("{formula} = {value}")
    }
}

impl<R: BufRead> FormatValidator<'_, R> {
    fn block(&mut self, nodes: &[Node]) -> Result<(), InvalidInput> {
        for node in nodes {
            match node {
                Node::Field(slot) => self.field(&self.format.fields[*slot])?,
                Node::EndLine => self.lines.end_line()?,
                Node::Where(condition) => {
                    let text = &condition.text;
                    match condition.holds(&self.values) {
                        Some(true) => {}
                        Some(false) => return self.fail(format!("`{text}` does not hold")),
                        None => return self.fail(without_value(text)),
                    }
                }
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Either(branches) => self.either(branches)?,
                Node::Graph(graph) => self.graph(graph)?,
            }
        }
        Ok(())
    }

    /// Refuses the input at the current line.
    fn fail<T>(&self, message: String) -> Result<T, InvalidInput> {
        Err(self.lines.invalid(message))
    }

    fn evaluate(&self, formula: &Formula) -> Result<i128, InvalidInput> {
        let value = formula.expr.value(&self.values);
        value.ok_or_else(|| self.lines.invalid(without_value(&formula.text)))
    }

    fn count(&self, formula: &Formula) -> Result<i128, InvalidInput> {
        let count = self.evaluate(formula)?;
        if count < 0 {
            let count = formula_text(formula, count);
            return self.fail(format!("the count {count} is negative"));
        }
        Ok(count)
    }

    /// The values that a loop's index takes.
    fn positions(&self, header: &LoopHeader) -> Result<Range<i128>, InvalidInput> {
        let count = self.count(&header.count)?;
        // The count was computed from the first position, so that position has a value.
        let first = self.format.first_position(header, &self.values);
        let first = first.unwrap_or(1);
        Ok(first..first + count)
    }

    fn set_index(&mut self, header: &LoopHeader, position: i128) {
        if let Some(index) = header.index {
            self.values[index] = position;
        }
    }

    /// Counts the round that has just ended if it read nothing, and refuses the input once too many
    /// have. `progress_before` is `LineReader::progress` at the round's start.
    fn limit_empty_rounds(&mut self, progress_before: usize) -> Result<(), InvalidInput> {
        if self.lines.progress() == progress_before {
            self.empty_rounds += 1;
        }
        if self.empty_rounds > MAX_EMPTY_ROUNDS {
            return self.fail(format!("over {MAX_EMPTY_ROUNDS} repeats read nothing"));
        }
        Ok(())
    }

    fn either(&mut self, branches: &[Branch]) -> Result<(), InvalidInput> {
        let opener = self.lines.peek()?;
        let opens = |branch: &Branch| branch.openers.iter().any(|word| word.as_bytes() == opener);
        let Some(taken) = branches.iter().position(opens) else {
            let words = branches.iter().flat_map(|branch| branch.openers.clone());
            let expected = token::one_of(&Vec::from_iter(words));
            if opener.is_empty() {
                return Err(self.lines.missing(&expected));
            }
            let found = token::quote(opener);
            return self.fail(format!("expected {expected}, found {found}"));
        };
        if let Some(parsed) = &mut self.parsed {
            parsed.branches.push(taken);
        }
        self.block(&branches[taken].body)
    }

    fn check_sums(&mut self) -> Result<(), InvalidInput> {
        for (index, sum) in self.format.sums.iter().enumerate() {
            let (total, limit) = (&self.totals[index], self.evaluate(&sum.limit)?);
            if total.value > limit {
                let (term, limit) = (&sum.term.text, formula_text(&sum.limit, limit));
                let (line, end) = (total.over_since.unwrap_or(1), total.value);
                let message =
                    format!("the sum of `{term}` passes its limit {limit} and ends at {end}");
                return Err(InvalidInput { line, message });
            }
            self.coverage.note_sum(index, total.value, limit);
        }
        Ok(())
    }
}
