//! `judge run --watch`.
//!
//! Folders are watched, not files: an editor that saves by renaming replaces the file itself.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::{RecursiveMode, Watcher};

use super::args::Args;
use super::interest::Interest;
use super::round::Round;
use crate::cli::destination;
use crate::cli::exit::CommandResult;
use crate::report;
use judge_base::model::{Error, Result, RunResult};
use judge_base::sys::interrupt;

/// A save is several events; this much silence ends it.
const SETTLE: Duration = Duration::from_millis(15);
const POLL: Duration = Duration::from_millis(5);

fn lock(interest: &Mutex<Interest>) -> MutexGuard<'_, Interest> {
    interest.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run(args: &Args) -> CommandResult {
    let own = args
        .reports
        .files()
        .map(|(path, _)| path)
        .chain(args.keep_output.as_deref());
    let own = own
        .filter_map(|path| std::path::absolute(path).ok())
        .collect();
    let interest = Arc::new(Mutex::new(Interest::new(own)));
    let changed = Arc::new(AtomicBool::new(false));
    let (seen, flag) = (interest.clone(), changed.clone());
    let on_event = move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| lock(&seen).notice(&event)) {
            flag.store(true, Ordering::Relaxed);
        }
    };

    let mut watcher = notify::recommended_watcher(on_event).map_err(cannot_watch)?;
    let mut suspect = None;

    while !interrupt::interrupted() {
        let round = Round::load(args);
        lock(&interest).add(&round.loaded);
        if !watch_folders(&mut watcher, &interest)? {
            changed.store(true, Ordering::Relaxed);
        }
        if std::io::stdout().is_terminal() {
            let _ = destination::print(b"\x1b[H\x1b[2J");
        }
        let super::round::Judged { result, libraries } =
            round.judge(suspect.clone(), changed.clone());
        lock(&interest).files.extend(libraries);
        watch_folders(&mut watcher, &interest)?;
        if !changed.load(Ordering::Relaxed) {
            suspect = if result.ok {
                None
            } else {
                last_failure(&result).or(suspect)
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
            std::thread::sleep(SETTLE);
        }
    }
    Ok(0)
}

fn cannot_watch(cause: notify::Error) -> Error {
    Error::new(format!("cannot watch for changes: {cause}"))
}

/// False if a folder was removed meanwhile, as in a checkout, so that it is worth looking again.
fn watch_folders(watcher: &mut impl Watcher, interest: &Mutex<Interest>) -> Result<bool> {
    let mut all_exist = true;
    let wanted = lock(interest).wanted();
    for (folder, deep) in wanted {
        if !lock(interest).watched.insert((folder.clone(), deep)) {
            continue;
        }
        let mode = if deep {
            RecursiveMode::Recursive
        } else {
            RecursiveMode::NonRecursive
        };
        match watcher.watch(&folder, mode) {
            Err(cause) if matches!(cause.kind, notify::ErrorKind::PathNotFound) => {
                lock(interest).watched.remove(&(folder, deep));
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
