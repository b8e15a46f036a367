//! `--shard` and `judge merge`: splits a run between machines, and joins the parts' results.
//!
//! Solutions go to the shards round-robin, in the order of the report. That balances every problem,
//! and lets `merge.rs` restore the order from the shards alone. `fingerprint.rs` tells whether two
//! shards are parts of the same run.

mod fingerprint;
mod merge;

pub use fingerprint::fingerprint;
pub use merge::merge;

use judge_base::model::Shard;

/// The shard's share of one problem's solutions. `earlier` counts the solutions of the problems
/// before it, and is advanced past these.
pub fn share_of<T>(shard: Shard, solutions: Vec<T>, earlier: &mut usize) -> Vec<T> {
    let ranks = *earlier..;
    *earlier += solutions.len();
    let ranked = ranks.zip(solutions);
    let own = ranked.filter(|(rank, _)| rank % shard.count + 1 == shard.index);
    own.map(|(_, solution)| solution).collect()
}
