//! Whether the generated cases that a run judges are those of today's recipes and of the lock.

use std::collections::{BTreeMap, HashMap};

use super::cached::ReadyCases;
use super::inputs::Generators;
use super::locked::{Planned, planned_cases, stored_hash};
use crate::case::Jury;
use crate::session::Session;
use judge_base::model::text::listed;
use judge_base::model::{Case, Error, Id, Problem, Result, TestSet, Warning, WarningKind};
use judge_base::testdata::lock::{Lock, LockedCase};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Stale,
    Drifted,
    Broken,
    Unpinned,
    OtherAnswer,
}

impl State {
    fn words(self) -> &'static str {
        match self {
            Self::Stale => "stale, since the recipe has changed (`judge gen` renews them)",
            Self::Drifted | Self::Broken => {
                "not reproducible: the same recipe gave other bytes than generated.lock records"
            }
            Self::Unpinned => {
                "not in generated.lock, so nothing says that they are the setter's (`judge gen` pins them)"
            }
            Self::OtherAnswer => {
                "answered otherwise than generated.lock records (if the reference is right, `judge gen` renews them)"
            }
        }
    }
}

/// One for each kind of doubt about the `wanted` cases. A stored one is made again only if its recipe has changed.
pub fn doubts(session: &Session, problem: &Problem, wanted: &[usize]) -> Result<Vec<Warning>> {
    if problem.authoring().generate.is_empty() || problem.description().test_set != TestSet::Own {
        return Ok(Vec::new());
    }
    let lock = Lock::read(problem)?;
    let planned = planned_cases(problem)?;
    let positions: HashMap<_, _> = wanted
        .iter()
        .map(|&index| (&problem.cases()[index].id, index))
        .collect();
    let mut by_state: BTreeMap<State, Vec<&Id>> = BTreeMap::new();
    let (mut changed, mut made) = (Vec::new(), Vec::new());
    for (case, &position) in planned
        .iter()
        .filter_map(|case| Some((case, positions.get(&case.id)?)))
    {
        match (
            lock.cases.get(case.id.as_str()),
            problem.cases()[position].recipe(),
        ) {
            (None, _) if !case.is_stored => {
                by_state.entry(State::Unpinned).or_default().push(&case.id)
            }
            (Some(locked), None) if case.has_changed_since(locked) => changed.push((case, locked)),
            (Some(locked), Some(_)) => made.push((case, locked, position)),
            _ => {}
        }
    }

    let generators = Generators::new(
        session,
        problem,
        changed.iter().map(|(case, _)| &case.recipe),
    )?;
    let are_stale = session.map(&changed, |worker, (case, locked)| {
        let input = generators.input(worker, &case.recipe)?;
        Ok::<_, Error>(case.is_stale(locked, &case.locked(&input.path)?))
    })?;
    for ((case, _), is_stale) in changed.iter().zip(are_stale) {
        by_state
            .entry(State::Stale)
            .or_default()
            .extend(is_stale?.then_some(&case.id));
    }
    if !made.is_empty() {
        let ready = ReadyCases::of(&Jury::new(session, problem)?)?;
        let states = session.map(&made, |_, (case, locked, position)| {
            state_of_made(problem, case, locked, &ready.case(*position))
        })?;
        for ((case, ..), state) in made.iter().zip(states) {
            if let Some(state) = state? {
                by_state.entry(state).or_default().push(&case.id);
            }
        }
    }
    let found = by_state.into_iter().filter(|(_, ids)| !ids.is_empty());
    Ok(found
        .map(|(state, ids)| {
            let kind = match state {
                State::Broken => WarningKind::IrreproducibleCases,
                _ => WarningKind::StaleCases,
            };
            Warning::new(
                kind,
                format!("generated cases are {}: {}", state.words(), listed(&ids)),
            )
        })
        .collect())
}

fn state_of_made(
    problem: &Problem,
    planned: &Planned,
    locked: &LockedCase,
    made: &Case,
) -> Result<Option<State>> {
    let again = planned.locked(&made.input)?;
    Ok(match (&locked.answer, &made.answer) {
        _ if again.contradicts(locked) => Some(if planned.is_stored {
            State::Drifted
        } else {
            State::Broken
        }),
        _ if planned.is_stored => None,
        _ if again.hash != locked.hash => Some(State::Stale),
        (Some(pinned), Some(answer)) => {
            (stored_hash(problem, answer)?.as_ref() != Some(pinned)).then_some(State::OtherAnswer)
        }
        _ => None,
    })
}
