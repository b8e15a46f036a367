//! The figures with which `judge run` ends: where a new run stands among all that are recorded.

use std::collections::HashMap;

use super::notes::differences;
use super::statistics::{Change, best, gain, mean, relative};
use super::{cases_by_hash, change_between, hash_of, is_shard, is_whole};
use judge_engine::StoredRun;

pub struct RunSummary<'a> {
    pub run: &'a StoredRun,
    pub sum: f64,
    pub mean: Option<f64>,
    pub failures: usize,
    /// The mean relative score, against the best that any run has had on each input.
    pub relative: f64,
    /// The number of the last run before this command, and how this one differs from it.
    pub change: Option<(u64, Change)>,
    pub notes: Vec<String>,
}

impl<'a> RunSummary<'a> {
    pub fn of(run: &'a StoredRun, all: &[StoredRun]) -> Self {
        let (header, objective) = (&run.header, run.header.objective);
        // Loose sources of several problems may share one folder, and even their inputs.
        let is_same_problem = |other: &&StoredRun| {
            other.header.objective == objective || other.header.scorer == header.scorer
        };
        let alike = Vec::from_iter(all.iter().filter(is_same_problem));
        let mut bests: HashMap<_, Option<f64>> = HashMap::new();
        for case in alike.iter().flat_map(|other| &other.cases) {
            let known = bests.entry(hash_of(case)).or_default();
            *known = best(objective, [*known, case.score].into_iter());
        }
        let (mut change, mut notes) = (None, Vec::new());
        if let Some((other, gains)) = previous_run(run, &alike) {
            change = Some((other.number, change_between([other, run], &gains)));
            notes = differences(&[other, run]);
            if gains.len() < cases_by_hash(run).len() {
                let (number, shared) = (other.number, gains.len());
                notes.push(format!("#{number} had only {shared} of these inputs"));
            }
        }
        let scores = || run.cases.iter().map(|case| case.score);
        let relatives = run.cases.iter().map(|case| {
            let best = bests.get(hash_of(case)).copied().flatten();
            relative(objective, case.score, best)
        });
        Self {
            run,
            sum: scores().flatten().sum::<f64>() + 0.0,
            mean: mean(scores().flatten()),
            failures: scores().filter(Option::is_none).count(),
            relative: mean(relatives).unwrap_or(0.0),
            change,
            notes,
        }
    }
}

/// The earlier run to compare `run` with, and the gains over it on the inputs that both had.
///
/// A whole run is preferred to a try of a few cases, then the one that shares the most inputs, and
/// then the latest. The runs of a sweep tie on all that, and the one that did best is taken.
fn previous_run<'a>(
    run: &StoredRun,
    others: &[&'a StoredRun],
) -> Option<(&'a StoredRun, Vec<f64>)> {
    let (header, own) = (&run.header, cases_by_hash(run));
    let mut candidates = Vec::new();
    for &other in others {
        let is_same_command = other.header.started_ms == header.started_ms;
        if other.number >= run.number || is_same_command || is_shard(other) {
            continue;
        }
        let before = cases_by_hash(other);
        let gains = Vec::from_iter(own.iter().filter_map(|(hash, case)| {
            Some(gain(header.objective, before.get(hash)?.score, case.score))
        }));
        if !gains.is_empty() {
            candidates.push((other, gains));
        }
    }
    let key = |(other, gains): &(&StoredRun, Vec<f64>)| {
        (is_whole(other), gains.len(), other.header.started_ms)
    };
    let lead = |(_, gains): &(_, Vec<f64>)| -gains.iter().sum::<f64>();
    let candidates = candidates.into_iter();
    candidates.max_by(|a, b| key(a).cmp(&key(b)).then(lead(a).total_cmp(&lead(b))))
}
