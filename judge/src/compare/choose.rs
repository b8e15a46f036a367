//! Decides which recorded runs are meant.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::{hash_of, is_cut_short, is_shard, is_whole};
use judge_base::model::text::count;
use judge_base::model::{Error, Id, Result};
use judge_base::sys::files::RealPath;
use judge_engine::{Records, StoredRun};

/// The runs that these words stand for, in their order and each only once.
pub fn all_named<'a>(
    records: &Records,
    all: &'a [StoredRun],
    names: &[String],
) -> Result<Vec<&'a StoredRun>> {
    let mut runs = Vec::new();
    for name in names {
        runs.extend(named(records, all, name)?);
    }
    let mut seen = HashSet::new();
    runs.retain(|run| seen.insert(run.number));
    Ok(runs)
}

/// The runs that a word stands for: the one with that number, or else the latest with that label or
/// source file. If that run is one of a sweep, the word stands for the whole sweep.
fn named<'a>(records: &Records, all: &'a [StoredRun], name: &str) -> Result<Vec<&'a StoredRun>> {
    let number = name.strip_prefix('#').unwrap_or(name).parse::<u64>().ok();
    let by_number = all.iter().find(|run| Some(run.number) == number);
    let has_label = |run: &&StoredRun| !name.is_empty() && run.header.label == name;
    let mut matching = Vec::from_iter(all.iter().filter(has_label));
    if let Some(run) = by_number {
        if matching.iter().all(|other| other.number == run.number) {
            return Ok(vec![run]);
        }
        let labelled = matching[matching.len() - 1].number;
        let error = Error::new(format!("`{name}` is a run's number, and another's label"));
        return Err(error.remedy(format!("use '#{name}' or '#{labelled}'")));
    }
    if matching.is_empty() {
        // A source that has since been removed is known by its recorded path.
        let file = Path::new(name)
            .real()
            .unwrap_or_else(|_| records.home.join(name));
        let is_source = |run: &&StoredRun| run.header.source == *Id::of(&file, &records.home);
        matching = all.iter().filter(is_source).collect();
    }
    // A run of a few cases is rarely the one that is meant.
    let latest = matching
        .iter()
        .max_by_key(|run| (is_whole(run), run.number));
    let Some(&latest) = latest else {
        let error = Error::at(
            &records.folder(),
            format!("no run has the number, label or source `{name}`"),
        );
        return Err(error.remedy("`judge compare` lists them"));
    };
    let command = |run: &StoredRun| (run.header.started_ms, is_shard(run));
    matching.retain(|run| command(run) == command(latest));
    Ok(matching)
}

/// The runs to compare if none is named, and a note of those that are left out.
///
/// Runs are compared on the inputs that they share, so a run of one case would reduce the table to
/// that case. The inputs are therefore those of the whole run that gives the largest table, and a
/// run that lacks any of them is left out.
pub fn by_default(all: &[StoredRun]) -> (Vec<&StoredRun>, Option<String>) {
    let mut runs = Vec::from_iter(all.iter().filter(|run| !is_shard(run)));
    if runs.is_empty() {
        runs.extend(all);
    }
    let has_whole = runs.iter().any(|run| is_whole(run));
    let hashes = runs.iter().map(|run| run.cases.iter().map(hash_of));
    let inputs = Vec::from_iter(hashes.map(BTreeSet::from_iter));
    // Each set of inputs is tried once, and the latest wins a tie.
    let (mut candidates, mut seen) = (Vec::new(), HashSet::new());
    for (run, set) in runs.iter().zip(&inputs).rev() {
        if (is_whole(run) || !has_whole) && seen.insert(set) {
            candidates.push(set);
        }
    }
    let size_of_table = |wanted: &&BTreeSet<&str>| {
        let rows = inputs.iter().filter(|set| wanted.is_subset(set)).count();
        std::cmp::Reverse((rows > 1, rows * wanted.len()))
    };
    let Some(wanted) = candidates.into_iter().min_by_key(size_of_table) else {
        return (runs, None);
    };
    let (mut chosen, mut left_out) = (Vec::new(), Vec::new());
    for (run, own) in runs.into_iter().zip(&inputs) {
        if wanted.is_subset(own) && (!is_cut_short(run) || !has_whole) {
            chosen.push(run);
        } else {
            left_out.push(run.number.to_string());
        }
    }
    (chosen, left_out_note(&left_out))
}

fn left_out_note(numbers: &[String]) -> Option<String> {
    const LISTED: usize = 10;
    if numbers.is_empty() {
        return None;
    }
    let runs = count(numbers.len(), "run");
    let earlier = if numbers.len() > LISTED { "…, " } else { "" };
    let latest = numbers[numbers.len().saturating_sub(LISTED)..].join(", ");
    Some(format!(
        "{runs} left out, for ending early or lacking some of these inputs ({earlier}{latest}); \
         name runs to compare them"
    ))
}
