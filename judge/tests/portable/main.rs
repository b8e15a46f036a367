//! Tests of the real binary that run on every system. They need only `g++` and Python.

#[macro_use]
#[allow(dead_code, unused_macros, reason = "the tests for Linux use the rest")]
#[path = "../cli/support.rs"]
mod support;
#[allow(dead_code, reason = "the tests for Linux use the rest")]
#[path = "../cli/contestant/background.rs"]
mod background;

mod bundled;
mod commands;
mod dialogues;
mod processes;
mod same_files;
mod toolchains;
mod verdicts;

use support::{Lab, Ran};

const SUM_PY: &str = "a, b = map(int, input().split())\nprint(a + b)\n";

/// A program that runs `body` and then prints 3, the answer to [`Lab::sum`].
fn cpp(globals: &str, body: &str) -> String {
    format!(
        "#include <cstdio>\n#include <cstdlib>\n{globals}\nint main() {{ {body}; puts(\"3\"); }}\n"
    )
}

/// Judges each row's id and source, and asserts the row's verdict.
#[track_caller]
fn judged<S: AsRef<[u8]>>(lab: &Lab, table: &[(&str, S, &str)]) -> Ran {
    for (id, source, _) in table {
        lab.solution(id, source);
    }
    let ran = lab.run(&[]);
    for (id, _, verdict) in table {
        ran.gives(id, verdict);
    }
    ran
}
