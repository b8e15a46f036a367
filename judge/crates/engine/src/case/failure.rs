//! Why a run failed before its output mattered. This file is pure.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::execution::Execution;
use crate::session::MAX_TASKS;
use judge_base::model::Limits;
use judge_base::model::units::{show_size, show_time};
use judge_exec::{Exit, HAS_SANDBOX, Outcome, Stop, signals};

/// A time or a size is close to its limit if their ratio lies in this range.
const CLOSE: std::ops::RangeInclusive<f64> = 0.9..=1.1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    Memory {
        limit: u64,
    },
    /// A runtime that is told the memory limit, such as the JVM, reported that it reached it.
    HeapFull,
    Cpu {
        used: Duration,
        limit: Duration,
        was_stopped: bool,
    },
    /// The wall-clock deadline passed. The solution was `idle` if it was asleep at that time.
    Deadline {
        wall: Duration,
        cpu: Duration,
        idle: bool,
    },
    Output {
        limit: u64,
    },
    /// The solution started too many processes and threads.
    Tasks {
        limit: u64,
    },
    Signal(i32),
    ExitCode(i32),
    MissingFile(String),
    /// The solution exited while the interactor had much more to say.
    LeftEarly,
}

impl Failure {
    /// `out_of_memory` is what the language's runtime prints when its heap is full.
    pub fn of(execution: &Execution, limits: &Limits, out_of_memory: Option<&str>) -> Option<Self> {
        // Limits come before the exit status: a run that we killed also dies of a signal.
        if let Some(failure) = Self::of_limits(&execution.outcome, limits) {
            return Some(failure);
        }
        let crash = match (execution.outcome.stopped, execution.outcome.exit) {
            (Some(Stop::Tasks), _) => Self::Tasks {
                limit: execution.task_limit,
            },
            (_, Exit::Signal(signal)) => Self::Signal(signal),
            (_, Exit::Code(0)) => return execution.missing_file.clone().map(Self::MissingFile),
            (_, Exit::Code(code)) => Self::ExitCode(code),
        };
        let is_heap_full = out_of_memory.is_some_and(|sign| execution.stderr.contains(sign));
        Some(if is_heap_full { Self::HeapFull } else { crash })
    }

    fn of_limits(outcome: &Outcome, limits: &Limits) -> Option<Self> {
        let (cpu, wall, stopped) = (outcome.cpu, outcome.wall, outcome.stopped);
        if outcome.peak_memory > limits.memory {
            let limit = limits.memory;
            Some(Self::Memory { limit })
        } else if cpu > limits.cpu || stopped == Some(Stop::Cpu) {
            Some(Self::Cpu {
                used: cpu,
                limit: limits.cpu,
                was_stopped: stopped.is_some(),
            })
        } else if let Some(Stop::Deadline { idle }) = stopped {
            Some(Self::Deadline { wall, cpu, idle })
        } else if outcome.output > limits.output || stopped == Some(Stop::Output) {
            let limit = limits.output;
            Some(Self::Output { limit })
        } else {
            None
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory { limit } => write!(f, "used more than {} of memory", show_size(*limit)),
            Self::HeapFull => write!(f, "ran out of memory"),
            Self::Cpu {
                used,
                limit,
                was_stopped,
            } => {
                let ending = if *was_stopped {
                    "stopped after"
                } else {
                    "took"
                };
                let [used, limit] = [*used, *limit].map(show_time);
                write!(f, "{ending} {used} of CPU time; the limit is {limit}")
            }
            Self::Deadline { wall, cpu, idle } => {
                let state = if *idle { "idle" } else { "still running" };
                let [wall, cpu] = [*wall, *cpu].map(show_time);
                let times = format!("{wall} of wall time, {cpu} of CPU time");
                write!(f, "{state} at the deadline: {times}")
            }
            Self::Output { limit } => write!(f, "wrote more than {}", show_size(*limit)),
            Self::Tasks { limit } => {
                let is_sandboxed = HAS_SANDBOX && *limit == MAX_TASKS;
                let limiter = if is_sandboxed { "sandbox" } else { "judge" };
                let what = "started too many processes and threads";
                write!(f, "{what}; the {limiter} allows {limit}")
            }
            Self::Signal(signal) => write!(f, "killed by {}", signals::explain(*signal)),
            Self::ExitCode(code) => {
                write!(f, "exited with code {code}")?;
                signals::explain_code(*code).map_or(Ok(()), |meaning| write!(f, ", {meaning}"))
            }
            Self::MissingFile(name) => write!(f, "it wrote no file {name}"),
            Self::LeftEarly => write!(f, "it exited while the interactor was still writing"),
        }
    }
}

/// Whether another machine, or another day, might give another verdict.
pub fn is_close(outcome: &Outcome, limits: &Limits) -> bool {
    // A run that was stopped for its memory might have gone on to any size.
    let memory = outcome.peak_memory as f64 / limits.memory as f64;
    CLOSE.contains(&outcome.cpu.div_duration_f64(limits.cpu))
        || (CLOSE.contains(&memory) && outcome.stopped != Some(Stop::Memory))
}

/// Whether other runs, competing for cores and caches, could have caused this timeout.
/// The machine is oversubscribed if it runs more jobs than it has cores.
pub fn load_could_explain(
    outcome: &Outcome,
    limits: &Limits,
    is_oversubscribed: impl Fn() -> bool,
) -> bool {
    match outcome.stopped {
        Some(Stop::Deadline { idle }) => {
            outcome.cpu <= limits.cpu && (!idle || is_oversubscribed())
        }
        // The run ended by itself, so it was at most a little over its limit.
        None => outcome.cpu > limits.cpu,
        Some(Stop::Cpu) => is_oversubscribed(),
        Some(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::ending::Ending;
    use crate::case::grade::verdict_of;
    use judge_base::model::Verdict;

    const LIMITS: Limits = Limits {
        cpu: Duration::from_secs(1),
        memory: 1000,
        output: 10,
    };

    #[test]
    fn memory_beats_time_beats_output_beats_a_crash() {
        let verdict = |outcome: &Outcome| {
            let execution = Execution {
                outcome: *outcome,
                ..Execution::default()
            };
            Failure::of(&execution, &LIMITS, None)
                .map(|failure| verdict_of(&Ending::Failed(failure)))
        };
        let mut outcome = Outcome {
            cpu: LIMITS.cpu,
            peak_memory: 1000,
            output: 10,
            ..Outcome::default()
        };
        assert_eq!(verdict(&outcome), None);
        outcome.exit = Exit::Signal(11);
        assert_eq!(verdict(&outcome), Some(Verdict::RuntimeError));
        outcome.output += 1;
        assert_eq!(verdict(&outcome), Some(Verdict::OutputLimit));
        outcome.cpu += Duration::from_micros(1);
        assert_eq!(verdict(&outcome), Some(Verdict::TimeLimit));
        outcome.peak_memory += 1;
        assert_eq!(verdict(&outcome), Some(Verdict::MemoryLimit));
    }

    #[test]
    fn too_many_tasks_names_the_limit_that_applied() {
        let execution = Execution {
            outcome: Outcome {
                stopped: Some(Stop::Tasks),
                ..Outcome::default()
            },
            task_limit: 4096,
            ..Execution::default()
        };
        let message = Failure::of(&execution, &LIMITS, None).unwrap().to_string();
        assert!(message.ends_with("the judge allows 4096"), "{message}");
    }

    #[test]
    fn a_full_heap_explains_only_a_crash() {
        for (exit, stderr, failure) in [
            (Exit::Code(1), "the heap is full", Some(Failure::HeapFull)),
            (Exit::Code(1), "something else", Some(Failure::ExitCode(1))),
            (Exit::Code(0), "the heap is full", None),
        ] {
            let outcome = Outcome {
                exit,
                ..Outcome::default()
            };
            let execution = Execution {
                outcome,
                stderr: stderr.to_owned(),
                ..Execution::default()
            };
            assert_eq!(Failure::of(&execution, &LIMITS, Some("is full")), failure);
        }
    }

    #[test]
    fn load_explains_only_a_timeout_that_was_narrow_or_short_of_cores() {
        let deadline = |idle| Some(Stop::Deadline { idle });
        // How the run was stopped, its CPU time, and the answers without and with too many jobs.
        for (stopped, millis, expected) in [
            (None, 1010, [true, true]),
            (Some(Stop::Cpu), 1200, [false, true]),
            (deadline(false), 500, [true, true]),
            (deadline(true), 5, [false, true]),
            (deadline(false), 1100, [false, false]),
            (Some(Stop::Memory), 1100, [false, false]),
        ] {
            let outcome = Outcome {
                stopped,
                cpu: Duration::from_millis(millis),
                ..Outcome::default()
            };
            let answers = [false, true].map(|busy| load_could_explain(&outcome, &LIMITS, || busy));
            assert_eq!(answers, expected, "{stopped:?} {millis}");
        }
    }

    #[test]
    fn a_tenth_on_either_side_of_a_limit_is_close() {
        let close = |millis| {
            is_close(
                &Outcome {
                    cpu: Duration::from_millis(millis),
                    ..Outcome::default()
                },
                &LIMITS,
            )
        };
        assert_eq!(
            [890, 910, 1090, 1110].map(close),
            [false, true, true, false]
        );
    }
}
