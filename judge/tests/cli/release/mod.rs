//! What earlier releases wrote and offered still works. Their fixtures must never be updated.

mod commit_95edf78;
mod commit_d889b65;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Lab, repository};

/// These differ between any two runs.
const MEASURED: [&str; 8] = [
    "cpu_ms",
    "wall_ms",
    "memory_kib",
    "interactor_cpu_ms",
    "judging_ms",
    "inputs_tried",
    "machines",
    "fingerprint",
];
/// These must stay text, but their wording is free.
const PROSE: [&str; 2] = ["message", "hints"];

/// The files that the release of this commit wrote.
struct Release(&'static str);

impl Release {
    fn path(&self, name: &str) -> PathBuf {
        repository().join(format!("judge/tests/fixtures/.release-{}/{name}", self.0))
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// A folder to work in that holds a copy of this one, links included.
    fn copy_of(&self, folder: &str) -> Lab {
        let lab = Lab::new();
        let copy = lab
            .program("cp")
            .arg("-RP")
            .arg(self.path(folder).join("."))
            .arg(".")
            .status();
        assert!(copy.unwrap().success());
        lab
    }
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
fn every_released_flag_is_still_offered() {
    let lab = Lab::new();
    // What a value is called may change, but not whether there is one.
    let shape = |flag: &str| {
        let (names, value) = flag.split_once(" <").unwrap_or((flag, ""));
        (names.to_owned(), value.is_empty())
    };
    let released = ["d889b65", "95edf78"]
        .map(|commit| fs::read_to_string(Release(commit).path("flags.txt")).unwrap())
        .concat();
    let mut helps = BTreeMap::new();
    for line in released.lines() {
        let (command, flag) = line.split_once(": ").unwrap();
        let words: Vec<_> = command.split(' ').skip(1).chain(["-h"]).collect();
        let help = helps.entry(command).or_insert_with(|| lab.judge(&words));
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
