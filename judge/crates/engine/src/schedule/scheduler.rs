//! Sharing out the cases of the solutions under way.
//!
//! One worker leads each solution and asks for its cases in order, as if nothing ran in parallel.
//! Workers with nothing else to do run the cases ahead of a leader. What the leader never asks for
//! is dropped, so the number of workers cannot change a result.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::job::Job;
use crate::case::Observation;
use crate::worker::Worker;

enum Slot {
    Free,
    Running(Arc<AtomicBool>),
    Done(Box<Observation>),
}

struct Posting<'a> {
    job: Arc<Job<'a>>,
    slots: Vec<Slot>,
    /// The cases in the order in which the leader is expected to ask for them.
    route: Vec<usize>,
    /// Places in the route: the one that its leader is at, and the next to hand out.
    leader: usize,
    ahead: usize,
}

struct Claim<'a> {
    job: Arc<Job<'a>>,
    case: usize,
    abandoned: Arc<AtomicBool>,
}

impl<'a> Posting<'a> {
    fn claim(&mut self, case: usize) -> Option<Claim<'a>> {
        let slot = &mut self.slots[self.job.slot_of(case)];
        matches!(slot, Slot::Free).then(|| {
            let abandoned = Arc::new(AtomicBool::new(false));
            *slot = Slot::Running(Arc::clone(&abandoned));
            Claim {
                job: self.job.clone(),
                case,
                abandoned,
            }
        })
    }

    fn claim_ahead(&mut self) -> Option<Claim<'a>> {
        while !(self.job.is_cancelled)()
            && let Some(&case) = self.route.get(self.ahead)
        {
            self.ahead += 1;
            if let Some(claim) = self.claim(case) {
                return Some(claim);
            }
        }
        None
    }

    /// Ends the runs of the cases at these places, except that which fills the slot `spared`.
    fn abandon(&self, places: std::ops::Range<usize>, spared: Option<usize>) {
        for slot in self.route[places]
            .iter()
            .map(|case| self.job.slot_of(*case))
        {
            if let Slot::Running(abandoned) = &self.slots[slot] {
                abandoned.fetch_or(Some(slot) != spared, Ordering::Relaxed);
            }
        }
    }

    fn move_leader_to(&mut self, case: usize) {
        let Some(place) = (self.leader..self.route.len())
            .chain(0..self.leader)
            .find(|place| self.route[*place] == case)
        else {
            return;
        };
        if place < self.leader {
            self.ahead = place;
        } else {
            self.abandon(self.leader..place, Some(self.job.slot_of(case)));
            self.ahead = self.ahead.max(place);
        }
        self.leader = place;
    }
}

#[derive(Default)]
pub struct CaseScheduler<'a> {
    postings: Mutex<Vec<Posting<'a>>>,
    changed: Condvar,
    /// Only changed under the lock. A notification is a system call even if nobody waits.
    sleepers: AtomicUsize,
}

type Postings<'g, 'a> = MutexGuard<'g, Vec<Posting<'a>>>;

fn find<'p, 'a>(
    postings: &'p mut [Posting<'a>],
    job: &Arc<Job<'a>>,
) -> Option<&'p mut Posting<'a>> {
    postings
        .iter_mut()
        .find(|posting| Arc::ptr_eq(&posting.job, job))
}

impl<'a> CaseScheduler<'a> {
    fn lock(&self) -> Postings<'_, 'a> {
        self.postings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn post(&self, job: &Arc<Job<'a>>, route: Vec<usize>) {
        let slots = job.prepared.run_of.iter().map(|_| Slot::Free).collect();
        // The first case is left to the leader.
        self.lock().push(Posting {
            job: job.clone(),
            slots,
            route,
            leader: 0,
            ahead: 1,
        });
        self.changed.notify_all();
    }

    pub fn withdraw(&self, job: &Arc<Job<'a>>) {
        let mut postings = self.lock();
        if let Some(posting) = find(&mut postings, job) {
            posting.abandon(0..posting.route.len(), None);
        }
        postings.retain(|posting| !Arc::ptr_eq(&posting.job, job));
    }

    /// Makes waiting workers look at their conditions again.
    pub fn wake(&self) {
        let _postings = self.lock();
        self.changed.notify_all();
    }

    /// Runs a claimed case, or else sleeps until something changes.
    fn work_or_wait<'g>(
        &'g self,
        postings: Postings<'g, 'a>,
        claim: Option<Claim<'a>>,
        worker: &mut Worker,
    ) -> Postings<'g, 'a> {
        let Some(Claim {
            job,
            case,
            abandoned,
        }) = claim
        else {
            self.sleepers.fetch_add(1, Ordering::Relaxed);
            let woken = self.changed.wait(postings);
            self.sleepers.fetch_sub(1, Ordering::Relaxed);
            return woken.unwrap_or_else(PoisonError::into_inner);
        };
        drop(postings);
        let observation = job.run(worker, case, &abandoned);
        let mut postings = self.lock();
        if let Some(posting) = find(&mut postings, &job) {
            posting.slots[job.slot_of(case)] =
                observation.map_or(Slot::Free, |observation| Slot::Done(Box::new(observation)));
        }
        if self.sleepers.load(Ordering::Relaxed) > 0 {
            self.changed.notify_all();
        }
        postings
    }

    /// The leader's request for a result; `None` once the job is cancelled.
    pub fn result(
        &self,
        worker: &mut Worker,
        job: &Arc<Job<'a>>,
        case: usize,
    ) -> Option<Observation> {
        let mut postings = self.lock();
        find(&mut postings, job)?.move_leader_to(case);
        loop {
            let posting = find(&mut postings, job)?;
            if let Slot::Done(observation) = &mut posting.slots[job.slot_of(case)] {
                // Evidence is large, so a twin that asks later goes without.
                let evidence = observation.evidence.take();
                return Some(Observation {
                    evidence,
                    ..(**observation).clone()
                });
            }
            if (job.is_cancelled)() {
                return None;
            }
            let claim = posting.claim(case).or_else(|| posting.claim_ahead());
            postings = self.work_or_wait(postings, claim, worker);
        }
    }

    /// Helps any leader until `ready` gives a value. Whoever changes what it looks at calls `wake`.
    pub fn help_until<T>(&self, worker: &mut Worker, ready: impl Fn() -> Option<T>) -> T {
        let mut postings = self.lock();
        loop {
            if let Some(value) = ready() {
                return value;
            }
            let claim = postings.iter_mut().find_map(Posting::claim_ahead);
            postings = self.work_or_wait(postings, claim, worker);
        }
    }
}
