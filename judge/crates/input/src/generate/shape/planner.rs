//! The changes to a plan that the hard families are made of. Each returns whether the format had
//! anything for it to change. Stored cases depend on them, as they do on the table in `family`.

use super::{DrawPlan, DrawStyle, Shape, is_size};
use crate::expr::{Expr, FieldSlot};
use crate::generate::graph::TreeShape;
use crate::generate::hard::{HardGraph, HashTable, Sequence};
use crate::random::{Distribution, Rng};
use crate::syntax::{Field, FieldKind, Format, Node, SortOrder};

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
            let value = if is_size(field) {
                Distribution::High
            } else {
                Distribution::Uniform
            };
            DrawStyle::plain(value, Distribution::Uniform)
        };
        let styles = format.fields.iter().map(style).collect();
        let plan = DrawPlan::of(shape, styles, true);
        let mut planner = Planner { format, plan, rng };
        planner.sum_sharers(Distribution::One);
        planner
    }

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
    pub fn sum_sharers(&mut self, distribution: Distribution) -> bool {
        let slots = sum_sharers(self.format);
        self.restyle(
            |field| slots.contains(&field.slot),
            |style| style.value = distribution,
        )
    }

    /// Of rows that share a sum and are no test cases, the first take as much as they can.
    pub fn long_lists(&mut self) -> bool {
        let has_lists = counts_of_summed(self.format).len() > sum_sharers(self.format).len();
        self.plan.shares_evenly = !has_lists;
        has_lists
    }

    /// The first size is about the root of its bound: a square grid, a dense graph, middling tests.
    pub fn square(&mut self) -> bool {
        let sizes = Vec::from_iter(self.format.fields.iter().filter(|field| is_size(field)));
        let [first, _, ..] = sizes[..] else {
            return false;
        };
        // Within test cases, the grid or the graph starts at the second size.
        let is_in_tests = sizes.len() > 2 && sum_sharers(self.format).contains(&first.slot);
        let slot = sizes[usize::from(is_in_tests)].slot;
        self.plan.styles[slot].value = Distribution::Root;
        true
    }

    /// Code for grids often assumes a second column.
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
        self.restyle(
            |field| field.kind.is_text(),
            |style| style.letter = distribution,
        ) | has_numbers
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
        self.letters(sequence) | has_values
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
        has_parents
            || self
                .format
                .all_nodes()
                .iter()
                .any(|node| matches!(node, Node::Graph(_)))
    }

    /// A tree has one path to each vertex, so only other graphs suit.
    pub fn graph(&mut self, kind: HardGraph) -> bool {
        self.plan.graph = Some(kind);
        let graphs = self
            .format
            .all_nodes()
            .into_iter()
            .filter_map(|node| match node {
                Node::Graph(graph) if matches!(graph.edge_count.expr, Expr::Name(_)) => Some(graph),
                _ => None,
            });
        let graphs = Vec::from_iter(graphs.filter(|graph| kind.suits(graph.rules)));
        // A spanning tree alone has one path to each vertex, so fewer vertices must leave edges over.
        for graph in graphs
            .iter()
            .filter(|it| it.rules.connected || it.rules.has_source())
        {
            let highest = |count: &Expr| match count {
                Expr::Name(slot) => Some((*slot, self.format.fields[*slot].range.high)),
                _ => None,
            };
            if let Some((slot, vertices)) = highest(&graph.vertex_count.expr)
                && highest(&graph.edge_count.expr)
                    .is_some_and(|(_, edges)| edges / 3 < vertices / 2)
            {
                self.plan.styles[slot].value = Distribution::Middle;
            }
        }
        let weights = Vec::from_iter(
            graphs
                .iter()
                .filter_map(|graph| self.format.weight_of(graph)),
        );
        // The graph is hard from its first vertex, so a given start is there and a goal is far away.
        let counts = Vec::from_iter(
            graphs
                .iter()
                .flat_map(|graph| graph.vertex_count.expr.slots()),
        );
        let repeated = repeated_slots(self.format);
        let is_vertex = |field: &&Field| {
            let is_bounded = field
                .bounds
                .high
                .expr
                .slots()
                .iter()
                .any(|slot| counts.contains(slot));
            is_data(field) && is_bounded && !repeated.contains(&field.slot)
        };
        let vertices = self.format.fields.iter().filter(is_vertex);
        for (field, end) in vertices.zip([Distribution::Low, Distribution::High]) {
            self.plan.styles[field.slot].value = end;
        }
        self.restyle(
            |field| weights.iter().any(|weight| weight.slot == field.slot),
            |style| style.sequence = Some(Sequence::EdgeWeights),
        )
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

    /// Trial division is slowest on primes, and a round bound such as 1e9 is quickest.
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
    is_chosen && !is_size(field) && !field.bounds.is_exact()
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

/// The sizes that count test cases which share a sum. One that bounds other values, as the `n` of
/// `n` lists of vertices does, counts no test cases.
fn sum_sharers(format: &Format) -> Vec<FieldSlot> {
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
