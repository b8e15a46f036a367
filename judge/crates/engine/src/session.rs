//! What all workers of one command share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Duration;

use super::boundaries::boundaries;
use super::scratch::Scratch;
use super::worker::Worker;
use judge_base::cache::Cache;
use judge_base::model::{Error, Languages, Limits, Problem, Program, Result, Role, TimeLimit};
use judge_base::sys::{files, folders, interrupt, machine, process};
use judge_compile::{BuildError, Builder, Built, Style};
use judge_exec::{Bounds, Cancelled, HAS_SANDBOX, Probes, Profile, Request};

pub const MAX_TASKS: u64 = 256;
const MAX_TASKS_UNCONFINED: u64 = 4096;

/// Shows the user that cases which are not stored are being generated.
pub trait GenerationProgress: Send + Sync {
    /// Announces how many files of a problem are about to be made.
    fn start(&self, problem: &str, inputs: usize, answers: usize) -> Tick;
}

/// Is called once for each file that has been made.
pub type Tick = Box<dyn Fn() + Sync>;

#[derive(Clone)]
pub struct Options {
    pub jobs: Option<usize>,
    pub sandbox: bool,
    pub debug: bool,
    pub time_factor: f64,
    /// Where `--keep-output` writes.
    pub kept_output: Option<PathBuf>,
    pub generation_progress: Option<&'static dyn GenerationProgress>,
    /// Set from outside to end the work early.
    pub cancel: Arc<AtomicBool>,
}

pub struct Session {
    pub options: Options,
    pub jobs: usize,
    pub scratch: Scratch,
    pub builder: Builder,
    /// Held shared by every build and run. A suspect timeout is rerun under the write lock, with
    /// the machine to itself.
    exclusive_run_lock: RwLock<()>,
}

impl Session {
    pub fn new<'a>(
        cache: Arc<Cache>,
        problems: impl IntoIterator<Item = &'a Problem>,
        options: Options,
    ) -> Result<Self> {
        let problems = &Vec::from_iter(problems);
        process::allow_many_open_files();
        let parent = folders::scratch_parent()?;
        // Kept outputs are as good as answers, unless they are asked into a folder of other work.
        let kept = options
            .kept_output
            .iter()
            .flat_map(|root| problems.iter().map(|problem| problem.id().path_in(root)));
        let kept: Vec<_> = kept
            .filter(|folder| {
                !problems.iter().any(|problem| {
                    files::identity(folder).ok() == files::identity(&problem.origin().path).ok()
                })
            })
            .collect();
        let boundaries = boundaries(
            problems,
            &Vec::from_iter([&parent, &cache.root].into_iter().chain(&kept)),
        );
        let memory = problems
            .iter()
            .map(|problem| problem.memory_limit())
            .max()
            .unwrap_or(1);
        Ok(Self {
            jobs: options
                .jobs
                .unwrap_or_else(|| machine::default_jobs(memory)),
            builder: Builder::new(cache, options.sandbox, boundaries),
            options,
            scratch: Scratch::new(&parent)?,

            exclusive_run_lock: RwLock::new(()),
        })
    }

    pub fn is_cancelled(&self) -> bool {
        interrupt::interrupted() || self.options.cancel.load(Relaxed)
    }

    pub fn cache(&self) -> &Cache {
        self.builder.cache()
    }

    /// The problem's time limit on this machine.
    pub fn time_limit(&self, problem: &Problem) -> TimeLimit {
        match problem.time_limit() {
            TimeLimit::Fixed(limit) => TimeLimit::Fixed(limit.mul_f64(self.options.time_factor)),
            inferred => inferred,
        }
    }

    pub(super) fn share_machine(&self) -> RwLockReadGuard<'_, ()> {
        self.exclusive_run_lock
            .read()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn take_machine(&self) -> RwLockWriteGuard<'_, ()> {
        self.exclusive_run_lock
            .write()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn build(
        &self,
        languages: &Languages,
        program: &Program,
        style: Style,
        cancelled: Cancelled,
    ) -> Result<Built, BuildError> {
        let _shared = self.share_machine();
        self.builder.build(languages, program, style, cancelled)
    }

    /// Builds a program that the work cannot do without. `role` says what it is.
    pub fn build_needed(&self, problem: &Problem, program: &Program, role: Role) -> Result<Built> {
        let built = self.build(problem.languages(), program, Style::QuickToStart, &|| {
            self.is_cancelled()
        });
        built.map_err(|failure| failure.about(program, role))
    }

    /// How to run a program in `folder`.
    pub(super) fn request(
        &self,
        program: &Built,
        args: Vec<OsString>,
        limits: Limits,
        wall: Duration,
        folder: &Path,
    ) -> Request {
        let sandbox = self.options.sandbox;
        let (mut argv, env) = program.command(limits.memory, folder, sandbox);
        argv.extend(args);
        Request {
            argv,
            env,
            folder: folder.into(),
            preloaded: 0,
            bounds: Bounds {
                cpu: limits.cpu,
                wall,
                memory: limits.memory,
                output: limits.output,
                tasks: if sandbox || !HAS_SANDBOX {
                    MAX_TASKS
                } else {
                    MAX_TASKS_UNCONFINED
                },
            },
            access: program.access.clone(),
            files: Vec::new(),
            probes: Probes::default(),
        }
    }

    pub fn worker(&self) -> Worker {
        let profile = if self.options.sandbox {
            Profile::Run
        } else {
            Profile::Open
        };
        Worker::new(profile, &self.scratch)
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
            scope.spawn_broadcast(|_, _| work(&mut self.worker()));
            meanwhile()
        }))
    }

    /// Maps the items in parallel, keeping their order. After a cancellation the last are missing,
    /// but unlike a `Pool` it loses no result of work that was begun, which may have written files.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        each: impl Fn(&mut Worker, &T) -> R + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let (sender, results) = std::sync::mpsc::channel();
        let work = |worker: &mut Worker| {
            while !self.is_cancelled() {
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { break };
                let _ = sender.send((index, each(worker, item)));
            }
        };
        self.on_workers(items.len(), work, || ())?;
        let mut results: Vec<_> = results.try_iter().collect();
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
