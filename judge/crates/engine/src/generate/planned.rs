//! The cases that `[[generate]]` blocks describe, and how each compares with `generated.lock` and
//! with the stored test data.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::inputs::{Generators, format_fingerprint};
use crate::case::Jury;
use crate::remembered::Repeatable;
use crate::worker::Worker;
use judge_base::model::text::substitute_in_file;
use judge_base::model::{
    CaseShape, Context, Error, Generator, Id, Problem, Program, Recipe, Result,
};
use judge_base::read;
use judge_base::sys::files;
use judge_base::testdata::lock::{GeneratedLock, LockedCase};
use judge_base::testdata::{CasePaths, lock};
use judge_compile::ProgramFiles;
use judge_input::GENERATOR_VERSION;

/// One case of a `[[generate]]` block.
pub struct PlannedCase {
    pub id: Id,
    pub recipe: Recipe,
    /// False if the block says `store = false`.
    pub is_stored: bool,
    /// The recipe as the lock states it: `RECIPE, from HASH`, with a hash of the generator's source
    /// or of the format.
    stated: String,
    /// Another form that counts as unchanged. See [`SourceHash::accepted`].
    also_accepted: String,
}

/// The hash of a generator's files, or of a format.
#[derive(Clone)]
struct SourceHash {
    /// `HASH`, or `HASH and HASH` if the generator has files besides those that it names in the
    /// problem's folder.
    whole: String,
    /// A lock may lack the second hash. The case is then generated again and compared, unless this
    /// machine cannot build the generator; in that event the first hash alone is accepted.
    accepted: String,
}

/// The state of the input that is stored under a planned case's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freshness {
    Missing,
    /// There is an input, and the lock knows nothing of it.
    Foreign,
    /// The input has changed since it was generated.
    Edited,
    /// The recipe has changed since the input was generated, though it may give the same bytes.
    Stale,
    Current,
}

pub fn planned_cases(problem: &Problem) -> Result<Vec<PlannedCase>> {
    let mut planned = Vec::new();
    let mut programs = HashMap::new();
    for block in &problem.authoring().generate {
        let by_format = lock::hash(format_fingerprint(problem, &block.limits).as_bytes())
            .map_err(Error::new)?;
        for (id, recipe) in block.recipes() {
            let source = match recipe.generator() {
                Some(Generator { program, .. }) => programs
                    .entry(program.path.clone())
                    .or_insert_with(|| source_hash(problem, program))
                    .clone()?,
                None => SourceHash {
                    whole: by_format.clone(),
                    accepted: by_format.clone(),
                },
            };
            planned.push(PlannedCase {
                id,
                stated: format!("{recipe}, from {}", source.whole),
                also_accepted: format!("{recipe}, from {}", source.accepted),
                recipe,
                is_stored: block.is_stored,
            });
        }
    }
    Ok(planned)
}

/// Hashes the generator's sources and libraries, with their constants filled in, and its data files.
fn source_hash(problem: &Problem, program: &Program) -> Result<SourceHash> {
    let read = |file: &Path, raw: bool, into: &mut Vec<u8>| {
        read::stored_text(file, raw)?.read_to_end(into).at(file)
    };
    let text_of = |files: &[PathBuf]| -> Result<Vec<u8>> {
        let mut text = Vec::new();
        for file in files {
            read(file, false, &mut text)?;
        }
        Ok(substitute_in_file(&text, &program.constants))
    };
    let files = ProgramFiles::of(program, problem.languages());
    let is_inside = |file: &PathBuf| file.starts_with(&problem.origin().path);
    let (own, mut others): (Vec<_>, Vec<_>) = files.named.into_iter().partition(is_inside);
    others.extend(files.found);
    others.retain(|file| !own.contains(file) && !program.data_files.contains(file));

    let mut text = text_of(&own)?;
    for file in program.data_files.iter() {
        text.extend(Id::of(file, &problem.origin().path).bytes());
        read(file, problem.is_raw(), &mut text)?;
    }
    let first = lock::hash(text.as_slice()).map_err(Error::new)?;
    let mut whole = first.clone();
    if !others.is_empty() {
        let second = lock::hash(text_of(&others)?.as_slice()).map_err(Error::new)?;
        whole = format!("{first} and {second}");
    }
    let accepted = if files.has_toolchain {
        whole.clone()
    } else {
        first
    };
    Ok(SourceHash { whole, accepted })
}

/// The lock's hash of a stored file, if there is one.
pub fn stored_hash(problem: &Problem, path: &Path) -> Result<Option<String>> {
    if !files::is_taken(path) {
        return Ok(None);
    }
    let text = read::stored_text(path, problem.is_raw())?;
    lock::hash(text).map(Some).at(path)
}

/// The cases in the lock that no block describes any more.
pub fn obsolete(planned: &[PlannedCase], lock: &GeneratedLock) -> Vec<Id> {
    let planned: HashSet<_> = planned.iter().map(|case| case.id.as_str()).collect();
    let is_obsolete = |id: &&String| !planned.contains(id.as_str());
    lock.cases.keys().filter(is_obsolete).map(Id::new).collect()
}

impl PlannedCase {
    /// The recipe as the lock would state it today.
    pub fn stated(&self) -> &str {
        &self.stated
    }

    pub fn freshness(&self, problem: &Problem, lock: &GeneratedLock) -> Result<Freshness> {
        let stored = stored_hash(problem, &CasePaths::of(problem, &self.id)?.input)?;
        Ok(match (stored, lock.cases.get(self.id.as_str())) {
            (None, _) => Freshness::Missing,
            (Some(_), None) => Freshness::Foreign,
            (Some(hash), Some(locked)) if hash != locked.hash => Freshness::Edited,
            (Some(_), Some(locked)) if self.has_changed_since(locked) => Freshness::Stale,
            (Some(_), Some(_)) => Freshness::Current,
        })
    }

    pub(super) fn has_changed_since(&self, locked: &LockedCase) -> bool {
        let has_moved = matches!(
            (&self.recipe, locked.place),
            (Recipe::Format { shape: CaseShape::InMix(place), .. }, Some(earlier)) if *place != earlier
        );
        has_moved || (locked.recipe != self.stated && locked.recipe != self.also_accepted)
    }

    /// Whether the lock agrees as far as it goes, and only lacks the hash of the generator's
    /// libraries. It then cannot say whether the recipe has changed.
    pub(super) fn lacks_libraries_in(&self, locked: &LockedCase) -> bool {
        let rest = self.stated.strip_prefix(&locked.recipe);
        self.has_changed_since(locked) && rest.is_some_and(|rest| rest.starts_with(" and "))
    }

    /// The lock's entry for a case that stays as it is, with the recipe stated in full.
    pub fn restated(&self, locked: &LockedCase) -> LockedCase {
        LockedCase {
            recipe: self.stated.clone(),
            ..locked.clone()
        }
    }

    /// Whether the case must be generated anew, given what its recipe makes `today`. An edit to the
    /// generator or the format that leaves the input as it was, such as a comment, does not count.
    pub fn is_stale(&self, locked: &LockedCase, today: &LockedCase) -> bool {
        let without_hash = format!("{}, from ", self.recipe);
        let gives_same_input =
            locked.recipe.starts_with(&without_hash) && today.hash == locked.hash;
        self.has_changed_since(locked) && !gives_same_input
    }

    /// The lock's entry for the input that the recipe gives today.
    pub fn entry_today(
        &self,
        jury: &Jury,
        generators: &Generators,
        worker: &mut Worker,
    ) -> Result<LockedCase> {
        let session = jury.session;
        let key = || {
            let program = generators.program_of(&self.recipe);
            let key = session.work_key("generated input", jury.problem, program)?;
            Ok(key.with_value((&self.stated, &self.recipe, GENERATOR_VERSION)))
        };
        session.unless_known(key, || {
            let input = generators.input(worker, &self.recipe)?;
            Ok((self.lock_entry(&input.path)?, Repeatable::Yes))
        })
    }

    /// The lock's entry for `input`, which was generated just now.
    pub fn lock_entry(&self, input: &Path) -> Result<LockedCase> {
        let (generator, place) = match &self.recipe {
            Recipe::Format { shape, .. } => match shape {
                CaseShape::ByNumber(_) => (1, None),
                CaseShape::InMix(place) => (GENERATOR_VERSION, Some(*place)),
                CaseShape::Named(_) => (GENERATOR_VERSION, None),
            },
            // Only the built-in generator has a version.
            Recipe::Program(..) => (0, None),
        };
        Ok(LockedCase {
            recipe: self.stated.clone(),
            generator,
            place,
            hash: lock::hash(files::open(input)?).at(input)?,
            answer: None,
        })
    }
}
