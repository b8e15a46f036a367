//! From the paths on a command line to problems, and the solutions to judge on each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::discover::{self, Layout, MARKERS};
use super::files::{self, name_of};
use super::toml_text::suggestion;
use super::{Faults, Loaded, Loader, archive, loose};
use crate::model::text::display_path;
use crate::model::{Context, Error, Expectation, Problem, Result, Solution};

#[derive(Clone, Default)]
pub struct Selection {
    pub paths: Vec<PathBuf>,
    /// An id or a path.
    pub problem: Option<String>,
    pub tests: Option<PathBuf>,
}

/// A source file or folder that the user pointed at.
struct Wanted {
    path: PathBuf,
    typed: PathBuf,
}

/// Where cases come from, and what is to be judged on them.
struct Target {
    /// `None` for a source file whose cases lie loose.
    problem: Option<PathBuf>,
    whole: bool,
    wanted: Vec<Wanted>,
}

/// Absolute, with links resolved except in a file's own name, which tells its language.
fn locate(path: &Path) -> Result<PathBuf> {
    let real = path.canonicalize().at(path)?;
    match (
        std::path::absolute(path).at(path)?.parent(),
        path.file_name(),
    ) {
        (Some(parent), Some(name)) if !real.is_dir() => {
            Ok(parent.canonicalize().at(path)?.join(name))
        }
        _ => Ok(real),
    }
}

fn here() -> Result<PathBuf> {
    locate(Path::new("."))
}

/// The problem that `-p` names, looked for around each of `places`.
fn find_problem(name: &str, places: &[PathBuf]) -> Result<PathBuf> {
    let path = Path::new(name);
    if Layout::of(path).is_some() || archive::is_archive(path) {
        return locate(path);
    }
    if MARKERS.iter().any(|(marker, _)| name_of(path) == *marker) && path.exists() {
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
        .filter(|path| discover::id_of(path) == name || name_of(path) == name)
        .collect();
    match matching[..] {
        [only] => Ok(only.clone()),
        [] => {
            let ids: Vec<_> = known.iter().map(|path| discover::id_of(path)).collect();
            let remedy = suggestion(name, ids.iter().map(String::as_str));
            let error = Error::at(
                roots.first().unwrap_or(&here),
                format!("no problem `{name}` here"),
            );
            Err(error.remedy(
                remedy.unwrap_or("give a problem's id, or the path of its folder".to_owned()),
            ))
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

impl Loader {
    /// The one problem with this id or path.
    pub fn named(&mut self, name: &str) -> Result<Problem, Faults> {
        self.problem(&find_problem(name, &[])?)
    }

    /// The problem that a source file lies in or is named after, if any.
    pub fn around(&mut self, source: &Path) -> Result<Option<Problem>, Faults> {
        let source = locate(source)?;
        let found = discover::enclosing(&source).or(discover::namesake(&source, &here()?));
        found.map(|path| self.problem(&path)).transpose()
    }

    pub fn select(&mut self, selection: &Selection) -> Loaded {
        let mut loaded = Loaded::default();
        let targets = targets(selection, &mut loaded.errors).unwrap_or_else(|error| {
            loaded.errors.push(error);
            Vec::new()
        });
        for target in targets {
            let named = target.wanted.iter().filter(|wanted| !wanted.path.is_dir());
            loaded.named.extend(named.map(|wanted| wanted.path.clone()));
            match self.target(target, selection.tests.as_deref()) {
                Ok(mut problem) => {
                    let warnings = problem.warnings.drain(..);
                    loaded
                        .warnings
                        .extend(warnings.map(|text| format!("{}: {text}", problem.id)));
                    loaded.problems.push(problem);
                }
                Err(faults) => {
                    // A broken judge.toml is met once for every problem.
                    let new: Vec<_> = faults
                        .into_iter()
                        .filter(|fault| !loaded.errors.contains(fault))
                        .collect();
                    loaded.errors.extend(new);
                }
            }
        }
        let mut ids: Vec<_> = loaded
            .problems
            .iter_mut()
            .map(|p| (&mut p.id, display_path(&p.origin.path)))
            .collect();
        tell_apart(&mut ids);
        loaded
    }

    fn target(&mut self, target: Target, tests: Option<&Path>) -> Result<Problem, Faults> {
        let tests = tests.map(locate).transpose()?;
        let mut problem = match (&target.problem, &tests) {
            (Some(path), _) => {
                let unfinished = self.unfinished;
                self.unfinished |= tests.is_some();
                let problem = self.problem(path);
                self.unfinished = unfinished;
                problem?
            }
            (None, Some(folder)) => self.blank(folder, &target.wanted[0].path)?,
            (None, None) => self.loose(&target.wanted[0].path)?,
        };
        if let Some(folder) = &tests {
            loose::use_folder(&mut problem, folder)?;
        }
        if target.wanted.is_empty() {
            return Ok(problem);
        }

        let (mut chosen, mut outsiders, mut faults) = (
            vec![target.whole; problem.solutions.len()],
            Vec::new(),
            Faults::new(),
        );
        for Wanted { path, typed } in target.wanted {
            let mut is_known = false;
            for (solution, chosen) in problem.solutions.iter().zip(&mut chosen) {
                let own = &solution.program.path;
                if own.starts_with(&path)
                    || path.starts_with(own)
                    || locate(own).is_ok_and(|own| own == path)
                {
                    (is_known, *chosen) = (true, true);
                }
            }
            if is_known {
                continue;
            }
            if path.is_dir() {
                let sources = files::sources_below(&path, &problem.languages, &mut faults);
                if sources.is_empty() {
                    faults.push(Error::at(&typed, "no source files here"));
                }
                outsiders.extend(
                    sources
                        .into_iter()
                        .map(|(id, file)| (typed.join(&id), id, file)),
                );
            } else if outsiders.iter().all(|(.., file)| *file != path) {
                outsiders.push((typed, name_of(&path), path));
            }
        }
        for (solution, chosen) in problem.solutions.iter_mut().zip(chosen) {
            solution.selected = chosen;
        }
        let mut spellings: Vec<_> = problem
            .solutions
            .iter()
            .map(|solution| solution.id.clone())
            .collect();
        for (typed, id, path) in outsiders {
            spellings.push(typed.to_string_lossy().into_owned());
            let program = problem.solution_at(path);
            problem
                .solutions
                .push(Solution::new(id, program, Expectation::accepted()));
        }
        let solutions = problem
            .solutions
            .iter_mut()
            .zip(spellings)
            .filter(|(solution, _)| solution.selected);
        tell_apart(
            &mut solutions
                .map(|(solution, spelling)| (&mut solution.id, spelling))
                .collect::<Vec<_>>(),
        );
        super::unless(faults, problem)
    }
}

/// Gives ids that clash their longer spellings.
fn tell_apart(ids: &mut [(&mut String, String)]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    ids.iter()
        .for_each(|(id, _)| *uses.entry((*id).clone()).or_default() += 1);
    for (id, longer) in ids.iter_mut().filter(|(id, _)| uses[id.as_str()] > 1) {
        id.clone_from(longer);
    }
}

fn targets(selection: &Selection, faults: &mut Faults) -> Result<Vec<Target>> {
    let here = here()?;
    let located = selection.paths.iter().filter_map(|typed| {
        // What is no path may be a problem's id.
        let as_id = |error| {
            typed
                .to_str()
                .filter(|_| typed.extension().is_none())
                .and_then(|id| find_problem(id, &[]).ok())
                .ok_or(error)
        };
        let path = locate(typed)
            .or_else(as_id)
            .map_err(|error| faults.push(error))
            .ok()?;
        Some(Wanted {
            path,
            typed: typed.clone(),
        })
    });
    let located: Vec<_> = located.collect();
    let places: Vec<_> = located.iter().map(|wanted| wanted.path.clone()).collect();
    let named = selection
        .problem
        .as_ref()
        .map(|name| find_problem(name, &places))
        .transpose()?;

    let mut targets: Vec<Target> = Vec::new();
    let mut add = |problem: Option<PathBuf>, wanted: Option<Wanted>| {
        let is_shared = problem.is_some() || selection.tests.is_some();
        let index = targets
            .iter()
            .position(|target| is_shared && target.problem == problem)
            .unwrap_or_else(|| {
                targets.push(Target {
                    problem,
                    whole: false,
                    wanted: Vec::new(),
                });
                targets.len() - 1
            });
        targets[index].whole |= wanted.is_none();
        targets[index].wanted.extend(wanted);
    };
    if selection.paths.is_empty() {
        match &named {
            Some(problem) => add(Some(problem.clone()), None),
            None => problems_at(&here, true, faults)
                .into_iter()
                .for_each(|path| add(Some(path), None)),
        }
    }
    for mut wanted in located {
        if MARKERS
            .iter()
            .any(|(marker, _)| name_of(&wanted.path) == *marker)
        {
            wanted.path.pop();
        }
        let path = wanted.path.clone();
        let enclosing = discover::enclosing(&path);
        let is_in_solutions = path
            .ancestors()
            .any(|above| above.ends_with("solutions") || above.ends_with("submissions"));
        match &named {
            Some(problem) if problem.starts_with(&path) => add(named.clone(), None),
            Some(_) => add(named.clone(), Some(wanted)),
            None if archive::is_archive(&path) => add(Some(path), None),
            None if !path.is_dir() => add(
                enclosing.or_else(|| discover::namesake(&path, &here)),
                Some(wanted),
            ),
            None if is_in_solutions
                && enclosing.as_ref().is_some_and(|problem| *problem != path) =>
            {
                add(enclosing, Some(wanted))
            }
            None if selection.tests.is_some() && enclosing.is_none() => add(None, Some(wanted)),
            None => problems_at(&path, path == here, faults)
                .into_iter()
                .for_each(|path| add(Some(path), None)),
        }
    }
    Ok(targets)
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
    let mut found = match is_shared("solutions") || is_shared("testdata") {
        true => discover::below(&folder.with_file_name("problems"), faults),
        false => discover::below(&start, faults),
    };
    if found.is_empty() && faults.len() == faults_before {
        if let Some(root) = discover::repository_of(folder).filter(|_| is_current) {
            found = discover::below(&root.join("problems"), faults);
        }
        if found.is_empty() && faults.len() == faults_before {
            let error = Error::at(
                folder,
                "no problem.toml, problem.yaml or problem.xml in or below this folder",
            );
            faults.push(error.remedy("name a source file, or start a problem with `judge new ID`"));
        }
    }
    found
}
