//! What the release d889b65 wrote still works.

use std::fs;
use std::path::Path;

use super::{MEASURED, PROSE, Release, assert_keeps, files_below};
use crate::support::Lab;

const RELEASE: Release = Release("d889b65");

#[test]
fn its_problems_get_the_same_results_whole_and_in_shards() {
    let lab = RELEASE.copy_of("repository");
    let free = [&MEASURED[..], &PROSE].concat();
    for (name, flags) in [
        ("whole", &["--strict"][..]),
        ("shard-1", &["--shard", "1/2"]),
        ("shard-2", &["--shard", "2/2"]),
    ] {
        let old = RELEASE.json(&format!("results/{name}.json"));
        assert_keeps(&old, &lab.run(flags).exits(0).json(), &free, name);
    }
}

#[test]
fn its_locks_are_up_to_date_and_stay_as_they_are() {
    let lab = RELEASE.copy_of("repository");
    lab.judge(&["check"])
        .exits(0)
        .says("9 generated cases up to date")
        .says("5 generated cases up to date");
    lab.judge(&["gen"]).exits(0).never_says("wrote");
    assert_eq!(
        files_below(&lab.root),
        files_below(&RELEASE.path("repository"))
    );
}

#[test]
fn its_recipes_give_the_same_bytes() {
    let lab = RELEASE.copy_of("repository");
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
    assert_eq!(cases(&lab.root), cases(&RELEASE.path("repository")));
}

#[test]
fn its_results_open_whole() {
    let lab = Lab::new();
    let path = RELEASE.path("results/whole.json");
    let ran = lab.judge(&["merge", path.to_str().unwrap(), "--json=-", "--csv=a.csv"]);
    let old = RELEASE.json("results/whole.json");
    assert_keeps(&old, &ran.exits(0).json(), &[], "whole");
    let old_table = fs::read_to_string(RELEASE.path("results/whole.csv")).unwrap();
    let table = lab.read("a.csv");
    assert_eq!(table.lines().count(), old_table.lines().count());
    for (old, new) in old_table.lines().zip(table.lines()) {
        assert!(new.starts_with(old), "{old} became {new}");
    }
}

#[test]
fn its_shards_merge_into_the_whole() {
    let [first, second] = [1, 2].map(|index| RELEASE.path(&format!("results/shard-{index}.json")));
    let (first, second) = (first.to_str().unwrap(), second.to_str().unwrap());
    let merged = Lab::new().judge(&["merge", second, first, "--json=-"]);
    let old = RELEASE.json("results/whole.json");
    assert_keeps(&old, &merged.exits(0).json(), &MEASURED, "merged");
}
