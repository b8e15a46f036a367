//! Debug output, transcripts, the compiler's warnings, and where the time went.

use crate::support::{Lab, SUM_SH};

fn with_case() -> Lab {
    let lab = Lab::new();
    lab.write("a.in", "1 2\n").write("a.ans", "3\n");
    lab
}

#[test]
fn a_failure_shows_much_of_a_contestants_stderr() {
    let lab = with_case();
    lab.write("a.sh", "seq -f 'step %g.' 150 >&2; echo 4\n");
    lab.judge(&["run", "a.sh"])
        .exits(1)
        .says("step 1.")
        .says("step 150.");
}

#[test]
fn verbose_shows_all_that_an_accepted_run_printed() {
    let lab = with_case();
    let long = "x".repeat(900);
    lab.write(
        "a.sh",
        format!("seq -f 'step %g.' 5000 >&2; printf '\\e[2J{long}\\n' >&2; seq -f 'out%g' 100\n"),
    );
    lab.write(
        "a.ans",
        (1..=100)
            .map(|number| format!("out{number}\n"))
            .collect::<String>(),
    );
    for flags in [&[][..], &["--incremental"], &["--incremental"]] {
        let ran = lab.judge(&[&["run", "a.sh", "-v"], flags].concat());
        ran.exits(0)
            .says("step 2500.")
            .says("out77")
            .says(&format!("\\x1b[2J{long}"));
    }
    lab.judge(&["run", "a.sh"]).never_says("step");
}

#[test]
fn a_dialogue_is_shown_and_kept_in_full() {
    let lab = with_case();
    lab.write(
        "talk.sh",
        "for i in {1..50}; do echo ask $i; read reply; done; exit 42\n",
    );
    lab.write("a.sh", "for i in {1..50}; do read a b; echo is $b; done\n");
    lab.judge(&[
        "run",
        "a.sh",
        "--interactor=talk.sh",
        "-v",
        "--keep-output=kept",
    ])
    .exits(0)
    .says("<ask 1 >is 1 <ask 2");
    let kept = lab.read("kept/a/a.sh/a.interaction");
    assert!(
        kept.starts_with("<ask 1\n>is 1\n") && kept.lines().count() == 100,
        "{kept}"
    );
}

#[test]
fn likely_bugs_are_named_beside_a_failure_from_a_cached_build_too() {
    needs!("g++");
    let lab = with_case();
    let source = "#include <cstdio>\n#include <vector>\nint f(int x) { if (x) return 1; }\nint main() {\n  std::vector<int> v(2);\n  int sum, unused;\n  \
        for (int i = 0; i < v.size(); i++) v[i] = 1 << 40;\n  int big = 10000000000;\n  printf(\"%d\\n\", sum * v.at(1) + big + sum);\n}\n";
    lab.write("a.cpp", source);
    for _ in 0..2 {
        let ran = lab.run(&["a.cpp"]);
        ran.exits(1)
            .says("[-Wreturn-type]")
            .says("a.cpp:7:")
            .says("[-Woverflow]")
            .says("uninitialized");
        ran.never_says("signedness").never_says("unused");
        assert_eq!(
            ran.solution("a.cpp")["warnings"].as_array().unwrap().len(),
            4
        );
    }
    lab.write(
        "a.cpp",
        "#include <cstdio>\nint f() {}\nint main() { puts(\"3\"); }\n",
    );
    lab.run(&["a.cpp"]).exits(0).never_says("-Wreturn");
    lab.write("a.cpp", "int f() {}\nint main() { g(); }\n");
    lab.run(&["a.cpp"])
        .gives("a.cpp", "CE")
        .says("a.cpp:2")
        .never_says("-Wreturn");
}

#[test]
fn a_strict_command_of_the_users_gets_no_more_warnings() {
    needs!("gcc");
    let lab = with_case();
    lab.write(
        "judge.toml",
        "[language.c]\nbuild = 'gcc -Werror -o {binary} {sources}'\n",
    );
    lab.write(
        "a.c",
        "#include <stdio.h>\nint main() { int x; if (x = 3) printf(\"%d\\n\", x); }\n",
    );
    lab.run(&["a.c"]).gives("a.c", "AC");
}

#[test]
fn under_debug_a_timeout_names_its_line() {
    needs!("g++", "python3");
    let lab = with_case();
    lab.write(
        "a.cpp",
        "#include <set>\nint main() {\n  std::set<int> s;\n  for (;;) s.insert(1);\n}\n",
    );
    lab.write("a.py", "def spin():\n    while True: x = 1\n\nspin()\n");
    for (source, site) in [
        ("a.cpp", "a.cpp:4: for (;;)"),
        ("a.py", "a.py:2: while True"),
    ] {
        lab.run(&[source, "--debug", "-t", "0.5"])
            .gives(source, "TLE")
            .says(site)
            .never_says("Abort")
            .never_says("ABRT");
    }
    lab.write("a.sh", SUM_SH).run(&["a.sh", "--debug"]).exits(0);
}
