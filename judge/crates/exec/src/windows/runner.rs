//! Running one program to its end.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::process::Stdio;
use std::sync::mpsc::{self, RecvTimeoutError};

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType};

use super::monitor::Running;
use super::pipes::{self, LAST_BYTES, REPORTS, TICK};
use crate::ends::Ends;
use crate::outcome::{Outcome, Run};
use crate::request::{Cancelled, Profile, Request};

pub struct Runner;

enum Report {
    Output(Vec<u8>),
    Errors(Vec<u8>),
    Ended(Outcome),
}

pub fn lost_watch() -> io::Error {
    io::Error::other("the thread that watched the run ended unexpectedly")
}

fn is_file(stream: impl AsHandle) -> bool {
    // SAFETY: the handle is borrowed, and so open.
    unsafe { GetFileType(stream.as_handle().as_raw_handle()) == FILE_TYPE_DISK }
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
        let (sender, reports) = mpsc::sync_channel(REPORTS);
        let captured = |report: fn(Vec<u8>) -> Report| {
            let ((ours, theirs), sender) = (pipes::pipe()?, sender.clone());
            pipes::read_in_background(ours, move |bytes| {
                drop(bytes.map(|bytes| sender.send(report(bytes))))
            })
            .map(|()| Stdio::from(theirs))
        };
        let stdin = stdin
            .map(File::try_clone)
            .transpose()?
            .map_or_else(Stdio::null, Stdio::from);
        let streams = [stdin, captured(Report::Output)?, captured(Report::Errors)?];
        let running = Running::start(request, streams, move |outcome| {
            drop(sender.send(Report::Ended(outcome)))
        })?;

        let limit = request.bounds.output;
        let (mut printed, mut errors, mut ended) = (0, Ends::new(request.probes.transcribes), None);
        loop {
            match reports.recv_timeout(if ended.is_some() { LAST_BYTES } else { TICK }) {
                Ok(Report::Output(bytes)) => {
                    if printed <= limit {
                        sink.write_all(&bytes)?;
                    }
                    printed += bytes.len() as u64;
                }
                Ok(Report::Errors(bytes)) => errors.push(&bytes),
                Ok(Report::Ended(outcome)) => ended = Some(outcome),
                Err(RecvTimeoutError::Timeout) if ended.is_none() => {}
                Err(_) => break,
            }
            if printed > limit || cancelled() {
                running.stop();
            }
        }
        Ok(Run::new(
            ended.ok_or_else(lost_watch)?.with_printed(printed, limit),
            errors,
        ))
    }

    /// Without `input` it reads our stdin. Where it may be waiting for a person, or for a pager, it has no deadline.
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
            &request.unhurried()
        };
        let stdin = input
            .map(File::try_clone)
            .transpose()?
            .map_or_else(Stdio::inherit, Stdio::from);
        let (sender, ended) = mpsc::channel();
        let running = Running::start(
            request,
            [stdin, Stdio::inherit(), Stdio::inherit()],
            move |outcome| _ = sender.send(outcome),
        )?;
        loop {
            match ended.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) if cancelled() => running.stop(),
                Err(RecvTimeoutError::Timeout) => {}
                result => return result.map_err(|_| lost_watch()),
            }
        }
    }
}
