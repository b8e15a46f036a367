//! Whether a build that failed is the program's fault, and how to say so.

use std::path::Path;

use super::compiler::BOUNDS;
use super::report;
use judge_base::model::paths::without_folder;
use judge_base::model::units::{show_size, show_time};
use judge_base::model::{Error, Result};
use judge_base::sys::folders;
use judge_exec::{Exit, Outcome, Stop, signals};

/// What GCC says when one of its passes gets SIGKILL.
const PASS_KILLED: &str = "fatal error: Killed signal terminated program";

const DISK_FULL: [&str; 3] = [
    "no space left on device",
    "disk quota exceeded",
    "bus error",
];

/// The message for a CE; or an error, if it is the machine that failed.
pub fn explain(
    outcome: &Outcome,
    message: &str,
    folder: &Path,
    cache: &Path,
    is_confined: bool,
) -> Result<String> {
    // A compiler that ran out of space may have freed some again by removing its half output.
    let says_full = DISK_FULL
        .iter()
        .any(|sign| message.to_lowercase().contains(sign));
    if folders::is_nearly_full(folder, if says_full { BOUNDS.output } else { 0 }) {
        return Err(
            Error::at(cache, "the disk is full").remedy("free some space, or set JUDGE_CACHE_DIR")
        );
    }
    if message.contains("--offline") && !message.contains("could not compile") {
        let cause = message
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        return Err(Error::new(format!("cargo lacks a dependency: {cause}"))
            .remedy("run `cargo fetch` in the project, since a build has no network"));
    }
    let reason = match (outcome.stopped, outcome.exit) {
        (Some(Stop::Starved), _) => return Err(Error::new(format!("the compiler {}", outcome.starvation()))),
        (Some(Stop::Cpu), _) => format!("the compiler took more than {} of CPU time", show_time(BOUNDS.cpu)),
        (Some(Stop::Deadline { .. }), _) => format!("the compiler hung, and was stopped after {}", show_time(outcome.wall)),
        (Some(Stop::Memory), _) => format!("the compiler needed more than {}", show_size(BOUNDS.memory)),
        (Some(Stop::Output), _) => format!("the compiler wrote more than {}", show_size(BOUNDS.output)),
        (Some(Stop::Tasks), _) => format!("the compiler started more than {} processes", BOUNDS.tasks),
        (Some(Stop::Request), _) => return Err(Error::new("the build was cancelled")),
        _ if message.contains(PASS_KILLED) => return Err(Error::new("the compiler was killed; the machine may have run out of memory")),
        (_, Exit::Signal(signal)) if signals::is_external(signal) => return Err(Error::new(format!("the compiler was ended by {}", signals::name(signal)))),
        (_, Exit::Signal(signal)) => format!("the compiler crashed with {}", signals::name(signal)),
        (_, Exit::Code(code)) if message.trim().is_empty() => format!("the compiler exited with code {code}"),
        _ if misses_testlib(message) => "put testlib.h beside the source, or in a folder that `include` in judge.toml names".to_owned(),
        _ if is_confined && message.contains("Permission denied") => {
            "the sandbox may have denied this: `include` in judge.toml adds a library, and --no-sandbox turns it off".to_owned()
        }
        _ => String::new(),
    };
    let message = without_folder(message, folder);
    Ok(format!("{}\n{reason}", message.trim_end())
        .trim()
        .to_owned())
}

fn misses_testlib(message: &str) -> bool {
    report::missed_names(message).contains(&"testlib.h")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_programs_own_cost_is_a_compile_error() {
        let folder = tempfile::tempdir().unwrap();
        let stopped_by = |stop| {
            let outcome = Outcome {
                stopped: Some(stop),
                ..Outcome::default()
            };
            explain(&outcome, "", folder.path(), folder.path(), true)
        };
        assert!(
            stopped_by(Stop::Starved)
                .unwrap_err()
                .to_string()
                .contains("too busy")
        );
        assert!(stopped_by(Stop::Cpu).unwrap().contains("of CPU time"));
    }
}
