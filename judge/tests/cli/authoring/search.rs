//! How `judge stress` comes by its inputs: guessed formats, variations and forked runs. The tests
//! of `judge format` are here too.

use std::collections::HashSet;

use crate::support::{Lab, Ran};

/// The largest element, starting from `BEST`.
const LARGEST: &str = "read n; read -a a; best=BEST; for v in ${a[@]}; do ((v > best)) && best=$v; done; echo $best\n";

/// `a.sh` passes its sample, and is wrong when all values are negative.
fn with_sample() -> Lab {
    let lab = Lab::new();
    lab.write("a.sh", LARGEST.replace("BEST", "0"))
        .write("brute.sh", LARGEST.replace("BEST", "${a[0]}"));
    lab.write("a-1.in", "4\r\n-3 17 5 -12 \r\n")
        .write("a-1.ans", "17\n");
    lab
}

fn stress(lab: &Lab, args: &[&str]) -> Ran {
    lab.judge(&[&["stress", "a.sh", "--runs=400", "--out=found.txt"], args].concat())
}

#[test]
fn with_no_format_one_is_guessed_and_shown_as_a_guess() {
    let lab = with_sample();
    stress(&lab, &["--against=brute.sh"])
        .exits(1)
        .says("guessed from 1 case: n:1..10 a[n]:-20..20")
        .says("rests on a guess");
    // The sample has four different values, and the failure needs nothing else.
    assert_eq!(lab.read("found.txt"), "4\n-4 -3 -2 -1\n");
    for path in ["a.sh", ".", "a-1.in"] {
        let ran = lab.judge(&["format", path]);
        ran.exits(0).says("spaces at the ends");
        assert_eq!(ran.stdout, "n:1..10\na[n]:-20..20\n");
    }
}

#[test]
fn where_no_format_fits_it_is_said_after_the_stored_cases_have_run() {
    let lab = with_sample();
    lab.write("a-1.in", "1\n17\né\n");
    lab.judge(&["format"]).exits(1).says("no format fits");
    stress(&lab, &["--against=brute.sh"])
        .exits(2)
        .says("no format fits");
    lab.write("a-1.in", "1\n-17\né\n").write("a-1.ans", "-17\n");
    stress(&lab, &["--against=brute.sh"])
        .exits(1)
        .says("stored case a-1")
        .never_says("rests on");
}

#[test]
fn validators_narrow_a_guess_and_widen_it() {
    let lab = Lab::problem("[input]\nvalidator = 'valid.sh'\n");
    lab.case("1", "7 13\n", "20\n")
        .solution("reference.sh", "read a b; echo $((a + b))\n");
    lab.write("valid.sh", "read a b; ((a % 2 == 1 && a > 0 && a <= 100000 && b > 0 && b <= 20)) && exit 42; exit 43\n");
    lab.write(
        "a.sh",
        "read a b; echo $((a % 2 == 0 || a > 70 * 1000 ? 0 : a + b))\n",
    );
    stress(&lab, &[])
        .exits(1)
        .says("x:1..1e5 y:1..20")
        .says("validators agree");
    assert_eq!(lab.read("found.txt"), "70001 1\n");
}

#[test]
fn a_reference_that_fails_on_a_guessed_input_is_not_blamed() {
    let lab = Lab::new();
    lab.write("a.sh", "read n; echo $((n / 2))\n")
        .write("brute.sh", "read n; ((n % 2)) && exit 1; echo $((n / 2))\n");
    lab.write("a.in", "8\n").write("a.ans", "4\n");
    stress(&lab, &["--against=brute.sh"])
        .exits(0)
        .never_says("gets")
        .says("passed over 5 inputs");
}

#[test]
fn a_number_in_the_source_is_tried() {
    let lab = Lab::new();
    lab.write("brute.sh", ":\n")
        .write("a.sh", "read x; [[ $x = 738291 ]] && exit 1; exit 0\n");
    stress(&lab, &["--against=brute.sh", "--format=x:1..1e9"]).exits(1);
    assert_eq!(lab.read("found.txt"), "738291\n");
}

#[test]
fn stored_cases_are_varied_where_fresh_inputs_lack_their_structure() {
    let lab = Lab::problem("[input]\nformat = 'a[8]:1..1e9 k:0..9'\n");
    lab.case("1", "81 5000 77 123456 81 5000 77 123456 0\n", "")
        .solution("reference.sh", ":\n");
    lab.write("a.sh", "read a b c d e f g h k; ((a == e && b == f && a < b && c < a && d > b && k > 0)) && exit 1; exit 0\n");
    stress(&lab, &[]).exits(1).says("gets RE");
}

#[test]
fn a_checker_that_needs_no_answer_needs_no_reference() {
    let lab = with_sample();
    lab.write(
        "check.sh",
        "read got; tail -1 $1 | grep -qE -- \"(^| )$got( |$)\" && exit 42; exit 43\n",
    );
    stress(&lab, &["--checker=check.sh"])
        .exits(1)
        .says("a.sh gets WA")
        .says("empty file for the answer");
    lab.write(
        "check.sh",
        "read got; [ \"$got\" = \"$(<$2)\" ] && exit 42; exit 43\n",
    );
    stress(&lab, &["--checker=check.sh"])
        .exits(0)
        .says("the outputs were not checked");
}

#[test]
fn a_late_find_is_the_same_for_any_number_of_jobs() {
    let lab = with_sample();
    lab.write(
        "a.sh",
        LARGEST.replace("BEST", "${a[0]}").replace(
            "echo $best",
            "echo $((n > 5 && a[2] - a[4] == a[1] && best % 7 == 3 ? 0 : best))",
        ),
    );
    let [one, many] = ["-j1", "-j5"].map(|jobs| {
        let ran = lab.judge(&["stress", "a.sh", "--against=brute.sh", "--runs=5000", jobs]);
        let (head, rest) = ran.exits(1).stdout.split_once('\n').unwrap();
        (
            head.split(" in ").next().unwrap().to_owned(),
            rest.to_owned(),
        )
    });
    assert_eq!(one, many);
}

#[test]
fn a_number_is_moved_to_where_the_answer_changes() {
    needs!("gcc");
    let lab = Lab::new();
    let program = |rule| {
        format!(
            "#include <stdio.h>\nint main() {{ long n, k = 0; scanf(\"%ld\", &n); while (k * k * k * k {rule} n) k++; printf(\"%ld\\n\", n >> 30 ? k : 0); }}\n"
        )
    };
    lab.write("a.c", program("<=")).write("b.c", program("<"));
    lab.judge(&[
        "stress",
        "a.c",
        "--against=b.c",
        "--format=n:2e9..1e15",
        "--runs=300",
    ])
    .exits(1);
}

#[test]
fn a_python_program_is_started_once_for_many_inputs_and_each_gets_fresh_state() {
    needs!("python3");
    let lab = Lab::new();
    let starts = lab.path("starts");
    // The parent of a forked run is the interpreter that was started for it.
    let right = format!(
        "import math, os\nmath.seen = getattr(math, 'seen', 0) + 1\nopen({starts:?}, 'a').write(f'{{os.getppid()}} {{open(\"/proc/self/cmdline\").read().count(\"fork\") > 0}}\\n')\n\
        print(int(os.read(0, os.fstat(0).st_size)) * math.seen)\n"
    );
    lab.write("right.py", right)
        .write("a.sh", "read x; echo $x\n");
    let args = [
        "stress",
        "a.sh",
        "--runs=160",
        "--against=right.py",
        "--format=x:1..1e9",
        "--no-sandbox",
        "-j2",
    ];
    lab.judge(&args).exits(0).says("160 distinct valid inputs");
    let starts = lab.read("starts");
    // Only the six hard families are run in the ordinary way, since they are timed.
    let ordinary = starts.lines().filter(|line| !line.ends_with("True"));
    assert!(ordinary.count() <= 6, "{starts}");
    assert!(starts.lines().collect::<HashSet<_>>().len() < 40);
}

#[test]
fn a_python_reference_runs_many_inputs_in_one_process_however_it_reads_and_ends() {
    needs!("python3");
    for (program, is_shared) in [
        ("print(input())", true),
        ("print(open(0).read()); exit()", true),
        (
            "sys.stdout = open(1, 'w'); print(sys.stdin.buffer.read().decode())",
            true,
        ),
        (
            "import io; out = sys.stdout = io.StringIO(); print(input()); sys.__stdout__.write(out.getvalue())",
            true,
        ),
        (
            "a = [b'x' * (30 << 20)]; a.append(a); print(input())",
            false,
        ),
        ("import time; time.process_time(); print(input())", false),
        ("print(input(), flush=True); os._exit(0)", false),
        (
            "import threading; threading.Timer(0.002, print, [input()]).start()",
            false,
        ),
        (
            "import own; own.seen.append(input()); print(*own.seen)",
            false,
        ),
    ] {
        let lab = Lab::new();
        let log = lab.path("log");
        let note = "os.getpid(), 'fork' in open('/proc/self/cmdline').read()";
        let note = format!("import os, sys\nprint({note}, file=open({log:?}, 'a'))");
        lab.write("right.py", format!("{note}\n{program}\n"))
            .write("own.py", "seen = []\n")
            .write("a.sh", "cat\n");
        let search = ["stress", "a.sh", "--against=right.py", "--format=x:1..1e9"];
        let flags = ["--runs=60", "--no-sandbox", "-j2"];
        lab.judge(&[&search[..], &flags].concat()).exits(0);
        let log = lab.read("log");
        let forks = Vec::from_iter(log.lines().filter(|line| line.ends_with("True")));
        // A forked run that went wrong would be repeated in the ordinary way.
        assert!(log.lines().count() - forks.len() <= 6, "{program}\n{log}");
        let processes = HashSet::<&&str>::from_iter(&forks).len();
        assert_eq!(processes < forks.len() / 2, is_shared, "{program}\n{log}");
    }
}

#[test]
fn a_forked_python_run_hides_no_failure() {
    needs!("python3");
    let lab = Lab::new();
    lab.write("right.sh", "read x; echo $x\n");
    for (end, verdict) in [
        ("print(0)", "WA"),
        ("raise SystemExit(3)", "RE"),
        ("import atexit; atexit.register(print, 0)", "WA"),
        (
            "import threading; threading.Timer(0.01, print, [0]).start()",
            "WA",
        ),
        ("late = open(1, 'w', closefd=False); late.write('0')", "WA"),
        (
            "f = lambda n: n and f(n - 1); f(2000)\nimport sys; sys.setrecursionlimit(9999)",
            "RE",
        ),
        ("while True: pass", "TLE"),
        ("big = b'x' * (70 << 20)", "MLE"),
    ] {
        lab.write(
            "a.py",
            format!("x = int(input())\nprint(x, flush=True)\nif x == 7:\n    {end}\n"),
        );
        lab.judge(&[
            "stress",
            "a.py",
            "--against=right.sh",
            "--format=x:6..7",
            "--runs=50",
            "-t0.5",
            "-m64",
        ])
        .exits(1)
        .says(&format!("a.py gets {verdict}"));
    }
}

#[test]
fn a_stored_case_that_the_reference_cannot_answer_is_not_counted() {
    let lab = with_sample();
    lab.write("a-2.in", "1\n999\n").write(
        "slow.sh",
        LARGEST.replace("BEST", "0") + "while ((best == 999)); do :; done\n",
    );
    lab.judge(&[
        "stress",
        "a.sh",
        "--against=slow.sh",
        "--runs=5",
        "-t0.3",
        "--format=n:1..3\\na[n]:1..9",
    ])
    .says("and 1 stored case")
    .says("it left out a-2");
}
