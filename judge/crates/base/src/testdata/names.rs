//! What cases and their files are called.

use std::path::Path;

use crate::sys::listing::is_clutter;

/// Folders whose files test the problem's own programs.
pub const NOT_CASES: [&str; 3] = ["valid_output", "invalid_output", "invalid_input"];

/// Whether a case can be stored under this name, and be found again.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_bad =
        |part: &str| part.is_empty() || is_clutter(Path::new(part)) || part.starts_with('.');
    if name.split('/').any(is_bad) || name.chars().any(char::is_control) {
        return Err(format!(
            "`{name}` cannot name a case: it must be a plain path inside the test data"
        ));
    }
    match name.split_once('/') {
        Some((folder, _)) if NOT_CASES.contains(&folder) => {
            Err(format!("files in {folder}/ are not cases"))
        }
        _ => Ok(()),
    }
}
