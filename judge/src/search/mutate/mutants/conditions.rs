//! Mutation operators for `if` and `while`.

use std::ops::Range;

use judge_base::model::Mistake::{DroppedCase, DroppedStep};

use super::languages::ConditionStyle;
use super::tokens::{Edit, Tokens};

/// An `if` that never holds, or that lacks a part of its condition: `a` or `b` for `a && b`.
pub fn dropped_case(tokens: &Tokens, index: usize) -> Vec<Edit> {
    let Some(Range { start, end }) = condition_of_if(tokens, index) else {
        return Vec::new();
    };
    let is_connective = |token: &str| ["&&", "||", "and", "or"].contains(&token);
    let next_connective = |from| tokens.find_unnested(from, is_connective);
    let part_end = |from| next_connective(from).unwrap_or(end).min(end);

    let mut edits = vec![tokens.replace(start..end, tokens.grammar.never, DroppedCase)];
    let mut part = start..part_end(start);
    while !part.is_empty() && part.end < end {
        let connective = part.end;
        let next_part = connective + 1..part_end(connective + 1);
        if part.start == start && !next_part.is_empty() {
            // The edit takes in the next part's first token, so that no space is left before it.
            let kept = tokens.at(next_part.start);
            edits.push(tokens.replace(start..next_part.start + 1, kept, DroppedCase));
        }
        edits.push(tokens.remove(connective..next_part.end, DroppedCase));
        part = next_part;
    }
    edits
}

/// The indices of the condition, if the token is an `if` that tests a value at run time.
fn condition_of_if(tokens: &Tokens, index: usize) -> Option<Range<usize>> {
    let next = index + 1;
    if !["if", "elif"].contains(&tokens.at(index))
        || ["let", "constexpr"].contains(&tokens.at(next))
    {
        return None;
    }
    let condition = match tokens.grammar.condition {
        ConditionStyle::InParentheses => next + 1..tokens.closing_bracket(next)?,
        ConditionStyle::EndedBy(ends) => {
            next..tokens.find_unnested(next, |token| ends.contains(&token))?
        }
    };
    (!condition.is_empty()).then_some(condition)
}

/// `if` where a `while` is needed.
pub fn if_for_while(tokens: &Tokens, index: usize) -> Vec<Edit> {
    // A `while` after a brace is the end of a `do` loop.
    if tokens.at(index) != "while" || tokens.line_of(index).starts_with('}') {
        return Vec::new();
    }
    vec![tokens.replace_one(index, "if", DroppedStep)]
}
