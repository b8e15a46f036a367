//! What a setter declares beyond what judging needs.

use super::program::Constants;
use super::{Id, Recipe};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::case::Case;
use super::program::{Program, Tool};
use super::recipe::GenerateBlock;

#[derive(Clone, Debug, Default)]
pub struct Authoring {
    /// Where `add` and `gen` store cases. Packages have none.
    pub testdata: Option<PathBuf>,
    /// An ICPC package's `data/`, which only `mutate --save` writes to.
    pub package_data: Option<PathBuf>,
    /// The solution that writes answers.
    pub reference: Option<Program>,
    /// Where a package names no reference: its other right solutions that could be quicker.
    pub stand_ins: Vec<Program>,
    /// In the input format language, and known to parse.
    pub format: Option<String>,
    pub constants: Arc<Constants>,
    /// The cases outside `sample/` that contestants are shown.
    pub samples: BTreeSet<Id>,
    pub known_hashes: Option<KnownHashes>,
    /// A package's cases that are judged as they are stored, although it says how to make them.
    pub recipes_of_stored: Vec<(Id, Recipe)>,
    pub validators: Vec<Validator>,
    pub generate: Vec<GenerateBlock>,
    pub checker_tests: Vec<CheckerTest>,
    /// Inputs that validation must refuse.
    pub invalid_inputs: Vec<Case>,
    pub valid_inputs: Vec<Case>,
    /// Those two were saved on Windows, so their line ends are no part of what they test.
    pub validator_tests_have_crlf: bool,
}

#[derive(Clone, Debug)]
pub struct Validator {
    /// The name under which a case gives it arguments.
    pub name: String,
    pub tool: Tool,
    /// They come before those of the case.
    pub args: Vec<String>,
    /// It checks only the cases that give it arguments by its name.
    pub is_selective: bool,
}

/// What the problem's authors got when they made its cases.
#[derive(Clone, Debug)]
pub struct KnownHashes {
    pub file: PathBuf,
    /// SHA-256 in hexadecimal, by the names `ID.in` and `ID.out`.
    pub by_name: BTreeMap<String, String>,
}

#[derive(Clone, Debug)]
pub struct CheckerTest {
    pub case: Case,
    pub output: PathBuf,
    pub valid: bool,
}
