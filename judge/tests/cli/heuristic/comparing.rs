//! `judge compare`.

use super::{compared, minimized, numbers};

#[test]
fn a_gain_is_told_from_noise_and_the_worst_seeds_are_listed() {
    let lab = minimized();
    lab.run(&["greedy.sh", "--label", "greedy"]).exits(0);
    lab.run(&["one.sh"]).says("worse than #1");
    let comparison = compared(&lab, &["greedy", "one.sh", "--by", "n"]);
    let (pair, by) = (&comparison["pair"], &comparison["by"]);
    assert_eq!(pair["change"]["conclusion"], "worse");
    assert_eq!(pair["change"]["losses"], 12);
    assert_eq!(by["name"], "N");
    assert_eq!(by["groups"][2]["least"], 30.0);
    assert_eq!(by["groups"][2]["inputs"], 4);
    let worst = pair["lost"][0]["input"].as_u64().unwrap() as usize;
    let gains = pair["gains"].as_array().unwrap();
    assert!(
        gains
            .iter()
            .all(|gain| gain.as_f64() >= gains[worst].as_f64())
    );
    assert_eq!(
        pair["lost"][0]["command"],
        format!("judge run one.sh --case={worst:04}")
    );
    assert_eq!(
        compared(&lab, &["2", "1"])["pair"]["change"]["conclusion"],
        "better"
    );
    assert_eq!(numbers(&compared(&lab, &["--objective", "max"])), [2, 1]);
    lab.judge(&["compare", "--by", "M"])
        .exits(2)
        .says("use one of N, heaviest");
    lab.judge(&["compare", "nobody"])
        .exits(2)
        .says("no run has");
}

#[test]
fn two_equal_random_solutions_are_seldom_called_different() {
    let lab = minimized();
    let random = "awk -v seed=$SEED 'NR == 1 { next } NR == 2 { srand(seed * 1000 + $1) } \
                  { print int(rand() * 2) }'";
    lab.write("random.sh", random);
    let seeds = Vec::from_iter((1..=20).map(|seed| seed.to_string())).join(",");
    lab.run(&[
        "random.sh",
        "--seeds=20",
        "--sweep",
        &format!("SEED={seeds}"),
    ])
    .exits(0);
    let conclusions = Vec::from_iter((1..20).map(|run| {
        let pair = [run, run + 1].map(|run| run.to_string());
        compared(&lab, &[&pair[0], &pair[1]])["pair"]["change"]["conclusion"].clone()
    }));
    let noise = conclusions.iter().filter(|it| *it == "noise").count();
    assert!(noise >= 16, "{conclusions:?}");
}

#[test]
fn a_failure_never_makes_a_run_the_best() {
    let lab = minimized();
    lab.write(
        "some.sh",
        "read n; [ $n = 10 ] && for _ in $(seq $n); do echo 0; done",
    );
    lab.run(&["some.sh"]).exits(1);
    lab.run(&["one.sh"]).exits(0);
    for order in ["absolute", "relative", "rank"] {
        let comparison = compared(&lab, &["--sort", order]);
        assert_eq!(numbers(&comparison), [2, 1], "{order}");
        assert_eq!(comparison["runs"][1]["failures"], 8);
    }
}

#[test]
fn a_rerun_of_one_seed_does_not_shrink_the_table_and_a_label_names_a_whole_sweep() {
    let lab = minimized();
    lab.run(&["one.sh"]).exits(0);
    lab.run(&[
        "greedy.sh",
        "--sweep",
        "BIAS=0,100000",
        "--label",
        "bias",
        "-j1",
    ])
    .exits(0);
    lab.run(&["one.sh", "--case", "0003"]).exits(0);
    lab.run(&["one.sh", "--label", "1"]).says("against #2");
    let ran = lab.judge(&["compare"]);
    ran.says("4 runs on 12 shared inputs")
        .says("1 run left out")
        .says("#2 bias BIAS=0");
    assert_eq!(numbers(&compared(&lab, &["bias"])), [2, 3]);
    assert_eq!(compared(&lab, &["4", "5"])["inputs"][0]["id"], "0003");
    lab.judge(&["compare", "1"])
        .exits(2)
        .says("use '#1' or '#5'");
}

#[test]
fn the_page_holds_pictures_and_labels_only_as_data() {
    let lab = minimized();
    lab.run(&["one.sh", "--label", "\"><script>alert(1)</script>"])
        .exits(0);
    lab.run(&["greedy.sh"]).exits(0);
    lab.judge(&["compare", "--html", "page.html", "--case", "000[12]"])
        .exits(0);
    let page = lab.read("page.html");
    assert_eq!(page.matches("src=\"data:image/svg+xml;base64,").count(), 4);
    assert!(!page.contains("<script") && !page.contains("loaded.png"));
    assert!(page.contains("gain, % by heaviest") && page.contains("relative score, % by run"));
}

#[test]
fn the_problem_says_which_way_is_better_and_no_printed_command_changes_that() {
    let lab = minimized();
    lab.run(&["one.sh", "--objective", "max"]).exits(0);
    lab.run(&["greedy.sh"]).exits(0);
    lab.write("tools.problem.toml", "objective = 'minimize'");
    let pair = &compared(&lab, &["2", "1"])["pair"];
    assert_eq!(pair["change"]["conclusion"], "worse");
    assert!(
        !pair["lost"][0]["command"]
            .as_str()
            .unwrap()
            .contains("objective")
    );
}

#[test]
fn a_run_that_ended_early_or_had_other_limits_is_not_simply_called_better() {
    let lab = minimized();
    lab.run(&["one.sh"]).exits(0);
    lab.run(&["greedy.sh", "-t", "5"])
        .says("these runs had different limits");
    let record = lab.read(".judge/runs/2/run.jsonl");
    lab.write(
        ".judge/runs/2/run.jsonl",
        String::from_iter(record.split_inclusive('\n').take(9)),
    );
    let comparison = compared(&lab, &["1", "2"]);
    assert_eq!(comparison["pair"]["change"]["conclusion"], "cut_short");
    assert!(
        comparison["notes"]
            .to_string()
            .contains("#2 ended after 8 of 12")
    );
    assert_eq!(numbers(&compared(&lab, &[])), [1]);
}
