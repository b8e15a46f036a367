//! Finds why some results are not all the shards of one finished run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use judge_base::model::{Error, RunResult, Shard, ShardInfo};

/// Every reason why the parts, sorted by index, are not the shards of one finished run.
pub fn faults(parts: &[(PathBuf, RunResult)]) -> Vec<Error> {
    let mut faults = Vec::new();
    let mut shards = Vec::new();
    for (path, result) in parts {
        match &result.shard {
            Some(info) if (1..=info.shard.count).contains(&info.shard.index) => {
                shards.push((path, result, info));
            }
            _ => faults.push(
                Error::at(path, "this is not a shard")
                    .remedy("make each part with `judge run --shard I/N --json FILE`"),
            ),
        }
    }
    // Each shard is compared with the majority, so that one stale file does not get all the others
    // blamed.
    let mut votes = HashMap::new();
    for (.., info) in &shards {
        *votes.entry(run_of(info)).or_insert(0) += 1;
    }
    // Of several with the most votes, `min_by_key` takes the first, and `max_by_key` the last.
    let candidates = shards.iter();
    let most_usual = candidates.min_by_key(|(.., info)| Reverse(votes[&run_of(info)]));
    let Some((usual_path, usual_result, usual)) = most_usual else {
        return faults;
    };
    let (usual_path, usual_count) = (usual_path.display(), usual.shard.count);
    let mut seen = BTreeMap::new();
    for (path, result, info) in &shards {
        let Shard { index, count } = info.shard;
        let fault = if count != usual_count {
            format!("this is one of {count} shards, and {usual_path} is one of {usual_count}")
        } else if let Some(first) = seen.insert(index, path) {
            let first = first.display();
            format!("shard {index}/{count} is repeated: {first} is the same one")
        } else if !result.complete {
            format!("shard {index}/{count} is incomplete; --incremental resumes it")
        } else if info.fingerprint != usual.fingerprint
            || !outline(result).eq(outline(usual_result))
        {
            format!(
                "shard {index}/{count} was judged on other cases, solutions, limits or flags \
                 than {usual_path}, or by another version"
            )
        } else {
            continue;
        };
        faults.push(Error::at(path, fault));
    }
    faults.extend(missing(seen.into_keys().collect(), usual_count));
    faults
}

/// What all the shards of one run have in common.
fn run_of(info: &ShardInfo) -> (usize, &str) {
    (info.shard.count, &info.fingerprint)
}

/// The id and the time limit of each problem, and its number of cases unless those are shared out.
fn outline(result: &RunResult) -> impl Iterator<Item = (&str, u64, Option<usize>)> {
    result.problems.iter().map(|problem| {
        let cases = match problem.objective {
            Some(_) => None,
            None => Some(problem.case_count),
        };
        (&*problem.id, problem.time_limit_ms, cases)
    })
}

/// An error for the shards that are not among the ascending indices `present`. It lists them as
/// `2,5-7`, which a cluster's job arrays accept.
fn missing(present: Vec<usize>, count: usize) -> Option<Error> {
    // Each gap runs from just after one present index to just before the next.
    let starts = [0].iter().chain(&present);
    let ends = present.iter().map(|index| index - 1).chain([count]);
    let gaps = starts.zip(ends).filter(|(before, last)| *before < last);
    let gaps = gaps.map(|(before, last)| match before + 1 {
        first if first == last => first.to_string(),
        first => format!("{first}-{last}"),
    });
    let gaps = gaps.collect::<Vec<_>>().join(",");
    match count - present.len() {
        0 => None,
        1 => Some(Error::new(format!("shard {gaps}/{count} is missing"))),
        _ => Some(Error::new(format!("shards {gaps} of {count} are missing"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_shards_are_listed_in_ranges() {
        for (present, message) in [
            (vec![1, 2, 3, 4, 5], None),
            (vec![1, 2, 3, 5], Some("shard 4/5 is missing")),
            (vec![2], Some("shards 1,3-5 of 5 are missing")),
            (vec![3, 5], Some("shards 1-2,4 of 5 are missing")),
        ] {
            assert_eq!(missing(present, 5), message.map(Error::new));
        }
    }
}
