//! `--keep-output`.

use std::fs;
use std::path::{Path, PathBuf};

use super::execution::Execution;
use crate::model::{Context, Id, Result};
use crate::sys::files;

fn paths(folder: &Path, case: &Id) -> [PathBuf; 2] {
    ["out", "err"].map(|extension| case.path_in(folder).with_added_extension(extension))
}

pub(super) fn save(folder: &Path, case: &Id, execution: &Execution) -> Result<()> {
    let [out, err] = paths(folder, case);
    files::create(&out, execution.output.reader()).at(&out)?;
    if execution.stderr.is_empty() {
        let _ = fs::remove_file(err);
    } else {
        files::create(&err, execution.stderr.as_bytes()).at(&err)?;
    }
    Ok(())
}

/// For a case that was run ahead, and then not needed.
pub fn discard(folder: &Path, case: &Id) {
    for path in paths(folder, case) {
        let _ = fs::remove_file(path);
    }
}
