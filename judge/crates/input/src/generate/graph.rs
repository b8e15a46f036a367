//! Builds the edges of trees and graphs.

use std::collections::HashSet;

use crate::rng::Rng;
use crate::syntax::{Edge, GraphRules};

/// The form of a tree, or of the spanning tree that a graph is built around.
#[derive(Debug, Clone, Copy)]
pub enum Skeleton {
    Path,
    Star,
    Binary,
    /// A path with a leaf on each vertex.
    Caterpillar,
    /// A path that ends in a star.
    Broom,
    /// Each vertex hangs from any earlier one, which makes it shallow.
    Bushy,
    /// Each vertex hangs from one of the last few.
    Deep,
}

impl Skeleton {
    fn parent(self, vertex: u32, vertices: u32, rng: &mut Rng) -> u32 {
        let previous = vertex - 1;
        match self {
            Skeleton::Path => previous,
            Skeleton::Star => 0,
            Skeleton::Binary => previous / 2,
            Skeleton::Caterpillar => previous - previous % 2,
            Skeleton::Broom => previous.min(vertices / 2),
            Skeleton::Bushy => rng.below(vertex as usize) as u32,
            Skeleton::Deep => previous - rng.below(vertex.min(3) as usize) as u32,
        }
    }

    fn is_random(self) -> bool {
        matches!(self, Skeleton::Bushy | Skeleton::Deep)
    }
}

/// `count` must be a number of edges that `rules` allow on `vertices`.
pub fn edges(
    vertices: u32,
    count: usize,
    rules: GraphRules,
    skeleton: Skeleton,
    rng: &mut Rng,
) -> Vec<Edge> {
    let mut edges = Vec::with_capacity(count);
    // A graph that need not be connected is left to chance, unless an extreme form was asked for.
    if rules.connected || !skeleton.is_random() {
        let children = (1..vertices).take(count);
        edges.extend(children.map(|child| (skeleton.parent(child, vertices, rng), child)));
    }
    if edges.len() < count && rules.simple {
        add_new_edges(&mut edges, vertices, count, rules, rng);
    }
    while edges.len() < count {
        edges.push(random_edge(vertices, rules, rng));
    }
    // A path from the first vertex is the deepest tree there is, so extremes may keep their labels.
    if skeleton.is_random() || rng.one_in(2) {
        disguise(&mut edges, vertices, rules, skeleton.is_random(), rng);
    }
    edges
}

/// Unless both ways are allowed, it points to the higher vertex, which rules out cycles.
fn random_edge(vertices: u32, rules: GraphRules, rng: &mut Rng) -> Edge {
    let from = rng.below(vertices as usize) as u32;
    let to = if rules.allows_loops() {
        rng.below(vertices as usize) as u32
    } else {
        (from + 1 + rng.below(vertices as usize - 1) as u32) % vertices
    };
    if rules.allows_both_ways() {
        (from, to)
    } else {
        (from.min(to), from.max(to))
    }
}

fn add_new_edges(
    edges: &mut Vec<Edge>,
    vertices: u32,
    count: usize,
    rules: GraphRules,
    rng: &mut Rng,
) {
    let mut used = HashSet::with_capacity(count);
    used.extend(edges.iter().copied());
    // In a dense graph most random edges would be repeats, and listing all of them is cheap.
    if rules.most_edges(vertices.into()) <= 2 * count as i128 {
        let mut unused: Vec<Edge> = (0..vertices)
            .flat_map(|from| (0..vertices).map(move |to| (from, to)))
            .filter(|&(from, to)| from < to || (from > to && rules.allows_both_ways()))
            .filter(|edge| !used.contains(edge))
            .collect();
        rng.shuffle(&mut unused);
        unused.truncate(count - edges.len());
        edges.append(&mut unused);
    }
    while edges.len() < count {
        let edge = random_edge(vertices, rules, rng);
        if used.insert(edge) {
            edges.push(edge);
        }
    }
}

/// Hides the order of construction, which a wrong solution could lean on.
fn disguise(edges: &mut [Edge], vertices: u32, rules: GraphRules, moves_root: bool, rng: &mut Rng) {
    // A table of labels must not outgrow the edges. Without one, the labels rotate.
    let has_table = vertices as usize <= 2 * edges.len() + 16;
    let mut labels: Vec<u32> = (0..if has_table { vertices } else { 0 }).collect();
    rng.shuffle(
        labels
            .get_mut(usize::from(!moves_root)..)
            .unwrap_or_default(),
    );
    let rotation = rng.below(vertices as usize) as u32;
    let label = |vertex: u32| {
        labels
            .get(vertex as usize)
            .map_or((vertex + rotation) % vertices, |&label| label)
    };
    for edge in edges.iter_mut() {
        let (from, to) = (label(edge.0), label(edge.1));
        let flips = if rules.ordered {
            from > to
        } else {
            !rules.directed && rng.one_in(2)
        };
        *edge = if flips { (to, from) } else { (from, to) };
    }
    rng.shuffle(edges);
}
