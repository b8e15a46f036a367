//! The layouts that problems come in. Each reader gives a [`judge_base::model::Description`]; flags amend
//! it, and one validation makes it a problem. Nothing here runs a program.

mod archive;
mod cases;
mod choice;
pub mod cms;
mod command;
pub mod companion;
mod constants;
mod contest;
mod discover;
mod extraction;
pub mod icpc;
mod languages;
mod layout;
mod library_checker;
mod loader;
mod loose;
pub mod native;
mod overrides;
mod own_flags;
mod polygon;
pub mod reading;
mod rules_file;
mod select;
pub mod shipment;
mod strays;
mod submissions;
mod targets;
mod template;
mod toml_text;
mod unread;
mod yaml;

pub use command::command_in;
pub use contest::{Contest, letter};
pub use discover::{enclosing as enclosing_problem, repository_of};
pub use languages::{config_files, listen_settings};
pub use layout::is_marker;
pub use loader::Loader;
pub use loose::answers_beside;
pub use overrides::Overrides;
pub use own_flags::{BuildOverrides, with_full_paths};
pub use select::{Loaded, load_around, load_export, load_inputs, load_named, load_selection};
pub use submissions::AuthorPer;
pub use targets::{Selection, find_problem};
pub use template::Template;
