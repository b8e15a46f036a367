//! Files, folders, locks, the environment and the terminal. Besides `exec`, only this layer knows
//! the operating system: `unix` and `windows` each provide the same names.

pub mod env;
pub mod files;
pub mod folders;
pub mod interrupt;
pub mod launch;
pub mod listing;
pub mod lock;
pub mod machine;
pub mod programs;
pub mod publish;
pub mod shell;
pub mod terminal;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
pub mod write;

#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

pub use os::process;

/// For what differs by a flag or a word, and needs no interface of the system's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

pub const SYSTEM: System = if cfg!(windows) {
    System::Windows
} else if cfg!(target_os = "macos") {
    System::MacOs
} else {
    System::Linux
};

impl std::fmt::Display for System {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Linux => "Linux",
            Self::MacOs => "macOS",
            Self::Windows => "Windows",
        })
    }
}
