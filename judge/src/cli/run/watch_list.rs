//! Decides which folders `--watch` watches, and which changes in them call for another run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};

use super::args::Args;
use judge_base::model::paths::extension_of;
use judge_base::model::{Languages, Origin, Problem, RECORDS_FOLDER};
use judge_base::sys::files::RealPath;
use judge_base::sys::{SYSTEM, System, files, listing};
use judge_base::testdata::names;
use judge_compile::files_of;
use judge_layouts::{Loaded, config_files, settings_file};

/// A new file with one of these extensions may be a header that was missing, or a case that is
/// marked only by its folder or its neighbours, such as `in/1.txt` or Polygon's `01` and `01.a`.
const OTHER_EXTENSIONS: [&str; 6] = ["h", "hpp", "", "txt", "dat", names::POLYGON_ANSWER];

/// Any change to a file with one of these may change the problem.
const SETTING_EXTENSIONS: [&str; 4] = ["toml", "yaml", "xml", "prob"];

/// How much of a folder counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Depth {
    /// Only the files directly in it.
    Shallow,
    Recursive,
}

#[derive(Default)]
pub struct WatchList {
    /// The files that the last runs read. Any change to one of them matters.
    pub files: HashSet<PathBuf>,
    /// The files whose changes have called for the next run.
    pub saved: HashSet<PathBuf>,
    /// The folders in which a new file may be a new case or a new solution.
    folders: HashSet<(PathBuf, Depth)>,
    /// The languages, if a new source file would be a new solution.
    languages: Option<Arc<Languages>>,
    /// The reports and folders that the run itself writes, which must not start another run.
    outputs: Vec<PathBuf>,
    /// The folders that the system watches for us at present.
    pub watched: HashSet<(PathBuf, Depth)>,
}

impl WatchList {
    pub fn new(args: &Args) -> Self {
        let reports = args.reports.files().map(|(path, _)| path);
        let outputs = reports.chain(args.keep_output.as_deref());
        Self {
            outputs: outputs
                .filter_map(|path| std::path::absolute(path).ok())
                .collect(),
            ..Self::default()
        }
    }

    /// Adds all that these problems depend on, and the files that their errors are about.
    pub fn add(&mut self, loaded: &Loaded) {
        let faulty = loaded.errors.iter().filter(|error| !error.path.is_empty());
        self.files
            .extend(faulty.filter_map(|error| std::path::absolute(&error.path).ok()));
        self.files.extend(loaded.named_sources.iter().cloned());
        for problem in &loaded.problems {
            self.add_files(problem);
            // A contest's folder gains no cases by itself, and other tools write much in it.
            if problem.description().official_tools.is_some() {
                self.files.extend(settings_file(problem));
                continue;
            }
            self.add_folders(problem.origin());
            if problem.origin().path.is_dir() {
                // If the user has named the sources to judge, a new one is of no interest.
                let judges_any_source = loaded.named_sources.is_empty();
                self.languages = judges_any_source.then(|| problem.languages().clone());
            }
        }
        if loaded.problems.is_empty() {
            // Nothing could be loaded, so any new file near the errors may be the remedy.
            for file in &self.files {
                if file.is_dir() {
                    self.folders.insert((file.clone(), Depth::Shallow));
                } else if let Some(folder) = file.parent() {
                    self.folders.insert((folder.to_owned(), Depth::Shallow));
                }
            }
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
        for folder in &origin.test_data {
            // A folder around a loose source file may be the user's whole home, which is too large.
            let depth = if origin.path.starts_with(folder) {
                Depth::Shallow
            } else {
                Depth::Recursive
            };
            self.folders.insert((folder.clone(), depth));
        }
        if origin.path.is_dir() {
            self.folders.insert((origin.path.clone(), Depth::Recursive));
            for folder in &origin.folders {
                if !origin.path.starts_with(folder) {
                    self.folders.insert((folder.clone(), Depth::Recursive));
                }
            }
        } else if let Some(beside) = origin.path.parent() {
            self.folders.insert((beside.to_owned(), Depth::Shallow));
        }
    }

    /// The folders to watch. A shallow watch inside a recursive one is left out.
    pub fn wanted(&self) -> Vec<(PathBuf, Depth)> {
        let parents = self.files.iter().filter_map(|file| file.parent());
        let parents = parents.map(|folder| (folder.to_owned(), Depth::Shallow));
        let all: HashSet<_> = parents.chain(self.folders.iter().cloned()).collect();
        let is_covered = |folder: &Path| {
            let mut above = folder.ancestors();
            above.any(|other| all.contains(&(other.to_owned(), Depth::Recursive)))
        };
        let wanted = all.iter().filter(|(folder, depth)| {
            folder.is_dir() && (*depth == Depth::Recursive || !is_covered(folder))
        });
        wanted.cloned().collect()
    }

    /// Takes note of an event, and says whether it calls for judging again.
    pub fn notice(&mut self, event: &notify::Event) -> bool {
        let is_change = match event.kind {
            EventKind::Access(kind) => kind == AccessKind::Close(AccessMode::Write),
            kind => !matches!(kind, EventKind::Modify(ModifyKind::Metadata(_))),
        };
        // A watch ends when its folder is removed, even if a folder of the same name follows at
        // once.
        let watches = self.watched.len();
        if event.kind.is_remove() || is_rename(event.kind) {
            let is_gone = |folder: &Path| event.paths.iter().any(|path| folder.starts_with(path));
            self.watched.retain(|(folder, _)| !is_gone(folder));
        }
        if event.need_rescan() || self.watched.len() < watches {
            return true;
        }
        let matters = |path: &&PathBuf| is_change && self.matters(path, event.kind);
        let changed = Vec::from_iter(event.paths.iter().filter(matters));
        self.saved.extend(changed.iter().copied().cloned());
        !changed.is_empty()
    }

    fn has_file(&self, path: &Path) -> bool {
        if self.files.contains(path) {
            return true;
        }
        // Other systems ignore the letter case of names.
        let folded = files::folded(path);
        SYSTEM != System::Linux && self.files.iter().any(|file| files::folded(file) == folded)
    }

    fn matters(&self, path: &Path, kind: EventKind) -> bool {
        if self.outputs.iter().any(|output| path.starts_with(output)) {
            return false;
        }
        if self.has_file(path) {
            return true;
        }
        if path.iter().any(|part| part == RECORDS_FOLDER) {
            return false;
        }
        let is_within = |(folder, depth): &(PathBuf, Depth)| match depth {
            Depth::Recursive => path.starts_with(folder),
            Depth::Shallow => path.parent() == Some(folder),
        };
        if !self.folders.iter().any(is_within) || listing::is_clutter(path) || !path.exists() {
            return false;
        }
        let extension = extension_of(path);
        if SETTING_EXTENSIONS.contains(&extension.as_str()) {
            return true;
        }
        // Any other file counts only when it appears. One that is written to may be this run's log.
        let has_appeared = kind.is_create() || is_rename(kind);
        if !has_appeared {
            return false;
        }
        let folder = path.parent().unwrap_or(path);
        let is_case = names::is_loose_input(path, folder) || names::is_loose_answer(path, folder);
        let is_data = is_case || OTHER_EXTENSIONS.contains(&extension.as_str());
        let is_source = self.languages.as_ref().is_some_and(|all| all.knows(path));
        path.is_dir() || is_source || (is_data && !files::is_compiled(path))
    }
}

fn is_rename(kind: EventKind) -> bool {
    matches!(kind, EventKind::Modify(ModifyKind::Name(_)))
}

#[cfg(test)]
mod tests {
    use clap::{Args as _, FromArgMatches};
    use notify::event::{CreateKind, DataChange};

    use super::*;

    #[test]
    fn only_a_change_that_can_affect_the_result_starts_a_run() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let words = [
            "run".into(),
            "--json".into(),
            path("result.txt"),
            "--keep-output".into(),
            path("kept"),
        ];
        let matches = Args::augment_args(clap::Command::new("run")).get_matches_from(words);
        let mut list = WatchList::new(&Args::from_arg_matches(&matches).unwrap());
        list.files.insert(path("a.sh"));
        list.folders
            .insert((folder.path().to_owned(), Depth::Shallow));

        let created = EventKind::Create(CreateKind::File);
        let written = EventKind::Modify(ModifyKind::Data(DataChange::Any));
        let closed = EventKind::Access(AccessKind::Close(AccessMode::Write));
        let read = EventKind::Access(AccessKind::Close(AccessMode::Read));
        for (name, kind, starts_run) in [
            ("a.sh", written, true),
            ("a.sh", closed, true),
            ("a.sh", read, false),
            ("a.problem.toml", written, true),
            ("2.in", created, true),
            ("2.input", created, true),
            ("2.ans", created, true),
            ("2.exp", created, true),
            ("2.inp", created, true),
            ("2.ok", created, true),
            ("2.sol", created, true),
            ("I.2", created, true),
            ("02.a", created, true),
            ("other.txt", created, true),
            ("notes.md", created, false),
            // The run's own log and reports must not start another.
            ("log.txt", written, false),
            ("log.txt", closed, false),
            ("result.txt", created, false),
            ("kept", created, false),
        ] {
            std::fs::write(path(name), "text").unwrap();
            let event = notify::Event::new(kind).add_path(path(name));
            assert_eq!(list.notice(&event), starts_run, "{name}, {kind:?}");
        }
    }
}
