//! The types and `main` methods that a Java source declares.

use crate::rules::ClassNames;
use crate::tokens::{Syntax, after, contains, is_word, tokens};

pub fn has_main(source: &str) -> bool {
    !outline(&tokens(source, Syntax::Java)).mains.is_empty()
}

/// Finds the names in a source. A solution that is only a class has no `main`, so the caller
/// first appends the judge's driver to it.
pub fn class_names(source: &str) -> ClassNames {
    let code = tokens(source, Syntax::Java);
    let Outline { public_type, mains } = outline(&code);
    let package = package(&code).map_or(String::new(), |name| name.concat() + ".");
    // Of several `main` methods, prefer a static one, then the public class's, then `Main`'s.
    let main = mains.iter().min_by_key(|main| {
        let is_public = Some(main.class.as_str()) == public_type;
        (!main.is_static, !is_public, main.class != "Main")
    });
    ClassNames {
        public_type: public_type.map(str::to_owned),
        main_class: main.map(|main| package + &main.class),
    }
}

/// The tokens of the package's name, if the source states one.
pub fn package<'a, 'b>(code: &'a [&'b str]) -> Option<&'a [&'b str]> {
    after(code, &["package"])?
        .split(|&token| token == ";")
        .next()
}

#[derive(Default)]
struct Outline<'a> {
    public_type: Option<&'a str>,
    mains: Vec<MainMethod>,
}

struct MainMethod {
    class: String,
    is_static: bool,
}

fn outline<'a>(code: &[&'a str]) -> Outline<'a> {
    let mut outline = Outline::default();
    // Each open brace has an entry: the type whose body it opens, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    // The heading is the declaration so far. It leaves out what is in parentheses, where an
    // annotation may have braces.
    let mut heading: Vec<&str> = Vec::new();
    let mut parentheses = 0_usize;
    for (index, &token) in code.iter().enumerate() {
        if token == "(" {
            parentheses += 1;
        } else if token == ")" {
            parentheses = parentheses.saturating_sub(1);
            continue;
        }
        if parentheses > 0 {
            continue;
        }
        match token {
            "{" => {
                let declared = declared_types(&heading).next();
                if scopes.is_empty() && heading.contains(&"public") {
                    outline.public_type = outline.public_type.or(declared);
                }
                scopes.push(declared);
                heading.clear();
            }
            "}" => {
                scopes.pop();
                heading.clear();
            }
            ";" => heading.clear(),
            "void" if starts_main(&code[index..]) => {
                // `java` can start only a class that has a name. So a `main` counts if it lies in
                // a type, and no method or anonymous class is around it.
                let enclosing_types: Option<Vec<&str>> = scopes.iter().copied().collect();
                if let Some(types) = enclosing_types
                    && !types.is_empty()
                {
                    outline.mains.push(MainMethod {
                        class: types.join("$"),
                        is_static: heading.contains(&"static"),
                    });
                }
            }
            _ => heading.push(token),
        }
    }
    outline
}

pub fn declared_types<'a>(code: &[&'a str]) -> impl Iterator<Item = &'a str> {
    code.windows(2).filter_map(|pair| match *pair {
        ["class" | "interface" | "enum" | "record", name] if is_word(name) => Some(name),
        _ => None,
    })
}

/// Whether this is `void main` with an array of strings or, as newer Java allows, with nothing.
fn starts_main(code: &[&str]) -> bool {
    let ["void", "main", "(", rest @ ..] = code else {
        return false;
    };
    let parameters = rest.split(|&token| token == ")").next().unwrap_or_default();
    let is_array = parameters.contains(&"[") || contains(parameters, &[".", ".", "."]);
    let is_strings = is_array && parameters.contains(&"String") && !parameters.contains(&",");
    parameters.is_empty() || is_strings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::tests::example_driver;

    const MAIN: &str = "public static void main(String[] args) {}";

    #[track_caller]
    fn assert_names(source: &str, public_type: Option<&str>, main_class: Option<&str>) {
        let names = class_names(&source.replace("MAIN", MAIN));
        assert_eq!(names.public_type.as_deref(), public_type);
        assert_eq!(names.main_class.as_deref(), main_class);
    }

    #[test]
    fn only_a_class_without_a_main_gets_a_driver() {
        for (source, expected) in [
            ("public class Shapes {}", true),
            ("class Shapes { /* MAIN */ String s = \"MAIN\"; }", true),
            ("class Shapes { static void main(int depth) {} }", true),
            ("class Shapes { MAIN }", false),
            ("class Shapes {} class Main { MAIN }", false),
            ("class Other {} // class Shapes {}", false),
        ] {
            let driver = example_driver("java", &source.replace("MAIN", MAIN));
            assert_eq!(driver.is_some(), expected, "{source}");
        }
    }

    #[test]
    fn the_driver_is_the_main_class_in_the_users_package() {
        let source = "package a.b; public class Shapes {}";
        let whole = source.to_owned() + &example_driver("java", source).unwrap();
        assert_names(&whole, Some("Shapes"), Some("a.b.JudgeDriver"));
    }

    #[test]
    fn the_public_type_is_the_top_level_one() {
        assert_names("class A { public class B {} MAIN }", None, Some("A"));
        assert_names("// public class A\npublic enum B {}", Some("B"), None);
        let annotated = "public @Tags({\"a\"}) final class A<T> extends B { MAIN }";
        assert_names(annotated, Some("A"), Some("A"));
        assert_names("public record A(int x) { MAIN }", Some("A"), Some("A"));
    }

    #[test]
    fn main_is_found_in_any_spelling_and_at_any_depth() {
        assert_names("class A { static class B { MAIN } }", None, Some("A$B"));
        assert_names(
            "class A { class B {} int[] x = {1}; MAIN }",
            None,
            Some("A"),
        );
        for parameters in [
            "final String... a",
            "String a[]",
            "java.lang.String[] a",
            "",
        ] {
            let source = format!("class A {{ static public void main({parameters}) {{}} }}");
            assert_names(&source, None, Some("A"));
        }
    }

    #[test]
    fn of_several_mains_the_one_that_was_meant_wins() {
        let with_public = "class Main { MAIN } public class B { MAIN }";
        assert_names(with_public, Some("B"), Some("B"));
        assert_names("class A { MAIN } class Main { MAIN }", None, Some("Main"));
        let with_helper = "class A { void main() {} } class B { MAIN }";
        assert_names(with_helper, None, Some("B"));
    }
}
