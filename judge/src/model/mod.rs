//! Plain data shared by every layer.

mod authoring;
mod error;
mod event;
mod evidence;
mod expectation;
mod language;
mod problem;
mod program;
mod result;
mod scoring;
mod signature;
pub mod text;
pub mod units;
mod verdict;

pub use authoring::{Authoring, CheckerTest, Recipe, Validator};
pub use error::{Context, Error, Quote, Result};
pub use event::Event;
pub use evidence::{Diff, Evidence, Excerpt, Position, Speaker, Utterance};
pub use expectation::{Expectation, Overall, Rule};
pub use language::{Language, Languages, Words};
pub use problem::{
    Case, Checker, Comparison, Completion, Inference, Limits, MissingInput, Origin, Problem,
    Solution, TimeLimit, Tokens,
};
pub use program::{Program, Protocol, Tool};
pub use result::{
    CaseResult, GroupResult, Machine, ProblemResult, RESULT_VERSION, RunResult, Shard, ShardInfo,
    SolutionResult,
};
pub use scoring::{Aggregate, Award, Grader, Group, Member, Points, VerdictRule, Worth};
pub use signature::{Scalar, Signature, Type};
pub use verdict::{Verdict, Verdicts};
