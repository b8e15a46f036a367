//! The real binary, on small problems made in temporary folders. These use Linux freely; `portable` has those for every system.

#![cfg(target_os = "linux")]

#[macro_use]
mod support;

mod agreement;
mod authoring;
mod blame;
mod builds;
mod bundled;
mod causes;
mod checkers;
mod contestant;
mod dependencies;
mod doubts;
mod export;
mod heuristic;
mod incremental;
mod interaction;
mod isolation;
mod layout;
mod limits;
mod log;
mod manual;
mod nothing_lost;
mod output;
mod packages;
mod processes;
mod release;
mod reports;
mod sandbox;
mod saved_files;
mod shards;
mod silence;
mod stale;
mod toolchains;
mod unproved;
