//! A failure names its real cause, and work on absurd input ends.

use std::process::Stdio;

use crate::support::{Lab, Ran, SUM_SH, eventually};

const ENDLESS_FORMAT: &str = "a[1e5]:[a]{0..1e5} distinct";

#[test]
fn a_heap_that_fills_in_a_second_thread_is_mle() {
    needs!("javac");
    let lab = Lab::sum("time_limit = 20\n");
    let work = "() -> System.out.println((new int[80_000_000])[7] + 3)";
    lab.solution("A.java", format!("public class A {{ public static void main(String[] a) {{ new Thread({work}).start(); }} }}"));
    lab.run(&[]).gives("A.java", "MLE");
}

#[test]
fn kotlin_finds_main_in_an_object() {
    needs!("kotlinc");
    let lab = Lab::sum("time_limit = 20\n");
    lab.solution(
        "a.kt",
        "object Main { @JvmStatic fun main(args: Array<String>) { println(3) } }",
    );
    lab.run(&[]).gives("a.kt", "AC");
}

#[test]
fn hints_name_the_cause() {
    let lab = Lab::problem("[checker]\ntolerance = 1e-6\n");
    lab.case("1", "2\n", "12.566370614\n")
        .solution("a.sh", "echo 12.5664\n");
    lab.run(&[])
        .says("print more digits")
        .never_says("--tolerance");

    let lab = Lab::problem("");
    lab.case("1", "1\r2\r", "3\n")
        .solution("a.sh", "read a; read b; echo $b\n");
    lab.run(&[]).says("end in CR alone");

    let lab = Lab::sum("[checker]\nsource = 'c.sh'\n");
    lab.write("c.sh", "exit 0\n").solution("a.sh", SUM_SH);
    lab.judge(&["run"]).exits(2).says("protocol = \"testlib\"");
}

#[test]
fn a_missing_testlib_h_says_where_to_put_it() {
    needs!("g++");
    let lab = Lab::sum("[checker]\nsource = 'c.cpp'\n");
    lab.write("c.cpp", "#include \"testlib.h\"\n")
        .solution("a.sh", SUM_SH);
    lab.run(&[]).exits(2).says("beside");
}

#[test]
fn a_timeout_under_cpython_mentions_pypy() {
    needs!("python3");
    let lab = Lab::sum("time_limit = 0.2\n");
    lab.solution("a.py", "while True: pass\n");
    lab.run(&[]).gives("a.py", "TLE").says("PyPy");
}

#[test]
fn testlib_programs_are_told_the_group_and_partial_verdicts_are_refused_by_name() {
    let manifest = "[checker]\nsource = 'c.sh'\nprotocol = 'testlib'\n[input]\nvalidator = 'v.sh'\nprotocol = 'testlib'\n\
        [[group]]\nname = 'big'\npoints = 100\n";
    let lab = Lab::problem(manifest);
    let wants_group = "[[ \"$*\" == *'--testset tests --group big' ]]\n";
    lab.case("big/1", "1 2\n", "3\n")
        .write("c.sh", wants_group)
        .write("v.sh", wants_group)
        .solution("a.sh", SUM_SH);
    lab.judge(&["check"])
        .says("1 input valid")
        .says("1 solution as expected");
    for (said, code, name) in [
        ("partially correct (0) x", 0, "_pc"),
        ("partially correct (1) x", 1, "_pc"),
        ("points points_info=a", 7, "quitpi"),
    ] {
        lab.write("c.sh", format!("echo '{said}' >&2; exit {code}\n"));
        lab.run(&[]).gives("a.sh", "JE").says(name);
    }
}

#[test]
fn making_one_input_obeys_the_time_and_an_interruption() {
    let lab = Lab::new();
    lab.write("a.sh", "echo 1\n");
    let stress = [
        "stress",
        "a.sh",
        "--against",
        "a.sh",
        "--format",
        ENDLESS_FORMAT,
        "--time",
    ];
    lab.judge(&[&stress[..], &["0.5"]].concat())
        .exits(2)
        .says("the time ran out");
    let mut command = lab.command(&[&stress[..], &["600"]].concat());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut judge = command.spawn().unwrap();
    let pid = judge.id().to_string();
    // Nothing but making the input takes the judge this much CPU time.
    eventually("the judge is making the input", || user_ticks(&pid) > 30);
    Ran::of(lab.program("sh").args(["-c", "kill -INT $0", &pid])).exits(0);
    eventually("the judge ends", || judge.try_wait().unwrap().is_some());
    Ran::from(judge.wait_with_output().unwrap())
        .exits(130)
        .never_says("✓");
}

/// The CPU time that a process has spent in its own code, in hundredths of a second.
fn user_ticks(pid: &str) -> u64 {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.split(' ').nth(13).unwrap().parse().unwrap()
}

#[test]
fn the_number_of_groups_has_a_limit() {
    let groups: String = (0..10_001)
        .map(|number| format!("[[group]]\nname = 'g{number}'\npoints = 1\n"))
        .collect();
    Lab::sum(&groups)
        .run(&[])
        .exits(2)
        .says("may have 10000 groups");
}

#[test]
fn add_and_merge_hold_no_whole_file_in_memory() {
    let lab = Lab::problem("[input]\nformat = \"n:1..1e8\\na[n]:0..1e18\"\n");
    lab.solution("reference.sh", "echo 1\n");
    lab.write(
        "big",
        format!(
            "2000000\n{}0\n\n\n",
            "999999999999999999 ".repeat(1_999_999)
        ),
    );
    std::fs::File::create(lab.path("sparse.json"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    let limited = |command: &str| {
        let line = format!("ulimit -Sd 32000; exec {} {command}", crate::support::JUDGE);
        Ran::of(lab.program("bash").args(["-c", &line]))
    };
    limited("add . big --input big -j1").says("stored");
    assert!(lab.read("testdata/big.in").ends_with("9 0\n"));
    limited("merge sparse.json")
        .exits(2)
        .says("not a judge's results");
}

#[test]
fn waiting_for_a_core_is_no_timeout() {
    needs!("gcc", "taskset", "setsid", "timeout");
    // 0.3 s of work in threads that follow one another, on a core that it shares with twelve loops.
    let source = "#include <pthread.h>\n#include <stdio.h>\n#include <time.h>\n\
        void *work(void *a) { struct timespec t; do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); while (t.tv_nsec < 20000000); return a; }\n\
        int main() { for (int i = 0; i < 15; i++) { pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0); } puts(\"3\"); }\n";
    let lab = Lab::sum("time_limit = 0.5\n");
    lab.solution("a.c", source).run(&[]).gives("a.c", "AC");
    let script = format!(
        "taskset -pc $(taskset -pc $$ | grep -o '[0-9]*$') $$ > /dev/null
        for i in {{1..12}}; do setsid timeout 60 sh -c 'while :; do :; done' > /dev/null 2>&1 & done
        {} run --json -; kill $(jobs -p)",
        crate::support::JUDGE
    );
    Ran::of(lab.program("bash").args(["-c", &script])).gives("a.c", "AC");
}

#[test]
fn go_compiles_its_standard_library_once() {
    needs!("go");
    let lab = Lab::sum("").with_own_cache();
    let build = |name: &str| {
        lab.write(
            name,
            format!("package main\nimport \"fmt\"\nfunc main() {{ fmt.Println(3) }} // {name}\n"),
        );
        lab.run(&[name]).gives(name, "AC");
        let files = walkdir::WalkDir::new(lab.cache()).into_iter().flatten();
        files.filter(|file| file.file_name() == "trim.txt").count()
    };
    // Go leaves one such file in each cache that it has used.
    assert_eq!([build("a.go"), build("b.go")], [1, 1]);
}

#[test]
fn github_gets_no_more_annotations_than_it_keeps() {
    let lab = Lab::sum("");
    for number in 0..12 {
        lab.solution(&format!("{number}.sh"), "echo 0\n");
    }
    let ran = Ran::of(lab.command(&["run"]).env("GITHUB_ACTIONS", "true"));
    assert_eq!(
        ran.says("2 more failures")
            .stdout
            .matches("::error ")
            .count(),
        10
    );
}

#[test]
fn shrinking_that_keeps_the_length_does_not_speak_of_bytes() {
    let lab = Lab::new();
    lab.write("a.sh", "echo 0\n")
        .write("b.sh", SUM_SH)
        .write("g.sh", "echo 7 8\n");
    let ran = lab.judge(&[
        "stress",
        "a.sh",
        "--against=b.sh",
        "--generator=g.sh",
        "--format=a:1..9 b:1..9",
        "--runs=1",
    ]);
    ran.exits(1).says("made simpler").never_says("shrunk from");
}
