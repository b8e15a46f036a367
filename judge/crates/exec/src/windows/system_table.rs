//! Threads and their states, which Windows tells only for all processes at once.

use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use super::job::time;

/// Ready, running, on standby, and ready but deferred.
const RUNNABLE_STATES: [u32; 4] = [1, 2, 3, 7];
/// Where the user and the kernel time lie in the part that the headers leave unnamed.
const TIME_OFFSETS: [usize; 2] = [32, 40];

pub struct Entry {
    pub id: usize,
    pub threads: u64,
    pub is_runnable: bool,
    pub cpu: Duration,
}

/// # Safety
/// Any bytes must be a valid `T`.
unsafe fn read<T>(table: &[u8], offset: usize) -> Option<T> {
    let bytes = table.get(offset..offset + size_of::<T>())?;
    // SAFETY: there are enough bytes, and the caller vouches for their values.
    Some(unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}

fn whole_table() -> Vec<u8> {
    let mut room = 256 * 1024;
    loop {
        let (mut table, mut length) = (vec![0; room], 0);
        // SAFETY: the buffer has that many bytes, and the system's heap aligns it to 8 or more.
        let status = unsafe {
            NtQuerySystemInformation(
                SystemProcessInformation,
                table.as_mut_ptr().cast(),
                room as u32,
                &mut length,
            )
        };
        match status {
            STATUS_INFO_LENGTH_MISMATCH => room = (length as usize).max(room) / 2 * 3,
            0.. => return table,
            _ => return Vec::new(),
        }
    }
}

pub fn entries_of(ids: &[usize]) -> Vec<Entry> {
    let (table, mut offset, mut entries) = (whole_table(), 0, Vec::new());
    // SAFETY: it holds only numbers and raw pointers.
    while let Some(process) = unsafe { read::<SYSTEM_PROCESS_INFORMATION>(&table, offset) } {
        let id = process.UniqueProcessId as usize;
        if ids.contains(&id) {
            let first = offset + size_of_val(&process);
            let places = (first..)
                .step_by(size_of::<SYSTEM_THREAD_INFORMATION>())
                .take(process.NumberOfThreads as usize);
            // SAFETY: as above.
            let mut threads = places
                .filter_map(|place| unsafe { read::<SYSTEM_THREAD_INFORMATION>(&table, place) });
            let times = TIME_OFFSETS
                .iter()
                .filter_map(|&at| process.Reserved1[at..].first_chunk());
            entries.push(Entry {
                id,
                threads: process.NumberOfThreads.into(),
                is_runnable: threads.any(|thread| RUNNABLE_STATES.contains(&thread.ThreadState)),
                cpu: times.map(|bytes| time(i64::from_le_bytes(*bytes))).sum(),
            });
        }
        if process.NextEntryOffset == 0 {
            break;
        }
        offset += process.NextEntryOffset as usize;
    }
    entries
}
