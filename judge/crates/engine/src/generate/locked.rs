//! The cases that `[[generate]]` blocks describe, held against `generated.lock` and the test data.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::Path;

use super::inputs::format_inputs;
use judge_base::model::text::substitute;
use judge_base::model::{Context, Error, Generator, Id, Problem, Program, Recipe, Result};
use judge_base::read;
use judge_base::sys::files;
use judge_base::testdata::lock::{Lock, LockedCase};
use judge_base::testdata::{CasePaths, lock};
use judge_compile::named_files_of;
use judge_input::GENERATOR_VERSION;

/// One case of a block.
pub struct Planned {
    pub id: Id,
    pub recipe: Recipe,
    pub is_stored: bool,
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
    let mut programs = HashMap::new();
    for block in &problem.authoring().generate {
        let by_format =
            lock::hash(format_inputs(problem, &block.limits).as_bytes()).map_err(Error::new)?;
        for (id, recipe) in block.recipes() {
            let source = match recipe.generator() {
                Some(Generator { program, .. }) => programs
                    .entry(program.path.clone())
                    .or_insert_with(|| source_hash(problem, program))
                    .clone()?,
                None => by_format.clone(),
            };
            planned.push(Planned {
                id,
                stated: format!("{recipe}, from {source}"),
                recipe,
                is_stored: block.is_stored,
            });
        }
    }
    Ok(planned)
}

/// Of the generator's own files with their constants in place, and of the data beside it.
fn source_hash(problem: &Problem, program: &Program) -> Result<String> {
    let mut text = Vec::new();
    let read = |file: &Path, raw: bool, into: &mut Vec<u8>| {
        read::stored_text(file, raw)?.read_to_end(into).at(file)
    };
    for file in named_files_of(program, problem.languages())
        .iter()
        .filter(|file| file.starts_with(&problem.origin().path))
    {
        read(file, false, &mut text)?;
    }
    if let Ok(source) = str::from_utf8(&text) {
        text = substitute(source, &program.constants).into_bytes();
    }
    for file in program.data_files.iter() {
        text.extend(Id::of(file, &problem.origin().path).bytes());
        read(file, problem.is_raw(), &mut text)?;
    }
    lock::hash(text.as_slice()).map_err(Error::new)
}

/// The lock's hash of a stored file, if there is one.
pub fn stored_hash(problem: &Problem, path: &Path) -> Result<Option<String>> {
    if !files::is_taken(path) {
        return Ok(None);
    }
    lock::hash(read::stored_text(path, problem.is_raw())?)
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
