//! As much of the C preprocessor as it takes to tell which code is compiled.

use std::collections::{BTreeMap, BTreeSet};

use super::conditions::{Conditionals, Macro, number};
use crate::tokens::{Syntax, is_line_break, is_word, tokens};

pub struct Preprocessed<'a> {
    /// The tokens that may be compiled, without directives.
    pub code: Vec<&'a str>,
    /// The macros that may still be defined at the end of the source.
    pub macros: BTreeSet<&'a str>,
}

/// Follows conditionals, because a `main` under `#ifdef LOCAL` is no entry point.
pub fn preprocess(source: &str) -> Preprocessed<'_> {
    let mut code = Vec::new();
    let mut macros = BTreeMap::new();
    let mut conditionals = Conditionals::default();
    for line in tokens(source, Syntax::Cpp).split(|token| is_line_break(token)) {
        conditionals.follow(line, &|name| match macros.get(name) {
            Some(known) => *known,
            None if name == "ONLINE_JUDGE" => Macro::Defined(Some(1)),
            // Only the compiler knows its own macros, such as `__GNUC__`.
            None if name.starts_with("__") => Macro::Unknown,
            None => Macro::Undefined,
        });
        let is_compiled = conditionals.is_compiled();
        if is_compiled == Some(false) {
            continue;
        }
        let (name, state) = match *line {
            ["#", "define", name, value] => (name, Macro::Defined(number(value))),
            ["#", "define", name, ..] => (name, Macro::Defined(None)),
            ["#", "undef", name] => (name, Macro::Undefined),
            ["#", ..] => continue,
            _ => {
                code.extend(line);
                continue;
            }
        };
        if is_word(name) {
            macros.insert(name, is_compiled.map_or(Macro::Unknown, |_| state));
        }
    }
    macros.retain(|_, state| *state != Macro::Undefined);
    Preprocessed {
        code,
        macros: macros.into_keys().collect(),
    }
}
