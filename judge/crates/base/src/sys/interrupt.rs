//! Handles Ctrl-C and the other requests to end early, so that the judge can clean up first.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{process, thread};

use super::os;

pub const INTERRUPTED_EXIT: u8 = 130;

/// How long the judge has to end by itself.
const GRACE: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(200);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static IS_SAVING_RESULTS: AtomicBool = AtomicBool::new(false);

/// After this call, a first interruption sets the flag that [`interrupted`] reads, and a second
/// Ctrl-C exits at once. So does the end of a grace period, since not every step reads the flag.
pub fn catch_interruptions() {
    os::interrupt::catch(&INTERRUPTED, INTERRUPTED_EXIT);
    let _ = thread::Builder::new().spawn(|| {
        while !interrupted() {
            thread::sleep(POLL_INTERVAL);
        }
        thread::sleep(GRACE);
        while IS_SAVING_RESULTS.load(Ordering::Relaxed) {
            thread::sleep(GRACE);
        }
        process::exit(INTERRUPTED_EXIT.into());
    });
}

/// Lets `save` run past the grace period. The results of a long run are worth the wait.
pub fn saving_results<T>(save: impl FnOnce() -> T) -> T {
    IS_SAVING_RESULTS.store(true, Ordering::Relaxed);
    let saved = save();
    IS_SAVING_RESULTS.store(false, Ordering::Relaxed);
    saved
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
