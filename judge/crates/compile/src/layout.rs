//! The part of a program's snapshot that its commands need.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

/// Where things lie in the copy of a snapshot.
#[derive(Clone, Serialize, Deserialize)]
pub struct Layout {
    pub compiled: Vec<OsString>,
    pub module_folders: Vec<OsString>,
    /// Each file's name in the working folder, and its place in the copy.
    pub working_files: Vec<(OsString, OsString)>,
    pub class: String,
    pub warnings: Vec<String>,
}
