//! The YAML files below `data/`. A folder has `test_group.yaml` or the older `testdata.yaml`, and a
//! case has `NAME.yaml`. In these functions, `above` holds the enclosing folder's settings.

use std::path::Path;

use super::tree::DataSettings;
use crate::icpc::arguments::{self, ValidatorArgs};
use crate::icpc::package::IcpcPackage;
use crate::icpc::{keys, validators};
use crate::yaml::Yaml;
use judge_base::model::WarningKind::Ambiguous;
use judge_base::model::{CaseRules, Description, Error, Result, Warning};
use judge_base::sys::files::is_taken;

/// Each case gets a copy of the settings above it, so they must be small.
const MAX_BYTES: u64 = 64 * 1024;

pub fn of_folder(
    package: &IcpcPackage,
    problem: &mut Description,
    folder: &Path,
    above: &Yaml,
) -> Result<DataSettings> {
    let [older, newer] = ["testdata.yaml", "test_group.yaml"].map(|name| folder.join(name));
    if !is_taken(&older) {
        return read(package, problem, &newer, above);
    }
    let settings = read(package, problem, &older, above)?;
    if is_taken(&newer) && read(package, problem, &newer, above)?.own.map != settings.own.map {
        let fault = Error::at(&newer, "testdata.yaml says otherwise").remedy("keep only one");
        problem.warnings.push(Warning::new(Ambiguous, fault));
    }
    Ok(settings)
}

/// The arguments, the files and the comparison for the case with this input file.
pub fn case_rules(
    package: &IcpcPackage,
    problem: &mut Description,
    input: &Path,
    above: &Yaml,
) -> Result<CaseRules> {
    let settings = read(package, problem, &input.with_extension("yaml"), above)?.effective;
    let mut rules = CaseRules {
        args: settings.words("args")?.unwrap_or_default(),
        checker_args: package.validator_flags.clone(),
        files: Some(input.with_extension("files")).filter(|path| path.is_dir()),
        ..CaseRules::default()
    };
    for (name, args) in args_under(&settings, "output_validator_args", "output_validator_flags")? {
        if name.is_some() && problem.checker.programs().len() > 1 {
            let message = "flags for one of several output validators are not supported";
            return Err(settings.error(message));
        }
        rules.checker_args.extend(args);
    }
    rules.validator_args = args_under(&settings, "input_validator_args", "input_validator_flags")?;
    // Input validators get the solution's arguments too.
    rules.validator_args.push((None, rules.args.clone()));
    if validators::uses_default(problem) {
        rules.comparison = Some(arguments::comparison(&rules.checker_args).map_err(|cause| {
            if settings.map.is_empty() {
                Error::at(&package.folder.join("problem.yaml"), cause)
            } else {
                settings.error(cause)
            }
        })?);
    }
    Ok(rules)
}

fn args_under(settings: &Yaml, key: &str, legacy_key: &str) -> Result<ValidatorArgs> {
    let Some(value) = settings.get(key).or(settings.get(legacy_key)) else {
        return Ok(Vec::new());
    };
    let message = "validator arguments must be text, a list or a mapping of those";
    arguments::validator_args(value).ok_or_else(|| settings.error(message))
}

fn read(
    package: &IcpcPackage,
    problem: &mut Description,
    file: &Path,
    above: &Yaml,
) -> Result<DataSettings> {
    let own = Yaml::read_data(file, &package.constants, MAX_BYTES)?;
    problem.warnings.extend(keys::check_data(&own)?);
    let is_set = |key: &str| own.has(key) && own.flag(key) != Ok(Some(false));
    if is_set("static_validation_score") || is_set("static_validation") {
        return Err(own.error("static validation is not supported"));
    }
    let mut effective = above.clone();
    if !own.map.is_empty() {
        // Errors then name the nearest file that sets anything.
        effective.path.clone_from(&own.path);
        effective.map.extend(own.map.clone());
    }
    Ok(DataSettings { own, effective })
}
