//! The C++ driver. It takes the parameter types from the method itself, so they may be values or
//! references, and `int` may have been redefined.

use std::collections::BTreeSet;

use super::tokens::{Syntax, contains, is_line_break, is_word, tokens, top_level};
use crate::model::Signature;

const TEMPLATE: &str = include_str!("templates/driver.cpp");

/// Often redefined, perhaps in a header of the user's, which is not read here.
const USUAL_MACROS: [&str; 4] = ["int", "long", "double", "char"];

pub fn driver(signature: &Signature, source: &str) -> Option<String> {
    let Signature { class, method, .. } = signature;
    let Preprocessed { code, macros } = preprocess(&tokens(source, Syntax::Cpp));
    let defines_class = code.windows(3).any(
        |window| matches!(window, ["class" | "struct", name, "{" | ":" | "final"] if name == class),
    );
    if !defines_class || contains(&top_level(&code), &["main", "("]) {
        return None;
    }

    // Reserved names, such as _GLIBCXX_DEBUG, configure the library and must hold to the end.
    let names = macros.into_iter().filter(|name| !is_reserved(name));
    let undefine = names
        .chain(USUAL_MACROS)
        .map(|name| format!("#undef {name}\n"));
    let undefine: String = undefine.collect();

    let each = |separator: &str, item: fn(usize) -> String| {
        let items = (0..signature.parameters.len()).map(item);
        items.collect::<Vec<_>>().join(separator)
    };
    let declared = each("", |n| format!(", class A{n}"));
    let types = each(", ", |n| format!("A{n}"));
    let reads = each("", |n| format!("    Value<A{n}> a{n};\n    read(a{n});\n"));
    let arguments = each(", ", |n| format!("static_cast<A{n}&&>(a{n})"));
    // Spelling out the number of parameters lets the compiler choose among overloads.
    let callers = [
        (", class C", "C::*", ""),
        (", class C", "C::*", " const"),
        ("", "*", ""),
    ]
    .map(|(owner, pointer, qualifier)| {
        let callee = if owner.is_empty() {
            "method"
        } else {
            "(solution->*method)"
        };
        format!(
            "template <class S, class R{owner}{declared}>
void call([[gnu::unused]] S* solution, R ({pointer}method)({types}){qualifier}) {{
{reads}    write({callee}({arguments}));
}}
"
        )
    })
    .concat();

    Some(format!(
        "#line 1 \"<driver for {class}::{method}>\"
{undefine}{TEMPLATE}
namespace judge_driver {{
{callers}}}

int main() {{
    // On the heap, since contestants keep large arrays in the class.
    auto* judge_solution = new class {class}();
    judge_driver::call(judge_solution, &{class}::{method});
    delete judge_solution;
}}
"
    ))
}

fn is_reserved(name: &str) -> bool {
    let rest = name.strip_prefix('_');
    rest.is_some_and(|rest| rest.starts_with(|c: char| c == '_' || c.is_ascii_uppercase()))
}

#[derive(Default)]
struct Preprocessed<'a> {
    /// The tokens that may be compiled, without directives.
    code: Vec<&'a str>,
    macros: BTreeSet<&'a str>,
}

/// The state of one `#if` ... `#endif`.
struct Conditional {
    may_be_compiled: bool,
    /// Whether this branch or an earlier one is sure to be taken.
    is_settled: bool,
}

/// Follows simple conditionals, because a `main` under `#ifdef LOCAL` is no entry point.
fn preprocess<'a>(tokens: &[&'a str]) -> Preprocessed<'a> {
    let mut result = Preprocessed::default();
    let mut open: Vec<Conditional> = Vec::new();
    for line in tokens.split(|token| is_line_break(token)) {
        let is_live = open.iter().all(|branch| branch.may_be_compiled);
        match line {
            ["#", "endif", ..] => drop(open.pop()),
            [
                "#",
                directive @ ("if" | "ifdef" | "ifndef" | "elif" | "else"),
                condition @ ..,
            ] => {
                let continues = matches!(*directive, "elif" | "else");
                let was_settled = continues && open.pop().is_some_and(|last| last.is_settled);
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
            _ if !is_live => {}
            ["#", "define", name, ..] if is_word(name) => drop(result.macros.insert(name)),
            ["#", "undef", name] => drop(result.macros.remove(name)),
            ["#", ..] => {}
            _ => result.code.extend(line),
        }
    }
    result
}

/// `None` for what only the compiler knows. Any macro that is defined counts as true.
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
        [name] if !name.starts_with("__") => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::example_driver;

    fn driver_beside_class(code: &str) -> Option<String> {
        example_driver("cpp", &format!("struct Shapes {{}};\n{code}"))
    }

    #[test]
    fn the_class_must_be_defined_and_not_just_named() {
        assert!(example_driver("cpp", "class Shapes\n: Base {};").is_some());
        for source in ["class Shapes;", "class Shapes2 {};", "// class Shapes {};"] {
            assert_eq!(example_driver("cpp", source), None, "{source}");
        }
    }

    #[test]
    fn a_main_that_is_compiled_is_an_entry_point() {
        for code in [
            "int main() {}",
            "signed\nmain (void) {}",
            "#define OPEN {\nint main() {}",
            "#ifdef ONLINE_JUDGE\nint main() {}\n#endif",
            "#ifdef LOCAL\n#else\nint main() {}\n#endif",
            "#define LOCAL\n#ifdef LOCAL\nint main() {}\n#endif",
            "#if __cplusplus > 201103L\nint main() {}\n#endif",
        ] {
            assert_eq!(driver_beside_class(code), None, "{code}");
        }
    }

    #[test]
    fn any_other_main_is_not() {
        for code in [
            "// int main() {}",
            "auto text = \"int main() {}\";",
            "struct Test { int main() {} };",
            "#if 0\n#if 1\nint main() {}\n#endif\n#endif",
            "#ifdef LOCAL\nint main() {}\n#endif",
            "#ifndef ONLINE_JUDGE\nint main() {}\n#endif",
            "#if !defined(ONLINE_JUDGE)\nint main() {}\n#endif",
            "#if 1\n#elif __GNUC__\n#else\nint main() {}\n#endif",
        ] {
            assert!(driver_beside_class(code).is_some(), "{code}");
        }
    }

    #[test]
    fn the_users_macros_are_undefined_but_the_librarys_stay() {
        let text = driver_beside_class("#define _GLIBCXX_DEBUG\n # define read(x) x").unwrap();
        assert!(text.contains("#undef read\n"));
        assert!(!text.contains("_GLIBCXX_DEBUG"));
    }
}
