//! The `tree` and `graph` statements.

use super::Node;
use super::formula::Formula;
use crate::expr::{CEILING, multiply};

pub const MAX_VERTICES: i128 = 1_000_000_000;

/// An edge's two vertices. They count from 0 here, however the input numbers them.
pub type Edge = (u32, u32);

/// A list of edges, one to a line. A tree is a connected graph of `n-1` edges.
#[derive(Debug, Clone)]
pub struct Graph {
    pub vertices: Formula,
    pub edges: Formula,
    pub rules: GraphRules,
    /// What follows the two vertices of an edge, up to and including the end of the line.
    pub tail: Vec<Node>,
}

/// The options of a `graph` or `tree` statement.
///
/// A new rule goes into the `graph.rs` of `parse`, `validate` and `generate`, and into the `graph`
/// methods of `describe` and `standalone`. `rewrite` need not keep it, since its results are
/// validated.
#[derive(Debug, Clone, Copy, Default)]
pub struct GraphRules {
    /// There are no loops and no repeated edges.
    pub simple: bool,
    pub loopless: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    /// Each edge gives its smaller vertex first.
    pub ordered: bool,
    pub zero_based: bool,
}

impl GraphRules {
    pub fn first_vertex(self) -> i128 {
        if self.zero_based { 0 } else { 1 }
    }

    /// A form of the edge that is equal for all edges that count as the same.
    pub fn canonical(self, (from, to): Edge) -> Edge {
        if self.directed || from < to {
            (from, to)
        } else {
            (to, from)
        }
    }

    pub fn allows_loops(self) -> bool {
        !(self.simple || self.loopless || self.acyclic || self.ordered)
    }

    /// Whether `u v` and `v u` are different edges that may both appear.
    pub fn allows_both_ways(self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    pub fn most_edges(self, vertices: i128) -> i128 {
        let vertices_for_an_edge = if self.allows_loops() { 1 } else { 2 };
        if vertices < vertices_for_an_edge {
            0
        } else if !self.simple {
            CEILING
        } else if self.allows_both_ways() {
            multiply(vertices, vertices - 1)
        } else {
            multiply(vertices, vertices - 1) / 2
        }
    }
}
