//! Builds the trees that must have a shape, and the graphs that must have paths from their first
//! vertex. Each starts as a tree whose edges lead away from vertex 0. Further edges cannot undo a
//! path, and the renumbering leaves alone the vertices that the rules name.

use super::graph::{TreeShape, add_random_edges, relabel};
use crate::random::Rng;
use crate::syntax::{Edge, GraphRules, TreeForm};

/// `count` must be a number of edges that `rules` allow on `vertices`, and at least 1.
pub fn edges(
    vertices: u32,
    count: usize,
    rules: GraphRules,
    wanted: TreeShape,
    rng: &mut Rng,
) -> Vec<Edge> {
    let last = vertices - 1;
    let mut tree_edges = count.min(last as usize);
    if !rules.connected && wanted.is_random() && tree_edges > 0 {
        tree_edges = 1 + rng.below(tree_edges);
    }
    let mut edges = tree(tree_edges as u32, rules.form, wanted, rng);
    // With other labels, an ordered edge would have to be turned round, which would break its path.
    let keeps_labels = rules.directed && rules.ordered && rules.has_source();
    let mut ends = (0, last);
    if rules.strongly_connected {
        add_ways_back(&mut edges, count - tree_edges, rng);
    } else if rules.reaches_last && last > 0 {
        if wanted.is_random() && !keeps_labels {
            ends = ends_of_path(&edges, rules, rng);
        } else {
            // Spreading the tree over all vertices makes its last vertex that of the graph.
            let spread = |vertex| (u64::from(vertex) * u64::from(last) / tree_edges as u64) as u32;
            for edge in &mut edges {
                *edge = (spread(edge.0), spread(edge.1));
            }
        }
    }
    add_random_edges(&mut edges, vertices, count, rules, rng);
    if wanted.is_random() || rng.one_in(2) {
        // A table of labels must not outgrow the edges.
        let labels = if keeps_labels || vertices as usize > 2 * count + 16 {
            Vec::new()
        } else {
            shuffled_labels(vertices, rules, wanted, rng)
        };
        let label = |vertex| {
            let vertex = with_ends_outermost(vertex, ends, last);
            labels.get(vertex as usize).copied().unwrap_or(vertex)
        };
        relabel(&mut edges, rules, label, rng);
    }
    edges
}

/// New numbers for the vertices. The last vertex gets none if a path must end there, and the first
/// keeps its own if it is a root.
fn shuffled_labels(vertices: u32, rules: GraphRules, wanted: TreeShape, rng: &mut Rng) -> Vec<u32> {
    let has_root = rules.has_source() || rules.form == Some(TreeForm::Binary);
    let first_free = usize::from(has_root || !wanted.is_random());
    let mut labels = Vec::from_iter(0..vertices - u32::from(rules.reaches_last));
    rng.shuffle(labels.get_mut(first_free..).unwrap_or_default());
    labels
}

/// A tree of `size` edges, as near to the `wanted` shape as `form` allows. The edge at position `i`
/// leads to vertex `i + 1` from its parent.
fn tree(size: u32, form: Option<TreeForm>, wanted: TreeShape, rng: &mut Rng) -> Vec<Edge> {
    let shape = match form {
        Some(TreeForm::Path) => TreeShape::Path,
        Some(TreeForm::Star) => TreeShape::Star,
        Some(TreeForm::Binary) | None => wanted,
    };
    let edge_to = |child| (shape.parent(child, size + 1, rng), child);
    let mut edges = Vec::from_iter((1..=size).map(edge_to));
    if form == Some(TreeForm::Binary) {
        // A third child goes to the first vertex with room, so a star becomes a complete tree.
        let (mut children, mut first_with_room) = (vec![0u8; size as usize + 1], 0);
        for (parent, _) in &mut edges {
            while children[first_with_room as usize] == 2 {
                first_with_room += 1;
            }
            if children[*parent as usize] == 2 {
                *parent = first_with_room;
            }
            children[*parent as usize] += 1;
        }
    }
    edges
}

/// Makes a tree strongly connected with 1 to `spare` more edges. The tree is a series of chains of
/// consecutive vertices, and each chain gets an edge from its end to a vertex before its start.
/// Once only one edge is left, all further vertices join the last chain.
fn add_ways_back(edges: &mut Vec<Edge>, spare: usize, rng: &mut Rng) {
    let (mut back, mut chain_start) = (Vec::new(), 1);
    for (parent, child) in edges.iter_mut() {
        let previous = *child - 1;
        if back.len() + 1 >= spare {
            *parent = previous;
        } else if *parent != previous {
            back.push((previous, rng.below(chain_start) as u32));
            chain_start = *child as usize;
        }
    }
    if let Some(&(_, last)) = edges.last() {
        back.push((last, rng.below(chain_start) as u32));
    }
    edges.append(&mut back);
}

/// A vertex of the tree and one below it, to become the first and the last vertex. They are not
/// always the root and a leaf, since then no edge of an acyclic graph would lead to the first
/// vertex or from the last.
fn ends_of_path(tree: &[Edge], rules: GraphRules, rng: &mut Rng) -> (u32, u32) {
    let (mut source, target) = rng.among(tree);
    if rules.form == Some(TreeForm::Binary) || rng.one_in(2) {
        return (0, target);
    }
    while source > 0 && !rng.one_in(4) {
        source = tree[source as usize - 1].0;
    }
    (source, target)
}

/// The number of `vertex` once `source` has changed places with 0, and `target` with `last`.
fn with_ends_outermost(vertex: u32, (source, target): (u32, u32), last: u32) -> u32 {
    let swapped = |vertex, one, other| {
        if vertex == one {
            other
        } else if vertex == other {
            one
        } else {
            vertex
        }
    };
    swapped(swapped(vertex, source, 0), target, last)
}
