//! This machine's cores and memory, which decide how many runs go side by side.

use super::os::machine::{available_memory, physical_cores};

pub use super::os::machine::describe;
#[cfg(target_os = "linux")]
pub use super::os::machine::kib_field;
#[cfg(target_os = "macos")]
pub use super::os::machine::ticks_per_second;

/// How many runs can go side by side without slowing each other: hyperthreads do not count.
pub fn cores() -> usize {
    // This already respects affinity and a container's CPU quota.
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    physical_cores().unwrap_or(threads).clamp(1, threads)
}

/// One job for each core, or fewer if the available memory cannot give each job `memory_each`.
pub fn default_jobs(memory_each: u64) -> usize {
    let memory = available_memory().unwrap_or(u64::MAX);
    (memory / memory_each.max(1)).clamp(1, cores() as u64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scarce_memory_leaves_one_job() {
        assert_eq!(default_jobs(1 << 50), 1);
        assert_eq!(default_jobs(1), cores());
    }
}
