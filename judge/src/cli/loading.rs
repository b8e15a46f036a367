//! The first steps of the commands that read problems.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::report;
use judge_base::cache::Cache;
use judge_base::model::{Context, Result};
use judge_layouts::{Loaded, Loader, Overrides, Selection, load_selection};

/// Opens the cache, and makes a loader that unpacks archives into it. The loader must outlive the
/// problems that it loads, since it keeps their unpacked files from being evicted.
pub fn open_loader() -> Result<(Arc<Cache>, Loader)> {
    let cache = Arc::new(Cache::open()?);
    Ok((cache.clone(), Loader::new(cache)))
}

/// Loads the problems at these paths, or those in the working folder if no path is given.
pub fn load_paths(loader: &mut Loader, paths: &[PathBuf], overrides: &Overrides) -> Loaded {
    let selection = Selection {
        paths: paths.to_vec(),
        ..Selection::default()
    };
    load_selection(loader, &selection, overrides)
}

/// The overrides for a command that runs no checker or interactor, so that a missing one is no error.
pub fn without_tools() -> Overrides {
    Overrides {
        needs_no_tools: true,
        ..Overrides::default()
    }
}

/// The absolute path of a file that must exist.
pub fn existing(path: &Path) -> Result<PathBuf> {
    path.metadata().at(path)?;
    std::path::absolute(path).at(path)
}

/// Opens a file, a pipe such as `<(./gen)`, or stdin for `-`. `prompt` is shown if a person types.
pub fn open_or_stdin(path: &Path, prompt: &str) -> Result<Box<dyn Read>> {
    if path != "-" {
        return Ok(Box::new(File::open(path).at(path)?));
    }
    if io::stdin().is_terminal() {
        report::print_note(prompt);
    }
    Ok(Box::new(io::stdin()))
}
