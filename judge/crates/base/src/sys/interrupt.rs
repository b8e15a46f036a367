//! Handles Ctrl-C and the other requests to end early, so that the judge can clean up first.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use super::os;

pub const INTERRUPTED_EXIT: u8 = 130;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// After this call, a first interruption only sets the flag that [`interrupted`] reads, and a
/// second Ctrl-C exits at once.
pub fn catch_interruptions() {
    os::interrupt::catch(&INTERRUPTED, INTERRUPTED_EXIT);
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
