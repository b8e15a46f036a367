use anstream::adapter::strip_str;

use super::messages::styled_error;
use super::{EventFormatter, Verbosity, events};
use crate::report::ci_commands::escape_commands;
use crate::report::fixtures::{
    assert_inert, assert_text, excerpt, hostile_run, mixed_run, run, solution,
};
use crate::report::line::plain;
use judge_base::model::{Error, Evidence, GroupResult, Machine, Quote, RunResult, Verdict};

fn report(result: &RunResult, verbosity: Verbosity) -> String {
    let mut transcript = EventFormatter::new(verbosity, 80);
    let events = events(result);
    let mut lines: Vec<_> = events.iter().flat_map(|e| transcript.event(e)).collect();
    lines.extend(transcript.conclusion(result));
    plain(&lines)
}

fn printed(error: &Error) -> String {
    strip_str(&escape_commands(&styled_error(error))).to_string()
}

#[test]
fn surprises_are_explained_and_the_rest_takes_a_line() {
    assert_text(
        &report(&mixed_run(), Verbosity::Normal),
        "
sum  2 cases, exact, 2 s, 256 MiB
  ✓ right.rs            AC  2/2    1 ms    2 MiB
  ✓ wrong_answer/a.py   WA  on sample/1, as expected
  ✗ mine.cpp            WA  on sample/1, expected AC

    sample/1: line 1: expected 3, got 4
    input: 1 2
    - expected  + got
      1   - 3
        1 + 4
            ^
    also failed: sample/2 (TLE)
    rerun: judge run mine.cpp --case sample/1

  ! odd.c               JE  on sample/2, could not be judged

    sample/2: the checker crashed

  - Main.kt             SKIP kotlinc is not installed

1 of 3 solutions not as expected, 1 judge error, 1 skipped (8 runs, 120 ms)
",
    );
}

#[test]
fn a_quiet_pass_is_one_line() {
    let result = run(vec![solution("a.py", &[Verdict::Accepted])]);
    assert_eq!(
        report(&result, Verbosity::Quiet),
        "1 solution as expected (1 run, 120 ms)\n"
    );
    let surprising = report(&mixed_run(), Verbosity::Quiet);
    assert!(surprising.starts_with("sum  2 cases, exact, 2 s, 256 MiB\n  ✗ mine.cpp"));
}

#[test]
fn verbose_lists_cases_and_no_expect_claims_nothing() {
    let mut only = solution("a.py", &[Verdict::Accepted, Verdict::TimeLimit]);
    only.as_expected = Some(true);
    only.expected = "any verdict".to_owned();
    only.cases[0].reused = true;
    only.cases[1].close = true;
    only.cases[1].message = "too slow".to_owned();
    let mut result = run(vec![only]);
    let machine = |cpu: &str| Machine {
        cpu: cpu.to_owned(),
        kernel: "6.1".to_owned(),
    };
    result.complete = false;
    result.machines = vec![machine("x"), machine("y")];
    assert_text(
        &report(&result, Verbosity::Verbose),
        "
sum  2 cases, exact, 2 s, 256 MiB
  ✓ a.py   TLE on sample/2, close to the limit, reused
      sample/1  AC      1 ms    2 MiB  reused
      sample/2  TLE     1 ms    2 MiB  close to the limit, too slow

    sample/2: too slow

note: times come from differing machines: x (6.1); y (6.1)
1 solution judged, incomplete (2 runs, 1 reused, 120 ms)
",
    );
}

#[test]
fn output_without_an_answer_is_shown() {
    let mut only = solution("a.py", &[Verdict::Ran]);
    let output = Some(excerpt("42"));
    only.cases[0].evidence = Some(Box::new(Evidence {
        output,
        ..Evidence::default()
    }));
    let text = report(&run(vec![only]), Verbosity::Normal);
    assert!(
        text.contains("sample/1: no answer to compare with\n    output: 42\n"),
        "{text}"
    );
}

#[test]
fn many_groups_continue_in_a_second_block() {
    let mut only = solution("a.py", &[Verdict::Accepted]);
    let groups = (1..=7).map(|number| GroupResult {
        id: format!("secret/subtask{number}"),
        verdict: if number == 7 {
            Verdict::TimeLimit
        } else {
            Verdict::Accepted
        },
        score: if number == 7 { 0.0 } else { 10.0 },
        max_score: Some(10.0),
    });
    only.groups = groups.collect();
    only.score = Some(60.0);
    let mut result = run(vec![only]);
    result.problems[0].max_score = Some(70.0);
    assert_text(
        &report(&result, Verbosity::Normal),
        "
sum  1 case, exact, 2 s, 256 MiB
  ✓ a.py   AC  1/1    1 ms    2 MiB  score 60/70

    group   subtask1  subtask2  subtask3  subtask4  subtask5  subtask6  subtask7
    out of        10        10        10        10        10        10        10
    a.py          10        10        10        10        10        10     TLE 0

    group   total
    out of     70
    a.py       60

1 solution as expected (1 run, 120 ms)
",
    );
}

#[test]
fn an_error_quotes_its_line_with_the_remedy_as_label() {
    let error = Error::at("problem.toml".as_ref(), "unknown key `timelimit`")
        .remedy("did you mean `time_limit`?")
        .quoting("\ntimelimit = 2\n", 1..10);
    assert_text(
        &printed(&error),
        "
error: unknown key `timelimit`
 --> problem.toml:2:1
  |
2 | timelimit = 2
  | ^^^^^^^^^ did you mean `time_limit`?

",
    );
}

#[test]
fn any_span_can_be_quoted() {
    let ends = [0, 1, 3, 4, usize::MAX];
    for text in ["", "é\x1b", &"一".repeat(300)] {
        for (start, end) in ends.into_iter().flat_map(|a| ends.map(|b| (a, b))) {
            let quote = Quote {
                line: end,
                text: text.to_owned(),
                span: start..end,
            };
            let error = Error {
                quote: Some(Box::new(quote)),
                ..Error::new("bad")
            };
            assert!(printed(&error).starts_with("error: bad\n"));
        }
    }
}

#[test]
fn hostile_results_are_inert() {
    let result = hostile_run();
    assert_inert(&report(&result, Verbosity::Verbose));
    for error in &result.errors {
        assert_inert(&printed(error));
    }
}
