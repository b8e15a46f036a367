//! `judge stress`: finds an input on which one solution fails, and shrinks it.
//!
//! [`StressJob::run`] builds the programs and sets up the search. Then `run` tries the stored cases
//! and takes the `steps` through small and large inputs. The *suspect* is the solution under test.

mod answers;
mod conditions;
mod enlarge;
mod reach;
mod reading;
mod result;
mod run;
mod steps;
mod stored;

pub use reach::SearchReach;
pub use result::{FoundFailure, StressResult};

use std::path::PathBuf;

use judge_base::model::paths::display_path;
use judge_base::model::units::MIB;
use judge_base::model::{Case, Context, Generator, Problem, Program, Result, Role, Subtask};
use judge_base::sys::{files, interrupt};
use judge_compile::{BuildStyle, Built};
use judge_engine::generate::{ReadyCases, format_of};
use judge_engine::{Jury, NamedStatement, Output, Pool, Session, Validation};
use judge_input::{Format, Unread};

use super::batches::Budget;
use super::inputs::Inputs;
use super::literals::dictionary;
use super::oracle::{Aim, Oracle, UsualAnswers, quickest_reference};
use super::{Search, ShowProgress};
use run::StressRun;

/// Shows a failure as soon as it is found, with the result so far. Shrinking follows.
type ShowFailure<'a> = &'a dyn Fn(&StressResult, &FoundFailure);

pub struct StressJob {
    pub suspect: Program,
    /// Replaces the problem's reference.
    pub against: Option<Program>,
    /// Replaces the problem's source of inputs.
    pub generator: Option<Generator>,
    /// Replaces the problem's format.
    pub format: Option<Format>,
    /// Replaces the problem's own statement, and its generators.
    pub statement: Option<NamedStatement>,
    pub subtask: Option<Subtask>,
    pub budget: Budget,
    /// The file of `--out`. A case there is about to be replaced, so its answer counts for nothing.
    pub out: Option<PathBuf>,
    /// The failures that an attack is after. Without an aim, any failure counts.
    pub aim: Option<Aim>,
}

impl StressJob {
    pub fn run(
        self,
        session: &Session,
        problem: &Problem,
        progress: ShowProgress,
        show_failure: ShowFailure,
    ) -> Result<StressResult> {
        let mut result = StressResult::default();
        progress("building");
        let mut inputs = self.inputs(session, problem, &mut result.notes)?;
        let any_answer = self.any_answer(problem, inputs.format());
        let reference = match &any_answer {
            Some(sentence) => {
                result.notes.push(format!(
                    "the statement allows several outputs, so only a --checker can tell a wrong one: \"{sentence}\""
                ));
                None
            }
            None => self.reference(session, problem, &mut result.notes),
        };
        let (suspect, oracle) = rayon::join(
            || self.build_suspect(session, problem),
            || Oracle::new(session, problem, reference),
        );
        let (suspect, mut oracle) = (suspect?, oracle?);
        if let Some(aim) = self.aim {
            oracle.aim = Some(aim);
            oracle.time_limit = aim.time_limit;
        }

        // `ready` owns the files of the generated cases, so it must last as long as the search.
        let (ready, indices) = ready_cases(&oracle.jury, &mut result.notes)?;
        let mut cases = Vec::from_iter(indices.iter().map(|index| ready.case(*index)));
        if let Some(subtask) = &self.subtask {
            cases = inputs.restrict_to(problem, subtask, cases)?;
        }
        if any_answer.is_some() {
            cases.iter_mut().for_each(|case| case.answer = None);
        }
        if reference.is_none()
            && problem.takes_answers()
            && problem.task().comparison().is_none()
            && oracle.use_blank_answers(&cases)?
        {
            result.has_blank_answers = true;
            let note = "without --against, the checker gets an empty file for the answer";
            result.notes.push(note.to_owned());
        }
        result.checks_outputs = oracle.checks_outputs();
        result.is_against_unused =
            !result.checks_outputs && self.against.as_ref().is_some_and(|it| !self.is_suspect(it));
        result.time_limit = oracle.time_limit;
        progress("reading the cases");
        let programs = [&self.suspect].into_iter().chain(reference);
        inputs.learn_from(
            problem,
            &cases,
            self.statement.clone(),
            dictionary(programs),
        )?;

        result.doubt = inputs.doubt();
        if inputs.unread().iter().any(Unread::promises_answer) {
            oracle.usual_answers = Some(usual_answers(&cases)?);
        }

        let mut search = Search {
            pool: &Pool::new(session)?,
            inputs,
            oracle,
            progress,
        };
        if let Some(reference) = reference
            && !self.is_suspect(reference)
        {
            result
                .notes
                .extend(self.try_reference(&search, reference, &cases)?);
        }
        // An attack has judged the suspect on the cases already.
        if self.aim.is_some() {
            cases.clear();
        }
        let run = StressRun::new(&mut search, &suspect, self.budget, show_failure, result);
        let mut result = run.run(cases)?;
        result.notes.append(&mut search.inputs.notes);
        result.other_failure = search.oracle.other_failure.get().copied();
        result.was_interrupted = interrupt::interrupted();
        Ok(result)
    }

    /// Fails if the reference's answers cannot be trusted. Returns a note if it answered no case.
    fn try_reference(
        &self,
        search: &Search,
        reference: &Program,
        cases: &[Case],
    ) -> Result<Option<String>> {
        let mut cases = cases.to_vec();
        let out = self.out.as_ref().and_then(|out| files::identity(out).ok());
        cases.retain(|case| files::identity(&case.input).ok() != out);
        let (format, has_generator) = (self.format.as_ref(), self.generator.is_some());
        answers::try_reference(search, reference, &cases, format, has_generator)
    }

    fn inputs<'a>(
        &self,
        session: &'a Session,
        problem: &'a Problem,
        notes: &mut Vec<String>,
    ) -> Result<Inputs<'a>> {
        if self.statement.is_some() {
            // What the problem's own format forbids is no input, whatever a statement leaves out.
            let is_settled = format_of(problem)?.is_some_and(|it| !it.has_doubts_in_comments());
            // A subtask's limits can only narrow the problem's own format.
            let has_limits = self.subtask.as_ref().and_then(Subtask::narrowing).is_some();
            if !is_settled && !has_limits {
                return Inputs::by_guess(session, problem);
            }
            notes.push(
                "the inputs follow the problem's own format, and not the statement".to_owned(),
            );
        }
        if self.format.is_none() && self.generator.is_none() {
            return Inputs::of_problem(session, problem, self.subtask.as_ref());
        }
        let mut validation = Validation::new(session, problem)?;
        validation.format = self.format.clone().or(validation.format);
        Inputs::new(session, problem, validation, self.generator.clone())
    }

    /// The sentence that allows several outputs, if the problem has no checker to tell them by.
    fn any_answer(&self, problem: &Problem, format: Option<&Format>) -> Option<String> {
        if let Some(statement) = &self.statement
            && let Some(sentence) = statement.any_answer_lacking_in(problem)
        {
            return Some(sentence.to_owned());
        }
        let sentence = format?.any_answer_in_comments()?;
        let lacks_checker = problem.task().comparison().is_some();
        lacks_checker.then(|| sentence.to_owned())
    }

    /// The program that gives the answers, if there is one.
    fn reference<'a>(
        &'a self,
        session: &Session,
        problem: &'a Problem,
        notes: &mut Vec<String>,
    ) -> Option<&'a Program> {
        let own = || quickest_reference(session, problem, Some(&self.suspect));
        let reference = self.against.as_ref().or_else(own)?;
        // A program's output always equals its own, so such a comparison would prove nothing.
        if problem.task().comparison().is_some() && self.is_suspect(reference) {
            return None;
        }
        if self.against.is_none() && !problem.is_reference(reference) {
            notes.push(format!(
                "the answers are those of {}, which starts sooner than the usual reference",
                display_path(&reference.path)
            ));
        }
        Some(reference)
    }

    fn is_suspect(&self, program: &Program) -> bool {
        files::identity(&program.path).ok() == files::identity(&self.suspect.path).ok()
    }

    fn build_suspect(&self, session: &Session, problem: &Problem) -> Result<Built> {
        let style = if session.options.debug {
            BuildStyle::Debug
        } else {
            BuildStyle::QuickToStart
        };
        let is_cancelled = &|| session.is_cancelled();
        let built = session.build(problem.languages(), &self.suspect, style, is_cancelled);
        built.map_err(|failure| failure.about(&self.suspect, Role::Solution))
    }
}

/// The problem's cases, and the indices of those that are there to be tried.
fn ready_cases<'a>(
    jury: &Jury<'a>,
    notes: &mut Vec<String>,
) -> Result<(ReadyCases<'a>, Vec<usize>)> {
    let specs = jury.problem.cases();
    let mut indices = Vec::from_iter(0..specs.len());
    let ready = ReadyCases::unverified(jury, &indices).or_else(|cause| {
        // This is no error, since the search is how an unfinished problem gets its cases.
        notes.push(format!("the generated cases are left out: {cause}"));
        indices.retain(|index| specs[*index].is_stored());
        ReadyCases::unverified(jury, &indices)
    })?;
    ready.refuse_stale(jury, &indices)?;
    Ok((ready, indices))
}

fn usual_answers(cases: &[Case]) -> Result<UsualAnswers> {
    let mut starts = Vec::new();
    for path in cases.iter().filter_map(|case| case.answer.as_ref()) {
        starts.push(Output::of_path(path)?.bytes(MIB).at(path)?);
    }
    Ok(UsualAnswers::of(&starts))
}
