//! The input format language. One declaration of a problem's input gives its validator, its
//! generator, its shrinker and the list of bounds that no case reaches.
//!
//! `parse` turns the text into the tree in `syntax`; `validate`, `generate` and `rewrite` each walk
//! that tree. `shrink` and `vary` choose what to rewrite, and `infer` guesses a format from inputs.
//! `docs/input-format.md` describes the language.

mod components;
mod coverage;
mod describe;
mod expr;
mod generate;
mod infer;
mod interval;
mod parse;
mod pick;
mod record;
mod rewrite;
mod rng;
mod seen;
mod shrink;
mod slider;
mod split;
mod standalone;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod tex;
mod validate;
mod vary;
mod writer;

use std::io::BufRead;

pub use coverage::Coverage;
pub use expr::round_numbers;
pub use generate::{Shape, Unsatisfiable};
pub use infer::{Doubt, Guess, infer, is_plain, tidied};
use judge_base::model::{Constants, Limit};
pub use parse::{FormatError, LimitError, constant_value};
pub use rng::Rng;
pub use shrink::{Effort, Tester};
pub use split::TestCases;
pub use standalone::standalone_validator;
pub use tex::number_in_tex;
pub use validate::Invalid;
pub use vary::Dictionary;

/// Raised whenever some format, seed and shape come to give other bytes than they did.
pub const GENERATOR_VERSION: u32 = 1;

/// A parsed input format.
#[derive(Debug, Clone)]
pub struct Format {
    nodes: Vec<syntax::Node>,
    /// Indexed by slot, which is the order of declaration.
    fields: Vec<syntax::Field>,
    sums: Vec<syntax::Sum>,
    quotas: Vec<syntax::Quota>,
    /// The fields of the branches that limits have ruled out.
    idle: Vec<table::Slot>,
    /// What it was parsed from, to be narrowed.
    text: String,
    constants: Constants,
}

impl Format {
    pub fn parse(text: &str) -> Result<Format, FormatError> {
        Self::with_constants(text, &Constants::new())
    }

    pub fn with_constants(text: &str, constants: &Constants) -> Result<Format, FormatError> {
        parse::parse(text, constants)
    }

    /// The format of the valid inputs that meet the limits too.
    pub fn within(&self, limits: &[Limit]) -> Result<Format, LimitError> {
        parse::narrowed(self, limits)
    }

    /// Its rules for a statement, one to a line, in Markdown with TeX maths.
    pub fn constraints(&self) -> Vec<String> {
        describe::describe(self)
    }

    /// Why no input fits, where that can be proved at once.
    pub fn contradiction(&self) -> Option<Unsatisfiable> {
        generate::contradiction(self)
    }

    /// Checks LF-only input, holding little more than one token at a time. Only a valid input adds to `coverage`.
    pub fn validate(&self, input: impl BufRead, coverage: &mut Coverage) -> Result<(), Invalid> {
        coverage.merge(validate::validate(self, input, None)?);
        Ok(())
    }

    /// One sentence for each bound, word or sum that no input in `coverage` reached.
    pub fn unreached(&self, coverage: &Coverage) -> Vec<String> {
        coverage.unreached(self)
    }

    /// A valid input of at most 64 MiB: the same bytes on every machine. It fails soon after
    /// `stop` holds.
    pub fn generate_until(
        &self,
        seed: u64,
        shape: Shape,
        stop: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, Unsatisfiable> {
        generate::generate(self, seed, shape, stop)
    }

    #[cfg(test)]
    pub fn generate(&self, seed: u64, shape: Shape) -> Result<Vec<u8>, Unsatisfiable> {
        self.generate_until(seed, shape, &|| false)
    }

    /// Whether some inputs are longer than others by more than their digits.
    pub fn has_sizes(&self) -> bool {
        self.fields.iter().any(syntax::Field::has_extent)
    }

    /// The simplest valid input found that still fails. An invalid `input` comes back unchanged.
    pub fn shrink_with(&self, input: &[u8], effort: Effort, tester: &mut dyn Tester) -> Vec<u8> {
        shrink::shrink(self, input, effort, tester)
    }

    #[cfg(test)]
    pub fn shrink(
        &self,
        input: &[u8],
        mut still_fails: &mut dyn FnMut(&[u8]) -> std::ops::ControlFlow<(), bool>,
    ) -> Vec<u8> {
        self.shrink_with(input, Effort::Thorough, &mut still_fails)
    }

    pub fn accepts(&self, input: &[u8]) -> bool {
        validate::validate(self, input, None).is_ok()
    }

    /// Whether the name is that of a count or of a string.
    pub fn is_size(&self, name: &str) -> bool {
        self.fields
            .iter()
            .any(|field| field.name == name && field.has_extent())
    }

    /// Whether any of the field's quotas starts afresh with each string.
    fn counts_per_string(&self, field: &syntax::Field) -> bool {
        field
            .quotas
            .iter()
            .any(|&quota| self.quotas[quota].is_per_string)
    }

    /// Whether it has a graph whose edges, unlike a tree's, have a count of their own.
    pub fn counts_edges(&self) -> bool {
        fn within(nodes: &[syntax::Node]) -> bool {
            nodes.iter().any(|node| match node {
                syntax::Node::Graph(graph) => matches!(graph.edges.expr, expr::Expr::Name(_)),
                syntax::Node::Repeat(repeat) => within(&repeat.body),
                _ => false,
            })
        }
        within(&self.nodes)
    }

    /// Another valid input that is much like a valid one. No size in it grows past `most_items`.
    pub fn vary(
        &self,
        input: &[u8],
        seed: u64,
        dictionary: &Dictionary,
        most_items: i128,
    ) -> Option<Vec<u8>> {
        vary::vary(self, input, seed, dictionary, most_items)
    }

    /// One of the input's numbers that has a wide range, chosen by the seed.
    pub fn slider(&self, input: &[u8], seed: u64) -> Option<slider::Slider<'_>> {
        slider::Slider::new(self, input, seed)
    }

    /// A valid input like this one, in which the named field has this value or length.
    pub fn with_value(&self, input: &[u8], name: &str, value: i128) -> Option<Vec<u8>> {
        vary::with_value(self, input, name, value)
    }
}
