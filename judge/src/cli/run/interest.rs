//! Which changes on disk are worth judging again for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};

use judge_base::model::paths::extension_of;
use judge_base::model::{Languages, Origin, Problem};
use judge_base::sys::files::RealPath;
use judge_base::sys::{SYSTEM, System, files, listing};
use judge_compile::files_of;
use judge_layouts::{Loaded, config_files};

/// A new file with one of these may be a case, or a header that was missing.
const DATA_EXTENSIONS: [&str; 14] = [
    "in", "input", "ans", "answer", "out", "output", "expected", "exp", "txt", "dat", "a", "", "h",
    "hpp",
];

/// Any change to a file with one of these may change the problem.
const SETTING_EXTENSIONS: [&str; 4] = ["toml", "yaml", "xml", "prob"];

#[derive(Default)]
pub struct Interest {
    pub files: HashSet<PathBuf>,
    /// Folders in which a new case matters, and whether at any depth.
    folders: HashSet<(PathBuf, bool)>,
    /// Set if a new source file would be a new solution.
    languages: Option<Arc<Languages>>,
    /// What the run itself writes.
    own: Vec<PathBuf>,
    /// The folders that the kernel watches for us, and whether at any depth.
    pub watched: HashSet<(PathBuf, bool)>,
}

impl Interest {
    /// `own` is what the run itself writes.
    pub fn new(own: Vec<PathBuf>) -> Self {
        Self {
            own,
            ..Self::default()
        }
    }

    pub fn add(&mut self, loaded: &Loaded) {
        let faulty = loaded.errors.iter().filter(|error| !error.path.is_empty());
        self.files
            .extend(faulty.filter_map(|error| std::path::absolute(&error.path).ok()));
        self.files.extend(loaded.named.iter().cloned());
        for problem in &loaded.problems {
            self.add_files(problem);
            self.add_folders(problem.origin());
            if problem.origin().path.is_dir() {
                self.languages = loaded.named.is_empty().then(|| problem.languages().clone());
            }
        }
        if loaded.problems.is_empty() {
            // Whatever is mended or added near the errors may help.
            let near = self.files.iter().filter_map(|file| {
                if file.is_dir() {
                    Some(file.as_path())
                } else {
                    file.parent()
                }
            });
            self.folders
                .extend(near.map(|folder| (folder.to_owned(), false)));
        }
        let links = self.files.iter().filter(|file| file.is_symlink());
        let targets: Vec<_> = links.filter_map(|file| file.real().ok()).collect();
        self.files.extend(targets);
    }

    fn add_files(&mut self, problem: &Problem) {
        let solutions = problem.chosen_solutions().map(|solution| &solution.program);
        for program in solutions.chain(problem.task().tools().map(|tool| &tool.program)) {
            self.files.extend(files_of(program, problem.languages()));
        }
        self.files.extend(config_files(&problem.origin().path));
        self.files.insert(problem.origin().path.clone());
        for case in problem.cases() {
            let stored = case.stored_input().into_iter().chain(case.stored_answer());
            self.files.extend(stored.map(Path::to_owned));
        }
    }

    fn add_folders(&mut self, origin: &Origin) {
        // The folder that a loose source lies in may be a whole home.
        let is_apart = |folder: &PathBuf| !origin.path.starts_with(folder);
        self.folders.extend(
            origin
                .test_data
                .iter()
                .map(|folder| (folder.clone(), is_apart(folder))),
        );
        if origin.path.is_dir() {
            self.folders.insert((origin.path.clone(), true));
            let apart = origin.folders.iter().filter(|folder| is_apart(folder));
            self.folders
                .extend(apart.map(|folder| (folder.clone(), true)));
        } else if let Some(beside) = origin.path.parent() {
            self.folders.insert((beside.to_owned(), false));
        }
    }

    /// The folders to watch, and whether at any depth.
    pub fn wanted(&self) -> Vec<(PathBuf, bool)> {
        let parents = self
            .files
            .iter()
            .filter_map(|file| Some((file.parent()?.to_owned(), false)));
        let all: HashSet<_> = parents.chain(self.folders.iter().cloned()).collect();
        let is_covered = |folder: &Path| {
            all.iter()
                .any(|(other, deep)| *deep && folder.starts_with(other))
        };
        let wanted = all
            .iter()
            .filter(|(folder, deep)| folder.is_dir() && (*deep || !is_covered(folder)));
        wanted.cloned().collect()
    }

    /// Takes note of an event, and says whether it calls for judging again.
    pub fn notice(&mut self, event: &notify::Event) -> bool {
        let is_change = match event.kind {
            EventKind::Access(kind) => kind == AccessKind::Close(AccessMode::Write),
            kind => !matches!(kind, EventKind::Modify(ModifyKind::Metadata(_))),
        };
        // A watch ends with its folder, even if another of that name follows at once.
        let watches = self.watched.len();
        if matches!(
            event.kind,
            EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        ) {
            let is_gone = |folder: &Path| event.paths.iter().any(|path| folder.starts_with(path));
            self.watched.retain(|(folder, _)| !is_gone(folder));
        }
        event.need_rescan()
            || self.watched.len() < watches
            || is_change
                && event
                    .paths
                    .iter()
                    .any(|path| self.matters(path, event.kind))
    }

    fn has_file(&self, path: &Path) -> bool {
        let folded = files::folded(path);
        self.files.contains(path)
            || SYSTEM != System::Linux
                && self.files.iter().any(|file| files::folded(file) == folded)
    }

    fn matters(&self, path: &Path, kind: EventKind) -> bool {
        let is_within = |(folder, deep): &(PathBuf, bool)| {
            if *deep {
                path.starts_with(folder)
            } else {
                path.parent() == Some(folder)
            }
        };
        let extension = extension_of(path);
        // Writes to a file that is no case do not count: it may be this very run's log.
        let has_appeared = matches!(
            kind,
            EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        let may_be_new = || {
            let is_data =
                DATA_EXTENSIONS.contains(&extension.as_str()) && !files::is_compiled(path);
            let is_source = self
                .languages
                .as_ref()
                .is_some_and(|languages| languages.knows(path));
            SETTING_EXTENSIONS.contains(&extension.as_str())
                || has_appeared && (path.is_dir() || is_data || is_source)
        };
        !self.own.iter().any(|own| path.starts_with(own))
            && (self.has_file(path)
                || self.folders.iter().any(is_within)
                    && !listing::is_clutter(path)
                    && may_be_new()
                    && path.exists())
    }
}
