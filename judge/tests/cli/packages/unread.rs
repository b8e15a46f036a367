//! Layouts that are recognised and not read.

use super::RIGHT;
use crate::support::Lab;

#[test]
fn each_is_named_alone_and_beside_a_problem_that_is_read() {
    for (owner, files) in [
        (
            "Hydro",
            &[
                ("problem.yaml", "title: A"),
                ("testdata/config.yaml", "time: 1s"),
            ][..],
        ),
        ("DMOJ", &[("init.yml", "test_cases: []")]),
        ("tcframe", &[("spec.cpp", "#include <tcframe/spec.hpp>")]),
        ("rbx", &[("problem.rbx.yml", "name: a")]),
        ("pisek", &[("config", "[task]\nname=a")]),
    ] {
        let lab = Lab::new();
        for (name, text) in files {
            lab.write(&format!("theirs/{name}"), text);
        }
        let named = format!("the layout of {owner}");
        lab.write("../mine.sh", RIGHT);
        for args in [
            &["run"][..],
            &["check", "theirs"],
            &["run", "../mine.sh", "-p", "theirs"],
        ] {
            lab.judge(args).exits(2).says(&named);
        }
        lab.write("ours/problem.toml", "")
            .write("ours/testdata/1.in", "1")
            .write("ours/testdata/1.ans", "1")
            .write("ours/solutions/a.sh", RIGHT);
        lab.run(&[]).gives("a.sh", "AC").says(&named);
    }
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
