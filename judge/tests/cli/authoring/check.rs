//! `judge check`.

use super::{FORMAT, THREE_CASES, sum};
use crate::support::{Lab, Ran};

fn check(lab: &Lab) -> Ran {
    lab.judge(&["check"])
}

#[test]
fn an_invalid_input_is_a_defect() {
    let lab = sum(&[FORMAT]);
    lab.case("big", "10 0\n", "10\n");
    check(&lab)
        .exits(1)
        .says("big is invalid: line 1: `a` is 10");
}

#[test]
fn an_invalid_input_that_passes_validation_is_a_defect() {
    let lab = sum(&[FORMAT]);
    lab.write("testdata/invalid_input/crlf.in", "1 1\r\n");
    check(&lab).exits(0).says("1 invalid input refused");
    lab.write("testdata/invalid_input/fine.in", "1 1\n");
    check(&lab).exits(1).says("fine passes validation");
}

#[test]
fn a_stored_answer_that_the_reference_fails_is_a_defect() {
    let lab = sum(&[FORMAT]);
    lab.case("typo", "2 2\n", "5\n");
    check(&lab)
        .exits(1)
        .says("disagrees with what is stored on typo");
}

#[test]
fn a_solution_not_as_expected_is_a_defect() {
    let lab = sum(&[FORMAT]);
    lab.solution("wrong_answer/three.sh", "echo 3\n");
    check(&lab).exits(1).says("three.sh gets AC, expected WA");
}

#[test]
fn stale_cases_are_one_defect_for_each_cause() {
    let lab = sum(&[FORMAT, THREE_CASES]);
    check(&lab)
        .exits(1)
        .says("random-1, random-2, random-3 are stale: not generated yet")
        .says("1 defect,");
    lab.judge(&["gen"]).exits(0);
    check(&lab).exits(0);
    lab.case("random-1", "4 4\n", "8\n");
    lab.write(
        "problem.toml",
        [FORMAT, &THREE_CASES.replace('3', "2"), "seed = 9\n"].concat(),
    );
    let ran = check(&lab);
    ran.exits(1)
        .says("random-1 is stale: edited")
        .says("random-2 is stale: the recipe has changed");
    ran.says("random-3 is stale: no longer generated");
}

#[test]
fn a_generator_that_ignores_its_seed_is_a_defect() {
    let lab = sum(&[THREE_CASES, "command = 'gen.sh'\n"]);
    lab.write("gen.sh", "echo $RANDOM $RANDOM\n");
    lab.judge(&["gen"]).exits(0);
    check(&lab).exits(1).says("not reproducible");
}

#[test]
fn a_checker_must_judge_the_known_outputs_rightly() {
    let lab = sum(&[FORMAT]);
    for (folder, output) in [("valid_output", "4\n"), ("invalid_output", "3\n")] {
        lab.write(&format!("testdata/{folder}/x.in"), "1 2\n");
        lab.write(&format!("testdata/{folder}/x.out"), output);
    }
    check(&lab)
        .exits(1)
        .says("rejects valid_output/x")
        .says("accepts invalid_output/x");
}

#[test]
fn a_checker_that_crashes_on_hopeless_output_is_a_defect() {
    let lab = sum(&["[checker]\nkind = 'program'\nsource = 'check.sh'\n"]);
    lab.write(
        "check.sh",
        "read got; [ \"$got\" = 3 ] && exit 42; exit 1\n",
    );
    check(&lab)
        .exits(1)
        .says("crashes on empty output")
        .says("crashes on garbage text");
    lab.write("check.sh", "exit 42\n");
    check(&lab).exits(0).says("accepts empty output");
}

#[test]
fn weak_test_data_gets_advice_and_is_no_defect() {
    let lab = sum(&[FORMAT]);
    lab.case("again", "1 2\n", "3\n")
        .case("zeros", "0 0\n", "0\n");
    lab.solution("wrong_answer/three.sh", "echo 3\n");
    let ran = check(&lab);
    ran.exits(0)
        .says("`a` never reaches its upper bound 9")
        .never_says("lower bound");
    ran.says("again is a duplicate of 1")
        .says("only one case, zeros, catches wrong_answer/three.sh");
}

#[test]
fn the_time_limit_is_weighed_against_right_and_too_slow_solutions() {
    let lab = sum(&["time_limit = 0.3\n"]);
    lab.solution("time_limit_exceeded/spin.sh", "while :; do :; done\n");
    let ran = check(&lab);
    ran.exits(0)
        .says("the slowest right run takes")
        .says("(reference.sh)");
    ran.says("the fastest too-slow solution takes over 900 ms (time_limit_exceeded/spin.sh)");
}

#[test]
fn every_defect_is_counted_and_in_the_json_however_few_are_shown() {
    let lab = sum(&[FORMAT, THREE_CASES]);
    for number in 10..40 {
        lab.case(
            &format!("bad{number}"),
            format!("{number} 0\n"),
            format!("{number}\n"),
        );
    }
    let ran = lab.judge(&["check", "--json"]);
    ran.exits(1)
        .says("and 20 more like these")
        .says("31 defects");
    let json = ran.json();
    assert_eq!(
        (&json["ok"], &json["complete"]),
        (&false.into(), &true.into())
    );
    let findings = json["problems"][0]["findings"].as_array().unwrap();
    let with =
        |code: &str| Vec::from_iter(findings.iter().filter(|finding| finding["code"] == code));
    assert_eq!(with("input-invalid").len(), 30);
    assert_eq!(with("input-invalid")[29]["subject"], "bad39");
    let missing = with("generated-missing")[0];
    assert_eq!(
        (&missing["level"], &missing["subject"], &missing["count"]),
        (&"defect".into(), &"random-1".into(), &3.into())
    );
}

#[test]
fn strict_fails_on_suggestions_and_on_warnings() {
    let manifest = "time_limit = 20\n[input]\nformat = 'a:1 b:2'\n";
    let lab = Lab::problem(manifest);
    lab.case("sample/1", "1 2\n", "3\n")
        .solution("reference.sh", crate::support::SUM_SH);
    lab.judge(&["check", "--strict"]).exits(0);
    // The first gives a suggestion, and the second a warning.
    for (weak, stray) in [(FORMAT, "notes.md"), (manifest, "b.cpp.txt")] {
        lab.write("problem.toml", weak).solution(stray, "");
        check(&lab).exits(0);
        let ran = lab.judge(&["check", "--strict", "--json", "-"]);
        assert_eq!(ran.exits(1).json()["ok"], false);
    }
}

#[test]
fn the_json_names_what_could_not_be_loaded_and_never_replaces_a_source() {
    let lab = sum(&["timelimit = 2"]);
    lab.judge(&["check", "--json", "found.json"]).exits(2);
    assert!(lab.read("found.json").contains("unknown key `timelimit`"));
    lab.judge(&["check", "--json", "solutions/reference.sh"])
        .exits(2)
        .says("is not a report");
}

#[test]
fn a_surprise_names_the_pattern_that_expected_otherwise() {
    let lab = sum(&["[expect]\n'slow*' = 'TLE'\n"]);
    lab.solution("slow.sh", "echo 3\n");
    check(&lab).exits(1).says("expected TLE by `slow*`");
}

#[test]
fn titles_credits_and_statements_are_kept() {
    let about = |lab: &Lab| lab.judge(&["check", "--json"]).json()["problems"][0]["about"].clone();
    let own = sum(&["name = 'Sum'"]);
    own.write("statement.md", "Add.");
    assert_eq!(about(&own)["titles"][""], "Sum");
    assert_eq!(about(&own)["statements"][0]["path"], "statement.md");

    let package = Lab::new();
    let config = "name: {en: Sum, sv: Summa}\nlicense: cc0\nuuid: 12ab\nsource: {name: Cup, url: cup.example}\n\
        credits: {authors: [Jury, {name: Staff, email: staff@cup.example}], translators: {sv: Club}}\n";
    package
        .write("problem.yaml", config)
        .write("statement/problem.sv.tex", "");
    package
        .write("data/secret/1.in", "")
        .write("data/secret/1.ans", "");
    let expected = serde_json::json!({
        "titles": {"en": "Sum", "sv": "Summa"},
        "credits": [
            {"role": "authors", "name": "Jury"},
            {"role": "authors", "name": "Staff <staff@cup.example>"},
            {"role": "translators/sv", "name": "Club"},
        ],
        "sources": ["Cup <cup.example>"],
        "license": "cc0",
        "uuid": "12ab",
        "statements": [{"language": "sv", "path": "statement/problem.sv.tex"}],
    });
    assert_eq!(about(&package), expected);
}

#[test]
fn a_folder_whose_name_only_starts_with_sample_holds_no_samples() {
    let lab = Lab::problem("");
    lab.solution("reference.sh", "cat\n");
    lab.case("samples/1", "2\n", "2\n");
    lab.judge(&["check"]).says("there are no samples");
}
