//! Groups and points.

use super::{TARGETS, problem};
use crate::support::{Lab, Ran};

const GROUPS: &str = "[[group]]\nname = \"secret/small\"\npoints = 30\n[[group]]\nname = \"secret/large\"\npoints = 70\n";

fn wrong_on(number: u32) -> String {
    format!("read n; [ $n = {number} ] && echo no || echo $n")
}

#[test]
fn a_required_group_counts_in_the_one_that_requires_it() {
    needs!("g++");
    let lab = problem(&format!("{GROUPS}requires = [\"secret/small\"]\n"));
    lab.solution("partially_accepted/small.sh", wrong_on(40));
    for target in TARGETS {
        lab.export(target).exits(0).says("2 solutions judged alike");
        for (number, score) in [(1, 100.0), (2, 0.0), (30, 30.0)] {
            assert_eq!(
                lab.try_on(target, &wrong_on(number))["score"],
                score,
                "{target} {number}"
            );
        }
        lab.run(&[target]).exits(0);
    }
    assert!(lab.has("kattis/submissions/partially_accepted/small.sh"));
    assert!(
        lab.path("kattis/data/secret/2-large/4-small-a.in")
            .is_symlink()
    );
    assert!(
        !lab.path("domjudge/data/secret/2-large/4-small-a.in")
            .is_symlink()
    );
}

#[test]
fn a_case_counts_in_every_subtask_whose_limits_it_meets() {
    needs!("g++", "python3");
    let groups = GROUPS.replace("30\n", "30\nlimits = { n = \"1..30\" }\n");
    let lab = problem(&format!(
        "[input]\nformat = \"n:1..40\"\n{groups}limits = {{}}\n"
    ));
    for target in ["icpc", "cms"] {
        lab.export(target).exits(0);
        for (number, score) in [(2, 0.0), (30, 0.0), (40, 30.0)] {
            assert_eq!(
                lab.try_on(target, &wrong_on(number))["score"],
                score,
                "{target} {number}"
            );
        }
    }
}

#[test]
fn a_checkers_share_becomes_each_targets_score() {
    needs!("g++");
    let lab = problem(&format!(
        "[checker]\nsource = \"check.sh\"\nprotocol = \"cms\"\n{GROUPS}"
    ));
    lab.write(
        "check.sh",
        "[ \"$(cat \"$2\")\" = \"$(cat \"$3\")\" ] && echo 1 || echo 0.5\n",
    )
    .solution("partially_accepted/half.sh", wrong_on(2));
    for target in TARGETS {
        lab.export(target).exits(0).says("2 solutions judged alike");
        assert_eq!(lab.try_on(target, &wrong_on(30))["score"], 65.0, "{target}");
    }
}

#[test]
fn points_with_a_fraction_are_kept_or_refused() {
    needs!("g++");
    let lab = problem(&GROUPS.replace("30", "30.125").replace("70", "69.875"));
    for target in ["kattis", "domjudge", "cms"] {
        lab.export(target).exits(0);
        assert_eq!(lab.try_on(target, &wrong_on(30))["score"], 30.125);
    }
    assert!(lab.read("cms/task.yaml").contains("score_precision: 3"));
    lab.export("icpc").exits(2).says("no whole number");
}

/// A testlib checker that gives any wrong output these points. Its source does not show that.
fn giving_points(groups: &str, points: f64) -> Lab {
    let checker = "[checker]\nsource = \"check.sh\"\nprotocol = \"testlib\"\n";
    let lab = problem(&format!("{checker}{groups}"));
    let source = format!(
        r#"[ "$(cat "$2")" = "$(cat "$3")" ] && exit 0; echo poi''nts {points} >&2; exit 7"#
    );
    lab.write("check.sh", source);
    lab
}

#[test]
fn a_checkers_points_count_in_their_own_group_and_not_in_one_that_requires_it() {
    needs!("g++");
    let lab = giving_points(&format!("{GROUPS}requires = [\"secret/small\"]\n"), 10.0);
    for target in TARGETS {
        lab.export(target).exits(0);
        for (number, score) in [(1, 100.0), (2, 80.0), (30, 40.0)] {
            let result = lab.try_on(target, &wrong_on(number));
            assert_eq!(result["score"], score, "{target} {number}");
        }
    }
}

#[test]
fn in_a_pass_fail_problem_a_partial_score_is_a_wrong_answer() {
    needs!("g++");
    let lab = giving_points("", 0.5);
    lab.export("kattis").exits(0);
    assert_eq!(lab.try_on("kattis", &wrong_on(30))["verdict"], "WA");
}

/// DOMjudge takes a group's minimum only over the cases that left a `score.txt`, and its
/// judgedaemon cannot read a plain `0` there.
#[test]
fn on_domjudge_every_case_gets_a_score() {
    needs!("g++");
    let checker = "[checker]\nsource = \"check.sh\"\nprotocol = \"cms\"\n";
    let lab = problem(&format!("{checker}{GROUPS}"));
    let source = "[ \"$(cat \"$2\")\" = \"$(cat \"$3\")\" ] && echo 1 || cat \"$3\"\n";
    lab.write("check.sh", source).export("domjudge").exits(0);
    let folder = "domjudge/output_validators/checker";
    let script = format!(
        "sh {folder}/build && echo 7 > answer && for output in 7 0.5 0; do mkdir $output; \
         echo $output | {folder}/run answer answer $output/ adapter-unit=1 adapter-worth=30; done"
    );
    Ran::of(lab.program("sh").args(["-c", &script])).exits(43);
    let score = |output| lab.read(&format!("{output}/score.txt"));
    assert_eq!(["7", "0.5", "0"].map(score), ["30\n", "15\n", "0.0\n"]);

    // DOMjudge also checks what a crashed run left, and this checker fails on an empty output.
    lab.solution("run_time_error/crash.sh", "exit 3");
    lab.judge(&["export", "--to", "domjudge"])
        .exits(1)
        .says("fails on an empty output");
}
