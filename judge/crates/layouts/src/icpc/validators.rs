//! Finds a package's input and output validators. An output validator is what the rest of the judge
//! calls a checker or, in an interactive problem, an interactor.

use super::package::{Feature, IcpcPackage, sorted_entries};
use crate::{ignored, parts};
use judge_base::model::WarningKind::{IgnoredRule, IgnoredSetting};
use judge_base::model::paths::stem_of;
use judge_base::model::{Checker, Description, Error, Languages, Result, Warning};
use judge_base::sys::files::{is_compiled, is_script};

pub fn read(package: &IcpcPackage, problem: &mut Description) -> Result<()> {
    for folder in ["input_validators", "input_format_validators"] {
        for tool in package.tools_in(folder, &problem.languages)? {
            let validator = parts::validator(stem_of(&tool.program.path), tool);
            problem.authoring.validators.push(validator);
        }
    }
    read_output_validators(package, problem)
}

/// Whether the default validator, which compares tokens, judges the outputs.
pub fn uses_default(problem: &Description) -> bool {
    problem.interactor.is_none() && problem.checker.programs().is_empty()
}

fn read_output_validators(package: &IcpcPackage, problem: &mut Description) -> Result<()> {
    // `output_validator/` is one program, while the older `output_validators/` may hold several.
    let single = package.folder.join("output_validator");
    let mut tools = match &sorted_entries(&single)?[..] {
        [] => package.tools_in("output_validators", &problem.languages)?,
        [only] if only.is_dir() => vec![package.tool(only.clone())],
        _ => vec![package.tool(single)],
    };
    let count = tools.len();
    let needs_exactly_one = package.has(Feature::Interactive) || package.has(Feature::MultiPass);
    let is_needed = needs_exactly_one || package.has(Feature::CustomValidator);
    if (is_needed && count == 0) || (needs_exactly_one && count > 1) {
        let message = format!("this problem needs an output validator, and has {count}");
        return Err(Error::at(&package.folder.join("problem.yaml"), message));
    }
    let is_default_chosen = package.is_legacy() || package.has(Feature::DefaultValidator);
    if tools.is_empty() {
        if !is_default_chosen {
            problem
                .warnings
                .extend(unknown_validators(package, &problem.languages)?);
        }
        return Ok(());
    }
    if package.has(Feature::Interactive) {
        problem.interactor = tools.pop();
    } else if !is_needed && is_default_chosen {
        let message = "the output validator is not used, since `validation` is not `custom`";
        // Unless the package asks for the default validator, its author has forgotten the key.
        let kind = if package.has(Feature::DefaultValidator) {
            IgnoredSetting
        } else {
            IgnoredRule
        };
        problem.warnings.push(Warning::new(kind, message));
    } else {
        problem.checker = Checker::Programs(tools);
    }
    Ok(())
}

/// Warns of the programs in `output_validators/` that are in no known language. The default
/// validator would judge in their place, and give wrong verdicts.
fn unknown_validators(package: &IcpcPackage, languages: &Languages) -> Result<Option<Warning>> {
    let mut files = sorted_entries(&package.folder.join("output_validators"))?;
    files.retain(|file| {
        ignored::looks_like_solution(file, languages) || is_script(file) || is_compiled(file)
    });
    let what = "output validators in no known language";
    Ok(ignored::warning(IgnoredRule, what, files, package.folder))
}
