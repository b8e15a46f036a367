//! `judge check`.

use super::{FORMAT, THREE_CASES, sum};
use crate::support::{Lab, Ran};

fn check(lab: &Lab) -> Ran {
    lab.judge(&["check"])
}

#[test]
fn an_invalid_input_is_a_defect() {
    let lab = sum(&[FORMAT]);
    lab.case("big", "10 0\n", "10\n");
    check(&lab)
        .exits(1)
        .says("big is invalid: line 1: `a` is 10");
}

#[test]
fn an_invalid_input_that_passes_validation_is_a_defect() {
    let lab = sum(&[FORMAT]);
    lab.write("testdata/invalid_input/crlf.in", "1 1\r\n");
    check(&lab).exits(0).says("1 invalid input refused");
    lab.write("testdata/invalid_input/fine.in", "1 1\n");
    check(&lab).exits(1).says("fine passes validation");
}

#[test]
fn a_stored_answer_that_the_reference_fails_is_a_defect() {
    let lab = sum(&[FORMAT]);
    lab.case("typo", "2 2\n", "5\n");
    check(&lab)
        .exits(1)
        .says("disagrees with what is stored on typo");
}

#[test]
fn a_solution_not_as_expected_is_a_defect() {
    let lab = sum(&[FORMAT]);
    lab.solution("wrong_answer/three.sh", "echo 3\n");
    check(&lab).exits(1).says("three.sh gets AC, expected WA");
}

#[test]
fn stale_cases_are_one_defect_for_each_cause() {
    let lab = sum(&[FORMAT, THREE_CASES]);
    check(&lab)
        .exits(1)
        .says("random-1, random-2, random-3 are stale: not generated yet")
        .says("1 defect,");
    lab.judge(&["gen"]).exits(0);
    check(&lab).exits(0);
    lab.case("random-1", "4 4\n", "8\n");
    lab.write(
        "problem.toml",
        [FORMAT, &THREE_CASES.replace('3', "2"), "seed = 9\n"].concat(),
    );
    let ran = check(&lab);
    ran.exits(1)
        .says("random-1 is stale: edited")
        .says("random-2 is stale: the recipe has changed");
    ran.says("random-3 is stale: no longer generated");
}

#[test]
fn a_generator_that_ignores_its_seed_is_a_defect() {
    let lab = sum(&[THREE_CASES, "command = 'gen.sh'\n"]);
    lab.write("gen.sh", "echo $RANDOM $RANDOM\n");
    lab.judge(&["gen"]).exits(0);
    check(&lab).exits(1).says("not reproducible");
}

#[test]
fn a_checker_must_judge_the_known_outputs_rightly() {
    let lab = sum(&[FORMAT]);
    for (folder, output) in [("valid_output", "4\n"), ("invalid_output", "3\n")] {
        lab.write(&format!("testdata/{folder}/x.in"), "1 2\n");
        lab.write(&format!("testdata/{folder}/x.out"), output);
    }
    check(&lab)
        .exits(1)
        .says("rejects valid_output/x")
        .says("accepts invalid_output/x");
}

#[test]
fn a_checker_that_crashes_on_hopeless_output_is_a_defect() {
    let lab = sum(&["[checker]\nkind = 'program'\nsource = 'check.sh'\n"]);
    lab.write(
        "check.sh",
        "read got; [ \"$got\" = 3 ] && exit 42; exit 1\n",
    );
    check(&lab)
        .exits(1)
        .says("crashes on empty output")
        .says("crashes on garbage text");
    lab.write("check.sh", "exit 42\n");
    check(&lab).exits(0).says("accepts empty output");
}

#[test]
fn weak_test_data_gets_advice_and_is_no_defect() {
    let lab = sum(&[FORMAT]);
    lab.case("again", "1 2\n", "3\n")
        .case("zeros", "0 0\n", "0\n");
    lab.solution("wrong_answer/three.sh", "echo 3\n");
    let ran = check(&lab);
    ran.exits(0)
        .says("`a` never reaches its upper bound 9")
        .never_says("lower bound");
    ran.says("again is a duplicate of 1")
        .says("only one case, zeros, catches wrong_answer/three.sh");
}

#[test]
fn the_time_limit_is_weighed_against_right_and_too_slow_solutions() {
    let lab = sum(&["time_limit = 0.3\n"]);
    lab.solution("time_limit_exceeded/spin.sh", "while :; do :; done\n");
    let ran = check(&lab);
    ran.exits(0)
        .says("the slowest right run takes")
        .says("(reference.sh)");
    ran.says("the fastest too-slow solution takes over 900 ms (time_limit_exceeded/spin.sh)");
}
