//! The `limits` of `problem.yaml`.

use std::time::Duration;

use super::domjudge;
use super::package::{Feature, IcpcPackage};
use crate::yaml::Yaml;
use judge_base::model::WarningKind::Suspicious;
use judge_base::model::units::{MIB, show_time};
use judge_base::model::{Description, Result, TimeLimit, TimeLimitInference, Warning};

pub fn read(package: &IcpcPackage, problem: &mut Description, limits: &Yaml) -> Result<()> {
    let bytes = |mebibytes: f64| (mebibytes * MIB as f64) as u64;
    problem.memory_limit = bytes(limits.limit("memory")?.unwrap_or(2048.0));
    problem.output_limit = bytes(limits.limit("output")?.unwrap_or(8.0));
    // The ICPC tools do not count what a solution writes to an interactor.
    if package.has(Feature::Interactive) {
        problem.output_limit = problem.tool_limits.output;
    }
    problem.tool_limits.cpu =
        Duration::from_secs_f64(limits.limit("validation_time")?.unwrap_or(60.0));
    problem.tool_limits.memory = bytes(limits.limit("validation_memory")?.unwrap_or(2048.0));
    if package.has(Feature::MultiPass) {
        problem.passes.value = limits.limit("validation_passes")?.unwrap_or(2.0).max(2.0) as u32;
    }

    let mut stated = Vec::from_iter(limits.limit("time_limit")?.map(Duration::from_secs_f64));
    stated.extend(domjudge::time_limits(package.folder)?);
    let Some(&preferred) = stated.first() else {
        problem.time_limit = TimeLimit::Inferred(inference(package, limits)?);
        return Ok(());
    };
    if stated.iter().any(|limit| *limit != preferred) {
        let shown = show_time(preferred);
        let message = format!("the package states differing time limits; using {shown}");
        problem.warnings.push(Warning::new(Suspicious, message));
    }
    problem.time_limit = TimeLimit::Fixed(preferred);
    Ok(())
}

/// How a time limit that the package does not state follows from its submissions' times.
fn inference(package: &IcpcPackage, limits: &Yaml) -> Result<TimeLimitInference> {
    let default = if package.is_legacy() { 5.0 } else { 2.0 };
    let legacy_factor = limits.limit("time_multiplier")?;
    let multipliers = limits.mapping("time_multipliers")?;
    let factor = multipliers.limit("ac_to_time_limit")?.or(legacy_factor);
    let factor = factor.unwrap_or(default);
    if factor < 1.0 {
        return Err(limits.error("the time multiplier must be at least 1"));
    }
    let resolution = Duration::from_secs_f64(limits.limit("time_resolution")?.unwrap_or(1.0));
    Ok(TimeLimitInference { factor, resolution })
}
