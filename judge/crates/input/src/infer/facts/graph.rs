//! What holds for all the graphs that the rows of one repeat make.

use std::collections::BTreeSet;

use crate::infer::structure::Column;
use crate::support::{Direction, UnionFind, search_tree};
use crate::syntax::{Edge, MAX_VERTICES};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct VertexNumbering {
    /// The column that holds the number of vertices.
    pub count: Column,
    /// The number of the first vertex: 0 or 1.
    pub first: i64,
}

#[derive(Clone, Copy, Default)]
pub struct GraphFacts {
    pub edges: usize,
    pub has_loop: bool,
    pub has_repeat: bool,
    /// Some edge came in both directions.
    pub has_both_ways: bool,
    /// Some edge gave its greater vertex first.
    pub has_descent: bool,
    /// Some graph was not connected.
    pub is_disconnected: bool,
    /// With the edges taken as directed, some graph had a vertex that the first does not reach.
    pub has_unreached: bool,
}

impl GraphFacts {
    /// Notes one graph. `None` if an end is not among that many vertices, numbered from `first`.
    pub(super) fn note(&mut self, ends: &[(i64, i64)], vertices: i64, first: i64) -> Option<()> {
        if !(0..=MAX_VERTICES).contains(&i128::from(vertices)) {
            return None;
        }
        let vertices = vertices as u32;
        let vertex = |end: i64| {
            let vertex = u32::try_from(end.checked_sub(first)?).ok()?;
            (vertex < vertices).then_some(vertex)
        };
        let edges = ends.iter().map(|&(from, to)| vertex(from).zip(vertex(to)));
        let edges: Vec<_> = edges.collect::<Option<_>>()?;
        let known: BTreeSet<_> = edges.iter().copied().collect();
        self.edges += edges.len();
        self.has_repeat |= known.len() < edges.len();
        for &(from, to) in &edges {
            self.has_loop |= from == to;
            self.has_descent |= from > to;
            self.has_both_ways |= from != to && known.contains(&(to, from));
        }
        self.is_disconnected |= !is_connected(vertices, &edges);
        self.has_unreached |= self.is_disconnected
            || search_tree(&edges, Direction::Forward, 0..0).len() + 1 < vertices as usize;
        Some(())
    }
}

fn is_connected(vertices: u32, edges: &[Edge]) -> bool {
    // This check comes first, so that a huge number of vertices takes no memory.
    if edges.len() + 1 < vertices as usize {
        return false;
    }
    let mut components = UnionFind::new(vertices);
    let joins = |(from, to): &&Edge| components.join(*from, *to);
    edges.iter().filter(joins).count() + 1 >= vertices as usize
}
