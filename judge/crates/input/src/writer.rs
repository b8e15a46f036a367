//! Spells values the way the validator reads them.

use super::syntax::{Edge, GraphRules, Kind, Places};

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    line_is_open: bool,
}

/// A place to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    length: usize,
    line_is_open: bool,
}

impl Writer {
    pub fn text(&mut self, text: &[u8]) {
        if self.line_is_open {
            self.bytes.push(b' ');
        }
        self.line_is_open = true;
        self.bytes.extend_from_slice(text);
    }

    /// For a string this would write its length; use `text`.
    pub fn value(&mut self, kind: &Kind, value: i128) {
        match kind {
            Kind::Decimal(places) => self.decimal(value, *places),
            Kind::Digits(width) => self.text(format!("{value:0width$}").as_bytes()),
            Kind::Rounds => {}
            Kind::Word(words) => self.text(words[value as usize].as_bytes()),
            _ => self.integer(value),
        }
    }

    pub fn edge(&mut self, (from, to): Edge, rules: GraphRules) {
        self.integer(i128::from(from) + rules.first_vertex());
        self.integer(i128::from(to) + rules.first_vertex());
    }

    /// Has the next value follow without a space.
    pub fn glue(&mut self) {
        self.line_is_open = false;
    }

    pub fn end_line(&mut self) {
        self.bytes.push(b'\n');
        self.line_is_open = false;
    }

    pub fn mark(&self) -> Mark {
        Mark {
            length: self.bytes.len(),
            line_is_open: self.line_is_open,
        }
    }

    pub fn since(&self, mark: Mark) -> &[u8] {
        &self.bytes[mark.length..]
    }

    /// The one value written since `mark`, without the space before it.
    pub fn last_value(&self, mark: Mark) -> &[u8] {
        &self.since(mark)[usize::from(mark.line_is_open)..]
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.bytes.truncate(mark.length);
        self.line_is_open = mark.line_is_open;
    }

    /// Writes a scaled decimal with as few places as `places` allows.
    fn decimal(&mut self, scaled: i128, places: Places) {
        self.integer(scaled);
        let written = scaled.unsigned_abs().checked_ilog10().unwrap_or(0) + 1;
        let start = self.bytes.len() - written as usize;
        for _ in written..=places.max {
            self.bytes.insert(start, b'0');
        }
        let point = self.bytes.len() - places.max as usize;
        while self.bytes.len() > point + places.min as usize && self.bytes.ends_with(b"0") {
            self.bytes.pop();
        }
        if self.bytes.len() > point {
            self.bytes.insert(point, b'.');
        }
    }

    /// Spelled out here because formatting an `i128` would dominate the time to generate.
    fn integer(&mut self, value: i128) {
        let Ok(mut rest) = u64::try_from(value.unsigned_abs()) else {
            return self.text(value.to_string().as_bytes());
        };
        let mut digits = [b'-'; 21];
        let mut start = digits.len();
        loop {
            start -= 1;
            digits[start] = b'0' + (rest % 10) as u8;
            rest /= 10;
            if rest == 0 {
                break;
            }
        }
        self.text(&digits[start - usize::from(value < 0)..]);
    }
}

/// A value as an input would spell it, for messages.
pub fn spelling(kind: &Kind, value: i128) -> String {
    let mut writer = Writer::default();
    writer.value(kind, value);
    String::from_utf8_lossy(&writer.bytes).into_owned()
}
