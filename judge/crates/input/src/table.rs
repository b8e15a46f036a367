//! What the names stand for at one place in a walk: values, or the intervals that hold them.

use std::cell::OnceCell;
use std::ops::{Index, IndexMut};

/// The position of a name among a format's fields, and of its value in a table.
pub type Slot = usize;

#[derive(Clone)]
pub struct Table<T> {
    latest: Vec<T>,
    /// By slot: the elements of an array that an expression looks into, once all are known.
    arrays: Vec<Option<Elements>>,
}

#[derive(Clone)]
pub struct Elements {
    /// The position of the first.
    pub first: i128,
    pub values: Vec<i128>,
    /// The least and the greatest, once either has been asked for.
    extremes: OnceCell<Option<(i128, i128)>>,
}

impl Elements {
    pub fn new(first: i128, values: Vec<i128>) -> Self {
        Self {
            first,
            values,
            extremes: OnceCell::new(),
        }
    }

    pub fn extremes(&self) -> Option<(i128, i128)> {
        *self.extremes.get_or_init(|| {
            self.values
                .iter()
                .copied()
                .min()
                .zip(self.values.iter().copied().max())
        })
    }

    pub fn at(&self, position: i128) -> Option<i128> {
        self.values
            .get(usize::try_from(position - self.first).ok()?)
            .copied()
    }
}

impl<T> Table<T> {
    pub fn push(&mut self, value: T) {
        self.latest.push(value);
        self.arrays.push(None);
    }

    pub fn elements(&self, slot: Slot) -> Option<&Elements> {
        self.arrays[slot].as_ref()
    }

    pub fn set_elements(&mut self, slot: Slot, elements: Option<Elements>) {
        self.arrays[slot] = elements;
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<T> FromIterator<T> for Table<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let latest = Vec::from_iter(values);
        Self {
            arrays: vec![None; latest.len()],
            latest,
        }
    }
}

impl<T> Index<Slot> for Table<T> {
    type Output = T;

    fn index(&self, slot: Slot) -> &T {
        &self.latest[slot]
    }
}

impl<T> IndexMut<Slot> for Table<T> {
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        &mut self.latest[slot]
    }
}
