//! Finding the processes of a run without being their subreaper.

use std::collections::BTreeSet;

use super::{Process, table};

/// A walk ends here, so that it also ends while the tree grows.
const MAX_WALK: usize = 4096;

/// Those in the session that `root` leads, and all below them. One that has left the session and lost its parent is missed.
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
