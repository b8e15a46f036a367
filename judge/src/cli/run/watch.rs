//! `judge run --watch`: judges again whenever a relevant file changes. A change during a run
//! cancels it.
//!
//! Folders are watched rather than files, since many editors save by replacing the file.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::{RecursiveMode, Watcher};

use super::args::Args;
use super::once::{FinishedRun, LoadedRun};
use super::watch_list::{Depth, WatchList};
use crate::cli::destination;
use crate::cli::exit::CommandResult;
use crate::report;
use judge_base::model::{Error, Result, RunResult};
use judge_base::sys::interrupt;

/// One save causes several events. It is taken to be over after this long without another.
const QUIET_PERIOD: Duration = Duration::from_millis(15);
const POLL: Duration = Duration::from_millis(5);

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
    // The case that failed last time runs first, so that the user learns sooner whether it is fixed.
    let mut first_case = None;

    while !interrupt::interrupted() {
        let run = LoadedRun::load(args);
        lock(&list).add(&run.loaded);
        if !watch_folders(&mut watcher, &list)? {
            changed.store(true, Ordering::Relaxed);
        }
        if std::io::stdout().is_terminal() {
            // This clears the screen.
            let _ = destination::print(b"\x1b[H\x1b[2J");
        }
        let FinishedRun { result, libraries } = run.judge(first_case.clone(), changed.clone());
        lock(&list).files.extend(libraries);
        watch_folders(&mut watcher, &list)?;
        if !changed.load(Ordering::Relaxed) {
            first_case = if result.ok {
                None
            } else {
                last_failure(&result).or(first_case)
            };
            args.reports.write(&result);
            if !interrupt::interrupted() {
                report::print_note("watching for changes; Ctrl-C ends it");
            }
        }
        while !changed.load(Ordering::Relaxed) && !interrupt::interrupted() {
            std::thread::sleep(POLL);
        }
        while changed.swap(false, Ordering::Relaxed) {
            std::thread::sleep(QUIET_PERIOD);
        }
    }
    Ok(0)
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
