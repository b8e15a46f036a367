//! Joins the results of shards, after making sure that they are all the parts of one run.

use std::path::PathBuf;

use super::faults::faults;
use judge_base::model::{
    CaseResult, Error, ProblemResult, RESULT_VERSION, RunResult, Shard, SolutionResult,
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
    let counts = shares.iter().map(|share| share.case_count);
    problem.case_count = counts.fold(0, usize::saturating_add);
    for (place, whole) in problem.solutions.iter_mut().enumerate() {
        let mut cases = Vec::new();
        for turn in 0..problem.case_count {
            let (shard, round) = (turn % shares.len(), turn / shares.len());
            if let Some(own) = shares[shard].solutions.get(place)
                && own.id == whole.id
                && own.cases.len() == shares[shard].case_count
                && let Some(case) = own.cases.get(round)
            {
                cases.push(case.clone());
            } else {
                let message = format!("cases of {} are missing from this shard", whole.id);
                return Err(Error::at(&parts[shard].0, message));
            }
        }
        let results = shares.iter().filter_map(|share| share.solutions.get(place));
        let mut run = whole.run.take();
        *whole = worst_of(results, &cases).unwrap_or(whole).clone();
        if let Some(run) = &mut run
            && let Some(info) = &mut run.header.shard
        {
            info.shard = Shard { index: 1, count: 1 };
            run.header.case_count = cases.len();
        }
        let scores = cases.iter().filter_map(|case| case.score);
        whole.score = scores.reduce(|sum, score| sum + score);
        whole.cases = cases;
        whole.run = run;
    }
    Ok(problem)
}

/// The shard's result that stands for the solution: the one with the worst outcome, and of several
/// the one whose decisive case comes first among `cases`.
fn worst_of<'a>(
    results: impl Iterator<Item = &'a SolutionResult>,
    cases: &[CaseResult],
) -> Option<&'a SolutionResult> {
    results.min_by_key(|result| {
        let is_decisive = |case: &CaseResult| Some(&case.id) == result.decisive_case.as_ref();
        (
            !result.has_judge_error(),
            result.as_expected,
            !result.verdict.is_failure(),
            cases.iter().position(is_decisive),
        )
    })
}

fn add_new<T: Clone + PartialEq>(all: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !all.contains(item) {
            all.push(item.clone());
        }
    }
}
