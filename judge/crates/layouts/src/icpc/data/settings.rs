//! The YAML files below `data/`. A folder has `test_group.yaml` or the older `testdata.yaml`, and a
//! case has `NAME.yaml`. In these functions, `above` holds the enclosing folder's settings.

use std::path::Path;

use super::tree::DataSettings;
use crate::icpc::arguments::{self, ValidatorArgs};
use crate::icpc::package::IcpcPackage;
use crate::icpc::validators;
use crate::yaml::Yaml;
use judge_base::model::{CaseRules, Description, Error, Result};

const KEYS: &str = "on_reject grading grader_flags accept_score reject_score range \
    input_validator_flags output_validator_flags args input_validator_args output_validator_args \
    input_visualizer_args output_visualizer_args static_validator_args static_validation_score \
    max_score score_aggregation require_pass scoring full_feedback hint description \
    static_validation";

pub fn of_folder(
    package: &IcpcPackage,
    problem: &mut Description,
    folder: &Path,
    above: &Yaml,
) -> Result<DataSettings> {
    let mut file = folder.join("testdata.yaml");
    if !file.exists() {
        file = folder.join("test_group.yaml");
    }
    read(package, problem, &file, above)
}

/// The arguments and the comparison for the case with this input file.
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
    let own = Yaml::read_with(file, &package.constants)?;
    own.warn_of_unknown_keys(KEYS, &mut problem.warnings);
    let is_set = |key: &str| own.get(key).is_some_and(|value| value != false);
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
