//! Where an export goes, and what it may replace.

use std::fs;
use std::process::Stdio;

use super::problem;
use crate::support::{Lab, Ran, eventually};

#[test]
fn only_an_untouched_export_is_replaced() {
    let lab = problem("");
    lab.write("icpc/notes.txt", "mine");
    lab.export("icpc").exits(2).says("no earlier export");
    assert_eq!(lab.read("icpc/notes.txt"), "mine");

    lab.export("kattis").exits(0);
    lab.write("kattis/.itime", "")
        .write("kattis/data/.DS_Store", "x");
    fs::remove_dir_all(lab.path("testdata/secret/large")).unwrap();
    lab.export("kattis").exits(0);
    assert_eq!(
        fs::read_dir(lab.path("kattis/data/secret"))
            .unwrap()
            .count(),
        2
    );
    for name in ["kattis/.notes", "kattis/problem.yaml"] {
        let earlier = fs::read(lab.path(name));
        lab.write(name, "mine");
        lab.export("kattis").exits(2).says("has been changed");
        assert_eq!(lab.read(name), "mine");
        earlier
            .map_or_else(
                |_| fs::remove_file(lab.path(name)),
                |text| fs::write(lab.path(name), text),
            )
            .unwrap();
    }
    lab.judge(&["export", "kattis", "--to", "icpc", "--out", "kattis"])
        .exits(2)
        .says("is read from here");
}

#[test]
fn a_zip_has_the_same_bytes_each_time_and_keeps_a_strangers_file() {
    let lab = problem("");
    lab.write("a.zip", "mine");
    let export = |target| {
        lab.judge(&["export", ".", "--to", target, "--out", "a.zip"])
            .exits(0);
        lab.run(&["a.zip"])
            .exits(0)
            .gives("accepted/reference.sh", "AC");
        fs::read(lab.path("a.zip")).unwrap()
    };
    let has = |zip: &[u8], name: &str| zip.windows(name.len()).any(|part| part == name.as_bytes());
    let first = export("kattis");
    assert!(has(&first, "work/problem.yaml") && !has(&export("domjudge"), "work/problem.yaml"));
    lab.solution("reference.sh", "cat\n");
    assert!(export("kattis") == first);
    assert_eq!(lab.read("a.zip.~1~"), "mine");
    assert!(!lab.has("a.zip.~2~"));
}

fn contest() -> Lab {
    let lab = Lab::new();
    for id in ["two-sum", "echo"] {
        lab.write(&format!("problems/{id}/problem.toml"), "")
            .case(&format!("{id}/secret/1"), "1\n", "1\n")
            .solution(&format!("{id}/reference.sh"), "cat");
    }
    lab.write(
        "contest.toml",
        "title = \"Spring 2\"\nproblems = [\"two-sum\", { id = \"echo\", letter = \"X\" }]\n",
    );
    lab
}

#[test]
fn a_contest_lists_its_problems_in_order() {
    needs!("g++");
    let lab = contest();
    for target in ["icpc", "domjudge", "cms"] {
        lab.judge(&["export", "--to", target]).exits(0);
        let ran = lab.run(&[&format!("export/{target}/spring2")]);
        assert_eq!(ran.exits(0).json()["problems"].as_array().unwrap().len(), 2);
    }
    assert!(
        lab.read("export/cms/spring2/contest.yaml")
            .contains(r#"tasks: ["twosum","echo"]"#)
    );
    assert!(
        lab.read("export/icpc/spring2/problems.yaml")
            .contains("- id: \"echo\"\n  label: \"X\"")
    );
    let zip = fs::File::open(lab.path("export/domjudge/spring2/twosum.zip")).unwrap();
    assert!(
        zip::ZipArchive::new(zip)
            .unwrap()
            .by_name("submissions/accepted/")
            .is_ok()
    );
    let contest = lab.read("export/domjudge/spring2/contest.yaml");
    for key in ["\nid: ", "\nstart_time: ", "\nduration: "] {
        assert!(contest.contains(key), "{contest}");
    }
    assert_eq!(
        lab.run(&[]).exits(0).json()["problems"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn a_domjudge_contest_is_scored_or_pass_fail_throughout() {
    let lab = contest();
    let scored = "[[group]]\nname = \"secret\"\npoints = 100\n";
    lab.write("problems/echo/problem.toml", scored);
    lab.judge(&["export", "--to", "domjudge"])
        .exits(2)
        .says("echo is scored and two-sum is not");
    lab.write("problems/two-sum/problem.toml", scored);
    lab.judge(&["export", "--to", "domjudge"]).exits(0);
    let contest = lab.read("export/domjudge/spring2/contest.yaml");
    assert!(contest.contains("scoreboard_type: \"score\""));
}

#[test]
fn one_failed_problem_or_two_of_one_name_stop_a_contest() {
    let lab = contest();
    lab.solution("echo/reference.sh", "echo no");
    lab.judge(&["export", "--to", "kattis"])
        .exits(2)
        .says("nothing was written");
    lab.write("problems/twosum/problem.toml", "")
        .case("twosum/1", "1\n", "1\n")
        .write("contest.toml", "title = \"All\"");
    lab.judge(&["export", "--to", "kattis"])
        .exits(2)
        .says("would both be exported as `twosum`");
    assert!(!lab.has("export"));
}

#[test]
fn an_interrupted_export_leaves_nothing() {
    let lab = problem("time_limit = 20");
    let sign = lab.base.path().join("started");
    // The solution hangs only in the proof, once the original's four cases have run.
    lab.solution(
        "reference.sh",
        format!(
            "echo >> {0}; [ $(wc -l < {0}) -gt 4 ] && sleep 20; cat",
            sign.display()
        ),
    );
    let mut command = lab.command(&["export", "--to", "kattis", "--no-sandbox", "-j", "1"]);
    let child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    eventually("the proof starts", || {
        fs::read(&sign).is_ok_and(|lines| lines.len() > 4)
    });
    Ran::of(lab.program("kill").args(["-INT", &child.id().to_string()])).exits(0);
    Ran::from(child.wait_with_output().unwrap()).exits(130);
    assert_eq!(fs::read_dir(&lab.root).unwrap().count(), 3);
    let scratch = walkdir::WalkDir::new(lab.base.path().join("tmp"));
    assert!(
        scratch
            .into_iter()
            .flatten()
            .all(|entry| entry.file_name() != "problem.yaml")
    );
}

#[test]
fn an_export_never_becomes_a_part_of_its_problem() {
    let lab = problem("[[generate]]\nname = \"secret/made\"\ncommand = \"gen.sh\"\n");
    lab.write("gen.sh", "echo 5").judge(&["gen"]).exits(0);
    for out in ["testdata/new/a", "solutions/a", "attachments/a.zip"] {
        lab.judge(&["export", "--to", "icpc", "--out", out])
            .exits(2)
            .says("is read from here");
    }
    for target in ["icpc", "domjudge"] {
        lab.judge(&["export", "--to", target]).exits(0);
    }
    lab.run(&["--strict"]).exits(0);
    let empty = lab.base.path().join("empty");
    fs::create_dir(&empty).unwrap();
    Ran::of(
        lab.command(&["export", "../work", "--to", "icpc", "--out", "."])
            .current_dir(empty),
    )
    .exits(2)
    .says("you are in this one");
}
