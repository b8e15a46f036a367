//! What exports know of programming languages, by the names that the judge has for them.

use std::path::Path;

use judge_base::model::paths::extension_of;

/// The language's code in the ICPC package format.
pub fn icpc_code(language: &str) -> &str {
    match language {
        "python" | "pypy" => "python3",
        other => other,
    }
}

/// The extension by which contest systems recognise the language of the source `main`.
pub fn extension(language: &str, main: &str) -> String {
    match language {
        "python2" => "py2".to_owned(),
        "cpp" => "cpp".to_owned(),
        _ => extension_of(Path::new(main)),
    }
}

/// Whether the ICPC package format promises the language to checkers and validators.
pub fn is_always_installed(language: &str) -> bool {
    matches!(language, "c" | "cpp" | "python" | "pypy")
}

/// Whether a solution and its libraries can be bundled into one file.
pub fn can_be_bundled(language: &str) -> bool {
    matches!(language, "c" | "cpp" | "python" | "pypy" | "rust")
}

/// A `Main.java` that only starts `class`. ICPC tools start the class named after the main file.
pub fn java_launcher(class: &str) -> Vec<u8> {
    let source = format!(
        "public class Main {{
    public static void main(String[] args) throws Throwable {{
        {class}.main(args);
    }}
}}
"
    );
    source.into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_2_is_not_taken_for_python_3() {
        let codes = ["python", "pypy", "python2"].map(icpc_code);
        assert_eq!(codes, ["python3", "python3", "python2"]);
    }
}
