//! What the workers tell each other during a batch, to spare themselves needless runs.
//!
//! Both types compare indices, never arrival times, so no result depends on which worker is first.

use std::collections::HashMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The cutoff of a suspect that has not failed.
const NO_CUTOFF: u64 = u64::MAX;

/// For each suspect, the index from which it needs no more inputs, because it has failed.
pub struct Cutoffs(Vec<AtomicU64>);

impl Cutoffs {
    pub fn new(suspects: usize) -> Self {
        Self((0..suspects).map(|_| AtomicU64::new(NO_CUTOFF)).collect())
    }

    pub fn lower(&self, suspect: usize, index: u64) {
        self.0[suspect].fetch_min(index, Relaxed);
    }

    pub fn clear(&self, suspect: usize) {
        self.0[suspect].store(NO_CUTOFF, Relaxed);
    }

    /// The suspects that still need the input with this index.
    pub fn suspects_at(&self, index: u64) -> Vec<usize> {
        let needs_input = |suspect: &usize| index < self.0[*suspect].load(Relaxed);
        (0..self.0.len()).filter(needs_input).collect()
    }

    pub fn all_reached(&self, index: u64) -> bool {
        self.0.iter().all(|cutoff| cutoff.load(Relaxed) <= index)
    }

    pub fn all_suspects_failed(&self) -> bool {
        self.0
            .iter()
            .all(|cutoff| cutoff.load(Relaxed) != NO_CUTOFF)
    }
}

/// For the hash of each input, the least index that has made that input.
#[derive(Default)]
pub struct FirstIndices(Mutex<HashMap<u64, u64>>);

impl FirstIndices {
    /// Records the input. Returns false if an earlier index is known to have made it too.
    pub fn claim(&self, hash: u64, index: u64) -> bool {
        let mut indices = self.lock();
        let first = indices.entry(hash).or_insert(index);
        *first = index.min(*first);
        *first == index
    }

    pub fn forget_from(&self, index: u64) {
        self.lock().retain(|_, first| *first < index);
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<u64, u64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_index_wins_in_whatever_order_workers_arrive() {
        let first = FirstIndices::default();
        assert_eq!([5, 3, 4].map(|i| first.claim(77, i)), [true, true, false]);
        first.forget_from(3);
        assert!(first.claim(77, 4));

        let cutoffs = Cutoffs::new(2);
        cutoffs.lower(0, 3);
        cutoffs.lower(0, 5);
        assert_eq!(
            [2, 3].map(|i| cutoffs.suspects_at(i)),
            [vec![0, 1], vec![1]]
        );
        assert!(!cutoffs.all_suspects_failed());
        cutoffs.lower(1, 9);
        assert!(cutoffs.all_suspects_failed());
        assert_eq!([8, 9].map(|i| cutoffs.all_reached(i)), [false, true]);
    }
}
