//! Reads a process tree from /proc. Processes vanish at any moment, so a failed read is no error.

use std::fs;
use std::io::Read;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::param::{clock_ticks_per_second, page_size};

use judge_base::sys::machine::kib_field;

/// A walk visits at most this many processes, so that it ends even while the tree grows.
const MAX_WALK: usize = 4096;

/// The system calls in which a program waits for input, each with the position of the argument
/// that says how much it waits for. If that is zero, the program only sleeps.
const INPUT_CALLS: &[(libc::c_long, usize)] = &[
    (libc::SYS_read, 2),
    (libc::SYS_readv, 2),
    (libc::SYS_splice, 4),
    (libc::SYS_ppoll, 1),
    (libc::SYS_pselect6, 0),
    (libc::SYS_epoll_pwait, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_poll, 1),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_select, 0),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_epoll_wait, 2),
];

/// One process at the moment when it was read.
#[derive(Clone, Copy)]
pub struct Process {
    pub pid: i32,
    parent: i32,
    pub threads: u64,
    /// Whether the first thread is on a core, or waiting for one.
    is_running: bool,
    pub own_cpu: Duration,
    /// The CPU time of the children that this process has waited for.
    pub reaped_cpu: Duration,
    /// Resident memory, in bytes.
    pub resident: u64,
}

fn read(path: impl AsRef<Path>) -> Option<String> {
    // Unlike `fs::read`, this does not first ask for a size that /proc does not know.
    let mut bytes = Vec::with_capacity(1024);
    let file = fs::File::open(path).ok()?;
    file.take(1 << 20).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn numbered_entries(folder: String) -> impl Iterator<Item = i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The fields of a `stat` file from the state on, so index 0 is field 3 in proc(5). They follow the
/// program's name, which may itself hold spaces and brackets.
fn stat_fields(stat: &str) -> Vec<&str> {
    let rest = stat.rsplit_once(')').map_or("", |(_, rest)| rest);
    rest.split_ascii_whitespace().collect()
}

/// Tests the state in a `stat` file, in which `R` means runnable and `S` asleep.
fn has_state(stat: &str, state: &str) -> bool {
    stat_fields(stat).first() == Some(&state)
}

/// The time spent waiting for a free core, from a `schedstat` file.
fn parse_core_wait(schedstat: &str) -> Option<Duration> {
    let nanos = schedstat.split(' ').nth(1)?.parse().ok()?;
    Some(Duration::from_nanos(nanos))
}

/// Takes a `syscall` file, which has the call's number and then its arguments.
fn waits_for_input(call: &str) -> bool {
    let mut words = call.split(' ');
    let number = words.next().and_then(|number| number.parse().ok());
    let known = INPUT_CALLS.iter().find(|(known, _)| Some(*known) == number);
    known.is_some_and(|(_, amount)| words.nth(*amount) != Some("0x0"))
}

impl Process {
    fn read(pid: i32) -> Option<Self> {
        let stat = read(format!("/proc/{pid}/stat"))?;
        let fields = stat_fields(&stat);
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        let time = |ticks: u64| Duration::from_millis(ticks * 1000 / clock_ticks_per_second());
        // proc(5) calls these ppid, num_threads, utime and stime, cutime and cstime, and rss.
        let mut process = Self {
            pid,
            parent: number(1)? as i32,
            threads: number(17)?,
            is_running: fields.first() == Some(&"R"),
            own_cpu: time(number(11)? + number(12)?),
            reaped_cpu: time(number(13)? + number(14)?),
            resident: number(21)? * page_size() as u64,
        };
        // Once its first thread has ended, only the others still show its memory.
        if process.resident == 0 && process.threads > 1 {
            let files = process.task_files("statm");
            let pages = files.filter_map(|statm| statm.split(' ').nth(1)?.parse::<u64>().ok());
            process.resident = pages.max().unwrap_or(0) * page_size() as u64;
        }
        Some(process)
    }

    /// The ids of the process's threads.
    pub fn tasks(&self) -> Vec<i32> {
        match self.threads {
            1 => vec![self.pid],
            _ => numbered_entries(format!("/proc/{}/task", self.pid)).collect(),
        }
    }

    /// The content of the file with this name, for each thread.
    fn task_files(&self, name: &str) -> impl Iterator<Item = String> {
        let (pid, each) = (self.pid, self.tasks().into_iter());
        each.filter_map(move |task| read(format!("/proc/{pid}/task/{task}/{name}")))
    }

    /// Resident memory, with each shared page divided among those that share it.
    pub fn proportional_memory(&self) -> u64 {
        let rollup = read(format!("/proc/{}/smaps_rollup", self.pid));
        kib_field(&rollup.unwrap_or_default(), "Pss:").unwrap_or(self.resident)
    }

    /// Whether any of its threads is on a core, or waiting for one.
    pub fn is_runnable(&self) -> bool {
        self.is_running
            || (self.threads > 1 && self.task_files("stat").any(|stat| has_state(&stat, "R")))
    }

    /// Whether no thread is runnable (`R`) or waiting for the disk (`D`).
    pub fn is_asleep(&self) -> bool {
        let mut stats = self.task_files("stat");
        stats.all(|stat| !matches!(stat_fields(&stat).first(), Some(&"R" | &"D")))
    }

    /// Whether any thread may be waiting for input, rather than pausing or writing.
    fn may_be_reading(&self) -> bool {
        let mut calls = self.task_files("syscall").peekable();
        if calls.peek().is_some() {
            return calls.any(|call| waits_for_input(&call));
        }
        // Either the process has just ended, or this system hides its current system call.
        self.task_files("stat").any(|stat| has_state(&stat, "S"))
    }

    /// The bytes in files that the process holds open and that have been deleted.
    pub fn deleted_bytes(&self) -> u64 {
        let folder = format!("/proc/{}/fd", self.pid);
        // Descriptors 0 to 2 are the standard streams, which the judge gave it.
        let opened = numbered_entries(folder.clone()).filter(|descriptor| *descriptor > 2);
        let files = opened.filter_map(|fd| fs::metadata(format!("{folder}/{fd}")).ok());
        let mut deleted: Vec<_> = files
            .filter(|file| file.is_file() && file.nlink() == 0)
            .map(|file| (file.ino(), file.len()))
            .collect();
        deleted.sort_unstable();
        deleted.dedup_by_key(|(inode, _)| *inode);
        deleted.iter().map(|(_, size)| size).sum()
    }
}

/// All the descendants of a single-threaded process.
pub fn descendants(root: i32) -> Vec<Process> {
    static LISTS_CHILDREN: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    // On a kernel without `children` files, children are found by their parent's id.
    let mut all_processes = Vec::new();
    if !*LISTS_CHILDREN {
        all_processes.extend(numbered_entries("/proc".into()).filter_map(Process::read));
    }
    let mut tree: Vec<_> = Process::read(root).into_iter().collect();
    let mut visited = 0;
    while visited < MAX_WALK
        && let Some(parent) = tree.get(visited).copied()
    {
        visited += 1;
        let is_child = |each: &&Process| each.parent == parent.pid;
        tree.extend(all_processes.iter().filter(is_child));
        for list in parent.task_files("children") {
            let pids = list.split_ascii_whitespace();
            tree.extend(pids.filter_map(|pid| Process::read(pid.parse().ok()?)));
        }
    }
    // A child whose parent ended during the walk can be met twice.
    tree.retain(|process| process.pid != root);
    tree.sort_unstable_by_key(|process| process.pid);
    tree.dedup_by_key(|process| process.pid);
    tree
}

/// Whether any of these processes may be waiting for input. Other systems tell that from the reading
/// end of their stdin.
pub fn is_reading(tree: &[Process], _stdin: Option<&OwnedFd>) -> bool {
    tree.iter().any(Process::may_be_reading)
}

/// The longest that any thread of these processes has waited for a free core.
pub fn core_wait(tree: &[Process]) -> Duration {
    let stats = tree.iter().flat_map(|each| each.task_files("schedstat"));
    let waits = stats.filter_map(|stat| parse_core_wait(&stat));
    waits.max().unwrap_or_default()
}

/// How long this thread has waited for a free core.
pub fn own_core_wait() -> Duration {
    let stat = read("/proc/thread-self/schedstat").unwrap_or_default();
    parse_core_wait(&stat).unwrap_or_default()
}

/// The number of processes and threads on the machine.
pub fn system_tasks() -> Option<u64> {
    let load = read("/proc/loadavg")?;
    load.split_once('/')?.1.split(' ').next()?.parse().ok()
}

/// Opens a reading end of a pipe, given its writing end.
pub fn reading_end(pipe: &OwnedFd) -> Option<OwnedFd> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let path = format!("/proc/self/fd/{}", pipe.as_raw_fd());
    rustix::fs::open(path, flags, Mode::empty()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_programs_name_cannot_pass_for_its_state() {
        assert_eq!(stat_fields("7 (a) R 1 (b) S 2 3"), ["S", "2", "3"]);
    }

    #[test]
    fn waiting_for_no_descriptor_is_sleep() {
        for (number, arguments, is_reading) in [
            (libc::SYS_read, "0x0 0x7f00 0x1000", true),
            (libc::SYS_pselect6, "0x1 0x7f00 0x0", true),
            (libc::SYS_pselect6, "0x0 0x0 0x0", false),
            (libc::SYS_ppoll, "0x7f00 0x1 0x0", true),
            (libc::SYS_ppoll, "0x7f00 0x0 0x7f10", false),
            (libc::SYS_clock_nanosleep, "0x1 0x1 0x7f00", false),
        ] {
            let call = format!("{number} {arguments} 0x0 0x0 0x0");
            assert_eq!(waits_for_input(&call), is_reading, "{call}");
        }
    }
}
