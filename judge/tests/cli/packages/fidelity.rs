//! Packages are judged as their own tools would judge them.

use super::polygon::full;
use super::{CURRENT, RIGHT, SCORE_VALIDATOR, package, untimed_package};

#[test]
fn secret_cases_whose_recipes_cannot_be_followed_fail_the_run_unless_samples_were_asked_for() {
    let lab = package("", &["sample/1"]);
    lab.write("generators/generators.yaml", "data:\n  secret:\n    data:\n      - ~: gen.py 1\n      - b: {generate: gen.py, count: 2}\n")
        .submission("accepted/a.sh", RIGHT);
    lab.run(&[])
        .exits(2)
        .says("there is no `gen.py`")
        .says("3 cases left out");
    lab.run(&["--case", "sample"]).exits(0);
    lab.write("data/secret/1.in", "1\n")
        .write("data/secret/1.ans", "1\n");
    lab.run(&[])
        .exits(2)
        .says("only the stored cases are judged")
        .says("2 cases left out");
}

#[test]
fn what_is_not_read_or_not_checked_is_named() {
    let lab = package(CURRENT, &["secret/1", "secret/1 copy", "secrets/2"]);
    lab.submission("accepted/a.sh", "# @EXPECTED_SCORE@: 5\ncat\n")
        .submission("b.sh", RIGHT);
    let ran = lab.run(&[]);
    assert_eq!(ran.cases("accepted/a.sh"), "AC");
    ran.says("1 copy.in")
        .says("data/secrets")
        .says("@EXPECTED_SCORE@")
        .says("no folder: b.sh");
}

#[test]
fn python_is_pypy_unless_judge_toml_says_otherwise() {
    needs!("pypy3", "python3");
    let lab = package("", &["secret/1"]);
    lab.submission(
        "accepted/a.py",
        "import sys\nprint(int(sys.implementation.name == 'pypy'))\n",
    );
    lab.run(&[]).gives("accepted/a.py", "AC");
    lab.write(
        "judge.toml",
        "[language.python]\nrun = 'python3 {source}'\n",
    );
    lab.run(&[]).gives("accepted/a.py", "WA");
}

#[test]
fn cpp_is_built_in_the_standard_of_the_package() {
    needs!("g++");
    let source = |test| {
        format!("#include <cstdio>\nint main() {{ std::printf(\"%d\\n\", __cplusplus {test}); }}\n")
    };
    let lab = package("", &["secret/1"]);
    lab.submission("accepted/a.cpp", source("> 202002L"));
    lab.run(&[]).gives("accepted/a.cpp", "AC");
    let lab = full(&[""], "");
    lab.solution("a.cpp", source("== 201703L")).amend(
        "problem.xml",
        "solutions/main.sh\"",
        "solutions/a.cpp\" type=\"cpp.g++17\"",
    );
    lab.run(&[]).gives("a.cpp", "AC");
}

#[test]
fn a_program_finds_its_files_in_its_working_folder_and_language_codes_are_known() {
    needs!("python3");
    let lab = package(CURRENT, &["secret/1"]);
    lab.submission(
        "accepted/a/main.py",
        "print(open('own.txt').read() + open('shared.txt').read())\n",
    )
    .submission("accepted/a/own.txt", "1")
    .write("include/default/shared.txt", "")
    .submission("submissions.yaml", "accepted/a: {language: python3numpy}\n");
    lab.run(&[]).gives("accepted/a", "AC");
}

#[test]
fn a_constant_keeps_its_spelling() {
    let lab = package(
        &format!("{CURRENT}constants: {{a: 1e9}}\nlimits: {{memory: 1e3}}\n"),
        &["secret/1"],
    );
    lab.write("data/secret/1.ans", "1e9\n")
        .submission("accepted/a.sh", "echo {{a}}\n");
    lab.run(&[]).exits(0).says("1000 MiB");
}

#[test]
fn an_expected_message_is_found_however_late_it_comes() {
    let lab = package(CURRENT, &["secret/1"]);
    lab.write("output_validator/v.sh", "printf 'x%.0s' {1..9000} > $3/judgemessage.txt; echo needle >> $3/judgemessage.txt; exit 43\n")
        .submission("wrong_answer/a.sh", RIGHT);
    for (message, code) in [("needle", 0), ("thread", 1)] {
        lab.submission(
            "submissions.yaml",
            format!("wrong_answer/a.sh: {{message: {message}}}\n"),
        );
        lab.run(&["--incremental"]).exits(code);
    }
}

#[test]
fn a_next_pass_after_a_rejection_is_a_judge_error() {
    let lab = package(&format!("{CURRENT}type: multi-pass\n"), &["secret/1"]);
    lab.write(
        "output_validator/v.sh",
        "echo 1 > $3/nextpass.in; exit 43\n",
    )
    .submission("wrong_answer/a.sh", RIGHT);
    lab.run(&[]).gives("wrong_answer/a.sh", "JE");
}

#[test]
fn a_number_too_small_for_a_double_is_not_zero() {
    let lab = package("validator_flags: float_tolerance 0\n", &["secret/1"]);
    lab.write("data/secret/1.ans", "0\n")
        .submission("accepted/a.sh", "echo -0.0\n")
        .submission("wrong_answer/b.sh", "echo 1e-4000\n");
    lab.run(&[]).exits(0);
}

#[test]
fn a_score_that_the_problem_does_not_take_is_not_blamed_on_the_time_limit() {
    let lab = untimed_package("type: scoring\nvalidation: custom\n", &["secret/1"]);
    lab.write("output_validators/v.sh", SCORE_VALIDATOR)
        .submission("accepted/a.sh", RIGHT);
    lab.run(&[])
        .exits(2)
        .says("custom score")
        .never_says("-t SECONDS");
}

#[test]
fn polygon_validator_tests_are_real_tests() {
    let lab = full(&["group='big'"], "");
    let validator = "<validators><validator><source path='v.sh'/><testset><input-path-pattern>v/%d</input-path-pattern>\
        <tests><test verdict='valid'/><test verdict='invalid'/></tests></testset></validator></validators><solutions>";
    lab.amend("problem.xml", "<solutions>", validator)
        .write("v.sh", "grep -qx '[0-9]'\n");
    lab.write(
        "files/check.sh",
        "[[ \"$*\" == *'--group big' ]] && cmp -s $2 $3\n",
    );
    lab.write("v/1", "1\r\n")
        .write("v/2", "x\r\n")
        .judge(&["check"])
        .exits(0);
    lab.write("v/1", "x\r\n").write("v/2", "1\r\n");
    lab.judge(&["check"])
        .exits(1)
        .says("v/1 is marked valid")
        .says("v/2 passes validation");
}

#[test]
fn without_pypy_a_package_gets_cpython_and_a_warning() {
    if !std::path::Path::new("/usr/bin/python3").exists() {
        return crate::support::skip("the system has no Python");
    }
    let lab = package("", &["secret/1"]);
    lab.submission("accepted/a.py", "print(1)\n")
        .write("tools/.keep", "");
    std::os::unix::fs::symlink("/usr/bin/python3", lab.path("tools/python3")).unwrap();
    let ran = crate::support::Ran::of(lab.command(&["run"]).env("PATH", lab.path("tools")));
    ran.exits(0).says("assume PyPy");
}

#[test]
fn kotlin_starts_at_the_stated_entrypoint() {
    needs!("kotlinc");
    let lab = package(CURRENT, &["secret/1"]);
    let object = |name, value| {
        format!(
            "object {name} {{ @JvmStatic fun main(args: Array<String>) {{ println({value}) }} }}\n"
        )
    };
    lab.submission("accepted/a.kt", &(object("Decoy", 0) + &object("Real", 1)))
        .write(
            "submissions/submissions.yaml",
            "accepted/a.kt:\n  entrypoint: Real\n",
        );
    lab.run(&["-t", "20"]).gives("accepted/a.kt", "AC");
}
