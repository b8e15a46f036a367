//! The first stage of an export: what can be refused or noted before anything is built.
//!
//! A feature that the target lacks is refused if it could change a verdict, and otherwise noted.

use super::context::ExportContext;
use judge_base::model::text::{count, listed};
use judge_base::model::{Case, Faults, Protocol, Tool, ok_if_no_faults};
use judge_layouts::export::PassSupport;

/// The adapter keeps two pipes open for each pass, and CMS allows it few open files.
const MAX_PASSES_AS_PROCESSES: u32 = 16;

pub fn check(context: &ExportContext) -> Result<(), Faults> {
    let problem = context.problem;
    let features = unsupported_features(context).into_iter();
    let mut faults: Faults = features.map(|feature| context.refusal(feature)).collect();
    if problem.chosen_solutions().next().is_none() && !problem.solutions().is_empty() {
        faults.push(context.error("--solution matches none of its solutions"));
    }
    let absent = problem.description().absent.count;
    if absent > 0 {
        let fault = context.error(format!("it lacks {}", count(absent, "case")));
        faults.push(fault.remedy("generate them first"));
    }
    if problem.passes() > 1 && context.target.passes == PassSupport::AsProcesses {
        context.note("there the time limit is for all passes together, and here for each");
    }
    note_what_no_target_takes(context);
    ok_if_no_faults(faults, ())
}

/// The features of the problem that could change a verdict, and that the target lacks.
fn unsupported_features(context: &ExportContext) -> Vec<&'static str> {
    let (problem, target, cases) = (context.problem, &context.target, &context.cases);
    let mut features = Vec::new();
    let is_of_atcoder = |tool: &Tool| tool.protocol == Protocol::Atcoder;
    if problem.heuristic().is_some() || problem.task().tools().any(is_of_atcoder) {
        features.push("the open-ended scores of a heuristic problem");
    }
    if problem.task().files() != (None, None) && !target.has_file_io {
        features.push("an input or output file in place of the standard streams");
    }
    if problem.passes() > 1 {
        features.extend(unsupported_passes(context));
    }
    if problem.task().processes() > 1 {
        features.push("a task's own manager of several processes");
    }
    let gives_extras = |case: &Case| !case.rules.args.is_empty() || case.rules.files.is_some();
    if cases.iter().any(gives_extras) {
        features.push("arguments or files that a case gives to solutions");
    }
    if problem.takes_answers() && cases.iter().any(|case| case.answer.is_none()) {
        features.push("a case that has no answer");
    }
    if target.needs_secret_case && cases.iter().all(|case| context.is_sample(case)) {
        features.push("a problem that has only samples");
    }
    features
}

/// What the target lacks of a problem that has several passes.
fn unsupported_passes(context: &ExportContext) -> Option<&'static str> {
    let problem = context.problem;
    match context.target.passes {
        PassSupport::InTurn => None,
        PassSupport::Unsupported => Some("several passes"),
        PassSupport::AsProcesses => {
            // A process whose pass is not needed must still be given an input that it can end on.
            if context.is_interactive() {
                Some("several passes with an interactor")
            } else if problem.task().files() != (None, None) {
                Some("several passes with an input or output file")
            } else if problem.passes() > MAX_PASSES_AS_PROCESSES {
                Some("so many passes")
            } else {
                None
            }
        }
    }
}

fn note_what_no_target_takes(context: &ExportContext) {
    let problem = context.problem;
    if problem.signature().is_some() {
        context.note(
            "[signature]: contestants there hand in whole programs; the exported solutions got \
             their drivers",
        );
    }
    let authoring = problem.authoring();
    let tool_tests = authoring.checker_tests.len()
        + authoring.invalid_inputs.len()
        + authoring.valid_inputs.len();
    if tool_tests > 0 {
        let tests = count(tool_tests, "test");
        context.note(format!(
            "{tests} of the checker and the validators: left out"
        ));
    }
    let languages = problem.languages().0.iter();
    let scaled: Vec<_> = languages
        .filter(|language| language.time_factor.is_some_and(|factor| factor != 1.0))
        .map(|language| &language.name)
        .collect();
    if !scaled.is_empty() {
        let names = listed(&scaled);
        context.note(format!(
            "the `time_factor` of {names}: set it in the contest system"
        ));
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::publish::export::fixtures::{context, problem};
    use judge_base::model::{Answer, Checker, Description, Protocol, Tool};
    use judge_layouts::export::ExportTarget;

    type Change = fn(&mut Description);

    #[test]
    fn each_target_refuses_only_what_it_lacks() {
        const ALL: &str = "kattis icpc domjudge cms";
        let rows: [(Change, &str); 9] = [
            (
                |p| {
                    p.checker = Checker::Programs(vec![Tool::new("check.sh", Protocol::Icpc)]);
                    p.passes.value = 2;
                },
                "kattis",
            ),
            (|_| {}, ""),
            (|p| p.input_file = Some("in".into()), "kattis icpc domjudge"),
            (
                |p| p.output_file = Some("out".into()),
                "kattis icpc domjudge",
            ),
            (
                |p| {
                    p.interactor = Some(Tool::new("talk.sh", Protocol::Icpc));
                    p.passes.value = 2;
                },
                "kattis cms",
            ),
            (|p| p.cases[1].rules.args.push("-x".into()), ALL),
            (|p| p.cases[1].rules.files = Some("files".into()), ALL),
            (|p| p.cases[1].answer = Answer::None, ALL),
            (|p| p.cases.truncate(1), "kattis icpc domjudge"),
        ];
        for (row, (change, expected)) in rows.into_iter().enumerate() {
            let problem = problem(change);
            let refusing: Vec<_> = ExportTarget::value_variants()
                .iter()
                .filter(|target| !unsupported_features(&context(&problem, **target)).is_empty())
                .map(|target| target.name)
                .collect();
            assert_eq!(refusing.join(" "), expected, "row {row}");
        }
    }
}
