//! Reads a graph's edges, and then checks its rules. Memory use depends on the number of edges,
//! however many vertices the input claims.

use std::collections::HashSet;
use std::io::BufRead;

use super::lines::TokenEnd;
use super::{FormatValidator, InvalidInput, token};
use crate::support::{Direction, UnionFind, search_tree};
use crate::syntax::{Edge, FieldKind, Graph, GraphRules, MAX_VERTICES, TreeForm};

/// A rule that a graph breaks, with the words that follow "the edge 1 2" or "the graph".
enum Flaw {
    /// The edge at this position is at fault.
    Edge(usize, String),
    Graph(String),
}

impl<R: BufRead> FormatValidator<'_, R> {
    pub(super) fn graph(&mut self, graph: &Graph) -> Result<(), InvalidInput> {
        let vertices = self.count(&graph.vertex_count)?;
        if vertices > MAX_VERTICES {
            return self.fail(format!(
                "a graph may have {MAX_VERTICES} vertices, not {vertices}"
            ));
        }
        let count = self.count(&graph.edge_count)?;
        let first_line = self.lines.next_number();
        let mut edges = Vec::new();
        for _ in 0..count {
            let first = graph.rules.first_vertex();
            edges.push((self.vertex(first, vertices)?, self.vertex(first, vertices)?));
            self.block(&graph.tail)?;
        }
        match first_flaw(vertices as u32, &edges, graph.rules) {
            None => {}
            Some(Flaw::Graph(problem)) => return self.fail(format!("the graph {problem}")),
            Some(Flaw::Edge(index, problem)) => {
                let (from, to) = edges[index];
                let (from, to) = (graph.rules.number_of(from), graph.rules.number_of(to));
                let (line, message) = (
                    first_line + index,
                    format!("the edge {from} {to} {problem}"),
                );
                return Err(InvalidInput { line, message });
            }
        }
        if let Some(parsed) = &mut self.parsed {
            parsed.edges.extend(edges);
        }
        Ok(())
    }

    /// Reads a vertex, and returns its number counted from 0.
    fn vertex(&mut self, first: i128, vertices: i128) -> Result<u32, InvalidInput> {
        let is_digit = |byte: u8| byte.is_ascii_digit();
        if !self.lines.advance(TokenEnd::Space, Some(&is_digit))? || self.lines.token().is_empty() {
            return Err(self.lines.missing("a vertex"));
        }
        let token = self.lines.token();
        let last = first + vertices - 1;
        let problem = match token::value(&FieldKind::Integer, token) {
            Ok(vertex) if (first..=last).contains(&vertex) => return Ok((vertex - first) as u32),
            Ok(_) => format!("is {}, outside {first}..{last}", token::quote(token)),
            Err(problem) => problem,
        };
        self.fail(format!("a vertex {problem}"))
    }
}

fn first_flaw(vertices: u32, edges: &[Edge], rules: GraphRules) -> Option<Flaw> {
    if let Some(flaw) = forbidden_edge(edges, rules) {
        return Some(flaw);
    }
    if rules.connected
        && let Some(flaw) = disconnection(vertices, edges, rules)
    {
        return Some(flaw);
    }
    if rules.acyclic && has_cycle(vertices, edges) {
        return Some(Flaw::Graph("has a cycle".to_owned()));
    }
    if let Some(flaw) = edge_against_form(vertices, edges, rules) {
        return Some(flaw);
    }
    let (from, to) = missing_path(vertices, edges, rules)?;
    let (from, to) = (rules.number_of(from), rules.number_of(to));
    Some(Flaw::Graph(format!("has no path from {from} to {to}")))
}

/// The first edge that is a loop, is out of order or is a repeat, where the rules forbid that.
fn forbidden_edge(edges: &[Edge], rules: GraphRules) -> Option<Flaw> {
    let mut seen = HashSet::with_capacity(if rules.simple { edges.len() } else { 0 });
    for (index, &(from, to)) in edges.iter().enumerate() {
        let problem = if from == to && !rules.allows_loops() {
            "is a loop"
        } else if from > to && rules.ordered {
            "must name its smaller vertex first"
        } else if rules.simple && !seen.insert(rules.canonical((from, to))) {
            "repeats an earlier edge"
        } else {
            continue;
        };
        return Some(Flaw::Edge(index, problem.to_owned()));
    }
    None
}

/// Why the graph is not connected, if it is not.
fn disconnection(vertices: u32, edges: &[Edge], rules: GraphRules) -> Option<Flaw> {
    if edges.len() + 1 < vertices as usize {
        let problem = format!("has too few edges to connect {vertices} vertices");
        return Some(Flaw::Graph(problem));
    }
    let is_tree = edges.len() + 1 == vertices as usize;
    let mut components = UnionFind::new(vertices);
    for (index, &(from, to)) in edges.iter().enumerate() {
        if !components.join(from, to) && is_tree {
            let problem = "closes a cycle, so the edges do not form a tree";
            return Some(Flaw::Edge(index, problem.to_owned()));
        }
    }
    let apart = (1..vertices).find(|&vertex| components.root(vertex) != components.root(0))?;
    let (first, apart) = (rules.first_vertex(), rules.number_of(apart));
    let problem = format!("is not connected: no path joins {first} and {apart}");
    Some(Flaw::Graph(problem))
}

/// The first edge that spoils a tree's shape. The edges must form a tree.
fn edge_against_form(vertices: u32, edges: &[Edge], rules: GraphRules) -> Option<Flaw> {
    let form = rules.form?;
    let mut degrees = vec![0u32; vertices as usize];
    let mut centre = None;
    for (index, &(from, to)) in edges.iter().enumerate() {
        for vertex in [from, to] {
            degrees[vertex as usize] += 1;
            let degree = degrees[vertex as usize];
            // Every vertex but the root also has an edge to its parent.
            let children = degree - u32::from(vertex != 0);
            let problem = match form {
                TreeForm::Path if degree > 2 => "a third neighbour, but the tree is a path",
                TreeForm::Binary if children > 2 => "a third child, but the tree is binary",
                TreeForm::Star if degree > 1 && *centre.get_or_insert(vertex) != vertex => {
                    "a second neighbour, but a star has only one such vertex"
                }
                _ => continue,
            };
            let name = rules.number_of(vertex);
            return Some(Flaw::Edge(index, format!("gives {name} {problem}")));
        }
    }
    None
}

/// The ends of a path that the rules promise and the graph lacks.
fn missing_path(vertices: u32, edges: &[Edge], rules: GraphRules) -> Option<(u32, u32)> {
    if vertices < 2 || !rules.has_source() {
        return None;
    }
    let reached = |direction| {
        search_tree(edges, direction, 0..0)
            .into_iter()
            .map(|step| step.to)
    };
    if rules.reaches_last {
        let last = vertices - 1;
        let is_reached = reached(Direction::of(rules)).any(|vertex| vertex == last);
        return (!is_reached).then_some((0, last));
    }
    // The graph is connected by now, so it has no more vertices than its edges touch.
    let first_unreached = |direction| {
        let mut is_reached = vec![false; vertices as usize];
        reached(direction).for_each(|vertex| is_reached[vertex as usize] = true);
        (1..vertices).find(|&vertex| !is_reached[vertex as usize])
    };
    if let Some(vertex) = first_unreached(Direction::Forward) {
        return Some((0, vertex));
    }
    if rules.strongly_connected {
        return first_unreached(Direction::Backward).map(|vertex| (vertex, 0));
    }
    None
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
