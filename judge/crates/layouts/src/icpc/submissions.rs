//! The `submissions/` folder.

use std::path::{Path, PathBuf};

use super::expected::{by_comment, by_folder, unchecked_tag};
use super::package::{Package, sorted_entries};
use super::rules::{self, PatternEntry};
use super::scoring::Best;
use crate::{reading, strays};
use judge_base::model::paths::extension_of;
use judge_base::model::units::show_size;
use judge_base::model::{
    Description, Faults, Id, Result, Rule, Solution, Verdicts, Warning, WarningKind,
};
use judge_base::sys::{files, listing};

struct Reader<'a> {
    package: &'a Package<'a>,
    root: &'a Path,
    entries: &'a [PatternEntry],
    best: Best,
}

pub fn read(package: &Package, problem: &mut Description, best: Best) -> Result<()> {
    let root = &package.folder.join("submissions");
    let entries = &rules::read(root)?;
    let reader = Reader {
        package,
        root,
        entries,
        best,
    };
    let mut reference_rank = None;
    let (folders, mut astray): (Vec<_>, _) = sorted_entries(root)?
        .into_iter()
        .partition(|path| path.is_dir());
    astray.retain(|path| reading::is_source(path, &problem.languages));
    problem.warnings.extend(strays::warning(
        WarningKind::IgnoredSolutions,
        "submissions that lie in no folder",
        astray,
        root,
    ));
    for folder in folders {
        for path in sorted_entries(&folder)? {
            let sources = if path.is_dir() {
                listing::below(&path, |_| true, &mut Faults::new())
            } else {
                vec![path.clone()]
            };
            let Some(solution) = reader.submission(problem, path, &sources)? else {
                continue;
            };
            let language = language_code(&solution, &sources, problem);
            warn_if_unsubmittable(
                package,
                &solution.id,
                &sources,
                language.as_deref(),
                problem,
            );
            // Without a model solution, the likeliest to be fast and to have its toolchain here.
            let is_model = entries
                .iter()
                .any(|entry| entry.matches(&solution.id) && entry.says("model_solution", true));
            let rank = Some((is_model, language.as_deref() == Some("cpp")));
            if solution.expectation.is_right() && rank > reference_rank {
                problem.authoring.reference = Some(solution.program.clone());
                reference_rank = rank;
            }
            if solution.expectation.is_right()
                && matches!(language.as_deref(), Some("c" | "cpp" | "rust"))
            {
                problem.authoring.stand_ins.push(solution.program.clone());
            }
            problem.solutions.push(solution);
        }
    }
    let authoring = &mut problem.authoring;
    let has_model = reference_rank.is_some_and(|(is_model, _)| is_model);
    authoring.stand_ins.retain(|program| {
        !has_model
            && authoring
                .reference
                .as_ref()
                .is_some_and(|reference| reference.path != program.path)
    });
    for entry in entries {
        if !problem
            .solutions
            .iter()
            .any(|solution| entry.matches(&solution.id))
        {
            problem.warnings.push(Warning::new(
                WarningKind::IgnoredSetting,
                format!(
                    "submissions.yaml: `{}` matches no submission",
                    entry.pattern
                ),
            ));
        }
    }
    Ok(())
}

impl Reader<'_> {
    /// Nothing if it is no submission.
    fn submission(
        &self,
        problem: &mut Description,
        path: PathBuf,
        sources: &[PathBuf],
    ) -> Result<Option<Solution>> {
        let id = Id::of(&path, self.root);
        let kind = id.parent().unwrap_or_default().to_owned();
        let matching: Vec<_> = self
            .entries
            .iter()
            .filter(|entry| entry.matches(&id))
            .collect();
        let has_language = matching
            .iter()
            .any(|entry| entry.keys.get("language").is_some())
            || sources
                .iter()
                .any(|file| reading::is_source(file, &problem.languages));
        if !has_language {
            if !sources.iter().all(|file| is_note_or_binary(file)) {
                problem.warnings.push(Warning::new(
                    WarningKind::IgnoredSolutions,
                    format!("ignoring submissions/{id}: its language is unknown"),
                ));
            }
            return Ok(None);
        }
        let standard =
            by_folder(&kind, self.package.is_legacy, self.best).or_else(|| by_comment(sources));
        if standard.is_none() && self.package.is_legacy && matching.is_empty() {
            problem.warnings.push(Warning::new(
                WarningKind::IgnoredSolutions,
                format!("ignoring submissions/{id}: the format has no folder `{kind}`"),
            ));
            return Ok(None);
        }
        problem.warnings.extend(unchecked_tag(sources).map(|tag| {
            Warning::new(
                WarningKind::IgnoredSetting,
                format!("submissions/{id}: its {tag} comment is not checked"),
            )
        }));
        let expectation =
            standard.unwrap_or_else(|| Rule::new(Verdicts::ANY, Verdicts::NONE).into());
        let mut solution = Solution::new(id, problem.solution_at(path), expectation);
        for entry in matching {
            entry.apply(&kind, &mut solution, problem)?;
        }
        Ok(Some(solution))
    }
}

fn is_note_or_binary(file: &Path) -> bool {
    let extension = extension_of(file);
    ["", "md", "txt", "h", "class", "pyc"].contains(&extension.as_str()) || files::is_compiled(file)
}

/// The format's name for the submission's language.
fn language_code(
    solution: &Solution,
    sources: &[PathBuf],
    problem: &Description,
) -> Option<String> {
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
    problem: &mut Description,
) {
    let sizes = sources
        .iter()
        .filter_map(|file| Some(file.metadata().ok()?.len()));
    if sizes.sum::<u64>() > package.code_limit {
        let limit = show_size(package.code_limit);
        problem.warnings.push(Warning::new(
            WarningKind::Suspicious,
            format!("submissions/{id} is larger than the code limit of {limit}"),
        ));
    }
    if let (Some(allowed), Some(language)) = (&package.languages, language)
        && !allowed.iter().any(|code| code == language)
    {
        problem.warnings.push(Warning::new(
            WarningKind::Suspicious,
            format!("submissions/{id} is in {language}, which `languages` does not allow"),
        ));
    }
}
