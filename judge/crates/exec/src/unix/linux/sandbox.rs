//! Confines the supervisor, and reports which parts of the sandbox this kernel supports.

use std::io;

use rustix::thread::{self, CapabilitySet};

use super::landlock::{self, FileRules};
use super::seccomp;
use crate::request::{Profile, SandboxFeature};

/// Confines this process and all that it starts. Returns the file rules to add for each run, if
/// Landlock is to be used.
pub fn confine(profile: Profile) -> io::Result<Option<FileRules>> {
    if profile == Profile::Open {
        return Ok(None);
    }
    thread::set_no_new_privs(true)?;
    // Root keeps only its right to other users' files, which Landlock then narrows.
    let mut sets = thread::capabilities(None)?;
    if !sets.permitted.is_empty() {
        sets.permitted &= CapabilitySet::DAC_OVERRIDE;
        sets.effective &= CapabilitySet::DAC_OVERRIDE;
        sets.inheritable = CapabilitySet::empty();
        thread::set_capabilities(None, sets)?;
    }
    if seccomp::is_available() {
        seccomp::install(profile)?;
    }
    Ok((landlock::version() > 0).then(FileRules::default))
}

/// Whether the sandbox limits which files a program can read.
pub fn confines_reading() -> bool {
    landlock::version() > 0
}

pub fn sandbox_features() -> Vec<SandboxFeature> {
    let (landlock, seccomp) = (landlock::version(), seccomp::is_available());
    let feature = |guards, needs, available| SandboxFeature {
        guards,
        needs,
        available,
    };
    let (files, signals) = ("reading and writing files", "signalling other processes");
    vec![
        feature(files, "Landlock, Linux 5.13", landlock >= 1),
        feature("truncating files", "Landlock 3, Linux 6.2", landlock >= 3),
        feature(signals, "Landlock 6, Linux 6.12", landlock >= 6),
        feature("the network and file modes", "seccomp filters", seccomp),
    ]
}
