//! The cases that `[[generate]]` blocks describe, held against `generated.lock` and the test data.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use crate::compile::named_files_of;
use crate::formats::native::CasePaths;
use crate::formats::native::lock::{self, Lock, LockedCase};
use crate::formats::reading;
use crate::input::GENERATOR_VERSION;
use crate::model::{Context, Error, GenerateBlock, Id, Problem, Recipe, Result};
use crate::sys::files;

/// One case of a block.
pub struct Planned {
    pub id: Id,
    pub recipe: Recipe,
    /// The recipe as the lock states it. It changes when the case should be made anew.
    stated: String,
}

/// How what is stored under a planned case's name came to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freshness {
    Missing,
    /// There is an input, and the lock knows nothing of it.
    Foreign,
    Edited,
    /// Generated, from a recipe that has changed since. It may still give the same bytes.
    Stale,
    Current,
}

pub fn planned_cases(problem: &Problem) -> Result<Vec<Planned>> {
    let mut planned = Vec::new();
    for block in &problem.authoring().generate {
        let source = source_hash(problem, block)?;
        planned.extend(block.recipes().map(|(id, recipe)| Planned {
            id,
            stated: format!("{recipe}, from {source}"),
            recipe,
        }));
    }
    Ok(planned)
}

/// Of the generator's own files, or of the format.
fn source_hash(problem: &Problem, block: &GenerateBlock) -> Result<String> {
    let mut text = Vec::new();
    if let Some(generator) = &block.generator {
        for file in named_files_of(&generator.program, problem.languages()) {
            if file.starts_with(&problem.origin().path) {
                reading::stored_text(&file, problem.is_raw())?
                    .read_to_end(&mut text)
                    .at(&file)?;
            }
        }
    } else if let Some(format) = &problem.authoring().format {
        let lines: Vec<_> = format
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect();
        text = lines.join("\n").into_bytes();
    }
    lock::hash(text.as_slice()).map_err(Error::new)
}

/// The lock's hash of a stored file, if there is one.
pub fn stored_hash(problem: &Problem, path: &Path) -> Result<Option<String>> {
    if !files::is_taken(path) {
        return Ok(None);
    }
    lock::hash(reading::stored_text(path, problem.is_raw())?)
        .map(Some)
        .at(path)
}

/// The cases in the lock that no block describes any more.
pub fn obsolete(planned: &[Planned], lock: &Lock) -> Vec<Id> {
    let planned: HashSet<_> = planned.iter().map(|case| case.id.as_str()).collect();
    let ids = lock
        .cases
        .keys()
        .filter(|id| !planned.contains(id.as_str()));
    ids.map(Id::new).collect()
}

impl Planned {
    pub fn freshness(&self, problem: &Problem, lock: &Lock) -> Result<Freshness> {
        let stored = stored_hash(problem, &CasePaths::of(problem, &self.id)?.input)?;
        Ok(match (stored, lock.cases.get(self.id.as_str())) {
            (None, _) => Freshness::Missing,
            (Some(_), None) => Freshness::Foreign,
            (Some(hash), Some(locked)) if hash != locked.hash => Freshness::Edited,
            (Some(_), Some(locked)) if self.has_changed_since(locked) => Freshness::Stale,
            (Some(_), Some(_)) => Freshness::Current,
        })
    }

    pub fn has_changed_since(&self, locked: &LockedCase) -> bool {
        locked.recipe != self.stated
    }

    /// `again` is what the recipe gives today. A comment in the format or the generator changes nothing.
    pub fn is_stale(&self, locked: &LockedCase, again: &LockedCase) -> bool {
        let has_same_arguments = locked
            .recipe
            .starts_with(&format!("{}, from ", self.recipe));
        self.has_changed_since(locked) && !(has_same_arguments && again.hash == locked.hash)
    }

    /// What the lock says of this input, which was made just now.
    pub fn locked(&self, input: &Path) -> Result<LockedCase> {
        Ok(LockedCase {
            recipe: self.stated.clone(),
            generator: match self.recipe {
                Recipe::Format { .. } => GENERATOR_VERSION,
                Recipe::Program(..) => 0,
            },
            hash: lock::hash(files::open(input)?).at(input)?,
            answer: None,
        })
    }
}
