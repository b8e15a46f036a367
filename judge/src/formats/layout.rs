//! The layouts that are read, and the file that marks each.

use std::path::Path;

use crate::sys::files;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Native,
    Icpc,
    Polygon,
}

pub const MARKERS: [(&str, Layout); 4] = [
    ("problem.toml", Layout::Native),
    ("problem.yaml", Layout::Icpc),
    ("problem.xml", Layout::Polygon),
    ("domjudge-problem.ini", Layout::Icpc),
];

impl Layout {
    pub fn of(folder: &Path) -> Option<Self> {
        let found = MARKERS
            .iter()
            .find(|(name, _)| files::is_taken(&folder.join(name)));
        found.map(|(_, layout)| *layout)
    }
}

pub fn is_marker(path: &Path) -> bool {
    MARKERS.iter().any(|(marker, _)| path.ends_with(marker))
}
