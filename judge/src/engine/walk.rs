//! One solution's way through the cases: which it needs, where it stops, and what it scores.

use std::sync::Arc;

use super::assess::{Findings, is_met};
use super::board::{Board, Job};
use super::grade::{self, Grade};
use super::verdict::tool_failure;
use super::{Settings, Worker};
use crate::exec::Exit;
use crate::model::text::shorten;
use crate::model::{
    CaseResult, Error, Expectation, Grader, Group, GroupResult, Member, Result, Verdict, Verdicts,
};

const KEPT_EVIDENCE: usize = 20;
const TOLERATED_TIMEOUTS: usize = 3;

pub struct Walk<'w, 's, 'a> {
    pub worker: &'w mut Worker<'s>,
    pub board: &'w Board<'a>,
    pub job: &'w Arc<Job<'a>>,
    pub expectation: &'w Expectation,
    pub settings: &'w Settings,
    /// The limit is only provisional, and so long that one timeout is enough.
    pub is_calibrating: bool,
    pub on_case: &'w dyn Fn(),
    pub found: Findings,
}

impl Walk<'_, '_, '_> {
    pub fn finish(mut self) -> Findings {
        self.found.cases = vec![None; self.job.prepared.cases.len()];
        self.found.is_finished = self.go().is_some();
        self.found
    }

    /// `None` if it was cancelled.
    fn go(&mut self) -> Option<()> {
        let (job, settings) = (self.job, self.settings);
        let problem = job.prepared.problem;
        if let Some(first) = job
            .order
            .first()
            .filter(|case| settings.suspect.as_ref() == Some(&problem.cases[**case].id))
            && !self.expectation.permits(*first, self.case(*first)?.verdict)
            && !settings.all
        {
            return Some(());
        }
        let tree = problem
            .grading
            .as_ref()
            .filter(|_| job.order.len() == problem.cases.len());
        if let Some(root) = tree {
            self.found.overall = Some(self.group(root)?);
        }
        let mut timeouts = 0;
        for case in job.order {
            // Beyond its score, a solution is only run in search of a failure that it must show.
            if tree.is_some()
                && !settings.all
                && (self.found.surprise.is_some() || self.has_shown_enough())
            {
                break;
            }
            let verdict = self.case(*case)?.verdict;
            timeouts += usize::from(verdict == Verdict::TimeLimit);
            if verdict.is_failure() && self.stops_at(*case, verdict, timeouts) {
                break;
            }
        }
        Some(())
    }

    fn stops_at(&self, case: usize, verdict: Verdict, timeouts: usize) -> bool {
        let is_surprise = !self.expectation.permits(case, verdict);
        let rules = &self.expectation.rules;
        if is_surprise && self.settings.fail_fast || self.is_calibrating && timeouts > 0 {
            return true;
        }
        if self.settings.all {
            return false;
        }
        if verdict == Verdict::JudgeError {
            return true;
        }
        // A rule about particular cases must still get to see them.
        let mut partial = rules
            .iter()
            .filter(|rule| rule.cases.is_some() && !rule.permitted.includes(Verdicts::ANY));
        let has_unseen = partial.any(|rule| {
            self.job
                .order
                .iter()
                .any(|case| rule.covers(*case) && self.found.cases[*case].is_none())
        });
        if rules.iter().all(|rule| rule.required.is_empty()) {
            let is_decided =
                self.found.surprise.is_some() || self.has_shown_enough() && !has_unseen;
            return timeouts >= TOLERATED_TIMEOUTS && is_decided;
        }
        let wants_more = self.settings.seek_second_failure && self.found.failures < 2;
        is_surprise || self.has_shown_enough() && !has_unseen && !wants_more
    }

    fn has_shown_enough(&self) -> bool {
        self.expectation
            .rules
            .iter()
            .all(|rule| is_met(rule, &self.found.cases))
    }

    fn case(&mut self, index: usize) -> Option<Grade> {
        if self.found.cases[index].is_none() {
            let judged = self.board.result(self.worker, self.job, index)?;
            let case = &self.job.prepared.cases[index];
            let mut result = CaseResult {
                id: case.id.clone(),
                ..judged.result
            };
            grade::score_case(&mut result, judged.award, case.worth);
            let found = &mut self.found;
            if !self.expectation.permits(index, result.verdict) {
                found.surprise.get_or_insert(index);
            }
            found.failures += usize::from(result.verdict != Verdict::Accepted);
            if result.verdict == Verdict::Accepted
                || found.failures > KEPT_EVIDENCE && found.surprise != Some(index)
            {
                result.evidence = None;
            }
            found.cases[index] = Some(result);
            (self.on_case)();
        }
        let result = self.found.cases[index].as_ref()?;
        Some(Grade {
            verdict: result.verdict,
            score: result.score.unwrap_or(0.0),
        })
    }

    fn group(&mut self, group: &Group) -> Option<Grade> {
        let grade = match self.passes_all(&group.requires)? {
            true => self.members(group)?,
            false => Grade {
                verdict: Verdict::Skipped,
                score: 0.0,
            },
        };
        self.found.groups.push(GroupResult {
            id: group.id.clone(),
            verdict: grade.verdict,
            score: grade::rounded(grade.score),
            max_score: group.max_score,
        });
        Some(grade)
    }

    fn passes_all(&mut self, cases: &[usize]) -> Option<bool> {
        let mut known = cases
            .iter()
            .filter_map(|case| self.found.cases[*case].as_ref());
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
                Member::Group(inner) => (self.group(inner)?, !inner.uncounted),
            };
            if grade.verdict == Verdict::JudgeError {
                return Some(grade);
            }
            if self.settings.fail_fast && self.found.surprise.is_some() {
                return None;
            }
            let stops = group.stop_on_failure && grade.verdict != Verdict::Accepted;
            grades.extend((counts || stops).then_some(grade));
            if stops {
                break;
            }
        }
        let Some(grader) = group.grader.as_ref().filter(|_| !grades.is_empty()) else {
            return Some(grade::combine(group, &grades));
        };
        let graded = self.run_grader(grader, &grades).unwrap_or_else(|error| {
            self.found.judge_error = Some(error.to_string());
            Grade {
                verdict: Verdict::JudgeError,
                score: 0.0,
            }
        });
        Some(graded).filter(|_| !(self.job.is_cancelled)())
    }

    fn run_grader(&mut self, grader: &Grader, grades: &[Grade]) -> Result<Grade> {
        let (prepared, source) = (self.job.prepared, grader.program.path.as_path());
        let input = self
            .worker
            .stash("grades", grade::grader_input(grades).as_bytes())?;
        let (run, output) = self.worker.run_tool(
            prepared.problem,
            &prepared.graders[source],
            &grader.args,
            Some(&input),
        )?;
        if run.outcome.exit != Exit::Code(0) {
            return Err(Error::at(
                source,
                format!(
                    "the grader {}\n{}",
                    tool_failure(&run.outcome),
                    shorten(&run.stderr, 1000)
                ),
            ));
        }
        let text = String::from_utf8_lossy(&output.bytes(200).map_err(Error::new)?).into_owned();
        grade::parse_grader_output(&text).ok_or_else(|| {
            Error::at(
                source,
                format!(
                    "the grader printed `{}`, not a verdict and a score",
                    text.trim()
                ),
            )
        })
    }
}
