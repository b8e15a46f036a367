//! Records the run that `judge merge` has joined from shards, which may have run on other machines.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Recording, Records, StoredRun};
use judge_base::model::{Error, RECORD_VERSION, Result, SolutionResult};

/// Gives the solution's run its number here. Merging the same shards again adds no second run.
pub fn record_joined(records: &Records, solution: &mut SolutionResult) -> Result<()> {
    let Some(run) = &mut solution.run else {
        return Ok(());
    };
    if run.header.version != RECORD_VERSION {
        let version = run.header.version;
        let error = Error::new(format!("a shard's run has the unknown version {version}"));
        return Err(error.remedy("use a newer judge"));
    }
    let mut known = Vec::new();
    if records.runs().is_dir() {
        (known, _) = records.read()?;
    }
    let cases = Vec::from_iter(solution.cases.iter().filter(|case| case.input.is_some()));
    let is_same = |other: &&StoredRun| {
        let mut pairs = other.cases.iter().zip(&cases);
        other.header == run.header && pairs.all(|(one, two)| one.wall_ms == two.wall_ms)
    };
    run.home = Some(records.home.clone());
    if let Some(same) = known.iter().find(is_same) {
        run.number = same.number;
        return Ok(());
    }
    let mut sources = BTreeMap::new();
    for (name, text) in &run.sources {
        let damaged = |cause| Error::new(format!("a shard's copy of {name} is damaged: {cause}"));
        sources.insert(name.clone(), BASE64_STANDARD.decode(text).map_err(damaged)?);
    }
    let recording = Recording::create(records.clone(), run.header.clone(), &sources)?;
    run.number = recording.run.number;
    cases.iter().try_for_each(|case| recording.add(case))
}
