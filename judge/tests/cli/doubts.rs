//! Whatever leaves a result in doubt fails every command that gives one, and values arrive as they
//! were written. The readers' own tests say which slips count.

use std::os::unix::fs::symlink;

use crate::support::{Lab, SUM_SH};

const GENERATORS: &str = "generators/generators.yaml";

fn package() -> Lab {
    let lab = Lab::new();
    lab.write(
        "problem.yaml",
        "problem_format_version: 2025-09\nlimits: {time_limit: 9}\n",
    )
    .write("data/secret/1.in", "1 2\n")
    .write("data/secret/1.ans", "3\n")
    .write("submissions/accepted/a.sh", SUM_SH);
    lab
}

#[test]
fn missing_cases_fail_each_command_unless_other_cases_are_asked_for() {
    let lab = package();
    lab.write(GENERATORS, "data: {secret: {data: {a: typo.sh}}}");
    assert_eq!(
        lab.run(&[]).exits(2).gives("accepted/a.sh", "AC").json()["ok"],
        false
    );
    for command in [
        &["check"][..],
        &["export", "--to", "kattis", "-o", "../out"],
    ] {
        lab.judge(command).exits(2).says("typo.sh");
    }
    assert!(!lab.path("../out").exists());
    assert_eq!(
        lab.run(&["--case", "secret/1"]).exits(0).json()["cases_left_out"],
        1
    );
    lab.run(&["--tests", "data/secret"]).exits(0);
}

#[test]
fn a_rule_that_is_not_followed_fails_on_any_cases() {
    let lab = package();
    lab.write(
        "data/secret/test_group.yaml",
        "output_validator_arg: [case_sensitive]",
    )
    .write("../mine.sh", SUM_SH);
    lab.run(&["--case", "secret/1"]).exits(2);
    lab.judge(&["stress", "../mine.sh", "-p", ".", "--runs", "1"])
        .exits(2)
        .says("output_validator_arg");
}

#[test]
fn a_lost_expectation_fails_only_where_it_would_apply() {
    let lab = Lab::sum("[expect]\n'b.sh' = 'WA'");
    lab.solution("a.sh", SUM_SH).write("mine.sh", SUM_SH);
    lab.run(&[]).exits(2).says("b.sh");
    lab.run(&["--no-expect"]).exits(0);
    lab.run(&["mine.sh"]).exits(0);
}

#[test]
fn a_broken_link_fails_if_it_stands_for_cases_or_rules() {
    for (link, code) in [
        ("data/secret/large", 2),
        ("data/sample", 2),
        ("data/secret/1.files", 2),
        ("data/secret/testdata.yaml", 2),
        ("output_validator", 2),
        ("submissions/wrong_answer", 2),
        ("data/secret/1.png", 0),
        ("attachments", 0),
    ] {
        let lab = package();
        symlink("gone", lab.path(link)).unwrap();
        assert_eq!(lab.run(&[]).exits(code).has(link), code == 2, "{link}");
    }
    let lab = Lab::new();
    lab.write("a.sh", SUM_SH).write("a.in", "1 2\n");
    symlink("gone", lab.path("tests")).unwrap();
    lab.run(&["a.sh"]).exits(2).says("broken symbolic link");
}

#[test]
fn settings_that_a_generator_writes_are_refused_if_they_could_change_a_verdict() {
    let lab = package();
    for (written, own, code) in [
        ("hint: small", "", 0),
        ("output_validator_args: [case_sensitive]", "", 2),
        ("args: [1]", "", 2),
        ("args: [1]", ", yaml: {hint: mine}", 0),
    ] {
        lab.write(
            "generators/g.sh",
            format!("echo 1 1; echo '{written}' > $1.yaml"),
        )
        .write(
            GENERATORS,
            format!("data: {{secret: {{data: {{a: {{generate: 'g.sh {{name}}'{own}}}}}}}}}"),
        );
        lab.run(&[]).exits(code);
    }
}

#[test]
fn an_input_validator_gets_the_files_of_its_case_alone() {
    let lab = package();
    for folder in ["secret/2", "invalid_input/1"] {
        lab.write(&format!("data/{folder}.in"), "2 2\n");
    }
    lab.write("data/secret/2.ans", "4\n")
        .write("data/secret/1.files/in/a.txt", "1 2\n")
        .write("data/invalid_input/1.files/in/a.txt", "other\n")
        .write(
            "input_validators/v/v.sh",
            "want='2 2'; [ -e in ] && want=$(< in/a.txt); read got; [ \"$got\" = \"$want\" ] && exit 42; exit 43",
        );
    lab.judge(&["check"]).exits(0);
    lab.write("input_validators/v/in/a.txt", "");
    lab.judge(&["check"]).exits(2).says("1.files/in/a.txt");
}

#[test]
fn check_reads_the_contests_list() {
    let lab = Lab::new();
    lab.write("a/problem.toml", "")
        .write("a/testdata/sample/1.in", "1 2\n")
        .write("a/testdata/sample/1.ans", "3\n")
        .write("a/solutions/a.sh", SUM_SH);
    for (problems, path, code) in [
        ("'a'", ".", 0),
        ("'a', 'b'", ".", 2),
        ("'a', 'b'", "a", 0),
        ("'a', 'a'", ".", 2),
    ] {
        lab.write(
            "contest.toml",
            format!("title = 'T'\nproblems = [{problems}]"),
        );
        lab.judge(&["check", path]).exits(code);
    }
}

#[test]
fn of_several_files_of_cph_the_one_for_this_path_counts() {
    let lab = Lab::new();
    let save = |hash: &str, source: &str, answer: u32| {
        let tests = [serde_json::json!({"input": "1 2", "output": answer.to_string()})];
        let json = serde_json::json!({"srcPath": lab.path(source), "tests": tests});
        lab.write(&format!(".cph/.a.sh_{hash}.prob"), json.to_string());
    };
    lab.write("a.sh", SUM_SH).write("copy/a.sh", "");
    for (own, other) in [("1", "2"), ("2", "1")] {
        save(own, "a.sh", 3);
        save(other, "copy/a.sh", 4);
        lab.run(&["a.sh"]).exits(0);
    }
    save("2", "moved/a.sh", 3);
    lab.run(&["a.sh"]).exits(2).says(".a.sh_1.prob");
    save("1", "copy/a.sh", 3);
    lab.run(&["a.sh"]).exits(0);
}

#[test]
fn an_interactive_problem_of_cph_needs_its_interactor() {
    let lab = Lab::new();
    let cph = r#"{"interactive": true, "tests": [{"input": "1 2", "output": "3"}]}"#;
    lab.write("a.sh", SUM_SH)
        .write(".cph/.a.sh_1.prob", cph)
        .write("i.sh", "cat $1; read sum; [ $sum = 3 ]");
    lab.run(&["a.sh"]).exits(2);
    lab.run(&["a.sh", "--interactor", "i.sh", "--protocol", "testlib"])
        .exits(0);
}

#[test]
fn literals_are_written_out_beside_a_source_too() {
    let lab = Lab::new();
    let rules =
        "[signature]\nclass = 'S'\nmethod = 'f'\nparameters = ['int[]']\nreturns = 'String'";
    lab.write("a.problem.toml", rules)
        .write("a.py", "")
        .write("answer", "\"x y\"\r\n");
    let add = |input: &str| {
        lab.write("given", input)
            .judge(&["add", "a.py", "--input", "given", "--answer", "answer"])
    };
    add("{2, x}").exits(1);
    assert!(!lab.path("a-1.in").exists());
    add("\u{feff}{2, 7}").exits(0);
    assert_eq!(
        ["a-1.in", "a-1.ans"].map(|name| lab.read(name)),
        ["2\n2\n7\n", "x y\n"]
    );
}

#[test]
fn constants_reach_commands_sources_and_the_format_as_written() {
    let lab = Lab::problem(
        "[constants]\nBITS = '0101'\nPAIR = '1 100'\nS = 2.0\nP = 0.50\nN = 1e3\nYES = 'YES'\n\
         [input]\nformat = 'a:S b:N'\n[[generate]]\nname = 'f'\n",
    );
    lab.solution("reference.sh", "cat").judge(&["gen"]).exits(0);
    assert_eq!(lab.read("testdata/f-1.in"), "2 1000\n");
    let manifest = lab.read("problem.toml");
    lab.write("problem.toml", manifest.replace("a:S", "a:BITS"));
    lab.judge(&["gen"]).exits(2).says("no integer");

    let constants = manifest.split("[input]").next().unwrap();
    let command = "command = 'g.sh {BITS} {PAIR} {S} {P} {N} {YES}'";
    lab.write(
        "problem.toml",
        format!("{constants}[[generate]]\nname = 'f'\n{command}"),
    )
    .write(
        "g.sh",
        b"# caf\xe9\nIFS=,; echo \"$*\" '{{BITS}},{{PAIR}},{{S}}'",
    );
    lab.judge(&["gen"]).exits(0);
    assert_eq!(
        lab.read("testdata/f-1.in"),
        "0101,1 100,2.0,0.50,1000,YES,1 0101,1 100,2.0\n"
    );
}
