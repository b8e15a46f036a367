//! Walks a format and an input together, stopping at the first disagreement.

mod field;
mod graph;
mod lines;
mod repeat;
mod token;

use std::fmt::Display;
use std::io::BufRead;
use std::ops::Range;

use super::record::Record;
use super::seen::Spellings;
use super::syntax::{Branch, Extent, Formula, Graph, Kind, MAX_VERTICES, Node};
use super::table::Table;
use super::{Coverage, Format};
use lines::Lines;

/// Rounds that read nothing are not bounded by the input's length, so they need their own bound.
const MAX_EMPTY_ROUNDS: usize = 2_000_000;

/// Why an input does not fit its format.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Invalid {
    line: usize,
    message: String,
}

struct Validator<'a, R> {
    format: &'a Format,
    lines: Lines<R>,
    /// By slot: the latest value read.
    values: Table<i128>,
    spellings: Spellings,
    /// By quota: how many it has counted in its scope.
    occurrences: Vec<i128>,
    totals: Vec<Total>,
    empty_rounds: usize,
    coverage: Coverage,
    record: Option<&'a mut Record>,
}

#[derive(Clone, Default)]
struct Total {
    value: i128,
    /// The line on which it went over its limit.
    over_since: Option<usize>,
}

/// Returns what the input reaches, and fills `record` with what it holds.
pub fn validate(
    format: &Format,
    input: impl BufRead,
    record: Option<&mut Record>,
) -> Result<Coverage, Invalid> {
    let mut validator = Validator {
        format,
        lines: Lines::new(input),
        values: format.fields.iter().map(|_| 0).collect(),
        spellings: Spellings::default(),
        occurrences: vec![0; format.quotas.len()],
        totals: vec![Total::default(); format.sums.len()],
        empty_rounds: 0,
        coverage: Coverage::default(),
        record,
    };
    validator.block(&format.nodes)?;
    validator.check_sums()?;
    validator.lines.end_input()?;
    Ok(validator.coverage)
}

/// A bound as the format spells it, and its value unless that is plain to see.
fn spelled(formula: &Formula, value: impl Display) -> String {
    if formula.expr.is_constant() {
        formula.text.clone()
    } else {
        format!("{} = {value}", formula.text)
    }
}

impl<R: BufRead> Validator<'_, R> {
    fn block(&mut self, nodes: &[Node]) -> Result<(), Invalid> {
        for node in nodes {
            match node {
                Node::Field(slot) => self.field(&self.format.fields[*slot])?,
                Node::EndLine => self.lines.end_line()?,
                Node::Where(condition) if condition.holds(&self.values) => {}
                Node::Where(condition) => {
                    return Err(self
                        .lines
                        .invalid(format!("`{}` does not hold", condition.text)));
                }
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Either(branches) => self.either(branches)?,
                Node::Graph(graph) => self.graph(graph)?,
            }
        }
        Ok(())
    }

    fn evaluate(&self, formula: &Formula) -> Result<i128, Invalid> {
        formula.expr.value(&self.values).ok_or_else(|| {
            self.lines.invalid(format!(
                "`{}` divides by zero, has a negative exponent or lies outside an array",
                formula.text
            ))
        })
    }

    fn count(&self, formula: &Formula) -> Result<i128, Invalid> {
        match self.evaluate(formula)? {
            count @ 0.. => Ok(count),
            count => Err(self
                .lines
                .invalid(format!("the count {} is negative", spelled(formula, count)))),
        }
    }

    fn positions(&self, extent: &Extent) -> Result<Range<i128>, Invalid> {
        let count = self.count(&extent.count)?;
        // The count was computed from the first position, so that has a value.
        let first = extent.first(&self.format.fields, &self.values).unwrap_or(1);
        Ok(first..first + count)
    }

    fn set_index(&mut self, extent: &Extent, position: i128) {
        if let Some(index) = extent.index {
            self.values[index] = position;
        }
    }

    fn note_round(&mut self, progress_before: usize) -> Result<(), Invalid> {
        self.empty_rounds += usize::from(self.lines.progress() == progress_before);
        if self.empty_rounds > MAX_EMPTY_ROUNDS {
            return Err(self
                .lines
                .invalid(format!("over {MAX_EMPTY_ROUNDS} repeats read nothing")));
        }
        Ok(())
    }

    fn either(&mut self, branches: &[Branch]) -> Result<(), Invalid> {
        let opener = self.lines.peek()?;
        let opens = |branch: &Branch| branch.openers.iter().any(|word| word.as_bytes() == opener);
        let Some(taken) = branches.iter().position(opens) else {
            let words: Vec<String> = branches
                .iter()
                .flat_map(|branch| branch.openers.clone())
                .collect();
            let expected = token::one_of(&words);
            if opener.is_empty() {
                return Err(self.lines.missing(&expected));
            }
            let found = token::quote(opener);
            return Err(self
                .lines
                .invalid(format!("expected {expected}, found {found}")));
        };
        if let Some(record) = &mut self.record {
            record.branches.push(taken);
        }
        self.block(&branches[taken].body)
    }

    fn graph(&mut self, graph: &Graph) -> Result<(), Invalid> {
        let vertices = self.count(&graph.vertices)?;
        if vertices > MAX_VERTICES {
            return Err(self.lines.invalid(format!(
                "a graph may have {MAX_VERTICES} vertices, not {vertices}"
            )));
        }
        let count = self.count(&graph.edges)?;
        let line_before = self.lines.next_number() - 1;
        let mut edges = Vec::new();
        for _ in 0..count {
            let first = graph.rules.first_vertex();
            edges.push((self.vertex(first, vertices)?, self.vertex(first, vertices)?));
            self.block(&graph.tail)?;
        }
        graph::check(vertices as u32, &edges, graph.rules).map_err(|flaw| Invalid {
            line: flaw
                .edge
                .map_or(self.lines.number.max(1), |edge| line_before + edge + 1),
            message: flaw.message,
        })?;
        if let Some(record) = &mut self.record {
            record.edges.extend(edges);
        }
        Ok(())
    }

    fn vertex(&mut self, first: i128, vertices: i128) -> Result<u32, Invalid> {
        if !self
            .lines
            .advance(false, Some(&|byte| byte.is_ascii_digit()))?
            || self.lines.token().is_empty()
        {
            return Err(self.lines.missing("a vertex"));
        }
        let token = self.lines.token();
        let flaw = match token::value(&Kind::Integer, token) {
            Ok(vertex) if (first..first + vertices).contains(&vertex) => {
                return Ok((vertex - first) as u32);
            }
            Ok(_) => format!(
                "is {}, outside {first}..{}",
                token::quote(token),
                first + vertices - 1
            ),
            Err(flaw) => flaw,
        };
        Err(self.lines.invalid(format!("a vertex {flaw}")))
    }

    fn check_sums(&mut self) -> Result<(), Invalid> {
        for (index, sum) in self.format.sums.iter().enumerate() {
            let (total, limit) = (&self.totals[index], self.evaluate(&sum.limit)?);
            if total.value > limit {
                let (term, limit) = (&sum.term.text, spelled(&sum.limit, limit));
                return Err(Invalid {
                    line: total.over_since.unwrap_or(1),
                    message: format!(
                        "the sum of `{term}` passes its limit {limit} and ends at {}",
                        total.value
                    ),
                });
            }
            self.coverage.note_sum(index, total.value, limit);
        }
        Ok(())
    }
}

/// What the input holds, if it is valid.
pub fn read(format: &Format, input: &[u8]) -> Option<Record> {
    let mut record = Record::new(format);
    validate(format, input, Some(&mut record)).ok()?;
    Some(record)
}
