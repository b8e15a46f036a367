//! A precompiled `bits/stdc++.h`, shared by all problems.
//!
//! Making it takes several times as long as a build without it, so the first build does not wait. A
//! helper process makes it at the lowest priority. The helper goes on after a judge that ends
//! normally, and gives up if the judge is interrupted or killed.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

use judge_base::cache::{Cache, Key};
use judge_base::model::{Context, Error, Result};
use judge_base::sys::{files, interrupt, process};
use judge_exec::{Cancelled, Profile, Request};
use judge_source::starts_with_include;

use super::cached_build::CachedBuild;
use super::dependency_report;
use super::inputs::{BuildInputs, PathsRead};
use crate::boundaries::Boundaries;
use crate::command::BINARY;
use crate::snapshot::Snapshot;
use crate::toolchain::{Executable, compiler, locked};

/// The first argument that makes this binary the helper.
pub const PRECOMPILE_MODE: &str = "__precompile";

/// The file that is compiled to make the header.
pub const SOURCE: &str = "precompiled.h";

/// The language's header, if using it precompiled cannot change the program. Only comments may
/// precede it, since a macro or a pragma would change what it means.
pub fn usable_header<'a>(snapshot: &'a Snapshot, compiler: &Executable) -> Option<&'a str> {
    let header = snapshot.language.precompile.first()?;
    let name = compiler.path.file_name()?.to_string_lossy();
    let is_gcc = name.contains("g++") && !name.contains("clang") && !compiler.is_clang();
    let is_first = starts_with_include(&snapshot.files.only_text(&snapshot.compiled)?, header);
    (is_gcc && is_first && !snapshot.files.has_anywhere(header)).then_some(header)
}

/// A run with this many builds that want the header gains by making it at once.
const BUILDS_WORTH_WAITING: usize = 4;

/// All that is needed to make a header. The helper reads it from its stdin.
#[derive(Serialize, Deserialize)]
pub struct HeaderJob {
    pub key: Key,
    pub header: String,
    /// The request that would build [`SOURCE`] as a program. [`make`] adapts it to a header.
    pub request: Request,
    pub profile: Profile,
    /// The user's folders of headers.
    pub searched: Vec<OsString>,
}

/// The headers that this command's builds have asked for, and that the cache did not have.
#[derive(Default)]
pub struct PrecompiledHeaders(Mutex<HashMap<Key, PendingHeader>>);

struct PendingHeader {
    /// How many builds have asked for the header.
    requests: usize,
    helper: Option<Child>,
}

impl PrecompiledHeaders {
    /// Returns the header if it is ready. Otherwise it starts a helper, or makes the header at once
    /// if enough builds have asked.
    pub fn get_or_start(
        &self,
        cache: &Cache,
        key: Key,
        job: impl Fn() -> HeaderJob,
        cancelled: Cancelled,
    ) -> Option<CachedBuild<()>> {
        match CachedBuild::get(cache, key, &Boundaries::default()) {
            Ok(header) => return Some(header),
            Err(cause) => log::debug!("no precompiled header: {cause}"),
        }
        let mut all = locked(&self.0);
        let pending = all.entry(key).or_insert_with(|| {
            let helper = start_helper(&job())
                .inspect_err(|cause| log::debug!("cannot start making it: {cause}"));
            PendingHeader {
                requests: 0,
                helper: helper.ok(),
            }
        });
        pending.requests += 1;
        if pending.requests != BUILDS_WORTH_WAITING {
            return None;
        }
        // While every core is busy, the helper gets nowhere. Waiting closes its stdin, which tells
        // it to give up.
        let mut helper = pending.helper.take()?;
        drop(all);
        let _ = helper.wait();
        make(cache, job(), cancelled)
            .inspect_err(|cause| log::debug!("cannot make it: {cause}"))
            .ok()
    }
}

fn start_helper(job: &HeaderJob) -> io::Result<Child> {
    let mut helper = process::this_program_detached()
        .arg(PRECOMPILE_MODE)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    if let Some(stdin) = &mut helper.stdin {
        writeln!(stdin, "{}", serde_json::to_string(job)?)?;
    }
    Ok(helper)
}

impl Drop for PrecompiledHeaders {
    fn drop(&mut self) {
        let mut helpers = locked(&self.0);
        for mut helper in helpers.drain().filter_map(|(_, pending)| pending.helper) {
            if !interrupt::interrupted()
                && let Some(stdin) = &mut helper.stdin
            {
                let _ = stdin.write_all(b"go on");
                std::thread::spawn(move || helper.wait());
            } else {
                // Waiting closes its stdin first, which tells it to give up.
                let _ = helper.wait();
            }
        }
    }
}

/// The main function of the helper process. If it fails, builds merely go without the header.
pub fn precompile() -> Option<()> {
    static ABANDONED: AtomicBool = AtomicBool::new(false);
    process::close_inherited_files();
    let job = serde_json::from_str(&io::stdin().lock().lines().next()?.ok()?).ok()?;
    // A judge that ends normally writes more to stdin. If stdin just closes, the helper gives up.
    std::thread::spawn(|| {
        ABANDONED.store(io::stdin().read_exact(&mut [0]).is_err(), Ordering::Relaxed)
    });
    process::lower_priority();
    let is_abandoned = || ABANDONED.load(Ordering::Relaxed);
    make(&Cache::open().ok()?, job, &is_abandoned).ok()?;
    Some(())
}

/// Compiles the header and stores it in the cache.
fn make(cache: &Cache, job: HeaderJob, cancelled: Cancelled) -> Result<CachedBuild<()>> {
    let (key, header, mut request) = (job.key, job.header, job.request);
    let lock = cache.open_note(key.with("in progress")).at(&cache.root)?;
    if lock.try_lock().is_err() {
        return Err(Error::new("another judge is making it"));
    }
    let boundaries = &Boundaries::default();
    if let Ok(made) = CachedBuild::get(cache, key, boundaries) {
        return Ok(made);
    }
    let draft = cache.draft()?;
    let folder = &draft.path.clone();
    let start = files::stamp(folder).at(folder)?;
    let write =
        |name: &str, text: String| files::create(&folder.join(name), text.as_bytes()).at(folder);
    // The compiler reads this where it cannot use the precompiled form, as for a second inclusion.
    let fallback = format!("#pragma GCC system_header\n#include_next <{header}>\n");
    write(&header, fallback)?;
    fs::create_dir(folder.join(dependency_report::TMP)).at(folder)?;

    request.argv = header_command(request.argv, &header);
    request.folder = folder.into();
    let compile = |warm_up: &str| {
        write(SOURCE, format!("#include <{header}>\n{warm_up}"))?;
        let (outcome, message) =
            compiler::run(job.profile, &request, cancelled).map_err(Error::new)?;
        if outcome.exited_with(0) {
            Ok(())
        } else {
            Err(Error::new(message))
        }
    };
    // `warm_up.h` only saves more time, so a compiler that refuses it gets the bare header.
    if let Err(failure) = compile(include_str!("warm_up.h")) {
        if cancelled() {
            return Err(failure);
        }
        compile("")?;
    }
    let files = dependency_report::read(folder)
        .ok_or_else(|| Error::new("the compiler did not say what it read"))?;
    let read = PathsRead {
        files,
        searched: job.searched.into_iter().map(PathBuf::from).collect(),
        surveyed: Vec::new(),
    };
    let inputs = BuildInputs::new(read, None, start, boundaries)?;
    CachedBuild::publish(cache, key, Ok(inputs), (), draft)
}

/// Turns the command that would build [`SOURCE`] as a program into one that precompiles `header`.
fn header_command(argv: Vec<OsString>, header: &str) -> Vec<OsString> {
    let mut command = Vec::new();
    for word in argv {
        if word == SOURCE {
            command.extend(["-c", "-x", "c++-header", SOURCE].map(OsString::from));
        } else if Path::new(&word).ends_with(BINARY) {
            command.push(format!("{header}.gch").into());
        } else {
            command.push(word);
        }
    }
    command
}
