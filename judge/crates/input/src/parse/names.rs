//! The fields declared so far, and where the name of each may be used.
//!
//! A name is visible from its declaration to the end of its block. Each block gets a number, so a
//! place in the format is the list of the blocks around it, and a name is visible wherever that
//! list starts with the list of its declaration.
//!
//! A field's *slot* is its position in the order of declaration.

use crate::expr::{Expr, FieldSlot, Interval, SlotTable};
use crate::syntax::{Array, Field, FieldBounds, FieldKind};

const MAX_FIELDS: usize = 256;

#[derive(Clone, Default)]
pub struct SymbolTable {
    pub fields: Vec<Field>,
    /// By slot: a copy of `Field::range`, in the form that interval arithmetic takes.
    pub ranges: SlotTable<Interval>,
    /// The single values of finished repeats that have at least one round, which `last` may use.
    pub ended: Vec<FieldSlot>,
    /// Indexed by slot.
    scopes: Vec<FieldScope>,
    /// The blocks that are open, outermost first.
    open_blocks: Vec<usize>,
    blocks_seen: usize,
}

#[derive(Clone)]
struct FieldScope {
    /// The blocks around the declaration, outermost first.
    blocks: Vec<usize>,
    dimensions: Dimensions,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dimensions {
    Single,
    Array,
    Grid,
}

pub struct Declaration {
    pub name: String,
    pub kind: FieldKind,
    pub bounds: FieldBounds,
    pub array: Option<Array>,
    pub dimensions: Dimensions,
}

impl Declaration {
    pub fn single(name: &str, kind: FieldKind, bounds: FieldBounds) -> Self {
        Declaration {
            name: name.to_owned(),
            kind,
            bounds,
            array: None,
            dimensions: Dimensions::Single,
        }
    }

    /// A word that must appear as it is. Its name is the word in quotes.
    pub fn fixed_word(word: &str) -> Self {
        let kind = FieldKind::Word(vec![word.to_owned()]);
        Self::single(&format!("\"{word}\""), kind, FieldBounds::constant(0, 0))
    }
}

impl SymbolTable {
    pub fn depth(&self) -> usize {
        self.open_blocks.len()
    }

    pub fn open_block(&mut self) {
        self.open_blocks.push(self.blocks_seen);
        self.blocks_seen += 1;
    }

    /// Goes back into the block in which `slot` was declared.
    pub fn reopen_block_of(&mut self, slot: FieldSlot) {
        self.open_blocks.clone_from(&self.scopes[slot].blocks);
    }

    pub fn close_block(&mut self) {
        self.open_blocks.pop();
    }

    /// Adds a field. If nothing lies within its bounds, it gets the `fallback` range or is refused.
    pub fn declare(
        &mut self,
        declaration: Declaration,
        fallback: Option<Interval>,
    ) -> Result<FieldSlot, String> {
        let Declaration {
            name,
            kind,
            bounds,
            array,
            dimensions,
        } = declaration;
        let slot = self.fields.len();
        if slot == MAX_FIELDS {
            return Err(format!(
                "a format may declare {MAX_FIELDS} values; use an array or a `repeat`"
            ));
        }
        // Hidden fields and fixed words cannot be referred to, so their names may recur.
        let may_recur = name.is_empty() || name.starts_with('"');
        if !may_recur && self.visible(&name).is_some() {
            return Err(format!("`{name}` is already declared; choose another name"));
        }
        let range = bounds.widest(&self.ranges).and_then(|range| match kind {
            FieldKind::Text(_) | FieldKind::Digits(_) | FieldKind::Rounds => range.at_least(0),
            _ => Some(range),
        });
        const ORDER: &str = "the lower bound comes first";
        let range = range.or(fallback).ok_or_else(|| {
            // The count of a `repeat ... until` is a field with no name.
            let name = if name.is_empty() { "until" } else { &name };
            format!("nothing lies in {bounds}, so no input can have `{name}`; {ORDER}")
        })?;
        self.ranges.push(range);
        self.scopes.push(FieldScope {
            blocks: self.open_blocks.clone(),
            dimensions,
        });
        self.fields.push(Field {
            slot,
            name,
            kind,
            bounds,
            range,
            array,
            sums: Vec::new(),
            is_referenced: false,
            is_size: false,
            is_indexed: false,
            is_key: false,
            joins_next: false,
            quotas: Vec::new(),
            trend: None,
        });
        Ok(slot)
    }

    /// Marks every field that a count or a length uses as a size.
    pub fn mark_sizes(&mut self, count: &Expr) {
        for slot in count.slots() {
            self.fields[slot].is_size = true;
        }
    }

    /// Whether the field is an array or a grid, and so has no single value.
    pub fn is_plural(&self, slot: FieldSlot) -> bool {
        self.scopes[slot].dimensions != Dimensions::Single
    }

    /// Whether `earlier` has its value whenever `later` is read.
    pub fn is_known_at(&self, earlier: FieldSlot, later: FieldSlot) -> bool {
        let blocks = |slot: FieldSlot| &self.scopes[slot].blocks;
        earlier <= later && blocks(later).starts_with(blocks(earlier))
    }

    fn visible(&self, name: &str) -> Option<FieldSlot> {
        self.called(name)
            .find(|&slot| self.open_blocks.starts_with(&self.scopes[slot].blocks))
    }

    /// Resolves a name in a bound, a count or a condition.
    pub fn single_value(&self, name: &str) -> Result<FieldSlot, String> {
        match self.visible(name) {
            Some(slot) if self.is_plural(slot) => Err(format!(
                "`{name}` has many values; use one, like `{name}[1]`, or `sum {name} <= ...`"
            )),
            Some(slot) => Ok(slot),
            None if self.called(name).next().is_some() => Err(format!(
                "`{name}` belongs to a block that has ended; declare it before that block"
            )),
            None => Err(unknown(name)),
        }
    }

    /// Resolves the name in `last(name)`.
    pub fn last_value(&self, name: &str) -> Option<FieldSlot> {
        let may_be_used = |slot: &FieldSlot| {
            let Some((_, around_repeat)) = self.scopes[*slot].blocks.split_last() else {
                return false;
            };
            self.ended.contains(slot)
                && self.fields[*slot].kind.is_integer()
                && self.open_blocks.starts_with(around_repeat)
        };
        self.called(name).filter(may_be_used).last()
    }

    /// Resolves the name in `name[position]`.
    pub fn array(&self, name: &str) -> Result<FieldSlot, String> {
        let Some(slot) = self.visible(name) else {
            return Err(format!(
                "no array `{name}` is declared before this; for an array's own previous element, \
                 use `prev({name},0)`"
            ));
        };
        let is_array = self.scopes[slot].dimensions == Dimensions::Array;
        if !is_array || !self.fields[slot].kind.is_integer() {
            return Err(format!("`{name}` is not an array of integers"));
        }
        Ok(slot)
    }

    /// Resolves a name in what a `sum` adds up, which may look into blocks.
    pub fn summed(&self, name: &str) -> Result<FieldSlot, String> {
        match self.called(name).collect::<Vec<_>>()[..] {
            [] => Err(unknown(name)),
            [slot] => Ok(slot),
            _ => Err(format!(
                "several values are called `{name}`; rename all but one"
            )),
        }
    }

    fn called(&self, name: &str) -> impl Iterator<Item = FieldSlot> {
        (0..self.fields.len()).filter(move |&slot| self.fields[slot].name == name)
    }
}

fn unknown(name: &str) -> String {
    format!("unknown name `{name}`; declare it earlier, as in `{name}:1..100`")
}
