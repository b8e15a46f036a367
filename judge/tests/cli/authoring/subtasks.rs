//! Groups with limits, and what is expected in each.

use crate::support::{Lab, Ran};

const GROUPS: &str = r#"
[input]
format = "n:1..1000"

[[group]]
name = "secret/small"
points = 20
limits = { n = "1..100" }

[[group]]
name = "secret/full"
points = 80
limits = {}
"#;

/// The answer is the input. `more` goes on after the groups.
fn olympiad(more: &str) -> Lab {
    let lab = Lab::problem(&format!("{GROUPS}{more}"));
    for (id, n) in [
        ("sample/1", 7),
        ("secret/small/1", 100),
        ("secret/full/1", 1),
        ("secret/full/2", 1000),
    ] {
        lab.case(id, format!("{n}\n"), format!("{n}\n"));
    }
    lab.solution("reference.sh", "cat\n");
    lab
}

fn wrong_if(condition: &str) -> String {
    format!("read n; if (({condition})); then echo no; else echo $n; fi\n")
}

fn scores(ran: &Ran, id: &str) -> String {
    let groups = ran.solution(id)["groups"].as_array().unwrap().clone();
    groups
        .iter()
        .map(|group| format!("{}={}", group["id"].as_str().unwrap(), group["score"]))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_case_counts_in_every_subtask_that_it_fits_and_runs_once() {
    let lab = olympiad("");
    let log = lab.path("log");
    lab.write("one.sh", wrong_if("n == 1"))
        .write("big.sh", wrong_if("n > 100"))
        .write("edge.sh", wrong_if("n == 100"))
        .write("sample.sh", wrong_if("n == 7"));
    let ran = lab.run(&["one.sh", "big.sh", "edge.sh", "sample.sh"]);
    for (id, small, full) in [
        ("one.sh", 0, 0),
        ("big.sh", 20, 0),
        ("edge.sh", 0, 0),
        ("sample.sh", 20, 80),
    ] {
        assert_eq!(
            scores(&ran, id),
            format!("sample=0.0 secret/small={small}.0 secret/full={full}.0")
        );
    }
    lab.write("logs.sh", format!("tee -a {log:?}\n"));
    lab.run(&["logs.sh", "--no-sandbox"]).exits(0);
    assert_eq!(lab.read("log").lines().count(), 4);
}

#[test]
fn a_checkers_share_counts_for_each_subtasks_own_points() {
    let lab = olympiad("[checker]\nsource = 'half.sh'\nprotocol = 'cms'\n");
    lab.write(
        "half.sh",
        "read n < $1; [ $n = 50 ] && echo 0.5 || echo 1\n",
    )
    .case("secret/loose", "50\n", "50\n");
    assert_eq!(
        scores(&lab.run(&[]), "reference.sh"),
        "sample=0.0 secret/small=10.0 secret/full=40.0"
    );
    lab.judge(&["check"]).never_says("in no group");
}

#[test]
fn a_subtask_may_have_no_folder_and_is_required_with_all_that_it_holds() {
    let lab = olympiad(
        "[[group]]\nname = 'secret/one'\npoints = 0\nlimits = { n = 1 }\n[[group]]\nname = 'secret/late'\npoints = 5\nrequires = ['secret/one']\n",
    );
    lab.case("secret/late/1", "500\n", "500\n")
        .write("one.sh", wrong_if("n == 1"));
    assert!(scores(&lab.run(&["one.sh"]), "one.sh").ends_with("secret/one=0.0 secret/late=0.0"));
    lab.write(
        "problem.toml",
        lab.read("problem.toml").replace("n = 1 }", "n = 2 }"),
    );
    lab.run(&[])
        .exits(2)
        .says("problem.toml:15")
        .says("no case lies below `secret/one` or meets its limits");
}

#[test]
fn a_case_must_meet_the_limits_of_its_folder() {
    let lab = olympiad("");
    lab.write("in", "300\n")
        .judge(&["add", ".", "secret/small/2", "--input", "in"])
        .exits(1)
        .says("it breaks the limits of secret/small");
    lab.write("in", "30\n")
        .judge(&["add", ".", "secret/full/3", "--input", "in"])
        .exits(0)
        .says("it meets the limits of secret/small");
    lab.case("secret/small/2", "300\n", "300\n");
    lab.judge(&["check"]).exits(1).says("secret/small/2 is invalid: it breaks the limits of secret/small: line 1: `n` is 300, above its upper bound 100");
    lab.run(&[]).exits(2).says("secret/small/2 is invalid");
    lab.case("secret/small/2", "3\n", "3\n")
        .case("secret/full/3", "5 \n", "5\n");
    lab.run(&[])
        .says("secret/full/3 is invalid, so nothing tells which limits it meets");
}

#[test]
fn limits_generate_and_their_unreached_bounds_are_named() {
    let lab = olympiad("");
    lab.case("secret/small/1", "99\n", "99\n");
    lab.judge(&["check"])
        .exits(0)
        .says("in secret/small, `n` never reaches its upper bound 100");
    lab.write(
        "problem.toml",
        format!("{GROUPS}[[generate]]\nname = 'secret/small/r'\ncount = 4\n"),
    );
    lab.judge(&["gen"]).exits(0);
    assert_eq!(lab.read("testdata/secret/small/r-2.in"), "100\n");
    lab.judge(&["check"]).exits(0).never_says("never reaches");
    lab.write(
        "problem.toml",
        lab.read("problem.toml").replace("1..100\"", "1..200\""),
    );
    lab.judge(&["check"])
        .exits(1)
        .says("stale: the recipe has changed");
}

#[test]
fn faulty_limits_are_errors_at_their_line() {
    for (limit, cause) in [
        ("m = 1", "`m` names nothing"),
        ("n = '1..2000'", "limits can only narrow"),
        ("n = '1..3 where n>5'", "cannot be met"),
    ] {
        let lab = Lab::sum(&GROUPS.replace("n = \"1..100\"", limit));
        lab.run(&[]).exits(2).says("problem.toml:8").says(cause);
    }
    Lab::sum(&GROUPS.replace("format =", "# "))
        .run(&[])
        .exits(2)
        .says("there is no format for these limits");
    olympiad("[[generate]]\nname = 'secret/small'\n")
        .run(&[])
        .exits(2)
        .says("would lie beside that group");
}

#[test]
fn a_search_keeps_within_a_subtask() {
    let lab = olympiad("");
    lab.write("big.sh", wrong_if("n > 100"))
        .write("mid.sh", wrong_if("n > 50 && n != 100"));
    lab.judge(&["stress", "big.sh", "--runs", "60"]).exits(1);
    lab.judge(&["stress", "big.sh", "--group", "small", "--runs", "60"])
        .exits(0)
        .says("2 stored cases")
        .says("within the limits of secret/small");
    lab.judge(&["stress", "mid.sh", "--save", "secret/small/found"])
        .exits(1);
    assert_eq!(lab.read("testdata/secret/small/found.in"), "51\n");
    lab.judge(&["stress", "big.sh", "--group", "tiny"])
        .exits(2)
        .says("there is no group `tiny`, only secret/small, secret/full");
}

#[test]
fn mutate_finds_the_holes_of_one_subtask() {
    needs!("gcc");
    let lab = olympiad("");
    // Some mutants are wrong only on 100 or less, and others only on more.
    lab.solution(
        "a.c",
        "#include <stdio.h>\nint n;\nint main() {\n    scanf(\"%d\", &n);\n    \
         printf(\"%d\\n\", n == 42 ? 42 : n == 500 ? 500 : n);\n}\n",
    );
    let ran = lab.judge(&[
        "mutate",
        "--group",
        "secret/small",
        "--save",
        "secret/small/hole",
        "--json",
    ]);
    let found = &ran.exits(1).json()["solutions"][0];
    assert_eq!(found["cases"], 2);
    assert_ne!(found["inputs"], serde_json::json!([]));
    assert!(found["inputs"].as_array().unwrap().iter().all(|input| {
        input["text"]
            .as_str()
            .unwrap()
            .trim()
            .parse::<u32>()
            .unwrap()
            <= 100
    }));
    lab.judge(&["check"]).exits(0);
}

#[test]
fn each_group_has_its_own_expectation() {
    let lab = olympiad("[expect]\n'a.sh' = { groups = { 'secret/small' = 'AC', full = 'WA' } }\n");
    let expects = |source: String| lab.solution("a.sh", source).run(&["--solution", "a.sh"]);
    expects(wrong_if("n > 100")).exits(0);
    // This case lies in the other folder.
    expects(wrong_if("n == 1"))
        .exits(1)
        .says("expected AC in secret/small");
    expects("read n; ((n <= 100)) && echo $n\n".to_owned())
        .exits(1)
        .says("expected WA in secret/full");
    expects(wrong_if("0"))
        .exits(1)
        .says("expected WA in secret/full");
    lab.judge(&["check"])
        .exits(1)
        .says("a.sh wins secret/full, expected WA in secret/full");
    lab.solution("a.sh", wrong_if("n > 100 || n == 5"))
        .write("in", "5\n");
    lab.judge(&["add", ".", "secret/full/5", "--input", "in"])
        .exits(1)
        .says("it catches a.sh (WA), which was not expected");
    olympiad("[expect]\n'a.sh' = { groups = { large = 'AC' } }\n")
        .run(&[])
        .exits(2)
        .says("problem.toml:15")
        .says("there is no group `large`");
}

#[test]
fn a_group_that_is_skipped_is_not_won() {
    let lab = olympiad("requires = ['sample']\n[expect]\n'a.sh' = { groups = { full = 'AC' } }\n");
    lab.solution("a.sh", wrong_if("n == 7"))
        .run(&[])
        .exits(1)
        .says("a score of 80 in secret/full");
}

#[test]
fn a_partial_solution_must_win_some_points_and_not_all() {
    let lab = olympiad("");
    for (condition, code) in [("n > 100", 0), ("0", 1), ("1", 1)] {
        lab.solution("partially_accepted/a.sh", wrong_if(condition))
            .run(&[])
            .exits(code);
    }
    lab.run(&[]).says("expected a partial score");
}

#[test]
fn check_points_out_subtasks_that_are_alike_and_wins_that_nobody_stated() {
    let lab = olympiad("");
    lab.judge(&["check"])
        .exits(0)
        .says("no solution tells secret/small from secret/full");
    lab.solution("wrong_answer/a.sh", wrong_if("n > 100"));
    lab.judge(&["check"])
        .exits(0)
        .never_says("no solution tells")
        .says("wrong_answer/a.sh wins secret/small");
    lab.write(
        "problem.toml",
        format!("{GROUPS}[expect]\n'wrong_answer/a.sh' = {{ groups = {{ small = 'AC' }} }}\n"),
    );
    lab.judge(&["check"]).exits(0).never_says("wins");
    lab.solution("wrong_answer/a.sh", "cat\n")
        .run(&[])
        .exits(1)
        .says("expected WA");
}

#[test]
fn tables_show_groups_in_their_declared_order() {
    olympiad("").run(&[]).says("group sample small full total");
    let lab = olympiad("");
    lab.write("problem.toml", GROUPS.replace("limits", "# limits"));
    lab.run(&[]).says("group sample small full total");
}

#[test]
fn check_says_what_a_group_holds_and_asks_its_validator_about_that() {
    let lab = olympiad("");
    lab.judge(&["check"])
        .says("secret/small holds 2 cases, 1 of them from other folders: secret/full/1");
    lab.write(
        "even.sh",
        "read n; [ -z $1 ] || ((n % 2 == 0)) && exit 42\n",
    );
    lab.write(
        "problem.toml",
        GROUPS
            .replace("points = 20", "points = 20\nvalidator_args = 'even'")
            .replace("[input]", "[input]\nvalidator = 'even.sh'"),
    );
    lab.judge(&["check"]).exits(1).says(
        "secret/full/1 meets the limits of secret/small and counts there, but is invalid for it",
    );
}

#[test]
fn a_search_in_a_group_without_limits_uses_its_generator_and_its_cases() {
    let lab = olympiad(
        "[[group]]\nname = 'secret/even'\n[[generate]]\nname = 'secret/even/r'\ncommand = 'even.sh'\n",
    );
    lab.write("even.sh", "echo $(($1 % 400 * 2 + 2))\n")
        .write("odd.sh", wrong_if("n % 2"));
    lab.judge(&[
        "stress",
        "odd.sh",
        "--save",
        "secret/even/found",
        "--runs",
        "30",
    ])
    .exits(0)
    .says("secret/even has no `limits`");
    lab.write(
        "problem.toml",
        lab.read("problem.toml").replace("n = \"1..100\"", "m = 1"),
    );
    lab.run(&[]).exits(2).never_says("there are no cases");
}
