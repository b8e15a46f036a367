//! Keeping a quick dialogue on one core.
//!
//! Only one of its three parties works at a time, and waking another core costs many times a switch on this one.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::procfs::{self, Process};

/// While it lives, this thread and all that is below the supervisors share a core that no other dialogue has.
pub struct Huddle {
    core: usize,
    allowed: CpuSet,
    supervisors: [i32; 2],
}

fn taken_cores() -> MutexGuard<'static, BTreeSet<usize>> {
    static TAKEN: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn processes(supervisors: [i32; 2]) -> impl Iterator<Item = Process> {
    supervisors.into_iter().flat_map(procfs::descendants)
}

impl Huddle {
    pub fn form(supervisors: [i32; 2]) -> Option<Self> {
        // Threads may spin while they wait for each other, which on one core would cost them CPU time.
        if processes(supervisors)
            .map(|process| process.threads)
            .sum::<u64>()
            != 2
        {
            return None;
        }
        let allowed = sched_getaffinity(None).ok()?;
        let mut cores = [sched_getcpu()].into_iter().chain(0..CpuSet::MAX_CPU);
        let core = cores.find(|&core| allowed.is_set(core) && taken_cores().insert(core))?;
        let mut only = CpuSet::new();
        only.set(core);
        let this = Self {
            core,
            allowed,
            supervisors,
        };
        this.confine_to(&only);
        Some(this)
    }

    fn confine_to(&self, cores: &CpuSet) {
        let theirs = processes(self.supervisors).flat_map(|process| process.tasks());
        for task in theirs.map(Pid::from_raw).chain([None]) {
            let _ = sched_setaffinity(task, cores);
        }
    }
}

impl Drop for Huddle {
    fn drop(&mut self) {
        self.confine_to(&self.allowed);
        taken_cores().remove(&self.core);
    }
}
