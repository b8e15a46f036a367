//! Results for the tests of every report.

use judge_base::model::{
    CaseResult, DialogueLine, Diff, Error, Evidence, Excerpt, GroupResult, Position, ProblemResult,
    RunResult, SolutionResult, Speaker, Verdict,
};

/// Text that acts on a terminal, a CI log, HTML, XML, Markdown or a spreadsheet, unless it is escaped.
pub const HOSTILE: &str =
    "=::a\n  ::error::b ##[c] ##vso[d] \x1b[31m\0\r\u{9b}\u{202e}</script><b>]]>|```,\"%0A";

pub fn at(line: u64, column: u64) -> Position {
    Position { line, column }
}

pub fn excerpt(text: &str) -> Excerpt {
    Excerpt {
        start: at(1, 1),
        lines: text.lines().map(str::to_owned).collect(),
        total_lines: text.lines().count() as u64,
    }
}

pub fn diff(expected: &str, got: &str, first: Position, grid: bool) -> Diff {
    Diff {
        expected: excerpt(expected),
        got: excerpt(got),
        expected_at: first,
        got_at: first,
        grid,
    }
}

pub fn case(id: &str, verdict: Verdict) -> CaseResult {
    CaseResult {
        verdict,
        cpu_ms: Some(1.0),
        memory_kib: Some(2048),
        ..CaseResult::skipped(id)
    }
}

/// A solution that is expected to get AC, with one case for each verdict.
pub fn solution(id: &str, verdicts: &[Verdict]) -> SolutionResult {
    let numbered = (1..).zip(verdicts);
    let cases = numbered.map(|(number, verdict)| case(&format!("sample/{number}"), *verdict));
    let cases: Vec<_> = cases.collect();
    let failure = cases.iter().find(|case| case.verdict.is_failure());
    SolutionResult {
        id: id.to_owned(),
        path: format!("solutions/{id}"),
        verdict: failure.map_or(verdicts[0], |case| case.verdict),
        as_expected: Some(failure.is_none()),
        expected: "AC".to_owned(),
        decisive_case: failure.map(|case| case.id.clone()),
        cases,
        ..SolutionResult::default()
    }
}

pub fn run(solutions: Vec<SolutionResult>) -> RunResult {
    let problem = ProblemResult {
        id: "sum".to_owned(),
        time_limit_ms: 2000,
        memory_limit_kib: 256 << 10,
        checker: "exact".to_owned(),
        case_count: solutions[0].cases.len(),
        solutions,
        ..ProblemResult::default()
    };
    RunResult {
        complete: true,
        wall_ms: 120.0,
        problems: vec![problem],
        ..RunResult::default()
    }
}

/// A pass, an expected failure, a surprise, a judge error and a skip.
pub fn mixed_run() -> RunResult {
    use Verdict::{Accepted, JudgeError, Skipped, TimeLimit, WrongAnswer};
    let mut wrong = solution("wrong_answer/a.py", &[WrongAnswer, Accepted]);
    wrong.as_expected = Some(true);
    let mut mine = solution("mine.cpp", &[WrongAnswer, TimeLimit]);
    mine.rerun = Some("judge run mine.cpp --case sample/1".to_owned());
    mine.cases[0].message = "line 1: expected 3, got 4".to_owned();
    mine.cases[0].evidence = Some(Box::new(Evidence {
        input: Some(excerpt("1 2")),
        diff: Some(diff("3", "4", at(1, 1), false)),
        ..Evidence::default()
    }));
    let mut broken = solution("odd.c", &[Accepted, JudgeError]);
    broken.cases[1].message = "the checker crashed".to_owned();
    let skipped = SolutionResult {
        as_expected: None,
        message: "kotlinc is not installed".to_owned(),
        cases: vec![
            CaseResult::skipped("sample/1"),
            CaseResult::skipped("sample/2"),
        ],
        ..solution("Main.kt", &[Skipped])
    };
    let right = solution("right.rs", &[Accepted, Accepted]);
    run(vec![right, wrong, mine, broken, skipped])
}

/// Hostile text in every string, and absurd values in the numbers.
pub fn hostile_run() -> RunResult {
    let text = || HOSTILE.to_owned();
    let evidence = Evidence {
        input: Some(excerpt(HOSTILE)),
        diff: Some(diff(HOSTILE, "##[\n::", at(1, 1), false)),
        stderr: text(),
        dialogue: vec![DialogueLine {
            from: Speaker::Solution,
            text: text(),
        }],
        hints: vec![text()],
        ..Evidence::default()
    };
    let case = CaseResult {
        message: text(),
        cpu_ms: Some(f64::MAX),
        memory_kib: Some(u64::MAX),
        evidence: Some(Box::new(evidence)),
        ..case(HOSTILE, Verdict::WrongAnswer)
    };
    let solution = SolutionResult {
        expected: text(),
        message: text(),
        rerun: Some(text()),
        decisive_case: Some(text()),
        score: Some(-f64::MAX),
        groups: vec![GroupResult {
            id: text(),
            verdict: case.verdict,
            score: f64::MAX,
            max_score: None,
        }],
        cases: vec![case.clone(), case],
        ..solution(HOSTILE, &[Verdict::WrongAnswer])
    };
    let mut result = run(vec![solution.clone(), solution]);
    let problem = &mut result.problems[0];
    (problem.id, problem.checker, problem.cases_from) = (text(), text(), Some(text()));
    let error = Error::at(HOSTILE.as_ref(), HOSTILE).remedy(HOSTILE);
    result.errors = vec![error.clone(), error.quoting(HOSTILE, 19..22)];
    result.warnings = vec![text()];
    result.wall_ms = -1.0;
    result
}

#[track_caller]
pub fn assert_inert(text: &str) {
    for line in text.split('\n') {
        let is_command =
            line.trim_start().starts_with("::") || line.contains("##[") || line.contains("##vso[");
        let has_controls = line.contains(|c: char| c.is_control() || c == '\u{202e}');
        assert!(!is_command && !has_controls, "{line:?}");
    }
}

/// Compares with a literal that starts on a line of its own.
#[track_caller]
pub fn assert_text(actual: &str, expected: &str) {
    assert!(
        actual == &expected[1..],
        "expected:{expected}\ngot:\n{actual}"
    );
}
