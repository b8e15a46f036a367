//! The input format language, which `docs/reference/input-format.md` describes. One declaration
//! of a problem's input gives its validator, its generator, its shrinker and its constraints.
//!
//! ```text
//! n:1..100
//! a[n]:-9..9 sorted
//! ```
//!
//! Start with `syntax`, the tree that this text becomes, and `api`, which lists what can be done
//! with a [`Format`]. Nothing here touches the disk.
//!
//! | Module       | Job                                                               |
//! |--------------|-------------------------------------------------------------------|
//! | `parse`      | Turns text into the tree, and applies a subtask's limits          |
//! | `validate`   | Walks the tree to read and check an input                         |
//! | `generate`   | Walks the tree to write a random input                            |
//! | `rewrite`    | Walks the tree to write an input again, with one edit             |
//! | `describe`   | Walks the tree to write the constraints for a statement           |
//! | `standalone` | Walks the tree to write a validator in Python                     |
//! | `shrink`     | Chooses edits that make a failing input simpler                   |
//! | `vary`       | Chooses random edits                                              |
//! | `statement`  | Reads the limits and promises in a problem's statement            |
//! | `infer`      | Guesses a format from sample inputs, and fits a statement to it   |
//! | `expr`       | Evaluates integer expressions, on values or on intervals          |
//! | `random`     | Draws random numbers, the same on every machine                   |
//! | `support`    | Holds the data structures that several walkers use                |
//!
//! # Words
//!
//! | Word         | Meaning                                                           |
//! |--------------|-------------------------------------------------------------------|
//! | Field, slot  | One declared value or array; its position in `Format::fields`     |
//! | Hidden field | A field whose value the input does not contain                    |
//! | Occurrence   | A position among all the values that an input has for one field   |
//! | Size         | A field that a count or a length depends on, as `n` in `a[n]`     |
//! | Round        | One pass through a repeat, or one element of an array             |
//! | Carry        | One use of `prev`, which passes a value on to the next round      |
//! | Quota        | A rule on how often a value occurs, such as `exactly 1 "S"`       |
//! | Sentinel     | The text that ends a `repeat ... until`                           |
//!
//! # Adding a kind of input
//!
//! - A hard family is a row in `generate/shape/family.rs`. Any other way to fill existing formats is
//!   a [`Shape`] in `generate/shape/`. A shape of tree is a `TreeShape` in `generate/graph.rs`.
//! - A kind of value is a `FieldKind` in `syntax/field.rs`, whose comment lists the other places.
//! - A rule for graphs is a flag of `GraphRules` in `syntax/graph.rs`, whose comment does the same.
//! - A statement is a `Node`. Every walker's `block` matches on all nodes, so the compiler finds
//!   them. One that only adds a rule to lines of fields can be a `Repeat`, as `polygon` is.
//! - A subtask's limit is read in `parse/narrow/`. Limits from any other source can be given to
//!   [`Format::within`] in the same form.

mod api;
mod describe;
mod expr;
mod generate;
mod infer;
mod parse;
mod random;
mod rewrite;
mod shrink;
mod standalone;
mod statement;
mod support;
mod syntax;
#[cfg(test)]
mod tests;
mod validate;
mod vary;

pub use describe::{number_in_groups, number_in_tex};
pub use expr::{brief, round_numbers};
pub use generate::{Dimension, Family, GENERATOR_VERSION, Pattern, Shape};
pub use generate::{MIX_OPENING, generate_case};
pub use infer::{
    Assumption, Guess, NOT_UNDERSTOOD, Reach, SEVERAL_OUTPUTS, STILL_A_GUESS, SamplePattern,
    Sufficient, Unread, infer, is_printable_ascii, tidied,
};
pub use parse::{constant_value, with_line_breaks};
pub use random::Rng;
pub use shrink::{Effort, Tester};
pub use standalone::standalone_validator;
pub use statement::Statement;
pub use syntax::Format;
pub use validate::{Coverage, Extent, FieldSpan, TestCases};
pub use vary::Dictionary;
