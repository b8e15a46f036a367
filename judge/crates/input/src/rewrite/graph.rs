//! Removes vertices and edges while keeping a connected graph connected. `rooted` helps to keep
//! the rules that start from the first vertex.
//!
//! A removed edge leaves `None` in its place, so that each edge stays beside its weight.

use std::collections::HashSet;
use std::ops::Range;

use super::edit::References;
use super::rooted;
use crate::support::UnionFind;
use crate::syntax::{Edge, GraphRules, TreeForm};

/// Removes the vertices in `removed` and closes the gap in the numbering. With
/// `References::Renumbered`, their edges pass to a neighbour, which shortens a path or a cycle
/// instead of breaking it.
pub fn remove_vertices(
    edges: &[Edge],
    vertices: u32,
    removed: Range<u32>,
    rules: GraphRules,
    references: References,
) -> Vec<Option<Edge>> {
    let removed = rooted::sparing_ends(removed, vertices, rules);
    let survives = |(from, to): &Edge| !removed.contains(from) && !removed.contains(to);
    let mut kept = Vec::from_iter(edges.iter().map(|edge| survives(edge).then_some(*edge)));
    if removed.is_empty() {
        return with_ordered_ends(kept, rules);
    }
    // Merging takes memory for each vertex, and a sparse graph may claim any number of them.
    let mut reroutes = references == References::Renumbered && vertices as usize <= 2 * edges.len();
    // Merging keeps every path too, but it makes cycles, which only some graphs may have.
    if rules.has_source() && !rules.strongly_connected {
        restore_new_edges(&mut kept, &rooted::shortcuts(edges, &removed, rules), rules);
        reroutes = false;
    }
    let merged = || merge_into_neighbours(edges, vertices, &removed);
    if reroutes {
        restore_new_edges(&mut kept, &merged(), rules);
    } else if rules.connected {
        restore_bridges(&mut kept, &merged(), vertices);
    }
    let renumber = |vertex: u32| {
        if vertex < removed.start {
            vertex
        } else {
            vertex - removed.len() as u32
        }
    };
    for edge in kept.iter_mut().flatten() {
        *edge = (renumber(edge.0), renumber(edge.1));
    }
    if rules.form == Some(TreeForm::Binary) {
        rooted::make_binary(&mut kept, vertices);
    }
    with_ordered_ends(kept, rules)
}

/// Puts the smaller vertex of each edge first, if the rules demand that.
fn with_ordered_ends(mut edges: Vec<Option<Edge>>, rules: GraphRules) -> Vec<Option<Edge>> {
    for (from, to) in edges.iter_mut().flatten() {
        if rules.ordered && from > to {
            std::mem::swap(from, to);
        }
    }
    edges
}

/// What each edge becomes when every removed vertex merges into a neighbour. An edge whose ends
/// merge becomes `None`.
fn merge_into_neighbours(edges: &[Edge], vertices: u32, removed: &Range<u32>) -> Vec<Option<Edge>> {
    let mut merged = UnionFind::new(vertices);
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
    let key = |edge| rules.canonical(edge);
    let mut present: HashSet<Edge> = kept.iter().flatten().copied().map(key).collect();
    for (place, edge) in kept.iter_mut().zip(merged) {
        if place.is_none() && edge.is_some_and(|edge| present.insert(key(edge))) {
            *place = *edge;
        }
    }
}

/// Brings back only the merged edges that join two components.
fn restore_bridges(kept: &mut [Option<Edge>], merged: &[Option<Edge>], vertices: u32) {
    let mut components = UnionFind::new(vertices);
    for &(from, to) in kept.iter().flatten() {
        components.join(from, to);
    }
    for (place, edge) in kept.iter_mut().zip(merged) {
        if place.is_none() && edge.is_some_and(|(from, to)| components.join(from, to)) {
            *place = *edge;
        }
    }
}

/// Removes as many edges as `surplus` holds, from its start on, but none that the graph needs to
/// stay connected or for its paths. `None` if too few can be spared.
pub fn remove_edges(
    edges: &mut [Option<Edge>],
    vertices: u32,
    surplus: Range<usize>,
    rules: GraphRules,
) -> Option<()> {
    let (start, mut spare) = (surplus.start, Vec::new());
    // Only a graph that must stay connected needs a spanning tree.
    let mut components = rules.connected.then(|| UnionFind::new(vertices));
    let on_paths = rooted::edges_on_paths(edges, vertices, surplus.clone(), rules);
    if let Some(components) = &mut components {
        for (from, to) in on_paths.iter().filter_map(|&position| edges[position]) {
            components.join(from, to);
        }
    }
    // Going backwards builds the spanning tree from the edges that would be removed last.
    for position in (start..edges.len()).chain(0..start).rev() {
        let Some((from, to)) = edges[position] else {
            continue;
        };
        let is_needed = components.as_mut().is_some_and(|tree| tree.join(from, to));
        if !is_needed && !on_paths.contains(&position) {
            spare.push(position);
        }
    }
    for _ in surplus {
        edges[spare.pop()?] = None;
    }
    Some(())
}
