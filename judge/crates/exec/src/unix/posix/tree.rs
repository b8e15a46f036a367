//! Finds the processes of a run on a system where the supervisor cannot adopt orphans.

use std::collections::BTreeSet;

use super::{Process, table};

/// A walk visits at most this many processes, so that it ends even while the tree grows.
const MAX_WALK: usize = 4096;

/// The processes in the session that `root` leads, and their descendants. A process that has left
/// the session and lost its parent is missed.
pub fn descendants(root: i32) -> Vec<Process> {
    let mut pending = table::all_ids();
    // SAFETY: the call only reads, and fails for a process that is gone.
    pending.retain(|&pid| pid > 0 && unsafe { libc::getsid(pid) } == root);
    let mut found = BTreeSet::new();
    while found.len() < MAX_WALK
        && let Some(pid) = pending.pop()
    {
        if found.insert(pid) {
            pending.extend(table::children(pid));
        }
    }
    found.remove(&root);
    found.into_iter().filter_map(table::describe).collect()
}
