//! Puts a mismatch into words, and gathers what a report needs to draw it.

use std::io;

use super::excerpt::{MAX_GRID, Surroundings, first_char_len, head, is_continuation, surroundings};
use super::tokens::same_but_for_case;
use super::{Checkpoint, Mismatch, Opener, common_prefix, first_mismatch, is_space, number};
use crate::model::text::{escape, shorten};
use crate::model::{Comparison, Diff, Excerpt, TokenRules};

/// The most characters of a token that a message shows.
const SHOWN_TOKEN: usize = 40;

pub struct Difference {
    pub message: String,
    pub diff: Diff,
    /// A looser comparison under which the whole output is right.
    pub leniency: Option<Leniency>,
}

/// What a comparison would have to overlook to accept a wrong output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leniency {
    Whitespace,
    LetterCase,
    Tolerance(f64),
    /// The problem's tolerance is fine, and the output is rounded too much for it.
    Digits,
}

/// Describes a mismatch that [`first_mismatch`] found in these texts from `start` on.
pub fn explain(
    comparison: Comparison,
    start: Checkpoint,
    mismatch: Mismatch,
    answer: Opener,
    output: Opener,
) -> io::Result<Difference> {
    let expected = surroundings(answer(start.offset)?, start.position, mismatch.answer)?;
    let got = surroundings(output(start.offset)?, start.position, mismatch.output)?;
    let by_character = match comparison {
        Comparison::Exact => true,
        Comparison::Tokens(_) | Comparison::Lines => [&expected, &got].into_iter().any(is_at_space),
    };
    let (wanted, found) = if by_character {
        (describe_character(&expected), describe_character(&got))
    } else {
        describe_tokens(&expected, &got)
    };
    let mut message = format!(
        "line {}, column {}: expected {wanted}, got {found}",
        got.at.line, got.at.column
    );

    let accepts = |rules| {
        let (answer, output) = (answer(start.offset)?, output(start.offset)?);
        Ok(first_mismatch(Comparison::Tokens(rules), answer, output)?.is_none())
    };
    let leniency = find_leniency(comparison, &expected, &got, &accepts)?;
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
        let whole = head(answer(0)?, MAX_GRID, MAX_GRID)?;
        if is_grid(&whole, comparison) {
            diff.expected = whole;
            diff.grid = true;
            diff.got = head(output(0)?, MAX_GRID, MAX_GRID)?;
        }
    }
    Ok(Difference {
        message,
        diff,
        leniency,
    })
}

fn is_at_space(surroundings: &Surroundings) -> bool {
    surroundings.after.first().copied().is_some_and(is_space)
}

/// Guesses whether a text is a picture made of characters, which a report draws cell by cell.
fn is_grid(text: &Excerpt, comparison: Comparison) -> bool {
    let width = text.lines.first().map_or(0, |line| line.chars().count());
    let cells = || text.lines.iter().flat_map(|line| line.chars());
    let has_symbols = cells().any(|cell| !cell.is_alphanumeric() && !" .-".contains(cell));
    // Among digits, a dot is a decimal point.
    let has_dots = cells().any(|cell| cell == '.') && !cells().any(|cell| cell.is_ascii_digit());
    // Columns of words or numbers can be rectangles by chance.
    let has_few_kinds = cells().collect::<std::collections::BTreeSet<_>>().len() <= 4;
    let is_rectangle = text.lines.len() >= 2
        && (2..=MAX_GRID).contains(&width)
        && text.lines.iter().all(|line| line.chars().count() == width);
    let is_large = width > 3 && text.lines.len() > 2;
    is_rectangle
        && (comparison == Comparison::Exact || !cells().any(char::is_whitespace))
        && (has_symbols || has_dots || (has_few_kinds && is_large))
}

/// Describes the character at the mismatch, with names for those that cannot be seen.
fn describe_character(surroundings: &Surroundings) -> String {
    let after = &surroundings.after;
    let mut rest_of_line = after.iter().copied().take_while(|byte| *byte != b'\n');
    let trailing = if rest_of_line.all(is_space) {
        "trailing "
    } else {
        ""
    };
    match after.first() {
        None => "the end of the output".to_owned(),
        Some(b'\n') if surroundings.at.column == 1 => "an empty line".to_owned(),
        Some(b'\n') => "the end of the line".to_owned(),
        Some(b' ') => format!("a {trailing}space"),
        Some(b'\t') => format!("a {trailing}tab"),
        Some(b'\r') => "a carriage return".to_owned(),
        Some(_) => format!("'{}'", escape(&after[..first_char_len(after)])),
    }
}

/// The whole token in which the mismatch lies.
fn token(Surroundings { before, after, .. }: &Surroundings) -> Vec<u8> {
    let start = before.rsplit(|byte| is_space(*byte)).next();
    let end = after.split(|byte| is_space(*byte)).next();
    [start.unwrap_or_default(), end.unwrap_or_default()].concat()
}

/// Describes the expected token and the one that was found.
fn describe_tokens(expected: &Surroundings, got: &Surroundings) -> (String, String) {
    let (a, b) = (token(expected), token(got));
    // Long tokens are shown from just before their first difference.
    let same = common_prefix(&a, &b);
    let mut skipped = if same > SHOWN_TOKEN * 3 / 4 {
        same - SHOWN_TOKEN / 4
    } else {
        0
    };
    while skipped > 0 && is_continuation(a[skipped]) {
        skipped -= 1;
    }
    let show = |surroundings: &Surroundings, token: &[u8]| {
        if surroundings.after.is_empty() {
            "the end of the output".to_owned()
        } else {
            let cut = if skipped > 0 { "…" } else { "" };
            let shown = shorten(&escape(&token[skipped..]), SHOWN_TOKEN);
            format!("'{cut}{shown}'")
        }
    };
    (show(expected, &a), show(got, &b))
}

/// Finds a looser comparison that accepts the whole output. Each try reads both texts again, so
/// only the rules that would get past this mismatch are tried.
fn find_leniency(
    comparison: Comparison,
    expected: &Surroundings,
    got: &Surroundings,
    accepts: &dyn Fn(TokenRules) -> io::Result<bool>,
) -> io::Result<Option<Leniency>> {
    let base = match comparison {
        Comparison::Exact | Comparison::Lines => TokenRules::default(),
        Comparison::Tokens(rules) => TokenRules {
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
        let rules = TokenRules {
            ignore_case: true,
            ..base
        };
        candidates.push((Leniency::LetterCase, rules));
    }
    // Two different integers are a wrong answer, however close.
    if a != b && a.iter().chain(&b).any(|byte| b".eE".contains(byte)) {
        for tolerance in [1e-9, 1e-6, 1e-5, 1e-4, 1e-3] {
            let (absolute, relative) = (Some(tolerance), Some(tolerance));
            let rules = TokenRules {
                absolute,
                relative,
                ..base
            };
            if number::within_tolerance(rules, &a, &b) {
                let has_tolerance = base.absolute.or(base.relative).is_some();
                if has_tolerance && number::is_rounding(&a, &b) {
                    candidates.push((Leniency::Digits, rules));
                } else {
                    candidates.push((Leniency::Tolerance(tolerance), rules));
                }
            }
        }
    }
    for (leniency, rules) in candidates {
        if accepts(rules)? {
            return Ok(Some(leniency));
        }
    }
    Ok(None)
}
