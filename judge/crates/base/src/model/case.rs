//! A case: as a problem describes it, and with its files in place.

use super::Program;
use std::path::{Path, PathBuf};

use super::id::Id;
use super::recipe::{Delivery, Generator, Recipe};
use super::scoring::Worth;
use super::task::Comparison;

pub const MAX_CASES: usize = 200_000;

/// A case as its problem describes it. Its files may have yet to be made.
#[derive(Clone, Debug)]
pub struct CaseSpec {
    pub id: Id,
    pub input: Input,
    pub answer: Answer,
    pub rules: CaseRules,
    /// An earlier case with the very same files and arguments, whose run serves for both.
    pub twin: Option<usize>,
    /// Where a made answer comes from, if not simply from the reference.
    pub answering: Option<Box<Answering>>,
}

#[derive(Clone, Debug)]
pub struct Answering {
    /// A file that the input's generator may write, and that is the answer then.
    pub written: String,
    pub otherwise: Answerer,
}

#[derive(Clone, Debug)]
pub enum Answerer {
    Reference,
    Program(Box<Program>),
    /// The answer is empty.
    Blank,
    /// It is an error to lack one.
    Nobody,
}

#[derive(Clone, Debug)]
pub enum Input {
    Stored(PathBuf),
    Made(Box<Recipe>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Stored(PathBuf),
    /// Whatever the reference prints.
    Made,
    None,
}

/// A case that can be run.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub id: Id,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub rules: CaseRules,
}

/// What differs from case to case, besides the files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseRules {
    /// The solution's arguments.
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    /// Arguments for the input validator of that name, or for all of them.
    pub validator_args: Vec<(Option<String>, Vec<String>)>,
    /// Overrides the problem's built-in comparison.
    pub comparison: Option<Comparison>,
    /// A folder whose files the solution finds in its own.
    pub files: Option<PathBuf>,
    /// The name by which testlib programs are told of its group.
    pub group: Option<Box<str>>,
    pub worth: Worth,
}

impl Input {
    pub fn made_by(generator: Generator, delivery: Delivery) -> Self {
        Self::Made(Box::new(Recipe::Program(Box::new(generator), delivery)))
    }
}

impl CaseRules {
    /// As Polygon gives them to a testlib checker or validator.
    pub fn testlib_flags(&self) -> Vec<&str> {
        let group = self.group.as_deref().map(|group| ["--group", group]);
        ["--testset", "tests"]
            .into_iter()
            .chain(group.into_iter().flatten())
            .collect()
    }
}

impl CaseSpec {
    pub fn stored_input(&self) -> Option<&Path> {
        match &self.input {
            Input::Stored(path) => Some(path),
            Input::Made(_) => None,
        }
    }

    pub fn stored_answer(&self) -> Option<&Path> {
        match &self.answer {
            Answer::Stored(path) => Some(path),
            Answer::Made | Answer::None => None,
        }
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        match &self.input {
            Input::Stored(_) => None,
            Input::Made(recipe) => Some(recipe),
        }
    }

    pub fn is_stored(&self) -> bool {
        self.recipe().is_none() && self.answer != Answer::Made
    }

    /// The case, unless one of its files has to be made.
    pub fn stored(&self) -> Option<Case> {
        if self.answer == Answer::Made {
            return None;
        }
        Some(Case {
            id: self.id.clone(),
            input: self.stored_input()?.to_owned(),
            answer: self.stored_answer().map(Path::to_owned),
            rules: self.rules.clone(),
        })
    }
}

impl From<Case> for CaseSpec {
    fn from(case: Case) -> Self {
        Self {
            id: case.id,
            input: Input::Stored(case.input),
            answer: case.answer.map_or(Answer::None, Answer::Stored),
            rules: case.rules,
            twin: None,
            answering: None,
        }
    }
}
