//! Starting one program from the supervisor, without copying any memory.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};

use super::procfs;
use crate::request::Request;
use crate::unix::launch::{self, limit};

const CHILD_STACK_BYTES: usize = 64 * 1024;

/// Room for the user's other programs to start threads while a run lasts.
const OTHER_TASKS: u64 = 1024;

pub struct Spawner {
    stack: Vec<u128>,
    /// Root ignores `RLIMIT_NPROC`.
    is_root: bool,
    /// Each thread reserves a stack as large as the limit, which the kernel must not refuse.
    largest_stack: u64,
}

/// All that the child needs, made beforehand since it may not allocate.
struct Launch<'a> {
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: CString,
    streams: &'a [OwnedFd; 3],
    ruleset: Option<&'a OwnedFd>,
    limits: Vec<(Resource, Rlimit)>,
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
        let env = request
            .env
            .iter()
            .map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat());
        let (argv, env) = (
            c_strings(request.argv.iter().map(|word| word.as_bytes()))?,
            c_strings(env)?,
        );
        let mut launch = Launch {
            argv: pointers(&argv),
            env: pointers(&env),
            folder: CString::new(request.folder.as_bytes())?,
            streams,
            ruleset,
            limits: self.limits(request),
            failure: None,
        };
        launch::patiently(request, || self.start(&mut launch))
    }

    fn limits(&self, request: &Request) -> Vec<(Resource, Rlimit)> {
        let bounds = request.bounds;
        let mut limits = launch::limits(bounds, self.largest_stack);
        // This counts all of the user's tasks, so it is only a backstop behind the sampled bound.
        if !self.is_root
            && let Some(tasks) = procfs::system_tasks()
        {
            let ceiling = tasks + bounds.tasks + OTHER_TASKS;
            limits.push(limit(Resource::Nproc, ceiling, false));
        }
        limits
    }

    fn start(&mut self, launch: &mut Launch) -> io::Result<Pid> {
        let top = self.stack.spare_capacity_mut().as_mut_ptr_range().end;
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: this process has one thread and no signal handlers, and it is suspended until
        // the child has called exec or ended, so the child alone uses `launch` and its own stack.
        let pid = unsafe { libc::clone(child, top.cast(), flags, (&raw mut *launch).cast()) };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        match launch.failure.take() {
            None => Ok(pid),
            Some(cause) => {
                process::waitpid(Some(pid), WaitOptions::empty())?;
                Err(cause)
            }
        }
    }
}

extern "C" fn child(launch: *mut c_void) -> c_int {
    // SAFETY: `start` passes a live `Launch` that nothing else is using.
    let launch = unsafe { &mut *launch.cast::<Launch>() };
    launch.failure = become_program(launch).err();
    127
}

/// Returns only on failure. Makes system calls and nothing else.
fn become_program(launch: &Launch) -> io::Result<()> {
    let check = |result: i64| match result {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    };
    process::setpgid(None, None)?;
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    process::chdir(launch.folder.as_c_str())?;
    // SAFETY: the descriptors are open, the signal set is initialised before use, and `argv` and
    // `env` are null-terminated arrays of strings that outlive the call.
    unsafe {
        for (target, stream) in (0..).zip(launch.streams) {
            check(libc::dup2(stream.as_raw_fd(), target).into())?;
        }
        if let Some(ruleset) = launch.ruleset {
            let ruleset = ruleset.as_raw_fd();
            check(libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0))?;
        }
        for (resource, limit) in &launch.limits {
            process::setrlimit(*resource, *limit)?;
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
        check(libc::execve(launch.argv[0], launch.argv.as_ptr(), launch.env.as_ptr()).into())
    }
}

fn c_strings(words: impl Iterator<Item = impl Into<Vec<u8>>>) -> io::Result<Vec<CString>> {
    words.map(|word| Ok(CString::new(word)?)).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    let each = strings.iter().map(|string| string.as_ptr());
    each.chain([std::ptr::null()]).collect()
}
