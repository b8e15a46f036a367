//! Whether a program fails on one input, by the same rules as in `judge run`.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::corpus::{self, Novelty};
use judge_base::model::units::millis;
use judge_base::model::{
    Case, CaseResult, CaseRules, Context, Error, Id, Problem, Program, Result, Verdict,
};
use judge_compile::Built;
use judge_engine::generate::Reference;
use judge_engine::{Answered, BuiltSolution, Jury, Output, ScratchFile, Session, Worker};

/// On an input that the search can do without, the reference gets this many times the limit.
const PATIENCE: u32 = 2;

/// A run on an input that may be invalid is given up after this long.
const SCREENING_TIME: Duration = Duration::from_millis(500);

/// An input that the search has made.
pub struct Candidate {
    pub case: Case,
    /// A stored case has none.
    scratch: Option<ScratchFile>,
    /// There are easier ones to fall back on, should the reference not cope with it.
    pub is_dispensable: bool,
    /// It has not been validated, so programs may well hang on it.
    pub is_screened: bool,
}

impl Candidate {
    pub fn new(session: &Session, rules: &CaseRules, text: &[u8]) -> Result<Self> {
        let file = session.scratch.write(text)?;
        let case = Case {
            id: Id::new("this case"),
            input: file.path.clone(),
            answer: None,
            rules: rules.clone(),
        };
        Ok(Self {
            case,
            scratch: Some(file),
            is_dispensable: false,
            is_screened: false,
        })
    }

    /// The same input for a quick look. It lasts as long as this one does.
    pub(super) fn screened(&self) -> Self {
        Self {
            case: self.case.clone(),
            scratch: None,
            is_dispensable: false,
            is_screened: true,
        }
    }
}

/// An input with its answer, if it needs one.
pub struct Solved {
    pub(super) candidate: Candidate,
    pub(super) answered: Option<Answered>,
}

impl Solved {
    pub(super) fn start_of_answer(&self) -> Option<Vec<u8>> {
        Output::of_path(&self.answered.as_ref()?.file.path)
            .ok()?
            .bytes(1000)
            .ok()
    }

    pub(super) fn novelty(&self, input: &[u8]) -> Novelty {
        if input.len() > corpus::MAX_BYTES {
            return None;
        }
        Some((
            input.to_vec(),
            corpus::kind_of_answer(&self.start_of_answer()?, input.len()),
        ))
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

    pub fn overtaxes_reference(&self) -> bool {
        matches!(self.fault, Fault::Reference(_))
            && matches!(
                self.result.verdict,
                Verdict::TimeLimit | Verdict::MemoryLimit
            )
    }
}

pub struct Oracle<'a> {
    pub jury: Jury<'a>,
    pub reference: Option<Reference>,
    pub time: Duration,
    /// What a checker gets for an answer, where there is no reference.
    blank_answer: Option<ScratchFile>,
    /// Breaking a limit counts only where the reference needs less than half of it. A mutant is
    /// mostly as slow as its original, and is not wrong for that.
    pub needs_margin: bool,
}

impl<'a> Oracle<'a> {
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        reference: Option<&Program>,
        time: Duration,
    ) -> Result<Self> {
        Ok(Self {
            reference: reference
                .map(|program| Reference::new(session, problem, program))
                .transpose()?,
            jury: Jury::new(session, problem)?,
            time,
            blank_answer: None,
            needs_margin: false,
        })
    }

    /// Has the checker judge without answers, unless the stored cases show that it needs them.
    /// Gives a note that says so.
    pub fn do_without_answers(&mut self, cases: &[Case]) -> Result<String> {
        let blank = self.jury.session.scratch.write(std::io::empty())?;
        let worker = &mut self.jury.session.worker();
        for (case, answer) in cases
            .iter()
            .filter_map(|case| Some((case, case.answer.as_ref()?)))
            .take(3)
        {
            let unanswered = Case {
                answer: Some(blank.path.clone()),
                ..case.clone()
            };
            if self
                .jury
                .judge_output(worker, &unanswered, &Output::of_path(answer)?)
                .verdict
                .is_failure()
            {
                let error = Error::new(format!(
                    "nothing to compare with, and the checker needs an answer for {}",
                    case.id
                ));
                return Err(
                    error.remedy("give --against FILE, or -p with a problem that has a reference")
                );
            }
        }
        self.blank_answer = Some(blank);
        Ok("without --against, the checker gets an empty file for the answer".to_owned())
    }

    pub fn has_quick_reference(&self) -> bool {
        self.reference
            .as_ref()
            .is_some_and(|reference| reference.built.starts_quickly())
    }

    /// The reference's failure is the error within.
    pub fn solve(
        &self,
        worker: &mut Worker,
        mut candidate: Candidate,
    ) -> Result<Result<Solved, Box<Counterexample>>> {
        let mut answered = None;
        if candidate.case.answer.is_none() && self.jury.problem.takes_answers() {
            if let Some(reference) = &self.reference {
                match self.jury.answer(
                    worker,
                    &self.entrant(reference, &candidate),
                    &candidate.case,
                ) {
                    Ok(given) => answered = Some(given),
                    Err(result) => {
                        let fault = Fault::Reference(reference.name.clone());
                        return Ok(Err(Box::new(self.counterexample(
                            &candidate.case,
                            *result,
                            fault,
                        )?)));
                    }
                }
            }
            let file = answered
                .as_ref()
                .map(|answered| &answered.file)
                .or(self.blank_answer.as_ref());
            candidate.case.answer = file.map(|file| file.path.clone());
        }
        Ok(Ok(Solved {
            candidate,
            answered,
        }))
    }

    fn entrant<'r>(&self, reference: &'r Reference, candidate: &Candidate) -> BuiltSolution<'r> {
        let mut entrant = reference.entrant(self.jury.problem);
        if candidate.is_screened {
            entrant.limits.cpu = SCREENING_TIME;
        } else if candidate.is_dispensable {
            entrant.limits.cpu = entrant.limits.cpu.min(self.time * PATIENCE);
        }
        entrant
    }

    pub fn test(
        &self,
        worker: &mut Worker,
        suspect: &Built,
        candidate: Candidate,
    ) -> Result<Option<Counterexample>> {
        match self.solve(worker, candidate)? {
            Ok(solved) => self.judge(worker, suspect, &solved),
            Err(failure) => Ok(Some(*failure)),
        }
    }

    /// A stored case's own answer counts.
    pub fn test_stored(
        &self,
        worker: &mut Worker,
        suspect: &Built,
        case: &Case,
    ) -> Result<Option<Counterexample>> {
        self.test(
            worker,
            suspect,
            Candidate {
                case: case.clone(),
                scratch: None,
                is_dispensable: true,
                is_screened: false,
            },
        )
    }

    pub fn judge(
        &self,
        worker: &mut Worker,
        suspect: &Built,
        Solved {
            candidate,
            answered,
        }: &Solved,
    ) -> Result<Option<Counterexample>> {
        let case = &candidate.case;
        let time = if candidate.is_screened {
            self.time.min(SCREENING_TIME)
        } else {
            self.time
        };
        let result = self.jury.judge(
            worker,
            &BuiltSolution::new(self.jury.problem, suspect, time),
            case,
        );
        if self.is_flawless(case, &result) {
            return Ok(None);
        }
        let attainable = match (answered, &self.reference) {
            (Some(answered), _) if self.is_too_close(&result, &answered.result) => return Ok(None),
            (Some(answered), _) => answered.result.score,
            _ if candidate.scratch.is_none() && result.verdict.is_failure() => None,
            // The reference has yet to show that the input can be solved, and how well.
            (None, Some(reference)) => {
                match self
                    .jury
                    .judge(worker, &self.entrant(reference, candidate), case)
                {
                    theirs if theirs.verdict.is_failure() => {
                        return self
                            .counterexample(case, theirs, Fault::Reference(reference.name.clone()))
                            .map(Some);
                    }
                    theirs if self.is_too_close(&result, &theirs) => return Ok(None),
                    theirs => theirs.score,
                }
            }
            // A checker may give the points of whichever group the input fits.
            (None, None) if self.is_some_full_score(&result) => result.score,
            (None, None) => case.rules.worth.most(),
        };
        let fault = match attainable {
            _ if result.verdict.is_failure() => Fault::Verdict,
            Some(score) if self.falls_short(&result, score) => Fault::Score(score),
            _ => return Ok(None),
        };
        self.counterexample(case, result, fault).map(Some)
    }

    pub(super) fn is_flawless(&self, case: &Case, result: &CaseResult) -> bool {
        let has_full_score = result.score.is_none()
            || case
                .rules
                .worth
                .most()
                .is_some_and(|full| !self.falls_short(result, full));
        !result.verdict.is_failure() && has_full_score
    }

    fn counterexample(
        &self,
        case: &Case,
        result: CaseResult,
        fault: Fault,
    ) -> Result<Counterexample> {
        let read = |path: &PathBuf| fs::read(path).at(path);
        let is_blank = |path: &&PathBuf| {
            self.blank_answer
                .as_ref()
                .is_some_and(|blank| blank.path == **path)
        };
        let answer = case
            .answer
            .as_ref()
            .filter(|path| !is_blank(path))
            .map(read)
            .transpose()?;
        Ok(Counterexample {
            input: read(&case.input)?,
            answer,
            result,
            fault,
        })
    }

    fn is_too_close(&self, result: &CaseResult, references: &CaseResult) -> bool {
        self.needs_margin
            && match result.verdict {
                Verdict::TimeLimit => references
                    .cpu_ms
                    .is_some_and(|used| used > millis(self.time) / 2.0),
                Verdict::MemoryLimit => references
                    .memory_kib
                    .is_some_and(|used| used * 1024 > self.jury.problem.memory_limit() / 2),
                _ => false,
            }
    }

    fn is_some_full_score(&self, result: &CaseResult) -> bool {
        let worths = self.jury.problem.description().worths();
        worths
            .iter()
            .any(|worth| worth.accepted > 0.0 && result.score == worth.most())
    }

    pub fn falls_short(&self, result: &CaseResult, other: f64) -> bool {
        match (self.jury.problem.objective(), result.score) {
            (Some(objective), Some(score)) => objective.is_worse(score, other),
            _ => false,
        }
    }
}
