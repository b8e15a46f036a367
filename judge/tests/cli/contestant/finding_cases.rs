//! Where `judge run FILE` takes its cases from.

use crate::support::{Lab, Ran, SUM_SH};

const CPH: &str = r#"{"name": "A", "timeLimit": 3000, "memoryLimit": 128,
    "tests": [{"id": 7, "input": "1 2", "output": "3"}, {"id": 8, "input": "2 2", "output": ""}]}"#;

fn with_source() -> Lab {
    let lab = Lab::new();
    lab.write("a.sh", SUM_SH);
    lab
}

fn pair(lab: &Lab, input: &str, answer: &str) {
    lab.write(input, "1 2\n").write(answer, "3\n");
}

/// The ids of the cases that `a.sh` was judged on, which it must have passed.
#[track_caller]
fn case_ids(ran: &Ran) -> String {
    let solution = ran.exits(0).solution("a.sh");
    let cases = solution["cases"].as_array().unwrap().iter();
    cases
        .map(|case| case["id"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn loose_places_add_up_and_a_problem_or_a_flag_replaces_them() {
    let lab = with_source();
    let chooses = |args: &[&str], ids: &str, place: &str| {
        assert_eq!(case_ids(lab.run(args).says(place)), ids);
    };
    pair(&lab, "in1", "out1");
    chooses(&["a.sh"], "in1", "from in1 beside it");
    pair(&lab, "tests/t.in", "tests/t.out");
    chooses(&["a.sh"], "in1 t", "beside it and tests/");
    pair(&lab, "test/sample-1.in", "test/sample-1.out");
    chooses(&["a.sh"], "in1 sample-1 t", "and test/ and tests/");
    pair(&lab, "a.in", "a.ans");
    chooses(&["a.sh"], "a in1 sample-1 t", "from a.in, in1 beside it");
    lab.write(".cph/.a.sh_0123abcd.prob", CPH);
    chooses(&["a.sh"], "1 2 a in1 sample-1 t", "from .cph/");
    for id in ["a", "other"] {
        lab.write(&format!("problems/{id}/problem.toml"), "");
        lab.case(&format!("{id}/of-{id}"), "1 2\n", "3\n");
    }
    chooses(&["a.sh"], "of-a", "a 1 case");
    chooses(&["a.sh", "-p", "other"], "of-other", "other 1 case");
    chooses(&["a.sh", "--tests", "tests"], "t", "from tests/");
}

#[test]
fn a_file_in_a_problem_gets_its_cases() {
    let lab = Lab::sum("");
    lab.write("a.sh", SUM_SH);
    pair(&lab, "a.in", "a.ans");
    assert_eq!(case_ids(&lab.run(&["a.sh"])), "1");
}

#[test]
fn hidden_and_backup_files_are_no_cases() {
    let lab = with_source();
    pair(&lab, "test/1.in", "test/1.out");
    lab.write("test/.2.in", "")
        .write("test/1.in~", "")
        .write("test/#1.in#", "");
    assert_eq!(case_ids(&lab.run(&["a.sh"])), "1");
}

#[test]
fn two_sources_in_a_folder_never_share_cases() {
    let lab = with_source();
    lab.write("b.sh", "echo b\n")
        .write("b1.in", "\n")
        .write("b1.ans", "b\n");
    lab.run(&["a.sh"])
        .exits(2)
        .says("(b1.in) is named after other sources; `--tests .`");
    lab.run(&["a.sh", "--tests", "."]).gives("a.sh", "WA");
    pair(&lab, "a1.in", "a1.ans");
    let both = lab.run(&["a.sh", "b.sh"]);
    assert_eq!([both.cases("a.sh"), both.cases("b.sh")], ["AC", "AC"]);
}

#[test]
fn other_cases_silence_the_warnings_about_the_replaced_ones_only() {
    let lab = with_source();
    let interactive = CPH.replacen('{', r#"{"interactive": true, "#, 1);
    lab.write(".cph/.a.sh_1.prob", interactive)
        .write("cow.in", "")
        .write("a9.ans", "");
    pair(&lab, "other/1.in", "other/1.ans");
    lab.run(&["a.sh"]).says("cow.in").says("a9.ans");
    lab.run(&["a.sh", "--tests", "other"])
        .never_says("ignoring")
        .says("interactive");
}

#[test]
fn cph_gives_limits_and_only_to_its_own_file() {
    let lab = with_source();
    lab.write(".cph/.a.sh_0123abcd.prob", CPH)
        .write("b.sh", SUM_SH);
    assert_eq!(
        lab.run(&["a.sh"]).says("3 s, 128 MiB").cases("a.sh"),
        "AC RAN"
    );
    lab.run(&["b.sh"]).exits(2).says("no cases found");
    lab.write(".cph/.a.sh_0123abcd.prob", "{");
    lab.run(&["a.sh"]).exits(2).says(".a.sh_0123abcd.prob");
}

#[test]
fn without_cases_it_says_where_it_looked_and_how_to_add_one() {
    let ran = with_source().run(&["a.sh"]);
    ran.exits(2)
        .says(".cph/")
        .says("test/ or tests/")
        .says("save an input as a.in");
}

#[test]
fn an_input_without_an_answer_is_run_and_a_compiled_a_out_is_no_answer() {
    let lab = with_source();
    lab.write("a.in", "4000 321\n");
    lab.write("a.out", b"\x7fELF");
    lab.run(&["a.sh"])
        .exits(0)
        .gives("a.sh", "RAN")
        .says("output: 4321");
    let ran = lab.judge(&["run", "a.sh", "--html=page.html"]);
    ran.says("• a.sh").never_says("✓");
    assert!(
        lab.read("page.html")
            .contains("1 of 1 solution as expected")
    );
}

#[test]
fn flags_give_the_limits() {
    let lab = with_source();
    pair(&lab, "a.in", "a.ans");
    lab.run(&["a.sh", "-t", "3500ms", "-m", "100"])
        .exits(0)
        .says("3.5 s, 100 MiB");
    lab.write("a.sh", "while :; do :; done\n");
    lab.run(&["a.sh", "-t", "0.1"])
        .exits(1)
        .gives("a.sh", "TLE");
}

#[test]
fn flags_give_a_checker_or_an_interactor() {
    let lab = with_source();
    lab.write("a.in", "1 2\n")
        .write("a.ans", "any odd number\n");
    lab.write("odd.sh", "read n; exit $((n % 2 ? 42 : 43))\n");
    lab.write(
        "talk.sh",
        "echo 20 22; read n; exit $((n == 42 ? 42 : 43))\n",
    );
    lab.run(&["a.sh"]).gives("a.sh", "WA");
    lab.run(&["a.sh", "--checker", "odd.sh"])
        .gives("a.sh", "AC");
    lab.run(&["a.sh", "--interactor", "talk.sh"])
        .gives("a.sh", "AC");
}
