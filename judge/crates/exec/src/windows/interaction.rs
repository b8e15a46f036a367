//! Relays a dialogue between a solution and an interactor, with a thread for each direction.
//!
//! The threads copy the text themselves, and send a message about each event to the calling thread.
//! That thread feeds the state machine of the `dialogue` module, and carries out its actions.

use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use super::monitor::RunHandle;
use super::pipes::{self, CHANNEL_CAPACITY, DRAIN_TIMEOUT, TICK};
use super::runner::{Runner, monitor_lost};
use crate::capture::HeadAndTail;
use crate::dialogue::{Activity, DialogueEvent, DialogueState, Interaction, RelayAction};
use crate::outcome::Outcome;
use crate::request::{Cancelled, Request};

use judge_base::model::Speaker::{self, Interactor, Solution};

/// What a background thread has seen of one side.
enum RelayMessage {
    Wrote(Vec<u8>),
    Stderr(Vec<u8>),
    /// This many of the side's bytes were left in the other side's stdin, or came after the other
    /// side had ended.
    Unread(usize),
    /// The side's stdout has ended. The thread hands over the other side's stdin, so that the state
    /// machine decides when it is closed.
    OutputClosed(Option<File>),
    Ended(Outcome),
}

type RelaySender = SyncSender<(Speaker, RelayMessage)>;

/// The relay's connection to one running program.
struct Endpoint {
    run: RunHandle,
    /// `None` until the other side's stdout has ended. Until then a relaying thread owns the pipe.
    stdin: Option<File>,
    has_ended: bool,
    errors: HeadAndTail,
    /// When the other side last wrote to this one.
    last_written_to: Instant,
}

fn other(role: Speaker) -> Speaker {
    match role {
        Solution => Interactor,
        Interactor => Solution,
    }
}

impl Endpoint {
    /// Starts a program that reads `stdin`, and whose stdout is copied to `peer_stdin`.
    fn start(
        role: Speaker,
        request: &Request,
        stdin: File,
        peer_stdin: File,
        sender: &RelaySender,
    ) -> io::Result<Self> {
        let report_as = |role| {
            let sender = sender.clone();
            move |message| drop(sender.send((role, message)))
        };
        let ((stdout, their_stdout), (stderr, their_stderr)) = (pipes::pipe()?, pipes::pipe()?);
        let (report, mut peer_stdin) = (report_as(role), Some(peer_stdin));
        pipes::read_in_background(stdout, move |bytes| match bytes {
            Some(bytes) => {
                // The message goes first, or the answer could be recorded before the question.
                report(RelayMessage::Wrote(bytes.clone()));
                if let Some(pipe) = &mut peer_stdin {
                    let _ = pipe.write_all(&bytes);
                }
            }
            None => report(RelayMessage::OutputClosed(peer_stdin.take())),
        })?;
        let report = report_as(role);
        pipes::read_in_background(stderr, move |bytes| {
            report(RelayMessage::Stderr(bytes.unwrap_or_default()))
        })?;

        let (report, report_other, leftovers) =
            (report_as(role), report_as(other(role)), stdin.try_clone()?);
        let on_end = move |outcome| {
            report(RelayMessage::Ended(outcome));
            // Reading what the program left in its stdin also keeps the other side from blocking.
            let _ = pipes::read_in_background(leftovers, move |bytes| {
                report_other(RelayMessage::Unread(bytes.unwrap_or_default().len()))
            });
        };
        Ok(Self {
            // Deadlines depend on both sides, so the state machine enforces them.
            run: RunHandle::start(
                &request.without_deadline(),
                [stdin, their_stdout, their_stderr].map(Into::into),
                on_end,
            )?,
            stdin: None,
            has_ended: false,
            errors: HeadAndTail::for_stderr_of(request),
            last_written_to: Instant::now(),
        })
    }
}

struct Endpoints {
    solution: Endpoint,
    interactor: Endpoint,
}

impl Endpoints {
    fn get(&self, role: Speaker) -> &Endpoint {
        match role {
            Solution => &self.solution,
            Interactor => &self.interactor,
        }
    }

    fn get_mut(&mut self, role: Speaker) -> &mut Endpoint {
        match role {
            Solution => &mut self.solution,
            Interactor => &mut self.interactor,
        }
    }

    fn handle(&mut self, role: Speaker, message: RelayMessage, dialogue: &mut DialogueState) {
        match message {
            RelayMessage::Wrote(bytes) => {
                dialogue.record(role, DialogueEvent::Wrote(&bytes));
                self.get_mut(other(role)).last_written_to = Instant::now();
            }
            RelayMessage::Stderr(bytes) => self.get_mut(role).errors.push(&bytes),
            RelayMessage::Unread(bytes) => {
                dialogue.record(role, DialogueEvent::Unread(bytes as u64))
            }
            RelayMessage::OutputClosed(peer_stdin) => {
                dialogue.record(role, DialogueEvent::OutputClosed);
                self.get_mut(other(role)).stdin = peer_stdin;
            }
            RelayMessage::Ended(outcome) => {
                dialogue.record(role, DialogueEvent::Ended(outcome));
                self.get_mut(role).has_ended = true;
            }
        }
        for side in [&mut self.solution, &mut self.interactor] {
            if side.has_ended {
                side.stdin = None;
            }
        }
    }
}

impl Activity for Endpoints {
    /// Looking into a pipe blocks while the pipe is being read. A side therefore counts as waiting
    /// if it has been idle since it was last written to, and does not merely sleep.
    fn is_waiting(&self, role: Speaker) -> bool {
        let (side, state) = (self.get(role), self.get(role).run.state());
        // `None`, for a side that is not idle, is less than any `Some`.
        !side.has_ended && state.may_be_reading && state.idle_from > Some(side.last_written_to)
    }

    /// Windows reports the same wait reason for a blocked read as for the system's other work.
    fn sees_reading(&self) -> bool {
        false
    }

    fn is_asleep(&self, role: Speaker) -> bool {
        self.get(role).run.state().idle_from.is_some()
    }

    fn is_runnable(&self, role: Speaker) -> bool {
        !self.get(role).has_ended && self.get(role).run.state().is_runnable
    }

    fn cpu(&self, role: Speaker) -> Duration {
        self.get(role).run.state().cpu
    }

    /// Windows keeps no count, so only the state machine's own samples show waiting for a core.
    fn core_wait(&self, _: Speaker) -> Duration {
        Duration::ZERO
    }

    fn relay_core_wait(&self) -> Duration {
        Duration::ZERO
    }
}

/// Runs a solution and an interactor until both have ended. If the interactor exits with a code
/// that is not one of `finishing_codes`, the solution is killed.
pub fn interact(
    (_, solution): (&mut Runner, &Request),
    (_, interactor): (&mut Runner, &Request),
    finishing_codes: &[i32],
    cancelled: Cancelled,
) -> io::Result<Interaction> {
    let mut dialogue = DialogueState::new(solution, interactor, finishing_codes);
    let (sender, messages) = mpsc::sync_channel(CHANNEL_CAPACITY);
    let (solution_in, to_solution) = pipes::pipe()?;
    let (interactor_in, to_interactor) = pipes::pipe()?;
    let mut sides = Endpoints {
        interactor: Endpoint::start(Interactor, interactor, interactor_in, to_solution, &sender)?,
        solution: Endpoint::start(Solution, solution, solution_in, to_interactor, &sender)?,
    };
    drop(sender);
    let started = Instant::now();
    loop {
        let is_over = sides.solution.has_ended && sides.interactor.has_ended;
        match messages.recv_timeout(if is_over { DRAIN_TIMEOUT } else { TICK }) {
            Ok((role, message)) => sides.handle(role, message, &mut dialogue),
            Err(_) if is_over => break,
            Err(RecvTimeoutError::Disconnected) => return Err(monitor_lost()),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if is_over {
            continue;
        }
        if cancelled() {
            dialogue.cancel();
        }
        for action in dialogue.take_actions(started.elapsed(), &sides) {
            match action {
                RelayAction::CloseInput(role) => sides.get_mut(role).stdin = None,
                RelayAction::Kill(role) => sides.get(role).run.stop(),
            }
        }
    }
    Ok(dialogue.finish([sides.solution.errors, sides.interactor.errors]))
}
