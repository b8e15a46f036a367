//! Writes values as an input has them, with single spaces between the values of a line.

use crate::syntax::{Edge, FieldKind, GraphRules, Places};

#[derive(Default)]
pub struct InputWriter {
    pub bytes: Vec<u8>,
    /// The line already has a value, so the next value needs a space before it.
    line_is_open: bool,
}

/// A position in the output that the writer can go back to.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    length: usize,
    line_is_open: bool,
}

impl InputWriter {
    pub fn text(&mut self, text: &[u8]) {
        if self.line_is_open {
            self.bytes.push(b' ');
        }
        self.line_is_open = true;
        self.bytes.extend_from_slice(text);
    }

    /// Writes any value but a string, for which `text` is the method to use.
    pub fn value(&mut self, kind: &FieldKind, value: i128) {
        match kind {
            FieldKind::Decimal(places) => self.decimal(value, *places),
            FieldKind::Digits(width) => self.text(format!("{value:0width$}").as_bytes()),
            FieldKind::Rounds => {}
            FieldKind::Word(words) => self.text(words[value as usize].as_bytes()),
            FieldKind::Integer | FieldKind::Index | FieldKind::Text(_) => self.integer(value),
        }
    }

    pub fn edge(&mut self, (from, to): Edge, rules: GraphRules) {
        self.integer(rules.number_of(from));
        self.integer(rules.number_of(to));
    }

    /// Makes the next value follow without a space.
    pub fn glue(&mut self) {
        self.line_is_open = false;
    }

    pub fn end_line(&mut self) {
        self.bytes.push(b'\n');
        self.line_is_open = false;
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            length: self.bytes.len(),
            line_is_open: self.line_is_open,
        }
    }

    pub fn since(&self, checkpoint: Checkpoint) -> &[u8] {
        &self.bytes[checkpoint.length..]
    }

    /// The one value written since `checkpoint`, without the space before it.
    pub fn last_value(&self, checkpoint: Checkpoint) -> &[u8] {
        let space = if checkpoint.line_is_open { 1 } else { 0 };
        &self.since(checkpoint)[space..]
    }

    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        self.bytes.truncate(checkpoint.length);
        self.line_is_open = checkpoint.line_is_open;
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

    /// Finds the digits by hand, because `format!` on an `i128` would dominate generation time.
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
        if value < 0 {
            // The buffer was filled with minus signs.
            start -= 1;
        }
        self.text(&digits[start..]);
    }
}

/// A value as an input would have it.
pub fn value_text(kind: &FieldKind, value: i128) -> String {
    let mut writer = InputWriter::default();
    writer.value(kind, value);
    String::from_utf8_lossy(&writer.bytes).into_owned()
}
