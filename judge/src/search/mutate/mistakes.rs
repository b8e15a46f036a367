//! The mistakes that people make, as edits of tokens. One that does not compile costs only a build.

use super::code::{Code, Splice, is_name};
use super::narrower::{narrower_everywhere, narrower_here};
use super::omissions::{dropped_step, dropped_update, single_round};
use crate::search::dictionary::number;
use judge_base::model::Mistake::{self, *};
use judge_source::Syntax;

/// Each is tried both ways.
const SWAPS: [(Mistake, &str, &str); 16] = [
    (Boundary, "<", "<="),
    (Boundary, ">", ">="),
    (SwappedOperator, "==", "!="),
    (SwappedOperator, "&&", "||"),
    (SwappedOperator, "and", "or"),
    (SwappedOperator, "min", "max"),
    (SwappedOperator, "any", "all"),
    (SwappedOperator, "floor", "ceil"),
    (Boundary, "lower_bound", "upper_bound"),
    (Boundary, "bisect_left", "bisect_right"),
    (SwappedOperator, "break", "continue"),
    (SwappedIndex, "first", "second"),
    (SwappedIndex, "front", "back"),
    (InitialValue, "true", "false"),
    (InitialValue, "True", "False"),
    (SwappedOperator, "+=", "-="),
];
/// Names that are easily taken for each other.
const TWINS: [(&str, &str); 10] = [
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
const EXTREMES: [&str; 6] = [
    "inf",
    "int_max",
    "int_min",
    "llong_max",
    "llong_min",
    "infinity",
];

type Rule = fn(&Code, usize) -> Vec<(Mistake, Splice)>;
type Found = Vec<(Mistake, Vec<Splice>)>;

pub fn mistakes(code: &Code) -> Found {
    let rules: [Rule; 12] = [
        swaps,
        off_by_one,
        narrower_here,
        modulus,
        special_case,
        smaller,
        initial_value,
        indices,
        arithmetic,
        dropped_step,
        dropped_update,
        single_round,
    ];
    let live = live_tokens(code);
    let single = live
        .iter()
        .flat_map(|&index| rules.iter().flat_map(move |rule| rule(code, index)));
    let mut found: Found = single
        .map(|(mistake, splice)| (mistake, vec![splice]))
        .collect();
    found.extend(
        narrower_everywhere(code, &live)
            .into_iter()
            .map(|splices| (NarrowerType, splices)),
    );
    found
}

/// All but imports, pragmas, assertions and the macros that nothing uses.
fn live_tokens(code: &Code) -> Vec<usize> {
    const DEAD_LINES: [&str; 12] = [
        "#include",
        "#pragma",
        "#if",
        "#[",
        "#![",
        "import ",
        "from ",
        "use ",
        "assert",
        "debug_assert",
        "if __name__",
        "sys.setrecursionlimit",
    ];
    let is_live = |&index: &usize| {
        let line = code.line_of(index);
        let name = line
            .strip_prefix("#define")
            .and_then(|rest| rest.trim().split([' ', '(', '\t']).next());
        let is_setup = ["sync_with_stdio", ".tie("]
            .iter()
            .any(|call| line.contains(call))
            && line.matches(';').count() <= 3;
        !DEAD_LINES.iter().any(|start| line.starts_with(start))
            && !is_setup
            && name.is_none_or(|name| code.places(name).nth(1).is_some())
    };
    (0..code.len()).filter(is_live).collect()
}

fn one(mistake: Mistake, code: &Code, index: usize, text: impl Into<String>) -> (Mistake, Splice) {
    (mistake, code.replace(index..index + 1, text))
}

fn swaps(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    let token = code.at(index);
    let both_ways = SWAPS
        .iter()
        .flat_map(|&(mistake, one, other)| [(mistake, one, other), (mistake, other, one)]);
    let is_declared = code.before(index) == "operator"
        || code.before(index) == "while"
        || code.before(index) == "(" && code.before(index - 1) == "while" && is_name(token);
    both_ways
        .filter(|(_, old, _)| *old == token && !is_declared)
        .map(|(mistake, _, new)| one(mistake, code, index, new))
        .collect()
}

fn off_by_one(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    let (before, token, after) = (code.before(index), code.at(index), code.at(index + 1));
    let mut found = Vec::new();
    match token {
        "+" | "-"
            if after == "1"
                && code.follows_operand(index)
                && !["*", "/", "<<", "%", "//"].contains(&code.at(index + 2)) =>
        {
            found.push((OffByOne, code.remove(index..index + 2)))
        }
        "..=" => found.push(one(OffByOne, code, index, "..")),
        ".." if code.follows_operand(index) && ![")", "]"].contains(&after) => {
            found.push(one(OffByOne, code, index, "..="));
            found.extend(code.operand_end(index + 1).map(|end| {
                (
                    OffByOne,
                    code.replace(index + 1..end, format!("{} - 1", code.text(index + 1..end))),
                )
            }));
        }
        "range"
            if after == "("
                && let Some(end) = code.closer(index + 1).filter(|end| *end > index + 2) =>
        {
            let (inner, comma) = (
                code.text(index + 2..end),
                code.find_outside(index + 2, |token| token == ","),
            );
            match comma {
                None => found.extend(
                    [format!("1, {inner}"), format!("{inner} - 1")]
                        .map(|text| (OffByOne, code.replace(index + 2..end, text))),
                ),
                Some(comma) => {
                    let last = code
                        .find_outside(comma + 1, |token| [",", ")"].contains(&token))
                        .unwrap_or(end);
                    found.push((
                        OffByOne,
                        code.replace(last - 1..last, format!("{} - 1", code.at(last - 1))),
                    ));
                    found.push((
                        OffByOne,
                        code.replace(comma - 1..comma, format!("{} + 1", code.at(comma - 1))),
                    ));
                }
            }
        }
        _ => {}
    }
    if let Ok(value @ 0..100) = token.parse::<i32>()
        && before != "."
        && !code.starts(index, &["10", "**"])
        && !code.starts(index.wrapping_sub(2), &["10", "**"])
        && !(value == 1 && ["+", "-"].contains(&before))
    {
        let is_bound = after == ".." || after == "..=" || ["==", "!="].contains(&before);
        let is_array_size = before == "[" && code.syntax == Syntax::Cpp;
        if value >= 2 && before != "=" {
            found.push(one(
                if is_array_size { SmallerSize } else { OffByOne },
                code,
                index,
                (value - 1).to_string(),
            ));
        }
        if is_bound || value >= 2 && !is_array_size && before != "=" {
            found.push(one(OffByOne, code, index, (value + 1).to_string()));
        }
    }
    found
}

fn modulus(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    let Some(end) = code
        .operand_end(index + 1)
        .filter(|_| code.follows_operand(index))
    else {
        return Vec::new();
    };
    let is_modulus = || {
        code.places("%")
            .chain(code.places("%="))
            .any(|place| code.at(place + 1) == code.at(index + 1))
    };
    match code.at(index) {
        "%" => vec![(DroppedModulus, code.remove(index..end))],
        "%=" => vec![(DroppedModulus, code.replace(index..end, "+= 0"))],
        // What keeps a difference from going negative.
        "+" if end == index + 2 && is_name(code.at(index + 1)) && is_modulus() => {
            vec![(DroppedModulus, code.remove(index..end))]
        }
        _ => Vec::new(),
    }
}

fn special_case(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    if !["if", "elif"].contains(&code.at(index))
        || ["let", "constexpr"].contains(&code.at(index + 1))
    {
        return Vec::new();
    }
    let (start, end, never) = match code.syntax {
        // C has no `false` without a header.
        Syntax::Cpp => (index + 2, code.closer(index + 1), "0"),
        Syntax::Java => (index + 2, code.closer(index + 1), "false"),
        Syntax::Rust => (
            index + 1,
            code.find_outside(index + 1, |token| ["{", "=>"].contains(&token)),
            "false",
        ),
        Syntax::Python => (
            index + 1,
            code.find_outside(index + 1, |token| {
                [":", "else", ")", "]", "}"].contains(&token)
            }),
            "False",
        ),
    };
    let Some(end) = end.filter(|end| *end > start) else {
        return Vec::new();
    };

    let mut found = vec![(DroppedCase, code.replace(start..end, never))];
    let is_joiner = |token: &str| ["&&", "||", "and", "or"].contains(&token);
    let mut from = start;
    while let Some(joiner) = code
        .find_outside(from, is_joiner)
        .filter(|joiner| (from + 1..end).contains(joiner))
    {
        let next = code
            .find_outside(joiner + 1, is_joiner)
            .unwrap_or(end)
            .min(end);
        if from == start && next > joiner + 1 {
            found.push((
                DroppedCase,
                code.replace(start..joiner + 2, code.at(joiner + 1)),
            ));
        }
        found.push((DroppedCase, code.remove(joiner..next)));
        from = joiner + 1;
    }
    found
}

fn smaller(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    const MODULI: [i128; 3] = [1_000_000_007, 1_000_000_009, 998_244_353];
    let token = code.at(index);
    if code.starts(index + 1, &["**"])
        && let Ok(exponent @ 3..) = code.at(index + 2).parse::<u32>()
    {
        return vec![one(
            SmallerSize,
            code,
            index + 2,
            (exponent / 2).to_string(),
        )];
    }
    let Some(value @ 100..) = number(token).filter(|value| !MODULI.contains(value)) else {
        return Vec::new();
    };
    let round = 10i128.pow(value.ilog10());
    let is_padded = value % round != 0 && value % round <= 100 && value > 1000;
    let smaller = [
        Some(if value >> 32 > 0 {
            1_000_000_000
        } else {
            value / 10
        }),
        is_padded.then_some(value - value % round),
    ];
    smaller
        .into_iter()
        .flatten()
        .map(|smaller| one(SmallerSize, code, index, smaller.to_string()))
        .collect()
}

/// Whether a value that follows this token is a variable's first, or a function's result.
fn precedes_initial_value(code: &Code, index: usize) -> bool {
    let line = code.line_of(index);
    match (code.syntax, code.at(index)) {
        (_, "=" | "return") => true,
        (Syntax::Python, "[") => code.before(index) == "=",
        // As in `best, here = -INF, 0`.
        (Syntax::Python, ",") => line
            .split_once(" = ")
            .is_some_and(|(names, _)| names.contains(',')),
        (Syntax::Rust, "[") => code.at(index + 2) == ";",
        (Syntax::Cpp, ",") => line.contains("vector"),
        _ => false,
    }
}

fn initial_value(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    const EXTREME_SIGNS: [&str; 8] = [
        "'inf'", "\"inf\"", "-inf", ".inf", "::max", "::min", "_value", "10**",
    ];
    let is_negative = code.at(index + 1) == "-";
    let start = index + 1 + usize::from(is_negative);
    let Some(mut end) = code
        .operand_end(start)
        .filter(|_| precedes_initial_value(code, index))
    else {
        return Vec::new();
    };
    if code.at(end) == "**" {
        end += 2;
    }
    let is_whole =
        [";", ",", ")", "]", ""].contains(&code.at(end)) || code.at(end).starts_with('\n');
    let text = code.text(start..end).to_lowercase().replace(' ', "");
    let is_extreme = EXTREMES.contains(&text.as_str())
        || EXTREME_SIGNS.iter().any(|sign| text.contains(sign)) && !text.contains(',');
    let new = match number(&text).filter(|_| end == start + 1) {
        _ if !is_whole
            || code.starts(index, &["return", "0", ";"]) && code.syntax == Syntax::Cpp =>
        {
            return Vec::new();
        }
        Some(0) => "1".to_owned(),
        Some(value @ 2..100) if !is_negative => (value - 1).to_string(),
        Some(_) => "0".to_owned(),
        None if is_extreme => "0".to_owned(),
        None => return Vec::new(),
    };
    vec![(InitialValue, code.replace(index + 1..end, new))]
}

fn indices(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    let (before, token, after) = (code.before(index), code.at(index), code.at(index + 1));
    if token == "["
        && code.follows_operand(index)
        && let Some(middle) = code
            .closer(index)
            .filter(|middle| *middle > index + 1 && code.at(middle + 1) == "[")
        && let Some(end) = code.closer(middle + 1).filter(|end| *end > middle + 2)
    {
        let (first, second) = (code.text(index + 1..middle), code.text(middle + 2..end));
        return vec![(
            SwappedIndex,
            code.replace(index + 1..end, format!("{second}][{first}")),
        )];
    }
    let is_member = before == "." && code.syntax == Syntax::Rust
        || before == "[" && after == "]" && code.follows_operand(index - 1);
    if is_member && let Some(other) = ["1", "0"].get(token.parse().unwrap_or(2)) {
        return vec![one(SwappedIndex, code, index, *other)];
    }
    let is_index = before == "[" && after == "]"
        || ["<", "<=", "..", "..=", "."].contains(&before) && after != "("
        || code.starts(index.wrapping_sub(2), &["range", "("]);
    let twins = TWINS
        .iter()
        .flat_map(|&(one, other)| [(one, other), (other, one)]);
    let mut twins = twins.filter(|(name, twin)| {
        is_index
            && *name == token
            && code
                .places(twin)
                .any(|place| place < index && index - place < 400)
    });
    Vec::from_iter(
        twins
            .next()
            .map(|(_, twin)| one(SwappedIndex, code, index, twin)),
    )
}

fn arithmetic(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    let new = match code.at(index) {
        _ if !code.follows_operand(index) || code.at(index + 1) == "1" => return Vec::new(),
        "+" => "-",
        "-" | "*" => "+",
        "+=" => "=",
        "==" if code.at(index + 1).starts_with(['"', '\'']) => return Vec::new(),
        "==" => ">=",
        _ => return Vec::new(),
    };
    vec![one(SwappedOperator, code, index, new)]
}
