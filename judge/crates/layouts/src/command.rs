//! A program's command, as people write it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{constants, reading};
use judge_base::model::paths::{display_path, stem_of};
use judge_base::model::{Constants, Generator, Program, Protocol, Tool};
use judge_base::sys::listing;

/// Where a program that is named without its extension is looked for.
const USUAL_FOLDERS: [&str; 3] = ["", "generators", "files"];

/// A program, relative to `folder`, and its arguments. With them come the placeholders that are no constants.
pub fn command_in(
    folder: &Path,
    mut words: Vec<String>,
    constants: &Arc<Constants>,
) -> Result<(Generator, Vec<String>), String> {
    // People write the interpreter too, out of habit.
    let is_interpreter = |word: &str| {
        ["python", "pypy", "node", "bash", "sh"].contains(&word.trim_end_matches(['2', '3']))
    };
    if words.len() > 1 && is_interpreter(&words[0]) && !folder.join(&words[0]).exists() {
        words.remove(0);
    }
    if words.is_empty() {
        return Err("this command is empty".to_owned());
    }
    let path = source_of(folder, &words.remove(0))?;
    let unknown = constants::fill(&mut words, constants);
    let program = Program {
        constants: constants.clone(),
        ..Tool::new(path, Protocol::default()).program
    };
    Ok((
        Generator {
            program,
            args: words,
            ..Generator::default()
        },
        unknown,
    ))
}

/// Polygon's scripts say `gen` for `gen.cpp`, and a binary of that name may lie beside it.
fn source_of(folder: &Path, name: &str) -> Result<PathBuf, String> {
    let path = folder.join(name);
    if path.exists() && !judge_base::sys::files::is_compiled(&path) {
        return Ok(path);
    }
    let is_meant = |file: &PathBuf| {
        stem_of(file) == stem_of(&path)
            && path.extension().is_none()
            && (reading::looks_like_source(file) || file.extension().is_some_and(|end| end == "sh"))
    };
    let beside = USUAL_FOLDERS.iter().flat_map(|inner| {
        listing::entries(&folder.join(inner).join(name).with_file_name("")).unwrap_or_default()
    });
    match &beside.filter(is_meant).collect::<Vec<_>>()[..] {
        [] => Err(format!("{} does not exist", display_path(&path))),
        [only] => Ok(only.components().collect()),
        [first, second, ..] => Err(format!(
            "`{name}` could be {} or {}",
            display_path(first),
            display_path(second)
        )),
    }
}
