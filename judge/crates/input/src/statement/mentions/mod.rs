//! Lists the values that the description of the input names, in its order. `collect` takes
//! them from one sentence at a time, and `revise` corrects the list by what other sentences say.

mod collect;
mod revise;

use std::collections::BTreeMap;

use super::sentence::Sentence;
use super::term::Variable;
use super::variables::Series;

/// This is more values than a format can declare.
const MAX_MENTIONS: usize = 80;

/// Which sentence a piece is in, and where in that sentence.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Position {
    pub sentence: usize,
    pub piece: usize,
}

/// One value or series of the input, as the statement introduces it.
#[derive(Clone, Debug)]
pub struct Mention {
    pub variable: Variable,
    pub at: Position,
    /// Mentions with the same number were listed together, and so share a line of the input.
    pub list: usize,
    /// Mentions with the same number are counted by the same "n lines".
    pub block: usize,
    /// The names of the variables that say how many there are.
    pub counts: Vec<String>,
    /// Those of the `counts` that are said to count lines, and to count the values on one.
    pub line_counts: Vec<String>,
    pub value_counts: Vec<String>,
    /// What is added to some of the `counts`, as -1 is in "n-1 lines".
    pub offsets: Vec<(String, i64)>,
    /// A line has just one, as it has of each of "two integers x and y".
    pub is_single: bool,
    /// The subscript of the first value of a series.
    pub first: Option<i128>,
    /// It follows "integers" or the like, or is in a layout. Any other may be no part of the input.
    pub is_declared: bool,
    pub is_string: bool,
    /// It is introduced as the length of a string, which the input need not give.
    pub is_length: bool,
    /// It is named within the description of another value, as in "the length of the string s".
    is_aside: bool,
}

impl Mention {
    /// Whether it stands for many values, as `a_i` and "n integers" do.
    pub fn is_series(&self) -> bool {
        self.variable.is_indexed || (self.variable.stem.is_empty() && !self.counts.is_empty())
    }
}

pub fn mentions(sentences: &[Sentence], series: &BTreeMap<String, Series>) -> Vec<Mention> {
    let mut mentions = collect::in_order(sentences);
    mentions.truncate(MAX_MENTIONS);
    revise::drop_remarks(&mut mentions);
    revise::adopt_later_names(&mut mentions, sentences);
    revise::spell_out_placeholders(&mut mentions, sentences);
    revise::name_the_unnamed(&mut mentions, sentences);
    revise::mark_strings(&mut mentions, sentences);
    revise::describe_series(&mut mentions, sentences, series);
    revise::repeat_same_format(&mut mentions, sentences);
    mentions
}
