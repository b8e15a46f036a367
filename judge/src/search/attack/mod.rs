//! `judge stress` without a file: *attacks* every solution of a problem.
//!
//! All are first judged on the cases, as `judge run` would. One that need not fail is then searched
//! for a failure. For one that should fail and is let through, `lacks` says which failures the cases
//! lack, each is searched for, and `save` stores what is found. Each search is a [`StressJob`].

mod lacks;
mod result;
mod save;

pub use result::{AttackOutcome, AttackResult, AttackedSolution, CaseSearch, Saved};

use std::time::Duration;

use judge_base::model::{
    Error, Id, Problem, ProblemResult, Program, Result, Solution, SolutionResult, Subtask, Verdict,
};
use judge_engine::{Assignment, Cases, JudgingSettings, Session, Silent};

use super::numbered_cases::check_save_name;
use super::oracle::{Aim, Fault};
use super::stress::{StressJob, StressResult};
use super::{ShowProgress, subtask_for};
use crate::setter::TOO_SLOW_MARGIN;
use lacks::LackingFailure;

pub struct Attack<'a> {
    pub session: &'a Session,
    /// Makes the search for one solution, as the flags describe it.
    pub job_for: &'a dyn Fn(&Problem, &Program) -> Result<StressJob>,
    /// Loads the problem again, with the cases that have been stored since.
    pub reload: &'a mut dyn FnMut() -> Result<Problem>,
    pub group: Option<&'a str>,
    pub save_as: Option<&'a str>,
    pub progress: ShowProgress<'a>,
    /// Is given each solution as soon as its turn is over.
    pub show: &'a mut dyn FnMut(&AttackedSolution) -> Result<()>,
}

struct AttackRun<'a> {
    attack: Attack<'a>,
    /// The problem as it was at the start, and as it is since a case was last stored.
    original: &'a Problem,
    reloaded: Option<Problem>,
    /// The limit by which the cases were last judged. New cases may raise an inferred one.
    time_limit: Duration,
    saved: Vec<Id>,
}

impl<'a> Attack<'a> {
    pub fn run(self, problem: &'a Problem) -> Result<AttackResult> {
        if problem.chosen_solutions().next().is_none() {
            let error = Error::at(&problem.origin().path, "there are no solutions to attack");
            return Err(error.remedy("name a source file, or add one to the solutions folder"));
        }
        let group = subtask_for(problem, self.group, None)?;
        if let Some(name) = self.save_as {
            let subtask = group.or(save::usual_subtask(problem, self.save_as));
            check_save_name(problem, &save::name_within(problem, name, subtask), subtask)?;
        }
        let run = AttackRun {
            attack: self,
            original: problem,
            reloaded: None,
            time_limit: Duration::ZERO,
            saved: Vec::new(),
        };
        run.run()
    }
}

impl AttackRun<'_> {
    fn run(mut self) -> Result<AttackResult> {
        let (session, problem) = (self.attack.session, self.original);
        let solutions = Vec::from_iter(problem.chosen_solutions());
        let mut turns = Vec::from_iter(solutions.iter().zip(self.judge(&solutions)?));
        // A wrong reference would spoil every other search, so it comes first.
        turns.sort_by_key(|(it, _)| {
            (
                !problem.is_reference(&it.program),
                !it.expectation.is_right(),
            )
        });

        let mut result = AttackResult::default();
        for (solution, mut judged) in turns {
            let outcome = self.take_turn(solution, &mut judged);
            if session.is_cancelled() {
                break;
            }
            let outcome = match outcome {
                Ok(outcome) => outcome,
                // An error that comes twice is the problem's, and would come for every solution.
                Err(error) if result.solutions.iter().any(|it| has_error(it, &error)) => {
                    return Err(Error::new("the other solutions were not searched"));
                }
                Err(error) => AttackOutcome::Error(error),
            };
            let attacked = AttackedSolution { judged, outcome };
            (self.attack.show)(&attacked)?;
            result.solutions.push(attacked);
        }
        if !self.saved.is_empty() && !session.is_cancelled() {
            self.judge_on_new_cases(&solutions, &mut result)?;
        }
        result.was_interrupted = session.is_cancelled();
        result.saved = self.saved;
        Ok(result)
    }

    /// A case that was stored for one solution may catch another, even in a way that it should not.
    fn judge_on_new_cases(&mut self, all: &[&Solution], result: &mut AttackResult) -> Result<()> {
        for judged in self.judge(all)? {
            let mut attacked = result.solutions.iter_mut();
            if let Some(earlier) = attacked.find(|it| it.judged.id == judged.id) {
                if earlier.judged.as_expected == Some(true) && judged.as_expected == Some(false) {
                    result.upset.push(judged.clone());
                }
                earlier.judged = judged;
            }
        }
        Ok(())
    }

    fn problem(&self) -> &Problem {
        self.reloaded.as_ref().unwrap_or(self.original)
    }

    /// Judges the solutions on all the cases that the problem has now. After an interruption there
    /// are no results.
    fn judge(&mut self, solutions: &[&Solution]) -> Result<Vec<SolutionResult>> {
        let (session, problem) = (self.attack.session, self.problem());
        (self.attack.progress)("judging on the cases");
        // Only the problem's own copy of a solution has rules that cover the new cases.
        let own = |solution: &&Solution| problem.solutions().iter().find(|it| it.id == solution.id);
        let assignment = Assignment {
            problem,
            solutions: solutions.iter().filter_map(own).collect(),
            cases: Cases::Own((0..problem.cases().len()).collect()),
            time_limit: session.time_limit(problem),
        };
        let mut settings = JudgingSettings::default();
        settings.stopping.first_case = self.saved.last().map(Id::to_string);
        let mut judgement = judge_engine::judge(session, &[assignment], &settings, &mut Silent);
        if session.is_cancelled() {
            return Ok(Vec::new());
        }
        if let Some(error) = judgement.errors.into_iter().next() {
            return Err(error);
        }
        let mut warnings = judgement.warnings.into_iter();
        if let Some(warning) = warnings.find(|it| it.fails_run(false)) {
            return Err(warning.into_error());
        }
        let ProblemResult {
            time_limit_ms,
            solutions,
            ..
        } = judgement.problems.remove(0);
        self.time_limit = Duration::from_millis(time_limit_ms);
        Ok(solutions)
    }

    fn judge_again(&mut self, solution: &Solution, judged: &mut SolutionResult) -> Result<()> {
        if let Some(again) = self.judge(&[solution])?.pop() {
            *judged = again;
        }
        Ok(())
    }

    fn take_turn(
        &mut self,
        solution: &Solution,
        judged: &mut SolutionResult,
    ) -> Result<AttackOutcome> {
        let expectation = &solution.expectation;
        let Some(is_as_expected) = judged.as_expected else {
            return Ok(AttackOutcome::Skipped);
        };
        if !is_as_expected {
            if self.lacking_failures(solution, judged).is_empty() {
                return Ok(AttackOutcome::Unexpected);
            }
            return self
                .seek_cases(solution, judged)
                .map(AttackOutcome::LetThrough);
        }
        let forbidden = lacks::forbidden(expectation);
        if !expectation.is_right() {
            if expectation.should_fail() || expectation.states_score() {
                return Ok(AttackOutcome::Caught);
            }
            if forbidden.is_empty() || judged.verdict == Verdict::CompileError {
                return Ok(AttackOutcome::Unconstrained);
            }
        }
        let aim = Aim {
            verdicts: forbidden,
            time_limit: self.time_limit,
            is_for_case: false,
        };
        let job = (self.attack.job_for)(self.problem(), &solution.program)?;
        let result = self.search(solution, job, aim)?;
        Ok(AttackOutcome::Searched(Box::new(result)))
    }

    fn lacking_failures(
        &self,
        solution: &Solution,
        judged: &SolutionResult,
    ) -> Vec<LackingFailure> {
        let subtasks = self.problem().subtasks().declared;
        lacks::lacking_failures(&solution.expectation, judged, subtasks)
    }

    /// Searches for each failure that the cases lack, until they catch the solution.
    fn seek_cases(
        &mut self,
        solution: &Solution,
        judged: &mut SolutionResult,
    ) -> Result<Vec<CaseSearch>> {
        if !self.saved.is_empty() {
            self.judge_again(solution, judged)?;
        }
        let group = subtask_for(self.original, self.attack.group, None)?;
        let usual = group.or(save::usual_subtask(self.original, self.attack.save_as));
        let name_of = |subtask: Option<&Subtask>| subtask.map(|it| it.name.value.clone());
        let mut searches: Vec<CaseSearch> = Vec::new();
        while judged.as_expected == Some(false) && !self.attack.session.is_cancelled() {
            let mut lacking = self.lacking_failures(solution, judged);
            for failure in &mut lacking {
                failure.subtask = failure.subtask.take().or(name_of(usual));
            }
            lacking.retain(|failure| {
                (group.is_none() || failure.subtask == name_of(group))
                    && searches.iter().all(|search| search.sought != *failure)
            });
            let Some(sought) = lacking.into_iter().next() else {
                break;
            };
            let search = self.seek_case(solution, sought)?;
            let is_found = search.result.failure.is_some();
            searches.push(search);
            if let Some(Saved::As(id)) = searches.last().map(|search| &search.saved) {
                self.saved.push(id.clone());
                self.reloaded = Some((self.attack.reload)()?);
                self.judge_again(solution, judged)?;
            } else if is_found {
                // The input was not stored, so nothing shows what would still be lacking with it.
                break;
            }
        }
        Ok(searches)
    }

    fn seek_case(&self, solution: &Solution, sought: LackingFailure) -> Result<CaseSearch> {
        let (session, problem) = (self.attack.session, self.problem());
        let subtask = subtask_for(problem, sought.subtask.as_deref(), None)?;
        let mut job = (self.attack.job_for)(problem, &solution.program)?;
        job.subtask = subtask.cloned();
        let is_users_source = job.format.is_some() || job.generator.is_some();
        let mut aim = Aim {
            verdicts: sought.verdicts,
            time_limit: self.time_limit,
            is_for_case: true,
        };
        if sought.verdicts.contains(Verdict::TimeLimit) {
            // A timeout is stored only if it is long enough for `check` to call the limit safe.
            aim.time_limit = self.time_limit.mul_f64(TOO_SLOW_MARGIN);
        }
        let mut result = self.search(solution, job, aim)?;
        result.time_limit = self.time_limit;

        let mut saved = Saved::No;
        if let (Some(name), Some(failure)) = (self.attack.save_as, &result.failure)
            && failure.counterexample.blames_suspect()
            && !session.is_cancelled()
        {
            let name = save::name_within(problem, name, subtask);
            saved = match save::doubt(session, problem, &result, subtask, is_users_source) {
                Some(doubt) => Saved::Refused(doubt),
                None => save::store(session, problem, &name, &result, &failure.counterexample)
                    .map_or_else(Saved::Failed, Saved::As),
            };
        }
        Ok(CaseSearch {
            sought,
            result,
            saved,
        })
    }

    fn search(&self, solution: &Solution, mut job: StressJob, aim: Aim) -> Result<StressResult> {
        job.suspect = solution.program.clone();
        job.aim = Some(aim);
        let (show, id) = (self.attack.progress, &solution.id);
        let progress = |text: &str| show(&format!("{id}: {text}"));
        let is_own_reference = job.against.is_none() && self.problem().is_reference(&job.suspect);
        let mut result = job.run(self.attack.session, self.problem(), &progress, &|_, _| ())?;
        // Under a checker the reference answers its own inputs, and so fails first in that role.
        if let Some(failure) = &mut result.failure
            && is_own_reference
            && failure.counterexample.blames_reference()
        {
            failure.counterexample.fault = Fault::Verdict;
        }
        Ok(result)
    }
}

fn has_error(attacked: &AttackedSolution, error: &Error) -> bool {
    matches!(&attacked.outcome, AttackOutcome::Error(own) if own == error)
}
