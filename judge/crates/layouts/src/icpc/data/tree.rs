//! The tree of folders and cases below `data/`, from which scoring makes its groups.

use crate::yaml::Yaml;
use judge_base::model::Id;

pub struct DataFolder {
    /// The path below `data/`.
    pub id: Id,
    pub settings: DataSettings,
    /// In the order in which they run.
    pub children: Vec<DataEntry>,
}

pub enum DataEntry {
    /// An index into the problem's cases.
    Case(usize),
    Folder(DataFolder),
}

/// The YAML settings of a folder or of a case.
pub struct DataSettings {
    /// What its own file says.
    pub own: Yaml,
    /// Its own file laid over the files of the folders above.
    pub effective: Yaml,
}

impl DataFolder {
    pub fn is_secret(&self) -> bool {
        self.id.as_str() == "secret"
    }

    pub fn subfolders(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            DataEntry::Folder(folder) => Some(folder),
            DataEntry::Case(_) => None,
        })
    }

    /// The indices of the cases at any depth.
    pub fn cases(&self) -> Vec<usize> {
        let below = self.children.iter().flat_map(|child| match child {
            DataEntry::Case(case) => vec![*case],
            DataEntry::Folder(folder) => folder.cases(),
        });
        below.collect()
    }

    /// The folder with this id, at or below `self`.
    pub fn find(&self, id: &str) -> Option<&Self> {
        if self.id.as_str() == id {
            return Some(self);
        }
        self.subfolders().find_map(|folder| folder.find(id))
    }

    /// Whether this folder, or a folder below it, sets any of the space-separated keys.
    pub fn sets_any(&self, keys: &str) -> bool {
        keys.split(' ').any(|key| self.settings.own.has(key))
            || self.subfolders().any(|folder| folder.sets_any(keys))
    }
}
