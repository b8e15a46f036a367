//! The back end for Linux.
//!
//! The judge never starts a program itself. Each [`Runner`] talks to a *supervisor*: this same
//! binary in a hidden mode, long-lived and single-threaded. There are four reasons.
//!
//! - Linux counts a parent's peak memory into its child's, and a supervisor stays small.
//! - It is the subreaper of the run, so it finds, measures and kills every descendant.
//! - It carries the seccomp filter, which programs then inherit for free.
//! - It sees its socket close if the judge is killed, and ends the run.
//!
//! The judge's side reads the program's output and can end a run by shutting the socket.

mod attached;
mod footprint;
mod interaction;
mod landlock;
mod monitor;
mod procfs;
mod runner;
mod sandbox;
mod seccomp;
pub mod signals;
mod spawn;
mod streams;
mod supervisor;
mod wire;

pub use interaction::interact;
pub use landlock::SYSTEM_FOLDERS;
pub use runner::Runner;
pub use sandbox::sandbox_features;
pub use supervisor::{SUPERVISOR_MODE, supervise};
