//! `[[group]]` in problem.toml.

use super::{RIGHT, WRONG, except};
use crate::support::Lab;

const SUBTASKS: &str = r#"
[[group]]
name = "secret/a"
points = 20
requires = ["sample"]
[[group]]
name = "secret/b"
points = 30
requires = ["secret/a"]
[[group]]
name = "secret/c"
points = 50
"#;

fn problem(manifest: &str, cases: &[&str]) -> Lab {
    let lab = Lab::problem(&format!("time_limit = 10\n{manifest}"));
    for (number, id) in (1..).zip(cases) {
        lab.case(id, format!("{number}\n"), format!("{number}\n"));
    }
    lab
}

fn subtasks(more: &str) -> Lab {
    let cases = [
        "sample/1",
        "secret/a/1",
        "secret/a/2",
        "secret/b/1",
        "secret/c/1",
        "secret/c/2",
    ];
    problem(&format!("{SUBTASKS}{more}"), &cases)
}

#[test]
fn a_group_scores_only_if_it_and_all_that_it_requires_pass() {
    let lab = subtasks("");
    lab.solution("right.sh", RIGHT);
    for input in ["1", "3", "4", "6"] {
        lab.solution(
            &format!("wrong_answer/{input}.sh"),
            except(&[(input, WRONG)]),
        );
    }
    let ran = lab.run(&[]);
    ran.exits(0)
        .scores("right.sh", 100.0)
        .says("out of 0 20 30 50 100");
    ran.scores("wrong_answer/1.sh", 50.0)
        .scores("wrong_answer/3.sh", 50.0);
    ran.scores("wrong_answer/4.sh", 70.0)
        .scores("wrong_answer/6.sh", 50.0);
    assert_eq!(ran.cases("wrong_answer/1.sh"), "WA SKIP SKIP SKIP AC AC");
}

#[test]
fn a_settled_group_stops_at_the_same_case_for_every_number_of_jobs() {
    let lab = subtasks("");
    let id = "wrong_answer/some.sh";
    lab.solution(id, except(&[("2|5", WRONG)]));
    for jobs in ["1", "2", "8"] {
        let ran = lab.run(&["-j", jobs]);
        ran.exits(0).scores(id, 0.0);
        assert_eq!(ran.cases(id), "AC WA SKIP SKIP WA SKIP");
    }
    let all = lab.run(&["--all"]);
    assert_eq!(all.scores(id, 0.0).cases(id), "AC WA AC AC WA AC");
}

#[test]
fn an_expected_score_must_be_met() {
    let lab = subtasks("[expect]\n\"half.sh\" = { score = 50 }\n\"more.sh\" = { score = 50 }\n");
    lab.solution("half.sh", except(&[("6", WRONG)]));
    lab.solution("more.sh", except(&[("4", WRONG)]));
    let ran = lab.run(&[]);
    assert_eq!(ran.exits(1).says("a score of 50").surprises(), ["more.sh"]);
}

#[test]
fn some_of_the_cases_give_no_score() {
    let lab = subtasks("");
    lab.solution("right.sh", RIGHT);
    let ran = lab.run(&["--case", "secret/c"]);
    assert!(ran.exits(0).solution("right.sh")["score"].is_null());
}

#[test]
fn a_group_earns_its_worst_partial_score_in_every_protocol() {
    let checkers = [
        (
            "icpc",
            "cat > \"$3/score.txt\"; exit 42",
            ["30", "10", "41"],
        ),
        (
            "icpc",
            "cat > \"$3/score_multiplier.txt\"; exit 42",
            ["0.75", "0.25", "1.5"],
        ),
        (
            "testlib",
            "echo \"points $(cat \"$2\")\" >&2; exit 7",
            ["30", "10", "41"],
        ),
        ("cms", "cat \"$3\"", ["0.75", "0.25", "1.5"]),
    ];
    for (protocol, checker, [high, low, excessive]) in checkers {
        let manifest = format!(
            "[checker]\nkind = 'program'\nsource = 'checker.sh'\nprotocol = '{protocol}'\n\
             [[group]]\nname = 'g'\npoints = 40\n"
        );
        let lab = problem(&manifest, &["g/1", "g/2", "g/3"]);
        let (high, low) = (format!("echo {high}"), format!("echo {low}"));
        lab.write("checker.sh", checker);
        lab.solution("partial.sh", except(&[("2", &low), ("1|3", &high)]));
        lab.solution("excessive.sh", format!("echo {excessive}"));
        lab.run(&[])
            .exits(2)
            .scores("partial.sh", 10.0)
            .gives("excessive.sh", "JE");
    }
}

#[test]
fn cases_on_both_sides_of_a_group_stay_one_group() {
    let manifest = "[[group]]\nname = 'secret/b'\npoints = 5\n";
    let lab = problem(manifest, &["secret/a", "secret/b/1", "secret/c"]);
    lab.solution("right.sh", RIGHT);
    let result = lab
        .run(&[])
        .exits(0)
        .scores("right.sh", 5.0)
        .solution("right.sh");
    assert_eq!(result["groups"].as_array().unwrap().len(), 2);
}

#[test]
fn groups_must_exist_and_not_overlap() {
    for (group, fault) in [
        ("name = 'secret/d'\npoints = 1", "no cases below `secret/d`"),
        ("name = 'secret'\npoints = 1", "overlaps `secret/a`"),
        ("name = 'sample'\npoints = -1", "no number of points"),
        (
            "name = 'sample'\npoints = 0\nrequires = ['x']",
            "no cases below `x`",
        ),
    ] {
        subtasks(&format!("[[group]]\n{group}"))
            .run(&[])
            .exits(2)
            .says(fault);
    }
}

#[test]
fn a_problem_may_use_files_for_input_and_output() {
    let lab = problem("input_file = 'in.txt'\noutput_file = 'out.txt'\n", &["1"]);
    lab.solution("files.sh", "cat in.txt > out.txt");
    lab.solution("wrong_answer/stdout.sh", "cat in.txt");
    lab.run(&[]).exits(0).gives("files.sh", "AC");
}
