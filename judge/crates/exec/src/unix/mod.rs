//! The back end for Linux and macOS.
//!
//! The judge never starts a program itself. Each [`Runner`] talks to a *supervisor*: this same
//! binary in a hidden mode, long-lived and single-threaded. There are four reasons.
//!
//! - Linux counts a parent's peak memory into its child's, and a supervisor stays small.
//! - All that is below it belongs to the run, so it finds, measures and kills every descendant.
//! - It carries the seccomp filter, which programs then inherit for free.
//! - It sees its socket close if the judge is killed, and ends the run.
//!
//! The judge's side reads the program's output and can end a run by shutting the socket.
//!
//! The `host` starts programs and finds their processes: `linux` with a sandbox, `posix` without.

mod attached;
mod interaction;
mod launch;
#[cfg(all(target_os = "linux", not(feature = "posix")))]
mod linux;
mod monitor;
#[cfg(any(not(target_os = "linux"), feature = "posix"))]
mod posix;
mod runner;
pub mod signals;
mod streams;
mod supervisor;
mod wire;

#[cfg(all(target_os = "linux", not(feature = "posix")))]
use linux as host;
#[cfg(any(not(target_os = "linux"), feature = "posix"))]
use posix as host;

pub use host::{HAS_SANDBOX, SYSTEM_FOLDERS, sandbox_features};
pub use interaction::interact;
pub use runner::Runner;
pub use supervisor::{SUPERVISOR_MODE, supervise};
