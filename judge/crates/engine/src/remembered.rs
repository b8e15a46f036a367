//! `check --incremental`: remembers what some work gave, under a hash of all that it depends on.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::keys::{machine_key, rules_key};
use super::session::Session;
use judge_base::cache::Key;
use judge_base::model::{Problem, Result};
use judge_compile::Built;

/// Whether some work would give the same result again, so that the result may be remembered.
#[derive(PartialEq)]
pub enum Repeatable {
    Yes,
    No,
}

impl Session {
    pub fn remembers(&self) -> bool {
        self.options.remembers && self.options.can_reuse_results()
    }

    /// A hash of the machine, the problem's rules, and all that these programs do.
    pub fn work_key<'a>(
        &self,
        kind: &str,
        problem: &Problem,
        programs: impl IntoIterator<Item = &'a Built>,
    ) -> Result<Key> {
        let start = machine_key().with(kind).with(rules_key(problem));
        let start = start.with_value(self.options.time_factor);
        let add = |key: Key, built| Ok(key.with(self.builder.behaviour_key(built)?));
        programs.into_iter().try_fold(start, add)
    }

    pub fn recall<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        serde_json::from_slice(&self.cache().read_note(key)?).ok()
    }

    /// What an interruption cut short is not remembered.
    pub fn remember(&self, key: Key, result: &impl Serialize) {
        if !self.is_cancelled()
            && let Ok(json) = serde_json::to_vec(result)
        {
            self.cache().write_note(key, &json);
        }
    }

    /// Does the work, unless its result is known.
    pub(crate) fn unless_known<T: Serialize + DeserializeOwned>(
        &self,
        key: impl Fn() -> Result<Key>,
        work: impl FnOnce() -> Result<(T, Repeatable)>,
    ) -> Result<T> {
        let before = if self.remembers() { key().ok() } else { None };
        if let Some(known) = before.and_then(|key| self.recall(key)) {
            return Ok(known);
        }
        let (result, repeatable) = work()?;
        // A file may have been edited during the work.
        if let Some(before) = before
            && repeatable == Repeatable::Yes
            && key().ok() == Some(before)
        {
            self.remember(before, &result);
        }
        Ok(result)
    }
}
