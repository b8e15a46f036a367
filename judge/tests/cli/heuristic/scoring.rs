//! From the tools to a score for each seed.

use super::{ONE_PILE, contest, minimized, scores};
use crate::support::Lab;

fn interactive() -> Lab {
    let lab = minimized();
    lab.write("tools/src/bin/tester.rs", lab.read("tester.rs"));
    lab
}

#[test]
fn the_objective_is_never_guessed_and_is_given_once() {
    let lab = contest();
    lab.run(&["one.sh"])
        .exits(2)
        .says("--objective maximize or");
    assert!(!lab.path(".judge").exists());
    let ran = lab.run(&[
        "one.sh",
        "--objective",
        "minimize",
        "-t",
        "7",
        "--seeds",
        "1",
    ]);
    ran.exits(0).says("kept in tools.problem.toml");
    // A later limit is for that run alone.
    lab.run(&["one.sh", "--objective", "min", "-t", "9", "--seeds", "1"])
        .never_says("kept in");
    let problem = &lab.run(&["one.sh", "--seeds", "1"]).exits(0).json()["problems"][0];
    assert_eq!(problem["objective"], "minimize");
    assert_eq!(problem["time_limit_ms"], 7000);
    assert!(!lab.path("tools/in").exists() && !lab.path("tools/target").exists());
}

#[test]
fn each_seed_has_the_tools_score_and_the_solution_their_sum() {
    for lab in [minimized(), interactive()] {
        // Earlier outputs are no answers.
        lab.write("tools/in/0000.txt", "1\n5\n")
            .write("tools/out/0000.txt", "1\n");
        let solution = lab
            .run(&["one.sh"])
            .exits(0)
            .says("relative 100.00%")
            .solution("one.sh");
        let cases = solution["cases"].as_array().unwrap();
        assert_eq!(cases.len(), 12);
        let mut sum = 0.0;
        for case in cases {
            let input = lab.read(&format!(
                ".judge/inputs/{}.txt",
                case["input"]["hash"].as_str().unwrap()
            ));
            let stones = input
                .lines()
                .skip(1)
                .map(|line| line.parse::<f64>().unwrap());
            assert_eq!(
                case["input"]["parameters"]["heaviest"],
                stones.clone().fold(0.0, f64::max)
            );
            let score = 1.0 + stones.sum::<f64>();
            assert_eq!(case["score"], score);
            sum += score;
        }
        assert_eq!(solution["score"], sum);
    }
}

#[test]
fn seeds_go_by_their_place_in_the_list_and_on_past_its_end() {
    let lab = minimized();
    let usual = scores(&lab.run(&["one.sh", "--seeds", "4"]).solution("one.sh"));
    lab.write("tools/seeds.txt", "\u{feff}2\r\n\r\n 0 \r\n");
    let ran = lab.run(&["one.sh", "--seeds", "1-3"]);
    assert_eq!(
        scores(&ran.solution("one.sh")),
        [usual[0], usual[2], usual[3]]
    );
    assert_eq!(ran.solution("one.sh")["cases"][0]["id"], "0001");
    lab.write("tools/seeds.txt", "1\ntwo\n");
    lab.run(&["one.sh"])
        .exits(2)
        .says("seeds.txt:2")
        .says("this is no seed");
}

#[test]
fn a_failure_has_its_reason_and_no_score_whatever_the_solution_prints() {
    for lab in [minimized(), interactive()] {
        let forged = "echo 'Score = 1' >&2; echo 'Score = 1'; cat >/dev/null";
        let honest_but_loud = format!("{ONE_PILE}echo 'Score = 1' >&2");
        lab.write("forged.sh", forged)
            .write("loud.sh", honest_but_loud);
        lab.write("crash.sh", "read n; exit 3");
        let ran = lab.run(&["forged.sh", "loud.sh", "crash.sh", "one.sh", "--seeds", "2"]);
        ran.exits(1).says("there is no pile Score");
        for (id, verdicts) in [("forged.sh", "WA WA"), ("crash.sh", "RE RE")] {
            assert_eq!(ran.cases(id), verdicts);
            assert_eq!(scores(&ran.solution(id)), [None, None]);
            assert!(ran.solution(id)["score"].is_null());
        }
        assert_eq!(
            scores(&ran.solution("loud.sh")),
            scores(&ran.solution("one.sh"))
        );
    }
}

#[test]
fn a_solution_gets_the_testers_last_line_and_is_blamed_for_what_it_did_first() {
    let lab = interactive();
    lab.write(
        "reads.sh",
        format!("{ONE_PILE}read last; test $last = done"),
    );
    lab.run(&["reads.sh"]).exits(0);
    lab.write("spins.sh", "echo 7; while :; do :; done");
    lab.run(&["spins.sh", "--seeds", "1", "-t", "1"])
        .gives("spins.sh", "WA");
    lab.write("mute.sh", "cat >/dev/null");
    lab.run(&["mute.sh", "--seeds", "1", "-t", "0.3"])
        .gives("mute.sh", "TLE");
}

#[test]
fn the_limits_are_real_and_only_a_hopeless_solution_ends_early() {
    let lab = contest();
    lab.write("sleeps.sh", format!("sleep 2.8; {ONE_PILE}"));
    let ran = lab.run(&["sleeps.sh", "--objective=min", "--seeds=1"]);
    ran.gives("sleeps.sh", "TLE")
        .says("the tools state no time limit");
    let ran = lab.run(&["sleeps.sh", "-t", "0.1", "--seeds=5"]);
    assert_eq!(ran.cases("sleeps.sh"), "TLE TLE TLE SKIP SKIP");
    lab.write(
        "some.sh",
        "read n; [ $n = 10 ] || sleep 9; for _ in $(seq $n); do echo 0; done",
    );
    let ran = lab.run(&["some.sh", "-t", "0.5", "--seeds=7"]);
    assert_eq!(ran.cases("some.sh"), "AC TLE TLE AC TLE TLE AC");
    ran.says("on only 3 of 7");
}

#[test]
fn a_scorer_that_wants_other_arguments_is_a_judge_error() {
    let lab = minimized();
    lab.write(
        "tools/src/bin/vis.rs",
        r#"fn main() { eprintln!("Usage: vis <seed>"); }"#,
    );
    lab.run(&["one.sh"])
        .exits(2)
        .says("printed no line `Score = N`")
        .says("vis <seed>");
}

#[test]
fn our_own_problem_takes_its_scores_from_any_protocol_that_gives_them() {
    for (protocol, checker) in [
        ("atcoder", "echo Score = $(cat $2)"),
        ("icpc", "cat > $3/score.txt; exit 42"),
        ("testlib", "echo points $(cat $2) >&2; exit 7"),
        ("cms", "cat $3"),
    ] {
        let lab = Lab::problem(&format!(
            "objective = 'maximize'\n[checker]\nsource = 'score.sh'\nprotocol = '{protocol}'\n\
             [input]\nformat = 'x:decimal(0..1,2)'"
        ));
        lab.write("score.sh", checker).solution("echo.sh", "cat");
        lab.write("testdata/1.in", "0.25\n")
            .write("testdata/2.in", "0.50\n");
        let solution = lab.run(&[]).exits(0).solution("echo.sh");
        assert_eq!(scores(&solution), [Some(0.25), Some(0.5)], "{protocol}");
        assert_eq!(solution["score"], 0.75);
        assert_eq!(solution["cases"][0]["input"]["parameters"]["x"], 0.25);
        lab.run(&["--seeds", "1"]).exits(0).says("1 case left out");
        lab.run(&["--seeds", "3"])
            .exits(2)
            .says("there are only 2 cases");
        lab.judge(&["export", "--to", "icpc"])
            .exits(2)
            .says("heuristic");
        lab.write("score.sh", "exit 0");
        lab.run(&[]).exits(2).gives("echo.sh", "JE");
    }
    let lab = Lab::sum("objective = 'minimize'");
    lab.solution("a.sh", "cat")
        .run(&[])
        .exits(2)
        .says("no program gives scores");
}

#[test]
fn variables_reach_the_solutions_of_any_problem_and_no_tool() {
    let lab = Lab::sum("[checker]\nsource = 'c.sh'\nprotocol = 'testlib'");
    lab.write(
        "c.sh",
        "test -z \"$WORD\" && test \"$(cat $2)\" = 'a {b} /'",
    );
    lab.write("a.sh", "echo \"$WORD\"");
    lab.run(&["a.sh", "--env", "WORD=a {b} /", "--incremental"])
        .exits(0);
    lab.run(&["a.sh", "--env", "WORD=x", "--incremental"])
        .exits(1)
        .says("--env=WORD=x");
    let ran = lab.run(&["a.sh", "--sweep", "WORD=x,a {b} /"]);
    ran.gives("a.sh WORD=x", "WA")
        .gives("a.sh WORD=a {b} %2F", "AC");
}

#[test]
fn a_folder_of_inputs_is_taken_as_it_is_named_and_a_checkers_stdout_is_shown() {
    let lab = Lab::new();
    lab.write("tools/in/0000.txt", "1\n").write("a.sh", "cat");
    lab.write("vis.sh", "echo Score = 125477");
    let checker = ["--checker", "vis.sh", "--protocol", "testlib", "-v"];
    let ran = lab.run(&[&["a.sh", "--tests", "tools/in"], &checker[..]].concat());
    ran.exits(0).says("125477");
}

#[test]
fn a_tester_may_reject_with_a_reason_alone() {
    let lab = minimized();
    let tester = lab
        .read("tester.rs")
        .replace(r"{reason}\nScore = 0", "[WA] {reason}");
    lab.write("tools/src/bin/tester.rs", tester)
        .write("a.sh", "echo 7; cat >/dev/null");
    let ran = lab.run(&["a.sh", "--seeds=2"]);
    assert_eq!(ran.says("[WA] there is no pile 7").cases("a.sh"), "WA WA");
}

#[test]
fn a_tester_that_never_starts_the_solution_gives_no_verdict_on_it() {
    let lab = minimized();
    for body in [
        r#"eprintln!("Usage: tester SEED")"#,
        "panic!()",
        r#"eprintln!("Score = 5")"#,
    ] {
        lab.write("tools/src/bin/tester.rs", format!("fn main() {{ {body} }}"));
        let ran = lab.run(&["one.sh", "--seeds=2"]);
        ran.exits(2).gives("one.sh", "JE").says("never started");
    }
}

#[test]
fn a_bundle_is_scored_on_a_few_seeds_and_has_no_variables() {
    let lab = minimized();
    lab.judge(&["bundle", "greedy.sh"])
        .exits(0)
        .says("with a score of")
        .says("8 more were not run");
    lab.judge(&["bundle", "greedy.sh", "--env=BIAS=1"])
        .exits(1)
        .says("a site will not have");
    lab.judge(&["stress", "greedy.sh"]).exits(2).says("--seeds");
}
