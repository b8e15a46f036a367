//! Reads the `submissions/` folder, in which each `FOLDER/NAME` is a solution: a file or a folder.
//!
//! What a submission is expected to get starts from `defaults`, and `patterns` then amends that.

mod defaults;
mod patterns;

use std::path::{Path, PathBuf};

use super::package::{IcpcPackage, sorted_entries};
use super::scoring::Grading;
use crate::{ignored, parts, source_files};
use judge_base::model::WarningKind::{
    IgnoredExpectation, IgnoredSetting, IgnoredSolutions, Suspicious,
};
use judge_base::model::paths::extension_of;
use judge_base::model::units::show_size;
use judge_base::model::{Authoring, Description, Faults, Id, Result, Solution, Verdicts, Warning};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::{files, listing};
use patterns::PatternEntry;

/// The format leaves the limit on a submission's size to the contest system, and calls this typical.
const USUAL_CODE_LIMIT: u64 = 128 * 1024;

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
    let entries = patterns::read(root, &mut problem.warnings)?;
    let (folders, mut loose): (Vec<_>, _) = sorted_entries(root)?
        .into_iter()
        .partition(|path| path.is_dir());
    loose.retain(|path| source_files::is_source(path, &problem.languages));
    let what = "submissions that lie in no folder";
    let warning = ignored::warning(IgnoredSolutions, what, loose, root);
    problem.warnings.extend(warning);

    let (mut submissions, mut all_ids) = (Vec::new(), Vec::new());
    for folder in folders {
        for path in sorted_entries(&folder)? {
            all_ids.push(Id::of(&path, root));
            if let Some(submission) = read_submission(package, problem, grading, &entries, path)? {
                warn_if_unfit(package, &submission, &mut problem.warnings);
                submissions.push(submission);
            }
        }
    }
    for entry in &entries {
        if submissions.iter().any(|it| entry.matches(&it.solution.id)) {
            continue;
        }
        let pattern = &entry.pattern;
        let message = format!("submissions.yaml: `{pattern}` matches no submission");
        // The pattern may be of a standard folder that is empty, or of what is not judged.
        let folder = pattern.strip_suffix("/*").unwrap_or(pattern);
        let is_spelt_right = defaults::by_folder(folder, package.version, grading).is_some()
            || all_ids.iter().any(|id| entry.matches(id));
        let kind = if is_spelt_right || !entry.affects_judging() {
            IgnoredSetting
        } else {
            IgnoredExpectation
        };
        problem.warnings.push(Warning::new(kind, message));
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
    let expectation = default.unwrap_or_else(|| parts::permitting(Verdicts::ANY).into());
    let mut solution = Solution::new(id, problem.solution_at(path), expectation);
    apply_score_comments(&mut solution, &texts, problem);
    let mut is_model = false;
    for entry in &entries {
        entry.apply(&mut solution, problem)?;
        is_model |= entry.keys.flag("model_solution")? == Some(true);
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
        is_model,
        solution,
    }))
}

/// Expects the score that a comment in the submission's `texts` states, and warns of the comments
/// that are not checked.
fn apply_score_comments(solution: &mut Solution, texts: &[String], problem: &mut Description) {
    let mut unchecked = Vec::new();
    if texts.iter().any(|text| text.contains(defaults::GRADES_TAG)) {
        unchecked.push(defaults::GRADES_TAG);
    }
    if let Some(score) = defaults::score_by_comment(texts) {
        if problem.scoring.has_scores() {
            solution.expectation.score = Some((score, score));
        } else {
            unchecked.push(defaults::SCORE_TAG);
        }
    }
    for tag in unchecked {
        let message = format!(
            "submissions/{}: its {tag} comment is not checked",
            solution.id
        );
        problem.warnings.push(Warning::new(IgnoredSetting, message));
    }
}

fn is_note_or_binary(file: &Path) -> bool {
    let extension = extension_of(file);
    ["", "md", "txt", "h", "class", "pyc"].contains(&extension.as_str()) || files::is_compiled(file)
}

/// Warns of a submission that a contest would refuse unjudged, though its verdict is still worth
/// knowing, and of a model solution that may be wrong.
fn warn_if_unfit(package: &IcpcPackage, submission: &IcpcSubmission, warnings: &mut Vec<Warning>) {
    let id = &submission.solution.id;
    let is_right = submission.solution.expectation.is_right();
    let mut warn = |kind, what: String| {
        warnings.push(Warning::new(kind, format!("submissions/{id} {what}")));
    };
    let refused = if is_right {
        IgnoredExpectation
    } else {
        Suspicious
    };
    let limit = package.code_limit.unwrap_or(USUAL_CODE_LIMIT);
    if submission.size > limit {
        let what = format!("is larger than the code limit of {}", show_size(limit));
        match package.code_limit {
            Some(_) => warn(refused, what),
            None => warn(Suspicious, what),
        }
    }
    if let (Some(allowed), Some(code)) = (&package.languages, &submission.language)
        && !allowed.contains(code)
    {
        let what = format!("is in {code}, which `languages` does not allow");
        warn(refused, what);
    }
    if submission.is_model && !is_right {
        let what = "is the `model_solution` but need not be accepted, so it writes no answers";
        warn(Suspicious, what.to_owned());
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
