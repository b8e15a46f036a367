//! The proof of an export: it is imported, built and judged by its target's rules, and each
//! solution's results must agree with those on the original.
//!
//! The `layouts` crate does the importing. `harness` stands in for the target around the adapter.

mod harness;

use std::path::Path;
use std::sync::Arc;

use super::validators::invalid_cases;
use judge_base::cache::Cache;
use judge_base::model::paths::without_folder;
use judge_base::model::text::count;
use judge_base::model::units::show_number;
use judge_base::model::{
    Case, CaseResult, CaseSpec, Code, Error, Faults, Finding, Problem, ProblemResult, Program,
    Result, RunResult, SCORE_PRECISION, SolutionResult, Verdict,
};
use judge_base::sys::{SYSTEM, System};
use judge_engine::{
    JudgingSettings, Jury, Output, RunExtent, RunScope, Session, Silent, Validation,
};
use judge_layouts::export::{CaseOrigins, ExportTarget};
use judge_layouts::{Loader, import_export};

/// Judges every solution on as many cases as is cheap. Returns the problem's results, and the rest
/// of the run, which holds the errors and warnings.
pub fn judge_all(session: &Session, problem: &Problem) -> (ProblemResult, RunResult) {
    let (mut settings, mut run) = (JudgingSettings::default(), RunResult::default());
    settings.stopping.extent = RunExtent::WhileCheap;
    let problems = std::slice::from_ref(problem);
    // The first stage of an export has compared the cases with the lock.
    let scope = RunScope {
        trusts_generated: true,
        ..RunScope::default()
    };
    judge_engine::run(session, problems, &scope, &settings, &mut run, &mut Silent);
    if !run.complete {
        run.errors.push(Error::new("interrupted"));
    }
    (run.problems.pop().unwrap_or_default(), run)
}

/// What an export is compared with.
pub struct Proof<'a> {
    pub original: &'a Problem,
    /// For the id of each exported case, the index of the original's case that it is a copy of.
    pub origins: &'a CaseOrigins,
    /// Each solution's id in the export, with its result on the original.
    pub solutions: &'a [(String, &'a SolutionResult)],
    pub target: ExportTarget,
    pub has_adapter: bool,
    /// Whether the checker says what each accepted output earns.
    pub gives_scores: bool,
}

impl Proof<'_> {
    /// Judges the export in `folder`. The findings say that it is proved, or how it differs.
    pub fn findings(
        &self,
        session: &Session,
        cache: Arc<Cache>,
        folder: &Path,
    ) -> Result<Vec<Finding>, Faults> {
        let unjudgeable = |fault: &Error| {
            let cause = without_folder(&fault.to_string(), folder);
            Code::ExportDiffers.says(format!("the export cannot be judged: {cause}"))
        };
        let mut export = match import_export(&mut Loader::new(cache.clone()), folder, &self.target)
        {
            Ok(export) => export,
            Err(faults) => return Ok(faults.iter().map(unjudgeable).collect()),
        };
        let tools = export.task().tools().map(|tool| &tool.program);
        let solutions = export.chosen_solutions().map(|solution| &solution.program);
        if tools.chain(solutions).any(lacks_shell_for) {
            return Ok(vec![unproved_on_windows("the export was not judged")]);
        }

        // The session is told of the original too, so that solutions cannot read its test data.
        let session = &Session::new(cache, [&export, self.original], session.options.clone())?;
        let harness = session.scratch.folder("harness");
        if self.has_adapter {
            let (target, place) = (&self.target, &harness.path);
            export = match harness::around(session, &export, target, self.gives_scores, place) {
                Ok(export) => export,
                Err(faults) => return Ok(faults.iter().map(unjudgeable).collect()),
            };
        }
        let (result, run) = judge_all(session, &export);
        let mut validators = export.authoring().validators.iter();
        let can_validate = !validators.any(|validator| lacks_shell_for(&validator.tool.program));
        let mut findings = Vec::new();
        if can_validate {
            findings =
                invalid_inputs(session, &export).unwrap_or_else(|fault| vec![unjudgeable(&fault)]);
        }
        if session.is_cancelled() {
            return Err(Error::new("interrupted").into());
        }
        findings.extend(run.errors.iter().map(unjudgeable));

        if let Some(finding) = self.other_cases(&export) {
            findings.push(finding);
            return Ok(findings);
        }
        for (id, before) in self.solutions {
            if let Some(after) = result.solutions.iter().find(|after| after.id == *id) {
                findings.extend(self.difference(before, after, result.time_limit_ms as f64));
            } else {
                let message = format!("{} is not found in the export", before.id);
                findings.push(Code::ExportDiffers.about(&before.id, message));
            }
        }
        if findings.is_empty() && self.target.checks_failed_runs {
            findings.extend(failure_on_missing_output(session, &export, &result)?);
        }
        if findings.is_empty() {
            findings.push(self.proved());
        }
        if !can_validate {
            findings.push(unproved_on_windows("its input validators were not run"));
        }
        Ok(findings)
    }

    /// A finding if the target would not read just the cases that were written.
    fn other_cases(&self, export: &Problem) -> Option<Finding> {
        let cases = export.cases();
        let all_were_written = cases.iter().all(|case| self.origins.contains_key(&case.id));
        if all_were_written && cases.len() == self.origins.len() {
            return None;
        }
        let (written, read) = (count(self.origins.len(), "case"), cases.len());
        Some(Code::ExportDiffers.says(format!("{written} were written, and {read} read back")))
    }

    fn proved(&self) -> Finding {
        let solutions = count(self.solutions.len(), "solution");
        let cases = count(self.original.cases().len(), "case");
        let rules = self.target.title;
        Code::ExportProved.says(format!(
            "{solutions} judged alike on the export's {cases}, by the rules of {rules}\n\
             not tried: the real system, with its own compilers, sandbox and speed"
        ))
    }

    /// The first way in which a solution's result on the export differs from that on the original.
    fn difference(
        &self,
        before: &SolutionResult,
        after: &SolutionResult,
        limit_ms: f64,
    ) -> Option<Finding> {
        let id = &before.id;
        let differs = |here: String, there: String| {
            let details = &after.message;
            let message = format!("{id} gets {here} here, and {there} in the export\n{details}");
            Code::ExportDiffers.about(id, message)
        };
        let verdicts_differ = || differs(before.verdict.to_string(), after.verdict.to_string());
        if matches!(after.verdict, Verdict::CompileError | Verdict::Skipped) {
            return Some(verdicts_differ());
        }
        for exported in &after.cases {
            let original = &before.cases[self.origins[exported.id.as_str()]];
            if !self.cases_agree(original, exported, limit_ms) {
                let here = format!("{} on {}", original.verdict, original.id);
                let finding = differs(here, exported.verdict.to_string());
                return Some(finding.with_run(exported.clone()));
            }
        }
        // Every case agrees, but one near the time limit may still have changed the whole result.
        if let Some(here) = before.score {
            let there = after.score.unwrap_or(0.0);
            if (here - there).abs() > SCORE_PRECISION {
                let here = format!("{} points", show_number(here, 6));
                return Some(differs(here, show_number(there, 6)));
            }
        } else if before.verdict.is_failure() != after.verdict.is_failure()
            || after.has_judge_error()
        {
            return Some(verdicts_differ());
        }
        None
    }

    /// Whether two runs on one case count as judged alike. A run near the time limit may fall on
    /// either side of it; if that changes the solution's result, the proof still fails on that.
    fn cases_agree(&self, original: &CaseResult, exported: &CaseResult, limit_ms: f64) -> bool {
        let is_near_limit = |case: &CaseResult| case.cpu_ms.is_some_and(|ms| ms * 2.0 >= limit_ms);
        let is_interactive = self.original.task().interactor().is_some();
        let has_output_limit = self.target.states_output_limit(is_interactive);
        match (original.verdict, exported.verdict) {
            (_, Verdict::JudgeError) => false,
            (Verdict::Skipped, _) | (_, Verdict::Skipped) => true,
            (Verdict::OutputLimit, there) if !has_output_limit => there.is_failure(),
            (here, there) if here == there => true,
            (Verdict::TimeLimit, _) => is_near_limit(exported),
            (_, Verdict::TimeLimit) => is_near_limit(original),
            _ => false,
        }
    }
}

/// Whether the program has shell scripts that this system cannot run.
fn lacks_shell_for(program: &Program) -> bool {
    let has_script = |name: &str| program.path.join(name).is_file();
    SYSTEM == System::Windows && (has_script("build") || has_script("run"))
}

fn unproved_on_windows(what: &str) -> Finding {
    Code::ExportUnproved.says(format!(
        "{what}, since Windows cannot run the export's shell scripts; `judge check` of it on Linux \
         or macOS does that"
    ))
}

/// A finding for each input of the export that the export's own validators refuse.
fn invalid_inputs(session: &Session, export: &Problem) -> Result<Vec<Finding>> {
    let validation = Validation::new(session, export)?;
    let cases: Vec<_> = export.cases().iter().filter_map(CaseSpec::stored).collect();
    let finding = |(case, complaint): (&Case, String)| {
        let message = format!("the export's {} is invalid: {complaint}", case.id);
        Code::ExportDiffers.about(&case.id, message)
    };
    let invalid = invalid_cases(session, &validation, &cases, true)?;
    Ok(invalid.into_iter().map(finding).collect())
}

/// For a target that also checks what a failed run left: whether the checker breaks on the first
/// case on which a solution crashed or was stopped. An empty output stands for that run's.
fn failure_on_missing_output(
    session: &Session,
    export: &Problem,
    result: &ProblemResult,
) -> Result<Option<Finding>> {
    let was_not_checked =
        |case: &CaseResult| case.verdict.is_failure() && case.verdict != Verdict::WrongAnswer;
    let mut solutions = result.solutions.iter();
    let index = solutions.find_map(|solution| solution.cases.iter().position(was_not_checked));
    let case = index.and_then(|index| export.cases()[index].stored());
    let (Some(case), None) = (case, export.task().interactor()) else {
        return Ok(None);
    };
    let jury = Jury::new(session, export)?;
    let checked = jury.judge_output(&mut session.worker(), &case, &Output::default());
    if checked.verdict != Verdict::JudgeError {
        return Ok(None);
    }
    let message = format!(
        "the checker fails on an empty output, which it is given there after a run has crashed\n{}",
        checked.message
    );
    Ok(Some(Code::ExportDiffers.about(&case.id, message)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::publish::export::fixtures::problem;
    use Verdict::{
        Accepted, CompileError, JudgeError, OutputLimit, Skipped, TimeLimit, WrongAnswer,
    };
    use judge_base::model::Id;

    const LIMIT_MS: f64 = 1000.0;

    fn with_proof(states_output_limit: bool, test: impl FnOnce(Proof)) {
        let target = if states_output_limit {
            ExportTarget::KATTIS
        } else {
            ExportTarget::CMS
        };
        test(Proof {
            original: &problem(|_| {}),
            origins: &[(Id::new("1"), 0)].into(),
            solutions: &[],
            target,
            has_adapter: false,
            gives_scores: false,
        });
    }

    fn case(verdict: Verdict, cpu_ms: f64) -> CaseResult {
        CaseResult {
            verdict,
            cpu_ms: Some(cpu_ms),
            ..CaseResult::skipped("1")
        }
    }

    #[test]
    fn verdicts_on_a_case_must_match_except_near_a_limit() {
        for (here, there, cpu_ms, states_output_limit, expected) in [
            (Accepted, Accepted, 1.0, true, true),
            (Accepted, WrongAnswer, 900.0, true, false),
            (JudgeError, JudgeError, 1.0, true, false),
            (Skipped, JudgeError, 1.0, true, false),
            (Skipped, WrongAnswer, 1.0, true, true),
            (Accepted, Skipped, 1.0, true, true),
            (TimeLimit, Accepted, 500.0, true, true),
            (TimeLimit, Accepted, 499.0, true, false),
            (WrongAnswer, TimeLimit, 500.0, true, true),
            (WrongAnswer, TimeLimit, 499.0, true, false),
            (OutputLimit, WrongAnswer, 1.0, true, false),
            (OutputLimit, WrongAnswer, 1.0, false, true),
            (OutputLimit, Accepted, 1.0, false, false),
        ] {
            with_proof(states_output_limit, |proof| {
                let agree = proof.cases_agree(&case(here, cpu_ms), &case(there, cpu_ms), LIMIT_MS);
                assert_eq!(agree, expected, "{here} {there} {cpu_ms}");
            });
        }
    }

    #[test]
    fn the_whole_result_must_match_even_if_each_case_agrees() {
        let result = |verdict, score| SolutionResult {
            verdict,
            score,
            cases: vec![case(verdict, 900.0)],
            ..SolutionResult::default()
        };
        for (before, after, differs) in [
            (result(Accepted, None), result(Accepted, None), false),
            (result(Accepted, None), result(TimeLimit, None), true),
            (result(WrongAnswer, None), result(TimeLimit, None), false),
            (result(WrongAnswer, None), result(CompileError, None), true),
            (result(WrongAnswer, None), result(Skipped, None), true),
            (
                result(Accepted, Some(30.0)),
                result(Accepted, Some(30.000_000_1)),
                false,
            ),
            (
                result(Accepted, Some(30.0)),
                result(Accepted, Some(31.0)),
                true,
            ),
            (
                result(WrongAnswer, Some(0.0)),
                result(WrongAnswer, None),
                false,
            ),
        ] {
            with_proof(true, |proof| {
                let difference = proof.difference(&before, &after, LIMIT_MS);
                assert_eq!(difference.is_some(), differs, "{before:?} {after:?}");
            });
        }
    }
}
