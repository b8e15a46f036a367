//! `--incremental`.

use crate::limits::c;
use crate::support::{Lab, SUM_SH};

fn reused(lab: &Lab, id: &str, flags: &[&str]) -> Vec<bool> {
    let solution = lab.run(flags).solution(id);
    solution["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["reused"] == true)
        .collect()
}

#[test]
fn only_what_has_changed_runs() {
    let (lab, flag) = (Lab::sum("").with_own_cache(), &["--incremental"]);
    lab.case("2", "2 2\n", "5\n").solution("a.sh", SUM_SH);
    assert_eq!(reused(&lab, "a.sh", flag), [false, false]);
    lab.judge(&["run", "--incremental"])
        .exits(1)
        .says("expected '5', got '4'")
        .says("reused");
    assert_eq!(
        reused(lab.case("3", "3 3\n", "6\n"), "a.sh", flag),
        [true, true, false]
    );
    assert_eq!(
        reused(lab.case("2", "2 2\n", "4\n"), "a.sh", flag),
        [true, false, true]
    );
    assert_eq!(reused(&lab, "a.sh", &[]), [false; 3]);
    for other in ["-t=3", "-m=100", "--ignore-case", "--no-sandbox"] {
        assert_eq!(
            reused(&lab, "a.sh", &["--incremental", other]),
            [false; 3],
            "{other}"
        );
    }
    assert_eq!(
        reused(lab.solution("a.sh", format!("{SUM_SH}:")), "a.sh", flag),
        [false; 3]
    );
}

#[test]
fn a_judge_error_or_a_close_result_is_never_reused() {
    let close = Lab::sum("memory_limit = 100").with_own_cache();
    close.solution("a.c", c("touch(malloc(94 << 20), 94)"));
    let broken = Lab::sum("[checker]\nsource = 'check.sh'");
    broken.write("check.sh", "exit 1").solution("a.c", c(""));
    for lab in [&close, &close, &broken, &broken] {
        assert_eq!(reused(lab, "a.c", &["--incremental"]), [false]);
    }
}

#[test]
fn a_damaged_record_is_run_again() {
    let lab = Lab::sum("").with_own_cache();
    lab.solution("a.sh", "echo 4")
        .run(&["--incremental"])
        .exits(1);
    let notes = std::fs::read_dir(lab.cache().join("judge-entries"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let log = notes
        .filter(|path| path.is_file())
        .find(|path| std::fs::read_to_string(path).is_ok_and(|text| text.contains("\"Rejected\"")))
        .unwrap();
    std::fs::write(
        &log,
        std::fs::read_to_string(&log)
            .unwrap()
            .replace("\"Rejected\"", "\"Accepted\""),
    )
    .unwrap();
    lab.run(&["--incremental"]).exits(1);
}
