//! A competitive-programming judge. docs/architecture.md describes the layers below, each of which
//! uses only those after it: cli, report, author, engine, load, build, compare, input, exec, model.

#![deny(unsafe_code)]

mod author;
mod build;
mod cli;
mod compare;
mod engine;
#[allow(unsafe_code)]
mod exec;
mod input;
mod load;
mod model;
mod report;

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    let mut next = || {
        arguments
            .next()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    match next().as_str() {
        exec::SUPERVISOR_MODE => exec::supervise(&next()),
        build::PRECOMPILE_MODE => drop(build::precompile()),
        _ => return cli::main().into(),
    }
    ExitCode::SUCCESS
}
