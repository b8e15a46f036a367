//! What the release d889b65 wrote and offered still works. Its fixtures must never be updated.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Lab, repository};

/// These differ between any two runs.
const MEASURED: [&str; 6] = [
    "cpu_ms",
    "wall_ms",
    "memory_kib",
    "interactor_cpu_ms",
    "machines",
    "fingerprint",
];
/// These must stay text, but their wording is free.
const PROSE: [&str; 2] = ["message", "hints"];

fn pinned(name: &str) -> PathBuf {
    let fixtures = repository().join("judge/tests/fixtures/.release-d889b65");
    fixtures.join(name)
}

fn pinned_json(name: &str) -> Value {
    serde_json::from_slice(&fs::read(pinned(name)).unwrap()).unwrap()
}

fn files_below(root: &Path) -> BTreeMap<String, String> {
    let entries = walkdir::WalkDir::new(root).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    let named = files.map(|file| {
        let name = file.path().strip_prefix(root).unwrap().to_str().unwrap();
        (name.to_owned(), fs::read_to_string(file.path()).unwrap())
    });
    named.collect()
}

fn released_repository() -> Lab {
    let lab = Lab::new();
    for (name, text) in files_below(&pinned("repository")) {
        lab.write(&name, text);
    }
    lab
}

/// Fields may have been added, but every old one keeps its value; or its type, if it is `free`.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value, free: &[&str], place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                let place = format!("{place}.{key}");
                let kept = new.get(key).unwrap_or_else(|| panic!("{place} is gone"));
                if free.contains(&key.as_str()) {
                    let kind = std::mem::discriminant::<Value>;
                    assert_eq!(kind(value), kind(kept), "{place}");
                } else {
                    assert_keeps(value, kept, free, &place);
                }
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len(), "{place}");
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_keeps(old, new, free, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

#[test]
fn its_problems_get_the_same_results_whole_and_in_shards() {
    let lab = released_repository();
    let free = [&MEASURED[..], &PROSE].concat();
    for (name, flags) in [
        ("whole", &["--strict"][..]),
        ("shard-1", &["--shard", "1/2"]),
        ("shard-2", &["--shard", "2/2"]),
    ] {
        let old = pinned_json(&format!("results/{name}.json"));
        assert_keeps(&old, &lab.run(flags).exits(0).json(), &free, name);
    }
}

#[test]
fn its_locks_are_up_to_date_and_stay_as_they_are() {
    let lab = released_repository();
    lab.judge(&["check"])
        .exits(0)
        .says("9 generated cases up to date")
        .says("5 generated cases up to date");
    lab.judge(&["gen"]).exits(0).never_says("wrote");
    assert_eq!(files_below(&lab.root), files_below(&pinned("repository")));
}

#[test]
fn its_recipes_give_the_same_bytes() {
    let lab = released_repository();
    for folder in ["testdata/shapes", "testdata/subtasks/secret"] {
        fs::remove_dir_all(lab.path(folder)).unwrap();
    }
    fs::remove_file(lab.path("testdata/subtasks/generated.lock")).unwrap();
    lab.judge(&["gen"]).exits(0).says("wrote 9 cases");
    let cases = |root: &Path| {
        let mut files = files_below(root);
        files.retain(|name, _| !name.ends_with(".lock"));
        files
    };
    assert_eq!(cases(&lab.root), cases(&pinned("repository")));
}

#[test]
fn its_results_open_whole() {
    let lab = Lab::new();
    let path = pinned("results/whole.json");
    let ran = lab.judge(&["merge", path.to_str().unwrap(), "--json=-", "--csv=a.csv"]);
    let old = pinned_json("results/whole.json");
    assert_keeps(&old, &ran.exits(0).json(), &[], "whole");
    let old_table = fs::read_to_string(pinned("results/whole.csv")).unwrap();
    let table = lab.read("a.csv");
    assert_eq!(table.lines().count(), old_table.lines().count());
    for (old, new) in old_table.lines().zip(table.lines()) {
        assert!(new.starts_with(old), "{old} became {new}");
    }
}

#[test]
fn its_shards_merge_into_the_whole() {
    let [first, second] = [1, 2].map(|index| pinned(&format!("results/shard-{index}.json")));
    let (first, second) = (first.to_str().unwrap(), second.to_str().unwrap());
    let merged = Lab::new().judge(&["merge", second, first, "--json=-"]);
    let old = pinned_json("results/whole.json");
    assert_keeps(&old, &merged.exits(0).json(), &MEASURED, "merged");
}

#[test]
fn its_commands_have_all_their_flags() {
    let lab = Lab::new();
    // What a value is called may change, but not whether there is one.
    let shape = |flag: &str| {
        let (names, value) = flag.split_once(" <").unwrap_or((flag, ""));
        (names.to_owned(), value.is_empty())
    };
    for line in fs::read_to_string(pinned("flags.txt")).unwrap().lines() {
        let (command, flag) = line.split_once(": ").unwrap();
        let words: Vec<_> = command.split(' ').skip(1).chain(["-h"]).collect();
        let help = lab.judge(&words);
        let lines = help.exits(0).stdout.lines();
        let mut offered = lines.filter_map(|line| line.trim().split("  ").next());
        assert!(offered.any(|own| shape(own) == shape(flag)), "{line}");
    }
}

#[test]
fn a_run_in_this_repository_finds_only_the_bundled_problems() {
    let root = crate::support::repository().to_str().unwrap();
    let json = Lab::new().run(&[root, "--shard", "999/999"]).json();
    let ids: Vec<_> = json["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| &problem["id"])
        .collect();
    assert_eq!(ids, ["checkerboard", "corner-path", "outline-squares"]);
}
