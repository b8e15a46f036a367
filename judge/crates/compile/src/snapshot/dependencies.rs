//! Adding to a snapshot the files that its sources refer to, as far as the program may have them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use judge_base::model::paths::extension_of;
use judge_base::model::{FileAccess, Language, Program, Submissions};
use judge_base::sys::files::RealPath;
use judge_base::sys::{files, listing};
use judge_source::{
    Collector, is_found_by_name, is_header, opened_files, referenced_files, resolve, rules_of,
};
use walkdir::WalkDir;

use super::files::{SourceFiles, substitute_constants};
use super::language::{is_compiled_in, is_source};
use crate::boundaries::Boundaries;
use crate::command::ConfiguredPaths;
use crate::disk::{Disk, PSEUDO_FILE_SYSTEMS, is_in_any};

/// A module lookup gives up on a folder after this many entries.
const MAX_LISTED: usize = 20_000;

/// Whether a file goes into [`SourceFiles::copied`] or into [`SourceFiles::external`].
#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Copied,
    External,
}

pub struct DependencyCollector<'a> {
    files: &'a mut SourceFiles,
    language: &'a mut Language,
    program: &'a Program,
    boundaries: &'a Boundaries,
    /// The folders in which the compiler or interpreter looks by itself.
    search_path: Vec<PathBuf>,
    /// The files whose references have yet to be followed.
    pending: Vec<(PathBuf, Storage)>,
    /// The real path of each folder that is not where its name suggests, because a `..` led out of
    /// a linked folder.
    real_folders: HashMap<PathBuf, PathBuf>,
}

impl<'a> DependencyCollector<'a> {
    pub fn new(
        files: &'a mut SourceFiles,
        language: &'a mut Language,
        program: &'a Program,
        boundaries: &'a Boundaries,
    ) -> Self {
        let search_path = match program.file_access {
            // From the search path, a submission gets only what the sandbox lets its compiler read.
            FileAccess::Submission(_) | FileAccess::Alone => Vec::new(),
            FileAccess::Any | FileAccess::Paths => ConfiguredPaths::of(language).folders,
        };
        Self {
            files,
            language,
            program,
            boundaries,
            search_path,
            pending: Vec::new(),
            real_folders: HashMap::new(),
        }
    }

    /// Adds the files that the sources name, except for those that only `skipped` files name.
    /// This sets [`SourceFiles::named_origins`].
    pub fn collect_named(&mut self, skipped: &[PathBuf]) {
        let paths = self.files.copied.keys().cloned();
        self.pending = paths.map(|path| (path, Storage::Copied)).collect();
        self.pending.retain(|(path, _)| !skipped.contains(path));
        self.follow_references();
        self.files.named_origins = self.files.origins.len();
    }

    /// Runs the language's own module lookup on each copied file, until no new file turns up.
    pub fn collect_modules(&mut self, skipped: &[PathBuf]) {
        let mut done: HashSet<_> = skipped.iter().cloned().collect();
        loop {
            let mut new: Vec<_> = self.files.copied.keys().cloned().collect();
            new.retain(|path| !done.contains(path));
            if new.is_empty() {
                return;
            }
            for path in new {
                let text = String::from_utf8_lossy(&self.files.copied[&path]).into_owned();
                (rules_of(&path).collect_modules)(&path, &text, &Disk, self);
                if self.program.file_access == FileAccess::Any && is_source(&path, self.language) {
                    self.add_opened_files(&path, &text);
                }
                done.insert(path);
            }
            self.follow_references();
        }
    }

    /// Adds the data files that the problem gives to a generator.
    pub fn collect_data_files(&mut self) {
        for file in self.program.data_files.iter() {
            if let Some(Ok(folder)) = file.parent().map(|folder| folder.real()) {
                self.add_working_file(folder.join(file.file_name().unwrap_or_default()));
            }
        }
    }

    /// Adds the sources and headers that the language's `build` command names.
    pub fn collect_from_command(&mut self) {
        for file in ConfiguredPaths::of(self.language).files {
            if is_compiled_in(&file, self.language) && !self.search_path.is_empty() {
                self.add(file, Storage::External);
            }
        }
        self.follow_references();
    }

    /// Adds files that the compiler has missed. Returns whether any was new.
    pub fn collect_missed(&mut self, names: &[&str]) -> bool {
        let known = self.files.origins.len();
        let parents = self.files.copied.keys().filter_map(|path| path.parent());
        let mut folders: BTreeSet<_> = parents.map(Path::to_owned).collect();
        folders.insert(self.files.root.clone());
        for name in names {
            for folder in &folders {
                self.add_named(folder, name, Storage::Copied);
            }
            self.add_from_search_path(name);
        }
        self.follow_references();
        self.files.origins.len() > known
    }

    /// The hashes in `generated.lock` depend on the order in which this reads files.
    fn follow_references(&mut self) {
        let program_folder = self.files.folder.clone();
        while let Some((path, storage)) = self.pending.pop() {
            let text = &self.files_in(storage)[&path];
            for name in referenced_files(&path, &String::from_utf8_lossy(text)) {
                self.add_named(path.parent().unwrap_or(&program_folder), &name, storage);
                self.add_named(&program_folder, &name, storage);
                self.add_from_search_path(&name);
            }
        }
    }

    fn add_from_search_path(&mut self, name: &str) {
        for folder in self.search_path.clone() {
            self.add_named(&folder, name, Storage::External);
        }
    }

    /// Adds the file that `name` leads to from `folder`.
    fn add_named(&mut self, folder: &Path, name: &str, mut storage: Storage) {
        // An absolute name leads to the original from anywhere, so a copy would go unused.
        if name.starts_with('/') {
            storage = Storage::External;
        }
        let resolved = resolve(folder, name);
        // `resolve` treats `..` as text, but the system follows links first. A file that only the
        // system's way finds is read from there.
        let moved = self.real_folders.get(folder);
        let real_folder = moved.map_or(folder, PathBuf::as_path);
        if !resolved.path.exists()
            && let Ok(real) = real_folder.join(name).real()
            && let (Some(place), Some(real)) = (resolved.path.parent(), real.parent())
        {
            self.real_folders.insert(place.to_owned(), real.to_owned());
        }
        if self.add(resolved.path, storage) && storage == Storage::Copied {
            self.files.raise_root_to(&resolved.highest_folder);
        }
    }

    fn files_in(&mut self, storage: Storage) -> &mut BTreeMap<PathBuf, Vec<u8>> {
        match storage {
            Storage::Copied => &mut self.files.copied,
            Storage::External => &mut self.files.external,
        }
    }

    /// Adds a file if the program may have it. Returns whether the snapshot has it now.
    fn add(&mut self, path: PathBuf, storage: Storage) -> bool {
        if self.files_in(storage).contains_key(&path) {
            return true;
        }
        let folder = path.parent().unwrap_or(&path);
        let origin = match (self.real_folders.get(folder), path.file_name()) {
            (Some(real), Some(name)) if !path.exists() => real.join(name),
            _ => path.clone(),
        };
        // A name in a comment may lead to anything: a missing, special, huge or secret file.
        let size = match origin.metadata() {
            Ok(found) if found.is_file() => found.len(),
            _ => return false,
        };
        if !self.files.has_room_for(size) || !self.may_have(&origin) {
            if self.program.file_access != FileAccess::Alone {
                self.files.withheld.insert(origin);
            }
            return false;
        }
        let Ok(mut text) = self.files.read(&origin) else {
            return false;
        };
        if is_source(&path, self.language) || is_header(&path) {
            substitute_constants(&mut text, &self.program.constants);
        }
        if storage == Storage::Copied {
            self.files.raise_root_to(folder);
        }
        self.files_in(storage).insert(path.clone(), text);
        self.pending.push((path, storage));
        true
    }

    fn may_have(&self, file: &Path) -> bool {
        let Ok(real) = file.real() else { return false };
        let is_allowed = match &self.program.file_access {
            FileAccess::Any => true,
            FileAccess::Alone => false,
            FileAccess::Paths => !is_found_by_name(file),
            FileAccess::Submission(submissions) => self.is_by_same_author(&real, submissions),
        };
        is_allowed
            && !is_in_any(&real, &PSEUDO_FILE_SYSTEMS)
            && !self.boundaries.forbids(&real, &self.files.folder)
    }

    /// Whether a file is in the folder of this submission's author, or is a module or header that
    /// no other folder of submissions is nearer to.
    fn is_by_same_author(&self, real: &Path, submissions: &Submissions) -> bool {
        let main = self.files.origins.first().and_then(|main| main.real().ok());
        let authors_folder = main.and_then(|main| submissions.own_folders.get(&main));
        if authors_folder.is_some_and(|folder| real.starts_with(folder)) {
            return true;
        }
        let mut above = real.ancestors();
        let nearest = above.find(|folder| submissions.folders.contains(*folder));
        let is_library = submissions.modules.contains(real) || is_header(real);
        is_library && nearest == Some(&self.files.folder)
    }

    /// Adds the data and scripts that a source would open if it were run from its own folder.
    fn add_opened_files(&mut self, path: &Path, text: &str) {
        for name in opened_files(path, text) {
            let file = resolve(&self.files.folder, name.trim_start_matches('/')).path;
            if !is_compiled_in(&file, self.language) && file.is_file() && !files::is_compiled(&file)
            {
                self.add_working_file(file);
            }
        }
    }

    fn add_working_file(&mut self, file: PathBuf) {
        if self.add(file.clone(), Storage::Copied) {
            self.files.working_files.insert(file);
        }
    }
}

impl Collector for DependencyCollector<'_> {
    fn program_folder(&self) -> &Path {
        &self.files.folder
    }

    fn add_file(&mut self, file: &Path) -> bool {
        self.add(resolve(Path::new(""), file).path, Storage::Copied)
    }

    fn add_files_below(&mut self, folder: &Path, depth: usize, extensions: &[&str]) {
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        let walk = walk.min_depth(1).max_depth(depth).into_iter();
        let entries = walk.filter_entry(|entry| !listing::is_clutter(entry.path()));
        for entry in entries.flatten().take(MAX_LISTED) {
            if extensions.is_empty() || extensions.contains(&extension_of(entry.path()).as_str()) {
                self.add_file(entry.path());
            }
        }
    }

    fn add_generated_file(&mut self, file: &Path, text: &str) {
        let entry = self.files.copied.entry(file.to_owned());
        entry.or_insert_with(|| text.into());
    }

    fn add_module_folder(&mut self, folder: &Path) {
        let folder = folder.to_owned();
        if self.program.file_access == FileAccess::Any
            && !self.files.module_folders.contains(&folder)
        {
            self.files.raise_root_to(&folder);
            self.files.module_folders.push(folder);
        }
    }

    fn module_folders(&self) -> Vec<PathBuf> {
        self.files.module_folders.clone()
    }

    fn set_variable(&mut self, name: &str, value: &str) {
        self.language.env.insert(name.to_owned(), value.to_owned());
    }
}
