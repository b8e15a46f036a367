//! `judge stress FILE`: loads the file's problem, searches, and writes or stores the failing input.

use std::path::{Path, PathBuf};

use super::args::Args;
use super::found::{keep_in_cache, write_out};
use crate::cli::exit::{self, COULD_NOT_JUDGE, CommandResult, DEFECT};
use crate::cli::flags::{patterns, take_rules};
use crate::cli::listing::start_events;
use crate::cli::loading::{existing, open_loader};
use crate::cli::source::{load_problem, problem_for, refuse_source, unfollowed_rule};
use crate::report::{self, Status};
use crate::search::StressResult;
use crate::setter::{self, NewCase};
use judge_base::model::paths::display_path;
use judge_base::model::{Error, Problem, Result};
use judge_base::testdata::CasePaths;
use judge_engine::{Output, Session};
use judge_layouts::{Loader, has_surer_problem};

/// `typed` is the file's path as the user gave it.
pub fn run(args: &Args, typed: &Path) -> CommandResult {
    let (cache, mut loader) = open_loader()?;
    let file = existing(typed)?;
    let mut overrides = args.rules.overrides()?;
    overrides.skipped_cases = patterns(&args.skip_case);
    let owner = owner_of_problem(args, &mut loader, &file)?;
    let mut problem = problem_for(&mut loader, &owner, args.problem.as_deref(), &overrides)?;
    let statement = args.source.statement(Some(&problem))?;
    if take_rules(statement.as_ref(), &problem, &mut overrides)? {
        problem = load_problem(&mut loader, &owner, args.problem.as_deref(), &overrides)?;
    }
    let problem = &problem;
    check_problem(problem)?;
    check_destinations(args, problem)?;

    let job = args.job(problem, file, statement)?;
    start_events(problem, &cache);
    let debug = args.rules.run.debug;
    let session = args.running.session_for(cache, problem, debug)?;
    let name = &display_path(typed);
    let result = {
        let status = Status::new();
        let show_failure =
            |so_far: &_, found: &_| report::print_stress_failure(name, so_far, found);
        job.run(&session, problem, &|text| status.set(text), &show_failure)?
    };
    let keep = |input: &[u8], answer: Option<&[u8]>| keep_in_cache(session.cache(), input, answer);
    report::print_stress_result(name, &result, &keep)?;
    store_failure(args, &session, problem, result)
}

/// Puts any failing input where the flags say, or else into the cache, and returns the exit code.
fn store_failure(
    args: &Args,
    session: &Session,
    problem: &Problem,
    result: StressResult,
) -> CommandResult {
    let Some(found) = result.failure.map(|failure| failure.counterexample) else {
        if !result.thresholds.is_empty() && (args.out.is_some() || args.save.is_some()) {
            let note = "no input was written or stored, since the problem may forbid those above";
            report::print_note(note);
        }
        return Ok(0);
    };
    if let Some(path) = &args.out {
        write_out(path, &found.input, found.answer.as_deref())?;
    } else if args.save.is_none() || !found.blames_suspect() || result.doubt.is_some() {
        let path = keep_in_cache(session.cache(), &found.input, found.answer.as_deref())?;
        report::print_advice(&format!(
            "the input is kept as {path}; --out FILE names a place"
        ));
    }
    // The failure may instead be the reference's, or a judge error.
    if !found.blames_suspect() {
        return Ok(COULD_NOT_JUDGE);
    }
    let Some(name) = args.save.clone() else {
        return Ok(DEFECT);
    };
    if let Some(doubt) = result.doubt {
        report::print_warning(format!("{name} was not stored: {doubt}"));
        return Ok(DEFECT);
    }
    let has_blank_answer =
        result.has_blank_answers && found.answer.as_ref().is_some_and(Vec::is_empty);
    let new = NewCase {
        name,
        input: Output::of_bytes(found.input),
        answer: found.answer.map(Output::of_bytes),
        has_blank_answer,
        force: false,
    };
    Ok(exit::conclude(&setter::add(session, problem, new)?).max(DEFECT))
}

/// Refuses a problem whose rules are not all followed, or whose inputs a search cannot make.
fn check_problem(problem: &Problem) -> Result<()> {
    if let Some(warning) = unfollowed_rule(problem) {
        return Err(warning.into_error());
    }
    if problem.description().official_tools.is_some() {
        let message = "only the tools can make this contest's inputs";
        let error = Error::at(&problem.origin().path, message);
        return Err(error.remedy("try new seeds with `judge run --seeds 1000-1999`"));
    }
    Ok(())
}

/// The source whose problem is used without `-p`. Someone else's file takes that of `--against`.
fn owner_of_problem(args: &Args, loader: &mut Loader, file: &Path) -> Result<PathBuf> {
    if let (None, Some(typed)) = (&args.problem, &args.against) {
        let against = existing(typed)?;
        if has_surer_problem(loader, &against, file) {
            let name = display_path(typed);
            report::print_note(&format!("using the cases and the settings of {name}"));
            return Ok(against);
        }
    }
    Ok(file.to_owned())
}

/// Refuses a bad `--out` or `--save` before the search, so that its result is not lost.
fn check_destinations(args: &Args, problem: &Problem) -> Result<()> {
    if let Some(path) = &args.out {
        let remedy = "--out takes a name for the input, such as found.in";
        refuse_source(path, problem, remedy)?;
    }
    if let Some(name) = &args.save {
        let paths = CasePaths::of(problem, &setter::new_case_id(name)?)
            .map_err(|error| error.remedy("use --out FILE, or -p PROBLEM"))?;
        if paths.input.exists() {
            let error = Error::at(&paths.input, "this case exists");
            return Err(error.remedy("choose another name for --save"));
        }
    }
    Ok(())
}
