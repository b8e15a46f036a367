//! Runs in parts: what makes two shards parts of the same run, and joining them.
//!
//! Solutions are dealt to the shards in turn, in the order of the report. That balances every
//! problem, and lets the order be restored from the shards alone.

mod fingerprint;
mod merge;

pub use fingerprint::fingerprint;
pub use merge::merge;

use judge_base::model::Shard;

/// This shard's hand. `dealt` counts the solutions of earlier problems.
pub fn deal<T>(solutions: Vec<T>, shard: Shard, dealt: &mut usize) -> Vec<T> {
    let turns = *dealt..;
    *dealt += solutions.len();
    let own = turns
        .zip(solutions)
        .filter(|(turn, _)| turn % shard.count + 1 == shard.index);
    own.map(|(_, solution)| solution).collect()
}
