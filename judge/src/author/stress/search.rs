//! Making, trying and shrinking single inputs.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::schedule::Schedule;
use super::{Failure, Source, Stress, reduce};
use crate::author::recipes::Maker;
use crate::author::validate::Validation;
use crate::author::{Reference, scratch_case, takes_answers, time_limit};
use crate::build::{Built, Style};
use crate::engine::{Prepared, Session, Worker};
use crate::model::text::count;
use crate::model::{Error, Program, Result, Verdict};

/// On an input that the search can do without, the reference gets this many times the limit.
const PATIENCE: u32 = 2;
const SHRINK_TIME: Duration = Duration::from_secs(30);
/// What reports call an input that has no name.
const CASE_NAME: &str = "this case";

pub struct Search<'a> {
    session: &'a Session,
    prepared: Prepared<'a>,
    validation: Validation<'a>,
    pub maker: Maker,
    solution: Built,
    reference: Option<Reference>,
    schedule: Schedule,
    /// How many of the format's inputs a validator refused, and why it first did.
    refused: AtomicU64,
    refusal: OnceLock<String>,
}

impl<'a> Search<'a> {
    pub fn new(stress: &'a Stress, session: &'a Session) -> Result<Self> {
        let problem = stress.problem;
        let validation = Validation::new(session, problem)?;
        let first_generator = problem
            .authoring
            .recipes
            .iter()
            .find_map(|recipe| recipe.command.as_ref());
        let maker = match (&stress.source, &validation.format, first_generator) {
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
        let reference = stress
            .against
            .as_ref()
            .or(problem.authoring.reference.as_ref());
        if reference.is_none() && takes_answers(problem) {
            return Err(Error::new("nothing to compare with")
                .remedy("give --against FILE, or -p with a problem that has a reference"));
        }
        let programs: Vec<_> = [(&stress.solution, "solution")]
            .into_iter()
            .chain(reference.map(|program| (program, "reference")))
            .collect();
        let build = |_: &mut Worker, (program, role): &(&Program, &str)| {
            session.build_needed(
                problem,
                program,
                role,
                if session.options.debug && *role == "solution" {
                    Style::Debug
                } else {
                    Style::QuickToStart
                },
            )
        };
        let mut built = session.map(&programs, build)?.into_iter();
        let mut next = || {
            built
                .next()
                .unwrap_or_else(|| Err(Error::new("interrupted")))
        };
        Ok(Self {
            session,
            prepared: Prepared::new(session, problem)?,
            validation,
            maker,
            solution: next()?,
            reference: reference
                .map(|program| next().map(|built| Reference::new(program, built)))
                .transpose()?,
            schedule: Schedule::default(),
            refused: AtomicU64::new(0),
            refusal: OnceLock::new(),
        })
    }

    /// What a search of this many inputs that found nothing has left untested.
    pub fn caveats(&self, inputs: u64) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        if let Some(refusal) = self.refusal.get() {
            let refused = self.refused.load(Relaxed);
            if refused == inputs {
                return Err(Error::new(format!(
                    "no input made from the format is valid: {refusal}"
                ))
                .remedy("give a narrower --format, or a --generator"));
            }
            notes.push(format!(
                "{refused} of them were invalid, and not tried: {refusal}"
            ));
        }
        if matches!(self.maker, Maker::Format(_)) {
            notes.extend(self.schedule.left_out(inputs).map(str::to_owned));
        }
        Ok(notes)
    }

    pub fn try_input(&self, worker: &mut Worker, seed: u64, index: u64) -> Result<Option<Failure>> {
        let problem = self.prepared.problem;
        let shape = self.schedule.shape(index);
        let input = self.maker.make(worker, problem, seed, shape)?;
        let is_format = matches!(self.maker, Maker::Format(_));
        if (!is_format || self.validation.has_programs())
            && let Some(complaint) = self.complaint(worker, &input)?
        {
            // A validator may know of rules that the format cannot state.
            return if is_format {
                self.refused.fetch_add(1, Relaxed);
                self.refusal.get_or_init(|| complaint);
                Ok(None)
            } else {
                Err(Error::new(format!(
                    "`{}` gave an invalid input: {complaint}",
                    self.maker.describe(seed)
                )))
            };
        }
        let is_dispensable = is_format && Schedule::can_give_up(index, shape);
        let failure = self.failure_on(worker, input, is_dispensable)?;
        let overtaxes_reference = failure.as_ref().is_some_and(|failure| {
            failure.of_reference.is_some()
                && matches!(
                    failure.result.verdict,
                    Verdict::TimeLimit | Verdict::MemoryLimit
                )
        });
        if is_dispensable && overtaxes_reference {
            self.schedule.give_up(shape);
            return Ok(None);
        }
        Ok(failure)
    }

    fn complaint(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<String>> {
        match self.validation.is_empty() {
            true => Ok(None),
            false => self.validation.complaint(
                worker,
                &scratch_case(worker, self.prepared.problem, CASE_NAME, input, None)?,
                true,
            ),
        }
    }

    fn failure_on(
        &self,
        worker: &mut Worker,
        input: Vec<u8>,
        is_dispensable: bool,
    ) -> Result<Option<Failure>> {
        let (session, problem) = (self.session, self.prepared.problem);
        let mut case = scratch_case(worker, problem, CASE_NAME, &input, None)?;
        let blame = |reference: &Reference, result, input| Failure {
            input,
            answer: None,
            result,
            of_reference: Some(reference.name.clone()),
        };
        let mut answer = None;
        if let Some(reference) = self.reference.as_ref().filter(|_| takes_answers(problem)) {
            let mut trial = reference.trial(session, &self.prepared);
            if is_dispensable {
                trial.limits.cpu = trial
                    .limits
                    .cpu
                    .min(time_limit(session, problem) * PATIENCE);
            }
            match Reference::answer_in(worker, &trial, &case) {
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
    pub fn shrink(&self, failure: &mut Failure, progress: &(dyn Fn(&str) + Sync)) -> String {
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
                .then(|| {
                    self.failure_on(&mut worker, input.to_vec(), false)
                        .ok()
                        .flatten()
                })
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
            (true, false) => "it cannot be shrunk further".to_owned(),
            (_, false) => format!(
                "shrunk from {} to {}",
                original.len(),
                count(failure.input.len(), "byte")
            ),
            (_, true) => format!(
                "shrunk from {} to {} before it was stopped",
                original.len(),
                count(failure.input.len(), "byte")
            ),
        }
    }
}
