//! The input format language. One declaration of a problem's input gives its validator, its
//! generator, its shrinker and the list of bounds that no case reaches.
//!
//! `parse` turns the text into the tree in `syntax`; `validate`, `generate` and `shrink` each walk
//! that tree. `docs/input-format.md` describes the language.

mod components;
mod coverage;
mod expr;
mod generate;
mod interval;
mod parse;
mod record;
mod seen;
mod shrink;
mod syntax;
#[cfg(test)]
mod tests;
mod validate;
mod writer;

use std::io::BufRead;
use std::ops::ControlFlow;

pub use coverage::Coverage;
pub use generate::{Shape, Unsatisfiable};
pub use parse::FormatError;
pub use validate::Invalid;

/// Raised whenever some format, seed and shape come to give other bytes than they did.
pub const GENERATOR_VERSION: u32 = 1;

/// A parsed input format.
#[derive(Debug, Clone)]
pub struct Format {
    nodes: Vec<syntax::Node>,
    /// Indexed by slot, which is the order of declaration.
    fields: Vec<syntax::Field>,
    sums: Vec<syntax::Sum>,
}

impl Format {
    pub fn parse(text: &str) -> Result<Format, FormatError> {
        parse::parse(text)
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
        self.fields
            .iter()
            .any(|field| field.is_size || matches!(field.kind, syntax::Kind::Text(_)))
    }

    /// The simplest valid input found for which `still_fails` holds. `Break` ends the search with
    /// the best so far. An invalid `input` comes back unchanged.
    pub fn shrink(
        &self,
        input: &[u8],
        still_fails: &mut dyn FnMut(&[u8]) -> ControlFlow<(), bool>,
    ) -> Vec<u8> {
        shrink::shrink(self, input, still_fails)
    }
}
