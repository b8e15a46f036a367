//! Output of any size and any bytes.

use crate::limits::c;
use crate::support::{Lab, SUM_SH};

const EXACT: &str = "[checker]\nkind = 'exact'";

#[test]
fn endless_stdout_is_ole_and_endless_stderr_is_tle() {
    let lab = Lab::sum("time_limit = 0.3\noutput_limit = 1");
    // Bounded, in case the limit fails.
    lab.solution(
        "out.c",
        c("for (long i = 0; i < 100000000; i++) puts(\"y\")"),
    );
    lab.solution("err.c", c("for (;;) fputs(\"y\\n\", stderr)"));
    let ran = lab.run(&[]);
    ran.gives("out.c", "OLE")
        .gives("err.c", "TLE")
        .says("bytes left out");
    assert!(ran.stdout.len() < 100_000 && ran.stderr.len() < 10_000);
}

#[test]
fn written_files_count_as_output() {
    let lab = Lab::sum("output_limit = 1");
    let write = |files, kib, then| {
        c(&format!(
            "static char b[{kib} << 10]; for (int i = 0; i < {files}; i++) {{ char n[9]; sprintf(n, \"%d\", i); write(creat(n, 0600), b, sizeof b); {then}; }}"
        ))
    };
    lab.solution("small.c", write(3, 100, ""))
        .solution("one.c", write(1, 5000, ""))
        .solution("many.c", write(50, 100, ""));
    lab.solution(
        "deleted.c",
        write(50, 100, "unlink(n); if (i == 49) sleep(600)"),
    );
    lab.run(&[])
        .gives("small.c", "AC")
        .gives("one.c", "OLE")
        .gives("many.c", "OLE")
        .gives("deleted.c", "OLE");
}

#[test]
fn the_first_mismatch_in_a_huge_output_is_placed_and_the_rest_left_out() {
    let lab = Lab::problem(EXACT);
    lab.case("1", "", "7\n".repeat(1_000_000));
    lab.solution("all.c", c("for (int i = 1; i < 1000000; i++) puts(\"8\")"));
    lab.solution("last.c", c("for (int i = 1; i < 1000000; i++) puts(\"7\")"));
    lab.solution("line.c", c("static char b[1 << 20]; memset(b, '7', sizeof b); for (int i = 0; i < 50; i++) fwrite(b, 1, sizeof b, stdout)"));
    let ran = lab.judge(&["run"]);
    ran.says("line 1, column 1: expected '7', got '8'")
        .says("line 1000000, column 1: expected '7', got '3'");
    ran.says("line 1, column 2: expected the end of the line, got '7'")
        .says("more lines");
    assert!(ran.stdout.len() < 10_000);
}

#[test]
fn any_bytes_get_a_verdict_and_are_shown_escaped() {
    let noise = r"printf '\0\377\033[2J'";
    let lab = Lab::sum("");
    lab.solution("a.sh", format!("{noise}; {noise} >&2"));
    let ran = lab.run(&[]);
    ran.gives("a.sh", "WA").says(r"\x00\xff\x1b[2J");
    lab.write("problem.toml", "[checker]\nsource = 'check.sh'")
        .write(
            "check.sh",
            format!("{noise} > \"$3/judgemessage.txt\"; exit 43"),
        );
    let checked = lab.run(&[]);
    checked.gives("a.sh", "WA").says(r"\x1b[2J");
    assert!(!(ran.stderr + &checked.stderr).contains(['\0', '\x1b']));
}

#[test]
fn a_megabyte_on_stderr_is_shortened_whoever_writes_it() {
    let flood = "yes chatter | head -c 1000000 >&2";
    let lab = Lab::sum("[checker]\nsource = 'check.sh'");
    lab.write("check.sh", format!("{flood}; exit 43"))
        .solution("a.sh", format!("{flood}; echo 4"))
        .solution("b.x", "");
    lab.write(
        "judge.toml",
        format!("[language.x]\nextensions = ['x']\nbuild = ['bash', '-c', '{flood}; exit 1']"),
    );
    let ran = lab.run(&[]);
    ran.gives("a.sh", "WA").gives("b.x", "CE");
    assert!(ran.stdout.len() < 40_000 && ran.stderr.len() < 10_000);
}

#[test]
fn debug_text_on_stderr_does_no_harm() {
    Lab::sum("")
        .solution(
            "a.sh",
            format!("echo error: Permission denied >&2; {SUM_SH}"),
        )
        .run(&[])
        .exits(0);
}

#[test]
fn line_ends_and_a_bom_in_the_output_do_not_count() {
    for manifest in ["", EXACT] {
        let lab = Lab::problem(manifest);
        lab.case("1", "", "a\nb\n")
            .solution("a.sh", r"printf '\357\273\277a\r\nb\r\n\r\n'")
            .solution("b.sh", r"printf 'a\nb'");
        lab.run(&[]).exits(0);
    }
}

#[test]
fn an_invisible_difference_is_named() {
    let lab = Lab::problem(EXACT);
    lab.case("1", "", "Yes 1\n")
        .solution("space.sh", "echo 'Yes 1 '")
        .solution("tab.sh", r"printf 'Yes\t1\n'")
        .solution("case.sh", "echo YES 1");
    lab.judge(&["run"])
        .exits(1)
        .says("got a trailing space")
        .says("got a tab")
        .says("only letter case differs");
}

#[test]
fn kept_output_is_what_each_run_printed() {
    let lab = Lab::sum("");
    lab.case("deep/2", "5 5\n", "11\n")
        .solution("a.sh", format!("echo note >&2; {SUM_SH}"));
    lab.run(&["--keep-output", "kept"]).exits(1);
    let kept =
        ["1.out", "deep/2.out", "1.err"].map(|name| lab.read(&format!("kept/work/a.sh/{name}")));
    assert_eq!(kept, ["3\n", "10\n", "note\n"]);
}

#[test]
fn no_output_is_kept_of_cases_past_the_stop() {
    let lab = Lab::problem("time_limit = 60");
    // Case 1 fails once the output of case 2 has been kept, while case 3 is still running.
    let second = lab.path("kept/work/wrong_answer/a.sh/2.out");
    let wait = format!("until [ -e {second:?} ]; do sleep 0.01; done\n");
    lab.case("1", wait, "x\n")
        .case("2", ":\n", "x\n")
        .case("3", "sleep 600\n", "x\n");
    lab.solution("wrong_answer/a.sh", "eval \"$(cat)\"")
        .run(&["-j", "3", "--no-sandbox", "--keep-output", "kept"])
        .exits(0);
    assert_eq!(
        std::fs::read_dir(lab.path("kept/work/wrong_answer/a.sh"))
            .unwrap()
            .count(),
        1
    );
}
