//! Judging mutants on the stored cases, by comparison with how the original does on them.
//!
//! The *original* is a right solution, and a *mutant* is a copy of it with one mistake.

use std::time::Duration;

use judge_base::model::{Case, CaseResult, Error, Program, Result, TimeLimit, Verdict};
use judge_compile::Built;
use judge_engine::{BuiltSolution, Pool, Worker};

use crate::search::oracle::Oracle;
use crate::setter::input_size;

/// A mutant is taken to loop once it has used this many times the original's time, plus `GRACE`.
const MAX_SLOWDOWN: u32 = 10;
const GRACE: Duration = Duration::from_millis(250);

pub struct Baseline {
    /// Each case with the original's result on it, quickest first.
    cases: Vec<(Case, CaseResult)>,
    /// The problem's time limit. If it must be inferred, it comes from the original's runs.
    pub time_limit: Duration,
}

impl Baseline {
    /// Runs the original, which is the oracle's reference, and fails unless it passes every case.
    pub fn measure(
        pool: &Pool,
        oracle: &Oracle,
        original: &Program,
        cases: Vec<Case>,
    ) -> Result<Self> {
        let jury = &oracle.jury;
        let reference = oracle.reference.as_ref();
        let built = &reference.expect("the original is the reference").built;
        let solution = BuiltSolution::new(jury.problem, built, oracle.time_limit);
        let results = pool.map(&cases, |worker, case| jury.judge(worker, &solution, case));
        if let Some(failed) = results.iter().find(|result| result.verdict.is_failure()) {
            let CaseResult { verdict, id, .. } = failed;
            let message =
                format!("it gets {verdict} on {id}, and only a right solution can be mutated");
            return Err(Error::at(&original.path, message).remedy("`judge run` shows the failure"));
        }
        let mut time_limit = oracle.time_limit;
        if let TimeLimit::Inferred(inference) = jury.problem.time_limit() {
            time_limit = inference.limit(results.iter().map(cpu_time).max().unwrap_or_default());
        }
        let mut cases: Vec<_> = cases.into_iter().zip(results).collect();
        // Times within a tenth of a second are noise. Sizes keep the order the same in every run.
        cases.sort_by_cached_key(|(case, result)| {
            (cpu_time(result).as_millis() / 100, input_size(case))
        });
        Ok(Self { cases, time_limit })
    }

    /// The mutant's result on the first case that it fails, or scores worse on than the original.
    pub fn first_failure(
        &self,
        worker: &mut Worker,
        oracle: &Oracle,
        mutant: &Built,
    ) -> Result<Option<CaseResult>> {
        let problem = oracle.jury.problem;
        for (case, original) in &self.cases {
            let looping_time = cpu_time(original) * MAX_SLOWDOWN + GRACE;
            let solution = BuiltSolution::new(problem, mutant, self.time_limit.min(looping_time));
            let result = oracle.jury.judge(worker, &solution, case);
            // A mutant's output may crash a checker program, which counts as a failure below. The
            // judge's own comparison cannot crash so, and then the fault lies elsewhere.
            if result.verdict == Verdict::JudgeError && problem.task().comparison().is_some() {
                let (id, cause) = (&case.id, &result.message);
                let message = format!("a mutant could not be judged on {id}: {cause}");
                return Err(Error::new(message));
            }
            let is_worse = |score| oracle.scores_worse(&result, score);
            if result.verdict.is_failure() || original.score.is_some_and(is_worse) {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }
}

fn cpu_time(result: &CaseResult) -> Duration {
    Duration::from_secs_f64(result.cpu_ms.unwrap_or(0.0) / 1000.0)
}
