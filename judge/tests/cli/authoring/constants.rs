//! `[constants]`.

use crate::support::Lab;

const MANIFEST: &str = r#"
[constants]
N = "1e2"
M = 7
TOP = "2*N - 1"

[input]
format = "n:1..TOP"
validator = "valid.sh {N-1}"
protocol = "testlib"

[[generate]]
name = "secret/format"
count = 2

[[generate]]
name = "secret/argument"
command = "first.sh {M}"

[[generate]]
name = "secret/source"
command = "own.sh"
"#;

fn lab() -> Lab {
    let lab = Lab::problem(MANIFEST);
    lab.write("first.sh", "echo $1\n")
        .write("own.sh", "source lib.sh\n")
        .write("lib.sh", "echo {{M}}0\n")
        .write("valid.sh", "[ $(($1 + 1)) = {{N}} ]\n");
    lab.solution("reference.sh", "cat\n");
    lab
}

#[test]
fn a_constant_reaches_the_format_the_commands_and_the_programs() {
    let lab = lab();
    lab.judge(&["gen"]).exits(0);
    assert_eq!(
        ["format-2", "argument-1", "source-1"]
            .map(|name| lab.read(&format!("testdata/secret/{name}.in"))),
        ["199\n", "7\n", "70\n"]
    );
    lab.write("a.sh", "read n; [ {{M}} = 7 ] || echo $n\n")
        .run(&["a.sh"])
        .exits(0);
    lab.judge(&["stress", "a.sh", "--format", "n:N", "--runs", "1"])
        .exits(0);
}

#[test]
fn a_change_makes_exactly_the_affected_cases_stale() {
    let lab = lab();
    lab.judge(&["gen"]).exits(0);
    let lock = lab.read("testdata/generated.lock");
    lab.write(
        "problem.toml",
        MANIFEST
            .replace("M = 7", "M = 7\nUNUSED = 'text'")
            .replace("\"1e2\"", "100"),
    );
    lab.judge(&["gen"]).exits(0);
    assert_eq!(lab.read("testdata/generated.lock"), lock);
    lab.write("problem.toml", MANIFEST.replace("1e2", "2e2"));
    lab.judge(&["check"])
        .exits(1)
        .says("✗ secret/format-2 is stale");
    lab.write("problem.toml", MANIFEST.replace("M = 7", "M = 8"));
    lab.judge(&["check"])
        .exits(1)
        .says("✗ secret/argument-1, secret/source-1 are stale");
    lab.judge(&["gen"]).exits(0).says("wrote 2 cases");
    lab.judge(&["check"]).exits(0);
}

#[test]
fn a_faulty_constant_is_an_error_at_its_line() {
    for (old, new, line, cause) in [
        ("2*N - 1", "2*K", 5, "no integer expression"),
        ("\"1e2\"", "'M+1'", 3, "`M` must be defined before"),
        ("M = 7", "seed = 7", 4, "cannot name"),
        ("{M}", "{K}", 18, "{K} is no constant"),
    ] {
        lab()
            .write("problem.toml", MANIFEST.replace(old, new))
            .run(&[])
            .exits(2)
            .says(&format!("problem.toml:{line}"))
            .says(cause);
    }
}
