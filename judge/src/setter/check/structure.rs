//! Checks that there are samples, that every secret case counts in a subtask, and that the points
//! add up to 100.

use super::CheckContext;
use judge_base::model::text::listed;
use judge_base::model::units::show_number;
use judge_base::model::{Code, Finding, Id, Result, SAMPLES, SCORE_PRECISION, Scoring, Subtasks};

const USUAL_TOTAL: f64 = 100.0;

pub fn check(context: &CheckContext) -> Result<Vec<Finding>> {
    let (problem, membership) = (context.problem, context.membership);
    // A package's layout has rules of its own for this, which its reader checks.
    if !problem.is_native() {
        return Ok(Vec::new());
    }
    let mut findings = Vec::new();
    let ids = || problem.cases().iter().map(|case| &case.id);
    let is_sample = |id: &Id| id.is_within(SAMPLES);
    if !ids().any(is_sample) {
        findings.push(Code::SamplesMissing.says("there are no samples: no case lies in sample/"));
    }
    if let Scoring::Subtasks(declared) = &problem.description().scoring {
        let subtasks = Subtasks::new(declared);
        let mut uncounted = Vec::new();
        for (index, id) in ids().enumerate() {
            // A case also counts in each other subtask whose limits it meets.
            let mut shared = membership.shared_cases.values();
            let is_shared = shared.any(|cases| cases.contains(&index));
            if !is_sample(id) && !subtasks.counts(id) && !is_shared {
                uncounted.push(id);
            }
        }
        if !uncounted.is_empty() {
            let message = format!("in no group, and so worth nothing: {}", listed(&uncounted));
            findings.push(Code::CaseInNoGroup.about_all(&uncounted, message));
        }
        let total: f64 = declared.iter().map(|subtask| subtask.points).sum();
        if (total - USUAL_TOTAL).abs() > SCORE_PRECISION {
            let total = show_number(total, 6);
            let message = format!("the groups add up to {total} points, not {USUAL_TOTAL}");
            findings.push(Code::PointsTotalUnusual.says(message));
        }
    }
    Ok(findings)
}
