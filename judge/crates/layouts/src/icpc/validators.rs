//! Finds a package's input and output validators. An output validator is what the rest of the judge
//! calls a checker or, in an interactive problem, an interactor.

use super::package::{Feature, IcpcPackage, sorted_entries};
use crate::parts;
use judge_base::model::WarningKind::{IgnoredRule, IgnoredSetting};
use judge_base::model::paths::stem_of;
use judge_base::model::{Checker, Description, Error, Result, Warning};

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
    if tools.is_empty() {
        return Ok(());
    }
    if package.has(Feature::Interactive) {
        problem.interactor = tools.pop();
    } else if !is_needed && (package.is_legacy() || package.has(Feature::DefaultValidator)) {
        let message = "the output validator is not used, since `validation` is not `custom`";
        // Unless the package asks for the default validator, its author has forgotten the key.
        let is_meant = package.has(Feature::DefaultValidator);
        let kind = if is_meant {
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
