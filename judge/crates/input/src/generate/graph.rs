//! Builds the edges of trees and graphs: first a spanning tree, then random edges up to the count.
//! The vertices are then usually renumbered, and the edges shuffled.

use std::collections::HashSet;

use crate::random::Rng;
use crate::syntax::{Edge, GraphRules};

/// The shape that the generator gives a tree, or the spanning tree that a graph is built around. A
/// format can demand only a `TreeForm`. A new shape needs an arm in `parent`, and a `Shape` that
/// chooses it in `DrawPlan::draw_tree_shape`.
#[derive(Debug, Clone, Copy)]
pub enum TreeShape {
    Path,
    Star,
    Binary,
    /// A path with a leaf on each vertex.
    Caterpillar,
    /// A path that ends in a star.
    Broom,
    /// Two paths from the root, so that many pairs of deep vertices meet only there.
    TwoPaths,
    /// Each vertex has any earlier one as its parent, which makes the tree shallow.
    Bushy,
    /// Each vertex has one of the three before it as its parent.
    Deep,
}

impl TreeShape {
    /// The parent of `vertex`, which is always an earlier vertex.
    pub fn parent(self, vertex: u32, vertices: u32, rng: &mut Rng) -> u32 {
        let previous = vertex - 1;
        match self {
            TreeShape::Path => previous,
            TreeShape::Star => 0,
            TreeShape::Binary => previous / 2,
            TreeShape::Caterpillar => previous - previous % 2,
            TreeShape::Broom => previous.min(vertices / 2),
            TreeShape::TwoPaths => vertex.saturating_sub(2),
            TreeShape::Bushy => rng.below(vertex as usize) as u32,
            TreeShape::Deep => previous - rng.below(vertex.min(3) as usize) as u32,
        }
    }

    pub fn is_random(self) -> bool {
        matches!(self, TreeShape::Bushy | TreeShape::Deep)
    }
}

/// `count` must be a number of edges that `rules` allow on `vertices`.
pub fn edges(
    vertices: u32,
    count: usize,
    rules: GraphRules,
    tree_shape: TreeShape,
    rng: &mut Rng,
) -> Vec<Edge> {
    let mut edges = Vec::with_capacity(count);
    // A graph that need not be connected has only random edges, unless the tree has a fixed shape.
    if rules.connected || !tree_shape.is_random() {
        let children = (1..vertices).take(count);
        edges.extend(children.map(|child| (tree_shape.parent(child, vertices, rng), child)));
    }
    add_random_edges(&mut edges, vertices, count, rules, rng);
    // A path from the first vertex is the deepest tree there is, so a fixed shape keeps its
    // numbering half of the time.
    if tree_shape.is_random() || rng.one_in(2) {
        shuffle(&mut edges, vertices, rules, tree_shape, rng);
    }
    edges
}

/// Unless both directions are allowed, the edge points to the higher vertex, which rules out
/// cycles.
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

/// Adds edges until there are `count`. In a simple graph they repeat no other.
pub fn add_random_edges(
    edges: &mut Vec<Edge>,
    vertices: u32,
    count: usize,
    rules: GraphRules,
    rng: &mut Rng,
) {
    if edges.len() >= count {
        return;
    }
    if !rules.simple {
        edges.resize_with(count, || random_edge(vertices, rules, rng));
        return;
    }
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

/// Hides the order of construction, which a wrong solution could depend on.
fn shuffle(edges: &mut [Edge], vertices: u32, rules: GraphRules, tree: TreeShape, rng: &mut Rng) {
    // A table of labels must not outgrow the edges. Without a table, the labels rotate.
    let mut labels = Vec::new();
    if vertices as usize <= 2 * edges.len() + 16 {
        labels.extend(0..vertices);
        // A fixed shape keeps its root as the first vertex.
        let kept = if tree.is_random() { 0 } else { 1 };
        rng.shuffle(labels.get_mut(kept..).unwrap_or_default());
    }
    let rotation = rng.below(vertices as usize) as u32;
    let label = |vertex: u32| match labels.get(vertex as usize) {
        Some(&label) => label,
        None => (vertex + rotation) % vertices,
    };
    relabel(edges, rules, label, rng);
}

/// Gives each vertex its label, and puts the edges and their ends in a random order.
pub fn relabel(edges: &mut [Edge], rules: GraphRules, label: impl Fn(u32) -> u32, rng: &mut Rng) {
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
