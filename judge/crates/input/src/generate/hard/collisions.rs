//! Integer keys that make the hash tables of common languages slow.
//!
//! All these tables hash an integer to itself, or nearly, and grow through fixed sizes. So keys can
//! be chosen to collide at one size, with just enough different ones for the table to have that
//! size. The rest of the values look those keys up again.

use std::collections::HashSet;

use crate::expr::Interval;

/// The numbers of buckets through which libstdc++'s `unordered_map` and `unordered_set` grow. A
/// table takes the next one when it gets more keys than it has buckets.
const LIBSTDCXX_BUCKETS: [i128; 17] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061,
    712_697, 1_447_153,
];

/// After a slot that is taken, a Python set tries this many next to it before it jumps.
const SET_NEIGHBOURS: i128 = 9;

#[derive(Clone, Copy)]
pub enum HashTable {
    Libstdcxx,
    /// CPython's `dict`, and so `Counter` and `defaultdict`.
    PythonDict,
    PythonSet,
    /// Java's `HashMap` turns a long chain into a tree, so it only gets several times slower.
    Java,
}

impl HashTable {
    /// With lower keys than this, too few can collide to matter.
    pub fn least_useful_key(self) -> i128 {
        match self {
            HashTable::Libstdcxx | HashTable::Java => 1_000_000,
            HashTable::PythonDict | HashTable::PythonSet => 10_000,
        }
    }

    /// Up to `count` values to insert in turn, and then again from the start.
    pub fn keys(self, range: Interval, count: i128) -> Vec<i128> {
        let Some(range) = range.overlap(Interval::between(0, i64::MAX.into())) else {
            return Vec::new();
        };
        match self {
            HashTable::Libstdcxx => multiples_of_bucket_count(range, count),
            HashTable::PythonDict => probed_slots(range, count, 0, dict_capacities()),
            HashTable::PythonSet => probed_slots(range, count, SET_NEIGHBOURS, set_capacities()),
            // Java's hash of an integer is its low half xor its high half.
            HashTable::Java => {
                let keys = (1..1 << 15).map(|half| half << 16 | half);
                keys.filter(|key| range.holds(*key)).collect()
            }
        }
    }
}

fn multiples_of_bucket_count(range: Interval, count: i128) -> Vec<i128> {
    let keys_for = |buckets: i128| (range.size() / buckets).min(count).min(buckets);
    let reached = LIBSTDCXX_BUCKETS
        .windows(2)
        .rfind(|sizes| keys_for(sizes[1]) > sizes[0]);
    let buckets = reached.map_or(LIBSTDCXX_BUCKETS[0], |sizes| sizes[1]);
    (0..keys_for(buckets))
        .map(|key| range.low + key * buckets)
        .collect()
}

/// Each number of slots that a dict has, with the most keys that it holds: two thirds.
fn dict_capacities() -> Vec<(i128, i128)> {
    (3..22).map(|bits| (1 << bits, (2 << bits) / 3)).collect()
}

/// The same for a set. Once three fifths are taken, it grows to over four times its keys, or over
/// twice as many when it has more than 50,000.
fn set_capacities() -> Vec<(i128, i128)> {
    let capacity = |slots: i128| (slots, ((slots - 1) * 3 - 1) / 5);
    let grown = |&(_, keys): &(i128, i128)| {
        let wanted = (keys + 1) * if keys < 50_000 { 4 } else { 2 };
        Some(capacity(2 << wanted.ilog2()))
    };
    std::iter::successors(Some(capacity(8)), grown)
        .take(12)
        .collect()
}

/// Python uses open addressing: it probes slot after slot, in an order that the key decides. Each
/// of these keys fills one slot that the last key would probe, and the last key is then repeated.
fn probed_slots(
    range: Interval,
    count: i128,
    neighbours: i128,
    capacities: Vec<(i128, i128)>,
) -> Vec<i128> {
    let blockers_for = |keys: i128| (keys - 1).min(count / 2);
    let is_reached = |sizes: &&[(i128, i128)]| {
        let ((_, smaller_keys), (slots, keys)) = (sizes[0], sizes[1]);
        slots < range.size() && blockers_for(keys) > smaller_keys
    };
    let Some(&[_, (slots, keys)]) = capacities.windows(2).rfind(is_reached) else {
        return Vec::new();
    };
    let last_key = range.low + slots;
    let key_in = |slot: i128| range.low + (slot - range.low).rem_euclid(slots);
    let (mut blockers, mut taken) = (Vec::new(), HashSet::new());
    let (mut slot, mut perturbation) = (last_key % slots, last_key);
    while (blockers.len() as i128) < blockers_for(keys) {
        let last = if slot + neighbours < slots {
            slot + neighbours
        } else {
            slot
        };
        blockers.extend((slot..=last).filter(|slot| taken.insert(*slot)).map(key_in));
        perturbation >>= 5;
        slot = (slot * 5 + 1 + perturbation) % slots;
    }
    blockers.truncate(blockers_for(keys) as usize);
    blockers.resize(count as usize, last_key);
    blockers
}
