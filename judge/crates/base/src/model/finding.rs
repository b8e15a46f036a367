//! What the setter's commands find, in the shape of `judge check --json`. Fields and codes may be
//! added, but never removed or changed.
//!
//! A new kind of finding needs a [`Code`] in the table below, a line in docs/reference/check.md,
//! and the code that finds it, in the binary's `setter/check/`.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::about::About;
use super::error::Error;
use super::overview::Overview;
use super::result::CaseResult;
use super::text::count;
use super::verdict::Verdict;

pub const AUDIT_VERSION: u32 = 1;

/// The results of `judge check`.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Audit {
    pub version: u32,
    /// Whether the exit code is 0.
    pub ok: bool,
    /// False after an interruption.
    pub complete: bool,
    /// What could not be loaded.
    pub errors: Vec<Error>,
    pub warnings: Vec<String>,
    /// The title of the contest that the problems are in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// In the order of `contest.toml`.
    pub problems: Vec<ProblemAudit>,
    /// The letter and the id of each problem that the contest lists, even one that was not checked.
    #[serde(skip)]
    pub listed: Vec<(String, String)>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ProblemAudit {
    pub id: String,
    /// Empty outside a contest.
    #[schemars(default)]
    pub letter: String,
    pub about: About,
    #[schemars(default)]
    pub overview: Overview,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// What kind of thing was found. docs/reference/check.md lists the codes.
    #[schemars(with = "String")]
    pub code: Code,
    pub level: Level,
    /// The case, solution or file concerned; the first, if there are several. Empty for the
    /// problem as a whole.
    pub subject: String,
    /// How many cases, solutions or files the finding is about.
    pub count: usize,
    /// Free wording, which may span lines.
    pub message: String,
    /// The run that shows what was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<Box<CaseResult>>,
    /// Taken from an earlier check by `--incremental`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
}

/// How serious a finding is, from least to most.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Ok,
    Suggestion,
    Defect,
    /// The work could not be done.
    Error,
}

/// Declares [`Code`] from one table, so that each code stands beside its level and below its topic.
macro_rules! codes {
    ($($topic:literal { $($code:ident: $level:ident,)* })*) => {
        /// A kind of finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Code {
            $($($code,)*)*
        }

        impl Code {
            fn level(self) -> Level {
                match self {
                    $($(Self::$code => Level::$level,)*)*
                }
            }

            /// The part of a problem that such a finding is about.
            pub fn topic(self) -> &'static str {
                match self {
                    $($(Self::$code)|* => $topic,)*
                }
            }
        }
    };
}

codes! {
    "errors" {
        Error: Error,
    }
    "inputs" {
        InputsValid: Ok,
        InputInvalid: Defect,
        InputDuplicate: Suggestion,
        BoundUnreached: Suggestion,
        ValidatorMissing: Suggestion,
        ValidatorSkipped: Suggestion,
        ValidatorTestsPassed: Ok,
        ValidatorTestFailed: Defect,
        ValidatorStrict: Ok,
        ValidatorLax: Suggestion,
    }
    "generated cases" {
        GeneratedUpToDate: Ok,
        GeneratedMissing: Defect,
        GeneratedEdited: Defect,
        GeneratedStale: Defect,
        GeneratedObsolete: Defect,
        GeneratedNotReproducible: Defect,
        GeneratedAnswerChanged: Defect,
        StoredUnlikeRecipe: Suggestion,
        GeneratedLarge: Suggestion,
    }
    "samples" {
        DialoguesUpToDate: Ok,
        DialogueMissing: Suggestion,
        DialogueStale: Defect,
        DialogueDiffers: Suggestion,
    }
    "grader" {
        PublicGraderBuilds: Ok,
        PublicGraderFails: Defect,
        PublicGraderUntried: Suggestion,
    }
    "statement" {
        StatementSound: Ok,
        StatementFaulty: Defect,
        StatementAgrees: Ok,
        StatementDisagrees: Suggestion,
        StatementUnprintable: Suggestion,
        StatementLanguageUnknown: Suggestion,
    }
    "checker" {
        CheckerTestsPassed: Ok,
        CheckerTestFailed: Defect,
        CheckerSurvivesGarbage: Ok,
        CheckerCrashesOnGarbage: Defect,
        CheckerAcceptsGarbage: Suggestion,
        CheckerRejectsDamage: Ok,
        CheckerAcceptsDamage: Suggestion,
    }
    "solutions" {
        SolutionsMissing: Suggestion,
        SolutionsAsExpected: Ok,
        SolutionUnexpected: Defect,
        SolutionSkipped: Suggestion,
        SolutionLosesPoints: Suggestion,
        SolutionCaughtOnce: Suggestion,
        SolutionWinsGroup: Suggestion,
        GroupsAlike: Suggestion,
    }
    "time limit" {
        TimeLimitSafe: Ok,
        TimeLimitUnsafe: Suggestion,
    }
    "cases" {
        GroupHolds: Ok,
        SamplesMissing: Suggestion,
        StarterOutlived: Suggestion,
        CaseInNoGroup: Suggestion,
        PointsTotalUnusual: Suggestion,
    }
    // Only `add` and `gen` find these.
    "new cases" {
        BackedUp: Suggestion,
        Stored: Ok,
        Removed: Ok,
        NothingStored: Suggestion,
        AnswerInvalid: Defect,
        ReferenceFails: Defect,
        SolutionCaught: Ok,
    }
    // Only `export` finds these.
    "export" {
        ExportProved: Ok,
        ExportOmits: Suggestion,
        ExportUnproved: Suggestion,
        ExportDiffers: Defect,
    }
}

impl Code {
    /// A finding about one case, solution or file.
    pub fn about(self, subject: impl Display, message: impl Display) -> Finding {
        Finding {
            code: self,
            level: self.level(),
            subject: subject.to_string(),
            count: 1,
            message: message.to_string().trim_end().to_owned(),
            case: None,
            reused: false,
        }
    }

    /// A finding about the problem as a whole.
    pub fn says(self, message: impl Display) -> Finding {
        self.about("", message)
    }

    /// A finding that counts things. The arguments 3, `input` and `valid` give "3 inputs valid".
    pub fn counts(self, number: usize, noun: &str, state: &str) -> Finding {
        Finding {
            count: number,
            ..self.says(format!("{} {state}", count(number, noun)))
        }
    }

    /// One finding for several subjects that share a cause.
    pub fn about_all(self, subjects: &[impl AsRef<str>], message: impl Display) -> Finding {
        let first = subjects.first().map_or("", AsRef::as_ref);
        Finding {
            count: subjects.len(),
            ..self.about(first, message)
        }
    }
}

impl Finding {
    /// Attaches the run that shows what was found.
    pub fn with_run(self, case: impl Into<Option<CaseResult>>) -> Self {
        Self {
            case: case.into().map(Box::new),
            ..self
        }
    }

    /// Attaches the failed run that is the finding's cause. If that run could not be judged, it
    /// shows no defect in the problem, so the finding becomes an error.
    pub fn caused_by(mut self, case: CaseResult) -> Self {
        if case.verdict == Verdict::JudgeError {
            self.level = Level::Error;
        }
        self.with_run(case)
    }
}

impl From<Error> for Box<Finding> {
    fn from(error: Error) -> Self {
        Self::new(error.into())
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        Code::Error.about(&error.path, &error)
    }
}

impl Audit {
    fn levels(&self) -> impl Iterator<Item = Level> {
        let findings = self.problems.iter().flat_map(|problem| &problem.findings);
        let errors = self.errors.iter().map(|_| Level::Error);
        findings.map(|finding| finding.level).chain(errors)
    }

    pub fn worst(&self) -> Level {
        self.levels().max().unwrap_or(Level::Ok)
    }

    /// How many defects and errors there are.
    pub fn defects(&self) -> usize {
        self.levels()
            .filter(|level| *level >= Level::Defect)
            .count()
    }

    pub fn suggestions(&self) -> usize {
        self.levels()
            .filter(|level| *level == Level::Suggestion)
            .count()
    }
}
