//! The rules of a dialogue between a solution and an interactor, as a pure state machine.
//!
//! A back end relays the bytes between the two sides. It reports each [`DialogueEvent`] to the
//! [`DialogueState`], and carries out the [`RelayAction`]s that it gets back.
//!
//! The state machine decides when each side sees the end of its input. That makes "who failed
//! first" a fact rather than a race:
//!
//! - The interactor's stdin is closed only after the solution has exited. If the solution failed,
//!   the interactor also gets time to deal with all that it was sent.
//! - An interactor that ends before its stdin is closed has therefore judged what the solution
//!   wrote, and has not merely reacted to a crash.

mod interaction_log;
mod last_turns;
#[cfg(test)]
mod tests;

use std::time::Duration;

use crate::capture::HeadAndTail;
use crate::outcome::{Exit, Outcome, Run, Stop};
use crate::request::{MAX_STRETCH, Request, RunLimits};
use interaction_log::InteractionLog;
use judge_base::model::Speaker::{Interactor, Solution};
use judge_base::model::{DialogueLine, Speaker};
use last_turns::LastTurns;

/// A side that writes this much after the other has stopped reading is taken to write forever.
const MAX_UNREAD_BYTES: u64 = 64 << 20;
/// The wall time allowed for relaying each turn. The solution is not charged for it.
const TURN_ALLOWANCE: Duration = Duration::from_micros(200);
/// Looking at processes is costly, so they are sampled, and the deadline is checked, no more often
/// than this.
const ACTIVITY_INTERVAL: Duration = Duration::from_millis(20);
/// Where the system cannot tell reading from other sleep, a sleep this long counts as reading.
const SLEEP_TAKEN_FOR_READING: Duration = Duration::from_millis(100);

/// A solution's finished run against an interactor.
pub struct Interaction {
    pub solution: Run,
    pub dialogue: Dialogue,
}

/// What passed between a solution and an interactor.
pub struct Dialogue {
    pub interactor: Run,
    pub facts: DialogueFacts,
    /// The last lines that the two sides wrote.
    pub lines: Vec<DialogueLine>,
    /// The whole dialogue if the solution's request asked for a transcript, and otherwise empty.
    pub transcript: Vec<u8>,
}

impl Dialogue {
    pub fn last_words_of(&self, speaker: Speaker) -> String {
        let lines = self.lines.iter().filter(|line| line.from == speaker);
        lines.flat_map(|line| [line.text.as_str(), "\n"]).collect()
    }
}

/// How a dialogue ended, as far as that decides which side is to blame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DialogueFacts {
    /// The interactor ended without having been told of the solution's end.
    pub interactor_decided_alone: bool,
    /// At the solution's deadline both sides were asleep with nothing left to read.
    pub deadlocked: bool,
    /// The interactor ended without reading anything or waiting to, so it cannot have judged.
    pub interactor_took_no_part: bool,
}

/// Something that happened to one side.
#[derive(Clone, Copy, Debug)]
pub enum DialogueEvent<'a> {
    Wrote(&'a [u8]),
    /// This many of the side's bytes found the other side's stdin closed, or were never read.
    Unread(u64),
    /// The side's stdout has ended, and all of it has been passed on.
    OutputClosed,
    Ended(Outcome),
}

/// Something that the back end must do to one side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RelayAction {
    CloseInput(Speaker),
    Kill(Speaker),
}

/// What the state machine may ask the back end about a side's processes.
pub trait Activity {
    /// Whether the side has read all that it was sent, and is asleep waiting for more.
    fn is_waiting(&self, side: Speaker) -> bool;
    /// Whether `is_waiting` can tell reading from other sleep.
    fn sees_reading(&self) -> bool;
    fn is_asleep(&self, side: Speaker) -> bool;
    /// Whether the side is on a core, or waiting for one.
    fn is_runnable(&self, side: Speaker) -> bool;
    fn cpu(&self, side: Speaker) -> Duration;
    /// How long the side has waited for a free core, or zero if the system keeps no count.
    fn core_wait(&self, side: Speaker) -> Duration;
    /// How long the judge's relaying thread has waited for a free core during this dialogue.
    fn relay_core_wait(&self) -> Duration;
}

#[derive(Default)]
struct SideState {
    limits: RunLimits,
    /// The bytes that this side has written to stdout.
    written: u64,
    /// How many of those bytes the other side will never read.
    unread: u64,
    output_is_closed: bool,
    input_is_closed: bool,
    killed_for: Option<Stop>,
    outcome: Option<Outcome>,
}

impl SideState {
    fn is_running(&self) -> bool {
        self.outcome.is_none() && self.killed_for.is_none()
    }

    fn into_run(self, errors: HeadAndTail) -> Run {
        let mut outcome = self.outcome.unwrap_or_default();
        outcome.output += self.written;
        // The back end reports every `Kill` as a mere request. Only this state knows its reason.
        if outcome.stopped == Some(Stop::Request) {
            outcome.stopped = self.killed_for;
        }
        Run::new(outcome, errors)
    }
}

#[derive(Default)]
pub struct DialogueState<'a> {
    solution: SideState,
    interactor: SideState,
    /// An interactor that exits with any other code has rejected the solution, which is then
    /// killed.
    finishing_codes: &'a [i32],
    last_turns: LastTurns,
    log: Option<InteractionLog>,
    solution_ended_at: Option<Duration>,
    /// Since when the interactor has been waiting for input without a break.
    interactor_waits_from: Option<Duration>,
    /// The interactor's stdout ended while the solution was still alive.
    interactor_closed_output_first: bool,
    /// The interactor was seen waiting for input before the solution had written anything.
    interactor_has_waited: bool,
    interactor_cpu: Duration,
    deadlocked: bool,
    sampled_at: Duration,
    /// How much the solution had written at the last sample.
    written_at_sample: u64,
    /// The total time for which samples found a side on a core or waiting for one.
    time_runnable: Duration,
    /// The actions that the back end has not yet been given.
    actions: Vec<RelayAction>,
}

impl<'a> DialogueState<'a> {
    pub fn new(solution: &Request, interactor: &Request, finishing_codes: &'a [i32]) -> Self {
        let side = |request: &Request| SideState {
            limits: request.limits,
            ..SideState::default()
        };
        Self {
            solution: side(solution),
            interactor: side(interactor),
            finishing_codes,
            log: solution.debug.transcribes.then(InteractionLog::default),
            ..Self::default()
        }
    }

    fn side_mut(&mut self, side: Speaker) -> &mut SideState {
        match side {
            Solution => &mut self.solution,
            Interactor => &mut self.interactor,
        }
    }

    pub fn record(&mut self, side: Speaker, event: DialogueEvent) {
        match event {
            DialogueEvent::Wrote([]) => {}
            DialogueEvent::Wrote(bytes) => {
                self.side_mut(side).written += bytes.len() as u64;
                self.last_turns.record(side, bytes);
                if let Some(log) = &mut self.log {
                    log.record(side, bytes);
                }
            }
            DialogueEvent::Unread(bytes) => self.side_mut(side).unread += bytes,
            DialogueEvent::OutputClosed => self.side_mut(side).output_is_closed = true,
            DialogueEvent::Ended(outcome) => self.side_mut(side).outcome = Some(outcome),
        }
        let state = self.side_mut(side);
        if state.unread > MAX_UNREAD_BYTES || state.written > state.limits.output {
            self.kill(side, Stop::Output);
        }
    }

    /// The number of turns so far. A turn is all that one side writes before the other writes
    /// again.
    #[cfg(unix)]
    pub fn turns(&self) -> u32 {
        self.last_turns.turn_count
    }

    pub fn cancel(&mut self) {
        self.kill(Solution, Stop::Request);
        self.kill(Interactor, Stop::Request);
    }

    /// What the back end must do now, `elapsed` after the start. No action is returned twice.
    pub fn take_actions(
        &mut self,
        elapsed: Duration,
        activity: &impl Activity,
    ) -> Vec<RelayAction> {
        if self.interactor.output_is_closed {
            self.interactor_closed_output_first |= self.solution.outcome.is_none();
            self.close_input(Solution);
        }
        if let Some(outcome) = self.interactor.outcome {
            self.interactor_cpu = outcome.cpu;
            let accepts = |code: &i32| outcome.exit == Exit::Code(*code);
            if !self.finishing_codes.iter().any(accepts) {
                self.kill(Solution, Stop::Request);
            }
        } else if let Some(outcome) = self.solution.outcome {
            self.after_solution(outcome, elapsed, activity);
        }
        if self.solution.is_running() && elapsed >= self.sampled_at + ACTIVITY_INTERVAL {
            self.sample_activity(elapsed, activity);
            self.enforce_deadline(elapsed, activity);
        }
        std::mem::take(&mut self.actions)
    }

    /// Closes the interactor's stdin once that cannot change who is blamed, and kills an interactor
    /// that goes on for longer than its wall limit.
    fn after_solution(&mut self, solution: Outcome, elapsed: Duration, activity: &impl Activity) {
        let since_end = elapsed - *self.solution_ended_at.get_or_insert(elapsed);
        let wall = self.interactor.limits.wall;
        let succeeded = solution.exit == Exit::Code(0);
        if self.solution.output_is_closed && !self.interactor.input_is_closed {
            // After a failure, a busy interactor may be about to reject what it has already read.
            let may_close =
                succeeded || self.interactor_wants_more(elapsed, activity) || since_end > wall / 2;
            if may_close {
                self.close_input(Interactor);
            }
        }
        // The first comparison spares the costly look at the processes.
        if since_end > wall
            && since_end > wall + activity.core_wait(Interactor) + activity.relay_core_wait()
        {
            // `idle` is not measured, since only a solution's is ever read.
            self.kill(Interactor, Stop::Deadline { idle: true });
        }
    }

    /// Whether the interactor is now waiting for input. Each call also notes since when it has
    /// been.
    fn interactor_wants_more(&mut self, elapsed: Duration, activity: &impl Activity) -> bool {
        let from = self.interactor_waits_from.unwrap_or(elapsed);
        let is_waiting = activity.is_waiting(Interactor);
        self.interactor_waits_from = is_waiting.then_some(from);
        is_waiting && (activity.sees_reading() || elapsed > from + SLEEP_TAKEN_FOR_READING)
    }

    /// Notes what can only be seen while the two sides run.
    fn sample_activity(&mut self, elapsed: Duration, activity: &impl Activity) {
        if activity.is_runnable(Solution) || activity.is_runnable(Interactor) {
            self.time_runnable += elapsed - self.sampled_at;
        }
        self.sampled_at = elapsed;
        if !self.interactor_has_waited && self.solution.written == 0 && self.interactor.is_running()
        {
            self.interactor_has_waited = activity.is_waiting(Interactor);
        }
    }

    /// Kills a solution that is past its deadline. The deadline is its wall limit, extended by the
    /// time for relaying, the interactor's CPU time, and the time that anyone waited for a core.
    /// With a limit of 2 s, 1 s of the interactor's and 3 s of waiting, it is a little over 6 s.
    ///
    /// Waiting cannot extend the deadline for ever. At [`MAX_STRETCH`] times what the deadline
    /// would be without waiting, the solution is killed as starved, which is not its fault.
    fn enforce_deadline(&mut self, elapsed: Duration, activity: &impl Activity) {
        let wall = self.solution.limits.wall;
        let written = self.solution.written;
        let is_stalled = std::mem::replace(&mut self.written_at_sample, written) == written;
        let time_used = elapsed.saturating_sub(TURN_ALLOWANCE * self.last_turns.turn_count);
        // No extension can matter yet, so the costly look at the processes is spared.
        if time_used <= wall {
            return;
        }
        self.interactor_cpu = self.interactor_cpu.max(activity.cpu(Interactor));
        // There are two estimates of how long the sides have waited, and the larger is taken. The
        // system's count is exact, but forgets threads that have ended. By our samples, a side
        // waited whenever it was runnable and yet used no CPU time.
        let counted_wait = activity.core_wait(Solution) + activity.core_wait(Interactor);
        let cpu = activity.cpu(Solution) + self.interactor_cpu;
        let sampled_wait = self.time_runnable.saturating_sub(cpu);
        let core_wait = counted_wait.max(sampled_wait) + activity.relay_core_wait();
        let deadline_without_waiting = wall + self.interactor_cpu;
        if time_used > deadline_without_waiting + core_wait {
            // The sides are sampled one after the other, so both may seem to wait in a dialogue
            // that is still going on. Only one that has stalled counts as deadlocked.
            self.deadlocked = is_stalled
                && self.interactor.outcome.is_none()
                && activity.is_waiting(Interactor)
                && activity.is_waiting(Solution);
            let idle = activity.is_asleep(Solution);
            self.kill(Solution, Stop::Deadline { idle });
        } else if time_used > deadline_without_waiting * MAX_STRETCH {
            self.kill(Solution, Stop::Starved);
        }
    }

    fn close_input(&mut self, side: Speaker) {
        if !self.side_mut(side).input_is_closed {
            self.side_mut(side).input_is_closed = true;
            self.actions.push(RelayAction::CloseInput(side));
        }
    }

    fn kill(&mut self, side: Speaker, reason: Stop) {
        if self.side_mut(side).is_running() {
            self.side_mut(side).killed_for = Some(reason);
            self.actions.push(RelayAction::Kill(side));
        }
    }

    pub fn finish(self, [solution_stderr, interactor_stderr]: [HeadAndTail; 2]) -> Interaction {
        // Closing its stdin is how the interactor is told that the solution has ended.
        let was_told_of_end = self.interactor.input_is_closed;
        // From a solution that wrote nothing, the end of the input is all there is to read.
        let has_read = match self.solution.written {
            0 => was_told_of_end,
            written => self.solution.unread < written,
        };
        let took_part = has_read || self.interactor_has_waited;
        // The interactor can decide on the solution's words, or on its silence while it is alive.
        let could_decide = self.solution.written > 0 || self.interactor_closed_output_first;
        let dialogue = Dialogue {
            facts: DialogueFacts {
                interactor_decided_alone: could_decide && !was_told_of_end,
                deadlocked: self.deadlocked,
                interactor_took_no_part: !took_part,
            },
            interactor: self.interactor.into_run(interactor_stderr),
            lines: self.last_turns.into_lines(),
            transcript: self.log.unwrap_or_default().text,
        };
        let solution = self.solution.into_run(solution_stderr);
        Interaction { solution, dialogue }
    }
}
