//! The `tree` and `graph` statements.

use super::Node;
use super::formula::Formula;
use crate::expr::{CEILING, Expr, multiply};

pub const MAX_VERTICES: i128 = 1_000_000_000;

/// An edge's two vertices. They count from 0 here, however the input numbers them.
pub type Edge = (u32, u32);

/// A list of edges, one to a line. A tree is a connected graph of `n-1` edges.
#[derive(Debug, Clone)]
pub struct Graph {
    pub vertex_count: Formula,
    pub edge_count: Formula,
    pub rules: GraphRules,
    /// The statement is a `tree`.
    pub is_tree: bool,
    /// What follows the two vertices of an edge, up to and including the end of the line.
    pub tail: Vec<Node>,
}

impl Graph {
    /// Whether the number of edges, unlike a tree's, is a field.
    pub fn counts_edges(&self) -> bool {
        matches!(self.edge_count.expr, Expr::Name(_))
    }
}

/// The options of a `graph` or `tree` statement.
///
/// A new rule goes into the `graph.rs` of `parse`, `validate` and `generate`, and into the `graph`
/// methods of `describe` and `standalone`. The results of `rewrite` are validated, so it need keep
/// the rule only if large cuts would otherwise nearly always break it.
#[derive(Debug, Clone, Copy, Default)]
pub struct GraphRules {
    /// There are no loops and no repeated edges.
    pub simple: bool,
    /// No edge joins a vertex to itself.
    pub loopless: bool,
    /// Directions are ignored for this rule.
    pub connected: bool,
    pub directed: bool,
    /// There is no directed cycle. The parser allows this only with `directed`.
    pub acyclic: bool,
    /// Each edge gives its smaller vertex first.
    pub ordered: bool,
    /// The input numbers vertices from 0 rather than from 1.
    pub zero_based: bool,
    /// Every vertex can be reached from the first. The parser leaves this set only on a directed
    /// graph, and sets `connected` with it.
    pub reachable: bool,
    /// Every vertex can be reached from every other. The parser sets `reachable` with it.
    pub strongly_connected: bool,
    /// The last vertex can be reached from the first. The parser clears this if another rule
    /// implies it.
    pub reaches_last: bool,
    pub form: Option<TreeForm>,
}

/// The shape that a `tree` must have when directions are ignored.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TreeForm {
    Path,
    Star,
    /// With the first vertex as the root, no vertex has more than two children.
    Binary,
}

impl TreeForm {
    pub const ALL: [TreeForm; 3] = [TreeForm::Path, TreeForm::Star, TreeForm::Binary];

    pub fn name(self) -> &'static str {
        match self {
            TreeForm::Path => "path",
            TreeForm::Star => "star",
            TreeForm::Binary => "binary",
        }
    }
}

impl GraphRules {
    /// Whether some vertices must be reachable from the first.
    pub fn has_source(self) -> bool {
        self.reachable || self.reaches_last
    }

    pub fn first_vertex(self) -> i128 {
        if self.zero_based { 0 } else { 1 }
    }

    /// The number that the input has for a vertex of an `Edge`.
    pub fn number_of(self, vertex: u32) -> i128 {
        i128::from(vertex) + self.first_vertex()
    }

    /// A form of the edge that is equal for all edges that count as the same.
    pub fn canonical(self, (from, to): Edge) -> Edge {
        if self.directed || from < to {
            (from, to)
        } else {
            (to, from)
        }
    }

    /// Whether an edge may join a vertex to itself. Such an edge is a cycle, and has no smaller
    /// vertex, so `acyclic` and `ordered` forbid it too.
    pub fn allows_loops(self) -> bool {
        !(self.simple || self.loopless || self.acyclic || self.ordered)
    }

    /// Whether `u v` and `v u` are different edges that may both appear.
    pub fn allows_both_ways(self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    /// The fewest edges that a graph of this many vertices may have.
    pub fn fewest_edges(self, vertices: i128) -> i128 {
        if vertices < 2 {
            0
        } else if self.strongly_connected {
            vertices
        } else if self.connected {
            vertices - 1
        } else {
            i128::from(self.reaches_last)
        }
    }

    /// The most edges that a graph of this many vertices may have. If edges may repeat there is no
    /// bound, and the result is [`CEILING`], the huge number at which arithmetic saturates.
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
