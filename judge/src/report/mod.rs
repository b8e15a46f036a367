//! Draws results and findings. Nothing below this module prints.
//!
//! `terminal` follows a run's events as they come, and `files` turns a finished result into JSON,
//! JUnit, CSV, HTML or GitHub's annotations. `events` writes JSON for editors as a run goes on. All
//! take their phrases from `words`, and their diffs from `explain`.
//!
//! Text for people is built from [`line::Line`]s, which escape whatever they are given. A result
//! may have been read from anyone's JSON, so no number in it is trusted as a size or an index.

mod ci_commands;
pub mod comparison;
pub mod events;
mod explain;
mod files;
mod findings;
#[cfg(test)]
mod fixtures;
mod guess;
mod json;
mod line;
mod logger;
mod mutants;
mod overview;
mod scores;
mod stress;
mod terminal;
mod words;

pub use files::{
    FILE_FORMATS, FileFormat, InputPictures, audit_html, comparison_html, github_annotations,
    github_summary,
};
pub use findings::{print_audit_summary, print_findings};
pub use guess::doubts_about;
pub use json::json;
pub use logger::start_log;
pub use mutants::{print_mutated, print_mutation_summary};
pub use stress::{
    AttackReport, KeptInput, print_attack_summary, print_stress_failure, print_stress_result,
};
pub use terminal::{
    GenerationCounter, Mark, Status, Stream, Terminal, Verbosity, print_advice, print_bad,
    print_compiler_warnings, print_error, print_good, print_line, print_note, print_warning,
};
pub use words::{count_of, key_case};
