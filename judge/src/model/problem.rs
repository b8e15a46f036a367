//! A problem, whatever layout it was read from.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::units::MIB;
use super::{Authoring, Expectation, Group, Languages, Program, Signature, Tool, Worth};

#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub origin: Origin,
    pub languages: Arc<Languages>,
    pub time_limit: TimeLimit,
    pub memory_limit: u64,
    pub output_limit: u64,
    /// For checkers, interactors, validators, generators and graders.
    pub tool_limits: Limits,
    /// With an interactor, checker programs judge the file that it writes.
    pub checker: Checker,
    /// False if the checker never looks at a stored answer.
    pub needs_answer: bool,
    pub interactor: Option<Tool>,
    /// How often a checker or interactor may have the solution run on one case.
    pub passes: u32,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Stored text goes to programs uncleaned.
    pub raw: bool,
    pub signature: Option<Arc<Signature>>,
    /// In the order in which they run.
    pub cases: Vec<Case>,
    pub completion: Option<Completion>,
    /// Covers every case. Pass-fail packages may have one for its verdict alone.
    pub grading: Option<Group>,
    pub scored: bool,
    pub solutions: Vec<Solution>,
    /// Applies to any solution, the user's own too; only its path is empty.
    pub solution_template: Program,
    pub authoring: Authoring,
    pub warnings: Vec<String>,
}

/// Where a problem came from.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The problem's folder or archive.
    pub path: PathBuf,
    /// The arguments of `judge run` that select this problem.
    pub selector: Vec<String>,
    /// Folders of test data, which no solution may read or include.
    pub test_data: Vec<PathBuf>,
    /// Other folders that are the problem's, and so no part of a toolchain around them.
    pub folders: Vec<PathBuf>,
    /// Said to the user when cases had to be looked for.
    pub cases_from: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub cpu: Duration,
    pub memory: u64,
    pub output: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    Fixed(Duration),
    Inferred(Inference),
}

/// The least multiple of `resolution` that is `factor` times the slowest right run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inference {
    pub factor: f64,
    pub resolution: Duration,
}

#[derive(Clone, Debug)]
pub enum Checker {
    Builtin(Comparison),
    /// All must accept.
    Programs(Vec<Tool>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Exact,
    Tokens(Tokens),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tokens {
    pub ignore_case: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    /// Whitespace must match byte for byte.
    pub exact_spaces: bool,
    /// As ICPC tools compare: a BOM is text, and tolerances are applied in plain doubles.
    pub icpc: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    pub id: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// The solution's arguments.
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    /// Arguments for the input validator of that name, or for all of them.
    pub validator_args: Vec<(Option<String>, Vec<String>)>,
    /// Overrides the problem's built-in comparison.
    pub comparison: Option<Comparison>,
    /// A folder whose files the solution finds in its own.
    pub files: Option<PathBuf>,
    pub worth: Worth,
    /// An earlier case with the very same files and arguments, whose run serves for both.
    pub twin: Option<usize>,
}

/// Files that a package leaves to be generated.
#[derive(Clone, Debug)]
pub struct Completion {
    pub inputs: Vec<MissingInput>,
    /// Writes the answer of every case that has none.
    pub main: Program,
}

#[derive(Clone, Debug)]
pub struct MissingInput {
    pub case: usize,
    pub generator: Program,
    pub args: Vec<String>,
    /// The file that a generator of several tests writes this one to.
    pub from_file: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub id: String,
    pub program: Program,
    pub expectation: Expectation,
    /// Why it is not to be run, if so.
    pub skip: Option<String>,
    /// One that is not may still be run to infer the time limit.
    pub selected: bool,
}

impl Solution {
    pub fn new(id: String, program: Program, expectation: Expectation) -> Self {
        Self {
            id,
            program,
            expectation,
            skip: None,
            selected: true,
        }
    }
}

impl Problem {
    /// What an empty `problem.toml` gives.
    pub fn new(id: String, origin: Origin, languages: Arc<Languages>) -> Self {
        Self {
            id,
            origin,
            languages,
            time_limit: TimeLimit::Fixed(Duration::from_secs(2)),
            memory_limit: 256 * MIB,
            output_limit: 64 * MIB,
            tool_limits: Limits {
                cpu: Duration::from_secs(10),
                memory: 2048 * MIB,
                output: 1024 * MIB,
            },
            checker: Checker::Builtin(Comparison::Tokens(Tokens::default())),
            needs_answer: true,
            interactor: None,
            passes: 1,
            input_file: None,
            output_file: None,
            raw: false,
            signature: None,
            cases: Vec::new(),
            completion: None,
            grading: None,
            scored: false,
            solutions: Vec::new(),
            solution_template: Program::default(),
            authoring: Authoring::default(),
            warnings: Vec::new(),
        }
    }

    /// A source file as a solution to this problem.
    pub fn solution_at(&self, path: PathBuf) -> Program {
        Program {
            path,
            signature: self.signature.clone(),
            ..self.solution_template.clone()
        }
    }

    pub fn checker_programs(&self) -> &[Tool] {
        match &self.checker {
            Checker::Programs(tools) => tools,
            Checker::Builtin(_) => &[],
        }
    }
}
