//! The terminal's size and keys.

use terminal_size::{Height, Width, terminal_size_of};

pub use super::os::process::Stream;

pub const END_OF_INPUT: &str = if cfg!(windows) {
    "Ctrl-Z and Enter"
} else {
    "Ctrl-D"
};

/// Nothing if the stream is no terminal.
pub fn columns(stream: impl Stream) -> Option<usize> {
    terminal_size_of(stream).map(|(Width(columns), _)| columns.into())
}

pub fn rows(stream: impl Stream) -> Option<usize> {
    terminal_size_of(stream).map(|(_, Height(rows))| rows.into())
}
