//! `judge bundle`.

use crate::support::{Lab, Ran};

fn with_case() -> Lab {
    let lab = Lab::new();
    lab.write("r/a.in", "").write("r/a.ans", "3\n");
    lab
}

/// Bundles it, and sees that the result passes far from the libraries.
#[track_caller]
fn bundled(lab: &Lab, name: &str, args: &[&str]) -> Ran {
    let ran = lab.judge(&[&["bundle", &format!("r/{name}")], args].concat());
    ran.exits(0).says("AC on 1 case");
    let elsewhere = with_case();
    elsewhere
        .write(&format!("r/{name}"), &ran.stdout)
        .run(&[&format!("r/{name}")])
        .gives(name, "AC");
    ran
}

#[test]
fn each_header_comes_once_and_system_and_inactive_ones_stay() {
    needs!("g++");
    let lab = with_case();
    lab.write(
        "judge.toml",
        "[language.cpp]\ninclude = 'acl'\nflags = '-DLOCAL'\n",
    );
    lab.write("acl/atcoder/dsu", "#include \"atcoder/dsu.hpp\"\n");
    lab.write(
        "acl/atcoder/dsu.hpp",
        "#ifndef DSU\n#define DSU\n#include <vector>\nint dsu_one = 1;\n#endif",
    );
    lab.write(
        "my lib/é.h",
        "\u{feff}#pragma once\r\n#include <atcoder/dsu>\r\nint lib_two = 2; // why\r\n",
    )
    .write("r/debug.h", "int secret;\n");
    lab.write("r/items.def", "+ 0\n");
    let source = "#include <cstdio>\n#include <vector>\n#include \"../my lib/é.h\"\n  #  include <atcoder/dsu>\n#include \"../my lib/é.h\"\n\
        #ifdef LOCAL\n#include \"debug.h\"\n#endif\n/*\n#include \"debug.h\"\n*/\nint main() { printf(\"%d\\n\", dsu_one + lib_two\n#include \"items.def\"\n#include \"items.def\"\n); }\n";
    lab.write("r/a.cpp", source);
    let text = bundled(&lab, "a.cpp", &[]).stdout;
    let counts = [
        "int dsu_one",
        "int lib_two",
        "+ 0",
        "<vector>",
        "#include \"debug.h\"",
        "secret",
        "pragma",
        "atcoder",
    ]
    .map(|part| text.matches(part).count());
    assert_eq!(counts, [1, 1, 2, 2, 2, 0, 0, 0], "{text}");
    assert!(
        bundled(&lab, "a.cpp", &["-DLOCAL"])
            .stdout
            .contains("secret")
    );
}

#[test]
fn python_modules_keep_their_own_names() {
    needs!("python3");
    let lab = with_case();
    lab.write("judge.toml", "[language.python]\ninclude = 'lib'\n");
    lab.write("lib/graph/__init__.py", "from . import (\n    one,\n)\n")
        .write("lib/graph/unused.py", "never\n");
    lab.write(
        "lib/graph/one.py",
        "from .base import V\nT = '''\\n\\\\'''\nif __name__ == '__main__': print('no')\n",
    )
    .write("lib/graph/base.py", "# old Mac\rV = 1");
    lab.write("r/util/two.py", "V = 2\n");
    lab.write("r/a.py", "#!/usr/bin/env python3\n\"\"\"Doc.\"\"\"\nfrom __future__ import annotations\nimport heapq, graph\nfrom util.two import V\nassert graph.one.T == '\\n\\\\'\nprint(graph.one.V + V)\n");
    for args in [&[][..], &["--strip-comments"]] {
        let text = bundled(&lab, "a.py", args).stdout;
        assert!(
            text.starts_with("#!/usr") && !text.contains("never"),
            "{text}"
        );
    }
    lab.write("r/a.py", "print(3)  # alone\n");
    assert_eq!(bundled(&lab, "a.py", &[]).stdout, "print(3)  # alone\n");
}

#[test]
fn rust_modules_become_inline() {
    needs!("rustc");
    let lab = with_case();
    lab.write("r/a.rs", "mod math;\n#[path = \"../lib/one.rs\"]\nmod one;\n// mod none;\n#[cfg(local)]\nmod debug;\nmod outer { pub mod zero; }\nfn main() { println!(\"{}\", math::two::V + one::V + outer::zero::V) }\n");
    lab.write("r/math.rs", "//! Maths.\npub mod two; // the last line")
        .write("r/math/two/mod.rs", "pub const V: u8 = 2;");
    lab.write("lib/one.rs", "pub const V: u8 = 1;")
        .write("r/outer/zero.rs", "include!(\"value.rs\");")
        .write("r/outer/value.rs", "pub const V: u8 = 0;");
    bundled(&lab, "a.rs", &[]);
    assert!(
        !bundled(&lab, "a.rs", &["--strip-comments"])
            .stdout
            .contains("//")
    );
}

#[test]
fn comments_go_to_meet_a_size_and_strings_stay() {
    needs!("gcc");
    let lab = with_case();
    let source = format!(
        "/* {} */\n#include <stdio.h>\n#define F(x) /* a */ \\\n  (x)\n#define G (3)\n\nint/**/main() {{ // b\n  printf(\"%d\\n\", F(G) + 0 * (int)sizeof \"/* c */\");\n}}\n",
        "long ".repeat(400)
    );
    lab.write("r/a.c", &source);
    assert_eq!(bundled(&lab, "a.c", &["--max-size", "64KB"]).stdout, source);
    let text = bundled(&lab, "a.c", &["--max-size", "1KB"]).stdout;
    assert!(
        text.contains("\"/* c */\"") && !text.contains("long") && !text.contains("// b"),
        "{text}"
    );
    assert_eq!(
        lab.judge(&["bundle", "r/a.c", "--max-size", "50"])
            .exits(1)
            .says("may have 50")
            .stdout,
        ""
    );
}

#[test]
fn nothing_is_handed_over_that_does_not_build_alone_or_fails() {
    needs!("rustc", "python3");
    let lab = with_case();
    lab.write(
        "r/a.rs",
        "fn main() { print!(\"{}\", include_str!(\"three.txt\")) }\n",
    )
    .write("r/three.txt", "3");
    lab.run(&["r/a.rs"]).gives("a.rs", "AC");
    assert_eq!(
        lab.judge(&["bundle", "r/a.rs"])
            .exits(1)
            .says("does not build alone")
            .stdout,
        ""
    );
    lab.write("r/a.py", "print(__import__('th' + 'ree').V)\n")
        .write("r/three.py", "V = 3\n");
    lab.run(&["r/a.py"]).gives("a.py", "AC");
    lab.judge(&["bundle", "r/a.py", "-o", "out.py"])
        .exits(1)
        .says("computed name");
    lab.write("r/a.py", "import three\nprint(three.W)\n");
    lab.judge(&["bundle", "r/a.py", "-o", "out.py"])
        .exits(1)
        .says("gets RE");
    assert!(!lab.path("out.py").exists());
    lab.judge(&["bundle", "r/a.py", "-o", "out.py", "--force"])
        .exits(0);
    assert!(lab.path("out.py").exists());
}

#[test]
fn the_output_costs_no_file_and_an_unjudged_bundle_says_so() {
    needs!("python3");
    let lab = with_case();
    lab.write("r/a.py", "import three\n")
        .write("r/three.py", "print(3)\n")
        .write("mine.py", "work");
    for out in ["r/a.py", "r/three.py", "r/a.ans"] {
        lab.judge(&["bundle", "r/a.py", "-o", out])
            .exits(2)
            .says("would be overwritten");
    }
    lab.judge(&["bundle", "r/a.py", "-o", "mine.py"]).exits(0);
    assert_eq!(lab.read("mine.py.~1~"), "work");
    lab.judge(&["bundle", "mine.py"])
        .exits(0)
        .says("was not judged")
        .never_says("✓");
}

#[test]
fn a_bundle_relies_on_no_macro_or_file_that_the_site_lacks_unsaid() {
    needs!("gcc", "python3");
    let lab = with_case();
    lab.write("r/v.h", "#define V 3\n");
    lab.write("r/a.c", "#include <stdio.h>\n#if __has_include(\"v.h\") && FIX\n#include \"v.h\"\n#else\n#define V 0\n#endif\nint main() { printf(\"%d\", V); }\n");
    for flag in ["-DFIX", "--flags=-D FIX=2"] {
        bundled(&lab, "a.c", &[flag]).never_says("ONLINE_JUDGE");
    }
    lab.write("r/a.py", "import os\nprint(os.environ.get('FIX', 0))\n");
    lab.judge(&["bundle", "r/a.py", "-DFIX=3"]).exits(1);
    lab.write(
        "r/a.py",
        "import os\nprint(3 * int(os.environ['ONLINE_JUDGE']))\n",
    );
    bundled(&lab, "a.py", &[]).says("Kattis");
}

#[test]
fn a_bundle_gets_no_tick_while_a_rule_is_ignored() {
    let lab = Lab::new();
    lab.write("a.sh", "cat\n");
    for file in ["sample/1.in", "sample/1.ans", "secret/1.in", "secret/1.ans"] {
        lab.write(&format!("p/data/{file}"), "1\n");
    }
    let bundle = |key: &str| {
        lab.write("p/problem.yaml", format!("name: p\nlimits:\n  {key}: 64\n"));
        lab.judge(&["bundle", "a.sh", "-p", "p"])
    };
    bundle("memory").exits(0).says("✓ the bundle");
    let misspelt = bundle("memry");
    misspelt.exits(0).says("in doubt").never_says("✓");
}
