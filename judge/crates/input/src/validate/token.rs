//! Reads one token strictly. Errors are phrases that follow the value's name in a message.

use crate::expr::{CEILING, multiply};
use crate::syntax::{Alphabet, FieldKind, Places};

const EXCERPT_CHARACTERS: usize = 40;
/// Of a longer token, `LineReader` may keep only this many bytes at the start and a few at the end.
pub const TOKEN_START: usize = 1 << 20;

/// The token's value as one integer, as `syntax` defines it for each kind.
pub fn value(kind: &FieldKind, token: &[u8]) -> Result<i128, String> {
    let reading = match kind {
        FieldKind::Text(alphabet) => return length(alphabet, token, 0),
        FieldKind::Integer | FieldKind::Index | FieldKind::Rounds => {
            integer(token).map_err(str::to_owned)
        }
        FieldKind::Digits(width) => match digits_value(token) {
            Some(value) if token.len() == *width => Ok(value),
            _ => Err(format!("not {width} digits")),
        },
        FieldKind::Decimal(places) => decimal(token, *places),
        FieldKind::Word(words) => match words.iter().position(|word| word.as_bytes() == token) {
            Some(position) => Ok(position as i128),
            None => Err(format!("not {}", one_of(words))),
        },
    };
    reading.map_err(|problem| format!("is {}, {problem}", quote(token)))
}

/// How many bytes at the start of `token` belong to one part of a `token { ... }`. A part takes as
/// many as it can, up to `longest` for a string. If it can take none, it gets the whole token, so
/// that the error message quotes all of it.
pub fn part_length(kind: &FieldKind, token: &[u8], longest: i128) -> usize {
    let digits_from = |start: usize| {
        let digits = token[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit());
        start + digits.count()
    };
    let whole = digits_from(if token.starts_with(b"-") { 1 } else { 0 });
    let length = match kind {
        FieldKind::Text(alphabet) => {
            let longest = usize::try_from(longest.max(0)).unwrap_or(usize::MAX);
            let allowed = token.iter().take_while(|&&byte| alphabet.contains(byte));
            return allowed.take(longest).count();
        }
        FieldKind::Word(words) => words
            .iter()
            .filter(|word| token.starts_with(word.as_bytes()))
            .map(String::len)
            .max()
            .unwrap_or(0),
        FieldKind::Digits(width) => token.len().min(*width),
        FieldKind::Decimal(places) if places.max > 0 && token.get(whole) == Some(&b'.') => {
            digits_from(whole + 1)
        }
        _ => whole,
    };
    if length == 0 { token.len() } else { length }
}

pub fn one_of(words: &[String]) -> String {
    let listed = quote(words.join("|").as_bytes());
    if words.len() == 1 {
        listed
    } else {
        format!("one of {listed}")
    }
}

/// A short excerpt in backticks that is safe to print.
pub fn quote(bytes: &[u8]) -> String {
    // A character takes up to four bytes, and one more character shows that the text goes on.
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * EXCERPT_CHARACTERS + 4)]);
    let mut characters = text.chars();
    let mut quoted = String::from("`");
    for character in characters.by_ref().take(EXCERPT_CHARACTERS) {
        match character {
            ' '..='~' => quoted.push(character),
            _ => quoted.extend(character.escape_debug()),
        }
    }
    if characters.next().is_some() {
        quoted += "...";
    }
    quoted + "`"
}

/// Checks a string's letters and returns its length. `forgotten` is how many valid bytes were
/// dropped after the first `TOKEN_START`.
pub fn length(alphabet: &Alphabet, token: &[u8], forgotten: usize) -> Result<i128, String> {
    let Some(at) = token.iter().position(|&byte| !alphabet.contains(byte)) else {
        return Ok((token.len() + forgotten) as i128);
    };
    let character = String::from_utf8_lossy(&token[at..token.len().min(at + 4)]);
    let character: String = character.chars().take(1).collect();
    Err(format!(
        "has {} as character {}, which is not in {}",
        quote(character.as_bytes()),
        at + 1 + if at < TOKEN_START { 0 } else { forgotten },
        alphabet.text
    ))
}

fn integer(token: &[u8]) -> Result<i128, &'static str> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let magnitude = whole_part(digits, "not an integer")?;
    signed(magnitude, digits.len() < token.len())
}

fn decimal(token: &[u8], places: Places) -> Result<i128, String> {
    const NOT_DECIMAL: &str = "not a decimal number";
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let mut parts = digits.splitn(2, |&byte| byte == b'.');
    let whole = whole_part(parts.next().unwrap_or_default(), NOT_DECIMAL)?;
    let (fraction, written) = match parts.next() {
        Some(part) => (digits_value(part).ok_or(NOT_DECIMAL)?, part.len()),
        None => (0, 0),
    };
    let Places { min, max } = places;
    if !(min as usize..=max as usize).contains(&written) {
        let allowed = if min == max {
            max.to_string()
        } else {
            format!("{min} to {max}")
        };
        return Err(format!(
            "but its number of decimal places must be {allowed}"
        ));
    }
    let magnitude = multiply(whole, 10i128.pow(max)) + fraction * 10i128.pow(max - written as u32);
    Ok(signed(magnitude, digits.len() < token.len())?)
}

fn whole_part(digits: &[u8], problem: &'static str) -> Result<i128, &'static str> {
    match (digits_value(digits).ok_or(problem)?, digits) {
        (_, [b'0', _, ..]) => Err("which has a leading zero"),
        (value, _) => Ok(value),
    }
}

fn signed(magnitude: i128, is_negative: bool) -> Result<i128, &'static str> {
    match (magnitude, is_negative) {
        (0, true) => Err("but zero has no sign"),
        (_, true) => Ok(-magnitude),
        (_, false) => Ok(magnitude),
    }
}

/// The value of a run of digits. A number too long to hold gets a value beyond every bound.
fn digits_value(digits: &[u8]) -> Option<i128> {
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return None;
    }
    if digits.len() > CEILING.ilog10() as usize + 1 {
        return Some(CEILING + 1);
    }
    let append = |value, digit: &u8| value * 10 + i128::from(digit - b'0');
    Some(digits.iter().fold(0, append))
}
