//! A cached build or result holds only while all that it read is unchanged.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::support::{Lab, Ran};

const PRINTS_VALUE: &str = "#include <stdio.h>\nint main() { printf(\"%d\\n\", VALUE); }\n";

#[test]
fn a_header_counts_by_whatever_route_it_is_reached() {
    needs!("gcc");
    for (setting, line) in [
        (
            "include = ['lib']",
            "#define S(x) #x\n#define H(x) S(x.h)\n#include H(value)",
        ),
        (
            "build = 'gcc -include LIB/value.h -o {binary} {sources}'",
            "",
        ),
        (
            "build = 'gcc -isystemLIB -o {binary} {sources}'",
            "#include <value.h>",
        ),
        (
            "build = 'gcc -iquote LIB -o {binary} {sources}'",
            "#include \"value.h\"",
        ),
    ] {
        let lab = Lab::sum("");
        let setting = setting.replace("LIB", lab.path("lib").to_str().unwrap());
        lab.write("judge.toml", format!("[language.c]\n{setting}"))
            .solution("a.c", format!("{line}\n{PRINTS_VALUE}"));
        for (value, verdict) in [(3, "AC"), (4, "WA"), (3, "AC")] {
            lab.write("lib/value.h", format!("#define VALUE {value}\n"));
            lab.run(&["--incremental"]).gives("a.c", verdict);
        }
    }
}

#[test]
fn an_edit_to_a_module_that_only_the_toolchain_finds_counts() {
    for (tool, main, source, module, text) in [
        (
            "python3",
            "a.py",
            "import sys, \\\n  helper\nprint(helper.V)",
            "helper.py",
            "V = #",
        ),
        (
            "rustc",
            "a.rs",
            "fn main() { println!(\"{}\", include!(concat!(\"v\", \".txt\"))); }",
            "v.txt",
            "#",
        ),
        (
            "javac",
            "A.java",
            "public class A { public static void main(String[] a) { System.out.println(Helper.v()); } }",
            "Helper.java",
            "class Helper { static int v() { return #; } }",
        ),
    ] {
        needs!(tool);
        let lab = Lab::new();
        lab.write("1.in", "")
            .write("1.ans", "3\n")
            .write(main, source);
        for (value, verdict) in [("3", "AC"), ("4", "WA")] {
            lab.write(module, text.replace('#', value));
            lab.run(&[main, "-t", "20", "--incremental"])
                .gives(main, verdict);
        }
    }
}

/// Each file with its text, in which `@` stands for a digit that the test varies.
const FILES: [(&str, &str); 10] = [
    (
        "solutions/a.c",
        "#include <stdio.h>\n#define S(x) #x\n#include S(near.h)\n#include <far.h>\nint main() { printf(\"%d\\n\", (NEAR + FAR + FLAG + @) % 3); }\n",
    ),
    ("solutions/near.h", "#define NEAR @\n"),
    ("second/far.h", "#define FAR @\n"),
    (
        "judge.toml",
        "[language.c]\nbuild = 'gcc -DFLAG=@ -o {binary} {sources}'\ninclude = ['first', 'second']\n[language.python]\ninclude = ['first', 'second']\n",
    ),
    (
        "solutions/b.py",
        "import _near, far\nprint((_near.V + far.V + @) % 3)\n",
    ),
    ("solutions/_near.py", "V = @\n"),
    ("second/far.py", "V = @\n"),
    (
        "checker.sh",
        "read got; echo \"got $got, answer $(cat $2), rule @\" > $3/judgemessage.txt; exit 42\n",
    ),
    ("testdata/1.ans", "@\n"),
    ("testdata/1.in", "@\n"),
];
/// While one of these exists, it hides the file of the same name in `second/`.
const SHADOWS: [(&str, &str); 2] = [
    ("first/far.h", "#define FAR @\n"),
    ("first/far.py", "V = @\n"),
];

fn outcomes(ran: &Ran) -> Vec<String> {
    let cases = ["a.c", "b.py"].map(|id| ran.solution(id)["cases"][0].clone());
    cases
        .map(|case| format!("{} {}", case["verdict"], case["message"]))
        .into()
}

#[test]
fn after_any_edits_the_cache_gives_what_an_empty_one_does() {
    needs!("gcc", "python3");
    let config = Config {
        cases: 3,
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let order = Just(Vec::from_iter(0..FILES.len() + 2 * SHADOWS.len())).prop_shuffle();
    let edits = (order, prop::collection::vec(1..3u8, 14));
    runner
        .run(&edits, |(order, digits)| {
            let lab = Lab::problem("[checker]\nsource = 'checker.sh'\n").with_own_cache();
            fs::create_dir(lab.path("first")).unwrap();
            for (name, text) in FILES {
                lab.write(name, text.replace('@', "0"));
            }
            lab.run(&["--incremental"]).exits(0);
            for (step, (file, digit)) in order.into_iter().zip(digits).enumerate() {
                let (name, text) = *FILES
                    .iter()
                    .chain(&SHADOWS)
                    .chain(&SHADOWS)
                    .nth(file)
                    .unwrap();
                if file < FILES.len() || fs::remove_file(lab.path(name)).is_err() {
                    lab.write(name, text.replace('@', &digit.to_string()));
                }
                let empty = lab.cache().with_file_name(format!("empty-{step}"));
                let fresh = Ran::of(
                    lab.command(&["run", "--json", "-"])
                        .env("JUDGE_CACHE_DIR", empty),
                );
                fresh.exits(0);
                prop_assert_eq!(
                    outcomes(&lab.run(&["--incremental"])),
                    outcomes(&fresh),
                    "{}",
                    name
                );
                prop_assert_eq!(outcomes(&lab.run(&[])), outcomes(&fresh), "{}", name);
            }
            Ok(())
        })
        .unwrap();
}

#[test]
fn what_a_wrapper_script_reads_counts() {
    needs!("gcc");
    let lab = Lab::sum("");
    let [tools, cc, run] = ["tools", "tools/cc", "tools/run"].map(|name| lab.path(name));
    lab.script(
        "tools/cc",
        "#!/bin/sh\nexec gcc -DVALUE=$(cat $(dirname $0)/value) \"$@\"\n",
    )
    .script("tools/run", "#!/bin/sh\ncat $(dirname $0)/value\n");
    let c = format!(
        "[language.c]\nbuild = [{cc:?}, '-o', '{{binary}}', '{{sources}}']\nread = [{tools:?}]\n"
    );
    lab.write(
        "judge.toml",
        format!("{c}[language.x]\nextensions = ['x']\nrun = [{run:?}]\nread = [{tools:?}]\n"),
    );
    lab.solution("a.c", PRINTS_VALUE).solution("b.x", "");
    for (value, verdict) in [("3", "AC"), ("4", "WA")] {
        lab.write("tools/value", value);
        lab.run(&["--incremental"])
            .gives("a.c", verdict)
            .gives("b.x", verdict);
    }
}

#[test]
fn node_follows_a_packages_main_and_a_joined_path() {
    needs!("node");
    let lab = Lab::new();
    lab.write("1.in", "")
        .write("1.ans", "3\n")
        .write("lib/package.json", r#"{"main": "src/entry.js"}"#);
    lab.write("a.js", "console.log(require('./lib').v + require(require('path').join(__dirname, 'more', 'w.js')).w)");
    for (v, w, verdict) in [(1, 2, "AC"), (2, 2, "WA"), (2, 1, "AC")] {
        lab.write("lib/src/entry.js", format!("exports.v = {v}"))
            .write("more/w.js", format!("exports.w = {w}"));
        lab.run(&["a.js", "-t", "20", "--incremental"])
            .gives("a.js", verdict);
    }
}

#[test]
fn an_edit_deep_in_an_installed_package_counts() {
    needs!("python3");
    let lab = Lab::sum("");
    lab.solution("a.py", "from one.two.three import four\nprint(four.V)\n");
    let venv = virtual_environment(&lab);
    let version = fs::read_dir(venv.join("lib"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let path = format!("{}/bin:{}", venv.display(), std::env::var("PATH").unwrap());
    let elsewhere = lab.base.path().join("elsewhere");
    for (root, variable, flags) in [
        (
            version.join("site-packages"),
            ("PATH", path.as_str()),
            &[][..],
        ),
        (
            elsewhere.clone(),
            ("PYTHONPATH", elsewhere.to_str().unwrap()),
            &["--no-sandbox"],
        ),
    ] {
        fs::create_dir_all(root.join("one/two/three")).unwrap();
        for (value, verdict) in [("3", "AC"), ("44", "WA")] {
            fs::write(root.join("one/two/three/four.py"), format!("V = {value}")).unwrap();
            let mut run = lab.command(&["run", "--json", "-", "--incremental"]);
            Ran::of(run.args(flags).envs([variable])).gives("a.py", verdict);
        }
    }
}

#[test]
fn a_tool_that_is_linked_out_of_its_virtual_environment_runs() {
    needs!("python3");
    let lab = Lab::sum("");
    let venv = virtual_environment(&lab);
    lab.script(
        "../venv/bin/three",
        &format!("#!{}/bin/python\nprint(3)\n", venv.display()),
    );
    let link = lab.base.path().join("links/three");
    fs::create_dir(link.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(venv.join("bin/three"), &link).unwrap();
    lab.write(
        "judge.toml",
        format!("[language.x]\nextensions = ['x']\nrun = [{link:?}]\n"),
    )
    .solution("a.x", "");
    lab.run(&[]).gives("a.x", "AC");
}

fn virtual_environment(lab: &Lab) -> std::path::PathBuf {
    let venv = lab.base.path().join("venv");
    assert!(
        lab.program("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(&venv)
            .status()
            .unwrap()
            .success()
    );
    venv
}
