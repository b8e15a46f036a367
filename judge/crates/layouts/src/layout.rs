//! The table of layouts: the ways of arranging a problem's files that the judge can read.
//!
//! To add one, give it a variant of [`Layout`], a row in [`MARKERS`] and a name in
//! [`USUAL_MARKERS`]. The compiler then asks for its reader in `loader.rs`. The reader goes in a
//! folder of its own; `library_checker/` is the smallest example.

use std::path::Path;

use crate::disk::Disk;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Native,
    Icpc,
    Polygon,
    Cms,
    LibraryChecker,
    /// It has no marker of its own, and is known by its `tools/`.
    Atcoder,
}

/// The file that marks each layout. Where a folder has several, the first row wins.
const MARKERS: &[(Layout, &str)] = &[
    (Layout::Native, "problem.toml"),
    (Layout::Icpc, "problem.yaml"),
    (Layout::Polygon, "problem.xml"),
    (Layout::Icpc, "domjudge-problem.ini"),
    (Layout::Cms, "task.yaml"),
    (Layout::Cms, "task.yaml.orig"),
    (Layout::LibraryChecker, "info.toml"),
];

/// Many other tools have a `task.yaml` or an `info.toml` too, so those markers count only beside
/// one of these folders.
const TASK_FOLDERS: &[&str] = &["input", "gen", "sol"];

/// One marker of each layout, for messages.
pub const USUAL_MARKERS: &str = "problem.toml, problem.yaml, problem.xml, task.yaml or info.toml";

impl Layout {
    /// The layout of the problem in this very folder, if there is one.
    pub fn of(disk: &dyn Disk, folder: &Path) -> Option<Self> {
        let has_folder = |name: &&str| disk.is_dir(&folder.join(name));
        let marked = MARKERS.iter().find(|(layout, marker)| {
            let needs_folder = matches!(layout, Self::Cms | Self::LibraryChecker);
            // A marker that is a broken link counts too, so that its reader reports it.
            disk.is_taken(&folder.join(marker))
                && (!needs_folder || TASK_FOLDERS.iter().any(has_folder))
        });
        let by_tools = || has_atcoder_tools(disk, folder).then_some(Self::Atcoder);
        marked.map(|(layout, _)| *layout).or_else(by_tools)
    }
}

fn has_atcoder_tools(disk: &dyn Disk, folder: &Path) -> bool {
    disk.is_file(&folder.join("tools/src/bin/vis.rs"))
        && disk.is_file(&folder.join("tools/Cargo.toml"))
        // A repository stays one, whatever tools it keeps.
        && !disk.is_dir(&folder.join("problems"))
}

/// Whether the file is named like the marker of a layout.
pub fn is_marker(path: &Path) -> bool {
    MARKERS.iter().any(|(_, marker)| path.ends_with(marker))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::fixtures::{TableDisk, at};

    #[test]
    fn the_first_marker_that_holds_gives_the_layout() {
        for (files, layout) in [
            ("problem.yaml problem.toml", Some(Layout::Native)),
            ("problem.xml problem.yaml", Some(Layout::Icpc)),
            ("domjudge-problem.ini problem.xml", Some(Layout::Polygon)),
            ("domjudge-problem.ini", Some(Layout::Icpc)),
            ("task.yaml.orig gen/GEN", Some(Layout::Cms)),
            ("info.toml sol/a.cpp", Some(Layout::LibraryChecker)),
            ("task.yaml info.toml src/a.cpp", None),
        ] {
            assert_eq!(
                Layout::of(&TableDisk::new(files), &at("")),
                layout,
                "{files}"
            );
        }
    }

    #[test]
    fn messages_name_a_marker_of_each_layout() {
        for (layout, _) in MARKERS {
            let mut rows = MARKERS.iter().filter(|row| row.0 == *layout);
            assert!(rows.any(|row| USUAL_MARKERS.contains(row.1)), "{layout:?}");
        }
    }
}
