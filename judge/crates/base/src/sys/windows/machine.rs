//! Reads this machine's cores, memory and model on Windows.

use windows_sys::Wdk::System::SystemServices::RtlGetVersion;
use windows_sys::Win32::System::SystemInformation::{
    GlobalMemoryStatusEx, MEMORYSTATUSEX, OSVERSIONINFOW,
};

use crate::model::Machine;

pub fn physical_cores() -> Option<usize> {
    Some(num_cpus::get_physical())
}

pub fn available_memory() -> Option<u64> {
    let mut status = MEMORYSTATUSEX {
        dwLength: size_of::<MEMORYSTATUSEX>() as u32,
        ..Default::default()
    };
    // SAFETY: the structure states its own size.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then_some(status.ullAvailPhys)
}

pub fn describe() -> Machine {
    let mut version = OSVERSIONINFOW {
        dwOSVersionInfoSize: size_of::<OSVERSIONINFOW>() as u32,
        ..Default::default()
    };
    // SAFETY: the structure states its own size.
    unsafe { RtlGetVersion(&mut version) };
    Machine {
        cpu: std::env::var("PROCESSOR_IDENTIFIER").unwrap_or(std::env::consts::ARCH.to_owned()),
        kernel: format!(
            "{}.{}.{}",
            version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber
        ),
    }
}
