//! The back end for Windows, which has no sandbox.
//!
//! Each run has a job object, which holds all that the program starts and ends it when the judge closes the job or dies.
//! Pipes cannot be polled here, so a thread reads each one and another watches the job, and all report to one channel.

mod interaction;
mod job;
mod monitor;
mod pipes;
mod runner;
pub mod signals;
mod system_table;

pub use interaction::interact;
pub use runner::Runner;

use super::request::Feature;

pub const HAS_SANDBOX: bool = false;
pub const SYSTEM_FOLDERS: &[&str] = &[];

pub fn sandbox_features() -> Vec<Feature> {
    Vec::new()
}
