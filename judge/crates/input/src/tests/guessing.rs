//! The formats that are guessed from samples.

use super::statements::inputs_of;
use crate::infer;

/// Inputs are separated by `|`.
fn guess(inputs: &str) -> Option<String> {
    infer(&inputs_of(inputs), None, &|| false).map(|guess| guess.written.text)
}

#[test]
fn usual_inputs_get_their_usual_formats() {
    let mut wrong = Vec::new();
    for (inputs, expected) in [
        ("3\n-4 20 7", "n:1..10\na[n]:-20..20"),
        ("5\n3 1 5 2 4", "n:1..10\na[n]:permutation"),
        ("6\n1 4 4 19 30 41", "n:1..10\na[n]:1..50 sorted"),
        (
            "2\n3\n15 70 31\n1\n90",
            "t:1..10\nrepeat t {\n  n:1..10\n  a[n]:1..100\n}",
        ),
        (
            "1\n3\n15 70 31",
            "t:1..10\nrepeat t {\n  n:1..10\n  a[n]:1..100\n}",
        ),
        (
            "2 4\n.#S.\n#...",
            "n:1..10 m:1..10\ng[n][m]:[#.S] exactly 1 \"S\"",
        ),
        ("2 3\n10 0 30\n40 5 6", "n:1..10 m:1..10\na[n][m]:0..50"),
        (
            "2 4\n.#E.\nE.#.",
            "n:1..10 m:1..10\ng[n][m]:[#.E] at-least 1 \"E\"",
        ),
        ("4\n1 2\n3 1\n3 4", "n:2..10\ntree n"),
        ("5\n1 1 2 3", "n:1..10\na[i=2..n]:1..i-1"),
        (
            "6 4\n0 1\n2 1\n1 3\n4 3\n0 5\n3 1 70\n2 3 90\n5 4 20\n1 2 80",
            "n:2..10 m:1..10\ntree n zero-based\ngraph n m simple zero-based x:1..100",
        ),
        (
            "4 5\n0 1 50\n2 1 7\n0 2 9\n3 0 1\n1 3 2",
            "n:2..10 m:1..10\ngraph n m simple connected zero-based x:1..50",
        ),
        (
            "5 3\n9 70 8 20 1\n1 5\n2 2\n3 4",
            "n:1..10 m:1..10\na[n]:1..100\nrepeat m { x:1..n y:x..n }",
        ),
        (
            "3\n2 70 15\n1 80\n3 50 40 90",
            "n:1..10\nrepeat n { m:1..10 a[m]:1..100 }",
        ),
        (
            "2\n3\n1 2\n2 3\n4\n1 2\n1 3\n1 4",
            "t:1..10\nrepeat t {\n  n:2..10\n  tree n\n}",
        ),
        ("2\n30 70\n50 20", "n:1..10\nrepeat n { x:1..50 y:1..100 }"),
        ("5\n1 2 3 4 5", "n:1..10\na[n]:permutation"),
        ("92233720368547758079|7", "token { s:[1-9] r:[0-9]{0..20} }"),
        ("6\n010011", "n:1..10\ns:[01]{n}"),
        ("hello|abracadabra", "s:[a-z]{1..20}"),
        (
            "3\nadd 50\nask\nadd 70",
            "n:1..10\nrepeat n {\n  either { \"add\" x:1..100 }\n  or { \"ask\" }\n}",
        ),
        (
            "30 70\n50 20\n90 10\n0 0|40 15\n0 0",
            "repeat 1..5 until \"0 0\" { x:1..100 y:1..100 }",
        ),
        (
            "30 70\n50 20\n90 10|40 15",
            "repeat 1..5 until end { x:1..100 y:1..100 }",
        ),
        (
            "09:30|23:05",
            "token { x:digits(1..23,2) \":\" y:digits(1..30,2) }",
        ),
        (
            "3\n0.50 -1.25\n3.00 4.75\n1.00 0.00",
            "n:1..10\nrepeat n { x:decimal(1e-2..5,2) y:decimal(-5..5,2) }",
        ),
    ] {
        let found = guess(inputs).unwrap_or_default();
        if found != expected {
            wrong.push(found);
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn where_nothing_fits_there_is_no_guess() {
    for inputs in [
        "",
        "é",
        "1 2\n3|7\n8 9 9\n\n5 5|4 4 4 4\n1\n1\n6 6 6 6 6 6\n2",
    ] {
        assert_eq!(guess(inputs), None, "{inputs}");
    }
}
