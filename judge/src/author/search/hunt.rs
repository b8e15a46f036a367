//! Trying inputs on all workers, with a result that does not depend on how many there are.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::ShowProgress;
use super::inputs::Inputs;
use super::oracle::{Candidate, Counterexample, Fault, Oracle};
use crate::compile::Built;
use crate::engine::Worker;
use crate::model::text::count;
use crate::model::{Result, Verdict};

/// A generator program's first failure is rarely its smallest, so the search goes on a little.
const EXTRA_INPUTS: u64 = 300;
const EXTRA_TIME: Duration = Duration::from_secs(3);

pub struct Budget {
    /// That of the first input.
    pub seed: u64,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
}

pub struct Hunt {
    pub tried: u64,
    pub elapsed: Duration,
    /// With the index of its input.
    pub found: Option<(u64, Counterexample)>,
}

/// What the workers share.
struct State {
    next: u64,
    end: u64,
    deadline: Duration,
    tried: u64,
    finds: BTreeMap<u64, Result<Counterexample>>,
}

pub fn hunt(
    inputs: &Inputs,
    oracle: &Oracle,
    suspect: &Built,
    budget: &Budget,
    progress: ShowProgress,
) -> Result<Hunt> {
    let session = oracle.jury.session;
    let extra = if inputs.grow() { 0 } else { EXTRA_INPUTS };
    let started = Instant::now();
    let state = Mutex::new(State {
        next: 0,
        end: budget.runs.unwrap_or(u64::MAX),
        deadline: budget.time.unwrap_or(Duration::MAX),
        tried: 0,
        finds: BTreeMap::new(),
    });
    let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
    let stop =
        || session.is_cancelled() || budget.time.is_some_and(|time| started.elapsed() > time);
    let work = |worker: &mut Worker| {
        let mut state = lock();
        while state.next < state.end
            && started.elapsed() <= state.deadline
            && !session.is_cancelled()
        {
            let index = state.next;
            state.next += 1;
            drop(state);
            let outcome = match inputs.make(worker, budget.seed, index, &stop) {
                Err(_) if inputs.grow() && stop() => return,
                Ok(Some(candidate)) => try_input(worker, inputs, oracle, suspect, candidate, index),
                made => made.map(|_| None),
            };
            state = lock();
            state.tried += 1;
            if state.tried < 50 || state.tried % 50 == 0 {
                let rate = state.tried as f64 / started.elapsed().as_secs_f64();
                progress(&format!(
                    "{}, {rate:.1} a second",
                    count(state.tried, "input")
                ));
            }
            if !session.is_cancelled()
                && let Some(find) = outcome.transpose()
            {
                let goes_on = find.as_ref().is_ok_and(Counterexample::blames_suspect);
                state.end = state.end.min(if goes_on { index + extra } else { index });
                state.deadline = state.deadline.min(started.elapsed() + EXTRA_TIME);
                state.finds.insert(index, find);
            }
        }
    };
    session.on_workers(usize::MAX, work, || ())?;
    let State { tried, finds, .. } = state.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Hunt {
        tried,
        elapsed: started.elapsed(),
        found: best_of(finds, extra)?,
    })
}

fn try_input(
    worker: &mut Worker,
    inputs: &Inputs,
    oracle: &Oracle,
    suspect: &Built,
    candidate: Candidate,
    index: u64,
) -> Result<Option<Counterexample>> {
    let is_dispensable = candidate.is_dispensable;
    let found = oracle.test(worker, suspect, candidate)?;
    let overtaxes_reference = found.as_ref().is_some_and(|found| {
        matches!(found.fault, Fault::Reference(_))
            && matches!(
                found.result.verdict,
                Verdict::TimeLimit | Verdict::MemoryLimit
            )
    });
    if is_dispensable && overtaxes_reference {
        inputs.give_up(index);
        return Ok(None);
    }
    Ok(found)
}

/// The first find counts; a smaller one among the next `extra` inputs may replace it.
fn best_of(
    mut finds: BTreeMap<u64, Result<Counterexample>>,
    extra: u64,
) -> Result<Option<(u64, Counterexample)>> {
    let Some((first, find)) = finds.pop_first() else {
        return Ok(None);
    };
    let mut best = (first, find?);
    for (index, find) in finds
        .into_iter()
        .take_while(|(index, _)| *index < first + extra)
    {
        if let Ok(other) = find
            && best.1.blames_suspect()
            && other.blames_suspect()
            && other.input.len() < best.1.input.len()
        {
            best = (index, other);
        }
    }
    Ok(Some(best))
}
