//! What is in doubt about a format. A saved format keeps its doubts as comments, and they count until
//! the user deletes them.

use crate::statement::{only_ceiling, promises_answer};
use crate::syntax::Format;

pub const NOT_UNDERSTOOD: &str = "not understood: ";
pub const SEVERAL_OUTPUTS: &str = "needs a checker: ";
pub(super) const BEYOND_FORMATS: &str = ", which no format can say";
pub const STILL_A_GUESS: &str = "still a guess: ";

/// A sentence of the statement that limits the input in a way that the format does not.
#[derive(Clone)]
pub struct Unread {
    pub sentence: String,
    /// A comparison in it did not fit, which speaks against the structure that was chosen.
    pub(super) has_misfit: bool,
    /// It gives a plain bound, which a sample passes.
    pub is_contradicted: bool,
    /// It may allow more than the format does, but every input of the format keeps to it.
    pub(super) forbids_nothing: bool,
    /// The upper limit that it gives, if it says nothing else.
    ceiling: Option<f64>,
}

impl Unread {
    pub fn of(sentence: &str) -> Unread {
        Unread {
            sentence: sentence.to_owned(),
            has_misfit: false,
            is_contradicted: false,
            forbids_nothing: false,
            ceiling: only_ceiling(sentence),
        }
    }

    /// Whether an input surely keeps to it, given the reference's answer if there is one.
    pub fn is_kept_by(&self, input: &[u8], answer: Option<&[u8]>) -> bool {
        // No count, sum or value of an input can pass its length plus all its numbers.
        let weight = |text: &[u8]| {
            let numbers = text.split(|byte| !byte.is_ascii_digit());
            let values =
                numbers.filter_map(|digits| str::from_utf8(digits).ok()?.parse::<f64>().ok());
            values.sum::<f64>() + text.len() as f64
        };
        let is_within =
            |most: f64| weight(input) <= most && weight(answer.unwrap_or_default()) <= most;
        self.is_contradicted
            || self.forbids_nothing
            || (self.promises_answer() && answer.is_some())
            || self.ceiling.is_some_and(is_within)
    }

    /// Whether it only promises that there is an answer.
    pub fn promises_answer(&self) -> bool {
        promises_answer(&self.sentence.to_lowercase())
    }
}

impl Format {
    fn comments_after(&self, opening: &'static str) -> impl Iterator<Item = &str> {
        let comments = self.text.lines().filter_map(|line| line.strip_prefix("# "));
        comments.filter_map(move |comment| comment.strip_prefix(opening))
    }

    pub fn unread_in_comments(&self) -> Vec<Unread> {
        // A saved pattern can no longer be tested for, so any input may lack it.
        let guessed = self
            .comments_after(STILL_A_GUESS)
            .flat_map(|it| it.split("; "));
        let patterns =
            guessed.filter_map(|it| it.strip_suffix(BEYOND_FORMATS)?.strip_prefix("that "));
        self.comments_after(NOT_UNDERSTOOD)
            .chain(patterns)
            .map(Unread::of)
            .collect()
    }

    /// The statement's sentence that allows several outputs.
    pub fn any_answer_in_comments(&self) -> Option<&str> {
        self.comments_after(SEVERAL_OUTPUTS).next()
    }

    pub fn has_doubts_in_comments(&self) -> bool {
        let mut doubts = self
            .comments_after(NOT_UNDERSTOOD)
            .chain(self.comments_after(STILL_A_GUESS));
        doubts.next().is_some()
    }
}
