//! The signals that ask the judge to end.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

/// Makes the signals set `interrupted`. A SIGINT that finds it set exits with the code `exit`.
pub fn catch(interrupted: &Arc<AtomicBool>, exit: u8) {
    let _ = flag::register_conditional_shutdown(SIGINT, exit.into(), interrupted.clone());
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // `nohup` asks for hangups to be ignored.
        if signal != SIGHUP || !is_ignored(signal) {
            let _ = flag::register(signal, interrupted.clone());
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
