//! Larger inputs for the holes. A shrunk input catches its mutants and little else, while a mistake
//! that no mutant makes is likelier to show where more is going on.

use std::collections::HashSet;
use std::time::Duration;

use super::close::Closer;
use crate::search::{Budget, Search};
use judge_base::model::Result;
use judge_compile::Built;

/// Each has a search of its own.
const SIZES: [u32; 4] = [5000, 100, 30, 12];
const MOST_INPUTS: u64 = 200;
const MOST_KEPT: usize = 12;

/// Inputs that show holes, other than the `known` ones. The sizes take turns.
pub fn larger_inputs(
    search: &mut Search,
    holes: &[&Built],
    known: &[Closer],
    time: Duration,
) -> Result<Vec<Vec<u8>>> {
    // There are never more cases than holes.
    let room = holes.len() - known.len();
    if room == 0 || !search.inputs.grow() {
        return Ok(Vec::new());
    }
    let usual = search.inputs.schedule.clone();
    let mut turns = Vec::new();
    for size in SIZES {
        search.inputs.schedule = usual.of_size(size);
        let budget = Budget {
            seed: u64::from(size) << 32,
            runs: Some(MOST_INPUTS),
            time: Some(time / SIZES.len() as u32),
            is_forgiving: true,
        };
        let mut finds: Vec<_> = search
            .hunt(holes, &budget)?
            .finds
            .into_iter()
            .flatten()
            .collect();
        // The rarest holes took longest to show, and their inputs are the least ordinary.
        finds.sort_by_key(|(index, _)| std::cmp::Reverse(*index));
        finds.dedup_by_key(|(index, _)| *index);
        // But first the longest, since mistakes of size show nowhere else.
        let longest = (0..finds.len()).max_by_key(|place| finds[*place].1.input.len());
        finds[..longest.map_or(0, |place| place + 1)].rotate_right(usize::from(longest.is_some()));
        turns.extend(finds.into_iter().map(|(_, found)| found.input).enumerate());
    }
    turns.sort_by_key(|(turn, _)| *turn);
    let mut seen: HashSet<_> = known.iter().map(|closer| closer.input.clone()).collect();
    let inputs = turns
        .into_iter()
        .map(|(_, input)| input)
        .filter(|input| seen.insert(input.clone()));
    Ok(inputs.take(room.min(MOST_KEPT)).collect())
}
