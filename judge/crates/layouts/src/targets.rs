//! From the paths on a command line to problems, and the solutions wanted on each.

use std::path::{Path, PathBuf};

use super::layout::{self, Layout, USUAL_MARKERS};
use super::submissions::AuthorPer;
use super::toml_text::suggestion;
use super::{archive, discover, loose, reading, unread};
use judge_base::model::paths::{display_path, name_of};
use judge_base::model::{Context, Error, Faults, Id, Result};
use judge_base::sys::files::RealPath;

#[derive(Clone, Default)]
pub struct Selection {
    pub paths: Vec<PathBuf>,
    /// An id or a path.
    pub problem: Option<String>,
    pub tests: Option<PathBuf>,
    /// A folder without problems stands for its sources that have cases.
    pub takes_loose_sources: bool,
    /// For folders of submissions. Without it, that is guessed.
    pub author_per: Option<AuthorPer>,
}

/// A source file or folder that the user pointed at.
pub struct Wanted {
    pub path: PathBuf,
    pub typed: PathBuf,
}

/// Where cases come from, and what is to be judged on them.
pub struct Target {
    /// `None` for a source file whose cases lie loose.
    pub problem: Option<PathBuf>,
    /// All of the problem's own solutions are wanted too.
    pub whole: bool,
    pub wanted: Vec<Wanted>,
}

/// Absolute, with links resolved except in a file's own name, which tells its language.
pub fn locate(path: &Path) -> Result<PathBuf> {
    let real = path.real().at(path)?;
    match (
        std::path::absolute(path).at(path)?.parent(),
        path.file_name(),
    ) {
        (Some(parent), Some(name)) if !real.is_dir() => Ok(parent.real().at(path)?.join(name)),
        _ => Ok(real),
    }
}

pub fn here() -> Result<PathBuf> {
    locate(Path::new("."))
}

/// The problem that `-p` names, looked for around each of `places`.
pub fn find_problem(name: &str, places: &[PathBuf]) -> Result<PathBuf> {
    let path = Path::new(name);
    if Layout::of(path).is_some() || archive::is_archive(path) {
        return locate(path);
    }
    if let Some(refusal) = unread::refusal(path) {
        return Err(refusal);
    }
    if layout::is_marker(path) && path.exists() {
        return locate(&locate(path)?.with_file_name(""));
    }
    let here = here()?;
    let places = || [&here].into_iter().chain(places);
    let mut roots: Vec<_> = places()
        .filter_map(|place| discover::repository_of(place))
        .map(|root| root.join("problems"))
        .collect();
    if let Some(direct) = roots
        .iter()
        .map(|root| root.join(name))
        .find(|folder| Layout::of(folder).is_some())
    {
        return Ok(direct.components().collect());
    }
    roots.extend(places().filter_map(|place| discover::enclosing(place)));
    roots.extend(places().filter(|place| place.is_dir()).cloned());
    let mut known: Vec<_> = roots
        .iter()
        .flat_map(|root| discover::below(root, &mut Faults::new()))
        .collect();
    known.sort();
    known.dedup();
    let matching: Vec<_> = known
        .iter()
        .filter(|path| discover::id_of(path).as_str() == name || name_of(path) == name)
        .collect();
    match matching[..] {
        [only] => Ok(only.clone()),
        [] => {
            let ids: Vec<_> = known.iter().map(|path| discover::id_of(path)).collect();
            let remedy = if reading::looks_like_source(path) {
                "that looks like a source file, which must exist and takes no -p: `judge new --file NAME` makes one, and `judge run NAME` judges it".to_owned()
            } else {
                suggestion(name, ids.iter().map(Id::as_str))
                    .unwrap_or("give a problem's id, or the path of its folder".to_owned())
            };
            let place = roots.first().unwrap_or(&here);
            Err(Error::at(place, format!("no problem `{name}` here")).remedy(remedy))
        }
        [first, second, ..] => {
            let both = format!(
                "`{name}` could be {} or {}",
                display_path(first),
                display_path(second)
            );
            Err(Error::new(both).remedy("give the path"))
        }
    }
}

pub fn targets(selection: &Selection, faults: &mut Faults) -> Result<Vec<Target>> {
    let here = here()?;
    let mut located = Vec::new();
    for typed in &selection.paths {
        match locate_or_find(typed) {
            Ok(path) => located.push(Wanted {
                path,
                typed: typed.clone(),
            }),
            Err(error) => faults.push(error),
        }
    }
    let places: Vec<_> = located.iter().map(|wanted| wanted.path.clone()).collect();
    let named = selection
        .problem
        .as_ref()
        .map(|name| find_problem(name, &places))
        .transpose()?;

    let mut found = Vec::new();
    if selection.paths.is_empty() {
        let problems = match &named {
            Some(problem) => vec![problem.clone()],
            None => problems_at(&here, true, faults),
        };
        found.extend(problems.into_iter().map(Target::whole));
    }
    for mut wanted in located {
        if layout::is_marker(&wanted.path) {
            wanted.path.pop();
        }
        match &named {
            Some(problem) if problem.starts_with(&wanted.path) => {
                found.push(Target::whole(problem.clone()))
            }
            Some(_) => found.push(Target::only(wanted, named.clone())),
            None => found.extend(targets_of(wanted, &here, selection, faults)),
        }
    }
    Ok(merged(found, selection))
}

impl Target {
    /// It is a loose source, and a file beside it says what its problem's limits are.
    pub fn has_own_rules(&self) -> bool {
        self.problem.is_none() && loose::has_rules(&self.wanted[0].path)
    }

    fn whole(problem: PathBuf) -> Self {
        Self {
            problem: Some(problem),
            whole: true,
            wanted: Vec::new(),
        }
    }

    fn only(wanted: Wanted, problem: Option<PathBuf>) -> Self {
        Self {
            problem,
            whole: false,
            wanted: vec![wanted],
        }
    }
}

/// What is no path may be a problem's id.
fn locate_or_find(typed: &Path) -> Result<PathBuf> {
    locate(typed).or_else(|error| match (typed.to_str(), typed.extension()) {
        (Some(id), None) => find_problem(id, &[]).or(Err(error)),
        _ => Err(error),
    })
}

/// What a path stands for when no problem is named.
fn targets_of(
    wanted: Wanted,
    here: &Path,
    selection: &Selection,
    faults: &mut Faults,
) -> Vec<Target> {
    let path = &wanted.path;
    if archive::is_archive(path) {
        return vec![Target::whole(wanted.path)];
    }
    let enclosing = discover::enclosing(path);
    if !path.is_dir() {
        let problem = enclosing.or_else(|| discover::namesake(path, here));
        return vec![Target::only(wanted, problem)];
    }
    let is_in_solutions = path
        .ancestors()
        .any(|above| above.ends_with("solutions") || above.ends_with("submissions"));
    let holds_solutions = match &enclosing {
        Some(problem) => is_in_solutions && problem != path,
        None => selection.tests.is_some(),
    };
    if holds_solutions {
        return vec![Target::only(wanted, enclosing)];
    }
    problems_at(path, path == here, faults)
        .into_iter()
        .map(Target::whole)
        .collect()
}

/// Joins the targets that have the same cases.
fn merged(found: Vec<Target>, selection: &Selection) -> Vec<Target> {
    let mut targets: Vec<Target> = Vec::new();
    for target in found {
        let can_share = |target: &Target| {
            target.problem.is_some() || selection.tests.is_some() && !target.has_own_rules()
        };
        match targets
            .iter_mut()
            .find(|other| can_share(&target) && can_share(other) && other.problem == target.problem)
        {
            Some(other) => {
                other.whole |= target.whole;
                other.wanted.extend(target.wanted);
            }
            None => targets.push(target),
        }
    }
    targets
}

/// The problems that a folder stands for. The current folder may also stand for its repository.
fn problems_at(folder: &Path, is_current: bool, faults: &mut Faults) -> Vec<PathBuf> {
    let faults_before = faults.len();
    let start = match Layout::of(folder) {
        Some(_) => folder.to_owned(),
        None => discover::enclosing(folder).unwrap_or(folder.to_owned()),
    };
    let is_shared =
        |name: &str| folder.ends_with(name) && folder.with_file_name("problems").is_dir();
    let mut found = if is_shared("solutions") || is_shared("testdata") {
        discover::below(&folder.with_file_name("problems"), faults)
    } else {
        discover::below(&start, faults)
    };
    if found.is_empty() && faults.len() == faults_before {
        if is_current && let Some(root) = discover::repository_of(folder) {
            found = discover::below(&root.join("problems"), faults);
        }
        if found.is_empty() {
            faults.extend(unread::below(folder));
        }
        if found.is_empty() && faults.len() == faults_before {
            let error = Error::at(
                folder,
                format!("no {USUAL_MARKERS} in or below this folder"),
            );
            faults.push(error.remedy("name a source file, or start a problem with `judge new ID`"));
        }
    }
    found
}
