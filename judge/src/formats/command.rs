//! A generator's command, as people write it.

use std::path::Path;

use crate::model::paths::display_path;
use crate::model::{Generator, Protocol, Tool};

/// A program, relative to `folder`, and its arguments.
pub fn generator_in(folder: &Path, mut words: Vec<String>) -> Result<Generator, String> {
    // People write the interpreter too, out of habit.
    let is_interpreter = |word: &str| {
        ["python", "pypy", "node", "bash", "sh"].contains(&word.trim_end_matches(['2', '3']))
    };
    if words.len() > 1 && is_interpreter(&words[0]) && !folder.join(&words[0]).exists() {
        words.remove(0);
    }
    let Some((name, args)) = words.split_first() else {
        return Err("this command is empty".to_owned());
    };
    match folder.join(name) {
        path if path.exists() => Ok(Generator {
            program: Tool::new(path, Protocol::default()).program,
            args: args.to_vec(),
        }),
        path => Err(format!("{} does not exist", display_path(&path))),
    }
}
