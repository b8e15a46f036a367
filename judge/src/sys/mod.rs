//! Files, folders, locks, the environment and the terminal. Besides `exec`, only this layer knows
//! the operating system.

pub mod env;
pub mod files;
pub mod folders;
pub mod interrupt;
pub mod listing;
pub mod machine;
pub mod process;
pub mod publish;
pub mod terminal;
pub mod write;
