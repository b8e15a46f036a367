//! `-D`, `--flags`, `--language`, and the languages that are only data.

use crate::support::Lab;

const MACRO_C: &str =
    "#include <stdio.h>\nint main() {\n#ifdef LOCAL\n  printf(\"%d\\n\", LOCAL + 2);\n#endif\n}\n";

fn with_case() -> Lab {
    let lab = Lab::new();
    lab.write("a.in", "1 2\n").write("a.ans", "3\n");
    lab
}

#[test]
fn a_define_reaches_every_language_and_the_cache_knows_it() {
    needs!("gcc", "python3", "rustc", "javac");
    let lab = with_case();
    for (name, source) in [
        ("a.c", MACRO_C),
        (
            "a.py",
            "import os\nprint(2 + int(os.environ.get('LOCAL', 0)))\n",
        ),
        ("a.rs", "fn main() { if cfg!(LOCAL) { println!(\"3\") } }\n"),
        (
            "a.java",
            "class A { public static void main(String[] a) { System.out.println(2 + Integer.getInteger(\"LOCAL\", 0)); } }\n",
        ),
    ] {
        lab.write(name, source);
        lab.run(&[name, "--incremental", "-t20", "-DLOCAL"])
            .gives(name, "AC");
        lab.run(&[name, "--incremental", "-t20"]).gives(name, "WA");
    }
    lab.run(&["a.c", "-D", "LOCAL=5"])
        .says("got '7'")
        .says("-DLOCAL=5");
    lab.run(&["a.c", "-D", "a b"]).exits(2);
}

#[test]
fn flags_add_to_the_build_of_solutions_alone() {
    needs!("gcc");
    let lab = with_case();
    lab.write("a.c", format!("#include <local.h>\n{MACRO_C}"))
        .write("my lib/local.h", "#define LOCAL ONE\n");
    lab.write("check.c", "#ifdef ONE\n#error\n#endif\n#include <stdio.h>\nint main() { return getchar() == '3' ? 42 : 43; }\n");
    lab.run(&["a.c", "--flags", "-I 'my lib' -DONE=1", "--checker=check.c"])
        .gives("a.c", "AC");
    lab.write(
        "judge.toml",
        "[language.c]\nflags = ['-Imy lib', '-DONE=1']\n",
    );
    lab.run(&["a.c"]).gives("a.c", "AC");
    lab.run(&["a.c", "--flags=-UONE -DONE=4"]).says("got '6'");
}

#[test]
fn a_language_is_chosen_for_the_files_that_it_fits() {
    needs!("python3", "pypy3");
    let lab = with_case();
    lab.write("judge.toml", "[language.python]\ninclude = 'lib'\n")
        .write("lib/mine.py", "");
    lab.write(
        "a.py",
        "import mine, sys\nprint(3 * (sys.implementation.name == 'pypy'))\n",
    )
    .write("a.sh", "echo 3\n");
    lab.run(&["a.py"]).gives("a.py", "WA");
    lab.run(&["a.py", "--language", "pypy"]).gives("a.py", "AC");
    lab.judge(&[
        "stress",
        "a.sh",
        "--against=a.py",
        "--language=pypy",
        "--runs=20",
    ])
    .exits(0);
    assert_eq!(
        lab.judge(&["exec", "a.py", "--language=pypy"]).stdout,
        "3\n"
    );
    lab.run(&["a.sh", "--language", "pypy"])
        .exits(2)
        .says("not a file of the language");
    lab.run(&["a.py", "--language", "pipy"])
        .exits(2)
        .says("pypy");
}

#[test]
fn six_more_languages_get_each_verdict() {
    needs!("ruby", "ghc", "ocamlopt", "fpc", "mcs", "mono", "php");
    let lab = with_case();
    for (name, right, crash) in [
        ("a.rb", "puts gets.split.sum(&:to_i)", "raise 'no'"),
        (
            "a.hs",
            "main = getLine >>= print . sum . map read . words",
            "main = error \"no\" :: IO ()",
        ),
        (
            "a.ml",
            "let () = Scanf.scanf \" %d %d\" (fun a b -> print_int (a + b))",
            "let () = failwith \"no\"",
        ),
        (
            "a.pas",
            "var a, b: longint; begin read(a, b); writeln(a + b) end.",
            "begin halt(1) end.",
        ),
        (
            "a.cs",
            "using System.Linq; class A { static void Main() { System.Console.WriteLine(System.Console.ReadLine().Split().Sum(int.Parse)); } }",
            "class A { static void Main() { throw new System.Exception(); } }",
        ),
        (
            "a.php",
            "<?php fscanf(STDIN, '%d %d', $a, $b); echo $a + $b;",
            "<?php throw new Exception();",
        ),
    ] {
        for (source, verdict) in [(right, "AC"), (crash, "RE"), ("<?php ) (", "CE")] {
            lab.write(name, source)
                .run(&[name, "-t20"])
                .gives(name, verdict);
        }
    }
}

#[test]
fn a_users_own_definition_of_a_later_language_stands_by_itself() {
    let lab = with_case();
    lab.write(
        "judge.toml",
        "[language.haskell]\nextensions = 'hs'\nrun = 'bash {source}'\n",
    )
    .write("a.hs", "echo 3\n");
    lab.run(&["a.hs"]).gives("a.hs", "AC");
}

#[test]
fn the_reference_answers_with_the_flags_that_it_is_judged_with() {
    let lab = Lab::problem("[input]\nformat = 'n:1..9'\n[[generate]]\nname = 'one'\n");
    lab.solution("reference.sh", "echo ${WORD:-none}\n");
    lab.judge(&["gen", "-DWORD=some"]).exits(0);
    assert_eq!(lab.read("testdata/one-1.ans"), "some\n");
}

#[test]
fn they_find_the_modules_beside_a_source() {
    needs!("ruby", "ghc", "fpc", "php");
    let lab = with_case();
    for (name, source, module, text) in [
        ("a.rb", "require_relative 'v'\nputs V", "v.rb", "V = 3"),
        (
            "a.hs",
            "import qualified My.V as V\nmain = print V.v",
            "My/V.hs",
            "module My.V where\nv = 3 :: Int",
        ),
        (
            "a.pas",
            "uses Three;\nbegin writeln(V) end.",
            "three.pas",
            "unit Three; interface const V = 3; implementation end.",
        ),
        ("a.php", "<?php require __DIR__ . '/v.php';", "v.php", "3"),
    ] {
        lab.write(name, source)
            .write(module, text)
            .run(&[name, "-t20"])
            .gives(name, "AC");
    }
}
