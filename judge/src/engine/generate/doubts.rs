//! Whether the generated cases that a run judges are those of today's recipes and of the lock.

use std::collections::HashMap;

use super::cached::ReadyCases;
use super::inputs::Generators;
use super::locked::planned_cases;
use crate::engine::case::Jury;
use crate::engine::session::Session;
use crate::formats::native::lock::Lock;
use crate::model::text::listed;
use crate::model::{Input, Problem, Result, TestSet};

/// One sentence for each kind of doubt. Only cases whose recipe has changed are made again for it.
pub fn doubts(session: &Session, problem: &Problem) -> Result<Vec<String>> {
    if problem.authoring().generate.is_empty() || problem.description().test_set != TestSet::Own {
        return Ok(Vec::new());
    }
    let lock = Lock::read(problem)?;
    let planned = planned_cases(problem)?;
    let positions: HashMap<_, _> = problem
        .cases()
        .iter()
        .map(|case| &case.id)
        .zip(0..)
        .collect();
    let (mut changed, mut missing) = (Vec::new(), Vec::new());
    for case in &planned {
        let (Some(locked), Some(&position)) =
            (lock.cases.get(case.id.as_str()), positions.get(&case.id))
        else {
            continue;
        };
        match problem.cases()[position].input {
            Input::Stored(_) if case.has_changed_since(locked) => changed.push((case, locked)),
            Input::Stored(_) => {}
            Input::Made(_) => missing.push((case, locked, position)),
        }
    }

    let mut stale = Vec::new();
    let generators = Generators::new(
        session,
        problem,
        changed.iter().map(|(case, _)| &case.recipe),
    )?;
    for (case, locked) in changed {
        let input = generators.input(&mut session.worker(), &case.recipe)?;
        if case.is_stale(locked, &case.locked(&input.path)?) {
            stale.push(&case.id);
        }
    }
    let mut drifted = Vec::new();
    if !missing.is_empty() {
        let ready = ReadyCases::of(&Jury::new(session, problem)?)?;
        for (case, locked, position) in missing {
            if case
                .locked(&ready.case(position).input)?
                .contradicts(locked)
            {
                drifted.push(&case.id);
            }
        }
    }
    let kinds = [
        (
            stale,
            "stale, since the recipe has changed (`judge gen` renews them)",
        ),
        (
            drifted,
            "not reproducible: the same recipe gave other bytes than generated.lock records",
        ),
    ];
    let found = kinds.into_iter().filter(|(ids, _)| !ids.is_empty());
    Ok(found
        .map(|(ids, state)| format!("generated cases are {state}: {}", listed(&ids)))
        .collect())
}
