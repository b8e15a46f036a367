//! Takes one kind of query out of an input.

use crate::syntax::{Field, FieldKind, Format, Node};
use crate::validate::ParsedInput;

/// The input with another kind of query in place of each one that this field gives the word.
pub fn without(
    format: &Format,
    field: &Field,
    word: &str,
    old: &ParsedInput,
) -> Option<ParsedInput> {
    let mut new = old.clone();
    if let FieldKind::Word(words) = &field.kind
        && words.len() > 1
    {
        let unwanted = words.iter().position(|it| it == word)? as i128;
        let values = &mut new.values[field.slot];
        let other = *values.iter().find(|it| **it != unwanted)?;
        values
            .iter_mut()
            .filter(|it| **it == unwanted)
            .for_each(|it| *it = other);
        return Some(new);
    }
    let mut choices = format.all_nodes();
    choices.retain(|node| matches!(node, Node::Either(_)));
    let [Node::Either(branches)] = choices[..] else {
        return None;
    };
    let unwanted = branches
        .iter()
        .position(|it| it.opener() == Some(field.slot))?;
    let other = *old.branches.iter().find(|it| **it != unwanted)?;
    new.branches
        .iter_mut()
        .filter(|it| **it == unwanted)
        .for_each(|it| *it = other);
    // The other kind's queries start again from the first, as often as is needed.
    let times = |input: &ParsedInput| input.branches.iter().filter(|it| **it == other).count();
    let copies = times(&new).div_ceil(times(old));
    for node in Node::all_in(&branches[other].body) {
        if let Node::Field(slot) = *node {
            new.values[slot] = old.values[slot].repeat(copies);
            new.letters[slot] = old.letters[slot].repeat(copies);
        }
    }
    Some(new)
}
