//! The mutants of a source, in the order in which they are tried.

use std::collections::{BTreeMap, HashSet};

use super::code::{Code, Splice};
use super::mistakes::mistakes;
use judge_base::model::text::shorten;
use judge_base::model::{Mistake, Mutant, MutantStatus};
use judge_source::Syntax;

const SHOWN_BEFORE: usize = 44;
const SHOWN_IN_ALL: usize = 70;

pub struct Edited {
    pub mutant: Mutant,
    /// In the order of the source.
    splices: Vec<Splice>,
}

impl Edited {
    pub fn apply(&self, source: &str) -> String {
        applied(&self.splices, source)
    }

    pub fn position(&self) -> usize {
        self.splices[0].0.start
    }
}

fn applied(splices: &[Splice], source: &str) -> String {
    let mut text = source.to_owned();
    for (span, new) in splices.iter().rev() {
        text.replace_range(span.clone(), new);
    }
    text
}

/// The kinds take turns, and each is spread over the source, so that any start of the list is a fair sample.
pub fn mutants(source: &str, syntax: Syntax) -> Vec<Edited> {
    let mut seen = HashSet::from([blake3::hash(source.as_bytes())]);
    let mut by_kind: BTreeMap<Mistake, Vec<Edited>> = BTreeMap::new();
    for (mistake, splices) in mistakes(&Code::new(source, syntax)) {
        let text = applied(&splices, source);
        if !seen.insert(blake3::hash(text.as_bytes())) {
            continue;
        }
        let start = splices[0].0.start;
        let mutant = Mutant {
            mistake,
            line: source[..start].matches('\n').count() + 1,
            original: line_around(source, start),
            changed: line_around(&text, start),
            status: MutantStatus::NotTried,
            case: None,
            verdict: None,
            input: None,
        };
        by_kind
            .entry(mistake)
            .or_default()
            .push(Edited { mutant, splices });
    }
    let mut turns = Vec::new();
    for kind in by_kind.into_values() {
        let mut spread: Vec<_> = kind.into_iter().enumerate().collect();
        spread.sort_by_key(|(number, _)| number.reverse_bits());
        turns.extend(spread.into_iter().map(|(_, edited)| edited).enumerate());
    }
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, edited)| edited).collect()
}

/// Of a long line, the part near `at`.
fn line_around(text: &str, at: usize) -> String {
    let before = text[..at]
        .rsplit('\n')
        .next()
        .unwrap_or_default()
        .trim_start();
    let after = text[at..].lines().next().unwrap_or_default().trim_end();
    let start = before.ceil_char_boundary(before.len().saturating_sub(SHOWN_BEFORE));
    let cut = if start > 0 { "…" } else { "" };
    shorten(&format!("{cut}{}{after}", &before[start..]), SHOWN_IN_ALL)
}
