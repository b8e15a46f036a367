//! Starts programs under limits, confines them and measures them.
//!
//! Requests, outcomes, limits and the rules of a dialogue are the same on every system. What is
//! exported from `back_end` below is all that a system's own code has to provide.

#![allow(unsafe_code)]

mod dialogue;
mod ends;
mod last_turns;
mod limits;
mod outcome;
mod request;
mod transcript;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as back_end;
#[cfg(windows)]
use windows as back_end;

pub use back_end::{HAS_SANDBOX, Runner, SYSTEM_FOLDERS, interact, sandbox_features, signals};
pub use dialogue::{Interaction, Ruling};
pub use ends::Ends;
pub use outcome::{Exit, Outcome, Run, Stop};
pub use request::{Access, Bounds, Cancelled, Probes, Profile, Request};
#[cfg(unix)]
pub use unix::{SUPERVISOR_MODE, supervise};
