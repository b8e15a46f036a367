//! Writes character classes, such as `[a-z#]`.

use std::collections::BTreeSet;

use crate::infer::facts::ColumnFacts;

/// The character class of the letters seen. It takes in all of `a-z`, `A-Z` or `0-9` where many
/// of that range were seen, or several in a short text.
pub fn likely_class(facts: &ColumnFacts) -> String {
    let mut class = String::new();
    let mut seen = facts.letter_counts.clone();
    // In a grid of `.` and `#`, a few letters are markers such as `S` and `T`.
    let is_map = seen.keys().any(|letter| b".#*+".contains(letter));
    for (name, range) in [
        ("a-z", b'a'..=b'z'),
        ("A-Z", b'A'..=b'Z'),
        ("0-9", b'0'..=b'9'),
    ] {
        let counts = seen.range(range.clone()).map(|(_, count)| *count);
        let (different, total) = (counts.clone().count(), counts.sum::<usize>());
        let are_several_in_short_text = different > 2 && total < 2 * different;
        if different > 4 || (are_several_in_short_text && !is_map) {
            class += name;
            seen.retain(|letter, _| !range.contains(letter));
        }
    }
    character_class(class, seen.into_keys())
}

/// The character class of just the letters seen.
pub fn seen_class(facts: &ColumnFacts) -> String {
    character_class(String::new(), facts.letter_counts.keys().copied())
}

/// The character class of these letters, with a range for each run of four or more.
pub fn class_of(letters: &[u8]) -> String {
    let letters = Vec::from_iter(BTreeSet::from_iter(letters.iter().copied()));
    let (mut ranges, mut singles) = (String::new(), Vec::new());
    let is_next = |one: &u8, other: &u8| {
        one + 1 == *other && one.is_ascii_alphanumeric() && other.is_ascii_alphanumeric()
    };
    for run in letters.chunk_by(is_next) {
        match *run {
            [first, _, _, .., last] => ranges.extend([first, b'-', last].map(char::from)),
            _ => singles.extend(run),
        }
    }
    character_class(ranges, singles.into_iter())
}

/// A class of some ranges, such as `a-z`, and some single letters.
fn character_class(mut class: String, letters: impl Iterator<Item = u8>) -> String {
    for letter in letters {
        if b"\\]^-".contains(&letter) {
            class.push('\\');
        }
        class.push(char::from(letter));
    }
    format!("[{}]", if class.is_empty() { "a-z" } else { &class })
}
