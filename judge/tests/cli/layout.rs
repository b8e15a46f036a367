//! Finding problems, what is expected of solutions, and where a solution stops.

use serde_json::Value;

use crate::support::{Lab, Ran, SUM_SH};

/// Does what its input says.
const OBEYS: &str = "read order; case $order in WA) echo no;; RE) exit 1;; TLE) while :; do :; done;; *) echo ok;; esac";

/// A problem whose cases give an obedient solution these verdicts.
fn ordered(manifest: &str, verdicts: &str) -> Lab {
    let lab = Lab::problem(&format!("time_limit = 0.1\n{manifest}"));
    for (id, verdict) in (1..).zip(verdicts.split(' ')) {
        lab.case(&format!("{id}"), verdict, "ok\n");
    }
    lab
}

/// One problem keeps its files beside `problems/`, and the other in its own folder.
fn repository() -> Lab {
    let lab = Lab::new();
    lab.write("problems/round/a/problem.toml", "")
        .case("round/a/1", "1 2\n", "3\n")
        .solution("round/a/x.sh", SUM_SH);
    lab.write("problems/b/problem.toml", "")
        .write("problems/b/testdata/1.in", "2 2\n")
        .write("problems/b/testdata/1.out", "4\n");
    lab.write("problems/b/solutions/y.sh", SUM_SH)
        .write("docs/notes.md", "");
    lab
}

fn ids(list: &Value) -> Vec<String> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item["id"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_current_folder_decides_which_problems_are_judged() {
    let lab = repository();
    for (folder, wanted) in [
        ("docs", &["b", "round/a"][..]),
        ("solutions/round/a", &["round/a"]),
    ] {
        let ran = Ran::of(
            lab.command(&["run", "--json", "-"])
                .current_dir(lab.path(folder)),
        );
        assert_eq!(
            ids(&ran.exits(0).json()["problems"]),
            wanted,
            "from {folder}"
        );
    }
}

#[test]
fn the_log_explains_what_was_chosen() {
    let lab = Lab::new();
    lab.write("a.sh", SUM_SH).write("a.in", "1 2\n");
    Ran::of(lab.command(&["run"]).env("JUDGE_LOG", "debug"))
        .exits(0)
        .says("a.sh has no problem, and is judged on the cases around it")
        .says("a.in is used: it is named after the source");
}

#[test]
fn any_source_is_judged_with_p_and_clashing_names_keep_their_paths() {
    let lab = repository();
    lab.write("mine.sh", SUM_SH)
        .write("x/a.sh", SUM_SH)
        .write("y/a.sh", "echo 0");
    let ran = lab.run(&["mine.sh", "x/a.sh", "y/a.sh", "-p", "round/a"]);
    assert_eq!(
        ids(&ran.exits(1).json()["problems"][0]["solutions"]),
        ["mine.sh", "x/a.sh", "y/a.sh"]
    );
    ran.says("rerun: judge run y/a.sh -p round/a --case 1");
}

#[test]
fn all_faults_are_listed_in_one_pass_and_sound_problems_still_judged() {
    let lab = repository();
    lab.write(
        "problems/typo/problem.toml",
        "name = 'x'\ntimelimit = 2\nmemory_limit = 'lots'\n",
    );
    lab.write("problems/unpaired/problem.toml", "")
        .write("testdata/unpaired/1.in", "")
        .write("testdata/unpaired/2.ans", "");
    lab.write("problems/both/problem.toml", "")
        .write("problems/both/testdata/1.in", "")
        .case("both/1", "", "");
    lab.write("problems/outer/problem.toml", "")
        .write("problems/outer/inner/problem.toml", "");
    let ran = lab.run(&[]);
    ran.exits(2).gives("x.sh", "AC").gives("y.sh", "AC");
    ran.says("unknown key `timelimit`")
        .says("problems/typo/problem.toml:2:1")
        .says("did you mean `time_limit`?")
        .says("memory_limit = 'lots'");
    ran.says("unpaired/1.in: this input has no answer")
        .says("unpaired/2.ans: this answer has no input");
    ran.says("this problem also has testdata/both")
        .says("lies inside the problem problems/outer");
    assert_eq!(
        (
            ran.json()["errors"].as_array().unwrap().len(),
            &ran.json()["ok"]
        ),
        (6, &false.into())
    );
}

#[test]
fn faulty_keys_and_keys_that_name_nothing_are_refused() {
    for (manifest, complaint) in [
        ("version = 2", "unknown format version 2"),
        (
            "[checker]\nsource = 'gone.cpp'",
            "`gone.cpp` does not exist",
        ),
        ("reference = 'gone.sh'", "there is no solution `gone.sh`"),
        ("[expect]\n'a.sh' = 'WRONG'", "unknown verdict `WRONG`"),
    ] {
        Lab::sum(manifest)
            .solution("a.sh", SUM_SH)
            .run(&[])
            .exits(2)
            .says(complaint);
    }
}

#[test]
fn samples_run_first_and_then_cases_in_natural_order() {
    let lab = Lab::problem("");
    for id in ["10", "a/1", "sample/2", "2", "sample/10"] {
        lab.case(id, "", "");
    }
    assert_eq!(
        ids(&lab.solution("a.sh", "").run(&[]).solution("a.sh")["cases"]),
        ["sample/2", "sample/10", "2", "10", "a/1"]
    );
}

#[test]
fn folders_and_the_longest_pattern_say_what_is_expected() {
    let expect = "[expect]\n'*_any.sh' = ['AC', 'WA', 'RE']\n'strict_any.sh' = 'AC'\n'table.sh' = { permitted = ['AC', 'WA', 'RE'], required = ['RE'] }\n'broken.sh' = 'CE'";
    let lab = ordered(expect, "AC WA RE");
    let table = [
        ("plain.sh", false, "AC WA RE"),
        ("wrong_answer/a.sh", true, "AC WA SKIP"),
        ("run_time_error/a.sh", false, "AC WA SKIP"),
        ("rejected/a.sh", true, "AC WA SKIP"),
        ("loose_any.sh", true, "AC WA RE"),
        ("strict_any.sh", false, "AC WA RE"),
        ("table.sh", true, "AC WA RE"),
    ];
    for (id, ..) in table {
        lab.solution(id, OBEYS);
    }
    let ran = lab
        .solution("wrong_answer/right.sh", "echo ok")
        .solution("broken.sh", "if")
        .run(&[]);
    for (id, as_expected, cases) in table.into_iter().chain([
        ("wrong_answer/right.sh", false, "AC AC AC"),
        ("broken.sh", true, "SKIP SKIP SKIP"),
    ]) {
        assert_eq!(
            (
                ran.solution(id)["as_expected"].as_bool(),
                ran.cases(id).as_str()
            ),
            (Some(as_expected), cases),
            "{id}"
        );
    }
    lab.run(&["--no-expect"]).exits(0);
    lab.run(&["--solution", "wrong_answer", "--case", "1"])
        .exits(0);
}

#[test]
fn three_timeouts_stop_a_solution_unless_all_must_run() {
    let lab = ordered("", "TLE AC TLE TLE AC");
    assert_eq!(
        lab.solution("a.sh", OBEYS).run(&[]).cases("a.sh"),
        "TLE AC TLE TLE SKIP"
    );
    assert_eq!(lab.run(&["--all"]).cases("a.sh"), "TLE AC TLE TLE AC");
}

#[test]
fn fail_fast_ends_at_the_first_surprise_in_order() {
    let lab = ordered("", "AC WA WA");
    // The pause only makes it likely that later solutions finish first.
    let ran = lab
        .solution("1.sh", "sleep 0.2; echo ok")
        .solution("2.sh", OBEYS)
        .solution("3.sh", "echo no")
        .run(&["--fail-fast", "-j", "4"]);
    assert_eq!(
        ["1.sh", "2.sh", "3.sh"].map(|id| ran.exits(1).cases(id)),
        ["AC AC AC", "AC WA SKIP", "SKIP SKIP SKIP"]
    );
    assert_eq!(ran.json()["complete"], false);
}

#[test]
fn results_are_the_same_for_every_job_count() {
    let mut state = 1u64;
    let mut random = |below: u64| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) % below
    };
    // Every other round has groups. The pauses shuffle the order in which runs end.
    for round in 0..6 {
        let groups = "[[group]]\nname = 'g0'\npoints = 1\n[[group]]\nname = 'g1'\npoints = 2\nrequires = ['g0']\n[[group]]\nname = 'g2'\npoints = 4";
        let lab = Lab::problem(if round % 2 == 0 { "" } else { groups });
        for case in 0..12 {
            let order = ["WA", "RE"].get(random(9) as usize).unwrap_or(&"AC");
            lab.case(
                &format!("g{}/{case}", case % 3),
                format!("0.0{}\n{order}\n", random(3)),
                "ok\n",
            );
        }
        for id in [
            "a.sh",
            "wrong_answer/a.sh",
            "run_time_error/a.sh",
            "rejected/a.sh",
        ] {
            lab.solution(id, format!("read pause; sleep $pause; {OBEYS}"));
        }
        let results = ["1", "2", "7"].map(|jobs| {
            let ran = lab.run(&["-j", jobs]);
            let is_figure = |line: &&str| {
                ["_ms\"", "memory_kib"]
                    .iter()
                    .any(|name| line.contains(name))
            };
            ran.stdout
                .lines()
                .filter(|line| !is_figure(line))
                .collect::<Vec<_>>()
                .join("\n")
        });
        assert!(results[0].contains("\"verdict\""));
        assert_eq!(
            [&results[0]; 2],
            [&results[1], &results[2]],
            "round {round}"
        );
    }
}

#[test]
fn an_underscore_hides_a_shared_module_but_not_a_submission() {
    let lab = Lab::sum("");
    lab.solution("a.sh", SUM_SH)
        .solution("_lib.sh", "")
        .write("entries/_joe.sh", SUM_SH);
    lab.run(&[]).exits(0).never_says("_lib.sh");
    lab.run(&["entries", "-p", "."]).gives("_joe.sh", "AC");
}
