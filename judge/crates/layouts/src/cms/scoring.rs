//! A task's score type: from `task.yaml`, or from the subtasks of its recipes.

use regex_lite::Regex;
use serde_json::Value;

use super::recipes::{MAX_SUBTASKS, Recipes};
use crate::yaml::{self, Yaml};
use judge_base::model::{
    Description, Group, Id, Member, Objective, Points, Result, Scoring, Warning, WarningKind,
    Worth, is_points,
};

/// Its points, and its cases by index.
type Subtask = (f64, Vec<usize>);

pub fn read(problem: &mut Description, config: &Yaml, recipes: Option<&Recipes>) -> Result<()> {
    let count = problem.cases.len();
    let is_stated = ["score_type", "score_type_parameters", "n_input"]
        .iter()
        .all(|key| config.get(key).is_some());
    if !is_stated && config.get("score_type_parameters").is_some() {
        problem.warnings.push(Warning::new(
            WarningKind::IgnoredSetting,
            "task.yaml: CMS ignores `score_type_parameters` without `score_type` and `n_input`",
        ));
    }
    let marked = recipes.map_or(&[][..], |recipes| &recipes.subtasks);
    let subtasks = match config.text("score_type")?.filter(|_| is_stated).as_deref() {
        Some("GroupMin") => stated(problem, config)?,
        Some("Sum") => {
            return sum(
                problem,
                config,
                config.number("score_type_parameters")?.unwrap_or(0.0),
            );
        }
        Some(other) => {
            return Err(config.error(format!("the score type `{other}` is not supported")));
        }
        None => marked
            .iter()
            .map(|subtask| (subtask.points, subtask.cases.clone()))
            .collect(),
    };
    if subtasks.is_empty() {
        return sum(
            problem,
            config,
            config.number("total_value")?.unwrap_or(100.0) / count as f64,
        );
    }
    let mut groups = Vec::new();
    for (position, (points, cases)) in subtasks.into_iter().enumerate() {
        let name = marked
            .get(position)
            .and_then(|subtask| subtask.name.clone())
            .unwrap_or(format!("subtask {}", position + 1));
        problem.warnings.extend(cases.is_empty().then(|| {
            Warning::new(
                WarningKind::MissingCases,
                format!("{name} has no cases, and so earns nothing"),
            )
        }));
        let members = cases
            .into_iter()
            .map(|case| Member::Scaled(case, points))
            .collect();
        groups.push(Group {
            members,
            ..Group::all_must_pass(Id::new(name), points)
        });
    }
    let held: std::collections::HashSet<_> = groups
        .iter()
        .flat_map(|group| &group.members)
        .filter_map(Member::case)
        .collect();
    let members: Vec<_> = (0..count)
        .filter(|case| !held.contains(case))
        .map(|case| Member::Scaled(case, 0.0))
        .collect();
    groups.extend((!members.is_empty()).then(|| Group {
        members,
        ..Group::all_must_pass(Id::new("other cases"), 0.0)
    }));
    for case in &mut problem.cases {
        case.rules.worth = Worth::new(1.0, Points::Bounded);
    }
    problem.scoring = Scoring::Scored(Group::sum_of(groups), Objective::Highest);
    Ok(())
}

fn sum(problem: &mut Description, config: &Yaml, each: f64) -> Result<()> {
    if !is_points(&each) {
        return Err(config.error(format!("{each} is no number of points")));
    }
    for case in &mut problem.cases {
        case.rules.worth = Worth::up_to(each);
    }
    let count = problem.cases.len();
    let all = Group {
        id: Id::new("cases"),
        members: (0..count).map(Member::Case).collect(),
        max_score: Some(each * count as f64),
        ..Group::default()
    };
    problem.scoring = Scoring::Scored(Group::sum_of(vec![all]), Objective::Highest);
    Ok(())
}

fn stated(problem: &Description, config: &Yaml) -> Result<Vec<Subtask>> {
    let name = |index: &usize| problem.cases[*index].id.as_str();
    let mut by_name: Vec<_> = (0..problem.cases.len()).collect();
    by_name.sort_by_key(name);
    let mut untaken = by_name.iter().copied();
    let mut subtask = |entry: &Value| {
        let points = yaml::scalar(entry.get(0)?)?
            .parse()
            .ok()
            .filter(is_points)?;
        let matching = |is_member: &dyn Fn(&str) -> bool| {
            Vec::from_iter(
                by_name
                    .iter()
                    .copied()
                    .filter(|index| is_member(name(index))),
            )
        };
        let cases = match entry.get(1)? {
            Value::Number(count) => Some(Vec::from_iter(
                untaken.by_ref().take(count.as_u64()? as usize),
            ))
            .filter(|cases| count.as_u64() == Some(cases.len() as u64))?,
            Value::String(pattern) => {
                let pattern = Regex::new(&format!("^(?:{pattern})")).ok()?;
                matching(&|name| pattern.is_match(name))
            }
            Value::Array(names) => {
                Some(matching(&|name| names.iter().any(|listed| listed == name)))
                    .filter(|cases| cases.len() == names.len())?
            }
            _ => return None,
        };
        (!cases.is_empty()).then_some((points, cases))
    };
    let entries = config
        .get("score_type_parameters")
        .and_then(Value::as_array)
        .filter(|entries| (1..=MAX_SUBTASKS).contains(&entries.len()));
    let entries = entries.ok_or_else(|| {
        config.error(format!(
            "`score_type_parameters` must list 1 to {MAX_SUBTASKS} subtasks"
        ))
    })?;
    let wrong = |number: usize| {
        config
            .error(format!(
                "subtask {number} of `score_type_parameters` does not fit the cases"
            ))
            .remedy("give its points, and a count, a pattern or the names of its cases")
    };
    (1..)
        .zip(entries)
        .map(|(number, entry)| subtask(entry).ok_or_else(|| wrong(number)))
        .collect()
}
