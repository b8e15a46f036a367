//! Reports. The terminal follows events as they come; a file is a pure function of the result.
//!
//! Text for people is built from [`line::Line`]s, which escape whatever they are given. A result
//! may have been read from anyone's JSON, so no number in it is trusted as a size or an index.

mod defuse;
mod explain;
mod files;
mod findings;
#[cfg(test)]
mod fixtures;
mod line;
mod logger;
mod mutants;
mod scores;
mod search;
mod terminal;
mod words;

pub use files::{FILE_FORMATS, FileFormat, github_annotations, github_summary, json};
pub use findings::{print_audit_summary, print_findings};
pub use logger::start_log;
pub use mutants::{print_mutated, print_mutation_summary};
pub use search::print_search;
pub use terminal::{
    GenerationCounter, Mark, Status, Stream, Terminal, Verbosity, print_compiler_warnings,
    print_error, print_item, print_line, print_note, print_warning,
};
