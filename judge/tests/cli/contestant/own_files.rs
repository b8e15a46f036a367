//! Downloaded tests, solutions that open files, cargo projects, and other people's tools.

use std::fs::File;
use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Lab, SUM_SH};

#[test]
fn tests_come_in_a_folder_or_a_zip_under_every_usual_naming() {
    for (input, answer) in [
        ("1.in", "1.out"),
        ("I.1", "O.1"),
        ("in/x", "out/x"),
        ("input/input00.txt", "output/output00.txt"),
        ("01", "01.a"),
        ("sum.inp", "sum.out"),
        ("T1/SUM.INP", "T1/SUM.OUT"),
        ("sum.in.1a", "sum.out.1a"),
        ("sum.in.2", "sum.out.2"),
    ] {
        let lab = Lab::new();
        lab.write("a.sh", SUM_SH).write("b.sh", "echo 4\n");
        let mut archive = ZipWriter::new(File::create(lab.path("data.zip")).unwrap());
        for (name, text) in [(input, "1 2\r\n"), (answer, "3\r\n")] {
            let name = format!("data/{name}");
            lab.write(&name, text);
            archive
                .start_file(name, SimpleFileOptions::default())
                .unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        archive.finish().unwrap();
        for tests in ["data", "data.zip"] {
            let ran = lab.run(&["a.sh", "b.sh", "--tests", tests]);
            assert_eq!(
                [ran.cases("a.sh"), ran.cases("b.sh")],
                ["AC", "WA"],
                "{input}"
            );
            ran.never_says("warning:")
                .says(&format!("--tests {tests} "));
        }
    }
}

#[test]
fn a_damaged_zip_of_tests_is_named() {
    let lab = Lab::new();
    lab.write("a.sh", SUM_SH).write("data.zip", "PK");
    lab.run(&["a.sh", "--tests=data.zip"])
        .exits(2)
        .says("data.zip: not a readable zip");
}

#[test]
fn a_freopen_solution_is_told_its_flags_and_passes_with_them() {
    needs!("g++");
    let lab = Lab::new();
    lab.write("a.in", "1 2\n").write("a.ans", "3\n");
    let body = "int a = 0, b = 0; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
    for start in [
        "int main() { freopen(\"cow.in\", \"r\", stdin); freopen(\"cow.out\", \"w\", stdout);",
        "void setIO(std::string s) {\n freopen((s + \".in\").c_str(), \"r\", stdin);\n freopen((s + \".out\").c_str(), \"w\", stdout); }\nint main() { setIO(\"cow\");",
    ] {
        lab.write(
            "a.cpp",
            format!("#include <cstdio>\n#include <string>\n{start}\n{body}"),
        );
        lab.run(&["a.cpp"])
            .exits(1)
            .says("--input-file cow.in --output-file cow.out");
        lab.run(&[
            "a.cpp",
            "--input-file",
            "cow.in",
            "--output-file",
            "cow.out",
        ])
        .gives("a.cpp", "AC");
    }
    lab.run(&["a.cpp", "--input-file", "../x"]).exits(2);
}

#[test]
fn a_file_in_a_cargo_project_gets_its_dependencies_and_reuses_their_build() {
    needs!("cargo", "rustc");
    let lab = Lab::new();
    let stamp =
        "fn main() { println!(\"cargo:rustc-env=BUILT={:?}\", std::time::SystemTime::now()); }\n";
    lab.write(
        "my-lib/Cargo.toml",
        "[package]\nname = 'my-lib'\nversion = '0.1.0'\n",
    )
    .write("my-lib/build.rs", stamp);
    lab.write("my-lib/rust-toolchain", "1.0.0").write(
        "my-lib/src/lib.rs",
        "pub const V: u8 = 3;\npub const BUILT: &str = env!(\"BUILT\");\n",
    );
    lab.write("abc/Cargo.toml", "[package]\nname = 'abc'\nversion = '0.1.0'\nedition = '2021'\n[dependencies]\nmy-lib = { path = '../my-lib' }\nnever-fetched = '1'\n");
    let printed = |source: &str| {
        let ran = lab
            .write("abc/src/bin/a.rs", source)
            .judge(&["exec", "abc/src/bin/a.rs"]);
        ran.exits(0).stdout.clone()
    };
    let first = printed("fn main() { print!(\"{}\", my_lib::BUILT) }");
    assert_eq!(
        printed("use my_lib::BUILT;\nfn main() { print!(\"{BUILT}\") }"),
        first
    );
    let value = "fn main() { print!(\"{}\", my_lib::V) }";
    assert_eq!(printed(value), "3");
    lab.write("my-lib/src/lib.rs", "pub const V: u8 = 4;\n");
    assert_eq!(printed(value), "4");
    lab.write("abc/src/bin/b.rs", "use never_fetched::x;\nfn main() {}")
        .judge(&["build", "abc/src/bin/b.rs"])
        .exits(2)
        .says("cargo fetch");
    assert!(!lab.path("abc/target").exists() && !lab.path("abc/Cargo.lock").exists());
}

#[test]
fn a_python_interactor_that_exits_with_0_or_1_works_as_testlib() {
    needs!("python3");
    let lab = Lab::new();
    lab.write("a.in", "1 2\n").write("i.py", "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\nsys.exit(input() != '3')\n");
    for (source, verdict) in [
        (SUM_SH, "AC"),
        ("read a; echo 4\n", "WA"),
        ("read a", "WA"),
        ("read a; exit 1", "RE"),
    ] {
        lab.write("a.sh", source);
        lab.run(&["a.sh", "--interactor=i.py"]).gives("a.sh", "JE");
        lab.run(&["a.sh", "--interactor=i.py", "--protocol=testlib"])
            .gives("a.sh", verdict);
    }
}

#[test]
fn a_tool_that_is_called_wrongly_is_not_the_solutions_wrong_answer() {
    needs!("python3");
    let lab = Lab::new();
    lab.write("a.sh", SUM_SH)
        .write("a.in", "1 2\n")
        .write("a.ans", "3\n");
    for (flag, tool) in [
        (
            "--interactor",
            "import argparse\nargparse.ArgumentParser().parse_args()\n",
        ),
        (
            "--interactor",
            "import sys\nprint('Usage: tool.py N')\nsys.exit(1)\n",
        ),
        (
            "--interactor",
            "import sys\nsys.exit('give me the number of the test set')\n",
        ),
        (
            "--interactor",
            "import subprocess, sys\ntry: subprocess.Popen(sys.argv[1:])\nexcept OSError as e: print(e); sys.exit(1)\n",
        ),
        (
            "--checker",
            "import sys\nsys.exit('usage: check.py OUTPUT')\n",
        ),
    ] {
        lab.write("tool.py", tool);
        for protocol in ["icpc", "testlib"] {
            lab.run(&["a.sh", flag, "tool.py", "--protocol", protocol])
                .exits(2)
                .gives("a.sh", "JE")
                .says("judge build");
        }
    }
    // The solution has ended, and the tool's stdin is closed, before the tool gives up.
    lab.write("quick.sh", "echo 3\n").write(
        "tool.py",
        "import select, sys\nhangup = select.poll()\nhangup.register(0, select.POLLRDHUP)\n\
         while not hangup.poll(0): pass\nsys.exit('give me the number of the test set')\n",
    );
    lab.run(&[
        "quick.sh",
        "--tests",
        ".",
        "--interactor",
        "tool.py",
        "--protocol",
        "testlib",
    ])
    .gives("quick.sh", "JE");
}

#[test]
fn an_interactor_that_has_listened_may_reject() {
    needs!("python3");
    let lab = Lab::new();
    lab.write("a.in", "1 2\n");
    for (solution, tool) in [
        (
            "echo 4\n",
            "# No subprocess.Popen here.\nexit(int(input() != '3'))\n",
        ),
        ("true\n", "import sys\nexit(int(sys.stdin.read() != '3'))\n"),
        (
            "read a; read b\n",
            "import select, sys\nprint(1, flush=True)\nselect.select([sys.stdin], [], [], 1)\nexit(1)\n",
        ),
    ] {
        lab.write("a.sh", solution).write("tool.py", tool);
        lab.run(&["a.sh", "--interactor", "tool.py", "--protocol", "testlib"])
            .gives("a.sh", "WA");
    }
}

#[test]
fn other_tests_keep_the_rules_beside_each_source() {
    let lab = Lab::new();
    lab.write("t/1.in", "1 2\n").write("t/1.out", "3\n");
    lab.write("a.sh", SUM_SH).write("b.sh", SUM_SH).write(
        "a.problem.toml",
        "output_file = 'cow.out'\ntime_limit = 7\n",
    );
    for order in [["a.sh", "b.sh"], ["b.sh", "a.sh"]] {
        lab.run(&[order[0], order[1], "--tests=t"])
            .gives("a.sh", "WA")
            .gives("b.sh", "AC")
            .says("7 s");
    }
}
