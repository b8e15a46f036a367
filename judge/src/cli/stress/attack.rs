//! `judge stress` without a file: loads the problem, and reports the attack on its solutions.

use super::args::Args;
use super::found::keep_in_cache;
use crate::cli::exit::{self, COULD_NOT_JUDGE, CommandResult, DEFECT};
use crate::cli::flags::take_rules;
use crate::cli::listing::start_events;
use crate::cli::loading::open_loader;
use crate::report::{self, AttackReport, Status};
use crate::search::{Attack, AttackOutcome, AttackedSolution, Budget};
use judge_base::model::text::count;
use judge_base::model::units::show_time;
use judge_base::model::{Error, Faults, Problem, Program};
use judge_layouts::{Loaded, Loader, Overrides, Selection, load_selection};

pub fn run(args: &Args) -> CommandResult {
    let mut overrides = args.rules.overrides()?;
    overrides.build = args.building.overrides()?;
    let (cache, mut loader) = open_loader()?;
    let (mut problem, rest) = load(args, &mut loader, &overrides)?;
    exit::conclude_loading(&rest);
    let statement = args.source.statement(Some(&problem))?;
    if take_rules(statement.as_ref(), &problem, &mut overrides)? {
        (problem, _) = load(args, &mut loader, &overrides)?;
    }
    let job_for = &|problem: &Problem, solution: &Program| {
        args.job(problem, solution.path.clone(), statement.clone())
    };
    start_events(&problem, &cache);
    let debug = args.rules.run.debug;
    let session = &args.running.session_for(cache, &problem, debug)?;
    if let Some(first) = problem.chosen_solutions().next() {
        // A fault in the flags shows now, before any solution has been judged.
        let job = job_for(&problem, &first.program)?;
        report::print_line(&heading(&problem, &job.budget));
    }

    let keep = |input: &[u8], answer: Option<&[u8]>| keep_in_cache(session.cache(), input, answer);
    let mut report = AttackReport::new(&keep);
    let result = {
        let status = Status::new();
        let attack = Attack {
            session,
            job_for,
            reload: &mut || match load(args, &mut loader, &overrides) {
                Ok((problem, _)) => Ok(problem),
                Err(mut faults) => Err(faults.remove(0)),
            },
            group: args.group.as_deref(),
            save_as: args.save.as_deref(),
            progress: &|text| status.set(text),
            show: &mut |attacked| report.print_solution(attacked),
        };
        attack.run(&problem)?
    };
    report::print_attack_summary(&result);
    Ok(exit_code(&result.solutions, args.against.is_some()))
}

fn exit_code(solutions: &[AttackedSolution], has_against: bool) -> u8 {
    let is_skipped = |it: &AttackedSolution| matches!(it.outcome, AttackOutcome::Skipped);
    if solutions.iter().any(|it| it.has_error(has_against)) || solutions.iter().all(is_skipped) {
        COULD_NOT_JUDGE
    } else if solutions.iter().any(AttackedSolution::is_defect) {
        DEFECT
    } else {
        0
    }
}

/// The one problem that is meant, and the warnings from loading it.
fn load(
    args: &Args,
    loader: &mut Loader,
    overrides: &Overrides,
) -> Result<(Problem, Loaded), Faults> {
    let selection = Selection {
        problem: args.problem.clone(),
        ..Selection::default()
    };
    let mut loaded = load_selection(loader, &selection, overrides).ready_to_judge();
    let remedy = "name a solution, or one problem with -p ID";
    if let [error] = &mut loaded.errors[..]
        && args.problem.is_none()
        && error.path == "."
    {
        error.remedy = Some(remedy.to_owned());
    }
    if !loaded.errors.is_empty() {
        return Err(loaded.errors);
    }
    if loaded.problems.len() != 1 {
        let problems = count(loaded.problems.len(), "problem");
        let error = Error::new(format!("there are {problems} here"));
        return Err(error.remedy(remedy).into());
    }
    Ok((loaded.problems.remove(0), loaded))
}

fn heading(problem: &Problem, budget: &Budget) -> String {
    let solutions = count(problem.chosen_solutions().count(), "solution");
    let cases = count(problem.cases().len(), "case");
    let runs = budget.runs.map(|runs| count(runs, "input"));
    let limits = Vec::from_iter(budget.time.map(show_time).into_iter().chain(runs));
    let (id, limit) = (problem.id(), limits.join(" or "));
    format!("{id}  {solutions}, {cases}; up to {limit} of search for each solution")
}
