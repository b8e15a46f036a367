//! Judging a mutant on the stored cases, cheapest first.

use std::time::Duration;

use crate::search::Oracle;
use judge_base::model::{Case, CaseResult, Error, Program, Result, TimeLimit, Verdict};
use judge_compile::Built;
use judge_engine::{BuiltSolution, Pool, Worker};

/// A mutant that takes this many times as long as the original, and `GRACE` more, is taken to loop.
const SLOWDOWN: u32 = 10;
const GRACE: Duration = Duration::from_millis(250);

/// The cases, with what the original did on each.
pub struct Baseline {
    cases: Vec<(Case, CaseResult)>,
    pub time_limit: Duration,
}

fn time_of(result: &CaseResult) -> Duration {
    Duration::from_secs_f64(result.cpu_ms.unwrap_or(0.0) / 1000.0)
}

impl Baseline {
    pub fn of(pool: &Pool, oracle: &Oracle, program: &Program, cases: Vec<Case>) -> Result<Self> {
        let (jury, mut time_limit) = (&oracle.jury, oracle.time);
        let built = &oracle
            .reference
            .as_ref()
            .expect("the original is the reference")
            .built;
        let entrant = BuiltSolution::new(jury.problem, built, time_limit);
        let results = pool.map(&cases, |worker, case| jury.judge(worker, &entrant, case));
        if let Some(failed) = results.iter().find(|result| result.verdict.is_failure()) {
            let error = Error::at(
                &program.path,
                format!(
                    "it gets {} on {}, and only a right solution can be mutated",
                    failed.verdict, failed.id
                ),
            );
            return Err(error.remedy("`judge run` shows the failure"));
        }
        if let TimeLimit::Inferred(inference) = jury.problem.time_limit() {
            let longest = results.iter().map(time_of).max().unwrap_or_default();
            time_limit = inference.limit(longest);
        }
        let mut cases: Vec<_> = cases.into_iter().zip(results).collect();
        // Among quick runs the time is noise, and the size keeps the order the same from run to run.
        cases.sort_by_cached_key(|(case, result)| {
            (
                time_of(result).as_millis() / 100,
                case.input.metadata().map_or(0, |file| file.len()),
            )
        });
        Ok(Self { cases, time_limit })
    }

    /// The first case that it fails, or earns less on.
    pub fn kill(
        &self,
        worker: &mut Worker,
        oracle: &Oracle,
        mutant: &Built,
    ) -> Result<Option<CaseResult>> {
        for (case, original) in &self.cases {
            let time = self.time_limit.min(time_of(original) * SLOWDOWN + GRACE);
            let result = oracle.jury.judge(
                worker,
                &BuiltSolution::new(oracle.jury.problem, mutant, time),
                case,
            );
            if result.verdict == Verdict::JudgeError
                && oracle.jury.problem.task().comparison().is_some()
            {
                return Err(Error::new(format!(
                    "a mutant could not be judged on {}: {}",
                    case.id, result.message
                )));
            }
            if result.verdict.is_failure()
                || original
                    .score
                    .is_some_and(|score| oracle.falls_short(&result, score))
            {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }
}
