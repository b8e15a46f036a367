//! Tolerances, and checker programs in each protocol.

use crate::support::{Lab, SUM_SH};

fn checked_by(protocol: &str, script: &str) -> Lab {
    let lab = Lab::sum(&format!(
        "[checker]\nkind = 'program'\nsource = 'check.sh'\nprotocol = '{protocol}'"
    ));
    lab.write("check.sh", script)
        .solution("right.sh", SUM_SH)
        .solution("wrong_answer/a.sh", "echo 4");
    lab
}

#[test]
fn each_protocol_gets_its_files_in_its_order() {
    let protocols = [
        (
            "icpc",
            "[ \"$(cat $1 $2 -)\" = $'1 2\\n3\\n3' ] && exit 42; echo not three > $3/judgemessage.txt; exit 43",
        ),
        (
            "testlib",
            "[ \"$(cat $1 $3)\" = $'1 2\\n3' ] || exit 3; cmp -s $2 $3 && exit 0; echo not three >&2; exit 1",
        ),
        (
            "cms",
            "[ \"$(cat $1 $2)\" = $'1 2\\n3' ] || exit 3; cmp -s $2 $3 && echo 1.0 && exit; echo 0; echo not three >&2",
        ),
    ];
    for (protocol, script) in protocols {
        let ran = checked_by(protocol, script).run(&[]);
        assert_eq!(
            ran.exits(0).solution("wrong_answer/a.sh")["cases"][0]["message"],
            "not three"
        );
    }
}

#[test]
fn what_a_protocol_does_not_define_is_a_judge_error() {
    let traceback = "echo 'Traceback (most recent call last):' >&2; exit 1";
    for (protocol, script) in [
        ("icpc", "exit 0"),
        ("testlib", traceback),
        ("cms", "echo 2"),
    ] {
        checked_by(protocol, script)
            .run(&[])
            .exits(2)
            .gives("right.sh", "JE");
    }
}

#[test]
fn an_output_that_the_checker_quotes_stays_a_wrong_answer() {
    let quotes = "cmp -s $2 $3 && exit; echo 'wrong answer, got:' >&2; cat $2 >&2; exit 1";
    let lab = checked_by("testlib", quotes);
    for (name, printed) in [
        ("usage", "usage: a.sh NUMBER NUMBER"),
        ("trace", "Traceback (most recent call last):"),
        ("partial", "partially correct (1)"),
    ] {
        lab.solution(
            &format!("wrong_answer/{name}.sh"),
            format!("echo '{printed}'"),
        );
    }
    lab.run(&[]).exits(0).gives("wrong_answer/usage.sh", "WA");
}

#[test]
fn a_checker_that_complains_alike_without_arguments_and_about_the_answer_is_called_wrongly() {
    let lab = checked_by(
        "testlib",
        "[ $# = 1 ] || { echo 'give me one file' >&2; exit 1; }",
    );
    lab.run(&[])
        .exits(2)
        .gives("right.sh", "JE")
        .gives("wrong_answer/a.sh", "JE");
    // This one rejects the answer too, but only once it has looked at its arguments.
    lab.write("check.sh", "echo \"$# files, and all wrong\" >&2; exit 1");
    lab.run(&[]).exits(1).gives("right.sh", "WA");
}

#[test]
fn a_partial_score_fails_a_problem_without_groups() {
    checked_by("cms", "echo 0.5")
        .run(&[])
        .gives("right.sh", "WA")
        .says("partial score of 0.5");
}

#[test]
fn highlights_are_drawn_on_the_output_and_no_answer_is_needed() {
    let lab = Lab::problem("[checker]\nsource = 'check.sh'\nneeds_answer = false");
    lab.write("testdata/1.in", "").write(
        "check.sh",
        "printf '2 3\\nnonsense\\n0 0\\n' > $3/highlight.txt; exit 43",
    );
    let ran = lab.solution("a.sh", "echo ····; echo ··█·").run(&[]);
    assert_eq!(
        ran.solution("a.sh")["cases"][0]["evidence"]["highlights"],
        serde_json::json!([{"line": 2, "column": 3}])
    );
    ran.says("··█· ^");
}

#[test]
fn absolute_and_relative_tolerances_are_separate() {
    for (key, verdicts) in [
        ("tolerance", "AC AC"),
        ("absolute_tolerance", "AC WA"),
        ("relative_tolerance", "WA AC"),
    ] {
        let lab = Lab::problem(&format!("[checker]\n{key} = 0.01"));
        lab.case("1", "0.01\n", "0\n").case("2", "101\n", "100\n");
        assert_eq!(lab.solution("a.sh", "cat").run(&[]).cases("a.sh"), verdicts);
    }
}

#[test]
fn letter_case_counts_unless_it_is_ignored() {
    for (manifest, verdict) in [("", "WA"), ("[checker]\nignore_case = true", "AC")] {
        Lab::problem(manifest)
            .case("1", "YES ΝΑΙ\n", "yes  ναι\n")
            .solution("a.sh", "cat")
            .run(&[])
            .gives("a.sh", verdict);
    }
}

#[test]
fn a_problem_can_use_files_in_place_of_streams() {
    let lab =
        Lab::problem("input_file = 'in.txt'\noutput_file = 'out.txt'\noutput_limit = '1 KiB'");
    lab.case("1", format!("1 2\r\n{}", "padding\n".repeat(999)), "3\n");
    lab.solution(
        "files.sh",
        format!("echo noise; exec < in.txt > out.txt; {SUM_SH}"),
    )
    .solution("streams.sh", SUM_SH);
    lab.run(&[])
        .gives("files.sh", "AC")
        .gives("streams.sh", "WA")
        .says("it wrote no file out.txt")
        .says("the input is in the file in.txt");
    lab.solution("wrong.sh", "head -n 1 in.txt > out.txt");
    let ran = lab.run(&["--solution", "wrong.sh"]);
    ran.gives("wrong.sh", "WA").never_says("stdin is empty");
}

#[test]
fn a_leftover_freopen_is_pointed_out() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main() { freopen(\"o\", \"w\", stdout); puts(\"3\"); }";
    let ran = Lab::sum("").solution("a.c", source).run(&[]);
    ran.gives("a.c", "WA").says("`freopen` may redirect");
}

#[test]
fn a_checker_can_ask_for_further_passes() {
    let checker = "read said; [ -e $3/seen ] || { echo > $3/seen; echo \"$said 10\" > $3/nextpass.in; exit 42; }; [ $said = 13 ] && exit 42; exit 43";
    let lab = Lab::sum("passes = 2\n[checker]\nsource = 'check.sh'");
    lab.write("check.sh", checker).solution("right.sh", SUM_SH);
    lab.solution(
        "remembers.sh",
        "cat memo 2> /dev/null || { echo 13 > memo; echo 0; }",
    );
    lab.run(&[])
        .gives("right.sh", "AC")
        .gives("remembers.sh", "WA")
        .says("pass 2:");
    lab.write("check.sh", "echo 1 1 > $3/nextpass.in; exit 42")
        .run(&[])
        .gives("right.sh", "JE")
        .says("asked for pass 3");
}

#[test]
fn a_checker_named_by_flag_judges_inputs_when_none_has_an_answer() {
    let lab = Lab::new();
    lab.write("a.sh", "echo 4")
        .write("a.in", "")
        .write("check.sh", "exit 43");
    lab.run(&["a.sh", "--checker", "check.sh"])
        .gives("a.sh", "WA");
}
