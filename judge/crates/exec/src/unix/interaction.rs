//! Relaying a dialogue through pipes. That records it, and spares both sides SIGPIPE.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;

use super::host::{self, Huddle, Process};
use super::runner::{Link, Runner};
use super::streams::{self, TICK};
use crate::dialogue::{Activity, Happening, Interaction, Order, Referee};
use crate::ends::Ends;
use crate::request::{Cancelled, Request};
use crate::transcript::Transcript;
use judge_base::model::Speaker;

/// Beyond this much unread text, a writer has to wait.
const BACKLOG_BYTES: usize = 1 << 20;

/// A dialogue is quick while the word passes this often in each tick.
const QUICK_TURNS: u32 = 100;

/// Keeps a dialogue on one core for as long as it is quick, and so lets go if that core gets other work.
#[derive(Default)]
struct Pace {
    measured_at: Duration,
    turns: u32,
    huddle: Option<Huddle>,
}

impl Pace {
    fn follow(&mut self, elapsed: Duration, turns: u32, sides: &Sides) {
        if elapsed < self.measured_at + TICK {
            return;
        }
        if turns - self.turns < QUICK_TURNS {
            self.huddle = None;
        } else if self.huddle.is_none() {
            self.huddle = Huddle::form([sides.solution.link.id(), sides.interactor.link.id()]);
        }
        (self.measured_at, self.turns) = (elapsed, turns);
    }
}

struct Side<'a> {
    role: Speaker,
    link: &'a mut Link,
    has_ended: bool,
    stdin: Option<OwnedFd>,
    /// The reading end of its stdin, for when the other cannot tell what is left in the pipe.
    backlog: Option<OwnedFd>,
    stdout: Option<OwnedFd>,
    stderr: Option<OwnedFd>,
    errors: Ends,
    /// Said by the other side, and not yet passed on to this one.
    inbox: Vec<u8>,
}

/// Which of a side's descriptors have something to read.
#[derive(Clone, Copy)]
struct Ready {
    outcome: bool,
    stdout: bool,
    stderr: bool,
}

impl<'a> Side<'a> {
    fn start(role: Speaker, runner: &'a mut Runner, request: &Request) -> io::Result<Self> {
        let (their_stdin, stdin) = streams::pipe()?;
        fcntl_setfl(&stdin, OFlags::NONBLOCK)?;
        let (stdout, their_stdout) = streams::from_program()?;
        let (stderr, their_stderr) = streams::from_program()?;
        // Deadlines depend on both sides, so the referee keeps them and not the supervisors.
        let request = request.unhurried();
        let theirs = [&their_stdin, &their_stdout, &their_stderr].map(AsFd::as_fd);
        Ok(Self {
            role,
            link: runner.start(&request, theirs)?,
            has_ended: false,
            stdin: Some(stdin),
            backlog: (!host::WRITER_SEES_BACKLOG).then_some(their_stdin),
            stdout,
            stderr,
            errors: Ends::new(request.probes.transcribes),
            inbox: Vec::new(),
        })
    }

    /// Its socket, stdout, stderr and stdin, where they are worth waiting for.
    fn waits(&self, listener: &Self) -> [Option<PollFd<'_>>; 4] {
        let wanted = [
            (!self.has_ended, Some(self.link.socket()), PollFlags::IN),
            (
                listener.inbox.len() < BACKLOG_BYTES,
                self.stdout.as_ref().map(AsFd::as_fd),
                PollFlags::IN,
            ),
            (true, self.stderr.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (
                !self.inbox.is_empty(),
                self.stdin.as_ref().map(AsFd::as_fd),
                PollFlags::OUT,
            ),
        ];
        wanted
            .map(|(is_wanted, fd, flags)| is_wanted.then_some(PollFd::from_borrowed_fd(fd?, flags)))
    }

    /// What waits in its stdin.
    fn unread(&self) -> u64 {
        self.backlog
            .as_ref()
            .or(self.stdin.as_ref())
            .and_then(|fd| rustix::io::ioctl_fionread(fd).ok())
            .unwrap_or(0)
    }

    fn close_stdin(&mut self) {
        if self.backlog.is_none() && self.unread() > 0 {
            self.backlog = self.stdin.as_ref().and_then(host::reading_end);
        }
        self.stdin = None;
    }

    /// Writes as much of the inbox as fits. Gives the number of bytes that nobody will read.
    fn deliver(&mut self) -> usize {
        if self.inbox.is_empty() {
            return 0;
        }
        match self
            .stdin
            .as_ref()
            .map(|stdin| rustix::io::write(stdin, &self.inbox))
        {
            Some(Ok(written)) => drop(self.inbox.drain(..written)),
            Some(Err(Errno::AGAIN | Errno::INTR)) => {}
            Some(Err(_)) | None => {
                self.close_stdin();
                return std::mem::take(&mut self.inbox).len();
            }
        }
        0
    }

    /// Passes on what it has said, and tells the referee.
    fn relay(
        &mut self,
        listener: &mut Self,
        ready: Ready,
        buffer: &mut [u8],
        referee: &mut Referee,
    ) -> io::Result<()> {
        if ready.stdout {
            let bytes = streams::read(&mut self.stdout, buffer);
            referee.note(self.role, Happening::Said(bytes));
            listener.inbox.extend_from_slice(bytes);
        }
        referee.note(self.role, Happening::Unheard(listener.deliver() as u64));
        if self.stdout.is_none() && listener.inbox.is_empty() {
            referee.note(self.role, Happening::FellSilent);
        }
        if ready.stderr {
            self.errors.push(streams::read(&mut self.stderr, buffer));
        }
        if ready.outcome {
            referee.note(listener.role, Happening::Unheard(self.unread()));
            referee.note(self.role, Happening::Ended(self.link.outcome()?));
            self.has_ended = true;
            self.stdin = None;
        }
        Ok(())
    }

    fn all_errors(&mut self, buffer: &mut [u8]) -> Ends {
        streams::drain(&mut self.stderr, buffer, &mut self.errors);
        std::mem::take(&mut self.errors)
    }
}

impl Drop for Side<'_> {
    fn drop(&mut self) {
        if !self.has_ended {
            self.link.stop();
        }
    }
}

struct Sides<'a> {
    solution: Side<'a>,
    interactor: Side<'a>,
    /// How long this thread had waited for a core before the dialogue.
    starved_before: Duration,
}

impl<'a> Sides<'a> {
    fn get(&self, role: Speaker) -> &Side<'a> {
        match role {
            Speaker::Solution => &self.solution,
            Speaker::Interactor => &self.interactor,
        }
    }

    fn get_mut(&mut self, role: Speaker) -> &mut Side<'a> {
        match role {
            Speaker::Solution => &mut self.solution,
            Speaker::Interactor => &mut self.interactor,
        }
    }

    /// The solution's first.
    fn wait(&self, timeout: Duration) -> [Ready; 2] {
        let waits = [
            self.solution.waits(&self.interactor),
            self.interactor.waits(&self.solution),
        ];
        let mut fds: Vec<_> = waits.iter().flatten().flatten().cloned().collect();
        streams::wait(&mut fds, timeout);
        let mut results = fds.iter().map(|fd| !fd.revents().is_empty());
        waits.map(|side| {
            let [outcome, stdout, stderr, _] =
                side.map(|fd| fd.is_some() && results.next() == Some(true));
            Ready {
                outcome,
                stdout,
                stderr,
            }
        })
    }
}

impl Activity for Sides<'_> {
    fn is_waiting(&self, role: Speaker) -> bool {
        let side = self.get(role);

        let tree = side.link.tree();
        side.inbox.is_empty()
            && side.unread() == 0
            && tree.iter().all(Process::is_asleep)
            && tree.iter().any(Process::may_be_reading)
    }

    fn sees_reading(&self) -> bool {
        host::SEES_READING
    }

    fn is_asleep(&self, role: Speaker) -> bool {
        self.get(role).link.tree().iter().all(Process::is_asleep)
    }

    fn is_runnable(&self, role: Speaker) -> bool {
        self.get(role).link.tree().iter().any(Process::is_runnable)
    }

    fn relay_starved(&self) -> Duration {
        host::own_starvation().saturating_sub(self.starved_before)
    }

    fn cpu(&self, role: Speaker) -> Duration {
        let tree = self.get(role).link.tree();
        tree.iter()
            .map(|process| process.own_cpu + process.reaped_cpu)
            .sum()
    }

    fn starved(&self, role: Speaker) -> Duration {
        host::starved(&self.get(role).link.tree())
    }
}

/// Runs both to their ends. An interactor that exits with any code but the accepting ones settles
/// the case, and the solution is then killed.
pub fn interact(
    (solution_runner, solution): (&mut Runner, &Request),
    (interactor_runner, interactor): (&mut Runner, &Request),
    accepting_codes: &[i32],
    cancelled: Cancelled,
) -> io::Result<Interaction> {
    let mut referee = Referee::new(solution.bounds, interactor.bounds, accepting_codes);
    referee.transcript = solution.probes.transcribes.then(Transcript::default);
    let mut sides = Sides {
        interactor: Side::start(Speaker::Interactor, interactor_runner, interactor)?,
        solution: Side::start(Speaker::Solution, solution_runner, solution)?,
        starved_before: host::own_starvation(),
    };
    let (started, mut pace) = (Instant::now(), Pace::default());
    let buffer = &mut vec![0; 1 << 16];
    loop {
        let is_over = sides.solution.has_ended && sides.interactor.has_ended;
        let [own, theirs] = sides.wait(if is_over { Duration::ZERO } else { TICK });
        let Sides {
            solution,
            interactor,
            ..
        } = &mut sides;
        solution.relay(interactor, own, buffer, &mut referee)?;
        interactor.relay(solution, theirs, buffer, &mut referee)?;
        if is_over && !own.stdout && !theirs.stdout {
            let [own, theirs] = [solution, interactor].map(|side| side.all_errors(buffer));
            return Ok(referee.finish(own, theirs));
        }
        if cancelled() {
            referee.cancel();
        }
        let elapsed = started.elapsed();
        pace.follow(elapsed, referee.turns(), &sides);
        for order in referee.orders(elapsed, &sides) {
            match order {
                Order::CloseInput(role) => sides.get_mut(role).close_stdin(),
                Order::Kill(role) => sides.get_mut(role).link.stop(),
            }
        }
    }
}
