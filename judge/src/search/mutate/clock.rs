//! Keeping to `--time`.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use judge_engine::Session;

/// Without `--time`, all mutants are judged, and the search and the shrinking get this long.
const SEARCH_TIME: Duration = Duration::from_secs(20);
const SHRINK_TIME: Duration = Duration::from_secs(20);
const REINFORCING_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Clock(Option<Instant>);

impl Clock {
    pub fn new(time: Option<Duration>) -> Self {
        Self(time.and_then(|time| Instant::now().checked_add(time)))
    }

    pub fn is_set(self) -> bool {
        self.0.is_some()
    }

    fn left(self) -> Option<Duration> {
        self.0
            .map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// The clock for one of this many equal tasks.
    pub fn share(self, tasks: usize) -> Self {
        Self::new(self.left().map(|left| left / tasks.max(1) as u32))
    }

    pub fn has_run_out(self) -> bool {
        self.left().is_some_and(|left| left.is_zero())
    }

    pub fn search_time(self) -> Duration {
        self.left().map_or(SEARCH_TIME, |left| left * 2 / 3)
    }

    pub fn reinforcing_time(self) -> Duration {
        self.left().map_or(REINFORCING_TIME, |left| left / 2)
    }

    pub fn shrink_deadline(self) -> Instant {
        Instant::now() + self.left().map_or(SHRINK_TIME, |left| left * 9 / 10)
    }

    /// Cancels the session's builds and runs when the time is up, until `work` has returned.
    pub fn enforce<T>(self, session: &Session, work: impl FnOnce() -> T) -> T {
        let (alive, ended) = mpsc::channel::<()>();
        let result = std::thread::scope(|scope| {
            scope.spawn(move || {
                if self
                    .left()
                    .is_some_and(|left| ended.recv_timeout(left) == Err(RecvTimeoutError::Timeout))
                {
                    session.options.cancel.store(true, Relaxed);
                }
            });
            let _alive = alive;
            work()
        });
        session.options.cancel.store(false, Relaxed);
        result
    }
}
