//! `judge stress`: search for an input on which a program fails, then shrink it.

mod hunt;
mod inputs;
mod oracle;
mod reduce;
mod schedule;
mod shrink;

use std::time::Duration;

pub use hunt::Budget;
pub use oracle::{Counterexample, Fault};

use super::validate::Validation;
use crate::compile::{Built, Style};
use crate::engine::Session;
use crate::input::Format;
use crate::model::{Error, Generator, Problem, Program, Result};
use crate::sys::files;
use hunt::Hunt;
use inputs::Inputs;
use oracle::Oracle;

/// Shows a line of progress.
type ShowProgress<'a> = &'a (dyn Fn(&str) + Sync);

pub struct Stress {
    pub solution: Program,
    /// These three replace the problem's reference, its generator and its format.
    pub against: Option<Program>,
    pub generator: Option<Generator>,
    pub format: Option<Format>,
    pub budget: Budget,
}

pub struct SearchResult {
    pub inputs: u64,
    /// How many of them were valid, and unlike the others.
    pub distinct: u64,
    pub elapsed: Duration,
    pub counterexample: Option<Counterexample>,
    /// How it was found and shrunk, and what else the user should know.
    pub notes: Vec<String>,
}

impl Stress {
    pub fn run(
        self,
        session: &Session,
        problem: &Problem,
        progress: ShowProgress,
    ) -> Result<SearchResult> {
        progress("building");
        let mut validation = Validation::new(session, problem)?;
        validation.format = self.format.or(validation.format);
        let inputs = Inputs::new(session, problem, validation, self.generator)?;
        let reference = self
            .against
            .as_ref()
            .or(problem.authoring().reference.as_ref());
        if reference.is_none() && problem.takes_answers() {
            return Err(Error::new("nothing to compare with")
                .remedy("give --against FILE, or -p with a problem that has a reference"));
        }
        let is_suspect = |program: &Program| {
            files::identity(&program.path).ok() == files::identity(&self.solution.path).ok()
        };
        if self.against.is_none()
            && problem.task().comparison().is_some()
            && reference.is_some_and(is_suspect)
        {
            let error = Error::at(
                &self.solution.path,
                "this is the reference, so it would be compared with itself",
            );
            return Err(error.remedy("give --against FILE, such as a brute force; naming the same file looks for crashes and timeouts alone"));
        }
        let style = if session.options.debug {
            Style::Debug
        } else {
            Style::QuickToStart
        };
        let (suspect, oracle) = rayon::join(
            || {
                session.build(problem.languages(), &self.solution, style, &|| {
                    session.is_cancelled()
                })
            },
            || Oracle::new(session, problem, reference),
        );
        let suspect = suspect.map_err(|failure| failure.about(&self.solution, "solution"))?;
        search(&inputs, &oracle?, &suspect, &self.budget, progress)
    }
}

/// The inputs and the oracle serve for any number of suspects.
fn search(
    inputs: &Inputs,
    oracle: &Oracle,
    suspect: &Built,
    budget: &Budget,
    progress: ShowProgress,
) -> Result<SearchResult> {
    let Hunt {
        tried,
        elapsed,
        found,
    } = hunt::hunt(inputs, oracle, suspect, budget, progress)?;
    let Some((index, mut found)) = found else {
        return Ok(SearchResult {
            inputs: tried,
            distinct: inputs.distinct(),
            elapsed,
            counterexample: None,
            notes: inputs.caveats(tried)?,
        });
    };
    let mut notes = vec![inputs.origin(budget.seed, index)];
    if found.blames_suspect() {
        notes.push(shrink::shrink(
            inputs, oracle, suspect, &mut found, progress,
        ));
    }
    Ok(SearchResult {
        inputs: tried,
        distinct: inputs.distinct(),
        elapsed,
        counterexample: Some(found),
        notes,
    })
}
