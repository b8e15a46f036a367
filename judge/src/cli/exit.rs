//! The exit codes, and which one a command's findings call for.

use crate::report::{self, Stream};
use judge_base::model::{Faults, Finding, Level};
use judge_layouts::Loaded;

/// The command did its work, and found something wrong.
pub const DEFECT: u8 = 1;
/// An error kept the command from some of its work.
pub const COULD_NOT_JUDGE: u8 = 2;

/// An exit code, or the errors that kept a command from its work.
pub type CommandResult = Result<u8, Faults>;

pub fn code_for(level: Level) -> u8 {
    match level {
        Level::Ok | Level::Suggestion => 0,
        Level::Defect => DEFECT,
        Level::Error => COULD_NOT_JUDGE,
    }
}

/// Prints the findings, and gives the exit code that they call for.
pub fn conclude(findings: &[Finding]) -> u8 {
    report::print_findings(findings, Stream::Stdout);
    let codes = findings.iter().map(|finding| code_for(finding.level));
    codes.max().unwrap_or(0)
}

/// Prints the errors and warnings from loading, and gives the exit code that they call for.
pub fn conclude_loading(loaded: &Loaded) -> u8 {
    loaded.errors.iter().for_each(report::print_error);
    loaded.warnings.iter().for_each(report::print_warning);
    if loaded.errors.is_empty() {
        0
    } else {
        COULD_NOT_JUDGE
    }
}
