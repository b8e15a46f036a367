//! Reads a small problem, and looks at its description. No test here starts a process.

use crate::fixtures::{TestPackage, demands, inputs, solution};

const INFO: &str = "info.toml";
const TEXT: &str = "timelimit = 10.0
[[tests]]
name = 'example.in'
number = 1
[[tests]]
name = 'near.cpp'
number = 2
[[solutions]]
name = 'wa.cpp'
expect = 'WA'
[params]
LEAST = 7
";

fn problem() -> TestPackage {
    let problem = TestPackage::new(super::read);
    for file in ["gen/example_00.in", "gen/near.cpp", "sol/wa.cpp"] {
        problem.write(file, "");
    }
    problem.write(INFO, TEXT);
    problem
}

#[test]
fn each_test_gives_numbered_cases() {
    assert_eq!(
        inputs(&problem().read()),
        [
            "example_00: example_00.in",
            "near_00: near.cpp 0",
            "near_01: near.cpp 1"
        ]
    );
}

#[test]
fn too_much_memory_or_output_counts_as_a_crash_or_a_timeout() {
    for (keys, expected) in [
        ("", "AC"),
        ("expect = 'WA'", "AC or WA, some WA"),
        (
            "expect = 'RE'",
            "AC or MLE or OLE or RE, some MLE or OLE or RE",
        ),
        ("allow_tle = true", "AC or TLE or MLE or OLE"),
    ] {
        let read = problem().amend(INFO, "expect = 'WA'", keys).read();
        assert_eq!(demands(&solution(&read, "wa.cpp").expectation), expected);
    }
}

#[test]
fn files_that_nothing_lists_are_named() {
    problem()
        .write("gen/example_01.in", "")
        .write("sol/other.cpp", "")
        .warns(&[
            "no test of info.toml uses: gen/example_01.in",
            "not list: sol/other.cpp",
        ]);
}

#[test]
fn an_unknown_key_is_named_and_fails_if_it_resembles_a_rule() {
    for (old, new, key, fails) in [
        ("expect", "expcet", "`expcet`", true),
        ("[[solutions]]", "[[solution]]", "`solution`", true),
        ("[params]", "[param]", "`param`", true),
        (
            "timelimit",
            "chekcer = 'c.cpp'\ntimelimit",
            "`chekcer`",
            true,
        ),
        ("expect", "wrong = false\nexpect", "`wrong`", false),
    ] {
        let problem = problem();
        problem
            .amend(INFO, old, new)
            .fails_runs(fails.then_some(key));
        assert!(problem.read().warnings[0].message.contains(key));
    }
}

#[test]
fn faults_are_named_at_their_line() {
    for (old, new, line, cause) in [
        (
            "number = 2",
            "number = 99999999",
            6,
            "more than 20000 cases",
        ),
        ("near.cpp", "far.cpp", 6, "there is no gen/far.cpp"),
        ("near.cpp", "example.cpp", 6, "an earlier test is named"),
        ("wa.cpp", "gone.cpp", 9, "there is no sol/gone.cpp"),
        ("'WA'", "'XX'", 10, "is not WA, TLE or RE"),
        ("LEAST = 7", "LEAST = [7]", 12, "a number or a string"),
    ] {
        let place = format!("info.toml:{line}");
        problem().amend(INFO, old, new).is_refused(&place, cause);
    }
}
