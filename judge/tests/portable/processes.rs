//! Nothing that a run starts outlives it.

use std::io::{ErrorKind, Read};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use crate::background::Background;
use crate::support::{Lab, Ran, eventually};

/// A problem whose solution starts a child and then runs the code `then`. The child holds a
/// connection to the listener for as long as it lives, which is at most five minutes.
fn with_child(then: &str) -> (Lab, TcpListener) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let child = format!(
        "import socket, time; held = socket.create_connection(('127.0.0.1', {port})); print(flush=True); time.sleep(300)"
    );
    let lab = Lab::sum("time_limit = '100s'");
    lab.solution("a.py", format!("import subprocess, sys, time\nsubprocess.Popen([sys.executable, '-c', {child:?}], stdout=subprocess.PIPE).stdout.readline()\n{then}"));
    (lab, listener)
}

fn accepted(listener: &TcpListener) -> TcpStream {
    let mut stream = None;
    eventually("the child starts", || {
        stream = listener.accept().ok();
        stream.is_some()
    });
    stream.unwrap().0
}

#[track_caller]
fn assert_ends(mut child: TcpStream) {
    child.set_nonblocking(false).unwrap();
    child
        .set_read_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    let end = child.read(&mut [0]).map_err(|cause| cause.kind());
    assert!(
        matches!(end, Ok(0) | Err(ErrorKind::ConnectionReset)),
        "{end:?}"
    );
}

#[test]
fn a_child_ends_with_its_parent() {
    let (lab, listener) = with_child("print(3)");
    lab.run(&["--no-sandbox"]).gives("a.py", "AC");
    assert_ends(accepted(&listener));
}

#[test]
fn the_whole_tree_ends_when_the_judge_is_killed_and_the_next_run_clears_up() {
    let (lab, listener) = with_child("time.sleep(300)");
    let judge = Background::start(&lab, &["run", "--no-sandbox"]);
    let child = accepted(&listener);
    drop(judge);
    assert_ends(child);
    lab.solution("a.py", "print(3)").run(&[]).exits(0);
    let left = walkdir::WalkDir::new(lab.base.path().join("tmp"))
        .min_depth(2)
        .into_iter()
        .flatten();
    assert_eq!(left.filter(|entry| entry.file_type().is_dir()).count(), 0);
}

#[test]
fn only_other_peoples_submissions_bring_a_warning_where_there_is_no_sandbox() {
    let lab = Lab::new();
    lab.write("problems/sum/problem.toml", "")
        .write("testdata/sum/1.in", "1 2\n")
        .write("testdata/sum/1.ans", "3\n");
    lab.write("solutions/sum/a.py", "print(3)")
        .write("entries/ann/sum.py", "print(3)");
    let (own, others) = (lab.run(&[]), lab.run(&["entries", "-p", "sum"]));
    own.exits(0).never_says("no sandbox");
    others.exits(0);
    let has_none = cfg!(any(not(target_os = "linux"), feature = "posix"));
    assert_eq!(
        others.has("these submissions can read the answers"),
        has_none
    );
    // With an empty PATH, `doctor` has no compilers to try, which is slow.
    let doctor = Ran::of(lab.command(&["doctor"]).env("PATH", ""));
    assert_eq!(doctor.has("there is none"), has_none);
    if has_none {
        lab.judge(&["run", "--require-sandbox"])
            .exits(2)
            .says("no sandbox");
    }
}
