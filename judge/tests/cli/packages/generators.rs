//! BAPCtools' `generators.yaml`.

use super::{RIGHT, except, package};
use crate::support::Lab;

const FILE: &str = "generators/generators.yaml";

fn repository(rules: &str) -> Lab {
    let lab = package("constants: {BIG: 99}\n", &[]);
    lab.write(FILE, rules)
        .write("generators/gen.sh", "echo \"$@\"\n")
        .submission("accepted/a.sh", RIGHT);
    lab
}

/// Each case's id and input.
fn made(lab: &Lab) -> Vec<String> {
    let ran = lab.run(&["--keep-output", "../kept", "--solution", "accepted/a.sh"]);
    let cases = ran.exits(0).solution("accepted/a.sh")["cases"]
        .as_array()
        .unwrap()
        .clone();
    let ids = cases.iter().map(|case| case["id"].as_str().unwrap());
    ids.map(|id| {
        format!(
            "{id}: {}",
            lab.read(&format!("../kept/work/accepted/a.sh/{id}.out"))
                .trim_end()
        )
    })
    .collect()
}

#[test]
fn names_and_seeds_are_those_of_bapctools() {
    let lab = repository(
        "data:\n  sample:\n    data:\n      - ~: {in: '1'}\n  secret:\n    data:\n\
         \x20     - plain: gen.sh {seed}\n\
         \x20     - some: {generate: 'gen.sh {seed:1} {count}', count: 2, random_salt: salt}\n\
         \x20     - group:\n          data:\n            z: gen.sh {{BIG}} 'a#b'\n            y: {copy: manual/one}\n\
         \x20     - '': {generate: 'gen.sh {count}', count: 9..=10}\n",
    );
    lab.write("generators/manual/one.in", "5\n");
    // The seeds are SHA-512 of the salt, the count and the command, modulo 2^31.
    let expected = [
        "sample/1: 1",
        "secret/1-group/y: 5",
        "secret/1-group/z: 99 a#b",
        "secret/2-plain: 1080282909",
        "secret/3-some-1: 1779020917 1",
        "secret/4-some-2: 725825939 2",
        "secret/5-09: 9",
        "secret/6-10: 10",
    ];
    assert_eq!(made(&lab), expected);
    assert!(!lab.path("data").exists());
}

#[test]
fn the_older_dialect_and_stored_cases_mix() {
    let lab = repository(
        "solution: /submissions/accepted/a.sh\ngitignore_generated: true\ngenerators:\n  pair: [main.sh, part.sh]\n\
         data:\n  sample:\n    type: directory\n    data:\n      '1':\n  secret:\n    type: directory\n\
         \x20   testdata.yaml: {output_validator_flags: float_tolerance 0.5}\n\
         \x20   data:\n      a: manual/a.in\n      b: {input: pair}\n      c: gen.sh 4\n",
    );
    lab.write("generators/manual/a.in", "2\n")
        .write("generators/main.sh", "bash part.sh")
        .write("generators/part.sh", "echo 3");
    for (id, number) in [("sample/1", "1\n"), ("secret/c", "4\n")] {
        lab.write(&format!("data/{id}.in"), number)
            .write(&format!("data/{id}.ans"), number);
    }
    lab.submission("accepted/near.sh", except(&[("3", "echo 3.2")]));
    assert_eq!(
        made(&lab),
        ["sample/1: 1", "secret/a: 2", "secret/b: 3", "secret/c: 4"]
    );
    lab.run(&[]).exits(0);
    std::fs::remove_file(lab.path("data/sample/1.ans")).unwrap();
    lab.write(FILE, lab.read(FILE) + "      d:\n");
    lab.run(&[])
        .exits(2)
        .says("not stored: secret/d")
        .says("1 case left out");
}

#[test]
fn an_answer_is_spelled_out_or_written_or_by_the_named_solution() {
    let lab = repository(
        "data:\n  secret:\n    data:\n      a: {in: '1', ans: '5'}\n      b: both.sh {name}\n\
         \x20     c: {generate: gen.sh 3, solution: /generators/five.sh}\n      d: gen.sh 5\n",
    );
    lab.write("generators/both.sh", "echo 2 > $1.in; echo 5 > $1.ans")
        .write("generators/five.sh", "echo 5")
        .submission("accepted/a.sh", "echo 5");
    lab.run(&[]).exits(0);
    lab.submission("accepted/a.sh", "echo 6");
    assert_eq!(lab.run(&["--all"]).cases("accepted/a.sh"), "WA WA WA AC");
}

#[test]
fn only_what_changed_is_made_again() {
    let lab = repository("data:\n  secret:\n    data:\n      a: gen.sh 1\n      b: other.sh\n");
    lab.write("generators/other.sh", "echo 2");
    lab.run(&[]).exits(0).says("making 2 inputs and 2 answers");
    lab.run(&[]).exits(0).never_says("making");
    lab.write("generators/other.sh", "echo 3");
    lab.run(&[]).exits(0).says("making 1 input and 1 answer");
}

#[test]
fn included_cases_count_in_both_groups() {
    let lab = repository(
        "data:\n  secret:\n    testdata.yaml: {on_reject: continue, grader_flags: sum}\n    data:\n\
         \x20     - small: {testdata.yaml: {accept_score: 30, grader_flags: min}, data: [a: gen.sh 1]}\n\
         \x20     - large: {testdata.yaml: {accept_score: 70, grader_flags: min}, include: [small], data: [b: gen.sh 2]}\n",
    );
    lab.write("problem.yaml", "type: scoring\n")
        .submission("wrong_answer/b.sh", except(&[("1", "echo no")]));
    let cases = lab.run(&[]).solution("accepted/a.sh")["cases"].clone();
    assert_eq!(
        [0, 1, 2].map(|index| cases[index]["id"].clone()),
        [
            "secret/1-small/1-a",
            "secret/2-large/1-a",
            "secret/2-large/2-b"
        ]
    );
    lab.run(&[])
        .scores("accepted/a.sh", 100.0)
        .scores("wrong_answer/b.sh", 0.0);
}

#[test]
fn a_failing_generator_is_tried_again_and_then_named_with_its_line() {
    let lab =
        repository("data:\n  secret:\n    data:\n      a: gen.sh 1\n      b: odd.sh {seed}\n");
    lab.write(
        "generators/odd.sh",
        "[ $1 != 559694840 ] || { echo unlucky >&2; exit 3; }; echo $1",
    );
    lab.run(&[])
        .exits(2)
        .says("generators.yaml:5")
        .says("odd.sh exited with code 3")
        .says("unlucky");
    lab.write(FILE, lab.read(FILE) + "retries: 2\n");
    assert_eq!(made(&lab)[1], "secret/b: 559694841");
}

#[test]
fn check_stress_and_mutate_work_on_made_cases() {
    needs!("python3");
    let lab = repository("data:\n  secret:\n    data:\n      - a: gen.sh 5\n      - b: gen.sh 9\n");
    std::fs::remove_file(lab.path("submissions/accepted/a.sh")).unwrap();
    lab.submission(
        "accepted/a.py",
        "n = int(input())\nprint(n if n < 7 else 0)\n",
    )
    .write(
        "mine.sh",
        except(&[("3", "echo no"), ("[7-9]|1?", "echo 0")]),
    );
    lab.judge(&["check"]).exits(0);
    lab.judge(&["stress", "mine.sh", "--runs", "200", "--time", "100"])
        .exits(0)
        .says("guessed from 2 cases")
        .says("mine.sh gets WA if x can be as small as 3");
    lab.judge(&["mutate"]).exits(1).says("n <= 7");
}

#[test]
fn stored_cases_hide_no_recipe_and_check_compares_them_with_their_own() {
    let lab = repository("data:\n  secret:\n    data:\n      - a: gen.sh 1\n      - b: gen.sh 2\n");
    let store = |id: &str, text| {
        lab.write(&format!("data/secret/{id}.in"), text)
            .write(&format!("data/secret/{id}.ans"), text)
    };
    store("1-a", "1\n");
    store("mine", "8\n");
    assert_eq!(
        made(&lab),
        ["secret/1-a: 1", "secret/2-b: 2", "secret/mine: 8"]
    );
    store("1-a", "7\n");
    lab.judge(&["check"])
        .exits(1)
        .says("delete them to have them made: secret/1-a");
}

#[test]
fn a_generator_sees_its_folders_in_its_own_path() {
    needs!("gcc");
    let lab = repository("data: {secret: {data: {a: one, b: two, c: three}}}");
    lab.write("generators/one/a.c", "#include <stdio.h>\n#include <string.h>\nint main(int c, char** v) { puts(strstr(v[0], \"generators/one/\") ? \"1\" : \"0\"); }\n")
        .write("generators/three/run", "#!/bin/sh\necho 3\n").write("generators/two/a.sh", "basename \"$(dirname \"$0\")\"");
    assert_eq!(made(&lab), ["secret/a: 1", "secret/b: two", "secret/c: 3"]);

    // BAPCtools' template links a generator to the input validator.
    lab.write(
        "both/a.c",
        lab.read("generators/one/a.c").replace("/one/", "/"),
    )
    .write(FILE, "data: {secret: {data: {a: linked}}}");
    std::os::unix::fs::symlink("../both/", lab.path("generators/linked")).unwrap();
    assert_eq!(made(&lab), ["secret/a: 1"]);
}

#[test]
fn check_names_a_validator_test_that_is_not_made() {
    let lab = repository(
        "data:\n  secret: {data: {a: gen.sh 1}}\n  invalid_input: {data: {big: absent.sh 99}}\n",
    );
    lab.judge(&["check", "--json=-"])
        .says("validator-skipped")
        .says("invalid_input/big");
}

#[test]
fn check_runs_the_tests_that_are_not_stored() {
    let all_files = "echo $1; echo $1 >testcase.ans; echo $2 >testcase.out";
    // A test, and whether the validator or the checker passes it.
    for (test, code, passes) in [
        ("invalid_input: {data: {t: gen.sh 99}}", "validator", true),
        ("invalid_input: {data: {t: gen.sh 2}}", "validator", false),
        ("invalid_input: {data: {t: {in: '2'}}}", "validator", false),
        ("invalid_input: {include: [a]}", "validator", false),
        ("valid_output: {data: {t: all.sh 2 2}}", "checker", true),
        ("valid_output: {data: {t: all.sh 2 3}}", "checker", false),
        (
            "invalid_output: {data: {t: {generate: all.sh 2 2, out: '3'}}}",
            "checker",
            true,
        ),
    ] {
        let lab = repository(&format!(
            "data:\n  secret: {{data: {{a: gen.sh 1}}}}\n  {test}\n"
        ));
        lab.write("generators/all.sh", all_files).write(
            "input_validators/v.sh",
            "grep -qx '[1-9]' && exit 42; exit 43",
        );
        let check = || {
            let json = lab
                .judge(&["check", "--json=-"])
                .exits(i32::from(!passes))
                .json();
            let ending = if passes {
                "tests-passed"
            } else {
                "test-failed"
            };
            let mut findings = json["problems"][0]["findings"].as_array().unwrap().iter();
            let wanted = format!("{code}-{ending}");
            assert!(findings.any(|it| it["code"] == *wanted), "{test}\n{json}");
        };
        check();
        lab.write("data/secret/a.in", "1\n")
            .write("data/secret/a.ans", "1\n");
        check();
    }
}

#[test]
fn a_generated_answer_follows_the_files_of_its_case() {
    let lab = Lab::new();
    let config = "problem_format_version: 2023-07-draft\nname: a\nlimits: {time_limit: 10}\n";
    let cases = "data:\n  secret:\n    data:\n      '1': {in: '1'}\n";
    lab.write("problem.yaml", config)
        .write("generators/generators.yaml", cases)
        .write("data/secret/1.in", "1\n")
        .write("submissions/accepted/a.sh", "cat extra\n")
        .write("submissions/wrong_answer/old.sh", "echo old\n");
    for (text, verdict) in [("old\n", "AC"), ("new\n", "WA")] {
        lab.write("data/secret/1.files/extra", text)
            .run(&[])
            .gives("accepted/a.sh", "AC")
            .gives("wrong_answer/old.sh", verdict);
    }
}
