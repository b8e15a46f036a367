//! Linux and macOS.

pub mod env;
pub mod files;
pub mod interrupt;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
pub mod machine;
pub mod process;
