//! Chooses the kind and the bounds of one column. Bounds stay near the values seen.

use super::{SIZE_NAMES, Speller, TEXT_NAMES, VALUE_NAMES};
use crate::expr::round_numbers;
use crate::infer::doubt::Doubt;
use crate::infer::facts::{Facts, MAX_WORDS, Span};
use crate::infer::layout::Column;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Size(Column),
    /// A single value in this column.
    Value(Column),
    Element,
}

/// The next round number, and at least `floor`.
pub fn round_up(value: i128, floor: i128) -> i128 {
    round_numbers()
        .find(|step| *step >= value.max(floor))
        .unwrap_or(value)
}

/// `2e5` for 200000.
fn brief(value: i128) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    match text.len() - digits.len() {
        zeros @ 4.. => format!("{digits}e{zeros}"),
        _ => text,
    }
}

impl Facts {
    pub fn all_integers(&self) -> Option<Span<i64>> {
        self.integer_span.filter(|_| self.integers == self.count)
    }

    /// The column that always holds its length.
    pub fn length_column(&self) -> Option<Column> {
        let longest = self.lengths?.most;
        let mut columns = self
            .relations
            .iter()
            .filter(|(_, relation)| relation.is_length && longest > 1);
        columns.next_back().map(|(column, _)| *column)
    }

    /// Digits are a string where an earlier number keeps giving their length.
    pub fn is_text(&self) -> bool {
        let letters: usize = self.letter_counts.values().sum();
        let is_digit_string = self.length_column().is_some()
            && letters >= 5
            && self.lengths.is_some_and(|lengths| lengths.most > 2)
            && !self.letter_counts.contains_key(&b'.');
        self.numbers < self.count || is_digit_string
    }

    pub fn has_parts(&self) -> bool {
        let is_mark = |part: &Facts| {
            part.words.len() == 1 && !part.words.iter().any(|word| word.contains([' ', '"']))
        };
        let is_clear = |part: &Facts| {
            part.letter_counts.keys().all(u8::is_ascii_alphanumeric) || is_mark(part)
        };
        let has_number = |parts: &Vec<Facts>| {
            parts
                .iter()
                .any(|part| part.letter_counts.keys().all(u8::is_ascii_digit))
        };
        let is_telling = |parts: &Vec<Facts>| {
            self.count > 1
                || parts
                    .iter()
                    .any(|part| !part.letter_counts.keys().all(u8::is_ascii_alphanumeric))
        };
        let parts = self
            .parts
            .as_ref()
            .filter(|_| self.numbers < self.count && self.length_column().is_none());
        parts.is_some_and(|parts| {
            has_number(parts) && is_telling(parts) && parts.iter().all(is_clear)
        })
    }

    /// The letters seen. Where these are many for so short a text, all of their class.
    pub fn alphabet(&self) -> String {
        let mut class = String::new();
        let mut seen = self.letter_counts.clone();
        for range in [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'] {
            let own: Vec<usize> = seen.range(range.clone()).map(|(_, count)| *count).collect();
            let is_marker = seen.keys().any(|letter| b".#*+".contains(letter)) && own.len() <= 4;
            if own.len() > 4
                || own.len() > 2 && own.iter().sum::<usize>() < 2 * own.len() && !is_marker
            {
                class += &format!(
                    "{}-{}",
                    char::from(*range.start()),
                    char::from(*range.end())
                );
                seen.retain(|letter, _| !range.contains(letter));
            }
        }
        for &letter in seen.keys() {
            class.extend(b"\\]^-".contains(&letter).then_some('\\'));
            class.push(char::from(letter));
        }
        format!("[{}]", if class.is_empty() { "a-z" } else { &class })
    }

    /// The most digits, if these are positive numbers of which some are too long for an integer.
    fn long_number(&self) -> Option<usize> {
        let is_digits = self.letter_counts.keys().all(u8::is_ascii_digit)
            && self.letter_counts.keys().any(|digit| *digit > b'1');
        let is_number = is_digits
            && !self.has_leading_zero
            && self.integers < self.count
            && self.length_column().is_none();
        self.lengths
            .filter(|lengths| is_number && lengths.least > 0)
            .map(|lengths| lengths.most)
    }

    fn word_list(&self) -> Option<Vec<&str>> {
        let is_word = |word: &String| {
            word.len() > 1
                && word
                    .bytes()
                    .all(|byte| byte.is_ascii_graphic() && !b"|}\"#[".contains(&byte))
        };
        let recurs =
            self.words.len() <= MAX_WORDS && self.count >= 2 * self.words.len() && self.count >= 3;
        let is_list = recurs
            && self.length_column().is_none()
            && self.words.iter().all(is_word)
            && self.numbers == 0;
        is_list.then(|| self.words.iter().map(String::as_str).collect())
    }
}

impl Speller<'_> {
    /// The declaration of a single value.
    pub(super) fn value(&mut self, column: Column, facts: &Facts) -> String {
        if let Some(parts) = facts.parts.as_ref().filter(|_| facts.has_parts()) {
            let parts: Vec<_> = parts.iter().map(|part| self.token_part(part)).collect();
            return format!("token {{ {} }}", parts.join(" "));
        }
        if let Some([word]) = facts.word_list().as_deref() {
            return format!("\"{word}\"");
        }
        if let Some(longest) = facts.long_number() {
            let (first, rest) = (self.name(TEXT_NAMES), self.name(TEXT_NAMES));
            let high = self.bound(
                Doubt::UpperBound(rest.clone()),
                round_up(longest as i128, 5),
            );
            return format!(
                "token {{ {first}:[1-9] {rest}:[0-9]{{0..{}}} }}",
                brief(high)
            );
        }
        let is_size = self.sizes.contains(&column);
        let name = self.name(match facts.is_text() {
            true => TEXT_NAMES,
            false if self.test_count == Some(column) => &["t"],
            false if is_size => SIZE_NAMES,
            false => VALUE_NAMES,
        });
        let kind = self.kind(
            &name,
            facts,
            if is_size {
                Role::Size(column)
            } else {
                Role::Value(column)
            },
        );
        if facts.all_integers().is_some() && !facts.is_text() {
            let high = kind.rsplit("..").next().unwrap_or_default().to_owned();
            self.names.insert(column, (name.clone(), high));
        }
        format!("{name}:{kind}")
    }

    fn token_part(&mut self, facts: &Facts) -> String {
        let Span { least, most } = facts.lengths.unwrap_or(Span { least: 1, most: 1 });
        let is_digits = facts.letter_counts.keys().all(u8::is_ascii_digit);
        match facts.words.first() {
            Some(mark) if !mark.starts_with(|first: char| first.is_ascii_alphanumeric()) => {
                format!("\"{mark}\"")
            }
            _ if is_digits
                && least == most
                && most <= 18
                && (facts.integers < facts.count || most == 2) =>
            {
                // Two digits are mostly a date's or a time's, and no round number bounds those.
                let seen = facts
                    .words
                    .iter()
                    .filter_map(|word| word.parse::<i128>().ok())
                    .chain(facts.integer_span.map(|span| span.most.into()));
                let low = u8::from(
                    !facts
                        .words
                        .iter()
                        .any(|word| word.bytes().all(|digit| digit == b'0'))
                        && facts.words.len() <= MAX_WORDS,
                );
                let high = seen
                    .max()
                    .unwrap_or(0)
                    .max(if facts.words.len() > MAX_WORDS {
                        10i128.pow(most as u32 - 1) - 1
                    } else {
                        1
                    });
                format!("{}:digits({low}..{high},{most})", self.name(VALUE_NAMES))
            }
            _ => {
                let name = self.name(if facts.is_text() {
                    TEXT_NAMES
                } else {
                    VALUE_NAMES
                });
                format!(
                    "{name}:{}",
                    self.text_or_number(&name, facts, Role::Element)
                )
            }
        }
    }

    /// What follows the colon.
    pub(super) fn kind(&mut self, name: &str, facts: &Facts, role: Role) -> String {
        match facts.word_list() {
            Some(words) if words.len() > 1 => words.join("|"),
            _ => self.text_or_number(name, facts, role),
        }
    }

    fn text_or_number(&mut self, name: &str, facts: &Facts, role: Role) -> String {
        match (facts.all_integers(), facts.number_span.zip(facts.places)) {
            _ if facts.count == 0 => "1..10".to_owned(),
            _ if facts.is_text() => self.text(name, facts),
            (Some(span), _) => self.integer(name, facts, span, role),
            (None, Some((Span { least, most }, places))) => {
                let high = round_up(most.abs().max(least.abs()).ceil() as i128, 1);
                let low = match least {
                    ..0.0 => format!("-{}", brief(high)),
                    0.0 => "0".to_owned(),
                    1.0.. => "1".to_owned(),
                    _ => format!("1e-{}", places.most),
                };
                let places = if places.least == places.most {
                    places.most.to_string()
                } else {
                    format!("{}..{}", places.least, places.most)
                };
                format!("decimal({low}..{},{places})", brief(high))
            }
            (None, None) => self.text(name, facts),
        }
    }

    fn text(&mut self, name: &str, facts: &Facts) -> String {
        let Span { least, most } = facts.lengths.unwrap_or(Span { least: 1, most: 1 });
        let length = match facts
            .length_column()
            .and_then(|column| self.names.get(&column))
        {
            Some((length, _)) => format!("{{{length}}}"),
            None if (least, most) == (1, 1) => String::new(),
            None if least == most && facts.count >= 3 => format!("{{{most}}}"),
            None => {
                let high = self.bound(
                    Doubt::UpperBound(name.to_owned()),
                    round_up(most as i128, 5),
                );
                format!("{{{}..{}}}", least.min(1), brief(high))
            }
        };
        facts.alphabet() + &length
    }

    fn bound(&mut self, doubt: Doubt, guessed: i128) -> i128 {
        let value = self.rulings.get(&doubt).copied().unwrap_or(guessed);
        self.doubts.push((doubt, value));
        value
    }

    fn integer(&mut self, name: &str, facts: &Facts, span: Span<i64>, role: Role) -> String {
        let (least, most) = (i128::from(span.least), i128::from(span.most));
        let is_choice = !matches!(role, Role::Size(_))
            && least >= -1
            && most <= 3
            && least < most
            && facts.count as i128 >= 3 * (most - least + 1);
        let reach = round_up(most.max(-least), 10);
        let (low, high) = match least {
            _ if is_choice => (least, most),
            ..0 => (-reach, reach),
            0 => (0, reach),
            // A graph of one vertex is often forbidden, and is tried only where one was seen.
            2.. if matches!(role, Role::Size(column) if self.vertex_counts.contains(&column)) => {
                (2, reach)
            }
            _ => (1, reach),
        };
        let relative = if is_choice && most <= 1 {
            None
        } else {
            self.relative_bound(facts, least, role)
        };
        let relative = relative.filter(|_| self.believes(name, "bounded"));
        let is_from_zero = relative.as_ref().is_some_and(|limit| limit.ends_with("-1"));
        self.counts_from_zero |= is_from_zero;
        let low = if is_from_zero { 0 } else { low };
        let mut low = match &relative {
            Some(limit) if least < 0 => format!("-{limit}"),
            _ => brief(self.bound(Doubt::LowerBound(name.to_owned()), low)),
        };
        let high =
            relative.unwrap_or_else(|| brief(self.bound(Doubt::UpperBound(name.to_owned()), high)));
        if let Role::Value(column) = role
            && let Some((before, its_high)) = column
                .checked_sub(1)
                .and_then(|before| self.names.get(&before))
                .cloned()
            && facts
                .relations
                .get(&(column - 1))
                .and_then(|relation| relation.excess)
                .is_some_and(|excess| excess.least >= 0 && excess.most > 1)
            && !self.sizes.contains(&(column - 1))
            && facts.count >= if its_high == high { 3 } else { 6 }
            && self.believes(name, "ordered")
        {
            low = before;
        }
        format!("{low}..{high}")
    }

    /// The size that the values are likely indices into, or a part of.
    fn relative_bound(&self, facts: &Facts, least: i128, role: Role) -> Option<String> {
        let sizes = facts.relations.iter().filter(|(column, _)| {
            (self.sizes.contains(column)
                || facts.count >= 5 && self.facts(**column).count < facts.count)
                && self.test_count != Some(**column)
        });
        let within = sizes.filter_map(|(column, relation)| {
            Some((column, relation.excess.filter(|excess| excess.most <= 0)?))
        });
        // The one that they come nearest to. Rows rarely point at other rows.
        let (column, excess) = within.min_by_key(|(column, excess)| {
            (self.round_count == Some(**column), -excess.most, **column)
        })?;
        let (name, _) = self.names.get(column)?;
        let smallest_size = self.facts(*column).integer_span?.least;
        let is_near =
            i128::from(-excess.most) <= i128::from(self.facts(*column).integer_span?.most) / 2 + 1;
        let is_within = least >= 0 || least >= -i128::from(smallest_size);
        let is_likely =
            is_within && is_near && (!matches!(role, Role::Size(_)) || facts.count >= 6);
        is_likely.then(|| {
            if (least == 0 || least > 0 && self.counts_from_zero) && excess.most < 0 {
                format!("{name}-1")
            } else {
                name.clone()
            }
        })
    }
}
