//! Starts one program from the supervisor, in the manner of `vfork`: the child shares the
//! supervisor's memory until it calls exec, so no page tables are copied.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};

use super::procfs;
use crate::request::Request;
use crate::unix::launch;

const CHILD_STACK_BYTES: usize = 64 * 1024;

/// Room for the user's other programs to start threads while a run lasts.
const OTHER_TASKS: u64 = 1024;

pub struct Spawner {
    /// The child's stack until exec. The element type gives it the alignment that a stack needs.
    stack: Vec<u128>,
    /// Root ignores `RLIMIT_NPROC`.
    is_root: bool,
    /// A cap on the stack limit. Each thread reserves a stack as large as that limit, and the
    /// kernel refuses a reservation that is too large for the machine.
    largest_stack: u64,
}

/// All that the child needs. It is prepared beforehand, since the child must not allocate.
struct ChildSetup<'a> {
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: CString,
    streams: &'a [OwnedFd; 3],
    ruleset: Option<&'a OwnedFd>,
    limits: Vec<(Resource, Rlimit)>,
    /// The child leaves its error here if it fails before exec.
    failure: Option<io::Error>,
}

impl Spawner {
    pub fn new() -> Self {
        let system = rustix::system::sysinfo();
        Self {
            stack: Vec::with_capacity(CHILD_STACK_BYTES / size_of::<u128>()),
            is_root: process::getuid().is_root(),
            largest_stack: system.totalram * u64::from(system.mem_unit) / 2,
        }
    }

    pub fn spawn(
        &mut self,
        request: &Request,
        streams: &[OwnedFd; 3],
        ruleset: Option<&OwnedFd>,
    ) -> io::Result<Pid> {
        let argv = c_strings(request.argv.iter().map(|word| word.as_bytes()))?;
        let variables = request.env.iter();
        let env = c_strings(
            variables.map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat()),
        )?;
        let mut setup = ChildSetup {
            argv: pointers(&argv),
            env: pointers(&env),
            folder: CString::new(request.folder.as_bytes())?,
            streams,
            ruleset,
            limits: self.limits(request),
            failure: None,
        };
        launch::retry_while_busy(request, || self.start(&mut setup))
    }

    fn limits(&self, request: &Request) -> Vec<(Resource, Rlimit)> {
        let mut limits = launch::resource_limits(request.limits, self.largest_stack);
        // `RLIMIT_NPROC` counts all of the user's tasks, so it is only a loose guard against a fork
        // bomb. The monitor enforces the real limit.
        if !self.is_root
            && let Some(tasks) = procfs::system_tasks()
        {
            let ceiling = tasks + request.limits.tasks + OTHER_TASKS;
            limits.push(launch::hard_limit(Resource::Nproc, ceiling));
        }
        limits
    }

    fn start(&mut self, setup: &mut ChildSetup) -> io::Result<Pid> {
        let top = self.stack.spare_capacity_mut().as_mut_ptr_range().end;
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: this process has one thread and no signal handlers, and it is suspended until
        // the child has called exec or ended, so the child alone uses `setup` and its own stack.
        let pid = unsafe { libc::clone(child, top.cast(), flags, (&raw mut *setup).cast()) };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        match setup.failure.take() {
            None => Ok(pid),
            Some(cause) => {
                process::waitpid(Some(pid), WaitOptions::empty())?;
                Err(cause)
            }
        }
    }
}

extern "C" fn child(setup: *mut c_void) -> c_int {
    // SAFETY: `start` passes a live `ChildSetup` that nothing else is using.
    let setup = unsafe { &mut *setup.cast::<ChildSetup>() };
    setup.failure = exec_program(setup).err();
    // Only a failure gets here. The supervisor reads `failure`, and ignores this exit code.
    127
}

/// Sets the child up and calls exec, so it returns only on failure. It makes system calls and
/// nothing else, since it runs in the supervisor's memory.
fn exec_program(setup: &ChildSetup) -> io::Result<()> {
    let check = |result: i64| match result {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    };
    process::setpgid(None, None)?;
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    process::chdir(setup.folder.as_c_str())?;
    // SAFETY: the descriptors are open, the signal set is initialised before use, and `argv` and
    // `env` are null-terminated arrays of strings that outlive the call.
    unsafe {
        for (target, stream) in (0..).zip(setup.streams) {
            check(libc::dup2(stream.as_raw_fd(), target).into())?;
        }
        if let Some(ruleset) = setup.ruleset {
            let ruleset = ruleset.as_raw_fd();
            check(libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0))?;
        }
        for (resource, limit) in &setup.limits {
            process::setrlimit(*resource, *limit)?;
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
        check(libc::execve(setup.argv[0], setup.argv.as_ptr(), setup.env.as_ptr()).into())
    }
}

fn c_strings(words: impl Iterator<Item = impl Into<Vec<u8>>>) -> io::Result<Vec<CString>> {
    words.map(|word| Ok(CString::new(word)?)).collect()
}

/// A null-terminated array, as exec takes it.
fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    let each = strings.iter().map(|string| string.as_ptr());
    each.chain([std::ptr::null()]).collect()
}
