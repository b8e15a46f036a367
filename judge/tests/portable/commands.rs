//! One plain use of each command.

use std::io::Write;
use std::net::{SocketAddr, TcpStream};
use std::process::Stdio;

use crate::background::Background;
use crate::support::{Lab, Ran};
use crate::{SUM_PY, cpp};

fn beside_a_sample() -> Lab {
    let lab = Lab::new();
    lab.write("a.py", SUM_PY)
        .write("a.1.in", "1 2\n")
        .write("a.1.ans", "3\n");
    lab
}

#[test]
fn a_setter_goes_from_new_to_an_export() {
    needs!("g++");
    let lab = Lab::new();
    lab.judge(&["new", "sum", "--language", "python"]).exits(0);
    lab.write("extra.txt", "2\r\n5 6\r\n")
        .judge(&["add", "sum", "secret/extra", "--input", "extra.txt"])
        .exits(0);
    for command in [
        &["gen"][..],
        &["run", "--strict", "--html", "report.html"],
        &["check"],
        &["format", "sum"],
        &["statement", "--out", "sum.html"],
        &["export", "--to", "domjudge", "--out", "out/sum.zip"],
    ] {
        lab.judge(command).exits(0);
    }
    assert!(lab.read("sum.html").contains("<h1"));
    const MADE_ON_UNIX: u8 = 3;
    let zip = std::fs::read(lab.path("out/sum.zip")).unwrap();
    let entry = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap();
    assert_eq!(
        zip[entry + 5],
        MADE_ON_UNIX,
        "or its modes would be ignored"
    );
    lab.run(&["out/sum.zip"]).exits(0);
}

#[test]
fn stress_finds_and_shrinks_a_failure() {
    let lab = beside_a_sample();
    lab.write(
        "wrong.py",
        "a, b = map(int, input().split())\nprint(a + b if a < 50 else 0)",
    );
    lab.judge(&[
        "stress",
        "wrong.py",
        "--against",
        "a.py",
        "--format",
        "a:1..100 b:1..100",
        "--out=found.IN",
    ])
    .exits(1)
    .says("50 1");
    assert_eq!(lab.read("found.ans"), "51\n");
}

#[test]
fn exec_passes_its_streams_through() {
    let lab = beside_a_sample();
    let mut judge = lab
        .command(&["exec", "a.py"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    judge.stdin.take().unwrap().write_all(b"20 22\n").unwrap();
    assert_eq!(
        Ran::from(judge.wait_with_output().unwrap())
            .exits(0)
            .stdout
            .trim(),
        "42"
    );
}

#[test]
fn what_build_writes_can_be_started() {
    needs!("g++");
    let lab = Lab::new();
    lab.write("a.cpp", cpp("", ""))
        .write("b.py", "import sys\nprint(sys.argv[1])");
    for (source, on_windows) in [("a.cpp", "out.exe"), ("b.py", "out.cmd")] {
        let name = if cfg!(windows) { on_windows } else { "out" };
        lab.judge(&["build", source, "-o", "out"])
            .exits(0)
            .says(&format!("./{name}"));
        assert_eq!(
            Ran::of(lab.program(lab.path(name)).arg("3"))
                .exits(0)
                .stdout
                .trim(),
            "3"
        );
    }
}

#[test]
fn a_rerun_command_is_quoted_for_the_systems_shell() {
    let lab = beside_a_sample();
    lab.write("it's mine/a.py", "print(4)")
        .write("it's mine/a.1.in", "1 2\n")
        .write("it's mine/a.1.ans", "3\n");
    let quoted = if cfg!(windows) {
        "'it''s mine/a.py'"
    } else {
        r"'it'\''s mine/a.py'"
    };
    lab.judge(&["run", "it's mine/a.py"])
        .exits(1)
        .says(&format!("rerun: judge run {quoted}"));
    assert!(
        lab.judge(&["run", "it's mine/a.py", "--color", "always"])
            .stdout
            .contains("\x1b[")
    );
}

#[test]
fn watch_judges_again_after_a_save() {
    let lab = beside_a_sample();
    let name = if cfg!(target_os = "linux") {
        "a.py"
    } else {
        "A.py"
    };
    let judge = Background::start(&lab, &["run", name, "--watch"]);
    judge.will_say("watching for changes");
    lab.write("a.py", "print(12345)");
    judge.will_say("12345");
}

#[test]
fn listen_stores_a_problem_whose_name_is_a_device_on_windows() {
    let lab = Lab::new();
    let judge = Background::start(&lab, &["listen", "--port", "0"]);
    judge.will_say("Ctrl-C");
    let address: SocketAddr = judge
        .said()
        .split([' ', ';'])
        .find_map(|word| word.parse().ok())
        .unwrap();
    let body = r#"{"name": "Con", "url": "https://example.org/1", "timeLimit": 5000, "memoryLimit": 128, "tests": [{"input": "1 2\n", "output": "3\n"}]}"#;
    let mut stream = TcpStream::connect(address).unwrap();
    write!(
        stream,
        "POST / HTTP/1.1\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    judge.will_say("con-1");
    lab.write("mine.py", SUM_PY)
        .judge(&["run", "mine.py", "-p", "con-1"])
        .exits(0);
}
