//! No command loses what a person wrote.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::support::{Lab, SUM_SH};

const GENERATED: &str = "[input]\nformat = 'a:0..9 b:0..9'\n[[generate]]\nname = 'r'\ncount = 3\n";

fn with_reference(manifest: &str) -> Lab {
    let lab = Lab::sum(manifest);
    lab.solution("reference.sh", SUM_SH);
    lab
}

#[test]
fn an_answer_that_is_replaced_is_kept() {
    let lab = with_reference("");
    lab.case("official", "5 3\n", "8888\n")
        .write("testdata/mine.in", "1 1\n");
    lab.run(&[])
        .exits(2)
        .never_says("--answers")
        .says("judge add . mine --force --input testdata/mine.in");
    lab.judge(&["add", ".", "mine", "--force", "--input", "testdata/mine.in"])
        .exits(0);
    assert_eq!(lab.read("testdata/mine.ans"), "2\n");
    lab.judge(&["gen", ".", "--answers"])
        .exits(0)
        .says("is now testdata/official.ans.~1~");
    assert_eq!(lab.read("testdata/official.ans.~1~"), "8888\n");
    lab.write("other", "7 7\n")
        .judge(&["add", ".", "1", "--force", "--input", "other"])
        .exits(0);
    assert_eq!(
        [
            lab.read("testdata/1.in.~1~"),
            lab.read("testdata/1.ans.~1~")
        ],
        ["1 2\n", "3\n"]
    );
    lab.run(&[]).exits(0).never_says("warning:");
}

#[test]
fn an_edited_answer_of_a_generated_case_is_left_alone() {
    let lab = with_reference(GENERATED);
    lab.judge(&["gen", "."]).exits(0);
    lab.write("testdata/r-2.ans", "mine\n")
        .write("testdata/r-3.ans", "mine\n");
    lab.write("problem.toml", GENERATED.replace("count = 3", "count = 2"));
    lab.judge(&["gen", "."])
        .exits(2)
        .says("the answer of r-2 was edited");
    assert_eq!(
        [lab.read("testdata/r-2.ans"), lab.read("testdata/r-3.ans")],
        ["mine\n"; 2]
    );
}

#[test]
fn of_several_adds_of_one_name_one_is_stored_whole() {
    let lab = with_reference("");
    lab.solution("reference.sh", format!("sleep 0.3; {SUM_SH}"));
    let start = |number: u32| {
        lab.write(&format!("in{number}"), format!("{number} 0\n"));
        let mut add = lab.command(&["add", ".", "new", "--input", &format!("in{number}")]);
        add.stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let stored = [1, 2, 3]
        .map(start)
        .map(|mut add| add.wait().unwrap().success());
    let winners: Vec<_> = (1..).zip(stored).filter(|(_, stored)| *stored).collect();
    let [(winner, _)] = winners[..] else {
        panic!("{stored:?}")
    };
    assert_eq!(lab.read("testdata/new.in"), format!("{winner} 0\n"));
    assert_eq!(lab.read("testdata/new.ans"), format!("{winner}\n"));
}

#[test]
fn a_report_replaces_only_a_report_and_keeps_anything_else_of_its_kind() {
    let lab = with_reference("");
    symlink("solutions/reference.sh", lab.path("link.json")).unwrap();
    for name in ["link.json", "problem.toml", "testdata/1.ans"] {
        lab.judge(&["run", "--json", name])
            .exits(2)
            .says("is not a report");
    }
    assert_eq!(lab.read("solutions/reference.sh"), SUM_SH);
    for (flag, name) in [
        ("--json", "a.json"),
        ("--junit", "a.xml"),
        ("--html", "a.html"),
        ("--csv", "a.csv"),
    ] {
        lab.write(name, "mine");
        lab.judge(&["run", flag, name]).exits(0).says("the earlier");
        lab.judge(&["run", flag, name])
            .exits(0)
            .never_says("the earlier");
        assert_eq!(lab.read(&format!("{name}.~1~")), "mine");
    }
}

#[test]
fn an_edited_report_or_kept_output_is_kept_and_an_unedited_one_is_not() {
    let lab = Lab::sum("");
    let run = |source: &str| {
        let reports = [
            "--csv=r.csv",
            "--json=r.json",
            "--junit=r.xml",
            "--html=r.html",
        ];
        let args = [&["run", "--no-expect", "--keep-output=k"], &reports[..]].concat();
        lab.solution("a.sh", source).judge(&args).exits(0);
    };
    let kept = ["k/work/a.sh/1.out", "k/work/a.sh/1.err"];
    let files = [&["r.csv", "r.json", "r.xml", "r.html"][..], &kept].concat();
    run("echo 1; echo 1 >&2");
    run("echo 2; echo 2 >&2");
    for name in &files {
        assert!(!lab.path(&format!("{name}.~1~")).exists(), "{name}");
        lab.write(name, lab.read(name) + "mine");
    }
    run("echo 3");
    for name in files {
        assert!(lab.read(&format!("{name}.~1~")).ends_with("mine"), "{name}");
    }
}

#[test]
fn kept_output_never_goes_through_a_link() {
    let lab = with_reference("");
    lab.write("mine/1.out", "mine");
    let folder = lab.path("kept/work/reference.sh");
    fs::create_dir_all(&folder).unwrap();
    symlink(lab.path("mine/1.out"), folder.join("1.out")).unwrap();
    lab.run(&["--keep-output", "kept"]).exits(0);
    assert_eq!(lab.read("kept/work/reference.sh/1.out"), "3\n");
    fs::remove_dir_all(&folder).unwrap();
    symlink(lab.path("mine"), folder).unwrap();
    lab.run(&["--keep-output", "kept"])
        .exits(2)
        .says("is a link");
    assert_eq!(lab.read("mine/1.out"), "mine");
}

#[test]
fn stress_leaves_no_old_answer_beside_a_new_input() {
    let lab = Lab::problem(
        "[checker]\nsource = 'c.sh'\nneeds_answer = false\n[input]\nformat = 'n:1..9'\n",
    );
    lab.write("c.sh", "exit 43\n")
        .write("a.sh", "")
        .write("found.ans", "old\n");
    lab.judge(&["stress", "a.sh", "--out", "found.in"]).exits(1);
    assert!(!lab.path("found.ans").exists());
    assert_eq!(lab.read("found.ans.~1~"), "old\n");
}

#[test]
fn check_does_not_take_a_problem_for_the_name_of_its_report() {
    let lab = Lab::new();
    lab.write("problems/p/problem.toml", "");
    lab.judge(&["check", "--json", "p"])
        .exits(2)
        .says("is a problem");
    assert!(!lab.path("p").exists());
}
