//! What a program is made from, as `generated.lock` hashes it. The hashes depend on these lists and
//! on their order.

use std::collections::HashSet;
use std::path::PathBuf;

use judge_base::model::paths::stem_of;
use judge_base::model::{Languages, Program};
use judge_base::sys::programs;
use judge_source::{FileSystem, words};

use super::Snapshot;
use super::files::files_below;
use super::language::is_source;
use crate::boundaries::Boundaries;
use crate::disk::Disk;

#[derive(Default)]
pub struct ProgramFiles {
    /// The program's own files, and those that its sources name.
    pub named: Vec<PathBuf>,
    /// The files that its language or its command finds, and the data that it opens.
    pub found: Vec<PathBuf>,
    /// Those of both lists that the toolchain finds on its search path.
    pub searched: Vec<PathBuf>,
    /// Whether this machine has the tools to build and run it.
    pub has_toolchain: bool,
}

impl ProgramFiles {
    pub fn of(program: &Program, languages: &Languages) -> Self {
        let Ok(snapshot) = Snapshot::read(program, languages, &Boundaries::default()) else {
            return Self {
                named: vec![program.path.clone()],
                ..Self::default()
            };
        };
        let (files, language) = (&snapshot.files, &snapshot.language);
        let mut named = files.origins.clone();
        let mut found = named.split_off(files.named_origins);
        let mut searched = Vec::from_iter(files.external.keys().cloned());
        if language.tools().any(|tool| tool == "cargo") {
            // The `include` folders are the user's own crates.
            let sources = language.include.iter().map(|folder| folder.join("src"));
            found.extend(sources.flat_map(|folder| files_below(&folder).unwrap_or_default()));
        } else {
            // A manifest above the program was read only to see that it is not needed.
            found.retain(|file| !file.ends_with("Cargo.toml"));
            // C and C++ name each header that they use.
            if !language.env.contains_key("CPATH") {
                let modules = library_modules(&snapshot);
                searched.extend_from_slice(&modules);
                found.extend(modules);
            }
        }
        let mut tools = language.tools();
        Self {
            named,
            found,
            searched,
            has_toolchain: tools.all(|tool| programs::named(tool).next().is_some()),
        }
    }
}

/// The sources in `include` folders that the toolchain may find by itself: each module or package
/// whose name is a word of the program, or of another such module.
fn library_modules(snapshot: &Snapshot) -> Vec<PathBuf> {
    let language = &snapshot.language;
    let mut unused: Vec<_> = language
        .include
        .iter()
        .flat_map(|folder| Disk.entries(folder))
        .collect();
    unused.sort();
    let mut modules = Vec::new();
    let mut unread = snapshot.compiled.clone();
    while let Some(file) = unread.pop() {
        let text = snapshot.read_source(&file).unwrap_or_default();
        let words: HashSet<_> = words(&text, "_").collect();
        for entry in unused.extract_if(.., |entry| words.contains(stem_of(entry).as_str())) {
            let mut sources = if entry.is_dir() {
                files_below(&entry).unwrap_or_default()
            } else {
                vec![entry]
            };
            sources.retain(|file| is_source(file, language) && file.is_file());
            unread.extend_from_slice(&sources);
            modules.extend(sources);
        }
    }
    modules
}
