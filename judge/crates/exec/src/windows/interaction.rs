//! Relaying a dialogue, with a thread for each direction.

use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use super::monitor::Running;
use super::pipes::{self, LAST_BYTES, REPORTS, TICK};
use super::runner::{Runner, lost_watch};
use crate::dialogue::{Activity, Happening, Interaction, Order, Referee};
use crate::ends::Ends;
use crate::outcome::Outcome;
use crate::request::{Cancelled, Request};
use crate::transcript::Transcript;
use judge_base::model::Speaker::{self, Interactor, Solution};

enum Report {
    Said(Vec<u8>),
    Errors(Vec<u8>),
    /// So many of its bytes were left in the other side's stdin, or came after that side had ended.
    Unheard(usize),
    /// With the other side's stdin, which the referee will have closed when the time is right.
    FellSilent(Option<File>),
    Ended(Outcome),
}

type Reporter = SyncSender<(Speaker, Report)>;

struct Side {
    running: Running,
    /// Here only once the other side has fallen silent; until then a thread writes to it.
    stdin: Option<File>,
    has_ended: bool,
    errors: Ends,
    last_addressed: Instant,
}

fn other(role: Speaker) -> Speaker {
    match role {
        Solution => Interactor,
        Interactor => Solution,
    }
}

impl Side {
    /// It reads `stdin`, and what it says goes on to `listener`.
    fn start(
        role: Speaker,
        request: &Request,
        stdin: File,
        listener: File,
        reporter: &Reporter,
    ) -> io::Result<Self> {
        let report_as = |role| {
            let reporter = reporter.clone();
            move |report| drop(reporter.send((role, report)))
        };
        let ((stdout, their_stdout), (stderr, their_stderr)) = (pipes::pipe()?, pipes::pipe()?);
        let (report, mut listener) = (report_as(role), Some(listener));
        pipes::read_in_background(stdout, move |bytes| match bytes {
            Some(bytes) => {
                // Reported first, or the answer could be recorded before the question.
                report(Report::Said(bytes.clone()));
                let _ = listener.as_ref().map(|mut pipe| pipe.write_all(&bytes));
            }
            None => report(Report::FellSilent(listener.take())),
        })?;
        let report = report_as(role);
        pipes::read_in_background(stderr, move |bytes| {
            report(Report::Errors(bytes.unwrap_or_default()))
        })?;

        let (report, report_other, leftovers) =
            (report_as(role), report_as(other(role)), stdin.try_clone()?);
        let on_end = move |outcome| {
            report(Report::Ended(outcome));
            let _ = pipes::read_in_background(leftovers, move |bytes| {
                report_other(Report::Unheard(bytes.unwrap_or_default().len()))
            });
        };
        Ok(Self {
            // Deadlines depend on both sides, so the referee keeps them.
            running: Running::start(
                &request.unhurried(),
                [stdin, their_stdout, their_stderr].map(Into::into),
                on_end,
            )?,
            stdin: None,
            has_ended: false,
            errors: Ends::new(request.probes.transcribes),
            last_addressed: Instant::now(),
        })
    }
}

/// The solution's first.
struct Sides([Side; 2]);

impl Sides {
    fn get(&self, role: Speaker) -> &Side {
        &self.0[usize::from(role == Interactor)]
    }

    fn get_mut(&mut self, role: Speaker) -> &mut Side {
        &mut self.0[usize::from(role == Interactor)]
    }

    fn take_in(&mut self, role: Speaker, report: Report, referee: &mut Referee) {
        match report {
            Report::Said(bytes) => {
                referee.note(role, Happening::Said(&bytes));
                self.get_mut(other(role)).last_addressed = Instant::now();
            }
            Report::Errors(bytes) => self.get_mut(role).errors.push(&bytes),
            Report::Unheard(bytes) => referee.note(role, Happening::Unheard(bytes as u64)),
            Report::FellSilent(listener) => {
                referee.note(role, Happening::FellSilent);
                self.get_mut(other(role)).stdin = listener;
            }
            Report::Ended(outcome) => {
                referee.note(role, Happening::Ended(outcome));
                self.get_mut(role).has_ended = true;
            }
        }
        for side in self.0.iter_mut().filter(|side| side.has_ended) {
            side.stdin = None;
        }
    }
}

impl Activity for Sides {
    /// Looking into a pipe would block while it is being read, so sleeping since the last message has to do.
    fn is_waiting(&self, role: Speaker) -> bool {
        let side = self.get(role);
        !side.has_ended && side.running.state().idle_from > Some(side.last_addressed)
    }

    fn sees_reading(&self) -> bool {
        false
    }

    fn is_asleep(&self, role: Speaker) -> bool {
        self.get(role).running.state().idle_from.is_some()
    }

    fn is_runnable(&self, role: Speaker) -> bool {
        !self.get(role).has_ended && self.get(role).running.state().is_runnable
    }

    fn cpu(&self, role: Speaker) -> Duration {
        self.get(role).running.state().cpu
    }

    /// Windows keeps no count, so only the referee's samples show waiting for a core.
    fn starved(&self, _: Speaker) -> Duration {
        Duration::ZERO
    }

    fn relay_starved(&self) -> Duration {
        Duration::ZERO
    }
}

/// Runs both to their ends. An interactor that exits with any code but the accepting ones settles
/// the case, and the solution is then killed.
pub fn interact(
    (_, solution): (&mut Runner, &Request),
    (_, interactor): (&mut Runner, &Request),
    accepting_codes: &[i32],
    cancelled: Cancelled,
) -> io::Result<Interaction> {
    let mut referee = Referee::new(solution.bounds, interactor.bounds, accepting_codes);
    referee.transcript = solution.probes.transcribes.then(Transcript::default);
    let (reporter, reports) = mpsc::sync_channel(REPORTS);
    let ((solution_stdin, to_solution), (interactor_stdin, to_interactor)) =
        (pipes::pipe()?, pipes::pipe()?);
    let interactor = Side::start(
        Interactor,
        interactor,
        interactor_stdin,
        to_solution,
        &reporter,
    )?;
    let mut sides = Sides([
        Side::start(Solution, solution, solution_stdin, to_interactor, &reporter)?,
        interactor,
    ]);
    drop(reporter);
    let started = Instant::now();
    loop {
        let is_over = sides.0.iter().all(|side| side.has_ended);
        match reports.recv_timeout(if is_over { LAST_BYTES } else { TICK }) {
            Ok((role, report)) => sides.take_in(role, report, &mut referee),
            Err(_) if is_over => break,
            Err(RecvTimeoutError::Disconnected) => return Err(lost_watch()),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if is_over {
            continue;
        }
        if cancelled() {
            referee.cancel();
        }
        for order in referee.orders(started.elapsed(), &sides) {
            match order {
                Order::CloseInput(role) => sides.get_mut(role).stdin = None,
                Order::Kill(role) => sides.get(role).running.stop(),
            }
        }
    }
    let [own, theirs] = sides.0.map(|side| side.errors);
    Ok(referee.finish(own, theirs))
}
