//! Writes the record of one run, as its cases end.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use super::{RECORD, Records, Sources, output_path, outputs_cap};
use crate::output::Output;
use crate::session::Session;
use judge_base::model::units::millis;
use judge_base::model::{
    CaseResult, Context, Error, Id, Objective, Problem, RECORD_VERSION, RecordedRun, Result,
    RunHeader, ShardInfo, Verdict,
};
use judge_base::read;
use judge_base::sys::files;
use judge_base::sys::write::{self, Existing};
use judge_base::testdata::lock;
use judge_compile::files_of;

/// What the command line says of the runs that it starts.
#[derive(Clone, Default)]
pub struct RecordSettings {
    pub label: String,
    pub flags: Vec<String>,
    pub started_ms: u64,
    pub is_excerpt: bool,
    /// The engine fills this in.
    pub shard: Option<ShardInfo>,
}

pub struct NewRun<'a> {
    pub problem: &'a Problem,
    pub objective: Objective,
    pub sources: Sources,
    pub time_limit: Duration,
    pub case_count: usize,
}

pub struct Recording {
    pub run: RecordedRun,
    records: Records,
    folder: PathBuf,
    lines: Mutex<File>,
    /// How many more bytes of output may be saved.
    room: AtomicU64,
}

impl Recording {
    pub fn start(session: &Session, settings: &RecordSettings, new: NewRun) -> Result<Self> {
        let (problem, program) = (new.problem, &new.sources.program);
        let records = Records::of(problem, &program.path);
        let tests = problem.origin().tests.iter();
        let tests = tests.map(|folder| format!("--tests={}", Id::of(folder, &records.home)));
        let header = RunHeader {
            version: RECORD_VERSION,
            label: settings.label.clone(),
            source: Id::of(&program.path, &records.home).to_string(),
            main_file: new.sources.main_file,
            started_ms: settings.started_ms,
            objective: new.objective,
            time_limit_ms: millis(new.time_limit).round() as u64,
            memory_limit_kib: problem.memory_limit() / 1024,
            jobs: session.jobs,
            env: program.user_flags.variables.clone(),
            flags: settings.flags.iter().cloned().chain(tests).collect(),
            scorer: scorer_hash(problem)?,
            case_count: new.case_count,
            is_excerpt: settings.is_excerpt,
            shard: settings.shard.clone(),
        };
        let mut recording = Self::create(records, header, &new.sources.files)?;
        if settings.shard.is_some() {
            for (name, text) in new.sources.files {
                let encoded = BASE64_STANDARD.encode(text);
                recording.run.sources.insert(name, encoded);
            }
        }
        Ok(recording)
    }

    /// Claims the next number. The record appears last, so any run that can be read has its source.
    pub(super) fn create(
        records: Records,
        header: RunHeader,
        sources: &BTreeMap<String, Vec<u8>>,
    ) -> Result<Self> {
        let (room, runs) = (outputs_cap()?, records.runs());
        let cannot = |cause| Error::at(&runs, format!("cannot record the run: {cause}"));
        if !runs.is_dir() {
            fs::create_dir_all(&runs).map_err(cannot)?;
            // Scores and sources are small enough to commit.
            let ignored = &b"/inputs/\n/runs/*/outputs/\n"[..];
            let path = records.folder().join(".gitignore");
            let _ = write::write([(path, ignored, Existing::Refuse)]);
        }
        let mut number = records.numbered_folders()?.last().map_or(0, |last| last.0);
        let folder = loop {
            number = number
                .checked_add(1)
                .ok_or_else(|| Error::at(&runs, "no number is left"))?;
            let folder = runs.join(number.to_string());
            match fs::create_dir(&folder) {
                Ok(()) => break folder,
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(cannot(cause)),
            }
        };
        for (name, text) in sources {
            let path = Id::new(name).path_in(&folder);
            files::create(&path, text.as_slice()).at(&path)?;
        }
        let path = folder.join(RECORD);
        write::write([(&path, line_of(&header).as_slice(), Existing::Refuse)])?;
        Ok(Self {
            run: RecordedRun {
                number,
                header,
                sources: BTreeMap::new(),
                home: Some(records.home.clone()),
            },
            lines: Mutex::new(File::options().append(true).open(&path).at(&path)?),
            records,
            folder,
            room: AtomicU64::new(room),
        })
    }

    /// Saves what a run printed, if there is room for it.
    pub fn save_output(&self, case: &str, output: &Output, stderr: &str) -> Result<()> {
        let size = output.size() + stderr.len() as u64;
        let take_room = |room: u64| room.checked_sub(size);
        if self.room.fetch_update(Relaxed, Relaxed, take_room).is_err() {
            return Ok(());
        }
        let path = output_path(&self.folder, case, "txt");
        files::create(&path, output.reader()).at(&path)?;
        if !stderr.is_empty() {
            let path = output_path(&self.folder, case, "err");
            files::create(&path, stderr.as_bytes()).at(&path)?;
        }
        Ok(())
    }

    /// Keeps a copy of the input unless there is one, and returns its hash.
    pub fn save_input(&self, input: &Path, raw: bool) -> Result<String> {
        let hash = lock::hash(read::stored_text(input, raw)?).at(input)?;
        let copy = self.records.input(&hash);
        if !copy.is_file() {
            write::write([(copy, read::stored_text(input, raw)?, Existing::Discard)])?;
        }
        Ok(hash)
    }

    /// A case that could not be judged says nothing of the solution, and is left out.
    pub fn add(&self, result: &CaseResult) -> Result<()> {
        if matches!(result.verdict, Verdict::JudgeError | Verdict::Skipped) {
            return Ok(());
        }
        let line = line_of(&CaseResult {
            evidence: None,
            ..result.clone()
        });
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        lines.write_all(&line).at(&self.folder.join(RECORD))
    }
}

fn line_of(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("a record is plain data");
    line.push(b'\n');
    line
}

/// Unlike the cache's keys, this is the same in every version of the judge.
fn scorer_hash(problem: &Problem) -> Result<String> {
    let mut text = Vec::new();
    for tool in problem.task().tools() {
        let mut paths = files_of(&tool.program, problem.languages());
        // Cargo writes its lock file when the user first builds the tools.
        paths.retain(|path| !path.ends_with("Cargo.lock"));
        // The generator gives no scores.
        paths.retain(|path| !path.ends_with("bin/gen.rs"));
        for path in paths {
            io::copy(&mut read::stored_text(&path, false)?, &mut text).at(&path)?;
        }
    }
    lock::hash(text.as_slice()).map_err(Error::new)
}
