//! Running a tool of a toolchain.

use std::io;
use std::time::Duration;

use crate::exec::{Bounds, Cancelled, Ends, Outcome, Profile, Request, Runner};
use crate::model::units::MIB;

pub const BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(90),
    wall: Duration::from_secs(120),
    memory: 4096 * MIB,
    output: 1024 * MIB,
    tasks: 1024,
};

/// How it ended, and all that it said.
pub fn run_compiler(
    profile: Profile,
    request: &Request,
    cancelled: Cancelled,
) -> io::Result<(Outcome, String)> {
    let mut stdout = Ends::default();
    let run = Runner::new(profile).run(request, None, &mut stdout, cancelled)?;
    Ok((run.outcome, stdout.into_text() + &run.stderr))
}
