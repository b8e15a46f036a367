//! Creating the files of an export.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::FileMap;
use judge_base::model::{Context, Error, Id, Result};
use judge_base::read;
use judge_base::sys::{files, sealed};

/// A new folder that an export is written into. Writing to the same name twice is an error.
pub struct ExportFolder<'a>(pub &'a Path);

impl ExportFolder<'_> {
    /// Writes each file below `subfolder`, and makes the programs among them executable.
    pub fn write_all(&self, subfolder: &str, contents: &FileMap) -> Result<()> {
        for (name, content) in contents {
            let path = self.create(&format!("{subfolder}/{name}"), content.as_slice())?;
            if sealed::is_program(&path) {
                files::make_executable(&path).at(&path)?;
            }
        }
        Ok(())
    }

    pub(crate) fn write_text(&self, name: &str, text: &str) -> Result<()> {
        self.create(name, text.as_bytes()).map(drop)
    }

    /// Copies a file of test data, cleaned unless it is `raw`. `None` gives an empty file.
    pub(crate) fn copy_data(&self, name: &str, file: Option<&Path>, raw: bool) -> Result<()> {
        match file {
            Some(file) => self.create(name, read::stored_text(file, raw)?).map(drop),
            None => self.write_text(name, ""),
        }
    }

    /// Copies a file of test data behind the adapter's heading, `adapter-case LIST LENGTH`. `list`
    /// numbers the case's arguments. The LENGTH bytes after the heading are those of `answer`, for
    /// a target that would not pass it on. If there is nothing to tell, the copy is plain.
    pub(crate) fn copy_with_heading(
        &self,
        name: &str,
        (list, answer): (usize, Option<&Path>),
        file: Option<&Path>,
        raw: bool,
    ) -> Result<()> {
        let open = |file: Option<&Path>| -> Result<Box<dyn Read>> {
            Ok(match file {
                Some(file) => Box::new(read::stored_text(file, raw)?),
                None => Box::new(io::empty()),
            })
        };
        let length = io::copy(&mut open(answer)?, &mut io::sink()).at(Path::new(name))?;
        if list == 0 && length == 0 {
            return self.copy_data(name, file, raw);
        }
        let heading = format!("adapter-case {list} {length}\n");
        let content = heading.as_bytes().chain(open(answer)?).chain(open(file)?);
        self.create(name, content).map(drop)
    }

    pub(crate) fn link(&self, name: &str, destination: &str) -> Result<()> {
        let path = self.free_path(name)?;
        std::fs::create_dir_all(path.with_file_name("")).at(&path)?;
        files::link(Path::new(destination), &path).at(&path)
    }

    fn create(&self, name: &str, content: impl Read) -> Result<PathBuf> {
        let path = self.free_path(name)?;
        files::create(&path, content).at(&path)?;
        Ok(path)
    }

    fn free_path(&self, name: &str) -> Result<PathBuf> {
        let path = Id::new(name).path_in(self.0);
        if files::is_taken(&path) {
            return Err(Error::new(format!("two files would be exported as {name}"))
                .remedy("rename one of them"));
        }
        Ok(path)
    }
}
