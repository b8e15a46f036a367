//! Generates a valid input from a format, front to back.
//!
//! Start at `FormatGenerator::block`. `shape` decides how each field is drawn. Before a value is
//! kept, `choose` asks `lookahead` whether the rest of the format can still be satisfied, and
//! `steer` keeps room for the values of later rounds. Where a conflict arises all the same, `loops`
//! tries the round again, and then `generate` tries the whole input in an easier shape.
//!
//! Stored cases depend on the exact bytes, so even the order of random draws must not change
//! without a new [`GENERATOR_VERSION`].
//!
//! A *slot* is a field's position in `Format::fields`. A *round* is one pass through a repeat, or
//! one element of an array. A *quota* is a rule such as `exactly 1 "S"`.

mod choose;
mod conflict;
mod field;
mod graph;
mod hard;
mod lookahead;
mod loops;
mod mix;
mod neighbours;
mod polygon;
mod rooted;
mod scale;
mod shape;
mod steer;
mod string;
mod totals;

pub use conflict::Unsatisfiable;
pub use mix::MIX_OPENING;
pub use scale::Dimension;
pub use shape::{Family, Pattern, Shape};

use judge_base::model::CaseShape;

use crate::random::Rng;
use crate::support::{InputWriter, KeyValues};
use crate::syntax::{Array, Branch, Edge, Field, FieldKind, Format, Graph, Node};
use conflict::{Checked, Conflict};
use hard::{LoopPosition, ValueList};
use lookahead::Lookahead;
use shape::DrawPlan;
use steer::QuotaProgress;
use totals::{Totals, edge_bytes};

/// Raised by any change that makes some format, seed and shape give other bytes. Version 2 adds the
/// hard families and the mix, and gives the shapes of version 1 their old bytes.
pub const GENERATOR_VERSION: u32 = 2;

const MAX_ATTEMPTS: u32 = 64;

/// One attempt at an input.
struct FormatGenerator<'a> {
    format: &'a Format,
    plan: DrawPlan,
    rng: Rng,
    /// Also holds the values chosen so far.
    lookahead: Lookahead<'a>,
    out: InputWriter,
    /// The totals of what has been written.
    spent: Totals,
    /// The part of the limits that must be left for what follows the current block.
    reserved: Totals,
    /// How often the current round, and those around it, have failed.
    retries: usize,
    /// By slot: the highest value that was allowed when the range was last searched.
    highest: Vec<i128>,
    /// By slot: the value that was chosen last.
    latest: Vec<Option<i128>>,
    /// The place within the innermost loop.
    round: LoopPosition,
    /// By slot: the values of a sequence that is worked out as a whole.
    lists: Vec<ValueList>,
    /// The first strings of the input, which later strings may repeat.
    strings: Vec<Vec<u8>>,
    /// By the slot of a `prev`: how many rounds of its loop follow the current one.
    later_rounds: Vec<i128>,
    /// In the order of `Format::quotas`.
    quotas: Vec<QuotaProgress>,
    key_values: KeyValues,
    stop: &'a dyn Fn() -> bool,
    /// Counts the calls of `check_stop`.
    stop_checks: u32,
}

pub fn generate(
    format: &Format,
    seed: u64,
    shape: Shape,
    stop: &dyn Fn() -> bool,
) -> Result<Vec<u8>, Unsatisfiable> {
    let plan_for = |attempt, rng: &mut Rng| DrawPlan::new(format, shape.on_attempt(attempt), rng);
    generate_by(format, seed, plan_for, stop)
}

/// The input of a `[[generate]]` block's case.
pub fn generate_case(
    format: &Format,
    seed: u64,
    shape: &CaseShape,
    stop: &dyn Fn() -> bool,
) -> Result<Vec<u8>, Unsatisfiable> {
    let (seed, shape) = match shape {
        CaseShape::ByNumber(index) => (seed, Shape::for_case(*index)),
        // Blocks often have the same seeds, and their random cases must still differ.
        CaseShape::InMix(place) => (
            seed ^ Rng::new(*place as u64).bits(),
            Shape::in_mix(format, *place),
        ),
        CaseShape::Named(name) => {
            let family = Family::named(name).expect("the reader refuses other names");
            (seed, Shape::Hard(family))
        }
    };
    generate(format, seed, shape, stop)
}

/// The pattern may be that of a format which differs from this one in its bounds.
pub fn generate_pattern(
    format: &Format,
    pattern: &Pattern,
    stop: &dyn Fn() -> bool,
) -> Result<Vec<u8>, Unsatisfiable> {
    let plan_for = |attempt, rng: &mut Rng| match attempt {
        0 => pattern.plan.clone(),
        _ => DrawPlan::new(format, pattern.plan.shape.on_attempt(attempt), rng),
    };
    generate_by(format, pattern.seed, plan_for, stop)
}

fn generate_by(
    format: &Format,
    seed: u64,
    plan_for: impl Fn(u32, &mut Rng) -> DrawPlan,
    stop: &dyn Fn() -> bool,
) -> Result<Vec<u8>, Unsatisfiable> {
    check_least_input(format).map_err(Unsatisfiable::proven)?;

    let mut seeds = Rng::new(seed);
    let mut steps = 0;
    let mut last_conflict = Conflict::OutOfSteps;
    for attempt in 0..MAX_ATTEMPTS {
        let mut rng = Rng::new(seeds.bits());
        let plan = plan_for(attempt, &mut rng);
        let mut generator = FormatGenerator::new(format, plan, rng, stop);
        generator.lookahead.steps = steps;
        match generator.input() {
            Ok(()) => return Ok(generator.out.bytes),
            Err(Conflict::OutOfSteps) => break,
            Err(_) if stop() => break,
            Err(conflict) => (last_conflict, steps) = (conflict, generator.lookahead.steps),
        }
    }
    Err(Unsatisfiable::suspected(last_conflict))
}

impl<'a> FormatGenerator<'a> {
    fn new(format: &'a Format, plan: DrawPlan, rng: Rng, stop: &'a dyn Fn() -> bool) -> Self {
        FormatGenerator {
            format,
            plan,
            rng,
            lookahead: Lookahead::new(format),
            out: InputWriter::default(),
            spent: Totals::default(),
            reserved: Totals::default(),
            retries: 0,
            stop,
            stop_checks: 0,
            highest: vec![0; format.fields.len()],
            latest: vec![None; format.fields.len()],
            round: LoopPosition::ONLY,
            lists: vec![ValueList::default(); format.fields.len()],
            strings: Vec::new(),
            later_rounds: vec![0; format.fields.len()],
            quotas: vec![QuotaProgress::default(); format.quotas.len()],
            key_values: KeyValues::default(),
        }
    }

    /// Fails once the caller wants to stop. Every loop calls this, so `stop` is only asked now and
    /// then.
    fn check_stop(&mut self) -> Checked<'a> {
        self.stop_checks = self.stop_checks.wrapping_add(1);
        if self.stop_checks.is_multiple_of(64) && (self.stop)() {
            return Err(Conflict::OutOfSteps);
        }
        Ok(())
    }

    fn input(&mut self) -> Checked<'a> {
        self.block(&self.format.nodes)?;
        self.lookahead.check_limits(&[&self.spent])?;
        let is_uncertain = self.format.fields.iter().any(needs_validation);
        if is_uncertain && !self.format.accepts(&self.out.bytes) {
            return Err(Conflict::Ambiguous);
        }
        Ok(())
    }

    /// Generates each node in turn. A node is also given the `rest` of its block, to look ahead
    /// into.
    fn block(&mut self, nodes: &'a [Node]) -> Checked<'a> {
        self.lookahead.steps += nodes.len() as u64;
        for (position, node) in nodes.iter().enumerate() {
            let rest = &nodes[position + 1..];
            match node {
                Node::Field(slot) => self.field(&self.format.fields[*slot], rest)?,
                Node::EndLine => {
                    self.spent.add_bytes(1);
                    self.out.end_line();
                }
                Node::Where(condition) => self.lookahead.condition(condition)?,
                Node::Repeat(repeat) => self.repeat(repeat, rest)?,
                Node::Either(branches) => self.either(branches, rest)?,
                Node::Graph(graph) => self.graph(graph, rest)?,
            }
        }
        Ok(())
    }

    /// Generates the preferred branch, or else the next one that looks possible.
    fn either(&mut self, branches: &'a [Branch], rest: &'a [Node]) -> Checked<'a> {
        let first = self.preferred_branch(branches);
        self.reserving_for(rest, |this| {
            let mut outcome = Ok(());
            for branch in branches[first..].iter().chain(&branches[..first]) {
                let least = this.lookahead.least(&branch.body, 0);
                outcome = least.and_then(|least| this.check_fits(&least));
                if outcome.is_ok() {
                    return this.block(&branch.body);
                }
            }
            outcome
        })
    }

    /// Checks that `more` can be added to what is spent and reserved.
    fn check_fits(&self, more: &Totals) -> Checked<'a> {
        self.lookahead
            .check_limits(&[&self.spent, &self.reserved, more])
    }

    /// A random branch, unless a quota needs another or forbids that one.
    fn preferred_branch(&mut self, branches: &[Branch]) -> usize {
        let is_minimal = self.plan.shape == Shape::Minimal && self.retries == 0;
        let drawn = if is_minimal {
            0
        } else {
            self.plan
                .branches
                .branch(branches.len(), self.round, &mut self.rng)
        };
        let slots = branches.iter().filter_map(Branch::opener);
        let openers: Vec<_> = slots.map(|slot| &self.format.fields[slot]).collect();
        let is_due = |opener: &&Field| self.draw_due_quota(opener, 1).is_some();
        if let Some(due) = openers.iter().position(is_due) {
            return due;
        }
        // A branch is barred if it can start with only one word, and that word's quota is full.
        let is_allowed = |opener: &&Field| {
            let has_full_quota = opener.quotas.iter().any(|&quota| self.is_full(quota));
            !(opener.range.is_point() && has_full_quota)
        };
        if is_allowed(&openers[drawn]) {
            return drawn;
        }
        openers.iter().position(is_allowed).unwrap_or(drawn)
    }

    fn graph(&mut self, graph: &'a Graph, rest: &'a [Node]) -> Checked<'a> {
        let (vertices, edges) = self.lookahead.graph_size(graph)?;
        let (vertices, count) = (vertices.low, edges.low);
        if count == 0 {
            return Ok(());
        }
        let bytes = edge_bytes(graph, vertices);
        let each = self.lookahead.least(&graph.tail, bytes)?;
        self.check_size(count, &each)?;
        self.lookahead.steps += count as u64;
        let edges = self.edges(graph, vertices as u32, count as usize);
        self.rounds(count, &each, rest, |this, done| {
            this.spent.add_bytes(bytes);
            this.out.edge(edges[done as usize], graph.rules);
            this.block(&graph.tail)
        })
    }

    /// The edges of the plan's hard graph if that fits, and otherwise of a graph around a tree.
    fn edges(&mut self, graph: &'a Graph, vertices: u32, count: usize) -> Vec<Edge> {
        if let (Some(hard), Some(weight)) = (self.plan.graph, self.format.weight_of(graph))
            && let Ok(range) = self.lookahead.values(weight)
            && let Some((edges, weights)) =
                hard.build(vertices, count, graph.rules, range, &mut self.rng)
        {
            self.lists[weight.slot].values = weights;
            return edges;
        }
        let tree = self.plan.draw_tree_shape(&mut self.rng);
        if graph.rules.has_source() || graph.rules.form.is_some() {
            return rooted::edges(vertices, count, graph.rules, tree, &mut self.rng);
        }
        graph::edges(vertices, count, graph.rules, tree, &mut self.rng)
    }
}

/// Whether the field has a rule that the generator cannot be sure to keep as it goes. An input with
/// such a field is validated at the end.
fn needs_validation(field: &Field) -> bool {
    // Sorting or shuffling moves elements after their conditions were checked.
    let is_reordered =
        |array: &Array| array.is_distinct_or_sorted() && !array.conditions.is_empty();
    // The parts of a token may run together, and a value may be taken for the end of an `until`.
    field.joins_next
        || matches!(field.kind, FieldKind::Rounds)
        || field.array.as_ref().is_some_and(is_reordered)
}

/// Looks ahead over the whole format. A conflict found here proves that no input can be generated.
fn check_least_input(format: &Format) -> Checked<'_> {
    let mut lookahead = Lookahead::new(format);
    let least = lookahead.least(&format.nodes, 0)?;
    lookahead.check_limits(&[&least])
}

pub fn contradiction(format: &Format) -> Option<Unsatisfiable> {
    match check_least_input(format) {
        // An input that is too large to generate can still be written by other means.
        Ok(()) | Err(Conflict::TooLarge | Conflict::SmallBox(_) | Conflict::OutOfSteps) => None,
        Err(conflict) => Some(Unsatisfiable::proven(conflict)),
    }
}
