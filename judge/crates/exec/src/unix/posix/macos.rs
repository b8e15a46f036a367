//! The process table of macOS.

use std::ffi::{c_int, c_void};
use std::sync::LazyLock;
use std::time::Duration;

use judge_base::sys::machine;

use super::Process;

const MAX_PROCESSES: usize = 16_384;

/// A tick is a nanosecond on Intel, and about 42 on Apple's own processors.
static TICKS_PER_SECOND: LazyLock<f64> =
    LazyLock::new(|| machine::ticks_per_second().unwrap_or(1_000_000_000) as f64);

/// Collects process ids. `list` is given a buffer and its size in bytes, and returns the number of
/// ids that it wrote.
fn ids(list: impl FnOnce(*mut c_void, c_int) -> c_int) -> Vec<i32> {
    let mut ids = vec![0; MAX_PROCESSES];
    let count = list(ids.as_mut_ptr().cast(), size_of_val(&ids[..]) as c_int);
    ids.truncate(count.max(0) as usize);
    ids
}

pub fn all_ids() -> Vec<i32> {
    // SAFETY: the buffer has that many bytes.
    ids(|buffer, bytes| unsafe { libc::proc_listallpids(buffer, bytes) })
}

pub fn children(pid: i32) -> Vec<i32> {
    // SAFETY: the buffer has that many bytes.
    ids(|buffer, bytes| unsafe { libc::proc_listchildpids(pid, buffer, bytes) })
}

/// Returns `None` for a process that has ended.
pub fn describe(pid: i32) -> Option<Process> {
    // SAFETY: all zeros is a valid `proc_taskinfo`, and the call gets the structure that it fills.
    let task = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let bytes = size_of_val(&task) as c_int;
        let buffer = (&raw mut task).cast();
        if libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, buffer, bytes) != bytes {
            return None;
        }
        task
    };
    let ticks = task.pti_total_user + task.pti_total_system;
    Some(Process {
        pid,
        threads: task.pti_threadnum as u64,
        is_running: task.pti_numrunning > 0,
        own_cpu: Duration::from_secs_f64(ticks as f64 / *TICKS_PER_SECOND),
        reaped_cpu: Duration::ZERO,
        resident: task.pti_resident_size,
    })
}
