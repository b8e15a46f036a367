//! Decides which rows are edges, and which options their graph has.

use super::places::Place;
use super::ranges::{Ranges, Side};
use super::rule::Rule;
use crate::infer::facts::VertexNumbering;
use crate::infer::stated::{Stated, StatedBound, StatedEdges};
use crate::infer::structure::Count;
use crate::statement::{Sign, Term};

/// These only say that there is a graph, and of which sort.
pub const HINTS: [&str; 3] = ["", "directed", "undirected"];

/// Returns `None` if a graph is promised something, and the input has none.
pub fn add(ranges: &Ranges, stated: &mut Stated) -> Option<()> {
    let said = |option| ranges.rules.contains(&Rule::Graph(option));
    let mut promises = Vec::from_iter(ranges.rules.iter().filter_map(|rule| match rule {
        Rule::Graph(option) if !HINTS.contains(option) => Some(*option),
        _ => None,
    }));
    let mut is_directed = said("directed") && !said("undirected");
    for (at, pair) in ranges.fields.0.windows(2).enumerate() {
        let (from, to) = (&pair[0].place, &pair[1].place);
        let is_single = |place: &Place| !place.is_array && place.facts.is_integer();
        let opens_row = from.opens_row() && from.tag().is_none();
        if !opens_row || from.line != to.line || !is_single(from) || !is_single(to) {
            continue;
        }
        let rows = stated.rows.entry(from.column()).or_default();
        let options = pair_options(ranges, at, said("") || !promises.is_empty());
        rows.edges = match options {
            Some(_) => numbering(ranges, at),
            None => StatedEdges::No,
        };
        if rows.edges == StatedEdges::No {
            continue;
        }
        rows.graph_options = options.unwrap_or_default();
        // The promises are about the first graph. Later pairs are mostly queries.
        if std::mem::take(&mut is_directed) {
            rows.graph_options.push("directed");
        }
        let is_directed = rows.graph_options.contains(&"directed");
        if promises.contains(&"linked") {
            // A lone vertex has no edge.
            let StatedEdges::Yes(VertexNumbering { count, .. }) = rows.edges else {
                return None;
            };
            let name = &ranges.fields.0[ranges.fields.in_column(count)?].name;
            let Some(StatedBound::Constant(least)) = &mut stated.fields.get_mut(name)?.low else {
                return None;
            };
            *least = (*least).max(2);
        }
        for promise in promises.drain(..) {
            rows.graph_options.push(match promise {
                "tree" if !matches!(from.count, Some(Count::Plus(_, -1))) => return None,
                "connected-both-ways" if is_directed => "strongly-connected",
                "linked" if is_directed || (from.has_both_ways && !said("undirected")) => {
                    "strongly-connected"
                }
                "linked" if said("undirected") && !said("directed") => "connected",
                // A connected graph would not do if its edges have a direction after all.
                "linked" => return None,
                "tree" | "connected-both-ways" => "connected",
                _ => promise,
            });
        }
    }
    promises.is_empty().then_some(())
}

/// What the bounds of this field and the next say.
fn numbering(ranges: &Ranges, from: usize) -> StatedEdges {
    let [low, high] =
        [(from, Side::Low), (from + 1, Side::High)].map(|(at, side)| ranges.bound(at, side));
    let (Some(Term::Number(first @ (0 | 1))), Some(high)) = (&low, &high) else {
        let is_unbounded = high.is_none() && ranges.bound(from, Side::High).is_none();
        return if is_unbounded {
            StatedEdges::Unknown
        } else {
            StatedEdges::No
        };
    };
    let vertices = high.plus(1 - first);
    let from_high = ranges.bound(from, Side::High);
    let is_alike = [high.clone(), high.plus(-1)]
        .into_iter()
        .any(|it| from_high == Some(it))
        && matches!(ranges.bound(from + 1, Side::Low), Some(it) if it == Term::Number(*first) || !it.is_constant());
    match ranges
        .fields
        .0
        .iter()
        .find(|field| field.term() == vertices)
    {
        Some(field) if is_alike && !field.is_text() => StatedEdges::Yes(VertexNumbering {
            count: field.place.column(),
            first: *first as i64,
        }),
        _ => StatedEdges::No,
    }
}

/// The options that say what the rules say of the two ends. `None` if no options can.
fn pair_options(ranges: &Ranges, from: usize, has_graph_words: bool) -> Option<Vec<&'static str>> {
    let ends = [from, from + 1];
    let terms = ends.map(|at| ranges.fields.0[at].term());
    let is_end = |term: &Term| terms.contains(term);
    let has_end = |term: &Term| term.parts().into_iter().any(is_end);
    let mut options = Vec::new();
    for rule in ranges.rules {
        match rule {
            Rule::Compare(_, left, sign, right) if is_end(left) && is_end(right) => match sign {
                Sign::Unequal => options.push("loopless"),
                Sign::Less if has_graph_words && *left == terms[0] => options.push("ordered"),
                _ => return None,
            },
            Rule::Compare(last, left, sign, right) if has_end(left) || has_end(right) => {
                let is_bound = ends.contains(last) && ranges.is_bound(*last, left, *sign, right);
                is_bound.then_some(())?;
            }
            Rule::DistinctRows(row) if row.contains(&from) => options.push("simple"),
            Rule::Order(field, _)
            | Rule::Words(field, _)
            | Rule::Polygon(field, _)
            | Rule::Follows(field, ..)
                if ends.contains(field) =>
            {
                return None;
            }
            _ => {}
        }
    }
    Some(options)
}
