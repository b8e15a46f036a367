//! The changes to a plan that the hard families are made of. Each returns whether the format had
//! anything for it to change. Stored cases depend on them, as they do on the table in `family`.

use super::{DrawPlan, DrawStyle, Shape, counts_as_size};
use crate::expr::{Expr, FieldSlot};
use crate::generate::graph::TreeShape;
use crate::generate::hard::{HardGraph, HashTable, Sequence};
use crate::random::{Distribution, Rng};
use crate::syntax::{Field, FieldKind, Format, Graph, Node, SortOrder};

/// A hash table needs about this many keys in one place to become slow.
const MANY_KEYS: i128 = 2000;

pub struct Planner<'a> {
    format: &'a Format,
    pub plan: DrawPlan,
    rng: &'a mut Rng,
}

impl<'a> Planner<'a> {
    pub fn new(shape: Shape, format: &'a Format, rng: &'a mut Rng) -> Self {
        let style = |field: &Field| {
            let value = if counts_as_size(field) {
                Distribution::High
            } else {
                Distribution::Uniform
            };
            DrawStyle::plain(value, Distribution::Uniform)
        };
        let styles = format.fields.iter().map(style).collect();
        let plan = DrawPlan::of(shape, styles, true);
        let mut planner = Planner { format, plan, rng };
        planner.set_test_counts(Distribution::One);
        planner
    }

    /// Changes the style of each wanted field, and returns whether there was any.
    fn restyle(
        &mut self,
        is_wanted: impl Fn(&Field) -> bool,
        change: impl Fn(&mut DrawStyle),
    ) -> bool {
        let wanted = Vec::from_iter(self.format.fields.iter().filter(|field| is_wanted(field)));
        for field in &wanted {
            change(&mut self.plan.styles[field.slot]);
        }
        !wanted.is_empty()
    }

    /// Sets the counts of rounds that share a sum, as `t` is under `sum n`.
    pub fn set_test_counts(&mut self, distribution: Distribution) -> bool {
        let slots = test_counts(self.format);
        self.restyle(
            |field| slots.contains(&field.slot),
            |style| style.value = distribution,
        )
    }

    /// Where lists share a sum and are not test cases, the first lists take all that they can.
    pub fn long_lists(&mut self) -> bool {
        let has_lists = counts_of_summed(self.format).len() > test_counts(self.format).len();
        self.plan.shares_evenly = !has_lists;
        has_lists
    }

    /// Puts the first size near the root of its bound. That gives a square grid, a dense graph, or
    /// as many test cases as each has items.
    pub fn square(&mut self) -> bool {
        let sizes = Vec::from_iter(
            self.format
                .fields
                .iter()
                .filter(|field| counts_as_size(field)),
        );
        let [first, second, ..] = sizes[..] else {
            return false;
        };
        // Within test cases, the grid or the graph starts at the second size.
        let is_in_tests = sizes.len() > 2 && test_counts(self.format).contains(&first.slot);
        let slot = if is_in_tests { second.slot } else { first.slot };
        self.plan.styles[slot].value = Distribution::Root;
        true
    }

    /// Makes grids as narrow as they can be, since code for grids often assumes a second column.
    pub fn one_column(&mut self) -> bool {
        let format = self.format;
        let width_of = |field: &Field| {
            let (rows, columns) = (format.rows_of_grid(field)?, field.row_length());
            let is_row = field.array.is_some() || field.kind.is_text();
            (is_row && columns.expr != rows.expr).then(|| columns.expr.slots())
        };
        let widths = Vec::from_iter(format.fields.iter().filter_map(width_of).flatten());
        self.restyle(
            |field| widths.contains(&field.slot),
            |style| style.value = Distribution::One,
        )
    }

    pub fn all_values(&mut self, distribution: Distribution) -> bool {
        // Queries of only one kind mostly ask nothing or change nothing, so words stay random.
        let has_numbers = self.restyle(
            |field| is_data(field) && field.kind.is_number() && !is_query_kind(field),
            |style| style.value = distribution,
        );
        let has_strings = self.restyle(
            |field| field.kind.is_text(),
            |style| style.letter = distribution,
        );
        has_numbers || has_strings
    }

    pub fn equal_values(&mut self) -> bool {
        let salt = self.rng.bits();
        let is_suited = self.all_values(Distribution::Few { salt, count: 1 });
        // A map without walls is the one that takes longest to search.
        for field in &self.format.fields {
            if let FieldKind::Text(alphabet) = &field.kind
                && let Some(rank) = alphabet.rank(b'.')
            {
                self.plan.styles[field.slot].letter = Distribution::Nth(rank as i128);
            }
        }
        is_suited
    }

    pub fn periodic_values(&mut self) -> bool {
        let period = self.rng.among(&[2, 2, 3]);
        self.sequence(Sequence::Periodic(period))
    }

    pub fn sequence(&mut self, sequence: Sequence) -> bool {
        let order = match sequence {
            Sequence::Rising => Some(SortOrder::Ascending),
            Sequence::Falling => Some(SortOrder::Descending),
            _ => None,
        };
        let repeated = repeated_slots(self.format);
        let has_values = self.restyle(
            |field| is_data(field) && repeated.contains(&field.slot) && !is_query_kind(field),
            |style| (style.sequence, style.order) = (Some(sequence), order),
        );
        let has_strings = self.letters(sequence);
        has_values || has_strings
    }

    pub fn letters(&mut self, sequence: Sequence) -> bool {
        self.restyle(
            |field| field.kind.is_text() && field.range.high > 2,
            |style| style.letter_sequence = Some(sequence),
        )
    }

    /// `l:1..n r:l..n` covers nearly everything, and any other index is near the end.
    pub fn long_ranges(&mut self) -> bool {
        let fields = &self.format.fields;
        let is_index = |field: &Field| is_data(field) && !field.bounds.high.expr.is_constant();
        let is_start = |field: &Field| {
            let starts = |other: &Field| other.bounds.low.expr.uses(field.slot);
            is_data(field) && fields.iter().any(starts)
        };
        let is_end = |field: &Field| is_data(field) && !field.bounds.low.expr.is_constant();
        let has_ends = self.restyle(
            |field| is_index(field) || is_end(field),
            |style| style.value = Distribution::Top,
        );
        self.restyle(is_start, |style| style.value = Distribution::Bottom);
        has_ends
    }

    pub fn tree(&mut self, shape: TreeShape) -> bool {
        self.plan.tree = Some(shape);
        let fields = &self.format.fields;
        let is_parent = |field: &Field| {
            let is_position = |slot: &FieldSlot| matches!(fields[*slot].kind, FieldKind::Index);
            is_data(field) && field.bounds.high.expr.slots().iter().any(is_position)
        };
        let has_parents = self.restyle(is_parent, |style| match shape {
            TreeShape::Path => style.value = Distribution::High,
            TreeShape::Star => style.value = Distribution::Low,
            TreeShape::Binary => style.value = Distribution::Middle,
            TreeShape::TwoPaths => style.sequence = Some(Sequence::TwoPaths),
            _ => style.sequence = Some(Sequence::Caterpillar),
        });
        has_parents || self.format.graphs().next().is_some()
    }

    /// A tree has one path to each vertex, so only other graphs suit.
    pub fn graph(&mut self, kind: HardGraph) -> bool {
        self.plan.graph = Some(kind);
        let format = self.format;
        let suits = |graph: &&Graph| graph.counts_edges() && kind.suits(graph.rules);
        let graphs = Vec::from_iter(format.graphs().filter(suits));
        for graph in &graphs {
            self.leave_spare_edges(graph);
        }
        self.place_start_and_goal(&graphs);
        let weights = graphs.iter().filter_map(|graph| format.weight_of(graph));
        let weights = Vec::from_iter(weights.map(|weight| weight.slot));
        self.restyle(
            |field| weights.contains(&field.slot),
            |style| style.sequence = Some(Sequence::EdgeWeights),
        )
    }

    /// Halves the number of vertices if a spanning tree would take most of the edges.
    fn leave_spare_edges(&mut self, graph: &Graph) {
        let counts = (&graph.vertex_count.expr, &graph.edge_count.expr);
        let (&Expr::Name(vertices), &Expr::Name(edges)) = counts else {
            return;
        };
        let highest = |slot: FieldSlot| self.format.fields[slot].range.high;
        let needs_tree = graph.rules.connected || graph.rules.has_source();
        if needs_tree && highest(edges) / 3 < highest(vertices) / 2 {
            self.plan.styles[vertices].value = Distribution::Middle;
        }
    }

    /// A hard graph is hard from its first vertex. So of the single values that name a vertex, one
    /// becomes the first vertex, and the next one the last.
    fn place_start_and_goal(&mut self, graphs: &[&Graph]) {
        let counts = graphs.iter().map(|graph| &graph.vertex_count.expr);
        let counts = Vec::from_iter(counts.flat_map(Expr::slots));
        let repeated = repeated_slots(self.format);
        let is_vertex = |field: &&Field| {
            let is_bounded = counts.iter().any(|&slot| field.bounds.high.expr.uses(slot));
            is_data(field) && is_bounded && !repeated.contains(&field.slot)
        };
        let vertices = self.format.fields.iter().filter(is_vertex);
        for (field, end) in vertices.zip([Distribution::Low, Distribution::High]) {
            self.plan.styles[field.slot].value = end;
        }
    }

    pub fn collisions(&mut self, table: HashTable) -> bool {
        let (format, repeated) = (self.format, repeated_slots(self.format));
        let is_long = |field: &Field| field.is_size && field.range.high >= MANY_KEYS;
        let can_be_key = |field: &Field| {
            is_data(field)
                && field.kind.is_integer()
                && repeated.contains(&field.slot)
                && field.range.high >= table.least_useful_key()
        };
        format.fields.iter().any(is_long)
            && self.restyle(can_be_key, |style| {
                style.sequence = Some(Sequence::Collisions(table))
            })
    }

    /// Makes integers prime. Trial division is slowest on primes, and quick on a bound such as 1e9.
    pub fn primes(&mut self) -> bool {
        self.restyle(
            |field| is_data(field) && field.kind.is_integer() && field.range.high >= 1000,
            |style| style.sequence = Some(Sequence::Primes),
        )
    }
}

/// Whether the field is a value that the generator is free to choose, and no size.
pub fn is_data(field: &Field) -> bool {
    let is_chosen = field.kind.is_number() || matches!(field.kind, FieldKind::Word(_));
    is_chosen && !counts_as_size(field) && !field.bounds.is_exact()
}

/// Whether the field is a word, or a number such as `type:1..3`, that says what a row means.
fn is_query_kind(field: &Field) -> bool {
    matches!(field.kind, FieldKind::Word(_)) || (field.array.is_none() && field.range.size() <= 4)
}

/// The slots of the fields within these nodes, at any depth.
fn slots_in(nodes: &[Node]) -> Vec<FieldSlot> {
    let slot = |node: &Node| match node {
        Node::Field(slot) => Some(*slot),
        _ => None,
    };
    Node::all_in(nodes).into_iter().filter_map(slot).collect()
}

/// The fields that have many values: arrays, and whatever lies within a repeat or on an edge.
fn repeated_slots(format: &Format) -> Vec<FieldSlot> {
    let is_single = |slot: &FieldSlot| {
        let is_this = |node: &Node| matches!(node, Node::Field(top) if top == slot);
        format.fields[*slot].array.is_none() && format.nodes.iter().any(is_this)
    };
    let mut slots = slots_in(&format.nodes);
    slots.retain(|slot| !is_single(slot));
    slots
}

/// The sizes that count test cases which share a sum. A size that bounds other values is not one of
/// them: in `n` lists of vertices, `n` counts vertices.
fn test_counts(format: &Format) -> Vec<FieldSlot> {
    let data = format.fields.iter().filter(|field| is_data(field));
    let bounding = Vec::from_iter(data.flat_map(|field| field.bounds.high.expr.slots()));
    let mut slots = counts_of_summed(format);
    slots.retain(|slot| !bounding.contains(slot));
    slots
}

/// The sizes that count rounds whose own sizes share a sum.
fn counts_of_summed(format: &Format) -> Vec<FieldSlot> {
    let is_summed_size = |slot: &FieldSlot| {
        let field = &format.fields[*slot];
        field.is_size_or_string() && !field.sums.is_empty()
    };
    let mut slots = Vec::new();
    for node in &format.nodes {
        match node {
            Node::Repeat(repeat) if slots_in(&repeat.body).iter().any(is_summed_size) => {
                slots.extend(repeat.header.count.expr.slots());
            }
            Node::Field(slot) if is_summed_size(slot) => {
                let array = format.fields[*slot].array.iter();
                slots.extend(array.flat_map(|array| array.header.count.expr.slots()));
            }
            _ => {}
        }
    }
    slots
}
