//! A time limit, which may have to be inferred from the running times of right solutions.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::score::SolutionTally;
use judge_base::model::{Language, TimeLimit, Verdict};

/// The limit for the runs that the real limit is inferred from.
pub const PROVISIONAL_LIMIT: Duration = Duration::from_secs(60);

/// A stated limit is settled from the start. Any other is settled by the last of its calibrations,
/// which are runs of right solutions.
pub struct PendingLimit {
    stated: TimeLimit,
    calibrations: Mutex<Calibrations>,
}

struct Calibrations {
    unfinished: usize,
    /// The slowest case in those that have finished.
    slowest: Option<Duration>,
}

impl PendingLimit {
    pub fn new(stated: TimeLimit, calibrations: usize) -> Self {
        let calibrations = Mutex::new(Calibrations {
            unfinished: calibrations,
            slowest: None,
        });
        Self {
            stated,
            calibrations,
        }
    }

    fn calibrations(&self) -> MutexGuard<'_, Calibrations> {
        let calibrations = self.calibrations.lock();
        calibrations.unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_settled(&self) -> bool {
        self.calibrations().unfinished == 0
    }

    /// The limit, once it is settled. It is `None` if no calibration got through a case.
    pub fn get(&self) -> Option<Duration> {
        match self.stated {
            TimeLimit::Fixed(limit) => Some(limit),
            TimeLimit::Inferred(inference) => Some(inference.limit(self.calibrations().slowest?)),
        }
    }

    /// The same, but `None` for a stated limit.
    pub fn inferred(&self) -> Option<Duration> {
        match self.stated {
            TimeLimit::Fixed(_) => None,
            TimeLimit::Inferred(_) => self.get(),
        }
    }

    /// Notes that one calibration has finished, with the time of its slowest case.
    pub fn end_calibration(&self, its_slowest: Option<Duration>) {
        let mut calibrations = self.calibrations();
        calibrations.unfinished -= 1;
        calibrations.slowest = calibrations.slowest.max(its_slowest);
    }
}

/// The CPU time of the slowest case that ran to its end, divided by the language's time factor.
pub fn slowest_run(tally: &SolutionTally, language: &Language) -> Option<Duration> {
    let results = tally.results.iter().flatten();
    let finished =
        results.filter(|case| !matches!(case.verdict, Verdict::TimeLimit | Verdict::JudgeError));
    let millis = finished.filter_map(|case| case.cpu_ms).reduce(f64::max)?;
    let factor = language.time_factor.unwrap_or(1.0);
    Some(Duration::from_secs_f64(millis / 1000.0 / factor))
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::model::TimeLimitInference;

    #[test]
    fn the_last_calibration_settles_the_limit_by_the_slowest() {
        let second = Duration::from_secs(1);
        let stated = TimeLimit::Inferred(TimeLimitInference {
            factor: 2.0,
            resolution: second,
        });
        for (runs, limit) in [
            ([Some(1100), Some(5)], Some(3)),
            ([None, Some(0)], Some(1)),
            ([None, None], None),
        ] {
            let pending = PendingLimit::new(stated, 2);
            for millis in runs {
                assert!(!pending.is_settled());
                pending.end_calibration(millis.map(Duration::from_millis));
            }
            assert!(pending.is_settled());
            assert_eq!(pending.get(), limit.map(Duration::from_secs));
        }
    }
}
