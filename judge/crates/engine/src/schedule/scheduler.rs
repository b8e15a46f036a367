//! Shares out the cases of the solutions that are being judged.
//!
//! One worker *owns* each solution's job, and asks for its cases one at a time, as if nothing ran
//! in parallel. Idle workers run the cases that an owner is likely to ask for next. What the owner
//! never asks for is dropped, so the number of workers cannot change a result.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::job::SolutionJob;
use crate::case::Observation;
use crate::worker::Worker;

#[derive(Default)]
pub struct CaseScheduler<'a> {
    jobs: Mutex<Vec<ActiveJob<'a>>>,
    changed: Condvar,
    /// How many workers wait for `changed`. A notification is a system call even if none does, so
    /// it is skipped then. The count only changes under the lock.
    sleepers: AtomicUsize,
}

type LockedJobs<'g, 'a> = MutexGuard<'g, Vec<ActiveJob<'a>>>;

/// A job, and how far each of its runs has got.
struct ActiveJob<'a> {
    job: Arc<SolutionJob<'a>>,
    /// By the index that `run_of` gives for a case. *Twins*, which are cases with the same files
    /// and rules, thus share a run.
    runs: Vec<RunState>,
    /// The cases in the order in which the owner is expected to ask for them.
    likely_order: Vec<usize>,
    /// The position in that order of the case that the owner last asked for.
    owner_at: usize,
    /// The position in that order of the next case to run ahead of time.
    next_ahead: usize,
}

enum RunState {
    NotStarted,
    /// Setting the flag abandons the run.
    Running(Arc<AtomicBool>),
    Done(Box<Observation>),
}

/// A case that one worker has undertaken to run.
struct Claim<'a> {
    job: Arc<SolutionJob<'a>>,
    case: usize,
    abandoned: Arc<AtomicBool>,
}

impl<'a> ActiveJob<'a> {
    fn state_of(&mut self, case: usize) -> &mut RunState {
        &mut self.runs[self.job.ready.run_of[case]]
    }

    /// Claims the case, unless its run has already started.
    fn claim(&mut self, case: usize) -> Option<Claim<'a>> {
        let state = self.state_of(case);
        if !matches!(state, RunState::NotStarted) {
            return None;
        }
        let abandoned = Arc::new(AtomicBool::new(false));
        *state = RunState::Running(abandoned.clone());
        Some(Claim {
            job: self.job.clone(),
            case,
            abandoned,
        })
    }

    /// Claims the next case that the owner is likely to need.
    fn claim_ahead(&mut self) -> Option<Claim<'a>> {
        while !(self.job.is_cancelled)()
            && let Some(&case) = self.likely_order.get(self.next_ahead)
        {
            self.next_ahead += 1;
            if let Some(claim) = self.claim(case) {
                return Some(claim);
            }
        }
        None
    }

    /// Notes that the owner wants this case now, and abandons the runs that it has skipped.
    fn move_owner_to(&mut self, case: usize) {
        let mut positions = (self.owner_at..self.likely_order.len()).chain(0..self.owner_at);
        let Some(position) = positions.find(|at| self.likely_order[*at] == case) else {
            return;
        };
        if position < self.owner_at {
            // The owner has gone back for a case that it skipped, so running ahead restarts there.
            self.next_ahead = position;
        } else {
            let run_of = &self.job.ready.run_of;
            for skipped in &self.likely_order[self.owner_at..position] {
                if run_of[*skipped] != run_of[case] {
                    self.runs[run_of[*skipped]].abandon();
                }
            }
            self.next_ahead = self.next_ahead.max(position);
        }
        self.owner_at = position;
    }
}

impl RunState {
    fn abandon(&self) {
        if let Self::Running(abandoned) = self {
            abandoned.store(true, Relaxed);
        }
    }
}

fn find<'j, 'a>(
    jobs: &'j mut [ActiveJob<'a>],
    job: &Arc<SolutionJob<'a>>,
) -> Option<&'j mut ActiveJob<'a>> {
    jobs.iter_mut().find(|active| Arc::ptr_eq(&active.job, job))
}

impl<'a> CaseScheduler<'a> {
    fn lock(&self) -> LockedJobs<'_, 'a> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets idle workers run the job's cases, in `likely_order`.
    pub fn add(&self, job: &Arc<SolutionJob<'a>>, likely_order: Vec<usize>) {
        let runs = job.ready.run_of.iter().map(|_| RunState::NotStarted);
        let active = ActiveJob {
            job: job.clone(),
            runs: runs.collect(),
            likely_order,
            owner_at: 0,
            // The first case is left to the owner.
            next_ahead: 1,
        };
        self.lock().push(active);
        self.changed.notify_all();
    }

    /// Forgets a job, and abandons those of its runs that are still going.
    pub fn remove(&self, job: &Arc<SolutionJob<'a>>) {
        let mut jobs = self.lock();
        for active in jobs.extract_if(.., |active| Arc::ptr_eq(&active.job, job)) {
            active.runs.iter().for_each(RunState::abandon);
        }
    }

    /// Gives the owner the result of a case, or `None` once the job is cancelled. While another
    /// worker is running that case, the owner runs later ones.
    pub fn result(
        &self,
        worker: &mut Worker,
        job: &Arc<SolutionJob<'a>>,
        case: usize,
    ) -> Option<Observation> {
        let mut jobs = self.lock();
        find(&mut jobs, job)?.move_owner_to(case);
        loop {
            let active = find(&mut jobs, job)?;
            if let RunState::Done(observation) = active.state_of(case) {
                // Evidence is large, so a twin that is asked for later goes without.
                let evidence = observation.evidence.take();
                return Some(Observation {
                    evidence,
                    ..(**observation).clone()
                });
            }
            if (job.is_cancelled)() {
                return None;
            }
            jobs = match active.claim(case).or_else(|| active.claim_ahead()) {
                Some(claim) => self.run(jobs, claim, worker),
                None => self.sleep(jobs),
            };
        }
    }

    /// Runs cases of any job until `is_done`. Whoever makes that true must call [`Self::wake`].
    pub fn help_until(&self, worker: &mut Worker, is_done: impl Fn() -> bool) {
        let mut jobs = self.lock();
        while !is_done() {
            jobs = match jobs.iter_mut().find_map(ActiveJob::claim_ahead) {
                Some(claim) => self.run(jobs, claim, worker),
                None => self.sleep(jobs),
            };
        }
    }

    /// Makes sleeping workers test their conditions again.
    pub fn wake(&self) {
        // Without the lock, a worker that had just tested its condition could miss this.
        let _jobs = self.lock();
        self.changed.notify_all();
    }

    /// Runs a claimed case, with the lock released meanwhile.
    fn run(&self, jobs: LockedJobs, claim: Claim<'a>, worker: &mut Worker) -> LockedJobs<'_, 'a> {
        drop(jobs);
        let state = match claim.job.run(worker, claim.case, &claim.abandoned) {
            Some(observation) => RunState::Done(Box::new(observation)),
            None => RunState::NotStarted,
        };
        let mut jobs = self.lock();
        if let Some(active) = find(&mut jobs, &claim.job) {
            *active.state_of(claim.case) = state;
        }
        if self.sleepers.load(Relaxed) > 0 {
            self.changed.notify_all();
        }
        jobs
    }

    fn sleep<'g>(&self, jobs: LockedJobs<'g, 'a>) -> LockedJobs<'g, 'a> {
        self.sleepers.fetch_add(1, Relaxed);
        let woken = self.changed.wait(jobs);
        self.sleepers.fetch_sub(1, Relaxed);
        woken.unwrap_or_else(PoisonError::into_inner)
    }
}
