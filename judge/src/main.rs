//! A competitive-programming judge. docs/architecture.md describes the layers below, each of which
//! uses only those after it: cli, report, author, engine, formats, compile, compare, input, exec,
//! sys, model.

#![deny(unsafe_code)]

mod author;
mod cli;
mod compare;
mod compile;
mod engine;
#[allow(unsafe_code)]
mod exec;
mod formats;
mod input;
mod model;
mod report;
#[allow(unsafe_code)]
mod sys;

use std::process::ExitCode;

fn main() -> ExitCode {
    sys::process::prepare();
    let argument = |index| std::env::args_os().nth(index).unwrap_or_default();
    match argument(1).to_str() {
        #[cfg(unix)]
        Some(exec::SUPERVISOR_MODE) => exec::supervise(&argument(2).to_string_lossy()),
        Some(compile::PRECOMPILE_MODE) => drop(compile::precompile()),
        _ => return cli::main().into(),
    }
    ExitCode::SUCCESS
}
