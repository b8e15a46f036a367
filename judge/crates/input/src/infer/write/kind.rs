//! Writes the declaration of one column: its name and its kind.
//!
//! A *column* is one place in the inputs' structure, and its *facts* sum up every token seen there.

use super::bounds::round_up;
use super::class::{class_of, likely_class, seen_class};
use super::{ColumnUse, FormatWriter, TEXT_NAMES, VALUE_NAMES, usual_names};
use crate::expr::brief;
use crate::infer::assumption::{Assumption, Reach};
use crate::infer::facts::{ColumnFacts, MAX_WORDS, MinMax};
use crate::infer::stated::StatedField;
use crate::infer::structure::Column;

impl FormatWriter<'_> {
    /// The declaration of a single value.
    pub(super) fn value(&mut self, column: Column, facts: &ColumnFacts) -> String {
        let stated = self.stated_column(column);
        if stated.letters.is_none() && stated.words.is_none() {
            if let Some(parts) = facts.token_parts() {
                let parts: Vec<_> = parts.iter().map(|part| self.token_part(part)).collect();
                return format!("token {{ {} }}", parts.join(" "));
            }
            if let (Some([word]), None) = (facts.word_list().as_deref(), &stated.high) {
                self.written.without_letters.push(format!("\"{word}\""));
                return format!("\"{word}\"");
            }
            if stated.digits.is_some() || facts.long_number().is_some() {
                return self.long_number(column, facts, stated.digits);
            }
        }
        let is_size = self.sizes.contains(&column);
        let name = if self.test_count == Some(column) {
            self.name_of(column, &["t"])
        } else {
            self.name_of(column, usual_names(facts, is_size, false))
        };
        let column_use = if is_size {
            ColumnUse::Size(column)
        } else {
            ColumnUse::Value(column)
        };
        let rules = stated_rules(&stated);
        if let Some(span) = facts.all_integers()
            && !facts.is_text()
            && stated.words.is_none()
        {
            let (low, high) = self.integer_bounds(&name, facts, span, column_use);
            let mut comparisons = String::new();
            // Where the statement relates the value to others, it has said what there is to say.
            if !stated.names_others() {
                comparisons = self.comparisons(column, &name, facts, [&low, &high]);
            }
            let declaration = format!("{name}:{}{rules}{comparisons}", range(&low, &high));
            self.names.insert(column, name);
            return declaration;
        }
        let kind = self.kind(&name, facts, column_use);
        if kind.ends_with('}') && facts.length_column().is_none() {
            self.strings.insert(column, name.clone());
        }
        format!("{name}:{kind}{rules}")
    }

    /// A positive number that is too long for an integer, as its first digit and the others.
    fn long_number(&mut self, column: Column, facts: &ColumnFacts, digits: Option<i128>) -> String {
        let (first, rest) = (self.name_of(column, TEXT_NAMES), self.take_name(TEXT_NAMES));
        let longest = facts.lengths.map_or(1, |lengths| lengths.most as i128);
        let high = match digits {
            Some(digits) => (digits - 1).to_string(),
            None => self.length_bounds(&rest, 0, longest).1,
        };
        format!("token {{ {first}:[1-9] {rest}:[0-9]{{0..{high}}} }}")
    }

    /// The declaration of one part of a `token`.
    fn token_part(&mut self, facts: &ColumnFacts) -> String {
        if let [separator] = &Vec::from_iter(&facts.words)[..]
            && !separator.starts_with(|first: char| first.is_ascii_alphanumeric())
        {
            return format!("\"{separator}\"");
        }
        let MinMax { least, most } = facts.lengths.unwrap_or(MinMax { least: 1, most: 1 });
        let has_one_width = facts.has_only(u8::is_ascii_digit) && least == most && most <= 18;
        if has_one_width && (facts.integers < facts.count || most == 2) {
            let name = self.take_name(VALUE_NAMES);
            self.written.without_limits.push(name.clone());
            return format!("{name}:{}", padded(facts, most));
        }
        let name = self.take_name(usual_names(facts, false, false));
        let kind = self.text_or_number(&name, facts, ColumnUse::Element);
        format!("{name}:{kind}")
    }

    /// What follows the colon of a declaration.
    pub(super) fn kind(
        &mut self,
        name: &str,
        facts: &ColumnFacts,
        column_use: ColumnUse,
    ) -> String {
        let stated = self.stated_field(name);
        if let Some(words) = stated.words {
            return words.join("|");
        }
        match facts.word_list() {
            // A field with a stated length is any string, however few words the samples have.
            Some(words) if words.len() > 1 && stated.letters.is_none() && stated.high.is_none() => {
                self.written.without_letters.push(name.to_owned());
                words.join("|")
            }
            _ => self.text_or_number(name, facts, column_use),
        }
    }

    fn text_or_number(&mut self, name: &str, facts: &ColumnFacts, column_use: ColumnUse) -> String {
        if facts.count == 0 {
            self.written.without_limits.push(name.to_owned());
            "1..10".to_owned()
        } else if facts.is_text() {
            self.text(name, facts)
        } else if let Some(span) = facts.all_integers() {
            let (low, high) = self.integer_bounds(name, facts, span, column_use);
            range(&low, &high)
        } else if let (Some(span), Some(places)) = (facts.number_span, facts.places) {
            self.decimal(name, span, places)
        } else {
            self.text(name, facts)
        }
    }

    fn text(&mut self, name: &str, facts: &ColumnFacts) -> String {
        let MinMax { least, most } = facts.lengths.unwrap_or(MinMax { least: 1, most: 1 });
        let counted = facts
            .length_column()
            .and_then(|column| self.names.get(&column));
        let length = if self.stated_field(name).high.is_some() {
            let (low, high) = self.length_bounds(name, least as i128, most as i128);
            range(&low, &high)
        } else if let Some(length) = counted {
            length.clone()
        } else if (least, most) == (1, 1) {
            return self.letters(name, facts);
        } else if least == most && facts.count >= 3 {
            self.written.without_limits.push(name.to_owned());
            most.to_string()
        } else {
            let (low, high) = self.length_bounds(name, least as i128, most as i128);
            format!("{low}..{high}")
        };
        format!("{}{{{length}}}", self.letters(name, facts))
    }

    /// The character class of a column of strings.
    pub(super) fn letters(&mut self, name: &str, facts: &ColumnFacts) -> String {
        if let Some(letters) = self.stated_field(name).letters {
            return class_of(&letters);
        }
        self.written.without_letters.push(name.to_owned());
        let (seen, likely) = (seen_class(facts), likely_class(facts));
        let assumption = Assumption::Rule(name.to_owned(), "letters");
        if seen != likely && self.assume_up_to(Reach::Near, assumption) {
            return seen;
        }
        likely
    }

    /// The kind of a column of decimals.
    fn decimal(&mut self, name: &str, span: MinMax<f64>, places: MinMax<usize>) -> String {
        let usual_high = brief(round_up(
            span.most.abs().max(span.least.abs()).ceil() as i128,
            1,
        ));
        let (low, high) = self.stated_bounds(name);
        let low = low.unwrap_or_else(|| match span.least {
            ..0.0 => format!("-{usual_high}"),
            0.0 => "0".to_owned(),
            1.0.. => "1".to_owned(),
            _ => format!("1e-{}", places.most),
        });
        // A stated bound may have more places than any sample.
        let finest = low
            .split_once('.')
            .map_or(0, |(_, fraction)| fraction.len());
        let seen = (places.least as i128, places.most.max(finest) as i128);
        let (least, most) = self.stated_field(name).places.unwrap_or(seen);
        let places = range(&least.to_string(), &most.to_string());
        format!("decimal({low}..{},{places})", high.unwrap_or(usual_high))
    }
}

/// `low..high`, or the one value if they are the same.
fn range(low: &str, high: &str) -> String {
    if low == high {
        low.to_owned()
    } else {
        format!("{low}..{high}")
    }
}

/// The options and the conditions that the statement gives a field, as they follow its declaration.
pub fn stated_rules(stated: &StatedField) -> String {
    let options = stated.options.iter().map(|option| format!(" {option}"));
    let conditions = stated.conditions.iter().map(|it| format!(" where {it}"));
    options.chain(conditions).collect()
}

/// The kind of a column of numbers that have leading zeros up to `width`.
fn padded(facts: &ColumnFacts, width: usize) -> String {
    // Two digits are mostly part of a date or a time, whose bounds are not round numbers.
    let seen = facts.words.iter().filter_map(|word| word.parse().ok());
    let mut seen: Vec<i128> = seen.collect();
    let has_unlisted = facts.words.len() > MAX_WORDS;
    let may_be_zero = has_unlisted || seen.contains(&0);
    let low = if may_be_zero { 0 } else { 1 };
    seen.extend(facts.integer_span.map(|span| i128::from(span.most)));
    if has_unlisted {
        // Any value with a leading zero may be among those that were not kept.
        seen.push(10i128.pow(width as u32 - 1) - 1);
    }
    let high = seen.into_iter().fold(1, i128::max);
    format!("digits({low}..{high},{width})")
}
