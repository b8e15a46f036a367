//! What `exec`, `build`, `bundle` and `stress` share: one source file, and the problem around it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flags::{BuildFlags, Running};
use crate::report;
use judge_base::cache::Cache;
use judge_base::model::paths::display_path;
use judge_base::model::{Context, Error, Faults, Problem, Program, Result, Role};
use judge_base::sys::{files, write};
use judge_compile::{BuildError, Built, Style, files_of};
use judge_engine::Session;
use judge_layouts::{Loader, Overrides, load_around, load_named, reading};

#[derive(clap::Args)]
pub struct SourceArgs {
    /// The source file
    pub file: PathBuf,
    /// The problem whose limits and rules to use [default: the one around the file]
    #[arg(short, long, value_name = "ID|DIR")]
    problem: Option<String>,
}

pub struct Source {
    pub problem: Problem,
    pub program: Program,
    pub session: Session,
    /// Holds the cache entries that the problem lies in.
    _loader: Loader,
}

/// The problem of this name, or else the one around the file. Its warnings are printed.
pub fn problem_for(
    loader: &mut Loader,
    file: &Path,
    name: Option<&str>,
    overrides: &Overrides,
) -> Result<Problem, Faults> {
    let problem = match name {
        Some(name) => load_named(loader, name, overrides)?,
        None => load_around(loader, file, overrides)?,
    };
    problem
        .description()
        .warnings
        .iter()
        .for_each(|warning| report::print_warning(warning));
    Ok(problem)
}

impl SourceArgs {
    pub fn load(
        &self,
        overrides: &Overrides,
        building: &BuildFlags,
        running: &Running,
        debug: bool,
    ) -> Result<Source, Faults> {
        let cache = Arc::new(Cache::open()?);
        let mut loader = Loader::new(cache.clone());
        let file = existing(&self.file)?;
        let problem = problem_for(&mut loader, &file, self.problem.as_deref(), overrides)?;
        let program = building.program_at(file, &problem)?;
        let session = running.session(cache, std::slice::from_ref(&problem), debug)?;
        Ok(Source {
            problem,
            program,
            session,
            _loader: loader,
        })
    }
}

impl Source {
    /// Nothing, after printing why, if it does not compile.
    pub fn build(&self) -> Result<Option<Built>> {
        let style = if self.session.options.debug {
            Style::Debug
        } else {
            Style::QuickToBuild
        };
        self.or_refusal(
            self.session
                .build(self.problem.languages(), &self.program, style, &|| {
                    self.session.is_cancelled()
                }),
        )
    }

    /// Refuses the files that it is made from, and its cases.
    pub fn refuse_own_file(&self, out: &Path) -> Result<()> {
        let own = files_of(&self.program, self.problem.languages());
        let cases = self
            .problem
            .cases()
            .iter()
            .flat_map(|case| case.stored_input().into_iter().chain(case.stored_answer()));
        if let Ok(identity) = files::identity(out)
            && own
                .iter()
                .map(PathBuf::as_path)
                .chain(cases)
                .any(|file| files::identity(file).ok() == Some(identity))
        {
            return Err(Error::at(
                out,
                "belongs to this solution or its cases, and would be overwritten",
            )
            .remedy("give -o another name"));
        }
        Ok(())
    }

    pub fn or_refusal<T>(&self, result: Result<T, BuildError>) -> Result<Option<T>> {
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

pub fn existing(path: &Path) -> Result<PathBuf> {
    path.metadata()
        .and_then(|_| std::path::absolute(path))
        .at(path)
}

/// Refuses a file that a flag's value, typed by mistake, would cost the user.
pub fn refuse_source(path: &Path, problem: &Problem, remedy: &str) -> Result<()> {
    let is_source = |file: PathBuf| {
        file.is_file()
            && (reading::is_source(&file, problem.languages()) || judge_layouts::is_marker(&file))
    };
    if write::named_file(path).is_some_and(is_source) {
        return Err(Error::at(path, "is a source file, and would be overwritten").remedy(remedy));
    }
    write::probe_named(path)
}

pub fn wrote(path: &Path, backups: Vec<write::Backup>) {
    backups
        .iter()
        .for_each(|backup| report::print_note(&backup.to_string()));
    report::print_note(&format!("wrote {}", display_path(path)));
}
