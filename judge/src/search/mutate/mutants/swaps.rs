//! Mutation operators that write one operator, name or index in place of another.

use judge_base::model::Mistake::{SwappedIndex, SwappedOperator};

use super::languages::OPPOSITES;
use super::tokens::{Edit, Tokens, is_name};

/// Names of variables that are easily taken for each other.
const SIMILAR_NAMES: &[(&str, &str)] = &[
    ("i", "j"),
    ("n", "m"),
    ("N", "M"),
    ("x", "y"),
    ("l", "r"),
    ("h", "w"),
    ("u", "v"),
    ("r", "c"),
    ("a", "b"),
    ("n", "k"),
];
/// A name is taken to be in scope if it occurs among this many preceding tokens.
const SCOPE_TOKENS: usize = 400;

/// The other one of the pair, if the token is one of them.
fn partner<'a>(token: &str, one: &'a str, other: &'a str) -> Option<&'a str> {
    if token == one {
        Some(other)
    } else {
        (token == other).then_some(one)
    }
}

/// `<=` for `<`, `max` for `min`, `false` for `true` and so on.
pub fn opposite_token(tokens: &Tokens, index: usize) -> Vec<Edit> {
    let token = tokens.at(index);
    // Nobody mistakes the name in `operator<`, or the condition of an endless loop such as
    // `while (true)` or `while True`.
    let opens_condition = tokens.follows(index, &["while", "("]) && is_name(token);
    if opens_condition || ["operator", "while"].contains(&tokens.before(index)) {
        return Vec::new();
    }
    let edits = OPPOSITES.iter().filter_map(|&(one, other, mistake)| {
        Some(tokens.replace_one(index, partner(token, one, other)?, mistake))
    });
    edits.collect()
}

/// `a[j][i]` for `a[i][j]`, `p[1]` for `p[0]`, or `i < m` for `i < n`.
pub fn swapped_index(tokens: &Tokens, index: usize) -> Vec<Edit> {
    let edit = transposed(tokens, index)
        .or_else(|| other_element_of_pair(tokens, index))
        .or_else(|| similar_name(tokens, index));
    Vec::from_iter(edit)
}

fn transposed(tokens: &Tokens, index: usize) -> Option<Edit> {
    if tokens.at(index) != "[" || !tokens.follows_operand(index) {
        return None;
    }
    let row = index + 1..tokens.closing_bracket(index)?;
    let column = row.end + 2..tokens.closing_bracket(row.end + 1)?;
    if tokens.at(row.end + 1) != "[" || row.is_empty() || column.is_empty() {
        return None;
    }
    let both = row.start..column.end;
    let swapped = format!("{}][{}", tokens.text(column), tokens.text(row));
    Some(tokens.replace(both, swapped, SwappedIndex))
}

fn is_alone_in_brackets(tokens: &Tokens, index: usize) -> bool {
    tokens.before(index) == "[" && tokens.at(index + 1) == "]"
}

fn other_element_of_pair(tokens: &Tokens, index: usize) -> Option<Edit> {
    let other = match tokens.at(index).parse::<usize>() {
        Ok(element @ 0..=1) => 1 - element,
        _ => return None,
    };
    let is_field = tokens.before(index) == "." && tokens.grammar.has_tuple_fields;
    let is_subscript = is_alone_in_brackets(tokens, index) && tokens.follows_operand(index - 1);
    (is_field || is_subscript).then(|| tokens.replace_one(index, other, SwappedIndex))
}

fn similar_name(tokens: &Tokens, index: usize) -> Option<Edit> {
    let is_call = tokens.at(index + 1) == "(";
    let is_bound_or_field = ["<", "<=", "..", "..=", "."].contains(&tokens.before(index));
    let is_easily_mistaken = (is_bound_or_field && !is_call)
        || tokens.follows(index, &["range", "("])
        || is_alone_in_brackets(tokens, index);
    if !is_easily_mistaken {
        return None;
    }
    let scope = index.saturating_sub(SCOPE_TOKENS)..index;
    let name = SIMILAR_NAMES
        .iter()
        .filter_map(|&(one, other)| partner(tokens.at(index), one, other))
        .find(|name| scope.clone().any(|earlier| tokens.at(earlier) == *name))?;
    Some(tokens.replace_one(index, name, SwappedIndex))
}

/// `-` for `+`, `=` for `+=`, `>=` for `==` and so on.
pub fn wrong_arithmetic(tokens: &Tokens, index: usize) -> Vec<Edit> {
    let right = tokens.at(index + 1);
    // An operand of 1 is left to the operators for off-by-one mistakes.
    if !tokens.follows_operand(index) || right == "1" {
        return Vec::new();
    }
    let new = match tokens.at(index) {
        "+" => "-",
        "-" | "*" => "+",
        "+=" => "=",
        "==" if !right.starts_with(['"', '\'']) => ">=",
        _ => return Vec::new(),
    };
    vec![tokens.replace_one(index, new, SwappedOperator)]
}
