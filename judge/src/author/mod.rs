//! The setter's and the contestant's tools. They return findings; `cli` prints them.

mod add;
mod audit;
mod companion;
mod generate;
mod literal;
mod lock;
mod recipes;
mod scaffold;
pub mod store;
mod stress;
mod validate;

use std::time::Duration;

pub use add::{NewCase, add};
pub use audit::audit;
pub use companion::Import;
pub use generate::generate;
pub use scaffold::{STARTER_LANGUAGES, scaffold};
pub use stress::{Source, Stress};
pub use validate::parse_format;

use crate::build::{Built, Style};
use crate::engine::{Output, Prepared, Session, Trial, Worker};
use crate::model::text::display_path;
use crate::model::{Case, CaseResult, Error, Problem, Program, Result, TimeLimit};

/// After this many findings of one kind, the rest are only counted.
const MOST_OF_A_KIND: usize = 10;

/// From harmless to grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Fine,
    Advice,
    Defect,
    /// The work could not be done.
    Failure,
}

pub struct Finding {
    pub level: Level,
    pub text: String,
    /// A case to show below it.
    pub case: Option<Box<CaseResult>>,
}

impl Level {
    fn says(self, text: impl ToString) -> Finding {
        Finding {
            level: self,
            text: text.to_string(),
            case: None,
        }
    }

    fn shows(self, text: impl ToString, case: CaseResult) -> Finding {
        Finding {
            case: Some(Box::new(case)),
            ..self.says(text)
        }
    }
}

/// The first few, and a count of the rest that is as grave as the worst of them.
fn cut_short(mut faults: Vec<Finding>) -> Vec<Finding> {
    let rest = faults.split_off(faults.len().min(MOST_OF_A_KIND));
    let worst = rest.iter().map(|fault| fault.level).max();
    faults.extend(worst.map(|level| level.says(format!("and {} more like these", rest.len()))));
    faults
}

/// The problem's time limit on this machine; a generous one where it would have to be inferred.
fn time_limit(session: &Session, problem: &Problem) -> Duration {
    match problem.time_limit {
        TimeLimit::Fixed(limit) => limit.mul_f64(session.options.time_factor),
        TimeLimit::Inferred(_) => Duration::from_secs(10),
    }
}

/// Whether a case of this problem has a stored answer.
fn takes_answers(problem: &Problem) -> bool {
    problem.needs_answer && problem.interactor.is_none()
}

/// The solution that gives answers.
struct Reference {
    name: String,
    built: Built,
}

impl Reference {
    fn new(program: &Program, built: Built) -> Self {
        Self {
            name: display_path(&program.path),
            built,
        }
    }

    fn of(session: &Session, problem: &Problem) -> Result<Self> {
        let missing = || {
            let remedy = "name one solution reference.*, or set `reference` in problem.toml";
            Error::at(
                &problem.origin.path,
                "there is no reference solution to give answers",
            )
            .remedy(remedy)
        };
        let program = problem.authoring.reference.as_ref().ok_or_else(missing)?;
        Ok(Self::new(
            program,
            session.build_needed(problem, program, "reference", Style::QuickToStart)?,
        ))
    }

    fn trial<'a>(&'a self, session: &Session, prepared: &'a Prepared) -> Trial<'a> {
        prepared.trusted_trial(&self.built, time_limit(session, prepared.problem))
    }

    /// Its answer to a case, which the checker, if there is one, must accept.
    fn answer(
        &self,
        worker: &mut Worker,
        prepared: &Prepared,
        case: &Case,
    ) -> Result<Vec<u8>, Box<CaseResult>> {
        Self::answer_in(worker, &self.trial(worker.session, prepared), case)
    }

    /// The same, under the limits of this trial.
    fn answer_in(
        worker: &mut Worker,
        trial: &Trial,
        case: &Case,
    ) -> Result<Vec<u8>, Box<CaseResult>> {
        let prepared = trial.prepared;
        let failed = |error: Error| Box::new(CaseResult::judge_error(&case.id, &error));
        let output = worker.answer(trial, case)?;
        let answer = output
            .bytes(u64::MAX)
            .map_err(|cause| failed(Error::new(cause)))?;
        if !prepared.problem.checker_programs().is_empty() {
            let stored = worker
                .stash("own-answer", answer.as_slice())
                .map_err(failed)?;
            let case = Case {
                answer: Some(stored.path),
                ..case.clone()
            };
            let checked = worker.judge_output(prepared, &case, Output::of_bytes(answer.clone()));
            if checked.verdict.is_failure() {
                return Err(Box::new(checked));
            }
        }
        Ok(answer)
    }
}

/// A case that exists only in a worker's scratch files.
fn scratch_case(
    worker: &Worker,
    problem: &Problem,
    id: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<Case> {
    let like = problem.cases.last();
    Ok(Case {
        id: id.to_owned(),
        input: worker.stash("new-input", input)?.path,
        answer: answer
            .map(|answer| worker.stash("new-answer", answer))
            .transpose()?
            .map(|given| given.path),
        comparison: like.and_then(|case| case.comparison),
        checker_args: like
            .map(|case| case.checker_args.clone())
            .unwrap_or_default(),
        validator_args: like
            .map(|case| case.validator_args.clone())
            .unwrap_or_default(),
        ..Case::default()
    })
}

/// Up to three names, and how many more there are.
fn listed<T: AsRef<str>>(names: &[T]) -> String {
    let shown: Vec<_> = names.iter().take(3).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
