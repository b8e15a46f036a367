//! What starting a program takes on every Unix.

use std::io;
use std::time::Duration;

use rustix::process::{self, Resource, Rlimit};

use crate::request::{Bounds, Request};

const OPEN_FILES: u64 = 1024;

pub fn limit(resource: Resource, value: u64, may_raise: bool) -> (Resource, Rlimit) {
    let hard = process::getrlimit(resource).maximum;
    let current = Some(value.min(hard.unwrap_or(u64::MAX)));
    let maximum = if may_raise { hard } else { current };
    (resource, Rlimit { current, maximum })
}

pub fn limits(bounds: Bounds, largest_stack: u64) -> Vec<(Resource, Rlimit)> {
    vec![
        limit(Resource::Stack, bounds.memory.min(largest_stack), true),
        // One byte over, so that the excess can be seen.
        limit(Resource::Fsize, bounds.output + 1, false),
        limit(Resource::Nofile, OPEN_FILES, false),
    ]
}

/// Tries again while the program's file is busy: a thread of the judge may have forked while another was writing it.
pub fn patiently<T>(request: &Request, mut start: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let mut attempts = 0;
    loop {
        match start() {
            Err(cause) if cause.kind() == io::ErrorKind::ExecutableFileBusy && attempts < 100 => {
                attempts += 1;
                std::thread::sleep(Duration::from_millis(5));
            }
            started => return started.map_err(|cause| request.cannot_start(&cause)),
        }
    }
}
