//! Which limit a running program has broken, from samples of its process tree. Pure.

use std::time::Duration;

use super::outcome::Stop;
use super::request::{Bounds, MAX_STRETCH};

pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// A run may go this far past its CPU limit, which tells a near miss from a clear one.
const CPU_GRACE: f64 = 1.12;

pub struct Sample {
    pub elapsed: Duration,
    pub cpu: Duration,
    pub peak_memory: u64,
    /// Bytes in its files.
    pub written: u64,
    /// Processes and threads together.
    pub tasks: u64,
    /// It is on a core, or waiting for one.
    pub is_runnable: bool,
}

pub struct Limiter {
    bounds: Bounds,
    /// When the last sample was taken, and for how long so far the run was found wanting a core.
    sampled_at: Duration,
    runnable: Duration,
}

impl Limiter {
    pub fn new(bounds: Bounds) -> Self {
        Self {
            bounds,
            sampled_at: Duration::ZERO,
            runnable: Duration::ZERO,
        }
    }

    /// `starved` gives the system's own count of how long it has waited for a core, if there is one.
    pub fn broken(&mut self, sample: &Sample, starved: impl FnOnce() -> Duration) -> Option<Stop> {
        if sample.is_runnable {
            self.runnable += sample.elapsed - self.sampled_at;
        }
        self.sampled_at = sample.elapsed;
        let bounds = self.bounds;
        if sample.tasks > bounds.tasks {
            Some(Stop::Tasks)
        } else if sample.peak_memory > bounds.memory {
            Some(Stop::Memory)
        } else if sample.cpu > bounds.cpu.mul_f64(CPU_GRACE) {
            Some(Stop::Cpu)
        } else if sample.written > bounds.output {
            Some(Stop::Output)
        } else if sample.elapsed < bounds.wall {
            None
        // The system's count is exact, but forgets threads that have ended.
        } else if sample.elapsed
            >= bounds.wall + starved().max(self.runnable.saturating_sub(sample.cpu))
        {
            Some(Stop::Deadline {
                idle: sample.cpu < bounds.wall / 2,
            })
        } else {
            (sample.elapsed >= bounds.wall * MAX_STRETCH).then_some(Stop::Starved)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_for_a_core_stretches_the_deadline_and_sleeping_does_not() {
        let second = Duration::from_secs(1);
        let bounds = Bounds {
            cpu: second,
            wall: 2 * second,
            memory: 1,
            output: 1,
            tasks: 1,
        };
        for (is_runnable, stopped) in [
            (false, (2, Stop::Deadline { idle: true })),
            (true, (60, Stop::Starved)),
        ] {
            let mut limiter = Limiter::new(bounds);
            let first = (1..100).find_map(|seconds| {
                let sample = Sample {
                    elapsed: seconds * second,
                    cpu: second / 2,
                    peak_memory: 1,
                    written: 1,
                    tasks: 1,
                    is_runnable,
                };
                Some((seconds, limiter.broken(&sample, Duration::default)?))
            });
            assert_eq!(first, Some(stopped));
        }
    }
}
