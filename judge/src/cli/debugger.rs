//! `judge exec --debugger`: the command that starts a debugger on a solution and an input.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use super::source::LoadedSource;
use judge_base::cache::Key;
use judge_base::model::text::shell_word;
use judge_base::model::{Context, Error, Result};
use judge_base::read::{Cleaned, Cleaning};
use judge_base::sys::{files, programs};
use judge_compile::Built;
use judge_layouts::lacks_interactor;

pub fn command(source: &LoadedSource, built: &Built, input: &Path) -> Result<Command> {
    let (problem, path) = (&source.problem, &source.program.path);
    if problem.task().interactor().is_some() || lacks_interactor(problem.description()) {
        let error = Error::at(path, "is interactive, so its stdin is not the case's input");
        let remedy = "debug what `judge build --debug` makes, and type the interactor's lines";
        return Err(error.remedy(remedy));
    }
    if let (Some(name), _) = problem.task().files() {
        let message = format!("reads the file {name}, and a debugger gives it stdin");
        let remedy = format!("copy the input to {name}, and use `judge build --debug`");
        return Err(Error::at(path, message).remedy(remedy));
    }
    // The program must see the bytes that it sees when it is judged.
    let cleaning = Cleaning::of_stored(problem.is_raw());
    let key = Key::of("debugger input")
        .with_value(problem.is_raw())
        .with_file(input)?;
    let copy = source.session.cache().get_or_fill(key, |folder| {
        let cleaned = Cleaned::new(files::open(input)?, cleaning).at(input)?;
        files::create(&folder.join("input"), cleaned).at(folder)?;
        Ok(())
    })?;
    let input = copy.path.join("input");
    let (mut words, variables) = built.standalone_command(problem.memory_limit());
    if built.is_python_script() && !built.has_driver {
        words.pop();
        words.extend(["-c", include_str!("debugger.py")].map(OsString::from));
        words.extend([path.into(), input.into()]);
    } else if built.starts_quickly() {
        let debugger = native_debugger(&input).map_err(|cause| Error::at(path, cause))?;
        words.splice(..0, debugger);
    } else {
        let message = "only a compiled program or a Python script can be debugged";
        let remedy = "`judge build` prints the command that starts it";
        return Err(Error::at(path, message).remedy(remedy));
    }
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).envs(variables);
    // The leak detector cannot work under a debugger, and would end every run with an error.
    command.env("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1");
    // The program's symbols name its sources relative to their folder.
    command.current_dir(path.parent().unwrap_or(path));
    Ok(command)
}

/// The words before the program's own, which make a debugger stop at the start of `main`.
fn native_debugger(input: &Path) -> Result<Vec<OsString>, &'static str> {
    let input = shell_word(&input.to_string_lossy());
    let start = format!("start < {input}");
    let launch = format!("process launch -i {input}");
    let gdb = vec!["-q", "-ex", "set confirm off", "-ex", &start, "--args"];
    let lldb = vec!["-o", "breakpoint set -n main", "-o", &launch, "--"];
    for (name, flags) in [("gdb", gdb), ("lldb", lldb)] {
        if let Some(program) = programs::named(name).next() {
            let flags = flags.into_iter().map(OsString::from);
            return Ok([program.into()].into_iter().chain(flags).collect());
        }
    }
    Err("neither gdb nor lldb is installed")
}
