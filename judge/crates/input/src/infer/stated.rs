//! What a statement says about the columns of one structure, in the words of a format. `fit` fills
//! it in, and `write` guesses only what it leaves open.

use std::collections::BTreeMap;

use super::facts::VertexNumbering;
use super::structure::Column;

/// The name under which the rounds of a `repeat ... until` are bounded.
pub const ROUNDS: &str = "rounds";

/// A column, with the tag of its branch if its line is tagged.
pub type PlaceId = (Column, Option<String>);

#[derive(Clone, Default)]
pub struct Stated {
    pub names: BTreeMap<PlaceId, String>,
    /// By name.
    pub fields: BTreeMap<String, StatedField>,
    /// By the first column of a repeat's body.
    pub rows: BTreeMap<Column, StatedRows>,
    /// Each term, with the limit of its total.
    pub sums: Vec<(String, StatedBound)>,
    /// The tags of the queries that every input has.
    pub needed_tags: Vec<String>,
    /// The tags of the queries that the format leaves out.
    pub unused_tags: Vec<String>,
    /// Every limit was understood, so a rule that the statement lacks probably holds by chance.
    pub is_whole: bool,
    /// The rules that no word of the statement hints at, which therefore hold only by chance.
    pub unmentioned: Vec<&'static str>,
}

#[derive(Clone, PartialEq)]
pub enum StatedBound {
    Constant(i128),
    Expression(String),
}

#[derive(Clone, Default)]
pub struct StatedField {
    /// The bounds of a number, or of a string's length.
    pub low: Option<StatedBound>,
    pub high: Option<StatedBound>,
    /// The most digits of a number that is too long for a format's integers.
    pub digits: Option<i128>,
    /// The least and the greatest number of digits after the point.
    pub places: Option<(i128, i128)>,
    pub letters: Option<Vec<u8>>,
    pub words: Option<Vec<String>>,
    /// Options such as `distinct`, and quotas.
    pub options: Vec<String>,
    pub conditions: Vec<String>,
    /// The first value of the index `i`, if a bound of this array uses it.
    pub first_index: Option<i128>,
}

impl StatedField {
    /// Whether a bound or a condition depends on another field.
    pub fn names_others(&self) -> bool {
        let is_relative = |bound| matches!(bound, &Some(StatedBound::Expression(_)));
        is_relative(&self.low) || is_relative(&self.high) || !self.conditions.is_empty()
    }
}

#[derive(Clone, Default)]
pub struct StatedRows {
    /// The names of each `distinct(x,y)`.
    pub keys: Vec<Vec<String>>,
    pub first_index: Option<i128>,
    pub edges: StatedEdges,
    pub graph_options: Vec<&'static str>,
    /// The options of a `polygon`, if the rows are one.
    pub polygon: Option<&'static str>,
}

/// Whether the first two values of a row are an edge.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum StatedEdges {
    /// The statement does not bound them, so the samples decide.
    #[default]
    Unknown,
    No,
    Yes(VertexNumbering),
}
