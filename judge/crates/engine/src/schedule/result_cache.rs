//! `--incremental`: remembering what runs showed, and knowing when that still holds.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::sync::LazyLock;

use super::prepared::Prepared;
use crate::case::{BuiltSolution, Jury, Observation};
use crate::keys::rules_key;
use judge_base::cache::Key;
use judge_base::model::{Error, Result};
use judge_base::sys::{machine, process};

/// The runs of one program under one set of rules. Each is added as it comes, on a line of its
/// own, so that a killed judge loses none.
pub struct ResultCache {
    known: HashMap<String, String>,
    log: io::Result<File>,
}

impl ResultCache {
    pub fn open(jury: &Jury, entrant: &BuiltSolution) -> Result<Self> {
        static MACHINE: LazyLock<Key> = LazyLock::new(|| {
            Key::of("observations").with_value((machine::describe(), process::stack_ceiling()))
        });
        let mut key = MACHINE
            .with(rules_key(jury.problem))
            .with_value((entrant.limits, jury.session.options.sandbox));
        for built in jury.programs().chain([entrant.program]) {
            key = key.with(jury.session.builder.behaviour_key(built)?);
        }
        let cache = jury.session.cache();
        let text = cache.read_note(key).unwrap_or_default();
        let lines = text.split(|byte| *byte == b'\n').filter_map(|line| {
            let (check, record) = str::from_utf8(line).ok()?.split_once(' ')?;
            let (case, observation) = record.split_once(' ')?;
            (checksum(record) == check).then(|| (case.to_owned(), observation.to_owned()))
        });
        Ok(Self {
            known: lines.collect(),
            log: cache.open_note(key),
        })
    }

    pub fn recall(&self, prepared: &Prepared, case: usize) -> Option<Observation> {
        let recall = || {
            let key = prepared.case_key(case)?.to_string();
            let text = self
                .known
                .get(&key)
                .ok_or_else(|| Error::new("none is recorded"))?;
            serde_json::from_str(text).map_err(Error::new)
        };
        let id = || prepared.case(case).id;
        match recall() {
            Ok(observation) => {
                log::debug!("{}: reusing its result", id());
                Some(Observation {
                    reused: true,
                    ..observation
                })
            }
            Err(cause) => {
                log::debug!("{}: no result to reuse: {cause}", id());
                None
            }
        }
    }

    /// Only time is lost if this fails.
    pub fn remember(&self, prepared: &Prepared, case: usize, observation: &Observation) {
        if let Err(cause) = self.append(prepared, case, observation) {
            log::debug!(
                "{}: its result is not recorded: {cause}",
                prepared.case(case).id
            );
        }
    }

    fn append(&self, prepared: &Prepared, case: usize, observation: &Observation) -> Result<()> {
        if !observation.is_repeatable() {
            return Err(Error::new("another run might give another"));
        }
        let key = prepared.case_key(case)?;
        if prepared.current_case_key(case)? != key {
            return Err(Error::new("its files changed while it ran"));
        }
        let record = format!(
            "{key} {}",
            serde_json::to_string(observation).map_err(Error::new)?
        );
        let line = format!("\n{} {record}\n", checksum(&record));
        let mut log = self.log.as_ref().map_err(Error::new)?;
        log.write_all(line.as_bytes()).map_err(Error::new)
    }
}

fn checksum(record: &str) -> String {
    blake3::hash(record.as_bytes()).to_hex()[..8].to_owned()
}
