//! ICPC packages: validators, program folders, included files and constants.

use std::os::unix::fs::symlink;

use super::{CURRENT, RIGHT, WRONG, package};
use crate::support::{Lab, Ran};

const ACCEPTED: &str = "accepted/right.sh";
const COMPARES: &str = "[ \"$(cat)\" = \"$(cat \"$2\")\" ] && exit 42; exit 43\n";

fn with_submissions(config: &str) -> Lab {
    let lab = package(config, &["sample/1", "secret/1"]);
    lab.submission(ACCEPTED, RIGHT)
        .submission("wrong_answer/no.sh", WRONG);
    lab
}

#[test]
fn the_output_validator_judges_and_leaves_its_message() {
    let lab = with_submissions(CURRENT);
    let validator = format!("echo looked > \"$3\"judgemessage.txt; {COMPARES}");
    lab.write("output_validator/v/v.sh", validator);
    let result = lab.run(&[]).exits(0).solution("wrong_answer/no.sh");
    assert_eq!(result["cases"][0]["message"], "looked");
}

#[test]
fn legacy_validators_get_their_flags_and_must_all_accept() {
    let lab = with_submissions("validation: custom\nvalidator_flags: case_sensitive");
    lab.write(
        "output_validators/a.sh",
        "[ $4 = case_sensitive ] && exit 42",
    );
    for (second, code, verdict) in [("exit 43", 1, "WA"), ("exit 0", 2, "JE")] {
        lab.write("output_validators/b.sh", second);
        lab.run(&[]).exits(code).gives(ACCEPTED, verdict);
    }
}

#[test]
fn build_and_run_scripts_work_on_a_copy() {
    let lab = with_submissions(CURRENT);
    lab.write(
        "output_validator/body.txt",
        format!("#!/bin/sh\n{COMPARES}"),
    );
    lab.script(
        "output_validator/build",
        "#!/bin/sh\ncp body.txt run && chmod +x run\n",
    );
    lab.run(&[]).exits(0);
    assert!(!lab.path("output_validator/run").exists());
    lab.script(
        "output_validator/build",
        "#!/bin/sh\necho no luck >&2; exit 1\n",
    );
    lab.run(&[]).exits(2).says("no luck");
}

#[test]
fn a_submission_may_be_a_folder() {
    let lab = package(CURRENT, &["secret/1"]);
    lab.submission("accepted/c/a.c", "int one(void) { return 1; }")
        .submission(
            "accepted/c/b.c",
            "#include <stdio.h>\nint one(void);\nint main() { printf(\"%d\", one()); }",
        )
        .submission("accepted/sh/a.sh", WRONG)
        .submission("accepted/sh/main.sh", RIGHT);
    lab.run(&[])
        .exits(0)
        .gives("accepted/c", "AC")
        .gives("accepted/sh", "AC");
}

#[test]
fn included_files_are_laid_over_every_solution() {
    let lab = package(CURRENT, &["secret/1"]);
    lab.write(
        "include/c/main.c",
        "#include <stdio.h>\nint one(void);\nint main() { printf(\"%d\", one()); }",
    )
    .write("include/default/main.sh", RIGHT)
    .write("mine.c", "int one(void) { return 1; }");
    lab.submission("accepted/one.c", lab.read("mine.c"))
        .submission("accepted/main.sh", WRONG);
    lab.run(&[])
        .exits(0)
        .gives("accepted/one.c", "AC")
        .gives("accepted/main.sh", "AC");
    lab.run(&["mine.c"]).exits(0);
}

#[test]
fn constants_are_replaced_in_programs_and_settings_but_not_in_data() {
    let config = format!("{CURRENT}constants: {{a: 5, b: {{value: 6, word: six}}}}");
    let lab = package(&config, &["secret/1"]);
    lab.write("data/secret/1.in", "{{a}}\n")
        .write("data/secret/1.ans", "xxaxx 5 6 six {{c}}\n")
        .write(
            "data/secret/test_group.yaml",
            "output_validator_args: ['{{a}}']",
        )
        .write(
            "output_validator/v.sh",
            format!("[ $4{{{{b.value}}}} = 56 ] || exit 1; {COMPARES}"),
        );
    lab.submission(ACCEPTED, "echo $(tr '{}' x) {{a}} {{b}} {{b.word}} '{{c}}'");
    lab.run(&[]).exits(0);
}

#[test]
fn interactive_packages_talk_to_their_validator() {
    let asks = "read n < \"$1\"; echo $n; read reply; [ \"$reply\" = $n ] && exit 42; exit 43";
    let lab = with_submissions(&format!("{CURRENT}type: interactive"));
    lab.write("output_validator/v.sh", asks)
        .submission(ACCEPTED, "read n; echo $n");
    std::fs::remove_file(lab.path("data/sample/1.ans")).unwrap();
    lab.run(&[])
        .exits(0)
        .gives(ACCEPTED, "AC")
        .gives("wrong_answer/no.sh", "WA");
}

#[test]
fn multi_pass_packages_rerun_the_submission() {
    for (kind, start) in [
        ("multi-pass", ""),
        ("[interactive, multi-pass]", "echo $n;"),
    ] {
        let config = format!("{CURRENT}type: {kind}\nlimits: {{validation_passes: 3}}");
        let lab = package(&config, &["secret/1"]);
        let validator = format!(
            "read n < \"$1\"; {start} read reply; [ \"$reply\" = $n ] || exit 43\n\
             [ $n = 3 ] || echo $((n + 1)) > \"$3/nextpass.in\"; exit 42"
        );
        lab.write("output_validator/v.sh", validator)
            .submission(ACCEPTED, "read n; echo $n")
            .submission("wrong_answer/once.sh", "read n; echo 1");
        let result = lab.run(&[]).exits(0).solution("wrong_answer/once.sh");
        assert!(
            result["cases"][0]["message"]
                .as_str()
                .unwrap()
                .starts_with("pass 2")
        );
        lab.amend("problem.yaml", "passes: 3", "passes: 2");
        lab.run(&[]).exits(2).says("asked for pass 3");
    }
}

#[test]
fn check_gives_each_input_validator_its_arguments() {
    let at_most = "read n; [ $n -le ${1:-9} ] && exit 42; echo too large; exit 43";
    let lab = with_submissions(CURRENT);
    lab.write("input_validators/most.sh", at_most)
        .judge(&["check"])
        .exits(0);
    lab.write(
        "data/secret/test_group.yaml",
        "input_validator_args: {most: ['1']}",
    );
    lab.judge(&["check"])
        .exits(1)
        .says("secret/1")
        .says("too large");
    lab.run(&[]).exits(0);
}

#[test]
fn check_runs_the_validators_own_tests() {
    let lab = with_submissions(CURRENT);
    let write =
        |kind: &str, name: &str, text: &str| lab.write(&format!("data/{kind}/{name}"), text);
    lab.write(
        "input_validators/v.sh",
        "read n; [ $n -le 9 ] && exit 42; exit 43",
    );
    write("invalid_input", "1.in", "10\n");
    for (name, text) in [("in", "1\n"), ("ans", "1\n"), ("out", "1.1\n")] {
        write("valid_output", &format!("near/1.{name}"), text);
        write("invalid_output", &format!("1.{name}"), text);
    }
    lab.judge(&["check"])
        .exits(1)
        .says("rejects valid_output/near/1");
    write(
        "valid_output",
        "near/test_group.yaml",
        "output_validator_args: [float_tolerance, 1]",
    );
    lab.judge(&["check"])
        .exits(0)
        .says("2 checker tests passed");
    write("invalid_input", "1.in", "9\n")
        .judge(&["check"])
        .exits(1)
        .says("invalid_input/1");
}

#[test]
fn checktestdata_runs_ctd_files_if_it_is_installed() {
    let lab = with_submissions("");
    lab.write("input_validators/v.ctd", "1\n");
    lab.script(
        "bin/checktestdata",
        "#!/bin/sh\n[ \"$(cat)\" = \"$(cat \"$1\")\" ]\n",
    );
    let path = format!(
        "{}:{}",
        lab.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let ran = Ran::of(lab.command(&["check"]).env("PATH", path));
    ran.exits(1)
        .says("secret/1")
        .says("v.ctd refuses it")
        .never_says("sample/1: v.ctd");
}

#[test]
fn ctd_files_are_visibly_skipped_without_checktestdata() {
    let lab = with_submissions("");
    lab.write("input_validators/v.ctd", "EOF\n");
    std::fs::create_dir(lab.path("bin")).unwrap();
    for tool in ["bash", "cat"] {
        symlink(format!("/bin/{tool}"), lab.path("bin").join(tool)).unwrap();
    }
    let ran = Ran::of(lab.command(&["check"]).env("PATH", lab.path("bin")));
    ran.exits(0).says("skipped the validator v.ctd");
}

#[test]
fn a_build_script_may_compile_in_another_folder() {
    needs!("g++");
    let lab = package("validation: custom\n", &["secret/1"]).with_own_cache();
    lab.write(
        "output_validators/v/src/v.cpp",
        "int main() { return 42; }\n",
    )
    .write(
        "output_validators/v/build",
        "#!/bin/sh\ncd src && g++ -o ../run v.cpp\n",
    )
    .submission("accepted/a.sh", RIGHT);
    lab.run(&[]).exits(0);
    let cache = lab.base.path().join("a cache");
    crate::support::Ran::of(lab.command(&["run"]).env("JUDGE_CACHE_DIR", cache)).exits(0);
}
