//! Writes rows of vertices as a tree or a graph, with the options that a statement gives it or that
//! hold in all the samples.

use super::FormatWriter;
use crate::infer::assumption::{Assumption, Reach};
use crate::infer::facts::{GraphFacts, VertexNumbering};
use crate::infer::stated::{StatedEdges, StatedRows};
use crate::infer::structure::{Column, Count, LinePart};

impl FormatWriter<'_> {
    /// Writes `edges` rows as a tree or a graph, if their first two values are likely vertices.
    pub(super) fn graph(
        &mut self,
        edges: Count,
        parts: &[LinePart],
        stated: &StatedRows,
    ) -> Option<String> {
        let column = parts.first()?.column();
        let is_possible = |numbering: &VertexNumbering, graph| match stated.edges {
            StatedEdges::Unknown => self.is_likely_graph(edges, numbering.count, graph),
            StatedEdges::No => false,
            StatedEdges::Yes(stated) => *numbering == stated,
        };
        let numberings = self.observations.graphs.get(&column)?.iter();
        // A connected graph is preferred, then the earliest count, then the numbering so far.
        let usual = if self.counts_from_zero { 0 } else { 1 };
        let (&VertexNumbering { count, first }, graph) = numberings
            .filter(|(numbering, graph)| is_possible(numbering, graph))
            .min_by_key(|(way, graph)| (graph.is_disconnected, way.count, way.first != usual))?;
        self.vertex_counts.push(count);
        self.counts_from_zero |= first == 0;

        let mut options = stated.graph_options.clone();
        // A graph has no name in the format, so its assumptions go by this one.
        let name = &format!("edges{column}");
        let mut words = vec!["tree".to_owned(), self.count(Count::Plus(count, 0))];
        if is_tree(edges, count, graph) {
            options.retain(|option| !["connected", "simple", "loopless"].contains(option));
        } else {
            words[0] = "graph".to_owned();
            words.push(self.count(edges));
            self.add_likely_options(name, graph, &mut options);
        }
        if graph.has_both_ways {
            options.push("directed");
        }
        let is_ordered = !graph.has_descent
            && !graph.has_loop
            && !options.contains(&"ordered")
            && !options.contains(&"strongly-connected");
        // Edges that all lead to a greater vertex also keep a directed graph free of cycles.
        let reach = match graph.edges {
            10.. => Reach::LargeSizes,
            4.. => Reach::Near,
            _ => Reach::Samples,
        };
        if is_ordered && self.assume_up_to(reach, Assumption::Rule(name.clone(), "ordered")) {
            options.push("ordered");
        }
        if first == 0 {
            options.push("zero-based");
        }
        if options.contains(&"simple") {
            options.retain(|option| *option != "loopless");
        }
        for option in options.into_iter().map(str::to_owned) {
            if !words[2..].contains(&option) {
                words.push(option);
            }
        }
        words.extend(parts[2..].iter().map(|part| self.part(part)));
        Some(words.join(" "))
    }

    fn add_likely_options(&mut self, name: &str, graph: &GraphFacts, options: &mut Vec<&str>) {
        let is_simple = !graph.has_loop && !graph.has_repeat;
        let allows_loops = ["simple", "loopless", "ordered", "acyclic"]
            .iter()
            .all(|it| !options.contains(it));
        if is_simple && !options.contains(&"simple") && self.assume(name, "simple") {
            options.push("simple");
        } else if !graph.has_loop && allows_loops && self.assume(name, "loopless") {
            options.push("loopless");
        }
        let is_joined = ["connected", "reachable", "strongly-connected"]
            .iter()
            .any(|it| options.contains(it));
        if !is_joined && !graph.is_disconnected && self.assume(name, "connected") {
            options.push("connected");
            let is_directed = graph.has_both_ways || options.contains(&"directed");
            let reach = if is_directed {
                Reach::LargeSizes
            } else {
                Reach::Samples
            };
            if !graph.has_unreached
                && self.assume_up_to(reach, Assumption::Rule(name.to_owned(), "reachable"))
            {
                options.extend(["directed", "reachable"]);
            }
        }
    }

    fn is_likely_graph(&self, edges: Count, vertices: Column, graph: &GraphFacts) -> bool {
        if self.test_count == Some(vertices) || !self.names.contains_key(&vertices) {
            return false;
        }
        let has_own_count = matches!(edges, Count::Plus(column, 0) if column != vertices);
        // Pairs with `l <= r` are ranges if one has `l = r`. Beside `n` items they also are, unless
        // they make a connected graph.
        let are_ranges = !graph.has_descent
            && (graph.has_loop || (self.counting.contains(&vertices) && graph.is_disconnected));
        is_tree(edges, vertices, graph) || (has_own_count && graph.edges >= 2 && !are_ranges)
    }
}

fn is_tree(edges: Count, vertices: Column, graph: &GraphFacts) -> bool {
    edges == Count::Plus(vertices, -1) && !graph.is_disconnected
}
