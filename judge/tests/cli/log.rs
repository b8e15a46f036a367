//! The debug log that `JUDGE_LOG` turns on.

use crate::support::{Lab, Ran, SUM_SH};

fn logged(lab: &Lab, level: &str) -> Ran {
    let mut command = lab.command(&["run", "--incremental", "--json", "-"]);
    Ran::of(command.env("JUDGE_LOG", level))
}

#[test]
fn the_log_shows_commands_cache_decisions_and_timings() {
    let lab = Lab::sum("").with_own_cache();
    lab.solution("a.sh", SUM_SH);
    let cold = logged(&lab, "debug");
    cold.gives("a.sh", "AC")
        .says("bash -n a.sh")
        .says("a.sh: built")
        .says("1: no result to reuse")
        .says("peak_memory");
    let warm = logged(&lab, "debug");
    warm.says("is in the cache")
        .says("1: reusing its result")
        .never_says("starting");
    logged(&lab, "").never_says("cache");
    logged(&lab, "loud")
        .exits(0)
        .says("JUDGE_LOG cannot be `loud`");
}

#[test]
fn control_characters_in_names_are_escaped_in_the_log() {
    let lab = Lab::sum("").with_own_cache();
    lab.solution("a\x1b[31m.sh", SUM_SH);
    logged(&lab, "debug")
        .says(r"a\x1b[31m.sh: built")
        .never_says("\x1b");
}
