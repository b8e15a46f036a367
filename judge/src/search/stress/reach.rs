//! Decides whether a search that found no failure went as far as the problem does.

use judge_input::{FieldSpan, Format};

use crate::search::inputs::Inputs;
use crate::search::large::LargeResult;
use crate::search::oracle::{Misfit, Promises};

/// The generator counts each number at its widest, so it may lower the sizes of an input this long.
const NEAR_SIZE_CAP_BYTES: usize = 24 << 20;

#[derive(Default, PartialEq)]
pub enum SearchReach {
    /// It tried the format's full size, or whatever the generator program makes.
    #[default]
    Whole,
    ShortOfFullSize,
    /// Some hard family was not tried at any size.
    ShortOfFamilies,
    /// The time allowed only a few inputs.
    FewInputs,
    /// The format allows longer inputs than are ever generated.
    AtSizeCap,
    /// The format was saved with comments that say what is in doubt.
    SavedDoubts,
    /// It stopped, since the guessed format is wrong.
    WrongGuess(Misfit),
    /// The bounds of these fields are a guess.
    UnknownLimits(Vec<String>),
    /// These strings had only the samples' letters or words, or their whole class.
    UnknownLetters(Vec<String>),
    /// The statement has limits that were not understood, so the inputs may not be the problem's.
    UnreadLimits,
    /// The samples have this pattern, which the inputs were changed to have where that could be done.
    WithinPattern(String),
}

impl SearchReach {
    /// How far the large inputs went, for a format with sizes.
    pub(super) fn of_large_inputs(large: &LargeResult, format: &Format) -> Self {
        let is_short = |span: &FieldSpan| {
            let [_, highest] = format.constant_range_of(&span.name);
            span.is_size && span.most > 1 && highest.is_some_and(|highest| span.most < highest)
        };
        if !large.reached_full_size {
            Self::ShortOfFullSize
        } else if large.longest_bytes > NEAR_SIZE_CAP_BYTES
            && large.tried.spans.iter().any(is_short)
        {
            Self::AtSizeCap
        } else if large.has_untimed_families && !large.untried.is_empty() {
            Self::ShortOfFamilies
        } else {
            Self::Whole
        }
    }

    /// The weightiest shortfall, among this one and the doubts about the format.
    pub(super) fn with_doubts(self, inputs: &Inputs, promises: &Promises) -> Self {
        if let Some(misfit) = promises.misfit {
            Self::WrongGuess(misfit)
        } else if let Some(fields) = inputs.fields_with_unknown_limits() {
            Self::UnknownLimits(fields)
        } else if inputs.format().is_some_and(Format::has_doubts_in_comments) {
            Self::SavedDoubts
        } else if !matches!(self, Self::Whole | Self::ShortOfFamilies | Self::FewInputs) {
            self
        } else if !promises.unread.is_empty() {
            Self::UnreadLimits
        } else if let Some(pattern) = promises.patterns.first() {
            Self::WithinPattern(pattern.to_string())
        } else if let Some(fields) = inputs.fields_with_unknown_letters() {
            Self::UnknownLetters(fields)
        } else {
            self
        }
    }
}
