//! Handing a folder or an archive to the reader of its layout.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::extraction::Extraction;
use super::layout::{Layout, USUAL_MARKERS};
use super::{archive, cms, discover, icpc, languages, library_checker, native, polygon, unread};
use judge_base::cache::Cache;
use judge_base::model::paths::{as_argument, display_path, stem_of};
use judge_base::model::{Description, Error, Faults, Id, Languages, Origin, Result};
use judge_base::sys::env;

pub struct Loader {
    pub(super) extraction: Extraction,
    languages: HashMap<Vec<PathBuf>, Arc<Languages>>,
}

/// A description, with the faults that its reader could go on from.
pub struct Described {
    pub description: Description,
    pub faults: Faults,
}

impl From<Description> for Described {
    fn from(description: Description) -> Self {
        Self {
            description,
            faults: Faults::new(),
        }
    }
}

impl Loader {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self {
            extraction: Extraction::new(cache),
            languages: HashMap::new(),
        }
    }

    /// The language table that holds in a folder.
    pub fn languages(&mut self, folder: &Path) -> Result<Arc<Languages>, Faults> {
        let files = languages::config_files(folder);
        if let Some(known) = self.languages.get(&files) {
            return Ok(known.clone());
        }
        let table = Arc::new(languages::read(&files)?);
        self.languages.insert(files, table.clone());
        Ok(table)
    }

    /// The default rules and no cases, named after `path`.
    pub(super) fn blank(&mut self, path: &Path, source: &Path) -> Result<Description, Faults> {
        let origin = Origin {
            path: path.to_owned(),
            ..Origin::default()
        };
        Ok(Description::new(
            Id::new(stem_of(path)),
            origin,
            self.languages(source)?,
        ))
    }

    /// Reads the problem in a folder or an archive.
    pub(super) fn read(&mut self, path: &Path) -> Result<Described, Faults> {
        let languages = self.languages(path)?;
        self.read_with(path, languages)
    }

    pub(super) fn read_with(
        &mut self,
        path: &Path,
        languages: Arc<Languages>,
    ) -> Result<Described, Faults> {
        let unpacked = archive::is_archive(path)
            .then(|| self.extraction.unpacked(path))
            .transpose()?;
        let folder = &unpacked.clone().unwrap_or(path.to_owned());
        let id = discover::id_of(path);
        let mut folders = vec![path.to_owned(), folder.clone()];
        folders.extend(discover::repository_of(path));
        let origin = Origin {
            path: path.to_owned(),
            name: Some(shortest_name(&id, path)),
            unpacked,
            folders,
            ..Origin::default()
        };
        let mut description = Description::new(id, origin.clone(), languages);
        let mut faults = Faults::new();
        let read = match Layout::of(folder) {
            _ if let Some(refusal) = unread::refusal(folder) => Err(refusal.into()),
            Some(Layout::Native) => native::read(&mut description, folder, &mut faults),
            Some(Layout::Icpc) => icpc::read(&mut description, folder, &mut self.extraction),
            Some(Layout::Polygon) => polygon::read(&mut description, folder),
            Some(Layout::LibraryChecker) => library_checker::read(&mut description, folder),
            Some(Layout::Cms) => cms::read(&mut description, folder),
            None => Err(Error::at(path, format!("no {USUAL_MARKERS} here")).into()),
        };
        read.map_err(|faults| name_archive(&origin, faults))?;
        Ok(Described {
            description,
            faults,
        })
    }
}

/// The problem's id if that finds it from here, or else its path.
fn shortest_name(id: &Id, path: &Path) -> String {
    let here = env::working_folder().unwrap_or_default();
    let is_found_by_id = discover::repository_of(&here)
        .is_some_and(|root| id.path_in(&root.join("problems")) == path);
    if is_found_by_id && !id.path_in(&here).exists() {
        id.to_string()
    } else {
        as_argument(path)
    }
}

/// Names an archive's files by the archive, since a path in the cache would tell the user nothing.
pub fn name_archive(origin: &Origin, mut faults: Faults) -> Faults {
    if let Some(unpacked) = origin.unpacked.as_deref().map(display_path) {
        for fault in &mut faults {
            if let Some(inner) = fault.path.strip_prefix(&unpacked) {
                fault.path = format!("{}{inner}", display_path(&origin.path));
            }
        }
    }
    faults
}
