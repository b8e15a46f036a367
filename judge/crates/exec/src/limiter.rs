//! Decides from samples of a run's processes which limit the run has broken. This code is pure: the
//! back ends take the samples and do the killing.

use std::time::Duration;

use super::outcome::Stop;
use super::request::{MAX_STRETCH, RunLimits};

pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// A run may go this far past its CPU limit, which tells a near miss from a clear one.
const CPU_GRACE: f64 = 1.12;

/// What all the processes of a run have used so far.
pub struct Sample {
    pub elapsed: Duration,
    pub cpu: Duration,
    pub peak_memory: u64,
    /// The bytes that the run has written to files.
    pub written: u64,
    /// Processes and threads together.
    pub tasks: u64,
    /// Whether any thread is on a core, or waiting for one.
    pub is_runnable: bool,
}

pub struct Limiter {
    limits: RunLimits,
    last_sampled_at: Duration,
    /// The total time for which samples found the run on a core or waiting for one.
    time_runnable: Duration,
}

impl Limiter {
    pub fn new(limits: RunLimits) -> Self {
        Self {
            limits,
            last_sampled_at: Duration::ZERO,
            time_runnable: Duration::ZERO,
        }
    }

    /// Takes the next sample, and returns the reason to stop the run if there is one.
    ///
    /// `core_wait` gives the system's count of how long the run has waited for a free core, or
    /// zero if the system keeps none. It is costly, so it is only called past the wall limit.
    pub fn check(&mut self, sample: &Sample, core_wait: impl FnOnce() -> Duration) -> Option<Stop> {
        if sample.is_runnable {
            self.time_runnable += sample.elapsed - self.last_sampled_at;
        }
        self.last_sampled_at = sample.elapsed;
        let limits = self.limits;
        if sample.tasks > limits.tasks {
            Some(Stop::Tasks)
        } else if sample.peak_memory > limits.memory {
            Some(Stop::Memory)
        } else if sample.cpu > limits.cpu.mul_f64(CPU_GRACE) {
            Some(Stop::Cpu)
        } else if sample.written > limits.output {
            Some(Stop::Output)
        } else if sample.elapsed >= limits.wall {
            self.check_deadline(sample, core_wait())
        } else {
            None
        }
    }

    /// Time spent waiting for a core extends the deadline, so that load causes no timeout. At
    /// [`MAX_STRETCH`] times the wall limit, the run is given up as starved.
    fn check_deadline(&self, sample: &Sample, counted_wait: Duration) -> Option<Stop> {
        let wall = self.limits.wall;
        // The system's count is exact, but it forgets threads that have ended. By our samples, the
        // run waited whenever it was runnable and yet used no CPU time.
        let sampled_wait = self.time_runnable.saturating_sub(sample.cpu);
        if sample.elapsed >= wall + counted_wait.max(sampled_wait) {
            Some(Stop::Deadline {
                idle: sample.cpu < wall / 2,
            })
        } else if sample.elapsed >= wall * MAX_STRETCH {
            Some(Stop::Starved)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);
    const LIMITS: RunLimits = RunLimits {
        cpu: SECOND,
        wall: Duration::from_secs(2),
        memory: 1,
        output: 1,
        tasks: 1,
    };

    #[test]
    fn the_first_broken_limit_is_named_and_a_near_miss_of_cpu_time_runs_on() {
        for (tasks, peak_memory, cpu_millis, written, expected) in [
            (1, 1, 1100, 1, None),
            (1, 1, 1100, 2, Some(Stop::Output)),
            (1, 1, 1130, 2, Some(Stop::Cpu)),
            (1, 2, 1130, 2, Some(Stop::Memory)),
            (2, 2, 1130, 2, Some(Stop::Tasks)),
        ] {
            let sample = Sample {
                elapsed: SECOND,
                cpu: Duration::from_millis(cpu_millis),
                peak_memory,
                written,
                tasks,
                is_runnable: true,
            };
            assert_eq!(
                Limiter::new(LIMITS).check(&sample, Duration::default),
                expected
            );
        }
    }

    #[test]
    fn waiting_for_a_core_stretches_the_deadline_and_sleeping_does_not() {
        for (is_runnable, stopped) in [
            (false, (2, Stop::Deadline { idle: true })),
            (true, (60, Stop::Starved)),
        ] {
            let mut limiter = Limiter::new(LIMITS);
            let first = (1..100).find_map(|seconds| {
                let sample = Sample {
                    elapsed: seconds * SECOND,
                    cpu: SECOND / 2,
                    peak_memory: 1,
                    written: 1,
                    tasks: 1,
                    is_runnable,
                };
                Some((seconds, limiter.check(&sample, Duration::default)?))
            });
            assert_eq!(first, Some(stopped));
        }
    }
}
