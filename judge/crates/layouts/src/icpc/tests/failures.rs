//! Which of a package's slips fail a run, and which are only warnings.

use super::{CURRENT, package};
use crate::fixtures::TestPackage;

const GENERATORS: &str = "generators/generators.yaml";

fn sound(config: &str) -> TestPackage {
    let package = package(config, &["secret/1"]);
    package
        .write("submissions/accepted/a.sh", "cat")
        .write("generators/gen.sh", "");
    package
}

#[test]
fn a_key_of_the_problem_fails_if_it_may_be_a_rule() {
    for (config, failure) in [
        ("validaton: custom", Some("did you mean `validation`?")),
        ("validator_flag: case_sensitive", Some("`validator_flag`")),
        ("time_limit: 1", Some("does not belong here")),
        ("limits: {timelimit: 1}", Some("did you mean `time_limit`?")),
        ("limits: {time_multipliers: {ac: 2}}", Some("`ac`")),
        (
            "limits: {memory: 1}\nlimits: {output: 1}",
            Some("only the last value"),
        ),
        ("limits: {code: 0.002}", Some("code limit")),
        ("languages: [cpp]", Some("does not allow")),
        ("difficulty: 3\nautor: A\nlicence: mine\ntags: [dp]", None),
        ("verified: A\nlimits: {generator_time: 5}", None),
    ] {
        sound(config).fails_runs(failure);
    }
}

#[test]
fn a_file_fails_if_it_loses_a_case_or_a_rule() {
    let (settings, rules) = (
        "data/secret/test_group.yaml",
        "submissions/submissions.yaml",
    );
    for (file, text, failure) in [
        (
            "data/secret/2.ans",
            "",
            Some("has no input: data/secret/2.ans"),
        ),
        ("data/secret/2.in.txt", "", Some("data/secret/2.in.txt")),
        ("data/secret/2.IN", "", Some("data/secret/2.IN")),
        ("data/secret/1.txt", "", None),
        ("data/secret/1 copy.in", "", None),
        ("data/unused/2.in", "", None),
        (
            settings,
            "output_validator_arg: [x]",
            Some("`output_validator_arg`"),
        ),
        (settings, "scoring: {scor: 1}", Some("`scor`")),
        (settings, "grader_flags: mni", Some("no flag `mni`")),
        (settings, "static_validation: False", None),
        ("data/secret/1.yaml", "arg: [x]", Some("`arg`")),
        (rules, "accepted: {permited: [AC]}", Some("`permited`")),
        (
            rules,
            "accepted: {secret: {requird: [AC]}}",
            Some("`requird`"),
        ),
        (
            rules,
            "accepted: {secrte: {required: [AC]}}",
            Some("matches no case"),
        ),
        (
            rules,
            "accepted/b.sh: {message: x}",
            Some("matches no submission"),
        ),
        (
            rules,
            "accepted: {message: x}\naccepted: {}",
            Some("only the last value"),
        ),
        (rules, "accepted/b.sh: {authors: A}", None),
        (rules, "accepted: {sample: {required: [AC]}}", None),
        (rules, "wrong_answer/*: {message: x}", None),
        (
            "domjudge-problem.ini",
            "time_limit = 1",
            Some("did you mean `timelimit`?"),
        ),
        (
            "domjudge-problem.ini",
            "; timelimit = 1\nshort-name = A\nprobid = a\npoints = 1",
            None,
        ),
        ("../languages.yaml", "a: [", Some("languages.yaml")),
        (GENERATORS, "a: [", Some("only the stored cases")),
        (
            GENERATORS,
            "data: {secret: {data: {a: typo.sh}}}",
            Some("`typo.sh`"),
        ),
        (
            GENERATORS,
            "data: {secret: {data: {a: }}}",
            Some("no recipe"),
        ),
        (
            GENERATORS,
            "data: {sample: {data: {a: {copy: typo}}}}",
            Some("`typo.in`"),
        ),
        (
            GENERATORS,
            "data: {secrets: {data: {a: gen.sh}}}",
            Some("`secrets`"),
        ),
        (
            GENERATORS,
            "data: {secret: gen.sh}",
            Some("must be a folder"),
        ),
        (
            GENERATORS,
            "data: {secret: {data: {a: {in: 1, cuont: 2}}}}",
            Some("`cuont`"),
        ),
        (
            GENERATORS,
            "data: {secret: {test_group.yaml: {args: [a]}}}",
            Some("not at all"),
        ),
    ] {
        sound(CURRENT).write(file, text).fails_runs(failure);
    }
}

#[test]
fn stored_settings_must_be_those_of_their_recipe() {
    let package = sound(CURRENT);
    package.write(
        GENERATORS,
        "data: {secret: {test_group.yaml: {args: [a, 1.50]}}}",
    );
    for (stored, failure) in [("1.50", None), ("2", Some("secret/test_group.yaml"))] {
        let text = format!("args:\n  - a\n  - {stored}");
        package
            .write("data/secret/test_group.yaml", text)
            .fails_runs(failure);
    }
    sound(CURRENT)
        .write("data/secret/test_group.yaml", "args: [a]")
        .write("data/secret/testdata.yaml", "args: [b]")
        .fails_runs(Some("testdata.yaml says otherwise"));
}

#[test]
fn an_unused_validator_fails_unless_the_default_one_is_asked_for() {
    for (config, failure) in [("", Some("is not used")), ("validation: default", None)] {
        sound(config)
            .write("output_validators/v.sh", "")
            .fails_runs(failure);
    }
}

#[test]
fn a_validator_in_no_known_language_fails_where_it_would_judge() {
    let failure = Some("no known language: output_validators/");
    for (config, name, text, failure) in [
        (CURRENT, "v.cob", "", failure),
        (CURRENT, "v", "#!/bin/sh", failure),
        (CURRENT, "README", "None is needed.", None),
        (CURRENT, "validate.h", "", None),
        ("", "v.cob", "", None),
    ] {
        let file = format!("output_validators/{name}");
        sound(config).write(&file, text).fails_runs(failure);
    }
}

#[test]
fn samples_alone_prove_nothing() {
    package("", &["sample/1"]).fails_runs(Some("no secret cases"));
}

#[test]
fn arguments_cannot_fill_the_memory() {
    let package = package(CURRENT, &[]);
    let args = |bytes: usize| format!("args: [{}]", "x".repeat(bytes));
    package
        .write(
            GENERATORS,
            "data: {secret: {data: [a: &a {in: 1, ans: 1, count: 100}, b: *a]}}",
        )
        .write("data/secret/test_group.yaml", args(60_000))
        .is_refused("data", "exceed 16 MiB");
    package
        .write("data/secret/test_group.yaml", args(70_000))
        .is_refused("test_group.yaml", "larger than the limit of 64 KiB");
}
