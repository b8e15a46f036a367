//! ICPC packages: their cases, the default comparison, and limits.

use std::os::unix::fs::symlink;

use super::{CURRENT, RIGHT, WRONG, except, package, untimed_package};
use crate::support::Ran;

const ACCEPTED: &str = "accepted/right.sh";

fn time_limit_ms(ran: &Ran) -> u64 {
    ran.json()["problems"][0]["time_limit_ms"].as_u64().unwrap()
}

#[test]
fn the_default_comparison_obeys_its_flags() {
    let lab = package(CURRENT, &[]);
    let table = [
        ("", "Yes 1\n", "  yES\t\r\n1", "AC"),
        ("", "é\n", "É\n", "WA"),
        ("", "1\n", "1.0\n", "WA"),
        ("", "1\n", "1 1\n", "WA"),
        ("", "1\n", "\u{feff}1\n", "WA"),
        ("case_sensitive", "Yes\n", "yes\n", "WA"),
        ("space_change_sensitive", "a b\n", "A b\n", "AC"),
        ("space_change_sensitive", "a b\n", "a  b\n", "WA"),
        ("space_change_sensitive", "a b\n", "a b", "WA"),
        ("float_absolute_tolerance, 0.5", "100\n", "1.005e2\n", "AC"),
        ("float_absolute_tolerance, 0.5", "100\n", "101\n", "WA"),
        ("float_relative_tolerance, 0.1", "100\n", "109\n", "AC"),
        ("float_relative_tolerance, 0.1", "0\n", "0.01\n", "WA"),
        (
            "float_tolerance, 1e-1",
            "0 100 word\n",
            "0.01 109 WORD\n",
            "AC",
        ),
        ("float_tolerance, 0", "1\n", "1.0\n", "AC"),
        ("float_tolerance, 1", "1\n", "nan\n", "WA"),
    ];
    for (index, (flags, answer, output, _)) in table.iter().enumerate() {
        let name = format!("data/secret/{index:02}");
        lab.write(&format!("{name}.in"), output)
            .write(&format!("{name}.ans"), answer)
            .write(
                &format!("{name}.yaml"),
                format!("output_validator_args: [{flags}]"),
            );
    }
    let ran = lab.submission(ACCEPTED, RIGHT).run(&["--all"]);
    assert_eq!(ran.cases(ACCEPTED), table.map(|row| row.3).join(" "));
}

#[test]
fn a_case_may_bring_arguments_and_files() {
    let lab = package(CURRENT, &["secret/1", "secret/2"]);
    lab.write("data/secret/test_group.yaml", "args: [group.txt]")
        .write("data/secret/1.files/group.txt", "1")
        .write("data/secret/2.yaml", "args: [own file.txt]")
        .write("data/secret/2.files/own file.txt", "2");
    lab.submission(ACCEPTED, "cat \"$1\"").run(&[]).exits(0);
}

#[test]
fn linked_cases_count_in_each_group_under_its_own_flags() {
    let lab = package("", &["secret/a/1"]);
    for (group, flags) in [
        ("a", "float_tolerance 1"),
        ("b", "float_tolerance 1"),
        ("c", ""),
    ] {
        let settings = format!("output_validator_flags: {flags}");
        lab.write(&format!("data/secret/{group}/testdata.yaml"), settings);
    }
    for link in ["b/1.in", "b/1.ans", "c/1.in", "c/1.ans"] {
        symlink(
            format!("../a/{}", &link[2..]),
            lab.path("data/secret").join(link),
        )
        .unwrap();
    }
    assert_eq!(
        lab.submission(ACCEPTED, "echo 1.5")
            .run(&[])
            .cases(ACCEPTED),
        "AC AC WA"
    );
}

#[test]
fn stated_limits_hold_unless_a_flag_overrides_them() {
    let lab = package("limits: {time_limit: 6, memory: 300}", &["secret/1"]);
    let ran = lab.submission(ACCEPTED, RIGHT).run(&[]);
    assert_eq!(time_limit_ms(ran.says("differing time limits")), 6000);
    assert_eq!(ran.json()["problems"][0]["memory_limit_kib"], 300 * 1024);
    assert_eq!(time_limit_ms(&lab.run(&["-t", "9"])), 9000);
}

#[test]
fn an_inferred_limit_follows_from_the_slowest_run_that_counts() {
    let work = "for ((i = 0; i < 20000; i++)); do :; done";
    let slow = except(&[("2", &format!("{work}; {WRONG}"))]);
    let current = |limits| format!("{CURRENT}limits: {limits}");
    for (config, factor, step, counted) in [
        (
            "limits: {time_multiplier: 9000}".to_owned(),
            9000.0,
            1000.0,
            1,
        ),
        (
            current("{time_resolution: 0.5, time_multipliers: {ac_to_time_limit: 90}}"),
            90.0,
            500.0,
            2,
        ),
    ] {
        let lab = untimed_package(&config, &["secret/1", "secret/2"]);
        lab.submission(ACCEPTED, RIGHT)
            .submission("wrong_answer/slow.sh", &slow);
        let ran = lab.run(&[]);
        let slowest = [ACCEPTED, "wrong_answer/slow.sh"][..counted]
            .iter()
            .flat_map(|id| ran.solution(id)["cases"].as_array().unwrap().clone())
            .map(|case| case["cpu_ms"].as_f64().unwrap())
            .fold(0.0, f64::max);
        let limit = time_limit_ms(ran.says("(inferred)")) as f64;
        let needed = slowest * factor;
        assert_eq!(limit % step, 0.0, "{config}");
        assert!(
            (needed - 1.0..=needed + step + 1.0).contains(&limit),
            "{config}: {limit}"
        );
    }
}

#[test]
fn inference_needs_a_right_submission_even_for_ones_own_file() {
    let lab = untimed_package(CURRENT, &["secret/1"]);
    lab.write("mine.sh", RIGHT)
        .run(&["mine.sh"])
        .exits(2)
        .says("no right solution ran");
    let ran = lab.submission(ACCEPTED, RIGHT).run(&["mine.sh"]);
    ran.exits(0).gives("mine.sh", "AC").never_says(ACCEPTED);
    lab.run(&["--shard", "1/2"])
        .exits(2)
        .says("shards cannot agree");
    lab.submission("submissions.yaml", "accepted: {use_for_time_limit: false}");
    lab.run(&["mine.sh"]).exits(2).says("no right solution ran");
}
