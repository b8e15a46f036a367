//! Asks whether the rest of a format can still be satisfied, by walking it with intervals in place
//! of values. "No" is certain. "Yes" may be wrong where names are correlated, and retries cover that.

use super::load::{Load, MAX_BYTES, edge_bytes, value_bytes};
use crate::Format;
use crate::expr::{CEILING, Expr, add, multiply, power};
use crate::interval::Interval;
use crate::syntax::{
    Array, Branch, Extent, Field, Formula, Graph, Kind, MAX_VERTICES, Node, Repeat,
};
use crate::table::{Slot, Table};

/// What stands in the way of a valid input.
#[derive(Debug, Clone, Copy)]
pub enum Obstacle<'a> {
    NoValue(&'a Field),
    TooFewValues(&'a Field),
    TooFewLines(&'a Repeat),
    /// One round came out like an earlier one, which another try may cure.
    RepeatedLine(&'a Repeat),
    Count(&'a Formula),
    Condition(&'a str),
    Graph(&'a Graph),
    Sum(&'a Formula, &'a Formula),
    /// It would be read otherwise than it was meant.
    Ambiguous,
    TooLarge,
    OutOfSteps,
}

impl Obstacle<'_> {
    /// What this amounts to once trying again has not helped.
    pub fn lasting(self) -> Self {
        match self {
            Obstacle::RepeatedLine(repeat) => Obstacle::TooFewLines(repeat),
            other => other,
        }
    }
}

pub type Checked<'a, T = ()> = Result<T, Obstacle<'a>>;

pub struct Lookahead<'a> {
    format: &'a Format,
    /// By slot: a point for a decided name. A walk overwrites those of the names it passes.
    pub ranges: Table<Interval>,
    /// Work done so far, which the generator bounds.
    pub steps: u64,
}

impl<'a> Lookahead<'a> {
    pub fn new(format: &'a Format) -> Self {
        Lookahead {
            format,
            ranges: format.fields.iter().map(|field| field.range).collect(),
            steps: 0,
        }
    }

    /// The highest that an entry of a `Load` may go.
    pub fn limit(&self, entry: usize) -> i128 {
        match entry.checked_sub(1) {
            None => MAX_BYTES,
            Some(sum) => self
                .range(&self.format.sums[sum].limit.expr)
                .map_or(-CEILING, |limit| limit.high),
        }
    }

    pub fn check_limits(&self, loads: &[&Load]) -> Checked<'a> {
        let is_over =
            |entry: usize| loads.iter().map(|load| load.0[entry]).sum::<i128>() > self.limit(entry);
        match (0..self.format.sums.len()).find(|sum| is_over(sum + 1)) {
            Some(sum) => Err(Obstacle::Sum(
                &self.format.sums[sum].term,
                &self.format.sums[sum].limit,
            )),
            None if is_over(0) => Err(Obstacle::TooLarge),
            None => Ok(()),
        }
    }

    /// Adds the least that `nodes` can come to.
    pub fn block(&mut self, nodes: &'a [Node], load: &mut Load) -> Checked<'a> {
        self.steps += nodes.len() as u64 + 1;
        for node in nodes {
            match node {
                Node::Field(slot) => {
                    let field = &self.format.fields[*slot];
                    match &field.array {
                        Some(array) => self.array(field, array, load)?,
                        None => self.value(field, load)?,
                    }
                }
                Node::EndLine => load.add_bytes(1),
                Node::Where(condition) if condition.may_hold(&self.ranges) => {}
                Node::Where(condition) => return Err(Obstacle::Condition(&condition.text)),
                Node::Repeat(repeat) => self.repeat(repeat, load)?,
                Node::Either(branches) => self.either(branches, load)?,
                Node::Graph(graph) => self.graph(graph, load)?,
            }
        }
        Ok(())
    }

    /// Adds the least that one value of `field` comes to, given that it lies in `range`.
    pub fn assume(&mut self, field: &'a Field, range: Interval, load: &mut Load) -> Checked<'a> {
        self.ranges[field.slot] = range;
        load.add_bytes(value_bytes(field, range.low));
        for &sum in &field.sums {
            let term = self.range(&self.format.sums[sum].term.expr);
            load.add_to_sum(sum, term.ok_or(Obstacle::NoValue(field))?.low);
        }
        Ok(())
    }

    /// The least that one element of an array comes to.
    pub fn element(&mut self, field: &'a Field, array: &Array) -> Checked<'a, Load> {
        self.open_index(&array.extent);
        self.ranges.set_elements(field.slot, None);
        let mut each = Load::default();
        self.value(field, &mut each)?;
        Ok(each)
    }

    /// The least that one round comes to. It is never free, so the size cap bounds every count.
    pub fn round(&mut self, repeat: &'a Repeat) -> Checked<'a, Load> {
        self.open_index(&repeat.extent);
        self.line(&repeat.body, 1)
    }

    pub fn line(&mut self, nodes: &'a [Node], extra_bytes: i128) -> Checked<'a, Load> {
        let mut each = Load::default();
        each.add_bytes(extra_bytes);
        self.block(nodes, &mut each)?;
        Ok(each)
    }

    /// The numbers of vertices and edges that may make a graph.
    pub fn graph_size(&self, graph: &'a Graph) -> Checked<'a, (Interval, Interval)> {
        let (vertices, edges) = (self.count(&graph.vertices)?, self.count(&graph.edges)?);
        let fewest = if graph.rules.connected {
            vertices.low - 1
        } else {
            0
        };
        Interval::new(
            edges.low.max(fewest),
            edges.high.min(graph.rules.most_edges(vertices.high)),
        )
        .filter(|_| vertices.low <= MAX_VERTICES)
        .map(|edges| (vertices, edges))
        .ok_or(Obstacle::Graph(graph))
    }

    pub fn count(&self, count: &'a Formula) -> Checked<'a, Interval> {
        self.range(&count.expr)
            .and_then(|range| range.at_least(0))
            .ok_or(Obstacle::Count(count))
    }

    /// The values that `field` may take.
    pub fn values(&self, field: &'a Field) -> Checked<'a, Interval> {
        // Its own range keeps the length of a string from being negative.
        let range = field.bounds.widest(&self.ranges);
        range
            .and_then(|range| range.at_least(field.range.low))
            .ok_or(Obstacle::NoValue(field))
    }

    fn range(&self, expr: &Expr) -> Option<Interval> {
        Interval::of(expr, &self.ranges)
    }

    fn open_index(&mut self, extent: &Extent) {
        for carry in &extent.carried {
            self.ranges[carry.slot] = self.format.fields[carry.slot].range;
        }
        if let Some(index) = extent.index {
            let field = &self.format.fields[index];
            self.ranges[index] = self.values(field).unwrap_or(field.range);
        }
    }

    fn value(&mut self, field: &'a Field, load: &mut Load) -> Checked<'a> {
        self.assume(field, self.values(field)?, load)
    }

    fn array(&mut self, field: &'a Field, array: &'a Array, load: &mut Load) -> Checked<'a> {
        let count = self.count(&array.extent.count)?;
        add_rounds(load, self.element(field, array), count)?;
        if array.distinct && count.low > self.variety(field) {
            return Err(Obstacle::TooFewValues(field));
        }
        load.add_steps(field, count.low);
        Ok(())
    }

    fn repeat(&mut self, repeat: &'a Repeat, load: &mut Load) -> Checked<'a> {
        let count = self.count(&repeat.extent.count)?;
        add_rounds(load, self.round(repeat), count)?;
        let variety = |node: &Node| match node {
            Node::Field(slot) if self.format.fields[*slot].array.is_some() => CEILING,
            Node::Field(slot) => self.variety(&self.format.fields[*slot]),
            _ => 1,
        };
        if repeat.distinct && count.low > repeat.body.iter().map(variety).fold(1, multiply) {
            return Err(Obstacle::TooFewLines(repeat));
        }
        let variety = |key: &Vec<Slot>| {
            key.iter()
                .map(|&slot| self.variety(&self.format.fields[slot]))
                .fold(1, multiply)
        };
        if repeat.keys.iter().any(|key| count.low > variety(key)) {
            return Err(Obstacle::TooFewLines(repeat));
        }
        Ok(())
    }

    /// At most how many different values `field` has.
    fn variety(&self, field: &Field) -> i128 {
        let range = self.ranges[field.slot];
        match &field.kind {
            Kind::Text(alphabet) if alphabet.letters.len() > 1 => {
                // Sixty-four lengths already give more strings than an input can hold.
                let lengths = (range.low..=range.high).take(64);
                lengths
                    .map(|length| power(alphabet.letters.len() as i128, length))
                    .fold(0, add)
            }
            _ => range.size(),
        }
    }

    fn either(&mut self, branches: &'a [Branch], load: &mut Load) -> Checked<'a> {
        let each = branches.iter().map(|branch| self.line(&branch.body, 0));
        let least = each.reduce(|one, other| match (one, other) {
            (Ok(one), Ok(other)) => Ok(Load(std::array::from_fn(|entry| {
                one.0[entry].min(other.0[entry])
            }))),
            _ => one.or(other),
        });
        least.map_or(Ok(()), |least| add_rounds(load, least, Interval::point(1)))
    }

    fn graph(&mut self, graph: &'a Graph, load: &mut Load) -> Checked<'a> {
        let (vertices, edges) = self.graph_size(graph)?;
        add_rounds(
            load,
            self.line(&graph.tail, edge_bytes(graph, vertices.low)),
            edges,
        )
    }
}

/// A body that nothing satisfies is harmless as long as it may come no times.
fn add_rounds<'a>(load: &mut Load, each: Checked<'a, Load>, count: Interval) -> Checked<'a> {
    match each {
        Ok(each) => load.add_rounds(&each, count),
        Err(obstacle) if count.low > 0 => return Err(obstacle),
        Err(_) => {}
    }
    Ok(())
}
