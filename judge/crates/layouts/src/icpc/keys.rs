//! The keys of `problem.yaml` and of the files below `data/`. A misspelt key leaves its rule
//! unfollowed, so unknown keys are reported. Each list has spaces between its items.

use crate::misspelling::foreign_key;
use crate::yaml::Yaml;
use judge_base::model::WarningKind::IgnoredRule;
use judge_base::model::text::is_among;
use judge_base::model::{Result, Warning};

const RULES: &str = "problem_format_version type limits constants validation validator_flags \
    grading scoring languages";
/// The last three are BAPCtools' own, as are the last two of [`LIMITS`].
const OTHERS: &str = "name uuid version author credits source source_url license rights_owner \
    embargo_until keywords allow_file_writing verified comment ans_is_output";
const LIMITS: &str = "time_limit time_multiplier time_multipliers time_safety_margin \
    time_resolution memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes generator_time visualizer_time";
const MULTIPLIERS: &str = "ac_to_time_limit time_limit_to_tle";
/// These belong elsewhere, but a setter may well put them at the top of `problem.yaml`.
const MISPLACED: &str = "time_limit memory float_tolerance output_validator_args interactive";
const DATA: &str = "on_reject grading grader_flags accept_score reject_score range \
    input_validator_flags output_validator_flags args input_validator_args output_validator_args \
    input_visualizer_args output_visualizer_args static_validator_args static_validation_score \
    max_score score_aggregation require_pass scoring full_feedback hint description \
    static_validation";
/// The keys in the `scoring` mapping of the 2023-07 drafts.
const DRAFT_SCORING: &str = "score max_score aggregation require_pass require-pass";

pub fn check_problem(config: &Yaml) -> Result<Vec<Warning>> {
    let mut warnings = Vec::from_iter(config.repeated_key(IgnoredRule));
    let rules = format!("{RULES} {MISPLACED}");
    for key in config.map.keys() {
        if !is_among(RULES, key) && !is_among(OTHERS, key) {
            warnings.push(foreign_key(&config.path, key, &rules));
        }
    }
    let limits = config.mapping("limits")?;
    warnings.extend(limits.check_keys(LIMITS, IgnoredRule));
    let multipliers = limits.mapping("time_multipliers")?;
    warnings.extend(multipliers.check_keys(MULTIPLIERS, IgnoredRule));
    Ok(warnings)
}

/// Checks the settings of a folder or of a case.
pub fn check_data(settings: &Yaml) -> Result<Vec<Warning>> {
    let mut warnings = settings.check_keys(DATA, IgnoredRule);
    let scoring = settings.mapping("scoring")?;
    warnings.extend(scoring.check_keys(DRAFT_SCORING, IgnoredRule));
    Ok(warnings)
}
