//! CMS tasks.

use super::{RIGHT, except};
use crate::support::Lab;

pub const STREAMS: &str = "infile: ''\noutfile: ''\n";

/// It has four cases.
pub fn task(keys: &str) -> Lab {
    let lab = Lab::new();
    lab.write(
        "task.yaml",
        format!("name: echo\ntitle: Echo\ntime_limit: 10\nmemory_limit: 128\n{keys}"),
    )
    .write("sol/solution.sh", RIGHT);
    for index in 0..4 {
        for kind in ["input", "output"] {
            lab.write(&format!("{kind}/{kind}{index}.txt"), format!("{index}\n"));
        }
    }
    lab
}

#[test]
fn each_way_to_state_subtasks_gives_its_score() {
    let stated = |parameters: &str| {
        format!("n_input: 4\nscore_type: GroupMin\nscore_type_parameters: {parameters}\n")
    };
    for (keys, generator, score) in [
        (String::new(), "", 75.0),
        (stated("[[40, 2], [60, 2]]"), "", 60.0),
        (
            stated("[[40, '00[01]'], [25, '00[02]'], [35, '00']]"),
            "",
            25.0,
        ),
        (stated("[[40, ['000', '003']], [60, ['001']]]"), "", 40.0),
        (
            "n_input: 4\nscore_type: Sum\nscore_type_parameters: 5\n".to_owned(),
            "",
            15.0,
        ),
        (
            String::new(),
            "#ST: 10\n#COPY: a\n# note\n#ST: 90\n1\n2 # big\n3\n",
            10.0,
        ),
    ] {
        let lab = task(&format!("{STREAMS}{keys}"));
        if !generator.is_empty() {
            lab.write("gen/GEN", generator);
        }
        lab.write("sol/other.sh", except(&[("1", "echo no")]));
        lab.run(&[])
            .exits(0)
            .gives("solution.sh", "AC")
            .scores("other.sh", score);
        lab.judge(&["check"]).exits(0);
    }
}

#[test]
fn without_a_checker_spaces_are_free_and_lines_are_not() {
    let lab = task("");
    lab.write("output/output0.txt", "a b\nc\n")
        .write("output/output1.txt", "1");
    for (first, verdict) in [
        (r" a\tb \r\nc\n\n\n", "AC"),
        (r"a\nb c", "WA"),
        (r"\na b\nc", "WA"),
        (r"A b\nc", "WA"),
    ] {
        lab.write("sol/solution.sh", format!("read n < input.txt; if [ $n = 0 ]; then printf '{first}'; else echo $n; fi > output.txt"));
        lab.run(&[]).gives("solution.sh", verdict);
    }
}

#[test]
fn a_checker_is_its_source_or_else_its_binary() {
    let lab = task(STREAMS);
    lab.script("check/checker", "#!/bin/sh\necho 0.5\n");
    lab.run(&[]).scores("solution.sh", 50.0);
    lab.write("check/checker.sh", "cmp -s \"$2\" \"$3\" && echo 0.25\n");
    lab.run(&[]).scores("solution.sh", 25.0);
}

#[test]
fn a_manager_talks_through_its_two_pipes() {
    let lab = task("user_io: fifo_io\n");
    lab.write("check/manager.sh", "read n; exec 6>\"$2\" 5<\"$1\"; echo $n >&6; read reply <&5; [ \"$reply\" = $n ] && echo 1.0 || echo 0.0\n")
        .write("sol/solution.sh", "read n < \"$1\"; echo $n > \"$2\"")
        .write("sol/other.sh", except(&[("1", "echo no")]));
    lab.run(&[])
        .exits(0)
        .scores("solution.sh", 100.0)
        .gives("other.sh", "WA")
        .scores("other.sh", 75.0);
}

#[test]
fn what_cannot_be_judged_is_named() {
    for (keys, cause) in [
        ("output_only: true", "`output_only` is not supported"),
        ("n_input: 5", "input4.txt: this file of a case is missing"),
        (
            "n_input: 4\nscore_type: GroupMul\nscore_type_parameters: [[100, 4]]",
            "`GroupMul` is not supported",
        ),
        (
            "n_input: 4\nscore_type: GroupMin\nscore_type_parameters: [[100, 5]]",
            "subtask 1 of",
        ),
        ("infile: ../a", "not a plain file name"),
    ] {
        task(keys).run(&[]).exits(2).says(cause);
    }
    task(&format!("{STREAMS}n_input: 3"))
        .run(&[])
        .says("input/ holds 4 inputs");
}

#[test]
fn another_tools_task_file_marks_no_problem() {
    let lab = Lab::new();
    lab.write("problems/a/problem.toml", "")
        .case("a/1", "1", "1")
        .solution("a/a.sh", RIGHT)
        .write("deploy/task.yaml", "kind: Task\n");
    lab.run(&[]).exits(0);
}

#[test]
fn a_task_without_cases_says_where_they_belong() {
    let lab = Lab::new();
    lab.write("task.yaml", "name: echo\ntitle: Echo\ntime_limit: 10\n")
        .write("sol/solution.sh", RIGHT);
    lab.run(&[]).exits(2).says("input: no cases here");
    lab.write("gen/GEN", "# To be written.\n");
    lab.run(&[])
        .exits(2)
        .says("gen: its recipes describe no cases");
}
