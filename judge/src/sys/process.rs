//! This process, and copies of it.

use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{self, Resource};

/// Starts this very binary again, even if its file has been replaced since.
pub fn this_program() -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0("judge");
    command
}

/// The same, out of the reach of the terminal's Ctrl-C.
pub fn this_program_detached() -> Command {
    let mut command = this_program();
    command.process_group(0);
    command
}

/// The most stack that a program can be given, if there is a bound.
pub fn stack_ceiling() -> Option<u64> {
    process::getrlimit(Resource::Stack).maximum
}

/// Each build in use holds a lock, and each hidden folder's neighbour a descriptor.
pub fn allow_many_open_files() {
    let mut limit = process::getrlimit(Resource::Nofile);
    limit.current = limit.maximum;
    let _ = process::setrlimit(Resource::Nofile, limit);
}

pub fn user_id() -> u32 {
    process::geteuid().as_raw()
}

/// Lets this process and its children run only when little else wants to.
pub fn lower_priority() {
    let _ = process::setpriority_process(None, 19);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Under `sched_autogroup` a session of its own would get half the CPU, whatever its priority.
    #[test]
    fn a_detached_copy_leaves_the_process_group_and_stays_in_the_session() {
        let mut copy = this_program_detached()
            .arg("--list")
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        // A leader outside the PID namespace has the id 0, which rustix does not allow for.
        let group_and_session = |id: u32| {
            let status = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
            let fields: Vec<_> = status
                .rsplit_once(')')
                .unwrap()
                .1
                .split_whitespace()
                .collect();
            (fields[2].to_owned(), fields[3].to_owned())
        };
        let (own, copys) = (
            group_and_session(std::process::id()),
            group_and_session(copy.id()),
        );
        assert_ne!(own.0, copys.0);
        assert_eq!(own.1, copys.1);
        copy.wait().unwrap();
    }
}
