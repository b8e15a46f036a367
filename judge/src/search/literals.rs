//! The numbers and strings that are written in a program's source.
//!
//! A program often treats them specially, so the search puts them into inputs.

use judge_base::model::Program;
use judge_base::model::units::MIB;
use judge_base::read;
use judge_input::Dictionary;
use judge_source::{Syntax, lexemes};

pub const MAX_SOURCE_BYTES: u64 = MIB;
const MAX_WORD_BYTES: usize = 40;
/// Larger literals are ignored, so that arithmetic on them cannot overflow.
const NUMBER_LIMIT: i128 = 1 << 100;

/// The value of a literal such as `12`, `1'000LL`, `1_000i64`, `0x3f` or `2e5`.
pub fn integer_value(lexeme: &str) -> Option<i128> {
    let plain = lexeme.replace(['_', '\''], "").to_lowercase();
    let (text, radix) = match plain.strip_prefix("0x") {
        Some(digits) => (digits, 16),
        None => (plain.as_str(), 10),
    };
    let suffix = text.trim_start_matches(|next: char| next.is_digit(radix));
    let mantissa = i128::from_str_radix(text.strip_suffix(suffix)?, radix).ok()?;
    let exponent = suffix.strip_prefix('e').unwrap_or("0").parse().ok()?;
    let value = mantissa.checked_mul(10i128.checked_pow(exponent)?)?;
    (value < NUMBER_LIMIT).then_some(value)
}

/// The numbers and quoted words in the programs' main files. A folder or a huge file gives none.
pub fn dictionary<'a>(programs: impl IntoIterator<Item = &'a Program>) -> Dictionary {
    let mut found = Dictionary::default();
    for program in programs {
        let source = read::read_text(&program.path, MAX_SOURCE_BYTES).unwrap_or_default();
        let syntax = Syntax::of(&program.path).unwrap_or(Syntax::Cpp);
        add_literals(&mut found, &source, syntax);
    }
    found.numbers.sort_unstable();
    found.numbers.dedup();
    found.words.sort_unstable();
    found.words.dedup();
    found
}

fn add_literals(found: &mut Dictionary, source: &str, syntax: Syntax) {
    for lexeme in lexemes(source, syntax) {
        if let Some(number @ 2..) = integer_value(lexeme) {
            found.numbers.push(number);
        } else if lexeme.starts_with(['"', '\'']) {
            let words = lexeme.trim_matches(['"', '\'']).split_whitespace();
            let short = words.filter(|word| word.len() <= MAX_WORD_BYTES);
            found.words.extend(short.map(Vec::from));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_quoted_words_are_collected_but_not_from_comments() {
        let mut found = Dictionary::default();
        let source = r#"if (s == "a zebra" && c == 'z') x = 738291 + 1; // 55"#;
        add_literals(&mut found, source, Syntax::Cpp);
        assert_eq!(found.numbers, [738_291]);
        assert_eq!(found.words, ["a", "zebra", "z"].map(Vec::from));
    }

    #[test]
    fn integer_literals_are_read_in_every_spelling() {
        for (lexeme, value) in [
            ("12", Some(12)),
            ("1'000LL", Some(1000)),
            ("1_000i64", Some(1000)),
            ("0x3F", Some(63)),
            ("2e5", Some(200_000)),
            ("1e31", None),
            ("1e400", None),
            ("e5", None),
            ("n", None),
        ] {
            assert_eq!(integer_value(lexeme), value, "{lexeme}");
        }
    }
}
