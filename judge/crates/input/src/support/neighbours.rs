//! Makes equal neighbours unequal, with as small a change as will do.

use crate::expr::Interval;
use crate::syntax::Alphabet;

/// Another value of `range` close to `value`, or `value` if the range has no other. It differs from
/// `next` if it can, so that the change need not spread along the sequence.
pub fn nearby_value(value: i128, next: Option<i128>, range: Interval) -> i128 {
    let near = [value + 1, value - 1, value + 2, value - 2].into_iter();
    let allowed = near.filter(|&other| range.holds(other));
    let best = allowed.min_by_key(|&other| Some(other) == next);
    best.unwrap_or(value)
}

/// Changes each letter that equals the one before it, if the alphabet forbids that.
pub fn separate_letters(alphabet: &Alphabet, text: &mut [u8]) {
    if !alphabet.unequal_neighbours {
        return;
    }
    for at in 1..text.len() {
        if text[at] == text[at - 1] {
            text[at] = nearby_letter(alphabet, text[at], text.get(at + 1).copied());
        }
    }
}

/// Makes the text another of the same length, if there is one.
pub fn change_last_letter(alphabet: &Alphabet, text: &mut [u8]) {
    if let Some(last) = text.last_mut() {
        *last = nearby_letter(alphabet, *last, None);
    }
}

fn nearby_letter(alphabet: &Alphabet, letter: u8, next: Option<u8>) -> u8 {
    let rank = |letter| alphabet.rank(letter).unwrap_or(0) as i128;
    alphabet.letters[nearby_value(rank(letter), next.map(rank), alphabet.ranks()) as usize]
}
