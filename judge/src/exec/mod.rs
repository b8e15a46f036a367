//! Starts programs under limits, confines them and measures them.
//!
//! Requests, outcomes and the rules of a dialogue are the same on every system. What is exported
//! from the back end below is all that another system's has to provide.

mod dialogue;
mod ends;
mod last_turns;
mod linux;
mod outcome;
mod request;
mod transcript;

pub use dialogue::{Interaction, Ruling};
pub use ends::Ends;
pub use linux::{
    Runner, SUPERVISOR_MODE, SYSTEM_FOLDERS, interact, sandbox_features, signals, supervise,
};
pub use outcome::{Exit, Outcome, Run, Stop};
pub use request::{Access, Bounds, Cancelled, Probes, Profile, Request};
