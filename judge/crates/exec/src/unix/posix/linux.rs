//! Stands in for `macos.rs`, so that the POSIX host can be tested on Linux. It reports no more than
//! macOS would.

use std::fs;
use std::os::fd::OwnedFd;
use std::time::Duration;

use judge_base::sys::machine::kib_field;
use rustix::param::{clock_ticks_per_second, page_size};

use super::Process;

fn ids_in(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

fn thread_files(pid: i32, name: &str) -> impl Iterator<Item = String> {
    let threads = ids_in(&format!("/proc/{pid}/task")).into_iter();
    threads.filter_map(move |thread| {
        fs::read_to_string(format!("/proc/{pid}/task/{thread}/{name}")).ok()
    })
}

pub fn all_ids() -> Vec<i32> {
    ids_in("/proc")
}

pub fn children(pid: i32) -> Vec<i32> {
    let lists: String = thread_files(pid, "children").collect();
    lists
        .split_whitespace()
        .filter_map(|pid| pid.parse().ok())
        .collect()
}

/// Returns `None` for a process that has ended.
pub fn describe(pid: i32) -> Option<Process> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // Index 0 is the state, which is field 3 in proc(5).
    let fields = Vec::from_iter(stat.rsplit_once(") ")?.1.split(' '));
    let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
    let threads = number(17)?;
    let is_zombie = threads <= 1 && fields[0] == "Z";
    if is_zombie {
        return None;
    }
    Some(Process {
        pid,
        threads,
        is_running: thread_files(pid, "stat").any(|stat| stat.contains(") R ")),
        own_cpu: Duration::from_millis(
            (number(11)? + number(12)?) * 1000 / clock_ticks_per_second(),
        ),
        reaped_cpu: Duration::ZERO,
        resident: number(21)? * page_size() as u64,
    })
}

pub fn proportional_memory(pid: i32) -> Option<u64> {
    let rollup = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    kib_field(&rollup, "Pss:")
}

pub fn has_blocked_reader(pipe: &OwnedFd, tree: &[Process]) -> bool {
    let inode = rustix::fs::fstat(pipe).ok().map(|pipe| pipe.st_ino);
    let inode_being_read = |pid: i32, call: &str| {
        let arguments = call.strip_prefix(&format!("{} 0x", libc::SYS_read))?;
        let descriptor = i32::from_str_radix(arguments.split(' ').next()?, 16).ok()?;
        let file = rustix::fs::stat(format!("/proc/{pid}/fd/{descriptor}")).ok()?;
        Some(file.st_ino)
    };
    tree.iter().any(|&Process { pid, .. }| {
        thread_files(pid, "syscall").any(|call| inode_being_read(pid, &call) == inode)
    })
}
