//! Interactive problems: the relay, and which side is blamed.

use crate::support::{Lab, Ran};
use crate::{SUM_PY, judged};

/// An interactor that sends the input, and accepts the answer 3.
const ASKS: &str = "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\nsys.exit(42 if sys.stdin.buffer.readline() == b'3\\n' else 43)";

fn with_interactor(interactor: &str) -> Lab {
    // Tests wait for this limit. Python needs more of it to start on Windows.
    let seconds = if cfg!(windows) { 1.0 } else { 0.5 };
    let lab = Lab::problem(&format!(
        "time_limit = {seconds}\n[interactor]\nsource = 'talk.py'"
    ));
    lab.write("talk.py", interactor)
        .write("testdata/1.in", "1 2\n");
    lab
}

#[test]
fn whoever_failed_first_is_blamed() {
    judged(
        &with_interactor(ASKS),
        &[
            ("right.py", SUM_PY, "AC"),
            ("wrong.py", "input()\nprint(4)", "WA"),
            (
                "wrong_then_crashes.py",
                "input()\nprint(4, flush=True)\ninput()",
                "WA",
            ),
            ("silent.py", "", "WA"),
            ("crashes.py", "input()\nexit(1)", "RE"),
            (
                "crashes_after.py",
                "input()\nprint(3, flush=True)\nexit(1)",
                "RE",
            ),
            ("spins.py", "while True: pass", "TLE"),
            (
                "never_flushes.py",
                "import os\nos.read(0, 9)\nprint(3)\nos.read(0, 9)",
                "TLE",
            ),
        ],
    )
    .says("flush");
}

#[test]
fn a_long_dialogue_arrives_whole() {
    let counts = "import sys\nfor n in range(3000):\n    print(n, flush=True)\n    if input() != str(n + 1): sys.exit(43)\nprint('x' * 3_000_000, flush=True)\nsys.exit(42 if input() == '3000000' else 43)";
    let lab = with_interactor(counts);
    lab.solution(
        "a.py",
        "for _ in range(3000): print(int(input()) + 1)\nprint(len(input()))",
    );
    lab.run(&["-t", "10"]).gives("a.py", "AC");
}

#[test]
#[cfg(unix)] // Wine does not tell a program that starts slowly from one that waits for input.
fn an_interactor_that_rejects_without_reading_is_at_fault() {
    let lab =
        with_interactor("import sys, time\nwhile time.process_time() < 0.5: pass\nsys.exit(1)");
    let manifest = format!("{}\nprotocol = 'testlib'", lab.read("problem.toml"));
    lab.write("problem.toml", manifest);
    judged(&lab, &[("a.py", "print(3)", "JE")]).says("seems to want other arguments");
}

#[test]
fn the_users_environment_does_not_flush_for_a_solution() {
    let lab = with_interactor(ASKS);
    lab.solution("a.py", "import os\nos.read(0, 9)\nprint(3)\nos.read(0, 9)");
    let mut judge = lab.command(&["run", "--no-sandbox", "--json", "-"]);
    Ran::of(judge.env("PYTHONUNBUFFERED", "1")).gives("a.py", "TLE");
}
