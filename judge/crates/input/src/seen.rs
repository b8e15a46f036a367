//! A set of byte strings, for all that must be distinct.
//!
//! With a million entries, a `HashSet<Vec<u8>>` spends a second on allocations and on hashing them
//! again as it grows. This keeps the strings end to end, and their hashes beside them.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, Hasher, RandomState};

use super::table::Slot;

#[derive(Default)]
pub struct Seen {
    bytes: Vec<u8>,
    /// Where each string ends in `bytes`.
    ends: Vec<usize>,
    /// From a hash to the number of its string. Strings that collide take the next free hash.
    numbers: HashMap<u64, usize, BuildHasherDefault<Unchanged>>,
    hashing: RandomState,
}

impl Seen {
    /// Adds a new string, or says which one it repeats, counting from 0 in the order added.
    pub fn add(&mut self, string: &[u8]) -> Result<(), usize> {
        let hash = self.free_hash(string)?;
        self.numbers.insert(hash, self.ends.len());
        self.bytes.extend_from_slice(string);
        self.ends.push(self.bytes.len());
        Ok(())
    }

    pub fn has(&self, string: &[u8]) -> bool {
        self.free_hash(string).is_err()
    }

    fn free_hash(&self, string: &[u8]) -> Result<u64, usize> {
        let mut hash = self.hashing.hash_one(string);
        while let Some(&number) = self.numbers.get(&hash) {
            let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
            if self.bytes[start..self.ends[number]] == *string {
                return Err(number);
            }
            hash = hash.wrapping_add(1);
        }
        Ok(hash)
    }
}

/// Hashes a key that is a hash already.
#[derive(Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |hash, &byte| hash << 8 | u64::from(byte));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// By slot: the latest spelling of each value that a `distinct(...)` names.
#[derive(Default)]
pub struct Spellings(BTreeMap<Slot, Vec<u8>>);

impl Spellings {
    pub fn note(&mut self, slot: Slot, spelling: &[u8]) {
        spelling.clone_into(self.0.entry(slot).or_default());
    }

    pub fn key(&self, columns: &[Slot]) -> Vec<u8> {
        let parts: Vec<_> = columns
            .iter()
            .filter_map(|slot| self.0.get(slot))
            .map(Vec::as_slice)
            .collect();
        parts.join(&b' ')
    }
}
