//! What other crates can do with a [`Format`]. Only the methods that lower its bounds are
//! elsewhere, in `generate/scale.rs`.

use std::io::BufRead;

use judge_base::model::{Constants, SubtaskLimit};
use judge_base::wording::Wording;

use crate::describe;
use crate::expr::Expr;
use crate::generate::{self, Pattern, Shape, Unsatisfiable};
use crate::parse::{self, FormatError, LimitError};
use crate::rewrite::{InputEdit, rewrite};
use crate::shrink::{self, Effort, Tester};
use crate::syntax::{Field, Format};
use crate::validate::{self, Coverage, Extent, InvalidInput};
use crate::vary::{self, AdjustableNumber, Dictionary};

impl Format {
    pub fn parse(text: &str) -> Result<Format, FormatError> {
        Self::with_constants(text, &Constants::new())
    }

    /// Parses a format whose expressions may name the problem's constants.
    pub fn with_constants(text: &str, constants: &Constants) -> Result<Format, FormatError> {
        parse::parse(text, constants)
    }

    /// The format of the valid inputs that also meet a subtask's limits.
    pub fn within(&self, limits: &[SubtaskLimit]) -> Result<Format, LimitError> {
        parse::narrowed(self, limits)
    }

    /// Whether the format has a count or a string, so that its inputs can differ in size.
    pub fn has_sizes(&self) -> bool {
        self.sizes_and_strings().next().is_some()
    }

    /// Whether `name` is a count or a string.
    pub fn is_size(&self, name: &str) -> bool {
        self.sizes_and_strings().any(|field| field.name == name)
    }

    /// The least and the greatest value or length of the named field, where they are constants.
    pub fn constant_range_of(&self, name: &str) -> [Option<i128>; 2] {
        let is_wanted = |field: &&Field| field.name == name && field.kind.unit() == 1;
        let Some(Field { bounds, .. }) = self.fields.iter().find(is_wanted) else {
            return [None; 2];
        };
        [&bounds.low, &bounds.high].map(|bound| match bound.expr {
            Expr::Constant(value) => Some(value),
            _ => None,
        })
    }

    /// What a bound of the named field limits: `n`, or `len(s)`.
    pub fn label_of(&self, name: &str) -> String {
        let is_string = |field: &Field| field.name == name && field.kind.is_text();
        if self.fields.iter().any(is_string) {
            return format!("len({name})");
        }
        name.to_owned()
    }

    /// The format's rules for a statement, one to a line, in Markdown with TeX maths.
    pub fn constraints(&self, wording: &Wording) -> Vec<String> {
        describe::describe(self, wording)
    }

    /// Why no input fits the format, if that can be proved without a search.
    pub fn contradiction(&self) -> Option<Unsatisfiable> {
        generate::contradiction(self)
    }

    /// Checks an input with LF line endings, keeping little more than one token in memory. Only a
    /// valid input adds to `coverage`.
    pub fn validate(
        &self,
        input: impl BufRead,
        coverage: &mut Coverage,
    ) -> Result<(), InvalidInput> {
        coverage.merge(validate::validate(self, input, None)?);
        Ok(())
    }

    pub fn accepts(&self, input: &[u8]) -> bool {
        validate::validate(self, input, None).is_ok()
    }

    /// The range of each field's values in a valid input.
    pub fn extent_of(&self, input: &[u8]) -> Extent {
        Extent::of_input(self, input)
    }

    /// An input of the `wider` format, with its values and sizes brought within this one. The two
    /// may differ only in their bounds and rules.
    pub fn fitted(&self, wider: &Format, input: &[u8]) -> Option<Vec<u8>> {
        let names = self.fields.iter().map(|field| &field.name);
        if !names.eq(wider.fields.iter().map(|field| &field.name)) {
            return None;
        }
        let fitted = rewrite(self, &validate::read(wider, input)?, &InputEdit::Repair)?;
        self.accepts(&fitted).then_some(fitted)
    }

    /// One sentence for each bound, word or sum that no input in `coverage` reached.
    pub fn unreached(&self, coverage: &Coverage) -> Vec<String> {
        coverage.unreached(self)
    }

    /// Generates a valid input of at most 64 MiB, with the same bytes on every machine. Fails soon
    /// after `stop` returns true.
    pub fn generate_until(
        &self,
        seed: u64,
        shape: Shape,
        stop: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, Unsatisfiable> {
        generate::generate(self, seed, shape, stop)
    }

    /// The same, for a pattern of this format or of one that this was scaled from.
    pub fn generate_pattern(
        &self,
        pattern: &Pattern,
        stop: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, Unsatisfiable> {
        generate::generate_pattern(self, pattern, stop)
    }

    /// The simplest valid input found that still fails. An invalid `input` comes back unchanged.
    pub fn shrink_with(&self, input: &[u8], effort: Effort, tester: &mut dyn Tester) -> Vec<u8> {
        shrink::shrink(self, input, effort, tester)
    }

    /// A valid input that differs a little from the valid `input`. No size grows past `most_items`.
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
    pub fn adjustable_number(&self, input: &[u8], seed: u64) -> Option<AdjustableNumber<'_>> {
        AdjustableNumber::choose(self, input, seed)
    }

    /// A valid input like `input`, in which the named field has this value or length.
    pub fn with_value(&self, input: &[u8], name: &str, value: i128) -> Option<Vec<u8>> {
        vary::with_value(self, input, name, value)
    }
}
