//! A search runs its reference thousands of times, so one that is slow to start is replaced.

use judge_base::model::{CaseSpec, Problem, Program};
use judge_engine::generate::Reference;
use judge_engine::{Jury, Session};

/// CPU time on the smallest case, in milliseconds, from which others are tried.
const SLOW_START: f64 = 8.0;
/// Another must be this many times quicker, so that noise does not choose.
const MARGIN: f64 = 4.0;
const TIMINGS: usize = 3;

/// The problem's reference, or a right solution other than `suspect` that is much quicker.
pub fn quick_reference<'a>(
    session: &Session,
    problem: &'a Problem,
    suspect: Option<&Program>,
) -> Option<&'a Program> {
    let reference = problem.authoring().reference.as_ref()?;
    Some(stand_in(session, problem, reference, suspect).unwrap_or(reference))
}

fn stand_in<'a>(
    session: &Session,
    problem: &'a Problem,
    reference: &Program,
    suspect: Option<&Program>,
) -> Option<&'a Program> {
    let others = problem
        .authoring()
        .stand_ins
        .iter()
        .filter(|other| suspect.is_none_or(|suspect| suspect.path != other.path));
    others.clone().next()?;
    let stored = problem.cases().iter().filter_map(CaseSpec::stored);
    let case =
        stored.min_by_key(|case| case.input.metadata().map_or(u64::MAX, |file| file.len()))?;
    // Whatever fails here is reported when the search meets it.
    let jury = Jury::new(session, problem).ok()?;
    let worker = &mut session.worker();
    let mut cost = |program: &Program| {
        let built = Reference::new(session, problem, program).ok()?;
        let times = (0..TIMINGS).map(|_| {
            let result = jury.judge(worker, &built.entrant(problem), &case);
            result.cpu_ms.filter(|_| !result.verdict.is_failure())
        });
        times
            .collect::<Option<Vec<f64>>>()?
            .into_iter()
            .reduce(f64::min)
    };
    let usual = cost(reference).filter(|usual| *usual >= SLOW_START)?;
    others
        .into_iter()
        .find(|other| cost(other).is_some_and(|own| own * MARGIN <= usual))
}
