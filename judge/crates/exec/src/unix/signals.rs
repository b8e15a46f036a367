//! Names and explains the signals that end programs.

use libc::{SIGHUP, SIGINT, SIGTERM};

/// Whether this signal usually comes from outside the run, as when a cluster ends a job.
pub fn is_external(signal: i32) -> bool {
    matches!(signal, libc::SIGKILL | SIGTERM | SIGINT | SIGHUP)
}

/// A signal's name, and its usual cause in a solution.
pub fn explain(signal: i32) -> String {
    let cause = match signal {
        libc::SIGSEGV => "an index out of range, a null pointer or endless recursion",
        libc::SIGABRT => "a failed assertion, an uncaught exception or a corrupted heap",
        libc::SIGFPE => "an integer division or remainder by zero",
        libc::SIGILL | libc::SIGTRAP => {
            "a function that does not return its value, or an instruction that this CPU lacks"
        }
        libc::SIGBUS => "a misaligned or invalid memory access",
        libc::SIGKILL => "the machine running out of memory",
        libc::SIGSYS => "a system call of another architecture, which the sandbox refuses",
        _ => return name(signal),
    };
    format!("{}: usually {cause}", name(signal))
}

pub fn name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), str::to_owned)
}

/// What an exit code means, if the system gives it a meaning. Unix gives none.
pub fn explain_code(_: i32) -> Option<&'static str> {
    None
}
