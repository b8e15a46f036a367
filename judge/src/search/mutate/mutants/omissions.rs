//! Mutation operators that leave something out.

use std::ops::Range;

use judge_base::model::Mistake::{DroppedModulus, DroppedStep};

use super::languages::{FORGETTABLE_FUNCTIONS, FORGETTABLE_STATEMENTS, LIBRARY_PREFIXES};
use super::tokens::{Edit, Tokens, is_name};

/// A forgotten `% MOD`, or a forgotten `+ MOD` that kept a difference from going negative.
pub fn dropped_modulus(tokens: &Tokens, index: usize) -> Vec<Edit> {
    if !["%", "+", "%="].contains(&tokens.at(index)) || !tokens.follows_operand(index) {
        return Vec::new();
    }
    let Some(end) = tokens.operand_end(index + 1) else {
        return Vec::new();
    };
    let operand = tokens.text(index + 1..end);
    let is_modulus = || is_name(operand) && tokens.moduli.contains(operand);
    match tokens.at(index) {
        "%" => vec![tokens.remove(index..end, DroppedModulus)],
        "+" if is_modulus() => vec![tokens.remove(index..end, DroppedModulus)],
        "%=" => vec![tokens.replace(index..end, "+= 0", DroppedModulus)],
        _ => Vec::new(),
    }
}

/// `(x)` for `abs(x)`, or `x` for `x.abs()`.
pub fn dropped_function(tokens: &Tokens, index: usize) -> Vec<Edit> {
    if !FORGETTABLE_FUNCTIONS.contains(&tokens.at(index)) || tokens.at(index + 1) != "(" {
        return Vec::new();
    }
    // The three forms are `std::abs(x)` or `Math.abs(x)`, `x.abs()`, and `abs(x)`.
    let edit = if LIBRARY_PREFIXES.contains(&tokens.at(index.wrapping_sub(2))) {
        tokens.replace(index - 2..index + 1, "", DroppedStep)
    } else if tokens.before(index) == "." {
        tokens.remove(index - 1..index + 3, DroppedStep)
    } else {
        tokens.replace_one(index, "", DroppedStep)
    };
    vec![edit]
}

/// A forgotten sort, reset, `break` or early exit.
pub fn dropped_statement(tokens: &Tokens, index: usize) -> Vec<Edit> {
    // Without this `return`, the program goes on after it has printed an early answer. A
    // `return 0; }` at the very end of the source is no early exit.
    let is_early_exit = tokens.before(index) == ";"
        && tokens.starts_with(index, &["return", "0", ";", "}"])
        && index + 4 < tokens.len();
    if is_early_exit {
        return without_statement(tokens, index..index + 2);
    }
    if !starts_statement(tokens, index) || !is_name(tokens.at(index)) {
        return Vec::new();
    }
    let Some(end) = tokens.operand_end(index) else {
        return Vec::new();
    };
    let is_forgettable = (index..end)
        .map(|at| tokens.at(at))
        .take_while(|token| *token != "(")
        .any(|token| FORGETTABLE_STATEMENTS.contains(&token));
    if !is_forgettable || !ends_statement(tokens.at(end)) {
        return Vec::new();
    }
    without_statement(tokens, index..end)
}

/// A variable that is not counted up, moved on or reset: no `i++`, and no `last = x`.
pub fn dropped_update(tokens: &Tokens, index: usize) -> Vec<Edit> {
    let line = tokens.line_of(index);
    if !starts_statement(tokens, index) || line.starts_with("for") || line.starts_with('#') {
        return Vec::new();
    }
    let has_prefix = ["++", "--"].contains(&tokens.at(index));
    let variable = if has_prefix { index + 1 } else { index };
    // A name's first occurrence declares it, and the program cannot do without that.
    let name = tokens.at(variable);
    if !is_name(name) || tokens.indices_of(name).first() == Some(&variable) {
        return Vec::new();
    }
    if let Some(operator) = tokens.operand_end(variable)
        && (has_prefix || ["++", "--", "=", "+=", "-="].contains(&tokens.at(operator)))
        && let Some(end) = tokens.find_unnested(operator, ends_statement)
    {
        return without_statement(tokens, index..end);
    }
    Vec::new()
}

fn starts_statement(tokens: &Tokens, index: usize) -> bool {
    let before = tokens.before(index);
    [";", "{", "}", ")", ":", "else"].contains(&before) || before.starts_with('\n')
}

fn ends_statement(token: &str) -> bool {
    [";", ""].contains(&token) || token.starts_with('\n')
}

fn without_statement(tokens: &Tokens, statement: Range<usize>) -> Vec<Edit> {
    vec![tokens.replace(statement, tokens.grammar.empty_statement, DroppedStep)]
}
