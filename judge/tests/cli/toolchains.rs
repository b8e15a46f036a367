//! What a build depends on besides its sources, and toolchains that are not what they seem.

use crate::support::{Lab, Ran};

#[test]
fn a_source_that_only_the_command_names_is_rebuilt() {
    needs!("gcc");
    for build in [
        "gcc -o {binary} {sources} {include}/extra.c",
        "sh -c 'gcc -o {binary} {source} $CPATH/*.c'",
    ] {
        let lab = Lab::sum("");
        let settings = format!("[language.c]\ninclude = 'lib'\nbuild = \"{build}\"");
        lab.write("judge.toml", settings).solution(
            "a.c",
            "int f(); int main() { __builtin_printf(\"%d\", f()); }",
        );
        for (value, verdict) in [(3, "AC"), (4, "WA")] {
            lab.write("lib/extra.c", format!("int f() {{ return {value}; }}"));
            lab.run(&["--incremental"]).gives("a.c", verdict);
        }
    }
}

/// A problem in `p` whose generator prints what `module` holds in place of `#`.
fn generated(generator: (&str, &str), module: (&str, &str)) -> Lab {
    let lab = Lab::new();
    let recipe = format!("[[generate]]\nname = 'r'\ncommand = '{}'", generator.0);
    lab.write("p/problem.toml", recipe)
        .write(
            "judge.toml",
            "[language.python]\ninclude = 'lib'\n[language.c]\ninclude = 'lib'",
        )
        .write("p/solutions/reference.sh", "cat")
        .write(&format!("p/{}", generator.0), generator.1)
        .write(module.0, module.1.replace('#', "5"));
    lab.judge(&["gen", "p"]).exits(0);
    lab
}

#[test]
fn an_edit_to_a_generators_library_or_data_makes_its_cases_stale() {
    needs!("python3", "gcc");
    let by_path = "import sys\nsys.path.append('../other')\nimport m\nprint(m.V)";
    let in_c = "#include <v.h>\nint main() { __builtin_printf(\"%d\\n\", V); }";
    for (generator, module) in [
        (("g.py", by_path), ("other/m.py", "V = #")),
        (
            ("g.py", "from kit import (\n m)\nprint(m.V)"),
            ("lib/kit/m.py", "V = #"),
        ),
        (
            ("g.py", "print(open('words.txt').read())"),
            ("p/words.txt", "#"),
        ),
        (("g.c", in_c), ("lib/v.h", "enum { V = # };")),
    ] {
        let lab = generated(generator, module);
        lab.write(module.0, module.1.replace('#', "6"));
        assert_ne!(lab.run(&["p", "--strict"]).code, 0, "{}", module.0);
        lab.judge(&["gen", "p"]).exits(0);
        assert_eq!(lab.read("p/testdata/r-1.in"), "6\n");
    }
}

fn drop_hash_of_libraries(lab: &Lab) {
    let mut lock = lab.read("p/testdata/generated.lock");
    let second_hash = lock.find(" and ").unwrap();
    lock.drain(second_hash..second_hash + " and ".len() + 16);
    lab.write("p/testdata/generated.lock", lock);
}

#[test]
fn a_lock_without_the_hash_of_libraries_keeps_a_case_that_cannot_be_made_again() {
    needs!("python3");
    let generator = ("g.py", "import m, time\nprint(m.V, time.time_ns())");
    let lab = generated(generator, ("lib/m.py", "V = #"));
    let pinned = lab.read("p/testdata/r-1.in");
    drop_hash_of_libraries(&lab);
    lab.run(&["p"]).exits(0);
    lab.judge(&["gen", "p"]).exits(0);
    assert_eq!(lab.read("p/testdata/r-1.in"), pinned);
    lab.run(&["p", "--strict"]).exits(0);
}

#[test]
fn a_lock_without_the_hash_of_libraries_is_stale_only_if_the_case_differs() {
    needs!("python3");
    let lab = generated(("g.py", "import m\nprint(m.V)"), ("lib/m.py", "V = #"));
    drop_hash_of_libraries(&lab);
    lab.run(&["p", "--strict"]).exits(0);
    lab.write("lib/m.py", "V = 6");
    lab.run(&["p"]).exits(2);
    lab.judge(&["gen", "p"]).exits(0);
    assert_eq!(lab.read("p/testdata/r-1.in"), "6\n");
}

#[test]
fn a_stub_is_a_missing_toolchain_but_a_source_cannot_pose_as_one() {
    needs!("gcc");
    let (lab, words) = (Lab::sum(""), "Unable to locate a Java Runtime.");
    for tool in ["bin/java", "bin/javac"] {
        lab.script(tool, &format!("#!/bin/sh\necho '{words}' >&2; exit 1\n"));
    }
    lab.solution(
        "A.java",
        "class A { public static void main(String[] a) {} }",
    )
    .solution("a.c", format!("#error {words}\nint main() {{}}"));
    let path = format!(
        "{}:{}",
        lab.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let ran = Ran::of(lab.command(&["run", "--json=-"]).env("PATH", path));
    ran.gives("A.java", "SKIP").gives("a.c", "CE");
}

#[test]
fn the_sandbox_takes_the_blame_for_a_move_that_landlock_1_refuses() {
    needs!("gcc", "rustc");
    needs_sandbox!();
    // This library only makes the kernel's version of Landlock read as 1.
    let old_kernel = "#include <dlfcn.h>
        long syscall(long n, long a, long b, long c, long d, long e, long f) {
            long (*real)(long, ...) = dlsym(RTLD_NEXT, \"syscall\");
            long got = real(n, a, b, c, d, e, f);
            return n == 444 && !a && (int)c == 1 && got > 1 ? 1 : got;
        }";
    let lab = Lab::sum("").with_own_cache();
    let build = "rustc --crate-name main --crate-type lib -o libmain.rlib {source}";
    let settings =
        format!("[language.lib]\nextensions = ['lib']\nbuild = '{build}'\nrun = 'echo 3'");
    lab.write("old.c", old_kernel)
        .write("judge.toml", settings)
        .solution("a.lib", "");
    let flags = [
        "-D_GNU_SOURCE",
        "-shared",
        "-fPIC",
        "-o",
        "old.so",
        "old.c",
        "-ldl",
    ];
    Ran::of(lab.program("gcc").args(flags)).exits(0);
    let mut run = lab.command(&["run", "--json=-"]);
    Ran::of(run.env("LD_PRELOAD", lab.path("old.so")))
        .gives("a.lib", "JE")
        .says("--no-sandbox");
}

#[test]
fn a_cargo_projects_patch_is_built_and_is_not_bundled() {
    needs!("cargo", "rustc");
    let lab = Lab::new();
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n");
    let dependencies = "[dependencies]\nmine = { version = '1', optional = true }\n\
                        [patch.crates-io]\nmine = { path = '../mine' }";
    lab.write("mine/Cargo.toml", package("mine"))
        .write("mine/src/lib.rs", "pub const V: u8 = 3;")
        .write("abc/Cargo.toml", package("abc") + dependencies)
        .write("abc/a.rs", "fn main() { print!(\"{}\", mine::V) }");
    assert_eq!(lab.judge(&["exec", "abc/a.rs"]).exits(0).stdout, "3");
    lab.judge(&["bundle", "abc/a.rs"]).exits(1);
}

#[test]
fn build_keeps_a_copy_of_an_edited_script_and_of_another_program() {
    needs!("bash");
    let lab = Lab::new();
    let build = || lab.judge(&["build", "a.sh", "-o", "go"]).exits(0).code;
    lab.write("a.sh", "echo 1");
    build();
    lab.write("a.sh", "echo 2");
    build();
    assert!(!lab.path("go.~1~").exists());
    let edited = lab.read("go").replace("exec ", "exec time ");
    for (content, copy) in [(edited.as_str(), "go.~1~"), ("\x7fELF other", "go.~2~")] {
        lab.write("go", content);
        build();
        assert_eq!(lab.read(copy), content);
    }
}
