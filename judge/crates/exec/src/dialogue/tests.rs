use std::time::Duration;

use super::Happening::{Ended, FellSilent, Said, Unheard};
use super::Order::{CloseInput, Kill};
use super::*;
use crate::outcome::{Exit, Outcome, Stop};
use crate::request::Bounds;

const BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(1),
    wall: Duration::from_secs(3),
    memory: 1000,
    output: 10,
    tasks: 1,
};

#[derive(Clone, Copy, Default)]
struct Both {
    waiting: bool,
    sees_reading: bool,
    cpu: u64,
    starved: u64,
    runnable: bool,
}

const BUSY: Both = Both {
    waiting: false,
    sees_reading: true,
    cpu: 0,
    starved: 0,
    runnable: false,
};
const WAITING: Both = Both {
    waiting: true,
    ..BUSY
};

impl Activity for Both {
    fn is_waiting(&self, _: Speaker) -> bool {
        self.waiting
    }

    fn sees_reading(&self) -> bool {
        self.sees_reading
    }

    fn is_asleep(&self, _: Speaker) -> bool {
        self.waiting
    }

    fn is_runnable(&self, _: Speaker) -> bool {
        self.runnable
    }

    fn relay_starved(&self) -> Duration {
        Duration::ZERO
    }

    fn cpu(&self, _: Speaker) -> Duration {
        Duration::from_secs(self.cpu)
    }

    fn starved(&self, _: Speaker) -> Duration {
        Duration::from_secs(self.starved)
    }
}

fn exits(code: i32) -> Happening<'static> {
    Ended(Outcome {
        exit: Exit::Code(code),
        ..Outcome::default()
    })
}

fn killed() -> Happening<'static> {
    Ended(Outcome {
        stopped: Some(Stop::Request),
        exit: Exit::Signal(9),
        ..Outcome::default()
    })
}

/// The second at which it happens, to whom, what; the state of both; the orders that must follow.
type Step<'a> = (u64, Speaker, &'a [Happening<'a>], Both, &'a [Order]);

#[track_caller]
fn play(steps: &[Step]) -> Interaction {
    let mut referee = Referee::new(BOUNDS, BOUNDS, &[42]);
    for (number, (second, side, happenings, activity, orders)) in steps.iter().enumerate() {
        for happening in *happenings {
            referee.note(*side, *happening);
        }
        assert_eq!(
            referee.orders(Duration::from_secs(*second), activity),
            *orders,
            "step {number}"
        );
    }
    referee.finish(Ends::default(), Ends::default())
}

#[test]
fn a_clean_end_reaches_the_interactor_once_all_is_passed_on() {
    let end = play(&[
        (0, Solution, &[Said(b"1\n"), exits(0)], BUSY, &[]),
        (0, Solution, &[FellSilent], BUSY, &[CloseInput(Interactor)]),
        (0, Interactor, &[exits(43)], BUSY, &[]),
    ]);
    assert!(!end.ruling.interactor_decided_alone);
    assert_eq!(
        (end.lines[0].text.as_str(), end.solution.outcome.output),
        ("1", 2)
    );
}

#[test]
fn a_crash_is_kept_from_an_interactor_that_is_still_thinking() {
    let crash = [Said(b"1\n"), FellSilent, exits(1)];
    let rejected = play(&[
        (0, Solution, &crash, BUSY, &[]),
        (1, Interactor, &[exits(43)], BUSY, &[]),
    ]);
    assert!(rejected.ruling.interactor_decided_alone);
    for (second, activity) in [(1, WAITING), (2, BUSY)] {
        let told = play(&[
            (0, Solution, &crash, BUSY, &[]),
            (second, Interactor, &[], activity, &[CloseInput(Interactor)]),
        ]);
        assert!(!told.ruling.interactor_decided_alone);
    }
}

#[test]
fn where_reading_looks_like_sleep_a_crash_is_kept_from_an_interactor_that_naps() {
    let crash = [Said(b"1\n"), FellSilent, exits(1)];
    let asleep = Both {
        sees_reading: false,
        ..WAITING
    };
    play(&[
        (0, Solution, &crash, asleep, &[]),
        (1, Interactor, &[], BUSY, &[]),
        (1, Interactor, &[], asleep, &[]),
    ]);
    play(&[
        (0, Solution, &crash, asleep, &[]),
        (1, Interactor, &[], asleep, &[CloseInput(Interactor)]),
    ]);
}

#[test]
fn only_a_rejection_ends_the_solution() {
    play(&[(
        0,
        Interactor,
        &[FellSilent, exits(42)],
        BUSY,
        &[CloseInput(Solution)],
    )]);
    let end = play(&[
        (
            0,
            Interactor,
            &[FellSilent, exits(43)],
            BUSY,
            &[CloseInput(Solution), Kill(Solution)],
        ),
        (0, Solution, &[killed()], BUSY, &[]),
    ]);
    assert_eq!(end.solution.outcome.stopped, Some(Stop::Request));
    assert!(end.ruling.interactor_decided_alone);
}

#[test]
fn the_deadline_leaves_out_the_interactors_time_and_load() {
    for (activity, last_second, idle) in [
        (WAITING, 3, true),
        (BUSY, 3, false),
        (Both { cpu: 2, ..BUSY }, 5, false),
        (Both { starved: 2, ..BUSY }, 7, false),
    ] {
        let end = play(&[
            (last_second, Solution, &[], activity, &[]),
            (last_second + 1, Solution, &[], activity, &[Kill(Solution)]),
            (last_second + 1, Solution, &[killed()], activity, &[]),
        ]);
        assert_eq!(end.solution.outcome.stopped, Some(Stop::Deadline { idle }));
        assert_eq!(end.ruling.deadlocked, activity.waiting);
    }
}

#[test]
fn endless_load_ends_the_dialogue_without_blaming_the_solution() {
    for activity in [
        Both {
            starved: 99,
            ..BUSY
        },
        Both {
            runnable: true,
            ..BUSY
        },
    ] {
        let end = play(&[
            (90, Solution, &[], activity, &[]),
            (91, Solution, &[], activity, &[Kill(Solution)]),
            (91, Solution, &[killed()], activity, &[]),
        ]);
        assert_eq!(end.solution.outcome.stopped, Some(Stop::Starved));
    }
}

#[test]
fn an_interactor_that_outlives_the_solution_for_too_long_is_killed() {
    play(&[
        (
            9,
            Solution,
            &[FellSilent, exits(0)],
            BUSY,
            &[CloseInput(Interactor)],
        ),
        (12, Interactor, &[], BUSY, &[]),
        (13, Interactor, &[], BUSY, &[Kill(Interactor)]),
    ]);
}

#[test]
fn a_side_that_never_stops_talking_is_killed_for_its_output() {
    for flood in [Said(&[b'x'; 11]), Unheard(UNHEARD_BYTES + 1)] {
        let end = play(&[
            (0, Solution, &[flood], BUSY, &[Kill(Solution)]),
            (0, Solution, &[killed()], BUSY, &[]),
        ]);
        assert_eq!(end.solution.outcome.stopped, Some(Stop::Output));
    }
}
