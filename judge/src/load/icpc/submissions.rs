//! The `submissions/` folder.

use std::path::{Path, PathBuf};

use super::expected::{by_comment, by_folder};
use super::scoring::Best;
use super::{Package, entries, rules};
use crate::load::Faults;
use crate::load::files::{self, name_of};
use crate::model::units::show_size;
use crate::model::{Problem, Result, Rule, Solution, Verdicts};

pub fn read(package: &Package, problem: &mut Problem, best: Best) -> Result<()> {
    let root = package.folder.join("submissions");
    let patterns = rules::read(&root)?;
    let mut reference_rank = None;
    for folder in entries(&root)?.into_iter().filter(|path| path.is_dir()) {
        let kind = name_of(&folder);
        for path in entries(&folder)? {
            let id = files::relative(&path, &root);
            let sources = match path.is_dir() {
                true => files::below(&path, |_| true, &mut Faults::new()),
                false => vec![path.clone()],
            };
            let matching: Vec<_> = patterns.iter().filter(|entry| entry.matches(&id)).collect();
            let has_language = matching
                .iter()
                .any(|entry| entry.keys.get("language").is_some())
                || sources
                    .iter()
                    .any(|file| files::is_source(file, &problem.languages));
            let standard =
                by_folder(&kind, package.is_legacy, best).or_else(|| by_comment(&sources));
            if !has_language {
                if !sources.iter().all(|file| is_note_or_binary(file)) {
                    problem.warnings.push(format!(
                        "ignoring submissions/{id}: its language is unknown"
                    ));
                }
                continue;
            }
            if standard.is_none() && package.is_legacy && matching.is_empty() {
                problem.warnings.push(format!(
                    "ignoring submissions/{id}: the format has no folder `{kind}`"
                ));
                continue;
            }
            let expectation =
                standard.unwrap_or_else(|| Rule::new(Verdicts::ANY, Verdicts::NONE).into());
            let mut solution = Solution::new(id, problem.solution_at(path), expectation);
            rules::apply_all(&matching, &kind, &mut solution, problem)?;

            let language = language_code(&solution, &sources, problem);
            warn_if_unsubmittable(
                package,
                &solution.id,
                &sources,
                language.as_deref(),
                problem,
            );
            // Without a model solution, the likeliest to be fast and to have its toolchain here.
            let is_model = matching
                .iter()
                .any(|entry| entry.says("model_solution", true));
            let rank = Some((is_model, language.as_deref() == Some("cpp")));
            if solution.expectation.is_right() && rank > reference_rank {
                (problem.authoring.reference, reference_rank) =
                    (Some(solution.program.clone()), rank);
            }
            problem.solutions.push(solution);
        }
    }
    for entry in patterns {
        if !problem
            .solutions
            .iter()
            .any(|solution| entry.matches(&solution.id))
        {
            let pattern = entry.pattern;
            problem.warnings.push(format!(
                "submissions.yaml: `{pattern}` matches no submission"
            ));
        }
    }
    Ok(())
}

fn is_note_or_binary(file: &Path) -> bool {
    let extension = files::extension_of(file);
    ["", "md", "txt", "h", "class", "pyc"].contains(&extension.as_str()) || files::is_compiled(file)
}

/// The format's name for the submission's language.
fn language_code(solution: &Solution, sources: &[PathBuf], problem: &Problem) -> Option<String> {
    let by_extension = || {
        Some(
            &sources
                .iter()
                .find_map(|file| problem.languages.of(file, ""))?
                .name,
        )
    };
    let code = match solution
        .program
        .language
        .as_ref()
        .or_else(by_extension)?
        .as_str()
    {
        "python" | "pypy" => "python3",
        "shell" => "bash",
        name => name,
    };
    Some(code.to_owned())
}

/// A contest would turn these away unjudged, but their verdicts are still worth knowing.
fn warn_if_unsubmittable(
    package: &Package,
    id: &str,
    sources: &[PathBuf],
    language: Option<&str>,
    problem: &mut Problem,
) {
    let sizes = sources
        .iter()
        .filter_map(|file| Some(file.metadata().ok()?.len()));
    if sizes.sum::<u64>() > package.code_limit {
        let limit = show_size(package.code_limit);
        problem.warnings.push(format!(
            "submissions/{id} is larger than the code limit of {limit}"
        ));
    }
    if let (Some(allowed), Some(language)) = (&package.languages, language)
        && !allowed.iter().any(|code| code == language)
    {
        problem.warnings.push(format!(
            "submissions/{id} is in {language}, which `languages` does not allow"
        ));
    }
}
