//! A parsed format: plain data that the validator, the generator and the shrinker all walk.
//!
//! Every field has one integer as its value, between its two bounds: a decimal's is scaled to its
//! last place, a string's is its length, and a word's is its position in the list.

use std::ops::Range;

use super::expr::{CEILING, Expr, multiply};
use super::interval::Interval;
use super::table::{Slot, Table};

pub const MAX_SUMS: usize = 7;
pub const MAX_VERTICES: i128 = 1_000_000_000;

#[derive(Debug, Clone)]
pub enum Node {
    Field(Slot),
    EndLine,
    Where(Condition),
    Repeat(Repeat),
    Either(Vec<Branch>),
    Graph(Graph),
}

/// An expression with its spelling, which messages quote.
#[derive(Debug, Clone)]
pub struct Formula {
    pub expr: Expr,
    pub text: String,
}

impl Formula {
    pub fn constant(value: i128) -> Formula {
        Formula {
            expr: Expr::Constant(value),
            text: value.to_string(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Bounds {
    pub low: Formula,
    pub high: Formula,
}

impl Bounds {
    pub fn exactly(value: Formula) -> Bounds {
        Bounds {
            low: value.clone(),
            high: value,
        }
    }

    /// `None` if no value fits.
    pub fn given(&self, values: &Table<i128>) -> Option<Interval> {
        Interval::new(self.low.expr.value(values)?, self.high.expr.value(values)?)
    }

    /// All that may fit while earlier names are only known to lie in `ranges`.
    pub fn widest(&self, ranges: &Table<Interval>) -> Option<Interval> {
        let low = Interval::of(&self.low.expr, ranges)?.low;
        Interval::new(low, Interval::of(&self.high.expr, ranges)?.high)
    }
}

#[derive(Debug, Clone)]
pub struct Field {
    pub slot: Slot,
    pub name: String,
    pub kind: Kind,
    pub bounds: Bounds,
    /// Holds its value in every valid input.
    pub range: Interval,
    pub array: Option<Array>,
    /// The sums that grow with each of its values.
    pub sums: Vec<usize>,
    /// Some later expression uses it.
    pub is_mentioned: bool,
    /// It decides a count or a length.
    pub is_size: bool,
    /// Some expression uses one of its elements.
    pub is_indexed: bool,
    /// A `distinct(...)` names it.
    pub is_key: bool,
    /// It is part of a token, and the next part follows without a space.
    pub is_glued: bool,
    /// The quotas that count its values.
    pub quotas: Vec<usize>,
    /// The slot of the previous value that it rises or falls from, round after round.
    pub trend: Option<(Slot, Order)>,
}

impl Field {
    /// Whether its value is how many there are of something.
    pub fn has_extent(&self) -> bool {
        self.is_size || matches!(self.kind, Kind::Text(_))
    }

    pub fn is_distinct(&self) -> bool {
        self.array.as_ref().is_some_and(|array| array.distinct)
    }
}

#[derive(Debug, Clone)]
pub enum Kind {
    Integer,
    /// An integer with leading zeros, up to this width.
    Digits(usize),
    Decimal(Places),
    Text(Alphabet),
    Word(Vec<String>),
    /// The `i` of `i=1..n` or a previous value, which the input does not spell out.
    Index,
    /// The count of a repeat that goes on `until` something, which it does not spell out either.
    Rounds,
}

impl Kind {
    pub fn is_integer(&self) -> bool {
        matches!(self, Kind::Integer | Kind::Digits(_))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Places {
    pub min: u32,
    pub max: u32,
}

#[derive(Debug, Clone)]
pub struct Alphabet {
    /// In the order written: the first is the simplest.
    pub letters: Vec<u8>,
    pub text: String,
    members: u128,
}

impl Alphabet {
    /// `written` must be ASCII.
    pub fn new(written: &[u8], text: String) -> Alphabet {
        let mut alphabet = Alphabet {
            letters: Vec::new(),
            text,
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

    pub fn contains(&self, byte: u8) -> bool {
        byte.is_ascii() && (self.members >> byte) & 1 == 1
    }
}

#[derive(Debug, Clone)]
pub struct Array {
    pub extent: Extent,
    pub distinct: bool,
    pub order: Option<Order>,
    /// Each element has a line of its own.
    pub vertical: bool,
    /// The `where`s that each element meets.
    pub conditions: Vec<Node>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Ascending,
    Descending,
}

impl Order {
    pub fn sort<T: Ord>(self, items: &mut [T]) {
        items.sort_unstable();
        if self == Order::Descending {
            items.reverse();
        }
    }
}

/// How many elements an array has, or how many rounds a repeat.
#[derive(Debug, Clone)]
pub struct Extent {
    pub count: Formula,
    pub index: Option<Slot>,
    pub carried: Vec<Carry>,
    /// The quotas that count over all its rounds.
    pub quotas: Vec<usize>,
}

/// In each round `slot` holds what `source` was in the one before, or else `first`.
#[derive(Debug, Clone)]
pub struct Carry {
    pub slot: Slot,
    pub source: Slot,
    pub first: Expr,
}

impl Extent {
    pub fn of(count: Formula, index: Option<Slot>) -> Extent {
        Extent {
            count,
            index,
            carried: Vec::new(),
            quotas: Vec::new(),
        }
    }

    /// Comes before the first round.
    pub fn begin(&self, values: &mut Table<i128>) -> Option<()> {
        for carry in &self.carried {
            values[carry.slot] = carry.first.value(values)?;
        }
        Some(())
    }

    /// Comes after each round.
    pub fn carry<T: Copy>(&self, values: &mut Table<T>) {
        for carry in &self.carried {
            values[carry.slot] = values[carry.source];
        }
    }

    /// The value of the index in the first round; without an index, rounds count from 1.
    pub fn first(&self, fields: &[Field], values: &Table<i128>) -> Option<i128> {
        match self.index {
            Some(slot) => fields[slot].bounds.low.expr.value(values),
            None => Some(1),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Repeat {
    pub extent: Extent,
    /// No two rounds are alike. The body is then a single line.
    pub distinct: bool,
    /// Lists of values that no two rounds have alike.
    pub keys: Vec<Vec<Slot>>,
    pub until: Option<Until>,
    pub body: Vec<Node>,
}

/// What ends a repeat that has no count.
#[derive(Debug, Clone)]
pub struct Until {
    pub rounds: Slot,
    /// The next line, or the next word within a line. Empty for the end.
    pub sentinel: String,
    pub is_inline: bool,
}

impl Until {
    /// Whether a round with this text would be taken for the end.
    pub fn would_end_at(&self, round: &[u8]) -> bool {
        let (round, separator) = if self.is_inline {
            (round.trim_ascii_start(), b' ')
        } else {
            (round, b'\n')
        };
        round.split(|&byte| byte == separator).next() == Some(self.sentinel.as_bytes())
    }
}

#[derive(Debug, Clone)]
pub struct Branch {
    /// The words that may open it, which open no other branch.
    pub openers: Vec<String>,
    pub body: Vec<Node>,
}

impl Branch {
    pub fn opener(&self) -> Option<Slot> {
        match self.body.first() {
            Some(Node::Field(slot)) => Some(*slot),
            _ => None,
        }
    }
}

/// Vertices count from 0 here, whatever the input calls them.
pub type Edge = (u32, u32);

/// A tree is a connected graph of `n-1` edges.
#[derive(Debug, Clone)]
pub struct Graph {
    pub vertices: Formula,
    pub edges: Formula,
    pub rules: GraphRules,
    /// What follows the two vertices of an edge, up to and including the end of the line.
    pub tail: Vec<Node>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct GraphRules {
    pub simple: bool,
    pub loopless: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub ordered: bool,
    pub zero_based: bool,
}

impl GraphRules {
    pub fn first_vertex(self) -> i128 {
        i128::from(!self.zero_based)
    }

    pub fn allows_loops(self) -> bool {
        !(self.simple || self.loopless || self.acyclic || self.ordered)
    }

    /// Whether `u v` and `v u` are different edges that may both appear.
    pub fn allows_both_ways(self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    pub fn most_edges(self, vertices: i128) -> i128 {
        if vertices < 2 - i128::from(self.allows_loops()) {
            0
        } else if !self.simple {
            CEILING
        } else {
            multiply(vertices, vertices - 1) / if self.allows_both_ways() { 1 } else { 2 }
        }
    }
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub left: Expr,
    pub comparison: Comparison,
    pub right: Expr,
    pub text: String,
}

/// `>` and `>=` are stored with their sides swapped.
#[derive(Debug, Clone, Copy)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Different,
}

impl Condition {
    pub fn holds(&self, values: &Table<i128>) -> bool {
        let side = |expr: &Expr| expr.value(values).map(Interval::point);
        self.compare(side(&self.left), side(&self.right))
    }

    pub fn may_hold(&self, ranges: &Table<Interval>) -> bool {
        self.compare(
            Interval::of(&self.left, ranges),
            Interval::of(&self.right, ranges),
        )
    }

    fn compare(&self, left: Option<Interval>, right: Option<Interval>) -> bool {
        left.zip(right)
            .is_some_and(|(left, right)| match self.comparison {
                Comparison::Less => left.low < right.high,
                Comparison::AtMost => left.low <= right.high,
                Comparison::Equal => left.low <= right.high && right.low <= left.high,
                Comparison::Different => !left.is_point() || left != right,
            })
    }
}

#[derive(Debug, Clone)]
pub struct Sum {
    pub term: Formula,
    pub limit: Formula,
}

/// How often some values of a field occur, in a string or in all rounds of an extent.
#[derive(Debug, Clone)]
pub struct Quota {
    pub slot: Slot,
    /// For a string, the rank of a letter in its alphabet.
    pub counted: Interval,
    pub rule: QuotaRule,
    pub count: Formula,
    pub is_per_string: bool,
    pub text: String,
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy)]
pub enum QuotaRule {
    Exactly,
    AtLeast,
    AtMost,
}

impl Quota {
    pub fn allowed(&self, count: i128) -> Interval {
        match self.rule {
            QuotaRule::Exactly => Interval::point(count),
            QuotaRule::AtLeast => Interval::between(count, CEILING),
            QuotaRule::AtMost => Interval::between(count.min(0), count),
        }
    }
}
