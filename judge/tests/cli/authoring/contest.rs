//! `judge check` of a whole contest: its table, and `--incremental`.

use serde_json::Value;

use super::{FORMAT, THREE_CASES, sum};
use crate::support::{Lab, SUM_SH};

#[test]
fn the_table_follows_the_contest_and_says_what_is_left() {
    let lab = Lab::new();
    lab.write(
        "contest.toml",
        "title = '<Cup>'\nproblems = ['z', 'empty', 'a']",
    );
    for id in ["a", "z"] {
        lab.write(&format!("problems/{id}/problem.toml"), FORMAT)
            .write(&format!("problems/{id}/statement.md"), "Add.")
            .case(&format!("{id}/sample/1"), "0 0\n", "0\n")
            .case(&format!("{id}/2"), "9 9\n", "18\n")
            .solution(&format!("{id}/reference.sh"), SUM_SH);
    }
    lab.write("problems/empty/problem.toml", "")
        .write("problems/z/statement.ru.md", "Сложите.")
        .solution("a/zero.sh", "echo 0");
    let check = lab.judge(&["check", "--html", "check.html"]);
    check.exits(2).says("A z en ru format 1+1 AC 1 shell 2 s");
    check.says("B empty ✗ not checked C a en format 1+1 AC 1 shell 2 s WA 1 shell ✗");
    check.says("✗ fix solutions • write statement in ru");
    let page = lab.read("check.html");
    assert!(page.contains(r"\u003cCup>") && page.contains("zero.sh gets WA"));
    assert_eq!(lab.run(&[]).json()["title"], "<Cup>");
    lab.judge(&["check", "a"]).never_says("validator cases");
}

/// The codes of the findings that were not reused, and the log of the programs that were started.
fn redone(lab: &Lab, exit_code: i32) -> (String, String) {
    let mut command = lab.command(&["check", "--incremental", "--json=-"]);
    let check = crate::support::Ran::of(command.env("JUDGE_LOG", "debug"));
    let json = check.exits(exit_code).json();
    let findings = json["problems"][0]["findings"].as_array().unwrap().iter();
    let new = findings.filter(|it| it["reused"] == Value::Null);
    let codes = Vec::from_iter(new.map(|it| it["code"].as_str().unwrap()));
    let started = check
        .stderr
        .lines()
        .filter(|line| line.contains("starting"));
    (codes.join(" "), started.collect())
}

#[test]
fn incremental_does_only_what_an_edit_touches_and_misses_none() {
    needs_sandbox!();
    let tools = "validator = 'valid.sh'\n[checker]\nsource = 'same.sh'\n";
    let lab = sum(&[FORMAT, tools, THREE_CASES]);
    let checker = "[ \"$(cat)\" = \"$(cat \"$2\")\" ] && exit 42; exit 43";
    lab.write("valid.sh", "exit 42").write("same.sh", checker);
    lab.judge(&["gen"]).exits(0);
    assert!(redone(&lab, 0).1.contains("valid.sh"));
    assert_eq!(redone(&lab, 0), (String::new(), String::new()));

    lab.write("statement.md", "Add.");
    assert_eq!(redone(&lab, 0).1, "");
    lab.solution("other.sh", "read a b; echo $((b + a))");
    let (codes, started) = redone(&lab, 0);
    assert_eq!(codes, "solutions-as-expected time-limit-safe");
    assert!(!started.contains("reference.sh") && !started.contains("valid.sh"));
    lab.case("new", "7 8\n", "15\n");
    assert_eq!(redone(&lab, 0).1.matches("valid.sh").count(), 1);

    for (file, text, code) in [
        ("valid.sh", "exit 43", "input-invalid"),
        ("same.sh", "exit 43", "solution-unexpected"),
        ("testdata/new.ans", "16\n", "solution-unexpected"),
        ("testdata/random-1.in", "3 5\n", "generated-edited"),
        ("solutions/other.sh", "echo 0", "solution-unexpected"),
    ] {
        let before = lab.read(file);
        lab.write(file, text);
        assert!(redone(&lab, 1).0.contains(code), "{file}");
        lab.write(file, before);
    }
}

#[test]
fn an_entry_that_fits_two_folders_is_refused() {
    let lab = Lab::new();
    lab.write("contest.toml", "title = 'Cup'\nproblems = ['sum']");
    for day in ["day1", "day2"] {
        lab.write(&format!("problems/{day}/sum/problem.toml"), "")
            .write(&format!("problems/{day}/sum/statement.md"), "Add.");
    }
    lab.judge(&["statement"]).exits(2).says("several problems");
    lab.write("contest.toml", "title = 'Cup'\nproblems = ['day2/sum']");
    lab.judge(&["statement"]).exits(0);
}
