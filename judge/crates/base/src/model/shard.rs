//! The parts that a run is split into, for several machines.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Part `index` of a run that is split into `count` parts, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ShardInfo {
    #[serde(flatten)]
    pub shard: Shard,
    /// A hash of the cases, programs, limits and flags of the whole run, the same in every shard.
    pub fingerprint: String,
}
