//! As much of the C preprocessor as it takes to tell which code is compiled.

use std::collections::{BTreeMap, BTreeSet};

use judge_base::model::text::span_of;

use super::conditions::{Conditionals, Macro, number};
use crate::tokens::{Syntax, contains, is_line_break, is_word, lexemes, tokens, top_level};

/// The macro that [`Preprocessed::main_test`] defines.
pub const HAS_MAIN: &str = "JUDGE_HAS_MAIN";
/// The compiler's own macros whose names do not start with two underscores.
const WINDOWS_MACROS: [&str; 3] = ["_WIN32", "_WIN64", "_MSC_VER"];

pub struct Preprocessed<'a> {
    /// The tokens that may be compiled, without directives.
    pub code: Vec<&'a str>,
    /// Those of them that every compiler sees.
    pub sure_code: Vec<&'a str>,
    /// The source's conditionals alone, which define [`HAS_MAIN`] in each branch that has a `main`.
    pub main_test: String,
    /// The macros that may still be defined at the end of the source.
    pub macros: BTreeSet<&'a str>,
}

/// Follows conditionals, because a `main` under `#ifdef LOCAL` is no entry point.
pub fn preprocess(source: &str) -> Preprocessed<'_> {
    let (mut code, mut sure_code) = (Vec::new(), Vec::new());
    let mut main_test = String::new();
    let mut macros = BTreeMap::new();
    let mut conditionals = Conditionals::default();
    let [tokens, lexemes] = [tokens, lexemes].map(|split| split(source, Syntax::Cpp));
    let lines = tokens.split(|token| is_line_break(token));
    for (line, as_written) in lines.zip(lexemes.split(|token| is_line_break(token))) {
        conditionals.follow(line, &|name| match macros.get(name) {
            Some(known) => *known,
            None if name == "ONLINE_JUDGE" => Macro::Defined(Some(1)),
            // Only the compiler knows its own macros, such as `__GNUC__`.
            None if name.starts_with("__") || WINDOWS_MACROS.contains(&name) => Macro::Unknown,
            None => Macro::Undefined,
        });
        if let Some(directive) = conditional_directive(source, as_written, conditionals.holds()) {
            main_test += &format!("{directive}\n");
        }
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
                if is_compiled == Some(true) {
                    sure_code.extend(line);
                }
                if line.contains(&"main") {
                    main_test += &format!("#define {HAS_MAIN}\n");
                }
                continue;
            }
        };
        if is_word(name) {
            let is_sure = is_compiled == Some(true);
            macros.insert(name, if is_sure { state } else { Macro::Unknown });
        }
    }
    macros.retain(|_, state| *state != Macro::Undefined);
    Preprocessed {
        code,
        sure_code,
        main_test,
        macros: macros.into_keys().collect(),
    }
}

/// The line, if it is part of a conditional. A condition that is known to hold or to fail becomes a
/// number, since its macros may have changed by the end of the source.
fn conditional_directive<'a>(
    source: &'a str,
    line: &[&'a str],
    holds: Option<bool>,
) -> Option<&'a str> {
    let ["#", keyword, ..] = *line else {
        return None;
    };
    let [fails, passes] = match keyword {
        "if" | "ifdef" | "ifndef" => ["#if 0", "#if 1"],
        "elif" | "elifdef" | "elifndef" | "else" => ["#elif 0", "#elif 1"],
        "endif" => return Some("#endif"),
        _ => return None,
    };
    Some(match holds {
        Some(false) => fails,
        Some(true) => passes,
        None => &source[span_of(line[0], source).start..span_of(line.last()?, source).end],
    })
}

pub fn defines_main(code: &[&str]) -> bool {
    contains(&top_level(code), &["main", "("])
}
