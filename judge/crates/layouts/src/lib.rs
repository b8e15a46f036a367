//! Finds and reads problems. A *layout* is a way of arranging a problem's files: our own
//! (`native/`), `icpc/`, `polygon/`, `cms/`, `library_checker/`, `atcoder.rs`, or `loose/` files
//! around a source. Nothing here builds or runs a program.
//!
//! Start at [`load_selection`], which takes these steps:
//!
//! 1. `select/` decides what the command line means, with `discover/` to find problems.
//! 2. `loader.rs` hands each problem to the reader of its layout, which fills in a `Description`.
//! 3. `overrides.rs` applies the flags, and validates the description into a `Problem`.
//!
//! `layout.rs` is the table of layouts, and says how to add one.

// Choosing and loading.
mod discover;
mod disk;
mod layout;
mod loader;
mod overrides;
mod select;

// The layouts.
mod atcoder;
pub mod cms;
pub mod companion;
pub mod icpc;
mod library_checker;
mod loose;
pub mod native;
mod polygon;

// What their readers and writers share.
mod archive;
mod cases;
mod cph_file;
mod extraction;
#[cfg(test)]
mod fixtures;
mod ignored;
mod misspelling;
mod parts;
pub mod rules_file;
pub mod source_files;
mod toml_text;
mod yaml;

// Exports, and reading them back as their targets would.
pub mod export;
mod importers;

// Settings that lie outside a problem.
mod contest;
mod languages;
mod save_settings;
mod template;
mod user_flags;

pub use contest::{Contest, letter};
pub use discover::{enclosing_problem, find_problem, repository_of};
pub use icpc::{SHOWN_EXTENSIONS, STATEMENT_EXTENSIONS};
pub use importers::{import_export, is_built_in_language};
pub use languages::{config_files, listen_settings};
pub use layout::is_marker;
pub use loader::Loader;
pub use loose::{answers_beside, brute_force_for, has_own_settings, remember_bundle};
pub use native::command_in;
pub use overrides::Overrides;
pub use save_settings::{ToolKind, save_format, save_objective, save_tool, settings_file};
pub use select::{
    AuthorPer, Loaded, Selection, has_surer_problem, lacks_interactor, load_around,
    load_for_source, load_inputs, load_named, load_selection,
};
pub use template::Template;
pub use user_flags::{BuildOverrides, with_full_paths};
