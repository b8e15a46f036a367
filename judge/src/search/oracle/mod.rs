//! Deciding whether a suspect fails on one input, by the same rules as in `judge run`.
//!
//! [`Oracle::solve`] gets the reference's answer, and [`Oracle::judge`] runs a suspect against it.
//! `screening` is a quicker way through both that can only show that a suspect passes.
//!
//! A *suspect* is a program under test. The *jury* is the problem with its checkers built.

mod aim;
mod candidate;
mod counterexample;
mod promises;
mod reference;
mod screening;
mod usual_answers;

pub use aim::Aim;
pub use candidate::{Candidate, CandidateKind, Solved};
pub use counterexample::{Counterexample, Fault};
pub use promises::{FormatOrigin, Misfit, Promises};
pub use reference::quickest_reference;
pub use screening::Screening;
pub use usual_answers::UsualAnswers;

use std::fs;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use judge_base::model::units::millis;
use judge_base::model::{Case, CaseResult, Context, Problem, Program, Result, Verdict};
use judge_compile::Built;
use judge_engine::generate::Reference;
use judge_engine::{BuiltSolution, Jury, Output, ScratchFile, Session, Worker};

/// On an input that the search can do without, the reference gets this many times the time limit.
const OPTIONAL_INPUT_FACTOR: u32 = 2;
/// A reference that needs longer for a large input would leave no time for a search.
const LARGE_INPUT_TIME: Duration = Duration::from_secs(3);
pub const SCREENING_TIME: Duration = Duration::from_millis(500);

pub struct Oracle<'a> {
    pub jury: Jury<'a>,
    pub reference: Option<Reference>,
    pub time_limit: Duration,
    pub limit_policy: LimitPolicy,
    pub aim: Option<Aim>,
    /// The first failure that the aim has passed over.
    pub other_failure: OnceLock<Verdict>,
    /// An input with another kind of answer is passed over, as one that breaks a promise.
    pub usual_answers: Option<UsualAnswers>,
    pub promises: Promises,
    /// A failure that one of the `promises` may explain is passed over.
    pub passes_over_doubtful: bool,
    /// The empty file that a checker gets as the answer, if there is no reference.
    blank_answer: Option<ScratchFile>,
}

/// What one run of a suspect took, and how it failed if it did.
pub struct SuspectRun {
    pub cpu_ms: f64,
    pub memory_kib: u64,
    /// False if there was nothing to check the output by.
    pub is_checked: bool,
    pub failure: Option<Counterexample>,
}

/// When a suspect that exceeds the time or memory limit has failed.
#[derive(PartialEq)]
pub enum LimitPolicy {
    Always,
    /// Only if the reference needs at most half of that limit. A mutant is mostly as slow as its
    /// original, and is not wrong for that.
    WithMargin,
}

impl<'a> Oracle<'a> {
    /// Builds the reference, and the problem's checkers and interactor.
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        reference: Option<&Program>,
    ) -> Result<Self> {
        let build = |program| Reference::new(session, problem, program);
        Ok(Self {
            reference: reference.map(build).transpose()?,
            jury: Jury::new(session, problem)?,
            time_limit: Reference::time_limit(session, problem),
            limit_policy: LimitPolicy::Always,
            aim: None,
            other_failure: OnceLock::new(),
            usual_answers: None,
            promises: Promises::default(),
            passes_over_doubtful: false,
            blank_answer: None,
        })
    }

    /// Gives the checker an empty answer from now on. Returns false if the checker needs real
    /// answers, which shows when it rejects the stored answers of a few cases without them.
    pub fn use_blank_answers(&mut self, cases: &[Case]) -> Result<bool> {
        const CASES_TRIED: usize = 3;
        let blank = self.jury.session.scratch.write(std::io::empty())?;
        let worker = &mut self.jury.session.worker();
        let answered = cases
            .iter()
            .filter_map(|case| Some((case, case.answer.as_ref()?)));
        // An empty answer may be one that an earlier search saved.
        let is_empty = |path: &Path| path.metadata().is_ok_and(|file| file.len() == 0);
        let answered = answered.filter(|(_, answer)| !is_empty(answer));
        for (case, answer) in answered.take(CASES_TRIED) {
            let mut blanked = case.clone();
            blanked.answer = Some(blank.path.clone());
            let output = Output::of_path(answer)?;
            let result = self.jury.judge_output(worker, &blanked, &output);
            if result.verdict.is_failure() {
                return Ok(false);
            }
        }
        self.blank_answer = Some(blank);
        Ok(true)
    }

    /// Whether a wrong output on a new input would be noticed.
    pub fn checks_outputs(&self) -> bool {
        self.reference.is_some()
            || self.blank_answer.is_some()
            || !self.jury.problem.takes_answers()
    }

    /// How long the reference may take for a large input.
    pub fn large_input_time(&self) -> Duration {
        self.time_limit.min(LARGE_INPUT_TIME)
    }

    pub fn has_quick_reference(&self) -> bool {
        let reference = self.reference.as_ref();
        reference.is_some_and(|reference| reference.built.starts_quickly())
    }

    pub fn judge_reference(&self, worker: &mut Worker, case: &Case) -> Option<CaseResult> {
        let solution = self.with_limits(self.reference.as_ref()?, CandidateKind::Stored);
        Some(self.jury.judge(worker, &solution, case))
    }

    /// Solves the input and judges the suspect on it. Returns `None` if neither program fails.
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

    /// Gives the input an answer, if it needs one and has none. The inner error is a failure of the
    /// reference, and the outer one a failure of the judge.
    pub fn solve(
        &self,
        worker: &mut Worker,
        mut candidate: Candidate,
    ) -> Result<Result<Solved, Box<Counterexample>>> {
        let case = &mut candidate.case;
        let mut answered = None;
        if case.answer.is_none() && self.jury.problem.takes_answers() {
            if let Some(reference) = &self.reference
                && candidate.kind != CandidateKind::Unanswered
            {
                let solution = self.with_limits(reference, candidate.kind);
                match self.jury.answer(worker, &solution, case) {
                    Ok(run) => case.answer = Some(answered.insert(run).file.path.clone()),
                    Err(result) => {
                        let fault = Fault::Reference(reference.name.clone());
                        return Ok(Err(Box::new(self.counterexample(case, *result, fault)?)));
                    }
                }
            } else if let Some(blank) = &self.blank_answer {
                case.answer = Some(blank.path.clone());
            }
        }
        Ok(Ok(Solved {
            candidate,
            answered,
        }))
    }

    /// Runs the suspect. Returns `None` if it does as well as can be asked.
    pub fn judge(
        &self,
        worker: &mut Worker,
        suspect: &Built,
        solved: &Solved,
    ) -> Result<Option<Counterexample>> {
        Ok(self.measure(worker, suspect, solved)?.failure)
    }

    /// The same, with what the run took.
    pub fn measure(
        &self,
        worker: &mut Worker,
        suspect: &Built,
        solved: &Solved,
    ) -> Result<SuspectRun> {
        let Candidate { case, kind, .. } = &solved.candidate;
        let time_limit = match kind {
            CandidateKind::Screening => self.time_limit.min(SCREENING_TIME),
            _ => self.time_limit,
        };
        let solution = BuiltSolution::new(self.jury.problem, suspect, time_limit);
        let result = self.jury.judge(worker, &solution, case);
        Ok(SuspectRun {
            cpu_ms: result.cpu_ms.unwrap_or(0.0),
            memory_kib: result.memory_kib.unwrap_or(0),
            is_checked: result.verdict != Verdict::Ran,
            failure: self.failure(worker, solved, result)?,
        })
    }

    /// The failure that a suspect's result shows, if it shows one.
    fn failure(
        &self,
        worker: &mut Worker,
        solved: &Solved,
        result: CaseResult,
    ) -> Result<Option<Counterexample>> {
        let Candidate { case, kind, .. } = &solved.candidate;
        if self.aim.is_some_and(|aim| aim.passes_over(result.verdict)) {
            if result.verdict.is_failure() && *kind != CandidateKind::Screening {
                self.other_failure.get_or_init(|| result.verdict);
            }
            return Ok(None);
        }
        if self.is_flawless(case, &result) {
            return Ok(None);
        }
        if let (Some(usual), Some(answer)) = (&self.usual_answers, solved.start_of_answer())
            && !usual.includes(&answer)
        {
            return Ok(None);
        }

        // If the reference has not run on this input, as in an interactive problem, it runs now to
        // show that the input can be solved, and how well. A failure on a stored case needs no such
        // proof, and a failed screening is judged again anyway.
        let is_conclusive = *kind == CandidateKind::Unanswered
            || (result.verdict.is_failure()
                && matches!(kind, CandidateKind::Stored | CandidateKind::Screening));
        let late_run;
        let mut reference_result = solved.answered.as_ref().map(|run| &run.result);
        if reference_result.is_none()
            && !is_conclusive
            && let Some(reference) = &self.reference
        {
            let solution = self.with_limits(reference, *kind);
            late_run = self.jury.judge(worker, &solution, case);
            if late_run.verdict.is_failure() {
                let fault = Fault::Reference(reference.name.clone());
                return self.counterexample(case, late_run, fault).map(Some);
            }
            reference_result = Some(&late_run);
        }
        let Some(fault) = self.fault(case, &result, reference_result) else {
            return Ok(None);
        };
        let found = self.counterexample(case, result, fault)?;
        if self.passes_over_doubtful && self.promises.may_explain(&found) {
            return Ok(None);
        }
        Ok(Some(found))
    }

    /// What is wrong with a suspect's result, given the reference's on the same input.
    fn fault(
        &self,
        case: &Case,
        result: &CaseResult,
        reference: Option<&CaseResult>,
    ) -> Option<Fault> {
        if reference.is_some_and(|reference| self.lacks_margin(result.verdict, reference)) {
            return None;
        }
        if result.verdict.is_failure() {
            return Some(Fault::Verdict);
        }
        let attainable = match reference {
            Some(reference) => reference.score?,
            // A checker may give the points of whichever group the input fits.
            None if self.is_full_score_of_some_group(result) => return None,
            None => case.rules.worth.most()?,
        };
        let is_worse = self.scores_worse(result, attainable);
        is_worse.then_some(Fault::Score(attainable))
    }

    /// Whether the suspect exceeded a limit that the reference came too near for it to count.
    fn lacks_margin(&self, verdict: Verdict, reference: &CaseResult) -> bool {
        let is_near = match verdict {
            Verdict::TimeLimit => reference.cpu_ms.unwrap_or(0.0) > millis(self.time_limit) / 2.0,
            Verdict::MemoryLimit => {
                reference.memory_kib.unwrap_or(0) * 1024 > self.jury.problem.memory_limit() / 2
            }
            _ => false,
        };
        is_near && self.limit_policy == LimitPolicy::WithMargin
    }

    fn is_full_score_of_some_group(&self, result: &CaseResult) -> bool {
        let mut worths = self.jury.problem.description().worths().into_iter();
        worths.any(|worth| worth.accepted > 0.0 && result.score == worth.most())
    }

    /// Whether the result is accepted, with the case's full score if it has a score, or is a run
    /// that ended well and has nothing to be checked by.
    fn is_flawless(&self, case: &Case, result: &CaseResult) -> bool {
        if result.verdict == Verdict::Ran {
            return true;
        }
        let has_full_score = match case.rules.worth.most() {
            Some(full) => !self.scores_worse(result, full),
            None => result.score.is_none(),
        };
        !result.verdict.is_failure() && has_full_score
    }

    pub fn scores_worse(&self, result: &CaseResult, other: f64) -> bool {
        match (self.jury.problem.objective(), result.score) {
            (Some(objective), Some(score)) => objective.is_worse(score, other),
            _ => false,
        }
    }

    fn with_limits<'r>(&self, reference: &'r Reference, kind: CandidateKind) -> BuiltSolution<'r> {
        let mut solution = reference.as_solution(self.jury.problem);
        let usual = solution.limits.cpu;
        solution.limits.cpu = match kind {
            CandidateKind::Required | CandidateKind::Unanswered => usual,
            CandidateKind::Large => self.large_input_time(),
            CandidateKind::Optional | CandidateKind::Stored => {
                usual.min(self.time_limit * OPTIONAL_INPUT_FACTOR)
            }
            CandidateKind::Screening => SCREENING_TIME,
        };
        solution
    }

    fn counterexample(
        &self,
        case: &Case,
        result: CaseResult,
        fault: Fault,
    ) -> Result<Counterexample> {
        let answer = case.answer.as_ref().map(|path| fs::read(path).at(path));
        let answer = answer.transpose()?;
        Ok(Counterexample {
            input: fs::read(&case.input).at(&case.input)?,
            answer,
            result,
            fault,
        })
    }
}
