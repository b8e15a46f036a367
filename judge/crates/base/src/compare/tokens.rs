//! The comparison of tokens, which are the runs of bytes between whitespace.

use std::io::{self, BufRead};

use super::{Mismatch, common_prefix, is_space, number};
use crate::model::TokenRules;

/// A longer token is compared piece by piece, as text.
pub const PIECE: usize = 64 * 1024;

/// Whether the two texts must have their line breaks between the same tokens.
#[derive(Clone, Copy, PartialEq)]
pub enum LineBreaks {
    Ignored,
    Compared,
}

struct Scanner<R> {
    text: R,
    /// The number of bytes consumed.
    offset: u64,
    /// The token that was read last, or one piece of it.
    piece: Vec<u8>,
}

impl<R: BufRead> Scanner<R> {
    fn new(text: R) -> Self {
        Self {
            text,
            offset: 0,
            piece: Vec::new(),
        }
    }

    #[inline]
    fn advance(&mut self, length: usize) {
        self.text.consume(length);
        self.offset += length as u64;
    }

    /// The next byte if it is whitespace. It is not consumed.
    #[inline]
    fn next_space(&mut self) -> io::Result<Option<u8>> {
        let next = self.text.fill_buf()?.first().copied();
        Ok(next.filter(|byte| is_space(*byte)))
    }

    /// Skips whitespace. Returns the number of line breaks in it, or `None` if the text ends there.
    #[inline]
    fn skip_spaces(&mut self) -> io::Result<Option<u64>> {
        let mut lines = 0;
        while let Some(space) = self.next_space()? {
            lines += u64::from(space == b'\n');
            self.advance(1);
        }
        Ok((!self.text.fill_buf()?.is_empty()).then_some(lines))
    }

    /// Reads up to `PIECE` bytes of a token.
    #[inline]
    fn read_piece(&mut self) -> io::Result<()> {
        self.piece.clear();
        loop {
            let chunk = self.text.fill_buf()?;
            let chunk = &chunk[..chunk.len().min(PIECE - self.piece.len())];
            let space = chunk.iter().position(|byte| is_space(*byte));
            let length = space.unwrap_or(chunk.len());
            self.piece.extend_from_slice(&chunk[..length]);
            self.advance(length);
            if space.is_some() || length == 0 {
                return Ok(());
            }
        }
    }
}

pub fn first_mismatch(
    rules: TokenRules,
    line_breaks: LineBreaks,
    answer: impl BufRead,
    output: impl BufRead,
) -> io::Result<Option<Mismatch>> {
    let (mut answer, mut output) = (Scanner::new(answer), Scanner::new(output));
    loop {
        // Identical stretches need no splitting, up to their last whitespace.
        let chunk = answer.text.fill_buf()?;
        let same = common_prefix(chunk, output.text.fill_buf()?);
        if let Some(last) = chunk[..same].iter().rposition(|byte| is_space(*byte)) {
            answer.advance(last + 1);
            output.advance(last + 1);
        }

        if rules.absolute.is_some() || rules.relative.is_some() {
            let (expected, got) =
                number::clearly_agreeing(rules, answer.text.fill_buf()?, output.text.fill_buf()?);
            answer.advance(expected);
            output.advance(got);
        }

        let spaces_agree = if rules.exact_spaces {
            while answer.next_space()?.is_some() && answer.next_space()? == output.next_space()? {
                answer.advance(1);
                output.advance(1);
            }
            answer.next_space()? == output.next_space()?
        } else {
            answer.skip_spaces()? == output.skip_spaces()? || line_breaks == LineBreaks::Ignored
        };
        let here = Mismatch {
            answer: answer.offset,
            output: output.offset,
        };
        if !spaces_agree || !next_tokens_agree(rules, &mut answer, &mut output)? {
            return Ok(Some(here));
        }
        // Both tokens were empty, so both texts have ended.
        if answer.offset == here.answer {
            return Ok(None);
        }
    }
}

#[inline]
fn next_tokens_agree(
    rules: TokenRules,
    answer: &mut Scanner<impl BufRead>,
    output: &mut Scanner<impl BufRead>,
) -> io::Result<bool> {
    let mut is_first_piece = true;
    loop {
        answer.read_piece()?;
        output.read_piece()?;
        let (expected, got) = (answer.piece.as_slice(), output.piece.as_slice());
        let is_last_piece = expected.len().max(got.len()) < PIECE;
        let is_whole_token = is_first_piece && is_last_piece;
        let agree = expected == got
            || (rules.ignore_case && same_but_for_case(expected, got, rules.icpc))
            || (is_whole_token && number::within_tolerance(rules, expected, got));
        if is_last_piece || !agree {
            return Ok(agree);
        }
        is_first_piece = false;
    }
}

/// Whether two tokens differ at most in letter case. With `ascii_only`, as under ICPC's rules, `É`
/// and `é` are different letters.
pub fn same_but_for_case(a: &[u8], b: &[u8], ascii_only: bool) -> bool {
    let folded = |bytes| str::from_utf8(bytes).ok().map(str::to_lowercase);
    a.eq_ignore_ascii_case(b)
        || (!ascii_only && !a.is_ascii() && folded(a).is_some_and(|a| Some(a) == folded(b)))
}
