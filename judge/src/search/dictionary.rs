//! A program's text, as far as the search and its mutants need to understand it.

use judge_base::model::Program;
use judge_base::model::units::MIB;
use judge_base::read;
use judge_input::Dictionary;
use judge_source::{Syntax, lexemes};

pub const MAX_SOURCE_BYTES: u64 = MIB;
const LONGEST_WORD: usize = 40;

/// The value of a literal such as `12`, `1'000LL`, `1_000i64`, `0x3f` or `2e5`.
pub fn number(lexeme: &str) -> Option<i128> {
    let plain = lexeme.replace(['_', '\''], "").to_lowercase();
    let (text, radix) = plain
        .strip_prefix("0x")
        .map_or((plain.as_str(), 10), |digits| (digits, 16));
    let (digits, suffix) = text.split_at(
        text.find(|next: char| !next.is_digit(radix))
            .unwrap_or(text.len()),
    );
    let exponent = suffix
        .strip_prefix('e')
        .map_or(Some(0), |exponent| exponent.parse().ok())?;
    i128::from_str_radix(digits, radix)
        .ok()?
        .checked_mul(10i128.checked_pow(exponent)?)
        .filter(|value| *value < 1 << 100)
}

/// The numbers and the quoted words in the programs' main files. A folder or a huge file gives none.
pub fn dictionary<'a>(programs: impl IntoIterator<Item = &'a Program>) -> Dictionary {
    let mut found = Dictionary::default();
    for program in programs {
        let text = read::read_text(&program.path, MAX_SOURCE_BYTES).unwrap_or_default();
        for lexeme in lexemes(&text, Syntax::of(&program.path).unwrap_or(Syntax::Cpp)) {
            found
                .numbers
                .extend(number(lexeme).filter(|number| *number > 1));
            if lexeme.starts_with(['"', '\'']) {
                let words = lexeme
                    .trim_matches(['"', '\''])
                    .split_whitespace()
                    .filter(|word| word.len() <= LONGEST_WORD);
                found.words.extend(words.map(Vec::from));
            }
        }
    }
    found.numbers.sort_unstable();
    found.numbers.dedup();
    found.words.sort_unstable();
    found.words.dedup();
    found
}
