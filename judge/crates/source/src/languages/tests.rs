//! The questions that all languages answer, as tables.

use std::path::PathBuf;

use judge_base::model::Result;

use super::*;
use crate::files::{Collector, FileSystem};
use crate::grader::{AmbiguousModule, GraderSources, SolutionUse};

/// The driver for a class `Shapes` with a method `drawAll`.
pub fn example_driver(language: &str, source: &str) -> Option<String> {
    let signature = Signature::example(&["String[]", "int"], "double");
    let language = Language {
        name: language.to_owned(),
        ..Language::default()
    };
    driver(&language, &signature, source)
}

#[test]
fn each_language_names_its_files() {
    for (file, text, name) in [
        ("a.cpp", "#  include \"my lib/x.h\"", "my lib/x.h"),
        ("a.cpp", "#include <atcoder/all>", "atcoder/all"),
        ("a.c", "#define H STR(x.h)", "x.h"),
        ("a.rs", "pub mod util;", "util/mod.rs"),
        ("a.rs", "#[path = \"../x.rs\"]", "../x.rs"),
        ("a.py", "from lib import graph", "lib/graph.py"),
        ("a.py", "from . import graph", "graph.py"),
        ("a.py", "from .. import graph", "../graph.py"),
        ("a.py", "# Taken from graph", "graph.py"),
        ("a.js", "const x = require('./x')", "./x.js"),
        ("a.rb", "require_relative 'v'", "v.rb"),
        ("a.hs", "import qualified My.V as V", "My/V.hs"),
        ("a.pas", "uses Three;", "three.pas"),
        ("a.php", "<?php require 'v.php';", "v.php"),
    ] {
        assert!(
            referenced_files(Path::new(file), text).contains(name),
            "{text}"
        );
    }
    assert!(referenced_files(Path::new("a.py"), "print(graph)").is_empty());
}

/// A disk that has only these files. Of their texts, only that of `go.mod` is ever read.
struct FakeDisk;

const FILES: [&str; 7] = [
    "/p/G.java",
    "/p/lib/H.java",
    "/p/go.mod",
    "/p/lib/l.go",
    "/p/My/V.hs",
    "/p/Tree.hs",
    "/p/three.pas",
];

impl FileSystem for FakeDisk {
    fn has_file(&self, path: &Path) -> bool {
        FILES.iter().any(|file| path == *file)
    }

    fn has_folder(&self, path: &Path) -> bool {
        !self.entries(path).is_empty()
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Some(path.to_owned())
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        let files = FILES.iter().map(PathBuf::from);
        files.filter(|file| file.parent() == Some(folder)).collect()
    }

    fn read_source(&self, _: &Path) -> Result<String> {
        Ok("// module other\nmodule\tex // mine\n".to_owned())
    }
}

impl Collector for BTreeSet<PathBuf> {
    fn program_folder(&self) -> &Path {
        Path::new("/p")
    }

    fn add_file(&mut self, file: &Path) -> bool {
        if FakeDisk.has_file(file) {
            self.insert(file.to_owned());
        }
        self.contains(file)
    }

    fn add_files_below(&mut self, folder: &Path, _: usize, extensions: &[&str]) {
        let is_wanted = |file: &PathBuf| extensions.contains(&extension_of(file).as_str());
        self.extend(FakeDisk.entries(folder).into_iter().filter(is_wanted));
    }

    fn add_generated_file(&mut self, _: &Path, _: &str) {}

    fn add_module_folder(&mut self, _: &Path) {}

    fn module_folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn set_variable(&mut self, _: &str, _: &str) {}
}

#[test]
fn comments_and_layout_do_not_hide_a_module() {
    for (file, text, modules) in [
        ("A.java", "// mine\nimport lib.*; H h;", "lib/H.java"),
        ("A.java", "import\tlib . *; H h;", "lib/H.java"),
        ("A.java", "// Uses the class G.\nG g;", "G.java"),
        ("A.java", "class G {} G g;", ""),
        ("x/A.java", "/* a */ package x; lib.H h;", "lib/H.java"),
        ("a.go", "import \"ex/lib\"", "go.mod lib/l.go"),
        ("a.hs", "import My.V(Tree)", "My/V.hs"),
        ("a.hs", "import qualified My.V(f)\nx = Tree", "My/V.hs"),
        ("a.pas", "program a;\nUses\n  Math,\n\tThree;", "three.pas"),
        ("a.pas", "uses math; var three: integer;", ""),
    ] {
        let root = Path::new("/p");
        let (file, mut found) = (root.join(file), BTreeSet::new());
        (rules_of(&file).collect_modules)(&file, text, &FakeDisk, &mut found);
        let expected = modules.split_whitespace().map(|name| root.join(name));
        assert_eq!(found, expected.collect(), "{text}");
    }
}

#[test]
fn data_files_are_opened_but_local_inputs_and_outputs_are_not() {
    for (file, text, names) in [
        ("a.py", "open('data/words.txt')", "data/words.txt"),
        ("a.py", "open('input.txt'); open('1.ans')", ""),
        ("a.c", "freopen(\"cow.txt\", \"r\", stdin);", ""),
        ("a.py", "words.txt", ""),
        ("a.sh", "cat words.txt", "words.txt"),
    ] {
        let found = Vec::from_iter(opened_files(Path::new(file), text));
        assert_eq!(found.join(" "), names, "{text}");
    }
}

#[test]
fn a_program_is_told_from_a_module() {
    for (file, program, module) in [
        ("a.c", "int main() {}", "int f() {} // main()"),
        ("a.cpp", "class Solution {};", "class Solutions {};"),
        ("a.rs", "fn main() {}", "pub fn f() { println!() }"),
        ("a.rs", "impl Solution {}", "impl Graph {}"),
        ("a.java", "class A { void main() {} }", "class A {}"),
        ("a.py", "print(3)", "def f():\n    print(3)"),
        ("a.go", "func main() {}", "func f() {}"),
        ("a.js", "console.log(3)", "exports.f = () => console.log(3)"),
        ("a.sh", "echo 3", "f() { true; }"),
    ] {
        assert!(is_program(Path::new(file), program), "{program}");
        assert!(!is_program(Path::new(file), module), "{module}");
    }
}

#[test]
fn the_name_that_a_grader_lacks_is_redirected_to_the_solution() {
    let files = ["grader.py", "helper.rs"].map(PathBuf::from);
    let redirect = |solution: &str, text: &str, module| {
        let grader = GraderSources {
            files: &files,
            texts: vec![text.to_owned()],
            module,
        };
        (rules_of(Path::new(solution)).redirect_grader)(&grader, Path::new(solution))
    };
    for (solution, text, module, expected) in [
        ("a.cpp", "#include \"sum.h\"", None, Ok("")),
        ("a.cpp", "#include \"sum.cpp\"", None, Ok("sum.cpp")),
        ("a.rs", "include!(\"sum.rs\");", None, Ok("sum.rs")),
        ("a.rs", "mod helper;\nmod sum;", None, Ok("sum.rs")),
        ("a.rs", "mod source;", Some("sum"), Ok("source.rs")),
        ("a.pas", "uses sum;", Some("sum"), Ok("sum.pas")),
        ("a.py", "import numpy as np, sum", None, Ok("sum.py")),
        (
            "a.py",
            "import sys as s\nimport sum as u",
            None,
            Ok("sum.py"),
        ),
        ("a.py", "from sum import f as g", None, Ok("sum.py")),
        ("a.py", "import os.path as p, sum as u", None, Ok("sum.py")),
        ("a.py", "import sum, task", None, Ok("task.py")),
        ("a.py", "import sum, max", Some("max"), Ok("max.py")),
        ("a.py", "import sum, max", None, Err(&AmbiguousModule)),
    ] {
        let name = redirect(solution, text, module)
            .map(|found| found.map_or(String::new(), |found| found.solution_name));
        assert_eq!(name.as_deref(), expected, "{text}");
    }
    let declared = redirect("a.rs", "#[x] pub mod sum;", None)
        .unwrap()
        .unwrap();
    let texts = vec!["#[x] #[path = \"a.rs\"] pub mod sum;".to_owned()];
    assert_eq!(declared.solution_use, SolutionUse::Declared { texts });
}

#[test]
fn only_some_languages_have_a_driver() {
    let source = "class Shapes: pass";
    assert!(example_driver("python", source).is_some());
    assert_eq!(example_driver("python2", source), None);
    assert_eq!(example_driver("kotlin", source), None);
    let pypy = Language {
        name: "pypy".to_owned(),
        variant_of: Some("python".to_owned()),
        ..Language::default()
    };
    assert!(driver(&pypy, &Signature::example(&[], "int"), source).is_some());
}

#[test]
fn a_macro_from_the_command_line_can_switch_main_on() {
    let source = "struct Shapes {};\n#if LOCAL == 2\nint main() {}\n#endif";
    for (flags, has_driver) in [("-DLOCAL", true), ("-D LOCAL=2", false)] {
        let language = Language {
            name: "cpp".to_owned(),
            build: flags.split(' ').map(str::to_owned).collect(),
            ..Language::default()
        };
        let text = driver(&language, &Signature::example(&[], "int"), source);
        assert_eq!(text.is_some(), has_driver, "{flags}");
    }
}

#[test]
fn a_driver_starts_on_a_line_of_its_own() {
    let text = example_driver("cpp", "class Shapes {}; // \\").unwrap();
    assert!(text.starts_with("\n\n"));
}

#[test]
fn a_source_cut_off_anywhere_is_no_reason_to_panic() {
    let source = "\u{feff}} ) #endif\n#else\n#if é\n  def 'é' '\\é' R\"é(\")é\" r#\"é\"# \
                      \"\"\"é\"\"\" /* é */ 1'0 impl Shapes { fn drawAll<'a>( class void main(";
    for (cut, _) in source.char_indices() {
        for part in [&source[..cut], &source[cut..]] {
            assert_eq!(java::RULES.class_names.unwrap()(part).public_type, None);
            for language in ["cpp", "java", "python"] {
                assert_eq!(example_driver(language, part), None);
            }
            let has_impl = part.contains("impl Shapes {");
            assert!(has_impl || example_driver("rust", part).is_none());
        }
    }
}
