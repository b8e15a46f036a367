//! `judge run --watch`.
//!
//! Folders are watched, not files: an editor that saves by renaming replaces the file itself.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};
use notify::{RecursiveMode, Watcher};

use super::Exit;
use super::run::Args;
use crate::build::files_of;
use crate::exec::signals;
use crate::load::{Loaded, config_files, files};
use crate::model::{Error, Languages, RunResult};
use crate::report;

/// A save is several events; this much silence ends it.
const SETTLE: Duration = Duration::from_millis(15);
const POLL: Duration = Duration::from_millis(5);
/// A new file with one of these may be a case, or a header that was missing.
const DATA_EXTENSIONS: [&str; 14] = [
    "in", "input", "ans", "answer", "out", "output", "expected", "exp", "txt", "dat", "a", "", "h",
    "hpp",
];
/// Any change to a file with one of these may change the problem.
const SETTING_EXTENSIONS: [&str; 4] = ["toml", "yaml", "xml", "prob"];

/// What is worth judging again for.
#[derive(Default)]
struct Interest {
    files: HashSet<PathBuf>,
    /// Folders in which a new case matters, and whether at any depth.
    folders: HashSet<(PathBuf, bool)>,
    /// Set if a new source file would be a new solution.
    languages: Option<Arc<Languages>>,
    /// What the run itself writes.
    own: Vec<PathBuf>,
    /// The folders that the kernel watches for us, and whether at any depth.
    watched: HashSet<(PathBuf, bool)>,
}

impl Interest {
    fn add(&mut self, loaded: &Loaded) {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_default();
        self.files.extend(
            loaded
                .errors
                .iter()
                .filter(|error| !error.path.is_empty())
                .map(|error| absolute(error.path.as_ref())),
        );
        self.files.extend(loaded.named.iter().cloned());
        for problem in &loaded.problems {
            let origin = &problem.origin;
            let solutions = problem
                .solutions
                .iter()
                .filter(|solution| solution.selected)
                .map(|solution| &solution.program);
            let tools = problem
                .checker_programs()
                .iter()
                .chain(&problem.interactor)
                .map(|tool| &tool.program);
            self.files.extend(
                solutions
                    .chain(tools)
                    .flat_map(|program| files_of(program, &problem.languages)),
            );
            self.files.extend(
                config_files(&origin.path)
                    .into_iter()
                    .chain([origin.path.clone()]),
            );
            self.files.extend(
                problem
                    .cases
                    .iter()
                    .flat_map(|case| [&case.input].into_iter().chain(&case.answer))
                    .cloned(),
            );
            // The folder that a loose source lies in may be a whole home.
            self.folders.extend(
                origin
                    .test_data
                    .iter()
                    .map(|folder| (folder.clone(), !origin.path.starts_with(folder))),
            );
            if origin.path.is_dir() {
                self.folders.insert((origin.path.clone(), true));
                self.folders.extend(
                    origin
                        .folders
                        .iter()
                        .filter(|folder| !origin.path.starts_with(folder))
                        .map(|folder| (folder.clone(), true)),
                );
                self.languages = loaded.named.is_empty().then(|| problem.languages.clone());
            } else {
                let beside = origin.path.parent();
                self.folders
                    .extend(beside.map(|folder| (folder.to_owned(), false)));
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
        let targets: Vec<_> = self
            .files
            .iter()
            .filter(|file| file.is_symlink())
            .filter_map(|file| file.canonicalize().ok())
            .collect();
        self.files.extend(targets);
    }

    /// Takes note of an event, and says whether it calls for judging again.
    fn notice(&mut self, event: &notify::Event) -> bool {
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

    fn matters(&self, path: &Path, kind: EventKind) -> bool {
        let is_within = |(folder, deep): &(PathBuf, bool)| {
            if *deep {
                path.starts_with(folder)
            } else {
                path.parent() == Some(folder)
            }
        };
        let extension = files::extension_of(path);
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
            && (self.files.contains(path)
                || self.folders.iter().any(is_within)
                    && !files::is_clutter(path)
                    && may_be_new()
                    && path.exists())
    }
}

fn lock(interest: &Mutex<Interest>) -> MutexGuard<'_, Interest> {
    interest.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run(args: &Args) -> Exit {
    let own = args
        .reports
        .files()
        .map(|(path, _)| path)
        .chain(args.keep_output.as_deref());
    let own = own
        .filter_map(|path| std::path::absolute(path).ok())
        .collect();
    let interest = Arc::new(Mutex::new(Interest {
        own,
        ..Interest::default()
    }));
    let changed = Arc::new(AtomicBool::new(false));
    let (seen, flag) = (interest.clone(), changed.clone());
    let on_event = move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| lock(&seen).notice(&event)) {
            flag.store(true, Ordering::Relaxed);
        }
    };
    let cannot_watch =
        |cause: notify::Error| Error::new(format!("cannot watch for changes: {cause}"));
    let mut watcher = notify::recommended_watcher(on_event).map_err(cannot_watch)?;
    let mut suspect = None;

    while !signals::interrupted() {
        let round = args.load();
        let wanted: HashSet<_> = {
            let mut interest = lock(&interest);
            interest.add(&round.loaded);
            let parents = interest
                .files
                .iter()
                .filter_map(|file| Some((file.parent()?.to_owned(), false)));
            parents.chain(interest.folders.iter().cloned()).collect()
        };
        for (folder, deep) in wanted.iter().filter(|(folder, _)| folder.is_dir()) {
            let is_covered = !deep
                && wanted
                    .iter()
                    .any(|(other, deep)| *deep && folder.starts_with(other));
            if !is_covered && lock(&interest).watched.insert((folder.clone(), *deep)) {
                let mode = if *deep {
                    RecursiveMode::Recursive
                } else {
                    RecursiveMode::NonRecursive
                };
                match watcher.watch(folder, mode) {
                    // It was removed meanwhile, as in a checkout: look again.
                    Err(cause) if matches!(cause.kind, notify::ErrorKind::PathNotFound) => {
                        lock(&interest).watched.remove(&(folder.clone(), *deep));
                        changed.store(true, Ordering::Relaxed);
                    }
                    done => done.map_err(cannot_watch)?,
                }
            }
        }
        if std::io::stdout().is_terminal() {
            let _ = super::print(b"\x1b[H\x1b[2J");
        }
        let result = round.judge(suspect.clone(), changed.clone());
        if !changed.load(Ordering::Relaxed) {
            suspect = last_failure(&result).or(suspect.filter(|_| !result.ok));
            args.reports.write(&result);
            if !signals::interrupted() {
                report::print_note("watching for changes; Ctrl-C ends it");
            }
        }
        while !changed.load(Ordering::Relaxed) && !signals::interrupted() {
            std::thread::sleep(POLL);
        }
        while changed.swap(false, Ordering::Relaxed) {
            std::thread::sleep(SETTLE);
        }
    }
    Ok(0)
}

fn last_failure(result: &RunResult) -> Option<String> {
    result
        .solutions()
        .filter(|solution| solution.as_expected == Some(false))
        .find_map(|solution| solution.decisive_case.clone())
}
