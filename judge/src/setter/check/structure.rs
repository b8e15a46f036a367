//! Whether the cases lie where they count.

use judge_base::model::text::listed;
use judge_base::model::units::show_number;
use judge_base::model::{Code, Finding, Id, Problem, SCORE_PRECISION, Scoring, Subtasks};
use judge_engine::Membership;

const USUAL_TOTAL: f64 = 100.0;

/// Packages have their own rules for this, which their readers check.
pub fn structure(problem: &Problem, membership: &Membership) -> Vec<Finding> {
    if problem.authoring().testdata.is_none() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    let ids = || problem.cases().iter().map(|case| &case.id);
    let is_sample = |id: &Id| id.starts_with("sample");
    if !ids().any(is_sample) {
        findings.push(Code::SamplesMissing.says("there are no samples: no case lies in sample/"));
    }
    if let Scoring::Subtasks(declared) = &problem.description().scoring {
        let subtasks = Subtasks::new(declared);
        let astray: Vec<_> = ids()
            .enumerate()
            .filter(|(index, id)| {
                !is_sample(id)
                    && !subtasks.counts(id)
                    && !membership
                        .shared_cases
                        .values()
                        .any(|shared_cases| shared_cases.contains(index))
            })
            .map(|(_, id)| id)
            .collect();
        if !astray.is_empty() {
            let message = format!("in no group, and so worth nothing: {}", listed(&astray));
            findings.push(Code::CaseInNoGroup.about_all(&astray, message));
        }
        let total: f64 = declared.iter().map(|subtask| subtask.points).sum();
        if (total - USUAL_TOTAL).abs() > SCORE_PRECISION {
            let total = show_number(total, 6);
            findings.push(Code::PointsTotalUnusual.says(format!(
                "the groups add up to {total} points, not {USUAL_TOTAL}"
            )));
        }
    }
    findings
}
