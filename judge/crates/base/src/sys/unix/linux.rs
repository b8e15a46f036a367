//! Reads this machine's cores, memory and model on Linux.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;

use rustix::thread::{CpuSet, sched_getaffinity};

use crate::model::Machine;

/// The cores that this process may use. Hyperthreads of one core count once.
pub fn physical_cores() -> Option<usize> {
    let allowed = sched_getaffinity(None).ok()?;
    let siblings = |cpu| {
        let path = format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
        fs::read_to_string(path).unwrap_or_else(|_| format!("only {cpu}"))
    };
    let cpus = (0..CpuSet::MAX_CPU).filter(|cpu| allowed.is_set(*cpu));
    Some(cpus.map(siblings).collect::<HashSet<_>>().len())
}

/// The bytes that new processes can use, or `u64::MAX` if nothing says how many.
pub fn available_memory() -> Option<u64> {
    let meminfo = fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let cgroups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let available = kib_field(&meminfo, "MemAvailable:").unwrap_or(u64::MAX);
    Some(available.min(container_memory(&cgroups, Path::new("/sys/fs/cgroup"))))
}

/// The tightest memory limit on the listed control groups and their ancestors, or `u64::MAX` if
/// there is none. A line is `0::/path` in cgroup v2, and like `4:memory:/path` in v1.
fn container_memory(cgroups: &str, mount: &Path) -> u64 {
    let limits = cgroups.lines().filter_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group| fs::read_to_string(root.join(group).join(file)).ok();
        let texts = Path::new(path).ancestors().filter_map(read);
        texts.filter_map(|text| text.trim().parse().ok()).min()
    });
    limits.min().unwrap_or(u64::MAX)
}

pub fn describe() -> Machine {
    // Reading all of cpuinfo is slow where there are many cores. The first core's entry names the
    // model within its first lines.
    const READ_BYTES: usize = 256;
    const FIRST_LINES: usize = 20;
    let cpuinfo =
        fs::File::open("/proc/cpuinfo").map(|file| BufReader::with_capacity(READ_BYTES, file));
    let lines = cpuinfo
        .into_iter()
        .flat_map(BufRead::lines)
        .map_while(Result::ok);
    let model = lines.take(FIRST_LINES).find_map(|line| {
        let (key, value) = line.split_once(':')?;
        matches!(key.trim(), "model name" | "CPU part").then(|| value.trim().to_owned())
    });
    let system = rustix::system::uname();
    Machine {
        cpu: model.unwrap_or_else(|| std::env::consts::ARCH.to_owned()),
        kernel: system.release().to_string_lossy().into_owned(),
    }
}

/// The bytes in a line such as `MemAvailable: 12 kB`.
pub fn kib_field(text: &str, name: &str) -> Option<u64> {
    let line = text.lines().find_map(|line| line.strip_prefix(name))?;
    let kib: u64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kib * 1024)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_among_a_containers_groups_counts() {
        let mount = tempfile::tempdir().unwrap();
        fs::create_dir_all(mount.path().join("jobs/one")).unwrap();
        fs::write(mount.path().join("jobs/memory.max"), "1000\n").unwrap();
        fs::write(mount.path().join("jobs/one/memory.max"), "max\n").unwrap();
        assert_eq!(container_memory("0::/jobs/one\n", mount.path()), 1000);
        assert_eq!(container_memory("0::/\n", mount.path()), u64::MAX);
    }
}
