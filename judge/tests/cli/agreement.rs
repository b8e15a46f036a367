//! `run`, `stress`, `check` and `add` give the same output the same verdict.
//!
//! Every input is `2 3`, and every answer is 5. So `stress` is given one run: there is no second
//! input for it to find.

use std::fs;

use crate::support::Lab;

const FORMAT: &str = "[input]\nformat = 'a:2 b:3'\n";
const GROUP: &str = "[[group]]\nname = 'secret'\npoints = 100\n";
const ICPC_CHECKER: &str = "[checker]\nsource = 'tool.sh'\n";

/// Accepts 5, gives `half` half the score, and fails on `boom`.
const ICPC: &str = r#"read said; case $said in
    5) exit 42;; half) echo 0.5 > "$3/score_multiplier.txt"; exit 42;; boom) exit 1;; *) exit 43;; esac"#;
const ICPC_POINTS: &str = r#"read said; case $said in
    5) echo 1 > "$3/score.txt";; half) echo 0.5 > "$3/score.txt";; more) echo 999 > "$3/score.txt";;
    *) exit 43;; esac; exit 42"#;
const TESTLIB: &str = r#"read said < "$2"; case $said in
    5) exit 0;; half) echo points 0.5 >&2; exit 7;; boom) exit 3;; *) exit 1;; esac"#;
const CMS: &str = r#"read said < "$3"; case $said in 5) echo 1;; half) echo 0.5;; boom) echo x;; *) echo 0;; esac"#;

/// What a solution prints, the verdict that it gets, and whether it scores less than the reference.
type Row = (&'static str, &'static str, bool);

const PASS_FAIL: &[Row] = &[
    ("5", "AC", false),
    ("6", "WA", false),
    ("half", "WA", false),
    ("boom", "JE", false),
];

/// A problem of some layout and protocol, and which commands apply to it.
struct Setup {
    lab: Lab,
    /// Where its right solutions lie.
    solutions: &'static str,
    /// Where tests of its checker lie, unless a single output cannot be checked.
    checker_tests: Option<&'static str>,
    /// `judge add` can store cases in it.
    takes_cases: bool,
}

fn native(manifest: &[&str], tool: &str) -> Setup {
    let lab = Lab::problem(&[manifest, &[FORMAT]].concat().concat());
    lab.write("tool.sh", tool).case("secret/1", "2 3\n", "5\n");
    lab.solution("reference.sh", "echo 5");
    Setup {
        lab,
        solutions: "solutions",
        checker_tests: Some("testdata"),
        takes_cases: true,
    }
}

fn icpc(config: &str, tool: Option<&str>) -> Setup {
    let lab = Lab::new();
    lab.write("problem.yaml", config).write(".timelimit", "10");
    lab.write("data/secret/1.in", "2 3\n")
        .write("data/secret/1.ans", "5\n");
    lab.write("submissions/accepted/a.sh", "echo 5");
    if let Some(tool) = tool {
        lab.write("output_validator/tool.sh", tool);
    }
    Setup {
        lab,
        solutions: "submissions/accepted",
        checker_tests: Some("data"),
        takes_cases: false,
    }
}

fn polygon() -> Setup {
    let lab = Lab::new();
    let source = |path: &str| format!("<source path='{path}'/>");
    let xml = format!(
        "<problem><judging><testset name='tests'><time-limit>9000</time-limit>\
         <memory-limit>268435456</memory-limit><test-count>1</test-count>\
         <input-path-pattern>tests/%d</input-path-pattern>\
         <answer-path-pattern>tests/%d.a</answer-path-pattern></testset></judging>\
         <assets><checker>{}</checker><solutions><solution tag='main'>{}</solution>\
         <solution tag='accepted'>{}</solution></solutions></assets></problem>",
        source("tool.sh"),
        source("main.sh"),
        source("solutions/mine.sh")
    );
    lab.write("problem.xml", xml)
        .write("tool.sh", TESTLIB)
        .write("main.sh", "echo 5")
        .write("tests/1", "2 3\n");
    Setup {
        lab,
        solutions: "solutions",
        checker_tests: None,
        takes_cases: false,
    }
}

impl Setup {
    fn without_checker_tests(self) -> Self {
        Self {
            checker_tests: None,
            ..self
        }
    }

    #[track_caller]
    fn agrees_on(&self, rows: &[Row]) {
        for (output, verdict, scores_less) in rows {
            let mine = format!("{}/mine.sh", self.solutions);
            self.lab.write(&mine, format!("printf '{output}\\n'"));
            let code = match *verdict {
                "AC" => 0,
                "WA" => 1,
                _ => 2,
            };
            let run = self.lab.run(&[&mine]);
            let id = mine.split_once('/').unwrap().1;
            run.exits(code.max((*scores_less).into()))
                .gives(id, verdict);

            let stress = self
                .lab
                .judge(&["stress", &mine, "--runs=2", "--format=a:2 b:3"]);
            match (*verdict, scores_less) {
                ("AC", false) => stress.exits(0),
                ("AC", true) => stress.exits(1).says("gets AC with a score of"),
                ("WA", _) => stress.exits(1).says("mine.sh gets WA"),
                _ => stress.exits(2).says("could not be judged"),
            };
            self.check_agrees(id, output, verdict, *scores_less);
            if self.takes_cases {
                self.add_agrees(output, verdict, code, *scores_less);
            }
        }
    }

    #[track_caller]
    fn check_agrees(&self, id: &str, output: &str, verdict: &str, scores_less: bool) {
        if let Some(folder) = self.checker_tests {
            for (extension, text) in [("in", "2 3"), ("ans", "5"), ("out", output)] {
                self.lab.write(
                    &format!("{folder}/valid_output/1.{extension}"),
                    format!("{text}\n"),
                );
            }
        }
        let audit = self.lab.judge(&["check", "--json"]).json();
        let findings = audit["problems"][0]["findings"].as_array().unwrap();
        let verdict_on = |subject: &str| {
            let shown = findings
                .iter()
                .find(|finding| finding["subject"] == subject && finding["case"].is_object());
            shown.map_or("AC", |finding| finding["case"]["verdict"].as_str().unwrap())
        };
        assert_eq!(verdict_on(id), verdict, "{output}: {audit:#}");
        if self.checker_tests.is_some() {
            assert_eq!(verdict_on("valid_output/1"), verdict, "{output}: {audit:#}");
        }
        let mut unexpected = findings.iter().filter(|finding| finding["subject"] == id);
        let is_unexpected = unexpected.any(|finding| finding["code"] == "solution-unexpected");
        let fails = verdict == "WA" || scores_less;
        assert_eq!(is_unexpected, fails, "{output}: {audit:#}");
    }

    /// Gives `add` the output as that of a solution which the new case may catch, and as the answer.
    #[track_caller]
    fn add_agrees(&self, output: &str, verdict: &str, code: i32, scores_less: bool) {
        let lab = &self.lab;
        lab.write("input", "2 3\n")
            .write("given", format!("{output}\n"));
        let add = |flags: &[&str]| {
            let ran = lab.judge(&[&["add", ".", "secret/new", "--input=input"], flags].concat());
            for extension in ["in", "ans"] {
                let _ = fs::remove_file(lab.path(&format!("testdata/secret/new.{extension}")));
            }
            ran
        };
        let code = code.max(scores_less.into());
        add(&[]).exits(code).says(match verdict {
            "AC" if scores_less => "it catches mine.sh (a score of",
            "AC" => "2 solutions passed",
            "WA" => "it catches mine.sh (WA)",
            _ => "mine.sh could not be judged",
        });
        if self.checker_tests.is_some() {
            let given = add(&["--answer=given"]);
            // An answer that no checker reads cannot cost anyone points.
            let scores_less =
                scores_less && !lab.read("problem.toml").contains("needs_answer = false");
            assert_eq!(
                given.exits(code).has("nothing was stored"),
                verdict != "AC" || scores_less,
                "{output}"
            );
        }
    }
}

#[test]
fn on_built_in_comparisons() {
    let exact = native(&["[checker]\nkind = 'exact'\n"], "");
    exact.agrees_on(&[
        ("5", "AC", false),
        ("5\r", "AC", false),
        (" 5", "WA", false),
    ]);
    native(&[], "").agrees_on(&[(" 5", "AC", false), ("5.0", "WA", false)]);
    let tolerant = native(&["[checker]\ntolerance = 0.01\n"], "");
    tolerant.agrees_on(&[("5.01", "AC", false), ("5.1", "WA", false)]);
}

#[test]
fn on_checkers_of_each_protocol() {
    for (protocol, tool) in [("icpc", ICPC), ("testlib", TESTLIB), ("cms", CMS)] {
        native(&[ICPC_CHECKER, &format!("protocol = '{protocol}'\n")], tool).agrees_on(PASS_FAIL);
    }
    native(&[ICPC_CHECKER], ICPC_POINTS).agrees_on(&PASS_FAIL[..3]);
    native(&[ICPC_CHECKER, "needs_answer = false\n"], ICPC).agrees_on(PASS_FAIL);
}

#[test]
fn on_partial_scores_in_groups() {
    let rows = [("5", "AC", false), ("half", "AC", true), ("6", "WA", false)];
    native(&[ICPC_CHECKER, GROUP], ICPC).agrees_on(&rows);
    native(&[ICPC_CHECKER, "needs_answer = false\n", GROUP], ICPC).agrees_on(&rows);
}

#[test]
fn on_dialogues_and_second_passes() {
    let interactor = "[interactor]\nsource = 'tool.sh'\n";
    native(&[interactor], ICPC)
        .without_checker_tests()
        .agrees_on(PASS_FAIL);
    let scored = native(&[interactor, GROUP], ICPC).without_checker_tests();
    scored.agrees_on(&[("half", "AC", true)]);

    let twice = r#"[ -e "$3/seen" ] || { touch "$3/seen"; cp "$1" "$3/nextpass.in"; exit 42; }"#;
    let two_passes = native(&["passes = 2\n", ICPC_CHECKER], &format!("{twice}\n{ICPC}"));
    two_passes.without_checker_tests().agrees_on(PASS_FAIL);
}

#[test]
fn on_packages() {
    let tolerant = icpc("validator_flags: float_tolerance 0.01", None);
    tolerant.agrees_on(&[("5.01", "AC", false), ("5.1", "WA", false)]);
    // These two formats ignore a score in a problem that has none.
    let unscored = [
        ("half", "AC", false),
        ("6", "WA", false),
        ("boom", "JE", false),
    ];
    icpc("validation: custom", Some(ICPC)).agrees_on(&unscored);
    polygon().agrees_on(&unscored);
    let scored = icpc("problem_format_version: 2025-09\ntype: scoring", Some(ICPC));
    scored.agrees_on(&[("5", "AC", false), ("half", "AC", true), ("6", "WA", false)]);
}

#[test]
fn a_reference_may_earn_part_of_a_groups_points() {
    let Setup { lab, .. } = native(
        &[ICPC_CHECKER, GROUP, "[[generate]]\nname = 'secret/made'\n"],
        ICPC,
    );
    lab.solution("reference.sh", "echo half")
        .write("same.sh", "echo half")
        .write("input", "2 3\n");
    lab.judge(&["gen"]).exits(0);
    lab.judge(&["add", ".", "secret/2", "--input=input"])
        .exits(0);
    lab.judge(&["stress", "same.sh", "--runs=2"]).exits(0);
    lab.run(&[]).exits(0);
}

#[test]
fn where_less_is_better_stress_looks_for_a_higher_score() {
    let config = "type: scoring\nvalidation: custom score\ngrading: {objective: min}";
    let Setup { lab, .. } = icpc(config, Some(ICPC_POINTS));
    for (output, code) in [("half", 0), ("more", 1)] {
        lab.write("mine.sh", format!("echo {output}"));
        lab.judge(&["stress", "mine.sh", "--runs=2", "--format=a:2 b:3"])
            .exits(code);
    }
}

#[test]
fn cases_named_by_their_folder_keep_their_own_rules() {
    let Setup { lab, .. } = icpc("", None);
    lab.write("data/sample/1.in", "2 3\n")
        .write("data/sample/1.ans", "5\n");
    lab.write(
        "data/secret/testdata.yaml",
        "output_validator_flags: float_tolerance 0.1",
    );
    lab.write("mine.sh", "echo 5.01");
    assert_eq!(lab.run(&["mine.sh"]).cases("mine.sh"), "WA AC");
    assert_eq!(
        lab.run(&["mine.sh", "--tests=data"]).cases("mine.sh"),
        "WA AC"
    );
    assert!(
        lab.program("cp")
            .args(["-r", "data", "copy"])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(
        lab.run(&["mine.sh", "--tests=copy"]).cases("mine.sh"),
        "WA AC"
    );
}

#[test]
fn flags_are_held_to_the_same_rules_as_problem_toml() {
    let Setup { lab, .. } = native(&["input_file = 'in.txt'\n"], ICPC);
    for command in [&["run"][..], &["stress", "solutions/reference.sh"]] {
        let ran = lab.judge(&[command, &["--interactor=tool.sh"]].concat());
        ran.exits(2)
            .says("an interactive problem has no input or output file");
    }
    lab.write("problem.toml", "[interactor]\nsource = 'unwritten.cpp'\n");
    lab.run(&[]).exits(2).says("`unwritten.cpp` does not exist");
    lab.run(&["--interactor=tool.sh"])
        .exits(0)
        .gives("reference.sh", "AC");
}

/// The checker scores the output as a share of the answer. The reference prints 10, `half.sh` 5.
fn relative_scores() -> Lab {
    let lab = Lab::problem(&format!("{FORMAT}{GROUP}{ICPC_CHECKER}protocol = 'cms'\n"));
    lab.write(
        "tool.sh",
        "read a < $2; read o < $3; [ $o -lt $a ] && echo 0.$((10 * o / a)) || echo 1\n",
    )
    .case("secret/1", "2 3\n", "10\n")
    .solution("reference.sh", "echo 10\n")
    .solution("half.sh", "echo 5\n");
    lab
}

#[test]
fn add_weighs_the_score_of_a_given_answer_and_of_each_solution() {
    let lab = relative_scores();
    let add = |name, answer| {
        lab.write("answer", answer);
        lab.judge(&[
            "add",
            ".",
            name,
            "--input",
            "testdata/secret/1.in",
            "--answer",
            "answer",
        ])
    };
    add("secret/worse", "5")
        .exits(1)
        .says("scores 50 against its 100")
        .says("nothing was stored");
    add("secret/same", "10")
        .exits(1)
        .says("it catches half.sh (a score of 50");
    add("secret/better", "20")
        .exits(1)
        .says("it catches reference.sh (a score of 50");
}

#[test]
fn lost_points_show_on_cases_that_are_in_no_group() {
    let lab = relative_scores();
    lab.run(&["--tests", "testdata", "--solution", "half.sh"])
        .says("only a partial score on secret/1");
    lab.run(&["--tests", "testdata", "--solution", "reference.sh"])
        .never_says("partial");
}

#[test]
fn without_a_reference_the_points_of_any_group_are_a_full_score() {
    let small = "[[group]]\nname = 'small'\npoints = 30\n";
    let lab = Lab::problem(&format!(
        "{FORMAT}{GROUP}{small}{ICPC_CHECKER}needs_answer = false\n"
    ));
    lab.write("tool.sh", "cat > $3/score.txt; exit 42\n");
    for (points, code) in [(30, 0), (20, 1)] {
        lab.write("a.sh", format!("echo {points}\n"));
        lab.judge(&["stress", "a.sh", "--runs=2"]).exits(code);
    }
}

#[test]
fn a_checker_behind_an_interactor_gets_answers_from_add() {
    let tools = "[interactor]\nsource = 'talk.sh'\nprotocol = 'testlib'\n[checker]\nsource = 'tool.sh'\nprotocol = 'testlib'\nneeds_answer = true\n";
    let lab = Lab::problem(tools);
    lab.write("talk.sh", "cat $1; read said; echo $said > $2\n")
        .write("tool.sh", "cmp -s $2 $3\n")
        .write("input", "2 3\n");
    lab.solution("reference.sh", crate::support::SUM_SH);
    lab.judge(&["add", ".", "1", "--input", "input"]).exits(0);
    assert_eq!(lab.read("testdata/1.ans"), "5\n");
}
