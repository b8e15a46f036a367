//! The events of `--events`, in the shape of their JSON. Fields and events may be added, never
//! removed or changed.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use crate::report::line::Line;
use judge_base::model::{CaseResult, Error, Objective, Verdict};

pub const EVENTS_VERSION: u32 = 1;

/// One line of what `--events` writes. A run is a `start`, other events, and an `end`. A command
/// that fails before it can start writes only an `end`.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum StreamEvent<'a> {
    Start {
        version: u32,
        /// Counts from 1. It goes higher only with `--watch`.
        run: u64,
        problems: &'a [ListedProblem],
        /// The port on which `judge listen` is ready.
        #[serde(skip_serializing_if = "Option::is_none")]
        port: Option<u16>,
    },
    Build(Build<'a>),
    Case(JudgedCase<'a>),
    Found(Found<'a>),
    Received(Received<'a>),
    End(End),
}

/// An absolute path.
#[derive(Clone, Debug, PartialEq)]
pub struct FilePath(pub PathBuf);

impl FilePath {
    pub fn of(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
    }
}

impl Serialize for FilePath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_string_lossy())
    }
}

impl JsonSchema for FilePath {
    fn schema_name() -> Cow<'static, str> {
        "FilePath".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({"description": "An absolute path.", "type": "string"})
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ListedProblem {
    /// Only a heuristic problem has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<Objective>,
    pub id: String,
    /// Null if the limit will come from the running times of the right solutions.
    pub time_limit_ms: Option<u64>,
    pub memory_limit_kib: u64,
    /// It is a contestant's copy, and not a setter's problem.
    pub is_contestants: bool,
    pub interactor: Interactor,
    /// The TOML file for its limits and rules, which need not exist. Null for other tools' packages.
    pub settings: Option<FilePath>,
    /// The files of its settings, its checker, its interactor and cph's cases. Not all of them need exist.
    pub files: Vec<FilePath>,
    pub cases: Vec<ListedCase>,
    /// How many more cases it has or may have, which are not judged.
    pub absent_cases: usize,
    /// Where one more case would be found. Null if there is no such place.
    pub new_case: Option<NewCasePaths>,
    pub solutions: Vec<ListedSolution>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Interactor {
    /// The problem is not interactive.
    None,
    Present,
    /// The problem cannot be judged until one is written.
    Missing,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedCase {
    pub id: String,
    /// Null if it has yet to be generated.
    pub input: Option<FilePath>,
    /// Null if there is none, or it has yet to be generated.
    pub answer: Option<FilePath>,
    /// Where to write another answer. Null if the case must not be edited, because it is generated
    /// or its files are copies from an archive or from cph.
    pub new_answer: Option<FilePath>,
    /// `--case` or `--skip-case` keeps it out of this run.
    pub left_out: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct NewCasePaths {
    pub input: FilePath,
    pub answer: FilePath,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedSolution {
    pub id: String,
    pub path: FilePath,
    /// The files that it is built from.
    pub files: Vec<FilePath>,
    /// The source beside it that is named like a brute force.
    pub brute_force: Option<FilePath>,
}

/// A solution was built, or the compiler refused it.
#[derive(Serialize, JsonSchema)]
pub struct Build<'a> {
    pub problem: &'a str,
    pub solution: &'a str,
    pub ok: bool,
    /// The compiler's errors, or else its warnings about likely bugs.
    pub message: String,
    pub diagnostics: Vec<Diagnostic>,
}

/// A message about a place in one of the solution's files.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Diagnostic {
    pub severity: Severity,
    pub path: FilePath,
    /// From 1.
    pub line: usize,
    /// From 1, in characters. Null if the message is about the whole line.
    pub column: Option<usize>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A case's result, with the fields that it has in the result JSON.
#[derive(Serialize, JsonSchema)]
pub struct JudgedCase<'a> {
    pub problem: &'a str,
    pub solution: &'a str,
    #[serde(flatten)]
    pub result: &'a CaseResult,
    pub files: CaseFiles,
    /// The solution ended by itself, so its output could be stored as the answer.
    pub can_be_answer: bool,
    /// The line on which it crashed, or was busy when its time ran out.
    pub diagnostics: Vec<Diagnostic>,
    /// What the terminal says of a failure, without the input, the output and stderr.
    pub explanation: Vec<Line>,
}

/// Each is null if there is no such file.
#[derive(Default, Serialize, JsonSchema)]
pub struct CaseFiles {
    pub input: Option<FilePath>,
    pub answer: Option<FilePath>,
    pub output: Option<FilePath>,
    pub stderr: Option<FilePath>,
    pub dialogue: Option<FilePath>,
}

/// An input on which `judge stress` saw a program fail.
#[derive(Serialize, JsonSchema)]
pub struct Found<'a> {
    /// The solution under test, as the report names it.
    pub solution: &'a str,
    /// Who fails and how, in a few words.
    pub summary: String,
    pub verdict: Verdict,
    /// The search ended with this failure, and the solution is to blame. If not, the input lies
    /// beyond the known limits, or it is another program that failed.
    pub is_counterexample: bool,
    /// Why the input may not be a fair case. Null if there is no reason to doubt it.
    pub doubt: Option<String>,
    pub input: FilePath,
    pub answer: Option<FilePath>,
}

/// A problem that came to `judge listen`.
#[derive(Serialize, JsonSchema)]
pub struct Received<'a> {
    pub title: &'a str,
    /// It is the only problem of its click, or the first of a contest.
    pub is_first: bool,
    /// Null if the problem has no solution yet, for want of a template.
    pub source: Option<FilePath>,
    /// Where its solution belongs, without the extension. Null after an error.
    pub source_stem: Option<FilePath>,
    /// How many samples were written. Null if the problem was there already.
    pub samples: Option<usize>,
    pub warnings: Vec<String>,
    /// Why it could not be stored.
    pub error: Option<&'a Error>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct End {
    pub version: u32,
    /// The run is complete, and its exit code is 0.
    pub ok: bool,
    /// False if the run was cancelled, or ended by `--fail-fast`.
    pub complete: bool,
    pub exit_code: u8,
    /// The report's last line.
    pub summary: Line,
    pub solutions: Vec<EndedSolution>,
    pub errors: Vec<Error>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct EndedSolution {
    pub problem: String,
    pub id: String,
    pub verdict: Verdict,
    /// Null if the solution was skipped.
    pub as_expected: Option<bool>,
    pub score: Option<f64>,
    /// The number under which the run was recorded, if the problem is heuristic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<u64>,
    /// The case to look at.
    pub decisive_case: Option<String>,
    /// The compiler's message, or the reason for a SKIP or a JE.
    pub message: String,
}
