//! The cases in `data/`, and their settings.

use super::{CURRENT, package};
use judge_base::model::Comparison;

#[test]
fn cases_come_in_the_order_of_their_bytes() {
    let ids = [
        "sample/z",
        "secret/10",
        "secret/2",
        "secret/2-b",
        "secret/B",
        "secret/a/1",
    ];
    let problem = package("", &ids)
        .write("data/sample/z.interaction", "")
        .write("data/secret/.hidden.in", "")
        .read();
    let order = problem.cases.iter().map(|case| case.id.as_str());
    assert_eq!(Vec::from_iter(order), ids);
}

#[test]
fn a_folders_flags_follow_the_problems_and_are_inherited() {
    let cases = ["sample/1", "secret/deep/1"];
    let problem = package("validator_flags: float_tolerance 0.5", &cases)
        .write(
            "data/secret/testdata.yaml",
            "output_validator_flags: float_tolerance 0.01",
        )
        .read();
    let tolerances = problem
        .cases
        .iter()
        .map(|case| match case.rules.comparison {
            Some(Comparison::Tokens(rules)) => rules.absolute,
            _ => None,
        });
    assert_eq!(Vec::from_iter(tolerances), [Some(0.5), Some(0.01)]);
}

#[test]
fn input_validators_get_their_arguments_under_either_key() {
    for (file, settings, name) in [
        ("testdata", "input_validator_flags: 1", None),
        (
            "testdata",
            "input_validator_flags: {name: v, flags: '1'}",
            Some("v"),
        ),
        ("test_group", "input_validator_args: {v: ['1']}", Some("v")),
    ] {
        let problem = package("", &["secret/1"])
            .write(&format!("data/secret/{file}.yaml"), settings)
            .read();
        let expected = (name.map(str::to_owned), vec!["1".to_owned()]);
        assert_eq!(problem.cases[0].rules.validator_args[0], expected);
    }
}

#[test]
fn the_validators_tests_have_the_same_ids_under_the_drafts_names() {
    for plural in ["", "s"] {
        let package = package(CURRENT, &["secret/1"]);
        package.write(&format!("data/invalid_input{plural}/1.in"), "");
        package.write(&format!("data/invalid_input{plural}/1.files/2.txt"), "");
        for kind in ["invalid_output", "valid_output"] {
            for extension in ["in", "ans", "out"] {
                package.write(&format!("data/{kind}{plural}/a/1.{extension}"), "");
            }
        }
        let settings = format!("data/valid_output{plural}/a/test_group.yaml");
        package.write(&settings, "output_validator_args: [case_sensitive]");
        package.warns(&[]);
        let found = package.read().authoring;
        assert_eq!(found.invalid_inputs[0].id.as_str(), "invalid_input/1");
        let tests = found.checker_tests.iter();
        let tests = tests.map(|it| (&*it.case.id, it.valid, it.case.rules.checker_args.len()));
        assert_eq!(
            Vec::from_iter(tests),
            [
                ("invalid_output/a/1", false, 0),
                ("valid_output/a/1", true, 1)
            ]
        );
    }
}

#[test]
fn faulty_or_unsupported_settings_are_named() {
    let file = "data/secret/test_group.yaml";
    for (settings, cause) in [
        ("static_validation_score: 5", "static validation is not"),
        ("static_validation: true", "static validation is not"),
        (
            "output_validator_args: [float_tolerance]",
            "lacks its number",
        ),
        ("args: {a: b}", "`args` must be text or a list"),
    ] {
        let package = package(CURRENT, &["secret/1"]);
        package.write(file, settings).is_refused(file, cause);
    }
    package("validation: custom", &["secret/1"])
        .write("output_validators/a.sh", "")
        .write("output_validators/b.sh", "")
        .write(file, "output_validator_flags: {name: a, flags: x}")
        .is_refused(file, "one of several output validators are not supported");
}

#[test]
fn missing_cases_and_answers_are_named() {
    let package = package(CURRENT, &[]);
    package.is_refused("data", "no cases");
    package.write("generators/generators.yaml", "");
    package.is_refused("data", "no cases");
    package.write("data/secret/2.in", "");
    package.is_refused("data/secret/2.in", "no .ans file");
}
