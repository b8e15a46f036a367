//! What the reader of a comparison must know besides its figures.

use super::{is_cut_short, is_shard};
use judge_base::model::text::count;
use judge_engine::StoredRun;

/// The conditions that were not the same for all the runs, and could explain a change.
pub fn differences(runs: &[&StoredRun]) -> Vec<String> {
    let mut notes = Vec::new();
    let mut note_if_unequal = |fact: fn(&StoredRun) -> String, what: &str| {
        if runs.iter().any(|run| fact(run) != fact(runs[0])) {
            notes.push(format!("these runs {what}"));
        }
    };
    note_if_unequal(
        |run| run.header.scorer.clone(),
        "were scored by different programs",
    );
    note_if_unequal(
        |run| run.header.objective.name().to_owned(),
        "were given different objectives",
    );
    note_if_unequal(
        |StoredRun { header, .. }| format!("{} {}", header.time_limit_ms, header.memory_limit_kib),
        "had different limits",
    );
    note_if_unequal(
        |run| run.header.jobs.to_string(),
        "had different numbers of jobs, which matters to a solution that watches the clock",
    );
    notes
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
