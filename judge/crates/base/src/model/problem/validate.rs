//! The rules that every problem must keep, whatever layout and flags it comes from.

use std::collections::{HashMap, HashSet};

use crate::model::authoring::Validator;
use crate::model::case::Answer;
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

/// Scores mean nothing without an objective, and an objective nothing without scores.
fn half_of_heuristic(problem: &Description) -> Option<Error> {
    let mut tools = problem.interactor.iter().chain(problem.checker.programs());
    let place = &problem.origin.path;
    if let Scoring::Heuristic(_) = problem.scoring {
        let error = Error::at(place, "there is an objective, and no program gives scores");
        let remedy = "name a checker, as with --checker vis.py --protocol atcoder";
        return tools.next().is_none().then(|| error.remedy(remedy));
    }
    // A contest's folder is passed over, like any problem, when none of its sources is named.
    let is_judged = problem.official_tools.is_none() || !problem.solutions.is_empty();
    let error = Error::at(place, "nothing says whether high or low scores are better");
    let remedy = "give --objective maximize or --objective minimize, as the statement says";
    (is_judged && tools.any(|tool| tool.protocol == Protocol::Atcoder))
        .then(|| error.remedy(remedy))
}

/// What the problem lacks to be judged.
pub fn gaps(problem: &Description) -> Faults {
    let mut gaps = Faults::from_iter(half_of_heuristic(problem));
    if problem.test_set != TestSet::Own {
        return gaps;
    }
    for case in &problem.cases {
        if problem.needs_answer
            && !problem.answers_are_optional
            && case.answer == Answer::None
            && let Some(input) = case.stored_input()
        {
            let mut remedy = format!("add {}.ans", stem_of(input));
            if problem.authoring.reference.is_some() {
                let words = [
                    problem.origin.name.as_deref().unwrap_or("."),
                    &case.id,
                    "--force",
                    "--input",
                    &as_argument(input),
                ];
                remedy += &format!(
                    ", or have the reference write it: judge add {}",
                    words.map(shell_word).join(" ")
                );
            }
            gaps.push(Error::at(input, "this input has no answer").remedy(remedy));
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
        let cases_in = cases_by_folder(&problem.cases);
        // A subtask with limits needs no folder, since it can take all its cases from others.
        let with_limits = || declared.iter().filter(|subtask| subtask.limits.is_some());
        let has_limits = |name: &Id| with_limits().any(|subtask| subtask.name.value == *name);
        for subtask in declared {
            for name in subtask.requires.iter().chain([&subtask.name]) {
                if !cases_in.contains_key(name.value.as_str()) && !has_limits(&name.value) {
                    let message = format!("there are no cases below `{}`", name.value);
                    let error = name.place.error(message);
                    gaps.push(error.remedy("name a folder of the test data"));
                }
            }
        }
    }
    gaps
}
