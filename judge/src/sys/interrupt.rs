//! Ctrl-C, and the other requests to end early.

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
