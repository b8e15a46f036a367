//! Following `#if` and its relatives without the compiler. A condition is true, false, or `None` if
//! only the compiler can tell.

/// A longer condition is not evaluated, which bounds the time and the recursion.
const MAX_TOKENS: usize = 200;

/// What is known of a macro.
#[derive(Clone, Copy, PartialEq)]
pub enum Macro {
    Undefined,
    /// It is defined, and this is its value if that is a number.
    Defined(Option<i64>),
    Unknown,
}

pub type Macros<'a> = &'a dyn Fn(&str) -> Macro;

/// The branch that the text has reached in one `#if` ... `#endif`.
#[derive(Clone, Copy)]
struct Branch {
    /// Whether it is compiled, given the branches around it.
    is_compiled: Option<bool>,
    /// Whether its own condition holds.
    holds: Option<bool>,
    /// Whether this branch or an earlier one is taken.
    is_settled: Option<bool>,
}

/// The conditionals that are open at a line, the outermost first.
#[derive(Default)]
pub struct Conditionals(Vec<Branch>);

impl Conditionals {
    pub fn is_compiled(&self) -> Option<bool> {
        self.0.last().map_or(Some(true), |last| last.is_compiled)
    }

    /// Whether the condition of the innermost branch holds.
    pub fn holds(&self) -> Option<bool> {
        self.0.last()?.holds
    }

    /// Takes in the next line. Only the directives of a conditional have an effect.
    pub fn follow(&mut self, line: &[&str], macros: Macros) {
        let ["#", keyword, condition @ ..] = line else {
            return;
        };
        let holds = match *keyword {
            "if" | "elif" => truth(condition, macros),
            "ifdef" | "elifdef" => is_defined(condition, macros),
            "ifndef" | "elifndef" => not(is_defined(condition, macros)),
            "else" => Some(true),
            "endif" => {
                self.0.pop();
                return;
            }
            _ => return,
        };
        // `#elif` and `#else` take the place of the branch before them.
        let mut was_settled = Some(false);
        if keyword.starts_with("el")
            && let Some(previous) = self.0.pop()
        {
            was_settled = previous.is_settled;
        }
        self.0.push(Branch {
            is_compiled: all([self.is_compiled(), not(was_settled), holds]),
            holds,
            is_settled: any([was_settled, holds]),
        });
    }
}

fn not(value: Option<bool>) -> Option<bool> {
    value.map(|holds| !holds)
}

fn all(values: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(true);
    for value in values {
        match value {
            Some(false) => return Some(false),
            Some(true) => {}
            None => result = None,
        }
    }
    result
}

fn any(values: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    not(all(values.into_iter().map(not)))
}

fn is_defined(operand: &[&str], macros: Macros) -> Option<bool> {
    let ([name] | ["(", name, ")"]) = operand else {
        return None;
    };
    match macros(name) {
        Macro::Undefined => Some(false),
        Macro::Defined(_) => Some(true),
        Macro::Unknown => None,
    }
}

fn truth(tokens: &[&str], macros: Macros) -> Option<bool> {
    value(tokens, macros).map(|value| value != 0)
}

/// Evaluates `||`, `&&`, `!` and comparisons. Any other operator makes its result unknown.
fn value(tokens: &[&str], macros: Macros) -> Option<i64> {
    type Compare = fn(&i64, &i64) -> bool;
    const COMPARISONS: [(&[&str], Compare); 6] = [
        (&["=", "="], i64::eq),
        (&["!", "="], i64::ne),
        (&["<", "="], i64::le),
        (&[">", "="], i64::ge),
        (&["<"], i64::lt),
        (&[">"], i64::gt),
    ];
    if tokens.len() > MAX_TOKENS || tokens.contains(&"?") {
        return None;
    }
    let alternatives = split(tokens, &["|", "|"]);
    if alternatives.len() > 1 {
        return any(alternatives.iter().map(|part| truth(part, macros))).map(i64::from);
    }
    let demands = split(tokens, &["&", "&"]);
    if demands.len() > 1 {
        return all(demands.iter().map(|part| truth(part, macros))).map(i64::from);
    }
    for (operator, compare) in COMPARISONS {
        if let [left, right] = split(tokens, operator)[..] {
            return Some(compare(&operand(left, macros)?, &operand(right, macros)?).into());
        }
    }
    operand(tokens, macros)
}

fn operand(tokens: &[&str], macros: Macros) -> Option<i64> {
    match tokens {
        ["!", rest @ ..] => Some((operand(rest, macros)? == 0).into()),
        ["defined", rest @ ..] => is_defined(rest, macros).map(i64::from),
        // In `(a) + (b)`, the first bracket closes before the end.
        ["(", inner @ .., ")"] if split(inner, &[")"]).len() == 1 => value(inner, macros),
        ["true"] => Some(1),
        [digits] if digits.starts_with(|c: char| c.is_ascii_digit()) => number(digits),
        [name] => match macros(name) {
            Macro::Undefined => Some(0),
            Macro::Defined(value) => value,
            Macro::Unknown => None,
        },
        _ => None,
    }
}

/// The value of a decimal literal, such as `201703L`.
pub fn number(token: &str) -> Option<i64> {
    let digits = token.trim_end_matches(['l', 'L', 'u', 'U']);
    if digits.len() > 1 && digits.starts_with('0') {
        return None;
    }
    digits.parse().ok()
}

/// Splits at each `operator` that is outside all brackets.
fn split<'a, 'b>(tokens: &'a [&'b str], operator: &[&str]) -> Vec<&'a [&'b str]> {
    let mut parts = Vec::new();
    let (mut start, mut depth) = (0, 0);
    for (index, token) in tokens.iter().enumerate() {
        if depth == 0 && index >= start && tokens[index..].starts_with(operator) {
            parts.push(&tokens[start..index]);
            start = index + operator.len();
        }
        match *token {
            "(" => depth += 1,
            ")" => depth -= 1,
            _ => {}
        }
    }
    parts.push(&tokens[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens::{Syntax, lexemes};

    #[test]
    fn a_condition_is_unknown_only_where_it_must_be() {
        let macros = |name: &str| match name {
            "TWO" => Macro::Defined(Some(2)),
            "TEXT" => Macro::Defined(None),
            "ANY" => Macro::Unknown,
            _ => Macro::Undefined,
        };
        for (condition, holds) in [
            ("defined TEXT && !defined(NO)", Some(true)),
            ("ANY && NO", Some(false)),
            ("ANY || TWO", Some(true)),
            ("ANY || NO", None),
            ("TWO || NO && NO", Some(true)),
            ("(TWO || NO) && NO", Some(false)),
            ("!(NO) && (TWO >= 2L)", Some(true)),
            ("!TWO == 0", Some(true)),
            ("TWO != 2 || TWO < 2 || NO > 0", Some(false)),
            ("(NO) + (TWO)", None),
            ("NO << 1", None),
            ("NO && NO ? 0 : 1", None),
            ("010 == 10", None),
            ("TEXT", None),
            ("f(NO) && NO", Some(false)),
            (") ( ||", None),
        ] {
            let tokens = lexemes(condition, Syntax::Cpp);
            assert_eq!(truth(&tokens, &macros), holds, "{condition}");
        }
    }
}
