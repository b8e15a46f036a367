//! A contestant's checker or interactor: the hint that one is needed, and `judge new`.

use crate::support::{Lab, SUM_SH};

const LANGUAGES: [&str; 3] = ["cpp", "python", "rust"];

fn flat() -> Lab {
    let lab = Lab::new();
    lab.write("a.sh", SUM_SH)
        .write("a-1.in", "1 2\n")
        .write("a-1.ans", "3\n");
    lab
}

#[test]
fn a_new_checker_accepts_only_the_answers_tokens_and_keeps_the_limits() {
    needs!("g++", "python3");
    for language in LANGUAGES {
        let lab = flat();
        lab.write("a.problem.toml", "# mine\ntime_limit = 3\n");
        lab.judge(&["new", "a.sh", "--kind=checker", "--language", language])
            .exits(0);
        assert!(lab.read("a.problem.toml").starts_with("# mine\n"));
        lab.judge(&["run"])
            .exits(0)
            .says("3 s")
            .says("a-checker")
            .never_says("warning");
        for wrong in ["echo 4", "echo 3 3", "true"] {
            lab.write("a.sh", wrong).run(&["a.sh"]).gives("a.sh", "WA");
        }
    }
}

#[test]
fn an_interactor_that_is_not_filled_in_gives_no_verdict_on_the_solution() {
    needs!("g++", "python3");
    for language in LANGUAGES {
        let lab = flat();
        lab.judge(&["new", "a.sh", "--kind=interactive", "--language", language])
            .exits(0);
        lab.run(&["a.sh"])
            .gives("a.sh", "JE")
            .says("not written yet");
    }
}

#[test]
fn a_tool_that_exists_is_never_replaced() {
    let lab = flat();
    lab.write("a.problem.toml", "[checker]\nsource = 'own.sh'\n")
        .write("own.sh", "exit 42\n");
    let new = ["new", "a.sh", "--kind=checker", "--language=python"];
    lab.judge(&new).exits(2).says("own.sh already");
    assert!(!lab.path("a-checker.py").exists());
    lab.write("a.problem.toml", "")
        .write("a-checker.py", "mine");
    lab.judge(&new).exits(2);
    assert_eq!(
        [lab.read("a.problem.toml"), lab.read("a-checker.py")],
        ["", "mine"]
    );
}

#[test]
fn a_missing_interactor_skips_only_its_own_problem_of_a_round() {
    let lab = flat();
    lab.write("d.sh", SUM_SH).write("d-1.in", "5\n");
    lab.write(
        "d.problem.toml",
        "[interactor]\nsource = 'd-interactor.cpp'\n",
    );
    lab.run(&[])
        .exits(0)
        .gives("a.sh", "AC")
        .gives("d.sh", "SKIP")
        .says("--kind interactive");
    lab.run(&["d.sh"]).exits(2);
    lab.judge(&["run", "d.sh", "--events", "--list"])
        .says(r#""interactor":"missing""#);
    lab.judge(&["exec", "d.sh", "--debugger", "--input=d-1.in"])
        .exits(2)
        .says("is interactive");
    lab.run(&["--strict"]).exits(2);
}

#[test]
fn an_output_that_may_be_another_right_answer_hints_at_a_checker() {
    let lab = flat();
    lab.write("a-1.ans", "1 2 3\n")
        .write("a.sh", "echo 3 1 2\n");
    lab.judge(&["run", "a.sh"]).exits(1).says("--checker");
    lab.write("a-1.ans", "3\n").write("a.sh", "echo 4\n");
    lab.judge(&["run", "a.sh"]).exits(1).never_says("--checker");
}

#[test]
fn settings_that_name_a_missing_tool_are_kept_when_it_is_replaced() {
    let settings = "[checker]\nsource = 'elsewhere.sh'\n";
    let lab = flat();
    lab.write("a.problem.toml", settings);
    lab.judge(&["new", "a.sh", "--kind=checker", "--language=python"])
        .exits(0);
    assert_eq!(lab.read("a.problem.toml.~1~"), settings);
}
