//! The real binary, on small problems made in temporary folders.

#[macro_use]
mod support;

mod agreement;
mod authoring;
mod blame;
mod builds;
mod bundled;
mod checkers;
mod contestant;
mod incremental;
mod interaction;
mod layout;
mod limits;
mod log;
mod output;
mod packages;
mod processes;
mod release;
mod reports;
mod sandbox;
mod saved_files;
mod shards;
