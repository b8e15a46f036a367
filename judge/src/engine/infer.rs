//! Inferring a time limit from the running times of right solutions.

use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::assess::Findings;
use super::plan::Plan;
use crate::model::{Inference, TimeLimit, Verdict};

/// The limit for the runs that the real limit is inferred from.
pub const PROVISIONAL_LIMIT: Duration = Duration::from_secs(60);

/// The last run to finish settles the limit.
pub fn finish_calibration(plan: &Plan) {
    if plan.calibrations_left.fetch_sub(1, Ordering::AcqRel) == 1
        && let TimeLimit::Inferred(inference) = plan.problem.time_limit
    {
        let slowest = *plan
            .slowest_right_run
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        plan.time_limit
            .get_or_init(|| slowest.map(|slowest| infer(inference, slowest)));
    }
}

pub fn note_slowest(plan: &Plan, found: &Findings, language_factor: Option<f64>) {
    let finished = found
        .cases
        .iter()
        .flatten()
        .filter(|case| !matches!(case.verdict, Verdict::TimeLimit | Verdict::JudgeError));
    let times = finished
        .filter_map(|case| case.cpu_ms)
        .map(|ms| Duration::from_secs_f64(ms / 1000.0 / language_factor.unwrap_or(1.0)));
    let mut slowest = plan
        .slowest_right_run
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    *slowest = times.max().max(*slowest);
}

fn infer(inference: Inference, slowest: Duration) -> Duration {
    let steps = (slowest.div_duration_f64(inference.resolution) * inference.factor).ceil();
    inference.resolution.mul_f64(steps.max(1.0))
}
