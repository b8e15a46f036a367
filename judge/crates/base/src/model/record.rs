//! What is recorded of each run of a heuristic problem. Fields may be added, never removed or
//! changed.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Id, Objective, ShardInfo};

pub const RECORD_VERSION: u32 = 1;
/// The folder, beside a heuristic problem, that holds its runs.
pub const RECORDS_FOLDER: &str = ".judge";

/// The folders of a run for the solution's own files, and for those that were found on a search path.
pub const RUN_SOURCE: &str = "source";
pub const RUN_LIBRARIES: &str = "libraries";

/// Where a run keeps its copy of what lies at this absolute path, from the run's folder.
pub fn recorded_library(path: &Path) -> Id {
    let parts = path
        .components()
        .filter(|part| matches!(part, Component::Normal(_)));
    Id::of(
        &Path::new(RUN_LIBRARIES).join(PathBuf::from_iter(parts)),
        Path::new(""),
    )
}

/// The folder of the recorded run among whose sources this path lies.
pub fn recorded_run_of(source: &Path) -> Option<&Path> {
    let runs = Path::new(RECORDS_FOLDER).join("runs");
    source
        .ancestors()
        .find(|folder| folder.parent().is_some_and(|it| it.ends_with(&runs)))
}

/// What was run, and how. It is the first line of a run's record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunHeader {
    pub version: u32,
    /// What `--label` gave, or an empty string.
    pub label: String,
    /// The solution's path, from the folder that holds the records.
    pub source: String,
    /// The path of its copy among the run's sources.
    pub main_file: String,
    /// When the command began, in milliseconds since 1970. The runs of one command share it.
    pub started_ms: u64,
    pub objective: Objective,
    pub time_limit_ms: u64,
    pub memory_limit_kib: u64,
    /// How many programs ran at a time.
    pub jobs: usize,
    /// What `--env` and `--sweep` gave.
    pub env: BTreeMap<String, String>,
    /// The other flags that another run must repeat.
    pub flags: Vec<String>,
    /// A hash of the sources of the programs that gave the scores.
    pub scorer: String,
    /// How many cases were to be run.
    pub case_count: usize,
    /// Only some cases were picked, by `--case` or `--skip-case`.
    pub is_excerpt: bool,
    /// The shard that this run is. A run that joins shards is 1 of 1, with their fingerprint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardInfo>,
}

/// A recorded run, as a result refers to it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RecordedRun {
    /// The number by which `judge compare` knows it.
    pub number: u64,
    #[serde(flatten)]
    pub header: RunHeader,
    /// A shard carries its sources, in Base64 by their paths in the run's folder,
    /// so that `judge merge` can record them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sources: BTreeMap<String, String>,
    /// The folder that holds the records on this machine.
    #[serde(skip)]
    pub home: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RecordedInput {
    /// A hash of the input's bytes. Runs are compared on the inputs that have the same.
    pub hash: String,
    /// The numbers that describe the input, by the names that the format or the tools give them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, f64>,
}
