//! Finding larger inputs that close the holes too, for `--save`.
//!
//! A *hole* is a wrong mutant that the cases accept, and the *cover* is the few shrunk inputs that
//! catch them all. Those catch little else. A mistake that no mutant makes is likelier to show on
//! an input in which more is going on.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::Duration;

use judge_base::model::Result;

use super::cover::Cover;
use crate::search::Search;
use crate::search::batches::{Budget, Failure, Strictness, find_failures};

/// Each size gets a search of its own.
const SIZES: [u32; 4] = [5000, 100, 30, 12];
const RUNS_PER_SIZE: u64 = 200;
const MAX_KEPT: usize = 12;

/// Returns inputs that the cover lacks, taking one of each size in turn.
pub fn larger_inputs(search: &mut Search, cover: &Cover, time: Duration) -> Result<Vec<Vec<u8>>> {
    let mut holes = Vec::from_iter(cover.inputs.iter().flat_map(|input| &input.holes));
    holes.sort_by_key(|hole| hole.survivor.mutant);
    let suspects = Vec::from_iter(holes.iter().map(|hole| &hole.survivor.built));
    // No more cases are stored than there are holes.
    let room = (holes.len() - cover.inputs.len()).min(MAX_KEPT);
    // Only a format can be asked for a size, so a generator program gives no larger inputs.
    let usual_schedule = match search.inputs.format_source() {
        Some(source) if room > 0 => source.schedule.clone(),
        _ => return Ok(Vec::new()),
    };

    // Each input, with its rank among those of its size.
    let mut ranked = Vec::new();
    for size in SIZES {
        if let Some(source) = search.inputs.format_source_mut() {
            source.schedule = usual_schedule.with_fixed_size(size);
        }
        let budget = Budget {
            seed: u64::from(size) << 32,
            runs: Some(RUNS_PER_SIZE),
            time: Some(time / SIZES.len() as u32),
            strictness: Strictness::Lenient,
        };
        let failures = find_failures(search, &suspects, &budget)?.failures;
        let inputs = best_first(failures.into_iter().flatten().collect());
        ranked.extend(inputs.into_iter().enumerate());
    }
    ranked.sort_by_key(|(rank, _)| *rank);

    let mut seen: HashSet<_> = cover.inputs.iter().map(|old| old.text.clone()).collect();
    let inputs = ranked.into_iter().map(|(_, input)| input);
    let new_inputs = inputs.filter(|input| seen.insert(input.clone()));
    Ok(new_inputs.take(room).collect())
}

/// The longest input comes first, since mistakes of size show nowhere else. The others follow from
/// the last found to the first, since a hole that took long to show needed an unusual input.
fn best_first(mut failures: Vec<Failure>) -> Vec<Vec<u8>> {
    failures.sort_by_key(|failure| Reverse(failure.index));
    failures.dedup_by_key(|failure| failure.index);
    let mut inputs = Vec::from_iter(failures.into_iter().map(|found| found.counterexample.input));
    if let Some(longest) = (0..inputs.len()).max_by_key(|position| inputs[*position].len()) {
        inputs[..=longest].rotate_right(1);
    }
    inputs
}
