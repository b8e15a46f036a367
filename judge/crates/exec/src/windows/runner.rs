//! Runs one program to its end, and collects its output from the threads that read its pipes.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::process::Stdio;
use std::sync::mpsc::{self, RecvTimeoutError};

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType};

use super::monitor::RunHandle;
use super::pipes::{self, CHANNEL_CAPACITY, DRAIN_TIMEOUT, TICK};
use crate::capture::HeadAndTail;
use crate::outcome::{Outcome, Run};
use crate::request::{Cancelled, Profile, Request};

/// Runs programs. Unlike the Unix runner, it keeps nothing from one run to the next.
pub struct Runner;

enum RunMessage {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Ended(Outcome),
}

pub fn monitor_lost() -> io::Error {
    io::Error::other("the thread that watched the run ended unexpectedly")
}

fn is_file(stream: impl AsHandle) -> bool {
    // SAFETY: the handle is borrowed, and so open.
    unsafe { GetFileType(stream.as_handle().as_raw_handle()) == FILE_TYPE_DISK }
}

fn stdin_from(file: Option<&File>, otherwise: Stdio) -> io::Result<Stdio> {
    file.map_or(Ok(otherwise), |file| file.try_clone().map(Stdio::from))
}

impl Runner {
    pub fn new(_: Profile) -> Self {
        Self
    }

    /// There is no supervisor to start here.
    pub fn warm_up(&mut self) {}

    /// Runs a program to its end. `sink` gets its stdout, up to the output limit.
    pub fn run(
        &mut self,
        request: &Request,
        stdin: Option<&File>,
        sink: &mut dyn Write,
        cancelled: Cancelled,
    ) -> io::Result<Run> {
        let (sender, messages) = mpsc::sync_channel(CHANNEL_CAPACITY);
        let captured = |message: fn(Vec<u8>) -> RunMessage| -> io::Result<Stdio> {
            let (ours, theirs) = pipes::pipe()?;
            let sender = sender.clone();
            pipes::read_in_background(ours, move |bytes| {
                if let Some(bytes) = bytes {
                    let _ = sender.send(message(bytes));
                }
            })?;
            Ok(theirs.into())
        };
        let stdin = stdin_from(stdin, Stdio::null())?;
        let streams = [
            stdin,
            captured(RunMessage::Stdout)?,
            captured(RunMessage::Stderr)?,
        ];
        let run = RunHandle::start(request, streams, move |outcome| {
            drop(sender.send(RunMessage::Ended(outcome)))
        })?;

        let limit = request.limits.output;
        let (mut printed, mut ended) = (0, None);
        let mut errors = HeadAndTail::for_stderr_of(request);
        loop {
            // After the run's end, this goes on until the threads have read the pipes to their
            // ends.
            match messages.recv_timeout(if ended.is_some() { DRAIN_TIMEOUT } else { TICK }) {
                Ok(RunMessage::Stdout(bytes)) => {
                    if printed <= limit {
                        sink.write_all(&bytes)?;
                    }
                    printed += bytes.len() as u64;
                }
                Ok(RunMessage::Stderr(bytes)) => errors.push(&bytes),
                Ok(RunMessage::Ended(outcome)) => ended = Some(outcome),
                Err(RecvTimeoutError::Timeout) if ended.is_none() => {}
                Err(_) => break,
            }
            if printed > limit || cancelled() {
                run.stop();
            }
        }
        let outcome = ended.ok_or_else(monitor_lost)?.with_printed(printed, limit);
        Ok(Run::new(outcome, errors))
    }

    /// Runs a program on `input`, or else on the judge's stdin. The program has no deadline if it
    /// might have to wait for a person or a pager.
    pub fn run_attached(
        &mut self,
        request: &Request,
        input: Option<&File>,
        cancelled: Cancelled,
    ) -> io::Result<Outcome> {
        let never_waits = input.map_or(is_file(io::stdin()), is_file)
            && (io::stdout().is_terminal() || is_file(io::stdout()));
        let request = if never_waits {
            request
        } else {
            &request.without_deadline()
        };
        let stdin = stdin_from(input, Stdio::inherit())?;
        let (sender, ended) = mpsc::channel();
        let streams = [stdin, Stdio::inherit(), Stdio::inherit()];
        let run = RunHandle::start(request, streams, move |outcome| _ = sender.send(outcome))?;
        loop {
            match ended.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) if cancelled() => run.stop(),
                Err(RecvTimeoutError::Timeout) => {}
                result => return result.map_err(|_| monitor_lost()),
            }
        }
    }
}
