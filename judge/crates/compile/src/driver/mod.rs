//! Entry points for solutions that are only a class with a method, as Topcoder poses them.
//!
//! A driver reads the arguments from a stored case, calls the method and prints the result. A scalar
//! is one line. An array argument is its length and then its elements; a returned array is only its
//! elements. Every driver prints a double as the fewest digits that read back exactly, with a point
//! and no exponent, so that one stored answer serves all languages.
//!
//! The fixed part of each driver is in `templates/`, and the language's file adds the call.

mod cpp;
mod java;
mod preprocess;
mod python;
mod rust;

pub use java::java_names;

use judge_base::model::Signature;

/// The text to append to `source`: appending keeps the user's line numbers in compiler errors.
///
/// There is none if the source has its own entry point or does not define the class, or if the
/// language has no driver.
pub fn driver(language: &str, signature: &Signature, source: &str) -> Option<String> {
    let text = match language {
        "cpp" => cpp::driver(signature, source),
        "java" => java::driver(signature, source),
        "python" | "pypy" => python::driver(signature, source),
        "rust" => rust::driver(signature, source),
        _ => None,
    }?;
    // The source may end without a newline, even in a comment that a backslash continues.
    Some(format!("\n\n{text}"))
}

#[cfg(test)]
fn example_driver(language: &str, source: &str) -> Option<String> {
    let signature = Signature::example(&["String[]", "int"], "double");
    driver(language, &signature, source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_some_languages_have_a_driver() {
        let source = "class Shapes: pass";
        assert!(example_driver("python", source).is_some());
        assert!(example_driver("pypy", source).is_some());
        assert_eq!(example_driver("kotlin", source), None);
    }

    #[test]
    fn a_driver_starts_on_a_line_of_its_own() {
        let text = example_driver("cpp", "class Shapes {}; // \\").unwrap();
        assert!(text.starts_with("\n\n"));
    }

    #[test]
    fn a_source_cut_off_anywhere_is_no_reason_to_panic() {
        let source = "\u{feff}} ) #endif\n#else\n#if é\n  def 'é' '\\é' R\"é(\")é\" r#\"é\"# \
                      \"\"\"é\"\"\" /* é */ 1'0 impl Shapes { fn drawAll<'a>( class void main(";
        for (cut, _) in source.char_indices() {
            for part in [&source[..cut], &source[cut..]] {
                assert_eq!(java_names(part).public_type, None);
                for language in ["cpp", "java", "python"] {
                    assert_eq!(example_driver(language, part), None);
                }
                let has_impl = part.contains("impl Shapes {");
                assert!(has_impl || example_driver("rust", part).is_none());
            }
        }
    }
}
