//! Mutation operators that change a number: a bound, a size or an initial value.

use judge_base::model::Mistake::{InitialValue, OffByOne, SmallerSize};

use super::languages::{EXTREME_FRAGMENTS, EXTREME_NAMES, Initializer};
use super::tokens::{Edit, Tokens};
use crate::search::literals::integer_value;

/// A constant from this value on is taken for a size or a limit, and not for part of a formula.
const MIN_SIZE: i128 = 100;

/// A forgotten `+ 1` or `- 1`, or a range that starts or ends one step off.
pub fn range_off_by_one(tokens: &Tokens, index: usize) -> Vec<Edit> {
    let next = tokens.at(index + 1);
    match tokens.at(index) {
        "+" | "-" if next == "1" && tokens.follows_operand(index) => {
            let binds_tighter = ["*", "/", "<<", "%", "//"].contains(&tokens.at(index + 2));
            // In `a + 1 * b`, the 1 is no operand of the `+`.
            if binds_tighter {
                return Vec::new();
            }
            vec![tokens.remove(index..index + 2, OffByOne)]
        }
        "..=" => vec![tokens.replace_one(index, "..", OffByOne)],
        ".." if tokens.follows_operand(index) && ![")", "]"].contains(&next) => {
            let mut edits = vec![tokens.replace_one(index, "..=", OffByOne)];
            if let Some(end) = tokens.operand_end(index + 1) {
                let lower = format!("{} - 1", tokens.text(index + 1..end));
                edits.push(tokens.replace(index + 1..end, lower, OffByOne));
            }
            edits
        }
        "range" if next == "(" => shorter_range_call(tokens, index + 1),
        _ => Vec::new(),
    }
}

/// Makes a call of `range`, whose parenthesis opens at the index, skip its first or last value.
fn shorter_range_call(tokens: &Tokens, opening: usize) -> Vec<Edit> {
    let start = opening + 1;
    let Some(end) = tokens.closing_bracket(opening).filter(|end| *end > start) else {
        return Vec::new();
    };
    let Some(comma) = tokens.find_unnested(start, |token| token == ",") else {
        // `range(n)` becomes `range(1, n)` or `range(n - 1)`.
        let stop = tokens.text(start..end);
        return vec![
            tokens.replace(start..end, format!("1, {stop}"), OffByOne),
            tokens.replace(start..end, format!("{stop} - 1"), OffByOne),
        ];
    };
    // `range(a, b)` becomes `range(a, b - 1)` or `range(a + 1, b)`.
    let stop_end = tokens.find_unnested(comma + 1, |token| token == ",");
    let append_before = |index: usize, suffix: &str| {
        tokens.replace_one(index - 1, [tokens.before(index), suffix].concat(), OffByOne)
    };
    vec![
        append_before(stop_end.unwrap_or(end), " - 1"),
        append_before(comma, " + 1"),
    ]
}

/// A small constant that is one too low or one too high.
pub fn constant_off_by_one(tokens: &Tokens, index: usize) -> Vec<Edit> {
    let Ok(value @ 0..MIN_SIZE) = tokens.at(index).parse::<i128>() else {
        return Vec::new();
    };
    let (before, after) = (tokens.before(index), tokens.at(index + 1));
    // Other operators take care of tuple fields, of powers of ten, and of `+ 1` and `- 1`.
    let is_power = tokens.starts_with(index, &["10", "**"]) || tokens.follows(index, &["10", "**"]);
    let is_step = value == 1 && ["+", "-"].contains(&before);
    if before == "." || is_power || is_step {
        return Vec::new();
    }
    // Initial values have an operator of their own too. 0 and 1 are too common to change them all.
    let is_ordinary = value >= 2 && before != "=";
    let is_bound = ["..", "..="].contains(&after) || ["==", "!="].contains(&before);
    let is_array_size = before == "[" && tokens.grammar.declares_array_sizes;

    let mut edits = Vec::new();
    if is_ordinary {
        let mistake = if is_array_size { SmallerSize } else { OffByOne };
        edits.push(tokens.replace_one(index, value - 1, mistake));
    }
    if is_bound || (is_ordinary && !is_array_size) {
        edits.push(tokens.replace_one(index, value + 1, OffByOne));
    }
    edits
}

/// `20000` or `200000` for `200005`, a billion for `1e18`, or `10**3` for `10**6`.
pub fn smaller_size(tokens: &Tokens, index: usize) -> Vec<Edit> {
    const USUAL_MODULI: [i128; 3] = [1_000_000_007, 1_000_000_009, 998_244_353];
    if tokens.at(index + 1) == "**"
        && let Ok(exponent @ 3..) = tokens.at(index + 2).parse::<u32>()
    {
        return vec![tokens.replace_one(index + 2, exponent / 2, SmallerSize)];
    }
    let value = match integer_value(tokens.at(index)) {
        Some(value @ MIN_SIZE..) if !USUAL_MODULI.contains(&value) => value,
        _ => return Vec::new(),
    };
    let much_smaller = if value > u32::MAX.into() {
        1_000_000_000
    } else {
        value / 10
    };
    let mut edits = vec![tokens.replace_one(index, much_smaller, SmallerSize)];
    // The padding of `200005` is 5.
    let padding = value % 10i128.pow(value.ilog10());
    if value > 1000 && (1..=100).contains(&padding) {
        edits.push(tokens.replace_one(index, value - padding, SmallerSize));
    }
    edits
}

/// `1` for `0`, one less for a small number, and `0` for any other number or for infinity. The
/// index is that of the token before the value.
pub fn wrong_initial_value(tokens: &Tokens, index: usize) -> Vec<Edit> {
    if !precedes_initial_value(tokens, index) {
        return Vec::new();
    }
    let is_negative = tokens.at(index + 1) == "-";
    let start = if is_negative { index + 2 } else { index + 1 };
    let Some(mut end) = tokens.operand_end(start) else {
        return Vec::new();
    };
    if tokens.at(end) == "**" {
        end += 2;
    }
    let after = tokens.at(end);
    let is_whole_value = [";", ",", ")", "]", ""].contains(&after) || after.starts_with('\n');
    if !is_whole_value {
        return Vec::new();
    }
    let text = tokens.text(start..end).to_lowercase().replace(' ', "");
    let is_one_token = end == start + 1;
    let new = match integer_value(&text) {
        Some(0) if is_one_token => 1,
        Some(value @ 2..MIN_SIZE) if is_one_token && !is_negative => value - 1,
        Some(_) if is_one_token => 0,
        _ if is_extreme(&text) => 0,
        _ => return Vec::new(),
    };
    vec![tokens.replace(index + 1..end, new, InitialValue)]
}

/// Whether a value after this token is a variable's first value, or a function's result.
fn precedes_initial_value(tokens: &Tokens, index: usize) -> bool {
    let token = tokens.at(index);
    if tokens.grammar.main_returns_zero && tokens.starts_with(index, &["return", "0", ";"]) {
        return false;
    }
    let is_initializer = |initializer: &Initializer| match initializer {
        Initializer::RepeatedList => token == "[" && tokens.before(index) == "=",
        Initializer::RepeatedArray => token == "[" && tokens.at(index + 2) == ";",
        Initializer::VectorConstructor => token == "," && tokens.line_of(index).contains("vector"),
        Initializer::TupleAssignment => {
            let sides = || tokens.line_of(index).split_once(" = ");
            token == "," && sides().is_some_and(|(names, _)| names.contains(','))
        }
    };
    ["=", "return"].contains(&token) || tokens.grammar.initializers.iter().any(is_initializer)
}

/// Whether an expression, in lower case and without spaces, stands for infinity.
fn is_extreme(text: &str) -> bool {
    // With a comma it is a call such as `std::max(a,b)`.
    let has_fragment = EXTREME_FRAGMENTS.iter().any(|part| text.contains(part));
    EXTREME_NAMES.contains(&text) || (has_fragment && !text.contains(','))
}
