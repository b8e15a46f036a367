//! A task's score type: the one that `task.yaml` states, or else the subtasks of its recipes.

use std::collections::HashSet;

use regex_lite::Regex;
use serde_json::Value;

use super::config::TaskConfig;
use super::recipes::{CmsSubtask, MAX_MEMBERS, MAX_SUBTASKS, Recipes};
use crate::yaml::{self, Yaml};
use judge_base::model::WarningKind::{IgnoredSetting, MissingCases, Suspicious};
use judge_base::model::{
    Aggregate, AwardRule, CaseSpec, Description, Group, Id, Member, Objective, Result, Scoring,
    Warning, Worth, is_points,
};

const PARAMETERS: &str = "score_type_parameters";

/// The cases must have been read by now.
pub fn read(problem: &mut Description, task: &TaskConfig, recipes: Option<&Recipes>) -> Result<()> {
    let config = &task.yaml;
    let described = recipes.map_or(&[][..], |recipes| &recipes.subtasks);
    let aggregate = aggregate(task, described.len())?;
    let parameters = usable_parameters(config, &mut problem.warnings);
    if config.has("total_value") && (parameters.is_some() || !described.is_empty()) {
        let message = "task.yaml: ignoring `total_value`, since the points are stated elsewhere";
        problem.warnings.push(Warning::new(IgnoredSetting, message));
    }
    let groups = match parameters {
        // task-maker writes a list of subtasks for a sum too.
        Some(parameters) if aggregate == Aggregate::Min || parameters.is_array() => {
            let mut subtasks = stated_subtasks(&problem.cases, config)?;
            // Only the recipes can name subtasks.
            for (subtask, described) in subtasks.iter_mut().zip(described) {
                subtask.name.clone_from(&described.name);
            }
            subtask_groups(problem, &subtasks, aggregate)
        }
        Some(_) => {
            let each = config.number(PARAMETERS)?.unwrap_or(0.0);
            vec![sum_group(problem, config, each)?]
        }
        None if described.is_empty() => groups_without_subtasks(problem, config, aggregate)?,
        None => {
            if recipes.is_some_and(|recipes| recipes.cases[0].subtask.is_none()) {
                let message = "the cases before the first #ST: earn nothing here; CMS refuses \
                               them, and task-maker gives them 100 points of their own";
                problem.warnings.push(Warning::new(Suspicious, message));
            }
            subtask_groups(problem, described, aggregate)
        }
    };
    problem.scoring = Scoring::Scored(Group::sum_of(groups), Objective::Highest);
    Ok(())
}

/// How a subtask's score follows from its cases'. `subtasks` is the number that the recipes have.
fn aggregate(task: &TaskConfig, subtasks: usize) -> Result<Aggregate> {
    let is_sum_by_default = subtasks == 0 || (task.is_original && subtasks == 1);
    // The names in lower case are task-maker's, for which a sum is a subtask's mean.
    match task.yaml.text("score_type")?.as_deref() {
        Some("GroupMin" | "min") => Ok(Aggregate::Min),
        Some("Sum" | "sum") => Ok(Aggregate::Average),
        Some(other) => {
            let message = format!("the score type `{other}` is not supported");
            Err(task.yaml.error(message))
        }
        None if is_sum_by_default => Ok(Aggregate::Average),
        None => Ok(Aggregate::Min),
    }
}

fn usable_parameters<'a>(config: &'a Yaml, warnings: &mut Vec<Warning>) -> Option<&'a Value> {
    let parameters = config.get(PARAMETERS)?;
    if config.has("score_type") && config.has("n_input") {
        return Some(parameters);
    }
    let message =
        "task.yaml: CMS ignores `score_type_parameters` without `score_type` and `n_input`";
    warnings.push(Warning::new(IgnoredSetting, message));
    None
}

/// All cases together are worth `total_value`.
fn groups_without_subtasks(
    problem: &mut Description,
    config: &Yaml,
    aggregate: Aggregate,
) -> Result<Vec<Group>> {
    let total = config.number("total_value")?.unwrap_or(100.0);
    if aggregate == Aggregate::Min && is_points(&total) {
        let subtask = CmsSubtask {
            points: total,
            cases: Vec::from_iter(0..problem.cases.len()),
            ..CmsSubtask::default()
        };
        return Ok(subtask_groups(problem, &[subtask], aggregate));
    }
    let each = total / problem.cases.len() as f64;
    Ok(vec![sum_group(problem, config, each)?])
}

/// One group of all cases, which are each worth the same.
fn sum_group(problem: &mut Description, config: &Yaml, each: f64) -> Result<Group> {
    if !is_points(&each) {
        return Err(config.error(format!("{each} is no number of points")));
    }
    for case in &mut problem.cases {
        case.rules.worth = Worth::up_to(each);
    }
    let count = problem.cases.len();
    Ok(Group {
        id: Id::new("cases"),
        members: (0..count).map(Member::Case).collect(),
        max_score: Some(each * count as f64),
        ..Group::default()
    })
}

/// A group for each subtask, and one worth nothing for the cases that are in no subtask.
fn subtask_groups(
    problem: &mut Description,
    subtasks: &[CmsSubtask],
    aggregate: Aggregate,
) -> Vec<Group> {
    // A case may be in several subtasks, so it is worth 1 and each group scales that.
    for case in &mut problem.cases {
        case.rules.worth = Worth::new(1.0, AwardRule::Bounded);
    }
    let group = |name: &str, points: f64, cases: &[usize]| Group {
        members: cases.iter().map(|&at| Member::Scaled(at, points)).collect(),
        aggregate,
        stop_on_failure: aggregate == Aggregate::Min,
        ..Group::all_must_pass(Id::new(name), points)
    };
    let mut groups = Vec::new();
    for (number, subtask) in (1..).zip(subtasks) {
        let name = subtask.name.clone().unwrap_or(format!("subtask {number}"));
        if subtask.cases.is_empty() {
            let message = format!("{name} has no cases, and so earns nothing");
            let kind = if subtask.points > 0.0 {
                MissingCases
            } else {
                Suspicious
            };
            problem.warnings.push(Warning::new(kind, message));
        }
        groups.push(group(&name, subtask.points, &subtask.cases));
    }
    let covered: HashSet<_> = subtasks.iter().flat_map(|subtask| &subtask.cases).collect();
    let mut others: Vec<_> = (0..problem.cases.len()).collect();
    others.retain(|case| !covered.contains(case));
    if !others.is_empty() {
        groups.push(group("other cases", 0.0, &others));
    }
    groups
}

/// Reads a list of subtasks. Each is `[POINTS, CASES]`, or a mapping with `max_score` and `testcases`.
fn stated_subtasks(cases: &[CaseSpec], config: &Yaml) -> Result<Vec<CmsSubtask>> {
    let entries = config.get(PARAMETERS).and_then(Value::as_array);
    let Some(entries) = entries.filter(|list| (1..=MAX_SUBTASKS).contains(&list.len())) else {
        let message = format!("`{PARAMETERS}` must list 1 to {MAX_SUBTASKS} subtasks");
        return Err(config.error(message));
    };
    let mut selector = CaseSelector::new(cases);
    let mut subtask_of = |entry: &Value| {
        let points = yaml::scalar(entry.get(0).or(entry.get("max_score"))?)?;
        let selection = entry.get(1).or(entry.get("testcases"))?;
        Some(CmsSubtask {
            points: points.parse().ok().filter(is_points)?,
            cases: selector.select(selection).filter(|it| !it.is_empty())?,
            ..CmsSubtask::default()
        })
    };
    let (mut subtasks, mut members) = (Vec::new(), 0);
    for (number, entry) in (1..).zip(entries) {
        let Some(subtask) = subtask_of(entry) else {
            let message = format!("subtask {number} of `{PARAMETERS}` does not fit the cases");
            let remedy = "give its points, and a count, a pattern or the names of its cases";
            return Err(config.error(message).remedy(remedy));
        };
        members += subtask.cases.len();
        if members > MAX_MEMBERS {
            return Err(config.error(format!("the subtasks may hold {MAX_MEMBERS} cases in all")));
        }
        subtasks.push(subtask);
    }
    Ok(subtasks)
}

/// Selects the cases of one subtask after another.
struct CaseSelector<'a> {
    cases: &'a [CaseSpec],
    /// The indices of the cases, in the order of their names.
    by_name: Vec<usize>,
    /// How many cases the earlier subtasks have taken by count.
    taken: usize,
}

impl<'a> CaseSelector<'a> {
    fn new(cases: &'a [CaseSpec]) -> Self {
        let mut by_name: Vec<_> = (0..cases.len()).collect();
        by_name.sort_by_key(|&case| &cases[case].id);
        Self {
            cases,
            by_name,
            taken: 0,
        }
    }

    /// A number takes that many further cases, a string is a regular expression for the start of
    /// their names, and a list names them. Returns `None` if the cases do not fit.
    fn select(&mut self, selection: &Value) -> Option<Vec<usize>> {
        match selection {
            Value::Number(count) => {
                let next = self.by_name[self.taken..].get(..count.as_u64()? as usize)?;
                self.taken += next.len();
                Some(next.to_vec())
            }
            Value::String(pattern) => {
                let pattern = Regex::new(&format!("^(?:{pattern})")).ok()?;
                Some(self.named(|name| pattern.is_match(name)))
            }
            Value::Array(names) => {
                let listed = HashSet::<&str>::from_iter(names.iter().filter_map(Value::as_str));
                let cases = self.named(|name| listed.contains(name));
                (cases.len() == names.len()).then_some(cases)
            }
            _ => None,
        }
    }

    fn named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
        let all = self.by_name.iter().copied();
        all.filter(|&case| is_wanted(&self.cases[case].id))
            .collect()
    }
}
