//! One solution's way through the cases: which it needs, where it stops, and what it scores. It
//! asks for one result at a time, and so is pure, sequential code.

use super::stopping::{Extent, Setback, StoppingRule};
use crate::score::Tally;
use crate::score::groups::{self, Grade};
use judge_base::model::{
    CaseResult, Expectation, Grader, Group, Id, Member, Result, Rule, Verdict, Verdicts,
};

const KEPT_EVIDENCE: usize = 20;

/// Where results come from. `None` means that the work was cancelled.
pub trait Results {
    fn of_case(&mut self, index: usize) -> Option<CaseResult>;
    fn of_grader(&mut self, grader: &Grader, members: &[Grade]) -> Option<Result<Grade>>;
}

pub struct SolutionRun<'a> {
    /// Of all cases, by index.
    pub ids: &'a [&'a Id],
    /// The cases to judge.
    pub order: &'a [usize],
    pub groups: Option<&'a Group>,
    pub expectation: &'a Expectation,
    pub stopping: &'a StoppingRule,
    pub source: &'a mut dyn Results,
    pub tally: Tally,
}

/// The group's cases as it comes to them, with repeats.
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
    /// The cases in the order in which it asks for them if all pass.
    pub fn route(&self) -> Vec<usize> {
        let mut cases = Vec::from_iter(self.suspect());
        if let Some(root) = self.scored_groups() {
            list_cases(root, &mut cases);
        }
        cases.extend(self.order);
        let mut is_listed = vec![false; self.ids.len()];
        cases.retain(|case| !std::mem::replace(&mut is_listed[*case], true));
        cases
    }

    fn suspect(&self) -> Option<usize> {
        let first = self.order.first().copied();
        first.filter(|first| self.stopping.suspect.as_deref() == Some(self.ids[*first]))
    }

    /// Groups cannot be scored from some of the cases.
    fn scored_groups(&self) -> Option<&'a Group> {
        self.groups.filter(|_| self.order.len() == self.ids.len())
    }

    pub fn finish(mut self) -> Tally {
        self.tally.results = vec![None; self.ids.len()];
        self.tally.is_finished = self.go().is_some();
        self.tally
    }

    fn go(&mut self) -> Option<()> {
        let runs_all = self.stopping.extent == Extent::AllCases;
        if let Some(suspect) = self.suspect() {
            self.case(suspect)?;
            if self.tally.surprise.is_some() && !runs_all {
                return Some(());
            }
        }
        if let Some(root) = self.scored_groups() {
            self.tally.overall = Some(self.group(root)?);
        }
        // Beyond its score, a solution is only run in search of a failure that it must show.
        let only_searches = self.tally.overall.is_some() && !runs_all;
        let mut timeouts = 0;
        for &case in self.order {
            if only_searches && (self.tally.surprise.is_some() || self.has_shown_required()) {
                break;
            }
            let verdict = self.case(case)?.verdict;
            timeouts += usize::from(verdict == Verdict::TimeLimit);
            if verdict.is_failure()
                && self
                    .stopping
                    .stops_at(&self.setback(case, verdict, timeouts))
            {
                break;
            }
        }
        Some(())
    }

    fn setback(&self, case: usize, verdict: Verdict, timeouts: usize) -> Setback {
        let rules = &self.expectation.rules;
        // A rule about particular cases must still get to see them.
        let has_unseen_cases = |rule: &Rule| {
            let is_unseen =
                |case: &usize| self.tally.results[*case].is_none() && rule.covers(self.ids[*case]);
            rule.scope.is_some()
                && !rule.permitted.includes(Verdicts::ANY)
                && self.order.iter().any(is_unseen)
        };
        Setback {
            verdict,
            is_surprise: !self.expectation.permits(self.ids[case], verdict),
            has_surprised: self.tally.surprise.is_some(),
            timeouts,
            failures: self.tally.failures,
            must_fail: rules.iter().any(|rule| !rule.required.is_empty()),
            has_shown_all: self.has_shown_required() && !rules.iter().any(has_unseen_cases),
        }
    }

    fn has_shown_required(&self) -> bool {
        self.expectation
            .rules
            .iter()
            .all(|rule| self.tally.meets(rule))
    }

    fn case(&mut self, index: usize) -> Option<Grade> {
        let tally = &mut self.tally;
        if tally.results[index].is_none() {
            let mut result = self.source.of_case(index)?;
            if !self.expectation.permits(self.ids[index], result.verdict) {
                tally.surprise.get_or_insert(index);
            }
            let is_accepted = result.verdict == Verdict::Accepted;
            tally.failures += usize::from(!is_accepted);
            if is_accepted || tally.failures > KEPT_EVIDENCE && tally.surprise != Some(index) {
                result.evidence = None;
            }
            tally.results[index] = Some(result);
        }
        let result = tally.results[index].as_ref()?;
        Some(Grade {
            verdict: result.verdict,
            score: result.score.unwrap_or(0.0),
        })
    }

    fn group(&mut self, group: &Group) -> Option<Grade> {
        let grade = if self.passes_all(&group.requires)? {
            self.members(group)?
        } else {
            Grade::SKIPPED
        };
        self.tally.groups.push(grade.of(group));
        Some(grade)
    }

    fn passes_all(&mut self, cases: &[usize]) -> Option<bool> {
        let mut known = cases
            .iter()
            .filter_map(|case| self.tally.results[*case].as_ref());
        let mut passes = known.all(|result| result.verdict == Verdict::Accepted);
        for case in cases {
            passes = passes && self.case(*case)?.verdict == Verdict::Accepted;
        }
        Some(passes)
    }

    fn members(&mut self, group: &Group) -> Option<Grade> {
        let mut grades = Vec::new();
        for member in &group.members {
            let (grade, counts) = match member {
                Member::Case(case) => (self.case(*case)?, true),
                Member::Scaled(case, factor) => {
                    let grade = self.case(*case)?;
                    (
                        Grade {
                            score: grade.score * factor,
                            ..grade
                        },
                        true,
                    )
                }
                Member::Group(inner) => (self.group(inner)?, !inner.uncounted),
            };
            if grade.verdict == Verdict::JudgeError {
                return Some(grade);
            }
            if self.stopping.at_first_surprise && self.tally.surprise.is_some() {
                return None;
            }
            let stops = group.stop_on_failure && grade.verdict != Verdict::Accepted;
            if counts || stops {
                grades.push(grade);
            }
            if stops {
                break;
            }
        }
        match &group.grader {
            Some(grader) if !grades.is_empty() => Some(
                self.source
                    .of_grader(grader, &grades)?
                    .unwrap_or_else(|error| {
                        self.tally.judge_error = Some(error.to_string());
                        Grade {
                            verdict: Verdict::JudgeError,
                            score: 0.0,
                        }
                    }),
            ),
            _ => Some(groups::combine(group, &grades)),
        }
    }
}
