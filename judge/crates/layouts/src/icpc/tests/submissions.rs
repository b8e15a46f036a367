//! What folders, comments and `submissions.yaml` expect of a submission.

use super::{CURRENT, DRAFT, package};
use crate::fixtures::{TestPackage, demands, solution};
use judge_base::model::paths::name_of;
use judge_base::model::{Expectation, Verdict};

const RULES: &str = "submissions/submissions.yaml";

fn with_submissions(config: &str, rules: &str, ids: &[&str]) -> TestPackage {
    let package = package(config, &["secret/1"]);
    package.write(RULES, rules);
    for id in ids {
        package.write(&format!("submissions/{id}"), "");
    }
    package
}

fn only_expectation(package: &TestPackage) -> Expectation {
    package.read().solutions.remove(0).expectation
}

#[test]
fn a_folder_gives_an_expectation_and_a_say_in_the_time_limit() {
    let crash = "some MLE or OLE or RE";
    for (config, folder, expected, sets_time_limit) in [
        ("", "accepted", "AC", true),
        ("", "wrong_answer", "AC or WA or OLE, some WA or OLE", false),
        (
            "",
            "time_limit_exceeded",
            "AC or WA or TLE or OLE, some TLE",
            false,
        ),
        (
            "",
            "run_time_error",
            &format!("any verdict, {crash}"),
            false,
        ),
        (CURRENT, "accepted", "AC", true),
        (
            CURRENT,
            "wrong_answer",
            "AC or WA or OLE, some WA or OLE",
            true,
        ),
        (CURRENT, "time_limit_exceeded", "AC or TLE, some TLE", false),
        (
            CURRENT,
            "run_time_error",
            &format!("AC or MLE or OLE or RE, {crash}"),
            true,
        ),
        (CURRENT, "rejected", "any verdict, some a failure", false),
        (
            CURRENT,
            "brute_force",
            "AC or TLE or MLE or OLE or RE, some TLE or MLE or OLE or RE",
            false,
        ),
        (CURRENT, "other", "any verdict", false),
    ] {
        let package = with_submissions(config, "", &[&format!("{folder}/a.sh")]);
        let expectation = only_expectation(&package);
        assert_eq!(demands(&expectation), expected, "{config}{folder}");
        assert_eq!(expectation.sets_time_limit("secret/1"), sets_time_limit);
    }
}

#[test]
fn with_graders_a_folder_concerns_the_overall_result() {
    for version in ["", DRAFT] {
        for (folder, expected) in [
            ("accepted", "any verdict; overall AC"),
            (
                "partially_accepted",
                "any verdict; overall AC; short of 100",
            ),
            ("wrong_answer", "any verdict; overall WA or OLE"),
        ] {
            let config = format!("{version}type: scoring");
            let package = with_submissions(&config, "", &[&format!("{folder}/a.sh")]);
            package.write("data/testdata.yaml", "range: 0 100");
            assert_eq!(demands(&only_expectation(&package)), expected);
        }
    }
}

#[test]
fn outside_the_standard_folders_a_legacy_submission_needs_a_comment() {
    let package = with_submissions("", "", &["mixed/a.sh"]);
    package.warns(&["ignoring submissions/mixed/a.sh"]);
    for (listed, expected) in [
        ("CORRECT, run-error", "AC or MLE or OLE or RE"),
        ("TIMELIMIT NO-OUTPUT", "WA or TLE or OLE"),
        ("COMPILER-ERROR", "CE"),
    ] {
        let comment = format!("# @EXPECTED_RESULTS@: {listed}\nACCEPTED");
        let expectation = only_expectation(package.write("submissions/mixed/a.sh", comment));
        assert_eq!(
            demands(&expectation),
            format!("any verdict; overall {expected}")
        );
    }
}

#[test]
fn a_comment_may_state_the_score() {
    let package = with_submissions(&format!("{CURRENT}type: scoring"), "", &[]);
    for (stated, expected) in [
        ("62.5 */", "any verdict; scores (62.5, 62.5)"),
        ("CORRECT", "any verdict; overall AC"),
    ] {
        package.write(
            "submissions/other/a.sh",
            format!("/* @EXPECTED_SCORE@: {stated}"),
        );
        assert_eq!(demands(&only_expectation(&package)), expected);
    }
}

#[test]
fn a_model_solution_that_may_be_wrong_is_named() {
    let ids = ["accepted/a.sh", "wrong_answer/b.sh"];
    with_submissions(CURRENT, "accepted: {model_solution: yes}", &ids).warns(&[]);
    with_submissions(CURRENT, "'*/b.sh': {model_solution: True}", &ids)
        .warns(&["wrong_answer/b.sh is the `model_solution`"]);
}

#[test]
fn a_bare_folder_amends_its_default_and_any_other_pattern_adds_a_rule() {
    for (rules, expected) in [
        (
            "wrong_answer: {permitted: [AC, TLE]}",
            "AC or TLE, some WA or OLE",
        ),
        (
            "wrong_answer/: {permitted: [AC, TLE]}",
            "AC or TLE, some WA or OLE",
        ),
        (
            "wrong_answer/*: {permitted: [AC, TLE]}",
            "AC or WA or OLE, some WA or OLE; AC or TLE",
        ),
        (
            "wrong_answer: {secret: {use_for_time_limit: upper}}",
            "AC or WA or OLE, some WA or OLE; secret: any verdict, some TLE",
        ),
    ] {
        let package = with_submissions(CURRENT, rules, &["wrong_answer/a.sh"]);
        assert_eq!(demands(&only_expectation(&package)), expected, "{rules}");
    }
}

#[test]
fn globs_take_braces_and_stay_within_a_folder() {
    let rules = "other/{a,b}.*: {permitted: [AC]}\n'*.sh': {permitted: [AC]}";
    let ids = ["other/a.sh", "other/b.sh", "other/c.sh"];
    let package = with_submissions(CURRENT, rules, &ids);
    let problem = package.read();
    let may_fail = ids.map(|id| {
        let expectation = &solution(&problem, id).expectation;
        expectation.permits("secret/1", Verdict::WrongAnswer)
    });
    assert_eq!(may_fail, [false, false, true]);
    package.warns(&["`*.sh` matches no submission"]);
}

#[test]
fn faulty_rules_are_named() {
    for (rules, cause) in [
        (
            "accepted: {permitted: [OK]}",
            "`OK` is not AC, WA, TLE or RTE",
        ),
        ("'{a': {}", "{a"),
        ("accepted: {model_solution: ture}", "true or false"),
        ("accepted: {score: 1}", "`type: scoring`"),
        ("accepted: {score: [1, 2, 3]}", "a number or two"),
        ("accepted: {secret/1: {score: 1}}", "which is no group"),
        ("accepted: {use_for_time_limit: maybe}", "cannot be `maybe`"),
    ] {
        with_submissions(CURRENT, rules, &["accepted/a.sh"]).is_refused(RULES, cause);
    }
}

#[test]
fn a_language_code_gives_a_language_and_a_dialect() {
    for (code, language, pypy, gmp) in [
        ("python3", "python", true, false),
        ("python3numpy", "python", false, false),
        ("cppgmp", "cpp", false, true),
        ("bash", "shell", false, false),
    ] {
        let rules = format!("accepted: {{language: {code}}}");
        let mut problem = with_submissions(CURRENT, &rules, &["accepted/a"]).read();
        let program = problem.solutions.remove(0).program;
        assert_eq!(program.language.unwrap(), language);
        assert_eq!(
            (program.package_flags.pypy, program.package_flags.gmp),
            (pypy, gmp)
        );
    }
}

#[test]
fn the_reference_is_the_model_solution_or_else_the_first_in_cpp() {
    let ids = [
        "accepted/a.py",
        "accepted/b.cpp",
        "accepted/c.cpp",
        "accepted/d.c",
        "other/e.cpp",
    ];
    for (rules, reference, stand_ins) in [
        ("", "b.cpp", "c.cpp d.c"),
        ("accepted/a.py: {model_solution: true}", "a.py", ""),
        ("other: {model_solution: true}", "b.cpp", "c.cpp d.c"),
    ] {
        let authoring = with_submissions(CURRENT, rules, &ids).read().authoring;
        assert_eq!(name_of(&authoring.reference.unwrap().path), reference);
        let names = authoring
            .alternative_references
            .iter()
            .map(|it| name_of(&it.path));
        assert_eq!(Vec::from_iter(names).join(" "), stand_ins);
    }
}
