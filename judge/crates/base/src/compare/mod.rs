//! The built-in comparisons. They stream, so memory does not grow with the output.

mod clean;
mod exact;
mod excerpt;
mod explain;
mod number;
#[cfg(test)]
mod tests;
mod tokens;

use crate::model::Tokens;
use std::io::{self, BufRead};

pub use clean::{Cleaned, Cleaning, clean_bytes, is_clean};
pub use excerpt::{MAX_GRID, head};
pub use explain::{Leniency, explain};

use crate::model::Comparison;

/// Opens a text from its start, as often as needed.
pub type Opener<'a> = &'a dyn Fn() -> io::Result<Cleaned<'a>>;

/// Where two texts first differ, in bytes from the start of each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mismatch {
    answer: u64,
    output: u64,
}

pub fn first_mismatch(
    comparison: Comparison,
    answer: impl BufRead,
    output: impl BufRead,
) -> io::Result<Option<Mismatch>> {
    match comparison {
        Comparison::Exact => exact::first_mismatch(answer, output),
        Comparison::Tokens(rules) => tokens::first_mismatch(rules, false, answer, output),
        Comparison::Lines => tokens::first_mismatch(Tokens::default(), true, answer, output),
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

/// The length of the common start.
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 1024;
    let length = a.len().min(b.len());
    let mut same = 0;
    // Differences are usually either very near or very far.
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
    same + a[same..]
        .iter()
        .zip(&b[same..])
        .take_while(|(x, y)| x == y)
        .count()
}
