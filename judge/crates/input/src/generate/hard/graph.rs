//! Weighted graphs on which careless searches for shortest paths from the first vertex are slow.
//!
//! Every edge is built from a lower vertex to a higher one and no edge twice, so the graphs are
//! simple and acyclic. If they must be connected or have paths, the first vertex reaches all others.
//! Only a strongly connected one has an edge back, from the last vertex to the first.

use crate::expr::Interval;
use crate::random::Rng;
use crate::syntax::{Edge, GraphRules};

/// How far the shortcuts in the graph for SPFA jump, at least.
const SHORTCUT_LENGTH: u32 = 10;
/// One vertex in this many of that graph is a far leaf.
const VERTICES_PER_FAR_LEAF: u32 = 16;
/// A shortcut exceeds the lowest weight by up to the root of the highest, or this if it is more.
const HEAVY_SHORTCUT: i128 = 1000;

#[derive(Clone, Copy)]
pub enum HardGraph {
    /// A light path with heavy shortcuts. SPFA and Bellman-Ford reach each vertex by the shortcuts
    /// first, and then correct its distance again and again. Far leaves of the first vertex raise
    /// the queue's mean distance, so that putting large labels last does not help.
    Spfa,
    /// A vertex with many edges, whose distance is lowered many times. Dijkstra's algorithm goes
    /// through those edges each time, unless it skips the queue's stale entries.
    Dijkstra,
}

/// Edges with their weights, from a lower vertex to a higher one.
struct WeightedEdges {
    list: Vec<(Edge, i128)>,
    /// How many edges the graph must have.
    count: usize,
}

impl HardGraph {
    pub fn suits(self, rules: GraphRules) -> bool {
        rules.form.is_none() && (matches!(self, HardGraph::Spfa) || !rules.strongly_connected)
    }

    /// Exactly `count` edges and their weights, or `None` if the sizes leave no room for the form.
    pub fn build(
        self,
        vertices: u32,
        count: usize,
        rules: GraphRules,
        weights: Interval,
        rng: &mut Rng,
    ) -> Option<(Vec<Edge>, Vec<i128>)> {
        let weights = weights.at_least(1)?;
        // Without the need to reach every vertex, it is better to have two edges for each.
        let used = if rules.connected || rules.has_source() {
            vertices
        } else {
            vertices.min(count as u32 / 2)
        };
        if used < 4
            || rules.fewest_edges(used.into()) > count as i128
            || used as usize > count + 1
            || !self.suits(rules)
        {
            return None;
        }
        let mut edges = WeightedEdges {
            list: Vec::with_capacity(count),
            count,
        };
        match self {
            HardGraph::Spfa => edges.defeat_spfa(used, rules, weights, rng),
            HardGraph::Dijkstra => edges.defeat_dijkstra(used, weights),
        }
        if edges.list.len() != count {
            return None;
        }
        // SPFA is quick if it meets the edges in their natural order.
        rng.shuffle(&mut edges.list);
        Some(edges.list.into_iter().unzip())
    }
}

impl WeightedEdges {
    fn lacking(&self) -> usize {
        self.count.saturating_sub(self.list.len())
    }

    /// The vertices before `start` are the first one and its far leaves. The others form the path,
    /// so that the last vertex, which is often the goal, is at its end.
    fn defeat_spfa(&mut self, vertices: u32, rules: GraphRules, weights: Interval, rng: &mut Rng) {
        let Interval { low, high } = weights;
        let mut start = 1 + vertices / VERTICES_PER_FAR_LEAF;
        if rules.strongly_connected {
            start = 1;
            self.list.push(((vertices - 1, 0), high));
        }
        self.list.extend((1..start).map(|leaf| ((0, leaf), high)));
        self.list.push(((0, start), low));
        self.add_jumps(start..vertices, [1], || low);

        let lengths = (SHORTCUT_LENGTH..vertices).chain(2..SHORTCUT_LENGTH);
        let heaviest = low + high.isqrt().max(HEAVY_SHORTCUT);
        let shortcuts = Interval::between(low, heaviest.min(high));
        self.add_jumps(start..vertices, lengths, || rng.within(shortcuts));

        // Only a nearly complete graph needs these too.
        let pairs = (0..start).flat_map(|from| (from + 1..vertices).map(move |to| (from, to)));
        let unused = pairs.filter(|&(from, to)| from > 0 || to > start);
        let rest = unused.take(self.lacking());
        self.list.extend(rest.map(|edge| (edge, high)));
    }

    /// Several ways of two edges lead from the first vertex to a hub, and each is found after a
    /// longer one. The hub has an edge to every later vertex.
    fn defeat_dijkstra(&mut self, vertices: u32, weights: Interval) {
        let Interval { low, high } = weights;
        let spare = (self.count as u32 + 2).saturating_sub(vertices);
        let most_ways = i128::from(spare.min(vertices / 2 - 1));
        let ways = most_ways.min(weights.size() / 2).max(1);
        let hub = ways as u32 + 1;
        for way in 1..hub {
            let step = i128::from(way) - 1;
            self.list.push(((0, way), low + step));
            self.list.push(((way, hub), low + 2 * (ways - 1 - step)));
        }
        let leaves = hub + 1..vertices;
        self.list
            .extend(leaves.clone().map(|leaf| ((hub, leaf), high)));
        self.add_jumps(leaves, 1..vertices, || high);
        self.add_jumps(1..hub, 1..hub, || high);
    }

    /// Joins all vertices in the range that lie one of these lengths apart, while edges are lacking.
    fn add_jumps(
        &mut self,
        vertices: std::ops::Range<u32>,
        lengths: impl IntoIterator<Item = u32>,
        mut weight: impl FnMut() -> i128,
    ) {
        let jumps = lengths.into_iter().flat_map(|length| {
            (vertices.start..vertices.end.saturating_sub(length))
                .map(move |from| (from, from + length))
        });
        let jumps = jumps.take(self.lacking());
        self.list.extend(jumps.map(|edge| (edge, weight())));
    }
}
