//! What the judge knows of each language's text: its tokens, the files that it imports, and its
//! entry point. The crate never touches the disk itself, but asks through the traits in `files.rs`.
//!
//! Start at `rules.rs`, which lists the questions that a language answers. `languages/` has the
//! answers, and `languages.toml` has each language's commands and plain facts.
//!
//! A new language needs only its entry in `languages.toml`. If the defaults in `rules.rs` do not
//! find its modules, it also gets a file in `languages/`. Modules are copied with the source, so
//! an interpreter finds them as usual. Add the language's toolchain to `.ci/install`, a row to
//! docs/reference/languages.md, and a test to `judge/tests/cli/builds.rs`. Take its extension
//! out of `UNSUPPORTED_EXTENSIONS` in the `layouts` crate, if it is there.

mod bundle;
mod bytes;
mod files;
mod grader;
mod languages;
mod names;
mod rules;
mod tokens;

pub use bundle::{BundleRequest, Bundling, Comments, Joined};
pub use bytes::{decode, encode};
pub use files::{Collector, FileSystem, resolve};
pub use grader::{GraderSources, SolutionUse};
pub use languages::{
    Preprocessor, can_bundle, defines, driver, inline_headers, is_found_by_name, is_header,
    is_program, opened_files, referenced_files, rules_of, starts_with_include,
};
pub use names::{contains_any, is_named_like_data, quoted, words};
pub use tokens::{Syntax, lexemes};

/// The built-in table of languages, which `layouts` reads before any `judge.toml`.
pub const BUILT_IN_LANGUAGES: &str = include_str!("languages.toml");
