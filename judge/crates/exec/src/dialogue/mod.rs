//! The rules of a dialogue between a solution and an interactor, as a pure state machine. A back
//! end relays the bytes, tells the [`Referee`] what happens, and carries out its orders.
//!
//! The referee decides when each side learns of the other's end. That makes "who failed first" a
//! fact rather than a race:
//!
//! - the solution's end reaches the interactor only once the solution has exited, and, if it
//!   failed, once the interactor has dealt with all that it was sent;
//! - an interactor that ends before that has therefore judged the dialogue, not the silence.

#[cfg(test)]
mod tests;

use std::time::Duration;

use super::ends::Ends;
use super::last_turns::LastTurns;
use super::outcome::{Exit, Outcome, Run, Stop};
use super::request::{Bounds, MAX_STRETCH};
use super::transcript::Transcript;
use judge_base::model::Speaker::{Interactor, Solution};
use judge_base::model::{Speaker, Utterance};

/// A side that says this much to one that is gone will never stop.
const UNHEARD_BYTES: u64 = 64 << 20;
/// The wall time that passing the word once may take; the solution is not charged for it.
const TURN_ALLOWANCE: Duration = Duration::from_micros(200);
/// Looking at processes is costly, so the deadline is checked no more often than this.
const DEADLINE_INTERVAL: Duration = Duration::from_millis(20);
/// Where reading looks like any other sleep, a shorter one is not taken for it.
const LONGEST_NAP: Duration = Duration::from_millis(100);

pub struct Interaction {
    pub solution: Run,
    pub interactor: Run,
    pub ruling: Ruling,
    pub lines: Vec<Utterance>,
    /// Empty unless the solution's run was transcribed.
    pub transcript: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ruling {
    /// The interactor ended without having been told of the solution's end.
    pub interactor_decided_alone: bool,
    /// At the solution's deadline both sides were asleep with nothing left to read.
    pub deadlocked: bool,
    /// The interactor ended without reading anything or waiting to, so it cannot have judged.
    pub interactor_took_no_part: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Happening<'a> {
    Said(&'a [u8]),
    /// So many of its bytes found the other side's input closed, or were never read.
    Unheard(u64),
    /// Its output has ended, and all of it has been passed on.
    FellSilent,
    Ended(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    CloseInput(Speaker),
    Kill(Speaker),
}

/// What the referee may ask about a side's processes.
pub trait Activity {
    /// Whether it has read all that it was sent, and is asleep waiting for more.
    fn is_waiting(&self, side: Speaker) -> bool;
    /// Whether `is_waiting` can tell reading from other sleep.
    fn sees_reading(&self) -> bool;
    fn is_asleep(&self, side: Speaker) -> bool;
    /// Whether it is on a core, or waiting for one.
    fn is_runnable(&self, side: Speaker) -> bool;
    fn cpu(&self, side: Speaker) -> Duration;
    /// How long it has waited for a free core.
    fn starved(&self, side: Speaker) -> Duration;
    /// The same for the judge, while it relayed.
    fn relay_starved(&self) -> Duration;
}

struct Party {
    bounds: Bounds,
    spoken: u64,
    unheard: u64,
    is_silent: bool,
    input_is_closed: bool,
    killed_for: Option<Stop>,
    outcome: Option<Outcome>,
}

impl Party {
    fn new(bounds: Bounds) -> Self {
        Self {
            bounds,
            spoken: 0,
            unheard: 0,
            is_silent: false,
            input_is_closed: false,
            killed_for: None,
            outcome: None,
        }
    }

    fn is_running(&self) -> bool {
        self.outcome.is_none() && self.killed_for.is_none()
    }

    fn into_run(self, errors: Ends) -> Run {
        let mut outcome = self.outcome.unwrap_or_default();
        outcome.output += self.spoken;
        if outcome.stopped == Some(Stop::Request) {
            outcome.stopped = self.killed_for;
        }
        Run::new(outcome, errors)
    }
}

pub struct Referee<'a> {
    solution: Party,
    interactor: Party,
    /// An interactor that exits with any other code settles the case.
    accepting_codes: &'a [i32],
    last_turns: LastTurns,
    pub transcript: Option<Transcript>,
    solution_ended_at: Option<Duration>,
    interactor_waits_from: Option<Duration>,
    interactor_fell_silent_first: bool,
    /// It was seen waiting for the solution's first word.
    interactor_has_listened: bool,
    interactor_cpu: Duration,
    deadlocked: bool,
    /// When the deadline was last checked, and for how long so far a side was found wanting a core.
    checked_at: Duration,
    runnable: Duration,
    orders: Vec<Order>,
}

impl<'a> Referee<'a> {
    pub fn new(solution: Bounds, interactor: Bounds, accepting_codes: &'a [i32]) -> Self {
        Self {
            solution: Party::new(solution),
            interactor: Party::new(interactor),
            accepting_codes,
            last_turns: LastTurns::default(),
            transcript: None,
            solution_ended_at: None,
            interactor_waits_from: None,
            interactor_fell_silent_first: false,
            interactor_has_listened: false,
            interactor_cpu: Duration::ZERO,
            deadlocked: false,
            checked_at: Duration::ZERO,
            runnable: Duration::ZERO,
            orders: Vec::new(),
        }
    }

    fn party(&mut self, side: Speaker) -> &mut Party {
        match side {
            Solution => &mut self.solution,
            Interactor => &mut self.interactor,
        }
    }

    pub fn note(&mut self, side: Speaker, happening: Happening) {
        match happening {
            Happening::Said([]) => {}
            Happening::Said(bytes) => {
                self.party(side).spoken += bytes.len() as u64;
                self.last_turns.record(side, bytes);
                if let Some(transcript) = &mut self.transcript {
                    transcript.record(side, bytes);
                }
            }
            Happening::Unheard(bytes) => self.party(side).unheard += bytes,
            Happening::FellSilent => self.party(side).is_silent = true,
            Happening::Ended(outcome) => self.party(side).outcome = Some(outcome),
        }
        let party = self.party(side);
        if party.unheard > UNHEARD_BYTES || party.spoken > party.bounds.output {
            self.kill(side, Stop::Output);
        }
    }

    /// How often the word has passed from one side to the other.
    #[cfg(unix)]
    pub fn turns(&self) -> u32 {
        self.last_turns.turn_count
    }

    pub fn cancel(&mut self) {
        self.kill(Solution, Stop::Request);
        self.kill(Interactor, Stop::Request);
    }

    /// What is to be done now, `elapsed` after the start. No order is given twice.
    pub fn orders(&mut self, elapsed: Duration, activity: &impl Activity) -> Vec<Order> {
        if self.interactor.is_silent {
            self.interactor_fell_silent_first |= self.solution.outcome.is_none();

            self.close_input(Solution);
        }
        if let Some(outcome) = self.interactor.outcome {
            self.interactor_cpu = outcome.cpu;
            let accepts = |code: &i32| outcome.exit == Exit::Code(*code);
            if !self.accepting_codes.iter().any(accepts) {
                self.kill(Solution, Stop::Request);
            }
        } else if let Some(outcome) = self.solution.outcome {
            self.outlive_solution(outcome, elapsed, activity);
        }
        if self.solution.is_running() && elapsed >= self.checked_at + DEADLINE_INTERVAL {
            self.check_deadline(elapsed, activity);
        }
        std::mem::take(&mut self.orders)
    }

    /// Tells the interactor of the solution's end when that is safe, and gives it so long to finish.
    fn outlive_solution(&mut self, solution: Outcome, elapsed: Duration, activity: &impl Activity) {
        let since = elapsed - *self.solution_ended_at.get_or_insert(elapsed);
        let wall = self.interactor.bounds.wall;
        let succeeded = solution.exit == Exit::Code(0);
        if self.solution.is_silent
            && !self.interactor.input_is_closed
            && (succeeded || self.interactor_wants_more(elapsed, activity) || since > wall / 2)
        {
            self.close_input(Interactor);
        }
        if since > wall && since > wall + activity.starved(Interactor) + activity.relay_starved() {
            self.kill(Interactor, Stop::Deadline { idle: true });
        }
    }

    fn interactor_wants_more(&mut self, elapsed: Duration, activity: &impl Activity) -> bool {
        let from = self.interactor_waits_from.unwrap_or(elapsed);
        let is_waiting = activity.is_waiting(Interactor);
        self.interactor_waits_from = is_waiting.then_some(from);
        is_waiting && (activity.sees_reading() || elapsed > from + LONGEST_NAP)
    }

    /// The solution is not charged for the interactor's thinking, for relaying, or for load.
    fn check_deadline(&mut self, elapsed: Duration, activity: &impl Activity) {
        if activity.is_runnable(Solution) || activity.is_runnable(Interactor) {
            self.runnable += elapsed - self.checked_at;
        }
        self.checked_at = elapsed;
        if self.solution.spoken == 0
            && !self.interactor_has_listened
            && self.interactor.is_running()
        {
            self.interactor_has_listened = activity.is_waiting(Interactor);
        }
        let wall = self.solution.bounds.wall;
        let charged = elapsed.saturating_sub(TURN_ALLOWANCE * self.last_turns.turn_count);
        if charged <= wall {
            return;
        }
        self.interactor_cpu = self.interactor_cpu.max(activity.cpu(Interactor));
        // The system's own count is exact, but forgets threads that have ended.
        let counted = activity.starved(Solution) + activity.starved(Interactor);
        let sampled = self
            .runnable
            .saturating_sub(activity.cpu(Solution) + self.interactor_cpu);
        let starved = counted.max(sampled) + activity.relay_starved();
        let allowed = wall + self.interactor_cpu;
        if charged > allowed + starved {
            self.deadlocked = self.interactor.outcome.is_none()
                && activity.is_waiting(Interactor)
                && activity.is_waiting(Solution);
            self.kill(
                Solution,
                Stop::Deadline {
                    idle: activity.is_asleep(Solution),
                },
            );
        } else if charged > allowed * MAX_STRETCH {
            self.kill(Solution, Stop::Starved);
        }
    }

    fn close_input(&mut self, side: Speaker) {
        if !std::mem::replace(&mut self.party(side).input_is_closed, true) {
            self.orders.push(Order::CloseInput(side));
        }
    }

    fn kill(&mut self, side: Speaker, reason: Stop) {
        if self.party(side).is_running() {
            self.party(side).killed_for = Some(reason);
            self.orders.push(Order::Kill(side));
        }
    }

    pub fn finish(self, solution_stderr: Ends, interactor_stderr: Ends) -> Interaction {
        let has_read_nothing = match self.solution.spoken {
            0 => !self.interactor.input_is_closed,
            spoken => self.solution.unheard >= spoken,
        };
        let had_grounds = self.solution.spoken > 0 || self.interactor_fell_silent_first;
        Interaction {
            ruling: Ruling {
                interactor_decided_alone: had_grounds && !self.interactor.input_is_closed,
                deadlocked: self.deadlocked,
                interactor_took_no_part: has_read_nothing && !self.interactor_has_listened,
            },
            solution: self.solution.into_run(solution_stderr),
            interactor: self.interactor.into_run(interactor_stderr),
            lines: self.last_turns.into_lines(),
            transcript: self.transcript.unwrap_or_default().text,
        }
    }
}
