//! Windows.

pub mod env;
pub mod files;
pub mod interrupt;
pub mod machine;
pub mod process;
