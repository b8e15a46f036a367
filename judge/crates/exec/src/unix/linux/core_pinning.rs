//! Keeps a quick dialogue on one core.
//!
//! The solution, the interactor and the relay take turns, so only one of them works at a time.
//! Waking another core for each turn costs many times more than switching tasks on the same core.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::procfs::{self, Process};

/// While this value lives, the current thread and the programs of both supervisors share one core,
/// to which no other dialogue is pinned.
pub struct CorePinning {
    core: usize,
    /// The cores that were allowed before, and that are restored on drop.
    allowed: CpuSet,
    supervisors: [i32; 2],
}

/// The cores to which this judge has pinned dialogues.
fn taken_cores() -> MutexGuard<'static, BTreeSet<usize>> {
    static TAKEN: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn processes(supervisors: [i32; 2]) -> impl Iterator<Item = Process> {
    supervisors.into_iter().flat_map(procfs::descendants)
}

impl CorePinning {
    /// Returns `None` unless each program has a single thread and a core is free.
    pub fn pin(supervisors: [i32; 2]) -> Option<Self> {
        // Threads may spin while they wait for each other, which on one core would cost CPU time.
        let threads: u64 = processes(supervisors).map(|process| process.threads).sum();
        if threads != 2 {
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
        // `None` stands for the current thread.
        for task in theirs.map(Pid::from_raw).chain([None]) {
            let _ = sched_setaffinity(task, cores);
        }
    }
}

impl Drop for CorePinning {
    fn drop(&mut self) {
        self.confine_to(&self.allowed);
        taken_cores().remove(&self.core);
    }
}
