//! Two programs that talk to each other, through the judge.
//!
//! Relaying records the dialogue, spares both sides SIGPIPE, and lets the judge decide when each
//! learns of the other's end. That makes "who failed first" a fact rather than a race:
//!
//! - the solution's end reaches the interactor only once the solution has exited, and, if it
//!   failed, once the interactor has dealt with all that it was sent;
//! - an interactor that ends before that has therefore judged the dialogue, not the silence.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};

use super::monitor::MAX_STRETCH;
use super::procfs::{self, Process};
use super::runner::Link;
use super::streams::{self, Ends, TICK};
use super::{Cancelled, Exit, Outcome, Request, Run, Runner, Stop};
use crate::model::{Speaker, Utterance};

/// Beyond this much unread text, a writer has to wait.
const BACKLOG_BYTES: usize = 1 << 20;
/// A side that says this much to one that is gone will never stop.
const UNHEARD_BYTES: u64 = 64 << 20;
/// The wall time that passing the word once may take; the solution is not charged for it.
const TURN_ALLOWANCE: Duration = Duration::from_micros(200);
const KEPT_TURNS: usize = 20;
const KEPT_TURN_BYTES: usize = 2048;
const KEPT_TURN_LINES: usize = 8;

pub struct Interaction {
    pub solution: Run,
    pub interactor: Run,
    /// The interactor ended without having been told of the solution's end.
    pub interactor_decided_alone: bool,
    /// At the solution's deadline both sides were asleep with nothing left to read.
    pub deadlocked: bool,
    pub dialogue: Vec<Utterance>,
}

struct Side<'a> {
    link: &'a mut Link,
    stdin: Option<OwnedFd>,
    stdout: Option<OwnedFd>,
    stderr: Option<OwnedFd>,
    errors: Ends,
    /// Said by the other side, and not yet passed on to this one.
    inbox: Vec<u8>,
    unheard: u64,
    spoken: u64,
    output_limit: u64,
    outcome: Option<Outcome>,
    stop: Option<Stop>,
}

impl<'a> Side<'a> {
    fn start(runner: &'a mut Runner, request: &Request) -> io::Result<Self> {
        let (their_stdin, stdin) = pipe_with(PipeFlags::CLOEXEC)?;
        fcntl_setfl(&stdin, OFlags::NONBLOCK)?;
        let (stdout, their_stdout) = streams::from_program()?;
        let (stderr, their_stderr) = streams::from_program()?;
        // Deadlines depend on both sides, so they are kept here and not in the supervisors.
        let mut request = request.clone();
        request.bounds.wall = Duration::from_secs(7 * 86_400);
        let theirs = [&their_stdin, &their_stdout, &their_stderr].map(AsFd::as_fd);
        Ok(Self {
            link: runner.start(&request, theirs)?,
            stdin: Some(stdin),
            stdout,
            stderr,
            errors: Ends::default(),
            inbox: Vec::new(),
            unheard: 0,
            spoken: 0,
            output_limit: request.bounds.output,
            outcome: None,
            stop: None,
        })
    }

    fn kill(&mut self, reason: Stop) {
        if self.outcome.is_none() && self.stop.is_none() {
            self.stop = Some(reason);
            self.link.stop();
        }
    }

    /// Its socket, stdout, stderr and stdin, where they are worth waiting for.
    fn waits(&self, listener: &Self) -> [Option<PollFd<'_>>; 4] {
        let has_room = listener.inbox.len() < BACKLOG_BYTES;
        let readable = [
            self.outcome.is_none().then(|| self.link.socket()),
            self.stdout.as_ref().filter(|_| has_room).map(AsFd::as_fd),
            self.stderr.as_ref().map(AsFd::as_fd),
        ];
        let [socket, stdout, stderr] =
            readable.map(|fd| Some(PollFd::from_borrowed_fd(fd?, PollFlags::IN)));
        let stdin = self.stdin.as_ref().filter(|_| !self.inbox.is_empty());
        [
            socket,
            stdout,
            stderr,
            stdin.map(|fd| PollFd::new(fd, PollFlags::OUT)),
        ]
    }

    fn deliver(&mut self) {
        let Some(stdin) = self.stdin.as_ref().filter(|_| !self.inbox.is_empty()) else {
            self.unheard += std::mem::take(&mut self.inbox).len() as u64;
            return;
        };
        match rustix::io::write(stdin, &self.inbox) {
            Ok(written) => drop(self.inbox.drain(..written)),
            Err(Errno::AGAIN | Errno::INTR) => {}
            Err(_) => (self.stdin, self.inbox) = (None, Vec::new()),
        }
    }

    /// Whether it has read all that it was sent, and is asleep waiting for more.
    fn is_waiting(&self) -> bool {
        let unread = self
            .stdin
            .as_ref()
            .and_then(|fd| rustix::io::ioctl_fionread(fd).ok());
        let tree = self.link.tree();
        self.inbox.is_empty()
            && unread.unwrap_or(0) == 0
            && tree.iter().all(Process::is_asleep)
            && tree.iter().any(Process::may_be_reading)
    }

    fn finish(&mut self, buffer: &mut [u8]) -> Run {
        self.errors.drain(&mut self.stderr, buffer);
        let mut outcome = self.outcome.unwrap_or_default();
        outcome.output += self.spoken;
        if outcome.stopped == Some(Stop::Request) {
            outcome.stopped = self.stop;
        }
        let stderr = std::mem::take(&mut self.errors).into_text();
        Run { outcome, stderr }
    }
}

impl Drop for Side<'_> {
    fn drop(&mut self) {
        self.kill(Stop::Request);
    }
}

#[derive(Default)]
struct Dialogue {
    turns: VecDeque<(Speaker, Vec<u8>)>,
    count: u32,
    solution_spoke: bool,
}

impl Dialogue {
    fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        self.solution_spoke |= speaker == Speaker::Solution;
        if self.turns.back().is_none_or(|(last, _)| *last != speaker) {
            self.count = self.count.saturating_add(1);
            self.turns.push_back((speaker, Vec::new()));
            self.turns
                .drain(..self.turns.len().saturating_sub(KEPT_TURNS));
        }
        if let Some((_, text)) = self.turns.back_mut() {
            text.extend_from_slice(bytes);
            text.drain(..text.len().saturating_sub(KEPT_TURN_BYTES));
        }
    }

    fn into_lines(self) -> Vec<Utterance> {
        let mut dialogue = Vec::new();
        for (from, bytes) in self.turns {
            let text = String::from_utf8_lossy(&bytes);
            let lines: Vec<_> = text.lines().collect();
            let skipped = lines.len().saturating_sub(KEPT_TURN_LINES);
            let cut = (skipped > 0 || bytes.len() == KEPT_TURN_BYTES).then_some("…");
            let kept = cut.iter().chain(&lines[skipped..]);
            dialogue.extend(kept.map(|line| Utterance {
                from,
                text: (*line).to_owned(),
            }));
        }
        dialogue
    }
}

/// Runs both to their ends. An interactor that exits with any code but `accepting` settles the
/// case, and the solution is then killed.
pub fn interact(
    (solution_runner, solution_request): (&mut Runner, &Request),
    (interactor_runner, interactor_request): (&mut Runner, &Request),
    accepting: &[i32],
    cancelled: Cancelled,
) -> io::Result<Interaction> {
    let mut interactor = Side::start(interactor_runner, interactor_request)?;
    let mut solution = Side::start(solution_runner, solution_request)?;
    let (mut dialogue, mut buffer) = (Dialogue::default(), vec![0; 1 << 16]);
    let (started, mut next_check) = (Instant::now(), Instant::now());
    let (mut told, mut deadlocked) = (false, false);
    let (mut solution_ended, mut interactor_ended_first) = (None, false);
    let mut interactor_cpu = Duration::ZERO;

    loop {
        let is_over = solution.outcome.is_some() && interactor.outcome.is_some();
        let timeout = if is_over { Duration::ZERO } else { TICK };
        let ready = wait_for(
            [solution.waits(&interactor), interactor.waits(&solution)],
            timeout,
        );
        relay(
            &mut solution,
            &mut interactor,
            ready[0],
            &mut buffer,
            |bytes| {
                dialogue.record(Speaker::Solution, bytes);
            },
        )?;
        relay(
            &mut interactor,
            &mut solution,
            ready[1],
            &mut buffer,
            |bytes| {
                dialogue.record(Speaker::Interactor, bytes);
            },
        )?;
        if is_over && !ready[0][1] && !ready[1][1] {
            break;
        }

        if interactor.stdout.is_none() && solution.inbox.is_empty() {
            interactor_ended_first |= solution.outcome.is_none();
            solution.stdin = None;
        }
        if let Some(outcome) = interactor.outcome {
            interactor_cpu = outcome.cpu;
            if !accepting
                .iter()
                .any(|code| outcome.exit == Exit::Code(*code))
            {
                solution.kill(Stop::Request);
            }
        } else if let Some(outcome) = solution.outcome {
            let since = solution_ended.get_or_insert_with(Instant::now).elapsed();
            let wall = interactor_request.bounds.wall;
            let succeeded = outcome.exit == Exit::Code(0);
            let all_passed_on = solution.stdout.is_none() && interactor.inbox.is_empty();
            if !told && all_passed_on && (succeeded || interactor.is_waiting() || since > wall / 2)
            {
                told = true;
                interactor.stdin = None;
            }
            if since > wall && since > wall + procfs::starved(&interactor.link.tree()) {
                interactor.kill(Stop::Deadline { idle: true });
            }
        }

        if Instant::now() < next_check {
            continue;
        }
        next_check = Instant::now() + TICK;
        let wall = solution_request.bounds.wall;
        let charged = started
            .elapsed()
            .saturating_sub(TURN_ALLOWANCE * dialogue.count);
        if charged > wall && solution.outcome.is_none() && solution.stop.is_none() {
            let (own, other) = (solution.link.tree(), interactor.link.tree());
            let thinking = other.iter().map(|p| p.own_cpu + p.reaped_cpu).sum();
            interactor_cpu = interactor_cpu.max(thinking);
            let starved = procfs::starved(&own) + procfs::starved(&other);
            let allowed = wall + interactor_cpu;
            if charged > (allowed + starved).min(allowed * MAX_STRETCH) {
                deadlocked = interactor.outcome.is_none()
                    && interactor.is_waiting()
                    && solution.is_waiting();
                let idle = own.iter().all(Process::is_asleep) && starved < wall;
                solution.kill(Stop::Deadline { idle });
            }
        }
        if cancelled() {
            solution.kill(Stop::Request);
            interactor.kill(Stop::Request);
        }
    }
    Ok(Interaction {
        solution: solution.finish(&mut buffer),
        interactor: interactor.finish(&mut buffer),
        interactor_decided_alone: !told && (dialogue.solution_spoke || interactor_ended_first),
        deadlocked,
        dialogue: dialogue.into_lines(),
    })
}

/// Which of the given descriptors are ready.
fn wait_for(waits: [[Option<PollFd>; 4]; 2], timeout: Duration) -> [[bool; 4]; 2] {
    let mut fds: Vec<_> = waits.iter().flatten().flatten().cloned().collect();
    streams::wait(&mut fds, timeout);
    let mut results = fds.iter().map(|fd| !fd.revents().is_empty());
    waits.map(|side| side.map(|fd| fd.is_some() && results.next() == Some(true)))
}

/// Passes on what one side has said, and notes its end.
fn relay(
    speaker: &mut Side,
    listener: &mut Side,
    [has_ended, has_spoken, has_complained, _]: [bool; 4],
    buffer: &mut [u8],
    mut record: impl FnMut(&[u8]),
) -> io::Result<()> {
    if has_spoken {
        let bytes = streams::read(&mut speaker.stdout, buffer);
        record(bytes);
        speaker.spoken += bytes.len() as u64;
        listener.inbox.extend_from_slice(bytes);
    }
    listener.deliver();
    if listener.unheard > UNHEARD_BYTES || speaker.spoken > speaker.output_limit {
        speaker.kill(Stop::Output);
    }
    if has_complained {
        speaker
            .errors
            .push(streams::read(&mut speaker.stderr, buffer));
    }
    if has_ended {
        speaker.outcome = Some(speaker.link.outcome()?);
        speaker.stdin = None;
    }
    Ok(())
}
