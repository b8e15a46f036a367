//! Mutants that leave out a step.

use super::code::{Code, Splice, is_name};
use judge_base::model::Mistake::{self, DroppedStep};
use judge_source::Syntax;

/// A forgotten `abs`, sort, reset or early exit.
pub fn dropped_step(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    const STEPS: [&str; 15] = [
        "exit",
        "sort",
        "sort_unstable",
        "reverse",
        "clear",
        "memset",
        "fill",
        "swap",
        "dedup",
        "erase",
        "remove",
        "discard",
        "break",
        "continue",
        "assign",
    ];
    let (before, token) = (code.before(index), code.at(index));
    if ["abs", "llabs", "fabs", "sorted", "round"].contains(&token) && code.at(index + 1) == "(" {
        let start = if ["Math", "std"].contains(&code.at(index.wrapping_sub(2))) {
            index - 2
        } else {
            index
        };
        let is_method = before == "." && start == index;
        return vec![(
            DroppedStep,
            if is_method {
                code.remove(index - 1..index + 3)
            } else {
                code.replace(start..index + 1, "")
            },
        )];
    }

    // The program goes on after it has printed an early answer.
    let is_early = token == "return"
        && code.at(index + 1) == "0"
        && before == ";"
        && code.starts(index + 2, &[";", "}"])
        && index + 4 < code.len();
    if is_early {
        return without(code, index..index + 2);
    }

    let Some(end) = code
        .operand_end(index)
        .filter(|_| starts_statement(code, index) && is_name(token))
    else {
        return Vec::new();
    };

    if !ends_statement(code.at(end))
        || !(index..end)
            .take_while(|&place| code.at(place) != "(")
            .any(|place| STEPS.contains(&code.at(place)))
    {
        return Vec::new();
    }
    without(code, index..end)
}

fn starts_statement(code: &Code, index: usize) -> bool {
    let before = code.before(index);
    [";", "{", "}", ")", ":", "else"].contains(&before) || before.starts_with('\n')
}

fn ends_statement(token: &str) -> bool {
    [";", ""].contains(&token) || token.starts_with('\n')
}

fn without(code: &Code, statement: std::ops::Range<usize>) -> Vec<(Mistake, Splice)> {
    let nothing = if code.syntax == Syntax::Python {
        "pass"
    } else {
        ""
    };
    vec![(DroppedStep, code.replace(statement, nothing))]
}

/// A variable that is not counted up, moved on or reset.
pub fn dropped_update(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    let line = code.line_of(index);
    let is_statement =
        starts_statement(code, index) && !line.starts_with("for") && !line.starts_with('#');
    let target = index + usize::from(["++", "--"].contains(&code.at(index)));
    let is_known = is_name(code.at(target)) && code.places(code.at(target)).next() < Some(target);
    let Some(operator) = code
        .operand_end(target)
        .filter(|_| is_statement && is_known)
    else {
        return Vec::new();
    };
    let updates = target > index || ["++", "--", "=", "+=", "-="].contains(&code.at(operator));
    match code.find_outside(operator, ends_statement) {
        Some(end) if updates => without(code, index..end),
        _ => Vec::new(),
    }
}

/// `if` where a `while` is needed.
pub fn single_round(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    let is_loop = code.at(index) == "while" && !code.line_of(index).starts_with('}');
    Vec::from_iter(is_loop.then(|| (DroppedStep, code.replace(index..index + 1, "if"))))
}
