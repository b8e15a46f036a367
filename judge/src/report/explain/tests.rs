use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::DisplaySize;
use crate::report::fixtures::{assert_inert, assert_text, at, case, diff, excerpt};
use crate::report::line::{Line, plain};
use judge_base::model::{
    CaseResult, DialogueLine, Diff, Evidence, Excerpt, Position, Speaker, Verdict,
};

const WIDTH: usize = 76;

fn explained(evidence: Evidence) -> Vec<Line> {
    let case = CaseResult {
        evidence: Some(Box::new(evidence)),
        ..case("1", Verdict::WrongAnswer)
    };
    super::case(&case, DisplaySize::text(WIDTH))
}

fn drawn(diff: Diff) -> String {
    plain(&explained(Evidence {
        diff: Some(diff),
        ..Evidence::default()
    }))
}

fn highlighted(output: &str, highlights: &[Position]) -> String {
    plain(&explained(Evidence {
        output: Some(excerpt(output)),
        highlights: highlights.to_vec(),
        ..Evidence::default()
    }))
}

#[test]
fn invisible_differences_are_made_visible() {
    assert_text(
        &drawn(diff("a\n1 2\n3\t4", "a\n1 2 \n3 4", at(2, 4), false)),
        r"
1: WA
- expected  + got
  1 1   a
  2   - 1 2
    2 + 1 2␣
           ^
  3   - 3\t4
    3 + 3␣4
",
    );
}

#[test]
fn ragged_ends_of_windows_are_not_differences() {
    let mut diff = diff("a\nb\nc\nd", "a\nc\nd\ne", at(501, 1), false);
    diff.expected.start.line = 500;
    diff.expected.total_lines = 900;
    diff.got.start.line = 500;
    diff.got.total_lines = 899;
    assert_text(
        &drawn(diff),
        "
1: WA
- expected  + got
  … 499 earlier lines
  500 500   a
  501     - b
            ^
  502 501   c
  503 502   d
  … 397 more lines; expected 900 lines in all, got 899
",
    );
}

#[test]
fn a_long_line_is_windowed_around_its_difference() {
    let line = |middle| format!("{0}{middle} {0}", "1234 ".repeat(20));
    assert_text(
        &drawn(diff(&line("yes"), &line("no"), at(1, 101), false)),
        "
1: WA
- expected  + got
  1   - …234 1234 1234 1234 1234 1234 1234 yes 1234 1234 1234 1234 1234 123…
    1 + …234 1234 1234 1234 1234 1234 1234 no 1234 1234 1234 1234 1234 1234…
                                           ^
",
    );
}

#[test]
fn one_wrong_cell_gets_a_caret() {
    assert_text(
        &drawn(diff("....\n.XX.", "....\n.X..", at(2, 3), true)),
        "
1: WA (1 cell differs)
     expected   got
  1  ....       ....
  2  .XX.       .X..
                  ^
",
    );
}

#[test]
fn a_ragged_and_short_grid_gets_a_map() {
    assert_text(
        &drawn(diff("....\n.XX.\n....", "..... \n.X", at(1, 5), true)),
        "
1: WA (8 cells differ)
     expected   got      differences
  1  ....       .....␣   ····xx
  2  .XX.       .X       ··xx··
  3  ....                xxxx··
  expected 3 lines in all, got 2
",
    );
}

#[test]
fn a_large_grid_becomes_a_picture_with_a_close_up() {
    let expected = format!("{}{}\n", "#".repeat(99), ".".repeat(114)).repeat(213);
    let mut got = expected.clone();
    got.replace_range(60 * 214 + 150..=60 * 214 + 150, "#");
    let text = drawn(diff(&expected, &got, at(61, 151), true));
    let picture: Vec<_> = text.lines().filter(|line| line.contains('│')).collect();
    assert_eq!(picture.len(), 36);
    let wrong_row = format!("  │{}{:17}X{:20}│", "█".repeat(33), "", "");
    assert_eq!(picture[10], wrong_row);
    assert_eq!(picture.concat().matches('X').count(), 1);
    assert!(
        text.contains(" 61  ....................   ..........#.........\n"),
        "{text}"
    );
}

#[test]
fn highlights_count_characters_and_carets_count_columns() {
    assert_text(
        &highlighted("一二三\n█·█", &[at(1, 2), at(9, 9), at(0, 0)]),
        "
1: WA
     output
  1  一二三
       ^^
  2  █·█
",
    );
}

#[test]
fn dialogue_stderr_and_hints_follow_in_that_order() {
    let said = |from, text: &str| DialogueLine {
        from,
        text: text.to_owned(),
    };
    let evidence = Evidence {
        dialogue: vec![
            said(Speaker::Solution, "? 5"),
            said(Speaker::Interactor, "higher"),
        ],
        stderr: "panic\n\tat main\n".to_owned(),
        hints: vec!["flush the output".to_owned()],
        ..Evidence::default()
    };
    assert_text(
        &plain(&explained(evidence)),
        "
1: WA
end of the dialogue:
  solution → interactor  ? 5
  solution ← interactor  higher
stderr:
  panic
      at main
hint: flush the output
",
    );
}

#[test]
fn a_defused_rerun_command_keeps_its_meaning() {
    let line = super::rerun("judge run '##[a].py'");
    assert_eq!(plain(&[line]), "rerun: judge run '##''[a].py'\n");
}

fn any_number() -> impl Strategy<Value = u64> {
    prop_oneof![6 => 0..4u64, 2 => 0..120u64, 1 => Just(u64::MAX)]
}

fn any_position() -> impl Strategy<Value = Position> {
    (any_number(), any_number()).prop_map(|(line, column)| at(line, column))
}

fn any_excerpt() -> impl Strategy<Value = Excerpt> {
    let lines = prop_oneof![
        vec("[ab ]{0,3}", 0..6),
        vec("[.#]{0,90}", 0..50),
        vec("[a #:\\[\t\n\x1b…一\u{301}\u{202e}]{0,100}", 0..8),
    ];
    (any_position(), lines, any_number()).prop_map(|(start, lines, total_lines)| Excerpt {
        start,
        lines,
        total_lines,
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_evidence_is_drawn_inert_and_bounded(
        (expected, got) in (any_excerpt(), any_excerpt()),
        (expected_at, got_at) in (any_position(), any_position()),
        highlights in vec(any_position(), 0..8),
    ) {
        let (input, output) = (Some(expected.clone()), Some(got.clone()));
        let text = Diff { expected, got, expected_at, got_at, grid: false };
        let grid = Diff { grid: true, ..text.clone() };
        let evidence = Evidence { input, output, highlights, ..Evidence::default() };
        for diff in [Some(text), Some(grid), None] {
            let lines = explained(Evidence { diff, ..evidence.clone() });
            prop_assert!(lines.len() < 110);
            assert_inert(&plain(&lines));
        }
    }
}
