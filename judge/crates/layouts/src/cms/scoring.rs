//! A task's score type: the one that `task.yaml` states, or else the subtasks of its recipes.

use std::collections::HashSet;

use regex_lite::Regex;
use serde_json::Value;

use super::recipes::{CmsSubtask, MAX_SUBTASKS, Recipes};
use crate::yaml::{self, Yaml};
use judge_base::model::WarningKind::{IgnoredSetting, MissingCases, Suspicious};
use judge_base::model::{
    AwardRule, CaseSpec, Description, Group, Id, Member, Objective, Result, Scoring, Warning,
    Worth, is_points,
};

const PARAMETERS: &str = "score_type_parameters";

/// The cases must have been read by now.
pub fn read(problem: &mut Description, config: &Yaml, recipes: Option<&Recipes>) -> Result<()> {
    let mut score_type = config.text("score_type")?;
    if score_type.is_none() || !config.has(PARAMETERS) || !config.has("n_input") {
        score_type = None;
        if config.has(PARAMETERS) {
            let message =
                "task.yaml: CMS ignores `score_type_parameters` without `score_type` and `n_input`";
            problem.warnings.push(Warning::new(IgnoredSetting, message));
        }
    }
    let described = recipes.map_or(&[][..], |recipes| &recipes.subtasks);
    let groups = match score_type.as_deref() {
        Some("GroupMin") => {
            let mut subtasks = stated_subtasks(&problem.cases, config)?;
            // Only the recipes can name subtasks.
            for (subtask, described) in subtasks.iter_mut().zip(described) {
                subtask.name.clone_from(&described.name);
            }
            subtask_groups(problem, &subtasks)
        }
        Some("Sum") => {
            let each = config.number(PARAMETERS)?.unwrap_or(0.0);
            vec![sum_group(problem, config, each)?]
        }
        Some(other) => {
            return Err(config.error(format!("the score type `{other}` is not supported")));
        }
        None if described.is_empty() => {
            let total = config.number("total_value")?.unwrap_or(100.0);
            let each = total / problem.cases.len() as f64;
            vec![sum_group(problem, config, each)?]
        }
        None => subtask_groups(problem, described),
    };
    problem.scoring = Scoring::Scored(Group::sum_of(groups), Objective::Highest);
    Ok(())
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
fn subtask_groups(problem: &mut Description, subtasks: &[CmsSubtask]) -> Vec<Group> {
    // A case may be in several subtasks, so it is worth 1 and each group scales that.
    for case in &mut problem.cases {
        case.rules.worth = Worth::new(1.0, AwardRule::Bounded);
    }
    let group = |name: &str, points: f64, cases: &[usize]| Group {
        members: cases.iter().map(|&at| Member::Scaled(at, points)).collect(),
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

/// Reads the parameters of `GroupMin`, which are a list of `[POINTS, CASES]`.
fn stated_subtasks(cases: &[CaseSpec], config: &Yaml) -> Result<Vec<CmsSubtask>> {
    let entries = config.get(PARAMETERS).and_then(Value::as_array);
    let Some(entries) = entries.filter(|list| (1..=MAX_SUBTASKS).contains(&list.len())) else {
        let message = format!("`{PARAMETERS}` must list 1 to {MAX_SUBTASKS} subtasks");
        return Err(config.error(message));
    };
    let mut selector = CaseSelector::new(cases);
    let mut subtask = |entry: &Value| {
        let points = yaml::scalar(entry.get(0)?)?.parse().ok();
        Some(CmsSubtask {
            points: points.filter(is_points)?,
            cases: selector.select(entry.get(1)?).filter(|it| !it.is_empty())?,
            ..CmsSubtask::default()
        })
    };
    let misfit = |number: usize| {
        let message = format!("subtask {number} of `{PARAMETERS}` does not fit the cases");
        let remedy = "give its points, and a count, a pattern or the names of its cases";
        config.error(message).remedy(remedy)
    };
    (1..)
        .zip(entries)
        .map(|(number, entry)| subtask(entry).ok_or_else(|| misfit(number)))
        .collect()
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
                let cases = self.named(|name| names.iter().any(|listed| listed == name));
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
