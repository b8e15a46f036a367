//! Packages that cannot be judged: each error names its file and its cause.

use std::fs;
use std::os::unix::fs::symlink;

use super::package;
use crate::support::Lab;

#[test]
fn a_file_that_nests_without_bound_is_refused_and_overflows_no_stack() {
    let yaml = format!("a: {}{}", "[".repeat(100_000), "]".repeat(100_000));
    for (file, text, cause) in [
        ("problem.yaml", yaml, "line"),
        (
            "problem.xml",
            "<a>".repeat(100_000),
            "nested more than 64 deep",
        ),
    ] {
        Lab::new()
            .write(file, text)
            .run(&[])
            .exits(2)
            .says(file)
            .says(cause);
    }
}

#[test]
fn links_cannot_make_the_data_endless() {
    let lab = package("", &["secret/1"]);
    symlink("..", lab.path("data/secret/up")).unwrap();
    lab.run(&[]).exits(2).says("leads in a loop");

    let lab = package("", &["secret/1"]);
    for level in 0..=25 {
        fs::create_dir(lab.path(&level.to_string())).unwrap();
    }
    for (level, name) in (0..25).flat_map(|level| [(level, "a"), (level, "b")]) {
        symlink(
            lab.path(&(level + 1).to_string()),
            lab.path(&format!("{level}/{name}")),
        )
        .unwrap();
    }
    symlink(lab.path("0"), lab.path("data/secret/many")).unwrap();
    lab.run(&[]).exits(2).says("more than 10000 folders");
}
