//! A time limit, which may have to be inferred from the running times of right solutions.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::score::Tally;
use judge_base::model::{Language, TimeLimit, Verdict};

/// The limit for the runs that the real limit is inferred from.
pub const PROVISIONAL_LIMIT: Duration = Duration::from_secs(60);

pub struct PendingLimit {
    stated: TimeLimit,
    /// How many calibrations have yet to end, and the slowest run of those that have.
    progress: Mutex<(usize, Option<Duration>)>,
    settled: OnceLock<Option<Duration>>,
}

impl PendingLimit {
    pub fn new(stated: TimeLimit, calibrations: usize) -> Self {
        let settled = match stated {
            TimeLimit::Fixed(limit) => OnceLock::from(Some(limit)),
            TimeLimit::Inferred(_) if calibrations == 0 => OnceLock::from(None),
            TimeLimit::Inferred(_) => OnceLock::new(),
        };
        Self {
            stated,
            progress: Mutex::new((calibrations, None)),
            settled,
        }
    }

    /// Nothing until it is settled; then the limit, unless it could not be inferred.
    pub fn get(&self) -> Option<Option<Duration>> {
        self.settled.get().copied()
    }

    pub fn inferred(&self) -> Option<Duration> {
        match self.stated {
            TimeLimit::Fixed(_) => None,
            TimeLimit::Inferred(_) => self.get()?,
        }
    }

    /// The last calibration to end settles the limit.
    pub fn end_calibration(&self, its_slowest: Option<Duration>) {
        let (left, slowest) = &mut *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        *left -= 1;
        *slowest = its_slowest.max(*slowest);
        if *left == 0
            && let TimeLimit::Inferred(inference) = self.stated
        {
            self.settled
                .get_or_init(|| slowest.map(|slowest| inference.limit(slowest)));
        }
    }
}

/// The longest of the runs that finished, before the language's factor.
pub fn slowest_run(tally: &Tally, language: &Language) -> Option<Duration> {
    let results = tally.results.iter().flatten();
    let finished =
        results.filter(|case| !matches!(case.verdict, Verdict::TimeLimit | Verdict::JudgeError));
    let longest = finished.filter_map(|case| case.cpu_ms).reduce(f64::max)?;
    Some(Duration::from_secs_f64(
        longest / 1000.0 / language.time_factor.unwrap_or(1.0),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::model::Inference;

    #[test]
    fn the_last_calibration_settles_the_limit_by_the_slowest() {
        let second = Duration::from_secs(1);
        let stated = TimeLimit::Inferred(Inference {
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
                assert_eq!(pending.get(), None);
                pending.end_calibration(millis.map(Duration::from_millis));
            }
            assert_eq!(pending.get(), Some(limit.map(Duration::from_secs)));
        }
    }
}
