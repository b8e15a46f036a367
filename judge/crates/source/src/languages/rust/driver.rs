//! The Rust driver: the entry point that the judge writes for a solution which is only a class.
//!
//! Type inference picks how each argument is read, so parameters may be owned or borrowed.

use judge_base::model::Signature;

use crate::tokens::{Syntax, after, contains, tokens, top_level};

const TEMPLATE: &str = include_str!("../templates/driver.rs");

pub fn write(signature: &Signature, source: &str) -> Option<String> {
    let class = signature.class.as_str();
    let code = tokens(source, Syntax::Rust);
    let items = top_level(&code);
    let is_declared = contains(&items, &["struct", class]);
    let has_impl = contains(&items, &["impl", class, "{"]);
    if !is_declared && !has_impl {
        return None;
    }

    let members = members(&code, class);
    // If neither name is there, the compiler's complaint should be about the idiomatic one.
    let mut method = signature.method.clone();
    if !contains(&members, &["fn", &method]) {
        method = snake_case(&method);
    }
    let callee = if takes_self(&members, &method) {
        format!("({class} {{}}).{method}")
    } else {
        format!("{class}::{method}")
    };
    let arguments = vec!["judge_driver::read()"; signature.parameters.len()].join(", ");
    // Some sites supply the struct, so that solutions written for them have only the `impl`.
    let declaration = if is_declared {
        String::new()
    } else {
        format!("struct {class};\n")
    };
    Some(format!(
        "{declaration}
mod judge_driver {{
{TEMPLATE}}}

fn main() {{
    judge_driver::write({callee}({arguments}));
}}
"
    ))
}

/// The tokens of the items in all of the class's `impl` blocks, without the functions' bodies.
fn members<'a>(mut code: &[&'a str], class: &str) -> Vec<&'a str> {
    let mut members = Vec::new();
    while let Some(block) = after(code, &["impl", class, "{"]) {
        // Up to the brace that closes the block.
        let (mut depth, mut length) = (1, 0);
        for &token in block {
            match token {
                "{" => depth += 1,
                "}" if depth == 1 => break,
                "}" => depth -= 1,
                _ => {}
            }
            length += 1;
        }
        let (body, rest) = block.split_at(length);
        members.extend(top_level(body));
        code = rest;
    }
    members
}

fn takes_self(members: &[&str], method: &str) -> bool {
    let parameters = after(members, &["fn", method]).and_then(|rest| after(rest, &["("]));
    let tokens = parameters.unwrap_or_default().iter();
    let mut first = tokens.take_while(|token| !matches!(**token, "," | ":" | ")"));
    first.any(|&token| token == "self")
}

/// `maxXORValue` becomes `max_xor_value`.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        if index > 0 && letter.is_ascii_uppercase() {
            let previous = letters[index - 1];
            let lower_follows = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
            if previous != '_' && (!previous.is_ascii_uppercase() || lower_follows) {
                snake.push('_');
            }
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::tests::example_driver;

    #[test]
    fn only_a_class_without_a_top_level_main_gets_a_driver() {
        for (source, expected) in [
            ("impl Shapes {} // fn main() {}", true),
            ("impl Shapes { fn main() {} }", true),
            ("impl Shapes {} pub fn main() {}", false),
            ("impl Other {} /* impl Shapes {} */", false),
        ] {
            let driver = example_driver("rust", source);
            assert_eq!(driver.is_some(), expected, "{source}");
        }
    }

    #[test]
    fn the_call_follows_the_methods_name_and_receiver() {
        for (members, call) in [
            ("fn drawAll(a: i32) {}", "Shapes::drawAll("),
            ("fn draw_all(a: self::T) {}", "Shapes::draw_all("),
            ("fn draw_all<'a>(&'a mut self) {}", "(Shapes {}).draw_all("),
            (
                "} impl Shapes { fn drawAll(self) {}",
                "(Shapes {}).drawAll(",
            ),
        ] {
            let source = format!("impl Other {{ fn drawAll() {{}} }} impl Shapes {{ {members} }}");
            let driver = example_driver("rust", &source).unwrap();
            assert!(driver.contains(call), "{members}");
        }
    }

    #[test]
    fn the_struct_is_declared_only_if_it_is_missing() {
        let declares = |source| {
            example_driver("rust", source)
                .unwrap()
                .contains("struct Shapes")
        };
        assert!(declares("impl Shapes {}"));
        assert!(!declares("struct Shapes; impl Shapes {}"));
    }

    #[test]
    fn snake_case_keeps_acronyms_together() {
        assert_eq!(snake_case("maxXORValue"), "max_xor_value");
        assert_eq!(snake_case("Sum2D"), "sum2_d");
        assert_eq!(snake_case("already_Done"), "already_done");
    }
}
