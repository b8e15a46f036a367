//! The parts of starting a program that both hosts share: resource limits, and retrying.

use std::io;
use std::time::Duration;

use rustix::process::{self, Resource, Rlimit};

use crate::request::{Request, RunLimits};

const OPEN_FILES: u64 = 1024;

/// Sets the soft limit only, so that the program may raise it.
fn soft_limit(resource: Resource, value: u64) -> (Resource, Rlimit) {
    let maximum = process::getrlimit(resource).maximum;
    let current = Some(value.min(maximum.unwrap_or(u64::MAX)));
    (resource, Rlimit { current, maximum })
}

/// Sets a limit that the program cannot raise. It is never above this process's own hard limit.
pub fn hard_limit(resource: Resource, value: u64) -> (Resource, Rlimit) {
    let (resource, mut limit) = soft_limit(resource, value);
    limit.maximum = limit.current;
    (resource, limit)
}

/// The limits that the kernel enforces. The monitor enforces time and memory by sampling.
pub fn resource_limits(limits: RunLimits, largest_stack: u64) -> Vec<(Resource, Rlimit)> {
    vec![
        soft_limit(Resource::Stack, limits.memory.min(largest_stack)),
        // A file may grow one byte past the limit, so that the excess can be seen.
        hard_limit(Resource::Fsize, limits.output + 1),
        hard_limit(Resource::Nofile, OPEN_FILES),
    ]
}

/// Calls `start` again while the program's file is busy. That happens if one thread of the judge
/// forked while another had the file open for writing.
pub fn retry_while_busy<T>(
    request: &Request,
    mut start: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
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
