//! Finds repeats among values, lines and keys that must be distinct.
//!
//! A *key* is the values that a `distinct(x,y)` names, taken together. A *slot* is a field's
//! position in `Format::fields`.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, Hasher, RandomState};

use crate::expr::FieldSlot;

/// A set of byte strings.
///
/// With a million entries, a `HashSet<Vec<u8>>` spends a second on allocations, and on hashing them
/// again as it grows. This set keeps the strings end to end, and their hashes beside them.
#[derive(Default)]
pub struct StringSet {
    bytes: Vec<u8>,
    /// Where each string ends in `bytes`.
    ends: Vec<usize>,
    /// Maps a hash to the number of its string. Strings that collide take the next free hash.
    numbers: HashMap<u64, usize, BuildHasherDefault<IdentityHasher>>,
    hashing: RandomState,
}

impl StringSet {
    /// Adds a new string. For a repeat, the error is the earlier string's number, counting from 0.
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

    /// The hash to store a new string under, or the number of the equal string in the set.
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
struct IdentityHasher(u64);

impl Hasher for IdentityHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |hash, &byte| hash << 8 | u64::from(byte));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The latest text of each field that a `distinct(...)` names, by slot.
#[derive(Default)]
pub struct KeyValues(BTreeMap<FieldSlot, Vec<u8>>);

impl KeyValues {
    pub fn note(&mut self, slot: FieldSlot, text: &[u8]) {
        text.clone_into(self.0.entry(slot).or_default());
    }

    /// The texts of these fields, with `separator` between them.
    pub fn key(&self, slots: &[FieldSlot], separator: u8) -> Vec<u8> {
        let texts = slots.iter().filter_map(|slot| self.0.get(slot));
        Vec::from_iter(texts.map(Vec::as_slice)).join(&separator)
    }
}
