//! Putting a mismatch into words, and gathering what a report needs to draw it.

use std::io;

use super::excerpt::{MAX_GRID, Window, head, window};
use super::tokens::same_but_for_case;
use super::{Mismatch, Opener, common_prefix, first_mismatch, is_space, number};
use crate::model::text::{escape, shorten};
use crate::model::{Comparison, Diff, Excerpt, Tokens};

const SHOWN_TOKEN: usize = 40;

pub struct Difference {
    pub message: String,
    pub diff: Diff,
    /// A looser comparison under which the whole output is right.
    pub leniency: Option<Leniency>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leniency {
    Whitespace,
    LetterCase,
    Tolerance(f64),
    /// The problem's tolerance is fine, and the output is rounded too much for it.
    Digits,
}

pub fn explain(
    comparison: Comparison,
    mismatch: Mismatch,
    answer: Opener,
    output: Opener,
) -> io::Result<Difference> {
    let expected = window(answer()?, mismatch.answer)?;
    let got = window(output()?, mismatch.output)?;
    let by_character = match comparison {
        Comparison::Exact => true,
        Comparison::Tokens(_) | Comparison::Lines => [&expected, &got].into_iter().any(is_at_space),
    };
    let (wanted, found) = if by_character {
        (character(&expected), character(&got))
    } else {
        tokens(&expected, &got)
    };
    let mut message = format!(
        "line {}, column {}: expected {wanted}, got {found}",
        got.at.line, got.at.column
    );

    let leniency = leniency(comparison, &expected, &got, answer, output)?;
    message += match leniency {
        Some(Leniency::Whitespace) => "; only whitespace differs",
        Some(Leniency::LetterCase) => "; only letter case differs",
        Some(Leniency::Tolerance(_)) => "; only the digits of numbers differ",
        Some(Leniency::Digits) => "; too few digits",
        None => "",
    };
    let mut diff = Diff {
        expected: expected.excerpt,
        got: got.excerpt,
        expected_at: expected.at,
        got_at: got.at,
        grid: false,
    };
    // Under token rules, a grid's cells only line up if the lines do.
    if diff.expected.total_lines <= MAX_GRID as u64 && (by_character || expected.at == got.at) {
        let whole = head(answer()?, MAX_GRID, MAX_GRID)?;
        if is_grid(&whole, comparison == Comparison::Exact) {
            diff.expected = whole;
            diff.grid = true;
            diff.got = head(output()?, MAX_GRID, MAX_GRID)?;
        }
    }
    Ok(Difference {
        message,
        diff,
        leniency,
    })
}

fn is_at_space(window: &Window) -> bool {
    window.after.first().copied().is_some_and(is_space)
}

fn is_grid(text: &Excerpt, spaces_count: bool) -> bool {
    let width = text.lines.first().map_or(0, |line| line.chars().count());
    let cells = || text.lines.iter().flat_map(|line| line.chars());
    let is_drawn = cells().any(|cell| !cell.is_alphanumeric() && !" .-".contains(cell))
        || cells().any(|cell| cell == '.') && !cells().any(|cell| cell.is_ascii_digit());
    // Columns of words or numbers can be rectangles by chance.
    let has_few_kinds = cells().collect::<std::collections::BTreeSet<_>>().len() <= 4;
    text.lines.len() >= 2
        && (2..=MAX_GRID).contains(&width)
        && text.lines.iter().all(|line| line.chars().count() == width)
        && (spaces_count || !cells().any(char::is_whitespace))
        && (is_drawn || has_few_kinds && width > 3 && text.lines.len() > 2)
}

/// What stands at the window's place, with names for what cannot be seen.
fn character(window: &Window) -> String {
    let rest_of_line = window
        .after
        .split(|byte| *byte == b'\n')
        .next()
        .unwrap_or_default();
    let trailing = if rest_of_line.iter().copied().all(is_space) {
        "trailing "
    } else {
        ""
    };
    match window.after.first() {
        None => "the end of the output".to_owned(),
        Some(b'\n') if window.at.column == 1 => "an empty line".to_owned(),
        Some(b'\n') => "the end of the line".to_owned(),
        Some(b' ') => format!("a {trailing}space"),
        Some(b'\t') => format!("a {trailing}tab"),
        Some(b'\r') => "a carriage return".to_owned(),
        Some(_) => {
            let first = window
                .after
                .utf8_chunks()
                .next()
                .and_then(|c| c.valid().chars().next());
            format!(
                "'{}'",
                escape(&window.after[..first.map_or(1, char::len_utf8)])
            )
        }
    }
}

/// The whole token at the window's place.
fn token(window: &Window) -> Vec<u8> {
    let start = window
        .before
        .rsplit(|byte| is_space(*byte))
        .next()
        .unwrap_or_default();
    let end = window
        .after
        .split(|byte| is_space(*byte))
        .next()
        .unwrap_or_default();
    [start, end].concat()
}

fn tokens(expected: &Window, got: &Window) -> (String, String) {
    let (a, b) = (token(expected), token(got));
    // Long tokens are shown from just before they part.
    let mut skipped = match common_prefix(&a, &b) {
        same if same > SHOWN_TOKEN * 3 / 4 => same - SHOWN_TOKEN / 4,
        _ => 0,
    };
    while skipped > 0 && a[skipped] & 0xc0 == 0x80 {
        skipped -= 1;
    }
    let show = |window: &Window, token: &[u8]| {
        if window.after.is_empty() {
            "the end of the output".to_owned()
        } else {
            let cut = if skipped > 0 { "…" } else { "" };
            format!(
                "'{cut}{}'",
                shorten(&escape(&token[skipped..]), SHOWN_TOKEN)
            )
        }
    };
    (show(expected, &a), show(got, &b))
}

/// Compares again only under a rule that would at least get past this mismatch.
fn leniency(
    comparison: Comparison,
    expected: &Window,
    got: &Window,
    answer: Opener,
    output: Opener,
) -> io::Result<Option<Leniency>> {
    let base = match comparison {
        Comparison::Exact | Comparison::Lines => Tokens::default(),
        Comparison::Tokens(rules) => Tokens {
            exact_spaces: false,
            ..rules
        },
    };
    let (a, b) = (token(expected), token(got));
    let mut candidates = Vec::new();
    if is_at_space(expected) || is_at_space(got) {
        candidates.push((Leniency::Whitespace, base));
    }
    if a != b && same_but_for_case(&a, &b, base.icpc) {
        candidates.push((
            Leniency::LetterCase,
            Tokens {
                ignore_case: true,
                ..base
            },
        ));
    }
    // Two different integers are a wrong answer, however close.
    if a != b && a.iter().chain(&b).any(|byte| b".eE".contains(byte)) {
        for tolerance in [1e-9, 1e-6, 1e-5, 1e-4, 1e-3] {
            let (absolute, relative) = (Some(tolerance), Some(tolerance));
            let rules = Tokens {
                absolute,
                relative,
                ..base
            };
            if number::within_tolerance(rules, &a, &b) {
                let is_cut =
                    base.absolute.or(base.relative).is_some() && number::is_rounding(&a, &b);
                candidates.push((
                    if is_cut {
                        Leniency::Digits
                    } else {
                        Leniency::Tolerance(tolerance)
                    },
                    rules,
                ));
            }
        }
    }
    for (leniency, rules) in candidates {
        if first_mismatch(Comparison::Tokens(rules), answer()?, output()?)?.is_none() {
            return Ok(Some(leniency));
        }
    }
    Ok(None)
}
