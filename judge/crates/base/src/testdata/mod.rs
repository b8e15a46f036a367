//! Stored cases: what their files are called, where they lie, and the lock on the generated ones.

pub mod lock;
mod names;
mod paths;

pub use names::{NOT_CASES, check_name};
pub use paths::{CasePaths, folder_of};
