//! The phrases that all reports share, about a case, a solution, a problem and the whole run.

use super::line::{Line, Tone};
use judge_base::model::text::{count, shorten};
use judge_base::model::units::{show_millis, show_number, show_size};
use judge_base::model::{CaseResult, ProblemResult, RunResult, ShardInfo, SolutionResult, Verdict};

/// What `--no-expect` expects.
const ANY_VERDICT: &str = "any verdict";

/// How a solution's result compares with what was expected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    AsExpected,
    /// It should fail, and none of the cases that were chosen or given makes it.
    Uncaught,
    Unexpected,
    JudgeError,
    Skipped,
}

impl Standing {
    pub fn of(solution: &SolutionResult) -> Self {
        if solution.has_judge_error() {
            return Self::JudgeError;
        }
        match solution.as_expected {
            Some(true) if solution.uncaught => Self::Uncaught,
            Some(true) => Self::AsExpected,
            Some(false) => Self::Unexpected,
            None => Self::Skipped,
        }
    }

    pub fn needs_attention(self) -> bool {
        matches!(self, Self::Unexpected | Self::JudgeError)
    }
}

/// Whether the solution has not failed, but has an output that nothing checked. That earns no tick.
pub fn is_unchecked(solution: &SolutionResult) -> bool {
    !solution.verdict.is_failure() && count_of(Verdict::Ran, &solution.cases) > 0
}

/// The sign at the start of a solution's row.
pub fn mark(solution: &SolutionResult) -> Line {
    match Standing::of(solution) {
        Standing::AsExpected if !is_unchecked(solution) => Line::new(Tone::Good, "✓"),
        Standing::AsExpected | Standing::Uncaught => Line::new(Tone::Caution, "•"),
        Standing::Unexpected => Line::new(Tone::Bad, "✗"),
        Standing::JudgeError => Line::new(Tone::Bad, "!"),
        Standing::Skipped => Line::new(Tone::Caution, "-"),
    }
}

/// Shortens an id or a phrase to a length that only a damaged result exceeds.
pub fn name(text: &str) -> String {
    shorten(text, 255)
}

pub fn show_kib(kib: u64) -> String {
    show_size(kib.saturating_mul(1024))
}

pub fn show_score(score: f64) -> String {
    // Adding zero turns the -0 of an empty sum into 0.
    show_number(score + 0.0, 2)
}

/// `score 30`, if the case has a score.
pub fn case_score(case: &CaseResult) -> Option<String> {
    Some(format!("score {}", show_score(case.score?)))
}

/// `30/100`, if the solution has a score.
pub fn score(problem: &ProblemResult, solution: &SolutionResult) -> Option<String> {
    let score = show_score(solution.score?);
    let (scored, all) = (
        count_of(Verdict::Accepted, &solution.cases),
        solution.cases.len(),
    );
    if problem.objective.is_some() && scored < all {
        return Some(format!("{score} on only {scored} of {all}"));
    }
    Some(match problem.max_score {
        Some(most) => format!("{score}/{}", show_score(most)),
        None => score,
    })
}

pub fn solutions_with_problems(
    result: &RunResult,
) -> impl Iterator<Item = (&ProblemResult, &SolutionResult)> {
    let problems = result.problems.iter();
    problems.flat_map(|problem| problem.solutions.iter().map(move |each| (problem, each)))
}

pub fn count_of(verdict: Verdict, cases: &[CaseResult]) -> usize {
    cases.iter().filter(|case| case.verdict == verdict).count()
}

pub fn first_failure(cases: &[CaseResult]) -> Option<&CaseResult> {
    cases.iter().find(|case| case.verdict.is_failure())
}

pub fn max_millis(cases: &[CaseResult]) -> Option<f64> {
    cases.iter().filter_map(|case| case.cpu_ms).reduce(f64::max)
}

pub fn max_kib(cases: &[CaseResult]) -> Option<u64> {
    cases.iter().filter_map(|case| case.memory_kib).max()
}

/// The case that best explains a solution's result: one that could not be judged, or else the
/// decisive one, which settled whether the solution is as expected. A stored result may name no
/// decisive case, and then the first failed case is taken.
pub fn key_case(solution: &SolutionResult) -> Option<&CaseResult> {
    let mut cases = solution.cases.iter();
    let broken = cases.find(|case| case.verdict == Verdict::JudgeError);
    let key = broken.or(solution.decisive());
    if key.is_none() && solution.verdict != Verdict::CompileError {
        return first_failure(&solution.cases);
    }
    key
}

/// Notes that qualify the times of these cases.
pub fn caveats(cases: &[CaseResult]) -> Vec<String> {
    let any = |flag: fn(&CaseResult) -> bool| cases.iter().any(flag);
    let mut caveats = Vec::new();
    if any(|case| case.close) {
        caveats.push("close to the limit".to_owned());
    }
    if any(|case| case.rerun_alone) {
        caveats.push("rerun alone".to_owned());
    }
    if any(|case| case.reused) {
        caveats.push("reused".to_owned());
    }
    let interactor_times = cases.iter().filter_map(|case| case.interactor_cpu_ms);
    if let Some(millis) = interactor_times.reduce(f64::max) {
        caveats.push(format!("interactor {}", show_millis(millis)));
    }
    caveats
}

/// What follows a solution's verdict: `on sample/3, expected AC`. Empty for a plain pass.
pub fn outcome(solution: &SolutionResult) -> String {
    let standing = Standing::of(solution);
    let mut parts = Vec::new();
    if solution.verdict == Verdict::CompileError {
        parts.push("did not compile".to_owned());
    } else if let Some(first) = first_failure(&solution.cases) {
        parts.push(format!("on {}", name(&first.id)));
        if let Some(later) = key_case(solution)
            && later.verdict.is_failure()
            && later.verdict != first.verdict
        {
            parts.push(format!("{} on {}", later.verdict, name(&later.id)));
        }
    }
    // Without groups there is no total that would show a partial score.
    if solution.score.is_none()
        && let Some(case) = solution.cases.iter().find(|case| case.partial)
    {
        parts.push(format!("only a partial score on {}", name(&case.id)));
    }
    if let Some(graded) = solution.graded_verdict.filter(|v| *v != solution.verdict) {
        parts.push(format!("graded {graded}"));
    }
    let fails_as_stated = solution.verdict.is_failure() && solution.expected != ANY_VERDICT;
    parts.extend(match standing {
        Standing::AsExpected if fails_as_stated => Some("as expected".to_owned()),
        Standing::AsExpected => None,
        Standing::Uncaught => Some("should fail, but not caught here".to_owned()),
        Standing::Unexpected if solution.expected.is_empty() => Some("not as expected".to_owned()),
        Standing::Unexpected => Some(format!("expected {}", name(&solution.expected))),
        Standing::JudgeError => Some("could not be judged".to_owned()),
        Standing::Skipped => Some(match solution.message.trim() {
            "" => "not run".to_owned(),
            reason => name(reason).replace('\n', "; "),
        }),
    });
    parts.join(", ")
}

/// A solution's result in one phrase, such as `WA on sample/3, expected AC` or `AC, expected WA`.
pub fn verdict_and_outcome(solution: &SolutionResult) -> String {
    let (verdict, outcome) = (solution.verdict, outcome(solution));
    let names_case = verdict != Verdict::CompileError && first_failure(&solution.cases).is_some();
    if outcome.is_empty() {
        verdict.to_string()
    } else if names_case {
        format!("{verdict} {outcome}")
    } else {
        format!("{verdict}, {outcome}")
    }
}

/// What follows a problem's name, such as `24 cases, exact, 2 s, 256 MiB`.
pub fn problem_facts(problem: &ProblemResult) -> String {
    // A stored result may lack the count and the memory limit.
    let listed = problem.solutions.first().map_or(0, |s| s.cases.len());
    let mut cases = count(problem.case_count.max(listed), "case");
    if let Some(place) = &problem.cases_from {
        cases += &format!(" from {}", name(place));
    }
    let mut time = show_millis(problem.time_limit_ms as f64);
    if problem.time_limit_inferred && problem.time_limit_ms == 0 {
        time = "no time limit".to_owned();
    } else if problem.time_limit_inferred {
        time += " (inferred)";
    }
    let memory = match problem.memory_limit_kib {
        0 => String::new(),
        kib => show_kib(kib),
    };
    let objective = problem.objective.map_or("", |it| it.name()).to_owned();
    let mut facts = vec![cases, name(&problem.checker), objective, time, memory];
    facts.retain(|fact| !fact.is_empty());
    facts.join(", ")
}

/// The last line of a run, such as `1 of 3 solutions not as expected (49 runs, 120 ms)`.
pub fn conclusion(result: &RunResult) -> Line {
    let standings: Vec<_> = result.solutions().map(Standing::of).collect();
    let tally = |wanted| standings.iter().filter(|each| **each == wanted).count();
    let (expected, unexpected) = (tally(Standing::AsExpected), tally(Standing::Unexpected));
    let judged = count(expected + unexpected, "solution");
    let expects_nothing = result.solutions().all(|s| s.expected == ANY_VERDICT);
    let uncaught = tally(Standing::Uncaught);
    let mut line = match (expected, unexpected) {
        (0, 0) if uncaught > 0 => Line::new(Tone::Strong, format!("{judged} as expected")),
        (0, 0) => Line::new(Tone::Strong, "no solutions judged"),
        (_, 0) if expects_nothing => Line::new(Tone::Good, format!("{judged} judged")),
        (_, 0) => Line::new(Tone::Good, format!("{judged} as expected")),
        _ => Line::new(
            Tone::Bad,
            format!("{unexpected} of {judged} not as expected"),
        ),
    };
    let (broken, skipped) = (tally(Standing::JudgeError), tally(Standing::Skipped));
    let (errors, left_out) = (result.errors.len(), result.cases_left_out);
    let unchecked: usize = result.problems.iter().map(cases_without_answer).sum();
    let cases = |number, state| format!("{} {state}", count(number, "case"));
    for (applies, tone, text) in [
        (
            uncaught > 0,
            Tone::Caution,
            format!("{uncaught} not caught"),
        ),
        (broken > 0, Tone::Bad, count(broken, "judge error")),
        (skipped > 0, Tone::Caution, format!("{skipped} skipped")),
        (errors > 0, Tone::Bad, count(errors, "error")),
        (unchecked > 0, Tone::Caution, cases(unchecked, "unchecked")),
        (left_out > 0, Tone::Caution, cases(left_out, "left out")),
        (!result.complete, Tone::Caution, "incomplete".to_owned()),
    ] {
        if applies {
            line = line.with(Tone::Plain, ", ").with(tone, text);
        }
    }
    line.with(Tone::Faint, format!(" ({})", effort(result)))
}

/// The count is taken from the solution that ran the most such cases.
fn cases_without_answer(problem: &ProblemResult) -> usize {
    let unchecked = |solution: &SolutionResult| count_of(Verdict::Ran, &solution.cases);
    problem.solutions.iter().map(unchecked).max().unwrap_or(0)
}

/// How much work the run did, such as `49 runs, 120 ms`.
fn effort(result: &RunResult) -> String {
    let cases = || result.solutions().flat_map(|solution| &solution.cases);
    let runs = cases().filter(|case| case.cpu_ms.is_some()).count();
    let reused = cases().filter(|case| case.reused).count();
    let mut parts = Vec::new();
    if let Some(ShardInfo { shard, .. }) = &result.shard {
        parts.push(format!("shard {}/{}", shard.index, shard.count));
    }
    parts.push(count(runs, "run"));
    if reused > 0 {
        parts.push(format!("{reused} reused"));
    }
    parts.push(show_millis(result.wall_ms));
    parts.join(", ")
}

/// A warning that times are not comparable, if the shards ran on differing hardware.
pub fn machines_note(result: &RunResult) -> Option<String> {
    const NAMED: usize = 4;
    let machines = &result.machines;
    if machines.iter().all(|machine| *machine == machines[0]) {
        return None;
    }
    let named = machines.iter().take(NAMED);
    let mut names: Vec<_> = named
        .map(|machine| name(&format!("{} ({})", machine.cpu, machine.kernel)))
        .collect();
    if machines.len() > NAMED {
        names.push(format!("{} more", machines.len() - NAMED));
    }
    let names = names.join("; ");
    Some(format!("times come from differing machines: {names}"))
}
