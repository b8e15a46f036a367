//! What all workers of one command share.

use std::ffi::OsString;
use std::fs::DirBuilder;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, RwLock};

use super::Worker;
use crate::build::{Builder, Built, Cache, Style};
use crate::exec::{Lease, machine, signals};
use crate::model::{Context, Error, Problem, Program, Result};

#[derive(Clone)]
pub struct Options {
    pub jobs: Option<usize>,
    pub sandbox: bool,
    pub debug: bool,
    pub time_factor: f64,
    /// Set from outside to end the work early.
    pub cancel: Arc<AtomicBool>,
}

pub struct Session {
    pub options: Options,
    pub jobs: usize,
    pub builder: Builder,
    pub(super) scratch: Lease,
    /// Unreadable to programs, even inside a folder that they may read.
    pub(super) hidden: Vec<OsString>,
    /// Every build and run shares it; one that must run alone takes it whole.
    pub(super) floor: RwLock<()>,
    pub(super) workers_made: AtomicUsize,
}

/// The real paths, without those that lie within another.
fn outermost<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
    let mut real: Vec<_> = paths.filter_map(|path| path.canonicalize().ok()).collect();
    real.sort();
    real.dedup_by(|later, earlier| later.starts_with(earlier));
    real
}

/// This user's own folder for scratch space, where later judges find what a killed one left.
fn scratch_parent() -> Result<PathBuf> {
    let temp = std::env::temp_dir();
    let unusable = |cause: String| {
        Error::at(&temp, format!("no room for scratch files: {cause}"))
            .remedy("set TMPDIR to another folder")
    };
    let parent = temp
        .canonicalize()
        .map_err(|cause| unusable(cause.to_string()))?
        .join(format!("judge-scratch-{}", machine::user_id()));
    let made = DirBuilder::new().mode(0o700).create(&parent);
    match parent.symlink_metadata() {
        Ok(folder) if folder.is_dir() && folder.uid() == machine::user_id() => Ok(parent),
        Ok(_) => Err(unusable(format!(
            "{} belongs to someone else",
            parent.display()
        ))),
        Err(cause) => Err(unusable(made.err().unwrap_or(cause).to_string())),
    }
}

impl Session {
    pub fn new(cache: Arc<Cache>, problems: &[Problem], options: Options) -> Result<Self> {
        machine::allow_many_open_files();
        let parent = scratch_parent()?;
        let origins = || problems.iter().map(|problem| &problem.origin);
        let test_data = outermost(origins().flat_map(|origin| &origin.test_data));
        // System accounts have a folder of programs for a home.
        let home =
            std::env::home_dir().filter(|home| !home.ends_with("bin") && !home.ends_with("sbin"));
        let ours = [Some(parent.clone()), Some(cache.root.clone()), home];
        let mut hidden = outermost(
            origins()
                .flat_map(|origin| &origin.folders)
                .filter(|path| *path != Path::new("/")),
        );
        hidden.extend(
            outermost(ours.iter().flatten())
                .into_iter()
                .chain(test_data.clone()),
        );
        let memory = problems
            .iter()
            .map(|problem| problem.memory_limit)
            .max()
            .unwrap_or(1);
        Ok(Self {
            jobs: options
                .jobs
                .unwrap_or_else(|| machine::default_jobs(memory)),
            builder: Builder::new(cache, options.sandbox, test_data),
            options,
            scratch: Lease::new(&parent).at(&parent)?,
            hidden: hidden.into_iter().map(OsString::from).collect(),
            floor: RwLock::new(()),
            workers_made: AtomicUsize::new(0),
        })
    }

    pub fn is_cancelled(&self) -> bool {
        signals::interrupted() || self.options.cancel.load(Ordering::Relaxed)
    }

    /// Builds a program that the work cannot do without. `role` says what it is.
    pub fn build_needed(
        &self,
        problem: &Problem,
        program: &Program,
        role: &str,
        style: Style,
    ) -> Result<Built> {
        let built = self
            .builder
            .build(&problem.languages, program, style, &|| self.is_cancelled());
        built.map_err(|failure| failure.about(program, role))
    }

    /// Runs `work` once on each of up to `most` workers, and `meanwhile` on this thread.
    pub fn on_workers<T>(
        &self,
        most: usize,
        work: impl Fn(&mut Worker) + Sync,
        meanwhile: impl FnOnce() -> T,
    ) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.min(most).max(1))
            .build();
        let pool = pool.map_err(|cause| Error::new(format!("cannot start workers: {cause}")))?;
        Ok(pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| work(&mut Worker::new(self)));
            meanwhile()
        }))
    }

    /// Maps the items in parallel, keeping their order. After a cancellation some are missing.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        each: impl Fn(&mut Worker, &T) -> R + Sync,
    ) -> Result<Vec<R>> {
        let (next, (sender, results)) = (AtomicUsize::new(0), std::sync::mpsc::channel());
        let work = |worker: &mut Worker| loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            match items.get(index).filter(|_| !self.is_cancelled()) {
                Some(item) => drop(sender.send((index, each(worker, item)))),
                None => break,
            }
        };
        self.on_workers(items.len(), work, || ())?;
        let mut results: Vec<_> = results.try_iter().collect();
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
