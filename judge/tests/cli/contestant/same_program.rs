//! A bundle is the same program as its source, also where no case goes, or it is refused.

use std::fs;

use crate::support::{Lab, Ran};

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn lab_with(files: Files) -> Lab {
    let lab = Lab::new();
    for (name, text) in files {
        lab.write(name, text);
    }
    lab
}

/// Bundles the first file, and returns a folder that holds only the bundle, under the same name.
#[track_caller]
fn site_with_bundle(files: Files, flags: &[&str]) -> Lab {
    let (lab, site, main) = (lab_with(files), Lab::new(), files[0].0);
    lab.judge(&["exec", main]).exits(0).stdout_is("3");
    lab.judge(&[&["bundle", main, "-o", "bundle"], flags].concat())
        .exits(0);
    site.write(main, fs::read(lab.path("bundle")).unwrap());
    site
}

#[track_caller]
fn assert_bundle_prints_3(files: Files, flags: &[&str]) {
    let site = site_with_bundle(files, flags);
    site.judge(&["exec", files[0].0]).exits(0).stdout_is("3");
}

#[track_caller]
fn assert_refused(files: Files, cause: &str) {
    let ran = lab_with(files).judge(&["bundle", files[0].0]);
    ran.exits(1).says(cause).never_says("✓").stdout_is("");
}

impl Ran {
    #[track_caller]
    fn stdout_is(&self, text: &str) {
        assert_eq!(self.stdout.trim_end(), text, "{}", self.stderr);
    }
}

/// A C program that prints `V` after these lines.
fn prints_v(lines: &str) -> Vec<u8> {
    let main = "int main() { __builtin_printf(\"%d\", (int)(V)); }";
    format!("{lines}\n{main}\n").into()
}

const THREE: (&str, &[u8]) = ("three.h", b"#pragma once\nenum { V = 3 };\n");

#[test]
fn bytes_that_are_not_utf8_are_kept() {
    needs!("gcc", "python3");
    let header = b"// \xff\n#define V sizeof \"\xe9\xe9\"\n";
    let source = prints_v("#include \"v.h\"");
    assert_bundle_prints_3(&[("a.c", &source), ("v.h", header)], &["--strip-comments"]);
    let module = b"# coding: latin-1\nV = '\xe9'\n";
    let source =
        b"# coding: cp1251\nimport m, u\nprint(3 * (m.V + u.V + '\xe9' == '\\xe9\\xe9\\u0439'))\n";
    let files = [
        ("a.py", &source[..]),
        ("m.py", module),
        ("u.py", "V = 'é'".as_bytes()),
    ];
    assert_bundle_prints_3(&files, &["--strip-comments"]);
}

#[test]
fn the_preprocessors_idioms_survive() {
    needs!("gcc");
    let twice = b"#ifndef AGAIN\n#define AGAIN\n#include __FILE__\n#else\n#define V 3\n#endif\n";
    for lines in [
        "#if __has_include( \"twice.h\" )\n#include \"three.h\" /* a\nb */\n#else\n#define V 0\n#endif",
        "#include \"three.h\"\n#undef V\nenum { W = __LINE__ };\n#define V W",
        "#define NAME \"three.h\"\n#include NAME\n#include NAME",
        "#include \"twice.h\"",
    ] {
        assert_bundle_prints_3(&[("a.c", &prints_v(lines)), THREE, ("twice.h", twice)], &[]);
    }
    let source = "#include \"../three.h\"\n#if !__INCLUDE_LEVEL__\n#include __FILE__";
    let source = [prints_v(source), b"#endif\n".to_vec()].concat();
    assert_bundle_prints_3(&[("r/a.c", &source), THREE], &[]);
}

#[test]
fn a_header_that_is_reached_by_two_paths_comes_once() {
    needs!("gcc");
    let source = prints_v("#include \"lib/three.h\"\n#include <three.h>");
    let settings = b"[language.c]\ninclude = 'lib'\n";
    let lab = lab_with(&[
        ("a.c", &source),
        ("lib/three.h", THREE.1),
        ("judge.toml", settings),
    ]);
    let header = fs::File::open(lab.path("lib/three.h")).unwrap();
    header.set_modified(std::time::UNIX_EPOCH).unwrap();
    let bundle = lab.judge(&["bundle", "a.c"]);
    assert_eq!(bundle.exits(0).stdout.matches("enum").count(), 1);
}

#[test]
fn another_standard_or_system_gets_its_own_header() {
    needs!("g++");
    let source = prints_v(
        "#ifdef __OTHER__\n#include \"five.h\"\n#elif __cplusplus < 202002L\n#include \"four.h\"\n\
         #else\n#include \"three.h\"\n#endif",
    );
    let files = [
        ("a.cpp", &source[..]),
        THREE,
        ("four.h", b"#define V 4"),
        ("five.h", b"#define V 5"),
    ];
    let site = site_with_bundle(&files, &[]);
    for (flag, printed) in [("--flags=-std=c++17", "4"), ("-D__OTHER__", "5")] {
        site.judge(&["exec", "a.cpp", flag]).stdout_is(printed);
    }
}

#[test]
fn a_bundle_that_the_preprocessor_reads_otherwise_is_refused() {
    needs!("g++");
    for (lines, cause) in [
        (
            "#if __cplusplus < 202002L\n#define H \"four.h\"\n#else\n#define H \"three.h\"\n#endif\n#include H",
            "`H` may name",
        ),
        (
            "#define H \"four.h\"\n#if __cplusplus < 202002L\n#include H\n#else\n#include \"three.h\"\n#endif",
            "C++11",
        ),
        (
            "#define H \"three.h\"\n#if __has_include(H)\n#define V 3\n#else\n#define V 0\n#endif",
            "the source has `3",
        ),
    ] {
        assert_refused(
            &[
                ("a.cpp", &prints_v(lines)),
                THREE,
                ("four.h", b"#define V 4"),
            ],
            cause,
        );
    }
}

#[test]
fn python_finds_the_same_modules() {
    needs!("python3");
    let adds_folder =
        b"import os\n__path__.append(os.path.join(os.path.dirname(__file__), 'sub'))\n";
    let source = "from re import *\nimport sys, time, importlib\nsys.path.append('more')\n\
                  from kit.one import V\nfrom star import *\ntime.time()\n\
                  for name in ('os', 'zero'): m = importlib.import_module(name)\n\
                  print(V + two.V + __import__('far').V + m.V)\n";
    assert_bundle_prints_3(
        &[
            ("a.py", source.as_bytes()),
            ("judge.toml", b"[language.python]\ninclude = 'lib'\n"),
            ("lib/kit/__init__.py", adds_folder),
            ("lib/kit/sub/one.py", b"from .base import V\n"),
            ("lib/kit/base.py", b"V = 1\n"),
            ("star/__init__.py", b"__all__ = ['two']\n"),
            ("star/two.py", b"V = 2\n"),
            ("more/far.py", b"V = 0\n"),
            ("zero.py", b"V = 0\n"),
            (
                "time.py",
                b"raise SystemExit('the built-in module comes first')\n",
            ),
        ],
        &[],
    );
}

#[test]
fn rust_keeps_the_meaning_of_an_included_expression() {
    needs!("rustc");
    let source = b"fn v() -> u8 { return 3 * include!(\"sum.rs\"); }\nmod r#type;\n\
                   fn main() { print!(\"{}\", v() + r#type::V) }";
    let module = b"#![allow(unused)]\nstd::include!(r\"v.rs\"); // \rbad";
    assert_bundle_prints_3(
        &[
            ("a.rs", source),
            ("sum.rs", b"0 + 1 // one"),
            ("type.rs", module),
            ("v.rs", b"pub const V: u8 = 0;"),
        ],
        &[],
    );
}

#[test]
fn what_needs_another_file_as_it_runs_is_refused() {
    for (tool, main, source, other) in [
        ("node", "a.js", "if (0) require('./big')", "big.js"),
        ("ruby", "a.rb", "require_relative 'big' if false", "big.rb"),
        (
            "php",
            "a.php",
            "<?php if (0) require __DIR__ . '/big.php';",
            "big.php",
        ),
        ("bash", "a.sh", "false && . ./big.sh", "big.sh"),
        ("python3", "a.py", "if 0: open('big.txt')", "big.txt"),
        (
            "gcc",
            "a.c",
            "char *name = \"big.txt\"; int main() {}",
            "big.txt",
        ),
    ] {
        needs!(tool);
        assert_refused(&[(main, source.as_bytes()), (other, b"")], other);
    }
    let reads = b"import os\ndef f(): return os.listdir(os.path.dirname(__file__))\n";
    assert_refused(&[("a.py", b"import m"), ("m.py", reads)], "m.py");
    assert_refused(
        &[("a.py", b"if 0: __import__(input())"), ("m.py", b"")],
        "computed",
    );
}

#[test]
fn a_comment_or_a_local_input_is_no_reason_to_refuse() {
    needs!("node");
    let source =
        b"// Taken from b.js\nif (0) require('fs').readFileSync('input.txt')\nconsole.log(3)\n";
    assert_bundle_prints_3(&[("a.js", source), ("b.js", b""), ("input.txt", b"")], &[]);
}
