//! What `exec`, `build`, `bundle` and `stress` share: one source file, and the problem around it.

use std::path::{Path, PathBuf};

use super::flags::{BuildFlags, RunningFlags};
use super::loading::{existing, open_loader};
use crate::report;
use judge_base::model::{Error, Faults, Problem, Program, Result, Role, Warning, WarningKind};
use judge_base::sys::{files, write};
use judge_compile::{BuildError, BuildStyle, Built, files_of};
use judge_engine::Session;
use judge_layouts::{Loader, Overrides, load_around, load_for_source, source_files};

#[derive(clap::Args)]
pub struct SourceArgs {
    /// The source file
    pub file: PathBuf,
    /// The problem whose limits and rules to use, such as sum or a.cpp [default: the one around the file]
    #[arg(short, long, value_name = "ID|DIR")]
    problem: Option<String>,
}

/// The user's source file, with the problem whose rules apply to it.
pub struct LoadedSource {
    pub problem: Problem,
    pub program: Program,
    pub session: Session,
    /// The loader keeps an unpacked archive from being evicted from the cache.
    _loader: Loader,
}

/// Loads the problem of this name, or else the one around the file, and prints its warnings.
pub fn problem_for(
    loader: &mut Loader,
    file: &Path,
    name: Option<&str>,
    overrides: &Overrides,
) -> Result<Problem, Faults> {
    let problem = load_problem(loader, file, name, overrides)?;
    for warning in &problem.description().warnings {
        report::print_warning(warning);
    }
    Ok(problem)
}

/// The same, without printing anything.
pub fn load_problem(
    loader: &mut Loader,
    file: &Path,
    name: Option<&str>,
    overrides: &Overrides,
) -> Result<Problem, Faults> {
    match name {
        Some(name) => load_for_source(loader, name, file, overrides),
        None => load_around(loader, file, overrides),
    }
}

/// A warning that leaves the verdict of a user's own file in doubt. Missing cases do not, since a
/// search makes its own inputs and a bundle's report counts the cases.
pub fn unfollowed_rule(problem: &Problem) -> Option<Warning> {
    use WarningKind::{IgnoredExpectation, MissingCases, OnlySamples};
    let mut failing = problem.failing_warnings();
    failing.find(|it| !matches!(it.kind, MissingCases | OnlySamples | IgnoredExpectation))
}

impl SourceArgs {
    pub fn load(
        &self,
        overrides: &Overrides,
        building: &BuildFlags,
        running: &RunningFlags,
        debug: bool,
    ) -> Result<LoadedSource, Faults> {
        let (cache, mut loader) = open_loader()?;
        let file = existing(&self.file)?;
        let problem = problem_for(&mut loader, &file, self.problem.as_deref(), overrides)?;
        let program = building.program_at(file, &problem)?;
        let session = running.session_for(cache, &problem, debug)?;
        Ok(LoadedSource {
            problem,
            program,
            session,
            _loader: loader,
        })
    }
}

impl LoadedSource {
    /// Builds the source. If it does not compile, this prints why and returns `None`.
    pub fn build(&self) -> Result<Option<Built>> {
        let style = if self.session.options.debug {
            BuildStyle::Debug
        } else {
            BuildStyle::QuickToBuild
        };
        self.report_compile_error(self.try_build(&self.program, style))
    }

    pub fn try_build(&self, program: &Program, style: BuildStyle) -> Result<Built, BuildError> {
        let cancelled = &|| self.session.is_cancelled();
        self.session
            .build(self.problem.languages(), program, style, cancelled)
    }

    /// Fails if `out` is one of the solution's own files or of its cases.
    pub fn refuse_own_file(&self, out: &Path) -> Result<()> {
        let Ok(identity) = files::identity(out) else {
            return Ok(());
        };
        let sources = files_of(&self.program, self.problem.languages());
        let mut own: Vec<_> = sources.iter().map(PathBuf::as_path).collect();
        for case in self.problem.cases() {
            own.extend(case.stored_input().into_iter().chain(case.stored_answer()));
        }
        let is_out = |file: &Path| files::identity(file).ok() == Some(identity);
        if own.into_iter().any(is_out) {
            let message = "belongs to this solution or its cases, and would be overwritten";
            return Err(Error::at(out, message).remedy("give -o another name"));
        }
        Ok(())
    }

    /// Prints a compile error and turns it into `None`, since it is the solution's fault and no
    /// error of the judge's.
    pub fn report_compile_error<T>(&self, result: Result<T, BuildError>) -> Result<Option<T>> {
        match result {
            Ok(built) => Ok(Some(built)),
            Err(refusal @ BuildError::Rejected(_)) => {
                report::print_error(&refusal.about(&self.program, Role::Solution));
                Ok(None)
            }
            Err(failure) => Err(failure.about(&self.program, Role::Solution)),
        }
    }
}

/// Fails if an output flag names a source file or a problem's settings, which can only be a
/// mistake.
pub fn refuse_source(path: &Path, problem: &Problem, remedy: &str) -> Result<()> {
    let is_source = |file: PathBuf| {
        file.is_file()
            && (source_files::is_source(&file, problem.languages())
                || judge_layouts::is_marker(&file))
    };
    if write::named_file(path).is_some_and(is_source) {
        return Err(Error::at(path, "is a source file, and would be overwritten").remedy(remedy));
    }
    write::probe_named(path)
}
