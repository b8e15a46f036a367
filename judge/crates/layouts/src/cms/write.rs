//! Writing a CMS task in the `italy_yaml` layout, and the list of a contest's tasks.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::cases::code_name;
use crate::export::yaml::{self, number};
use crate::export::{CaseOrigins, ExportFolder, ExportedGroup, ExportedProblem, ProblemLabel};
use judge_base::model::units::{MIB, show_number};
use judge_base::model::{Id, Result};
use judge_base::wording::{ENGLISH, base_language};

/// CMS sorts cases by their code names, which have three digits. With more cases than this, that is
/// no longer their order.
const MAX_SORTED_CASES: usize = 1000;

/// The index of one of the problem's cases, and the number of the checker's arguments for it.
type Testcase = (usize, usize);

/// What CMS judges, in order. It gives a case one outcome for all groups, so a case that is checked
/// otherwise in a second group is there twice.
fn testcases(problem: &ExportedProblem) -> Vec<Testcase> {
    let all = BTreeSet::from_iter(problem.groups.iter().flat_map(testcases_of));
    Vec::from_iter(all)
}

fn testcases_of(group: &ExportedGroup) -> impl Iterator<Item = Testcase> {
    group
        .cases
        .iter()
        .map(|&case| (case, group.checker_args.list_of(case)))
}

fn has_manager(problem: &ExportedProblem) -> bool {
    problem
        .target
        .needs_manager(problem.is_interactive, problem.passes)
}

pub fn write(problem: &ExportedProblem, out: &ExportFolder) -> Result<CaseOrigins> {
    let testcases = testcases(problem);
    out.write_text("task.yaml", &task_yaml(problem, &testcases))?;
    out.write_all("check", &problem.checker)?;
    out.write_all("statement", &problem.statements.files)?;
    out.write_all("sol", &problem.graders)?;
    out.write_all("sol", &problem.solutions)?;
    out.write_all("att", &problem.attachments)?;
    let mut origins = CaseOrigins::new();
    for (number, &(index, list)) in testcases.iter().enumerate() {
        let (case, raw) = (&problem.cases[index], problem.raw);
        let (input, answer) = (Some(case.input.as_path()), case.answer.as_deref());
        let path = |kind: &str| format!("{kind}/{kind}{number}.txt");
        // The heading goes where only the adapter reads it. A manager is given nothing but the input.
        if has_manager(problem) {
            out.copy_with_heading(&path("input"), (list, answer), input, raw)?;
            out.copy_data(&path("output"), answer, raw)?;
        } else {
            out.copy_data(&path("input"), input, raw)?;
            out.copy_with_heading(&path("output"), (list, None), answer, raw)?;
        }
        origins.insert(Id::new(code_name(number)), index);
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

fn task_yaml(problem: &ExportedProblem, testcases: &[Testcase]) -> String {
    // CMS rounds a score to this many decimals. A checker's shares get at least two.
    let decimals = |group: &ExportedGroup| {
        let shown = show_number(group.points, 6);
        shown.split_once('.').map_or(0, |(_, digits)| digits.len())
    };
    let least = if problem.gives_scores { 2 } else { 0 };
    let precision = problem.groups.iter().map(decimals).fold(least, usize::max);
    // An empty name means the standard stream. Without the key, CMS would use a file.
    let file_name = |name: &Option<String>| name.clone().unwrap_or_default().into();
    let titles = &problem.statements.titles;
    let user_io = has_manager(problem).then_some("std_io");
    let processes = (problem.passes > 1).then_some(problem.passes);
    let precision = (precision > 0).then_some(precision);
    let parameters = score_parameters(problem, testcases);
    let language = match &titles[..] {
        [] => ENGLISH,
        [(only, _)] => only,
        // The name of a translation's file has no region.
        [(first, _), ..] => base_language(first),
    };
    yaml::mapping([
        ("name", problem.label.name.as_str().into()),
        ("title", problem.label.title.as_str().into()),
        ("time_limit", number(problem.limits.cpu.as_secs_f64())),
        ("memory_limit", problem.limits.memory.div_ceil(MIB).into()),
        ("infile", file_name(&problem.input_file)),
        ("outfile", file_name(&problem.output_file)),
        ("user_io", user_io.into()),
        ("num_processes", processes.into()),
        ("n_input", testcases.len().into()),
        ("public_testcases", "all".into()),
        ("token_mode", "disabled".into()),
        ("primary_language", language.into()),
        ("score_mode", "max_subtask".into()),
        ("score_precision", precision.into()),
        ("score_type", "GroupMin".into()),
        ("score_type_parameters", parameters),
    ])
}

/// Each group's points with its number of cases. If the groups do not simply follow each other,
/// each has a pattern of its cases' names in place of the number.
fn score_parameters(problem: &ExportedProblem, testcases: &[Testcase]) -> Value {
    let count = testcases.len();
    if !problem.is_scored {
        return json!([[100, count]]);
    }
    let numbers = BTreeMap::from_iter(testcases.iter().copied().zip(0..));
    let members = problem.groups.iter().flat_map(testcases_of);
    let are_consecutive = count <= MAX_SORTED_CASES && members.eq(testcases.iter().copied());
    let parameters = problem.groups.iter().map(|group| {
        if are_consecutive {
            return json!([number(group.points), group.cases.len()]);
        }
        let names = Vec::from_iter(testcases_of(group).map(|case| code_name(numbers[&case])));
        json!([number(group.points), format!("^({})$", names.join("|"))])
    });
    parameters.collect()
}
