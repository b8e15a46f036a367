//! The solution, the problem and the machine fail in different ways.

use crate::limits::{c, c_with};
use crate::support::{Lab, Ran, SUM_SH, skip};

#[test]
fn a_broken_checker_is_named_and_other_problems_go_on() {
    let lab = Lab::new();
    let checkers = [
        ("aborts", "kill -ABRT $$"),
        ("hangs", "sleep 600"),
        ("undefined", "exit 5"),
        ("unbuilt", "if then"),
        ("sound", "exit 42"),
    ];
    for (id, checker) in checkers {
        lab.write(
            &format!("problems/{id}/problem.toml"),
            "tool_time_limit = 0.5\n[checker]\nsource = 'check.sh'",
        );
        lab.write(&format!("problems/{id}/check.sh"), checker).case(
            &format!("{id}/1"),
            "1 2\n",
            "3\n",
        );
        lab.solution(&format!("{id}/{id}.sh"), SUM_SH);
    }
    let ran = lab.run(&[]);
    ran.exits(2).gives("sound.sh", "AC");
    for (id, what) in [
        ("aborts", "was killed by SIGABRT"),
        ("hangs", "hung"),
        ("undefined", "exited with code 5"),
        ("unbuilt", "does not compile"),
    ] {
        ran.gives(&format!("{id}.sh"), "JE")
            .says(&format!("problems/{id}/check.sh: the checker {what}"));
    }
}

#[test]
fn a_checker_has_limits_of_its_own() {
    let lab = Lab::sum("memory_limit = 32\ntime_limit = 0.1\n[checker]\nsource = 'check.c'");
    lab.write(
        "check.c",
        c("touch(malloc(200 << 20), 200); burn(300); return 42"),
    )
    .solution("a.sh", SUM_SH)
    .run(&[])
    .exits(0);
}

/// Runs a script with a small file system on `small`, in a mount namespace of its own.
fn on_small_disk(lab: &Lab, script: &str) -> Option<Ran> {
    lab.write("small/.keep", "");
    let script = format!("mount -t tmpfs -o size=256k small small && echo mounted >&2 && {script}");
    let output = lab
        .program("unshare")
        .args(["-rm", "bash", "-c", &script, crate::support::JUDGE])
        .output()
        .ok()?;
    Some(Ran::from(output)).filter(|ran| ran.has("mounted"))
}

#[test]
fn a_full_cache_disk_is_a_judge_error_and_leaves_nothing_cached() {
    let lab = Lab::sum("").with_own_cache();
    lab.solution("a.c", c_with("char large[1 << 20] = {1};", ""));
    let script = "export JUDGE_CACHE_DIR=small; \"$0\" run --json -; mount -o remount,size=64m small && \"$0\" run >&2";
    let Some(ran) = on_small_disk(&lab, script) else {
        return skip("no mount namespace");
    };
    ran.gives("a.c", "JE").says("the disk is full").exits(0);
}

#[test]
fn a_full_scratch_disk_is_a_judge_error() {
    let lab = Lab::sum("");
    lab.solution("prints.sh", "head -c 3000000 /dev/zero")
        .solution("writes.sh", "head -c 3000000 /dev/zero > file && echo 3");
    let Some(ran) = on_small_disk(&lab, "TMPDIR=small \"$0\" run -j 1 --json -") else {
        return skip("no mount namespace");
    };
    ran.exits(2)
        .gives("prints.sh", "JE")
        .gives("writes.sh", "JE")
        .says("the scratch disk is full");
}

#[test]
fn a_missing_toolchain_is_a_visible_skip_unless_the_solution_is_insisted_on() {
    let lab = Lab::sum("");
    lab.write(
        "judge.toml",
        "[language.python]\nbuild = ''\nrun = 'no-such-python {source}'",
    )
    .solution("a.py", "print(3)");
    lab.run(&[]).exits(2).says("every solution was skipped");
    let ran = lab.solution("b.sh", SUM_SH).solution("c.zig", "").run(&[]);
    ran.exits(0)
        .gives("a.py", "SKIP")
        .says("`no-such-python` is not installed")
        .gives("c.zig", "SKIP");
    assert!(
        ran.solution("a.py")["as_expected"].is_null()
            && ran.solution("a.py")["cases"][0]["cpu_ms"].is_null()
    );
    lab.run(&["--strict"]).exits(2);
    lab.run(&["solutions/a.py", "solutions/b.sh"]).exits(2);
}

#[test]
fn nothing_to_run_says_where_it_looked() {
    let lab = Lab::problem("");
    lab.solution("a.sh", SUM_SH)
        .write("testdata/README.md", "")
        .run(&[])
        .exits(2)
        .says("testdata: no cases here");
    lab.case("1", "1 2\n", "3\n");
    lab.run(&["solutions/b.sh"])
        .exits(2)
        .says("solutions/b.sh: No such file");
    lab.run(&["--case", "big*"])
        .exits(2)
        .says("testdata: no case matches `big*`");
    lab.run(&["--solution", "b*"])
        .exits(2)
        .says("no solution matches `b*`");
    lab.run(&["-p", "wrok"])
        .exits(2)
        .says("did you mean `work`?");
    Lab::new().run(&[]).exits(2).says("no problem.toml");
}

#[test]
fn an_empty_answer_asks_for_silence_and_a_missing_one_is_an_error() {
    let lab = Lab::problem("");
    lab.case("1", "x\n", "")
        .solution("quiet.sh", "")
        .solution("wrong_answer/loud.sh", "echo 1")
        .run(&[])
        .exits(0);
    std::fs::remove_file(lab.path("testdata/1.ans")).unwrap();
    lab.run(&[])
        .exits(2)
        .says("testdata/1.in: this input has no answer");
}

#[test]
fn the_first_failure_in_case_order_is_reported_for_any_job_count() {
    let lab = Lab::problem("time_limit = 60");
    lab.case("1", ":\n", "ok\n")
        .solution("wrong_answer/a.sh", "eval \"$(cat)\"; echo ok");
    for jobs in ["1", "2", "8"] {
        // With several jobs, case 2 does not fail until case 10 has.
        let marker = lab.path(&format!("ran-with-{jobs}"));
        let wait = format!("until [ {jobs} = 1 -o -e {marker:?} ]; do sleep 0.01; done\n");
        lab.case("2", wait, "other\n").case(
            "10",
            format!("trap ': > {marker:?}' EXIT\n"),
            "other\n",
        );
        let ran = lab.run(&["-j", jobs, "--no-sandbox"]);
        assert_eq!(ran.exits(0).cases("wrong_answer/a.sh"), "AC WA SKIP");
    }
}

#[test]
fn clutter_among_cases_and_solutions_is_ignored() {
    let lab = Lab::sum("");
    for name in [
        "testdata/.2.in",
        "testdata/1.in~",
        "testdata/#1.in#",
        "testdata/README.md",
        "testdata/.git/3.in",
        "solutions/README.md",
        "solutions/.a.sh",
        "solutions/a.sh~",
        "solutions/a.sh.bak",
        "solutions/lib.h",
        "solutions/_shared.sh",
    ] {
        lab.write(name, "exit 1");
    }
    std::os::unix::fs::symlink("nobody@host.123", lab.path("solutions/.#a.sh")).unwrap();
    lab.solution("a.sh", SUM_SH)
        .judge(&["run"])
        .exits(0)
        .says("1 case,")
        .says("1 solution as expected");
}

#[test]
fn a_lenient_run_leaves_nothing_that_passes_a_normal_one() {
    let lab = Lab::sum("time_limit = 0.1");
    lab.solution("slow.c", c("burn(200)")).solution(
        "peeks.sh",
        format!("cat '{}'", lab.path("testdata/1.ans").display()),
    );
    lab.run(&["--incremental", "--no-sandbox", "--time-factor", "9"])
        .exits(0);
    let normal = lab.run(&["--incremental"]);
    normal.exits(1).gives("slow.c", "TLE");
    // That back end has no sandbox.
    if !cfg!(feature = "posix") {
        normal.gives("peeks.sh", "RE");
    }
}

#[test]
fn a_compile_error_does_not_hide_a_broken_checker() {
    let lab = Lab::sum("[checker]\nsource = 'check.sh'");
    lab.write("check.sh", "if")
        .solution("a.sh", "if")
        .run(&[])
        .exits(2)
        .gives("a.sh", "JE");
}

#[test]
fn a_report_that_cannot_be_written_clears_ok() {
    let ran = Lab::sum("")
        .solution("a.sh", SUM_SH)
        .run(&["--junit", "/dev/full"]);
    assert_eq!(ran.exits(2).json()["ok"], false);
}
