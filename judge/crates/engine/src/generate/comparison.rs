//! What the comparisons of cases with their recipes and locks share: the cases in question, their
//! hashes, and the ways in which a case can differ.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufRead};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::cached::ReadyCases;
use crate::session::Session;
use judge_base::cache::{Key, Records};
use judge_base::model::text::listed;
use judge_base::model::{Case, Context, Error, Id, Problem, Result, Warning, WarningKind};
use judge_base::read::{Cleaned, Cleaning};
use judge_base::sys::files;
use judge_base::testdata::lock;

/// How a case differs from what its problem says of it. Messages come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mismatch {
    /// The recipe has changed, and gives another input than the lock records.
    RecipeChanged,
    /// The recipe is the same, and gives another input than the lock records.
    NotReproducible,
    /// The stored input is not the one that the lock records.
    Edited,
    OtherAnswer,
    /// No lock knows the stored case, and its recipe gives another.
    UnlikeRecipe,
    UnlikeKnownHash,
    /// The case has `store = false`, and the lock has no hash of it.
    NotPinned,
    NoKnownHash,
    /// The stored case's generator gives another input each time.
    Varying,
    /// The stored case's generator cannot be run here.
    NotCompared,
}

impl Mismatch {
    /// Whether the case is known to differ. Otherwise it only could not be compared.
    pub fn is_stale(self) -> bool {
        self < Self::NotPinned
    }

    fn state(self) -> &'static str {
        match self {
            Self::RecipeChanged => {
                "generated cases are stale, since the recipe has changed (`judge gen` renews them)"
            }
            Self::NotReproducible => {
                "generated cases are not reproducible: the same recipe gave other bytes than \
                 generated.lock records"
            }
            Self::Edited => {
                "generated cases are stale, since they were edited (rename or delete them, then \
                 run `judge gen`)"
            }
            Self::OtherAnswer => {
                "generated cases are answered otherwise than generated.lock records (if the \
                 reference is right, `judge gen` renews them)"
            }
            Self::UnlikeRecipe => {
                "stored cases are stale, since their recipes give others (--as-stored takes them \
                 as they are); delete them to have them made"
            }
            Self::UnlikeKnownHash => "files have other bytes than hash.json records",
            Self::NotPinned => {
                "generated cases are not in generated.lock, so nothing says that they are the \
                 setter's (`judge gen` pins them)"
            }
            Self::NoKnownHash => "files are not in hash.json",
            Self::Varying => {
                "stored cases were not compared with their recipes, which give other bytes each time"
            }
            Self::NotCompared => {
                "stored cases were not compared with their recipes, which fail here"
            }
        }
    }
}

/// All that a comparison found.
#[derive(Default)]
pub struct Mismatches {
    /// The names of the cases, or of their files.
    pub names: BTreeMap<Mismatch, Vec<String>>,
    /// Why the first of the [`Mismatch::NotCompared`] cases was not.
    pub(super) failure: Option<Error>,
}

impl Mismatches {
    pub(super) fn add(&mut self, mismatch: Mismatch, name: &str) {
        let names = self.names.entry(mismatch).or_default();
        names.push(name.to_owned());
    }

    /// The message for one of the kinds in `names`.
    pub fn message(&self, mismatch: Mismatch) -> String {
        let message = format!("{}: {}", mismatch.state(), listed(&self.names[&mismatch]));
        match (mismatch, &self.failure) {
            (Mismatch::NotCompared, Some(failure)) => format!("{message}\n{failure}"),
            _ => message,
        }
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let warning = |&mismatch: &Mismatch| {
            let kind = if mismatch.is_stale() {
                WarningKind::StaleCases
            } else {
                WarningKind::UnverifiedCases
            };
            Warning::new(kind, self.message(mismatch))
        };
        self.names.keys().map(warning).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum HashKind {
    /// That of `generated.lock`.
    Lock(Cleaning),
    Sha256(Cleaning),
}

impl HashKind {
    pub fn of_file(self, path: &Path) -> Result<String> {
        let open = |cleaning| Cleaned::new(files::open(path)?, cleaning).at(path);
        match self {
            Self::Lock(cleaning) => lock::hash(open(cleaning)?).at(path),
            Self::Sha256(cleaning) => sha256(open(cleaning)?).at(path),
        }
    }
}

fn sha256(mut text: impl BufRead) -> io::Result<String> {
    let mut hasher = Sha256::new();
    while let chunk @ [_, ..] = text.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        text.consume(length);
    }
    let digest = hasher.finalize();
    Ok(digest.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// The cases that a command is about to use.
pub struct ComparedCases<'a> {
    pub session: &'a Session,
    pub problem: &'a Problem,
    ready: &'a ReadyCases<'a>,
    indices: HashMap<&'a Id, usize>,
    /// What earlier commands found, so that an unchanged problem is neither read nor generated.
    pub records: Records<'a>,
}

impl<'a> ComparedCases<'a> {
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        ready: &'a ReadyCases<'a>,
        wanted: &[usize],
    ) -> Self {
        let with_id = |&index: &usize| (&problem.cases()[index].id, index);
        Self {
            session,
            problem,
            ready,
            indices: wanted.iter().map(with_id).collect(),
            records: Records::open(session.cache(), "compared cases", &problem.origin().path),
        }
    }

    /// The case, if it is among these.
    pub fn get(&self, id: &Id) -> Option<Case> {
        Some(self.ready.case(*self.indices.get(id)?))
    }

    /// Whether the input of one of these cases is stored, and not made into the cache.
    pub fn is_on_disk(&self, id: &Id) -> bool {
        self.problem.cases()[self.indices[id]].recipe().is_none()
    }

    /// The hash of a file, which is remembered under `name` until the file changes.
    pub fn hash(&self, name: &str, path: &Path, kind: HashKind) -> Result<String> {
        let name = format!("{name}, {kind:?}");
        let version = Key::of("stamp").with_value((path, files::stamp(path).at(path)?));
        if let Some(hash) = self.records.get(&name, version) {
            return Ok(hash);
        }
        let hash = kind.of_file(path)?;
        self.records.set(&name, version, &hash);
        Ok(hash)
    }
}
