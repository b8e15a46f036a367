//! `judge stress`: search for an input on which a solution fails, then shrink it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::recipes::Maker;
use super::validate::Validation;
use super::{Reference, reduce, scratch_case, takes_answers, time_limit};
use crate::build::Built;
use crate::engine::{Prepared, Session, Worker};
use crate::input::Shape;
use crate::model::text::count;
use crate::model::{CaseResult, Error, Problem, Program, Result, Verdict};

/// This many inputs come first and are all small.
const SMALL_INPUTS: u64 = 200;
/// After those, one in this many uses the format's full range.
const LARGE_EVERY: u64 = 16;
/// A generator program's first failure is rarely its smallest, so the search goes on a little.
const EXTRA_INPUTS: u64 = 300;
const EXTRA_TIME: Duration = Duration::from_secs(3);
const SHRINK_TIME: Duration = Duration::from_secs(30);

pub enum Source {
    /// The problem's format, or else its first generator.
    Problem,
    Generator(Program, Vec<String>),
}

pub struct Stress<'a> {
    pub problem: &'a Problem,
    pub solution: Program,
    pub against: Option<Program>,
    pub source: Source,
    pub seed: u64,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
}

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub result: CaseResult,
    /// The reference's name, if it is the one that failed.
    pub of_reference: Option<String>,
}

pub struct Outcome {
    pub inputs: u64,
    pub elapsed: Duration,
    pub failure: Option<Failure>,
    /// How the failure was found and shrunk, and what else the user should know.
    pub notes: Vec<String>,
}

struct Search<'a> {
    session: &'a Session,
    prepared: Prepared<'a>,
    validation: Validation<'a>,
    maker: Maker,
    solution: Built,
    reference: Option<Reference>,
    /// The reference is too slow for the format's largest inputs.
    small_only: AtomicBool,
}

fn shape(index: u64, small_only: bool) -> Shape {
    match index.checked_sub(SMALL_INPUTS) {
        None => Shape::Sized(1 + (index / 20) as u32),
        Some(later) if small_only => Shape::Sized(2 + (later % 9) as u32),
        Some(later) if later % LARGE_EVERY == 0 => Shape::for_case((later / LARGE_EVERY) as usize),
        Some(later) => Shape::Sized(2 + (later % (10 + later / 50).min(60)) as u32),
    }
}

impl Stress<'_> {
    pub fn run(&self, session: &Session, progress: &(dyn Fn(&str) + Sync)) -> Result<Outcome> {
        progress("building");
        let search = self.prepare(session)?;
        let (started, next, done) = (Instant::now(), AtomicU64::new(0), AtomicU64::new(0));
        let end = AtomicU64::new(self.runs.unwrap_or(u64::MAX));
        let failures = Mutex::new(Vec::new());
        let deadline = Mutex::new(self.time);
        let extra = if matches!(search.maker, Maker::Format(_)) {
            0
        } else {
            EXTRA_INPUTS
        };
        let work = |worker: &mut Worker| loop {
            let is_late = deadline
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .is_some_and(|time| started.elapsed() > time);
            let index = next.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) || is_late || session.is_cancelled() {
                break;
            }
            let tried = search.try_input(worker, self.seed.wrapping_add(index), index);
            let total = done.fetch_add(1, Relaxed) + 1;
            if total < 50 || total % 50 == 0 {
                progress(&format!(
                    "{}, {:.0} a second",
                    count(total, "input"),
                    total as f64 / started.elapsed().as_secs_f64()
                ));
            }
            if let Some(found) = tried.transpose().filter(|_| !session.is_cancelled()) {
                let is_own = found
                    .as_ref()
                    .is_ok_and(|failure| failure.of_reference.is_none());
                end.fetch_min(index + if is_own { extra } else { 0 }, Relaxed);
                let mut deadline = deadline.lock().unwrap_or_else(PoisonError::into_inner);
                *deadline = Some(
                    deadline
                        .unwrap_or(Duration::MAX)
                        .min(started.elapsed() + EXTRA_TIME),
                );
                failures
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((index, found));
            }
        };
        session.on_workers(usize::MAX, work, || ())?;

        let mut outcome = Outcome {
            inputs: done.into_inner(),
            elapsed: started.elapsed(),
            failure: None,
            notes: Vec::new(),
        };
        if search.small_only.load(Relaxed) {
            outcome.notes.push(
                "the reference is too slow for large inputs, so only small ones were tried"
                    .to_owned(),
            );
        }
        // The first counts, whatever the number of workers; a smaller one may replace it.
        let mut failures = failures
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        failures.sort_by_key(|(index, _)| *index);
        let mut failures = failures.into_iter();
        let Some((first, found)) = failures.next() else {
            return Ok(outcome);
        };
        let (mut index, mut failure) = (first, found?);
        for (other_index, other) in failures
            .take_while(|(index, _)| *index < first + extra)
            .filter_map(|(index, found)| Some((index, found.ok()?)))
        {
            if other.input.len() < failure.input.len() && other.of_reference == failure.of_reference
            {
                (index, failure) = (other_index, other);
            }
        }
        outcome.notes.push(match &search.maker {
            Maker::Format(_) => format!("found as input {} of --seed {}", index + 1, self.seed),
            maker => format!(
                "found with seed {0}: {1}",
                self.seed.wrapping_add(index),
                maker.describe(self.seed.wrapping_add(index))
            ),
        });
        if failure.of_reference.is_none() && failure.result.verdict != Verdict::JudgeError {
            outcome.notes.push(search.shrink(&mut failure, progress));
        }
        outcome.failure = Some(failure);
        Ok(outcome)
    }

    fn prepare<'a>(&'a self, session: &'a Session) -> Result<Search<'a>> {
        let problem = self.problem;
        let validation = Validation::new(session, problem)?;
        let first_generator = problem
            .authoring
            .recipes
            .iter()
            .find_map(|recipe| recipe.command.as_ref());
        let maker = match (&self.source, &validation.format, first_generator) {
            (Source::Generator(program, args), ..) => {
                Maker::program(session, problem, &(program.clone(), args.clone()))?
            }
            (_, Some(format), _) => Maker::Format(format.clone()),
            (_, None, Some(command)) => Maker::program(session, problem, command)?,
            _ => {
                return Err(Error::new("nothing to make inputs from")
                    .remedy("give --format 'n:1..100' or --generator 'gen.py {seed}'"));
            }
        };
        let reference = self
            .against
            .as_ref()
            .or(problem.authoring.reference.as_ref());
        if reference.is_none() && takes_answers(problem) {
            return Err(Error::new("nothing to compare with")
                .remedy("give --against FILE, or -p with a problem that has a reference"));
        }
        let programs: Vec<_> = [(&self.solution, "solution")]
            .into_iter()
            .chain(reference.map(|program| (program, "reference")))
            .collect();
        let build = |_: &mut Worker, (program, role): &(&Program, &str)| {
            session.build_needed(
                problem,
                program,
                role,
                session.options.debug && *role == "solution",
            )
        };
        let mut built = session.map(&programs, build)?.into_iter();
        let mut next = || {
            built
                .next()
                .unwrap_or_else(|| Err(Error::new("interrupted")))
        };
        Ok(Search {
            session,
            prepared: Prepared::new(session, problem)?,
            validation,
            maker,
            solution: next()?,
            reference: reference
                .map(|program| next().map(|built| Reference::new(program, built)))
                .transpose()?,
            small_only: AtomicBool::new(false),
        })
    }
}

impl Search<'_> {
    fn try_input(&self, worker: &mut Worker, seed: u64, index: u64) -> Result<Option<Failure>> {
        let problem = self.prepared.problem;
        let input = self.maker.make(
            worker,
            problem,
            seed,
            shape(index, self.small_only.load(Relaxed)),
        )?;
        let is_format = matches!(self.maker, Maker::Format(_));
        if (!is_format || self.validation.has_programs())
            && let Some(complaint) = self.complaint(worker, &input)?
        {
            // A validator may know of rules that the format cannot state.
            return if is_format {
                Ok(None)
            } else {
                Err(Error::new(format!(
                    "`{}` gave an invalid input: {complaint}",
                    self.maker.describe(seed)
                )))
            };
        }
        let failure = self.failure_on(worker, input)?;
        let is_too_large = |failure: &Failure| {
            is_format
                && index >= SMALL_INPUTS
                && failure.of_reference.is_some()
                && failure.result.verdict == Verdict::TimeLimit
        };
        if failure.as_ref().is_some_and(is_too_large) {
            self.small_only.store(true, Relaxed);
            return Ok(None);
        }
        Ok(failure)
    }

    fn complaint(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<String>> {
        match self.validation.is_empty() {
            true => Ok(None),
            false => self.validation.complaint(
                worker,
                &scratch_case(worker, self.prepared.problem, "input", input, None)?,
                true,
            ),
        }
    }

    fn failure_on(&self, worker: &mut Worker, input: Vec<u8>) -> Result<Option<Failure>> {
        let (session, problem) = (self.session, self.prepared.problem);
        let mut case = scratch_case(worker, problem, "input", &input, None)?;
        let blame = |reference: &Reference, result, input| Failure {
            input,
            answer: None,
            result,
            of_reference: Some(reference.name.clone()),
        };
        let mut answer = None;
        if let Some(reference) = self.reference.as_ref().filter(|_| takes_answers(problem)) {
            match reference.answer(worker, &self.prepared, &case) {
                Ok(given) => {
                    case.answer = Some(
                        worker
                            .stash("new-answer", answer.insert(given).as_slice())?
                            .path,
                    )
                }
                Err(result) => return Ok(Some(blame(reference, *result, input))),
            }
        }
        let trial = self
            .prepared
            .trial(&self.solution, time_limit(session, problem));
        let result = worker
            .judge(&trial, &case, &|| session.is_cancelled())
            .in_full();
        if !result.verdict.is_failure() {
            return Ok(None);
        }
        // Where no answer was needed, the reference has yet to show that the input can be solved.
        if let Some(reference) = self.reference.as_ref().filter(|_| answer.is_none()) {
            let theirs = worker
                .judge(&reference.trial(session, &self.prepared), &case, &|| {
                    session.is_cancelled()
                })
                .in_full();
            if theirs.verdict.is_failure() {
                return Ok(Some(blame(reference, theirs, input)));
            }
        }
        Ok(Some(Failure {
            input,
            answer,
            result,
            of_reference: None,
        }))
    }

    /// Says what came of it.
    fn shrink(&self, failure: &mut Failure, progress: &(dyn Fn(&str) + Sync)) -> String {
        let (original, verdict) = (failure.input.clone(), failure.result.verdict);
        let (mut worker, started, mut is_cut_short) =
            (Worker::new(self.session), Instant::now(), false);
        let mut still_fails = |input: &[u8]| {
            is_cut_short = started.elapsed() > SHRINK_TIME || self.session.is_cancelled();
            if is_cut_short {
                return ControlFlow::Break(());
            }
            progress(&format!(
                "shrinking: {}",
                count(failure.input.len(), "byte")
            ));
            let is_valid = !self.validation.has_programs()
                || matches!(self.complaint(&mut worker, input), Ok(None));
            let found = is_valid
                .then(|| self.failure_on(&mut worker, input.to_vec()).ok().flatten())
                .flatten();
            let same = found.filter(|found| {
                found.of_reference.is_none()
                    && found.result.verdict == verdict
                    && !self.session.is_cancelled()
            });
            ControlFlow::Continue(same.map(|same| *failure = same).is_some())
        };
        match &self.validation.format {
            Some(format) => drop(format.shrink(&original, &mut still_fails)),
            None if self.validation.has_programs() => {
                drop(reduce::reduce(&original, &mut still_fails))
            }
            None => {
                return "it is the smallest found; with --format or a validator it could be shrunk"
                    .to_owned();
            }
        }
        match (failure.input == original, is_cut_short) {
            (true, false) => "it cannot be shrunk".to_owned(),
            (_, false) => format!(
                "shrunk from {} to {}",
                original.len(),
                count(failure.input.len(), "byte")
            ),
            (_, true) => format!(
                "shrunk from {} to {} before time ran out",
                original.len(),
                count(failure.input.len(), "byte")
            ),
        }
    }
}
