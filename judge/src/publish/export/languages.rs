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

/// The flags that link a program with `exit-hook.c`, from the program's folder. `None` if the
/// language's programs need several processes or threads.
pub fn exit_hook_flags(language: &str) -> Option<&'static str> {
    match language {
        "c" | "cpp" => Some(" ../../exit-hook.o -Wl,--wrap=_exit,--wrap=_Exit"),
        "rust" => Some(" -C link-args='../../exit-hook.o -Wl,--wrap=_exit -l:libc.a'"),
        // An interpreter loads the hook as it starts.
        "python" | "pypy" => Some(""),
        _ => None,
    }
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
