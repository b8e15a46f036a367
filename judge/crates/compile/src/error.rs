//! Why a program could not be built.

use judge_base::model::{Error, Program, Role};

#[derive(Clone, Debug)]
pub enum BuildError {
    /// This machine has no language or no toolchain for the program.
    Unavailable(String),
    /// The compiler refused the program, with this message.
    Rejected(String),
    /// The machine or the set-up failed.
    Failed(Error),
}

impl BuildError {
    /// Turns the failure into an error, for a program that the command cannot do without.
    pub fn about(self, program: &Program, role: Role) -> Error {
        let message = match self {
            Self::Unavailable(cause) => format!("cannot build the {role}: {cause}"),
            Self::Rejected(message) => format!("the {role} does not compile:\n{message}"),
            Self::Failed(error) => return error,
        };
        Error::at(&program.path, message)
    }
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A compiler's refusal of a program.
pub struct Rejection {
    pub message: String,
    pub cause: RejectionCause,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RejectionCause {
    /// The compiler has found fault with the program.
    Program,
    /// The compiler exceeded a limit, or crashed.
    CompilerFailed,
    /// The compiler exited with an error code, and said nothing.
    SilentExit,
}

/// A failed build, with what is needed to decide on another try.
pub struct BuildFailure {
    pub error: BuildError,
    /// Whether the compiler ran to its end, and found fault with the program.
    pub blames_program: bool,
}

impl<E: Into<BuildError>> From<E> for BuildFailure {
    fn from(error: E) -> Self {
        Self {
            error: error.into(),
            blames_program: false,
        }
    }
}
