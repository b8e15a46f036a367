//! Exporting other tools' packages.

use super::polygon::full;
use super::{RIGHT, SCORE_VALIDATOR, except, package};

#[test]
fn polygon_becomes_domjudge_with_its_samples_points_and_statement() {
    needs!("g++");
    let lab = full(
        &[
            r#"sample="true" group="0" points="0""#,
            r#"group="1" points="10""#,
            r#"group="1" points="20""#,
            r#"group="2""#,
        ],
        r#"<group name="1" points-policy="each-test"/><group name="2" points="70" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group>"#,
    );
    let statements = r#"<statements><statement language="english" path="statements/english/problem.tex"/><statement language="english" path="statements/.pdf/english/problem.pdf"/></statements><files>"#;
    lab.amend("problem.xml", "<files>", statements)
        .write("statements/english/problem.tex", "tex")
        .write("statements/.pdf/english/problem.pdf", "%PDF");
    let mine = lab.base.path().join("mine.sh");
    std::fs::write(&mine, except(&[("2", "echo no")])).unwrap();
    lab.judge(&["export", ".", "--to", "domjudge", "--out", "out"])
        .exits(0);
    for problem in [".", "out"] {
        lab.run(&[mine.to_str().unwrap(), "-p", problem])
            .scores("mine.sh", 20.0);
    }
    assert_eq!(lab.read("out/data/sample/1.in"), "1\n");
    assert_eq!(lab.read("out/problem_statement/problem.pdf"), "%PDF");
    lab.judge(&["export", ".", "--to", "kattis", "--out", "out"])
        .exits(0)
        .says("a form that kattis does not read");
    assert_eq!(lab.read("out/problem_statement/problem.en.tex"), "tex");
}

#[test]
fn a_legacy_package_becomes_a_current_one_with_each_groups_flags() {
    let lab = package(
        "name: Echo\nauthor: The jury\n",
        &["sample/1", "secret/loose/2", "secret/strict/3"],
    );
    lab.write(
        "data/secret/loose/testdata.yaml",
        "output_validator_flags: float_tolerance 0.1",
    )
    .write("problem_statement/problem.tex", "\\problemname{Echo}")
    .write("problem_statement/plot.png", "png")
    .submission("accepted/a.sh", RIGHT)
    .submission("accepted/b.sh", except(&[("2", "echo 2.05")]))
    .submission("wrong_answer/c.sh", except(&[("3", "echo 3.05")]));
    lab.judge(&["export", ".", "--to", "icpc", "--out", "out"])
        .exits(0)
        .says("3 solutions judged alike");
    assert_eq!(
        lab.read("out/statement/problem.en.tex"),
        "\\problemname{Echo}"
    );
    assert_eq!(lab.read("out/statement/plot.png"), "png");
}

#[test]
fn scoring_that_is_no_sum_of_groups_is_refused() {
    let lab = package(
        "type: scoring\nvalidation: custom score\n",
        &["secret/1", "secret/2"],
    );
    lab.write("output_validators/score.sh", SCORE_VALIDATOR)
        .submission("accepted/a.sh", RIGHT);
    lab.judge(&["export", ".", "--to", "icpc"])
        .exits(2)
        .says("icpc cannot express scores without an upper bound");
    lab.write("problem.yaml", "type: scoring\nvalidation: default\n")
        .write("data/secret/testdata.yaml", "grader_flags: avg\n");
    lab.judge(&["export", ".", "--to", "icpc"])
        .exits(2)
        .says("the average");
}

#[test]
fn a_solution_that_wins_only_some_groups_is_never_filed_as_accepted() {
    let lab = package("type: scoring\n", &["secret/a/1", "secret/b/2"]);
    lab.write("data/testdata.yaml", "on_reject: continue\n")
        .submission("accepted/a.sh", RIGHT)
        .submission("wrong_answer/b.sh", except(&[("1", "echo no")]));
    lab.judge(&["export", ".", "--to", "kattis", "--out", "out"])
        .exits(0);
    assert!(
        lab.path("out/submissions/partially_accepted/wrong_answer-b.sh")
            .exists()
    );
}
