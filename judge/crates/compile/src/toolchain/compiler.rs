//! Running a compiler: its limits and its environment.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::time::Duration;

use judge_base::model::units::MIB;
use judge_base::sys::env;
use judge_exec::{
    Cancelled, HAS_SANDBOX, HeadAndTail, Outcome, Profile, Request, RunLimits, Runner,
};

pub const COMPILER_BOUNDS: RunLimits = RunLimits {
    cpu: Duration::from_secs(90),
    wall: Duration::from_secs(120),
    memory: 4096 * MIB,
    output: 1024 * MIB,
    tasks: 1024,
};

/// Returns how the compiler ended, and its stdout followed by its stderr.
pub fn run(
    profile: Profile,
    request: &Request,
    cancelled: Cancelled,
) -> io::Result<(Outcome, String)> {
    let mut stdout = HeadAndTail::default();
    let run = Runner::new(profile).run(request, None, &mut stdout, cancelled)?;
    Ok((run.outcome, stdout.into_text() + &run.stderr))
}

/// Prefixes of the variables that change what a compiler makes.
const SETTINGS: [&str; 10] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
    "JAVA_HOME",
    "GOROOT",
    "NIX_",
];

/// Prefixes of the variables that only help a compiler to find its parts.
const LOCATIONS: [&str; 5] = ["PATH", "HOME", "RUSTUP_", "CARGO_HOME", "PYENV_"];

fn inherited(prefixes: &[&str]) -> BTreeMap<OsString, OsString> {
    let mut all = env::all();
    all.retain(|name, _| has_any_prefix(name, prefixes));
    all
}

pub(super) fn has_any_prefix(name: &OsStr, prefixes: &[&str]) -> bool {
    let name = name.to_string_lossy();
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

/// The variables that change what a compiler makes.
pub fn settings() -> BTreeMap<OsString, OsString> {
    inherited(&SETTINGS)
}

/// A sandboxed compiler inherits only the variables above. `temporary` is its scratch folder.
pub fn environment(profile: Profile, temporary: &OsStr) -> BTreeMap<OsString, OsString> {
    let mut all = match profile {
        Profile::Run | Profile::Build if HAS_SANDBOX => {
            inherited(&[&SETTINGS[..], &LOCATIONS].concat())
        }
        _ => env::all(),
    };
    all.extend(env::temporary_in(temporary));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slurm_recipe_has_room_for_a_build() {
        let recipe = include_str!("../../../../../recipes/slurm-array.sh");
        let size = recipe
            .lines()
            .find_map(|line| line.strip_prefix("#SBATCH --mem-per-cpu="));
        assert!(
            judge_base::model::units::parse_size(size.unwrap()).unwrap() > COMPILER_BOUNDS.memory
        );
    }
}
