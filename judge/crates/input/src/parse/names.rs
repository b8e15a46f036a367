//! The names declared so far, and where each may be used.

use crate::expr::Expr;
use crate::interval::Interval;
use crate::syntax::{Array, Bounds, Field, Kind};
use crate::table::{Slot, Table};

const MAX_FIELDS: usize = 256;

#[derive(Clone, Default)]
pub struct Names {
    pub fields: Vec<Field>,
    /// By slot: a copy of `Field::range`, in the form that interval arithmetic takes.
    pub ranges: Table<Interval>,
    pub grids: Vec<Slot>,
    /// The single values of ended repeats that had a round for certain.
    pub ended: Vec<Slot>,
    homes: Vec<Home>,
    /// The blocks that are open, outermost first.
    open_blocks: Vec<usize>,
    blocks_seen: usize,
}

#[derive(Clone)]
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
    /// Its range if nothing lies within its bounds: under limits, it may be in a loop that has no rounds.
    pub otherwise: Option<Interval>,
}

impl Names {
    pub fn depth(&self) -> usize {
        self.open_blocks.len()
    }

    pub fn open_block(&mut self) {
        self.open_blocks.push(self.blocks_seen);
        self.blocks_seen += 1;
    }

    /// Opens the block again in which `slot` was declared.
    pub fn reopen_block_of(&mut self, slot: Slot) {
        self.open_blocks.clone_from(&self.homes[slot].blocks);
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
            otherwise,
        } = declaration;
        let slot = self.fields.len();
        if slot == MAX_FIELDS {
            return Err(format!(
                "a format may declare {MAX_FIELDS} values; use an array or a `repeat`"
            ));
        }
        let is_literal = name.is_empty() || name.starts_with('"');
        if !is_literal && self.visible(&name).is_some() {
            return Err(format!("`{name}` is already declared; choose another name"));
        }
        let range = bounds.widest(&self.ranges).and_then(|range| match kind {
            Kind::Text(_) | Kind::Digits(_) | Kind::Rounds => range.at_least(0),
            _ => Some(range),
        });
        const ORDER: &str = "the lower bound comes first";
        let range = range.or(otherwise).ok_or_else(|| {
            let name = if name.is_empty() { "until" } else { &name };
            let span = format!("{}..{}", bounds.low.text, bounds.high.text);
            format!("nothing lies in {span}, so no input can have `{name}`; {ORDER}")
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
            is_indexed: false,
            is_key: false,
            is_glued: false,
            quotas: Vec::new(),
            trend: None,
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
    pub fn last_value(&self, name: &str) -> Option<Slot> {
        let is_near = |slot: &Slot| {
            self.homes[*slot]
                .blocks
                .split_last()
                .is_some_and(|(_, outer)| self.open_blocks.starts_with(outer))
        };
        self.called(name)
            .filter(|slot| self.ended.contains(slot) && self.fields[*slot].kind.is_integer())
            .filter(is_near)
            .last()
    }

    /// Resolves the name in `name[position]`.
    pub fn array(&self, name: &str) -> Result<Slot, String> {
        let slot = self.visible(name).ok_or_else(|| format!("no array `{name}` is declared before this; for an array's own previous element, use `prev({name},0)`"))?;
        let field = &self.fields[slot];
        if field.array.is_none() || self.grids.contains(&slot) || !field.kind.is_integer() {
            return Err(format!("`{name}` is not an array of integers"));
        }
        Ok(slot)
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
