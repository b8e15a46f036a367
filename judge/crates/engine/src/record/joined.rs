//! Records the run that `judge merge` has joined from shards, which may have run on other machines.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Recording, Records, StoredRun, output_path};
use judge_base::model::{Error, Result, RunHeader, SolutionResult};
use judge_base::sys::files;

/// Gives the solution's run its number here. Merging the same shards again adds no second run.
pub fn record_joined(records: &Records, solution: &mut SolutionResult) -> Result<()> {
    let Some(run) = &mut solution.run else {
        return Ok(());
    };
    let known = match records.runs().is_dir() {
        true => records.read()?.0,
        false => Vec::new(),
    };
    let is_same = |other: &&StoredRun| {
        let mut pairs = other
            .cases
            .iter()
            .zip(solution.cases.iter().filter(|it| it.input.is_some()));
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

    let identity = |it: &RunHeader| {
        (
            it.shard.clone().map(|it| it.fingerprint),
            it.source.clone(),
            it.env.clone(),
        )
    };
    let shards = known
        .iter()
        .filter(|it| identity(&it.header) == identity(&run.header));
    // The time tells which of several tries of a shard was merged.
    let mut outputs = BTreeMap::new();
    for shard in shards {
        for case in &shard.cases {
            outputs.insert((&case.id, case.wall_ms.map(f64::to_bits)), shard);
        }
    }
    for case in solution.cases.iter().filter(|case| case.input.is_some()) {
        recording.add(case)?;
        let shard = outputs.get(&(&case.id, case.wall_ms.map(f64::to_bits)));
        if let Some(output) = shard.and_then(|shard| shard.output(&case.id)) {
            let copy = output_path(&recording.folder, &case.id, "txt");
            files::create(&copy, files::open(&output)?).map_err(|cause| Error::at(&copy, cause))?;
        }
    }
    Ok(())
}
