//! The built-in comparisons of a solution's output with the answer. They stream, so memory does not
//! grow with the output.
//!
//! Start with [`first_mismatch`], which runs on every case and only finds where the texts differ
//! (`exact.rs`, `tokens.rs`, `number.rs`). For a wrong answer, [`explain()`] then reads both texts
//! again to describe the difference (`explain.rs`, `excerpt.rs`). Neither reads again what was
//! seen to match while the output streamed by (`shared_start.rs`).

mod exact;
mod excerpt;
mod explain;
mod number;
mod shared_start;
#[cfg(test)]
mod tests;
mod tokens;

use std::io::{self, BufRead};

pub use excerpt::{MAX_GRID, head};
pub use explain::{Leniency, explain};
pub use shared_start::{Checkpoint, SharedStart};

use crate::model::{Comparison, TokenRules};
use crate::read::{Cleaned, Cleaning};
use tokens::LineBreaks;

/// Opens a text from an offset, as often as needed.
type Opener<'a> = &'a dyn Fn(u64) -> io::Result<Cleaned<'a>>;

/// Where two texts first differ, in bytes from where the comparison started in each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mismatch {
    answer: u64,
    output: u64,
}

/// Returns `None` if the output is right.
pub fn first_mismatch(
    comparison: Comparison,
    answer: impl BufRead,
    output: impl BufRead,
) -> io::Result<Option<Mismatch>> {
    match comparison {
        Comparison::Exact => exact::first_mismatch(answer, output),
        Comparison::Tokens(rules) => {
            tokens::first_mismatch(rules, LineBreaks::Ignored, answer, output)
        }
        Comparison::Lines => {
            tokens::first_mismatch(TokenRules::default(), LineBreaks::Compared, answer, output)
        }
    }
}

/// What is done to a solution's output before it is compared.
pub fn output_cleaning(comparison: Comparison) -> Cleaning {
    match comparison {
        Comparison::Tokens(rules) if rules.icpc => Cleaning::None,
        Comparison::Lines => Cleaning::None,
        _ => Cleaning::Output,
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

/// The length of the longest common prefix.
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 1024;
    let length = a.len().min(b.len());
    let mut same = 0;
    // A difference is usually either very near or very far. So this compares eight bytes at a time,
    // and once 64 bytes have matched it skips whole blocks.
    while let (Some(x), Some(y)) = (a[same..].first_chunk(), b[same..].first_chunk()) {
        let differing = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
        if differing != 0 {
            return same + differing.trailing_zeros() as usize / 8;
        }
        same += 8;
        while same % BLOCK == 64
            && same + BLOCK <= length
            && a[same..][..BLOCK] == b[same..][..BLOCK]
        {
            same += BLOCK;
        }
    }
    let rest = a[same..].iter().zip(&b[same..]);
    same + rest.take_while(|(x, y)| x == y).count()
}
