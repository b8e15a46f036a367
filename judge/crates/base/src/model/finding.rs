//! What the authoring commands find, in the shape of `judge check --json`. Fields and codes may be
//! added, never removed or changed.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::Serialize;

use super::about::About;
use super::error::Error;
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
    pub problems: Vec<ProblemAudit>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ProblemAudit {
    pub id: String,
    pub about: About,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    /// What kind of thing was found. docs/ci.md lists the codes.
    #[schemars(with = "String")]
    pub code: Code,
    pub level: Level,
    /// The case, solution or file concerned; the first, if there are several. Empty for the
    /// problem as a whole.
    pub subject: String,
    /// How many things it is about.
    pub count: usize,
    /// Free wording, which may span lines.
    pub message: String,
    /// The run that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<Box<CaseResult>>,
}

/// From harmless to grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Ok,
    Suggestion,
    Defect,
    /// The work could not be done.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Error,
    // Inputs.
    InputsValid,
    InputInvalid,
    InputDuplicate,
    BoundUnreached,
    ValidatorMissing,
    ValidatorSkipped,
    ValidatorTestsPassed,
    ValidatorTestFailed,
    ValidatorStrict,
    ValidatorLax, // Generated cases.
    GeneratedUpToDate,
    GeneratedMissing,
    GeneratedEdited,
    GeneratedStale,
    GeneratedObsolete,
    GeneratedNotReproducible,
    GeneratedAnswerChanged,
    StoredUnlikeRecipe,
    // Sample dialogues.
    DialoguesUpToDate,
    DialogueMissing,
    DialogueStale,
    DialogueDiffers,
    // Graders.
    PublicGraderBuilds,
    PublicGraderFails,
    PublicGraderUntried,
    // The statement.
    StatementSound,
    StatementFaulty,
    // The checker.
    CheckerTestsPassed,
    CheckerTestFailed,
    CheckerSurvivesGarbage,
    CheckerCrashesOnGarbage,
    CheckerAcceptsGarbage,
    // Solutions.
    SolutionsMissing,
    SolutionsAsExpected,
    SolutionUnexpected,
    SolutionSkipped,
    SolutionLosesPoints,
    SolutionCaughtOnce,
    SolutionWinsGroup,
    GroupsAlike,
    TimeLimitSafe,
    TimeLimitUnsafe,
    // Where the cases lie.
    GroupHolds,
    SamplesMissing,
    CaseInNoGroup,
    PointsTotalUnusual,
    // Only `add` and `gen` find these.
    BackedUp,
    Stored,
    Removed,
    NothingStored,
    AnswerInvalid,
    ReferenceFails,
    SolutionCaught,
    // Only `export` finds these.
    ExportProved,
    ExportOmits,
    ExportUnproved,
    ExportDiffers,
}

impl Code {
    fn level(self) -> Level {
        use Code::*;
        match self {
            InputsValid
            | GroupHolds
            | StatementSound
            | ValidatorStrict
            | DialoguesUpToDate
            | PublicGraderBuilds
            | ValidatorTestsPassed
            | GeneratedUpToDate
            | CheckerTestsPassed
            | CheckerSurvivesGarbage
            | SolutionsAsExpected
            | TimeLimitSafe
            | Stored
            | Removed
            | ExportProved
            | SolutionCaught => Level::Ok,
            InputDuplicate
            | ValidatorLax
            | DialogueMissing
            | DialogueDiffers
            | PublicGraderUntried
            | SolutionWinsGroup
            | GroupsAlike
            | BoundUnreached
            | ValidatorMissing
            | ValidatorSkipped
            | CheckerAcceptsGarbage
            | SolutionsMissing
            | SolutionSkipped
            | SolutionLosesPoints
            | SolutionCaughtOnce
            | TimeLimitUnsafe
            | SamplesMissing
            | CaseInNoGroup
            | PointsTotalUnusual
            | BackedUp
            | StoredUnlikeRecipe
            | ExportOmits
            | ExportUnproved
            | NothingStored => Level::Suggestion,
            InputInvalid
            | StatementFaulty
            | GeneratedAnswerChanged
            | DialogueStale
            | PublicGraderFails
            | ValidatorTestFailed
            | GeneratedMissing
            | GeneratedEdited
            | GeneratedStale
            | GeneratedObsolete
            | GeneratedNotReproducible
            | CheckerTestFailed
            | CheckerCrashesOnGarbage
            | SolutionUnexpected
            | AnswerInvalid
            | ExportDiffers
            | ReferenceFails => Level::Defect,
            Error => Level::Error,
        }
    }

    pub fn about(self, subject: impl Display, message: impl Display) -> Finding {
        Finding {
            code: self,
            level: self.level(),
            subject: subject.to_string(),
            count: 1,
            message: message.to_string().trim_end().to_owned(),
            case: None,
        }
    }

    /// A finding about the problem as a whole.
    pub fn says(self, message: impl Display) -> Finding {
        self.about("", message)
    }

    /// `3 inputs valid`, from 3, `input` and `valid`.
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
    pub fn showing(self, case: impl Into<Option<CaseResult>>) -> Self {
        Self {
            case: case.into().map(Box::new),
            ..self
        }
    }

    /// A run that could not be judged says nothing of the problem: it is an error, not a defect.
    pub fn resting_on(mut self, case: CaseResult) -> Self {
        if case.verdict == Verdict::JudgeError {
            self.level = Level::Error;
        }
        self.showing(case)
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

    /// Errors count too.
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
