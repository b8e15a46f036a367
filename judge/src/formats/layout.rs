//! The layouts that are read, and the file that marks each.

use std::path::Path;

use crate::sys::files;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Native,
    Icpc,
    Polygon,
    Cms,
}

pub const MARKERS: [(&str, Layout); 5] = [
    ("problem.toml", Layout::Native),
    ("problem.yaml", Layout::Icpc),
    ("problem.xml", Layout::Polygon),
    ("domjudge-problem.ini", Layout::Icpc),
    ("task.yaml", Layout::Cms),
];

impl Layout {
    pub fn of(folder: &Path) -> Option<Self> {
        let found = MARKERS
            .iter()
            .find(|(name, _)| files::is_taken(&folder.join(name)));
        // Many other tools have a `task.yaml` too.
        let is_task = || {
            ["input", "gen", "sol"]
                .iter()
                .any(|name| folder.join(name).is_dir())
        };
        found
            .map(|(_, layout)| *layout)
            .filter(|layout| *layout != Self::Cms || is_task())
    }
}

pub fn is_marker(path: &Path) -> bool {
    MARKERS.iter().any(|(marker, _)| path.ends_with(marker))
}
