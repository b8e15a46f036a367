//! A job object: one program and all that it starts.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, OpenProcess,
    PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_VM_READ, WaitForSingleObject,
};

use super::signals::KILLED;

const MOST_PROCESSES: usize = 1024;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The documented way takes the first thread's handle, which the standard library does not give.
    fn NtResumeProcess(process: RawHandle) -> i32;
}

pub struct Job(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_PROCESSES],
}

#[derive(Clone, Copy, Default)]
pub struct WorkingSet {
    pub now: u64,
    pub peak: u64,
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Windows counts in units of 100 ns.
pub fn time(units: i64) -> Duration {
    Duration::from_nanos(units.unsigned_abs() * 100)
}

impl Job {
    /// Starts the program inside a new job, before it has run at all. It may have one process more than `tasks`, so that the excess can be seen.
    pub fn start(mut command: Command, tasks: u64) -> io::Result<(Self, Child)> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
        limits.BasicLimitInformation.ActiveProcessLimit =
            (tasks + 1).min(MOST_PROCESSES as u64) as u32;
        // SAFETY: the new handle has no other owner, and the structure is the one that its class names.
        let (job, has_console) = unsafe {
            let job = HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null()));
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            check(SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            ))?;
            (job, GetConsoleCP() != 0)
        };
        // In a group of its own it does not get the judge's Ctrl-C.
        let window = if has_console { 0 } else { CREATE_NO_WINDOW };
        let mut child = command
            .creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | window)
            .spawn()?;
        // SAFETY: both handles are open.
        let started = unsafe {
            check(AssignProcessToJobObject(
                job.as_raw_handle(),
                child.as_raw_handle(),
            ))
            .and_then(|()| match NtResumeProcess(child.as_raw_handle()) {
                0.. => Ok(()),
                status => Err(io::Error::other(format!("status {status:#x}"))),
            })
        };
        if let Err(cause) = started {
            let _ = child.kill();
            return Err(cause);
        }
        Ok((Self(job), child))
    }

    /// # Safety
    /// `T` must be the structure that the class names.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, mut answer: T) -> T {
        // SAFETY: the handle is open, and the caller vouches for the structure. A failure leaves it as it is.
        unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                class,
                (&raw mut answer).cast(),
                size_of::<T>() as u32,
                null_mut(),
            )
        };
        answer
    }

    /// Of all its processes, those that have ended too. Wine says zero.
    pub fn cpu(&self) -> Duration {
        // SAFETY: this is that class's structure.
        let account = unsafe {
            self.query(
                JobObjectBasicAccountingInformation,
                JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default(),
            )
        };
        time(account.TotalUserTime + account.TotalKernelTime)
    }

    pub fn members(&self) -> Vec<usize> {
        let empty = Members {
            assigned: 0,
            listed: 0,
            ids: [0; MOST_PROCESSES],
        };
        // SAFETY: this is that class's structure.
        let members = unsafe { self.query(JobObjectBasicProcessIdList, empty) };
        members
            .ids
            .into_iter()
            .take(members.listed as usize)
            .collect()
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), KILLED as u32) };
    }
}

/// Says whether the process ended within this time.
pub fn ends_within(process: &Child, time: Duration) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), time.as_millis() as u32) != WAIT_TIMEOUT }
}

/// While the handle lives, the process's peak memory stays known and its id is given to no other.
pub fn open_process(id: usize) -> Option<OwnedHandle> {
    // SAFETY: the new handle has no other owner.
    let handle = unsafe {
        HandleOrNull::from_raw_handle(OpenProcess(
            PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ,
            0,
            id as u32,
        ))
    };
    handle.try_into().ok()
}

pub fn working_set(process: &impl AsRawHandle) -> WorkingSet {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is open, and the size is the structure's. A failure leaves zeros.
    unsafe {
        GetProcessMemoryInfo(
            process.as_raw_handle(),
            &mut counters,
            size_of_val(&counters) as u32,
        )
    };
    WorkingSet {
        now: counters.WorkingSetSize as u64,
        peak: counters.PeakWorkingSetSize as u64,
    }
}
