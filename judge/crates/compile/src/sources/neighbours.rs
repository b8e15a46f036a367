//! Taking into a snapshot the files that its sources refer to, as far as the program may have them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::references::{references, resolve};
use super::working_files::working_file_names;
use super::{MAX_BYTES, MAX_FILES, Sources, is_source, substitute};
use crate::boundaries::Boundaries;
use crate::language::{self, HEADER_EXTENSIONS, Snapshot};
use crate::reads::Named;
use judge_base::model::Reach;
use judge_base::model::paths::extension_of;
use judge_base::sys::files::RealPath;
use judge_base::sys::{files, listing};

const PSEUDO_FILES: [&str; 3] = ["/proc", "/sys", "/dev"];
/// A lookup gives up on a folder after this many entries.
const MAX_LISTED: usize = 20_000;

/// A snapshot that is still growing.
pub struct Gathering<'a> {
    sources: &'a mut Sources,
    boundaries: &'a Boundaries,
    /// The folders in which the compiler or interpreter looks by itself.
    search_path: Vec<PathBuf>,
    /// Files whose references have yet to be followed, and whether each is copied.
    unread: Vec<(PathBuf, bool)>,
    /// Folders of the snapshot that lie elsewhere on disk, since a `..` led out of a linked folder.
    moved: HashMap<PathBuf, PathBuf>,
}

impl<'a> Gathering<'a> {
    pub fn new(sources: &'a mut Sources, boundaries: &'a Boundaries) -> Self {
        // A submission gets from there only what the sandbox lets its compiler read.
        let search_path = match sources.reach {
            Reach::Submission(_) | Reach::Alone => Vec::new(),
            Reach::Own | Reach::Paths => Named::by(&sources.language).folders,
        };
        Self {
            sources,
            boundaries,
            search_path,
            unread: Vec::new(),
            moved: HashMap::new(),
        }
    }

    pub fn gather_all(mut self, data_files: &[PathBuf]) {
        let mut looked_up: HashSet<_> = self.sources.grader_files.iter().cloned().collect();
        self.unread = self
            .sources
            .files
            .keys()
            .filter(|path| !looked_up.contains(*path))
            .map(|path| (path.clone(), true))
            .collect();
        self.follow_references();
        self.sources.named_origins = self.sources.origins.len();
        loop {
            let files = self
                .sources
                .files
                .iter()
                .filter(|(path, _)| !looked_up.contains(*path));
            let new: Vec<_> = files
                .map(|(path, text)| (path.clone(), String::from_utf8_lossy(text).into_owned()))
                .collect();
            if new.is_empty() {
                break;
            }
            for (path, text) in new {
                language::look_up(&path, &text, &mut self);
                if self.sources.reach == Reach::Own && is_source(&path, &self.sources.language) {
                    self.take_working_files(&path, &text);
                }
                looked_up.insert(path);
            }
            self.follow_references();
        }
        for file in data_files {
            let place = file
                .parent()
                .and_then(|folder| folder.real().ok())
                .map(|folder| folder.join(file.file_name().unwrap_or_default()));
            if let Some(place) = place
                && self.take_file(place.clone(), true)
            {
                self.sources.working_files.insert(place);
            }
        }
    }

    /// Takes in files that the compiler has missed. Says whether any is new.
    pub fn gather_missed(mut self, names: &[&str]) -> bool {
        let before = self.sources.origins.len();
        let own = self.sources.files.keys().filter_map(|path| path.parent());
        let folders: BTreeSet<_> = own
            .chain([self.sources.root.as_path()])
            .map(Path::to_owned)
            .collect();
        for name in names {
            for folder in &folders {
                self.take_named(folder, name, true);
            }
            for folder in self.search_path.clone() {
                self.take_named(&folder, name, false);
            }
        }
        self.follow_references();
        self.sources.origins.len() > before
    }

    /// `generated.lock` depends on the order in which this reads files.
    fn follow_references(&mut self) {
        let base = self.sources.base.clone();
        while let Some((path, is_copied)) = self.unread.pop() {
            let text = if is_copied {
                &self.sources.files[&path]
            } else {
                &self.sources.outside[&path]
            };
            for name in references(&path, &String::from_utf8_lossy(text)) {
                for folder in [path.parent().unwrap_or(&base), &base] {
                    self.take_named(folder, &name, is_copied);
                }
                for index in 0..self.search_path.len() {
                    self.take_named(&self.search_path[index].clone(), &name, false);
                }
            }
        }
    }

    /// What is found by a relative name is copied, and moves the root up as far as needed.
    fn take_named(&mut self, folder: &Path, name: &str, is_copied: bool) {
        let (file, highest) = resolve(folder, name);
        let is_copied = is_copied && !name.starts_with('/');
        if !file.exists()
            && let Ok(real) = self.on_disk(&folder.join("_")).with_file_name(name).real()
            && let (Some(place), Some(real)) = (file.parent(), real.parent())
        {
            self.moved.insert(place.to_owned(), real.to_owned());
        }
        if self.take_file(file, is_copied) && is_copied {
            self.sources.raise_root_to(&highest);
        }
    }

    fn on_disk(&self, file: &Path) -> PathBuf {
        match (
            file.parent().and_then(|folder| self.moved.get(folder)),
            file.file_name(),
        ) {
            (Some(real), Some(name)) if !file.exists() => real.join(name),
            _ => file.to_owned(),
        }
    }

    /// Whether the snapshot now has it.
    fn take_file(&mut self, file: PathBuf, is_copied: bool) -> bool {
        let known = if is_copied {
            &self.sources.files
        } else {
            &self.sources.outside
        };
        if known.contains_key(&file) {
            return true;
        }
        let source = self.on_disk(&file);
        if !self.may_take(&source) {
            self.sources
                .withheld
                .0
                .extend((source.is_file() && self.sources.reach != Reach::Alone).then_some(source));
            return false;
        }
        let Ok(mut text) = self.sources.read_file(&source) else {
            return false;
        };
        if is_source(&file, &self.sources.language)
            || HEADER_EXTENSIONS.contains(&extension_of(&file).as_str())
        {
            substitute(&mut text, &self.sources.constants);
        }
        if is_copied {
            self.sources.raise_root_to(file.parent().unwrap_or(&file));
            self.sources.files.insert(file.clone(), text);
        } else {
            self.sources.outside.insert(file.clone(), text);
        }
        self.unread.push((file, is_copied));
        true
    }

    /// A name in a comment may be of anything: missing, special, huge or secret.
    fn may_take(&self, file: &Path) -> bool {
        let sources = &self.sources;
        let fits =
            |found: fs::Metadata| found.is_file() && sources.bytes + found.len() <= MAX_BYTES;
        if !file.metadata().is_ok_and(fits) || sources.origins.len() >= MAX_FILES {
            return false;
        }
        let Ok(real) = file.real() else {
            return false;
        };
        let is_within_reach = match &sources.reach {
            Reach::Own => true,
            Reach::Alone => false,
            Reach::Paths => {
                !["py", "py2", "py3", "java"].contains(&extension_of(file).as_str())
                    && !file.ends_with("package.json")
            }
            Reach::Submission(submissions) => {
                let owner = real
                    .ancestors()
                    .find(|above| submissions.folders.contains(*above));
                let main = sources.origins.first().and_then(|main| main.real().ok());
                let own_folder = main.and_then(|main| submissions.own_folders.get(&main));
                let is_part = submissions.modules.contains(&real)
                    || HEADER_EXTENSIONS.contains(&extension_of(&real).as_str());
                own_folder.is_some_and(|folder| real.starts_with(folder))
                    || is_part && owner == Some(&sources.base)
            }
        };
        is_within_reach
            && !PSEUDO_FILES.iter().any(|folder| real.starts_with(folder))
            && !self.boundaries.forbids(&real, &sources.base)
    }

    /// Data and scripts that a source names, and that it would find if run from its own folder.
    fn take_working_files(&mut self, path: &Path, text: &str) {
        let base = self.sources.base.clone();
        for name in working_file_names(path, text) {
            let (file, _) = resolve(&base, name.trim_start_matches('/'));
            let is_compiled_in = HEADER_EXTENSIONS.contains(&extension_of(&file).as_str())
                || is_source(&file, &self.sources.language)
                    && !self.sources.language.is_interpreted();
            if !is_compiled_in
                && file.is_file()
                && !files::is_compiled(&file)
                && self.take_file(file.clone(), true)
            {
                self.sources.working_files.insert(file);
            }
        }
    }
}

impl Snapshot for Gathering<'_> {
    fn folder(&self) -> &Path {
        &self.sources.base
    }

    fn take(&mut self, file: &Path) -> bool {
        self.take_file(resolve(Path::new(""), file).0, true)
    }

    fn take_below(&mut self, folder: &Path, depth: usize, extensions: &[&str]) {
        let walk = WalkDir::new(folder)
            .follow_links(true)
            .min_depth(1)
            .max_depth(depth)
            .sort_by_file_name();
        let entries = walk
            .into_iter()
            .filter_entry(|entry| !listing::is_clutter(entry.path()));
        for entry in entries.flatten().take(MAX_LISTED) {
            if extensions.is_empty() || extensions.contains(&extension_of(entry.path()).as_str()) {
                self.take(entry.path());
            }
        }
    }

    fn add_module_folder(&mut self, folder: &Path) {
        if self.sources.reach == Reach::Own
            && !self
                .sources
                .module_folders
                .iter()
                .any(|known| known == folder)
        {
            self.sources.raise_root_to(folder);
            self.sources.module_folders.push(folder.to_owned());
        }
    }

    fn module_folders(&self) -> Vec<PathBuf> {
        self.sources.module_folders.clone()
    }

    fn make_up(&mut self, file: &Path, text: &str) {
        self.sources
            .files
            .entry(file.to_owned())
            .or_insert_with(|| text.into());
    }

    fn set_variable(&mut self, name: &str, value: &str) {
        self.sources
            .language
            .env
            .insert(name.to_owned(), value.to_owned());
    }
}
