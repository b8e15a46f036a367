//! Imports a problem as `importZippedProblem` in DOMjudge's `ImportProblemService.php` does, from
//! the names that its zip has. Scores add up as in `maybeSetScoringResult` in
//! `SubmissionService.php`.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::add_solution;
use crate::icpc;
use crate::yaml::Yaml;
use judge_base::model::units::MIB;
use judge_base::model::{
    Aggregate, AwardRule, Case, Checker, Description, Error, FileAccess, Group, Id, Member,
    Objective, Protocol, Result, Scoring, TimeLimit, Tool, Worth,
};
use judge_base::read::read_text;
use judge_base::sys::sealed;

/// The most characters that a column of text holds in the database, by default.
const COLUMN_WIDTH: usize = 255;

/// The settings of each folder that has some, by the folder's path in the zip.
type Groups<'a> = BTreeMap<&'a str, Yaml>;

pub fn import(problem: &mut Description, folder: &Path) -> Result<()> {
    let names = sealed::zip_names(folder)?;
    let config = Yaml::read(&folder.join("problem.yaml"))?;
    let types = config.words("type")?.unwrap_or_default();
    let has_type = |name: &str| types.iter().any(|stated| stated == name);

    // The defaults are those of the importer and of `etc/db-config.yaml`.
    let limits = config.mapping("limits")?;
    let limit = |key, default| limits.limit(key).map(|stated| stated.unwrap_or(default));
    problem.time_limit = TimeLimit::Fixed(Duration::from_secs_f64(limit("time_limit", 10.0)?));
    problem.memory_limit = limit("memory", 2048.0)? as u64 * MIB;
    problem.output_limit = limit("output", 8.0)? as u64 * MIB;
    if has_type("multi-pass") {
        problem.passes.value = limit("validation_passes", 2.0)? as u32;
    }

    let validation = config.text("validation")?.unwrap_or_default();
    let validator = output_validator(folder, &names)?;
    if has_type("interactive") || validation == "custom interactive" {
        problem.interactor = validator;
    } else if let Some(validator) = validator {
        problem.checker = Checker::Programs(vec![validator]);
    }

    let mut groups = Groups::new();
    for name in &names {
        if let Some((group, "testdata.yaml" | "test_group.yaml")) = name.rsplit_once('/') {
            let settings = Yaml::read(&folder.join(name))?;
            if settings.map.is_empty() {
                return Err(settings.error("DOMjudge refuses an empty file"));
            }
            groups.insert(group, settings);
        }
    }
    add_cases(problem, folder, &names, &config, &groups)?;
    if has_type("scoring") {
        problem.scoring = Scoring::Scored(group(problem, "data", &groups)?, Objective::Highest);
    }

    check_columns(&names, &config, &groups)?;
    add_solutions(problem, folder, &names)
}

/// Fails on a text that is too long for its column in `webapp/src/Entity/`.
fn check_columns(names: &[String], config: &Yaml, groups: &Groups) -> Result<()> {
    let mut texts = vec![(config, "name"), (config, "validator_flags")];
    texts.extend(groups.values().map(|it| (it, "output_validator_flags")));
    for (settings, key) in texts {
        if settings.text(key)?.unwrap_or_default().chars().count() > COLUMN_WIDTH {
            let cause = format!("DOMjudge stores at most {COLUMN_WIDTH} characters of `{key}`");
            return Err(settings.error(cause));
        }
    }
    for name in names.iter().filter(|name| parent(name) == "attachments") {
        if let Some((_, extension)) = name.rsplit_once('.')
            && extension.chars().count() > 4
        {
            let cause = format!("DOMjudge stores only four characters of the extension of {name}");
            return Err(Error::new(cause));
        }
    }
    Ok(())
}

fn add_solutions(problem: &mut Description, folder: &Path, names: &[String]) -> Result<()> {
    problem.solution_template.file_access = FileAccess::Paths;
    // `sql/files/defaultdata/py3/run`.
    problem.solution_template.package_flags.pypy = true;
    let details_file = folder.join("submissions.json");
    let mut details = Value::Null;
    if details_file.is_file() {
        let text = read_text(&details_file, MIB)?;
        details = serde_json::from_str(&text).map_err(|cause| Error::at(&details_file, cause))?;
    }
    for name in names {
        if let ["submissions", verdict, solution] | ["submissions", verdict, solution, ""] =
            name.split('/').collect::<Vec<_>>()[..]
            && !solution.is_empty()
        {
            let path = name.trim_end_matches('/');
            let mut program = problem.solution_at(folder.join(path));
            // The scripts in `sql/files/defaultdata/` start the first source, or look for a class.
            let mut files = names.iter().filter(|file| parent(file) == path);
            let first = files.find(|file| problem.languages.knows(file.as_ref()));
            let first = first.filter(|file| !file.ends_with(".java") && !file.ends_with(".kt"));
            let first = first.and_then(|file| file.strip_prefix(name));
            let stated = details[name]["entry_point"].as_str();
            program.entry = stated.or(first).map(str::to_owned);
            add_solution(problem, &format!("{verdict}/{solution}"), program);
        }
    }
    Ok(())
}

/// The checker or interactor. The importer puts all its files into one folder.
fn output_validator(folder: &Path, names: &[String]) -> Result<Option<Tool>> {
    let is_part = |name: &&String| name.starts_with("output_validator") && !name.ends_with('/');
    let mut folders = Vec::from_iter(names.iter().filter(is_part).map(|name| parent(name)));
    folders.dedup();
    match folders[..] {
        [] => Ok(None),
        [only] => Ok(Some(Tool::new(folder.join(only), Protocol::Icpc))),
        _ => Err(Error::new("DOMjudge would flatten the checker's folders")),
    }
}

fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Adds each input that has an answer, in the order of the names. A case has the settings of its
/// own folder only.
fn add_cases(
    problem: &mut Description,
    folder: &Path,
    names: &[String],
    config: &Yaml,
    groups: &Groups,
) -> Result<()> {
    problem.origin.test_data.push(folder.join("data"));
    let mut stems = Vec::from_iter(names.iter().filter_map(|name| name.strip_suffix(".in")));
    stems.retain(|stem| stem.starts_with("data/sample/") || stem.starts_with("data/secret/"));
    stems.retain(|stem| names.binary_search(&format!("{stem}.ans")).is_ok());
    stems.sort_unstable();
    let no_settings = Yaml::default();
    for stem in stems {
        let settings = groups.get(parent(stem)).unwrap_or(&no_settings);
        let mut case = Case {
            id: Id::new(stem.trim_start_matches("data/")),
            input: folder.join(format!("{stem}.in")),
            answer: Some(folder.join(format!("{stem}.ans"))),
            ..Case::default()
        };
        let flags = settings.words("output_validator_flags")?;
        let flags = flags
            .or(config.words("validator_flags")?)
            .unwrap_or_default();
        // An interactor is given no flags.
        if !problem.checker.programs().is_empty() {
            case.rules.checker_args = flags;
        } else if problem.interactor.is_none() {
            case.rules.comparison = Some(icpc::comparison(&flags).map_err(Error::new)?);
        }
        // DOMjudge uses `accept_score` only if no case of the group has a `score.txt`. The proof's
        // harness fails an export in which only some cases get one.
        let points = settings.number("accept_score")?.unwrap_or(0.0);
        case.rules.worth = Worth::new(points, AwardRule::Unbounded);
        problem.cases.push(case.into());
    }
    Ok(())
}

/// The group of a folder. If it has subgroups, its own cases do not count.
fn group(problem: &Description, name: &str, groups: &Groups) -> Result<Group> {
    let Some(settings) = groups.get(name) else {
        return Err(Error::new(format!("DOMjudge needs settings in {name}/")));
    };
    let flags = settings.words("grader_flags")?.unwrap_or_default();
    let has_flag = |flag: &str| flags.iter().any(|stated| stated == flag);
    let mut members = Vec::new();
    for inner in groups.keys().filter(|inner| parent(inner) == name) {
        let mut subgroup = group(problem, inner, groups)?;
        subgroup.uncounted = *inner == "data/sample" && has_flag("ignore_sample");
        members.push(Member::Group(subgroup));
    }
    let id = name.trim_start_matches("data").trim_start_matches('/');
    if members.is_empty() {
        for (index, case) in problem.cases.iter().enumerate() {
            if case.id.parent() == Some(id) {
                members.push(Member::Case(index));
            }
        }
    }
    Ok(Group {
        id: Id::new(id),
        members,
        aggregate: if has_flag("min") {
            Aggregate::Min
        } else {
            Aggregate::Sum
        },
        stop_on_failure: settings.text("on_reject")?.as_deref() != Some("continue"),
        ..Group::default()
    })
}
