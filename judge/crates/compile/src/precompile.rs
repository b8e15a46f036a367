//! A precompiled `bits/stdc++.h`, shared by all problems.
//!
//! Making one takes several times as long as a build without it, so a first build does not wait: a helper
//! process makes it at the lowest priority. The helper goes on after a judge that ends normally,
//! and gives up with one that is interrupted or killed.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::boundaries::Boundaries;
use super::compiler::run_compiler;
use super::record::{Reading, Record, Recorded};
use super::report;
use super::sources::Sources;
use super::template::BINARY;
use super::toolchain::Executable;
use judge_base::cache::{Cache, Key};
use judge_base::model::{Context, Error, Result};
use judge_base::sys::{files, interrupt, process};
use judge_exec::{Cancelled, Profile, Request};

/// The first argument that makes this binary the helper.
pub const PRECOMPILE_MODE: &str = "__precompile";

pub const SOURCE: &str = "precompiled.h";

/// The header, if using it precompiled cannot change the program: nothing but comments may come
/// before it, since a macro or a pragma there would change what it means.
pub fn usable_header<'a>(sources: &'a Sources, compiler: &Executable) -> Option<&'a str> {
    let header = sources.language.precompile.first()?;
    let name = compiler.path.file_name()?.to_string_lossy();

    let is_gcc = name.contains("g++") && !name.contains("clang") && !compiler.is_clang();
    let is_first = starts_with_include(&String::from_utf8_lossy(sources.only_text()?), header);
    (is_gcc && is_first && !sources.has_file_named(header)).then_some(header)
}

fn starts_with_include(mut text: &str, header: &str) -> bool {
    loop {
        text = text.trim_start();
        let after_comment = match text.get(..2) {
            Some("//") => text
                .split_once('\n')
                .filter(|(line, _)| !line.trim_end().ends_with('\\')),
            Some("/*") => text[2..].split_once("*/"),
            _ => break,
        };
        let Some((_, rest)) = after_comment else {
            return false;
        };
        text = rest;
    }
    let line: String = text
        .lines()
        .next()
        .unwrap_or("")
        .split_whitespace()
        .collect();
    [
        format!("#include<{header}>"),
        format!("#include\"{header}\""),
    ]
    .iter()
    .any(|form| line.starts_with(form))
}

/// A run with this many builds that want the header gains by making it at once.
const BUILDS_WORTH_WAITING: usize = 4;

/// All that making a header takes.
#[derive(Serialize, Deserialize)]
pub struct HeaderOrder {
    pub key: Key,
    pub header: String,
    /// The build of a source named [`SOURCE`], from which the header's is derived.
    pub request: Request,
    pub profile: Profile,
    /// The user's folders of headers.
    pub searched: Vec<OsString>,
}

/// For each header, how many builds have wanted it, and the helper at work on it.
#[derive(Default)]
pub struct Headers(Mutex<HashMap<Key, (usize, Option<Child>)>>);

impl Headers {
    pub fn get_or_start(
        &self,
        cache: &Cache,
        key: Key,
        order: impl Fn() -> HeaderOrder,
        cancelled: Cancelled,
    ) -> Option<Recorded<()>> {
        match Recorded::get(cache, key, &Boundaries::default()) {
            Ok(header) => return Some(header),
            Err(cause) => log::debug!("no precompiled header: {cause}"),
        }
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (wanted, helper) = all.entry(key).or_insert_with(|| {
            let helper = start(&order());
            (
                0,
                helper
                    .inspect_err(|cause| log::debug!("cannot start making it: {cause}"))
                    .ok(),
            )
        });
        *wanted += 1;
        if *wanted != BUILDS_WORTH_WAITING {
            return None;
        }
        // While every core is busy, the helper gets nowhere.
        let mut starved = helper.take()?;
        drop(all);
        let _ = starved.wait();
        make(cache, order(), cancelled)
            .inspect_err(|cause| log::debug!("cannot make it: {cause}"))
            .ok()
    }
}

fn start(order: &HeaderOrder) -> io::Result<Child> {
    let mut helper = process::this_program_detached()
        .arg(PRECOMPILE_MODE)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    if let Some(stdin) = &mut helper.stdin {
        writeln!(stdin, "{}", serde_json::to_string(order)?)?;
    }
    Ok(helper)
}

impl Drop for Headers {
    fn drop(&mut self) {
        let helpers = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        for mut helper in helpers.drain().filter_map(|(_, (_, helper))| helper) {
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

/// The helper's whole life. A failure only means that builds go without.
pub fn precompile() -> Option<()> {
    static ABANDONED: AtomicBool = AtomicBool::new(false);
    process::let_go_of_inherited_files();
    let order = serde_json::from_str(&io::stdin().lock().lines().next()?.ok()?).ok()?;
    std::thread::spawn(|| {
        ABANDONED.store(io::stdin().read_exact(&mut [0]).is_err(), Ordering::Relaxed)
    });
    process::lower_priority();
    make(&Cache::open().ok()?, order, &|| {
        ABANDONED.load(Ordering::Relaxed)
    })
    .ok()
    .map(drop)
}

fn make(cache: &Cache, order: HeaderOrder, cancelled: Cancelled) -> Result<Recorded<()>> {
    let HeaderOrder {
        key,
        header,
        mut request,
        profile,
        searched,
    } = order;
    let turn = cache.open_note(key.with("in progress")).at(&cache.root)?;
    if turn.try_lock().is_err() {
        return Err(Error::new("another judge is making it"));
    }
    let boundaries = &Boundaries::default();
    if let Ok(made) = Recorded::get(cache, key, boundaries) {
        return Ok(made);
    }
    let draft = cache.draft()?;
    let folder = &draft.path.clone();
    let start = files::stamp(folder).at(folder)?;
    let write =
        |name: &str, text: String| files::create(&folder.join(name), text.as_bytes()).at(folder);
    // Where the compiler cannot use the precompiled form, as for a second inclusion, it reads this.
    write(
        &header,
        format!("#pragma GCC system_header\n#include_next <{header}>\n"),
    )?;
    fs::create_dir(folder.join(report::TMP)).at(folder)?;

    let header_arguments = |word: OsString| match word {
        _ if word == SOURCE => ["-c", "-x", "c++-header", SOURCE]
            .map(OsString::from)
            .to_vec(),
        _ if Path::new(&word).ends_with(BINARY) => vec![format!("{header}.gch").into()],
        _ => vec![word],
    };
    request.argv = request
        .argv
        .into_iter()
        .flat_map(header_arguments)
        .collect();
    request.folder = folder.into();
    let compile = |warm_up: &str| {
        write(SOURCE, format!("#include <{header}>\n{warm_up}"))?;
        let (outcome, said) = run_compiler(profile, &request, cancelled).map_err(Error::new)?;
        if outcome.exited_with(0) {
            Ok(())
        } else {
            Err(Error::new(said))
        }
    };
    // The warm-up is only a gain, so a compiler that refuses it gets the bare header.
    if let Err(refusal) = compile(include_str!("warm_up.h")) {
        if cancelled() {
            return Err(refusal);
        }
        compile("")?;
    }
    let files = report::answer(folder)
        .ok_or_else(|| Error::new("the compiler did not say what it read"))?;
    let reading = Reading {
        files,
        searched: searched.into_iter().map(PathBuf::from).collect(),
        surveyed: Vec::new(),
    };
    let record = Record::new(reading, None, start, boundaries)?;
    Recorded::publish(cache, key, Ok(record), (), draft)
}

#[cfg(test)]
mod tests {
    use super::starts_with_include;

    #[test]
    fn only_comments_may_precede_the_header() {
        let usable = |text: &str| starts_with_include(text, "bits/stdc++.h");
        assert!(usable("// a\n/* b\n*/\n # include<bits/stdc++.h> // c\n"));
        assert!(!usable(
            "#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n"
        ));
        assert!(!usable(
            "#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>\n"
        ));
        assert!(!usable("// joined \\\n#include <bits/stdc++.h>\n"));
        assert!(!usable("/*/ #include <bits/stdc++.h>\n"));
    }
}
