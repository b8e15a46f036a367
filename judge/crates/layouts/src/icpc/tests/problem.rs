//! `problem.yaml`, the limits and the validators.

use std::time::Duration;

use super::{CURRENT, DRAFT, package};
use judge_base::model::units::MIB;
use judge_base::model::{CppStandard, TimeLimit, TimeLimitInference};

const CASE: [&str; 1] = ["secret/1"];

#[test]
fn a_faulty_or_unsupported_problem_file_is_named() {
    let long_constant = format!("constants: {{a: {}}}", "x".repeat(2000));
    for (config, cause) in [
        ("type: submit-answer", "`submit-answer` problems are not"),
        ("problem_format_version: 2099-01", "`2099-01` is not"),
        ("validator_flags: sloppy", "no flag `sloppy`"),
        (
            "validation: custom interactive",
            "needs an output validator",
        ),
        ("type: interactive", "needs an output validator"),
        ("name: x\nlimits: [1", "line 2"),
        ("- a\n- b", "expected lines of `key: value`"),
        ("limits: 5", "`limits` must be a mapping"),
        ("limits: {memory: lots}", "`memory` must be a number"),
        ("limits: {time_limit: -1}", "cannot be -1"),
        ("limits: {time_multiplier: 0.5}", "at least 1"),
        ("constants: {a: '{{b}}{{b}}', b: x}", "refers to a constant"),
        ("constants: {a: True}", "a number or a string"),
        ("constants: {a: [1]}", "a number or a string"),
        ("constants: {a: {tex: x}}", "a number or a string"),
        ("grading: {objective: minimize}", "min or max"),
        (&long_constant, "longer than"),
        (&"#".repeat(5 << 20), "larger than the limit of 4 MiB"),
    ] {
        package(config, &CASE).is_refused("problem.yaml", cause);
    }
}

#[test]
fn a_faulty_file_of_domjudge_is_named() {
    for (file, text, cause) in [
        (".timelimit", "soon", "soon"),
        (
            "domjudge-problem.ini",
            "special_compare = float",
            "`special_compare` is not supported",
        ),
    ] {
        package("", &CASE).write(file, text).is_refused(file, cause);
    }
}

#[test]
fn a_stated_time_limit_comes_from_yaml_then_ini_then_timelimit() {
    let package = package("", &CASE);
    for (file, text, milliseconds) in [
        (".timelimit", "10\n", 10_000),
        (
            "domjudge-problem.ini",
            "name = x\ntimelimit = '7.5' ; seconds\n",
            7500,
        ),
        ("problem.yaml", "limits: {time_limit: 6}", 6000),
    ] {
        let limit = package.write(file, text).read().time_limit;
        assert_eq!(limit, TimeLimit::Fixed(Duration::from_millis(milliseconds)));
    }
    package.warns(&["differing time limits"]);
}

#[test]
fn an_unstated_time_limit_is_inferred_as_the_version_says() {
    for (version, limits, factor, step) in [
        ("", "", 5.0, 1000),
        ("", "time_multiplier: 9000", 9000.0, 1000),
        (CURRENT, "time_resolution: 7", 2.0, 7000),
        (
            CURRENT,
            "time_multipliers: {ac_to_time_limit: 90}",
            90.0,
            1000,
        ),
    ] {
        let problem = package(&format!("{version}limits: {{{limits}}}"), &CASE).read();
        let resolution = Duration::from_millis(step);
        let expected = TimeLimit::Inferred(TimeLimitInference { factor, resolution });
        assert_eq!(problem.time_limit, expected, "{limits}");
    }
}

#[test]
fn sizes_are_in_mebibytes() {
    for (config, expected) in [
        ("", [2048, 8]),
        ("limits: {memory: 1e3, output: 1}", [1000, 1]),
    ] {
        let problem = package(config, &CASE).read();
        let limits = [problem.memory_limit, problem.output_limit];
        assert_eq!(limits, expected.map(|size| size * MIB));
    }
}

#[test]
fn the_output_validator_is_found_where_each_version_keeps_it() {
    let legacy = "validation: custom";
    for (config, file, program) in [
        (legacy, "output_validators/v.sh", "output_validators/v.sh"),
        (legacy, "output_validators/v/v.sh", "output_validators/v"),
        (DRAFT, "output_validators/v/v.sh", "output_validators/v"),
        (CURRENT, "output_validator/v.sh", "output_validator"),
        (CURRENT, "output_validator/v/v.sh", "output_validator/v"),
    ] {
        let package = package(config, &CASE);
        let problem = package.write(file, "").read();
        let [checker] = problem.checker.programs() else {
            panic!("{file}");
        };
        assert_eq!(checker.program.path, package.path(program));
    }
}

#[test]
fn the_problems_type_gives_the_output_validator_its_role() {
    for (config, checkers, is_interactive) in [
        ("", 0, false),
        ("validation: custom", 1, false),
        ("validation: custom interactive", 0, true),
        (&format!("{CURRENT}type: interactive"), 0, true),
        (&format!("{CURRENT}validation: default"), 0, false),
    ] {
        let package = package(config, &CASE);
        let problem = package.write("output_validators/v.sh", "").read();
        assert_eq!(problem.checker.programs().len(), checkers, "{config}");
        assert_eq!(problem.interactor.is_some(), is_interactive, "{config}");
        if checkers == 0 && !is_interactive {
            package.warns(&["the output validator is not used"]);
        }
    }
}

#[test]
fn input_validators_are_the_programs_in_either_folder() {
    let problem = package("", &CASE)
        .write("input_validators/a.ctd", "")
        .write("input_validators/a.h", "")
        .write("input_format_validators/b.sh", "")
        .read();
    let names = problem.authoring.validators.iter().map(|it| &it.name);
    assert_eq!(Vec::from_iter(names), ["a", "b"]);
}

#[test]
fn a_contest_may_change_the_toolchain() {
    let custom = "cpp: {compile: g++ -std=gnu++20 a}\npython3: {run: python3 a}";
    let package = package("", &CASE);
    for (languages, pypy, year) in [("", true, 23), (custom, false, 20), ("a: [", true, 23)] {
        let problem = package.write("../languages.yaml", languages).read();
        let dialect = problem.solution_template.package_flags;
        assert_eq!(dialect.pypy, pypy);
        assert_eq!(dialect.cpp, Some(CppStandard::Preferred(year)));
    }
    package.warns(&["languages.yaml"]);
}

#[test]
fn titles_and_credits_may_have_any_shape() {
    let config = "name: {en: Sum, sv: Summa}\nauthor: A\nsource: {name: Cup, url: u}\n\
        credits: {testers: [B, {name: C, email: c}], translators: {de: D}}";
    let about = package(config, &CASE).read().about;
    assert_eq!(about.titles["sv"], "Summa");
    assert_eq!(about.sources, ["Cup <u>"]);
    let credits = about.credits.iter();
    assert_eq!(
        Vec::from_iter(credits.map(|it| format!("{}: {}", it.role, it.name))),
        [
            "authors: A",
            "testers: B",
            "testers: C <c>",
            "translators/de: D"
        ]
    );
}

#[test]
fn a_constant_keeps_its_spelling() {
    for (written, wanted) in [
        ("2.0", "2.0"),
        ("0.10", "0.10"),
        ("1e-9", "1e-9"),
        ("0110", "0110"),
        ("0x10", "0x10"),
        ("3.14159265358979323846", "3.14159265358979323846"),
        ("100000000000000000000", "100000000000000000000"),
        ("'1_000'", "1_000"),
        // This is YAML's way to group digits, which C++ would refuse.
        ("1_000", "1000"),
    ] {
        let problem = package(&format!("constants:\n  a: {written}"), &CASE).read();
        assert_eq!(problem.solution_template.constants["a"], wanted);
    }
}

#[test]
fn bent_rules_are_warnings() {
    let config = format!("{CURRENT}colour: red\nlanguages: [cpp]\nlimits: {{code: 1}}");
    package(&config, &["secret/1"])
        .write("data/sample/2.ans", "")
        .write("generators/generators.yaml", "")
        .write("submissions/accepted/right.sh", "x".repeat(2000))
        .write("submissions/accepted/old.sh.bak", "")
        .write("submissions/accepted/README.md", "")
        .write("submissions/accepted/odd.cob", "")
        .write("submissions/loose.sh", "")
        .warns(&[
            "unknown key `colour`",
            "has no input: data/sample/2.ans",
            "no folder: loose.sh",
            "odd.cob: its language is unknown",
            "larger than the code limit",
            "`languages` does not allow",
        ]);
}
