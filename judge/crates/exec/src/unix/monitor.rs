//! Watches one run from the *supervisor*, the helper process that starts programs for the judge. It
//! samples the run's processes, kills them at a limit, and adds up what they used.

use std::collections::HashMap;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};

use super::host::{self, Host, Process, SigchldGuard};
use super::streams;
use crate::limiter::{Limiter, SAMPLE_INTERVAL, Sample};
use crate::outcome::{Exit, Outcome, Stop};
use crate::request::{Profile, Request};

/// `ru_maxrss` is in bytes on macOS, and in KiB on Linux.
const MAXRSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
/// Deleted files are costlier to find, so only one sample in this many looks for them.
const DELETED_FILES_EVERY: u32 = 10;

/// How long an aborted program gets to print its stack. Sanitizers are slow to find line numbers.
const ABORT_GRACE: Duration = Duration::from_secs(3);

struct Monitor<'a> {
    request: &'a Request,
    profile: Profile,
    /// The process that was started. It leads the run's process group.
    main: Pid,
    /// Becomes readable when a child of the supervisor has ended.
    child_exits: BorrowedFd<'a>,
    sigchld_guard: Option<&'a SigchldGuard>,
    started: Instant,
    outcome: Outcome,
    main_has_ended: bool,
    /// Whether any process of the run was alive at the last call of `reap`.
    any_left: bool,
    reaped_cpu: Duration,
    /// The last CPU time seen of each process. The kernel forgets the time of a process that
    /// nobody waits for.
    cpu_by_pid: HashMap<i32, Duration>,
    /// The memory of all processes together at the previous sample.
    previous_memory: u64,
    samples: u32,
    limiter: Limiter,
}

/// Returns once the program has ended and none of its descendants is left. The run is stopped
/// early if the socket to the `judge` becomes readable, which means that the judge has closed it.
pub fn watch(
    main: Pid,
    started: Instant,
    request: &Request,
    profile: Profile,
    host: &Host,
    judge: BorrowedFd,
) -> Outcome {
    let mut monitor = Monitor {
        request,
        profile,
        main,
        child_exits: host.child_exits.as_fd(),
        sigchld_guard: host.sigchld_guard.as_ref(),
        started,
        outcome: Outcome::default(),
        main_has_ended: false,
        any_left: true,
        reaped_cpu: Duration::ZERO,
        cpu_by_pid: HashMap::new(),
        previous_memory: 0,
        samples: 0,
        limiter: Limiter::new(request.limits),
    };
    monitor.sample_until_end(judge);
    monitor.outcome.wall = started.elapsed();
    let at_limit = monitor.outcome;
    let is_out_of_time = matches!(at_limit.stopped, Some(Stop::Cpu | Stop::Deadline { .. }));
    if is_out_of_time && request.debug.aborts_at_limit {
        // What the program uses to print its stack is not charged to it.
        monitor.abort();
        monitor.kill_all();
        return at_limit;
    }
    monitor.kill_all();
    monitor.finish()
}

/// The processes of the run.
fn own_tree() -> Vec<Process> {
    host::descendants(getpid().as_raw_pid())
}

impl Monitor<'_> {
    fn is_running(&self) -> bool {
        !self.main_has_ended && self.outcome.stopped.is_none()
    }

    /// Returns when the main process has ended, or when there is a reason to stop the run.
    fn sample_until_end(&mut self, judge: BorrowedFd) {
        let mut next_sample = self.started + SAMPLE_INTERVAL;
        while self.is_running() {
            let calls = self.sigchld_guard.map(SigchldGuard::calls);
            let sources = [self.child_exits, judge].into_iter().chain(calls);
            let mut fds =
                Vec::from_iter(sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
            let until_sample = next_sample.saturating_duration_since(Instant::now());
            streams::wait(&mut fds, until_sample);
            let is_ready = |at: usize| fds.get(at).is_some_and(|fd| !fd.revents().is_empty());
            let [child_has_ended, judge_has_closed, has_call] = [0, 1, 2].map(is_ready);
            if has_call && let Some(guard) = self.sigchld_guard {
                guard.answer_call();
            }
            if child_has_ended {
                self.reap();
            } else if judge_has_closed {
                self.outcome.stopped = Some(Stop::Request);
            }
            if self.is_running() && Instant::now() >= next_sample {
                self.outcome.stopped = self.sample();
                next_sample = Instant::now() + SAMPLE_INTERVAL;
            }
        }
    }

    /// Waits a moment for a child to end, and then reaps.
    fn wait_and_reap(&mut self) {
        let mut exits = [PollFd::from_borrowed_fd(self.child_exits, PollFlags::IN)];
        streams::wait(&mut exits, SAMPLE_INTERVAL);
        self.reap();
    }

    /// Collects the children that have ended, and adds what they used to the outcome.
    fn reap(&mut self) {
        // Reading clears the notification.
        let _ = rustix::io::read(self.child_exits, &mut [0; 512]);
        loop {
            let mut status = 0;
            // SAFETY: all zeros is a valid `rusage`.
            let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
            // SAFETY: both pointers outlive the call.
            let pid = unsafe { libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage) };
            if pid <= 0 {
                let has_children = pid == 0;
                self.any_left = has_children || (!host::ADOPTS_ORPHANS && !own_tree().is_empty());
                return;
            }
            for time in [usage.ru_utime, usage.ru_stime] {
                self.reaped_cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            let peak = &mut self.outcome.peak_memory;
            *peak = (*peak).max(usage.ru_maxrss as u64 * MAXRSS_UNIT);
            if pid == self.main.as_raw_pid() {
                self.main_has_ended = true;
                self.outcome.exit = if libc::WIFSIGNALED(status) {
                    Exit::Signal(libc::WTERMSIG(status))
                } else {
                    Exit::Code(libc::WEXITSTATUS(status))
                };
            }
        }
    }

    /// Sends SIGABRT, and gives the program time to print a stack trace.
    fn abort(&mut self) {
        let _ = kill_process(self.main, Signal::ABORT);
        let started = Instant::now();
        while !self.main_has_ended && started.elapsed() < ABORT_GRACE {
            self.wait_and_reap();
        }
    }

    /// Kills and reaps until no process of the run is left.
    fn kill_all(&mut self) {
        while self.any_left {
            // Killing a group is atomic, so no amount of forking within it can outrun this.
            let _ = kill_process_group(self.main, Signal::KILL);
            for pid in own_tree().iter().filter_map(|each| Pid::from_raw(each.pid)) {
                let _ = kill_process_group(pid, Signal::KILL);
                let _ = kill_process(pid, Signal::KILL);
            }
            self.wait_and_reap();
        }
    }

    /// Measures the run, and returns the limit that it has broken, if any.
    fn sample(&mut self) -> Option<Stop> {
        let tree = own_tree();
        self.samples += 1;
        let tasks = tree.iter().map(|process| process.threads).sum();
        // Measuring so many processes would take long, and meanwhile they could keep forking.
        if tasks > self.request.limits.tasks {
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
        self.limiter.check(&sample, || host::core_wait(&tree))
    }

    fn sample_cpu(&mut self, tree: &[Process]) {
        let mut waited_for = self.reaped_cpu;
        for process in tree {
            waited_for += process.own_cpu + process.reaped_cpu;
            self.cpu_by_pid.insert(process.pid, process.own_cpu);
        }
        // The first sum misses children that nobody waited for. The second misses those that
        // started and ended between two samples.
        self.outcome.cpu = waited_for.max(self.cpu_by_pid.values().sum());
    }

    fn sample_memory(&mut self, tree: &[Process]) {
        let peak = &mut self.outcome.peak_memory;
        let largest = tree.iter().map(|process| process.resident).max();
        *peak = (*peak).max(largest.unwrap_or(0));
        let mut total: u64 = tree.iter().map(|process| process.resident).sum();
        // The plain sum counts shared pages several times. The exact one is costly, so it is only
        // taken when it could raise the peak. A build's peak is shown to nobody, so there it is only
        // taken when it could break the limit.
        let threshold = match self.profile {
            Profile::Build => self.request.limits.memory,
            Profile::Open | Profile::Run => *peak,
        };
        if total > threshold {
            total = total.min(tree.iter().map(Process::proportional_memory).sum());
        }
        // Between vfork and exec a child shows its parent's memory again, so a total only counts if
        // it lasts for two samples.
        *peak = (*peak).max(total.min(self.previous_memory));
        self.previous_memory = total;
    }

    fn finish(self) -> Outcome {
        let mut outcome = self.outcome;
        outcome.cpu = self.reaped_cpu.max(self.cpu_by_pid.values().sum());
        outcome.output = self.request.written();
        // The kernel sends this signal to a program whose file outgrows the output limit.
        if outcome.exit == Exit::Signal(libc::SIGXFSZ) {
            outcome.stopped.get_or_insert(Stop::Output);
        }
        outcome
    }
}
