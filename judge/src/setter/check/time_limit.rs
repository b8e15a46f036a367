//! Checks that the time limit lies safely between the slowest right solution and the fastest
//! too-slow one.

use std::time::Duration;

use super::{CheckContext, JudgedSolution};
use judge_base::model::units::show_millis;
use judge_base::model::{Code, Finding, Problem, SolutionResult, TimeLimit, Verdict};
use judge_engine::{Assignment, Cases, JudgingSettings, RunExtent, Silent};

/// A too-slow solution is timed up to this many times the limit.
const RERUN_FACTOR: u32 = 3;
/// A limit should be this many times the slowest right run.
const RIGHT_MARGIN: f64 = 2.0;
/// A too-slow solution should need this many times the limit.
const TOO_SLOW_MARGIN: f64 = 1.5;

/// A solution's longest run, divided by its language's time factor. It is infinite after a timeout.
struct Timing {
    id: String,
    millis: f64,
}

impl Timing {
    fn of(problem: &Problem, result: &SolutionResult) -> Option<Self> {
        let language = problem.languages().named(&result.language);
        let factor = language
            .and_then(|language| language.time_factor)
            .unwrap_or(1.0);
        let times = result.cases.iter().filter_map(|case| match case.verdict {
            Verdict::TimeLimit => Some(f64::INFINITY),
            _ => case.cpu_ms,
        });
        Some(Self {
            id: result.id.clone(),
            millis: times.reduce(f64::max)? / factor,
        })
    }
}

/// There is no advice without a right solution that passed.
pub fn advice(context: &CheckContext, limit_ms: u64, judged: &[JudgedSolution]) -> Option<Finding> {
    let right = judged.iter().filter(|(solution, result)| {
        solution.expectation.is_right() && result.verdict == Verdict::Accepted
    });
    let timings = right.filter_map(|(_, result)| Timing::of(context.problem, result));
    let slowest = timings.max_by(|a, b| a.millis.total_cmp(&b.millis))?;
    let longer_limit = Duration::from_millis(limit_ms) * RERUN_FACTOR;
    let fastest = fastest_too_slow(context, longer_limit, judged);
    let finding = compare_with_limit(limit_ms as f64, &slowest, fastest.as_ref());
    Some(finding)
}

/// Times the solutions that timed out as expected, by running them again under a longer limit on
/// the cases where they did.
fn fastest_too_slow(
    context: &CheckContext,
    limit: Duration,
    judged: &[JudgedSolution],
) -> Option<Timing> {
    let (session, problem, cases) = (context.session, context.problem, context.cases);
    let too_slow = judged.iter().filter(|(_, result)| {
        result.as_expected == Some(true)
            && result.verdict == Verdict::TimeLimit
            && result.score.is_none()
    });
    let assignments = too_slow.map(|(solution, result)| {
        let results = cases.iter().zip(&result.cases);
        let timed_out = results.filter(|(_, result)| result.verdict == Verdict::TimeLimit);
        Assignment {
            problem,
            solutions: vec![solution],
            cases: Cases::Other(timed_out.map(|(case, _)| case.clone()).collect()),
            time_limit: TimeLimit::Fixed(limit),
        }
    });
    let mut settings = JudgingSettings::default();
    settings.stopping.extent = RunExtent::AllCases;
    settings.stopping.at_first_timeout = true;
    let assignments = Vec::from_iter(assignments);
    let judgement = judge_engine::judge(session, &assignments, &settings, &mut Silent);
    let results = judgement.problems.iter().flat_map(|each| &each.solutions);
    let timings = results.filter_map(|result| Timing::of(problem, result));
    timings.min_by(|a, b| a.millis.total_cmp(&b.millis))
}

/// `limit` is in milliseconds.
fn compare_with_limit(limit: f64, slowest: &Timing, fastest: Option<&Timing>) -> Finding {
    let mut text = format!(
        "time limit {}: the slowest right run takes {} ({})",
        show_millis(limit),
        show_millis(slowest.millis),
        slowest.id
    );
    if let Some(Timing { id, millis }) = fastest {
        let time = if millis.is_finite() {
            show_millis(*millis)
        } else {
            format!("over {}", show_millis(limit * f64::from(RERUN_FACTOR)))
        };
        text += &format!("\nthe fastest too-slow solution takes {time} ({id})");
    }
    // The suggested limits are multiples of 100 ms.
    let least = (slowest.millis * RIGHT_MARGIN / 100.0).ceil().max(1.0) * 100.0;
    let most = fastest.map_or(f64::INFINITY, |fastest| {
        (fastest.millis / TOO_SLOW_MARGIN / 100.0).floor() * 100.0
    });
    let suggestion = if most.is_infinite() {
        format!("a limit of {} or more is safe", show_millis(least))
    } else if least <= most {
        let [least, most] = [least, most].map(show_millis);
        format!("a limit from {least} to {most} is safe")
    } else {
        "no limit parts them safely: larger cases would".to_owned()
    };
    let is_safe = (slowest.millis * RIGHT_MARGIN..=most).contains(&limit);
    let code = if is_safe {
        Code::TimeLimitSafe
    } else {
        Code::TimeLimitUnsafe
    };
    code.says(format!("{text}\n{suggestion}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_safe_limit_keeps_a_margin_on_both_sides() {
        let timing = |millis| Timing {
            id: "a".to_owned(),
            millis,
        };
        for (limit, right, too_slow, code, advice) in [
            (1000.0, 500.0, None, Code::TimeLimitSafe, "1 s or more"),
            (1000.0, 501.0, None, Code::TimeLimitUnsafe, "1.1 s or more"),
            (
                1000.0,
                1.0,
                Some(f64::INFINITY),
                Code::TimeLimitSafe,
                "100 ms or more",
            ),
            (
                1000.0,
                120.0,
                Some(1500.0),
                Code::TimeLimitSafe,
                "from 300 ms to 1 s",
            ),
            (
                1000.0,
                120.0,
                Some(1499.0),
                Code::TimeLimitUnsafe,
                "from 300 ms to 900 ms",
            ),
            (
                1000.0,
                480.0,
                Some(1200.0),
                Code::TimeLimitUnsafe,
                "no limit",
            ),
        ] {
            let finding = compare_with_limit(limit, &timing(right), too_slow.map(timing).as_ref());
            assert_eq!(finding.code, code, "{}", finding.message);
            assert!(finding.message.contains(advice), "{}", finding.message);
        }
    }
}
