//! Reads the `submissions/` folder, in which each `FOLDER/NAME` is a solution: a file or a folder.
//!
//! What a submission is expected to get starts from `defaults`, and `patterns` then amends that.

mod defaults;
mod patterns;

use std::path::{Path, PathBuf};

use super::package::{IcpcPackage, sorted_entries};
use super::scoring::Grading;
use crate::{ignored, parts, source_files};
use judge_base::model::WarningKind::{IgnoredSetting, IgnoredSolutions, Suspicious};
use judge_base::model::paths::extension_of;
use judge_base::model::units::show_size;
use judge_base::model::{Authoring, Description, Faults, Id, Result, Solution, Verdicts, Warning};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::{files, listing};
use patterns::PatternEntry;

struct IcpcSubmission {
    solution: Solution,
    /// The size of all its files, in bytes.
    size: u64,
    /// The ICPC code of its language.
    language: Option<String>,
    /// `submissions.yaml` names it as the model solution.
    is_model: bool,
}

pub fn read(package: &IcpcPackage, problem: &mut Description, grading: Grading) -> Result<()> {
    let root = &package.folder.join("submissions");
    let entries = patterns::read(root)?;
    let (folders, mut loose): (Vec<_>, _) = sorted_entries(root)?
        .into_iter()
        .partition(|path| path.is_dir());
    loose.retain(|path| source_files::is_source(path, &problem.languages));
    let what = "submissions that lie in no folder";
    let warning = ignored::warning(IgnoredSolutions, what, loose, root);
    problem.warnings.extend(warning);

    let mut submissions = Vec::new();
    for folder in folders {
        for path in sorted_entries(&folder)? {
            if let Some(submission) = read_submission(package, problem, grading, &entries, path)? {
                warn_if_unsubmittable(package, &submission, &mut problem.warnings);
                submissions.push(submission);
            }
        }
    }
    for entry in &entries {
        if !submissions.iter().any(|it| entry.matches(&it.solution.id)) {
            let pattern = &entry.pattern;
            let message = format!("submissions.yaml: `{pattern}` matches no submission");
            problem.warnings.push(Warning::new(IgnoredSetting, message));
        }
    }
    choose_reference(&submissions, &mut problem.authoring);
    let solutions = submissions.into_iter().map(|it| it.solution);
    problem.solutions.extend(solutions);
    Ok(())
}

/// Returns `None` if the path is not judged, and warns unless it is clearly no submission.
fn read_submission(
    package: &IcpcPackage,
    problem: &mut Description,
    grading: Grading,
    entries: &[PatternEntry],
    path: PathBuf,
) -> Result<Option<IcpcSubmission>> {
    let id = Id::of(&path, &package.folder.join("submissions"));
    let folder = id.parent().unwrap_or_default();
    let ignoring = |reason: &str| {
        let message = format!("ignoring submissions/{id}: {reason}");
        Warning::new(IgnoredSolutions, message)
    };
    let files = if path.is_dir() {
        listing::below(&path, |_| true, &mut Faults::new())
    } else {
        vec![path.clone()]
    };
    let entries: Vec<_> = entries.iter().filter(|entry| entry.matches(&id)).collect();
    let is_source = |file: &PathBuf| source_files::is_source(file, &problem.languages);
    let states_language = entries.iter().any(|entry| entry.keys.has("language"));
    if !states_language && !files.iter().any(is_source) {
        if !files.iter().all(|file| is_note_or_binary(file)) {
            problem.warnings.push(ignoring("its language is unknown"));
        }
        return Ok(None);
    }

    let text_of = |file: &PathBuf| read_text(file, MAX_CONFIG_BYTES).ok();
    let texts: Vec<_> = files.iter().filter_map(text_of).collect();
    let default = defaults::by_folder(folder, package.version, grading)
        .or_else(|| defaults::by_comment(&texts));
    if default.is_none() && package.is_legacy() && entries.is_empty() {
        let reason = format!("the format has no folder `{folder}`");
        problem.warnings.push(ignoring(&reason));
        return Ok(None);
    }
    if let Some(tag) = defaults::unchecked_tag(&texts) {
        let message = format!("submissions/{id}: its {tag} comment is not checked");
        problem.warnings.push(Warning::new(IgnoredSetting, message));
    }
    let expectation = default.unwrap_or_else(|| parts::permitting(Verdicts::ANY).into());
    let mut solution = Solution::new(id, problem.solution_at(path), expectation);
    for entry in &entries {
        entry.apply(&mut solution, problem)?;
    }

    let languages = &problem.languages;
    let by_extension = files.iter().find_map(|file| languages.of(file, ""));
    let code = match &solution.program.language {
        // `submissions.yaml` may state a language that the judge does not have.
        Some(name) => Some(languages.named(name).map_or(&**name, |it| it.icpc_code())),
        None => by_extension.map(|language| language.icpc_code()),
    };
    let size_of = |file: &PathBuf| file.metadata().map_or(0, |metadata| metadata.len());
    Ok(Some(IcpcSubmission {
        size: files.iter().map(size_of).sum(),
        language: code.map(str::to_owned),
        is_model: entries.iter().any(|entry| entry.names_model_solution()),
        solution,
    }))
}

fn is_note_or_binary(file: &Path) -> bool {
    let extension = extension_of(file);
    ["", "md", "txt", "h", "class", "pyc"].contains(&extension.as_str()) || files::is_compiled(file)
}

/// A contest would refuse such a submission unjudged, but its verdict is still worth knowing.
fn warn_if_unsubmittable(
    package: &IcpcPackage,
    submission: &IcpcSubmission,
    warnings: &mut Vec<Warning>,
) {
    let id = &submission.solution.id;
    if submission.size > package.code_limit {
        let limit = show_size(package.code_limit);
        let message = format!("submissions/{id} is larger than the code limit of {limit}");
        warnings.push(Warning::new(Suspicious, message));
    }
    if let (Some(allowed), Some(code)) = (&package.languages, &submission.language)
        && !allowed.contains(code)
    {
        let message = format!("submissions/{id} is in {code}, which `languages` does not allow");
        warnings.push(Warning::new(Suspicious, message));
    }
}

/// Chooses the right submission that writes answers. The model solution comes first, and then C++,
/// which is the likeliest to be fast and to have its compiler installed.
fn choose_reference(submissions: &[IcpcSubmission], authoring: &mut Authoring) {
    let is_right = |submission: &&IcpcSubmission| submission.solution.expectation.is_right();
    let right = submissions.iter().filter(is_right);
    let rank = |it: &&IcpcSubmission| (it.is_model, it.language.as_deref() == Some("cpp"));
    // Among equals `max_by_key` takes the last, so reversing makes the first submission win.
    let Some(reference) = right.clone().rev().max_by_key(rank) else {
        return;
    };
    authoring.reference = Some(reference.solution.program.clone());
    if reference.is_model {
        return;
    }
    for other in right {
        let is_fast = matches!(other.language.as_deref(), Some("c" | "cpp" | "rust"));
        if is_fast && other.solution.id != reference.solution.id {
            let program = other.solution.program.clone();
            authoring.alternative_references.push(program);
        }
    }
}
