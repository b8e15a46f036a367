//! The changes that are tried on an input. Each names only its target: `replay` mends what depends on it.

use std::ops::Range;

use crate::syntax::{Field, Kind};
use crate::table::Slot;

#[derive(Clone)]
pub enum Edit {
    /// Changes nothing, so that only the mending is done.
    Mend,
    /// Raises one size. What it counts is repeated, from position `start` on.
    Grow {
        slot: Slot,
        occurrence: usize,
        start: usize,
        value: i128,
    },
    /// Brings all of a field's values within this distance of zero.
    Cap { slot: Slot, limit: i128 },
    /// Lowers one size, so that all it counts loses the same stretch.
    Cut(Cut),
    /// Gives a run of one field's values the allowed value nearest to `value`.
    Set {
        slot: Slot,
        run: Range<usize>,
        value: i128,
    },
    /// Changes a number wherever it occurs, for failures that need two values to be equal.
    Replace { old: i128, new: i128 },
    /// Halves every number, for failures that depend on how values compare.
    Halve,
    /// Turns a run of one field's characters into the letter of this rank in its alphabet.
    Overwrite {
        slot: Slot,
        run: Range<usize>,
        rank: usize,
    },
}

#[derive(Clone, Copy)]
pub struct Cut {
    pub slot: Slot,
    /// Which of the field's values to lower.
    pub occurrence: usize,
    pub start: usize,
    pub length: usize,
    /// Whether what points into or past the stretch, such as a query or an edge, moves with it.
    pub renumbers: bool,
}

/// A number that is data rather than a size.
pub fn is_plain_number(field: &Field) -> bool {
    !field.is_size
        && matches!(
            field.kind,
            Kind::Integer | Kind::Digits(_) | Kind::Decimal(_)
        )
}

impl Edit {
    /// What becomes of the value number `occurrence` of `field`.
    pub fn apply(&self, field: &Field, occurrence: usize, value: i128) -> i128 {
        match self {
            Edit::Cut(cut) if (cut.slot, cut.occurrence) == (field.slot, occurrence) => {
                value - cut.length as i128
            }
            Edit::Set { slot, run, value } if *slot == field.slot && run.contains(&occurrence) => {
                *value
            }
            Edit::Replace { old, new } if value == *old && is_plain_number(field) => *new,
            Edit::Halve if is_plain_number(field) => value / 2,
            Edit::Grow {
                slot,
                occurrence: grown,
                value,
                ..
            } if (*slot, *grown) == (field.slot, occurrence) => *value,
            Edit::Cap { slot, limit } if *slot == field.slot => value.clamp(-limit, *limit),
            _ => value,
        }
    }

    /// How often each of `old` items comes in a sequence of `new`, if the edit can make that.
    pub fn copies(
        &self,
        old: usize,
        new: usize,
        offset: usize,
    ) -> Option<impl Fn(usize) -> usize + use<>> {
        const MAX_ITEMS: usize = 2_000_000;
        let (dropped, added, start) = match self {
            Edit::Grow { start, .. } if (1..new).contains(&old) && new <= MAX_ITEMS => {
                (0..0, new - old, start % old)
            }
            _ => (self.dropped(old, new, offset)?, 0, 0),
        };
        Some(move |item| {
            usize::from(!dropped.contains(&item))
                + (added + old - 1 - (item + old - start) % old) / old
        })
    }

    /// The positions that a sequence of `old` items loses to have `new`, if it does not grow.
    /// A cut's positions count from 1, so a sequence whose index starts later is `offset` into them.
    pub fn dropped(&self, old: usize, new: usize, offset: usize) -> Option<Range<usize>> {
        let start = match self {
            Edit::Cut(cut) => cut.start.saturating_sub(offset).min(new),
            _ => new,
        };
        Some(start..start + old.checked_sub(new)?)
    }
}

impl Cut {
    /// Where a reference to an item points after the cut. `first` is the number of the first item.
    pub fn renumber(self, reference: i128, first: i128) -> i128 {
        let start = self.start as i128 + first;
        if reference < start {
            reference
        } else {
            (reference - self.length as i128).max(start - 1)
        }
    }
}
