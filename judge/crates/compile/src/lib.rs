//! Turns source code into something to run, through a cache.
//!
//! Start at `builder.rs`. A build has three steps:
//!
//! 1. `snapshot/` reads the sources, and the local files that they refer to, into memory. The same
//!    bytes are hashed and compiled, even if a file is saved while the compiler runs.
//! 2. `compilation/` runs the compiler on a copy of the snapshot, unless the cache has the result.
//!    It records what else the compiler read.
//! 3. `built.rs` tells how to start the result.
//!
//! `command/` fills in a language's commands, and `toolchain/` finds the programs that they name.
//! `bundle/` and `portable.rs` prepare a program for another machine. Whatever depends on a
//! language's text is in the crate `source`.

mod boundaries;
mod builder;
mod built;
mod bundle;
mod command;
mod compilation;
mod disk;
mod error;
mod portable;
mod snapshot;
mod toolchain;

pub use boundaries::Boundaries;
pub use builder::Builder;
pub use built::Built;
pub use bundle::Bundle;
pub use compilation::{BuildStyle, PRECOMPILE_MODE, precompile};
pub use error::BuildError;
pub use portable::Portable;
pub use snapshot::{ProgramFiles, files_of, language_of, source_key};
pub use toolchain::Toolchains;
