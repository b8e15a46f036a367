//! The files that a program would look for only as it runs. Building a bundle does not show that
//! they are missing, and the cases may never reach the code that wants them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_base::model::Program;
use judge_base::model::paths::{display_path, name_of, stem_of};
use judge_exec::SYSTEM_FOLDERS;
use judge_source::{FileSystem, Joined, encode, is_named_like_data, opened_files, quoted, resolve};

use super::{BundleJob, alone};
use crate::disk::{Disk, is_in_any};
use crate::error::BuildError;
use crate::snapshot::Snapshot;
use crate::toolchain::installation::is_system_path;

/// Refuses a bundle that opens a data file of the user's.
pub fn check_data_files(job: &BundleJob, joined: &mut Joined) -> Result<(), BuildError> {
    let files = &job.snapshot.files;
    let on_site = files_on_site(job)?;
    let place = |name: &String| resolve(&files.folder, name.trim_start_matches('/')).path;
    let is_missing = |file: &PathBuf| files.working_files.contains(file) && !on_site.contains(file);
    if let Some(file) = joined.opened.iter().map(place).find(is_missing) {
        refuse(job, &file, joined);
    }
    Ok(())
}

/// Checks a source in a language whose modules cannot be joined. The result has no text yet.
pub fn check_lone_source(job: &BundleJob, text: &str) -> Result<Joined, BuildError> {
    let (program, language) = (job.program, &job.snapshot.language);
    let code = without_comment_lines(text);
    let mut joined = Joined::default();
    let opened = opened_files(&program.path, &code);
    joined.opened = opened.into_iter().map(str::to_owned).collect();
    // A compiler reports a missing module itself.
    if !language.is_interpreted() {
        return Ok(joined);
    }

    let without_comments = Program {
        text: Some(encode(&code).into()),
        language: Some(language.name.clone()),
        ..program.clone()
    };
    let snapshot = job.builder.snapshot(job.languages, &without_comments)?;
    let on_site = files_on_site(job)?;
    let is_needed = |file: &PathBuf| {
        // A source often names a local input, which it reads only on its author's machine.
        let is_local_input = file.extension().is_some()
            && !is_named_like_data(&name_of(file))
            && !job.languages.knows(file);
        let is_installed = is_system_path(file) || is_in_any(file, SYSTEM_FOLDERS);
        let is_copied = snapshot.files.copied.contains_key(file);
        (is_copied || !is_installed)
            && !is_local_input
            && !on_site.contains(file)
            && !file.ends_with("package.json")
    };
    // An unknown language is taken to find a module in an `include` folder by its bare name.
    let names: BTreeSet<_> = quoted(&code)
        .filter_map(|name| name.split(['.', '/']).next())
        .collect();
    let libraries = language.include.iter().flat_map(|it| Disk.entries(it));
    let named = libraries.filter(|entry| names.contains(stem_of(entry).as_str()));
    let mut candidates = all_files(&snapshot).into_iter().chain(named);
    if let Some(file) = candidates.find(is_needed) {
        refuse(job, &file, &mut joined);
    }
    Ok(joined)
}

fn without_comment_lines(text: &str) -> String {
    const MARKS: [&str; 3] = ["//", "# ", "-- "];
    let is_comment = |line: &str| MARKS.iter().any(|mark| line.trim_start().starts_with(mark));
    let lines = text.split_inclusive('\n');
    lines.filter(|line| !is_comment(line)).collect()
}

fn all_files(snapshot: &Snapshot) -> BTreeSet<PathBuf> {
    let (copied, external) = (&snapshot.files.copied, &snapshot.files.external);
    copied.keys().chain(external.keys()).cloned().collect()
}

/// The main file, and those that the problem gives to every solution.
fn files_on_site(job: &BundleJob) -> Result<BTreeSet<PathBuf>, BuildError> {
    let empty = Program {
        language: Some(job.snapshot.language.name.clone()),
        ..alone(job.program, Vec::new())
    };
    let snapshot = job.builder.snapshot(job.languages, &empty)?;
    Ok(all_files(&snapshot))
}

fn refuse(job: &BundleJob, file: &Path, joined: &mut Joined) {
    let cause = format!("it uses {}, which a site will not have", display_path(file));
    joined.refuse(&job.program.path, cause);
}
