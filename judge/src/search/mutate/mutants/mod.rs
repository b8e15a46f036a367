//! Making the mutants of a source file. This folder works on text alone, and builds nothing.
//!
//! A *mutation operator* is a function that looks at one token and proposes edits there, each of
//! which imitates a mistake that people make. `OPERATORS` lists them all. They know no grammar, so
//! some mutants do not compile, which costs only a build. `tokens` is their view of the source,
//! and `languages` holds what they know about each language.

mod conditions;
mod languages;
mod narrower;
mod numbers;
mod omissions;
mod swaps;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use judge_base::model::text::shorten;
use judge_base::model::{Mistake, Mutant, MutantStatus};
use judge_source::Syntax;

use languages::{NO_LOGIC_LINE_STARTS, STREAM_SETUP_CALLS};
use tokens::{Edit, Tokens};

/// Takes the index of a token. Each edit that it returns makes one mutant.
type MutationOperator = fn(&Tokens, usize) -> Vec<Edit>;

const OPERATORS: &[MutationOperator] = &[
    swaps::opposite_token,
    numbers::range_off_by_one,
    numbers::constant_off_by_one,
    narrower::narrower_here,
    omissions::dropped_modulus,
    conditions::dropped_case,
    numbers::smaller_size,
    numbers::wrong_initial_value,
    swaps::swapped_index,
    swaps::wrong_arithmetic,
    omissions::dropped_function,
    omissions::dropped_statement,
    omissions::dropped_update,
    conditions::if_for_while,
];

/// A mutant, as the edits that make it and as it appears in the results.
pub struct SourceMutant {
    /// In the order of the source, and never empty.
    edits: Vec<Edit>,
    pub report: Mutant,
}

impl SourceMutant {
    pub fn apply_to(&self, source: &str) -> String {
        edited_from(0, &self.edits, source).concat()
    }

    /// Where the first edit starts, in bytes.
    pub fn offset(&self) -> usize {
        self.edits[0].span.start
    }
}

/// The distinct mutants of a source, in the order in which to try them. Only some are listed if
/// `should_stop` comes true.
pub fn mutants_of(
    source: &str,
    syntax: Syntax,
    should_stop: &dyn Fn() -> bool,
) -> Vec<SourceMutant> {
    let tokens = &Tokens::new(source, syntax);
    // The empty change is among these, so that an edit which changes nothing is dropped.
    let mut seen = HashSet::from([Vec::new()]);
    let mut by_mistake: BTreeMap<Mistake, Vec<SourceMutant>> = BTreeMap::new();
    let proposed = proposed_edits(tokens, should_stop).into_iter();
    for edits in proposed.take_while(|_| !should_stop()) {
        let changes = edits.iter().filter_map(|edit| change_of(edit, source));
        if !seen.insert(Vec::from_iter(changes)) {
            continue;
        }
        let (mistake, offset) = (edits[0].mistake, edits[0].span.start);
        let report = Mutant {
            mistake,
            line: tokens.line_number_at(offset),
            original: line_at(offset, &[], source),
            changed: line_at(offset, &edits, source),
            status: MutantStatus::NotTried,
            case: None,
            verdict: None,
            input: None,
        };
        let mutants = by_mistake.entry(mistake).or_default();
        mutants.push(SourceMutant { edits, report });
    }
    in_fair_order(by_mistake.into_values())
}

/// The edits of each mutant.
fn proposed_edits(tokens: &Tokens, should_stop: &dyn Fn() -> bool) -> Vec<Vec<Edit>> {
    let all = Vec::from_iter(0..tokens.len());
    let lines = all.chunk_by(|a, b| tokens.line_number_of(*a) == tokens.line_number_of(*b));
    let logic = lines.filter(|line| is_logic(tokens, line[0]));
    let logic = Vec::from_iter(logic.flatten().copied());
    let mut mutants = Vec::new();
    for &index in logic.iter().take_while(|_| !should_stop()) {
        for operator in OPERATORS {
            mutants.extend(operator(tokens, index).into_iter().map(|edit| vec![edit]));
        }
    }
    mutants.extend(narrower::narrower_everywhere(tokens, &logic));
    mutants
}

/// The bytes that an edit really changes, and what it puts there. Two operators may come to the
/// same change by different edits.
fn change_of(edit: &Edit, source: &str) -> Option<(Range<usize>, Vec<u8>)> {
    let (old, new) = (source[edit.span.clone()].as_bytes(), edit.text.as_bytes());
    let is_same = |(one, other): &(&u8, &u8)| one == other;
    let start = old.iter().zip(new).take_while(is_same).count();
    let (old, new) = (&old[start..], &new[start..]);
    let backwards = old.iter().rev().zip(new.iter().rev());
    let end = backwards.take_while(is_same).count();
    let span = edit.span.start + start..edit.span.end - end;
    (old != new).then(|| (span, new[..new.len() - end].to_vec()))
}

/// False for a token in an import, a pragma, an assertion, stream set-up or an unused macro.
fn is_logic(tokens: &Tokens, index: usize) -> bool {
    let line = tokens.line_of(index);
    let starts_line = |start: &&str| line.starts_with(start);
    // A line with more statements than the set-up needs may hold logic too.
    let is_stream_setup =
        STREAM_SETUP_CALLS.iter().any(|call| line.contains(call)) && line.matches(';').count() <= 3;
    let is_unused_macro = line.strip_prefix("#define").is_some_and(|definition| {
        let name = definition.trim().split([' ', '(', '\t']).next();
        tokens.indices_of(name.unwrap_or_default()).len() < 2
    });
    !NO_LOGIC_LINE_STARTS.iter().any(starts_line) && !is_stream_setup && !is_unused_macro
}

/// Lets the kinds of mistake take turns, and jumps about within each. The time may run out after
/// any mutant, and those tried until then should be a fair sample of mistakes and of the source.
fn in_fair_order<T>(kinds: impl Iterator<Item = Vec<T>>) -> Vec<T> {
    let mut by_turn = Vec::new();
    for kind in kinds {
        let mut numbered: Vec<_> = kind.into_iter().enumerate().collect();
        // Of eight, this takes 0, 4, 2, 6, 1, 5, 3 and 7.
        numbered.sort_by_key(|(number, _)| number.reverse_bits());
        by_turn.extend(numbered.into_iter().map(|(_, item)| item).enumerate());
    }
    by_turn.sort_by_key(|(turn, _)| *turn);
    by_turn.into_iter().map(|(_, item)| item).collect()
}

/// The pieces of the edited source, from a byte offset that lies before the edits.
fn edited_from<'a>(start: usize, edits: &'a [Edit], source: &'a str) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut kept_from = start;
    for edit in edits {
        pieces.push(source.get(kept_from..edit.span.start).unwrap_or_default());
        pieces.push(&edit.text);
        kept_from = edit.span.end;
    }
    pieces.push(&source[kept_from..]);
    pieces
}

/// [`line_around`] for the edited source, of which only the part near the offset is made.
fn line_at(offset: usize, edits: &[Edit], source: &str) -> String {
    const BYTES_BEFORE: usize = 200;
    const BYTES_IN_ALL: usize = 600;
    let start = source.floor_char_boundary(offset.saturating_sub(BYTES_BEFORE));
    let mut near = String::new();
    for piece in edited_from(start, edits, source) {
        let room = BYTES_IN_ALL - near.len();
        near += &piece[..piece.floor_char_boundary(room)];
        if piece.len() >= room {
            break;
        }
    }
    line_around(&near, offset - start)
}

/// The line that holds this byte offset. A long line is cut to the part near it.
fn line_around(text: &str, offset: usize) -> String {
    const SHOWN_BEFORE: usize = 44;
    const SHOWN_IN_ALL: usize = 70;
    let line_start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let before = text[line_start..offset].trim_start();
    let after = text[offset..].lines().next().unwrap_or("").trim_end();
    let start = before.ceil_char_boundary(before.len().saturating_sub(SHOWN_BEFORE));
    let cut = if start > 0 { "…" } else { "" };
    shorten(&format!("{cut}{}{after}", &before[start..]), SHOWN_IN_ALL)
}
