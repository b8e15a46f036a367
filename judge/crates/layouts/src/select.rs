//! Loading what a command line asks for.

use std::path::{Path, PathBuf};

use super::choice::{choose_solutions, tell_apart};
use super::loader::{Described, Loader, name_archive};
use super::overrides::Overrides;
use super::targets::{self, Selection, Target, find_problem, here, locate};
use super::{archive, discover, layout, loose, reading, strays};
use judge_base::model::paths::display_path;
use judge_base::model::{Error, Faults, Languages, Problem, Warning, WarningKind};

#[derive(Default)]
pub struct Loaded {
    pub problems: Vec<Problem>,
    pub errors: Vec<Error>,
    pub warnings: Vec<Warning>,
    /// The source files that the user named, even where their problem could not be loaded.
    pub named: Vec<PathBuf>,
}

impl Loaded {
    /// Turns the problems whose test data has gaps into errors.
    pub fn ready_to_judge(mut self) -> Self {
        for problem in self
            .problems
            .extract_if(.., |problem| !problem.gaps().is_empty())
        {
            self.errors
                .extend(name_archive(problem.origin(), problem.gaps().to_vec()));
        }
        self
    }

    fn add_errors(&mut self, mut faults: Faults) {
        // A broken judge.toml is met once for every problem.
        faults.retain(|fault| !self.errors.contains(fault));
        self.errors.append(&mut faults);
    }
}

/// The one problem with this id or path.
pub fn load_named(
    loader: &mut Loader,
    name: &str,
    overrides: &Overrides,
) -> Result<Problem, Faults> {
    overrides.finish(loader.read(&find_problem(name, &[])?)?)
}

/// An export, with the toolchains of its original but none of the user's libraries. Any verdict will do.
pub fn load_export(
    loader: &mut Loader,
    folder: &Path,
    original: &Problem,
) -> Result<Problem, Faults> {
    let mut languages = Languages::clone(original.languages());
    languages
        .0
        .iter_mut()
        .for_each(|language| language.include.clear());
    Overrides {
        no_expect: true,
        ..Overrides::default()
    }
    .finish(loader.read_with(folder, languages.into())?)
}

/// The problem that a source file lies in or is named after, or else one with the default rules
/// and whatever cases lie around it.
pub fn load_around(
    loader: &mut Loader,
    source: &Path,
    overrides: &Overrides,
) -> Result<Problem, Faults> {
    let located = locate(source)?;
    let described = match discover::enclosing(&located).or(discover::namesake(&located, &here()?)) {
        Some(path) => loader.read(&path)?,
        None => loose::read_any(loader, source)?.into(),
    };
    overrides.finish(described)
}

/// The stored inputs of one problem, of a source file or in a folder; or else the file itself.
pub fn load_inputs(loader: &mut Loader, path: &Path) -> Result<Vec<PathBuf>, Faults> {
    let is_input = path.is_file()
        && !reading::is_source(path, &loader.blank(path, path)?.languages)
        && !archive::is_archive(path)
        && !layout::is_marker(path);
    if is_input {
        return Ok(vec![path.to_owned()]);
    }
    let selection = Selection {
        paths: vec![path.to_owned()],
        ..Selection::default()
    };
    let loaded = load_selection(loader, &selection, &Overrides::default());
    let cases = match &loaded.problems[..] {
        [problem] => problem.cases().to_vec(),
        [] if path.is_dir() && discover::below(path, &mut Faults::new()).is_empty() => {
            let mut loose = loader.blank(path, path)?;
            loose::use_folder(&mut loose, path)?;
            loose.cases
        }
        [] => return Err(loaded.errors),
        [first, ..] => {
            return Err(Error::at(path, "holds several problems")
                .remedy(format!("name one, such as `{}`", first.id()))
                .into());
        }
    };
    let paths: Vec<_> = cases
        .iter()
        .filter_map(|case| Some(case.stored_input()?.to_owned()))
        .collect();
    if paths.is_empty() {
        return Err(Error::at(path, "has no stored case to guess from").into());
    }
    Ok(paths)
}

pub fn load_selection(loader: &mut Loader, selection: &Selection, overrides: &Overrides) -> Loaded {
    let mut loaded = Loaded::default();
    let selection = &with_loose_sources(loader, selection, &mut loaded.warnings);
    let targets = targets::targets(selection, &mut loaded.errors).unwrap_or_else(|error| {
        loaded.errors.push(error);
        Vec::new()
    });
    let found: Vec<_> = targets
        .iter()
        .filter_map(|target| target.problem.as_deref())
        .collect();
    let roots = if selection.paths.is_empty() {
        &[PathBuf::from(".")][..]
    } else {
        &selection.paths
    };
    for root in roots
        .iter()
        .filter(|_| selection.problem.is_none())
        .filter_map(|root| locate(root).ok())
    {
        loaded.warnings.extend(discover::passed_over(&root, &found));
    }
    let mut all_described = Vec::new();
    for target in targets {
        let named = target.wanted.iter().filter(|wanted| !wanted.path.is_dir());
        loaded.named.extend(named.map(|wanted| wanted.path.clone()));
        match read_target(loader, target, selection) {
            Ok(described) => all_described.push(described),
            Err(faults) => loaded.add_errors(faults),
        }
    }
    let descriptions = all_described
        .iter_mut()
        .map(|described| &mut described.description);
    let ids =
        descriptions.map(|problem| (&mut problem.id, display_path(&problem.origin.path).into()));
    tell_apart(ids.collect());
    for described in all_described {
        match overrides.finish(described) {
            Ok(problem) => {
                let warnings = problem.description().warnings.iter();
                loaded
                    .warnings
                    .extend(warnings.map(|warning| problem.label(warning.clone())));
                loaded.problems.push(problem);
            }
            Err(faults) => loaded.add_errors(faults),
        }
    }
    loaded
}

/// Replaces each folder that has no problem in or around it by its sources that have cases, if any do.
fn with_loose_sources(
    loader: &mut Loader,
    selection: &Selection,
    warnings: &mut Vec<Warning>,
) -> Selection {
    if !selection.takes_loose_sources || selection.problem.is_some() || selection.tests.is_some() {
        return selection.clone();
    }
    let mut sources_in = |typed: &Path| {
        let folder = locate(typed).ok().filter(|folder| folder.is_dir())?;
        let sources = loose::sources_in(loader, &folder)?;
        let has_problems = |folder: &Path| {
            let mut faults = Faults::new();
            !discover::below(folder, &mut faults).is_empty() || !faults.is_empty()
        };
        let repository = discover::repository_of(&folder).filter(|root| {
            here().is_ok_and(|here| here == folder) || folder.parent() == Some(root)
        });
        let is_taken = discover::enclosing(&folder).is_some()
            || repository.is_some_and(|root| has_problems(&root.join("problems")));
        if is_taken || has_problems(&folder) {
            return None;
        }
        let (sources, idle): (Vec<_>, _) = sources
            .into_iter()
            .partition(|source| loose::has_cases(loader, source));
        if sources.is_empty() {
            return None;
        }
        warnings.extend(strays::warning(
            WarningKind::IgnoredSolutions,
            "sources that have no cases",
            idle,
            &folder,
        ));
        Some(sources)
    };
    let paths = match &selection.paths[..] {
        [] => sources_in(Path::new(".")).unwrap_or_default(),
        paths => paths
            .iter()
            .flat_map(|path| sources_in(path).unwrap_or(vec![path.clone()]))
            .collect(),
    };
    Selection {
        paths,
        ..selection.clone()
    }
}

fn read_target(
    loader: &mut Loader,
    target: Target,
    selection: &Selection,
) -> Result<Described, Faults> {
    let tests = selection.tests.as_deref().map(locate).transpose()?;
    let mut described = match (&target.problem, &tests) {
        (Some(path), _) => loader.read(path)?,
        (None, Some(_)) if target.has_own_rules() => {
            // Its own cases are replaced, and with them what there is to say about them.
            let mut own = loose::read_any(loader, &target.wanted[0].path)?;
            own.warnings
                .retain(|warning| warning.kind != WarningKind::IgnoredCases);
            own.into()
        }
        (None, Some(folder)) => loader.blank(folder, &target.wanted[0].path)?.into(),
        (None, None) => loose::read(loader, &target.wanted[0].path)?.into(),
    };
    if let Some(folder) = &tests {
        loose::use_tests(loader, &mut described.description, folder)?;
    }
    if !target.wanted.is_empty() {
        choose_solutions(&mut described, target, selection.author_per);
    }
    Ok(described)
}
