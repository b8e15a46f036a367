//! Something that the user should know, and that did not stop the work.

use std::fmt::{self, Display};
use std::path::PathBuf;

use super::{Error, Id};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning {
    pub kind: WarningKind,
    pub message: String,
    /// The id and the path of the problem concerned, once that is known.
    pub(super) problem: Option<(Id, PathBuf)>,
}

/// What a warning is about. Code decides by this, never by the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WarningKind {
    /// Files that may be test data are not used, and the layout does not count them as cases.
    IgnoredCases,
    /// Files that may be solutions are not judged.
    IgnoredSolutions,
    /// Folders that may be problems are not loaded.
    IgnoredProblems,
    /// A key or a flag has no effect, and could change no verdict.
    IgnoredSetting,
    /// A setting that could change a verdict or a score is not followed.
    IgnoredRule,
    /// Something that the problem demands of its own solutions is not checked, or is not met.
    IgnoredExpectation,
    /// The problem is interactive, and is judged without an interactor.
    MissingInteractor,
    /// The files can be read in several ways, which may give different verdicts.
    Ambiguous,
    /// Something is judged as it stands, though it is probably not what its author meant.
    Suspicious,
    /// Cases that the problem should have are not judged.
    MissingCases,
    /// A package has samples, and no other case.
    OnlySamples,
    /// Cases differ from what their recipes give today, or from their recorded hashes.
    StaleCases,
    /// Cases could not be compared with a recipe or a hash. Nothing suggests that they differ.
    UnverifiedCases,
    /// Cases lie in a subtask's folder and break its limits.
    CasesOutsideSubtask,
    /// This machine may measure or confine programs otherwise than expected.
    Machine,
}

impl Warning {
    pub fn new(kind: WarningKind, message: impl Display) -> Self {
        Self {
            kind,
            message: message.to_string(),
            problem: None,
        }
    }

    /// Whether a run with this warning proves nothing. `strict` is the flag `--strict`.
    pub fn fails_run(&self, strict: bool) -> bool {
        match self.kind {
            WarningKind::IgnoredRule
            | WarningKind::IgnoredExpectation
            | WarningKind::MissingInteractor
            | WarningKind::Ambiguous
            | WarningKind::MissingCases
            | WarningKind::OnlySamples
            | WarningKind::StaleCases
            | WarningKind::CasesOutsideSubtask => true,
            WarningKind::UnverifiedCases => strict,
            WarningKind::IgnoredCases
            | WarningKind::IgnoredSolutions
            | WarningKind::IgnoredProblems
            | WarningKind::IgnoredSetting
            | WarningKind::Suspicious
            | WarningKind::Machine => false,
        }
    }

    pub fn into_error(self) -> Error {
        match self.problem {
            Some((_, path)) => Error::at(&path, self.message),
            None => Error::new(self.message),
        }
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((id, _)) = &self.problem {
            write!(f, "{id}: ")?;
        }
        f.write_str(&self.message)
    }
}
