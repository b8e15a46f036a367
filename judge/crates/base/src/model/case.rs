//! Cases. A [`CaseSpec`] says where a case's files come from, and a [`Case`] has them in place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::id::Id;
use super::program::Program;
use super::recipe::{Generator, GeneratorOutput, Recipe};
use super::scoring::Worth;
use super::task::Comparison;

pub const MAX_CASES: usize = 200_000;

/// A case as its problem describes it. Its files may still have to be generated.
#[derive(Clone, Debug)]
pub struct CaseSpec {
    pub id: Id,
    pub input: Input,
    pub answer: Answer,
    pub rules: CaseRules,
    /// The index of an earlier case with the same files and arguments. One run serves for both.
    pub duplicate_of: Option<usize>,
    /// How a generated answer is made, unless the reference simply prints it.
    pub answer_recipe: Option<Box<AnswerRecipe>>,
}

/// How a source repository makes a case's answer.
#[derive(Clone, Debug)]
pub struct AnswerRecipe {
    /// If the input's generator writes a file of this name, that file is the answer.
    pub generator_file: String,
    /// Where the answer comes from if the generator writes no such file.
    pub otherwise: AnswerSource,
}

#[derive(Clone, Debug)]
pub enum AnswerSource {
    Reference,
    Program(Box<Program>),
    /// The answer is empty.
    Blank,
    /// The generator must write the answer.
    GeneratorOnly,
}

#[derive(Clone, Debug)]
pub enum Input {
    Stored(PathBuf),
    Generated(Box<Recipe>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Stored(PathBuf),
    /// The answer is what the reference prints.
    Generated,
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

/// The settings that may differ from case to case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseRules {
    /// The solution's arguments.
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    /// Arguments for the input validator of that name, or for all of them.
    pub validator_args: Vec<(Option<String>, Vec<String>)>,
    /// If set, the input's validators run as these calls say, and in no other way.
    pub validator_calls: Option<Box<ValidatorCalls>>,
    /// Overrides the problem's built-in comparison.
    pub comparison: Option<Comparison>,
    /// A folder whose files are copied into the solution's working folder.
    pub files: Option<PathBuf>,
    /// The name of the case's group, as testlib programs are given it.
    pub group: Option<Box<str>>,
    pub worth: Worth,
}

/// How a CMS task validates one input: once for each subtask that holds it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValidatorCalls {
    pub calls: Vec<Arc<ValidatorCall>>,
    /// Environment variables for all of the calls.
    pub env: Vec<(String, String)>,
}

#[derive(Debug, PartialEq)]
pub struct ValidatorCall {
    /// The validator's name.
    pub name: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
}

impl Input {
    pub fn generated_by(generator: Generator, output: GeneratorOutput) -> Self {
        Self::Generated(Box::new(Recipe::Program(Box::new(generator), output)))
    }
}

impl CaseRules {
    /// The flags that Polygon gives to a testlib checker or validator.
    pub fn testlib_flags(&self) -> Vec<&str> {
        // A case of another testset names it among its validators' arguments.
        let args = self.validator_args.iter().flat_map(|(_, args)| args);
        let testset = args.skip_while(|arg| *arg != "--testset").nth(1);
        let mut flags = vec!["--testset", testset.map_or("tests", String::as_str)];
        if let Some(group) = &self.group {
            flags.extend(["--group", group]);
        }
        flags
    }
}

impl CaseSpec {
    pub fn stored_input(&self) -> Option<&Path> {
        match &self.input {
            Input::Stored(path) => Some(path),
            Input::Generated(_) => None,
        }
    }

    pub fn stored_answer(&self) -> Option<&Path> {
        match &self.answer {
            Answer::Stored(path) => Some(path),
            Answer::Generated | Answer::None => None,
        }
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        match &self.input {
            Input::Stored(_) => None,
            Input::Generated(recipe) => Some(recipe),
        }
    }

    pub fn is_stored(&self) -> bool {
        self.recipe().is_none() && self.answer != Answer::Generated
    }

    /// The case, unless one of its files has to be generated.
    pub fn stored(&self) -> Option<Case> {
        if self.answer == Answer::Generated {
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
            duplicate_of: None,
            answer_recipe: None,
        }
    }
}
