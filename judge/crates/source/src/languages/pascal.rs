//! Pascal, where `uses Graphs` means `Graphs.pas` or `graphs.pas`.

use std::path::Path;

use judge_base::model::paths::name_of;

use crate::grader::{GraderRedirect, GraderSources, RedirectResult, SolutionUse};
use crate::rules::LanguageRules;

pub const RULES: LanguageRules = LanguageRules {
    name: "pascal",
    extensions: &["pas", "dpr"],
    implied_files,
    redirect_grader,
    ..LanguageRules::DEFAULT
};

fn implied_files(_: &Path, line: &str) -> Vec<String> {
    line.split([' ', ',', ';'])
        .flat_map(|unit| [unit.to_owned(), unit.to_lowercase()])
        .map(|unit| unit + ".pas")
        .collect()
}

/// The solution is a unit, which the compiler looks for in a file of the unit's name.
fn redirect_grader(grader: &GraderSources, solution: &Path) -> RedirectResult {
    let stub = format!("{{$I '{}'}}\n", name_of(solution));
    Ok(grader.module.map(|unit| GraderRedirect {
        solution_name: format!("{unit}.pas"),
        solution_use: SolutionUse::Included { stub },
    }))
}
