//! What the search among large inputs has found and tried.

use std::collections::HashSet;

use judge_input::{Extent, Family, Pattern};

use super::growth::Growth;
use super::probe::{Judged, Measured, Probe, ProbeResult};
use crate::search::batches::hash_of;
use crate::search::oracle::Counterexample;

#[derive(Default)]
pub struct LargeResult {
    /// For each suspect, the input on which it failed.
    pub failures: Vec<Option<LargeFailure>>,
    /// The hashes of the valid inputs that the suspects were judged on.
    pub inputs: HashSet<u64>,
    /// The range of each field over those inputs, and over those on which the outputs were checked.
    pub tried: Extent,
    pub checked: Extent,
    pub slowest: Option<SlowestInput>,
    /// How the time grows, if the search went beyond the known limits.
    pub growth: Option<Growth>,
    /// Some input was judged at the format's full size.
    pub reached_full_size: bool,
    pub longest_bytes: usize,
    /// The families that suit the format and have not been made at the full size.
    pub untried: Vec<Family>,
    /// The budget ran out before each of those was tried at a smaller size either.
    pub has_untimed_families: bool,
    /// A validator's complaint about the first input that it refused.
    pub first_complaint: Option<String>,
    pub(super) least_cpu_ms: Option<f64>,
    pub(super) hashes_seen: HashSet<u64>,
}

pub struct LargeFailure {
    /// The name of the pattern, for the report.
    pub pattern: String,
    pub counterexample: Counterexample,
}

/// The input on which the suspects took longest, and passed.
pub struct SlowestInput {
    pub input: Vec<u8>,
    pub pattern: String,
    pub extent: Extent,
    pub cpu_ms: f64,
    pub memory_kib: u64,
}

impl LargeResult {
    pub(super) fn new(suspects: usize) -> Self {
        Self {
            failures: (0..suspects).map(|_| None).collect(),
            ..Self::default()
        }
    }

    /// Counts the probe. Returns what it cost, if it is new and no run of it was cut short.
    pub(super) fn record(
        &mut self,
        pattern: &Pattern,
        halvings: u32,
        probe: Probe,
    ) -> Option<Measured> {
        if halvings == 0 && !pattern.is_varied && !matches!(probe.result, ProbeResult::NotMade) {
            self.untried.retain(|family| *family != pattern.family);
        }
        let hash = hash_of(&probe.input);
        let is_new = self.hashes_seen.insert(hash);
        let Judged {
            measured,
            memory_kib,
            is_answered,
            failures,
        } = match probe.result {
            ProbeResult::Judged(judged) if is_new => *judged,
            ProbeResult::Invalid(complaint) => {
                self.first_complaint.get_or_insert(complaint);
                return None;
            }
            _ => return None,
        };
        self.inputs.insert(hash);
        self.longest_bytes = self.longest_bytes.max(measured.bytes);
        self.reached_full_size |= halvings == 0;
        self.tried.merge(&measured.extent);
        if is_answered {
            self.checked.merge(&measured.extent);
        }
        let mut is_cut_short = false;
        for failure in failures {
            is_cut_short |= !failure.counterexample.has_ended_normally();
            self.failures[failure.suspect].get_or_insert(LargeFailure {
                pattern: name_of(pattern),
                counterexample: failure.counterexample,
            });
        }
        if is_cut_short {
            return None;
        }
        let cpu_ms = measured.cpu_ms;
        self.least_cpu_ms = Some(self.least_cpu_ms.map_or(cpu_ms, |least| least.min(cpu_ms)));
        if self
            .slowest
            .as_ref()
            .is_none_or(|slowest| cpu_ms > slowest.cpu_ms)
        {
            self.slowest = Some(SlowestInput {
                input: probe.input,
                pattern: name_of(pattern),
                extent: measured.extent.clone(),
                cpu_ms,
                memory_kib,
            });
        }
        Some(measured)
    }
}

fn name_of(pattern: &Pattern) -> String {
    let name = pattern.family.name();
    if pattern.is_varied {
        return format!("a variation of the shape `{name}`");
    }
    format!("the shape `{name}`")
}
