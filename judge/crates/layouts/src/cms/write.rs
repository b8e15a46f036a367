//! Writing a CMS task in the `italy_yaml` layout, and the list of a contest's tasks.

use serde_json::{Value, json};

use super::cases::code_name;
use crate::export::yaml::{self, number};
use crate::export::{CaseOrigins, ExportFolder, ExportedProblem, ProblemLabel};
use judge_base::model::units::MIB;
use judge_base::model::{Id, Result};

/// CMS sorts cases by their code names, which have three digits. With more cases than this, that is
/// no longer their order.
const MAX_SORTED_CASES: usize = 1000;

pub fn write(problem: &ExportedProblem, out: &ExportFolder) -> Result<CaseOrigins> {
    out.write_text("task.yaml", &task_yaml(problem))?;
    out.write_all("check", &problem.checker)?;
    out.write_all("statement", &problem.statement)?;
    out.write_all("sol", &problem.graders)?;
    out.write_all("sol", &problem.solutions)?;
    out.write_all("att", &problem.attachments)?;
    let mut origins = CaseOrigins::new();
    for (index, case) in problem.cases.iter().enumerate() {
        let path = |kind: &str| format!("{kind}/{kind}{index}.txt");
        out.copy_data(&path("input"), Some(&case.input), problem.raw)?;
        out.copy_data(&path("output"), case.answer.as_deref(), problem.raw)?;
        origins.insert(Id::new(code_name(index)), index);
    }
    Ok(origins)
}

pub fn write_contest(
    name: &str,
    title: &str,
    problems: &[ProblemLabel],
    out: &ExportFolder,
) -> Result<()> {
    let tasks = problems.iter().map(|problem| problem.name.as_str());
    let text = yaml::mapping([
        ("name", name.into()),
        ("description", title.into()),
        ("token_mode", "disabled".into()),
        ("tasks", tasks.collect()),
    ]);
    out.write_text("contest.yaml", &text)
}

fn task_yaml(problem: &ExportedProblem) -> String {
    let mut points = problem.groups.iter().map(|group| group.points);
    let has_fractions = problem.gives_scores || points.any(|points| points.fract() != 0.0);
    // An empty name means the standard stream. Without the key, CMS would use a file.
    let file_name = |name: &Option<String>| name.clone().unwrap_or_default().into();
    yaml::mapping([
        ("name", problem.label.name.as_str().into()),
        ("title", problem.label.title.as_str().into()),
        ("time_limit", number(problem.limits.cpu.as_secs_f64())),
        ("memory_limit", problem.limits.memory.div_ceil(MIB).into()),
        ("infile", file_name(&problem.input_file)),
        ("outfile", file_name(&problem.output_file)),
        ("user_io", problem.is_interactive.then_some("std_io").into()),
        ("n_input", problem.cases.len().into()),
        ("public_testcases", "all".into()),
        ("token_mode", "disabled".into()),
        ("primary_language", "en".into()),
        ("score_mode", "max_subtask".into()),
        ("score_precision", has_fractions.then_some(2).into()),
        ("score_type", "GroupMin".into()),
        ("score_type_parameters", score_parameters(problem)),
    ])
}

/// Each group's points with its number of cases. If the groups do not simply follow each other,
/// each has a pattern of its cases' names in place of the number.
fn score_parameters(problem: &ExportedProblem) -> Value {
    let case_count = problem.cases.len();
    if !problem.is_scored {
        return json!([[100, case_count]]);
    }
    let members = problem.groups.iter().flat_map(|group| &group.cases);
    let are_consecutive = case_count <= MAX_SORTED_CASES && members.copied().eq(0..case_count);
    let parameters = problem.groups.iter().map(|group| {
        if are_consecutive {
            return json!([number(group.points), group.cases.len()]);
        }
        let names: Vec<_> = group.cases.iter().copied().map(code_name).collect();
        json!([number(group.points), format!("^({})$", names.join("|"))])
    });
    parameters.collect()
}
