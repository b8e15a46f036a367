//! Loads what a command line asks for. Start at [`load_selection`]: `targets` decides which
//! problems are meant, the [`Loader`] reads each, and `solutions` marks what is judged on it.
//! `JUDGE_LOG=debug` shows the reason for each choice.

mod basis;
mod solutions;
mod submissions;
mod targets;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use crate::disk::{Disk, RealDisk};
use crate::loader::{Loader, Unvalidated, name_by_archive};
use crate::loose::LooseReader;
use crate::overrides::Overrides;
use crate::{discover, layout, loose, source_files};
use basis::{Basis, LooseSources};
use judge_base::model::WarningKind::{IgnoredCases, MissingCases, OnlySamples};
use judge_base::model::paths::{as_argument, display_path};
use judge_base::model::{Error, Faults, Problem, Warning};
pub use solutions::lacks_interactor;
pub use submissions::AuthorPer;
use targets::JudgingTarget;
pub use targets::Selection;

/// The problems of a selection. One that fails to load does not stop the others.
#[derive(Default)]
pub struct Loaded {
    pub problems: Vec<Problem>,
    pub errors: Vec<Error>,
    pub warnings: Vec<Warning>,
    /// The source files that the user named, even where their problem could not be loaded.
    pub named_sources: Vec<PathBuf>,
}

impl Loaded {
    /// Turns the problems whose test data has gaps into errors, and likewise the warnings that fail
    /// a run. A problem with such a warning is still judged.
    pub fn ready_to_judge(mut self) -> Self {
        let has_gaps = |problem: &mut Problem| !problem.gaps().is_empty();
        for problem in self.problems.extract_if(.., has_gaps) {
            let gaps = problem.gaps().to_vec();
            self.errors.extend(name_by_archive(problem.origin(), gaps));
        }
        let failing = self.warnings.extract_if(.., |it| it.fails_run(false));
        self.errors.extend(failing.map(Warning::into_error));
        self
    }

    /// Lets cases be missing, for a run that is asked for only some cases and says so.
    pub fn allow_missing_cases(&mut self) {
        for warning in &mut self.warnings {
            if matches!(warning.kind, MissingCases | OnlySamples) {
                warning.kind = IgnoredCases;
            }
        }
    }

    fn add_problem(&mut self, problem: Problem) {
        for warning in &problem.description().warnings {
            self.warnings.push(problem.label(warning.clone()));
        }
        self.problems.push(problem);
    }

    fn add_errors(&mut self, mut faults: Faults) {
        // A broken judge.toml would otherwise be reported once for every problem.
        faults.retain(|fault| !self.errors.contains(fault));
        self.errors.append(&mut faults);
    }
}

impl LooseSources for LooseReader<'_> {
    fn sources_in(&mut self, folder: &Path) -> Vec<PathBuf> {
        let Ok(languages) = self.loader.languages(folder) else {
            return Vec::new();
        };
        let mut paths = RealDisk.entries(folder).unwrap_or_default();
        paths.retain(|path| source_files::is_source(path, &languages) && path.is_file());
        paths
    }

    fn has_cases(&mut self, source: &Path) -> bool {
        LooseReader::has_cases(self, source)
    }

    fn is_helper(&mut self, source: &Path) -> bool {
        loose::is_helper(self.loader.extraction.cache(), source)
    }
}

pub fn load_selection(loader: &mut Loader, selection: &Selection, overrides: &Overrides) -> Loaded {
    let reader = &mut LooseReader::new(loader);
    let chosen = targets::choose(&RealDisk, reader, selection);
    for (path, reason) in &chosen.reasons {
        log::debug!("{} {}", display_path(path), reason.explanation());
    }
    let mut loaded = Loaded {
        errors: chosen.errors,
        warnings: chosen.warnings,
        ..Loaded::default()
    };
    let mut problems = Vec::new();
    let skips_without_interactor = selection.skips_without_interactor
        && chosen.targets.len() > 1
        && overrides.interactor.is_none();
    for target in chosen.targets {
        let files = target.sources.iter().filter(|source| !source.path.is_dir());
        let paths = files.map(|file| file.path.clone());
        loaded.named_sources.extend(paths);
        match read_target(reader, target, selection) {
            Ok(mut problem) => {
                if skips_without_interactor {
                    solutions::skip_without_interactor(&mut problem.description);
                }
                problems.push(problem);
            }
            Err(faults) => loaded.add_errors(faults),
        }
    }
    let ids = problems.iter_mut().map(|Unvalidated { description, .. }| {
        let path = display_path(&description.origin.path);
        (&mut description.id, PathBuf::from(path))
    });
    solutions::lengthen_clashing_ids(ids.collect());
    for problem in problems {
        match overrides.apply_and_validate(problem) {
            Ok(problem) => loaded.add_problem(problem),
            Err(faults) => loaded.add_errors(faults),
        }
    }
    loaded
}

fn read_target(
    reader: &mut LooseReader,
    target: JudgingTarget,
    selection: &Selection,
) -> Result<Unvalidated, Faults> {
    let tests = selection.tests.as_deref();
    let tests = tests.map(|typed| RealDisk.locate(typed)).transpose()?;
    let mut problem = match &target.basis {
        Basis::Problem(path) => reader.loader.read(path)?,
        Basis::Loose(source) | Basis::Flat(source) => {
            if tests.is_some() || selection.allows_no_cases {
                reader.read(source)?.into()
            } else {
                reader.read_with_cases(source)?.into()
            }
        }
        Basis::Tests(typed) => {
            let (path, first_source) = (RealDisk.locate(typed)?, &target.sources[0].path);
            reader.loader.blank(&path, first_source)?.into()
        }
    };
    if let Basis::Flat(source) = &target.basis {
        problem.description.origin.name = Some(as_argument(source));
    }
    if let Some(tests) = &tests {
        loose::replace_cases(reader.loader, &mut problem.description, tests)?;
    }
    if !target.sources.is_empty() {
        solutions::choose_solutions(&mut problem, target, selection.author_per);
    }
    Ok(problem)
}

/// Loads the one problem with this id or path.
pub fn load_named(
    loader: &mut Loader,
    name: &str,
    overrides: &Overrides,
) -> Result<Problem, Faults> {
    overrides.apply_and_validate(loader.read(&discover::find_problem(name, &[])?)?)
}

/// Loads the problem that `-p` names for this source, which may also be a flat one.
pub fn load_for_source(
    loader: &mut Loader,
    name: &str,
    source: &Path,
    overrides: &Overrides,
) -> Result<Problem, Faults> {
    let reader = &mut LooseReader::new(loader);
    let named = basis::named(&RealDisk, reader, name, &[RealDisk.locate(source)?])?;
    overrides.apply_and_validate(match named.basis {
        Basis::Problem(path) => reader.loader.read(&path)?,
        flat => reader.read(flat.path())?.into(),
    })
}

/// Whether `other` says more surely than `source` which problem the two of them solve.
pub fn has_surer_problem(loader: &mut Loader, other: &Path, source: &Path) -> bool {
    let mut reader = LooseReader::new(loader);
    // Cases that are named after no source go to any source beside them, and so say less.
    let mut certainty = |source: &Path| {
        let has_own = problem_around(source).is_ok_and(|problem| problem.is_some())
            || loose::has_own_rules(&RealDisk, source)
            || loose::has_named_case(&RealDisk, source);
        (has_own, has_own || reader.has_cases(source))
    };
    certainty(other) > certainty(source)
}

fn problem_around(source: &Path) -> Result<Option<PathBuf>, Error> {
    let (located, here) = (RealDisk.locate(source)?, RealDisk.current_folder()?);
    Ok(discover::problem_of(&RealDisk, &located, &here))
}

/// Loads the problem that a source lies in or is named after. Without one, it gives the default
/// rules and whatever cases lie around the source.
pub fn load_around(
    loader: &mut Loader,
    source: &Path,
    overrides: &Overrides,
) -> Result<Problem, Faults> {
    overrides.apply_and_validate(match problem_around(source)? {
        Some(path) => loader.read(&path)?,
        None => LooseReader::new(loader).read(source)?.into(),
    })
}

/// The stored inputs that a path stands for. It may be a problem, a source file, a folder of loose
/// cases, or itself an input.
pub fn load_inputs(
    loader: &mut Loader,
    path: &Path,
) -> Result<(Vec<PathBuf>, Option<Problem>), Faults> {
    let is_input = path.is_file()
        && !source_files::is_source(path, &*loader.languages(path)?)
        && !RealDisk.is_archive(path)
        && !layout::is_marker(path);
    if is_input {
        return Ok((vec![path.to_owned()], None));
    }
    let selection = Selection {
        paths: vec![path.to_owned()],
        ..Selection::default()
    };
    let mut loaded = load_selection(loader, &selection, &Overrides::default());
    let has_problems = || !discover::problems_below(&RealDisk, path, &mut Faults::new()).is_empty();
    let cases = match &loaded.problems[..] {
        [problem] => problem.cases().to_vec(),
        [] if path.is_dir() && !has_problems() => {
            let mut problem = loader.blank(path, path)?;
            loose::replace_cases(loader, &mut problem, path)?;
            problem.cases
        }
        [] => return Err(loaded.errors),
        [first, ..] => {
            let remedy = format!("name one, such as `{}`", first.id());
            let error = Error::at(path, "holds several problems");
            return Err(error.remedy(remedy).into());
        }
    };
    let stored = cases.iter().filter_map(|case| case.stored_input());
    let inputs: Vec<_> = stored.map(Path::to_owned).collect();
    if inputs.is_empty() {
        return Err(Error::at(path, "has no stored case to guess from").into());
    }
    Ok((inputs, loaded.problems.pop()))
}
