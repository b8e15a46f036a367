//! Turning one failing input for each hole into a few small inputs that close all holes.
//!
//! A *hole* is a wrong mutant that the cases accept, and an input *closes* it by making it fail.
//!
//! This is a greedy set cover. A hole gets an input of its own only if no earlier input closes it,
//! and an input is dropped again if the later ones close all of its holes.

use std::time::{Duration, Instant};

use judge_base::model::{Result, Verdict};
use judge_compile::Built;

use crate::search::Search;
use crate::search::oracle::{CandidateKind, Counterexample, Solved};
use crate::search::shrink::shrink;

/// An input gets at least one part in this many of the time that is left for shrinking. That is
/// more than an even share, since most of the later holes will need no input of their own.
const MAX_TIME_SHARES: usize = 6;

/// A mutant that passed all stored cases.
pub struct Survivor {
    /// Its position in the list of mutants.
    pub mutant: usize,
    pub built: Built,
}

/// A survivor, and its verdict on the input that closes it.
pub struct Hole {
    pub survivor: Survivor,
    pub verdict: Verdict,
}

pub struct CoveringInput {
    pub text: Vec<u8>,
    pub holes: Vec<Hole>,
    /// `None` if the reference failed when it was asked for the answer again.
    solved: Option<Solved>,
}

#[derive(Default)]
pub struct Cover {
    pub inputs: Vec<CoveringInput>,
}

impl Cover {
    /// Extends the cover to these survivors. Once the time is up, each keeps its input as it is.
    pub fn extend(
        &mut self,
        search: &Search,
        mut failures: Vec<(Survivor, Counterexample)>,
        time: Duration,
    ) -> Result<()> {
        let deadline = Instant::now() + time;
        let first_new = self.inputs.len();
        let total = failures.len();
        failures.sort_by_key(|(_, found)| found.input.len());
        for (done, (survivor, mut found)) in failures.into_iter().enumerate() {
            let left = deadline.saturating_duration_since(Instant::now());
            if !left.is_zero()
                && let Some((input, verdict)) = first_closing(search, &self.inputs, &survivor)
            {
                self.inputs[input].holes.push(Hole { survivor, verdict });
                continue;
            }
            let share = left / (total - done).min(MAX_TIME_SHARES) as u32;
            shrink(search, &survivor.built, &mut found, Instant::now() + share);
            self.add_if_repeatable(search, survivor, found)?;
        }

        let mut position = first_new;
        while position + 1 < self.inputs.len() && Instant::now() < deadline {
            if !self.remove_if_redundant(search, position) {
                position += 1;
            }
        }
        Ok(())
    }

    /// Adds the input unless the survivor passes it on a second run.
    ///
    /// A mutant that reads stray memory may have failed only by chance, and no case closes that.
    fn add_if_repeatable(
        &mut self,
        search: &Search,
        survivor: Survivor,
        found: Counterexample,
    ) -> Result<()> {
        let Search { inputs, oracle, .. } = search;
        let session = oracle.jury.session;
        let candidate = inputs.candidate(&found.input, CandidateKind::Required)?;
        let mut input = CoveringInput {
            text: found.input,
            holes: Vec::new(),
            solved: oracle.solve(&mut session.worker(), candidate)?.ok(),
        };
        let was_chance = input.solved.is_some()
            && first_closing(search, std::slice::from_ref(&input), &survivor).is_none()
            && !session.is_cancelled();
        if !was_chance {
            let verdict = found.result.verdict;
            input.holes.push(Hole { survivor, verdict });
            self.inputs.push(input);
        }
        Ok(())
    }

    /// Removes the input if later ones close all of its holes, and returns whether it did.
    fn remove_if_redundant(&mut self, search: &Search, position: usize) -> bool {
        let later = &self.inputs[position + 1..];
        let holes = self.inputs[position].holes.iter();
        let replacements: Option<Vec<_>> = holes
            .map(|hole| first_closing(search, later, &hole.survivor))
            .collect();
        let Some(replacements) = replacements else {
            return false;
        };
        let removed = self.inputs.remove(position);
        for (hole, (offset, verdict)) in removed.holes.into_iter().zip(replacements) {
            let moved = Hole { verdict, ..hole };
            self.inputs[position + offset].holes.push(moved);
        }
        true
    }
}

/// The position of the first input on which the survivor fails, and its verdict there.
fn first_closing(
    search: &Search,
    inputs: &[CoveringInput],
    survivor: &Survivor,
) -> Option<(usize, Verdict)> {
    search.pool.find(inputs, |worker, input| {
        let solved = input.solved.as_ref()?;
        let judged = search.oracle.judge(worker, &survivor.built, solved);
        let found = judged.ok().flatten()?;
        found.blames_suspect().then_some(found.result.verdict)
    })
}
