//! What is kept of each run.

use std::process::Stdio;

use super::{ONE_PILE, compared, minimized, numbers, scores};
use crate::support::{Ran, eventually};

#[test]
fn a_runs_source_can_be_had_back_and_run_again() {
    let lab = minimized();
    let first = "\u{feff}. ./piles.sh\r\n";
    lab.write("src/a.sh", first).write("src/piles.sh", ONE_PILE);
    let before = lab
        .run(&["src/a.sh", "--seeds=2"])
        .exits(0)
        .solution("a.sh");
    lab.write("src/piles.sh", lab.read("greedy.sh"));
    let ran = lab.run(&["src/a.sh", "--seeds=2"]);
    ran.says("against #1: 2 won, 0 lost").says("too few inputs");
    assert_eq!(lab.read(".judge/runs/1/source/a.sh"), first);
    assert_eq!(lab.read(".judge/runs/1/outputs/0000.txt"), "0\n".repeat(10));
    let comparison = compared(&lab, &["2", "1"]);
    let command = comparison["pair"]["lost"][0]["command"].as_str().unwrap();
    assert!(
        command.starts_with("judge run .judge/runs/1/source/a.sh --case="),
        "{command}"
    );
    let again = lab.run(&Vec::from_iter(command.split(' ').skip(2)));
    assert!(scores(&before).contains(&scores(&again.solution("a.sh"))[0]));
}

#[test]
fn judges_at_once_get_a_number_each() {
    let lab = minimized();
    lab.run(&["one.sh", "--seeds=1"]).exits(0);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| Ran::of(&mut lab.command(&["run", "one.sh"])).exits(0).code);
        }
    });
    let comparison = compared(&lab, &[]);
    assert_eq!(numbers(&comparison), [2, 3, 4, 5]);
    assert_eq!(comparison["inputs"].as_array().unwrap().len(), 12);
}

#[test]
fn a_judge_that_is_killed_leaves_the_cases_that_it_finished() {
    let lab = minimized();
    lab.write(
        "a.sh",
        "read n; [ $n = 30 ] && sleep 8; for _ in $(seq $n); do echo 0; done",
    );
    let mut command = lab.command(&["run", "a.sh", "-j1"]);
    let mut judge = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let record = lab.path(".judge/runs/1/run.jsonl");
    let text = || std::fs::read_to_string(&record).unwrap_or_default();
    // The first build of the tools may take long.
    while !record.exists() && judge.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    eventually("two cases are recorded", || text().lines().count() >= 3);
    judge.kill().unwrap();
    judge.wait().unwrap();
    std::fs::write(&record, text() + r#"{"id":"0002","verd"#).unwrap();
    assert_eq!(compared(&lab, &[])["inputs"].as_array().unwrap().len(), 2);
}

#[test]
fn a_record_that_cannot_be_read_is_named_and_left_alone() {
    let lab = minimized();
    lab.run(&["one.sh", "--seeds=1"]).exits(0);
    lab.write(".judge/runs/2/run.jsonl", "{\"version\": 2}\n");
    lab.write(".judge/runs/3/run.jsonl", "<<<<<<< HEAD\n");
    let ran = lab.run(&["one.sh", "--seeds=1"]);
    ran.exits(0)
        .says("runs/2/run.jsonl: unknown format version 2");
    ran.says("runs/3/run.jsonl: line 1 is damaged");
    assert_eq!(numbers(&compared(&lab, &[])), [1, 4]);
}

#[test]
fn old_outputs_make_way_and_scores_and_sources_stay() {
    let lab = minimized();
    lab.write(
        "a.sh",
        format!("{ONE_PILE}head -c 400000 /dev/zero | tr '\\0' ' '"),
    );
    for _ in 0..2 {
        let mut command = lab.command(&["run", "a.sh", "--seeds=3", "-j1"]);
        Ran::of(command.env("JUDGE_OUTPUTS_SIZE", "1MiB")).exits(0);
    }
    let has = |name: &str| lab.path(".judge/runs").join(name).exists();
    assert!(!has("1/outputs") && has("1/source/a.sh"));
    assert!(has("2/outputs/0001.txt") && !has("2/outputs/0002.txt"));
    lab.judge(&["compare", "--html", "page.html"])
        .exits(0)
        .says("2 runs on 3 shared inputs");
    assert!(
        lab.read("page.html")
            .contains("this output is not kept here")
    );
}

#[test]
fn shards_share_out_the_seeds_and_merge_into_one_recorded_run() {
    let (lab, elsewhere) = (minimized(), minimized());
    let whole = lab.run(&["greedy.sh", "--seeds=5"]).solution("greedy.sh");
    for (place, shard) in [(&elsewhere, "1/2"), (&lab, "2/2")] {
        let ran = place.run(&["greedy.sh", "--seeds=5", "--label=all", "--shard", shard]);
        ran.exits(0);
        lab.write(&format!("{}.json", &shard[..1]), &ran.stdout);
    }
    for _ in 0..2 {
        let ran = lab.judge(&["merge", "1.json", "2.json", "--json", "-"]);
        let merged = ran
            .exits(0)
            .says("run #3 all")
            .says("the same scores as #1")
            .solution("greedy.sh");
        assert_eq!(
            (scores(&merged), &merged["score"]),
            (scores(&whole), &whole["score"])
        );
    }
    assert_eq!(
        lab.read(".judge/runs/3/source/greedy.sh"),
        lab.read("greedy.sh")
    );
    lab.judge(&["compare", "3", "--html", "page.html"]).exits(0);
    assert_eq!(lab.read("page.html").matches("<img").count(), 2);
    assert_eq!(numbers(&compared(&lab, &[])), [1, 3]);

    let other = lab.run(&["greedy.sh", "--seeds=5", "--shard=2/2", "--env=BIAS=9"]);
    lab.write("2.json", other.stdout);
    lab.judge(&["merge", "1.json", "2.json"])
        .exits(2)
        .says("judged on other");
}

#[test]
fn a_failure_in_any_shard_fails_the_whole_and_a_shard_may_be_empty() {
    let lab = minimized();
    lab.write(
        "a.sh",
        "read n; [ $n = 20 ] && exit 1; for _ in $(seq $n); do echo 0; done",
    );
    for index in 1..=4 {
        let ran = lab.run(&["a.sh", "--seeds=3", &format!("--shard={index}/4")]);
        lab.write(&format!("{index}.json"), ran.stdout);
    }
    let ran = lab.judge(&[
        "merge", "1.json", "2.json", "3.json", "4.json", "--json", "-",
    ]);
    assert_eq!(ran.exits(1).gives("a.sh", "RE").cases("a.sh"), "AC RE AC");
}

#[test]
fn a_runs_copy_is_built_with_its_libraries_as_they_were() {
    needs!("g++");
    let lab = minimized();
    let source = "#include <cstdio>\n#include <pile.h>\n\
                  int main() { int n; scanf(\"%d\", &n); while (n--) printf(\"%d\\n\", PILE); }";
    lab.write("a.cpp", source)
        .write("judge.toml", "[language.cpp]\ninclude = ['lib']");
    let score_of = |file, header| {
        lab.write("lib/pile.h", header);
        lab.run(&[file, "--seeds=1"]).exits(0).solution("a.cpp")["score"].clone()
    };
    let (one_pile, by_turns) = ("#define PILE 0", "#define PILE n % 2");
    let first = score_of("a.cpp", one_pile);
    assert_ne!(score_of("a.cpp", by_turns), first);
    assert_eq!(score_of(".judge/runs/1/source/a.cpp", by_turns), first);
    let command = &compared(&lab, &["2", "1"])["pair"]["lost"][0]["command"];
    assert!(
        command.as_str().unwrap().contains("runs/1/source"),
        "{command}"
    );
}
