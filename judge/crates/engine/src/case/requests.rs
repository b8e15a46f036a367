//! The requests that start a solution and its interactor on a case.

use std::ffi::OsString;

use super::execution::INTERACTION_RESULT;
use super::jury::{BuiltSolution, BuiltTool, CaseContext};
use super::tester;
use crate::keys::extra_files;
use crate::scratch::{InputFile, ScratchFolder, scratch_failure};
use crate::worker::Worker;
use judge_base::model::{Protocol, Result};
use judge_base::sys::files;
use judge_exec::Request;

/// An interactor may use this many times the solution's time limit, on top of a tool's.
const INTERACTOR_SHARE: u32 = 5;

/// Prepares the solution's folder, and gives the request to run it there.
pub fn solution_request(
    context: CaseContext,
    folder: &mut ScratchFolder,
    solution: &BuiltSolution,
    input: &InputFile,
) -> Result<Request> {
    let (session, program) = (context.jury.session, solution.program);
    let (input_file, output_file) = context.jury.problem.task().files();
    folder.reset()?;
    let args = context.case.rules.args.iter().map(OsString::from).collect();
    let mut request = session.request(program, args, solution.limits, &folder.path);
    // AtCoder counts the greater of the CPU time and the time by the clock.
    if context.jury.problem.description().official_tools.is_some() {
        request.limits.wall = solution.limits.cpu;
    }
    request.debug.transcribes = solution.is_transcribed || solution.output_dir.is_some();
    request.debug.aborts_at_limit = program.debug;

    let mut copies = Vec::new();
    for (name, source) in extra_files(&context.case.rules)? {
        copies.push((name.path_in(&folder.path), source));
    }
    if let Some(name) = input_file {
        copies.push((folder.path.join(name), input.path.clone()));
    }
    for (copy, source) in copies {
        request.preloaded +=
            files::create(&copy, files::open(&source)?).map_err(scratch_failure)?;
    }
    request.preloaded += folder.add_working_files(program, output_file.as_slice())?;
    Ok(request)
}

pub fn interactor_request(
    context: CaseContext,
    worker: &Worker,
    interactor: &BuiltTool,
    solution: &BuiltSolution,
    [input, answer]: [&InputFile; 2],
) -> Result<Request> {
    let protocol = interactor.declared.protocol;
    let result = worker.tool_folder.path.join(INTERACTION_RESULT);
    let args = match protocol {
        Protocol::Icpc => context.icpc_args(worker, input, answer),
        Protocol::Atcoder => Vec::new(),
        _ => Vec::from([&input.path, &result, &answer.path].map(OsString::from)),
    };
    let mut request = context.tool_request(worker, interactor, args, &[input, answer])?;
    if protocol == Protocol::Atcoder {
        tester::connect(
            &mut request,
            interactor.declared,
            &worker.tool_folder,
            input,
        )?;
    }
    // A solution that never stops asking must run out of time before the interactor does.
    request.limits.cpu += solution.limits.cpu * INTERACTOR_SHARE;
    Ok(request)
}
