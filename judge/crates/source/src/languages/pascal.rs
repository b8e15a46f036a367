//! Pascal, where `uses Graphs` means `Graphs.pas` or `graphs.pas`.

use std::path::Path;

use judge_base::model::paths::name_of;

use crate::files::{Collector, FileSystem};
use crate::grader::{GraderRedirect, GraderSources, RedirectResult, SolutionUse};
use crate::names::words;
use crate::rules::LanguageRules;

pub const RULES: LanguageRules = LanguageRules {
    name: "pascal",
    extensions: &["pas", "dpr"],
    implied_files,
    collect_modules,
    redirect_grader,
    ..LanguageRules::DEFAULT
};

fn implied_files(_: &Path, line: &str) -> Vec<String> {
    line.split([' ', ',', ';'])
        .flat_map(|unit| [unit.to_owned(), unit.to_lowercase()])
        .map(|unit| unit + ".pas")
        .collect()
}

/// Also reads a `uses` clause that spans lines, or is in capitals. [`implied_files`] misses those,
/// and must stay as it is for the sake of `generated.lock`.
fn collect_modules(_: &Path, text: &str, _: &dyn FileSystem, collector: &mut dyn Collector) {
    let folder = collector.program_folder().to_owned();
    for statement in text.split(';') {
        let mut words = words(statement, "_.");
        if words.any(|word| word.eq_ignore_ascii_case("uses")) {
            for unit in words {
                for name in [unit, &unit.to_lowercase()] {
                    collector.add_file(&folder.join(format!("{name}.pas")));
                }
            }
        }
    }
}

/// The solution is a unit, which the compiler looks for in a file of the unit's name.
fn redirect_grader(grader: &GraderSources, solution: &Path) -> RedirectResult {
    let stub = format!("{{$I '{}'}}\n", name_of(solution));
    Ok(grader.module.map(|unit| GraderRedirect {
        solution_name: format!("{unit}.pas"),
        solution_use: SolutionUse::Included { stub },
    }))
}
