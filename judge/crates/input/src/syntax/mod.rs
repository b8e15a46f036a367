//! A parsed format: plain data that every walker reads.
//!
//! A format is a list of [`Node`]s. Its fields are in one flat list, and a node refers to a field
//! by its position there, its *slot*:
//!
//! ```text
//! n:1..9         Field(0), EndLine
//! repeat n {     Repeat { count: Name(0), body: [
//!   s:[ab]{n}        Field(1), EndLine
//! }              ] }
//! ```
//!
//! Every field has one integer as its value, between its two bounds. A decimal's value is scaled to
//! its last place, a string's is its length, and a word's is its position in the list.

mod field;
mod formula;
mod graph;
mod loops;
mod polygon;

use judge_base::model::Constants;

pub use field::{Alphabet, Array, Field, FieldKind, Places, SortOrder, Trend};
pub use formula::{CompareOp, Condition, FieldBounds, Formula, MAX_SUMS, Quota, QuotaRule, Sum};
pub use graph::{Edge, Graph, GraphRules, MAX_VERTICES, TreeForm};
pub use loops::{Carry, LoopHeader, Repeat, Until};
pub use polygon::{MAX_COORDINATE, Polygon, PolygonRules, Vector, Winding};

use crate::expr::{FieldSlot, SlotTable};

/// A parsed input format.
#[derive(Debug, Clone)]
pub struct Format {
    pub(crate) nodes: Vec<Node>,
    /// Indexed by slot, which is the order of declaration.
    pub(crate) fields: Vec<Field>,
    pub(crate) sums: Vec<Sum>,
    pub(crate) quotas: Vec<Quota>,
    /// The fields of the `either` branches that a subtask's limits have removed.
    pub(crate) excluded_fields: Vec<FieldSlot>,
    /// The source text and its constants, which are parsed again to apply limits.
    pub(crate) text: String,
    pub(crate) constants: Constants,
}

impl Format {
    pub(crate) fn graphs(&self) -> impl Iterator<Item = &Graph> {
        self.all_nodes().into_iter().filter_map(|node| match node {
            Node::Graph(graph) => Some(graph),
            _ => None,
        })
    }

    /// Whether the format has a graph whose number of edges is a field.
    pub(crate) fn counts_edges(&self) -> bool {
        self.graphs().any(Graph::counts_edges)
    }

    /// The counts and the strings.
    pub(crate) fn sizes_and_strings(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.is_size_or_string())
    }

    /// The number of lines, if the field is all that each line of some repeat holds.
    pub(crate) fn rows_of_grid(&self, field: &Field) -> Option<&Formula> {
        self.all_nodes().into_iter().find_map(|node| match node {
            Node::Repeat(repeat) if is_line_of(&repeat.body, field) => Some(&repeat.header.count),
            _ => None,
        })
    }

    /// Whether the field is all that some branch of an `either` holds.
    pub(crate) fn is_whole_branch(&self, field: &Field) -> bool {
        self.all_nodes().iter().any(|node| match node {
            Node::Either(branches) => branches.iter().any(|it| is_line_of(&it.body, field)),
            _ => false,
        })
    }

    pub(crate) fn all_nodes(&self) -> Vec<&Node> {
        Node::all_in(&self.nodes)
    }

    /// The first number that follows the two vertices of an edge.
    pub(crate) fn weight_of(&self, graph: &Graph) -> Option<&Field> {
        graph.tail.iter().find_map(|node| match node {
            Node::Field(slot) if self.fields[*slot].is_plain_number() => Some(&self.fields[*slot]),
            _ => None,
        })
    }

    /// Whether the field's quotas start afresh with each string.
    pub(crate) fn counts_per_string(&self, field: &Field) -> bool {
        field.quotas.iter().any(|&id| self.quotas[id].is_per_string)
    }

    /// The value of a loop's index in its first round. Without an index, rounds count from 1.
    pub(crate) fn first_position(
        &self,
        header: &LoopHeader,
        values: &SlotTable<i128>,
    ) -> Option<i128> {
        match header.index {
            Some(slot) => self.fields[slot].bounds.low.expr.value(values),
            None => Some(1),
        }
    }
}

fn is_line_of(nodes: &[Node], field: &Field) -> bool {
    matches!(nodes, [Node::Field(slot), Node::EndLine] if *slot == field.slot)
}

/// One step in reading an input.
#[derive(Debug, Clone)]
pub enum Node {
    /// One value, or one whole array.
    Field(FieldSlot),
    EndLine,
    Where(Condition),
    Repeat(Repeat),
    /// Exactly one of the branches, known by its first word.
    Either(Vec<Branch>),
    Graph(Graph),
}

impl Node {
    /// These nodes and all within them, in the order of the text.
    pub fn all_in(nodes: &[Node]) -> Vec<&Node> {
        let mut all = Vec::new();
        for node in nodes {
            all.push(node);
            match node {
                Node::Repeat(repeat) => all.extend(Node::all_in(&repeat.body)),
                Node::Graph(graph) => all.extend(Node::all_in(&graph.tail)),
                Node::Either(branches) => {
                    for branch in branches {
                        all.extend(Node::all_in(&branch.body));
                    }
                }
                Node::Field(_) | Node::EndLine | Node::Where(_) => {}
            }
        }
        all
    }
}

/// One alternative of an `either`.
#[derive(Debug, Clone)]
pub struct Branch {
    /// The words that the branch may start with. No other branch starts with any of them.
    pub openers: Vec<String>,
    pub body: Vec<Node>,
}

impl Branch {
    /// The field that reads the branch's first word.
    pub fn opener(&self) -> Option<FieldSlot> {
        match self.body.first() {
            Some(Node::Field(slot)) => Some(*slot),
            _ => None,
        }
    }
}
