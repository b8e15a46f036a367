//! Library Checker's `info.toml`.

use crate::support::Lab;

const INFO: &str = "math/echo/info.toml";

fn program(include: &str, body: &str) -> String {
    format!(
        "#include <cstdio>\n#include <cstdlib>\n{include}\nint main(int, char** v) {{ int n = 0; (void)v; {body} }}\n"
    )
}

/// A repository with one problem, whose inputs are 1, 7 and 8.
fn repository() -> Lab {
    let lab = Lab::new();
    let info = "title = 'Echo'\ntimelimit = 10.0\n[[tests]]\nname = \"example.in\"\nnumber = 1\n[[tests]]\nname = \"near.cpp\"\nnumber = 2\n\
        [[solutions]]\nname = \"wa.cpp\"\nexpect = \"WA\"\n[[solutions]]\nname = \"function.cpp\"\nfunction = true\n[params]\nLEAST = 7\n";
    let hashes = r#"{"example_00.in": "4355a46b19d348dc2f57c046f8ef63d4538ebb936000f3c9ee954a27460dd865", "example_00.out": "4355a46b19d348dc2f57c046f8ef63d4538ebb936000f3c9ee954a27460dd865",
        "near_00.in": "10159baf262b43a92d95db59dae1f72c645127301661e0a3ce4e38b295a97c58", "near_00.out": "10159baf262b43a92d95db59dae1f72c645127301661e0a3ce4e38b295a97c58",
        "near_01.in": "aa67a169b0bba217aa0aa88a65346920c84c42447c36ba5f7ea65f422c1fe5d8", "near_01.out": "aa67a169b0bba217aa0aa88a65346920c84c42447c36ba5f7ea65f422c1fe5d8"}"#;
    lab.write(INFO, info)
        .write("common/testlib.h", "inline int first_in(const char* path) { int n = -1; fscanf(fopen(path, \"r\"), \"%d\", &n); return n; }\n")
        .write("math/echo/hash.json", hashes)
        .write("math/echo/gen/example_00.in", "1\n")
        .write("math/echo/gen/near.cpp", program("#include \"../params.h\"", r#"printf("%lld\n", LEAST + atoi(v[1]));"#))
        .write("math/echo/checker.cpp", program("#include \"testlib.h\"", "return first_in(v[2]) != first_in(v[3]);"))
        .write("math/echo/verifier.cpp", program("#include \"params.h\"", r#"scanf("%d", &n); return n > LEAST + 1;"#))
        .write("math/echo/sol/correct.cpp", program("", r#"scanf("%d", &n); printf("%d\n", n);"#))
        .write("math/echo/sol/wa.cpp", program("", "puts(\"1\");"))
        .write("math/echo/sol/function.cpp", "#include \"solve.hpp\"\nint solve(int n) { return n; }\n")
        .write("math/echo/grader/solve.hpp", "int solve(int);\n")
        .write("math/echo/grader/grader.cpp", program("#include \"solve.hpp\"", r#"scanf("%d", &n); printf("%d\n", solve(n));"#));
    lab
}

#[test]
fn a_problem_runs_from_its_recipes_and_is_held_against_its_hashes() {
    needs!("g++");
    let lab = repository();
    lab.run(&[])
        .exits(0)
        .gives("correct.cpp", "AC")
        .gives("wa.cpp", "WA")
        .gives("function.cpp", "AC");
    lab.write("mine.sh", "read n; echo $((n % 8))");
    assert_eq!(
        lab.run(&["mine.sh", "-p", "echo"])
            .exits(1)
            .never_says("making")
            .cases("mine.sh"),
        "AC AC WA"
    );
    lab.judge(&["check", "math/echo"])
        .exits(0)
        .says("3 inputs valid")
        .says("6 files as hash.json records");
    lab.judge(&["export", "math/echo", "--to", "kattis"])
        .exits(0)
        .says("2 solutions judged alike");
    assert!(!lab.path("math/echo/params.h").exists() && !lab.path("math/echo/in").exists());

    lab.write("math/echo/params.h", "#define LEAST 7LL\n")
        .amend(INFO, "LEAST = 7", "LEAST = 6")
        .amend(INFO, "number = 2", "number = 1");
    lab.run(&["mine.sh", "-p", "echo"]).exits(2);
    lab.judge(&["check", "math/echo"])
        .exits(1)
        .says("other bytes than hash.json records: near_00.in")
        .says("made by no test: near_01.in");
}
