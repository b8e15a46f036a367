//! Writes a recorded input again with one edit, mending what the edit upsets: values move into
//! their new bounds, and whatever a size counts is cut or repeated to match.
//!
//! The result is usually valid, not always; sums and conditions are left to the validator.

mod edit;
mod field;
mod graph;

pub use edit::{Cut, Edit, is_plain_number};

use super::table::{Slot, Table};
use crate::Format;
use crate::expr::Expr;
use crate::record::Record;
use crate::syntax::{Extent, Graph, Node};
use crate::writer::Writer;

/// An edit may make an input this long, unless it is longer already.
const MAX_GROWN_BYTES: usize = 8 << 20;

/// How far each part of the record has been read.
#[derive(Clone)]
struct Place {
    values: Vec<usize>,
    letters: Vec<usize>,
    branches: usize,
    edges: usize,
}

/// An edge count to write instead of the recorded one.
struct Recount {
    slot: Slot,
    occurrence: usize,
    edges: i128,
}

struct Replay<'a> {
    format: &'a Format,
    record: &'a Record,
    edit: &'a Edit,
    /// By slot: the latest value as recorded, and as rewritten.
    old: Table<i128>,
    new: Table<i128>,
    read: Place,
    /// Known from the first pass, and found in this one.
    recounts: &'a [Recount],
    found_recounts: Vec<Recount>,
    out: Writer,
}

/// `None` if the edit calls for data that the record does not have.
pub fn replay(format: &Format, record: &Record, edit: &Edit) -> Option<Vec<u8>> {
    let pass = |recounts: &[Recount]| {
        let slots = format.fields.len();
        let mut replay = Replay {
            format,
            record,
            edit,
            old: (0..slots).map(|_| 0).collect(),
            new: (0..slots).map(|_| 0).collect(),
            read: Place {
                values: vec![0; slots],
                letters: vec![0; slots],
                branches: 0,
                edges: 0,
            },
            recounts,
            found_recounts: Vec::new(),
            out: Writer::default(),
        };
        replay.block(&format.nodes, true)?;
        Some((replay.out.bytes, replay.found_recounts))
    };
    // How many edges outlive their vertices is known only after their count has been written.
    let (bytes, mut recounts) = pass(&[])?;
    if recounts.is_empty() {
        return Some(bytes);
    }
    recounts.sort_by_key(|recount| (recount.slot, recount.occurrence));
    Some(pass(&recounts)?.0)
}

impl Replay<'_> {
    /// A block that is not `kept` is read past, and writes nothing.
    fn block(&mut self, nodes: &[Node], kept: bool) -> Option<()> {
        for node in nodes {
            match node {
                Node::Field(slot) => self.field(&self.format.fields[*slot], kept)?,
                Node::EndLine if kept => self.out.end_line(),
                Node::EndLine | Node::Where(_) => {}
                Node::Repeat(repeat) => {
                    self.rounds(&repeat.extent, kept, |this, kept| {
                        this.block(&repeat.body, kept)
                    })?;
                }
                Node::Either(branches) => {
                    let taken = *self.record.branches.get(self.read.branches)?;
                    self.read.branches += 1;
                    self.block(&branches[taken].body, kept)?;
                }
                Node::Graph(graph) => self.graph(graph, kept)?,
            }
        }
        Some(())
    }

    /// A count as recorded and as rewritten.
    fn counts(&self, count: &Expr, kept: bool) -> Option<(usize, usize)> {
        let value = |values| usize::try_from(count.value(values)?).ok();
        Some((value(&self.old)?, if kept { value(&self.new)? } else { 0 }))
    }

    fn rounds(
        &mut self,
        extent: &Extent,
        kept: bool,
        mut round: impl FnMut(&mut Self, bool) -> Option<()>,
    ) -> Option<()> {
        let (old_count, new_count) = self.counts(&extent.count.expr, kept)?;
        let old_first = extent.first(&self.format.fields, &self.old)?;
        let mut new_position = if kept {
            extent.first(&self.format.fields, &self.new)?
        } else {
            0
        };
        let copies = self.edit.copies(
            old_count,
            new_count,
            usize::try_from(old_first - 1).unwrap_or(0),
        )?;
        extent.begin(&mut self.old)?;
        if kept {
            extent.begin(&mut self.new)?;
        }
        for done in 0..old_count {
            let copies = copies(done);
            let start = (copies > 1).then(|| self.read.clone());
            for _ in 0..copies.max(1) {
                if let Some(start) = &start {
                    self.read.clone_from(start);
                }
                if let Some(index) = extent.index {
                    self.old[index] = old_first + done as i128;
                    self.new[index] = new_position;
                }
                round(self, copies > 0)?;
                if copies > 0 {
                    extent.carry(&mut self.new);
                    new_position += 1;
                }
                if copies > 1 && self.out.bytes.len() > MAX_GROWN_BYTES {
                    return None;
                }
            }
            extent.carry(&mut self.old);
        }
        Some(())
    }

    fn graph(&mut self, graph: &Graph, kept: bool) -> Option<()> {
        let (old_vertices, vertices) = self.counts(&graph.vertices.expr, kept)?;
        let (old_count, count) = self.counts(&graph.edges.expr, kept)?;
        let recorded = self
            .record
            .edges
            .get(self.read.edges..self.read.edges + old_count)?;
        self.read.edges += old_count;
        if recorded
            .iter()
            .any(|&(from, to)| from.max(to) as usize >= old_vertices)
        {
            return None;
        }
        let removed = self.edit.dropped(old_vertices, vertices, 0)?;
        let removed = removed.start as u32..removed.end as u32;
        let reroutes = matches!(self.edit, Edit::Cut(cut) if cut.renumbers);
        let mut edges = graph::remove_vertices(
            recorded,
            old_vertices as u32,
            removed,
            graph.rules,
            reroutes,
        );
        let left = edges.iter().flatten().count();
        match graph.edges.expr {
            Expr::Name(slot) if left < count => {
                let occurrence = self.read.values[slot].checked_sub(1)?;
                self.found_recounts.push(Recount {
                    slot,
                    occurrence,
                    edges: left as i128,
                });
            }
            _ if left == count => {}
            _ => {
                let surplus = self.edit.dropped(left, count, 0)?;
                graph::remove_edges(
                    &mut edges,
                    vertices as u32,
                    surplus.start,
                    surplus.len(),
                    graph.rules,
                )?;
            }
        }
        for edge in edges {
            if let Some(edge) = edge {
                self.out.edge(edge, graph.rules);
            }
            self.block(&graph.tail, edge.is_some())?;
        }
        Some(())
    }
}
