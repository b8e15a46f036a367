//! Which files end up in a snapshot. No compiler is started.

use std::fs;
use std::sync::Arc;

use judge_base::model::FileAccess;
use tempfile::TempDir;

use super::*;

/// Files in a temporary folder. The first is the program, and its extension is the only language.
struct Project {
    folder: TempDir,
    program: Program,
    languages: Languages,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let program = Program::at(folder.path().real().unwrap().join(files[0].0));
        let languages = Languages(vec![Language {
            extensions: vec![extension_of(&program.path)],
            ..Language::default()
        }]);
        Self {
            folder,
            program,
            languages,
        }
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::read(&self.program, &self.languages, &Boundaries::default()).unwrap()
    }

    fn names<'p>(&self, paths: impl IntoIterator<Item = &'p PathBuf>) -> String {
        let root = self.folder.path().real().unwrap();
        Vec::from_iter(
            paths
                .into_iter()
                .map(|path| Id::of(path, &root).to_string()),
        )
        .join(" ")
    }

    fn has(&self, name: &str) -> bool {
        self.snapshot().files.has_anywhere(name)
    }
}

#[test]
fn modules_are_found_as_the_language_finds_them() {
    for (main, source, module) in [
        ("a.py", "import sys, \\\n  helper", "helper.py"),
        ("a.py", "__import__('hel' + 'per')", "helper.py"),
        ("a.py", "from pack.inner import (\n  V)", "pack/inner.py"),
        ("r/a.py", "sys.path += ['../lib']\nimport m", "lib/m.py"),
        ("a.js", "require(\n'./helper')", "helper.js"),
        ("a.js", "require(join(here, 'b', 'w.js'))", "b/w.js"),
        ("a.js", "require('@a/b')", "node_modules/@a/b/index.js"),
        ("A.java", "class A { Helper h; }", "Helper.java"),
        (
            "p/A.java",
            "package p;\nimport q.*; class A { B b; }",
            "q/B.java",
        ),
        ("a.go", "import \"./lib\"", "lib/b.go"),
        ("a.c", "#include NAME", "any.h"),
        ("a.rs", "mod b;", "b/mod.rs"),
    ] {
        let project = Project::new(&[(main, source), (module, ""), ("other/unused.py", "")]);
        assert!(project.has(module) && !project.has("unused.py"), "{source}");
    }
}

#[test]
fn the_named_files_keep_the_order_that_the_lock_depends_on() {
    let project = Project::new(&[
        ("a.py", "import c, b, \\\n  continued\n# Taken from note"),
        ("b.py", "import from_b"),
        ("c.py", "import from_c"),
        ("continued.py", ""),
        ("note.py", ""),
        ("from_b.py", ""),
        ("from_c.py", ""),
    ]);
    let named = ProgramFiles::of(&project.program, &project.languages).named;
    assert_eq!(
        project.names(&named),
        "a.py b.py c.py note.py from_c.py from_b.py"
    );
    assert!(project.has("continued.py"));
}

#[test]
fn a_programs_file_access_limits_its_files() {
    let mut project = Project::new(&[
        ("a.py", "import b  # include 'c.h'"),
        ("b.py", ""),
        ("c.h", ""),
    ]);
    for (access, names) in [
        (FileAccess::Any, "a.py b.py c.h"),
        (FileAccess::Paths, "a.py c.h"),
        (FileAccess::Alone, "a.py"),
    ] {
        project.program.file_access = access;
        assert_eq!(project.names(project.snapshot().files.copied.keys()), names);
    }
}

#[test]
fn a_source_in_memory_stands_in_for_its_file_and_keeps_its_neighbours() {
    let mut project = Project::new(&[("a.c", "stored"), ("b.h", "header")]);
    let stored = project.snapshot();
    let text = "#include \"b.h\"\n";
    project.program.text = Some(Arc::from(text.as_bytes()));
    let edited = project.snapshot();
    assert_eq!(edited.files.only_text(&edited.compiled).unwrap(), text);
    assert_eq!(
        edited.files.copied[&edited.files.folder.join("b.h")],
        b"header"
    );
    assert_ne!(edited.key(), stored.key());
}
