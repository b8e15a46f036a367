//! One thread's means of running programs: its supervisors and its scratch folders.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::output::in_scratch;
use super::{Output, Session};
use crate::build::Built;
use crate::compare::{Cleaned, Cleaning, is_clean};
use crate::exec::{self, Access, Bounds, Cancelled, Profile, Request, Run, Runner};
use crate::load::files;
use crate::model::{Context, Error, Limits, Problem, Result};

pub const MAX_TASKS: u64 = 256;
const MAX_TASKS_UNCONFINED: u64 = 4096;

/// A folder that is made when first needed, and emptied for each use.
pub struct Folder {
    pub path: PathBuf,
    exists: bool,
}

impl Folder {
    pub fn reset(&mut self) -> Result<()> {
        let done = if self.exists {
            exec::empty_folder(&self.path)
        } else {
            fs::create_dir(&self.path)
        };
        // Without the sandbox, a program can remove or lock its own folder.
        let anew = |_| {
            exec::remove_tree(&self.path)
                .or(Ok(()))
                .and_then(|()| fs::create_dir(&self.path))
        };
        self.exists = true;
        done.or_else(anew)
            .map_err(|cause| Error::new(in_scratch(cause)))
    }

    /// A file that a program left here. A link or a pipe could lead the judge astray.
    pub fn open(&self, name: &str) -> Option<File> {
        let flags = rustix::fs::OFlags::NOFOLLOW | rustix::fs::OFlags::NONBLOCK;
        let file = File::options()
            .read(true)
            .custom_flags(flags.bits() as i32)
            .open(self.path.join(name));
        file.ok()
            .filter(|file| file.metadata().is_ok_and(|metadata| metadata.is_file()))
    }

    pub fn text(&self, name: &str, limit: u64) -> Option<String> {
        let mut bytes = Vec::new();
        self.open(name)?.take(limit).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// A stored text as programs get it.
pub struct Given {
    pub path: PathBuf,
    pub file: File,
}

pub struct Worker<'s> {
    pub session: &'s Session,
    pub(super) runner: Runner,
    /// An interactor runs at the same time as the solution.
    pub(super) second_runner: Option<Runner>,
    pub(super) solution_folder: Folder,
    /// The working folder of the problem's own programs, and their feedback folder.
    pub tool_folder: Folder,
    name: String,
}

impl<'s> Worker<'s> {
    pub fn new(session: &'s Session) -> Self {
        let name = session
            .workers_made
            .fetch_add(1, Ordering::Relaxed)
            .to_string();
        let folder = |role: &str| Folder {
            path: session.scratch.path().join(format!("{name}-{role}")),
            exists: false,
        };
        Self {
            session,
            runner: Self::new_runner(session),
            second_runner: None,
            solution_folder: folder("run"),
            tool_folder: folder("tool"),
            name,
        }
    }

    pub(super) fn new_runner(session: &Session) -> Runner {
        Runner::new(if session.options.sandbox {
            Profile::Run
        } else {
            Profile::Open
        })
    }

    /// Writes the scratch file of this role, which lasts until the next of the same role.
    pub fn stash(&self, role: &str, mut content: impl Read) -> Result<Given> {
        let path = self
            .session
            .scratch
            .path()
            .join(format!("{}-{role}", self.name));
        let mut write = || {
            // Truncating to nothing first would make ext4 flush the file when it is closed.
            let file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)?;
            let length = io::copy(&mut content, &mut &file)?;
            file.set_len(length)?;
            File::open(&path)
        };
        let file = write().map_err(|cause| Error::new(in_scratch(cause)))?;
        Ok(Given { path, file })
    }

    /// The file itself if it needs no cleaning, else a cleaned copy.
    pub fn give(&self, role: &str, path: &Path, raw: bool) -> Result<Given> {
        let file = files::open(path)?;
        if raw || is_clean(&file).at(path)? {
            return Ok(Given {
                path: path.to_owned(),
                file,
            });
        }
        self.stash(role, Cleaned::new(file, Cleaning::Stored).at(path)?)
    }

    pub(super) fn request(
        &self,
        program: &Built,
        args: Vec<OsString>,
        limits: Limits,
        wall: Duration,
        folder: &Folder,
    ) -> Request {
        let sandbox = self.session.options.sandbox;
        let (mut argv, env) = program.command(limits.memory, &folder.path, sandbox);
        argv.extend(args);
        Request {
            argv,
            env,
            folder: folder.path.clone().into(),
            preloaded: 0,
            bounds: Bounds {
                cpu: limits.cpu,
                wall,
                memory: limits.memory,
                output: limits.output,
                tasks: if sandbox {
                    MAX_TASKS
                } else {
                    MAX_TASKS_UNCONFINED
                },
            },
            access: Access {
                read: program.reads.clone(),
                hidden: self.session.hidden.clone(),
            },
            files: Vec::new(),
        }
    }

    pub(super) fn tool_request(
        &self,
        problem: &Problem,
        tool: &Built,
        args: Vec<OsString>,
        files: &[&Given],
    ) -> Request {
        let limits = Limits {
            cpu: problem
                .tool_limits
                .cpu
                .mul_f64(self.session.options.time_factor.max(1.0)),
            ..problem.tool_limits
        };
        Request {
            files: files
                .iter()
                .map(|given| given.path.clone().into())
                .collect(),
            ..self.request(
                tool,
                args,
                limits,
                limits.cpu + Duration::from_secs(1),
                &self.tool_folder,
            )
        }
    }

    /// `answer` is what the output is likely to repeat.
    pub(super) fn execute(
        &mut self,
        request: &Request,
        stdin: Option<&Given>,
        answer: Option<File>,
        cancelled: Cancelled,
    ) -> Result<(Run, Output)> {
        let mut output = Output::new(answer, self.session.scratch.path());
        let mut run = || {
            let nothing;
            let mut stdin = match stdin {
                Some(given) => &given.file,
                None => {
                    nothing = File::open("/dev/null")?;
                    &nothing
                }
            };
            stdin.rewind()?;
            self.runner
                .run(request, stdin.as_fd(), &mut output, cancelled)
        };
        Ok((run().map_err(Error::new)?, output))
    }

    /// Runs a validator, generator or grader in an empty folder.
    pub fn run_tool(
        &mut self,
        problem: &Problem,
        tool: &Built,
        args: &[String],
        stdin: Option<&Given>,
    ) -> Result<(Run, Output)> {
        self.tool_folder.reset()?;
        let request = self.tool_request(
            problem,
            tool,
            args.iter().map(OsString::from).collect(),
            &[],
        );
        let session = self.session;
        self.execute(&request, stdin, None, &|| session.is_cancelled())
    }
}
