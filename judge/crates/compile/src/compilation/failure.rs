//! Whether a failed build is the program's fault or the machine's, and how to say so.

use std::path::Path;

use judge_base::model::paths::without_folder;
use judge_base::model::units::{show_size, show_time};
use judge_base::model::{Error, Result};
use judge_base::sys::folders;
use judge_exec::{Exit, Outcome, Profile, Stop, sandbox_features, signals};
use judge_source::contains_any;

use super::messages::missed_files;
use crate::error::{Rejection, RejectionCause};
use crate::toolchain::COMPILER_BOUNDS;

/// What GCC says when one of its passes gets SIGKILL.
const PASS_KILLED: &str = "fatal error: Killed signal terminated program";

const DISK_FULL: [&str; 3] = [
    "no space left on device",
    "disk quota exceeded",
    "bus error",
];

/// What a system's stub says in place of the compiler: on a Mac without a JDK or without Xcode's
/// tools, and where rustup has no toolchain.
const STUB_MESSAGES: [&str; 6] = [
    "Unable to locate a Java Runtime",
    "No Java runtime present",
    "invalid active developer path",
    "No developer tools were found",
    "no developer tools were found",
    "rustup could not choose a version",
];

/// The line by which a stub says that the real tool is not installed.
pub fn stub_message(output: &str) -> Option<&str> {
    output
        .lines()
        .find(|line| contains_any(line, &STUB_MESSAGES))
}

/// Whether cargo has stopped for want of the network.
pub fn lacks_crates(message: &str) -> bool {
    message.contains("--offline") && !message.contains("could not compile")
}

/// Explains a compile error in `folder`, or returns an error if it is the machine that has failed.
pub fn explain(
    outcome: &Outcome,
    message: &str,
    folder: &Path,
    cache: &Path,
    profile: Profile,
) -> Result<Rejection> {
    // A compiler that ran out of space may have freed some again, by removing its unfinished
    // output.
    let says_full = contains_any(&message.to_lowercase(), &DISK_FULL);
    if folders::is_nearly_full(folder, if says_full { COMPILER_BOUNDS.output } else { 0 }) {
        let error = Error::at(cache, "the disk is full");
        return Err(error.remedy("free some space, or set JUDGE_CACHE_DIR"));
    }
    if lacks_crates(message) {
        let first_line = message.lines().next().unwrap_or_default();
        let cause = first_line.trim_start_matches("error: ");
        return Err(Error::new(format!("cargo lacks a dependency: {cause}"))
            .remedy("run `cargo fetch` in the project, since a build has no network"));
    }
    // The first version of Landlock refuses every move between folders, with this error.
    let is_old_kernel = || sandbox_features().iter().any(|feature| !feature.available);
    let says_cross_device = message.to_lowercase().contains("cross-device link");
    if says_cross_device && profile != Profile::Open && is_old_kernel() {
        let cause = "before Linux 5.19, the sandbox cannot guard a compiler that moves its files";
        return Err(Error::new(cause).remedy("use a newer kernel, or --no-sandbox"));
    }
    let (cause, note) = if let Some(what) = abnormal_end(outcome, message)? {
        let note = format!("the compiler {what}");
        (RejectionCause::CompilerFailed, note)
    } else if let Exit::Code(code) = outcome.exit
        && message.trim().is_empty()
    {
        let note = format!("the compiler exited with code {code}");
        (RejectionCause::SilentExit, note)
    } else {
        (RejectionCause::Program, advice(message, profile).to_owned())
    };
    let message = format!("{}\n{note}", without_folder(message, folder).trim_end());
    let message = message.trim().to_owned();
    Ok(Rejection { message, cause })
}

/// What became of a compiler that exceeded a limit or crashed. Those count against the program, but
/// being starved, cancelled or killed from outside is an error.
fn abnormal_end(outcome: &Outcome, message: &str) -> Result<Option<String>> {
    let limits = COMPILER_BOUNDS;
    if outcome.stopped.is_none() && message.contains(PASS_KILLED) {
        let cause = "the compiler was killed; the machine may have run out of memory";
        return Err(Error::new(cause));
    }
    Ok(Some(match (outcome.stopped, outcome.exit) {
        (Some(Stop::Starved), _) => {
            return Err(Error::new(format!("the compiler {}", outcome.starvation())));
        }
        (Some(Stop::Request), _) => return Err(Error::new("the build was cancelled")),
        (Some(Stop::Cpu), _) => format!("took more than {} of CPU time", show_time(limits.cpu)),
        (Some(Stop::Deadline { .. }), _) => {
            format!("hung, and was stopped after {}", show_time(outcome.wall))
        }
        (Some(Stop::Memory), _) => format!("needed more than {}", show_size(limits.memory)),
        (Some(Stop::Output), _) => format!("wrote more than {}", show_size(limits.output)),
        (Some(Stop::Tasks), _) => format!("started more than {} processes", limits.tasks),
        (_, Exit::Signal(signal)) if signals::is_external(signal) => {
            let name = signals::name(signal);
            return Err(Error::new(format!("the compiler was ended by {name}")));
        }
        (_, Exit::Signal(signal)) => format!("crashed with {}", signals::name(signal)),
        _ => return Ok(None),
    }))
}

/// What the user can do about an ordinary compile error, if anything.
fn advice(message: &str, profile: Profile) -> &'static str {
    if missed_files(message).contains(&"testlib.h") {
        "put testlib.h beside the source, or in a folder that `include` in judge.toml names"
    } else if profile != Profile::Open && message.contains("Permission denied") {
        "the sandbox may have denied this: `include` in judge.toml adds a library, and \
         --no-sandbox turns it off"
    } else {
        ""
    }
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
            explain(&outcome, "", folder.path(), folder.path(), Profile::Build)
                .map(|rejection| rejection.message)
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
