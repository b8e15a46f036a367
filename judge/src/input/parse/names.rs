//! The names declared so far, and where each may be used.

use crate::input::expr::{Expr, Slot};
use crate::input::interval::Interval;
use crate::input::syntax::{Array, Bounds, Field, Kind};

const MAX_FIELDS: usize = 256;

#[derive(Default)]
pub struct Names {
    pub fields: Vec<Field>,
    /// By slot: a copy of `Field::range`, in the form that interval arithmetic takes.
    pub ranges: Vec<Interval>,
    homes: Vec<Home>,
    /// The blocks that are open, outermost first.
    open_blocks: Vec<usize>,
    blocks_seen: usize,
}

struct Home {
    blocks: Vec<usize>,
    /// An array or a grid: it has no single value.
    is_plural: bool,
}

pub struct Declaration {
    pub name: String,
    pub kind: Kind,
    pub bounds: Bounds,
    pub array: Option<Array>,
    pub is_plural: bool,
}

impl Names {
    pub fn depth(&self) -> usize {
        self.open_blocks.len()
    }

    pub fn open_block(&mut self) {
        self.open_blocks.push(self.blocks_seen);
        self.blocks_seen += 1;
    }

    pub fn close_block(&mut self) {
        self.open_blocks.pop();
    }

    pub fn declare(&mut self, declaration: Declaration) -> Result<Slot, String> {
        let Declaration {
            name,
            kind,
            bounds,
            array,
            is_plural,
        } = declaration;
        let slot = self.fields.len();
        if slot == MAX_FIELDS {
            return Err(format!(
                "a format may declare {MAX_FIELDS} values; use an array or a `repeat`"
            ));
        }
        let is_literal = name.starts_with('"');
        if !is_literal && self.visible(&name).is_some() {
            return Err(format!("`{name}` is already declared; choose another name"));
        }
        let range = bounds.widest(&self.ranges).and_then(|range| match kind {
            Kind::Text(_) => range.at_least(0),
            _ => Some(range),
        });
        let range = range.ok_or_else(|| {
            format!(
                "nothing lies in {}..{}, so no input can have `{name}`; the lower bound comes first",
                bounds.low.text, bounds.high.text
            )
        })?;
        self.ranges.push(range);
        self.homes.push(Home {
            blocks: self.open_blocks.clone(),
            is_plural,
        });
        self.fields.push(Field {
            slot,
            name,
            kind,
            bounds,
            range,
            array,
            sums: Vec::new(),
            is_mentioned: false,
            is_size: false,
        });
        Ok(slot)
    }

    pub fn mark_sizes(&mut self, count: &Expr) {
        for slot in count.names() {
            self.fields[slot].is_size = true;
        }
    }

    pub fn is_plural(&self, slot: Slot) -> bool {
        self.homes[slot].is_plural
    }

    /// Whether `earlier` has its value whenever `later` is read.
    pub fn is_known_at(&self, earlier: Slot, later: Slot) -> bool {
        earlier <= later
            && self.homes[later]
                .blocks
                .starts_with(&self.homes[earlier].blocks)
    }

    pub fn visible(&self, name: &str) -> Option<Slot> {
        self.called(name)
            .find(|&slot| self.open_blocks.starts_with(&self.homes[slot].blocks))
    }

    /// Resolves a name in a bound, a count or a condition.
    pub fn single_value(&self, name: &str) -> Result<Slot, String> {
        match self.visible(name) {
            Some(slot) if self.is_plural(slot) => Err(format!(
                "`{name}` has many values; only `sum {name} <= ...` can use it"
            )),
            Some(slot) => Ok(slot),
            None if self.called(name).next().is_some() => Err(format!(
                "`{name}` belongs to a block that has ended; declare it before that block"
            )),
            None => Err(unknown(name)),
        }
    }

    /// Resolves a name in what a `sum` adds up, which may look into blocks.
    pub fn summed(&self, name: &str) -> Result<Slot, String> {
        match self.called(name).collect::<Vec<_>>()[..] {
            [] => Err(unknown(name)),
            [slot] => Ok(slot),
            _ => Err(format!(
                "several values are called `{name}`; rename all but one"
            )),
        }
    }

    fn called(&self, name: &str) -> impl Iterator<Item = Slot> {
        self.fields
            .iter()
            .filter(move |field| field.name == name)
            .map(|field| field.slot)
    }
}

fn unknown(name: &str) -> String {
    format!("unknown name `{name}`; declare it earlier, as in `{name}:1..100`")
}
