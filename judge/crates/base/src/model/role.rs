//! The part that a program plays in a problem.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Solution,
    /// The solution whose outputs are taken for the answers.
    Reference,
    /// A copy of a solution with a mistake put in, which the cases should reject.
    Mutant,
    /// A solution and its libraries, joined into one file to submit.
    Bundle,
    /// Says whether an output is right.
    Checker,
    /// Talks to a solution while it runs.
    Interactor,
    /// Says whether an input is allowed.
    Validator,
    /// Writes inputs.
    Generator,
    /// In an IOI-style problem, the `main` that a solution is linked with. In an ICPC package, the
    /// program that gives a group its score.
    Grader,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Solution => "solution",
            Self::Reference => "reference",
            Self::Mutant => "mutant",
            Self::Bundle => "bundle",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
            Self::Generator => "generator",
            Self::Grader => "grader",
        })
    }
}
