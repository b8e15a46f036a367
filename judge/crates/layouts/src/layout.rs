//! The layouts that are read, and the file that marks each.

use std::path::Path;

use judge_base::sys::files;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Native,
    Icpc,
    Polygon,
    Cms,
    LibraryChecker,
}

const MARKERS: [(&str, Layout); 7] = [
    ("problem.toml", Layout::Native),
    ("problem.yaml", Layout::Icpc),
    ("problem.xml", Layout::Polygon),
    ("domjudge-problem.ini", Layout::Icpc),
    ("task.yaml", Layout::Cms),
    ("task.yaml.orig", Layout::Cms),
    ("info.toml", Layout::LibraryChecker),
];

/// For messages: one marker of each layout.
pub const USUAL_MARKERS: &str = "problem.toml, problem.yaml, problem.xml, task.yaml or info.toml";

impl Layout {
    pub fn of(folder: &Path) -> Option<Self> {
        let found = MARKERS
            .iter()
            .find(|(name, _)| files::is_taken(&folder.join(name)));
        // Many other tools have a `task.yaml` or an `info.toml` too.
        let is_task = || {
            ["input", "gen", "sol"]
                .iter()
                .any(|name| folder.join(name).is_dir())
        };
        found
            .map(|(_, layout)| *layout)
            .filter(|layout| !matches!(layout, Self::Cms | Self::LibraryChecker) || is_task())
    }
}

pub fn is_marker(path: &Path) -> bool {
    MARKERS.iter().any(|(marker, _)| path.ends_with(marker))
}
