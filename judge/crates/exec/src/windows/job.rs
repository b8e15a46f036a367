//! A job object, which holds one program and all of its descendants, and the calls that measure
//! them.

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

const MAX_PROCESSES: usize = 1024;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// Resumes a suspended process. The documented call needs a handle to the first thread, which
    /// the standard library does not give.
    fn NtResumeProcess(process: RawHandle) -> i32;
}

pub struct JobObject(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for many ids.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_PROCESSES],
}

/// A process's resident memory, in bytes.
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

impl JobObject {
    /// Starts the program suspended, puts it in a new job, and resumes it. The job allows one
    /// process more than `tasks`, so that the excess can be seen.
    pub fn start(mut command: Command, tasks: u64) -> io::Result<(Self, Child)> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
        limits.BasicLimitInformation.ActiveProcessLimit =
            (tasks + 1).min(MAX_PROCESSES as u64) as u32;
        // SAFETY: the new handle has no other owner, and the structure is the one that its class
        // names.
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
        // A process group of its own keeps the judge's Ctrl-C from the program.
        let window = if has_console { 0 } else { CREATE_NO_WINDOW };
        let mut child = command
            .creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | window)
            .spawn()?;
        let job = Self(job);
        if let Err(cause) = job.adopt_and_resume(&child) {
            let _ = child.kill();
            return Err(cause);
        }
        Ok((job, child))
    }

    fn adopt_and_resume(&self, child: &Child) -> io::Result<()> {
        let process = child.as_raw_handle();
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })?;
        // SAFETY: the handle is open.
        match unsafe { NtResumeProcess(process) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("status {status:#x}"))),
        }
    }

    /// # Safety
    /// `T` must be the structure that the class names.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, mut answer: T) -> T {
        // SAFETY: the handle is open, and the caller vouches for the structure. A failed call
        // leaves the structure unchanged.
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

    /// The CPU time of all the job's processes, including those that have ended. Wine reports zero.
    pub fn cpu(&self) -> Duration {
        let empty = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the structure is the one that this class fills.
        let account = unsafe { self.query(JobObjectBasicAccountingInformation, empty) };
        time(account.TotalUserTime + account.TotalKernelTime)
    }

    /// The ids of the job's live processes.
    pub fn members(&self) -> Vec<usize> {
        let empty = Members {
            assigned: 0,
            listed: 0,
            ids: [0; MAX_PROCESSES],
        };
        // SAFETY: the structure is the one that this class fills.
        let members = unsafe { self.query(JobObjectBasicProcessIdList, empty) };
        let count = members.listed as usize;
        members.ids.into_iter().take(count).collect()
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

/// While the handle lives, the process's peak memory can be read and its id is not reused.
pub fn open_process(id: usize) -> Option<OwnedHandle> {
    let rights = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ;
    // SAFETY: the new handle has no other owner.
    let handle = unsafe { HandleOrNull::from_raw_handle(OpenProcess(rights, 0, id as u32)) };
    handle.try_into().ok()
}

pub fn working_set(process: &impl AsRawHandle) -> WorkingSet {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the size is the structure's. A failure leaves zeros.
    unsafe { GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    WorkingSet {
        now: counters.WorkingSetSize as u64,
        peak: counters.PeakWorkingSetSize as u64,
    }
}
