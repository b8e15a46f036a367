//! C and C++. The compiler reports what it read or missed, so little is left to look up.

use std::path::Path;

use super::{HEADER_EXTENSIONS, Snapshot};

pub fn look_up(file: &Path, text: &str, snapshot: &mut dyn Snapshot) {
    // A computed name could be any header's, even one that the system has too.
    let is_computed = |line: &str| {
        let directive = line.trim_start().strip_prefix('#').map(str::trim_start);
        let name = directive.and_then(|directive| directive.strip_prefix("include "));
        name.is_some_and(|name| !name.trim_start().starts_with(['"', '<']))
    };
    if text.lines().any(is_computed)
        && let Some(folder) = file.parent()
    {
        snapshot.take_below(folder, 1, &HEADER_EXTENSIONS);
    }
}
