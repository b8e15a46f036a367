//! Whether the time limit parts right solutions from too-slow ones by a safe margin.

use std::time::Duration;

use judge_base::model::units::show_millis;
use judge_base::model::{
    Case, Code, Finding, Problem, Solution, SolutionResult, TimeLimit, Verdict,
};
use judge_engine::{Assignment, Cases, Extent, Session, Settings, Silent, StoppingRule};

/// A too-slow solution is timed up to this many times the limit.
const PATIENCE: u32 = 3;
/// A limit should be this many times the slowest right run.
const HEADROOM: f64 = 2.0;
/// A too-slow solution should need this many times the limit.
const CLEARANCE: f64 = 1.5;

type Judged<'a> = (&'a Solution, &'a SolutionResult);

/// A solution's longest run before its language's factor; infinite if it timed out.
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

pub fn margins(
    session: &Session,
    problem: &Problem,
    cases: &[Case],
    limit_ms: u64,
    judged: &[Judged],
) -> Option<Finding> {
    let right = judged.iter().filter(|(solution, result)| {
        solution.expectation.is_right() && result.verdict == Verdict::Accepted
    });
    let timings = right.filter_map(|(_, result)| Timing::of(problem, result));
    let slowest = timings.max_by(|a, b| a.millis.total_cmp(&b.millis))?;
    let patient_limit = Duration::from_millis(limit_ms) * PATIENCE;
    let fastest = fastest_too_slow(session, problem, cases, patient_limit, judged);
    Some(weigh(limit_ms as f64, &slowest, fastest.as_ref()))
}

/// Runs each solution that rightly timed out again, on the cases where it did.
fn fastest_too_slow(
    session: &Session,
    problem: &Problem,
    cases: &[Case],
    limit: Duration,
    judged: &[Judged],
) -> Option<Timing> {
    let too_slow = judged.iter().filter(|(_, result)| {
        result.as_expected == Some(true)
            && result.verdict == Verdict::TimeLimit
            && result.score.is_none()
    });
    let assignments = too_slow.map(|(solution, result)| {
        let timed_out = cases
            .iter()
            .zip(&result.cases)
            .filter(|(_, result)| result.verdict == Verdict::TimeLimit);
        Assignment {
            problem,
            solutions: vec![solution],
            cases: Cases::Other(timed_out.map(|(case, _)| case.clone()).collect()),
            time_limit: TimeLimit::Fixed(limit),
        }
    });
    let stopping = StoppingRule {
        extent: Extent::AllCases,
        at_first_timeout: true,
        ..StoppingRule::default()
    };
    let settings = Settings {
        stopping,
        ..Settings::default()
    };
    let judgement = judge_engine::judge(
        session,
        &Vec::from_iter(assignments),
        &settings,
        &mut Silent,
    );
    let results = judgement.problems.iter().flat_map(|each| &each.solutions);
    let timings = results.filter_map(|result| Timing::of(problem, result));
    timings.min_by(|a, b| a.millis.total_cmp(&b.millis))
}

fn weigh(limit: f64, slowest: &Timing, fastest: Option<&Timing>) -> Finding {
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
            format!("over {}", show_millis(limit * f64::from(PATIENCE)))
        };
        text += &format!("\nthe fastest too-slow solution takes {time} ({id})");
    }
    let least = (slowest.millis * HEADROOM / 100.0).ceil().max(1.0) * 100.0;
    let most = fastest.map_or(f64::INFINITY, |fastest| {
        (fastest.millis / CLEARANCE / 100.0).floor() * 100.0
    });
    let suggestion = if most.is_infinite() {
        format!("a limit of {} or more is safe", show_millis(least))
    } else if least <= most {
        format!(
            "a limit from {} to {} is safe",
            show_millis(least),
            show_millis(most)
        )
    } else {
        "no limit parts them safely: larger cases would".to_owned()
    };
    let is_safe = (slowest.millis * HEADROOM..=most).contains(&limit);
    let code = if is_safe {
        Code::TimeLimitSafe
    } else {
        Code::TimeLimitUnsafe
    };
    code.says(format!("{text}\n{suggestion}"))
}
