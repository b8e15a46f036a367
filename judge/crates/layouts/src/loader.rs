//! Hands a folder or an archive to the reader of its layout.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::disk::{Disk, RealDisk};
use crate::extraction::Extraction;
use crate::layout::{Layout, USUAL_MARKERS};
use crate::{atcoder, cms, discover, icpc, languages, library_checker, native, polygon};
use judge_base::cache::Cache;
use judge_base::model::paths::{as_argument, display_path, stem_of};
use judge_base::model::{Description, Error, Faults, Id, Languages, Origin, Result};
use judge_base::sys::env;

/// Reads problems. It must outlive their use, since it keeps their unpacked files in the cache.
pub struct Loader {
    pub(crate) extraction: Extraction,
    pub unpinned: native::UnpinnedCases,
    /// The tables read so far, by the list of `judge.toml` files that each was read from.
    languages: HashMap<Vec<PathBuf>, Arc<Languages>>,
}

/// A problem as its reader left it, before the flags are applied.
pub struct Unvalidated {
    pub description: Description,
    /// The faults that did not stop the reader. They are reported with those that validation finds.
    pub faults: Faults,
}

impl From<Description> for Unvalidated {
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
            unpinned: Default::default(),
            languages: HashMap::new(),
        }
    }

    /// The language table that applies in a folder.
    pub fn languages(&mut self, folder: &Path) -> Result<Arc<Languages>, Faults> {
        let files = languages::config_files(folder);
        if let Some(known) = self.languages.get(&files) {
            return Ok(known.clone());
        }
        let table = Arc::new(languages::read(&files)?);
        self.languages.insert(files, table.clone());
        Ok(table)
    }

    /// A problem with the default rules and no cases. It is named after `path`, and has the
    /// languages that apply to `source`.
    pub(crate) fn blank(&mut self, path: &Path, source: &Path) -> Result<Description, Faults> {
        let origin = Origin {
            path: path.to_owned(),
            ..Origin::default()
        };
        let languages = self.languages(source)?;
        Ok(Description::new(Id::new(stem_of(path)), origin, languages))
    }

    /// Reads the problem in a folder or an archive.
    pub(crate) fn read(&mut self, path: &Path) -> Result<Unvalidated, Faults> {
        let languages = self.languages(path)?;
        self.read_with(path, languages)
    }

    pub(crate) fn read_with(
        &mut self,
        path: &Path,
        languages: Arc<Languages>,
    ) -> Result<Unvalidated, Faults> {
        let id = discover::id_of(&RealDisk, path);
        let mut origin = Origin {
            path: path.to_owned(),
            name: Some(shortest_name(&id, path)),
            ..Origin::default()
        };
        if RealDisk.is_archive(path) {
            origin.unpacked = Some(self.extraction.unpacked(path)?);
        }
        origin.folders = vec![path.to_owned(), origin.folder().to_owned()];
        origin.folders.extend(discover::repository_of(path));

        let mut problem = Description::new(id, origin.clone(), languages).into();
        self.read_folder(origin.folder(), &mut problem)
            .map_err(|faults| name_by_archive(&origin, faults))?;
        Ok(problem)
    }

    fn read_folder(&mut self, folder: &Path, into: &mut Unvalidated) -> Result<(), Faults> {
        if let Some(error) = discover::unread_layout(&RealDisk, folder) {
            return Err(error.into());
        }
        let problem = &mut into.description;
        match Layout::of(&RealDisk, folder) {
            Some(Layout::Native) => native::read(problem, folder, self.unpinned, &mut into.faults),
            Some(Layout::Icpc) => icpc::read(problem, folder, &mut self.extraction),
            Some(Layout::Polygon) => polygon::read(problem, folder),
            Some(Layout::LibraryChecker) => library_checker::read(problem, folder),
            Some(Layout::Cms) => cms::read(problem, folder),
            Some(Layout::Atcoder) => atcoder::read(problem, folder),
            None => Err(Error::at(&problem.origin.path, format!("no {USUAL_MARKERS} here")).into()),
        }
    }
}

/// The problem's id if that finds it from the current folder, or else its path.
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

/// Makes faults in an archive's files point into the archive, as in `p.zip/problem.yaml`. The
/// files' paths in the cache would tell the user nothing.
pub fn name_by_archive(origin: &Origin, mut faults: Faults) -> Faults {
    if let Some(unpacked) = origin.unpacked.as_deref().map(display_path) {
        for fault in &mut faults {
            if let Some(inner) = fault.path.strip_prefix(&unpacked) {
                fault.path = format!("{}{inner}", display_path(&origin.path));
            }
        }
    }
    faults
}
