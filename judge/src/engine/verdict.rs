//! From the facts of a run to a verdict. Pure.

use super::worker::MAX_TASKS;
use crate::exec::{Exit, Outcome, Stop, signals};
use crate::model::units::{show_size, show_time};
use crate::model::{Limits, Verdict};

const CLOSE: std::ops::RangeInclusive<f64> = 0.9..=1.1;

/// Why a run failed before its output mattered, if it did.
pub fn early_verdict(outcome: &Outcome, limits: &Limits) -> Option<(Verdict, String)> {
    let (cpu, wall) = (show_time(outcome.cpu), show_time(outcome.wall));
    // Limits come before the exit status: a run that we killed also dies of a signal.
    Some(match (outcome.stopped, outcome.exit) {
        _ if outcome.peak_memory > limits.memory => (
            Verdict::MemoryLimit,
            format!("used more than {} of memory", show_size(limits.memory)),
        ),
        (stopped, _) if outcome.cpu > limits.cpu || stopped == Some(Stop::Cpu) => {
            let ending = if stopped.is_some() {
                "stopped after"
            } else {
                "took"
            };
            (
                Verdict::TimeLimit,
                format!(
                    "{ending} {cpu} of CPU time; the limit is {}",
                    show_time(limits.cpu)
                ),
            )
        }
        (Some(Stop::Deadline { idle }), _) => {
            let state = if idle { "idle" } else { "still running" };
            (
                Verdict::TimeLimit,
                format!("{state} at the deadline: {wall} of wall time, {cpu} of CPU time"),
            )
        }
        (stopped, _) if outcome.output > limits.output || stopped == Some(Stop::Output) => (
            Verdict::OutputLimit,
            format!("wrote more than {}", show_size(limits.output)),
        ),
        (Some(Stop::Tasks), _) => (
            Verdict::RuntimeError,
            format!("started too many processes and threads; the sandbox allows {MAX_TASKS}"),
        ),
        (_, Exit::Signal(signal)) => (
            Verdict::RuntimeError,
            format!("killed by {}", signals::explain(signal)),
        ),
        (_, Exit::Code(0)) => return None,
        (_, Exit::Code(code)) => (Verdict::RuntimeError, format!("exited with code {code}")),
    })
}

/// Whether another machine, or another day, might give another verdict.
pub fn is_close(outcome: &Outcome, limits: &Limits) -> bool {
    // A run that was stopped for its memory might have gone on to any size.
    let memory = outcome.peak_memory as f64 / limits.memory as f64;
    CLOSE.contains(&outcome.cpu.div_duration_f64(limits.cpu))
        || CLOSE.contains(&memory) && outcome.stopped != Some(Stop::Memory)
}

/// Whether other runs, competing for cores and caches, could have caused this timeout.
pub fn load_could_explain(
    outcome: &Outcome,
    limits: &Limits,
    is_oversubscribed: impl Fn() -> bool,
) -> bool {
    match outcome.stopped {
        Some(Stop::Deadline { idle }) => {
            outcome.cpu <= limits.cpu && (!idle || is_oversubscribed())
        }
        None => outcome.cpu > limits.cpu,
        Some(Stop::Cpu) => is_oversubscribed(),
        Some(_) => false,
    }
}

/// How one of the problem's own programs ended, in words that follow its name.
pub fn tool_failure(outcome: &Outcome) -> String {
    match (outcome.stopped, outcome.exit) {
        (Some(Stop::Cpu), _) => format!("was stopped after {} of CPU time", show_time(outcome.cpu)),
        (Some(Stop::Deadline { .. }), _) => {
            format!("hung, and was stopped after {}", show_time(outcome.wall))
        }
        (Some(Stop::Memory), _) => format!(
            "was stopped at {} of memory",
            show_size(outcome.peak_memory)
        ),
        (Some(Stop::Output), _) => "wrote too much".to_owned(),
        (Some(Stop::Tasks), _) => "started too many processes and threads".to_owned(),
        (_, Exit::Signal(signal)) => format!("was killed by {}", signals::name(signal)),
        (_, Exit::Code(code)) => format!("exited with code {code}"),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const LIMITS: Limits = Limits {
        cpu: Duration::from_secs(1),
        memory: 1000,
        output: 10,
    };

    #[test]
    fn memory_beats_time_beats_output_beats_a_crash() {
        let verdict =
            |outcome: &Outcome| early_verdict(outcome, &LIMITS).map(|(verdict, _)| verdict);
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
