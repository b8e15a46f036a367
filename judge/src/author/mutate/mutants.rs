//! The mutants of a source, in the order in which they are tried.

use std::collections::{BTreeMap, HashSet};

use super::code::{Code, Splice};
use super::mistakes::mistakes;
use crate::compile::Syntax;
use crate::model::text::shorten;
use crate::model::{Mutant, MutantStatus};

const LONGEST_LINE: usize = 300;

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
    let mut seen = HashSet::new();
    let mut made_of_kind: BTreeMap<_, u32> = BTreeMap::new();
    let mut all = Vec::new();
    for (mistake, splices) in mistakes(&Code::new(source, syntax)) {
        let is_idle = splices
            .iter()
            .all(|(span, new)| source[span.clone()] == *new);
        if is_idle || !seen.insert(splices.clone()) {
            continue;
        }
        let start = splices[0].0.start;
        let line_start = source[..start].rfind('\n').map_or(0, |end| end + 1);
        let shown = |text: &str| {
            shorten(
                text[line_start..].lines().next().unwrap_or_default().trim(),
                LONGEST_LINE,
            )
        };
        let mutant = Mutant {
            mistake,
            line: source[..start].matches('\n').count() + 1,
            original: shown(source),
            changed: shown(&applied(&splices, source)),
            status: MutantStatus::NotTried,
            case: None,
            verdict: None,
            input: None,
        };
        let number = made_of_kind.entry(mistake).or_default();
        all.push((number.reverse_bits(), Edited { mutant, splices }));
        *number += 1;
    }
    all.sort_by_key(|(spread, edited)| (edited.mutant.mistake, *spread));
    let mut turns: Vec<_> = all
        .chunk_by(|a, b| a.1.mutant.mistake == b.1.mutant.mistake)
        .flat_map(|kind| 0..kind.len())
        .collect::<Vec<_>>()
        .into_iter()
        .zip(all)
        .collect();
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, (_, edited))| edited).collect()
}
