//! Reads small CMS tasks, and looks at their descriptions. No test here starts a process.

use std::time::Duration;

use crate::fixtures::{TestPackage, demands, groups, inputs, solution};
use judge_base::model::{Id, TimeLimit};
use judge_base::sys::files::RealPath;
use judge_base::sys::{SYSTEM, System};

const GEN: &str = "gen/GEN";
const ORIGINAL: &str = "task.yaml.orig";
const CASES_GEN: &str = "gen/cases.gen";

fn task(keys: &str, stored_cases: usize) -> TestPackage {
    let task = TestPackage::new(super::read);
    task.write("task.yaml", format!("time_limit: 10\n{keys}"))
        .write("sol/solution.sh", "");
    for index in 0..stored_cases {
        task.write(&format!("input/input{index}.txt"), "")
            .write(&format!("output/output{index}.txt"), "");
    }
    task
}

fn with_recipes(file: &str, text: &str) -> TestPackage {
    let task = task("", 0);
    task.write(file, text)
        .write("gen/generator.sh", "")
        .write("gen/other.sh", "")
        .write("att/one.txt", "");
    task
}

fn score_type(name: &str, parameters: &str) -> String {
    format!("n_input: 4\nscore_type: {name}\nscore_type_parameters: {parameters}")
}

#[test]
fn each_way_to_state_a_score_type_gives_its_groups() {
    for (keys, expected) in [
        (String::new(), "cases Sum of 100 0=25 1=25 2=25 3=25"),
        (
            "total_value: 8".to_owned(),
            "cases Sum of 8 0=2 1=2 2=2 3=2",
        ),
        (score_type("Sum", "5"), "cases Sum of 20 0=5 1=5 2=5 3=5"),
        (
            score_type("GroupMin", "[[40, 2], [60, 2]]"),
            "subtask 1 Min of 40 0=40 1=40; subtask 2 Min of 60 2=60 3=60",
        ),
        (
            score_type("GroupMin", "[[4, '00[02]'], [6, '00']]"),
            "subtask 1 Min of 4 0=4 2=4; subtask 2 Min of 6 0=6 1=6 2=6 3=6",
        ),
        (
            score_type("GroupMin", "[[4, ['000', '003']], [6, ['001']]]"),
            "subtask 1 Min of 4 0=4 3=4; subtask 2 Min of 6 1=6; other cases Min of 0 2=0",
        ),
        (
            score_type("GroupMin", "[{max_score: 4, testcases: 4}]"),
            "subtask 1 Min of 4 0=4 1=4 2=4 3=4",
        ),
        (
            score_type("Sum", "[[4, '000|001|002|003']]"),
            "subtask 1 Average of 4 0=4 1=4 2=4 3=4",
        ),
    ] {
        assert_eq!(groups(&task(&keys, 4).read()).join("; "), expected);
    }
}

#[test]
fn task_makers_score_types_apply_within_subtasks() {
    let (one, two) = ("#ST: 40\n1\n2", "#ST: 40\n1\n#ST: 60\n2");
    for (file, keys, recipes, expected) in [
        (ORIGINAL, "", one, "subtask 1 Average of 40 0=40 1=40"),
        (
            ORIGINAL,
            "score_type: min",
            one,
            "subtask 1 Min of 40 0=40 1=40",
        ),
        (ORIGINAL, "", two, "subtask 1 Min of 40 0=40"),
        (
            ORIGINAL,
            "score_type: sum",
            two,
            "subtask 1 Average of 40 0=40",
        ),
        (
            ORIGINAL,
            "score_type: min",
            "1\n2",
            "subtask 1 Min of 100 0=100 1=100",
        ),
        (
            ORIGINAL,
            "total_value: 8",
            "1\n2",
            "cases Sum of 100 0=50 1=50",
        ),
        ("task.yaml", "", one, "subtask 1 Min of 40 0=40 1=40"),
        (
            "task.yaml",
            "score_type: Sum",
            two,
            "subtask 1 Average of 40 0=40",
        ),
    ] {
        let problem = with_recipes(GEN, recipes).write(file, keys).read();
        assert_eq!(groups(&problem)[0], expected, "{file} {keys} {recipes}");
    }
}

#[test]
fn what_cannot_be_judged_is_named() {
    for (keys, cause) in [
        ("output_only: true", "`output_only` is not supported"),
        ("output_only: True", "`output_only` is not supported"),
        ("score_type: GroupMul", "`GroupMul` is not"),
        ("memorylimit: 64", "unknown key `memorylimit`"),
        ("n_input: 1.5", "`n_input` cannot be 1.5"),
        (&score_type("GroupMul", "[[100, 4]]"), "`GroupMul` is not"),
        (&score_type("GroupMin", "[[100, 5]]"), "subtask 1 of"),
        (&score_type("GroupMin", "[[1, 4], [2, x]]"), "subtask 2 of"),
        ("infile: ../a", "not a plain file name"),
    ] {
        task(keys, 4).is_refused("task.yaml", cause);
    }
    task("n_input: 5", 4).is_refused("input4.txt", "this file of a case is missing");
    task("", 0).is_refused("input: ", "no cases here");
    with_recipes(GEN, "# To be written.").is_refused("gen: ", "its recipes describe no cases");
    task("num_processes: 2.5", 4)
        .write("check/manager.sh", "")
        .is_refused("task.yaml", "`num_processes` must be 1 to 64");
    task("user_io: pipes", 4)
        .write("check/manager.sh", "")
        .is_refused("task.yaml", "`user_io` must be");
    task("", 4)
        .write("check/checker.sh", "")
        .write("cor/correttore.py", "")
        .is_refused("correttore.py", "checker.sh has the same job");
    task("", 4)
        .write("check/controller.sh", "")
        .is_refused("controller.sh", "controller is not supported");
}

#[test]
fn a_program_in_an_unknown_language_is_not_passed_over() {
    for file in ["check/checker.nim", "cor/manager.cob", "check/controller"] {
        task("", 1)
            .write(file, "")
            .is_refused(file, "cannot be run");
    }
    task("", 1)
        .write("check/checker.cpp", "")
        .write("check/manager.nim", "")
        .is_refused("manager.nim", "cannot be run");
    for (files, checkers) in [
        (["check/checker.h", "check/checker.md"], 0),
        (["check/checker.nim", "check/checker"], 1),
        (["check/checker.d", "check/checker.cpp"], 1),
    ] {
        let problem = task("", 1).write(files[0], "").write(files[1], "").read();
        assert_eq!(problem.checker.programs().len(), checkers, "{files:?}");
    }
    let problem = task("", 1).write("gen/validator.nim", "").read();
    assert_eq!(problem.authoring.validators[0].name, "validator.nim");
}

#[test]
fn what_is_ignored_is_named() {
    task("n_input: 3", 4).warns(&["input/ holds 4 inputs"]);
    task("score_type_parameters: 5", 4).warns(&["CMS ignores `score_type_parameters`"]);
    task("colour: red", 4).warns(&["unknown key `colour`"]);
    task("time_limit: 1", 4).warns(&["only the last value"]);
    task("token_mode: disabled\noutput_only: False", 4).warns(&[]);
    task("", 4)
        .write(ORIGINAL, "n_input: 2")
        .warns(&["unknown key `n_input`"]);
    with_recipes(GEN, "1\n#ST: 100\n2").warns(&["before the first #ST:"]);
    let recipes = ":GEN g gen/generator.sh n\n:CONSTRAINT $N < 5\n:SUBTASK 1\n9";
    with_recipes(CASES_GEN, recipes).warns(&["constraints on N"]);
    task("", 1)
        .write(GEN, "#COPY: gone.txt")
        .warns(&["gone.txt to copy"]);
}

#[test]
fn the_default_input_is_a_file_unless_task_maker_writes_the_task() {
    for (file, keys, expected) in [
        ("task.yaml", "", Some("input.txt")),
        ("task.yaml", "infile:", None),
        ("task.yaml", "infile: a.in", Some("a.in")),
        ("task.yaml.orig", "", None),
    ] {
        let problem = task("", 1)
            .write(file, format!("timeout: 1\n{keys}"))
            .read();
        assert_eq!(problem.input_file.as_deref(), expected, "{file} {keys}");
    }
}

#[test]
fn gen_gives_cases_and_subtasks() {
    let text = "#ST: 10\n#STNAME: a\n#COPY: att/one.txt\n# note: none\n\
        #ST: 20\n#STNAME: b\n#STDEP: a\n1  2 # big\n#ST: 70\n#STDEP: b\n3\n";
    let problem = with_recipes(GEN, text).read();
    assert_eq!(
        inputs(&problem),
        [
            "000: one.txt",
            "001: generator.sh 1 2",
            "002: generator.sh 3"
        ]
    );
    assert_eq!(
        groups(&problem),
        [
            "a Min of 10 0=10",
            "b Min of 20 0=20 1=20",
            "subtask 3 Min of 70 0=70 1=70 2=70"
        ]
    );
}

#[test]
fn cases_gen_returns_to_its_defaults_in_each_subtask() {
    let text = ":GEN other gen/other.sh\n:GEN default gen/generator.sh n\n\
        :VAL any gen/other.sh\n:VAL named gen/other.sh $ST_NAME\n\
        :SUBTASK 1 small ones\n:CONSTRAINT $n < 2\n:VAL named\n1\n:GEN other\n2\n\
        :SUBTASK 2\n3\n:RUN other 4\n";
    let problem = with_recipes(CASES_GEN, text).read();
    assert_eq!(
        inputs(&problem),
        [
            "000: generator.sh 1",
            "001: other.sh 2",
            "002: generator.sh 3",
            "003: other.sh 4"
        ]
    );
    let calls = [0, 2].map(|case| {
        let (name, args) = problem.cases[case].rules.validator_args[0].clone();
        format!("{} {}", name.unwrap(), args.join(" "))
    });
    assert_eq!(calls, ["named smallones", "any /dev/stdin 1"]);
}

#[test]
fn a_faulty_recipe_is_named_at_its_line() {
    let start = ":GEN g gen/generator.sh n\n:SUBTASK 1\n";
    for (lines, place, cause) in [
        (
            ":CONSTRAINT 1 <= $n < 100\n100",
            ":4",
            "breaks the constraint",
        ),
        (":GEN g gen/other.sh", ":3", "declared twice"),
        (":GEN h gen/gone.sh", ":3", "there is no gen/gone.sh"),
        (":RUN h 1", ":3", "no generator `h`"),
        (":VAL v", ":3", "no validator `v`"),
        (":VAL v gen/other.sh $N\n:VAL v", ":4", "asks for `$N`"),
        (":SUBTASK many", ":3", "no number of points"),
        (":CONSTRAINT $ST_NUM > 0\n1", ":4", "breaks the constraint"),
        (":CONSTRAINT $n <= 1e9", ":3", "compares integers"),
        (":GEN h", ":3", "no generator `h`"),
        (
            ":SUBTASK 1 a\n:SUBTASK 1 a",
            ": ",
            "two subtasks are named `a`",
        ),
        (":LOOP", ":3", "no command `LOOP`"),
        ("'1", ":3", "not closed"),
        (":STDEP a", ": ", "depends on `a`"),
    ] {
        let task = with_recipes(CASES_GEN, &format!("{start}{lines}"));
        task.is_refused(&format!("cases.gen{place}"), cause);
    }
    with_recipes(GEN, "#STNAME: a").is_refused("GEN:1", "must follow the start of a subtask");
    for line in [
        "#COPY a",
        "#ST 5",
        "#st: 5",
        "#ST : 5",
        "#STNAM: a",
        "#COYP: a",
    ] {
        with_recipes(GEN, line).is_refused("GEN:1", "the commands are");
    }
    with_recipes(GEN, "1 #ST: 5").is_refused("GEN:1", "a line of its own");
    with_recipes(GEN, "#ST: 5\n#STNAME: a\n#STNAME: b").is_refused("GEN:3", "a name already");
    let all_in_all = "#ST: 1\n#STDEP: *\n1\n2\n".repeat(1000);
    with_recipes(GEN, &all_in_all).is_refused("GEN: ", "1000000 cases in all");
    with_recipes(GEN, &"#ST: 1\n".repeat(1001)).is_refused("GEN:1001", "1000 subtasks");
}

#[test]
fn a_check_comment_adds_to_the_expectation() {
    let task = with_recipes(
        GEN,
        "#ST: 40\n#STNAME: small\n1\n#ST: 0\n#STNAME: free\n2\n",
    );
    for (comment, expected) in [
        (
            "accepted: *",
            "small: AC; free: AC; small scores 40.0 to 40.0",
        ),
        ("partial-score: sm*", "small: AC; small scores 0.0 to 40.0"),
        ("zero: small */", "small: any verdict, some a failure"),
        ("time-limit-exceeded: free", "free: any verdict, some TLE"),
    ] {
        let problem = task.write("sol/a.sh", format!("# @check-{comment}")).read();
        let demands = demands(&solution(&problem, "a.sh").expectation);
        assert_eq!(demands, format!("any verdict; {expected}"));
    }
    task.write("sol/a.sh", "# @check-zero: large");
    task.is_refused("a.sh", "`large` of @check-zero names no subtask");
    with_recipes(GEN, "1")
        .write("sol/a.sh", "# @check-zero: large")
        .warns(&["`large` of @check-zero names no subtask"]);
    task.write("sol/a.sh", "\n# @check-zero small");
    task.is_refused("a.sh:2", "a check has the form");
    task.write("sol/a.sh", "# @check-lucky: small");
    task.is_refused("a.sh", "no check `@check-lucky`");
}

#[test]
fn a_task_need_not_state_a_time_limit() {
    let problem = task("", 1).write("task.yaml", "name: a").read();
    assert_eq!(
        problem.time_limit,
        TimeLimit::Fixed(Duration::from_secs(60))
    );
}

#[test]
fn a_command_after_a_space_counts_only_where_cms_reads_it() {
    let text = "#ST: 40\n# STDEP: none\n# ST N M\n#TODO: more\n#1 2\n1\n# ST: 60\n2";
    for (file, subtasks) in [("task.yaml", 2), (ORIGINAL, 1)] {
        let problem = with_recipes(GEN, text).write(file, "").read();
        assert_eq!(groups(&problem).len(), subtasks, "{file}");
    }
}

#[test]
fn dependencies_may_lead_forwards_and_in_circles() {
    let text = "#ST: 1\n#STDEP: c\n1\n#ST: 2\n#STNAME: b\n#STDEP: c\n2\n\
        #ST: 3\n#STNAME: c\n#STDEP: b\n3\n#ST: 4\n#STDEP: *\n4\n";
    assert_eq!(
        groups(&with_recipes(GEN, text).read()),
        [
            "subtask 1 Min of 1 0=1 1=1 2=1",
            "b Min of 2 1=2 2=2",
            "c Min of 3 1=3 2=3",
            "subtask 4 Min of 4 0=4 1=4 2=4 3=4"
        ]
    );
}

#[test]
fn a_generator_gets_the_files_that_it_may_want() {
    let files = "testo/a.txt testo/a.pdf gen/words.txt sol/notes.txt output/a.txt";
    for (source, line, expected) in [
        ("", "1", ""),
        ("", "./testo/a.txt", "testo/a.txt"),
        ("", "--from=testo/a.pdf", "testo/a.pdf testo/a.txt"),
        ("", "sol/notes.txt", "sol/notes.txt"),
        ("join('testo', name)", "1", "testo/a.txt"),
        ("cat gen/words.txt", "1", "gen/words.txt"),
        ("cat task.yaml", "1", "task.yaml"),
        ("# Prints the input, not the output of sol", "1", ""),
    ] {
        let task = with_recipes(GEN, line);
        for file in files.split(' ') {
            task.write(file, "");
        }
        let problem = task.write("gen/generator.sh", source).read();
        let generator = problem.cases[0].recipe().unwrap().generator().unwrap();
        let folder = task.path("gen").real().unwrap();
        let given = generator.program.given_files.iter();
        let names = Vec::from_iter(given.map(|(path, _)| Id::of(path, &folder).to_string()));
        assert_eq!(names.join(" "), expected, "{source} {line}");
    }
}

#[test]
fn a_plain_python_is_the_old_one_if_the_text_is() {
    for (text, expected) in [
        ("#!/usr/bin/env pypy\nprint(1)", "python2"),
        ("#!/usr/bin/env python\n  print 1", "python2"),
        ("#!/usr/bin/python\nprint(xrange(1))", "python2"),
        ("#!/usr/bin/python\nxrange = range\nxrange(1)", "python"),
        ("#!/usr/bin/env python\nprint (1)", "python"),
        ("#!/usr/bin/env python3\nxrange(1)", "python"),
    ] {
        let problem = task("", 1).write("sol/a.py", text).read();
        let language = &solution(&problem, "a.py").program.language;
        assert_eq!(language.as_deref(), Some(expected), "{text}");
    }
}

#[test]
fn pipes_are_named_as_each_file_says_by_default() {
    for (file, grader, arguments) in [
        ("task.yaml", "stub.sh", 2),
        ("task.yaml", "grader.sh", 2),
        ("task.yaml", "other.sh", 0),
        (ORIGINAL, "stub.sh", 0),
    ] {
        let task = task("", 1);
        task.write(file, "")
            .write("check/manager.sh", "")
            .write(&format!("sol/{grader}"), "");
        if arguments == 0 || SYSTEM != System::Windows {
            assert_eq!(
                task.read().cases[0].rules.args.len(),
                arguments,
                "{file} {grader}"
            );
        }
    }
}
