//! Layouts that are recognised and not read.

use super::RIGHT;
use crate::support::Lab;

#[test]
fn such_a_layout_is_named_alone_and_beside_a_problem_that_is_read() {
    let named = "the layout of DMOJ";
    let lab = Lab::new();
    lab.write("theirs/init.yml", "test_cases: []")
        .write("../mine.sh", RIGHT);
    for args in [
        &["run"][..],
        &["check", "theirs"],
        &["run", "../mine.sh", "-p", "theirs"],
    ] {
        lab.judge(args).exits(2).says(named);
    }
    lab.write("ours/problem.toml", "")
        .write("ours/testdata/1.in", "1")
        .write("ours/testdata/1.ans", "1")
        .write("ours/solutions/a.sh", RIGHT);
    lab.run(&[]).gives("a.sh", "AC").says(named);
}

#[test]
fn other_files_of_those_names_mark_nothing() {
    let lab = Lab::sum("");
    lab.solution("a.sh", "echo 3")
        .write("tools/config", "[core]")
        .write("tools/init.yml", "a: 1")
        .write("tools/info.toml", "");
    lab.run(&["--strict"]).exits(0);
}
