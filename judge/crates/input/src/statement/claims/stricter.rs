//! Reads the promises that a format can keep only by allowing less than they do.
//!
//! No format says "every city has a road", but every connected graph keeps that promise.

use super::{Claim, Context};
use crate::statement::sections::Section;
use crate::statement::sentence::Sentence;

/// Claims that together imply the sentence, or none.
pub fn claims(context: &Context) -> Vec<Claim> {
    let opening = regex!(r"^((further|also|moreover) , )?((it is|it's) (also )?guaranteed|you (may|can) assume|note)( that)? ");
    let outline = &*opening.replace(&context.sentence.outline, "");
    if links_vertices(outline) {
        return vec![Claim::Graph("linked")];
    }
    if is_binary_tree(context, outline) {
        return vec![Claim::Graph("tree"), Claim::Graph("binary")];
    }
    if has_some_of_each(outline) {
        return vec![Claim::EveryLetter];
    }
    Vec::new()
}

/// Whether the sentence holds of a graph in which each vertex reaches every other.
fn links_vertices(outline: &str) -> bool {
    regex!(
        r"(?x)^(the\ )?(\w+\ ){0,2}([VE]\ )?(can\ be\ reached|is\ reachable)\ from\ (all|any|each|every)\ (other\ )?\w+$
        | ^from\ (any|each|every)\ \w+\ (,\ )?(it\ is\ possible\ to|(one|you)\ can)\ (reach|get\ to)\ (the\ )?(\w+\ )?[VE]$
        | ^(each|every)\ \w+\ (has|is\ (connected|incident|adjacent)\ to)\ at\ least\ one\ ((outgoing|incoming|other)\ \w+|edge|road|neighbou?r)$
        | ^there\ (is|are)\ no\ isolated\ \w+$
        | ^chaque\ \w+\ (a|possède)\ .*(adjacente?s|voisine?s)\ \(\ au\ moins\ une?\ \)$"
    )
    .is_match(outline)
}

/// A format's binary tree has its first vertex as the root, and any vertex may have one child.
fn is_binary_tree(context: &Context, outline: &str) -> bool {
    let wording = regex!(
        r"^the (\w+ ){1,2}(is|forms?) a (valid |rooted )*binary tree( (rooted at|with( the)? root) (\w+ )?E| with \w+ E as (the|its) root)?$"
    );
    let asks_more = |it: &Sentence| {
        regex!(r"\b(full|complete|perfect|proper|search) binary|binary search tree|\b(E or E|zero or two|exactly two) children").is_match(&it.outline)
            || (it.section == Section::Input && regex!(r"\broot\b.*V|V.*\broot\b").is_match(&it.outline))
    };
    let mut numbers = regex!(r"\d+").find_iter(&context.sentence.text);
    wording.is_match(outline)
        && numbers.all(|it| ["0", "1"].contains(&it.as_str()))
        && !context.sentences.iter().any(asks_more)
}

/// "The map has at least one exit" holds of a grid that has each of its letters.
fn has_some_of_each(outline: &str) -> bool {
    regex!(
        r"(?x)^(there\ (is|will\ be)|the\ (map|grid|board|maze)\ (contains|has))\ (always\ )?at\ least\ one\ \w+(\ (cell|square))?
        ((\ ,)?(\ and)?\ (at\ least\ )?one\ \w+(\ (cell|square))?)*(\ (in|on)\ the\ (map|grid|board|maze))?$"
    )
    .is_match(outline)
        && !regex!(r"\b(path|way|route|solution|answer|pair|move|row|column)\b").is_match(outline)
}
