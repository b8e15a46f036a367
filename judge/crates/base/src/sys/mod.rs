//! Files, folders, locks, the environment and the terminal.
//!
//! Besides the `exec` crate, only this module calls the operating system's own interfaces. The
//! private modules `unix` and `windows` provide the same names, and the public modules use
//! whichever is compiled in as `os`.
//!
//! Any file that belongs to the user is written through [`write`](mod@write), or through [`sealed`]
//! if it is an export, so that nothing that a person wrote is lost.

pub mod env;
pub mod files;
pub mod folders;
pub mod interrupt;
pub mod launch;
pub mod listing;
pub mod lock;
pub mod machine;
pub mod programs;
pub mod sealed;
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

/// What the system reports of a file. On Windows, the volume and the file's index stand in for the
/// device and the inode.
struct FileFacts {
    device: u64,
    inode: u64,
    size: u64,
    /// The time of the last change, in a form that only serves for comparing.
    changed: (i64, i64),
}

/// The operating system, for code that differs only by a flag or a word and so compiles everywhere.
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
