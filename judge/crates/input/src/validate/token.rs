//! Reads one token strictly. Errors are phrases that follow the value's name in a message.

use crate::expr::{CEILING, multiply};
use crate::syntax::{Alphabet, Kind, Places};

const EXCERPT_CHARACTERS: usize = 40;
/// Of a longer token, only this much and its end are held.
pub const TOKEN_START: usize = 1 << 20;

/// The token's value, in the sense of `syntax`.
pub fn value(kind: &Kind, token: &[u8]) -> Result<i128, String> {
    let reading = match kind {
        Kind::Text(alphabet) => return length(alphabet, token, 0),
        Kind::Integer | Kind::Index | Kind::Rounds => integer(token).map_err(str::to_owned),
        Kind::Digits(width) => digits_value(token)
            .filter(|_| token.len() == *width)
            .ok_or_else(|| format!("not {width} digits")),
        Kind::Decimal(places) => decimal(token, *places),
        Kind::Word(words) => match words.iter().position(|word| word.as_bytes() == token) {
            Some(position) => Ok(position as i128),
            None => Err(format!("not {}", one_of(words))),
        },
    };
    reading.map_err(|flaw| format!("is {}, {flaw}", quote(token)))
}

/// How much of the start of a token a part takes: as much as it can, up to `longest` for a string.
/// Where it can take nothing it gets all, for the message.
pub fn part_length(kind: &Kind, token: &[u8], longest: i128) -> usize {
    let digits_from = |start: usize| {
        start
            + token[start..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count()
    };
    let whole = digits_from(usize::from(token.starts_with(b"-")));
    let length = match kind {
        Kind::Text(alphabet) => {
            let longest = usize::try_from(longest.max(0)).unwrap_or(usize::MAX);
            return token
                .iter()
                .take(longest)
                .take_while(|&&byte| alphabet.contains(byte))
                .count();
        }
        Kind::Word(words) => words
            .iter()
            .filter(|word| token.starts_with(word.as_bytes()))
            .map(String::len)
            .max()
            .unwrap_or(0),
        Kind::Digits(width) => token.len().min(*width),
        Kind::Decimal(places) if places.max > 0 && token.get(whole) == Some(&b'.') => {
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
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * EXCERPT_CHARACTERS + 4)]);
    let mut characters = text.chars();
    let mut quoted = String::from("`");
    for character in characters.by_ref().take(EXCERPT_CHARACTERS) {
        match character {
            ' '..='~' => quoted.push(character),
            _ => quoted.extend(character.escape_debug()),
        }
    }
    quoted
        + if characters.next().is_some() {
            "...`"
        } else {
            "`"
        }
}

/// `forgotten` valid bytes are missing after the start of a very long token.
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
    const FLAW: &str = "not a decimal number";
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let mut parts = digits.splitn(2, |&byte| byte == b'.');
    let whole = whole_part(parts.next().unwrap_or_default(), FLAW)?;
    let (fraction, written) = match parts.next() {
        Some(part) => (digits_value(part).ok_or(FLAW)?, part.len()),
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

fn whole_part(digits: &[u8], flaw: &'static str) -> Result<i128, &'static str> {
    match (digits_value(digits).ok_or(flaw)?, digits) {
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

/// A number too long to hold comes out beyond every possible bound.
fn digits_value(digits: &[u8]) -> Option<i128> {
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return None;
    }
    if digits.len() > CEILING.ilog10() as usize + 1 {
        return Some(CEILING + 1);
    }
    Some(
        digits
            .iter()
            .fold(0, |value, digit| value * 10 + i128::from(digit - b'0')),
    )
}
