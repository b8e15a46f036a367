//! Languages, and the cache of builds.

use std::fs;
use std::path::{Path, PathBuf};

use crate::limits::c;
use crate::support::{Lab, Ran, SUM_SH, eventually};

/// Checks that the source is accepted, and that it gets CE with a syntax error added.
fn assert_judged(name: &str, source: &str) {
    let lab = Lab::sum("time_limit = 10");
    lab.solution(name, source).run(&["--strict"]).exits(0);
    lab.solution(name, format!("{source}\n)("))
        .run(&[])
        .exits(1)
        .gives(name, "CE");
}

#[test]
fn c_is_judged_with_online_judge_defined() {
    assert_judged(
        "a.c",
        "#include <math.h>\n#include <stdio.h>\n#ifdef ONLINE_JUDGE\nint main() { double a, b; scanf(\"%lf %lf\", &a, &b); printf(\"%g\", cbrt(pow(a + b, 3))); }\n#endif",
    );
}

#[test]
fn cpp_is_judged() {
    needs!("g++");
    assert_judged(
        "a.C",
        "#include <cstdio>\n#include <thread>\nint main() { std::thread([] { printf(\"%d\", 2 + ONLINE_JUDGE); }).join(); }",
    );
}

#[test]
fn rust_is_judged() {
    assert_judged(
        "a.rs",
        "fn main() { std::thread::spawn(|| println!(\"3\")).join().unwrap() }",
    );
}

#[test]
fn python_is_cpython_unless_its_first_line_names_pypy() {
    needs!("python3", "pypy3");
    let source = |name| {
        format!(
            "import sys\nassert sys.implementation.name == '{name}'\nprint(sum(map(int, open(0).read().split())))"
        )
    };
    assert_judged("a.py", &source("cpython"));
    assert_judged("a.py", &format!("#!/usr/bin/env pypy3\n{}", source("pypy")));
}

#[test]
fn java_is_judged_whatever_its_file_is_called() {
    needs!("javac");
    assert_judged(
        "my solution.java",
        "\u{feff}package a.b; class Helper {} public class Other { public static void main(String[] é) { System.out.println(3); } }",
    );
}

#[test]
fn kotlin_is_judged() {
    needs!("kotlinc");
    Lab::sum("time_limit = 10")
        .solution("a.kt", "fun main(args: Array<String>) { println(3) }")
        .run(&["--strict"])
        .exits(0);
}

#[test]
fn go_is_judged() {
    needs!("go");
    assert_judged(
        "a.go",
        "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }",
    );
}

#[test]
fn javascript_is_judged() {
    needs!("node");
    assert_judged(
        "a.js",
        "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' '); console.log(+a + +b)",
    );
}

#[test]
fn shell_is_judged_even_with_crlf() {
    assert_judged("a.sh", &SUM_SH.replace('\n', "\r\n"));
}

#[test]
fn a_compile_error_shows_the_compilers_message() {
    Lab::sum("")
        .solution("a.c", "int main() {\n  return missing;\n}")
        .judge(&["run"])
        .exits(1)
        .says("a.c:2:10: error")
        .says("return missing;");
}

#[test]
fn languages_are_set_key_by_key_with_the_repository_over_the_user() {
    let lab = Lab::sum("");
    lab.solution("a.txt3", "3\n");
    lab.write(
        "../config/judge/judge.toml",
        "[language.text]\nextensions = ['txt3']\nrun = 'rev {source} {source}'",
    )
    .run(&[])
    .gives("a.txt3", "WA");
    lab.write("judge.toml", "[language.text]\nrun = 'cat {source}'")
        .run(&[])
        .exits(0);
    lab.write("judge.toml", "[language.text]\nrun = 'cat {source} ; true'")
        .run(&[])
        .gives("a.txt3", "RE");
    lab.write("judge.toml", "[language.text]\nrun = 'cat {file}'")
        .run(&[])
        .exits(2)
        .says("unknown placeholder `{file}`");
}

#[test]
fn a_change_to_any_included_file_is_rebuilt() {
    let lab = Lab::sum("");
    lab.write("judge.toml", "[language.c]\ninclude = ['library']")
        .write("library/far/one.h", "#include \"deeper.h\"");
    lab.solution("a.c", "#include <stdio.h>\n#include <far/one.h>\n#include \"../shared/two.h\"\nint main() { printf(\"%d\", ONE + TWO); }");
    let parts = [
        ("library/far/deeper.h", "#define ONE 1"),
        ("shared/two.h", "#define TWO 2"),
    ];
    parts
        .iter()
        .for_each(|(name, text)| _ = lab.write(name, text));
    for (name, text) in parts {
        lab.run(&[]).exits(0);
        lab.write(name, format!("{text}0"))
            .run(&[])
            .gives("a.c", "WA");
        lab.write(name, text);
    }
}

#[test]
fn rust_and_python_modules_are_followed() {
    needs!("python3");
    let lab = Lab::sum("");
    lab.solution("a.rs", "mod _lib;\nfn main() { println!(\"{}\", _lib::X) }")
        .solution("b.py", "from _lib import X\nprint(X)");
    for (value, verdict) in [(3, "AC"), (4, "WA")] {
        lab.solution("_lib.rs", format!("pub const X: i32 = {value};"))
            .solution("_lib.py", format!("X = {value}"));
        lab.run(&[]).gives("a.rs", verdict).gives("b.py", verdict);
    }
}

#[test]
fn a_changed_flag_compiler_or_checker_is_noticed() {
    let lab = Lab::sum("[checker]\nsource = 'check.sh'");
    let compiler =
        |flags: &str| _ = lab.script("bin/cc", &format!("#!/bin/sh\nexec gcc {flags} \"$@\""));
    let build = |flags: &str| {
        _ = lab.write(
            "judge.toml",
            format!(
                "[language.c]\nbuild = '{} {flags} -o {{binary}} {{source}}'",
                lab.path("bin/cc").display()
            ),
        )
    };
    let checker = |wanted: &str| {
        _ = lab.write(
            "check.sh",
            format!("[ \"$(cat)\" = 3{wanted} ] && exit 42; exit 43"),
        )
    };
    lab.solution("a.c", c("\n#ifdef WRONG\nputs(\"4\");\n#endif\n"));
    let changes: [&dyn Fn(&str); 3] = [&compiler, &build, &checker];
    for change in changes {
        changes.iter().for_each(|reset| reset(""));
        lab.run(&["--incremental"]).exits(0);
        change("-DWRONG");
        lab.run(&["--incremental"]).gives("a.c", "WA");
    }
}

#[test]
fn a_toolchain_that_cannot_link_statically_links_dynamically() {
    let lab = Lab::sum("");
    (2..=100).for_each(|id| _ = lab.case(&id.to_string(), "", "3"));
    lab.write(
        "judge.toml",
        "[language.c]\nstatic_flags = '-static -lno_such_library'",
    )
    .solution("a.c", c(""))
    .run(&[])
    .exits(0);
}

#[test]
fn a_solution_with_many_cases_is_linked_statically() {
    let lab = Lab::sum("");
    lab.solution(
        "a.c",
        c("if (!system(\"grep -q libc /proc/$PPID/maps\")) return 1"),
    );
    lab.run(&[]).gives("a.c", "RE");
    (2..=100).for_each(|id| _ = lab.case(&id.to_string(), "", "3"));
    lab.run(&["--case", "1"]).exits(0);
}

#[test]
fn a_shim_is_resolved_once_and_again_when_the_version_changes() {
    let lab = Lab::sum("");
    let manager = lab.path(".xenv").display().to_string();
    lab.script(".xenv/shims/xlang", "#!/bin/sh\nexit 1");
    lab.script(".xenv/bin/xenv", &format!("#!/bin/sh\necho asked >> {manager}/log; echo {manager}/versions/$(cat {manager}/version)/bin/$2"));
    for version in ["3", "44"] {
        lab.script(
            &format!(".xenv/versions/{version}/bin/xlang"),
            &format!("#!/bin/sh\necho {version}"),
        );
    }
    lab.write(
        "judge.toml",
        "[language.x]\nextensions = ['x']\nrun = 'xlang {source}'",
    )
    .solution("a.x", "");
    let run = || {
        Ran::of(
            lab.command(&["run"])
                .env("PATH", format!("{manager}/shims:/usr/bin:/bin")),
        )
    };
    lab.write(".xenv/version", "3");
    run().exits(0);
    run().exits(0);
    assert_eq!(lab.read(".xenv/log"), "asked\n");
    lab.write(".xenv/version", "44");
    run().exits(1);
}

/// The paths with this name, at any depth below a folder of the cache.
fn cached(folder: &Path, name: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    entries
        .flat_map(|path| {
            if path.ends_with(name) {
                vec![path]
            } else {
                cached(&path, name)
            }
        })
        .collect()
}

#[test]
fn a_build_is_reused_until_it_is_damaged() {
    let lab = Lab::sum("").with_own_cache();
    lab.solution("a.c", c("")).run(&[]).exits(0);
    let binary = cached(&lab.cache(), "judge-program").remove(0);
    let built_at = || binary.metadata().unwrap().modified().unwrap();
    let (first, size) = (built_at(), binary.metadata().unwrap().len() as usize);
    lab.run(&[]).exits(0);
    assert_eq!(built_at(), first);
    let damages: [&dyn Fn() -> std::io::Result<()>; 4] = [
        &|| fs::write(&binary, vec![0; size]),
        &|| fs::write(&binary, "short"),
        &|| fs::remove_file(&binary),
        &|| fs::write(cached(&lab.cache(), "manifest").remove(0), "junk"),
    ];
    for damage in damages {
        damage().unwrap();
        lab.run(&[]).exits(0);
    }
}

#[test]
fn the_least_recently_used_build_is_evicted() {
    let lab = Lab::sum("").with_own_cache();
    for name in ["a.sh", "b.sh", "a.sh", "c.sh"] {
        lab.solution(name, format!("{SUM_SH}#{}", "x".repeat(40_000)));
        Ran::of(
            lab.command(&["run", &format!("solutions/{name}")])
                .env("JUDGE_CACHE_SIZE", "100 KiB"),
        )
        .exits(0);
    }
    assert_eq!(
        ["a.sh", "b.sh", "c.sh"].map(|name| cached(&lab.cache(), name).len()),
        [1, 0, 1]
    );
    lab.judge(&["doctor"])
        .exits(0)
        .says("cache in")
        .says("KiB of 2048 MiB")
        .says("GNU bash, version");
}

#[test]
fn the_precompiled_header_changes_no_program() {
    needs!("g++");
    let lab = Lab::sum("").with_own_cache();
    // The mechanism is the same for any header, and this one is quick to compile.
    lab.write("judge.toml", "[language.cpp]\nprecompile = 'vector'");
    let program = |lead: &str, is_debug: bool| {
        format!(
            "{lead}#include <vector>\n#include <vector>\n#include <cstdio>\nstatic_assert((sizeof(std::vector<int>) > 24) == {is_debug});\nint main() {{ puts(\"3\"); }}"
        )
    };
    lab.solution("a.cpp", program("", false)).run(&[]).exits(0);
    eventually("the header is made", || {
        cached(&lab.cache().join("judge-entries"), "vector.gch").len() == 1
    });
    lab.solution("a.cpp", program("// edited\n", false))
        .solution("b.cpp", program("#define _GLIBCXX_DEBUG\n", true))
        .run(&[])
        .exits(0);

    // The header's folder is on the include path only where it may be used.
    let probe = "#include <vector>\n#include <cstdio>\nint main() {\n#if __has_include(<vector.gch>)\nputs(\"3\");\n#endif\n}";
    lab.solution("a.cpp", probe)
        .solution("b.cpp", format!("#pragma GCC optimize(2)\n{probe}"));
    lab.run(&[]).gives("a.cpp", "AC").gives("b.cpp", "WA");
}
