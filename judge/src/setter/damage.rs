//! Damages a right output in small ways, to test a checker. A *token* is a run of anything but white
//! space.

use std::ops::Range;
use std::path::Path;

use super::case_files::stored_start;
use judge_base::model::{Case, CaseResult, Result, Verdict};
use judge_engine::generate::Reference;
use judge_engine::{Jury, Output, Worker};

/// A longer output is not damaged.
const MAX_OUTPUT_BYTES: u64 = 1 << 20;
/// This fits 32 bits, so that a checker takes it for a number.
const HUGE: i128 = 2_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DamageKind {
    /// The name for a test that has such damage.
    pub name: &'static str,
    pub words: &'static str,
}

const fn kind(name: &'static str, words: &'static str) -> DamageKind {
    DamageKind { name, words }
}

pub const KINDS: [DamageKind; 5] = [
    kind("repeated-token", "a repeated token"),
    kind("dropped-token", "a dropped token"),
    kind("changed-token", "a changed token"),
    kind("out-of-range", "a value out of range"),
    kind("junk-at-end", "junk at the end"),
];

/// An output that the checker accepts, with its result: the stored answer, or else the reference's
/// output.
pub fn right_output(
    jury: &Jury,
    worker: &mut Worker,
    case: &Case,
) -> Result<Option<(Vec<u8>, CaseResult)>> {
    let accepted = |worker: &mut Worker, file: &Path| -> Result<_> {
        let bytes = stored_start(file, jury.problem.is_raw(), MAX_OUTPUT_BYTES + 1)?;
        if bytes.len() as u64 > MAX_OUTPUT_BYTES {
            return Ok(None);
        }
        let result = jury.judge_output(worker, case, &Output::of_bytes(bytes.clone()));
        Ok((result.verdict == Verdict::Accepted).then_some((bytes, result)))
    };
    if let Some(answer) = &case.answer
        && let Some(right) = accepted(worker, answer)?
    {
        return Ok(Some(right));
    }
    // A reference that is missing or fails is reported when the solutions are judged.
    let reference = Reference::of(jury.session, jury.problem).ok();
    match reference.and_then(|it| it.answer(jury, worker, case).ok()) {
        Some(answered) => accepted(worker, &answered.file.path),
        None => Ok(None),
    }
}

/// Every damaged copy of the output, in a fixed order. No two are the same.
pub fn damaged(output: &[u8]) -> Vec<(DamageKind, Vec<u8>)> {
    let text = OutputTokens::of(output);
    let copies = [
        text.repeated(),
        Vec::from_iter(text.places().map(|at| text.without(at))),
        text.changed(),
        text.out_of_range(),
        text.with_junk(),
    ];
    let mut all: Vec<(DamageKind, Vec<u8>)> = Vec::new();
    for (kind, copies) in KINDS.into_iter().zip(copies) {
        for copy in copies {
            if copy != output && all.iter().all(|(_, other)| *other != copy) {
                all.push((kind, copy));
            }
        }
    }
    all
}

struct OutputTokens<'a> {
    text: &'a [u8],
    spans: Vec<Range<usize>>,
}

impl<'a> OutputTokens<'a> {
    fn of(text: &'a [u8]) -> Self {
        let tokens = text
            .split(u8::is_ascii_whitespace)
            .filter(|it| !it.is_empty());
        let span = |token: &[u8]| {
            let start = token.as_ptr().addr() - text.as_ptr().addr();
            start..start + token.len()
        };
        Self {
            text,
            spans: tokens.map(span).collect(),
        }
    }

    fn token(&self, at: usize) -> &'a [u8] {
        &self.text[self.spans[at].clone()]
    }

    /// The first token, the middle one and the last.
    fn places(&self) -> impl Iterator<Item = usize> + use<> {
        let count = self.spans.len();
        [0, count / 2, count.saturating_sub(1)]
            .into_iter()
            .filter(move |at| *at < count)
    }

    /// The text with `new` in place of each of these tokens.
    fn with(&self, tokens: Range<usize>, new: &[u8]) -> Vec<u8> {
        self.with_each(tokens, |_| new.to_vec())
    }

    fn with_each(&self, tokens: Range<usize>, new: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
        let (mut text, mut copied) = (Vec::<u8>::new(), 0);
        for span in &self.spans[tokens] {
            text.extend(&self.text[copied..span.start]);
            text.extend(new(&self.text[span.clone()]));
            copied = span.end;
        }
        [&text, &self.text[copied..]].concat()
    }

    fn without(&self, at: usize) -> Vec<u8> {
        let Range { mut start, mut end } = self.spans[at].clone();
        // One separator goes too, so that the damage is not a mere double space.
        if start > 0 && self.text[start - 1] == b' ' {
            start -= 1;
        } else if end < self.text.len() {
            end += 1;
        }
        [&self.text[..start], &self.text[end..]].concat()
    }

    /// The tokens that seem to form a list with this one: those of its line, or else the column of
    /// numbers around it. A word alone on its line is rather a row of a picture.
    fn list_around(&self, at: usize) -> Range<usize> {
        let joins_next = |at: usize| {
            let next = self.spans.get(at + 1);
            next.is_some_and(|next| !self.text[self.spans[at].end..next.start].contains(&b'\n'))
        };
        let is_alone = |at: usize| !joins_next(at) && (at == 0 || !joins_next(at - 1));
        let is_in_column =
            |at: usize| at < self.spans.len() && is_alone(at) && integer(self.token(at)).is_some();
        let continues = |at: &usize| joins_next(*at) || (is_in_column(*at) && is_in_column(at + 1));
        let before = (0..at).rev().take_while(continues).count();
        at - before..at + 1 + (at..).take_while(continues).count()
    }

    /// Copies in which a list is filled with its least token or with one of the `places`, and copies
    /// in which one token repeats its nearest different neighbour.
    fn repeated(&self) -> Vec<Vec<u8>> {
        let lists = Vec::from_iter(self.places().map(|at| (at, self.list_around(at))));
        let whole = lists
            .iter()
            .map(|(at, list)| self.with(list.clone(), self.token(*at)));
        let once = lists.iter().filter_map(|(at, list)| {
            let nearest_first = (list.start..*at).rev().chain(at + 1..list.end);
            let other = nearest_first
                .map(|it| self.token(it))
                .find(|it| *it != self.token(*at))?;
            Some(self.with(*at..at + 1, other))
        });
        let least = lists.iter().filter_map(|(_, list)| {
            let tokens = list.clone().map(|at| self.token(at));
            Some(self.with(list.clone(), tokens.min_by_key(|it| (it.len(), *it))?))
        });
        least.chain(whole).chain(once).collect()
    }

    fn changed(&self) -> Vec<Vec<u8>> {
        let single = self
            .places()
            .map(|at| self.with(at..at + 1, &changed(self.token(at))));
        // A checker may test only the differences, such as the length of a range.
        let shifted = [1, -1].map(|step| {
            let last = self
                .spans
                .len()
                .checked_sub(1)
                .map_or(0..0, |at| self.list_around(at));
            self.with_each(last, |token| {
                integer(token).map_or(token.to_vec(), |it| (it + step).to_string().into())
            })
        });
        single.chain(shifted).collect()
    }

    fn out_of_range(&self) -> Vec<Vec<u8>> {
        let integers = (0..self.spans.len()).filter_map(|at| Some((at, integer(self.token(at))?)));
        let (places, values): (Vec<_>, Vec<_>) = integers.unzip();
        let (Some(least), Some(most)) = (values.iter().min(), values.iter().max()) else {
            return Vec::new();
        };
        let beyond = [(least - 1).min(0), most + 1, -HUGE, HUGE.max(most * 2)];
        let ends = [places[0], places[places.len() - 1]].into_iter();
        let copies =
            ends.flat_map(|at| beyond.map(|it| self.with(at..at + 1, it.to_string().as_bytes())));
        copies.collect()
    }

    fn with_junk(&self) -> Vec<Vec<u8>> {
        let ended = self.text.strip_suffix(b"\n").unwrap_or(self.text);
        let again = self.spans.last().map(|span| &self.text[span.clone()]);
        let extras = [b"junk".as_slice()].into_iter().chain(again);
        extras
            .map(|extra| [ended, b"\n", extra, b"\n"].concat())
            .collect()
    }
}

/// Longer runs of digits, and those with a leading zero, are rather strings.
fn integer(token: &[u8]) -> Option<i128> {
    let text = str::from_utf8(token).ok()?;
    let value = text.parse::<i64>().ok()?;
    (value.to_string() == text).then_some(value.into())
}

/// A token that differs by more than any tolerance allows.
fn changed(token: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(token);
    let new = match (integer(token), text.parse::<f64>()) {
        (Some(value), _) => (value + 1).to_string(),
        (_, Ok(value)) if text.contains('.') => format!("{:.6}", value + value.abs().max(1.0)),
        // Two characters change, since a checker could take one new one for a picture's other colour.
        _ => {
            let replaced = text.chars().take(2).count();
            "?!".chars()
                .take(replaced)
                .chain(text.chars().skip(2))
                .collect()
        }
    };
    new.into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn copies(output: &str, name: &str) -> Vec<String> {
        let own = damaged(output.as_bytes())
            .into_iter()
            .filter(|it| it.0.name == name);
        own.map(|(_, copy)| String::from_utf8(copy).unwrap())
            .collect()
    }

    #[test]
    fn each_kind_of_damage_changes_little() {
        for (output, name, copy) in [
            ("3 1 4 2\n", "repeated-token", "1 1 1 1\n"),
            ("1 2 3\n", "repeated-token", "2 2 2\n"),
            ("YES\n3 1 2\n", "repeated-token", "YES\n3 1 1\n"),
            ("YES\n1\n2\n3\n", "repeated-token", "YES\n3\n3\n3\n"),
            ("1 2\n3\n", "dropped-token", "1\n3\n"),
            ("1 2\n3\n", "dropped-token", "1 2\n"),
            ("2\n4 7\n", "changed-token", "2\n3 6\n"),
            ("-0.5 x\n", "changed-token", "0.500000 x\n"),
            ("█·█\n", "changed-token", "?!█\n"),
            ("1 2 3\n", "out-of-range", "0 2 3\n"),
            ("", "junk-at-end", "\njunk\n"),
        ] {
            let made = copies(output, name);
            assert!(made.contains(&copy.to_owned()), "{output:?}: {made:?}");
        }
        assert_eq!(copies("#.\n##\n", "repeated-token"), [""; 0]);
    }
}
