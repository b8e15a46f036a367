//! Joins the results of shards, after making sure that they are all the parts of one run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use judge_base::model::{
    Error, ProblemResult, RESULT_VERSION, RunHeader, RunResult, Shard, ShardInfo,
};

/// The result that one run of everything would have given. Each part comes with its file's path.
pub fn merge(mut parts: Vec<(PathBuf, RunResult)>) -> Result<RunResult, Vec<Error>> {
    if let [(_, whole)] = &mut parts[..]
        && whole.shard.is_none()
    {
        return Ok(std::mem::take(whole));
    }
    parts.sort_by_key(|(_, part)| part.shard.as_ref().map(|info| info.shard.index));
    let faults = faults(&parts);
    if !faults.is_empty() {
        return Err(faults);
    }
    let mut merged = RunResult {
        version: RESULT_VERSION,
        complete: true,
        ..RunResult::default()
    };
    for (_, part) in &parts {
        add_new(&mut merged.errors, &part.errors);
        add_new(&mut merged.warnings, &part.warnings);
        add_new(&mut merged.machines, &part.machines);
        merged.cases_left_out = part.cases_left_out;
        merged.title.clone_from(&part.title);
        merged.wall_ms = merged.wall_ms.max(part.wall_ms);
    }
    merged.problems = interleave(&mut parts).map_err(|fault| vec![fault])?;
    merged.conclude();
    Ok(merged)
}

/// Takes a solution from each shard in turn, which undoes how they were shared out.
fn interleave(parts: &mut [(PathBuf, RunResult)]) -> Result<Vec<ProblemResult>, Error> {
    let mut problems = Vec::new();
    let mut turns = (0..parts.len()).cycle();
    for index in 0..parts.first().map_or(0, |(_, part)| part.problems.len()) {
        if parts[0].1.problems[index].objective.is_some() {
            problems.push(with_all_cases(parts, index)?);
            continue;
        }
        let mut shares = Vec::new();
        for (_, part) in parts.iter_mut() {
            shares.push(std::mem::take(&mut part.problems[index].solutions).into_iter());
        }
        let count = shares.iter().map(ExactSizeIterator::len).sum();
        let mut problem = parts[0].1.problems[index].clone();
        for turn in turns.by_ref().take(count) {
            let Some(solution) = shares[turn].next() else {
                let message = format!("solutions of {} are missing from this shard", problem.id);
                return Err(Error::at(&parts[turn].0, message));
            };
            problem.solutions.push(solution);
        }
        problems.push(problem);
    }
    Ok(problems)
}

/// Joins the cases of a heuristic problem's solutions. A shard that got no case has no solutions.
fn with_all_cases(parts: &[(PathBuf, RunResult)], index: usize) -> Result<ProblemResult, Error> {
    let shares = Vec::from_iter(parts.iter().map(|(_, part)| &part.problems[index]));
    let mut problem = shares[0].clone();
    problem.case_count = shares
        .iter()
        .fold(0, |sum, it| sum.saturating_add(it.case_count));
    for (place, whole) in problem.solutions.iter_mut().enumerate() {
        let mut cases = Vec::new();
        for turn in 0..problem.case_count {
            let (shard, round) = (turn % shares.len(), turn / shares.len());
            let share = shares[shard]
                .solutions
                .get(place)
                .filter(|it| it.id == whole.id && it.cases.len() == shares[shard].case_count);
            let Some(case) = share.and_then(|share| share.cases.get(round)) else {
                let message = format!("cases of {} are missing from this shard", whole.id);
                return Err(Error::at(&parts[shard].0, message));
            };
            cases.push(case.clone());
        }
        // The share with the worst outcome speaks for all, and of several the one that failed first.
        let position =
            |id: &Option<String>| cases.iter().position(|it| Some(&it.id) == id.as_ref());
        let own = shares.iter().filter_map(|share| share.solutions.get(place));
        let worst = own.min_by_key(|it| {
            let outcome = (
                !it.has_judge_error(),
                it.as_expected,
                !it.verdict.is_failure(),
            );
            (outcome, position(&it.decisive_case))
        });
        let mut run = whole.run.take();
        *whole = worst.unwrap_or(whole).clone();
        if let Some(RunHeader {
            case_count,
            shard: Some(info),
            ..
        }) = run.as_mut().map(|it| &mut it.header)
        {
            (*case_count, info.shard) = (cases.len(), Shard { index: 1, count: 1 });
        }
        whole.score = cases
            .iter()
            .filter_map(|it| it.score)
            .reduce(|sum, it| sum + it);
        (whole.cases, whole.run) = (cases, run);
    }
    Ok(problem)
}

fn add_new<T: Clone + PartialEq>(all: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !all.contains(item) {
            all.push(item.clone());
        }
    }
}

/// Every reason why the parts, sorted by index, are not the shards of one finished run.
fn faults(parts: &[(PathBuf, RunResult)]) -> Vec<Error> {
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
        let cases = problem.objective.is_none().then_some(problem.case_count);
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
