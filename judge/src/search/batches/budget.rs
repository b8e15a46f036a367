//! How long a search goes on, and what ends it.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Budget {
    /// The seed of the first input. Each later input adds 1 to it.
    pub seed: u64,
    /// The most distinct valid inputs to try.
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    pub strictness: Strictness,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// A failure of the reference or of the checker ends the search, and is reported. Every input
    /// that counts towards `runs` has been validated.
    Strict,
    /// An input on which the reference or the checker fails is skipped. An input that all suspects
    /// pass counts towards `runs` even if no validator has seen it.
    Lenient,
}
