//! The changes that can be made to an input. An edit names only its target, and `rewrite` repairs
//! what depends on that.
//!
//! An *occurrence* is a position among all the values of one field, in the order of the input.
//!
//! A *slot* is a field's position in `Format::fields`. A *size* is a value that counts items, such
//! as the `n` of `a[n]`.

use std::ops::Range;

use crate::expr::FieldSlot;
use crate::syntax::Field;

#[derive(Clone)]
pub enum InputEdit {
    /// Changes nothing, so that only the repairs are made.
    Repair,
    /// Raises one size to `value`. The items that it counts are copied, from position `start` on.
    Grow {
        slot: FieldSlot,
        occurrence: usize,
        start: usize,
        value: i128,
    },
    /// Brings all of a field's values within this distance of zero.
    Cap { slot: FieldSlot, limit: i128 },
    /// Lowers one size, so that every sequence that it counts loses the same stretch.
    Cut(Cut),
    /// Gives a run of one field's occurrences the allowed value nearest to `value`.
    Set {
        slot: FieldSlot,
        run: Range<usize>,
        value: i128,
    },
    /// Changes a number wherever it occurs, for failures that need two values to be equal.
    Replace { old: i128, new: i128 },
    /// Halves every number, for failures that depend on how values compare.
    Halve,
    /// Turns a run of one field's characters into the letter of this rank in its alphabet.
    Overwrite {
        slot: FieldSlot,
        run: Range<usize>,
        rank: usize,
    },
}

/// Removes `length` items from position `start` on, counting from 0.
#[derive(Clone, Copy)]
pub struct Cut {
    pub slot: FieldSlot,
    /// Which of the field's values to lower.
    pub occurrence: usize,
    pub start: usize,
    pub length: usize,
    pub references: References,
}

/// What a cut does to values that refer to items by number, such as queries and edges.
#[derive(Clone, Copy, PartialEq)]
pub enum References {
    /// They keep their numbers, as far as their bounds allow.
    Kept,
    /// They follow their items to the new positions.
    Renumbered,
}

impl InputEdit {
    pub fn set_one(slot: FieldSlot, occurrence: usize, value: i128) -> InputEdit {
        let run = occurrence..occurrence + 1;
        InputEdit::Set { slot, run, value }
    }

    /// What the edit makes of one occurrence of `field`, before that is brought within bounds.
    pub fn apply(&self, field: &Field, occurrence: usize, value: i128) -> i128 {
        match self {
            InputEdit::Cut(cut) if (cut.slot, cut.occurrence) == (field.slot, occurrence) => {
                value - cut.length as i128
            }
            InputEdit::Set { slot, run, value }
                if *slot == field.slot && run.contains(&occurrence) =>
            {
                *value
            }
            InputEdit::Replace { old, new } if value == *old && field.is_plain_number() => *new,
            InputEdit::Halve if field.is_plain_number() => value / 2,
            InputEdit::Grow {
                slot,
                occurrence: grown,
                value,
                ..
            } if (*slot, *grown) == (field.slot, occurrence) => *value,
            InputEdit::Cap { slot, limit } if *slot == field.slot => value.clamp(-limit, *limit),
            _ => value,
        }
    }

    /// A function that says how often each of `old` items comes in the rewritten sequence of `new`
    /// items. Growing 3 items to 7 from position 1 gives 2, 3 and 2 copies. `None` if the edit
    /// cannot give that length. `offset` is as for `dropped`.
    pub fn copies(
        &self,
        old: usize,
        new: usize,
        offset: usize,
    ) -> Option<impl Fn(usize) -> usize + use<>> {
        const MAX_ITEMS: usize = 2_000_000;
        let (dropped, added, start) = match self {
            InputEdit::Grow { start, .. } if (1..new).contains(&old) && new <= MAX_ITEMS => {
                (0..0, new - old, start % old)
            }
            _ => (self.dropped(old, new, offset)?, 0, 0),
        };
        Some(move |item| {
            if dropped.contains(&item) {
                return 0;
            }
            // The added copies go round the items in turn, starting at `start`.
            let turn = (item + old - start) % old;
            1 + (added + old - 1 - turn) / old
        })
    }

    /// The positions that a sequence of `old` items loses to have `new`, or `None` if it would
    /// grow. A sequence such as `p[i=2..n]` starts `offset` places into the positions of a cut.
    pub fn dropped(&self, old: usize, new: usize, offset: usize) -> Option<Range<usize>> {
        let start = match self {
            InputEdit::Cut(cut) => cut.start.saturating_sub(offset).min(new),
            _ => new,
        };
        Some(start..start + old.checked_sub(new)?)
    }
}

impl Cut {
    /// A cut after which references follow their items.
    pub fn new(slot: FieldSlot, occurrence: usize, start: usize, length: usize) -> Cut {
        Cut {
            slot,
            occurrence,
            start,
            length,
            references: References::Renumbered,
        }
    }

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
