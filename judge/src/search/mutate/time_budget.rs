//! Dividing the time of `judge mutate` among its solutions and its steps.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use judge_engine::Session;

#[derive(Clone, Copy)]
pub enum TimeBudget {
    /// Without `--time`, each step has a fixed limit of its own.
    PerStep,
    /// With `--time`, each step gets a part of what is left until this deadline.
    Until(Instant),
}

impl TimeBudget {
    pub fn starting_now(time: Option<Duration>) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        deadline.map_or(Self::PerStep, Self::Until)
    }

    fn left(self) -> Option<Duration> {
        match self {
            Self::PerStep => None,
            Self::Until(deadline) => Some(deadline.saturating_duration_since(Instant::now())),
        }
    }

    /// The budget for the first of this many equal tasks.
    pub fn share(self, tasks: usize) -> Self {
        Self::starting_now(self.left().map(|left| left / tasks.max(1) as u32))
    }

    pub fn has_run_out(self) -> bool {
        self.left().is_some_and(|left| left.is_zero())
    }

    pub fn mutants_to_try(self, all: usize) -> usize {
        match self {
            Self::PerStep => all.min(400),
            Self::Until(_) => all,
        }
    }

    /// The most inputs to try on the mutants that pass the stored cases.
    pub fn max_inputs(self) -> Option<u64> {
        match self {
            Self::PerStep => Some(3000),
            Self::Until(_) => None,
        }
    }

    pub fn for_searching(self) -> Duration {
        let left = self.left();
        left.map_or(Duration::from_secs(12), |left| left * 2 / 5)
    }

    pub fn for_full_size(self) -> Duration {
        let left = self.left();
        left.map_or(Duration::from_secs(8), |left| left * 2 / 5)
    }

    pub fn for_shrinking(self) -> Duration {
        let left = self.left();
        left.map_or(Duration::from_secs(20), |left| left * 9 / 10)
    }

    pub fn for_larger_inputs(self) -> Duration {
        self.left().map_or(Duration::from_secs(10), |left| left / 2)
    }

    /// Does the work, and cancels the session's builds and runs if the deadline passes meanwhile.
    pub fn enforce<T>(self, session: &Session, work: impl FnOnce() -> T) -> T {
        let (sender, receiver) = mpsc::channel::<()>();
        let result = std::thread::scope(|scope| {
            scope.spawn(move || {
                if let Some(left) = self.left()
                    && receiver.recv_timeout(left) == Err(RecvTimeoutError::Timeout)
                {
                    session.options.cancel.store(true, Relaxed);
                }
            });
            // Nothing is sent. Dropping the sender when the work ends is what wakes the timer.
            let _sender = sender;
            work()
        });
        // The next solution has a budget of its own.
        session.options.cancel.store(false, Relaxed);
        result
    }
}
