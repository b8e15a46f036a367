//! Runs tools: a problem's own programs, such as its checker, validators and generators.

use std::ffi::OsString;
use std::time::Duration;

use super::output::Output;
use super::scratch::InputFile;
use super::session::Session;
use super::worker::Worker;
use judge_base::model::units::{show_size, show_time};
use judge_base::model::{Problem, Result};
use judge_base::sys::{SYSTEM, System};
use judge_compile::Built;
use judge_exec::{Exit, Outcome, Request, Run, Stop, signals};

/// The files by which a tool replies. A file of the tool's own with such a name is kept out of its
/// working folder, where it would be taken for a reply.
const FEEDBACK_FILES: [&str; 7] = [
    "judgemessage.txt",
    "teammessage.txt",
    "score.txt",
    "score_multiplier.txt",
    "highlight.txt",
    "nextpass.in",
    "result.txt",
];

/// The request to run a tool in the worker's tool folder, where it may read `files`.
pub fn tool_request(
    session: &Session,
    problem: &Problem,
    worker: &Worker,
    tool: &Built,
    args: Vec<OsString>,
    files: &[&InputFile],
) -> Result<Request> {
    let mut limits = problem.tool_limits();
    limits.cpu = limits.cpu.mul_f64(session.options.time_factor.max(1.0));
    let folder = match &tool.working_folder_name {
        Some(name) => &worker.tool_folder.subfolder(name)?,
        None => &worker.tool_folder,
    };
    let mut request = session.request(tool, args, limits, &folder.path);
    request.limits.wall = limits.cpu + Duration::from_secs(1);
    request.preloaded = folder.add_working_files(tool, &FEEDBACK_FILES)?;
    request.files = files.iter().map(|file| file.path.clone().into()).collect();
    Ok(request)
}

/// What a tool is given besides its files.
#[derive(Clone, Copy)]
pub struct ToolCall<'a> {
    pub args: &'a [String],
    pub env: &'a [(String, String)],
}

/// Runs a validator, generator or grader, and returns its run and its stdout. The caller must have
/// prepared the worker's tool folder.
pub fn run_tool(
    session: &Session,
    problem: &Problem,
    worker: &mut Worker,
    tool: &Built,
    ToolCall { args, env }: ToolCall,
    stdin: Option<&InputFile>,
) -> Result<(Run, Output)> {
    let _shared = session.share_machine();
    // Packages name `/dev/stdin` as an argument, and only on Linux does that open the file anew.
    let to_argument = |word: &String| match stdin {
        Some(input) if word == "/dev/stdin" && SYSTEM != System::Linux => (&input.path).into(),
        _ => OsString::from(word),
    };
    let args = args.iter().map(to_argument).collect();
    let mut request = tool_request(session, problem, worker, tool, args, stdin.as_slice())?;
    let variables = env.iter().map(|(name, value)| (name.into(), value.into()));
    request.env.extend(variables);
    worker.run(&request, stdin, None, &|| session.is_cancelled())
}

/// How a tool ended, in words that follow its name.
pub fn tool_failure(outcome: &Outcome) -> String {
    let [cpu, wall] = [outcome.cpu, outcome.wall].map(show_time);
    let memory = show_size(outcome.peak_memory);
    match (outcome.stopped, outcome.exit) {
        (Some(Stop::Cpu), _) => format!("was stopped after {cpu} of CPU time"),
        (Some(Stop::Deadline { .. }), _) => format!("hung, and was stopped after {wall}"),
        (Some(Stop::Starved), _) => outcome.starvation(),
        (Some(Stop::Memory), _) => format!("was stopped at {memory} of memory"),
        (Some(Stop::Output), _) => "wrote too much".to_owned(),
        (Some(Stop::Tasks), _) => "started too many processes and threads".to_owned(),
        (_, Exit::Signal(signal)) => format!("was killed by {}", signals::name(signal)),
        (_, Exit::Code(code)) => format!("exited with code {code}"),
    }
}
