//! Tests the checker and the reference solution of corner-path, compiled in as modules.

#[expect(dead_code, reason = "its `main` is for running it as a program")]
#[path = "../../problems/corner-path/checker.rs"]
mod checker;
#[expect(dead_code, reason = "its `main` is for running it as a program")]
#[path = "../../solutions/corner-path/reference.rs"]
mod reference;

use std::fs;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use checker::{Cell, Rejection};

fn check(width: usize, height: usize, output: impl AsRef<[u8]>) -> Result<(), Rejection> {
    checker::check(width, height, output.as_ref()).unwrap()
}

fn test_data(path: &str) -> PathBuf {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    repository.join("testdata/corner-path").join(path)
}

fn check_stored(output: &Path) -> Result<(), Rejection> {
    let input = fs::read_to_string(output.with_extension("in")).unwrap();
    let (width, height) = input.trim().split_once(' ').unwrap();
    let grid = fs::read(output).unwrap();
    check(width.parse().unwrap(), height.parse().unwrap(), grid)
}

fn stored_outputs(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(test_data(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "out"))
        .collect()
}

#[track_caller]
fn assert_rejected(name: &str, message: &str, cells: &[Cell]) {
    let output = test_data(&format!("invalid_output/{name}.out"));
    let rejection = check_stored(&output).unwrap_err();
    assert_eq!(rejection.message, message);
    assert_eq!(rejection.cells, cells);
}

#[test]
fn accepts_every_stored_valid_grid() {
    let outputs = stored_outputs("valid_output");
    assert!(outputs.len() >= 8, "the published grids are missing");
    for output in outputs {
        assert_eq!(check_stored(&output), Ok(()), "{}", output.display());
    }
}

#[test]
fn rejects_every_stored_invalid_grid() {
    let outputs = stored_outputs("invalid_output");
    assert!(outputs.len() >= 7, "the published grids are missing");
    for output in outputs {
        assert!(check_stored(&output).is_err(), "{}", output.display());
    }
}

#[test]
fn accepts_the_known_number_of_grids_of_each_small_size() {
    for (width, height, expected) in [
        (2, 2, 10),
        (3, 2, 26),
        (3, 3, 180),
        (4, 2, 20),
        (4, 3, 360),
        (4, 4, 2728),
        (5, 3, 886),
        (6, 2, 8),
    ] {
        let is_valid = |bits: &u32| {
            let mut grid = String::new();
            for cell in 0..width * height {
                grid.push(if bits >> cell & 1 == 1 { '#' } else { '.' });
                if cell % width == width - 1 {
                    grid.push('\n');
                }
            }
            check(width, height, grid).is_ok()
        };
        let valid = (0..1 << (width * height)).filter(is_valid).count();
        assert_eq!(valid, expected, "{width}x{height}");
    }
}

#[test]
fn reference_solves_every_size() {
    for width in 2..=70 {
        for height in 2..=70 {
            let grid = reference::solve(width, height);
            assert_eq!(check(width, height, grid), Ok(()), "{width}x{height}");
        }
    }
}

#[test]
fn long_runs_are_located_and_marked() {
    assert_rejected(
        "4x3-four-in-a-row",
        "line 2, column 1: 4 path cells '#' in a row",
        &[(2, 1), (2, 2), (2, 3), (2, 4)],
    );
    assert_rejected(
        "7x5-four-in-a-column",
        "line 1, column 3: 4 path cells '#' in a column",
        &[(1, 3), (2, 3), (3, 3), (4, 3)],
    );
}

#[test]
fn a_broken_path_is_marked_as_far_as_it_goes() {
    let stops = "the path '#' does not join opposite corners: it stops short, starting from";
    assert_rejected(
        "4x3-wrong-corners",
        &format!("{stops} line 1, column 1"),
        &[
            (1, 1),
            (1, 2),
            (1, 3),
            (2, 3),
            (2, 4),
            (3, 1),
            (3, 2),
            (3, 3),
        ],
    );
    assert_rejected(
        "4x3-diagonal-step",
        &format!("{stops} line 3, column 4 (diagonal steps would join them, but do not count)"),
        &[(3, 3), (3, 4)],
    );
    assert_rejected(
        "no-corner",
        "the path '#' does not join opposite corners: it touches no corner",
        &[(1, 1), (1, 7), (5, 1), (5, 7)],
    );
}

#[test]
fn the_reason_is_about_the_path_whichever_character_draws_it() {
    for (name, reason) in [
        ("7x5-four-in-a-row", "in a row"),
        ("7x5-four-in-a-column", "in a column"),
        ("7x5-diagonal-step", "diagonal steps"),
        ("7x5-wrong-corners", "does not join"),
    ] {
        let grid = fs::read_to_string(test_data(&format!("invalid_output/{name}.out"))).unwrap();
        let swapped = grid.replace('.', "o").replace('#', ".").replace('o', "#");
        let mirror = |line: &str| String::from_iter(line.chars().rev()) + "\n";
        let mirrored: String = grid.lines().map(mirror).collect();
        for (grid, path) in [(grid, "'#'"), (swapped, "'.'"), (mirrored, "'#'")] {
            let message = check(7, 5, grid).unwrap_err().message;
            assert!(message.contains(path), "{name}: {message}");
            assert!(message.contains(reason), "{name}: {message}");
        }
    }
}

#[test]
fn a_joined_path_with_many_long_runs_is_likelier_than_its_broken_background() {
    let rejection = check(13, 2, "####..####..#\n...####..####\n").unwrap_err();
    let expected = "line 1, column 1: 4 path cells '#' in a row";
    assert_eq!(rejection.message, expected);
    assert_eq!(rejection.cells.len(), 16);
}

#[test]
fn the_rarest_character_is_the_third_and_columns_count_characters() {
    assert_rejected(
        "three-characters",
        "line 1, column 1: a third character, 'S', besides '.' and '#'",
        &[(1, 1)],
    );
    assert_rejected(
        "three-unicode-characters",
        "line 3, column 4: a third character, '▓', besides '·' and '█'",
        &[(3, 4)],
    );
}

#[test]
fn a_wrong_size_names_the_line() {
    let expected = "line 2: expected 4 characters, got 6";
    assert_rejected("long-line", expected, &[(2, 5), (2, 6)]);
    let expected = "line 1: expected 4 characters, got 2";
    assert_rejected("trimmed-spaces", expected, &[(1, 3)]);
    let expected = "line 2: expected 4 characters, got 0";
    assert_rejected("blank-line-inside", expected, &[(2, 1)]);
    let expected = "expected 3 lines, but line 4 has more text";
    assert_rejected("extra-line", expected, &[(4, 1)]);
    assert_rejected("missing-line", "expected 3 lines, got 2", &[]);
    assert_rejected("empty", "expected 3 lines, got 0", &[]);
}

#[test]
fn bytes_that_are_not_text_are_rejected() {
    assert_rejected("latin-1", "line 1 is not UTF-8", &[]);
}

#[test]
fn endless_output_is_rejected_without_reading_it_all() {
    for (start, expected) in [
        ("", "line 1 has far more than 2 characters"),
        ("##\n##\n##\n", "expected 2 lines, but line 3 has more text"),
    ] {
        let output = BufReader::new(start.as_bytes().chain(io::repeat(0xff)));
        let rejection = checker::check(2, 2, output).unwrap().unwrap_err();
        assert_eq!(rejection.message, expected);
    }
}

#[test]
fn any_number_of_final_newlines_is_fine_but_text_after_them_is_not() {
    let padded = "##\n##".to_owned() + &"\r\n".repeat(10_000);
    assert_eq!(check(2, 2, &padded), Ok(()));
    assert!(check(2, 2, padded + "#").is_err());
}

#[test]
fn speaks_the_icpc_protocol() {
    let folder = format!("corner-path-{}", std::process::id());
    let feedback = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    fs::create_dir_all(&feedback).unwrap();
    let run = |input, output: &str| checker::run(&test_data(input), output.as_bytes(), &feedback);
    let written = |name| fs::read_to_string(feedback.join(name)).unwrap();

    assert_eq!(run("sample/1.in", "##..\n.##.\n..##\n").unwrap(), 42);
    assert_eq!(run("sample/1.in", "#...\n####\n...#\n").unwrap(), 43);
    assert!(written("judgemessage.txt").ends_with("in a row\n"));
    assert_eq!(written("highlight.txt"), "2 1\n2 2\n2 3\n2 4\n");
    // A faulty input is the problem's failure, and must not pass for a wrong answer.
    assert!(run("invalid_input/missing-height.in", "").is_err());
    fs::remove_dir_all(&feedback).unwrap();
}
