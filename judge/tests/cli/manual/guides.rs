//! Follows each guide in an empty folder, as its reader would.

use std::path::Path;
use std::time::Instant;
use std::{env, fs, iter};

use super::page::{Step, steps};
use super::shown::first_missing;
use crate::support::{JUDGE, Lab, Ran, repository};

/// Takes the steps of a page in `docs/`, of whose commands exactly `skips` are marked as skipped.
fn follow(lab: &Lab, page: &str, skips: usize) {
    let markdown = fs::read_to_string(repository().join("docs").join(page)).unwrap();
    let (mut runs, mut skipped) = (0, Vec::new());
    for step in steps(&markdown) {
        match step {
            Step::Write { path, text } => {
                lab.write(&path, text);
            }
            Step::Run {
                command,
                shown,
                exit,
            } => {
                let started = Instant::now();
                let ran = shell(lab, &command);
                println!("{:.1?}: {command}", started.elapsed());
                let context = format!("docs/{page}: `{command}` printed\n{}", ran.stdout);
                assert_eq!(ran.code, exit, "{context}");
                if let Some(line) = first_missing(&shown, &ran.stdout) {
                    panic!("{context}\nbut the page shows\n{line}");
                }
                runs += 1;
            }
            Step::Skip { command, reason } => skipped.push(format!("{command}: {reason}")),
        }
    }
    println!("docs/{page}: ran {runs} commands, and skipped {skipped:#?}");
    assert!(runs > 0, "docs/{page} has no command to run");
    assert_eq!(skipped.len(), skips, "docs/{page} skips {skipped:#?}");
}

/// Runs a line with this build as `judge`. Both streams go to stdout, in the order of a terminal.
fn shell(lab: &Lab, line: &str) -> Ran {
    let ours = Path::new(JUDGE).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap();
    let path = env::join_paths(iter::once(ours).chain(env::split_paths(&others))).unwrap();
    let script = format!("exec 2>&1\n{line}");
    Ran::of(
        lab.program("bash")
            .env("PATH", path)
            .args(["-o", "pipefail", "-c", &script]),
    )
}

#[test]
fn the_contestants_guide_is_true() {
    needs!("g++", "python3");
    let lab = Lab::new();
    // These files stand for what `judge listen` would receive from a browser.
    for file in fs::read_dir(repository().join("judge/tests/fixtures/.first-round")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), lab.root.join(file.file_name())).unwrap();
    }
    follow(&lab, "contestant/guide.md", 4);
}

#[test]
fn the_commands_of_the_heuristic_guide_work() {
    needs!("g++");
    // A small contest of the same layout stands for AHC040.
    let lab = crate::heuristic::contest();
    let by_turns = "#include <cstdio>\n\
        int main() { int n; scanf(\"%d\", &n); while (n--) printf(\"%d\\n\", n % 2); }\n";
    lab.write("a.cpp", by_turns);
    follow(&lab, "contestant/heuristic.md", 2);
}

#[test]
fn the_setters_guide_is_true() {
    needs!("g++", "python3");
    follow(&Lab::new(), "setter/guide.md", 0);
}

#[test]
fn the_guides_to_other_kinds_and_to_a_contest_are_true() {
    needs!("python3");
    // The contest is made of the problems of the first page.
    let lab = Lab::new();
    follow(&lab, "setter/kinds.md", 0);
    follow(&lab, "setter/contest.md", 5);
}

#[test]
fn the_ci_guides_are_true() {
    needs!("python3");
    let lab = Lab::new();
    follow(&lab, "ci/guide.md", 0);
    follow(&lab, "ci/scale.md", 4);
}
