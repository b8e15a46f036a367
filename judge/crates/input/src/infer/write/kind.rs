//! Writes the declaration of one column: its name, its kind and its bounds.
//!
//! Bounds stay near the values seen. Values from 7 to 41 give `1..50`, or `1..n` if they look like
//! indices into something of size `n`.
//!
//! A *column* is one place in the inputs' structure, and its *facts* sum up every token seen there.

use super::{FormatWriter, NamedInteger, SIZE_NAMES, TEXT_NAMES, VALUE_NAMES};
use crate::expr::round_numbers;
use crate::infer::assumption::Assumption;
use crate::infer::facts::{ColumnFacts, MAX_WORDS, MinMax};
use crate::infer::structure::Column;

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnUse {
    /// A single value that counts something.
    Size(Column),
    /// Any other single value.
    Value(Column),
    /// An element of an array, or a part of a token.
    Element,
}

/// An upper bound that is an earlier value.
struct RelativeBound {
    /// `n`, or `n-1` for an index that counts from 0.
    text: String,
    is_from_zero: bool,
}

/// The first round number that is at least `value` and at least `floor`.
pub fn round_up(value: i128, floor: i128) -> i128 {
    round_numbers()
        .find(|step| *step >= value.max(floor))
        .unwrap_or(value)
}

/// Writes a number with many zeros briefly: `2e5` for 200000.
fn brief(value: i128) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    match text.len() - digits.len() {
        zeros @ 4.. => format!("{digits}e{zeros}"),
        _ => text,
    }
}

impl FormatWriter<'_> {
    /// The declaration of a single value.
    pub(super) fn value(&mut self, column: Column, facts: &ColumnFacts) -> String {
        if let Some(parts) = facts.token_parts() {
            let parts: Vec<_> = parts.iter().map(|part| self.token_part(part)).collect();
            return format!("token {{ {} }}", parts.join(" "));
        }
        if let Some([word]) = facts.word_list().as_deref() {
            return format!("\"{word}\"");
        }
        if let Some(longest) = facts.long_number() {
            let (first, rest) = (self.take_name(TEXT_NAMES), self.take_name(TEXT_NAMES));
            let high = self.upper_bound(&rest, round_up(longest as i128, 5));
            return format!("token {{ {first}:[1-9] {rest}:[0-9]{{0..{high}}} }}");
        }
        let is_size = self.sizes.contains(&column);
        let number_names: &[&str] = if self.test_count == Some(column) {
            &["t"]
        } else if is_size {
            SIZE_NAMES
        } else {
            VALUE_NAMES
        };
        let name = self.take_name_for(facts, number_names);
        let column_use = if is_size {
            ColumnUse::Size(column)
        } else {
            ColumnUse::Value(column)
        };
        if !facts.is_text()
            && let Some(span) = facts.all_integers()
        {
            let (low, high) = self.integer_bounds(&name, facts, span, column_use);
            let declaration = format!("{name}:{low}..{high}");
            self.names.insert(column, NamedInteger { name, high });
            return declaration;
        }
        format!("{name}:{}", self.kind(&name, facts, column_use))
    }

    /// The declaration of one part of a `token`.
    fn token_part(&mut self, facts: &ColumnFacts) -> String {
        if let Some(separator) = facts.words.first()
            && !separator.starts_with(|first: char| first.is_ascii_alphanumeric())
        {
            return format!("\"{separator}\"");
        }
        let MinMax { least, most } = facts.lengths.unwrap_or(MinMax { least: 1, most: 1 });
        let has_one_width = facts.has_only(u8::is_ascii_digit) && least == most && most <= 18;
        if has_one_width && (facts.integers < facts.count || most == 2) {
            return format!("{}:{}", self.take_name(VALUE_NAMES), padded(facts, most));
        }
        let name = self.take_name_for(facts, VALUE_NAMES);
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
        match facts.word_list() {
            Some(words) if words.len() > 1 => words.join("|"),
            _ => self.text_or_number(name, facts, column_use),
        }
    }

    fn text_or_number(&mut self, name: &str, facts: &ColumnFacts, column_use: ColumnUse) -> String {
        if facts.count == 0 {
            "1..10".to_owned()
        } else if facts.is_text() {
            self.text(name, facts)
        } else if let Some(span) = facts.all_integers() {
            let (low, high) = self.integer_bounds(name, facts, span, column_use);
            format!("{low}..{high}")
        } else if let (Some(span), Some(places)) = (facts.number_span, facts.places) {
            decimal(span, places)
        } else {
            self.text(name, facts)
        }
    }

    fn text(&mut self, name: &str, facts: &ColumnFacts) -> String {
        let MinMax { least, most } = facts.lengths.unwrap_or(MinMax { least: 1, most: 1 });
        let length_column = facts.length_column();
        let length = match length_column.and_then(|column| self.names.get(&column)) {
            Some(length) => format!("{{{}}}", length.name),
            None if (least, most) == (1, 1) => String::new(),
            None if least == most && facts.count >= 3 => format!("{{{most}}}"),
            None => {
                let high = self.upper_bound(name, round_up(most as i128, 5));
                format!("{{{}..{high}}}", least.min(1))
            }
        };
        facts.alphabet() + &length
    }

    /// Writes a bound that is an assumption: the `guessed` value, unless that has been overruled.
    fn bound(&mut self, assumption: Assumption, guessed: i128) -> String {
        let value = self.overruled.get(&assumption).copied().unwrap_or(guessed);
        self.assumptions.push((assumption, value));
        brief(value)
    }

    fn upper_bound(&mut self, name: &str, guessed: i128) -> String {
        self.bound(Assumption::UpperBound(name.to_owned()), guessed)
    }

    /// The lower and the upper bound of a column of integers.
    fn integer_bounds(
        &mut self,
        name: &str,
        facts: &ColumnFacts,
        span: MinMax<i64>,
        column_use: ColumnUse,
    ) -> (String, String) {
        let (least, most) = (i128::from(span.least), i128::from(span.most));
        // A few small values that each come often, such as 0 and 1, are all that there are.
        let is_choice = !matches!(column_use, ColumnUse::Size(_))
            && least >= -1
            && most <= 3
            && least < most
            && facts.count as i128 >= 3 * (most - least + 1);
        let is_vertex_count =
            matches!(column_use, ColumnUse::Size(column) if self.vertex_counts.contains(&column));
        let reach = round_up(most.max(-least), 10);
        let (mut low, mut high) = match least {
            ..0 => (-reach, reach),
            0 => (0, reach),
            // A graph of one vertex is often forbidden, so it is allowed only if one was seen.
            2.. if is_vertex_count => (2, reach),
            _ => (1, reach),
        };
        if is_choice {
            (low, high) = (least, most);
        }
        let is_flag = is_choice && most <= 1;
        let mut relative = None;
        if !is_flag
            && let Some(bound) = self.relative_bound(facts, least, column_use)
            && self.assume(name, "bounded")
        {
            if bound.is_from_zero {
                self.counts_from_zero = true;
                low = 0;
            }
            relative = Some(bound.text);
        }
        let low = match &relative {
            Some(limit) if least < 0 => format!("-{limit}"),
            _ => self.bound(Assumption::LowerBound(name.to_owned()), low),
        };
        let high = relative.unwrap_or_else(|| self.upper_bound(name, high));
        match self.range_start(facts, column_use, &high) {
            Some(start) if self.assume(name, "ordered") => (start, high),
            _ => (low, high),
        }
    }

    /// The name of the value just before this one, if the two look like `l:1..n r:l..n`.
    fn range_start(
        &self,
        facts: &ColumnFacts,
        column_use: ColumnUse,
        high: &str,
    ) -> Option<String> {
        let ColumnUse::Value(column) = column_use else {
            return None;
        };
        let before = column.checked_sub(1)?;
        let start = self.names.get(&before)?;
        let excess = facts.relations.get(&before)?.excess?;
        // Sharing an upper bound is evidence too, so fewer examples will do.
        let examples = if start.high == high { 3 } else { 6 };
        let is_likely = excess.least >= 0
            && excess.most > 1
            && !self.sizes.contains(&before)
            && facts.count >= examples;
        is_likely.then(|| start.name.clone())
    }

    /// The earlier size that the values are likely indices into, or parts of.
    fn relative_bound(
        &self,
        facts: &ColumnFacts,
        least: i128,
        column_use: ColumnUse,
    ) -> Option<RelativeBound> {
        // The columns that the values never pass, each with how near they come to it.
        let mut gaps = Vec::new();
        for (&column, relation) in &facts.relations {
            let is_outer = facts.count >= 5 && self.facts(column).count < facts.count;
            if (self.sizes.contains(&column) || is_outer)
                && self.test_count != Some(column)
                && let Some(excess) = relation.excess
                && excess.most <= 0
            {
                gaps.push((column, -i128::from(excess.most)));
            }
        }
        // The nearest wins, except that rows rarely refer to other rows.
        let rank =
            |&(column, gap): &(Column, i128)| (self.round_count == Some(column), gap, column);
        let (column, gap) = gaps.into_iter().min_by_key(rank)?;
        let mut text = self.names.get(&column)?.name.clone();
        let sizes = self.facts(column).integer_span?;
        let is_near = gap <= i128::from(sizes.most) / 2 + 1;
        let is_within = least >= 0 || least >= -i128::from(sizes.least);
        let has_examples = !matches!(column_use, ColumnUse::Size(_)) || facts.count >= 6;
        if !is_near || !is_within || !has_examples {
            return None;
        }
        let is_from_zero = gap > 0 && (least == 0 || (least > 0 && self.counts_from_zero));
        if is_from_zero {
            text += "-1";
        }
        Some(RelativeBound { text, is_from_zero })
    }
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

/// The kind of a column of decimals.
fn decimal(MinMax { least, most }: MinMax<f64>, places: MinMax<usize>) -> String {
    let high = brief(round_up(most.abs().max(least.abs()).ceil() as i128, 1));
    let low = match least {
        ..0.0 => format!("-{high}"),
        0.0 => "0".to_owned(),
        1.0.. => "1".to_owned(),
        _ => format!("1e-{}", places.most),
    };
    if places.least == places.most {
        format!("decimal({low}..{high},{})", places.most)
    } else {
        format!("decimal({low}..{high},{}..{})", places.least, places.most)
    }
}
