//! The process table of macOS.

use std::ffi::{c_int, c_void};
use std::time::Duration;

use super::Process;

const MAX_PROCESSES: usize = 16_384;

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
    let mut scale = mach2::mach_time::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: all zeros is a valid `proc_taskinfo`, and each call gets the structure that it fills.
    let task = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let bytes = size_of_val(&task) as c_int;
        mach2::mach_time::mach_timebase_info(&mut scale);
        let buffer = (&raw mut task).cast();
        if libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, buffer, bytes) != bytes {
            return None;
        }
        task
    };
    // A tick is a nanosecond on Intel, and about 42 on Apple's own processors.
    let ticks = task.pti_total_user + task.pti_total_system;
    Some(Process {
        pid,
        threads: task.pti_threadnum as u64,
        is_running: task.pti_numrunning > 0,
        own_cpu: Duration::from_nanos(ticks * u64::from(scale.numer) / u64::from(scale.denom)),
        reaped_cpu: Duration::ZERO,
        resident: task.pti_resident_size,
    })
}
