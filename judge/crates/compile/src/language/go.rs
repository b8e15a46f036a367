//! Go: packages that are imported by a relative path, or from the module around the source.

use std::fs;
use std::path::Path;

use super::{Snapshot, quoted};

pub fn look_up(file: &Path, text: &str, snapshot: &mut dyn Snapshot) {
    let Some(folder) = file.parent() else { return };
    let module = folder.ancestors().find_map(|above| {
        let manifest =
            fs::read_to_string(Some(above.join("go.mod")).filter(|path| path.is_file())?).ok()?;
        let name = manifest
            .lines()
            .find_map(|line| line.strip_prefix("module "))?;
        Some((above, format!("{}/", name.trim().trim_matches('"'))))
    });
    for name in quoted(text) {
        if name.starts_with("./") || name.starts_with("../") {
            snapshot.take_below(&folder.join(name), 1, &["go"]);
        } else if let Some((root, prefix)) = &module
            && let Some(package) = name.strip_prefix(prefix)
            && snapshot.take(&root.join("go.mod"))
        {
            snapshot.take_below(&root.join(package), 1, &["go"]);
            snapshot.set_variable("GO111MODULE", "on");
        }
    }
}
