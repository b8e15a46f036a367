//! The console's requests for the judge to end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

static CAUGHT: OnceLock<(Arc<AtomicBool>, u8)> = OnceLock::new();

/// Makes the console's events set `interrupted`. An event that finds it set exits with `exit`.
pub fn catch(interrupted: &Arc<AtomicBool>, exit: u8) {
    CAUGHT.get_or_init(|| (interrupted.clone(), exit));
    // SAFETY: the handler is a plain function, which Windows calls on a thread of its own.
    unsafe { SetConsoleCtrlHandler(Some(on_event), 1) };
}

extern "system" fn on_event(event: u32) -> i32 {
    if let Some((interrupted, exit)) = CAUGHT.get()
        && interrupted.swap(true, Ordering::Relaxed)
    {
        std::process::exit((*exit).into());
    }
    if ![CTRL_C_EVENT, CTRL_BREAK_EVENT].contains(&event) {
        // The window is closing, and Windows ends the process as soon as this handler returns. The
        // pause gives the judge time to clean up.
        std::thread::sleep(Duration::from_secs(4));
    }
    1
}
