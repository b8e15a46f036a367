//! Keeps the spelling of YAML's unquoted words. The parser would take `0110`, `1.50` and `1e9` for
//! numbers, and programs would then get `110`, `1.5` and `1000000000.0`.

use serde_json::Number;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// `False` is a boolean and `1_000` a number, as they are to the packages' own tools.
    Settings,
    /// Cases and arguments, in which every word is text.
    Data,
}

/// The text with quotes around each word that the parser would change. A fault in the text is left
/// for the parser to report.
pub fn protected(text: &str, content: Content) -> String {
    let (mut quoted, mut copied) = (String::new(), 0);
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        if let Event::Scalar {
            value,
            style: ScalarStyle::Plain { .. },
            tag: None,
            ..
        } = event
            && let Some(range) = span.byte_range()
            && text[range.clone()] == value
        {
            // BAPCtools has the key `~`, which must not become null.
            let is_empty_key = value == "~" && text[range.end..].starts_with(':');
            if is_empty_key || would_change(&value, content) {
                quoted.extend([&text[copied..range.start], "'", &value, "'"]);
                copied = range.end;
            }
        }
    }
    quoted + &text[copied..]
}

fn would_change(word: &str, content: Content) -> bool {
    if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") {
        return content == Content::Data;
    }
    let is_in_number = |c: char| c.is_ascii_alphanumeric() || "+-._".contains(c);
    let may_be_number = word.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
        && word.chars().all(is_in_number);
    let is_grouped = word.contains('_') && word.replace('_', "").parse::<i64>().is_ok();
    let keeps_spelling = word
        .parse::<Number>()
        .is_ok_and(|it| it.to_string() == word);
    may_be_number && !keeps_spelling && !(is_grouped && content == Content::Settings)
}
