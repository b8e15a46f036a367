//! Where the rules and the cases to judge on come from, and which of those `-p NAME` means. It may
//! name a *flat* problem: a source with its loose cases and its rules file, such as `a.cpp`,
//! `a-1.in` and `a.problem.toml`.

use std::path::{Path, PathBuf};

use crate::disk::Disk;
use crate::{discover, loose, rules_file};
use judge_base::model::Result;
use judge_base::model::paths::{name_of, stem_of};

/// Where a target's limits and rules come from, and also its cases unless `--tests` is given.
#[derive(Clone, PartialEq)]
pub enum Basis {
    /// The problem in this folder or archive.
    Problem(PathBuf),
    /// The loose files around this source.
    Loose(PathBuf),
    /// The same for the flat problem that `-p` names, on which other sources are judged too.
    Flat(PathBuf),
    /// Nowhere: the default rules apply to the cases in this argument of `--tests`.
    Tests(PathBuf),
}

impl Basis {
    pub fn path(&self) -> &Path {
        let (Self::Problem(path) | Self::Loose(path) | Self::Flat(path) | Self::Tests(path)) = self;
        path
    }
}

/// The questions about loose sources that only reading settings and cases can answer.
pub trait LooseSources {
    /// The source files directly in a folder.
    fn sources_in(&mut self, folder: &Path) -> Vec<PathBuf>;
    fn has_cases(&mut self, source: &Path) -> bool;
    /// Whether the source is a tool, a brute force or a bundle, which needs no cases.
    fn is_helper(&mut self, source: &Path) -> bool;
}

pub struct NamedProblem {
    pub basis: Basis,
    /// A flat problem's own sources, which are judged if no others are given.
    pub sources: Vec<PathBuf>,
}

/// The problem with this id or path, or else the flat one. It is looked for around the current
/// folder and each of `places`.
pub fn named(
    disk: &dyn Disk,
    loose: &mut dyn LooseSources,
    name: &str,
    places: &[PathBuf],
) -> Result<NamedProblem> {
    let whole = |problem| NamedProblem {
        basis: Basis::Problem(problem),
        sources: Vec::new(),
    };
    let unknown = match discover::named(disk, name, places) {
        Ok(problem) => return Ok(whole(problem)),
        Err(error) => error,
    };
    let here = disk.current_folder()?;
    let beside = places.iter().filter_map(|place| place.parent());
    let mut folders = [here.as_path()].into_iter().chain(beside);
    let Some((anchor, sources)) = folders.find_map(|it| flat_at(disk, loose, &it.join(name)))
    else {
        return Err(unknown);
    };
    // `-p a.cpp` gives what `judge run a.cpp` would judge on.
    if !sources.is_empty()
        && let Some(problem) = discover::problem_of(disk, &anchor, &here)
    {
        return Ok(whole(problem));
    }
    let basis = Basis::Flat(anchor);
    Ok(NamedProblem { basis, sources })
}

/// The path that the cases and the rules are named after, and the problem's sources. Without a
/// source, that path is the bare name and does not exist.
fn flat_at(
    disk: &dyn Disk,
    loose: &mut dyn LooseSources,
    path: &Path,
) -> Option<(PathBuf, Vec<PathBuf>)> {
    let folder = disk.locate(path.parent()?).ok()?;
    let all = loose.sources_in(&folder);
    let typed = folder.join(path.file_name()?);
    if all.contains(&typed) {
        return Some((typed.clone(), vec![typed]));
    }
    let name = rules_file::stem_in(path).unwrap_or_else(|| name_of(path));
    let mut sources = all.clone();
    sources.retain(|source| stem_of(source) == name);
    if sources.is_empty() {
        sources = all;
        sources.retain(|source| stem_of(source).eq_ignore_ascii_case(&name));
    }
    // Of `a.cpp` and `a.py`, only one may have cases in an editor's file.
    let with_rules = sources.iter().find(|it| loose::has_own_rules(disk, it));
    if let Some(source) = with_rules.or(sources.first()) {
        return Some((source.clone(), sources));
    }
    let bare = folder.join(&name);
    let has_files = disk.is_taken(&rules_file::file_named(&folder, &name))
        || loose::has_named_case(disk, &bare);
    (has_files && stem_of(&bare) == name).then_some((bare, sources))
}
