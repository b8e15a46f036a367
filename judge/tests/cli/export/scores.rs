//! Groups and points.

use super::{TARGETS, problem};
use crate::support::{Lab, Ran};

const GROUPS: &str = "[[group]]\nname = \"secret/small\"\npoints = 30.5\n[[group]]\nname = \"secret/large\"\npoints = 69.5\n";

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
        for (number, score) in [(1, 100.0), (2, 0.0), (30, 30.5)] {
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
    let groups = GROUPS.replace("30.5\n", "30.5\nlimits = { n = \"1..30\" }\n");
    let lab = problem(&format!(
        "[input]\nformat = \"n:1..40\"\n{groups}limits = {{}}\n"
    ));
    for target in ["icpc", "cms"] {
        lab.export(target).exits(0);
        for (number, score) in [(2, 0.0), (30, 0.0), (40, 30.5)] {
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
        assert_eq!(
            lab.try_on(target, &wrong_on(30))["score"],
            65.25,
            "{target}"
        );
    }
}

/// A testlib checker that gives any wrong output 10 points. `word` is its way to print "points".
fn giving_points(groups: &str, word: &str) -> Lab {
    let checker = "[checker]\nsource = \"check.sh\"\nprotocol = \"testlib\"\n";
    let lab = problem(&format!("{checker}{groups}"));
    let source =
        format!(r#"[ "$(cat "$2")" = "$(cat "$3")" ] && exit 0; echo {word} 10 >&2; exit 7"#);
    lab.write("check.sh", source);
    lab
}

#[test]
fn a_checkers_points_are_passed_on_whatever_its_source_says() {
    needs!("g++");
    let lab = giving_points(GROUPS, "poi''nts");
    for target in ["kattis", "icpc"] {
        lab.export(target).exits(0);
        assert_eq!(lab.try_on(target, &wrong_on(30))["score"], 40.5, "{target}");
    }
}

#[test]
fn points_that_cannot_be_converted_are_refused_or_a_judge_error_but_never_a_score() {
    needs!("g++");
    let refused = giving_points(GROUPS, "points").export("cms");
    refused.exits(2).says("full score differ");

    let lab = giving_points(
        &format!("{GROUPS}requires = [\"secret/small\"]\n"),
        "poi''nts",
    );
    lab.export("icpc").exits(0).says("must give no points");
    assert_eq!(lab.try_on("icpc", &wrong_on(30))["verdict"], "JE");
}

/// DOMjudge takes a group's minimum only over the cases that left a `score.txt`.
#[test]
fn on_domjudge_exactly_the_cases_that_lose_points_get_a_score() {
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
    let score = |output| std::fs::read_to_string(lab.path(output).join("score.txt")).ok();
    let expected = [None, Some("15\n".to_owned()), Some("0\n".to_owned())];
    assert_eq!(["7", "0.5", "0"].map(score), expected);
}
