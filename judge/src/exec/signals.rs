//! Signals: those that interrupt the judge, and those that end programs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

pub const INTERRUPTED_EXIT: u8 = 130;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From here on a first interruption only sets a flag, and a second Ctrl-C exits at once.
pub fn catch_interruptions() {
    let _ =
        flag::register_conditional_shutdown(SIGINT, INTERRUPTED_EXIT.into(), INTERRUPTED.clone());
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // `nohup` asks for hangups to be ignored.
        if signal != SIGHUP || !is_ignored(signal) {
            let _ = flag::register(signal, INTERRUPTED.clone());
        }
    }
    // A write past a limit on file size then fails like one to a full disk.
    let _ = flag::register(libc::SIGXFSZ, Arc::default());
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Whether something outside a run usually sends this, as a cluster does to end a job.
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
