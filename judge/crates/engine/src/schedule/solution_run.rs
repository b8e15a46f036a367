//! Decides which cases one solution needs, where it stops, and what its groups score.
//!
//! It asks for one result at a time, so this is pure, sequential code. Throughout the file, `None`
//! means that the run was cut short, by a cancellation or by `--fail-fast`.

use super::stopping::{AfterFailure, RunExtent, StoppingRule};
use crate::score::{Grade, RuleProgress, SolutionTally, combine, score_outside_range};
use judge_base::model::{CaseResult, Expectation, Group, GroupGrader, Id, Member, Result, Verdict};

/// Evidence is large, so only this many failures keep theirs, and the first unexpected one.
const FAILURES_WITH_EVIDENCE: usize = 20;

/// Where results come from: real runs, or a test's table.
pub trait ResultSource {
    fn of_case(&mut self, index: usize) -> Option<CaseResult>;
    fn of_grader(&mut self, grader: &GroupGrader, members: &[Grade]) -> Option<Result<Grade>>;
    /// The source sees each result as it will be reported, and may add to its evidence. The flag
    /// marks the first failure, and the first verdict that was not expected.
    fn settle(&mut self, _index: usize, _result: &mut CaseResult, _is_first_of_kind: bool) {}
}

pub struct SolutionRun<'a> {
    /// The ids of all cases, by index.
    pub ids: &'a [&'a Id],
    /// The indices of the cases to judge.
    pub order: &'a [usize],
    pub groups: Option<&'a Group>,
    pub expectation: &'a Expectation,
    pub stopping: &'a StoppingRule,
    pub source: &'a mut dyn ResultSource,
    pub tally: SolutionTally,
}

/// Adds the group's cases in the order in which grading it comes to them, with repeats.
fn list_cases(group: &Group, cases: &mut Vec<usize>) {
    cases.extend(&group.requires);
    for member in &group.members {
        match member {
            Member::Case(case) | Member::Scaled(case, _) => cases.push(*case),
            Member::Group(inner) => list_cases(inner, cases),
        }
    }
}

impl<'a> SolutionRun<'a> {
    /// The order in which [`Self::finish`] will ask for the cases, if they all pass.
    pub fn likely_order(&self) -> Vec<usize> {
        let mut cases = Vec::from_iter(self.first_case());
        if let Some(root) = self.scored_groups() {
            list_cases(root, &mut cases);
        }
        cases.extend(self.order);
        // Only the first mention of each case is kept.
        let mut is_listed = vec![false; self.ids.len()];
        cases.retain(|case| !std::mem::replace(&mut is_listed[*case], true));
        cases
    }

    /// The case that the stopping rule puts before all others, if there is one.
    fn first_case(&self) -> Option<usize> {
        let first = self.order.first().copied();
        first.filter(|first| self.stopping.goes_first(self.ids[*first]))
    }

    /// Groups are scored only if every case is to be judged.
    fn scored_groups(&self) -> Option<&'a Group> {
        let judges_every_case = self.order.len() == self.ids.len();
        if judges_every_case { self.groups } else { None }
    }

    pub fn finish(mut self) -> SolutionTally {
        self.tally.results = vec![None; self.ids.len()];
        for rule in &self.expectation.rules {
            let cases = self.order.iter().map(|case| self.ids[*case].as_str());
            self.tally.rules.push(RuleProgress::new(rule, cases));
        }
        self.tally.is_finished = self.run().is_some();
        self.tally
    }

    fn run(&mut self) -> Option<()> {
        let runs_all = self.stopping.extent == RunExtent::AllCases;
        if let Some(first) = self.first_case() {
            self.grade_case(first)?;
            if self.tally.has_unexpected() && !runs_all {
                return Some(());
            }
        }
        if let Some(root) = self.scored_groups() {
            self.tally.overall = Some(self.grade_group(root)?);
        }
        // Once the score is known, more cases are only run in search of a required verdict.
        let only_searches = self.tally.overall.is_some() && !runs_all;
        let mut timeouts = 0;
        for &case in self.order {
            if only_searches && (self.tally.has_unexpected() || self.has_shown_required()) {
                break;
            }
            let verdict = self.grade_case(case)?.verdict;
            if verdict == Verdict::TimeLimit {
                timeouts += 1;
            }
            if verdict.is_failure() && self.stops_after_failure(case, verdict, timeouts) {
                break;
            }
        }
        Some(())
    }

    fn stops_after_failure(&self, case: usize, verdict: Verdict, timeouts: usize) -> bool {
        let rules = &self.expectation.rules;
        // A rule that restricts the verdicts of particular cases must still get to see them.
        let has_unseen_cases = self.tally.rules.iter().any(RuleProgress::has_unseen_cases);
        self.stopping.stops(&AfterFailure {
            verdict,
            is_unexpected: !self.expectation.permits(self.ids[case], verdict),
            any_unexpected: self.tally.has_unexpected(),
            timeouts,
            failures: self.tally.failures,
            has_passed_any: self.tally.has_passed,
            must_fail: rules.iter().any(|rule| !rule.required.is_empty()),
            has_shown_all: self.has_shown_required() && !has_unseen_cases,
        })
    }

    fn has_shown_required(&self) -> bool {
        self.tally.rules.iter().all(RuleProgress::is_met)
    }

    /// Asks for the case's result, unless the tally already has it.
    fn grade_case(&mut self, index: usize) -> Option<Grade> {
        if self.tally.results[index].is_none() {
            let result = self.source.of_case(index)?;
            self.add_result(index, result);
        }
        let result = self.tally.results[index].as_ref()?;
        Some(Grade::new(result.verdict, result.score.unwrap_or(0.0)))
    }

    fn add_result(&mut self, index: usize, mut result: CaseResult) {
        let tally = &mut self.tally;
        if !self.expectation.permits(self.ids[index], result.verdict) {
            tally.first_unexpected.get_or_insert(index);
        }
        let is_first_unexpected = tally.first_unexpected == Some(index);
        let is_first_failure = result.verdict.is_failure() && !tally.has_failed;
        tally.has_failed |= is_first_failure;
        if result.verdict == Verdict::Accepted {
            tally.has_passed = true;
            result.evidence = None;
        } else {
            tally.failures += 1;
            if tally.failures > FAILURES_WITH_EVIDENCE && !is_first_unexpected {
                result.evidence = None;
            }
        }
        let is_first_of_kind = is_first_failure || is_first_unexpected;
        self.source.settle(index, &mut result, is_first_of_kind);
        for (progress, rule) in tally.rules.iter_mut().zip(&self.expectation.rules) {
            progress.add(rule, &result);
        }
        tally.results[index] = Some(result);
    }

    fn grade_group(&mut self, group: &Group) -> Option<Grade> {
        let mut grade = if self.passes_all(&group.requires)? {
            self.grade_members(group)?
        } else {
            Grade::SKIPPED
        };
        if let Some(fault) = score_outside_range(group, grade) {
            self.tally.grader_error = Some(fault);
            grade = Grade::new(Verdict::JudgeError, 0.0);
        }
        self.tally.groups.push(grade.result_of(group));
        Some(grade)
    }

    /// Runs no further case once one is known to fail.
    fn passes_all(&mut self, cases: &[usize]) -> Option<bool> {
        let mut known = cases.iter().flat_map(|case| &self.tally.results[*case]);
        if known.any(|result| result.verdict != Verdict::Accepted) {
            return Some(false);
        }
        for case in cases {
            if self.grade_case(*case)?.verdict != Verdict::Accepted {
                return Some(false);
            }
        }
        Some(true)
    }

    fn grade_members(&mut self, group: &Group) -> Option<Grade> {
        let mut grades = Vec::new();
        for member in &group.members {
            let grade = match member {
                Member::Case(case) => self.grade_case(*case)?,
                Member::Scaled(case, factor) => {
                    let grade = self.grade_case(*case)?;
                    Grade::new(grade.verdict, grade.score * factor)
                }
                Member::Group(inner) => self.grade_group(inner)?,
            };
            if grade.verdict == Verdict::JudgeError {
                return Some(grade);
            }
            if self.stopping.fail_fast && self.tally.has_unexpected() {
                return None;
            }
            // The failure that stops a group always counts, even that of an uncounted member.
            let stops_group = group.stop_on_failure && grade.verdict != Verdict::Accepted;
            let is_uncounted = matches!(member, Member::Group(inner) if inner.uncounted);
            if stops_group || !is_uncounted {
                grades.push(grade);
            }
            if stops_group {
                break;
            }
        }
        match &group.grader {
            Some(grader) if !grades.is_empty() => match self.source.of_grader(grader, &grades)? {
                Ok(grade) => Some(grade),
                Err(error) => {
                    self.tally.grader_error = Some(error.to_string());
                    Some(Grade::new(Verdict::JudgeError, 0.0))
                }
            },
            _ => Some(combine(group, &grades)),
        }
    }
}
