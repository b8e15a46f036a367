//! A field: one declared value, such as `n:1..100`, or one array of values.
//!
//! A field's *slot* is its position in `Format::fields`. A *hidden* field holds a value that the
//! input does not contain, such as that of `prev(x,0)`, which is `x` one *round* (one pass through
//! a loop) earlier.

use super::Node;
use super::formula::{FieldBounds, Formula};
use super::loops::LoopHeader;
use crate::expr::{FieldSlot, Interval};

#[derive(Debug, Clone)]
pub struct Field {
    pub slot: FieldSlot,
    /// A fixed word's name is the word in quotes. The hidden fields of `prev` and `until` have
    /// none.
    pub name: String,
    pub kind: FieldKind,
    pub bounds: FieldBounds,
    /// An interval that holds the field's value in every valid input.
    pub range: Interval,
    pub array: Option<Array>,
    /// The sums that grow with each of the field's values, as positions in `Format::sums`.
    pub sums: Vec<usize>,
    /// The quotas that count the field's values, as positions in `Format::quotas`.
    pub quotas: Vec<usize>,
    /// A later expression uses the field.
    pub is_referenced: bool,
    /// A count or a length depends on the field.
    pub is_size: bool,
    /// An expression looks into the array, as `a[i]` and `max(a)` do.
    pub is_indexed: bool,
    /// A `distinct(...)` names the field.
    pub is_key: bool,
    /// The field is part of a `token`, and the next part follows without a space.
    pub joins_next: bool,
    pub trend: Option<Trend>,
}

impl Field {
    /// How many cells the field has as a row of a grid: an array's count, or else a string's length.
    pub(crate) fn row_length(&self) -> &Formula {
        self.array
            .as_ref()
            .map_or(&self.bounds.high, |it| &it.header.count)
    }

    /// Whether the value counts something: the items of a loop, or a string's letters.
    pub fn is_size_or_string(&self) -> bool {
        self.is_size || self.kind.is_text()
    }

    /// Whether the field is a number that is data rather than a size.
    pub fn is_plain_number(&self) -> bool {
        !self.is_size && self.kind.is_number()
    }

    /// Whether the field was declared like `"END"`.
    pub fn is_fixed_word(&self) -> bool {
        self.name.starts_with('"')
    }

    /// Whether this is the hidden field of one use of `prev`.
    pub fn is_prev(&self) -> bool {
        matches!(self.kind, FieldKind::Index) && self.name.is_empty()
    }

    pub fn is_distinct(&self) -> bool {
        self.array.as_ref().is_some_and(|array| array.distinct)
    }

    /// Whether adjacent elements must differ or, if the field is no array, adjacent letters.
    pub fn has_unequal_neighbours(&self) -> bool {
        match (&self.array, &self.kind) {
            (Some(array), _) => array.unequal_neighbours,
            (None, FieldKind::Text(alphabet)) => alphabet.unequal_neighbours,
            (None, _) => false,
        }
    }

    pub fn is_distinct_or_sorted(&self) -> bool {
        self.array
            .as_ref()
            .is_some_and(Array::is_distinct_or_sorted)
    }
}

/// Says that a field rises or falls from round to round, as `a[n]:prev(a,0)+1..99` rises.
#[derive(Debug, Clone, Copy)]
pub struct Trend {
    /// The hidden field that holds the previous value.
    pub previous: FieldSlot,
    pub order: SortOrder,
}

/// How a field's value is written in the input.
///
/// A new kind is parsed in `parse/kind.rs`, read in `validate/token.rs` and `standalone/reader.py`,
/// and written in `support/writer.rs`. The compiler finds the other matches that need an arm.
#[derive(Debug, Clone)]
pub enum FieldKind {
    Integer,
    /// An integer with leading zeros, up to this width.
    Digits(usize),
    /// A decimal number. With at most two places, 1.5 has the value 150.
    Decimal(Places),
    /// A string, whose value is its length.
    Text(Alphabet),
    /// One of these words. The value is its position in the list.
    Word(Vec<String>),
    /// The `i` of `i=1..n`, or the value of a `prev`. The input does not contain it.
    Index,
    /// The number of rounds of a `repeat ... until`. The input does not contain it.
    Rounds,
}

impl FieldKind {
    pub fn is_integer(&self) -> bool {
        matches!(self, FieldKind::Integer | FieldKind::Digits(_))
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || matches!(self, FieldKind::Decimal(_))
    }

    pub fn is_text(&self) -> bool {
        matches!(self, FieldKind::Text(_))
    }

    /// The value that stands for the number 1, which for a decimal is scaled.
    pub fn unit(&self) -> i128 {
        match self {
            FieldKind::Decimal(places) => 10i128.pow(places.max),
            _ => 1,
        }
    }
}

/// How many digits a decimal may have after its point.
#[derive(Debug, Clone, Copy)]
pub struct Places {
    pub min: u32,
    pub max: u32,
}

/// A character class, such as `[a-z]`.
#[derive(Debug, Clone)]
pub struct Alphabet {
    /// In the order written. A letter's position here is its *rank*, and a lower rank is simpler.
    pub letters: Vec<u8>,
    /// The class as the format writes it, with its brackets.
    pub text: String,
    /// No letter of a string equals the one before it. The class then has at least two letters.
    pub unequal_neighbours: bool,
    /// The same letters as a set, with one bit for each ASCII code.
    members: u128,
}

impl Alphabet {
    /// `written` must be ASCII.
    pub fn new(written: &[u8], text: String) -> Alphabet {
        let mut alphabet = Alphabet {
            letters: Vec::new(),
            text,
            unequal_neighbours: false,
            members: 0,
        };
        for &letter in written {
            if !alphabet.contains(letter) {
                alphabet.members |= 1 << letter;
                alphabet.letters.push(letter);
            }
        }
        alphabet
    }

    /// The letters as the format writes them, without the brackets: `a-z` for `[a-z]`.
    pub fn inner_text(&self) -> &str {
        &self.text[1..self.text.len() - 1]
    }

    pub fn rank(&self, letter: u8) -> Option<usize> {
        self.letters.iter().position(|&known| known == letter)
    }

    pub fn ranks(&self) -> Interval {
        Interval::between(0, self.letters.len() as i128 - 1)
    }

    pub fn contains(&self, byte: u8) -> bool {
        byte.is_ascii() && (self.members >> byte) & 1 == 1
    }
}

#[derive(Debug, Clone)]
pub struct Array {
    pub header: LoopHeader,
    pub distinct: bool,
    pub order: Option<SortOrder>,
    /// No element equals the one before it. The parser turns this into `distinct` if the array is
    /// sorted, and never sets both.
    pub unequal_neighbours: bool,
    /// Each element has a line of its own.
    pub vertical: bool,
    /// The `where` conditions that each element must meet.
    pub conditions: Vec<Node>,
}

impl Array {
    /// An array with no options.
    pub fn new(header: LoopHeader) -> Array {
        Array {
            header,
            distinct: false,
            order: None,
            unequal_neighbours: false,
            vertical: false,
            conditions: Vec::new(),
        }
    }

    /// Drops `unequal_neighbours` where `distinct` can say the same.
    pub fn simplify_options(&mut self) {
        self.distinct |= self.unequal_neighbours && self.order.is_some();
        self.unequal_neighbours &= !self.distinct;
    }

    /// Whether elements are compared with each other, and so must be kept in memory.
    pub fn is_distinct_or_sorted(&self) -> bool {
        self.distinct || self.order.is_some()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SortOrder {
    Ascending,
    Descending,
}

impl SortOrder {
    pub fn sort<T: Ord>(self, items: &mut [T]) {
        items.sort_unstable();
        if self == SortOrder::Descending {
            items.reverse();
        }
    }
}
