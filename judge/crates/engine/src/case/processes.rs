//! Runs several copies of a solution at once against one manager, as CMS does.
//!
//! Each copy has its own folder and limits, and a pair of named pipes that only it and the manager
//! can open. The judge does not relay their text, so there is no record of the dialogue.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::{Duration, Instant};

use super::execution::Execution;
use super::jury::{BuiltSolution, BuiltTool, CaseContext};
use super::requests::{interactor_request, solution_request};
use crate::output::Output;
use crate::scratch::{InputFile, scratch_failure};
use crate::worker::Worker;
use judge_base::model::{Error, Result};
use judge_base::sys::files;
use judge_exec::{Dialogue, DialogueFacts, Request, Run};

/// How often the pipes of a program that has ended are opened for those that still wait.
const RELEASE_INTERVAL: Duration = Duration::from_millis(2);

/// The two pipes of one copy.
struct Pipes {
    from_solution: PathBuf,
    to_solution: PathBuf,
}

impl Pipes {
    fn make(folder: &Path) -> Result<Self> {
        // The sandbox keeps its grants for as long as their paths are the same, so no name is reused.
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let number = MADE.fetch_add(1, Relaxed);
        let pipes = Self {
            from_solution: folder.join(format!("from-solution-{number}")),
            to_solution: folder.join(format!("to-solution-{number}")),
        };
        for path in pipes.paths() {
            files::make_named_pipe(Path::new(&path)).map_err(scratch_failure)?;
        }
        Ok(pipes)
    }

    /// In the order of the manager's arguments.
    fn paths(&self) -> [OsString; 2] {
        [&self.from_solution, &self.to_solution].map(OsString::from)
    }

    /// Opening a pipe blocks until its other end is opened. This stands in for a program that has
    /// ended, so that the other one meets the end of its input and does not wait for ever.
    fn release(&self) {
        for path in self.paths() {
            drop(File::options().read(true).write(true).open(path));
        }
    }

    /// Takes a request that ends with the case's arguments. If there are any, they stand for the
    /// pipes' names; otherwise the pipes are the standard streams.
    fn connect(&self, request: &mut Request, case_args: usize, index: usize) {
        let [from, to] = self.paths();
        request.access.write.extend(self.paths());
        let argv = &mut request.argv;
        if case_args > 0 {
            argv.splice(argv.len() - case_args.., [to, from]);
        } else {
            let script = r#"exec <"$1" >"$2" && shift 2 && exec "$@""#;
            let shell = ["/bin/sh", "-c", script, "sh"].map(OsString::from);
            argv.splice(..0, shell.into_iter().chain([to, from]));
        }
        argv.push(index.to_string().into());
    }
}

pub fn run(
    context: CaseContext,
    worker: &mut Worker,
    solution: &BuiltSolution,
    manager: &BuiltTool,
    input: &InputFile,
) -> Result<Execution> {
    let (session, count) = (context.jury.session, manager.declared.processes);
    let (problem, answer) = (context.jury.problem, context.answer()?);
    let mut request = interactor_request(context, worker, manager, solution, [input, &answer])?;
    let mut copy_workers = std::mem::take(&mut worker.copy_workers);
    copy_workers.resize_with(count, || session.worker());
    let mut copies = Vec::new();
    for (index, copy_worker) in copy_workers.iter_mut().enumerate() {
        let pipes = Pipes::make(&worker.tool_folder.path)?;
        let mut own = solution_request(context, &mut copy_worker.solution_folder, solution, input)?;
        pipes.connect(&mut own, context.case.rules.args.len(), index);
        request.argv.extend(pipes.paths());
        request.limits.wall = problem.tool_limits().cpu + own.limits.wall;
        copies.push((pipes, own));
    }

    let (has_manager_ended, is_cancelled) = (&AtomicBool::new(false), &AtomicBool::new(false));
    let run_copy = |copy_worker: &mut Worker, (pipes, request): &(Pipes, Request)| {
        let ran = copy_worker.run(request, None, None, &|| is_cancelled.load(Relaxed));
        let ended_at = Instant::now();
        while !has_manager_ended.load(Relaxed) {
            pipes.release();
            thread::sleep(RELEASE_INTERVAL);
        }
        ran.map(|(run, _)| (ended_at, run))
    };
    let cancelled = || {
        is_cancelled.fetch_or((context.cancelled)(), Relaxed);
        is_cancelled.load(Relaxed)
    };
    let (managed, runs) = thread::scope(|scope| {
        let start = |(copy_worker, copy)| {
            thread::Builder::new().spawn_scoped(scope, move || run_copy(copy_worker, copy))
        };
        let threads: io::Result<Vec<_>> = copy_workers.iter_mut().zip(&copies).map(start).collect();
        is_cancelled.store(threads.is_err(), Relaxed);
        let managed = worker.run(&request, None, None, &cancelled);
        has_manager_ended.store(true, Relaxed);
        let threads = threads.map_err(Error::new)?;
        while !cancelled() && threads.iter().any(|thread| !thread.is_finished()) {
            copies.iter().for_each(|(pipes, _)| pipes.release());
            thread::sleep(RELEASE_INTERVAL);
        }
        let joined = threads
            .into_iter()
            .map(|thread| thread.join().expect("a run does not panic"));
        Ok::<_, Error>((managed?.0, joined.collect::<Result<Vec<_>>>()?))
    })?;
    worker.copy_workers = copy_workers;
    Ok(Execution {
        interactor_cpu: Some(managed.outcome.cpu),
        dialogue: Some(Dialogue {
            interactor: managed,
            facts: DialogueFacts::default(),
            lines: Vec::new(),
            transcript: Vec::new(),
        }),
        ..Execution::of(&copies[0].1, as_one_run(runs), Output::default())
    })
}

/// The time is that of all copies together, and the memory that of the largest. The first copy that
/// failed says how the run ended, since the others' failures may only follow from it.
fn as_one_run(mut runs: Vec<(Instant, Run)>) -> Run {
    runs.sort_by_key(|(ended_at, run)| (run.outcome.exited_with(0), *ended_at));
    let runs = runs.into_iter().map(|(_, run)| run);
    let whole = runs.reduce(|mut whole, run| {
        whole.outcome.cpu += run.outcome.cpu;
        whole.outcome.wall = whole.outcome.wall.max(run.outcome.wall);
        whole.outcome.peak_memory = whole.outcome.peak_memory.max(run.outcome.peak_memory);
        whole.outcome.output = whole.outcome.output.max(run.outcome.output);
        whole.whole_stderr.extend(run.whole_stderr);
        if whole.stderr.is_empty() {
            whole.stderr = run.stderr;
        }
        whole
    });
    whole.expect("there are several copies")
}
