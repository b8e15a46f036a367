//! Generates a valid input from a format, front to back.
//!
//! Before a value is kept, `lookahead` checks that the rest can still be satisfied. Where that is
//! fooled, the round of a repeat is tried again, and then the whole input in an easier shape.

mod choose;
mod field;
mod graph;
mod load;
mod lookahead;

mod shape;
mod steer;
mod unsatisfiable;

pub use shape::Shape;
pub use unsatisfiable::Unsatisfiable;

use super::Format;
use super::expr::{add, multiply};
use super::seen::{Seen, Spellings};
use super::syntax::{Branch, Extent, Field, Graph, Kind, Node, Repeat};
use super::writer::Writer;
use crate::rng::Rng;
use load::{Load, MAX_BYTES, edge_bytes};
use lookahead::{Checked, Lookahead, Obstacle};
use shape::Plan;

const MAX_ATTEMPTS: u32 = 64;
const MAX_ROUND_RETRIES: usize = 8;
/// All attempts together get this much work: a few times what the largest input takes.
const MAX_STEPS: u64 = 400_000_000;

struct Generator<'a> {
    format: &'a Format,
    plan: Plan,
    rng: Rng,
    ahead: Lookahead<'a>,
    out: Writer,
    /// What has been written adds up to this.
    spent: Load,
    /// Set aside for what follows the current block.
    reserved: Load,
    /// How often the current round has failed.
    retries: usize,
    /// By slot: the highest value that was possible last time.
    highest: Vec<i128>,
    /// By slot: the value that was chosen last.
    latest: Vec<Option<i128>>,
    /// The first strings of the input, which later ones may repeat.
    strings: Vec<Vec<u8>>,
    /// By the slot of a previous value: how many rounds of its loop follow this one.
    later_rounds: Vec<i128>,
    /// By quota.
    tallies: Vec<steer::Tally>,
    spellings: Spellings,
    stop: &'a dyn Fn() -> bool,
    /// Of all loops together.
    turns: u32,
}

pub fn generate(
    format: &Format,
    seed: u64,
    shape: Shape,
    stop: &dyn Fn() -> bool,
) -> Result<Vec<u8>, Unsatisfiable> {
    least_input(format).map_err(Unsatisfiable::proven)?;

    let mut seeds = Rng::new(seed);
    let mut steps = 0;
    let mut last_obstacle = Obstacle::OutOfSteps;
    for attempt in 0..MAX_ATTEMPTS {
        let mut generator = Generator::new(format, seeds.bits(), shape.on_attempt(attempt), stop);
        generator.ahead.steps = steps;
        match generator.input() {
            Ok(()) => return Ok(generator.out.bytes),
            Err(Obstacle::OutOfSteps) => break,
            Err(_) if stop() => break,
            Err(obstacle) => (last_obstacle, steps) = (obstacle, generator.ahead.steps),
        }
    }
    Err(Unsatisfiable::suspected(last_obstacle))
}

impl<'a> Generator<'a> {
    fn new(format: &'a Format, seed: u64, shape: Shape, stop: &'a dyn Fn() -> bool) -> Self {
        let mut rng = Rng::new(seed);
        Generator {
            format,
            plan: Plan::new(format, shape, &mut rng),
            rng,
            ahead: Lookahead::new(format),
            out: Writer::default(),
            spent: Load::default(),
            reserved: Load::default(),
            retries: 0,
            stop,
            turns: 0,
            highest: vec![0; format.fields.len()],
            latest: vec![None; format.fields.len()],
            strings: Vec::new(),
            later_rounds: vec![0; format.fields.len()],
            tallies: vec![steer::Tally::default(); format.quotas.len()],
            spellings: Spellings::default(),
        }
    }

    /// Every loop calls this, so that none goes on after the caller has had enough.
    fn turn(&mut self) -> Checked<'a> {
        self.turns = self.turns.wrapping_add(1);
        if self.turns.is_multiple_of(64) && (self.stop)() {
            return Err(Obstacle::OutOfSteps);
        }
        Ok(())
    }

    fn input(&mut self) -> Checked<'a> {
        self.block(&self.format.nodes)?;
        self.ahead.check_limits(&[&self.spent])?;
        if self.format.fields.iter().any(may_be_misread) && !self.format.accepts(&self.out.bytes) {
            return Err(Obstacle::Ambiguous);
        }
        Ok(())
    }

    fn block(&mut self, nodes: &'a [Node]) -> Checked<'a> {
        self.ahead.steps += nodes.len() as u64;
        for (position, node) in nodes.iter().enumerate() {
            let rest = &nodes[position + 1..];
            match node {
                Node::Field(slot) => self.field(&self.format.fields[*slot], rest)?,
                Node::EndLine => {
                    self.spent.add_bytes(1);
                    self.out.end_line();
                }
                Node::Where(condition) if condition.may_hold(&self.ahead.ranges) => {}
                Node::Where(condition) => return Err(Obstacle::Condition(&condition.text)),
                Node::Repeat(repeat) => self.repeat(repeat, rest)?,
                Node::Either(branches) => self.either(branches, rest)?,
                Node::Graph(graph) => self.graph(graph, rest)?,
            }
        }
        Ok(())
    }

    fn first_position(&self, extent: &Extent) -> i128 {
        let index = extent.index.map(|index| &self.format.fields[index]);
        index
            .and_then(|index| self.ahead.values(index).ok())
            .map_or(1, |positions| positions.low)
    }

    /// Must pass before anything is looped over or allocated `count` times.
    fn check_room(&self, count: i128, each: &Load) -> Checked<'a> {
        if add(self.spent.0[0], multiply(count, each.0[0])) > MAX_BYTES {
            return Err(Obstacle::TooLarge);
        }
        Ok(())
    }

    /// Runs `part` with the least that `rest` needs set aside.
    fn before(
        &mut self,
        rest: &'a [Node],
        part: impl FnOnce(&mut Self) -> Checked<'a>,
    ) -> Checked<'a> {
        let outer = (self.reserved, self.retries);
        let outcome = self
            .ahead
            .block(rest, &mut self.reserved)
            .and_then(|()| part(self));
        (self.reserved, self.retries) = outer;
        outcome
    }

    /// Calls `round` with 0 to `count - 1`, again where it fails. Each takes at least `each`.
    fn rounds(
        &mut self,
        count: i128,
        each: &Load,
        rest: &'a [Node],
        mut round: impl FnMut(&mut Self, i128) -> Checked<'a>,
    ) -> Checked<'a> {
        self.check_room(count, each)?;
        self.before(rest, |this| {
            let (for_rest, outer_retries) = (this.reserved, this.retries);
            for done in 0..count {
                let (mark, spent, tallies) = (this.out.mark(), this.spent, this.tallies.clone());
                for retry in 0.. {
                    this.turn()?;
                    this.retries = outer_retries + retry;
                    this.reserve(&for_rest, each, count - done - 1, retry == 0);
                    match round(this, done) {
                        _ if this.ahead.steps > MAX_STEPS => return Err(Obstacle::OutOfSteps),
                        Ok(()) => break,
                        Err(Obstacle::OutOfSteps) => return Err(Obstacle::OutOfSteps),
                        Err(obstacle) if retry >= retries_for(obstacle, done) => {
                            return Err(obstacle.lasting());
                        }
                        Err(_) => {
                            this.out.rewind(mark);
                            this.spent = spent;
                            this.tallies.clone_from(&tallies);
                        }
                    }
                }
            }
            Ok(())
        })
    }

    /// Sets aside the least that `later` rounds need and, if the plan shares, their part of the rest.
    fn reserve(&mut self, for_rest: &Load, each: &Load, later: i128, may_share: bool) {
        for entry in 0..=self.format.sums.len() {
            let needed = add(for_rest.0[entry], multiply(each.0[entry], later));
            let spare = self.ahead.limit(entry) - self.spent.0[entry] - needed - each.0[entry];
            let is_shared = may_share && self.plan.shares_evenly && spare > 0;
            self.reserved.0[entry] = add(
                needed,
                if is_shared {
                    spare - spare / (later + 1)
                } else {
                    0
                },
            );
        }
    }

    fn repeat(&mut self, repeat: &'a Repeat, rest: &'a [Node]) -> Checked<'a> {
        let count = self.ahead.count(&repeat.extent.count)?.low;
        if count == 0 {
            return self.check_quotas(&repeat.extent.quotas);
        }
        let each = self.ahead.round(repeat)?;
        let first = self.first_position(&repeat.extent);
        let mut lines = Seen::default();
        let mut keys = Vec::from_iter(repeat.keys.iter().map(|_| Seen::default()));
        self.begin_rounds(&repeat.extent)?;
        self.rounds(count, &each, rest, |this, done| {
            let start = this.out.mark();
            this.begin_round(&repeat.extent, first + done, count - done - 1);
            this.spent.add_bytes(1);
            this.block(&repeat.body)?;
            let round = this.out.since(start);
            if repeat
                .until
                .as_ref()
                .is_some_and(|until| until.would_end_at(round))
            {
                return Err(Obstacle::Ambiguous);
            }
            let own_keys: Vec<_> = repeat
                .keys
                .iter()
                .map(|columns| this.spellings.key(columns))
                .collect();
            if keys.iter().zip(&own_keys).any(|(seen, key)| seen.has(key))
                || repeat.distinct && lines.add(round).is_err()
            {
                return Err(Obstacle::RepeatedLine(repeat));
            }
            for (seen, key) in keys.iter_mut().zip(&own_keys) {
                let _ = seen.add(key);
            }
            repeat.extent.carry(&mut this.ahead.ranges);
            Ok(())
        })?;
        self.check_quotas(&repeat.extent.quotas)
    }

    fn either(&mut self, branches: &'a [Branch], rest: &'a [Node]) -> Checked<'a> {
        let is_minimal = self.plan.shape == Shape::Minimal && self.retries == 0;
        let mut first = if is_minimal {
            0
        } else {
            self.rng.below(branches.len())
        };
        let opener = |branch: &'a Branch| branch.opener().map(|slot| &self.format.fields[slot]);
        let openers: Vec<_> = branches.iter().filter_map(opener).collect();
        let is_full = |this: &Self, opener: &Field| {
            opener.range.is_point()
                && opener
                    .quotas
                    .iter()
                    .any(|&quota| this.standing(quota).1 <= 0)
        };
        if let Some(due) = openers
            .iter()
            .position(|opener| self.due_quota(opener, 1).is_some())
        {
            first = due;
        } else if is_full(self, openers[first]) {
            first = openers
                .iter()
                .position(|opener| !is_full(self, opener))
                .unwrap_or(first);
        }
        self.before(rest, |this| {
            let mut outcome = Ok(());
            for branch in branches[first..].iter().chain(&branches[..first]) {
                let least = this.ahead.line(&branch.body, 0);
                outcome = least.and_then(|least| {
                    this.ahead
                        .check_limits(&[&this.spent, &this.reserved, &least])
                });
                if outcome.is_ok() {
                    return this.block(&branch.body);
                }
            }
            outcome
        })
    }

    fn graph(&mut self, graph: &'a Graph, rest: &'a [Node]) -> Checked<'a> {
        let (vertices, count) = self
            .ahead
            .graph_size(graph)
            .map(|(vertices, edges)| (vertices.low, edges.low))?;
        if count == 0 {
            return Ok(());
        }
        let bytes = edge_bytes(graph, vertices);
        let each = self.ahead.line(&graph.tail, bytes)?;
        self.check_room(count, &each)?;
        self.ahead.steps += count as u64;
        let skeleton = self.plan.skeleton(&mut self.rng);
        let edges = graph::edges(
            vertices as u32,
            count as usize,
            graph.rules,
            skeleton,
            &mut self.rng,
        );
        self.rounds(count, &each, rest, |this, done| {
            this.spent.add_bytes(bytes);
            this.out.edge(edges[done as usize], graph.rules);
            this.block(&graph.tail)
        })
    }
}

/// Finding the last unused line by chance takes about as many tries as there are lines.
fn retries_for(obstacle: Obstacle, rounds_done: i128) -> usize {
    match obstacle {
        Obstacle::RepeatedLine(_) => 64 + 16 * rounds_done as usize,
        _ => MAX_ROUND_RETRIES,
    }
}

/// What the generator cannot make sure of as it goes is left to the validator.
fn may_be_misread(field: &Field) -> bool {
    let is_reordered = field.array.as_ref().is_some_and(|array| {
        (array.distinct || array.order.is_some()) && !array.conditions.is_empty()
    });
    field.is_glued || is_reordered || matches!(field.kind, Kind::Rounds)
}

fn least_input(format: &Format) -> Result<(), Obstacle<'_>> {
    let mut ahead = Lookahead::new(format);
    let least = ahead.line(&format.nodes, 0)?;
    ahead.check_limits(&[&least])
}

/// Inputs that are only too large to generate can still be written.
pub fn contradiction(format: &Format) -> Option<Unsatisfiable> {
    least_input(format)
        .err()
        .filter(|obstacle| !matches!(obstacle, Obstacle::TooLarge | Obstacle::OutOfSteps))
        .map(Unsatisfiable::proven)
}
