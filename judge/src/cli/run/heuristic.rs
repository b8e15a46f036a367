//! What `judge run` does for a heuristic problem before its cases run.

use std::collections::HashSet;
use std::time::SystemTime;

use super::args::Args;
use crate::report;
use judge_base::model::paths::display_path;
use judge_base::model::{Error, Result, Warning, WarningKind};
use judge_engine::RecordSettings;
use judge_layouts::{Loaded, Overrides, save_objective, settings_file};

/// Checks the flags, and keeps `--objective` for a contest's official tools.
pub fn prepare(args: &Args, overrides: &Overrides, loaded: &mut Loaded) -> Result<()> {
    let mut names = HashSet::new();
    for (name, _) in &args.sweep {
        if !names.insert(name) {
            let error = Error::new(format!("--sweep names {name} twice"));
            return Err(error.remedy("list its values in one"));
        }
    }
    let problems = &loaded.problems;
    let is_unrecorded = !problems.is_empty() && problems.iter().all(|it| it.heuristic().is_none());
    if args.heuristic.label.is_some() && is_unrecorded {
        let message =
            "--label has no effect: only the runs of a problem with an objective are recorded";
        loaded
            .warnings
            .push(Warning::new(WarningKind::IgnoredSetting, message));
    }
    let Some(objective) = overrides.objective else {
        return Ok(());
    };
    for problem in problems
        .iter()
        .filter(|it| it.description().official_tools.is_some())
    {
        let file = settings_file(problem)?;
        match save_objective(&file, objective, overrides) {
            Ok((keys, _)) if keys.is_empty() => {}
            Ok((keys, backups)) => {
                report::print_note(&format!(
                    "kept in {}: {}",
                    display_path(&file),
                    keys.join(", ")
                ));
                backups.iter().for_each(report::print_warning);
            }
            Err(error) => report::print_warning(format!("the objective is not kept: {error}")),
        }
    }
    Ok(())
}

pub fn record_settings(args: &Args) -> RecordSettings {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    RecordSettings {
        label: args.heuristic.label.clone().unwrap_or_default(),
        flags: args.rerun_flags(),
        started_ms: since_1970.as_millis() as u64,
        is_excerpt: !args.case.is_empty() || !args.skip_case.is_empty(),
        shard: None,
    }
}
