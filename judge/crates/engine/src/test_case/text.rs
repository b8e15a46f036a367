//! Cutting outputs and answers by lines.

/// Those that are not blank, each with its line end.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
        .filter(|line| !line.trim_ascii().is_empty())
}

pub fn tokens(text: &[u8]) -> usize {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
        .count()
}

pub fn end_of_lines(text: &[u8], count: usize) -> usize {
    let last = lines(text).take(count).last();
    last.map_or(0, |line| {
        line.as_ptr_range().end.addr() - text.as_ptr().addr()
    })
}

/// `Case #7:` becomes `Case #1:`, which is what a run on that one alone prints.
pub fn renumbered(answer: &[u8]) -> Vec<u8> {
    let text = answer.trim_ascii_start();
    let labels = ["Case #", "Case ", "Test #", "Scenario #"].map(str::as_bytes);
    match labels
        .iter()
        .find_map(|label| Some((label, text.strip_prefix(*label)?)))
    {
        Some((label, rest)) if rest.first().is_some_and(u8::is_ascii_digit) => [
            label,
            &b"1"[..],
            &rest[rest.iter().take_while(|byte| byte.is_ascii_digit()).count()..],
        ]
        .concat(),
        _ => text.to_vec(),
    }
}

/// The first line of `answer` from which it has the lines of `output`, labels aside. With `to_end`, no more follow.
pub fn place_of(output: &[u8], answer: &[u8], to_end: bool) -> Option<usize> {
    const SEARCHED_LINES: usize = 1000;
    let words = |line: &[u8]| {
        Vec::from_iter(
            renumbered(line)
                .split(u8::is_ascii_whitespace)
                .filter(|word| !word.is_empty())
                .map(Vec::from),
        )
    };
    let wanted: Vec<_> = lines(output).map(words).collect();
    let given: Vec<_> = lines(answer)
        .take(SEARCHED_LINES + wanted.len() + 1)
        .map(words)
        .collect();
    let fits = |skipped: &usize| {
        given[*skipped..].starts_with(&wanted) && (!to_end || given.len() == skipped + wanted.len())
    };
    let skipped = (0..given.len().min(SEARCHED_LINES))
        .find(fits)
        .filter(|_| !wanted.is_empty())?;
    Some(end_of_lines(answer, skipped))
}
