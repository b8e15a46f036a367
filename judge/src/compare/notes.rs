//! What the reader of a comparison must know besides its figures.

use super::{is_cut_short, is_shard};
use judge_base::model::text::count;
use judge_engine::StoredRun;

/// The conditions that were not the same for all the runs, and could explain a change.
pub fn differences(runs: &[&StoredRun]) -> Vec<String> {
    type Fact = fn(&StoredRun) -> String;
    let differs = |fact: Fact| runs.iter().any(|run| fact(run) != fact(runs[0]));
    let facts: [(_, Fact); 4] = [
        ("were scored by different programs", |run| {
            run.header.scorer.clone()
        }),
        ("were given different objectives", |run| {
            run.header.objective.name().to_owned()
        }),
        ("had different limits", |run| {
            format!(
                "{} {}",
                run.header.time_limit_ms, run.header.memory_limit_kib
            )
        }),
        (
            "had different numbers of jobs, which matters to a solution that watches the clock",
            |run| run.header.jobs.to_string(),
        ),
    ];
    let found = facts.into_iter().filter(|(_, fact)| differs(*fact));
    found
        .map(|(what, _)| format!("these runs {what}"))
        .collect()
}

/// What the figures on `shared` inputs leave out. `most` is the most inputs that any run has.
pub fn omissions(runs: &[&StoredRun], shared: usize, most: usize) -> Vec<String> {
    let mut notes = Vec::new();
    for run in runs {
        let (number, ran, planned) = (run.number, run.cases.len(), run.header.case_count);
        if is_cut_short(run) {
            notes.push(format!(
                "#{number} ended after {ran} of {}",
                count(planned, "case")
            ));
        } else if is_shard(run) {
            notes.push(format!(
                "#{number} is only a shard; `judge merge` joins it with the others"
            ));
        }
    }
    if most > shared {
        notes.push(format!(
            "some of these runs have more inputs, up to {most}, than all share"
        ));
    }
    notes
}
