//! Removes vertices and edges while keeping a connected graph connected.
//!
//! A removed edge leaves `None` in its place, so that each edge stays beside its weight.

use std::collections::HashSet;
use std::ops::Range;

use crate::components::Components;
use crate::syntax::{Edge, GraphRules};

/// Removes the vertices in `removed` and closes the gap in the numbering. With `reroutes`, their
/// edges pass to a neighbour, which shortens a path or a cycle instead of breaking it.
pub fn remove_vertices(
    edges: &[Edge],
    vertices: u32,
    removed: Range<u32>,
    rules: GraphRules,
    reroutes: bool,
) -> Vec<Option<Edge>> {
    let survives = |(from, to): &Edge| !removed.contains(from) && !removed.contains(to);
    let mut kept: Vec<_> = edges
        .iter()
        .map(|edge| Some(*edge).filter(survives))
        .collect();
    // Merging takes memory for each vertex, and a sparse graph may claim any number of them.
    let reroutes = reroutes && vertices as usize <= 2 * edges.len();
    if (reroutes || rules.connected) && !removed.is_empty() {
        let merged = merge_into_neighbours(edges, vertices, &removed);
        if reroutes {
            restore_new_edges(&mut kept, &merged, rules);
        } else {
            restore_bridges(&mut kept, &merged, vertices);
        }
    }
    let renumber = |vertex: u32| {
        if vertex < removed.start {
            vertex
        } else {
            vertex - removed.len() as u32
        }
    };
    for edge in kept.iter_mut().flatten() {
        let (from, to) = (renumber(edge.0), renumber(edge.1));
        *edge = if rules.ordered && from > to {
            (to, from)
        } else {
            (from, to)
        };
    }
    kept
}

/// What each edge becomes, unless it shrinks to nothing, when removed vertices join a neighbour.
fn merge_into_neighbours(edges: &[Edge], vertices: u32, removed: &Range<u32>) -> Vec<Option<Edge>> {
    let mut merged = Components::new(vertices);
    for &(from, to) in edges {
        if removed.contains(&merged.root(to)) {
            merged.join(from, to);
        } else if removed.contains(&merged.root(from)) {
            merged.join(to, from);
        }
    }
    let ends = edges
        .iter()
        .map(|&(from, to)| (merged.root(from), merged.root(to)));
    ends.map(|(from, to)| (from != to).then_some((from, to)))
        .collect()
}

/// Brings back the merged edges that repeat no other.
fn restore_new_edges(kept: &mut [Option<Edge>], merged: &[Option<Edge>], rules: GraphRules) {
    let key = |(from, to): Edge| {
        if rules.directed || from < to {
            (from, to)
        } else {
            (to, from)
        }
    };
    let mut present: HashSet<Edge> = kept.iter().flatten().copied().map(key).collect();
    for (place, edge) in kept.iter_mut().zip(merged) {
        *place = place.or_else(|| edge.filter(|&edge| present.insert(key(edge))));
    }
}

/// Brings back only the merged edges that join two parts.
fn restore_bridges(kept: &mut [Option<Edge>], merged: &[Option<Edge>], vertices: u32) {
    let mut parts = Components::new(vertices);
    for &(from, to) in kept.iter().flatten() {
        parts.join(from, to);
    }
    for (place, edge) in kept.iter_mut().zip(merged) {
        *place = place.or_else(|| edge.filter(|&(from, to)| parts.join(from, to)));
    }
}

/// Removes `surplus` edges from position `start` on, or returns `None` if too few can be spared.
pub fn remove_edges(
    edges: &mut [Option<Edge>],
    vertices: u32,
    start: usize,
    surplus: usize,
    rules: GraphRules,
) -> Option<()> {
    let mut spare = Vec::new();
    let mut parts = rules.connected.then(|| Components::new(vertices));
    // Going backwards builds the spanning tree from the edges that we least want to remove.
    for position in (start..edges.len()).chain(0..start).rev() {
        if let Some((from, to)) = edges[position]
            && !parts.as_mut().is_some_and(|parts| parts.join(from, to))
        {
            spare.push(position);
        }
    }
    for _ in 0..surplus {
        edges[spare.pop()?] = None;
    }
    Some(())
}
