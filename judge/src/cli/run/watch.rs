//! `judge run --watch`: judges again whenever a relevant file changes. A change during a run
//! cancels it.
//!
//! Folders are watched rather than files, since many editors save by replacing the file.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::{RecursiveMode, Watcher};

use super::args::Args;
use super::keys::{self, POLL, Prompt, Request};
use super::once::{FinishedRun, LoadedRun, ThisRun};
use super::watch_list::{Depth, WatchList};
use crate::cli::exit::CommandResult;
use crate::report::{self, events};
use judge_base::model::{Error, Problem, Result, RunResult, Solution};
use judge_base::sys::interrupt;
use judge_base::sys::terminal::Keys;
use judge_compile::files_of;

/// One save causes several events. It is taken to be over after this long without another.
const QUIET_PERIOD: Duration = Duration::from_millis(15);

fn lock(list: &Mutex<WatchList>) -> MutexGuard<'_, WatchList> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run(args: &Args) -> CommandResult {
    let list = Arc::new(Mutex::new(WatchList::new(args)));
    let changed = Arc::new(AtomicBool::new(false));
    let (seen, flag) = (list.clone(), changed.clone());
    let on_event = move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| lock(&seen).notice(&event)) {
            flag.store(true, Ordering::Relaxed);
        }
    };

    let mut watcher = notify::recommended_watcher(on_event).map_err(cannot_watch)?;
    let takes_keys = !args.events && std::io::stdout().is_terminal();
    let outputs = if takes_keys || args.events {
        args.own_output_folder()
    } else {
        None
    };
    // The case that failed last time runs first, so that the user learns sooner whether it is fixed.
    let mut first_case = None;
    let mut request = Request::Changed;

    while !is_over() {
        let mut run = LoadedRun::load(args);
        lock(&list).add(&run.loaded);
        if !watch_folders(&mut watcher, &list)? {
            changed.store(true, Ordering::Relaxed);
        }
        if takes_keys && request != Request::RunBelow {
            keys::clear_screen();
        }
        let saved = std::mem::take(&mut lock(&list).saved);
        let this_run = ThisRun {
            first_sources: put_first(&mut run.loaded.problems, &saved),
            first_case: first_case.clone(),
            runs_all_cases: request.runs_all_cases(),
            cancel: changed.clone(),
            outputs: outputs.as_ref(),
        };
        let problems = if takes_keys { run.list() } else { Vec::new() };
        let FinishedRun { result, libraries } = run.judge(this_run);
        lock(&list).files.extend(libraries);
        watch_folders(&mut watcher, &list)?;
        let must_wait = || !changed.load(Ordering::Relaxed) && !is_over();
        let code = if changed.load(Ordering::Relaxed) {
            result.exit_code()
        } else {
            first_case = if result.ok {
                None
            } else {
                last_failure(&result).or(first_case)
            };
            args.reports.write(&result)
        };
        events::end(code);
        request = if takes_keys
            && must_wait()
            && let Some(keys) = Keys::open()
        {
            let prompt = Prompt::new(args, &result, &problems);
            wait_for_key(prompt, keys, request, &must_wait)
        } else {
            wait_for_change(&must_wait)
        };
        if request == Request::Quit {
            return Ok(code);
        }
        // What a key has written must not start a second run.
        if request != Request::Changed {
            std::thread::sleep(QUIET_PERIOD);
        }
        while changed.swap(false, Ordering::Relaxed) {
            std::thread::sleep(QUIET_PERIOD);
        }
    }
    Ok(0)
}

/// `earlier` is what led to the last run.
fn wait_for_key(
    mut prompt: Prompt,
    keys: Keys,
    earlier: Request,
    must_wait: &dyn Fn() -> bool,
) -> Request {
    let request = prompt.run(keys, earlier, must_wait);
    if request != Request::Stress {
        return request;
    }
    if let Err(error) = prompt.stress() {
        report::print_error(&error);
    }
    Request::RunBelow
}

fn wait_for_change(must_wait: &dyn Fn() -> bool) -> Request {
    if must_wait() {
        report::print_note("watching for changes; Ctrl-C ends it");
    }
    while must_wait() {
        std::thread::sleep(POLL);
    }
    Request::Changed
}

fn is_over() -> bool {
    interrupt::interrupted() || events::is_abandoned()
}

/// Moves the problems with a file that was just saved to the front, and returns the solutions that
/// are made from such a file.
fn put_first(problems: &mut [Problem], saved: &HashSet<PathBuf>) -> Vec<PathBuf> {
    let mut sources = Vec::new();
    if saved.is_empty() {
        return sources;
    }
    let mut touched = HashSet::new();
    for problem in problems.iter() {
        for Solution { program, .. } in problem.chosen_solutions() {
            let files = files_of(program, problem.languages());
            if files.iter().any(|file| saved.contains(file)) {
                sources.push(program.path.clone());
                touched.insert(problem.id().clone());
            }
        }
        let cases = problem.cases().iter();
        let files = cases.flat_map(|case| [case.stored_input(), case.stored_answer()]);
        if files.flatten().any(|file| saved.contains(file)) {
            touched.insert(problem.id().clone());
        }
    }
    problems.sort_by_key(|problem| !touched.contains(problem.id()));
    sources
}

fn cannot_watch(cause: notify::Error) -> Error {
    Error::new(format!("cannot watch for changes: {cause}"))
}

/// Starts to watch the folders that are not watched yet. Returns false if one has vanished
/// meanwhile, as during a checkout, so that the problems must be loaded again.
fn watch_folders(watcher: &mut impl Watcher, list: &Mutex<WatchList>) -> Result<bool> {
    let mut all_exist = true;
    let wanted = lock(list).wanted();
    for (folder, depth) in wanted {
        if !lock(list).watched.insert((folder.clone(), depth)) {
            continue;
        }
        let mode = match depth {
            Depth::Recursive => RecursiveMode::Recursive,
            Depth::Shallow => RecursiveMode::NonRecursive,
        };
        match watcher.watch(&folder, mode) {
            Err(cause) if matches!(cause.kind, notify::ErrorKind::PathNotFound) => {
                lock(list).watched.remove(&(folder, depth));
                all_exist = false;
            }
            done => done.map_err(cannot_watch)?,
        }
    }
    Ok(all_exist)
}

fn last_failure(result: &RunResult) -> Option<String> {
    result
        .solutions()
        .filter(|solution| solution.as_expected == Some(false))
        .find_map(|solution| solution.decisive_case.clone())
}
