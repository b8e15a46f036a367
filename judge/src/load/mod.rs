//! Reads problems. Every layout has a reader here, and all give the same [`Problem`].
//! Nothing here runs a program.

mod archive;
mod cases;
mod discover;
mod expect;
pub mod files;
mod groups;
mod icpc;
mod languages;
mod loose;
mod manifest;
mod native;
mod polygon;
mod select;
mod toml_text;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use cases::check_name;
pub use discover::{enclosing as enclosing_problem, repository_of};
pub use expect::Pattern;
pub use languages::{config_files, user_config_folder};
pub use manifest::schema;
pub use native::command_in;
pub use select::Selection;

use crate::build::{Cache, Entry};
use crate::model::text::display_path;
use crate::model::{Error, Languages, Origin, Problem};
use discover::Layout;

/// All that is wrong with one problem, so that one pass shows it all.
type Faults = Vec<Error>;

impl From<Error> for Faults {
    fn from(error: Error) -> Self {
        vec![error]
    }
}

#[derive(Default)]
pub struct Loaded {
    pub problems: Vec<Problem>,
    pub errors: Vec<Error>,
    pub warnings: Vec<String>,
    /// The solutions that the user named one by one.
    pub named: Vec<PathBuf>,
}

pub struct Loader {
    cache: Arc<Cache>,
    unfinished: bool,
    languages: HashMap<Vec<PathBuf>, Arc<Languages>>,
    /// Keeps unpacked archives and extracted cases from eviction.
    held: Vec<Entry>,
}

impl Loader {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self {
            cache,
            unfinished: false,
            languages: HashMap::new(),
            held: Vec::new(),
        }
    }

    /// For commands that write cases, and so accept a problem that lacks some.
    pub fn for_authoring(cache: Arc<Cache>) -> Self {
        Self {
            unfinished: true,
            ..Self::new(cache)
        }
    }

    /// The language table that holds in a folder.
    pub fn languages(&mut self, folder: &Path) -> Result<Arc<Languages>, Faults> {
        let files = config_files(folder);
        if let Some(known) = self.languages.get(&files) {
            return Ok(known.clone());
        }
        let table = Arc::new(languages::read(&files)?);
        self.languages.insert(files, table.clone());
        Ok(table)
    }

    /// Reads the problem in a folder or an archive.
    fn problem(&mut self, path: &Path) -> Result<Problem, Faults> {
        let folder = match archive::is_archive(path) {
            true => {
                let (entry, folder) = archive::unpack(path, &self.cache)?;
                self.held.push(entry);
                folder
            }
            false => path.to_owned(),
        };
        let id = discover::id_of(path);
        let here = std::env::current_dir().unwrap_or_default();
        let is_found_by_id =
            repository_of(&here).is_some_and(|root| root.join("problems").join(&id) == path);
        let name = if is_found_by_id && !here.join(&id).exists() {
            id.clone()
        } else {
            files::as_argument(path)
        };
        let origin = Origin {
            path: path.to_owned(),
            selector: vec!["-p".to_owned(), name],
            folders: [path.to_owned(), folder.clone()]
                .into_iter()
                .chain(repository_of(path))
                .collect(),
            ..Origin::default()
        };
        let blank = Problem::new(id, origin, self.languages(path)?);
        let read = match Layout::of(&folder) {
            Some(Layout::Native) => native::read(blank, &folder, self.unfinished),
            Some(Layout::Icpc) => icpc::read(blank, &folder),
            Some(Layout::Polygon) => polygon::read(blank, &folder),
            None => {
                Err(Error::at(path, "no problem.toml, problem.yaml or problem.xml here").into())
            }
        };
        // A path in the cache would tell the user nothing.
        let (unpacked, archive) = (display_path(&folder), display_path(path));
        let rename = |mut error: Error| {
            if let Some(inner) = error.path.strip_prefix(&unpacked) {
                error.path = format!("{archive}{inner}");
            }
            error
        };
        read.map_err(|faults| faults.into_iter().map(rename).collect())
    }
}

/// `value`, unless there were faults on the way to it.
fn unless<T>(faults: Faults, value: T) -> Result<T, Faults> {
    if faults.is_empty() {
        Ok(value)
    } else {
        Err(faults)
    }
}
