//! What a program printed, kept in bounded memory.
//!
//! As long as the output repeats the stored answer, nothing is kept: the answer file stands in for
//! that part. A right output is thus judged as it streams by, and is never written anywhere.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::scratch::scratch_error;
use judge_base::compare::{Checkpoint, SharedStart, common_prefix};
use judge_base::model::{Context, Result};
use judge_base::sys::files;

const IN_MEMORY: usize = 256 * 1024;
const COMPARED_AT_ONCE: usize = 64 * 1024;

/// The output is `matched`, then `spilled`, then `recent`.
#[derive(Default)]
pub struct Output {
    /// The part of the answer file that the output starts with.
    matched: Option<FilePrefix>,
    /// Where in `matched` a comparison may start.
    shared_start: SharedStart,
    /// What did not fit in memory.
    spilled: Option<FilePrefix>,
    recent: Vec<u8>,
    /// The folder in which to make the file for `spilled`.
    scratch: PathBuf,
    /// Room for the piece of the answer that is being compared.
    buffer: Vec<u8>,
}

/// The first `length` bytes of a file.
struct FilePrefix {
    file: File,
    length: u64,
}

impl FilePrefix {
    fn empty(file: File) -> Self {
        Self { file, length: 0 }
    }

    fn is_whole_file(&self) -> bool {
        matches!(files::read_at(&self.file, &mut [0], self.length), Ok(0))
    }
}

/// Reads a [`FilePrefix`] without using the file's own position, which other readers share.
struct PrefixReader<'a> {
    prefix: Option<&'a FilePrefix>,
    offset: u64,
}

impl Read for PrefixReader<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let Some(prefix) = self.prefix.filter(|prefix| self.offset < prefix.length) else {
            return Ok(0);
        };
        let wanted = (prefix.length - self.offset).min(into.len() as u64) as usize;
        let read = files::read_at(&prefix.file, &mut into[..wanted], self.offset)?;
        self.offset += read as u64;
        Ok(read)
    }
}

impl Output {
    /// An empty output, to be written to. It is likely to repeat `answer`.
    pub fn new(answer: Option<File>, scratch: &Path) -> Self {
        Self {
            matched: answer.map(FilePrefix::empty),
            scratch: scratch.to_owned(),
            ..Self::default()
        }
    }

    pub fn of_file(file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        Ok(Self {
            spilled: Some(FilePrefix { file, length }),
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

    /// Whether the output is the stored answer, byte for byte.
    pub(crate) fn is_answer(&self) -> bool {
        !self.has_diverged() && self.matched.as_ref().is_some_and(FilePrefix::is_whole_file)
    }

    pub(crate) fn size(&self) -> u64 {
        let in_files = self.matched.iter().chain(&self.spilled);
        in_files.map(|prefix| prefix.length).sum::<u64>() + self.recent.len() as u64
    }

    /// The output is known to be the answer's bytes up to here, and for some way beyond.
    pub(crate) fn checkpoint(&self) -> Checkpoint {
        self.shared_start.checkpoint()
    }

    pub fn reader(&self) -> impl Read {
        self.reader_from(0)
    }

    /// The offset is 0, or that of the checkpoint.
    pub(crate) fn reader_from(&self, offset: u64) -> impl Read {
        let parts = [(self.matched.as_ref(), offset), (self.spilled.as_ref(), 0)];
        let [matched, spilled] = parts.map(|(prefix, offset)| PrefixReader { prefix, offset });
        matched.chain(spilled).chain(self.recent.as_slice())
    }

    /// Up to `limit` bytes from the start.
    pub fn bytes(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader().take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The same as text, with whatever is not UTF-8 replaced.
    pub(crate) fn text(&self, limit: u64) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(limit)?).into_owned())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.has_diverged()
            && let Some(matched) = &mut self.matched
        {
            self.buffer.resize(bytes.len().min(COMPARED_AT_ONCE), 0);
            let read = files::read_at(&matched.file, &mut self.buffer, matched.length)?;
            let same = common_prefix(&self.buffer[..read], bytes);
            matched.length += same as u64;
            self.shared_start.pass(&bytes[..same]);
            if same > 0 {
                return Ok(same);
            }
        }
        if self.recent.len() + bytes.len() <= IN_MEMORY {
            self.recent.extend_from_slice(bytes);
            return Ok(bytes.len());
        }
        let spilled = match &mut self.spilled {
            Some(spilled) => spilled,
            None => {
                let file = tempfile::tempfile_in(&self.scratch).map_err(scratch_error)?;
                self.spilled.insert(FilePrefix::empty(file))
            }
        };
        for part in [&self.recent, bytes] {
            spilled.file.write_all(part).map_err(scratch_error)?;
            spilled.length += part.len() as u64;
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
