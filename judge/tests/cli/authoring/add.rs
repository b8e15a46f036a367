//! `judge add`.

use std::fs::File;

use super::{FORMAT, stored, sum};
use crate::support::{Lab, Ran};

fn add(lab: &Lab, input: &str, args: &[&str]) -> Ran {
    lab.write("typed", input);
    let mut command = lab.command(&[&["add", "."], args].concat());
    Ran::of(command.stdin(File::open(lab.path("typed")).unwrap()))
}

#[test]
fn a_case_gets_the_references_answer_and_names_what_it_catches() {
    let lab = sum(&[FORMAT]);
    lab.solution("wrong_answer/three.sh", "echo 3\n");
    add(&lab, "4 5\r\n\r\n", &["secret/new"])
        .exits(0)
        .says("it catches wrong_answer/three.sh (WA)");
    assert_eq!(lab.read("testdata/secret/new.in"), "4 5\n");
    assert_eq!(lab.read("testdata/secret/new.ans"), "9\n");
}

#[test]
fn catching_a_solution_that_should_be_right_is_a_defect() {
    let lab = sum(&[FORMAT]);
    lab.solution("three.sh", "echo 3\n");
    add(&lab, "4 5\n", &["new"])
        .exits(1)
        .says("three.sh (WA), which was not expected");
    assert!(lab.path("testdata/new.in").exists());
}

#[test]
fn a_refused_case_gives_the_reason_and_writes_nothing() {
    let lab = sum(&[FORMAT]);
    let before = stored(&lab);
    add(&lab, "4 10\n", &["new"])
        .exits(1)
        .says("line 1: `b` is 10, above its upper bound 9");
    lab.write("answer", "8\n");
    add(&lab, "4 5\n", &["new", "--answer", "answer"])
        .exits(1)
        .says("expected '9', got '8'");
    add(&lab, "4 5\n", &["new", "--answer", "-"])
        .exits(2)
        .says("both come from stdin");
    add(&lab, "4 5\n", &["../new"])
        .exits(2)
        .says("cannot name a case");
    lab.solution("reference.sh", "exit 1\n");
    add(&lab, "4 5\n", &["new"])
        .exits(1)
        .says("reference.sh gets RE");
    assert_eq!(stored(&lab), before);
}

#[test]
fn a_given_answer_is_stored_as_given() {
    let lab = sum(&["[checker]\ntolerance = 1e-3\n"]);
    lab.write("in", "4 5\n").write("answer", "9.0\n");
    add(&lab, "", &["new", "--input", "in", "--answer", "answer"])
        .exits(0)
        .says("not validated");
    assert_eq!(lab.read("testdata/new.ans"), "9.0\n");
}

#[test]
fn without_a_reference_the_answer_must_be_given() {
    let lab = Lab::sum("");
    lab.write("answer", "9\n");
    add(&lab, "4 5\n", &["new"])
        .exits(2)
        .says("no reference solution");
    add(&lab, "4 5\n", &["new", "--answer", "answer"]).exits(0);
}

#[test]
fn only_force_replaces_a_case() {
    let lab = sum(&[FORMAT]);
    add(&lab, "4 5\n", &["1"]).exits(2).says("--force");
    assert_eq!(lab.read("testdata/1.in"), "1 2\n");
    add(&lab, "4 5\n", &["1", "--force"]).exits(0);
    assert_eq!(lab.read("testdata/1.ans"), "9\n");
}

#[test]
fn a_duplicate_is_pointed_out() {
    add(&sum(&[FORMAT]), "1 2", &["again"])
        .exits(0)
        .says("duplicate of 1");
}

#[test]
fn validator_programs_work_in_both_protocols_and_beside_a_format() {
    for (protocol, accept, refuse) in [("icpc", 42, 43), ("testlib", 0, 3)] {
        let lab = sum(&[
            FORMAT,
            &format!("validator = 'valid.sh'\nprotocol = '{protocol}'\n"),
        ]);
        lab.write(
            "valid.sh",
            format!(
                "read a b; ((a < b)) && exit {accept}; echo not ascending >&2; exit {refuse}\n"
            ),
        );
        add(&lab, "5 4\n", &["new"])
            .exits(1)
            .says("valid.sh refuses it: not ascending");
        add(&lab, "4 50\n", &["new"]).exits(1).says("upper bound");
        add(&lab, "4 5\n", &["new"]).exits(0);
    }
}

#[test]
fn a_validator_in_the_wrong_protocol_is_explained() {
    let lab = sum(&["[input]\nvalidator = 'valid.sh'\n"]);
    lab.write("valid.sh", "exit 0\n");
    add(&lab, "4 5\n", &["new"])
        .exits(1)
        .says("only 42 accepts");
}

#[test]
fn topcoder_literals_serve_as_input_and_answer() {
    let lab = Lab::problem(
        "[signature]\nclass = 'Echo'\nmethod = 'all'\nparameters = ['String[]', 'int']\nreturns = 'String[]'\n",
    );
    lab.solution("reference.sh", "tail -n +2\n");
    lab.write("answer", "Returns: {\"20 0 0\", \"a, b\", \"7\"}\n");
    add(
        &lab,
        "{\"20 0 0\", \"a, b\"}, 7\n",
        &["new", "--answer", "answer"],
    )
    .exits(0);
    assert_eq!(lab.read("testdata/new.in"), "2\n20 0 0\na, b\n7\n");
    assert_eq!(lab.read("testdata/new.ans"), "20 0 0\na, b\n7\n");
    add(&lab, "{\"open\", 7", &["bad"])
        .exits(1)
        .says("argument 1 (String[])");
}

#[test]
fn a_stray_output_does_not_become_the_answer_of_a_new_case() {
    let lab = Lab::new();
    lab.write("a.sh", "cat\n")
        .write("a-big.out", "7\n")
        .write("two", "2\n");
    lab.judge(&["add", "a.sh", "big", "--input=two"])
        .exits(2)
        .says("a-big.out");
    assert!(!lab.path("a-big.in").exists());
}
