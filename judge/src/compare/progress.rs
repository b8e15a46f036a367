//! The figures with which `judge run` ends: where a new run stands among all that are recorded.

use std::collections::HashMap;

use super::notes::differences;
use super::statistics::{Change, best, gain, mean, relative};
use super::{cases_by_hash, change_between, hash_of, is_shard, is_whole};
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
    pub notes: Vec<String>,
}

impl<'a> Progress<'a> {
    pub fn of(run: &'a StoredRun, all: &[StoredRun]) -> Self {
        let (header, objective) = (&run.header, run.header.objective);
        // Loose sources of several problems may share one folder, and even their inputs.
        let alike = || {
            all.iter().filter(|other| {
                other.header.objective == objective || other.header.scorer == header.scorer
            })
        };
        let mut bests: HashMap<_, Option<f64>> = HashMap::new();
        for case in alike().flat_map(|other| &other.cases) {
            let known = bests.entry(hash_of(case)).or_default();
            *known = best(objective, [*known, case.score].into_iter());
        }
        let own = cases_by_hash(run);
        let gains_over = |other: &StoredRun| {
            let before = cases_by_hash(other);
            let gain_on = |(hash, case): (&&str, &&CaseResult)| {
                Some(gain(objective, before.get(hash)?.score, case.score))
            };
            Vec::from_iter(own.iter().filter_map(gain_on))
        };
        let is_earlier = |other: &&StoredRun| {
            other.number < run.number
                && other.header.started_ms != header.started_ms
                && !is_shard(other)
        };
        // The last run that went through on as many of these inputs as any, and not a quick try of a
        // few. Of a sweep, the run that did best.
        let earlier = alike()
            .filter(is_earlier)
            .map(|other| (other, gains_over(other)));
        let standing = |(other, gains): &(&StoredRun, Vec<f64>)| {
            let lead = -gains.iter().sum::<f64>();
            (
                (is_whole(other), gains.len(), other.header.started_ms),
                lead,
            )
        };
        let last = earlier
            .filter(|(_, gains)| !gains.is_empty())
            .max_by(|a, b| {
                let (a, b) = (standing(a), standing(b));
                a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
            });
        let mut notes = Vec::new();
        if let Some((other, gains)) = &last {
            notes = differences(&[other, run]);
            if gains.len() < own.len() {
                notes.push(format!(
                    "#{} had only {} of these inputs",
                    other.number,
                    gains.len()
                ));
            }
        }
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
            change: last.map(|(other, gains)| (other.number, change_between([other, run], &gains))),
            notes,
        }
    }
}
