//! Runs in parts: what makes two shards parts of the same run, and joining them.
//!
//! Solutions are dealt to the shards in turn, in the order of the report. That balances every
//! problem, and lets the order be restored from the shards alone.

use std::path::PathBuf;

use super::reuse::{case_key, rules_key};
use super::{Session, Settings};
use crate::build::{Key, source_key};
use crate::model::{
    Error, Group, Member, Problem, RESULT_VERSION, RunResult, Shard, ShardInfo, Verdict,
};

/// The fingerprint leaves out paths and toolchains, which may differ between a cluster's nodes.
pub fn describe(
    shard: Shard,
    session: &Session,
    problems: &[Problem],
    settings: &Settings,
) -> ShardInfo {
    let patterns: Vec<_> = settings.cases.iter().map(|pattern| &pattern.text).collect();
    let options = &session.options;
    let mut key =
        Key::of("run").with_value((patterns, settings.all, options.time_factor, options.debug));
    for problem in problems {
        let languages = &problem.languages;
        key = key
            .with_value((&problem.id, problem.time_limit))
            .with(rules_key(problem));
        for case in &problem.cases {
            key = key.with_value((&case.id, case.worth, case_key(case).ok()));
        }
        for tool in problem.checker_programs().iter().chain(&problem.interactor) {
            key = key.with(source_key(&tool.program, languages));
        }
        for missing in problem
            .completion
            .iter()
            .flat_map(|completion| &completion.inputs)
        {
            key = key
                .with_value(&missing.args)
                .with(source_key(&missing.generator, languages));
        }
        for group in problem.grading.iter().flat_map(Group::flatten) {
            let grader = group
                .grader
                .as_ref()
                .map(|grader| (source_key(&grader.program, languages), &grader.args));
            let cases = group
                .members
                .iter()
                .filter(|member| matches!(member, Member::Case(_)))
                .cloned()
                .collect();
            key = key.with_value((
                grader,
                Group {
                    grader: None,
                    members: cases,
                    ..group.clone()
                },
            ));
        }
        for solution in problem
            .solutions
            .iter()
            .filter(|solution| solution.selected)
        {
            key = key
                .with_value((&solution.id, &solution.expectation))
                .with(source_key(&solution.program, languages));
        }
    }
    ShardInfo {
        shard,
        fingerprint: key.to_string(),
    }
}

/// Settles `ok`. A run in which nothing was judged has failed, unless it is only a shard.
pub fn conclude(result: &mut RunResult) {
    let judged_any = result
        .solutions()
        .any(|solution| solution.verdict != Verdict::Skipped);
    if result.complete && result.shard.is_none() && result.errors.is_empty() && !judged_any {
        let has_solutions = result.solutions().next().is_some();
        result.errors.push(match has_solutions {
            true => Error::new("nothing was judged: every solution was skipped")
                .remedy("`judge doctor` shows the toolchains"),
            false => Error::new("nothing to judge: there are no solutions")
                .remedy("name a source file, or add one to the solutions folder"),
        });
    }
    result.ok = result.complete && result.exit_code() == 0;
}

/// The result that one run of everything would have given.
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
        merged.wall_ms = merged.wall_ms.max(part.wall_ms);
    }
    let mut turns = (0..parts.len()).cycle();
    for index in 0..parts.first().map_or(0, |(_, part)| part.problems.len()) {
        let hands = parts
            .iter_mut()
            .map(|(_, part)| std::mem::take(&mut part.problems[index].solutions).into_iter());
        let mut hands: Vec<_> = hands.collect();
        let mut problem = parts[0].1.problems[index].clone();
        for turn in turns
            .by_ref()
            .take(hands.iter().map(ExactSizeIterator::len).sum())
        {
            let uneven = || {
                vec![Error::at(
                    &parts[turn].0,
                    format!("solutions of {} are missing from this shard", problem.id),
                )]
            };
            problem
                .solutions
                .push(hands[turn].next().ok_or_else(uneven)?);
        }
        merged.problems.push(problem);
    }
    conclude(&mut merged);
    Ok(merged)
}

fn add_new<T: Clone + PartialEq>(all: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !all.contains(item) {
            all.push(item.clone());
        }
    }
}

/// Why these, in the order of their indices, are not the shards of one finished run.
fn faults(parts: &[(PathBuf, RunResult)]) -> Vec<Error> {
    let mut faults = Vec::new();
    let mut seen: Vec<(&PathBuf, &RunResult, &ShardInfo)> = Vec::new();
    for (path, part) in parts {
        let Some(info) = part
            .shard
            .as_ref()
            .filter(|info| (1..=info.shard.count).contains(&info.shard.index))
        else {
            faults.push(
                Error::at(path, "this is not a shard")
                    .remedy("make each part with `judge run --shard I/N --json FILE`"),
            );
            continue;
        };
        let Shard { index, count } = info.shard;
        let limits = |result: &RunResult| -> Vec<_> {
            result
                .problems
                .iter()
                .map(|p| (p.id.clone(), p.time_limit_ms, p.case_count))
                .collect()
        };
        let fault = match (seen.first(), seen.last()) {
            (Some((first, _, other)), _) if other.shard.count != count => Some(format!(
                "this is one of {count} shards, and {} is one of {}",
                first.display(),
                other.shard.count
            )),
            (_, Some((last, _, other))) if other.shard.index == index => Some(format!(
                "shard {index}/{count} is repeated: {} is the same one",
                last.display()
            )),
            _ if !part.complete => Some(format!(
                "shard {index}/{count} is incomplete; --incremental resumes it"
            )),
            (Some((first, result, other)), _)
                if other.fingerprint != info.fingerprint || limits(result) != limits(part) =>
            {
                Some(format!(
                    "this shard was judged on other cases, solutions, limits or flags than {}, or by another version",
                    first.display()
                ))
            }
            _ => None,
        };
        faults.extend(fault.map(|fault| Error::at(path, fault)));
        seen.push((path, part, info));
    }
    if let Some(count) = seen.first().map(|(.., info)| info.shard.count) {
        let is_missing = |index: &usize| seen.iter().all(|(.., info)| info.shard.index != *index);
        faults.extend(
            (1..=count)
                .filter(is_missing)
                .take(20)
                .map(|index| Error::new(format!("shard {index}/{count} is missing"))),
        );
    }
    faults
}
