//! The parts of a problem that only the setter's commands need: how cases are made and validated,
//! and the tests of the checker and the validators.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::case::Case;
use super::id::Id;
use super::program::{Constants, Program, Tool};
use super::recipe::{GenerateBlock, Recipe};

#[derive(Clone, Debug, Default)]
pub struct Authoring {
    /// The folder in which `add` and `gen` store cases. A package has none.
    pub testdata: Option<PathBuf>,
    /// An ICPC package's `data/`, which only `mutate --save` writes to.
    pub package_data: Option<PathBuf>,
    /// The same folder, or a copy that also has what `generators.yaml` spells out or copies.
    pub completed_data: Option<PathBuf>,
    /// The solution that writes answers.
    pub reference: Option<Program>,
    /// A package's other right solutions, if it names no reference. The search may use a quicker
    /// one of them in the reference's place.
    pub alternative_references: Vec<Program>,
    /// The text of the input format. The reader has checked that it parses.
    pub format: Option<String>,
    pub constants: Arc<Constants>,
    /// A statement that is read only to find the input's limits, with the text for each of its
    /// placeholders.
    pub statement_template: Option<(PathBuf, BTreeMap<String, String>)>,
    /// The cases outside `sample/` that contestants are shown.
    pub samples: BTreeSet<Id>,
    pub known_hashes: Option<KnownHashes>,
    /// How a package generates the inputs that it also stores.
    pub recipes_of_stored: Vec<(Id, Recipe)>,
    /// For some of those cases, the file to which the generator may write the answer.
    pub answer_files_of_stored: BTreeMap<Id, String>,
    pub copies_of_stored: Vec<StoredCopy>,
    /// The package's tools tidy the white space of a generated input before they store it.
    pub has_tidied_inputs: bool,
    pub validators: Vec<Validator>,
    pub generate: Vec<GenerateBlock>,
    pub checker_tests: Vec<CheckerTest>,
    /// How to generate the files of tests that are only placeholders, by their paths.
    pub test_recipes: BTreeMap<PathBuf, Recipe>,
    /// The tests of the checker and the validators that are described, and cannot be made.
    pub unmade_tests: Vec<Id>,
    /// Inputs that validation must refuse.
    pub invalid_inputs: Vec<Case>,
    /// Inputs that validation must accept.
    pub valid_inputs: Vec<Case>,
    /// The invalid and valid inputs were saved on Windows, so their CRLFs are not what they test.
    pub validator_tests_have_crlf: bool,
}

impl Authoring {
    /// Whether there is any recipe or hash that a case could differ from.
    pub fn says_how_cases_are_made(&self) -> bool {
        !self.generate.is_empty()
            || self.known_hashes.is_some()
            || !self.recipes_of_stored.is_empty()
            || !self.copies_of_stored.is_empty()
    }

    /// The same for the cases in one folder.
    pub fn says_how_cases_are_made_in(&self, folder: &str) -> bool {
        let mut ids = (self.generate.iter().map(|block| &block.name))
            .chain(self.recipes_of_stored.iter().map(|(id, _)| id))
            .chain(self.copies_of_stored.iter().map(|copy| &copy.id));
        self.known_hashes.is_some() || ids.any(|id| id.is_within(folder))
    }
}

/// A stored file of the case `id`, which a package's recipe copies or spells out.
#[derive(Clone, Debug)]
pub struct StoredCopy {
    pub id: Id,
    pub path: PathBuf,
    pub original: Original,
}

#[derive(Clone, Debug)]
pub enum Original {
    File(PathBuf),
    Text(Arc<str>),
}

/// A program that says whether an input is allowed.
#[derive(Clone, Debug)]
pub struct Validator {
    /// The name by which [`super::CaseRules::validator_args`] refers to this validator.
    pub name: String,
    pub tool: Tool,
    /// Arguments for every case. A case's own arguments follow them.
    pub args: Vec<String>,
    /// If true, the validator runs only on the cases whose `validator_calls` name it.
    pub is_selective: bool,
}

/// The hashes that the cases had when the problem's authors generated them.
#[derive(Clone, Debug)]
pub struct KnownHashes {
    pub file: PathBuf,
    /// SHA-256 in hexadecimal, by the names `ID.in` and `ID.out`.
    pub by_name: BTreeMap<String, String>,
}

/// An output that the checker must accept, or must reject.
#[derive(Clone, Debug)]
pub struct CheckerTest {
    pub case: Case,
    pub output: PathBuf,
    /// Whether the checker must accept the output.
    pub valid: bool,
}
