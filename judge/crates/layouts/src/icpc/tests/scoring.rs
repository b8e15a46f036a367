//! The tree of groups that each version's scoring keys give.

use super::{CURRENT, DRAFT, package};
use crate::fixtures::{TestPackage, groups};
use judge_base::model::{Aggregate, VerdictRule};

const CASES: [&str; 5] = [
    "sample/1",
    "secret/a/1",
    "secret/a/2",
    "secret/b/1",
    "secret/b/2",
];
const UNSCORED_SAMPLES: &str = "sample Sum of 0 0=0 uncounted";

/// A scored package with these settings for `secret/a` and `secret/b`.
fn scored(version: &str, a: &str, b: &str) -> TestPackage {
    let package = package(&format!("{version}type: scoring"), &CASES);
    package
        .write("data/secret/a/test_group.yaml", a)
        .write("data/secret/b/test_group.yaml", b);
    package
}

#[test]
fn current_groups_are_pass_fail_unless_they_aggregate_otherwise() {
    for (settings, expected) in [
        ("", "secret/b AllOrNothing of 60 3=0 4=0"),
        ("score_aggregation: sum", "secret/b Sum of 60 3=30 4=30"),
        ("score_aggregation: min", "secret/b Min of 60 3=60 4=60"),
        (
            "require_pass: [secret/a/]",
            "secret/b AllOrNothing of 60 3=0 4=0 requires [0, 1, 2]",
        ),
    ] {
        let a = "max_score: 40\nrequire_pass: sample";
        let problem = scored(CURRENT, a, &format!("max_score: 60\n{settings}")).read();
        let a = "secret/a AllOrNothing of 40 1=0 2=0 requires [0]";
        assert_eq!(
            groups(&problem),
            [UNSCORED_SAMPLES, "secret Sum of 100", a, expected]
        );
    }
}

#[test]
fn without_groups_the_secret_cases_share_100_points() {
    let problem = package(&format!("{CURRENT}type: scoring"), &CASES).read();
    assert_eq!(
        groups(&problem),
        [UNSCORED_SAMPLES, "secret Sum of 100 1=25 2=25 3=25 4=25"]
    );
}

#[test]
fn faulty_groups_are_named() {
    for (settings, cause) in [
        ("", "needs a `max_score`"),
        ("max_score: -1", "cannot be -1"),
        (
            "max_score: 1\nscore_aggregation: avg",
            "`avg` is not supported",
        ),
        (
            "max_score: 1\nrequire_pass: secret/z",
            "unknown group `secret/z`",
        ),
        ("range: 1", "`range` must be two numbers"),
        ("on_reject: stop", "must be break or continue"),
        ("grading: custom", "exactly one program in graders/"),
    ] {
        scored(CURRENT, "max_score: 40", settings).is_refused("b/test_group.yaml", cause);
    }
    let package = scored(CURRENT, "max_score: 50", "max_score: 60");
    package.warns(&["worth 110 together"]);
    package.write("data/secret/c/test_group.yaml", "max_score: 5");
    package.is_refused("c/test_group.yaml", "this group has no cases");
    package
        .write("data/secret/9.in", "")
        .write("data/secret/9.ans", "")
        .is_refused("secret", "both groups and cases");
}

#[test]
fn early_drafts_score_each_case() {
    let package = scored(
        DRAFT,
        "scoring: {score: 40}",
        "scoring: {score: 30, aggregation: sum}",
    );
    assert_eq!(
        groups(&package.read()),
        [
            "sample Sum 0=0 uncounted",
            "secret Sum",
            "secret/a Min 1=40 2=40",
            "secret/b Sum 3=30 4=30"
        ]
    );
    package.warns(&["taking `score` as what each case earns"]);
}

#[test]
fn late_drafts_share_out_a_groups_maximum() {
    let b = "scoring: {aggregation: sum, require-pass: secret/a}";
    assert_eq!(
        groups(&scored(DRAFT, "scoring: {score: 40}", b).read()),
        [
            UNSCORED_SAMPLES,
            "secret Sum of 100",
            "secret/a AllOrNothing of 40 1=0 2=0",
            "secret/b Sum of 60 3=30 4=30 requires [1, 2]"
        ]
    );
}

#[test]
fn legacy_keys_bring_legacy_scoring_in_any_version() {
    let subtask = |points| format!("grader_flags: min\naccept_score: {points}");
    for version in ["", DRAFT] {
        let problem = scored(version, &subtask(40), &subtask(60))
            .write("data/testdata.yaml", "grader_flags: ignore_sample")
            .read();
        assert_eq!(
            groups(&problem),
            [
                "sample Sum 0=1 uncounted",
                "secret Sum",
                "secret/a Min 1=40 2=40",
                "secret/b Min 3=60 4=60"
            ]
        );
    }
}

#[test]
fn the_last_of_conflicting_grader_flags_wins() {
    let package = package("type: scoring", &["secret/1"]);
    let flags = "grader_flags: first_error worst_error min sum lucky";
    let problem = package.write("data/testdata.yaml", flags).read();
    let root = problem.scoring.tree().unwrap();
    assert_eq!(root.verdict, VerdictRule::WorstFailure);
    assert_eq!(root.aggregate, Aggregate::Sum);
    package.warns(&["no flag `lucky`"]);
}
