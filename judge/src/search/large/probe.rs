//! Makes the input of one pattern, and judges the suspects on it.
//!
//! The reference may be a brute force that cannot answer it. A suspect is then still judged for
//! crashes, time and memory, and by a checker that needs no answer.

use std::collections::HashSet;
use std::time::Instant;

use judge_base::model::units::{millis, show_size};
use judge_base::model::{Result, Verdict};
use judge_compile::Built;
use judge_engine::Worker;
use judge_input::{Extent, Family, Format, Pattern};

use crate::search::batches::{Failure, Strictness, hash_of};
use crate::search::inputs::Patterns;
use crate::search::oracle::{Candidate, CandidateKind, Solved};
use crate::search::{Search, ShouldStop};

pub struct Prober<'a> {
    pub search: &'a Search<'a>,
    pub suspects: &'a [&'a Built],
    /// The positions of the suspects to run.
    pub running: &'a [usize],
    /// The format, already scaled by `halvings`.
    pub format: &'a Format,
    pub halvings: u32,
    pub asks_reference: bool,
    pub strictness: Strictness,
    /// The hashes of the inputs that have been tried.
    pub seen: &'a HashSet<u64>,
    pub should_stop: ShouldStop<'a>,
}

pub struct Probe {
    pub input: Vec<u8>,
    pub result: ProbeResult,
}

pub enum ProbeResult {
    /// The pattern gave no input, for want of time or because the generator found none.
    NotMade,
    Repeated,
    /// A validator refused the input, with this complaint.
    Invalid(String),
    /// The reference crashed or is missing, and the input counts for nothing without it.
    PassedOver,
    Judged(Box<Judged>),
}

pub struct Judged {
    pub measured: Measured,
    pub memory_kib: u64,
    /// The outputs were checked, and not only the runs.
    pub is_answered: bool,
    pub failures: Vec<Failure>,
}

/// What one input cost.
#[derive(Clone)]
pub struct Measured {
    pub family: Family,
    pub halvings: u32,
    pub bytes: usize,
    pub extent: Extent,
    /// The CPU time of the slowest suspect.
    pub cpu_ms: f64,
    pub reference_ms: Option<f64>,
    /// The wall time of making the input and of all runs.
    pub total_ms: f64,
}

impl Probe {
    pub fn failures(&self) -> usize {
        match &self.result {
            ProbeResult::Judged(judged) => judged.failures.len(),
            _ => 0,
        }
    }

    pub fn has_timeout(&self) -> bool {
        let is_timeout = |it: &Failure| it.counterexample.result.verdict == Verdict::TimeLimit;
        matches!(&self.result, ProbeResult::Judged(judged) if judged.failures.iter().any(is_timeout))
    }
}

impl Prober<'_> {
    pub fn run(&self, worker: &mut Worker, pattern: &Pattern) -> Result<Probe> {
        let started = Instant::now();
        let Ok(input) = self.format.generate_pattern(pattern, self.should_stop) else {
            return Ok(Probe {
                input: Vec::new(),
                result: ProbeResult::NotMade,
            });
        };
        let input = self
            .search
            .inputs
            .with_patterns(self.format, input, Patterns::All);
        let size = show_size(input.len() as u64);
        (self.search.progress)(&format!("large inputs: {}, {size}", pattern.family.name()));
        let result = if self.seen.contains(&hash_of(&input)) {
            ProbeResult::Repeated
        } else {
            self.judge(worker, &input, pattern.family, started)?
        };
        Ok(Probe { input, result })
    }

    pub fn run_again(&self, worker: &mut Worker, probe: &mut Probe) -> Result<()> {
        if let ProbeResult::Judged(judged) = &probe.result {
            probe.result =
                self.judge(worker, &probe.input, judged.measured.family, Instant::now())?;
        }
        Ok(())
    }

    fn judge(
        &self,
        worker: &mut Worker,
        input: &[u8],
        family: Family,
        started: Instant,
    ) -> Result<ProbeResult> {
        let Search { inputs, oracle, .. } = self.search;
        let file = inputs.candidate(input, CandidateKind::Large)?;
        if let Some(complaint) = inputs.validators_complaint(worker, &file.case)? {
            return Ok(ProbeResult::Invalid(complaint));
        }
        let Some(solved) = self.solve(worker, &file, family)? else {
            return Ok(ProbeResult::PassedOver);
        };
        let (mut cpu_ms, mut memory_kib, mut is_answered) = (0.0f64, 0, true);
        let mut failures = Vec::new();
        for (position, &suspect) in self.running.iter().enumerate() {
            // With many suspects, one long input could outlast the whole search.
            if position > 0 && (self.should_stop)() {
                break;
            }
            let run = oracle.measure(worker, self.suspects[suspect], &solved)?;
            cpu_ms = cpu_ms.max(run.cpu_ms);
            memory_kib = memory_kib.max(run.memory_kib);
            is_answered &= run.is_checked;
            let Some(counterexample) = run.failure else {
                continue;
            };
            // In an interactive problem the reference runs only now, after a suspect has failed.
            if counterexample.blames_reference() {
                return Ok(ProbeResult::PassedOver);
            }
            if counterexample.blames_suspect() || self.strictness == Strictness::Strict {
                failures.push(Failure {
                    suspect,
                    index: 0,
                    counterexample,
                });
            }
        }
        let measured = Measured {
            family,
            halvings: self.halvings,
            bytes: input.len(),
            extent: self.format.extent_of(input),
            cpu_ms,
            reference_ms: solved.reference_ms(),
            total_ms: millis(started.elapsed()),
        };
        log::debug!(
            "{family:?} at scale {}: {} bytes, {cpu_ms:.1} ms",
            self.halvings,
            input.len()
        );
        Ok(ProbeResult::Judged(Box::new(Judged {
            measured,
            memory_kib,
            is_answered,
            failures,
        })))
    }

    /// The input with the reference's answer if that can be had, and otherwise without one.
    fn solve(
        &self,
        worker: &mut Worker,
        file: &Candidate,
        family: Family,
    ) -> Result<Option<Solved>> {
        let Search { inputs, oracle, .. } = self.search;
        let mut solve_as = |kind| oracle.solve(worker, Candidate::of_case(&file.case, kind));
        if self.asks_reference {
            let failure = match solve_as(CandidateKind::Large)? {
                Ok(solved) => return Ok(Some(solved)),
                Err(failure) => failure,
            };
            // The reference has coped with uniform values of this size, so if it crashes on others,
            // they probably break a promise that the guess lacks.
            let is_plain = family == Family::RANDOM;
            if inputs.is_validity_a_guess() && !is_plain && !failure.is_too_hard_for_reference() {
                return Ok(None);
            }
        }
        if self.strictness == Strictness::Lenient {
            return Ok(None);
        }
        Ok(solve_as(CandidateKind::Unanswered)?.ok())
    }
}
