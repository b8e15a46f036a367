//! Reads this machine's cores, memory, clock and model on macOS.

use std::ffi::CStr;

use crate::model::Machine;

/// Reads a `sysctl` value, padded with zeros. Every Mac is little-endian, so the padding does not
/// change a number.
fn setting<const BYTES: usize>(name: &CStr) -> Option<[u8; BYTES]> {
    let (mut value, mut length) = ([0; BYTES], BYTES);
    let (buffer, none) = (value.as_mut_ptr().cast(), std::ptr::null_mut());
    // SAFETY: `length` is the buffer's, and no new value is given.
    let result = unsafe { libc::sysctlbyname(name.as_ptr(), buffer, &mut length, none, 0) };
    (result == 0).then_some(value)
}

/// Counts only the performance cores, since a run on an efficiency core would be charged far more time.
pub fn physical_cores() -> Option<usize> {
    let cores = setting(c"hw.perflevel0.physicalcpu").or_else(|| setting(c"hw.physicalcpu"));
    cores.map(usize::from_le_bytes)
}

/// Half of the installed memory. macOS keeps little memory free, so that figure would mislead.
pub fn available_memory() -> Option<u64> {
    setting(c"hw.memsize").map(|bytes| u64::from_le_bytes(bytes) / 2)
}

/// The rate of the clock in which the kernel counts CPU time. `mach_timebase_info` would not do:
/// under Rosetta it describes the emulated clock.
pub fn ticks_per_second() -> Option<u64> {
    setting(c"hw.tbfrequency").map(u64::from_le_bytes)
}

pub fn describe() -> Machine {
    let text = |name| {
        let bytes = setting::<256>(name).unwrap_or([0; 256]);
        String::from_utf8_lossy(&bytes)
            .trim_end_matches('\0')
            .to_owned()
    };
    Machine {
        cpu: text(c"machdep.cpu.brand_string"),
        kernel: text(c"kern.osproductversion"),
    }
}
