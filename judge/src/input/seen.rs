//! A set of byte strings, for all that must be distinct.
//!
//! With a million entries, a `HashSet<Vec<u8>>` spends a second on allocations and on hashing them
//! again as it grows. This keeps the strings end to end, and their hashes beside them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher, RandomState};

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
        let mut hash = self.hashing.hash_one(string);
        loop {
            match self.numbers.entry(hash) {
                Entry::Vacant(place) => {
                    place.insert(self.ends.len());
                    self.bytes.extend_from_slice(string);
                    self.ends.push(self.bytes.len());
                    return Ok(());
                }
                Entry::Occupied(place) => {
                    let number = *place.get();
                    let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
                    if self.bytes[start..self.ends[number]] == *string {
                        return Err(number);
                    }
                    hash = hash.wrapping_add(1);
                }
            }
        }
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
