//! Guesses a format from inputs.
//!
//! `layout` describes lines and blocks, and `search` finds the simplest layout that all inputs have.
//! `facts` gathers what holds for each column of it, `guess` turns that into bounds and likely
//! rules, and `spell` writes them as a format.

mod cost;
mod doubt;
mod facts;
mod guess;
mod layout;
mod lines;
mod search;
mod spell;
mod walk;

pub use doubt::Doubt;
pub use guess::Guess;

use facts::Survey;
use walk::Walk;

/// The layout is sought in the first inputs that fit these bounds. All the others must then have it.
const STUDIED_INPUTS: usize = 12;
const STUDIED_BYTES: usize = 30_000;
/// How often an input that does not have it joins them.
const CORRECTIONS: usize = 6;
/// What a layout pays for a column that mixes numbers and words.
const MIXED_COLUMN_COST: u32 = 40;

/// The input without spaces at the ends of its lines, which no format has.
pub fn tidied(input: &[u8]) -> Vec<u8> {
    let lines = input.trim_ascii_end().split(|&byte| byte == b'\n');
    lines
        .flat_map(|line| line.trim_ascii_end().iter().chain(b"\n"))
        .copied()
        .collect()
}

/// A guess that accepts all the inputs, which are `tidied` and come smallest first. The search
/// gives up soon after `stop` holds.
pub fn infer(inputs: &[Vec<u8>], stop: &dyn Fn() -> bool) -> Option<Guess> {
    let texts: Vec<&str> = inputs
        .iter()
        .map(|input| {
            str::from_utf8(input)
                .ok()
                .filter(|text| is_plain(text.as_bytes()))
        })
        .collect::<Option<_>>()?;
    let small = texts
        .iter()
        .take_while(|text| text.len() <= STUDIED_BYTES / STUDIED_INPUTS)
        .count();
    // The smallest inputs hide the most, so the studied ones are spread out.
    let mut studied: Vec<_> = texts[..small.max(1).min(texts.len())]
        .iter()
        .rev()
        .step_by(small.div_ceil(STUDIED_INPUTS).max(1))
        .copied()
        .collect();
    for _ in 0..=CORRECTIONS {
        let cost = |(layout, cost): &(layout::Layout, u32)| {
            Some(cost + MIXED_COLUMN_COST * survey(layout, &studied).ok()?.mixed_columns())
        };
        let layouts = search::simplest(&studied, stop);
        let (layout, _) = layouts
            .iter()
            .min_by_key(|found| cost(found).unwrap_or(u32::MAX))?;
        match survey(layout, &texts) {
            Ok(survey) => return Guess::accepting(layout, survey, inputs),
            Err(misfit) => studied.push(misfit),
        }
    }
    None
}

/// What the inputs hold in each column, or the first that does not have the layout.
fn survey<'t>(layout: &layout::Layout, texts: &[&'t str]) -> Result<Survey, &'t str> {
    let mut survey = Survey::default();
    for text in texts {
        let lines = layout::lines_of(text);
        let mut walk = Walk::new(&lines, Some(&mut survey));
        if walk.block(layout).is_none() || !walk.has_ended() {
            return Err(text);
        }
    }
    Ok(survey)
}

/// Only such text has a guess.
pub fn is_plain(text: &[u8]) -> bool {
    text.iter()
        .all(|&byte| byte == b'\n' || (b' '..=b'~').contains(&byte))
}
