//! Reports. The terminal follows events as they come; a file is a pure function of the result.
//!
//! Text for people is built from [`line::Line`]s, which escape whatever they are given. A result
//! may have been read from anyone's JSON, so no number in it is trusted as a size or an index.

mod defuse;
mod explain;
mod files;
#[cfg(test)]
mod fixtures;
mod line;
mod scores;
mod terminal;
mod words;

pub use files::{csv, github_annotations, github_summary, html, json, junit};
pub use terminal::{
    Mark, Status, Terminal, Verbosity, print_case, print_error, print_item, print_line, print_note,
    print_warning,
};
