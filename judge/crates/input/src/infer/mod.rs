//! Guesses a format from sample inputs.
//!
//! ```text
//! input    structure                 format
//! 3        a value                   n:1..10
//! -4 20 7  an array that it counts   a[n]:-20..20
//! ```
//!
//! 1. `search` finds the cheapest `structure` of lines and repeats that all inputs have, at the
//!    prices in `cost`. `lines` lists the ways to read one line.
//! 2. `reader` reads the inputs by that structure, and `facts` gathers what holds for each column
//!    of values.
//! 3. With a statement, `fit` chooses among the structures, and finds what is `stated` of each column.
//! 4. `write` turns all that into a format's text, with bounds and likely rules.
//! 5. The result is a [`Guess`], which lists each [`Assumption`] that the caller may overrule.
//!    Its [`Reach`] says how far it goes beyond what the inputs have in common. What they have in
//!    common and no format can say is a [`SamplePattern`].

mod assumption;
mod cost;
mod doubts;
mod facts;
mod fit;
mod guess;
mod lines;
mod pattern;
mod probe;
mod reader;
mod search;
mod stated;
mod structure;
mod write;

pub use assumption::{Assumption, Reach};
pub use doubts::{NOT_UNDERSTOOD, SEVERAL_OUTPUTS, STILL_A_GUESS, Unread};
pub use guess::Guess;
pub use pattern::{SamplePattern, Sufficient};

use std::cell::RefCell;

use crate::statement::{Reading, Statement};
use facts::Observations;
use fit::FitPurpose;
use reader::StructureReader;
use search::{Breadth, FoundStructure};
use stated::Stated;
use structure::{Count, Structure, lines_of};

/// The structure is searched for in a sample of about this many inputs and bytes. All other inputs
/// must then have it too.
const STUDIED_INPUTS: usize = 12;
const STUDIED_BYTES: usize = 30_000;
/// How often an input that lacks the structure is added to the sample, for another search.
const CORRECTIONS: usize = 6;
/// How many more values an input may have than its statement names, such as the ends of edges.
const UNDESCRIBED_COLUMNS: usize = 3;

/// The input without spaces at the ends of lines, and with exactly one newline at its end.
pub fn tidied(input: &[u8]) -> Vec<u8> {
    let lines = input.trim_ascii_end().split(|&byte| byte == b'\n');
    lines
        .flat_map(|line| line.trim_ascii_end().iter().chain(b"\n"))
        .copied()
        .collect()
}

/// A guess that accepts all the inputs, which must be `tidied` and sorted with the smallest first.
/// It has the statement's names and limits as far as they fit. The search gives up soon after `stop`
/// returns true.
pub fn infer(
    inputs: &[Vec<u8>],
    statement: Option<&Statement>,
    stop: &dyn Fn() -> bool,
) -> Option<Guess> {
    if !inputs.iter().all(|input| is_printable_ascii(input)) {
        return None;
    }
    let texts = inputs.iter().filter_map(|input| str::from_utf8(input).ok());
    let texts: Vec<_> = texts.collect();
    let mut studied = sample(&texts);
    for _ in 0..=CORRECTIONS {
        let guess = match statement {
            Some(statement) => guess_with_statement(statement, &studied, &texts, stop),
            None => guess_from_samples(&studied, &texts, stop),
        };
        match guess {
            Ok(guess) => {
                return guess.map(|it| it.with_patterns(&as_bytes(&studied), statement));
            }
            Err(misfit) => studied.push(misfit),
        }
    }
    None
}

/// A guess, if there is one, or else the first input that shows it to be wrong.
type GuessOrMisfit<'t> = Result<Option<Guess>, &'t str>;

fn guess_from_samples<'t>(
    studied: &[&'t str],
    texts: &[&'t str],
    stop: &dyn Fn() -> bool,
) -> GuessOrMisfit<'t> {
    let found = structures(studied, &[Breadth::USUAL, Breadth::NARROW], stop);
    let Some((cheapest, _)) = found.into_iter().min_by_key(|(found, _)| found.cost) else {
        return Ok(None);
    };
    let observations = observe(&cheapest.structure, texts)?.into();
    Ok(Guess::accepting(
        cheapest.structure,
        observations,
        Stated::default(),
        &as_bytes(texts),
    ))
}

fn guess_with_statement<'t>(
    statement: &Statement,
    studied: &[&'t str],
    texts: &[&'t str],
    stop: &dyn Fn() -> bool,
) -> GuessOrMisfit<'t> {
    let found = structures_for(&statement.readings[0], studied, stop);
    let Some(best) = fit::best_structure(statement, found, &as_bytes(studied)) else {
        return Ok(None);
    };
    let observations = observe(best.structure(), texts)?;
    let Some(guess) = best.fit(observations, &as_bytes(studied), FitPurpose::Result) else {
        return Ok(None);
    };
    match texts.iter().find(|it| !guess.format.accepts(it.as_bytes())) {
        Some(misfit) => Err(misfit),
        None => Ok(Some(guess)),
    }
}

/// The structures that a statement chooses among, those that it seems to describe first.
fn structures_for(
    reading: &Reading,
    studied: &[&str],
    stop: &dyn Fn() -> bool,
) -> Vec<(FoundStructure, Observations)> {
    // The search asks about a few kinds of count many thousands of times.
    let answers = RefCell::new(Vec::new());
    let is_written = |count: Count| {
        let (kind, mut answers) = (count.arithmetic(), answers.borrow_mut());
        if let Some(&(_, answer)) = answers.iter().find(|(known, _)| *known == kind) {
            return answer;
        }
        let answer = match kind {
            Some(arithmetic) => reading.has_arithmetic(arithmetic, None),
            None => reading.has_count_of_two_variables(),
        };
        answers.push((kind, answer));
        answer
    };
    let is_likely = |count: Count| count.is_common() || is_written(count);
    let wide = Breadth {
        is_for_statement: true,
        allows: &is_likely,
        is_written: &|count| count.arithmetic().is_some() && is_written(count),
        slack: 50,
        max_found: 150,
        ..Breadth::USUAL
    };
    // Small samples fit many structures by chance, which may crowd out the one that is described.
    let (counts, lengths) = (reading.places_of_counts(), reading.places_of_lengths());
    let is_among =
        |count: Count, places: &[usize]| count.columns().iter().all(|it| places.contains(it));
    let described = Breadth {
        allows: &|count| is_likely(count) && is_among(count, &counts),
        allows_in_line: &|count| is_among(count, &lengths),
        max_columns: reading.number_of_values() + UNDESCRIBED_COLUMNS,
        slack: 100,
        ..wide
    };
    let narrow = |breadth| Breadth {
        is_narrow: true,
        ..breadth
    };
    let mut found = structures(studied, &[described, narrow(described)], stop);
    let mut searches = vec![wide];
    if found.is_empty() {
        searches.extend([narrow(wide), Breadth::USUAL, Breadth::NARROW]);
    }
    let mut others = structures(studied, &searches, stop);
    others.retain(|other| found.iter().all(|it| it.0.structure != other.0.structure));
    found.append(&mut others);
    found
}

fn as_bytes<'t>(texts: &[&'t str]) -> Vec<&'t [u8]> {
    texts.iter().map(|text| text.as_bytes()).collect()
}

/// The likely structures of these inputs, with what the inputs hold in each. They come from the first
/// search that finds any.
fn structures(
    texts: &[&str],
    searches: &[Breadth],
    stop: &dyn Fn() -> bool,
) -> Vec<(FoundStructure, Observations)> {
    let observed = |mut found: FoundStructure| {
        let observations = observe(&found.structure, texts).ok()?;
        // An array that is always empty shows nothing of its values.
        if observations.columns.values().any(|facts| facts.count == 0) {
            return None;
        }
        found.cost += cost::MIXED_COLUMN * observations.mixed_columns();
        Some((found, observations))
    };
    let found_with = |breadth: &Breadth| {
        let found = search::cheapest(texts, *breadth, stop);
        Vec::from_iter(found.into_iter().filter_map(observed))
    };
    searches
        .iter()
        .map(found_with)
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// The inputs to search in. The very smallest show the least, so these are spread over all that are
/// small enough. If none is, the sample is the smallest input.
fn sample<'t>(texts: &[&'t str]) -> Vec<&'t str> {
    let is_small = |text: &&&str| text.len() <= STUDIED_BYTES / STUDIED_INPUTS;
    let small = texts.iter().take_while(is_small).count().max(1);
    let largest_first = texts.iter().take(small).rev().copied();
    largest_first
        .step_by(small.div_ceil(STUDIED_INPUTS))
        .collect()
}

/// What the inputs hold in each column. The error is the first input that lacks the structure.
fn observe<'t>(structure: &Structure, texts: &[&'t str]) -> Result<Observations, &'t str> {
    let mut observations = Observations::default();
    for text in texts {
        let lines = lines_of(text);
        let mut reader = StructureReader::new(&lines, Some(&mut observations));
        if reader.block(structure).is_none() || !reader.has_ended() {
            return Err(text);
        }
    }
    Ok(observations)
}

/// Whether the text has only printable ASCII and newlines. No format is guessed for other text.
pub fn is_printable_ascii(text: &[u8]) -> bool {
    text.iter()
        .all(|&byte| byte == b'\n' || (b' '..=b'~').contains(&byte))
}
