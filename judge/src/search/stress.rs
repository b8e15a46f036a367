//! `judge stress`: the stored cases, then a search, then shrinking.

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use super::attempt::Budget;
use super::inputs::Inputs;
use super::oracle::{Counterexample, Oracle};
use super::stand_in::quick_reference;
use super::{Search, ShowProgress};

use crate::search::dictionary::dictionary;
use judge_base::model::paths::display_path;
use judge_base::model::text::{count, listed};
use judge_base::model::units::show_time;
use judge_base::model::{
    Case, CaseSpec, Error, Generator, GuessedFormat, Problem, Program, Result, Role, Subtask,
};
use judge_base::sys::files;
use judge_compile::{Built, Style};
use judge_engine::generate::{ReadyCases, Reference};
use judge_engine::{Pool, Session, Validation};
use judge_input::Format;

const SHRINK_TIME: Duration = Duration::from_secs(30);

pub struct Stress {
    pub solution: Program,
    /// These three replace the problem's reference, its generator and its format.
    pub against: Option<Program>,
    pub generator: Option<Generator>,
    pub format: Option<Format>,
    pub subtask: Option<Subtask>,
    pub budget: Budget,
}

#[derive(Default)]
pub struct SearchResult {
    pub stored_cases: usize,
    /// Those that were valid, and unlike the others.
    pub inputs: u64,
    pub elapsed: Duration,
    pub guess: Option<GuessedFormat>,
    pub counterexample: Option<Counterexample>,
    /// The compiler's, about likely bugs.
    pub warnings: Vec<String>,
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
        validation.format = self.format.clone().or(validation.format);
        let mut inputs = match (&self.format, &self.generator) {
            (None, None) => Inputs::within(session, problem, validation, self.subtask.as_ref())?,
            _ => Inputs::new(session, problem, validation, self.generator.clone())?,
        };
        let reference = self.reference(session, problem)?;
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
            || {
                Oracle::new(
                    session,
                    problem,
                    reference,
                    Reference::time_limit(session, problem),
                )
            },
        );
        let suspect = suspect.map_err(|failure| failure.about(&self.solution, Role::Solution))?;
        let mut oracle = oracle?;
        let mut result = SearchResult::default();
        if let Some(other) =
            reference.filter(|other| self.against.is_none() && !problem.is_reference(other))
        {
            result.notes.push(format!(
                "the answers are those of {}, which starts sooner than the usual reference",
                display_path(&other.path)
            ));
        }
        let ready = ReadyCases::of(&oracle.jury);
        let mut cases = match &ready {
            Ok(ready) => ready.all(),
            // The search is how a problem that is still unfinished gets its cases.
            Err(cause) => {
                result
                    .notes
                    .push(format!("the generated cases are left out: {cause}"));
                problem
                    .cases()
                    .iter()
                    .filter_map(CaseSpec::stored)
                    .collect()
            }
        };
        if let Some(subtask) = &self.subtask {
            cases = inputs.confine(problem, subtask, cases)?;
        }
        if reference.is_none() && problem.takes_answers() {
            result.notes.push(oracle.do_without_answers(&cases)?);
        }
        progress("reading the cases");
        inputs.learn(
            &cases,
            dictionary([&self.solution].into_iter().chain(reference)),
        )?;
        let pool = &Pool::new(session)?;
        Search {
            pool,
            inputs,
            oracle,
            progress,
        }
        .stress(&suspect, cases, self.budget, result)
    }

    fn reference<'a>(
        &'a self,
        session: &Session,
        problem: &'a Problem,
    ) -> Result<Option<&'a Program>> {
        let reference = self
            .against
            .as_ref()
            .or_else(|| quick_reference(session, problem, Some(&self.solution)));
        if reference.is_none() && problem.task().comparison().is_some() {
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
        Ok(reference)
    }
}

impl Search<'_> {
    fn stress(
        mut self,
        suspect: &Built,
        cases: Vec<Case>,
        mut budget: Budget,
        mut result: SearchResult,
    ) -> Result<SearchResult> {
        let started = Instant::now();
        self.try_stored(
            suspect,
            cases,
            budget.time.map(|time| time / 2),
            &mut result,
        )?;
        let is_stored = result.counterexample.is_some();
        if !is_stored {
            budget.time = budget
                .time
                .map(|time| time.saturating_sub(started.elapsed()).max(time / 2));
            let mut hunt = self.hunt(&[suspect], &budget)?;
            result.inputs = hunt.tried;
            match hunt.finds.pop().flatten() {
                Some((index, found)) => {
                    result.notes.push(self.inputs.origin(budget.seed, index));
                    result.counterexample = Some(found);
                }
                None => result.notes.extend(self.inputs.caveats(&hunt)?),
            }
        }
        result.elapsed = started.elapsed();
        if let Some(found) = result
            .counterexample
            .as_mut()
            .filter(|found| found.blames_suspect())
        {
            log::debug!("found a failing input after {}", show_time(result.elapsed));
            let stored = found.input.clone();
            result
                .notes
                .push(self.shrink(suspect, found, Instant::now() + SHRINK_TIME));
            if !is_stored || found.input != stored {
                result.notes.extend(self.inputs.doubt("this input rests"));
            }
        }
        if result
            .counterexample
            .as_ref()
            .is_some_and(Counterexample::blames_suspect)
        {
            result.warnings = suspect.warnings().to_vec();
        }
        result.notes.append(&mut self.inputs.notes);
        result.guess = self.inputs.guessed_format();
        Ok(result)
    }

    /// The smallest first, so that a failure is easy to read and most fit in the time.
    fn try_stored(
        &self,
        suspect: &Built,
        mut cases: Vec<Case>,
        time: Option<Duration>,
        result: &mut SearchResult,
    ) -> Result<()> {
        cases.sort_by_cached_key(|case| case.input.metadata().map_or(0, |file| file.len()));
        let started = Instant::now();
        let outcomes = self.pool.until(cases.len(), |worker, index| {
            (self.progress)(&format!("stored case {} of {}", index + 1, cases.len()));
            let outcome = self.oracle.test_stored(worker, suspect, &cases[index]);
            let blames_none = outcome.as_ref().is_ok_and(|found| {
                found
                    .as_ref()
                    .is_none_or(Counterexample::overtaxes_reference)
            });
            if blames_none && time.is_none_or(|time| started.elapsed() < time) {
                Continue(outcome)
            } else {
                Break(outcome)
            }
        });
        let mut outcomes = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
        let too_hard = outcomes.iter_mut().zip(&cases).filter_map(|(found, case)| {
            found
                .take_if(|found| found.overtaxes_reference())
                .map(|_| &case.id)
        });
        let too_hard: Vec<_> = too_hard.collect();
        if !too_hard.is_empty() {
            result.notes.push(format!(
                "it left out {}, which the reference cannot answer in time",
                listed(&too_hard)
            ));
        }
        let tried = outcomes.len();
        result.stored_cases = tried - too_hard.len();
        result.counterexample = outcomes.pop().flatten();
        if result.counterexample.is_some() {
            result.notes.push(format!(
                "found in the stored case {}",
                cases[outcomes.len()].id
            ));
        } else if tried < cases.len() {
            let left = count(cases.len() - tried, "larger stored case");
            result.notes.push(format!(
                "there was no time for {left}; `judge run` judges them all"
            ));
        }
        Ok(())
    }
}
