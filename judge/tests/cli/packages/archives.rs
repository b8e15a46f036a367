//! Zipped packages, and folders of many packages.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{RIGHT, WRONG, package, polygon};
use crate::support::{Lab, Ran};

const ACCEPTED: &str = "accepted/right.sh";
const PACKAGE: [(&str, &str); 4] = [
    ("problem.yaml", "limits: {time_limit: 10}"),
    ("data/secret/1.in", "payload"),
    ("data/secret/1.ans", "payload"),
    ("submissions/accepted/right.sh", RIGHT),
];

/// A package below `prefix`, with more files. Content that starts with `->` makes a link.
fn zip(prefix: &str, more: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, content) in PACKAGE.iter().chain(more) {
        let name = format!("{prefix}{name}");
        if let Some(target) = content.strip_prefix("->") {
            writer.add_symlink(name, target, options).unwrap();
        } else {
            writer.start_file(name, options).unwrap();
            writer.write_all(content.as_bytes()).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

fn run(lab: &Lab, archive: Vec<u8>) -> Ran {
    lab.write("p.zip", archive).run(&["p.zip"])
}

/// Rewrites the unpacked size that the directory states for every file.
fn claiming(size: u32, mut archive: Vec<u8>) -> Vec<u8> {
    for at in 0..archive.len() {
        if archive[at..].starts_with(b"PK\x01\x02") {
            archive[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    archive
}

#[test]
fn a_package_may_be_zipped_with_or_without_its_folder() {
    for (name, prefix) in [("p.zip", ""), ("p.zip", "inner/"), ("p.kpp", "inner\\")] {
        let lab = Lab::new();
        let ran = lab.write(name, zip(prefix, &[])).run(&[name]);
        assert_eq!(
            ran.exits(0).gives(ACCEPTED, "AC").json()["problems"][0]["id"],
            "p"
        );
        lab.judge(&["check", name]).exits(0);
        assert_eq!(fs::read_dir(&lab.root).unwrap().count(), 1);
    }
}

#[test]
fn a_changed_archive_is_unpacked_anew_and_its_faults_name_it() {
    let lab = Lab::new();
    run(&lab, zip("", &[])).exits(0);
    run(&lab, zip("", &[("submissions/accepted/wrong.sh", WRONG)])).exits(1);
    run(&lab, zip("", &[("data/testdata.yaml", "[")]))
        .exits(2)
        .says("p.zip/data/testdata.yaml");
}

#[test]
fn links_within_an_archive_work_wherever_the_cache_is() {
    let lab = Lab::new().with_own_cache();
    fs::create_dir(lab.path("real-cache")).unwrap();
    symlink(lab.path("real-cache"), lab.cache()).unwrap();
    let links = [
        ("data/secret/2.in", "->1.in"),
        ("data/secret/2.ans", "->../secret/1.ans"),
    ];
    assert_eq!(run(&lab, zip("", &links)).exits(0).cases(ACCEPTED), "AC AC");
}

#[test]
fn an_archive_cannot_reach_outside_its_folder() {
    let lab = Lab::new();
    lab.write("outside/kept", "");
    let outside = lab.path("outside").display().to_string();
    let (absolute, link) = (format!("{outside}/escaped"), format!("->{outside}"));
    for name in ["../escaped", "data/../../escaped", "..\\escaped", &absolute] {
        run(&lab, zip("", &[(name, "x")]))
            .exits(2)
            .says("outside the package");
    }
    for target in [&link, "->..", "->nowhere"] {
        run(&lab, zip("", &[("link", target)]))
            .exits(2)
            .says("leads to nothing inside");
    }
    for through in ["x", "->kept"] {
        run(&lab, zip("", &[("link", &link), ("link/escaped", through)]))
            .exits(2)
            .says("p.zip");
    }
    let mut everything = walkdir::WalkDir::new(lab.base.path()).into_iter().flatten();
    assert!(!everything.any(|entry| entry.file_name() == "escaped"));
}

#[test]
fn sizes_are_limited_and_not_taken_on_trust() {
    let lab = Lab::new();
    run(&lab, claiming(2 << 30, zip("", &[])))
        .exits(2)
        .says("unpacks to more than");
    run(&lab, claiming(1, zip("", &[])))
        .exits(2)
        .says("p.zip")
        .says("`problem.yaml`");
    run(&lab, zip(&"a/".repeat(40), &[]))
        .exits(2)
        .says("more than 32 folders deep");
}

#[test]
fn a_damaged_archive_is_named() {
    let (lab, mut archive) = (Lab::new(), zip("", &[]));
    for damaged in [Vec::new(), b"text".to_vec(), archive[..100].to_vec()] {
        run(&lab, damaged)
            .exits(2)
            .says("p.zip")
            .says("not a readable zip archive");
    }
    let at = archive.windows(7).position(|bytes| bytes == b"payload");
    archive[at.unwrap()] ^= 1;
    run(&lab, archive)
        .exits(2)
        .says("p.zip")
        .says("`data/secret/1.in`");
}

#[test]
fn a_folder_of_packages_is_a_contest_that_survives_a_broken_one() {
    let (contest, icpc) = (Lab::new(), package("", &["secret/1"]));
    icpc.submission(ACCEPTED, RIGHT);
    fs::rename(&icpc.root, contest.path("a")).unwrap();
    fs::create_dir(contest.path("day2")).unwrap();
    fs::rename(&polygon::full(&[""], "").root, contest.path("day2/c")).unwrap();
    // The export of a folder beside it is no second problem.
    contest
        .write("a.zip", zip("", &[]))
        .write("b.zip", zip("", &[]));
    let ids = |ran: &Ran| -> Vec<_> {
        let problems = ran.json()["problems"].as_array().unwrap().clone();
        problems
            .iter()
            .map(|problem| problem["id"].clone())
            .collect()
    };
    assert_eq!(ids(contest.run(&[]).exits(0)), ["a", "b", "c"]);
    let ran = contest.write("broken/problem.yaml", "[").run(&[]);
    assert_eq!(
        ids(ran.exits(2).says("broken/problem.yaml")),
        ["a", "b", "c"]
    );
}
