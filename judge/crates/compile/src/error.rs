//! Why a program could not be built.

use judge_base::model::{Error, Program, Role};

#[derive(Clone, Debug)]
pub enum BuildError {
    /// No language or no toolchain for it here.
    Unavailable(String),
    /// The compiler's message.
    Rejected(String),
    /// The machine or the set-up failed.
    Failed(Error),
}

impl BuildError {
    /// For a program that the work cannot do without. `role` says what it is.
    pub fn about(self, program: &Program, role: Role) -> Error {
        match self {
            Self::Unavailable(cause) => {
                Error::at(&program.path, format!("cannot build the {role}: {cause}"))
            }
            Self::Rejected(message) => Error::at(
                &program.path,
                format!("the {role} does not compile:\n{message}"),
            ),
            Self::Failed(error) => error,
        }
    }
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
