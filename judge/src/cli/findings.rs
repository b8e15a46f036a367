//! Printing what the authoring commands found.

use super::{COULD_NOT_JUDGE, DEFECT};
use crate::author::{Finding, Level};
use crate::load::Loaded;
use crate::report::{self, Mark};

/// Gives the exit code that the findings call for.
pub fn print(findings: &[Finding]) -> u8 {
    let codes = findings.iter().map(|finding| {
        let (mark, code) = match finding.level {
            Level::Fine => (Mark::Good, 0),
            Level::Advice => (Mark::Advice, 0),
            Level::Defect => (Mark::Bad, DEFECT),
            Level::Failure => (Mark::Bad, COULD_NOT_JUDGE),
        };
        report::print_item(mark, &finding.text);
        finding
            .case
            .iter()
            .for_each(|case| report::print_case(case));
        code
    });
    codes.max().unwrap_or(0)
}

/// The same for what went wrong in loading.
pub fn print_loading(loaded: &Loaded) -> u8 {
    loaded.errors.iter().for_each(report::print_error);
    loaded
        .warnings
        .iter()
        .for_each(|warning| report::print_warning(warning));
    if loaded.errors.is_empty() {
        0
    } else {
        COULD_NOT_JUDGE
    }
}
