//! What exports know of programming languages, by the names that the judge has for them.

use judge_base::model::paths::extension_of;

/// The extension by which contest systems recognise the language of the source `main`.
pub fn extension(language: &str, main: &str) -> String {
    match language {
        "python2" => "py2".to_owned(),
        "cpp" => "cpp".to_owned(),
        _ => extension_of(main.as_ref()),
    }
}

/// Whether the ICPC package format promises the language to checkers and validators.
pub fn is_always_installed(language: &str) -> bool {
    matches!(language, "c" | "cpp" | "python" | "pypy")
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
