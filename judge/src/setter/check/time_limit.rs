//! Checks that the time limit lies safely between the slowest run that must pass and the fastest
//! too-slow solution. In a scored problem, each solution counts in each subtask.

use std::collections::BTreeSet;
use std::time::Duration;

use super::{CheckContext, JudgedSolution};
use judge_base::model::units::{millis, show_millis, show_number};
use judge_base::model::{
    CaseResult, Code, Finding, Group, GroupResult, Id, MeasuredTime, Member, Problem,
    SolutionResult, TimeLimit, TimeMargins, Verdict,
};
use judge_engine::{Assignment, Cases, JudgingSettings, RunExtent, Silent};

/// A too-slow solution is timed up to this many times the limit.
const RERUN_FACTOR: u32 = 3;
/// A limit should be this many times the slowest right run.
const RIGHT_MARGIN: f64 = 2.0;
/// A too-slow solution should need this many times the limit.
pub const TOO_SLOW_MARGIN: f64 = 1.5;

/// A solution's longest run, divided by its language's time factor. It is infinite after a timeout.
struct Timing {
    /// The solution, and the subtask if only that was timed.
    id: String,
    millis: f64,
    time_factor: f64,
}

impl Timing {
    fn of<'a>(
        problem: &Problem,
        id: String,
        result: &SolutionResult,
        cases: impl IntoIterator<Item = &'a CaseResult>,
    ) -> Option<Self> {
        let language = problem.languages().named(&result.language);
        let factor = language
            .and_then(|language| language.time_factor)
            .unwrap_or(1.0);
        let times = cases.into_iter().filter_map(|case| match case.verdict {
            Verdict::TimeLimit => Some(f64::INFINITY),
            _ => case.cpu_ms,
        });
        let millis = times.reduce(f64::max)? / factor;
        Some(Self {
            id,
            millis,
            time_factor: factor,
        })
    }

    /// Whose time it is, and whether that is not the time that was measured.
    fn origin(&self) -> String {
        if self.time_factor == 1.0 {
            return self.id.clone();
        }
        let (id, factor) = (&self.id, show_number(self.time_factor, 3));
        let measured = if self.millis.is_finite() {
            show_millis(self.millis * self.time_factor)
        } else {
            "its time".to_owned()
        };
        format!("{id}: {measured} divided by a time_factor of {factor}")
    }
}

/// There is no advice unless some solution passed where it should.
pub fn advice(
    context: &CheckContext,
    limit_ms: u64,
    judged: &[JudgedSolution],
) -> Option<(Finding, TimeMargins)> {
    let timings = judged.iter().flat_map(|each| passing_runs(context, each));
    let slowest = timings.max_by(|a, b| a.millis.total_cmp(&b.millis))?;
    let longer_limit = Duration::from_millis(limit_ms) * RERUN_FACTOR;
    let fastest = fastest_too_slow(context, longer_limit, judged);
    let mut finding = compare_with_limit(limit_ms as f64, &slowest, fastest.as_ref());
    let factor = context.session.options.time_factor;
    if factor != 1.0 && matches!(context.problem.time_limit(), TimeLimit::Fixed(_)) {
        let factor = show_number(factor, 3);
        finding.message += &format!(
            "\nthese limits are for this machine: {factor} times the problem's, by --time-factor"
        );
    }
    let measured = |timing: Timing| MeasuredTime {
        ms: timing.millis.min(millis(longer_limit)),
        was_stopped: timing.millis.is_infinite(),
        is_scaled: timing.time_factor != 1.0,
    };
    let margins = TimeMargins {
        limit_ms,
        slowest_right: measured(slowest),
        fastest_too_slow: fastest.map(measured),
    };
    Some((finding, margins))
}

/// The timing of a right solution, or of another in each subtask where it earns points.
fn passing_runs(context: &CheckContext, (solution, result): &JudgedSolution) -> Vec<Timing> {
    let problem = context.problem;
    if solution.expectation.is_right() && result.verdict == Verdict::Accepted {
        let whole = Timing::of(problem, result.id.clone(), result, &result.cases);
        return Vec::from_iter(whole);
    }
    if result.as_expected != Some(true) {
        return Vec::new();
    }
    let earning = result.groups.iter().filter(|subtask| subtask.score > 0.0);
    let timings = earning.filter_map(|subtask| {
        let indices = cases_of(context, subtask).into_iter();
        let cases = indices.map(|index| &result.cases[index]);
        let passed = cases.filter(|case| case.verdict == Verdict::Accepted);
        Timing::of(problem, name_in(subtask, result), result, passed)
    });
    timings.collect()
}

fn name_in(subtask: &GroupResult, result: &SolutionResult) -> String {
    format!("{} in {}", result.id, subtask.id)
}

/// The indices of the subtask's cases.
fn cases_of(context: &CheckContext, subtask: &GroupResult) -> BTreeSet<usize> {
    let shared = context.membership.shared_cases.get(&Id::new(&subtask.id));
    let groups = context
        .problem
        .groups()
        .into_iter()
        .flat_map(Group::flatten);
    let named = groups.filter(|group| group.id.as_str() == subtask.id);
    let members = named.flat_map(Group::flatten).flat_map(|it| &it.members);
    let own = members.filter_map(Member::case);
    own.chain(shared.into_iter().flatten().copied()).collect()
}

/// Where a solution timed out as expected, with the indices of the cases to time it on. That is
/// each subtask by itself, since a longer limit would hand it the points of any one.
fn timeouts(context: &CheckContext, result: &SolutionResult) -> Vec<(String, Vec<usize>)> {
    if result.as_expected != Some(true) {
        return Vec::new();
    }
    let has = |verdict| move |index: &usize| result.cases[*index].verdict == verdict;
    if result.groups.is_empty() && result.verdict == Verdict::TimeLimit {
        let timed_out = (0..result.cases.len()).filter(has(Verdict::TimeLimit));
        return vec![(result.id.clone(), timed_out.collect())];
    }
    let lost = result
        .groups
        .iter()
        .filter(|subtask| subtask.verdict == Verdict::TimeLimit && subtask.max_score != Some(0.0));
    let timeouts = lost.map(|subtask| {
        let cases = cases_of(context, subtask);
        let timed_out = cases.iter().copied().filter(has(Verdict::TimeLimit));
        // A subtask stops at its first timeout, and its hardest cases tend to come last.
        let not_run = cases.iter().copied().rev().filter(has(Verdict::Skipped));
        (name_in(subtask, result), timed_out.chain(not_run).collect())
    });
    timeouts.collect()
}

/// Times the solutions that timed out, by running them again under a longer limit.
fn fastest_too_slow(
    context: &CheckContext,
    limit: Duration,
    judged: &[JudgedSolution],
) -> Option<Timing> {
    let (session, problem, cases) = (context.session, context.problem, context.cases);
    let (mut names, mut assignments) = (Vec::new(), Vec::new());
    for (solution, result) in judged {
        for (name, indices) in timeouts(context, result) {
            names.push(name);
            assignments.push(Assignment {
                problem,
                solutions: vec![solution],
                cases: Cases::Other(indices.iter().map(|at| cases[*at].clone()).collect()),
                time_limit: TimeLimit::Fixed(limit),
            });
        }
    }
    let mut settings = JudgingSettings {
        incremental: session.remembers(),
        ..JudgingSettings::default()
    };
    settings.stopping.extent = RunExtent::AllCases;
    settings.stopping.at_first_timeout = true;
    let judgement = judge_engine::judge(session, &assignments, &settings, &mut Silent);
    let results = judgement.problems.iter().flat_map(|each| &each.solutions);
    let named = names.into_iter().zip(results);
    let timings = named.filter_map(|(id, result)| Timing::of(problem, id, result, &result.cases));
    timings.min_by(|a, b| a.millis.total_cmp(&b.millis))
}

/// `limit` is in milliseconds.
fn compare_with_limit(limit: f64, slowest: &Timing, fastest: Option<&Timing>) -> Finding {
    let mut text = format!(
        "time limit {}: the slowest right run takes {} ({})",
        show_millis(limit),
        show_millis(slowest.millis),
        slowest.origin()
    );
    if let Some(fastest @ Timing { millis, .. }) = fastest {
        let time = if millis.is_finite() {
            show_millis(*millis)
        } else {
            format!("over {}", show_millis(limit * f64::from(RERUN_FACTOR)))
        };
        let origin = fastest.origin();
        text += &format!("\nthe fastest too-slow solution takes {time} ({origin})");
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
            time_factor: 1.0,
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
