//! A disk that tests describe in one line.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Contents, Disk, Visited, Visitor};
use judge_base::model::paths::name_of;
use judge_base::model::{Error, Faults, Id, Result};
use judge_base::sys::listing::is_clutter;

const ROOT: &str = "/work";

pub struct TableDisk {
    files: BTreeMap<PathBuf, String>,
    current: PathBuf,
}

/// The absolute path of a file in the table.
pub fn at(name: &str) -> PathBuf {
    Path::new(ROOT).join(name).components().collect()
}

/// A path as the table spells it.
pub fn shown(path: &Path) -> String {
    match Id::of(path, &at("")).as_str() {
        "" => ".".to_owned(),
        name => name.to_owned(),
    }
}

impl TableDisk {
    /// Takes files with spaces between them, each as `PATH` or `PATH=TEXT`. Folders are implied.
    /// The texts `compiled`, `export` and `damaged` stand for such files, and any other text of an
    /// archive is the path of a file in it.
    pub fn new(files: &str) -> Self {
        let files = files.split_whitespace().map(|file| {
            let (name, text) = file.split_once('=').unwrap_or((file, "text"));
            (at(name), text.to_owned())
        });
        Self {
            files: files.collect(),
            current: at(""),
        }
    }

    pub fn working_in(mut self, folder: &str) -> Self {
        self.current = at(folder);
        self
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.current.join(path).components().collect()
    }

    fn children(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let all = self.files.keys().flat_map(|file| file.ancestors());
        all.filter(|path| path.parent() == Some(folder))
            .map(Path::to_owned)
            .collect()
    }

    fn has_text(&self, file: &Path, text: &str) -> bool {
        self.text(file).as_deref() == Some(text)
    }
}

impl Disk for TableDisk {
    fn is_dir(&self, path: &Path) -> bool {
        !self.children(&self.absolute(path)).is_empty()
    }

    fn is_file(&self, path: &Path) -> bool {
        self.text(path).is_some()
    }

    fn exists(&self, path: &Path) -> bool {
        self.is_file(path) || self.is_dir(path)
    }

    fn is_taken(&self, path: &Path) -> bool {
        self.exists(path)
    }

    fn locate(&self, path: &Path) -> Result<PathBuf> {
        if !self.exists(path) {
            return Err(Error::at(path, "no such file"));
        }
        Ok(self.absolute(path))
    }

    fn entries(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let children = self.children(folder).into_iter();
        Ok(children.filter(|path| !is_clutter(path)).collect())
    }

    fn subfolders(&self, folder: &Path) -> Vec<PathBuf> {
        let children = self.children(folder).into_iter();
        children.filter(|path| self.is_dir(path)).collect()
    }

    fn files_below(&self, folder: &Path) -> Result<Vec<PathBuf>, Faults> {
        let below = self.files.keys().filter(|file| file.starts_with(folder));
        Ok(below.filter(|file| !is_clutter(file)).cloned().collect())
    }

    fn newest_first(&self, folder: &Path, matches: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
        let children = self.children(folder).into_iter();
        children.filter(|path| matches(&name_of(path))).collect()
    }

    fn walk(&self, root: &Path, visit: Visitor) -> Vec<(PathBuf, Error)> {
        if self.is_file(root) {
            visit(Visited::File(root));
        } else if visit(Visited::Folder(root)) == Contents::Visit {
            for child in self.children(root) {
                self.walk(&child, visit);
            }
        }
        Vec::new()
    }

    fn text(&self, file: &Path) -> Option<String> {
        self.files.get(&self.absolute(file)).cloned()
    }

    fn is_empty(&self, file: &Path) -> bool {
        self.has_text(file, "")
    }

    fn is_compiled(&self, file: &Path) -> bool {
        self.has_text(file, "compiled")
    }

    fn is_export(&self, path: &Path) -> bool {
        self.has_text(path, "export") || self.has_text(&path.join("seal"), "export")
    }

    fn archive_has(&self, archive: &Path, matches: fn(&Path) -> bool) -> Result<bool> {
        if self.has_text(archive, "damaged") {
            return Err(Error::at(archive, "damaged"));
        }
        Ok(self.is_export(archive) || matches(Path::new(&self.text(archive).unwrap())))
    }
}
