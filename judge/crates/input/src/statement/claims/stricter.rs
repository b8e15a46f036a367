//! Reads the promises that a format can keep only by allowing less than they do.
//!
//! No format says "every city has a road", but every connected graph keeps that promise. A wording
//! has to cover its whole sentence, since any further words may ask for more.

use super::{Claim, Context, GraphClaim, Sign, chains, unread};
use crate::statement::sentence::{Chain, Piece, Sentence};
use crate::statement::term::{Term, Variable};

/// Claims that together imply the sentence, or none.
pub fn claims(context: &Context) -> Vec<Claim> {
    let opening = regex!(
        r"^((further|also|moreover) , )?((it is|it's) (also )?guaranteed|you (may|can) assume|note)( that)? "
    );
    let outline = &*opening.replace(&context.sentence.outline, "");
    if links_vertices(outline) {
        vec![Claim::Graph(GraphClaim::SurelyAllReachAll)]
    } else if is_binary_tree(context, outline) {
        vec![
            Claim::Graph(GraphClaim::Tree),
            Claim::Graph(GraphClaim::Binary),
        ]
    } else if has_some_of_each(context, outline) {
        vec![Claim::EveryLetter]
    } else {
        one_alternative(context.sentence, outline).unwrap_or_default()
    }
}

/// Whether the sentence holds of a graph in which each of several vertices reaches every other.
fn links_vertices(outline: &str) -> bool {
    regex!(
        r"(?x)^((the\ (first|last)\ |the\ )\w+|(\w+\ )?[VE])\ (can\ be\ reached|is\ reachable)\ from\ (all|any|each|every)\ (other\ )?\w+$
        | ^from\ (any|each|every)\ \w+\ (,\ )?(it\ is\ possible\ to|(one|you)\ can)\ (reach|get\ to)\ (the\ )?(\w+\ )?[VE]$
        | ^(each|every)\ \w+\ (has|is\ (connected|incident|adjacent)\ to)\ at\ least\ one\ ((outgoing|incoming|other)\ \w+|edge|road|neighbou?r)$
        | ^(there\ (is|are)|the\ graph\ (has|contains))\ no\ isolated\ \w+$
        | ^chaque\ \w+\ (a|possède)\ .*(adjacente?s|voisine?s)\ \(\ au\ moins\ une?\ \)$"
    )
    .is_match(outline)
        && !outline.starts_with("no ")
}

/// A format's binary tree has its first vertex as the root, its edges in either direction, and
/// vertices with one child.
fn is_binary_tree(context: &Context, outline: &str) -> bool {
    let wording = regex!(
        r"^the (\w+ ){1,2}(is|forms?) a (valid |rooted )*binary tree ((rooted at|with( the)? root) (\w+ )?E|with \w+ E as (the|its) root)$"
    );
    let asks_more = regex!(
        r"\b(full|complete|perfect|proper) binary|binary search tree|\b(E or E|or (has )?two|exactly (two|E)) children|V is (a|the) (\w+ )?(child|parent) of"
    );
    let mut numbers = regex!(r"\d+").find_iter(&context.sentence.text);
    wording.is_match(outline)
        && numbers.all(|it| ["0", "1"].contains(&it.as_str()))
        && !context
            .sentences
            .iter()
            .any(|it| asks_more.is_match(&it.outline))
}

/// "The map has at least one exit" holds of a grid that has each of its letters, if an exit is a letter.
fn has_some_of_each(context: &Context, outline: &str) -> bool {
    let wording = regex!(
        r"(?x)^(there\ (is|will\ be)|the\ (map|grid|board|maze)\ (contains|has))\ (always\ )?at\ least\ one\ \w+(\ cell)?
        ((\ ,)?(\ and)?\ (at\ least\ )?one\ \w+(\ cell)?)*(\ (in|on)\ the\ (map|grid|board|maze))?$
        | ^at\ least\ one\ cell\ is\ (empty|free)$"
    );
    let is_letter = |noun: &str| {
        let names_letter = |it: &Sentence| {
            it.outline.contains(noun) && regex!(r"Q|\bletter V").is_match(&it.outline)
        };
        context.sentences.iter().any(names_letter)
    };
    let mut things = regex!(r"\bone (?:cell|(?:empty|free) cell|(\w+))").captures_iter(outline);
    wording.is_match(outline) && things.all(|it| it.get(1).is_none_or(|it| is_letter(it.as_str())))
}

/// What is said of an element that another value points to, as in `t_{k_i} = 0`, holds if it holds of all.
fn of_every_element(chain: &Chain) -> Option<Claim> {
    let ([left, right], ['=']) = (&chain.groups[..], &chain.signs[..]) else {
        return None;
    };
    let ([Term::Variable(element)], [value @ Term::Number(_)]) = (&left[..], &right[..]) else {
        return None;
    };
    let every = Term::Variable(Variable::new(&element.stem, "i"));
    let is_pointed_to = element.subscript.contains('_');
    is_pointed_to.then(|| Claim::Compare(every, Sign::Equal, value.clone()))
}

/// Of "A or B", the one that allows more values.
fn one_alternative(sentence: &Sentence, outline: &str) -> Option<Vec<Claim>> {
    let at = sentence.piece_at(sentence.outline.find("C or C")?);
    let [Piece::Chain(first), _, Piece::Chain(second), ..] = &sentence.pieces[at..] else {
        return None;
    };
    let is_whole =
        regex!(r"^(for (all|each|every) (V ,? ?)?)?(either )?C or C( holds)?$").is_match(outline);
    let is_bracketed_bound = first.signs.len().max(second.signs.len()) > 1
        && regex!(r"^[^(]* V \( C or C \)[^(]*$").is_match(outline)
        && !unread::has_wording_of_promise(outline);
    let is_second_wider = first.signs.iter().all(|it| *it == '=') && !second.signs.contains(&'=');
    let chosen = if is_second_wider { second } else { first };
    if is_whole && let Some(claim) = of_every_element(second) {
        return Some(vec![claim]);
    }
    (is_whole || is_bracketed_bound).then(|| chains::links(chosen))
}
