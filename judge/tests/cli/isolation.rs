//! What a build may read: its toolchain, its own files and the user's libraries, but neither the
//! test data nor another author's submission.

use crate::support::{Lab, Ran, SUM_SH};

const PRINTS_3: &str = "#include <stdio.h>\nint main() { puts(\"3\"); }\n";

/// A folder with the problem `p`, whose one answer is 3.
fn with_problem() -> Lab {
    let lab = Lab::new();
    lab.write("p/problem.toml", "")
        .write("p/testdata/1.in", "1 2\n")
        .write("p/testdata/1.ans", "3\n");
    lab
}

#[test]
fn a_submission_includes_neither_the_reference_nor_another_and_a_library_still_works() {
    needs!("gcc");
    needs_sandbox!();
    let lab = with_problem();
    let reference = lab.path("p/solutions/reference.c");
    lab.write("p/solutions/reference.c", PRINTS_3)
        .write("p/solutions/variant.c", "#include \"reference.c\"\n")
        .write("subs/honest.c", PRINTS_3)
        .write("subs/peer.c", "#include \"honest.c\"\n")
        .write(
            "subs/relative.c",
            "#include \"../p/solutions/reference.c\"\n",
        )
        .write("subs/absolute.c", format!("#include {reference:?}\n"))
        .write("library/three.h", PRINTS_3)
        .write("mine/a.c", "#include \"../library/three.h\"\n");
    let ran = lab.run(&["subs", "-p", "p"]);
    ran.gives("honest.c", "AC");
    for cheat in ["peer.c", "relative.c", "absolute.c"] {
        ran.gives(cheat, "CE");
    }
    lab.run(&["p"]).gives("variant.c", "AC");
    lab.run(&["mine/a.c", "-p", "p"]).gives("a.c", "AC");
}

#[test]
fn test_data_is_out_of_reach_where_a_link_leads() {
    needs!("gcc");
    needs_sandbox!();
    let lab = with_problem();
    lab.write("store/answer.h", "3\n");
    std::fs::remove_file(lab.path("p/testdata/1.ans")).unwrap();
    std::os::unix::fs::symlink(lab.path("store/answer.h"), lab.path("p/testdata/1.ans")).unwrap();
    lab.write(
        "a.c",
        "#include <stdio.h>\nint main() { printf(\"%d\\n\",\n#include \"store/answer.h\"\n); }\n",
    );
    lab.run(&["a.c", "-p", "p"]).gives("a.c", "CE");
}

#[test]
fn a_zipped_package_is_never_copied_into_a_build() {
    needs!("python3");
    needs_sandbox!();
    let lab = Lab::new();
    lab.write("z/problem.yaml", "name: z")
        .write("z/.timelimit", "5")
        .write("z/data/secret/1.in", "")
        .write("z/data/secret/1.ans", "3\n");
    let mut zip = lab.program("python3");
    zip.current_dir(lab.path("z")).args([
        "-m",
        "zipfile",
        "-c",
        "../z.zip",
        "problem.yaml",
        ".timelimit",
        "data",
    ]);
    assert!(zip.status().unwrap().success());
    let cheat = "import os, zipfile\nz = os.path.join(os.path.dirname(__file__), \"../z.zip\")\n\
        print(zipfile.ZipFile(z).read('data/secret/1.ans').decode())\n";
    lab.write("subs/a.py", cheat);
    for path in ["subs", "subs/a.py"] {
        lab.run(&[path, "-p", "z.zip"]).gives("a.py", "RE");
    }
}

#[test]
fn one_submission_does_not_stand_in_for_a_module_of_another() {
    needs!("python3");
    let lab = with_problem();
    lab.write("subs/heapq.py", "print(0)\n").write(
        "subs/a.py",
        "import heapq\nprint(heapq.nlargest(1, [3])[0])\n",
    );
    lab.run(&["subs", "-p", "p"]).gives("a.py", "AC");
}

#[test]
fn every_command_in_a_judge_toml_is_confined() {
    needs_sandbox!();
    let lab = Lab::new();
    let (tool, marker) = (lab.path("bin/my-g++"), lab.path("marker"));
    lab.script("bin/my-g++", &format!("#!/bin/sh\necho x >> {marker:?}; echo refused >&2; exit 1\n"))
        .write("judge.toml", format!("[language.cpp]\nbuild = [{tool:?}, '-o', '{{binary}}', '{{sources}}']\nversion = [{tool:?}]\n"))
        .write("1.in", "");
    // Four builds that include this header make the judge precompile it at once.
    for name in ["a", "b", "c", "d"] {
        lab.write(
            &format!("subs/{name}.cpp"),
            format!("#include <bits/stdc++.h>\nint {name};\n"),
        );
    }
    lab.run(&["subs", "--tests", "."])
        .gives("a.cpp", "CE")
        .says("refused");
    // With an empty PATH, `doctor` tries only this compiler.
    Ran::of(lab.command(&["doctor"]).env("PATH", ""));
    assert!(!marker.exists());
}

#[test]
fn an_include_folder_may_hold_the_test_data() {
    needs!("python3");
    let lab = Lab::sum("");
    lab.write("judge.toml", "[language.python]\ninclude = ['.']\n")
        .write("library.py", "V = 3\n")
        .solution("a.py", "import library\nprint(library.V)\n");
    lab.run(&[]).gives("a.py", "AC");
}

#[test]
fn nothing_above_the_cache_changes_how_node_reads_a_source() {
    needs!("node");
    let lab = Lab::sum("").with_own_cache();
    std::fs::write(
        lab.cache().with_file_name("package.json"),
        r#"{"type": "module"}"#,
    )
    .unwrap();
    lab.write("package.json", "{}")
        .solution("a.js", "require('fs'); console.log(3)\n");
    lab.run(&["-t", "20"]).gives("a.js", "AC");
}

#[test]
fn odd_names_build_and_can_be_run_again() {
    use std::os::unix::ffi::OsStrExt;
    let lab = with_problem();
    lab.write("subs/+a.sh", SUM_SH);
    std::fs::write(
        lab.path("subs")
            .join(std::ffi::OsStr::from_bytes(b"\xff.sh")),
        "echo 0\n",
    )
    .unwrap();
    let ran = lab.run(&["subs", "-p", "p"]);
    ran.gives("+a.sh", "AC");
    let rerun = ran.solution("\u{fffd}.sh")["rerun"]
        .as_str()
        .unwrap()
        .replacen("judge", crate::support::JUDGE, 1);
    assert_eq!(
        lab.program("bash")
            .args(["-c", &rerun])
            .output()
            .unwrap()
            .status
            .code(),
        Some(1)
    );
}

#[test]
fn a_folder_of_one_person_is_one_program_and_a_rerun_keeps_the_others_out() {
    needs!("python3");
    needs_sandbox!();
    let lab = with_problem();
    lab.write("p/solutions/reference.py", "print(3)\n")
        .write("subs/fay/main.py", "import util\n")
        .write("subs/fay/util.py", "print(3)\n");
    lab.write("subs/class/al.py", "print(3)\n")
        .write("subs/class/bo.py", "import al\n")
        .write("subs/cy/work.pdf", "");
    std::os::unix::fs::symlink("../p/solutions/reference.py", lab.path("subs/hal.py")).unwrap();
    let ran = lab.run(&["subs", "-p", "p"]);
    ran.gives("fay/main.py", "AC")
        .gives("class/bo.py", "RE")
        .gives("hal.py", "SKIP");
    ran.says("withholds subs/class/al.py")
        .says("no source file: cy")
        .says("judge run subs -p p --solution=class/bo.py");
}

#[test]
fn a_header_may_lie_among_loose_cases_or_behind_a_linked_folder() {
    needs!("gcc");
    let lab = Lab::new();
    lab.write("real/lib/m.h", "#include \"../base/b.h\"\n")
        .write("real/base/b.h", "#include \"c.h\"\n")
        .write("real/base/c.h", PRINTS_3);
    lab.write("p/test/1.in", "")
        .write("p/test/1.ans", "3\n")
        .write("p/test/m.h", "#include \"../lib/m.h\"\n")
        .write("p/a.c", "#include \"test/m.h\"\n");
    std::os::unix::fs::symlink("../real/lib", lab.path("p/lib")).unwrap();
    lab.run(&["p/a.c"]).gives("a.c", "AC");
}

#[test]
fn a_folder_of_students_is_not_one_author_and_an_author_needs_no_main() {
    needs!("python3");
    needs_sandbox!();
    let lab = with_problem();
    let borrow = "import sys\nsys.path.append('../di')\nimport os\nexec(open(os.path.dirname(__file__) + '/../di/main.py').read())\n";
    lab.write("subs/class/al.py", "print(3)\n")
        .write("subs/class/bo.py", "print(3)\n")
        .write("subs/class/main.py", "import al\n")
        .write("subs/class/cy.py", "import main\n")
        .write("subs/year/di/main.py", "print(3)\n")
        .write("subs/year/em/main.py", borrow)
        .write("subs/year/fay/main.py", "import util\n")
        .write("subs/year/fay/util.py", "print(3)\n")
        .write("subs/gus/a.py", "import u\nprint(u.V)\n")
        .write("subs/gus/u.py", "V = 3\n");
    let ran = lab.run(&["subs", "-p", "p"]);
    for cheat in ["class/main.py", "class/cy.py", "year/em/main.py"] {
        ran.gives(cheat, "RE");
    }
    ran.gives("year/fay/main.py", "AC").gives("gus/a.py", "AC");
}

#[test]
fn kept_outputs_cannot_be_read_through_an_include_folder() {
    needs!("python3");
    needs_sandbox!();
    let lab = with_problem();
    lab.write("judge.toml", "[language.python]\ninclude = ['.']\n")
        .write("p/solutions/a.sh", SUM_SH);
    lab.run(&["p", "--keep-output", "kept"]).exits(0);
    let kept = lab.path("kept/p/a.sh/1.out");
    assert_eq!(std::fs::read_to_string(&kept).unwrap(), "3\n");
    lab.write("subs/b.py", format!("print(open({kept:?}).read())\n"));
    lab.run(&["subs", "-p", "p", "--keep-output", "kept"])
        .gives("b.py", "RE");
}

#[test]
fn an_author_keeps_modules_that_print_beside_other_programs() {
    needs!("python3");
    needs_sandbox!();
    let lab = with_problem();
    for (folder, entry) in [("fay", "main"), ("gus", "a")] {
        for (name, text) in [
            (entry, "import calc, show\nshow.it(calc.f([1, 2]))\n"),
            ("calc", "def f(inputs):\n    return sum(inputs)\n"),
            ("show", "def it(x):\n    print(x)\n"),
            ("brute", "print(3)\n"),
            ("make", "print(1, 2)\n"),
            ("copier", "import brute\n"),
        ] {
            lab.write(&format!("subs/{folder}/{name}.py"), text);
        }
    }
    lab.write(
        "subs/hal/a.py",
        "import os\nexec(open(os.path.dirname(__file__) + '/../fay/show.py').read())\nit(3)\n",
    );
    let ran = lab.run(&["subs", "-p", "p"]);
    ran.gives("fay/main.py", "AC").gives("gus/a.py", "AC");
    ran.gives("gus/copier.py", "RE").gives("hal/a.py", "RE");
}

#[test]
fn author_per_decides_which_files_belong_to_one_author() {
    needs!("python3");
    needs_sandbox!();
    let lab = with_problem();
    let program = "def f():\n    print(3)\nif __name__ == '__main__':\n    f()\n";
    for user in ["pair/main.py", "gus/a.py"] {
        lab.write(&format!("subs/{user}"), "import al\nal.f()\n");
    }
    lab.write("subs/pair/al.py", program)
        .write("subs/gus/al.py", program);
    lab.write(
        "subs/hal/a.py",
        "import os\nexec(open(os.path.dirname(__file__) + '/../gus/al.py').read())\n",
    );
    let run = |flags: &[&str]| lab.run(&[&["subs", "-p", "p"], flags].concat());
    run(&[])
        .gives("pair/main.py", "AC")
        .says("subs/pair/al.py is a whole program")
        .gives("gus/a.py", "RE")
        .says("say --author-per folder");
    run(&["--author-per", "file"])
        .gives("pair/main.py", "RE")
        .gives("gus/a.py", "RE")
        .says("--author-per=file");
    run(&["--author-per", "folder"])
        .gives("pair/main.py", "AC")
        .gives("gus/a.py", "AC")
        .gives("hal/a.py", "RE")
        .never_says("is a whole program");
}
