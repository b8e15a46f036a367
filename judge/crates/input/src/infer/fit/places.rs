//! Lists the places of a structure that a statement's variables can stand for, in the order of
//! reading.

use crate::infer::facts::{ColumnFacts, Observations};
use crate::infer::stated::PlaceId;
use crate::infer::structure::{
    Column, Count, LinePart, RepeatEnd, StructureItem, counting_columns,
};

/// A column, or one value after one tag.
pub struct Place<'a> {
    pub id: PlaceId,
    pub facts: &'a ColumnFacts,
    /// Places with the same number share a line of the input.
    pub line: usize,
    /// The repeats around it, outermost first, each known by its first column.
    pub repeats: Vec<Column>,
    /// The format declares it as an array. A repeat of one integer is an array too, and is then not
    /// among the `repeats`.
    pub is_array: bool,
    /// It is an array whose values share a line.
    pub is_row: bool,
    /// The length of the array, or else the number of rounds of the innermost repeat.
    pub count: Option<Count>,
    /// The columns that say how many values it has, outermost first.
    pub counted_by: Vec<Column>,
    /// The counts that those columns are in.
    pub counts: Vec<Count>,
    pub is_size: bool,
    /// It holds one end of an edge, and the edges make a tree in every sample.
    pub is_in_tree: bool,
    /// It opens rows of edges, of which some sample has one in both directions.
    pub has_both_ways: bool,
}

impl Place<'_> {
    pub fn column(&self) -> Column {
        self.id.0
    }

    pub fn tag(&self) -> Option<&str> {
        self.id.1.as_deref()
    }

    pub fn is_repeated(&self) -> bool {
        self.is_array || !self.repeats.is_empty()
    }

    /// Whether it has `n-1` values, as the edges or the parents of a tree do.
    pub fn is_one_short(&self) -> bool {
        matches!(self.count, Some(Count::Plus(_, -1)))
    }

    /// Whether it is the first value in each round of a repeat.
    pub fn opens_row(&self) -> bool {
        self.repeats.last() == Some(&self.column())
    }

    /// Whether the format may name the earlier place here.
    pub fn sees(&self, earlier: &Place) -> bool {
        self.repeats.starts_with(&earlier.repeats)
            && (earlier.tag().is_none() || earlier.tag() == self.tag())
    }
}

pub fn places<'a>(structure: &[StructureItem], observations: &'a Observations) -> Vec<Place<'a>> {
    let mut lister = PlaceLister {
        observations,
        sizes: counting_columns(structure),
        open: Vec::new(),
        line: 0,
        places: Vec::new(),
    };
    lister.block(structure);
    lister.places
}

struct PlaceLister<'a> {
    observations: &'a Observations,
    sizes: Vec<Column>,
    /// The first column and the count of each repeat around the current line.
    open: Vec<(Column, Option<Count>)>,
    line: usize,
    places: Vec<Place<'a>>,
}

impl<'a> PlaceLister<'a> {
    fn block(&mut self, items: &[StructureItem]) {
        for item in items {
            self.line += 1;
            match item {
                StructureItem::Line(parts) => parts.iter().for_each(|part| self.part(part)),
                StructureItem::Tagged(column) => self.tagged(*column),
                StructureItem::Repeat(end, body) => self.repeat(end, body),
            }
        }
    }

    fn repeat(&mut self, end: &RepeatEnd, body: &[StructureItem]) {
        let count = end.count();
        if let (Some(count), [StructureItem::Line(parts)]) = (count, body)
            && let [LinePart::Value(column)] = parts[..]
            && let Some(facts) = self.observations.columns.get(&column)
            && facts.is_integer()
        {
            self.part(&LinePart::Array(column, count));
            if let Some(place) = self.places.last_mut() {
                place.is_row = false;
            }
            return;
        }
        if let Some(first) = StructureItem::first_column(body) {
            self.open.push((first, count));
            self.block(body);
            self.open.pop();
        }
    }

    fn part(&mut self, part: &LinePart) {
        let Some(facts) = self.observations.columns.get(&part.column()) else {
            return;
        };
        let mut place = self.place((part.column(), None), facts);
        match part {
            LinePart::Array(_, count) => {
                (place.is_array, place.is_row) = (true, true);
                place.count = Some(*count);
                place.counted_by.extend(count.columns());
                place.counts.push(*count);
            }
            LinePart::List(column, _) => {
                place.repeats.push(*column);
                place.count = None;
            }
            LinePart::Value(column) => place.is_size = self.sizes.contains(column),
            LinePart::Text(_) => {}
        }
        self.places.push(place);
    }

    fn tagged(&mut self, first: Column) {
        for (tag, row) in self.observations.tagged.get(&first).into_iter().flatten() {
            self.line += 1;
            for (facts, column) in row.iter().zip(first..) {
                self.places
                    .push(self.place((column, Some(tag.clone())), facts));
            }
        }
    }

    fn place(&self, id: PlaceId, facts: &'a ColumnFacts) -> Place<'a> {
        let counts = self.open.iter().filter_map(|(_, count)| *count);
        let is_in_tree = self.open.last().is_some_and(|&(first, count)| {
            let mut graphs = self.observations.graphs.get(&first).into_iter().flatten();
            id.0 < first + 2
                && graphs.any(|(way, graph)| {
                    count == Some(Count::Plus(way.count, -1)) && !graph.is_disconnected
                })
        });
        let mut graphs = self.observations.graphs.get(&id.0).into_iter().flatten();
        Place {
            has_both_ways: graphs.any(|(_, graph)| graph.has_both_ways),
            id,
            is_in_tree,
            facts,
            line: self.line,
            repeats: self.open.iter().map(|(first, _)| *first).collect(),
            is_array: false,
            is_row: false,
            count: self.open.last().and_then(|(_, count)| *count),
            counted_by: counts.clone().flat_map(Count::columns).collect(),
            counts: counts.collect(),
            is_size: false,
        }
    }
}
