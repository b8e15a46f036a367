//! `judge stress`: finds an input on which one solution fails, and shrinks it.
//!
//! [`StressJob::run`] builds the programs and sets up the search. Then `find_and_shrink` tries the
//! stored cases, goes on to new inputs, and shrinks the first failure. The *suspect* is the
//! solution under test.

mod answers;
mod stored;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use judge_base::model::paths::display_path;
use judge_base::model::units::show_time;
use judge_base::model::{
    Case, Error, Generator, GuessedFormat, Problem, Program, Result, Role, Subtask,
};
use judge_base::sys::{files, interrupt};
use judge_compile::{BuildStyle, Built};
use judge_engine::generate::ReadyCases;
use judge_engine::{Pool, Session, Validation};
use judge_input::Format;

use super::batches::{Budget, find_failures};
use super::inputs::Inputs;
use super::literals::dictionary;
use super::oracle::{Counterexample, HOW_TO_GIVE_ANSWERS, Oracle, quickest_reference};
use super::shrink::shrink;
use super::{Search, ShowProgress};

const SHRINK_TIME: Duration = Duration::from_secs(30);

pub struct StressJob {
    pub suspect: Program,
    /// Replaces the problem's reference.
    pub against: Option<Program>,
    /// Replaces the problem's source of inputs.
    pub generator: Option<Generator>,
    /// Replaces the problem's format.
    pub format: Option<Format>,
    pub subtask: Option<Subtask>,
    pub budget: Budget,
    /// The file of `--out`. A case there is about to be replaced, so its answer counts for nothing.
    pub out: Option<PathBuf>,
}

#[derive(Default)]
pub struct StressResult {
    /// How many of the problem's cases were tried.
    pub stored_cases: usize,
    /// How many distinct valid inputs were made and tried.
    pub inputs: u64,
    /// The time spent searching, without building and shrinking.
    pub elapsed: Duration,
    pub was_interrupted: bool,
    pub guessed_format: Option<GuessedFormat>,
    pub counterexample: Option<Counterexample>,
    /// The checker was given empty files for the answers.
    pub has_blank_answers: bool,
    /// If the suspect fails, the compiler's warnings about likely bugs in it.
    pub compiler_warnings: Vec<String>,
    /// How the input was found and shrunk, and what else the user should know.
    pub notes: Vec<String>,
}

impl StressJob {
    pub fn run(
        self,
        session: &Session,
        problem: &Problem,
        progress: ShowProgress,
    ) -> Result<StressResult> {
        let mut result = StressResult::default();
        progress("building");
        let mut inputs = self.inputs(session, problem)?;
        let reference = self.reference(session, problem, &mut result.notes)?;
        let (suspect, oracle) = rayon::join(
            || self.build_suspect(session, problem),
            || Oracle::new(session, problem, reference),
        );
        let (suspect, mut oracle) = (suspect?, oracle?);

        let mut indices = Vec::from_iter(0..problem.cases().len());
        let ready = ReadyCases::unverified(&oracle.jury, &indices).or_else(|cause| {
            // This is no error, since the search is how an unfinished problem gets its cases.
            let note = format!("the generated cases are left out: {cause}");
            result.notes.push(note);
            indices.retain(|index| problem.cases()[*index].is_stored());
            ReadyCases::unverified(&oracle.jury, &indices)
        })?;
        ready.refuse_stale(&oracle.jury, &indices)?;
        let mut cases = Vec::from_iter(indices.iter().map(|index| ready.case(*index)));
        if let Some(subtask) = &self.subtask {
            cases = inputs.restrict_to(problem, subtask, cases)?;
        }
        if reference.is_none() && problem.takes_answers() {
            oracle.use_blank_answers(&cases)?;
            result.has_blank_answers = true;
            let note = "without --against, the checker gets an empty file for the answer";
            result.notes.push(note.to_owned());
        }
        progress("reading the cases");
        let programs = [&self.suspect].into_iter().chain(reference);
        inputs.learn_from(&cases, dictionary(programs))?;

        let mut search = Search {
            pool: &Pool::new(session)?,
            inputs,
            oracle,
            progress,
        };
        if let Some(reference) = reference
            && !self.is_suspect(reference)
        {
            let out = self.out.as_ref().and_then(|out| files::identity(out).ok());
            let mut kept = cases.clone();
            kept.retain(|case| files::identity(&case.input).ok() != out);
            let (format, has_generator) = (self.format.as_ref(), self.generator.is_some());
            let note = answers::try_reference(&search, reference, &kept, format, has_generator)?;
            result.notes.extend(note);
        }
        find_and_shrink(&mut search, &suspect, cases, self.budget, &mut result)?;
        result.notes.append(&mut search.inputs.notes);
        result.guessed_format = search.inputs.guessed_format();
        result.was_interrupted = interrupt::interrupted();
        Ok(result)
    }

    fn inputs<'a>(&self, session: &'a Session, problem: &'a Problem) -> Result<Inputs<'a>> {
        if self.format.is_none() && self.generator.is_none() {
            return Inputs::of_problem(session, problem, self.subtask.as_ref());
        }
        let mut validation = Validation::new(session, problem)?;
        validation.format = self.format.clone().or(validation.format);
        Inputs::new(session, problem, validation, self.generator.clone())
    }

    /// The program that gives the answers. A checker program or an interactor may do without one.
    fn reference<'a>(
        &'a self,
        session: &Session,
        problem: &'a Problem,
        notes: &mut Vec<String>,
    ) -> Result<Option<&'a Program>> {
        if let Some(against) = &self.against {
            return Ok(Some(against));
        }
        let compares_outputs = problem.task().comparison().is_some();
        let Some(reference) = quickest_reference(session, problem, Some(&self.suspect)) else {
            if compares_outputs {
                return Err(Error::new("nothing to compare with").remedy(HOW_TO_GIVE_ANSWERS));
            }
            return Ok(None);
        };
        if compares_outputs && self.is_suspect(reference) {
            let message = "this is the reference, so it would be compared with itself";
            return Err(Error::at(&self.suspect.path, message).remedy(
                "give --against FILE, such as a brute force; \
                 naming the same file looks for crashes and timeouts alone",
            ));
        }
        if !problem.is_reference(reference) {
            notes.push(format!(
                "the answers are those of {}, which starts sooner than the usual reference",
                display_path(&reference.path)
            ));
        }
        Ok(Some(reference))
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

fn find_and_shrink(
    search: &mut Search,
    suspect: &Built,
    cases: Vec<Case>,
    mut budget: Budget,
    result: &mut StressResult,
) -> Result<()> {
    let started = Instant::now();
    // The stored cases get up to half of the time, and new inputs always get at least half.
    let half_time = budget.time.map(|time| time / 2);
    stored::try_stored_cases(search, suspect, cases, half_time, result)?;
    let stored_failure = result.counterexample.as_ref();
    let stored_input = stored_failure.map(|found| found.input.clone());
    if stored_input.is_none() {
        if let Some(time) = &mut budget.time {
            *time -= started.elapsed().min(*time / 2);
        }
        try_new_inputs(search, suspect, &budget, result)?;
    }
    result.elapsed = started.elapsed();

    if let Some(found) = &mut result.counterexample
        && found.blames_suspect()
    {
        log::debug!("found a failing input after {}", show_time(result.elapsed));
        let deadline = Instant::now() + SHRINK_TIME;
        result.notes.push(shrink(search, suspect, found, deadline));
        // A stored case that stayed as it was is valid, whatever format was guessed.
        if stored_input.as_ref() != Some(&found.input) {
            let warning = search.inputs.guess_warning("this input rests");
            result.notes.extend(warning);
        }
        result.compiler_warnings = suspect.warnings().to_vec();
    }
    Ok(())
}

fn try_new_inputs(
    search: &mut Search,
    suspect: &Built,
    budget: &Budget,
    result: &mut StressResult,
) -> Result<()> {
    let mut searched = find_failures(search, &[suspect], budget)?;
    result.inputs = searched.valid_inputs;
    if let Some(failure) = searched.failures[0].take() {
        let note = search.inputs.how_to_reproduce(budget.seed, failure.index);
        result.notes.push(note);
        result.counterexample = Some(failure.counterexample);
        return Ok(());
    }
    if !search.oracle.jury.session.is_cancelled() {
        searched.require_some_input()?;
    }
    result.notes.extend(searched.caveats(&search.inputs));
    Ok(())
}
