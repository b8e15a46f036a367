//! Follows the edges of an input's only graph.

use std::collections::{HashMap, HashSet};

use super::values::FieldValues;
use crate::syntax::Format;
use crate::validate::ParsedInput;

/// The edges as the input writes them. Returns `None` unless it has one graph.
pub fn edges(format: &Format, input: &ParsedInput) -> Option<Vec<(i128, i128)>> {
    let [graph] = Vec::from_iter(format.graphs())[..] else {
        return None;
    };
    let number = |vertex: u32| i128::from(vertex) + graph.rules.first_vertex();
    let edges = input.edges.iter();
    let edges = Vec::from_iter(edges.map(|&(from, to)| (number(from), number(to))));
    // With several test cases, the edges would be those of several graphs.
    let mut counts = graph.vertex_count.expr.slots().into_iter();
    counts
        .all(|slot| input.values[slot].len() == 1)
        .then_some(edges)
}

/// The vertices that `start` reaches, nearest first and as the input numbers them. Returns `None`
/// unless the input has one graph and one start. Edges are followed forwards only, since a statement
/// may give them a direction in words that were not read.
pub fn reached(format: &Format, input: &ParsedInput, start: &FieldValues) -> Option<Vec<i128>> {
    let [start] = start.numbers else {
        return None;
    };
    let mut next: HashMap<i128, Vec<i128>> = HashMap::new();
    for (from, to) in edges(format, input)? {
        next.entry(from).or_default().push(to);
    }
    let (mut reached, mut seen) = (vec![*start], HashSet::from([*start]));
    let mut done = 0;
    while let Some(from) = reached.get(done) {
        let neighbours = next.remove(from).unwrap_or_default();
        reached.extend(neighbours.into_iter().filter(|to| seen.insert(*to)));
        done += 1;
    }
    Some(reached)
}
