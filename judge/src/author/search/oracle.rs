//! Whether a program fails on one input, by the same rules as in `judge run`.

use std::fs;
use std::time::Duration;

use crate::compile::Built;
use crate::engine::generate::Reference;
use crate::engine::{Entrant, Jury, ScratchFile, Session, Worker};
use crate::model::{Case, CaseResult, CaseRules, Context, Id, Problem, Program, Result, Verdict};

/// On an input that the search can do without, the reference gets this many times the limit.
const PATIENCE: u32 = 2;

/// An input that the search has made.
pub struct Candidate {
    pub text: Vec<u8>,
    pub case: Case,
    _file: ScratchFile,
    /// There are easier ones to fall back on, should the reference not cope with it.
    pub is_dispensable: bool,
}

impl Candidate {
    pub fn new(session: &Session, rules: &CaseRules, text: Vec<u8>) -> Result<Self> {
        let file = session.scratch.write(text.as_slice())?;
        let case = Case {
            id: Id::new("this case"),
            input: file.path.clone(),
            answer: None,
            rules: rules.clone(),
        };
        Ok(Self {
            text,
            case,
            _file: file,
            is_dispensable: false,
        })
    }
}

pub struct Counterexample {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub result: CaseResult,
    pub fault: Fault,
}

#[derive(PartialEq)]
pub enum Fault {
    Verdict,
    /// It is accepted, with a worse score than this: the reference's, or else the full one.
    Score(f64),
    /// It is the reference, of this name, that failed.
    Reference(String),
}

impl Counterexample {
    pub fn blames_suspect(&self) -> bool {
        !matches!(self.fault, Fault::Reference(_)) && self.result.verdict != Verdict::JudgeError
    }
}

pub struct Oracle<'a> {
    pub jury: Jury<'a>,
    reference: Option<Reference>,
    time: Duration,
}

impl<'a> Oracle<'a> {
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        reference: Option<&Program>,
    ) -> Result<Self> {
        Ok(Self {
            reference: reference
                .map(|program| Reference::new(session, problem, program))
                .transpose()?,
            jury: Jury::new(session, problem)?,
            time: Reference::time_limit(session, problem),
        })
    }

    pub fn test(
        &self,
        worker: &mut Worker,
        suspect: &Built,
        candidate: Candidate,
    ) -> Result<Option<Counterexample>> {
        let problem = self.jury.problem;
        let Candidate {
            text: input,
            mut case,
            is_dispensable,
            _file,
        } = candidate;
        let reference_fails = |reference: &Reference, result, input| {
            Ok(Some(Counterexample {
                input,
                answer: None,
                result,
                fault: Fault::Reference(reference.name.clone()),
            }))
        };
        let mut answered = None;
        if problem.takes_answers()
            && let Some(reference) = &self.reference
        {
            let mut entrant = reference.entrant(problem);
            if is_dispensable {
                entrant.limits.cpu = entrant.limits.cpu.min(self.time * PATIENCE);
            }
            match self.jury.answer(worker, &entrant, &case) {
                Ok(given) => case.answer = Some(answered.insert(given).file.path.clone()),
                Err(result) => return reference_fails(reference, *result, input),
            }
        }
        let result = self
            .jury
            .judge(worker, &Entrant::new(problem, suspect, self.time), &case);
        let full_score = case.rules.worth.most();
        if !result.verdict.is_failure()
            && full_score.is_some_and(|full| !self.falls_short(&result, full))
        {
            return Ok(None);
        }
        let attainable = match (&answered, &self.reference) {
            (Some(answered), _) => answered.result.score,
            // The reference has yet to show that the input can be solved, and how well.
            (None, Some(reference)) => {
                match self.jury.judge(worker, &reference.entrant(problem), &case) {
                    theirs if theirs.verdict.is_failure() => {
                        return reference_fails(reference, theirs, input);
                    }
                    theirs => theirs.score,
                }
            }
            // A checker may give the points of whichever group the input fits.
            (None, None) if self.is_some_full_score(&result) => result.score,
            (None, None) => full_score,
        };
        let fault = match attainable {
            _ if result.verdict.is_failure() => Fault::Verdict,
            Some(score) if self.falls_short(&result, score) => Fault::Score(score),
            _ => return Ok(None),
        };
        let answer = case
            .answer
            .map(|path| fs::read(&path).at(&path))
            .transpose()?;
        Ok(Some(Counterexample {
            input,
            answer,
            result,
            fault,
        }))
    }

    fn is_some_full_score(&self, result: &CaseResult) -> bool {
        let worths = self.jury.problem.description().worths();
        worths
            .iter()
            .any(|worth| worth.accepted > 0.0 && result.score == worth.most())
    }

    fn falls_short(&self, result: &CaseResult, other: f64) -> bool {
        match (self.jury.problem.objective(), result.score) {
            (Some(objective), Some(score)) => objective.is_worse(score, other),
            _ => false,
        }
    }
}
