//! The figures with which `judge run` ends: where a new run stands among all that are recorded.

use std::collections::HashMap;

use super::statistics::{Change, best, gain, mean, relative};
use super::{cases_by_hash, hash_of, is_shard, is_whole};
use judge_base::model::CaseResult;
use judge_engine::StoredRun;

pub struct Progress<'a> {
    pub run: &'a StoredRun,
    pub sum: f64,
    pub mean: Option<f64>,
    pub failures: usize,
    /// Against the best score that any run has had on each input.
    pub relative: f64,
    /// The number of the last run before this command, and how this one differs from it.
    pub change: Option<(u64, Change)>,
}

impl<'a> Progress<'a> {
    pub fn of(run: &'a StoredRun, all: &[StoredRun]) -> Self {
        let (header, objective) = (&run.header, run.header.objective);
        // Another program's scores say nothing of these.
        let alike = || {
            all.iter()
                .filter(|other| other.header.scorer == header.scorer)
        };
        let mut bests: HashMap<_, Option<f64>> = HashMap::new();
        for case in alike().flat_map(|other| &other.cases) {
            let known = bests.entry(hash_of(case)).or_default();
            *known = best(objective, [*known, case.score].into_iter());
        }
        let gains_over = |other: &StoredRun| {
            let before = cases_by_hash(other);
            let gain_on = |(hash, case): (&str, &CaseResult)| {
                Some(gain(objective, before.get(hash)?.score, case.score))
            };
            Vec::from_iter(cases_by_hash(run).into_iter().filter_map(gain_on))
        };
        let is_earlier = |other: &&StoredRun| {
            other.number < run.number
                && other.header.started_ms != header.started_ms
                && !is_shard(other)
        };
        // The last run that went through, if there is one, and not a rerun of a single case.
        let mut earlier = Vec::from_iter(alike().filter(is_earlier));
        earlier.sort_by_key(|other| (is_whole(other), other.number));
        let mut changes = earlier.iter().rev().map(|it| (it.number, gains_over(it)));
        let change = changes.find(|(_, gains)| !gains.is_empty());
        let scores = || run.cases.iter().map(|case| case.score);
        let relatives = run.cases.iter().map(|case| {
            relative(
                objective,
                case.score,
                bests.get(hash_of(case)).copied().flatten(),
            )
        });
        Self {
            run,
            sum: scores().flatten().sum::<f64>() + 0.0,
            mean: mean(scores().flatten()),
            failures: scores().filter(Option::is_none).count(),
            relative: mean(relatives).unwrap_or(0.0),
            change: change.map(|(number, gains)| (number, Change::of(&gains))),
        }
    }
}
