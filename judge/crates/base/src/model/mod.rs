//! Plain data shared by every layer, and pure functions of it. Nothing here touches the disk.
//!
//! Start with [`Description`], which a layout's reader fills in, and [`Problem`], which is a
//! description that has been validated. Judging a problem gives a [`RunResult`], and checking one
//! gives [`Finding`]s. docs/maintainer/architecture.md has a glossary.

mod about;
mod authoring;
mod case;
mod description;
mod error;
mod event;
mod evidence;
mod expectation;
mod finding;
mod id;
mod language;
mod limit;
mod mutation;
mod overview;
pub mod paths;
pub mod placeholders;
mod problem;
mod program;
mod recipe;
mod record;
mod result;
mod role;
mod scoring;
mod shard;
mod signature;
mod solution;
mod subtask;
mod task;
pub mod text;
pub mod units;
mod verdict;
mod warning;

pub use about::{About, Credit, StatementFile};
pub use authoring::{Authoring, CheckerTest, KnownHashes, Original, StoredCopy, Validator};
pub use case::{
    Answer, AnswerRecipe, AnswerSource, Case, CaseRules, CaseSpec, Input, MAX_CASES, ValidatorCall,
    ValidatorCalls,
};
pub use description::{
    Description, Limits, OfficialTools, Origin, Scoring, TestSet, TimeLimit, TimeLimitInference,
};
pub use error::{Context, Error, Faults, Place, Quote, Result, ok_if_no_faults};
pub use event::{BuildOutcome, Event};
pub use evidence::{
    DialogueLine, Diff, Evidence, Excerpt, KeptFiles, Position, SourceLine, Speaker, TestCase,
    Transcript,
};
pub use expectation::{
    Expectation, ExpectationRule, GroupRule, OverallExpectation, Scope, TimeLimitUse,
};
pub use finding::{AUDIT_VERSION, Audit, Code, Finding, Level, ProblemAudit};
pub use id::{Id, Pattern};
pub use language::{Language, Languages, Words};
pub use limit::SubtaskLimit;
pub use mutation::{
    ClosingInput, GuessedFormat, MUTATION_VERSION, Mistake, Mutant, MutantStatus, MutatedSolution,
    Mutation, StatementUse,
};
pub use overview::{MeasuredTime, Overview, SolutionOverview, TimeMargins};
pub use problem::Problem;
pub use program::{
    Constants, CppStandard, FileAccess, GraderFiles, PackageFlags, Program, Protocol, Submissions,
    Tool, UserFlags,
};
pub use recipe::{CaseShape, GenerateBlock, Generator, GeneratorOutput, Recipe, ScriptCase};
pub use record::{
    RECORD_VERSION, RECORDS_FOLDER, RUN_LIBRARIES, RUN_SOURCE, RecordedInput, RecordedRun,
    RunHeader, recorded_library, recorded_run_of,
};
pub use result::{
    CaseResult, GroupResult, Machine, ProblemResult, RESULT_VERSION, RunResult, SolutionResult,
};
pub use role::Role;
pub use scoring::{
    Aggregate, Award, AwardRule, Group, GroupGrader, Member, Objective, SCORE_PRECISION,
    VerdictRule, Worth, is_points, with_requirements,
};
pub use shard::{Shard, ShardInfo};
pub use signature::{Scalar, Signature, Type};
pub use solution::{Choice, Solution};
pub use subtask::{SAMPLES, SharedCases, Subtask, Subtasks};
pub use task::{Checker, Comparison, TokenRules};
pub use verdict::{Verdict, Verdicts};
pub use warning::{Warning, WarningKind};
