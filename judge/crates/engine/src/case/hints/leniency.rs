//! The hint for an output that a more lenient comparison would accept.

use judge_base::compare::Leniency;
use judge_base::model::{Comparison, TokenRules};

/// Names the command-line flag that would accept the output, if there is one, and the setting.
pub fn leniency_hint(leniency: Leniency, comparison: Comparison) -> String {
    let (flag, key, package_setting) = match leniency {
        Leniency::Digits => {
            return "print more digits, as with setprecision(12) or \"%.12f\"".to_owned();
        }
        Leniency::Whitespace => (
            None,
            "kind = \"tokens\"".to_owned(),
            "dropping space_change_sensitive".to_owned(),
        ),
        Leniency::LetterCase => (
            Some("--ignore-case".to_owned()),
            "ignore_case = true".to_owned(),
            "dropping case_sensitive".to_owned(),
        ),
        Leniency::Tolerance(tolerance) => (
            Some(format!("--tolerance {tolerance:e}")),
            format!("tolerance = {tolerance:e}"),
            format!("the flag float_tolerance {tolerance:e}"),
        ),
    };
    let setting = match comparison {
        // Only ICPC packages compare in these ways.
        Comparison::Lines | Comparison::Tokens(TokenRules { icpc: true, .. }) => package_setting,
        _ => format!("{key} under [checker]"),
    };
    match flag {
        Some(flag) => format!("{flag}, or {setting}, would accept this output"),
        None => format!("{setting} would accept this output"),
    }
}
