//! The rules that every problem must keep, whatever layout and flags it comes from.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::model::authoring::Validator;
use crate::model::case::{Answer, CaseSpec};
use crate::model::description::{Description, Scoring, TestSet, TimeLimit};
use crate::model::error::{Error, Faults};
use crate::model::id::Id;
use crate::model::is_points;
use crate::model::paths::{as_argument, stem_of};
use crate::model::program::Protocol;
use crate::model::subtask::{Subtask, cases_by_folder};
use crate::model::text::shell_word;

const MAX_PASSES: u32 = 1000;

/// The settings that cannot hold together.
pub fn contradictions(problem: &Description) -> Faults {
    let mut faults = Faults::new();
    if let Some(interactor) = &problem.interactor {
        if problem.input_file.is_some() || problem.output_file.is_some() {
            let message = "an interactive problem has no input or output file";
            let error = interactor.place.error(message);
            faults.push(error.remedy("remove one or the other"));
        }
        if let (Protocol::Icpc, [checker, ..]) = (interactor.protocol, problem.checker.programs()) {
            let message = "an icpc interactor gives the verdict itself, and takes no checker";
            faults.push(checker.place.error(message).remedy("remove the checker"));
        }
    }
    let validators = problem.authoring.validators.iter();
    let validators = validators.map(|validator| &validator.tool);
    for tool in problem.interactor.iter().chain(validators) {
        if tool.protocol == Protocol::Cms {
            let error = tool.place.error("the cms protocol is for checkers only");
            faults.push(error.remedy("use icpc or testlib"));
        }
    }
    for Validator { tool, .. } in &problem.authoring.validators {
        if tool.protocol == Protocol::Atcoder {
            let error = tool.place.error("the atcoder protocol has no validators");
            faults.push(error.remedy("use icpc or testlib"));
        }
    }
    if let (Scoring::Heuristic(_), TimeLimit::Inferred(_)) = (&problem.scoring, problem.time_limit)
    {
        let error = Error::at(
            &problem.origin.path,
            "a problem with an objective needs a stated time limit",
        );
        faults.push(error.remedy("give one with -t SECONDS"));
    }
    faults.extend(passes(problem));
    if let Scoring::Subtasks(declared) = &problem.scoring {
        faults.extend(subtasks(declared));
    }
    faults
}

/// Checks the number of passes, which is how often the solution may be run on one case.
fn passes(problem: &Description) -> Option<Error> {
    let (passes, place) = (&problem.passes.value, &problem.passes.place);
    if !(1..=MAX_PASSES).contains(passes) {
        let error = place.error("unlikely number of passes");
        return Some(error.remedy(format!("use 1 to {MAX_PASSES}")));
    }
    let first_checker = problem.checker.programs().first();
    let first_tool = problem.interactor.as_ref().or(first_checker);
    if *passes == 1 || first_tool.is_some_and(|tool| tool.protocol == Protocol::Icpc) {
        return None;
    }
    let Some(tool) = first_tool else {
        let error = place.error("nothing here can ask for a second pass");
        return Some(error.remedy("add an icpc checker or interactor"));
    };
    let message =
        format!("only an icpc program can ask for a second pass, and the problem has {passes}");
    Some(tool.place.error(message).remedy("use the icpc protocol"))
}

fn subtasks(declared: &[Subtask]) -> Faults {
    let mut faults = Faults::new();
    let mut names = HashSet::new();
    // This maps each folder above a subtask seen so far to that subtask, to find nested ones.
    let mut subtask_within = HashMap::new();
    for Subtask { name, points, .. } in declared {
        let outer = name.value.ancestors().find(|folder| names.contains(folder));
        if let Some(other) = outer.or(subtask_within.get(name.value.as_str()).copied()) {
            let error = name.place.error(format!("this group overlaps `{other}`"));
            faults.push(error.remedy("give each its own folder, and use `requires`"));
        }
        if !is_points(points) {
            let error = name.place.error(format!("{points} is no number of points"));
            faults.push(error.remedy("use 0 or more"));
        }
        names.insert(name.value.as_str());
        for folder in name.value.ancestors() {
            subtask_within.entry(folder).or_insert(name.value.as_str());
        }
    }
    faults
}

/// A heuristic problem needs both an objective and a program that gives scores. Reports one that is
/// there without the other.
fn heuristic_gap(problem: &Description) -> Option<Error> {
    let mut tools = problem.interactor.iter().chain(problem.checker.programs());
    let place = &problem.origin.path;
    if let Scoring::Heuristic(_) = problem.scoring {
        if tools.next().is_some() {
            return None;
        }
        let error = Error::at(place, "there is an objective, and no program gives scores");
        return Some(error.remedy("name a checker, as with --checker vis.py --protocol atcoder"));
    }
    // A folder with AtCoder's tools and no solution is not judged, so it needs no objective.
    let is_judged = problem.official_tools.is_none() || !problem.solutions.is_empty();
    if !is_judged || !tools.any(|tool| tool.protocol == Protocol::Atcoder) {
        return None;
    }
    let error = Error::at(place, "nothing says whether high or low scores are better");
    Some(error.remedy("give --objective maximize or --objective minimize, as the statement says"))
}

/// What the problem lacks to be judged.
pub fn gaps(problem: &Description) -> Faults {
    let mut gaps = Faults::from_iter(heuristic_gap(problem));
    if problem.test_set != TestSet::Own {
        return gaps;
    }
    if problem.needs_answer && !problem.answers_are_optional {
        for case in &problem.cases {
            if case.answer == Answer::None
                && let Some(input) = case.stored_input()
            {
                gaps.push(missing_answer(problem, &case.id, input));
            }
        }
    }
    for answer in &problem.stray_answers {
        let remedy = format!("add {}.in, or remove it", stem_of(answer));
        gaps.push(Error::at(answer, "this answer has no input").remedy(remedy));
    }
    if problem.cases.is_empty() && gaps.is_empty() {
        let origin = &problem.origin;
        let folder = origin.test_data.first().unwrap_or(&origin.path);
        let remedy = "add NAME.in with NAME.ans, as `judge add` and `judge gen` do";
        gaps.push(Error::at(folder, "no cases here").remedy(remedy));
    }
    if let Scoring::Subtasks(declared) = &problem.scoring {
        gaps.extend(folders_without_cases(declared, &problem.cases));
    }
    gaps
}

fn missing_answer(problem: &Description, case: &Id, input: &Path) -> Error {
    let mut remedy = format!("add {}.ans", stem_of(input));
    if problem.authoring.reference.is_some() {
        let name = problem.origin.name.as_deref().unwrap_or(".");
        let words = [name, case, "--force", "--input", &as_argument(input)];
        let arguments = words.map(shell_word).join(" ");
        remedy += &format!(", or have the reference write it: judge add {arguments}");
    }
    Error::at(input, "this input has no answer").remedy(remedy)
}

/// An error for each subtask's folder, and each required folder, that holds no case.
fn folders_without_cases(declared: &[Subtask], cases: &[CaseSpec]) -> Faults {
    let cases_in = cases_by_folder(cases);
    // A subtask with limits needs no folder, since it can take all its cases from others.
    let with_limits = declared.iter().filter(|subtask| subtask.limits.is_some());
    let with_limits: HashSet<_> = with_limits.map(|subtask| &subtask.name.value).collect();
    let mut faults = Faults::new();
    for subtask in declared {
        for name in subtask.requires.iter().chain([&subtask.name]) {
            if !cases_in.contains_key(name.value.as_str()) && !with_limits.contains(&name.value) {
                let message = format!("there are no cases below `{}`", name.value);
                let error = name.place.error(message);
                faults.push(error.remedy("name a folder of the test data"));
            }
        }
    }
    faults
}
