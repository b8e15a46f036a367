//! `judge mutate`, from end to end. The mutation operators have table tests of their own.

use serde_json::Value;

use crate::support::{Lab, Ran};

/// Prints whether a mark reaches the pass mark, which is 5.
const GRADE_C: &str = r#"#include <stdio.h>
int main() {
  int x;
  scanf("%d", &x);
  if (x < 0) x = 0;
  puts(x >= 5 ? "pass" : "fail");
}
"#;

/// A problem in which no case is at the pass mark. It has few inputs, since the search tries them
/// all on any mutant that is still right.
fn grades(name: &str, source: &str) -> Lab {
    let lab = Lab::problem("time_limit = 10\n[input]\nformat = 'x:0..9'\n");
    lab.case("sample/1", "1\n", "fail\n")
        .case("secret/1", "9\n", "pass\n")
        .solution(name, source);
    lab
}

fn mutate(lab: &Lab, args: &[&str]) -> Ran {
    lab.judge(&[&["mutate", "--json", "-"], args].concat())
}

/// The first mutant whose changed line holds this text.
#[track_caller]
fn mutant(ran: &Ran, changed: &str) -> Value {
    let json = ran.json();
    let mut all = json["solutions"][0]["mutants"].as_array().unwrap().iter();
    all.find(|mutant| mutant["changed"].as_str().unwrap().contains(changed))
        .unwrap_or_else(|| panic!("no `{changed}` in {json:#}"))
        .clone()
}

#[test]
fn a_hole_is_shown_with_its_line_and_input_and_save_closes_it() {
    needs!("gcc");
    let lab = grades("a.c", GRADE_C);
    let ran = mutate(&lab, &[]);
    ran.exits(1)
        .says("line 6, a comparison's boundary (WA)")
        .says("+ puts(x > 5")
        .says("may be right");
    let hole = mutant(&ran, "x > 5");
    assert_eq!(
        ran.json()["solutions"][0]["inputs"][hole["input"].as_u64().unwrap() as usize]["text"],
        "5\n"
    );
    assert_eq!(mutant(&ran, "x <= 0")["status"], "survived");
    assert_eq!(
        std::fs::read_dir(lab.path("testdata/secret"))
            .unwrap()
            .count(),
        2
    );

    lab.case("secret/hole-1", "8\n", "pass\n");
    mutate(&lab, &["--save", "secret/hole"])
        .exits(1)
        .says("stored as secret/hole-2");
    assert_eq!(lab.read("testdata/secret/hole-1.in"), "8\n");
    let ran = mutate(&lab, &[]);
    ran.exits(0).says("0 holes");
    assert_eq!(mutant(&ran, "x > 5")["status"], "killed");
    lab.judge(&["check"]).exits(0);
}

#[test]
fn python_java_and_rust_are_mutated_too() {
    for (tool, name, source) in [
        (
            "python3",
            "a.py",
            "# An old Mac's line ends.\rprint('pass' if int(input()) >= 5 else 'fail')\r",
        ),
        (
            "javac",
            "A.java",
            "public class A { public static void main(String[] a) {\nSystem.out.println(new java.util.Scanner(System.in).nextInt() >= 5 ? \"pass\" : \"fail\"); } }",
        ),
        (
            "rustc",
            "a.rs",
            "fn main() { let x: u8 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\nprintln!(\"{}\", if x >= 5 { \"pass\" } else { \"fail\" }); }",
        ),
    ] {
        needs!(tool);
        let lab = grades(name, source);
        // Java is slow to start, so there are even fewer inputs here.
        lab.write(
            "problem.toml",
            "time_limit = 10\n[input]\nformat = 'x:4..6'\n",
        )
        .case("sample/1", "4\n", "fail\n")
        .case("secret/1", "6\n", "pass\n");
        assert_eq!(mutant(mutate(&lab, &[]).exits(1), "> 5")["status"], "hole");
    }
}

#[test]
fn a_mutant_that_loops_or_does_not_compile_is_no_error() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main() {\n  volatile unsigned x = 3;\n  int a[3], *p = a + 2;\n  while (x > 0) x--;\n  printf(\"%d\\n\", (int)(p - a));\n}\n";
    let lab = Lab::problem("time_limit = 50\n[input]\nformat = 'x:1'\n");
    lab.case("1", "1\n", "2\n").solution("a.c", source);
    let ran = mutate(&lab, &[]);
    ran.exits(0);
    assert_eq!(mutant(&ran, "x >= 0")["verdict"], "TLE");
    assert_eq!(mutant(&ran, "p + a")["status"], "not-compiled");
}

#[test]
fn a_package_needs_no_format_and_an_input_that_its_validator_refuses_is_no_hole() {
    needs!("gcc");
    let lab = Lab::new();
    lab.write("problem.yaml", "name: grades")
        .write("submissions/accepted/a.c", GRADE_C);
    lab.write(
        "input_validators/v.sh",
        "read x; ((x >= 0 && x <= 9 && x != 4)) && exit 42; exit 43\n",
    );
    for (name, input, answer) in [("sample/1", "1\n", "fail\n"), ("secret/1", "9\n", "pass\n")] {
        lab.write(&format!("data/{name}.in"), input)
            .write(&format!("data/{name}.ans"), answer);
    }
    let ran = mutate(&lab, &["--save", "hole"]);
    ran.exits(1).says("rest on a guess");
    assert_eq!(mutant(&ran, "x >= 4")["status"], "survived");
    assert_eq!(
        [
            lab.read("data/secret/hole-1.in"),
            lab.read("data/secret/hole-1.ans")
        ],
        ["5\n", "pass\n"]
    );
}

#[test]
fn what_cannot_be_mutated_is_an_error() {
    needs!("gcc");
    mutate(&grades("a.py", "import other"), &[])
        .exits(2)
        .says("no mistake can be made");
    mutate(&grades("a.sh", "echo"), &[])
        .exits(2)
        .says("no right solution to mutate");
    mutate(&grades("a.c", &GRADE_C.replace("5", "10")), &[])
        .exits(2)
        .says("gets WA on secret/1");
    mutate(&grades("a.c", GRADE_C), &["--solution", "b*"])
        .exits(2)
        .says("matches --solution");
}

#[test]
fn the_time_flag_cuts_a_running_solution_short() {
    needs!("python3");
    let lab = grades(
        "a.py",
        "import signal\nsignal.pause()\nprint('pass' if int(input()) >= 5 else 'fail')\n",
    );
    let ran = mutate(&lab, &["--time", "0.3"]);
    ran.exits(2).says("the time ran out").says("not tried");
    assert_eq!(ran.json()["complete"], false);
}

#[test]
fn a_case_that_is_worth_nothing_is_not_taken_to_close_a_hole() {
    needs!("gcc");
    let lab = grades("a.c", GRADE_C);
    lab.write(
        "problem.toml",
        "[input]\nformat = 'x:0..9'\n[[group]]\nname = 'secret'\npoints = 100\n",
    );
    mutate(&lab, &["--save", "hole"])
        .exits(2)
        .says("worth nothing");
    mutate(&lab, &["--save", "secret/hole"])
        .exits(1)
        .says("stored as secret/hole-2");
}

#[test]
fn save_adds_larger_inputs_that_catch_mistakes_of_other_kinds() {
    needs!("gcc");
    // No mutant of this is still right, so each search ends as soon as all have failed.
    let sum = r#"#include <stdio.h>
int main() {
  int n, x, sum = 0;
  scanf("%d", &n);
  for (int i = 0; i < n; i++) {
    scanf("%d", &x);
    sum += x;
  }
  printf("%d\n", sum);
}
"#;
    let lab = Lab::problem("time_limit = 10\n[input]\nformat = \"n:1..100\\na[n]:0..9\"\n");
    lab.case("sample/1", "1\n0\n", "0\n").solution("a.c", sum);
    lab.write(
        "short.sh",
        "read n; read a; ((n > 10)) && exit 1; echo $((${a// /+}))\n",
    );
    let ran = mutate(&lab, &["--save", "secret/hole"]);
    let found = &ran.exits(1).says("larger inputs").json()["solutions"][0];
    let length = |key: &str| found[key].as_array().unwrap().len();
    let holes = found["mutants"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|mutant| mutant["status"] == "hole");
    assert!(length("inputs") + length("larger_inputs") <= holes.count());
    lab.run(&["short.sh", "-p", "."]).gives("short.sh", "RE");
}

#[test]
fn a_match_that_cannot_be_mutated_is_named() {
    needs!("gcc");
    let lab = grades("a.c", GRADE_C);
    lab.solution("b.sh", "read x; ((x >= 5)) && echo pass || echo fail\n");
    mutate(&lab, &["--solution=*"])
        .exits(1)
        .says("b.sh cannot be mutated");
}
