//! `--shard` and `judge merge`: splits a run between machines, and joins the parts' results.
//!
//! Solutions go to the shards round-robin, in the order of the report. That balances every problem,
//! and lets `merge.rs` restore the order from the shards alone. A heuristic problem has few
//! solutions and many cases, so its cases are shared out instead. `faults.rs` makes sure that the
//! shards are parts of the same run, by the hash that `fingerprint.rs` makes.

mod faults;
mod fingerprint;
mod merge;

pub use fingerprint::fingerprint;
pub use merge::merge;

use judge_base::model::Shard;

/// The shard's share of one problem's solutions or cases. `earlier` counts those of the problems
/// before it, and is advanced past these.
pub fn share_of<T>(shard: Shard, items: Vec<T>, earlier: &mut usize) -> Vec<T> {
    let ranks = *earlier..;
    *earlier += items.len();
    let ranked = ranks.zip(items);
    let own = ranked.filter(|(rank, _)| rank % shard.count + 1 == shard.index);
    own.map(|(_, item)| item).collect()
}
