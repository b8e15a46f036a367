//! The scoring rules of each version of the ICPC package format.

use super::{CRASH, CURRENT, RIGHT, SCORE_VALIDATOR, WRONG, except, package};
use crate::support::Lab;

const CASES: [&str; 5] = [
    "sample/1",
    "secret/a/1",
    "secret/a/2",
    "secret/b/1",
    "secret/b/2",
];
const PARTIAL: &str = "partially_accepted/some.sh";

/// A scored package with the settings of `secret`, `secret/a` and `secret/b` in files of this name.
fn scored(config: &str, file: &str, settings: [&str; 3]) -> Lab {
    let lab = package(&format!("{config}type: scoring\n"), &CASES);
    for (folder, text) in ["secret", "secret/a", "secret/b"].iter().zip(settings) {
        lab.write(&format!("data/{folder}/{file}"), text);
    }
    lab
}

/// A legacy package with two subtasks, as Nordic olympiads write them.
fn legacy_subtasks(config: &str) -> Lab {
    let group = |points| format!("on_reject: break\ngrader_flags: min\naccept_score: {points}");
    let secret = "grader_flags: first_error accept_if_any_accepted";
    let lab = scored(config, "testdata.yaml", [secret, &group(40), &group(60)]);
    lab.write(
        "data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
    );
    lab
}

fn current(settings: [&str; 3]) -> Lab {
    scored(CURRENT, "test_group.yaml", settings)
}

fn draft(settings: [&str; 3]) -> Lab {
    scored(
        "problem_format_version: 2023-07-draft\n",
        "testdata.yaml",
        settings,
    )
}

/// For each pattern, the score of a solution that is wrong on the inputs that match it.
#[track_caller]
fn scores_failing<const N: usize>(lab: &Lab, patterns: [&str; N]) -> [f64; N] {
    let ids: [_; N] = std::array::from_fn(|index| format!("other/{index}.sh"));
    for (id, pattern) in ids.iter().zip(patterns) {
        lab.submission(id, except(&[(pattern, WRONG)]));
    }
    let ran = lab.run(&[]);
    ids.map(|id| ran.exits(0).solution(&id)["score"].as_f64().unwrap())
}

#[test]
fn legacy_expectations_concern_the_graded_result() {
    let lab = legacy_subtasks("");
    lab.submission("accepted/right.sh", RIGHT)
        .submission(PARTIAL, except(&[("1|2", WRONG)]))
        .submission("partially_accepted/all.sh", RIGHT)
        .submission("partially_accepted/none.sh", WRONG)
        .submission("wrong_answer/none.sh", WRONG)
        .submission("wrong_answer/some.sh", except(&[("5", WRONG)]));
    let ran = lab.run(&[]);
    ran.exits(1)
        .scores("accepted/right.sh", 100.0)
        .scores(PARTIAL, 60.0);
    assert_eq!(
        ran.gives(PARTIAL, "WA").solution(PARTIAL)["graded_verdict"],
        "AC"
    );
    assert_eq!(ran.cases(PARTIAL), "WA WA SKIP AC AC");
    assert_eq!(
        ran.surprises(),
        [
            "partially_accepted/all.sh",
            "partially_accepted/none.sh",
            "wrong_answer/some.sh"
        ]
    );
}

#[test]
fn the_default_grader_obeys_its_flags() {
    let lab = package(
        "type: scoring\n",
        &["secret/1", "secret/2", "secret/3", "secret/4"],
    );
    lab.submission(PARTIAL, except(&[("2", WRONG), ("3", CRASH)]));
    for (flags, verdict, score) in [
        ("sum", "RE", 12.0),
        ("first_error avg", "WA", 3.0),
        ("always_accept min", "AC", 1.0),
        ("accept_if_any_accepted max", "AC", 5.0),
    ] {
        let settings = "on_reject: continue\naccept_score: 5\nreject_score: 1\ngrader_flags";
        lab.write("data/secret/testdata.yaml", format!("{settings}: {flags}"));
        let result = lab.run(&[]).scores(PARTIAL, score).solution(PARTIAL);
        assert_eq!(result["graded_verdict"], verdict, "{flags}");
    }
}

#[test]
fn a_custom_grader_gets_results_and_flags() {
    let lab = legacy_subtasks("");
    lab.write(
        "data/secret/a/testdata.yaml",
        "grading: custom\ngrader_flags: 7\naccept_score: 2",
    );
    lab.submission(PARTIAL, except(&[("3", CRASH)]));
    let grader = "[ \"$(cat)\" = $'AC 2.0\\nRTE 0.0' ] && echo AC $1";
    lab.write("graders/grader.sh", grader)
        .run(&[])
        .exits(0)
        .scores(PARTIAL, 67.0);
    for (grader, fault) in [
        ("echo fine", "printed `fine`"),
        ("exit 3", "the grader exited"),
    ] {
        lab.write("graders/grader.sh", grader);
        lab.run(&[]).exits(2).gives(PARTIAL, "JE").says(fault);
    }
}

#[test]
fn legacy_validators_score_if_and_only_if_declared_to() {
    let lab = legacy_subtasks("validation: custom score\n");
    lab.submission(PARTIAL, RIGHT)
        .write("output_validators/v.sh", SCORE_VALIDATOR);
    lab.run(&[]).exits(0).scores(PARTIAL, 2.0 + 4.0);
    lab.write("output_validators/v.sh", "exit 42");
    lab.run(&[])
        .exits(2)
        .says("must give each accepted output a score");
    lab.write("output_validators/v.sh", SCORE_VALIDATOR)
        .amend("problem.yaml", " score\n", "\n");
    lab.run(&[]).exits(2).says("where the problem takes none");
}

#[test]
fn the_best_score_of_a_minimising_problem_is_its_least() {
    let config = "type: scoring\nvalidation: custom score\ngrading: {objective: min}\n";
    let lab = package(config, &["secret/1"]);
    lab.write("data/testdata.yaml", "range: 1 9")
        .write("output_validators/v.sh", SCORE_VALIDATOR);
    lab.submission("partially_accepted/1.sh", "echo 1")
        .submission("partially_accepted/9.sh", "echo 9");
    let ran = lab.run(&[]);
    assert_eq!(ran.surprises(), ["partially_accepted/1.sh"]);
    assert!(ran.json()["problems"][0]["max_score"].is_null());
}

#[test]
fn current_groups_are_pass_fail_unless_they_sum() {
    let lab = current(["", "max_score: 40", "max_score: 60\nscore_aggregation: sum"]);
    let scores = scores_failing(&lab, ["1", "2", "4"]);
    assert_eq!(scores, [100.0, 60.0, 70.0]);
}

#[test]
fn require_pass_is_transitive() {
    let lab = current([
        "",
        "max_score: 40\nrequire_pass: sample",
        "max_score: 60\nrequire_pass: [secret/a]",
    ]);
    let scores = scores_failing(&lab, ["1", "3", "4"]);
    assert_eq!(scores, [0.0, 0.0, 40.0]);
}

#[test]
fn a_min_over_groups_goes_past_a_group_that_fails_yet_scores() {
    let sum = "max_score: 100\nscore_aggregation: sum";
    let lab = current(["score_aggregation: min", sum, sum]);
    assert_eq!(scores_failing(&lab, ["2", "2|4|5"]), [50.0, 0.0]);
}

#[test]
fn current_validators_give_points_or_multipliers() {
    let (min, sum) = ("score_aggregation: min\n", "score_aggregation: sum\n");
    let lab = current([
        "",
        &format!("{min}max_score: 40"),
        &format!("{sum}max_score: 60"),
    ]);
    let validator = "output_validator/v.sh";
    lab.submission(PARTIAL, RIGHT)
        .write(validator, SCORE_VALIDATOR);
    lab.run(&[]).exits(0).scores(PARTIAL, 2.0 + 4.0 + 5.0);
    lab.write(validator, "echo 0.5 > \"$3/score_multiplier.txt\"; exit 42");
    lab.run(&[]).exits(0).scores(PARTIAL, 50.0);
    lab.write("data/secret/a/test_group.yaml", "max_score: 40");
    lab.run(&[]).exits(2).says("where the problem takes none");

    let lab = current(["max_score: unbounded", min, sum]);
    lab.submission("accepted/big.sh", "echo 500")
        .write(validator, SCORE_VALIDATOR);
    lab.run(&[]).exits(0).scores("accepted/big.sh", 1500.0);
    lab.write(validator, "exit 42")
        .run(&[])
        .exits(2)
        .says("must give each accepted output a score");
}

#[test]
fn early_drafts_score_each_case() {
    let lab = draft([
        "",
        "scoring: {score: 40}",
        "scoring: {score: 30, aggregation: sum}",
    ]);
    let scores = scores_failing(&lab, ["1", "2", "4"]);
    assert_eq!(scores, [100.0, 60.0, 70.0]);
}

#[test]
fn a_score_outside_a_legacy_range_is_a_judge_error() {
    let lab = legacy_subtasks("");
    lab.submission("accepted/all.sh", RIGHT);
    for (range, verdict) in [("0 60", "AC"), ("0 50", "JE"), ("70 inf", "JE")] {
        let settings = format!("grader_flags: min\naccept_score: 60\nrange: {range}");
        lab.write("data/secret/b/testdata.yaml", settings);
        lab.run(&[]).gives("accepted/all.sh", verdict);
    }
}
