//! Watching one run from the supervisor: sample it, stop it at a limit, and add up what it used.

use std::collections::HashMap;
use std::os::fd::BorrowedFd;

use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};

use super::host::{self, Process};
use super::streams;
use crate::limits::{Limiter, SAMPLE_INTERVAL, Sample};
use crate::outcome::{Exit, Outcome, Stop};
use crate::request::Request;

const MAXRSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
/// Deleted files are costlier to find, so only one sample in this many looks for them.
const DELETED_FILES_EVERY: u32 = 10;

/// A sanitizer takes a while to name the lines of a stack.
const LAST_WORDS: Duration = Duration::from_secs(3);

struct Monitor<'a> {
    request: &'a Request,
    main: Pid,
    started: Instant,
    outcome: Outcome,
    ended: bool,
    reaped_cpu: Duration,
    /// Remembers processes that nobody waits for: the kernel forgets their time.
    cpu_by_pid: HashMap<i32, Duration>,
    previous_memory: u64,
    samples: u32,
    limiter: Limiter,
}

/// Returns once the program has ended and none of its descendants is left. `wakers` are the
/// descriptor that announces exits and the judge's socket.
pub fn watch(main: Pid, started: Instant, request: &Request, wakers: [BorrowedFd; 2]) -> Outcome {
    let mut monitor = Monitor {
        request,
        main,
        started,
        outcome: Outcome::default(),
        ended: false,
        reaped_cpu: Duration::ZERO,
        cpu_by_pid: HashMap::new(),
        previous_memory: 0,
        samples: 0,
        limiter: Limiter::new(request.bounds),
    };
    let mut next_sample = started + SAMPLE_INTERVAL;
    let mut any_left = true;
    while !monitor.ended && monitor.outcome.stopped.is_none() {
        let mut fds = wakers.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        streams::wait(
            &mut fds,
            next_sample.saturating_duration_since(Instant::now()),
        );
        if !fds[0].revents().is_empty() {
            let _ = rustix::io::read(wakers[0], &mut [0; 512]);
            any_left = monitor.reap();
        } else if !fds[1].revents().is_empty() {
            monitor.outcome.stopped = Some(Stop::Request);
        }
        if !monitor.ended && monitor.outcome.stopped.is_none() && Instant::now() >= next_sample {
            monitor.outcome.stopped = monitor.sample();
            next_sample = Instant::now() + SAMPLE_INTERVAL;
        }
    }
    monitor.outcome.wall = started.elapsed();
    let at_limit = monitor.outcome;
    let is_aborted = request.probes.aborts_at_limit
        && matches!(at_limit.stopped, Some(Stop::Cpu | Stop::Deadline { .. }));
    if is_aborted {
        any_left = monitor.abort(wakers[0]);
    }
    while any_left {
        monitor.kill_all();
        let mut exits = [PollFd::from_borrowed_fd(wakers[0], PollFlags::IN)];
        streams::wait(&mut exits, SAMPLE_INTERVAL);
        let _ = rustix::io::read(wakers[0], &mut [0; 512]);
        any_left = monitor.reap();
    }
    if is_aborted {
        at_limit
    } else {
        monitor.finish()
    }
}

fn own_tree() -> Vec<Process> {
    host::descendants(getpid().as_raw_pid())
}

impl Monitor<'_> {
    /// Collects the children that have ended, and says whether any is left.
    fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (
                    libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage),
                    usage,
                )
            };
            if pid <= 0 {
                return pid == 0 || !host::ADOPTS_ORPHANS && !own_tree().is_empty();
            }
            for time in [usage.ru_utime, usage.ru_stime] {
                self.reaped_cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            let peak = &mut self.outcome.peak_memory;
            *peak = (*peak).max(usage.ru_maxrss as u64 * MAXRSS_UNIT);
            if pid == self.main.as_raw_pid() {
                self.ended = true;
                self.outcome.exit = if libc::WIFSIGNALED(status) {
                    Exit::Signal(libc::WTERMSIG(status))
                } else {
                    Exit::Code(libc::WEXITSTATUS(status))
                };
            }
        }
    }

    /// Gives the program a moment to say where it is. Says whether any process is left.
    fn abort(&mut self, exits: BorrowedFd) -> bool {
        let _ = kill_process(self.main, Signal::ABORT);
        let (started, mut any_left) = (Instant::now(), true);
        while !self.ended && started.elapsed() < LAST_WORDS {
            streams::wait(
                &mut [PollFd::from_borrowed_fd(exits, PollFlags::IN)],
                SAMPLE_INTERVAL,
            );
            let _ = rustix::io::read(exits, &mut [0; 512]);
            any_left = self.reap();
        }
        any_left
    }

    fn kill_all(&self) {
        // Killing a group is atomic, so no amount of forking within it can outrun this.
        let _ = kill_process_group(self.main, Signal::KILL);
        for pid in own_tree()
            .iter()
            .filter_map(|process| Pid::from_raw(process.pid))
        {
            let _ = kill_process_group(pid, Signal::KILL);
            let _ = kill_process(pid, Signal::KILL);
        }
    }

    /// Measures the tree, and names the limit that it has broken.
    fn sample(&mut self) -> Option<Stop> {
        let tree = own_tree();
        self.samples += 1;
        let tasks = tree.iter().map(|process| process.threads).sum();
        // Measuring so many would take long, while more are born.
        if tasks > self.request.bounds.tasks {
            return Some(Stop::Tasks);
        }
        self.sample_cpu(&tree);
        self.sample_memory(&tree);
        let mut written = self.request.written();
        if self.samples.is_multiple_of(DELETED_FILES_EVERY) {
            written += tree.iter().map(Process::deleted_bytes).max().unwrap_or(0);
        }
        let sample = Sample {
            elapsed: self.started.elapsed(),
            cpu: self.outcome.cpu,
            peak_memory: self.outcome.peak_memory,
            written,
            tasks,
            is_runnable: tree.iter().any(Process::is_runnable),
        };
        self.limiter.broken(&sample, || host::starved(&tree))
    }

    fn sample_cpu(&mut self, tree: &[Process]) {
        let mut waited_for = self.reaped_cpu;
        for process in tree {
            waited_for += process.own_cpu + process.reaped_cpu;
            self.cpu_by_pid.insert(process.pid, process.own_cpu);
        }
        // The first sum misses children that nobody waited for, the second those between samples.
        self.outcome.cpu = waited_for.max(self.cpu_by_pid.values().sum());
    }

    fn sample_memory(&mut self, tree: &[Process]) {
        let peak = &mut self.outcome.peak_memory;
        let largest = tree.iter().map(|process| process.resident).max();
        *peak = (*peak).max(largest.unwrap_or(0));
        let mut total: u64 = tree.iter().map(|process| process.resident).sum();
        if total > *peak {
            total = tree.iter().map(Process::proportional_memory).sum();
        }
        // A child between vfork and exec shows its parent's memory again: a sum must last.
        *peak = (*peak).max(total.min(self.previous_memory));
        self.previous_memory = total;
    }

    fn finish(self) -> Outcome {
        let mut outcome = self.outcome;
        outcome.cpu = self.reaped_cpu.max(self.cpu_by_pid.values().sum());
        outcome.output = self.request.written();
        if outcome.exit == Exit::Signal(libc::SIGXFSZ) {
            outcome.stopped.get_or_insert(Stop::Output);
        }
        outcome
    }
}
