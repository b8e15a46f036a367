//! Function problems.

use crate::support::Lab;

struct Language {
    name: &'static str,
    tool: &'static str,
    grader: (&'static str, &'static str),
    /// A file's name, and a solution whose third line has `a + b`.
    solution: (&'static str, &'static str),
}

const C_GRADER: &str = "#include <stdio.h>\n#include \"task.h\"\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b) + {{BIAS}}); }\n";
const C_SOLUTION: &str = "#include \"task.h\"\nint add(int a, int b) {\n  return a + b;\n}\n";
const LANGUAGES: [Language; 5] = [
    Language {
        name: "c",
        tool: "gcc",
        grader: ("grader.c", C_GRADER),
        solution: ("mine.c", C_SOLUTION),
    },
    Language {
        name: "cpp",
        tool: "g++",
        grader: ("grader.cpp", C_GRADER),
        solution: ("mine.cpp", C_SOLUTION),
    },
    Language {
        name: "python",
        tool: "python3",
        grader: (
            "grader.py",
            "import sys\nfrom adder import add\nprint(add(*map(int, sys.stdin.read().split())) + {{BIAS}})\n",
        ),
        solution: ("mine.py", "# Adds.\ndef add(a, b):\n    return a + b\n"),
    },
    Language {
        name: "rust",
        tool: "rustc",
        grader: (
            "grader.rs",
            "mod adder;\nfn main() { let t = std::io::read_to_string(std::io::stdin()).unwrap(); let v: Vec<i32> = t.split_whitespace().map(|w| w.parse().unwrap()).collect(); println!(\"{}\", adder::add(v[0], v[1]) + {{BIAS}}); }\n",
        ),
        solution: (
            "mine.rs",
            "#![allow(unused)]\npub fn add(a: i32, b: i32) -> i32 {\n    a + b\n}\n",
        ),
    },
    Language {
        name: "java",
        tool: "javac",
        grader: (
            "grader.java",
            "public class grader { public static void main(String[] x) { var s = new java.util.Scanner(System.in); System.out.println(adder.add(s.nextInt(), s.nextInt()) + {{BIAS}}); } }\n",
        ),
        solution: (
            "adder.java",
            "public class adder {\n  static int add(int a, int b) {\n    return a + b;\n  }\n  public static void main(String[] x) { System.out.println(3); }\n}\n",
        ),
    },
];

fn function_problem(language: &Language) -> Lab {
    let (file, text) = language.grader;
    let header = if language.name.starts_with('c') {
        ", 'task.h'"
    } else {
        ""
    };
    let lab = Lab::sum(&format!(
        "[constants]\nBIAS = 0\n[grader]\n{} = ['{file}'{header}]\n",
        language.name
    ));
    lab.write(file, text)
        .write("task.h", "int add(int a, int b);\n");
    lab
}

#[test]
fn a_grader_calls_the_solution_and_errors_point_at_its_lines() {
    for language in &LANGUAGES {
        needs!(language.tool);
        let lab = function_problem(language);
        let (name, source) = language.solution;
        let run = |source: String| lab.solution(name, source).run(&["--incremental"]);
        run(source.to_owned()).exits(0);
        run(source.replace("a + b", "a - b")).gives(name, "WA");
        let broken = run(source.replace("a + b", "a + b b"));
        let line = if language.name == "python" {
            format!("{name}\", line 3")
        } else {
            format!("{name}:3")
        };
        assert!(
            broken.gives(name, "CE").solution(name)["message"]
                .as_str()
                .unwrap()
                .contains(&line),
            "{}",
            broken.stderr
        );
        lab.write(
            language.grader.0,
            language.grader.1.replace("{{BIAS}}", "1"),
        );
        run(source.to_owned()).gives(name, "WA");
    }
}

#[test]
fn the_grader_never_finds_another_solution_in_place_of_this_one() {
    for language in &LANGUAGES[2..] {
        needs!(language.tool);
        let lab = function_problem(language);
        let (name, source) = language.solution;
        let extension = name.split_once('.').unwrap().1;
        lab.solution(&format!("adder.{extension}"), source);
        let empty = format!("empty.{extension}");
        let ran = lab
            .solution(
                &empty,
                if extension == "java" {
                    "class other {}\n"
                } else {
                    "\n"
                },
            )
            .run(&[]);
        ran.gives(&format!("adder.{extension}"), "AC")
            .gives(&empty, if extension == "py" { "RE" } else { "CE" });
    }
}

#[test]
fn a_contestants_own_copies_do_not_replace_the_graders_files() {
    needs!("gcc");
    let lab = function_problem(&LANGUAGES[0]);
    lab.write("home/grader.c", C_SOLUTION)
        .write("home/task.h", "#error mine\n")
        .write("home/whole.c", "int main() {}\n")
        .write("home/a.sh", "echo 3\n");
    lab.run(&["home/grader.c", "-p", "."]).exits(0);
    lab.run(&["home/whole.c", "-p", "."])
        .gives("whole.c", "CE")
        .says("grader has the `main`");
    lab.run(&["home/a.sh", "-p", "."])
        .exits(2)
        .says("the problem has no grader for shell, only for c");
    lab.judge(&["bundle", "home/grader.c", "-p", "."])
        .exits(0)
        .never_says("scanf");
    lab.solution("a.sh", "echo 3\n")
        .run(&[])
        .exits(0)
        .says("a.sh is judged as a whole program");
}

#[test]
fn a_grader_may_include_the_solution_or_be_told_its_name() {
    needs!("gcc", "python3");
    let lab = function_problem(&LANGUAGES[0]);
    lab.write("grader.c", C_GRADER.replace("task.h", "sol.c"))
        .solution("a.c", C_SOLUTION)
        .solution("sol.c", C_SOLUTION.replace('+', "-"));
    lab.run(&[]).gives("a.c", "AC").gives("sol.c", "WA");
    let lab = function_problem(&LANGUAGES[2]);
    lab.write(
        "grader.py",
        format!("import zlib\n{}", LANGUAGES[2].grader.1),
    )
    .solution("a.py", LANGUAGES[2].solution.1);
    lab.run(&[])
        .exits(2)
        .says("say module = \"NAME\" under [grader]");
    lab.write(
        "problem.toml",
        lab.read("problem.toml") + "module = 'adder'\n",
    )
    .run(&[])
    .exits(0);
}

#[test]
fn check_builds_the_public_grader_with_the_reference() {
    needs!("gcc");
    let lab = function_problem(&LANGUAGES[0]);
    lab.solution("reference.c", C_SOLUTION)
        .write("attachments/c/grader.c", C_GRADER.replace("{{BIAS}}", "0"));
    lab.judge(&["check"])
        .exits(1)
        .says("attachments/c/grader.c does not build with reference.c")
        .says("task.h");
    lab.write("attachments/c/task.h", "int add(int a, int b);\n")
        .write(
            "attachments/c/task.c",
            "int add(int a, int b) { return 0; }\n",
        );
    lab.judge(&["check"])
        .exits(0)
        .says("attachments/c/grader.c builds with reference.c");
    lab.write("attachments/c/task.h", "int add(int a);\n")
        .judge(&["check"])
        .exits(1);
}

#[test]
fn faulty_keys_are_errors_at_their_line() {
    for (keys, cause) in [
        ("cxx = ['task.h']", "there is no language `cxx`"),
        ("c = ['other.c']", "other.c` does not exist"),
        ("c = ['task.h']", "none of these is a source in c"),
    ] {
        let lab = Lab::sum(&format!("[grader]\n{keys}\n"));
        lab.write("task.h", "")
            .run(&[])
            .exits(2)
            .says("problem.toml:2")
            .says(cause);
    }
}
