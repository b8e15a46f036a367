//! Decides which rows are edges, and which options their graph has.

use super::places::Place;
use super::ranges::{Ranges, Side};
use super::rule::Rule;
use crate::infer::facts::VertexNumbering;
use crate::infer::stated::{Stated, StatedBound, StatedEdges};
use crate::statement::{GraphClaim, Sign, Term};

/// Returns `None` if a graph is promised something, and the input has none.
pub fn add(ranges: &Ranges, stated: &mut Stated) -> Option<()> {
    let mut claims = Vec::from_iter(ranges.rules.iter().filter_map(|rule| match rule {
        Rule::Graph(claim) => Some(*claim),
        _ => None,
    }));
    let is_mentioned = claims.contains(&GraphClaim::Mentioned);
    let has_promises = |claims: &[GraphClaim]| claims.iter().any(|it| !it.is_hint());
    for (at, pair) in ranges.fields.windows(2).enumerate() {
        let (from, to) = (&pair[0].place, &pair[1].place);
        let is_single = |place: &Place| !place.is_array && place.facts.is_integer();
        let opens_row = from.opens_row() && from.tag().is_none();
        if !opens_row || from.line != to.line || !is_single(from) || !is_single(to) {
            continue;
        }
        let rows = stated.rows.entry(from.column()).or_default();
        let options = pair_options(ranges, at, is_mentioned || has_promises(&claims));
        rows.edges = match options {
            Some(_) => numbering(ranges, at),
            None => StatedEdges::No,
        };
        if rows.edges == StatedEdges::No {
            continue;
        }
        // The claims are about the first graph. Later pairs are mostly queries.
        let claims = std::mem::take(&mut claims);
        rows.graph_options = options.unwrap_or_default();
        rows.graph_options.extend(claimed_options(&claims, from)?);
        if claims.contains(&GraphClaim::SurelyAllReachAll) {
            // A lone vertex has no edge.
            let StatedEdges::Yes(VertexNumbering { count, .. }) = rows.edges else {
                return None;
            };
            let name = &ranges.fields[ranges.fields.in_column(count)?].name;
            let Some(StatedBound::Constant(least)) = &mut stated.fields.get_mut(name)?.low else {
                return None;
            };
            *least = (*least).max(2);
        }
    }
    (!has_promises(&claims)).then_some(())
}

/// The options that keep these claims, for the edges that start at `from`. `None` if no options do.
fn claimed_options(claims: &[GraphClaim], from: &Place) -> Option<Vec<&'static str>> {
    use GraphClaim::*;
    let said = |claim| claims.contains(&claim);
    let is_directed = said(Directed) && !said(Undirected);
    let mut options = Vec::new();
    if is_directed {
        options.push("directed");
    }
    for claim in claims {
        options.push(match claim {
            Mentioned | Directed | Undirected => continue,
            Tree if !from.is_one_short() => return None,
            AllReachAll if is_directed => "strongly-connected",
            SurelyAllReachAll if is_directed || (from.has_both_ways && !said(Undirected)) => {
                "strongly-connected"
            }
            SurelyAllReachAll if said(Undirected) && !said(Directed) => "connected",
            // A connected graph would not do if its edges have a direction after all.
            SurelyAllReachAll => return None,
            Tree | Connected | AllReachAll => "connected",
            StronglyConnected => "strongly-connected",
            Binary => "binary",
            Simple => "simple",
            Loopless => "loopless",
            Acyclic => "acyclic",
            Reachable => "reachable",
            ReachesLast => "reaches-last",
        });
    }
    Some(options)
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
    let is_high_alike = from_high.is_some_and(|it| it == *high || it == high.plus(-1));
    let to_low = ranges.bound(from + 1, Side::Low);
    let is_low_alike = to_low.is_some_and(|it| it == Term::Number(*first) || !it.is_constant());
    match ranges.fields.iter().find(|field| field.term() == vertices) {
        Some(field) if is_low_alike && is_high_alike && !field.is_text() => {
            StatedEdges::Yes(VertexNumbering {
                count: field.place.column(),
                first: *first as i64,
            })
        }
        _ => StatedEdges::No,
    }
}

/// The options that say what the rules say of the two ends. `None` if no options can.
fn pair_options(ranges: &Ranges, from: usize, has_graph_words: bool) -> Option<Vec<&'static str>> {
    let ends = [from, from + 1];
    let terms = ends.map(|at| ranges.fields[at].term());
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
                if !is_bound {
                    return None;
                }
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
