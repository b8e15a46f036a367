//! What all the work of one command shares: its options, the builder and the scratch folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::boundaries::boundaries;
use super::scratch::Scratch;
use super::worker::Worker;
use judge_base::cache::Cache;
use judge_base::model::{Error, Languages, Limits, Problem, Program, Result, Role, TimeLimit};
use judge_base::sys::{files, folders, interrupt, machine, process};
use judge_compile::{BuildError, BuildStyle, Builder, Built};
use judge_exec::{Cancelled, DebugOptions, HAS_SANDBOX, Profile, Request, RunLimits};

/// How many processes and threads a program may have at once.
pub const MAX_TASKS: u64 = 256;
/// The same, where the user has turned the sandbox off.
const MAX_TASKS_UNCONFINED: u64 = 4096;

/// Shows the user that cases which are not stored are being generated.
pub trait GenerationProgress: Send + Sync {
    /// Announces how many files of a problem are about to be made.
    fn start(&self, problem: &str, inputs: usize, answers: usize) -> Tick;
}

/// A callback for each file that has been made.
pub type Tick = Box<dyn Fn() + Sync>;

#[derive(Clone)]
pub struct Options {
    /// How many programs may run at once. By default, the machine's cores and memory decide.
    pub jobs: Option<usize>,
    pub sandbox: bool,
    /// Solutions are built with run-time checks.
    pub debug: bool,
    /// Time limits are multiplied by this, to make up for a slower or faster machine.
    pub time_factor: f64,
    /// `--as-stored`: stored cases are not compared with their recipes.
    pub trusts_stored: bool,
    /// `check --incremental`: the work on single files is remembered, and is not done again.
    pub remembers: bool,
    /// Where `--keep-output` writes.
    pub kept_output: Option<PathBuf>,
    pub generation_progress: Option<&'static dyn GenerationProgress>,
    /// Another thread sets this to end the work early.
    pub cancel: Arc<AtomicBool>,
}

impl Options {
    /// Whether a recorded result can be relied on. A program that may read any file depends on
    /// more than the judge can know.
    pub fn can_reuse_results(&self) -> bool {
        self.sandbox && judge_exec::confines_reading()
    }
}

pub struct Session {
    pub options: Options,
    pub jobs: usize,
    pub scratch: Scratch,
    pub builder: Builder,
    /// Every build and run holds the read lock. A run that may have timed out only because of the
    /// others is repeated under the write lock, so that it has the machine to itself.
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
        let mut own_folders = vec![parent.clone(), cache.root.clone()];
        if let Some(root) = &options.kept_output {
            own_folders.extend(kept_output_folders(root, problems));
        }
        let boundaries = boundaries(problems, &own_folders);
        let memory = problems.iter().map(|problem| problem.memory_limit()).max();
        let default_jobs = || machine::default_jobs(memory.unwrap_or(1));
        Ok(Self {
            jobs: options.jobs.unwrap_or_else(default_jobs),
            builder: Builder::new(cache, options.sandbox, boundaries),
            options,
            scratch: Scratch::new(&parent)?,
            exclusive_run_lock: RwLock::new(()),
        })
    }

    pub fn is_cancelled(&self) -> bool {
        interrupt::interrupted() || self.options.cancel.load(Relaxed)
    }

    /// Fails after a cancellation, since the results of the work so far are then incomplete.
    pub(crate) fn fail_if_cancelled(&self) -> Result<()> {
        if self.is_cancelled() {
            return Err(Error::new("interrupted"));
        }
        Ok(())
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

    /// Waits until no run has the machine to itself. Hold the guard during a build or a run.
    pub(super) fn share_machine(&self) -> RwLockReadGuard<'_, ()> {
        let guard = self.exclusive_run_lock.read();
        guard.unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for all other builds and runs to end, and holds new ones back while the guard lives.
    pub(super) fn take_machine(&self) -> RwLockWriteGuard<'_, ()> {
        let guard = self.exclusive_run_lock.write();
        guard.unwrap_or_else(PoisonError::into_inner)
    }

    pub fn build(
        &self,
        languages: &Languages,
        program: &Program,
        style: BuildStyle,
        cancelled: Cancelled,
    ) -> Result<Built, BuildError> {
        let _shared = self.share_machine();
        self.builder.build(languages, program, style, cancelled)
    }

    /// Builds a program that the work cannot do without. An error names it by its `role`.
    pub fn build_needed(&self, problem: &Problem, program: &Program, role: Role) -> Result<Built> {
        let cancelled = &|| self.is_cancelled();
        let (languages, style) = (problem.languages(), BuildStyle::QuickToStart);
        let built = self.build(languages, program, style, cancelled);
        built.map_err(|failure| failure.about(program, role))
    }

    /// The request to run a program in `folder`. Every run of the engine starts from this.
    pub(super) fn request(
        &self,
        program: &Built,
        args: Vec<OsString>,
        limits: Limits,
        folder: &Path,
    ) -> Request {
        let sandbox = self.options.sandbox;
        let (mut argv, env) = program.command(limits.memory, folder, sandbox);
        argv.extend(args);
        let is_sandbox_turned_off = HAS_SANDBOX && !sandbox;
        Request {
            argv,
            env,
            folder: folder.into(),
            preloaded: 0,
            limits: RunLimits {
                cpu: limits.cpu,
                wall: limits.wall(),
                memory: limits.memory,
                output: limits.output,
                tasks: if is_sandbox_turned_off {
                    MAX_TASKS_UNCONFINED
                } else {
                    MAX_TASKS
                },
            },
            access: program.access.clone(),
            files: Vec::new(),
            debug: DebugOptions::default(),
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
}

/// The folders below `root` that `--keep-output` fills. A kept output is as good as an answer, so
/// programs must not read them. A folder that is itself a problem's cannot be hidden.
fn kept_output_folders(root: &Path, problems: &[&Problem]) -> Vec<PathBuf> {
    let identity = |path: &Path| files::identity(path).ok();
    let is_a_problem = |folder: &PathBuf| {
        let mut paths = problems.iter().map(|problem| &problem.origin().path);
        paths.any(|path| identity(path) == identity(folder))
    };
    let folders = problems.iter().map(|problem| problem.id().path_in(root));
    folders.filter(|folder| !is_a_problem(folder)).collect()
}
