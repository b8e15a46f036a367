//! What each field stands for at one point of a walk: its value, or an interval that holds it.

use std::cell::OnceCell;
use std::ops::{Index, IndexMut};

use super::Op;

/// The position of a field in its format's list, and of its value in a table.
pub type FieldSlot = usize;

/// The latest value of each field, indexed by slot.
#[derive(Clone)]
pub struct SlotTable<T> {
    latest: Vec<T>,
    /// By slot: the elements of an array that an expression looks into, once all are known.
    arrays: Vec<Option<Elements>>,
}

/// The values of a finished array.
#[derive(Clone)]
pub struct Elements {
    /// The position of the first element, such as 2 for `a[i=2..n]`.
    pub first: i128,
    pub values: Vec<i128>,
    /// The least and the greatest element, computed on first use.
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

    /// The least element for `Op::Min`, and the greatest for `Op::Max`.
    pub fn extreme(&self, op: Op) -> Option<i128> {
        let values = self.values.iter().copied();
        let find = || values.clone().min().zip(values.max());
        let (least, most) = (*self.extremes.get_or_init(find))?;
        op.apply(least, most)
    }

    pub fn at(&self, position: i128) -> Option<i128> {
        let offset = usize::try_from(position - self.first).ok()?;
        self.values.get(offset).copied()
    }
}

impl<T> SlotTable<T> {
    pub fn push(&mut self, value: T) {
        self.latest.push(value);
        self.arrays.push(None);
    }

    pub fn elements(&self, slot: FieldSlot) -> Option<&Elements> {
        self.arrays[slot].as_ref()
    }

    pub fn set_elements(&mut self, slot: FieldSlot, elements: Option<Elements>) {
        self.arrays[slot] = elements;
    }
}

impl<T> Default for SlotTable<T> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<T> FromIterator<T> for SlotTable<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let latest = Vec::from_iter(values);
        Self {
            arrays: vec![None; latest.len()],
            latest,
        }
    }
}

impl<T> Index<FieldSlot> for SlotTable<T> {
    type Output = T;

    fn index(&self, slot: FieldSlot) -> &T {
        &self.latest[slot]
    }
}

impl<T> IndexMut<FieldSlot> for SlotTable<T> {
    fn index_mut(&mut self, slot: FieldSlot) -> &mut T {
        &mut self.latest[slot]
    }
}
