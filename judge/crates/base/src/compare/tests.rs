//! Tests of the comparisons and their messages, partly against a naive model.

use std::io::Read;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::explain::Difference;
use super::*;
use crate::model::TokenRules;

const TOKENS: Comparison = Comparison::Tokens(TokenRules {
    ignore_case: false,
    absolute: None,
    relative: None,
    exact_spaces: false,
    icpc: false,
});

/// Hands out a few bytes at a time, which moves every chunk boundary.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.1.min(into.len());
        self.0.read(&mut into[..length])
    }
}

fn open(text: &[u8], chunk: usize) -> Cleaned<'_> {
    Cleaned::new(Trickle(text, chunk), Cleaning::Output).unwrap()
}

fn agree(comparison: Comparison, answer: &str, output: &str) -> bool {
    difference(comparison, answer.as_bytes(), output.as_bytes()).is_none()
}

fn difference(comparison: Comparison, answer: &[u8], output: &[u8]) -> Option<Difference> {
    difference_from(Checkpoint::default(), comparison, [answer, output])
}

fn difference_from(
    start: Checkpoint,
    comparison: Comparison,
    texts: [&[u8]; 2],
) -> Option<Difference> {
    let [answer, output] =
        texts.map(|text| move |offset| Ok(open(&text[offset as usize..], 1 << 20)));
    let [answer_rest, output_rest] = [answer, output].map(|open| open(start.offset).unwrap());
    let mismatch = first_mismatch(comparison, answer_rest, output_rest).unwrap()?;
    Some(explain(comparison, start, mismatch, &answer, &output).unwrap())
}

#[test]
fn skipping_a_shared_start_changes_no_verdict_and_no_explanation() {
    let endings = [
        "",
        "1\n",
        "1",
        "2\n",
        " 1\n",
        "\n\n1\n",
        "1.00001\n",
        "1\r\n",
        "é\n",
    ];
    for (unit, is_skipped) in [
        ("12 é3\n", true),
        ("7 ", true),
        ("#.#\n\n", true),
        ("x", false),
        ("1\r\n", false),
    ] {
        let shared = unit.repeat(100_000 / unit.len());
        let mut start = SharedStart::default();
        shared
            .as_bytes()
            .chunks(9973)
            .for_each(|chunk| start.pass(chunk));
        assert_eq!(start.checkpoint().offset > 0, is_skipped, "{unit:?}");
        let answer = format!("{shared}1\n");
        for comparison in [Comparison::Exact, Comparison::Lines, TOKENS] {
            for ending in endings {
                let output = format!("{shared}{ending}");
                let [whole, rest] = [Checkpoint::default(), start.checkpoint()].map(|from| {
                    let found =
                        difference_from(from, comparison, [answer.as_bytes(), output.as_bytes()]);
                    found.map(|it| (it.message, it.diff, it.leniency))
                });
                assert_eq!(whole, rest, "{unit:?} {ending:?} {comparison:?}");
            }
        }
    }
}

fn message(comparison: Comparison, answer: &str, output: &str) -> String {
    difference(comparison, answer.as_bytes(), output.as_bytes())
        .unwrap()
        .message
}

fn tolerating(tolerance: f64) -> Comparison {
    Comparison::Tokens(TokenRules {
        absolute: Some(tolerance),
        relative: Some(tolerance),
        ..TokenRules::default()
    })
}

#[test]
fn non_finite_tokens_match_only_themselves() {
    let tokens = ["inf", "-inf", "nan", "1e999", "0"];
    for a in tokens {
        for b in tokens {
            assert_eq!(agree(tolerating(1e-6), a, b), a == b, "{a} against {b}");
        }
    }
}

#[test]
fn equal_numbers_match_however_they_are_written() {
    for (answer, output) in [
        ("5.0", "5"),
        ("0.0", "-0.0"),
        ("0.0", "1e-9"),
        ("5", "+5."),
        (".5", "5E-1"),
    ] {
        assert!(agree(tolerating(1e-6), answer, output), "{output}");
        assert!(agree(tolerating(1e-9), answer, output), "{output}");
    }
    assert!(!agree(TOKENS, "5.0", "5"));
    assert!(!agree(tolerating(1e-6), "16", "0x10"));
}

#[test]
fn the_boundary_of_a_tolerance_is_exact() {
    assert!(agree(tolerating(0.1), "1.0", "1.1"));
    assert!(agree(tolerating(1e-6), "1000", "1000.001"));
    assert!(!agree(tolerating(0.1), "1.0", "1.10000000000000000001"));
    assert!(!agree(
        tolerating(0.0),
        "9007199254740992",
        "9007199254740993"
    ));
    assert!(agree(tolerating(0.5), "0.5", "1e-999999999"));
    assert!(
        !agree(tolerating(0.5), "100", "200"),
        "relative to the answer"
    );
}

#[test]
fn invisible_differences_are_named() {
    let exact = |answer, output| message(Comparison::Exact, answer, output);
    assert_eq!(
        exact("a\nb\n", "a\nb \n"),
        "line 2, column 2: expected the end of the line, got a trailing space; only whitespace differs"
    );
    assert!(exact("a b\n", "a\tb\n").contains("expected a space, got a tab"));
    assert!(exact("Yes\n", "YES\n").ends_with("only letter case differs"));
    assert_eq!(
        exact("█·\n", "█°\n"),
        "line 1, column 2: expected '·', got '°'"
    );
    assert_eq!(
        exact("a\n", "a\n\nb"),
        "line 3, column 1: expected the end of the output, got 'b'"
    );
    assert!(!exact("Yes 1\n", "YES 2\n").contains("only"));
}

#[test]
fn a_mismatch_far_along_one_line_is_placed() {
    let answer = "7 ".repeat(100_000);
    let found = difference(
        TOKENS,
        format!("{answer}1").as_bytes(),
        format!("{answer}2").as_bytes(),
    )
    .unwrap();
    assert_eq!(
        found.message,
        "line 1, column 200001: expected '1', got '2'"
    );
    let got = found.diff.got;
    assert_eq!(
        got.lines[0]
            .chars()
            .nth((200_001 - got.start.column) as usize),
        Some('2')
    );
}

#[test]
fn tokens_longer_than_a_piece_are_compared_whole() {
    for length in [tokens::PIECE - 1, tokens::PIECE, 2 * tokens::PIECE + 1] {
        let long = "1".repeat(length);
        assert!(agree(TOKENS, &format!(" {long} 2"), &format!("{long}\n2")));
        assert!(!agree(TOKENS, &format!(" {long} 2"), &format!("{long}2")));
        assert!(!agree(
            tolerating(1.0),
            &format!("{long}1"),
            &format!("{long}2")
        ));
    }
}

#[test]
fn pictures_are_grids_and_lists_are_not() {
    let is_grid = |answer: &str| {
        difference(Comparison::Exact, answer.as_bytes(), b"?")
            .unwrap()
            .diff
            .grid
    };
    assert!(is_grid("..X\n.X.\n"));
    assert!(is_grid("0110\n1001\n0110\n"));
    assert!(!is_grid("YES\nYES\nYES\n"));
    assert!(!is_grid("1.25\n3.75\n9.08\n"));
}

fn text() -> impl Strategy<Value = Vec<u8>> {
    let pieces: Vec<&[u8]> = vec![
        b"a",
        b"A",
        b"12345678",
        b" ",
        b"\n",
        b"\r",
        b"\r\n",
        b"\t",
        b"\xff",
        b"\xef\xbb\xbf",
        b"\xc3\xa9",
    ];
    prop::collection::vec(prop::sample::select(pieces), 0..6).prop_map(|pieces| pieces.concat())
}

fn naively_cleaned(text: &[u8]) -> Vec<u8> {
    let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
    let kept = (0..text.len()).filter(|at| !text[*at..].starts_with(b"\r\n"));
    kept.map(|at| text[at]).collect()
}

fn naive(comparison: Comparison, text: &[u8]) -> Vec<Vec<u8>> {
    let mut text = naively_cleaned(text);
    let Comparison::Tokens(rules) = comparison else {
        while text.pop_if(|last| *last == b'\n').is_some() {}
        return vec![text];
    };
    if rules.ignore_case {
        text.make_ascii_lowercase();
    }
    if rules.exact_spaces {
        return vec![text];
    }
    let tokens = text.split(|byte| b" \t\r\n".contains(byte));
    tokens
        .filter(|token| !token.is_empty())
        .map(<[u8]>::to_vec)
        .collect()
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn streaming_agrees_with_a_naive_model_at_every_chunk_size(
        start in text(), a in text(), b in text(), end in text(), ignore_case: bool, exact_spaces: bool,
    ) {
        let rules = TokenRules { ignore_case, exact_spaces, ..TokenRules::default() };
        let short = &b[..b.len().min(1)];
        for (a, b) in [(&a[..], &b[..]), (&[], short)] {
            let (answer, output) = ([&start, a, &end].concat(), [&start, b, &end].concat());
            for comparison in [Comparison::Exact, Comparison::Tokens(rules)] {
                let same = naive(comparison, &answer) == naive(comparison, &output);
                for chunk in (1..10).chain([1000]) {
                    let found = first_mismatch(comparison, open(&answer, chunk), open(&output, chunk % 7 + 1)).unwrap();
                    prop_assert_eq!(found.is_none(), same);
                }
                prop_assert_eq!(difference(comparison, &answer, &output).is_none(), same);
            }
        }
    }

    #[test]
    fn any_bytes_can_be_explained(filler in text(), repeats in 0..3000usize, a: Vec<u8>, b: Vec<u8>) {
        let start = filler.repeat(repeats % 7 * repeats / 6);
        let (answer, output) = ([&start[..], &a].concat(), [&start[..], &b].concat());
        if let Some(found) = difference(Comparison::Exact, &answer, &output) {
            prop_assert!(found.message.starts_with("line "));
            prop_assert_eq!(crate::model::text::escape(&found.message), found.message);
        }
    }

    #[test]
    fn the_common_prefix_is_found_at_any_distance(length in 0..5000usize, extra in 0..2000usize) {
        let a = vec![1; length + extra];
        let b = [vec![1; length], vec![2], vec![1; extra]].concat();
        prop_assert_eq!(common_prefix(&a, &b), length);
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Config::default() })]

    /// A byte at a time, no number is whole in the buffer, and so none takes the short cut.
    #[test]
    fn the_short_cut_for_decimals_changes_no_result(
        pairs in prop::collection::vec(("-?[0-9]{0,10}\\.?[0-9]{0,10}", "[019]{0,2}e?", "[019]{0,2}", "( |\n|  )", "( {1,2}|\n)"), 1..6),
        exponent in 0..20_i32,
        [is_relative, icpc, exact_spaces] in any::<[bool; 3]>(),
    ) {
        let (mut answer, mut output) = (String::new(), String::new());
        for (start, end, other_end, space, other_space) in &pairs {
            answer += &format!("{start}{end}{space}");
            output += &format!("{start}{other_end}{other_space}");
        }
        let tolerance = Some(10_f64.powi(-exponent));
        let rules = TokenRules { absolute: tolerance.filter(|_| !is_relative), relative: tolerance.filter(|_| is_relative), icpc, exact_spaces, ignore_case: false };
        let [answer, output] = [answer, output].map(|text| text + &" ".repeat(30));
        let whole = first_mismatch(Comparison::Tokens(rules), answer.as_bytes(), output.as_bytes());
        let [answer, output] = [&answer, &output].map(|text| open(text.as_bytes(), 1));
        prop_assert_eq!(whole.unwrap(), first_mismatch(Comparison::Tokens(rules), answer, output).unwrap());
    }
}
