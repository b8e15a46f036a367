//! `judge stress`: search for an input on which a solution fails, then shrink it.

mod reduce;
mod schedule;
mod search;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use search::Search;

use super::recipes::Maker;
use crate::engine::{Session, Worker};
use crate::model::text::count;
use crate::model::{CaseResult, Problem, Program, Result, Verdict};

/// A generator program's first failure is rarely its smallest, so the search goes on a little.
const EXTRA_INPUTS: u64 = 300;
const EXTRA_TIME: Duration = Duration::from_secs(3);

pub enum Source {
    /// The problem's format, or else its first generator.
    Problem,
    Generator(Program, Vec<String>),
}

pub struct Stress<'a> {
    pub problem: &'a Problem,
    pub solution: Program,
    pub against: Option<Program>,
    pub source: Source,
    pub seed: u64,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
}

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub result: CaseResult,
    /// The reference's name, if it is the one that failed.
    pub of_reference: Option<String>,
}

pub struct Outcome {
    pub inputs: u64,
    pub elapsed: Duration,
    pub failure: Option<Failure>,
    /// How the failure was found and shrunk, and what else the user should know.
    pub notes: Vec<String>,
}

impl Stress<'_> {
    pub fn run(&self, session: &Session, progress: &(dyn Fn(&str) + Sync)) -> Result<Outcome> {
        progress("building");
        let search = Search::new(self, session)?;
        let (started, next, done) = (Instant::now(), AtomicU64::new(0), AtomicU64::new(0));
        let end = AtomicU64::new(self.runs.unwrap_or(u64::MAX));
        let failures = Mutex::new(Vec::new());
        let deadline = Mutex::new(self.time);
        let extra = if matches!(search.maker, Maker::Format(_)) {
            0
        } else {
            EXTRA_INPUTS
        };
        let work = |worker: &mut Worker| loop {
            let is_late = deadline
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .is_some_and(|time| started.elapsed() > time);
            let index = next.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) || is_late || session.is_cancelled() {
                break;
            }
            let tried = search.try_input(worker, self.seed.wrapping_add(index), index);
            let total = done.fetch_add(1, Relaxed) + 1;
            if total < 50 || total % 50 == 0 {
                progress(&format!(
                    "{}, {:.0} a second",
                    count(total, "input"),
                    total as f64 / started.elapsed().as_secs_f64()
                ));
            }
            if let Some(found) = tried.transpose().filter(|_| !session.is_cancelled()) {
                let is_own = found
                    .as_ref()
                    .is_ok_and(|failure| failure.of_reference.is_none());
                end.fetch_min(index + if is_own { extra } else { 0 }, Relaxed);
                let mut deadline = deadline.lock().unwrap_or_else(PoisonError::into_inner);
                *deadline = Some(
                    deadline
                        .unwrap_or(Duration::MAX)
                        .min(started.elapsed() + EXTRA_TIME),
                );
                failures
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((index, found));
            }
        };
        session.on_workers(usize::MAX, work, || ())?;

        let mut outcome = Outcome {
            inputs: done.into_inner(),
            elapsed: started.elapsed(),
            failure: None,
            notes: Vec::new(),
        };
        // The first counts, whatever the number of workers; a smaller one may replace it.
        let mut failures = failures
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        failures.sort_by_key(|(index, _)| *index);
        let mut failures = failures.into_iter();
        let Some((first, found)) = failures.next() else {
            outcome.notes = search.caveats(outcome.inputs)?;
            return Ok(outcome);
        };
        let (mut index, mut failure) = (first, found?);
        for (other_index, other) in failures
            .take_while(|(index, _)| *index < first + extra)
            .filter_map(|(index, found)| Some((index, found.ok()?)))
        {
            if other.input.len() < failure.input.len() && other.of_reference == failure.of_reference
            {
                (index, failure) = (other_index, other);
            }
        }
        outcome.notes.push(match &search.maker {
            Maker::Format(_) => format!("found with --seed {}, as input {}", self.seed, index + 1),
            maker => format!(
                "found with seed {0}: {1}",
                self.seed.wrapping_add(index),
                maker.describe(self.seed.wrapping_add(index))
            ),
        });
        if failure.of_reference.is_none() && failure.result.verdict != Verdict::JudgeError {
            outcome.notes.push(search.shrink(&mut failure, progress));
        }
        outcome.failure = Some(failure);
        Ok(outcome)
    }
}
