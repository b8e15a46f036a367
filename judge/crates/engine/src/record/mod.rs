//! The recorded runs of a heuristic problem, in `.judge/` beside it:
//!
//! ```text
//! runs/N/run.jsonl      a `RunHeader`, and then a `CaseResult` on each line
//! runs/N/source/        the solution's files
//! runs/N/libraries/     those that it found on a search path, by their absolute paths
//! runs/N/outputs/       CASE.txt, and CASE.err if there was any stderr
//! inputs/HASH.txt       each input, once
//! ```
//!
//! A judge claims a number by making its folder, so two never share one. Lines are only appended, so
//! a judge that is killed leaves all but the last whole. Only outputs are ever removed.
//!
//! This file reads the records, `recording.rs` writes one, and `joined.rs` one for merged shards.

mod joined;
mod recording;
mod sources;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use walkdir::WalkDir;

pub use joined::record_joined;
pub use recording::{NewRun, RecordSettings, Recording};
pub use sources::Sources;

use judge_base::model::units::{MIB, parse_size};
use judge_base::model::{
    CaseResult, Context, Error, Id, Problem, RECORD_VERSION, RECORDS_FOLDER, RUN_LIBRARIES,
    RUN_SOURCE, Result, RunHeader,
};
use judge_base::read;
use judge_base::sys::{env, folders};

const RECORD: &str = "run.jsonl";
const OUTPUTS: &str = "outputs";
const SIZE_VARIABLE: &str = "JUDGE_OUTPUTS_SIZE";
const DEFAULT_OUTPUTS_SIZE: u64 = 1024 * MIB;

/// The records that lie in one folder.
#[derive(Clone)]
pub struct Records {
    /// The folder that holds `.judge/`.
    pub home: PathBuf,
}

pub struct StoredRun {
    pub number: u64,
    pub header: RunHeader,
    /// In the order in which they ended. Each has its `input`.
    pub cases: Vec<CaseResult>,
    folder: PathBuf,
}

impl Records {
    /// Loose cases have no folder of their own, so their runs lie beside the solution.
    pub fn of(problem: &Problem, solution: &Path) -> Self {
        let origin = problem.origin();
        let beside = |path: &Path| path.parent().unwrap_or(path).to_owned();
        let home = match &origin.name {
            Some(_) if origin.path.is_dir() => origin.path.clone(),
            Some(_) => beside(&origin.path),
            None => beside(solution),
        };
        Self { home }
    }

    /// The nearest records in or above a folder.
    pub fn around(folder: &Path) -> Option<Self> {
        let homes = folder.ancestors().map(Path::to_owned);
        let mut candidates = homes.map(|home| Self { home });
        candidates.find(|records| records.runs().is_dir())
    }

    pub fn folder(&self) -> PathBuf {
        self.home.join(RECORDS_FOLDER)
    }

    fn runs(&self) -> PathBuf {
        self.folder().join("runs")
    }

    pub fn input(&self, hash: &str) -> PathBuf {
        Id::new(format!("inputs/{hash}.txt")).path_in(&self.folder())
    }

    fn numbered_folders(&self) -> Result<Vec<(u64, PathBuf)>> {
        let mut folders = Vec::new();
        for entry in fs::read_dir(self.runs()).at(&self.runs())? {
            let entry = entry.at(&self.runs())?;
            if let Ok(number) = entry.file_name().to_string_lossy().parse() {
                folders.push((number, entry.path()));
            }
        }
        folders.sort();
        Ok(folders)
    }

    /// The runs that have any case, oldest first, and what is wrong with those that cannot be read.
    pub fn read(&self) -> Result<(Vec<StoredRun>, Vec<Error>)> {
        let (mut runs, mut faults) = (Vec::new(), Vec::new());
        for (number, folder) in self.numbered_folders()? {
            match StoredRun::read(number, folder) {
                Ok(run) => runs.extend(run.filter(|run| !run.cases.is_empty())),
                Err(fault) => faults.push(fault),
            }
        }
        Ok((runs, faults))
    }

    /// Removes the outputs of the oldest runs, until the rest keep to the cap.
    pub fn trim_outputs(&self) -> Result<()> {
        let (cap, mut size) = (outputs_cap()?, 0);
        for (index, (_, run)) in self.numbered_folders()?.iter().rev().enumerate() {
            let outputs = run.join(OUTPUTS);
            let files = WalkDir::new(&outputs).into_iter().flatten();
            let sizes = files.filter_map(|file| file.metadata().ok().filter(|it| it.is_file()));
            size += sizes.map(|file| file.len()).sum::<u64>();
            // The latest run keeps to the cap by itself.
            if size > cap && index > 0 && outputs.is_dir() && !outputs.is_symlink() {
                // Another judge may be removing it too.
                let _ = folders::remove_tree(&outputs);
            }
        }
        Ok(())
    }
}

fn outputs_cap() -> Result<u64> {
    let Some(size) = env::variable(SIZE_VARIABLE) else {
        return Ok(DEFAULT_OUTPUTS_SIZE);
    };
    parse_size(&size.to_string_lossy())
        .map_err(|cause| Error::new(format!("{SIZE_VARIABLE}: {cause}")))
}

fn output_path(run: &Path, case: &str, extension: &str) -> PathBuf {
    Id::new(format!("{case}.{extension}")).path_in(&run.join(OUTPUTS))
}

/// The one field that records of every version have.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl StoredRun {
    /// Gives `None` for a run that another judge is only just starting.
    fn read(number: u64, folder: PathBuf) -> Result<Option<Self>> {
        let path = folder.join(RECORD);
        if !path.exists() {
            return Ok(None);
        }
        let text = read::read_text(&path, 1024 * MIB)?;
        let mut lines = (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty());
        let Some((_, first)) = lines.next() else {
            return Err(Error::at(&path, "this record is empty"));
        };
        let damaged = |line, cause| Error::at(&path, format!("line {line} is damaged: {cause}"));
        let Versioned { version } = serde_json::from_str(first).map_err(|it| damaged(1, it))?;
        if version != RECORD_VERSION {
            let error = Error::at(&path, format!("unknown format version {version}"));
            return Err(error.remedy("use a newer judge"));
        }
        let header = serde_json::from_str(first).map_err(|it| damaged(1, it))?;
        let mut cases = Vec::new();
        for (place, line) in lines {
            match serde_json::from_str::<CaseResult>(line) {
                Ok(case) if case.input.is_some() => cases.push(case),
                Ok(_) => return Err(Error::at(&path, format!("line {place} names no input"))),
                // The judge was killed in the middle of this line, or is writing it now.
                Err(cause) if cause.is_eof() && text.trim_end().ends_with(line.trim_end()) => {}
                Err(cause) => return Err(damaged(place, cause)),
            }
        }
        Ok(Some(Self {
            number,
            header,
            cases,
            folder,
        }))
    }

    /// The copy of the solution's main file, or of its folder.
    pub fn source(&self) -> PathBuf {
        Id::new(&self.header.main_file).path_in(&self.folder.join(RUN_SOURCE))
    }

    /// Whether the solution at this path still has all the files of the copy, with the same bytes.
    pub fn is_source_unchanged(&self, original: &Path) -> bool {
        let depth = self.header.main_file.split('/').count();
        let is_unchanged = |name: &str, root: Option<&Path>| {
            let copies = self.folder.join(name);
            let is_same = |copy: &Path| {
                let original = root.map(|root| Id::of(copy, &copies).path_in(root));
                original.is_some_and(|it| fs::read(it).ok() == fs::read(copy).ok())
            };
            let mut files = WalkDir::new(&copies).into_iter().flatten();
            files.all(|file| file.file_type().is_dir() || is_same(file.path()))
        };
        // Libraries are kept by their absolute paths, so their root is that of the file system.
        is_unchanged(RUN_SOURCE, original.ancestors().nth(depth))
            && is_unchanged(RUN_LIBRARIES, original.ancestors().last())
    }

    /// What the solution printed on a case, unless that has been removed. A result that was reused
    /// or merged has its output in the run that gave it, which is known by its times.
    pub fn output(all: &[Self], case: &CaseResult) -> Option<PathBuf> {
        let facts = |it: &CaseResult| (it.score, it.cpu_ms, it.wall_ms);
        let is_same = |other: &CaseResult| other.id == case.id && facts(other) == facts(case);
        let runs = all.iter().rev().filter(|run| run.cases.iter().any(is_same));
        runs.map(|run| output_path(&run.folder, &case.id, "txt"))
            .find(|path| path.is_file())
    }
}
