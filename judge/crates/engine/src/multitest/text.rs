//! Cuts outputs and answers by lines. Blank lines never count.

use std::ops::Range;

/// The lines that are not blank, each with its line end.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
        .filter(|line| !line.trim_ascii().is_empty())
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

pub fn token_count(text: &[u8]) -> usize {
    tokens(text).count()
}

/// The offset just after the first `count` lines.
pub fn end_of_lines(text: &[u8], count: usize) -> usize {
    match lines(text).take(count).last() {
        Some(line) => line.as_ptr_range().end.addr() - text.as_ptr().addr(),
        None => 0,
    }
}

/// Turns a leading `Case #7:` into `Case #1:`, which is what a run on that test alone prints.
pub fn renumbered(answer: &[u8]) -> Vec<u8> {
    let text = answer.trim_ascii_start();
    for label in ["Case #", "Case ", "Test #", "Scenario #"].map(str::as_bytes) {
        let rest = text.strip_prefix(label).unwrap_or_default();
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if digits > 0 {
            return [label, b"1", &rest[digits..]].concat();
        }
    }
    text.to_vec()
}

/// The byte ranges near the start of `answer` that have the lines of `output`, apart from spacing
/// and the numbers in labels.
pub fn find_lines(output: &[u8], answer: &[u8]) -> impl Iterator<Item = Range<usize>> {
    const SEARCHED_LINES: usize = 1000;
    let normalised = |line: &[u8]| Vec::from_iter(tokens(&renumbered(line))).join(&b' ');
    let wanted: Vec<_> = lines(output).map(normalised).collect();
    let count = wanted.len();
    let given = Vec::from_iter(lines(answer).take(SEARCHED_LINES + count).map(normalised));
    (0..given.len().min(SEARCHED_LINES))
        .filter(move |first| count > 0 && given[*first..].starts_with(&wanted))
        .map(move |first| end_of_lines(answer, first)..end_of_lines(answer, first + count))
}
