//! Spells the command that repeats an unexpected result.

use crate::cli::flags::variable_flags;
use judge_base::model::paths::as_argument;
use judge_base::model::units::show_number;
use judge_base::model::{FileAccess, Id, Solution};
use judge_base::sys::shell;
use judge_engine::UnexpectedResult;

/// `flags` are the run's own flags that affect verdicts.
pub fn command(surprise: &UnexpectedResult, flags: &[String], time_factor: f64) -> String {
    let origin = surprise.problem.origin();
    let Solution { id, program, .. } = surprise.solution;
    let mut words = Vec::new();
    let unpacked = origin.unpacked.as_ref();
    let is_in_archive = unpacked.is_some_and(|folder| program.path.starts_with(folder));
    // A submission is named by its folder and `--solution`. Named by its path, it would count as
    // the user's own program, and could use other authors' files.
    let folder = match &program.file_access {
        FileAccess::Submission(submissions) => Some(&submissions.root),
        _ => None,
    };
    let has_own_file = !is_in_archive && !program.path.is_dir() && folder.is_none();

    // A contest's sources lie in its folder, and so find it by themselves.
    let is_in_contest = surprise.problem.description().official_tools.is_some()
        && program.path.starts_with(&origin.path);
    if !is_in_contest && let Some(name) = &origin.name {
        words.extend(["-p".to_owned(), name.clone()]);
    }
    if let Some(folder) = &origin.tests {
        words.extend(["--tests".to_owned(), as_argument(folder)]);
    }
    if !has_own_file {
        let id = folder.map_or(id.clone(), |root| Id::of(&program.path, root));
        words.push(format!("--solution={id}"));
    }
    match surprise.case {
        // As a word of its own, such a name would be read as a flag.
        Some(case) if case.starts_with('-') => words.push(format!("--case={case}")),
        Some(case) => words.extend(["--case".to_owned(), case.to_owned()]),
        None => {}
    }
    if let Some(limit) = surprise.inferred_limit {
        // The rerun repeats `--time-factor`, which multiplies the limit again.
        let seconds = show_number(limit.as_secs_f64() / time_factor, 3);
        words.extend(["-t".to_owned(), format!("{seconds}s")]);
    }
    words.extend(variable_flags(&program.user_flags.variables));
    let mut command = vec!["judge run".to_owned()];
    if let Some(folder) = folder {
        command.push(shell::path(folder));
    } else if has_own_file {
        command.push(shell::path(&program.path));
    }
    command.extend(words.iter().chain(flags).map(|word| shell::word(word)));
    command.join(" ")
}
