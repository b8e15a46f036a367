//! Checks the rules of a graph once its edges are read. Memory use depends on the number of edges,
//! however many vertices the input claims.

use std::collections::HashSet;

use crate::support::UnionFind;
use crate::syntax::{Edge, GraphRules};

pub struct GraphError {
    /// The position of the edge at fault, if a single edge is.
    pub edge: Option<usize>,
    pub message: String,
}

pub fn check(vertices: u32, edges: &[Edge], rules: GraphRules) -> Result<(), GraphError> {
    let blame = |index: usize, problem: &str| {
        let name = |vertex: u32| i128::from(vertex) + rules.first_vertex();
        let (from, to) = edges[index];
        Err(GraphError {
            edge: Some(index),
            message: format!("the edge {} {} {problem}", name(from), name(to)),
        })
    };
    let mut seen = HashSet::with_capacity(if rules.simple { edges.len() } else { 0 });
    for (index, &(from, to)) in edges.iter().enumerate() {
        if from == to && !rules.allows_loops() {
            return blame(index, "is a loop");
        } else if from > to && rules.ordered {
            return blame(index, "must name its smaller vertex first");
        } else if rules.simple && !seen.insert(rules.canonical((from, to))) {
            return blame(index, "repeats an earlier edge");
        }
    }
    let blame_graph = |message: String| {
        Err(GraphError {
            edge: None,
            message,
        })
    };
    if rules.connected {
        if edges.len() + 1 < vertices as usize {
            return blame_graph(format!(
                "the graph has too few edges to connect {vertices} vertices"
            ));
        }
        let is_tree = edges.len() + 1 == vertices as usize;
        let mut components = UnionFind::new(vertices);
        for (index, &(from, to)) in edges.iter().enumerate() {
            if !components.join(from, to) && is_tree {
                return blame(index, "closes a cycle, so the edges do not form a tree");
            }
        }
        if let Some(apart) =
            (1..vertices).find(|&vertex| components.root(vertex) != components.root(0))
        {
            let first = rules.first_vertex();
            let apart = i128::from(apart) + first;
            return blame_graph(format!(
                "the graph is not connected: no path joins {first} and {apart}"
            ));
        }
    }
    if rules.acyclic && has_cycle(vertices, edges) {
        return blame_graph("the graph has a cycle".to_owned());
    }
    Ok(())
}

/// Kahn's algorithm: removes vertices that no edge points to, until only cycles could be left.
fn has_cycle(vertices: u32, edges: &[Edge]) -> bool {
    let (vertices, mut edges) = without_most_isolated(vertices as usize, edges);
    edges.sort_unstable();
    let mut incoming = vec![0usize; vertices];
    let mut first_edge = vec![edges.len(); vertices];
    for (index, &(from, to)) in edges.iter().enumerate().rev() {
        incoming[to as usize] += 1;
        first_edge[from as usize] = index;
    }
    let mut free: Vec<usize> = (0..vertices)
        .filter(|&vertex| incoming[vertex] == 0)
        .collect();
    while let Some(vertex) = free.pop() {
        let outgoing = edges[first_edge[vertex]..]
            .iter()
            .take_while(|edge| edge.0 as usize == vertex);
        for &(_, to) in outgoing {
            incoming[to as usize] -= 1;
            if incoming[to as usize] == 0 {
                free.push(to as usize);
            }
        }
    }
    incoming.iter().any(|&count| count > 0)
}

/// Renumbers a graph that has far more vertices than its edges touch. Returns the new number of
/// vertices, and the edges.
fn without_most_isolated(vertices: usize, edges: &[Edge]) -> (usize, Vec<Edge>) {
    if vertices <= 2 * edges.len() {
        return (vertices, edges.to_vec());
    }
    let mut touched: Vec<u32> = edges.iter().flat_map(|&(from, to)| [from, to]).collect();
    touched.sort_unstable();
    let rank = |vertex| touched.partition_point(|&other| other < vertex) as u32;
    let renumbered = edges.iter().map(|&(from, to)| (rank(from), rank(to)));
    (touched.len(), renumbered.collect())
}
