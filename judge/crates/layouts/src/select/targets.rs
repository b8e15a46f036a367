//! Decides what a command line asks to judge: which problems, and which solutions on each.
//!
//! [`choose`] sees files only through [`Disk`], and records a [`Reason`] for each choice.

use std::path::{Path, PathBuf};

use super::basis::{self, Basis, LooseSources, NamedProblem};
use super::submissions::AuthorPer;
use crate::disk::Disk;
use crate::layout::{self, Layout, USUAL_MARKERS};
use crate::{discover, ignored, loose};
use judge_base::model::{Error, Faults, Result, Warning, WarningKind};

/// The parts of a command line that say what to judge.
#[derive(Clone, Default)]
pub struct Selection {
    /// Sources, folders, archives or problems' ids. If there are none, the current folder is meant.
    pub paths: Vec<PathBuf>,
    /// `-p`: a problem's id or path.
    pub problem: Option<String>,
    /// `--tests`: a folder or an archive whose cases replace the problem's own.
    pub tests: Option<PathBuf>,
    /// Whether a folder without problems stands for its sources that have loose cases.
    pub takes_loose_sources: bool,
    /// A source that has no cases yet is loaded all the same.
    pub allows_no_cases: bool,
    /// Among several problems, a contestant's interactive one is skipped until it has an interactor.
    pub skips_without_interactor: bool,
    /// `--author-per`, for folders of submissions. Without it, authorship is guessed.
    pub author_per: Option<AuthorPer>,
}

/// A path that the user gave.
pub struct Argument {
    /// Where it leads, as an absolute path.
    pub path: PathBuf,
    pub typed: PathBuf,
}

/// One problem to load, and what to judge on it.
pub struct JudgingTarget {
    pub basis: Basis,
    /// Whether all of the problem's own solutions are to be judged.
    pub is_whole: bool,
    /// The sources and folders of sources that the user gave for it.
    pub sources: Vec<Argument>,
}

/// Why a problem or a source was chosen. [`Reason::explanation`] says what each means.
#[derive(Clone, Copy, Debug)]
pub enum Reason {
    NamedProblem,
    Archive,
    BelowFolder,
    AroundFolder,
    BesideSharedFolder,
    InRepository,
    FolderOfSources,
    OnNamedProblem,
    InProblem,
    Namesake,
    OnTests,
    OwnRulesOnTests,
    LooseCases,
}

impl Reason {
    /// The words that follow the path of the problem or the source in the debug log.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::NamedProblem => "is the problem that -p names",
            Self::Archive => "is an archive, and so a problem",
            Self::BelowFolder => "is a problem in or below the given folder",
            Self::AroundFolder => "is the problem that the given folder belongs to",
            Self::BesideSharedFolder => "keeps its solutions or test data in the given folder",
            Self::InRepository => "is in the repository, and the current folder has no problem",
            Self::FolderOfSources => "has no problem, so it stands for its sources that have cases",
            Self::OnNamedProblem => "is judged on the problem that -p names",
            Self::InProblem => "is judged on the problem that it lies in",
            Self::Namesake => "is judged on the problem that it is named after",
            Self::OnTests => "has no problem, and is judged on --tests by the default rules",
            Self::OwnRulesOnTests => "has no problem, and is judged on --tests by its own rules",
            Self::LooseCases => "has no problem, and is judged on the cases around it",
        }
    }
}

#[derive(Default)]
pub struct Chosen {
    pub targets: Vec<JudgingTarget>,
    pub reasons: Vec<(PathBuf, Reason)>,
    pub warnings: Vec<Warning>,
    pub errors: Faults,
}

pub fn choose(disk: &dyn Disk, loose: &mut dyn LooseSources, selection: &Selection) -> Chosen {
    let mut chosen = Chosen::default();
    let outcome = disk.current_folder().and_then(|here| {
        let mut chooser = Chooser {
            disk,
            selection,
            here,
            chosen: &mut chosen,
        };
        let paths = chooser.expand_folders_of_sources(loose);
        chooser.choose_all(&paths, loose)
    });
    chosen.errors.extend(outcome.err());
    chosen
}

struct Chooser<'a> {
    disk: &'a dyn Disk,
    selection: &'a Selection,
    /// The current folder.
    here: PathBuf,
    chosen: &'a mut Chosen,
}

impl Chooser<'_> {
    /// The selection's paths, with each folder that stands for its sources replaced by them.
    fn expand_folders_of_sources(&mut self, loose: &mut dyn LooseSources) -> Vec<PathBuf> {
        let selection = self.selection;
        let names_cases = selection.problem.is_some() || selection.tests.is_some();
        if names_cases || !selection.takes_loose_sources {
            return selection.paths.clone();
        }
        if selection.paths.is_empty() {
            return self.sources_for(Path::new("."), loose).unwrap_or_default();
        }
        let expanded = |path: &PathBuf| self.sources_for(path, loose).unwrap_or(vec![path.clone()]);
        selection.paths.iter().flat_map(expanded).collect()
    }

    /// The sources that have cases, if `typed` is a folder that has some and leads to no problem.
    fn sources_for(&mut self, typed: &Path, loose: &mut dyn LooseSources) -> Option<Vec<PathBuf>> {
        let folder = self.disk.locate(typed).ok()?;
        if !self.disk.is_dir(&folder) {
            return None;
        }
        let sources = loose.sources_in(&folder);
        if sources.is_empty() || self.leads_to_problems(&folder) {
            return None;
        }
        let (with_cases, mut without): (Vec<_>, _) = sources
            .into_iter()
            .partition(|source| loose.has_cases(source));
        if with_cases.is_empty() {
            return None;
        }
        without.retain(|source| !loose.is_helper(source));
        let (kind, what) = (WarningKind::IgnoredSolutions, "sources that have no cases");
        let warning = ignored::warning(kind, what, without, &folder);
        self.chosen.warnings.extend(warning);
        self.chosen.reasons.push((folder, Reason::FolderOfSources));
        Some(with_cases)
    }

    /// Whether a folder stands for any problem, even a faulty one.
    fn leads_to_problems(&self, folder: &Path) -> bool {
        let has_problems = |root: &Path| {
            let mut faults = Faults::new();
            !discover::problems_below(self.disk, root, &mut faults).is_empty() || !faults.is_empty()
        };
        if let Some(root) = discover::repository(self.disk, folder)
            && (folder == self.here || folder.parent() == Some(&root))
            && has_problems(&root.join("problems"))
        {
            return true;
        }
        discover::enclosing(self.disk, folder).is_some() || has_problems(folder)
    }

    fn choose_all(&mut self, paths: &[PathBuf], loose: &mut dyn LooseSources) -> Result<()> {
        let mut arguments = Vec::new();
        for typed in paths {
            match self.resolve(typed) {
                Ok(argument) => arguments.push(argument),
                Err(error) => self.chosen.errors.push(error),
            }
        }
        if let Some(name) = &self.selection.problem {
            let places: Vec<_> = arguments.iter().map(|given| given.path.clone()).collect();
            let problem = basis::named(self.disk, loose, name, &places)?;
            if paths.is_empty() {
                self.add_named(&problem);
            }
            for argument in arguments.into_iter().map(without_marker) {
                // A folder that holds the problem only says where to look for it.
                let is_own_source = problem.sources.contains(&argument.path);
                if problem.basis.path().starts_with(&argument.path) && !is_own_source {
                    self.add_named(&problem);
                } else {
                    self.add_source(argument, problem.basis.clone(), Reason::OnNamedProblem);
                }
            }
            return Ok(());
        }
        if paths.is_empty() {
            self.choose_problems_for(&self.here.clone());
            self.warn_of_overlooked(Path::new("."));
        }
        for argument in arguments {
            self.choose_for(without_marker(argument));
        }
        for typed in paths {
            self.warn_of_overlooked(typed);
        }
        Ok(())
    }

    /// A word that is no path, and has no extension, may be a problem's id.
    fn resolve(&self, typed: &Path) -> Result<Argument> {
        let path = self.disk.locate(typed).or_else(|missing| {
            match (typed.to_str(), typed.extension()) {
                (Some(id), None) => discover::named(self.disk, id, &[]).or(Err(missing)),
                _ => Err(missing),
            }
        })?;
        let typed = typed.to_owned();
        Ok(Argument { path, typed })
    }

    /// Decides what a path stands for when `-p` is not given.
    fn choose_for(&mut self, argument: Argument) {
        let (disk, path) = (self.disk, &argument.path);
        if disk.is_archive(path) {
            return self.add_problem(argument.path, Reason::Archive);
        }
        let is_file = !disk.is_dir(path);
        let (basis, reason) = if let Some(problem) = discover::enclosing(disk, path) {
            // A folder of solutions stands for its sources, and any other for the whole problem.
            let holds_solutions = is_among_solutions(path, &problem);
            if !is_file && !holds_solutions {
                return self.choose_problems_for(path);
            }
            (Basis::Problem(problem), Reason::InProblem)
        } else if is_file && let Some(problem) = discover::namesake(disk, path, &self.here) {
            (Basis::Problem(problem), Reason::Namesake)
        } else if let Some(tests) = &self.selection.tests {
            if loose::has_own_rules(disk, path) {
                (Basis::Loose(path.clone()), Reason::OwnRulesOnTests)
            } else {
                (Basis::Tests(tests.clone()), Reason::OnTests)
            }
        } else if is_file {
            (Basis::Loose(path.clone()), Reason::LooseCases)
        } else {
            return self.choose_problems_for(path);
        };
        self.add_source(argument, basis, reason);
    }

    /// Adds the whole problems that a folder stands for, or else an error that says why not.
    fn choose_problems_for(&mut self, folder: &Path) {
        let disk = self.disk;
        let (root, mut reason) = if discover::is_shared_folder(disk, folder) {
            let problems = folder.with_file_name("problems");
            (problems, Reason::BesideSharedFolder)
        } else if Layout::of(disk, folder).is_none()
            && let Some(problem) = discover::enclosing(disk, folder)
        {
            (problem, Reason::AroundFolder)
        } else {
            (folder.to_owned(), Reason::BelowFolder)
        };
        let mut faults = Faults::new();
        let mut problems = discover::problems_below(disk, &root, &mut faults);
        if problems.is_empty() && faults.is_empty() {
            if folder == self.here
                && let Some(repository) = discover::repository(disk, folder)
            {
                problems =
                    discover::problems_below(disk, &repository.join("problems"), &mut faults);
                reason = Reason::InRepository;
            }
            if problems.is_empty() {
                faults.extend(discover::unread_layouts_below(disk, folder));
            }
        }
        if problems.is_empty() && faults.is_empty() {
            let message = format!("no {USUAL_MARKERS} in or below this folder");
            let remedy = "name a source file, or start a problem with `judge new ID`";
            faults.push(Error::at(folder, message).remedy(remedy));
        }
        self.chosen.errors.extend(faults);
        for problem in problems {
            self.add_problem(problem, reason);
        }
    }

    fn warn_of_overlooked(&mut self, typed: &Path) {
        let Ok(root) = self.disk.locate(typed) else {
            return;
        };
        let mut found = Vec::new();
        for target in &self.chosen.targets {
            if let Basis::Problem(problem) = &target.basis {
                found.push(problem.as_path());
            }
        }
        let warnings = discover::overlooked_problems(self.disk, &root, &found);
        self.chosen.warnings.extend(warnings);
    }

    /// Adds the problem that `-p` names, with its own solutions.
    fn add_named(&mut self, problem: &NamedProblem) {
        let basis = &problem.basis;
        let reason = (basis.path().to_owned(), Reason::NamedProblem);
        self.chosen.reasons.push(reason);
        let target = self.target_on(basis.clone());
        target.is_whole = true;
        for path in &problem.sources {
            let (path, typed) = (path.clone(), path.clone());
            target.sources.push(Argument { path, typed });
        }
    }

    fn add_problem(&mut self, problem: PathBuf, reason: Reason) {
        self.chosen.reasons.push((problem.clone(), reason));
        self.target_on(Basis::Problem(problem)).is_whole = true;
    }

    fn add_source(&mut self, source: Argument, basis: Basis, reason: Reason) {
        self.chosen.reasons.push((source.path.clone(), reason));
        self.target_on(basis).sources.push(source);
    }

    /// All that has the same basis is judged together, except that each loose source stands alone.
    fn target_on(&mut self, basis: Basis) -> &mut JudgingTarget {
        let targets = &mut self.chosen.targets;
        if !matches!(basis, Basis::Loose(_))
            && let Some(index) = targets.iter().position(|target| target.basis == basis)
        {
            return &mut targets[index];
        }
        targets.push(JudgingTarget {
            basis,
            is_whole: false,
            sources: Vec::new(),
        });
        targets.last_mut().expect("a target was just added")
    }
}

/// A file such as `problem.toml` stands for its folder.
fn without_marker(mut argument: Argument) -> Argument {
    if layout::is_marker(&argument.path) {
        argument.path.pop();
    }
    argument
}

/// Whether the path lies in a folder of the problem's solutions. The names of the folders that the
/// problem itself lies in mean nothing.
fn is_among_solutions(path: &Path, problem: &Path) -> bool {
    let mut folders = path.ancestors().take_while(|it| !problem.starts_with(it));
    folders.any(|folder| folder.ends_with("solutions") || folder.ends_with("submissions"))
}
