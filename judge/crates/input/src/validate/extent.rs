//! The least and the greatest value that each field has had, by which a search says what it tried.

use super::read;
use crate::syntax::{Field, FieldKind, Format};

/// What some inputs hold, field by field, in the order of the format. Fields go by their names, so
/// inputs of a narrower and a wider format can be taken together.
#[derive(Clone, Debug, Default)]
pub struct Extent {
    pub spans: Vec<FieldSpan>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FieldSpan {
    pub name: String,
    /// Decimals are cut to whole numbers.
    pub least: i128,
    pub most: i128,
    /// The least and the greatest value with their decimals, if the field is a decimal.
    pub decimal_range: Option<[f64; 2]>,
    /// The value with its decimals, if the field has had just one.
    pub only_value: Option<f64>,
    /// The field is a count or a string.
    pub is_size: bool,
    /// The field is a string, and the numbers are its lengths.
    pub is_length: bool,
}

impl FieldSpan {
    /// What the numbers are of: `n`, or `len(s)`.
    pub fn label(&self) -> String {
        if self.is_length {
            return format!("len({})", self.name);
        }
        self.name.clone()
    }
}

impl Extent {
    /// It is empty if the input is invalid.
    pub(crate) fn of_input(format: &Format, input: &[u8]) -> Extent {
        let mut extent = Extent::default();
        let values = read(format, input).map_or(Vec::new(), |parsed| parsed.values);
        for (field, values) in format.fields.iter().zip(values) {
            if let (Some(least), Some(most)) = (values.iter().min(), values.iter().max())
                && is_worth_showing(field)
            {
                let is_rounds = matches!(field.kind, FieldKind::Rounds);
                let is_decimal = matches!(field.kind, FieldKind::Decimal(_));
                let uncut = |scaled: &i128| *scaled as f64 / field.kind.unit() as f64;
                extent.add(FieldSpan {
                    name: if is_rounds { "rounds" } else { &field.name }.to_owned(),
                    least: least / field.kind.unit(),
                    most: most / field.kind.unit(),
                    decimal_range: is_decimal.then(|| [least, most].map(uncut)),
                    only_value: (values.len() == 1).then(|| uncut(least)),
                    is_size: field.is_size_or_string() || is_rounds,
                    is_length: field.kind.is_text(),
                });
            }
        }
        extent
    }

    pub fn of(&self, name: &str) -> Option<&FieldSpan> {
        self.spans.iter().find(|span| span.name == name)
    }

    pub fn merge(&mut self, other: &Extent) {
        for span in &other.spans {
            self.add(span.clone());
        }
    }

    fn add(&mut self, new: FieldSpan) {
        match self.spans.iter_mut().find(|span| span.name == new.name) {
            Some(span) => {
                span.only_value = None;
                span.least = span.least.min(new.least);
                span.most = span.most.max(new.most);
                let ranges = span.decimal_range.zip(new.decimal_range);
                span.decimal_range = ranges.map(|([a, b], [c, d])| [a.min(c), b.max(d)]);
            }
            None => self.spans.push(new),
        }
    }
}

/// A word has no range to show, and a fixed length only repeats a constant or another field.
fn is_worth_showing(field: &Field) -> bool {
    match field.kind {
        FieldKind::Word(_) | FieldKind::Index => false,
        FieldKind::Text(_) => !field.bounds.is_exact(),
        _ => true,
    }
}
