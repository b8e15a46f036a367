//! A competitive-programming judge. Start with `cli`; docs/maintainer/architecture.md describes
//! the whole.

mod cli;
mod compare;
mod publish;
mod report;
mod search;
mod setter;

use std::process::ExitCode;

fn main() -> ExitCode {
    judge_base::sys::process::prepare();
    let argument = |index| std::env::args_os().nth(index).unwrap_or_default();
    match argument(1).to_str() {
        #[cfg(unix)]
        Some(judge_exec::SUPERVISOR_MODE) => judge_exec::supervise(&argument(2).to_string_lossy()),
        Some(judge_compile::PRECOMPILE_MODE) => drop(judge_compile::precompile()),
        _ => return cli::main().into(),
    }
    ExitCode::SUCCESS
}
