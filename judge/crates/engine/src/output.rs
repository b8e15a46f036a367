//! What a program printed, kept in bounded memory.
//!
//! As long as it repeats the stored answer, nothing is kept: the answer file stands in for it.
//! A right output is thus judged as it streams by, and never written anywhere.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::scratch::in_scratch;
use judge_base::compare::common_prefix;
use judge_base::model::{Context, Result};
use judge_base::sys::files;

const IN_MEMORY: usize = 256 * 1024;
const COMPARED_AT_ONCE: usize = 64 * 1024;

#[derive(Default)]
pub struct Output {
    /// The answer, and how much of it the output starts with.
    shared: Option<(File, u64)>,
    /// The rest is in `spilled`, then in `recent`.
    spilled: Option<(File, u64)>,
    recent: Vec<u8>,
    scratch: PathBuf,
    buffer: Vec<u8>,
}

/// The start of a file, read without moving its position.
struct Start<'a> {
    file: Option<&'a (File, u64)>,
    offset: u64,
}

impl Read for Start<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let Some((file, length)) = self.file else {
            return Ok(0);
        };
        let wanted = (length - self.offset).min(into.len() as u64) as usize;
        let read = if wanted == 0 {
            0
        } else {
            files::read_at(file, &mut into[..wanted], self.offset)?
        };
        self.offset += read as u64;
        Ok(read)
    }
}

impl Output {
    pub fn new(answer: Option<File>, scratch: &Path) -> Self {
        Self {
            shared: answer.map(|file| (file, 0)),
            scratch: scratch.to_owned(),
            ..Self::default()
        }
    }

    pub fn of_file(file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        Ok(Self {
            spilled: Some((file, length)),
            ..Self::default()
        })
    }

    pub fn of_path(path: &Path) -> Result<Self> {
        Self::of_file(files::open(path)?).at(path)
    }

    pub fn of_bytes(recent: Vec<u8>) -> Self {
        Self {
            recent,
            ..Self::default()
        }
    }

    fn has_diverged(&self) -> bool {
        self.spilled.is_some() || !self.recent.is_empty()
    }

    /// Whether it is the stored answer, byte for byte.
    pub fn is_answer(&self) -> bool {
        let is_all_of =
            |(file, length): &(File, u64)| matches!(files::read_at(file, &mut [0], *length), Ok(0));
        !self.has_diverged() && self.shared.as_ref().is_some_and(is_all_of)
    }

    pub fn reader(&self) -> impl Read {
        let [shared, spilled] = [&self.shared, &self.spilled].map(|file| Start {
            file: file.as_ref(),
            offset: 0,
        });
        shared.chain(spilled).chain(self.recent.as_slice())
    }

    /// Up to `limit` bytes from the start.
    pub fn bytes(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader().take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.has_diverged()
            && let Some((answer, matched)) = &mut self.shared
        {
            self.buffer.resize(bytes.len().min(COMPARED_AT_ONCE), 0);
            let read = files::read_at(answer, &mut self.buffer, *matched)?;
            let same = common_prefix(&self.buffer[..read], bytes);
            *matched += same as u64;
            if same > 0 {
                return Ok(same);
            }
        }
        if self.recent.len() + bytes.len() <= IN_MEMORY {
            self.recent.extend_from_slice(bytes);
            return Ok(bytes.len());
        }
        let (file, length) = match &mut self.spilled {
            Some(spilled) => spilled,
            none => none.insert((tempfile::tempfile_in(&self.scratch).map_err(in_scratch)?, 0)),
        };
        for part in [&self.recent, bytes] {
            file.write_all(part).map_err(in_scratch)?;
            *length += part.len() as u64;
        }
        self.recent.clear();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_output_reads_back_whole_wherever_it_leaves_the_answer() {
        let answer: Vec<u8> = (0..3 * IN_MEMORY)
            .map(|index| (index % 251) as u8)
            .collect();
        for (same, extra) in [
            (0, 0),
            (0, 5),
            (7, 2 * IN_MEMORY),
            (answer.len(), 0),
            (answer.len(), 1),
            (answer.len() - 1, 0),
        ] {
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(&answer).unwrap();
            let printed = [&answer[..same], &vec![255; extra]].concat();
            let mut output = Output::new(Some(file), &std::env::temp_dir());
            printed
                .chunks(100_003)
                .for_each(|chunk| output.write_all(chunk).unwrap());
            assert!(
                output.bytes(u64::MAX).unwrap() == printed,
                "{same} and {extra}"
            );
            assert_eq!(output.is_answer(), printed == answer);
        }
    }
}
