//! Plays scripted dialogues through the state machine.

use super::DialogueEvent::{Ended, OutputClosed, Unread, Wrote};
use super::RelayAction::{CloseInput, Kill};
use super::*;
use crate::request::{Access, DebugOptions};

const LIMITS: RunLimits = RunLimits {
    cpu: Duration::from_secs(1),
    wall: Duration::from_secs(3),
    memory: 1000,
    output: 10,
    tasks: 1,
};

/// What both sides appear to be doing. Times are in seconds.
#[derive(Clone, Copy, Default)]
struct FakeActivity {
    waiting: bool,
    sees_reading: bool,
    cpu: u64,
    core_wait: u64,
    runnable: bool,
}

const BUSY: FakeActivity = FakeActivity {
    waiting: false,
    sees_reading: true,
    cpu: 0,
    core_wait: 0,
    runnable: false,
};
const WAITING: FakeActivity = FakeActivity {
    waiting: true,
    ..BUSY
};

impl Activity for FakeActivity {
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

    fn relay_core_wait(&self) -> Duration {
        Duration::ZERO
    }

    fn cpu(&self, _: Speaker) -> Duration {
        Duration::from_secs(self.cpu)
    }

    fn core_wait(&self, _: Speaker) -> Duration {
        Duration::from_secs(self.core_wait)
    }
}

fn exits(code: i32) -> DialogueEvent<'static> {
    Ended(Outcome {
        exit: Exit::Code(code),
        ..Outcome::default()
    })
}

fn killed() -> DialogueEvent<'static> {
    Ended(Outcome {
        stopped: Some(Stop::Request),
        exit: Exit::Signal(9),
        ..Outcome::default()
    })
}

/// The second of the step, the side, that side's events, the activity of both sides, and the
/// actions that must follow.
type Step<'a> = (
    u64,
    Speaker,
    &'a [DialogueEvent<'a>],
    FakeActivity,
    &'a [RelayAction],
);

#[track_caller]
fn play(steps: &[Step]) -> Interaction {
    let request = Request {
        argv: Vec::new(),
        env: Vec::new(),
        folder: "".into(),
        preloaded: 0,
        limits: LIMITS,
        access: Access::default(),
        files: Vec::new(),
        debug: DebugOptions {
            transcribes: true,
            aborts_at_limit: false,
        },
    };
    let mut dialogue = DialogueState::new(&request, &request, &[42]);
    for (number, (second, side, events, activity, actions)) in steps.iter().enumerate() {
        for event in *events {
            dialogue.record(*side, *event);
        }
        assert_eq!(
            dialogue.take_actions(Duration::from_secs(*second), activity),
            *actions,
            "step {number}"
        );
    }
    dialogue.finish(Default::default())
}

#[test]
fn a_clean_end_reaches_the_interactor_once_all_is_passed_on() {
    let end = play(&[
        (0, Solution, &[Wrote(b"1\n"), exits(0)], BUSY, &[]),
        (
            0,
            Solution,
            &[OutputClosed],
            BUSY,
            &[CloseInput(Interactor)],
        ),
        (0, Interactor, &[exits(43)], BUSY, &[]),
    ]);
    assert!(!end.dialogue.facts.interactor_decided_alone);
    assert_eq!(
        (
            end.dialogue.lines[0].text.as_str(),
            end.solution.outcome.output
        ),
        ("1", 2)
    );
}

#[test]
fn a_crash_is_kept_from_an_interactor_that_is_still_thinking() {
    let crash = [Wrote(b"1\n"), OutputClosed, exits(1)];
    let rejected = play(&[
        (0, Solution, &crash, BUSY, &[]),
        (1, Interactor, &[exits(43)], BUSY, &[]),
    ]);
    assert!(rejected.dialogue.facts.interactor_decided_alone);
    for (second, activity) in [(1, WAITING), (2, BUSY)] {
        let told = play(&[
            (0, Solution, &crash, BUSY, &[]),
            (second, Interactor, &[], activity, &[CloseInput(Interactor)]),
        ]);
        assert!(!told.dialogue.facts.interactor_decided_alone);
    }
}

#[test]
fn where_reading_looks_like_sleep_a_crash_is_kept_from_an_interactor_that_naps() {
    let crash = [Wrote(b"1\n"), OutputClosed, exits(1)];
    let asleep = FakeActivity {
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
        &[OutputClosed, exits(42)],
        BUSY,
        &[CloseInput(Solution)],
    )]);
    let end = play(&[
        (
            0,
            Interactor,
            &[OutputClosed, exits(43)],
            BUSY,
            &[CloseInput(Solution), Kill(Solution)],
        ),
        (0, Solution, &[killed()], BUSY, &[]),
    ]);
    assert_eq!(end.solution.outcome.stopped, Some(Stop::Request));
    assert!(end.dialogue.facts.interactor_decided_alone);
}

#[test]
fn the_deadline_leaves_out_the_interactors_time_and_load() {
    for (activity, last_second, idle) in [
        (WAITING, 3, true),
        (BUSY, 3, false),
        (FakeActivity { cpu: 2, ..BUSY }, 5, false),
        (
            FakeActivity {
                core_wait: 2,
                ..BUSY
            },
            7,
            false,
        ),
    ] {
        let end = play(&[
            (last_second, Solution, &[], activity, &[]),
            (last_second + 1, Solution, &[], activity, &[Kill(Solution)]),
            (last_second + 1, Solution, &[killed()], activity, &[]),
        ]);
        assert_eq!(end.solution.outcome.stopped, Some(Stop::Deadline { idle }));
        assert_eq!(end.dialogue.facts.deadlocked, activity.waiting);
    }
}

#[test]
fn endless_load_ends_the_dialogue_without_blaming_the_solution() {
    for activity in [
        FakeActivity {
            core_wait: 99,
            ..BUSY
        },
        FakeActivity {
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
            &[OutputClosed, exits(0)],
            BUSY,
            &[CloseInput(Interactor)],
        ),
        (12, Interactor, &[], BUSY, &[]),
        (13, Interactor, &[], BUSY, &[Kill(Interactor)]),
    ]);
}

#[test]
fn a_side_that_never_stops_writing_is_killed_for_its_output() {
    for flood in [Wrote(&[b'x'; 11]), Unread(MAX_UNREAD_BYTES + 1)] {
        let end = play(&[
            (0, Solution, &[flood], BUSY, &[Kill(Solution)]),
            (0, Solution, &[killed()], BUSY, &[]),
        ]);
        assert_eq!(end.solution.outcome.stopped, Some(Stop::Output));
    }
}

#[test]
fn the_transcript_marks_each_line_and_breaks_one_that_is_interrupted() {
    let end = play(&[
        (0, Interactor, &[Wrote(b"1\n2")], BUSY, &[]),
        (0, Solution, &[Wrote(b"3"), Wrote(b"4\n")], BUSY, &[]),
    ]);
    assert_eq!(end.dialogue.transcript, b"<1\n<2\n>34\n");
}

#[test]
fn a_long_turn_is_shown_from_its_end() {
    let mut turns = LastTurns::default();
    turns.record(Solution, b"1\n2\n3\n4\n5\n6\n7\n8\n9\n");
    let lines: String = turns
        .into_lines()
        .into_iter()
        .map(|line| line.text)
        .collect();
    assert_eq!(lines, "…23456789");
}
