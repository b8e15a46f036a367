//! As much of the C preprocessor as it takes to tell which code is compiled.

use std::collections::BTreeSet;

use crate::tokens::{Syntax, is_line_break, is_word, tokens};

#[derive(Default)]
pub struct Preprocessed<'a> {
    /// The tokens that may be compiled, without directives.
    pub code: Vec<&'a str>,
    /// The macros that are still defined at the end of the source.
    pub macros: BTreeSet<&'a str>,
}

/// The directives that start a branch of a conditional.
const BRANCHES: [&str; 5] = ["if", "ifdef", "ifndef", "elif", "else"];

/// The state of one `#if` ... `#endif`.
struct Conditional {
    may_be_compiled: bool,
    /// Whether this branch or an earlier one is sure to be taken.
    is_settled: bool,
}

/// Follows simple conditionals, because a `main` under `#ifdef LOCAL` is no entry point.
pub fn preprocess(source: &str) -> Preprocessed<'_> {
    let mut result = Preprocessed::default();
    let mut open: Vec<Conditional> = Vec::new();
    for line in tokens(source, Syntax::Cpp).split(|token| is_line_break(token)) {
        let is_live = open.iter().all(|branch| branch.may_be_compiled);
        match line {
            ["#", "endif", ..] => drop(open.pop()),
            ["#", directive, condition @ ..] if BRANCHES.contains(directive) => {
                // `#elif` and `#else` take the place of the branch before them.
                let previous = match *directive {
                    "elif" | "else" => open.pop(),
                    _ => None,
                };
                let was_settled = previous.is_some_and(|branch| branch.is_settled);
                let holds = match *directive {
                    "else" => Some(true),
                    "ifndef" => evaluate(condition, &result.macros).map(|holds| !holds),
                    _ => evaluate(condition, &result.macros),
                };
                open.push(Conditional {
                    may_be_compiled: !was_settled && holds != Some(false),
                    is_settled: was_settled || holds == Some(true),
                });
            }
            ["#", "define", name, ..] if is_live && is_word(name) => _ = result.macros.insert(name),
            ["#", "undef", name] if is_live => _ = result.macros.remove(name),
            ["#", ..] => {}
            code if is_live => result.code.extend(code),
            _ => {}
        }
    }
    result
}

/// Evaluates a condition, or returns `None` if only the compiler can. Any macro that is defined
/// counts as true.
fn evaluate(condition: &[&str], macros: &BTreeSet<&str>) -> Option<bool> {
    match *condition {
        ["!", name] => evaluate(&[name], macros).map(|holds| !holds),
        ["!", "defined", ..] => evaluate(&condition[2..], macros).map(|holds| !holds),
        ["defined", name] | ["defined", "(", name, ")"] | ["(", name, ")"] => {
            evaluate(&[name], macros)
        }
        [name] if name.starts_with(|c: char| c.is_ascii_digit()) => Some(name != "0"),
        ["ONLINE_JUDGE" | "true"] => Some(true),
        [name] if macros.contains(name) => Some(true),
        // Only the compiler knows its own macros, such as `__GNUC__`.
        [name] if !name.starts_with("__") => Some(false),
        _ => None,
    }
}
