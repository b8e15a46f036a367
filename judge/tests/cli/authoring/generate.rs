//! `judge gen` and `generated.lock`.

use std::fs;

use super::{FORMAT, THREE_CASES, stored, sum};
use crate::contestant::background::Background;
use crate::support::{Lab, SUM_SH, eventually};

/// As the first release wrote it. Users keep such files, so never update this one.
const FIRST_LOCK: &str = r#"# Written by `judge gen`. Keep it with the cases.
version = 1

[case.own-1]
recipe = "gen.sh 7 1, from 259c91a20c2015bf"
generator = 0
hash = "bea69afe9c2ca500"

[case.random-1]
recipe = "seed 1, from 83aeb46272979924"
generator = 1
hash = "c06ea1fba002be58"
"#;

fn with_generator(source: &str) -> Lab {
    let lab = sum(&[
        FORMAT,
        THREE_CASES,
        "seed = 4\ncommand = 'gen.sh 7 {seed}'\n",
    ]);
    lab.write("gen.sh", source);
    lab
}

#[test]
fn cases_come_from_the_format_with_answers_and_the_same_every_time() {
    let [lab, other] = [(); 2].map(|()| sum(&[FORMAT, THREE_CASES]));
    lab.judge(&["gen"]).exits(0).says("wrote 3 cases");
    let first = stored(&lab);
    assert_eq!(
        [
            &first["random-1.in"],
            &first["random-2.in"],
            &first["random-2.ans"]
        ],
        ["0 0\n", "9 9\n", "18\n"]
    );
    lab.judge(&["gen"]).exits(0).says("3 cases up to date");
    other.judge(&["gen", ".", "-j1"]).exits(0);
    assert_eq!([stored(&lab), stored(&other)], [first.clone(), first]);
}

#[test]
fn a_generator_program_gets_its_arguments_and_seeds_and_its_edits_count() {
    let lab = with_generator("echo $1 $2\n");
    lab.judge(&["gen"]).exits(0);
    assert_eq!(lab.read("testdata/random-3.in"), "7 6\n");
    lab.write("gen.sh", "echo $2 $1\n");
    lab.judge(&["check"])
        .exits(1)
        .says("the recipe has changed");
    lab.judge(&["gen"]).exits(0);
    assert_eq!(lab.read("testdata/random-3.in"), "6 7\n");
}

#[test]
fn a_broken_generator_stores_nothing() {
    for (source, code, reason) in [
        ("echo 1 99\n", 1, "random-1 is invalid"),
        ("echo oops >&2; exit 5\n", 2, "oops"),
    ] {
        let lab = with_generator(source);
        let before = stored(&lab);
        lab.judge(&["gen"]).exits(code).says(reason);
        assert_eq!(stored(&lab), before);
    }
}

#[test]
fn many_faults_are_cut_short_and_counted() {
    let lab = sum(&[
        FORMAT,
        "[[generate]]\nname = 'g'\ncount = 13\ncommand = 'gen.sh'\n",
    ]);
    lab.write("gen.sh", "echo x\n");
    lab.judge(&["gen"]).exits(1).says("and 3 more like these");
}

#[test]
fn a_case_that_it_did_not_write_or_that_was_edited_is_left_alone() {
    let lab = sum(&[FORMAT, THREE_CASES]);
    lab.case("random-1", "4 4\n", "8\n");
    lab.judge(&["gen"])
        .exits(2)
        .says("random-1 exists, and was not generated");
    lab.case("random-2", "5 5\n", "10\n");
    lab.judge(&["gen"]).exits(2).says("random-2 was edited");
    lab.write("problem.toml", FORMAT);
    lab.judge(&["gen"])
        .exits(0)
        .says("no longer generated: random-3");
    let left = stored(&lab);
    assert_eq!(
        [&left["random-1.in"], &left["random-2.in"]],
        ["4 4\n", "5 5\n"]
    );
    assert!(!left.contains_key("random-3.in") && !left.contains_key("random-3.ans"));
}

#[test]
fn only_the_flag_refreshes_other_answers_and_it_lists_the_changed() {
    let lab = sum(&[FORMAT, THREE_CASES]);
    lab.case("stale", "2 2\n", "5\n")
        .write("testdata/bare.in", "3 3\n");
    lab.judge(&["gen"]).exits(0);
    assert_eq!(lab.read("testdata/stale.ans"), "5\n");
    let ran = lab.judge(&["gen", "--answers"]);
    ran.exits(0)
        .says("answer of stale")
        .says("answer of bare")
        .never_says("answer of 1");
    assert_eq!(lab.read("testdata/stale.ans"), "4\n");
}

#[test]
fn an_interruption_leaves_whole_cases_and_the_next_run_finishes() {
    let lab = sum(&[FORMAT, THREE_CASES]);
    let mark = lab.path("reached");
    let stalls = format!(
        "read a b; ((a == 9)) && touch '{}' && sleep 900; echo $((a + b))\n",
        mark.display()
    );
    lab.solution("reference.sh", stalls);
    let mut judge = Background::start(&lab, &["gen", "-j1", "--no-sandbox", "--time-factor=100"]);
    eventually("the second case starts", || mark.exists());
    assert_eq!(judge.interrupt(), Some(130));
    let names: Vec<_> = stored(&lab).into_keys().collect();
    assert_eq!(
        names,
        [
            "1.ans",
            "1.in",
            "generated.lock",
            "random-1.ans",
            "random-1.in"
        ]
    );
    lab.solution("reference.sh", SUM_SH);
    lab.judge(&["gen"]).exits(0).says("wrote 2 cases");
}

#[test]
fn a_lock_from_the_first_release_is_still_read() {
    let lab = sum(&[
        FORMAT,
        "[[generate]]\nname = 'random'\ncount = 1\n",
        "[[generate]]\nname = 'own'\ncount = 1\ncommand = 'gen.sh 7'\n",
    ]);
    lab.write("gen.sh", "echo $1 $2\n")
        .write("testdata/generated.lock", FIRST_LOCK);
    lab.case("random-1", "0 0\n", "0\n")
        .case("own-1", "7 1\r\n", "8\r\n");
    lab.judge(&["check"])
        .exits(0)
        .says("2 generated cases up to date");
    lab.judge(&["gen"]).exits(0).says("2 cases up to date");
    assert_eq!(lab.read("testdata/generated.lock"), FIRST_LOCK);
}

#[test]
fn a_case_from_another_version_of_the_generator_is_not_stale() {
    let lab = sum(&[FORMAT, "[[generate]]\nname = 'random'\ncount = 1\n"]);
    let hash = |text: &str| blake3::hash(text.as_bytes()).to_hex()[..16].to_owned();
    lab.judge(&["gen"]).exits(0);
    let lock = lab
        .read("testdata/generated.lock")
        .replace(&hash("0 0\n"), &hash("2 3\n"))
        .replace(&hash("0\n"), &hash("5\n"));
    lab.case("random-1", "2 3\n", "5\n");
    lab.write(
        "testdata/generated.lock",
        lock.replace("generator = ", "generator = 99"),
    );
    lab.judge(&["check"]).exits(0);
    lab.judge(&["gen"]).exits(0).says("1 case up to date");
}

#[test]
fn a_damaged_lock_is_reported_and_can_be_made_anew() {
    let lab = sum(&[FORMAT, THREE_CASES]);
    lab.judge(&["gen"]).exits(0);
    let before = stored(&lab);
    lab.write("testdata/generated.lock", "<<<<<<< HEAD\n");
    lab.judge(&["gen"]).exits(2).says("delete it");
    fs::remove_file(lab.path("testdata/generated.lock")).unwrap();
    lab.judge(&["gen"]).exits(0);
    assert_eq!(stored(&lab), before);
}
