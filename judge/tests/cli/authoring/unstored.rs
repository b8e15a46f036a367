//! `store = false`.

use crate::support::Lab;

const MANIFEST: &str = "[[generate]]\nname = 'secret/big'\nscript = \"\"\"\ngen.sh 1\ngen.sh 2\n\"\"\"\nstore = false\n";

fn pinned() -> Lab {
    let lab = Lab::problem(MANIFEST);
    lab.write("gen.sh", "echo $1\n")
        .solution("reference.sh", "cat\n")
        .case("sample/1", "5\n", "5\n");
    lab.judge(&["gen"]).exits(0).says("pinned 2 cases");
    lab
}

#[test]
fn a_fresh_clone_makes_unstored_cases_and_later_only_what_changed() {
    let lab = pinned();
    assert!(!lab.path("testdata/secret").exists());
    lab.run(&["--case", "sample"]).exits(0).never_says("making");
    let ran = lab.run(&["--strict"]);
    assert_eq!(
        ran.exits(0)
            .says("making 2 inputs and 2 answers")
            .cases("reference.sh"),
        "AC AC AC"
    );
    lab.judge(&["check"])
        .exits(0)
        .never_says("making")
        .says("2 generated cases up to date");
    lab.write(
        "problem.toml",
        MANIFEST.replace("gen.sh 2", "gen.sh 2\ngen.sh 3"),
    );
    lab.run(&[])
        .exits(0)
        .says("making 1 input and 1 answer")
        .says("not in generated.lock");
    lab.judge(&["check"]).exits(1).says("not generated yet");
    assert!(!lab.path("testdata/secret").exists());
}

#[test]
fn unstored_cases_are_made_in_parallel() {
    let lab = pinned();
    // Each run of the generator waits for the other to start.
    let folder = lab.base.path().display();
    let wait = format!("until [ -e {folder}/$((3 - $1)) ]; do sleep 0.01; done");
    lab.write("gen.sh", format!("touch {folder}/$1; {wait}; echo $1\n"))
        .write(
            "problem.toml",
            format!("tool_time_limit = '120s'\n{MANIFEST}"),
        );
    lab.run(&["-j2", "--no-sandbox"]).exits(0);
}

#[test]
fn other_bytes_than_the_pinned_ones_fail_the_run() {
    let lab = pinned();
    let lock = lab.read("testdata/generated.lock");
    lab.write(
        "testdata/generated.lock",
        lock.replacen("hash = \"", "hash = \"0", 1),
    );
    lab.run(&[]).exits(2).says("not reproducible");
    lab.judge(&["check"]).exits(1).says("not reproducible");
    lab.write("testdata/generated.lock", lock)
        .write("gen.sh", "echo 1$1\n");
    lab.run(&[])
        .exits(2)
        .says("stale, since the recipe has changed");
    lab.judge(&["check"]).exits(1).says("stale");
}

#[test]
fn a_reference_that_has_come_to_answer_otherwise_is_noticed() {
    let lab = pinned();
    lab.write(
        "problem.toml",
        format!("{MANIFEST}[checker]\ntolerance = 1e-6\n"),
    );
    lab.solution("reference.sh", "read n; echo $((n == 2 ? 0 : n))\n");
    lab.run(&[])
        .exits(2)
        .says("answered otherwise than generated.lock records");
    lab.judge(&["check"]).exits(1).says("answered otherwise");
    lab.judge(&["gen"])
        .exits(0)
        .says("changed the answer of secret/big-2");
    lab.judge(&["check"]).exits(0);
}

#[test]
fn stored_cases_go_when_they_are_no_longer_to_be_stored_unless_edited() {
    let lab = Lab::problem("[[generate]]\nname = 'big'\ncommand = 'gen.sh'\ncount = 2\n");
    lab.write("gen.sh", "echo $1\n")
        .solution("reference.sh", "cat\n")
        .judge(&["gen"])
        .exits(0);
    lab.write("problem.toml", lab.read("problem.toml") + "store = false\n")
        .write("testdata/big-2.in", "mine\n");
    lab.judge(&["gen"])
        .exits(2)
        .says("big-2 has files that were edited");
    assert!(!lab.path("testdata/big-1.in").exists() && !lab.path("testdata/big-1.ans").exists());
    assert_eq!(lab.read("testdata/big-2.in"), "mine\n");
}
