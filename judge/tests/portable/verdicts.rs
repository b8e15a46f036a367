//! Each verdict, and the measurements behind it.

use crate::support::Lab;
use crate::{SUM_PY, cpp, judged};

const LIMITS: &str = "time_limit = 1\nmemory_limit = 128\noutput_limit = 1";

#[test]
fn python_gets_each_verdict() {
    let ran = judged(
        &Lab::sum(LIMITS),
        &[
            ("right.py", SUM_PY, "AC"),
            (
                "in_a_thread.py",
                "import threading\nthreading.Thread(target=lambda: print(3)).start()",
                "AC",
            ),
            (
                "exits.py",
                "if __name__ == '__main__':\n    print(3)\n    exit()",
                "AC",
            ),
            ("wrong.py", "print(4)", "WA"),
            ("raises.py", "print(3)\n[][1]", "RE"),
            ("exits_badly.py", "import sys\nprint(3)\nsys.exit(5)", "RE"),
            ("spins.py", "while True: pass", "TLE"),
            ("sleeps.py", "import time\ntime.sleep(60)", "TLE"),
            (
                "hoards.py",
                "import time\nkept = b'x' * 300_000_000\ntime.sleep(1)\nprint(3)",
                "MLE",
            ),
            (
                "floods.py",
                "for _ in range(10**5): print('x' * 1000)",
                "OLE",
            ),
            (
                "writes.py",
                "open('big', 'w').write('x' * 5_000_000)\nprint(3)",
                "OLE",
            ),
            ("broken.py", "print(", "CE"),
        ],
    );
    ran.says("idle at the deadline")
        .says("exited with code 5")
        .says("raises.py:2: [][1]")
        .never_says("<string>");
}

#[test]
fn cpp_gets_each_verdict_and_its_crashes_are_named() {
    needs!("g++");
    let touches = "static volatile char kept[300000000]; for (int round = 0; round < 99; round++) for (int at = 0; at < 300000000; at += 4096) kept[at] = 1";
    let ran = judged(
        &Lab::sum(LIMITS),
        &[
            ("right.cpp", cpp("", ""), "AC"),
            (
                "reserves.cpp",
                cpp("volatile char unused[500000000];", "unused[7] = 1"),
                "AC",
            ),
            ("wrong.cpp", cpp("", "puts(\"3\")"), "WA"),
            (
                "null.cpp",
                cpp("int *volatile nowhere;", "*nowhere = 1"),
                "RE",
            ),
            ("aborts.cpp", cpp("", "abort()"), "RE"),
            ("negative.cpp", cpp("", "return -1"), "RE"),
            (
                "spins.cpp",
                cpp("volatile int busy;", "for (;;) busy = 1"),
                "TLE",
            ),
            ("hoards.cpp", cpp("", touches), "MLE"),
            ("broken.cpp", cpp("", "oops"), "CE"),
        ],
    );
    ran.says(if cfg!(windows) {
        "an access violation (0xC0000005)"
    } else {
        "SIGSEGV"
    })
    .says("a failed assertion");
}

#[test]
fn deep_recursion_works_and_endless_recursion_fails() {
    needs!("g++");
    let dives = |depth: &str| {
        cpp(
            "int dive(int n) { volatile char frame[100]; frame[0] = 1; return n ? dive(n - 1) + frame[0] : 0; }",
            &format!("dive({depth})"),
        )
    };
    // `lru_cache` is written in C, so each call through it takes room on the real stack.
    let python = "import sys, functools\nsys.setrecursionlimit(10**6)\n@functools.lru_cache(None)\ndef f(n): return n and f(n - 1)\nprint(f(DEPTH if sys.version_info < (3, 12) else 300) + 3)";
    let python = python.replace(
        "DEPTH",
        if cfg!(target_os = "macos") {
            "10_000"
        } else {
            "100_000"
        },
    );
    let lab = Lab::sum("time_limit = 10");
    lab.solution("endless.cpp", dives("-1"));
    let ran = judged(
        &lab,
        &[
            ("deep.cpp", dives("1000000"), "AC"),
            ("deep.py", python, "AC"),
        ],
    );
    assert!(["MLE", "RE"].contains(&ran.solution("endless.cpp")["verdict"].as_str().unwrap()));
}

#[test]
fn time_and_memory_are_measured() {
    let busy = "import time\nkept = b'x' * (100 << 20)\nwhile time.process_time() < 0.6: pass\ntime.sleep(1)\nprint(3)";
    let ran = judged(&Lab::sum("time_limit = 5"), &[("a.py", busy, "AC")]);
    let case = &ran.solution("a.py")["cases"][0];
    let figure = |name: &str| case[name].as_f64().unwrap();
    assert!((550.0..1400.0).contains(&figure("cpu_ms")), "{case}");
    assert!(
        (100.0..150.0).contains(&(figure("memory_kib") / 1024.0)),
        "{case}"
    );
}

#[test]
fn a_childs_time_counts() {
    let delegates =
        "import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'while True: pass'])";
    judged(&Lab::sum("time_limit = 1"), &[("a.py", delegates, "TLE")])
        .says("of CPU time; the limit is");
}

#[test]
fn the_number_of_threads_is_limited() {
    let threads = "import threading, time\nthreading.stack_size(1 << 18)\nfor _ in range(400): threading.Thread(target=time.sleep, args=[9]).start()\nprint(3)";
    let lab = Lab::sum("time_limit = 3\nmemory_limit = 2048");
    judged(&lab, &[("a.py", threads, "RE")]).says("too many processes and threads");
}

#[test]
fn a_checker_reads_files_in_any_script_with_plain_line_ends() {
    needs!("g++");
    let checker = "#include <cstdio>\nint main(int, char **argv) { FILE *answer = fopen(argv[2], \"rb\"); for (int c; (c = fgetc(answer)) != EOF;) if (c != getchar()) return 43; return 42; }";
    let lab = Lab::new();
    lab.write(
        "задача 1/problem.toml",
        "time_limit = 5\n[checker]\nsource = 'проверка.cpp'",
    )
    .write("задача 1/проверка.cpp", checker);
    lab.write("задача 1/testdata/例.in", "1 2\n")
        .write("задача 1/testdata/例.ans", "3\n");
    lab.write("задача 1/solutions/解 1.py", SUM_PY)
        .write("задача 1/solutions/解 2.cpp", cpp("", "puts(\"\")"));
    lab.write("задача 1/solutions/解 3.cpp", cpp("", "oops"));
    lab.run(&[lab.path("задача 1").to_str().unwrap()])
        .gives("解 1.py", "AC")
        .gives("解 2.cpp", "WA")
        .gives("解 3.cpp", "CE")
        .says("解 3.cpp:4");
}

#[test]
fn a_problem_may_use_files_in_place_of_streams() {
    let lab = Lab::sum("input_file = 'in.txt'\noutput_file = 'out.txt'");
    judged(
        &lab,
        &[
            (
                "files.py",
                "print(sum(map(int, open('in.txt').read().split())), file=open('out.txt', 'w'))",
                "AC",
            ),
            ("prints.py", "print(3)", "WA"),
        ],
    );
}
