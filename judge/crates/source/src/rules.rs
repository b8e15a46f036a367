//! The questions that each language answers about its sources, and the default answers.

use std::path::Path;
use std::sync::LazyLock;

use judge_base::model::Signature;
use regex_lite::Regex;

use crate::bundle::Bundling;
use crate::files::{Collector, FileSystem};
use crate::grader::{self, GraderSources, RedirectResult};
use crate::tokens::Syntax;

/// What is known of one language's text. A language overrides parts of [`Self::DEFAULT`].
pub struct LanguageRules {
    /// The language's name in `languages.toml`.
    pub(crate) name: &'static str,
    /// The extensions, in lower case, of the files that these rules apply to. Unlike those in
    /// `languages.toml`, they do not depend on the user's settings.
    pub(crate) extensions: &'static [&'static str],
    /// The lexer's mode, if the lexer knows the language.
    pub syntax: Option<Syntax>,
    /// Lists the files that one line may refer to without spelling out their names, as `mod a;`
    /// refers to `a.rs`. It is asked only about lines with one of the keywords in `names.rs`. The
    /// hashes in `generated.lock` depend on the answer.
    pub(crate) implied_files: fn(file: &Path, line: &str) -> Vec<String>,
    /// Collects what the language's own module lookup would find. Collecting too much only costs
    /// a rebuild.
    pub collect_modules: fn(file: &Path, text: &str, &dyn FileSystem, &mut dyn Collector),
    /// Whether an import finds a file by its bare name, with no path.
    pub(crate) imports_by_name: bool,
    /// Whether a source may name a file without quotes around the name.
    pub(crate) has_unquoted_paths: bool,
    /// Tells whether the source does anything when it is started.
    pub(crate) has_entry_point: fn(text: &str) -> bool,
    /// Writes an entry point that calls the signature's method, if the source defines its class.
    pub(crate) driver: fn(&Signature, text: &str) -> Option<String>,
    /// Finds the class names that the compiler and the runtime must be told.
    pub class_names: Option<fn(text: &str) -> ClassNames>,
    /// Works out how to redirect a grader's fixed name for the solution to the solution's file.
    pub redirect_grader: fn(&GraderSources, solution: &Path) -> RedirectResult,
    pub bundling: Bundling,
}

impl LanguageRules {
    pub(crate) const DEFAULT: Self = Self {
        name: "",
        extensions: &[],
        syntax: None,
        implied_files: |_, _| Vec::new(),
        collect_modules: |_, _, _, _| {},
        imports_by_name: false,
        has_unquoted_paths: false,
        has_entry_point: seems_to_have_entry_point,
        driver: |_, _| None,
        class_names: None,
        redirect_grader: grader::redirect_c_include,
        bundling: Bundling::Unsupported,
    };
}

/// What `javac` and `java` need to be told about a source.
pub struct ClassNames {
    /// The public top-level type, after which the file must be named.
    pub public_type: Option<String>,
    /// The class that holds `main`, in the form `a.b.Outer$Inner`.
    pub main_class: Option<String>,
}

/// Guesses, for a language that the lexer does not know. The source must mention `main`, or both
/// print and have a statement at the margin that is not a definition, import or assignment.
fn seems_to_have_entry_point(text: &str) -> bool {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"\b[mM]ain\s*\(",
            r"\b(print\w*|puts|echo|write\w*|console|stdout)\b",
            r"(?m)^((for|while|if|with|puts|echo|printf?)\b|[\w.]*\()",
        ]
        .map(|pattern| Regex::new(pattern).expect("the patterns are fixed"))
    });
    let [main, output, statement] = &*PATTERNS;
    main.is_match(text) || (output.is_match(text) && statement.is_match(text))
}
