//! The bundled problems against their published examples.

use std::fs;

use crate::support::{Lab, Ran, repository};

/// A copy of one problem with only its reference, which needs no toolchain but Rust's.
fn copy_of(id: &str) -> Lab {
    let lab = Lab::new();
    for (from, to) in [("problems", "."), ("testdata", "testdata")] {
        let folder = repository().join(from).join(id).join(".");
        Ran::of(lab.program("cp").arg("-r").arg(folder).arg(to)).exits(0);
    }
    let reference = repository().join("solutions").join(id).join("reference.rs");
    lab.solution("reference.rs", fs::read(reference).unwrap());
    lab
}

/// The reference's output, which a clean problem accepts.
fn output(id: &str, case: &str) -> String {
    let lab = copy_of(id);
    let ran = lab.run(&["--keep-output", "kept"]);
    assert!(ran.exits(0).cases("reference.rs").split(' ').count() >= 20);
    lab.judge(&["check"])
        .exits(0)
        .says("0 defects, 0 suggestions");
    lab.read(&format!("kept/work/reference.rs/{case}.out"))
}

#[test]
fn outline_squares_draws_topcoders_first_example() {
    let expected = "\
XXXXXXXXXXXXXXXXXXXX
X..................X
X..................X
X..................X
X..................X
X....XXXXXXXXXX....X
X....X........X....X
X....X........X....X
X....X........X....X
X....X........X....X
X....X........X....X
X....X........X....X
X....X........X....X
X....X........X....X
X....XXXXXXXXXX....X
X..................X
X..................X
X..................X
X..................X
XXXXXXXXXXXXXXXXXXXX
";
    assert_eq!(output("outline-squares", "sample/1"), expected);
}

#[test]
fn checkerboard_draws_a_small_example_and_its_sample() {
    let lab = copy_of("checkerboard");
    lab.write("example/1.in", "2 1 6 2 1 2 1\n");
    lab.run(&["--tests", "example", "--keep-output", "kept"])
        .exits(0);
    let drawn = lab.read("kept/work/reference.rs/1.out");
    let start = "\
...................................................
..#.#.#.#######.#.#.#######.#.#.#######.#.#.#######
...#.#.##..#..##.#.##.....##.#.##.....##.#.##.....#
..#.#.#.#.###.#.###.#.....#.#.#.#.....#.#.#.#.....#
...#.#.##############.....##.#.##.....##.#.##.....#
..#.#.#.#.###.#.###.#.....#.#.#.#.....#.#.#.#.....#
...#.#.##..#..##.#.##.....##.#.##.....##.#.##.....#
..#################################################
..#.....##.#.##.....##.#.##.....##.#.##.....##.#.#.
";
    assert!(drawn.starts_with(start), "{drawn}");
    assert_eq!(drawn.lines().count(), 50);
    assert_eq!(
        output("checkerboard", "sample/1"),
        lab.read("testdata/sample/1.ans")
    );
}

#[test]
fn corner_path_judges_the_published_grids_as_their_author_does() {
    assert_eq!(output("corner-path", "sample/2").lines().count(), 5);
    let lab = copy_of("corner-path");
    for (grid, verdict) in [
        ("##..\n.##.\n..##", "AC"),
        (".###\n.#..\n##..", "AC"),
        ("#...\n####\n...#", "WA"),
        ("#...\n.#..\n..##", "WA"),
        ("###.\n..##\n###.", "WA"),
    ] {
        lab.write("grid.sh", format!("echo '{grid}'\n"));
        lab.run(&["grid.sh", "--case", "sample/1"])
            .gives("grid.sh", verdict);
    }
}
