//! Turns a generator's command, as people write it, into a source file and its arguments.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::constants;
use crate::source_files::looks_like_source;
use judge_base::model::paths::{display_path, stem_of};
use judge_base::model::{Constants, Generator, Program};
use judge_base::sys::{files, listing};

/// Where a program that is named without its extension is looked for.
const USUAL_FOLDERS: [&str; 3] = ["", "generators", "files"];
const INTERPRETERS: [&str; 5] = ["python", "pypy", "node", "bash", "sh"];

/// The generator that `words` name, relative to `folder`, with the constants filled into its
/// arguments. Also returns the placeholders that look like constants but are not.
pub fn command_in(
    folder: &Path,
    mut words: Vec<String>,
    constants: &Arc<Constants>,
) -> Result<(Generator, Vec<String>), String> {
    // People write `python3 gen.py` out of habit, but the language table says how a source runs.
    if let [first, _, ..] = &words[..]
        && INTERPRETERS.contains(&first.trim_end_matches(['2', '3']))
        && !folder.join(first).exists()
    {
        words.remove(0);
    }
    if words.is_empty() {
        return Err("this command is empty".to_owned());
    }
    let mut program = Program::at(find_source(folder, &words.remove(0))?);
    program.scripts = true;
    program.constants = constants.clone();
    let unknown = constants::fill(&mut words, constants);
    let generator = Generator {
        program,
        args: words,
        ..Generator::default()
    };
    Ok((generator, unknown))
}

/// Polygon's scripts say `gen` for `gen.cpp`, and a compiled `gen` may lie beside that source.
fn find_source(folder: &Path, name: &str) -> Result<PathBuf, String> {
    let path = folder.join(name);
    if path.exists() && !files::is_compiled(&path) {
        return Ok(path);
    }
    let is_meant = |file: &PathBuf| {
        stem_of(file) == stem_of(&path)
            && path.extension().is_none()
            && (looks_like_source(file) || file.extension().is_some_and(|end| end == "sh"))
    };
    let nearby = USUAL_FOLDERS.iter().flat_map(|inner| {
        listing::entries(&folder.join(inner).join(name).with_file_name("")).unwrap_or_default()
    });
    match &nearby.filter(is_meant).collect::<Vec<_>>()[..] {
        [] => Err(format!("{} does not exist", display_path(&path))),
        [only] => Ok(only.components().collect()),
        [first, second, ..] => {
            let (first, second) = (display_path(first), display_path(second));
            Err(format!("`{name}` could be {first} or {second}"))
        }
    }
}
