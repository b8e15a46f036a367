//! `-D`, `--flags` and `--language`, applied to solutions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::model::paths::name_of;
use judge_base::model::{Choice, Description, Error, Languages, OwnFlags, Program, Result, Words};

/// Flags that take a path, with or without a space before it.
const PATH_FLAGS: [&str; 5] = ["-I", "-L", "-isystem", "-iquote", "-include"];

#[derive(Clone, Default)]
pub struct BuildOverrides {
    pub flags: Arc<OwnFlags>,
    pub language: Option<String>,
}

impl BuildOverrides {
    /// With a language, only its own files get it and the flags. The problem's other programs get neither.
    pub(super) fn apply(&self, problem: &mut Description) -> Result<()> {
        let mut is_used = false;
        for solution in problem
            .solutions
            .iter_mut()
            .filter(|solution| solution.choice != Choice::LeftOut)
        {
            is_used |= self.apply_to(&mut solution.program, &problem.languages)?;
            if let Some(reference) = problem
                .authoring
                .reference
                .as_mut()
                .filter(|reference| reference.path == solution.program.path)
            {
                reference.clone_from(&solution.program);
            }
        }
        let named = problem
            .solutions
            .iter()
            .find(|solution| solution.choice == Choice::Named);
        match named.filter(|_| !is_used) {
            Some(solution) => Err(self.misfit(&solution.program.path)),
            None => Ok(()),
        }
    }

    /// Says whether the program is of the language, if one is given.
    pub fn apply_to(&self, program: &mut Program, languages: &Languages) -> Result<bool> {
        let mut flags = self.flags.clone();
        let mut fits = true;
        if let Some(name) = &self.language {
            let language = languages.named(name).ok_or_else(|| {
                Error::new(format!("there is no language `{name}`"))
                    .remedy(format!("use one of {}", languages.listed_names()))
            })?;
            // C is mostly C++ too.
            fits = Languages(vec![language.clone()]).knows(&program.path)
                || name == "cpp" && name_of(&program.path).ends_with(".c");
            if fits {
                program.language = Some(name.clone());
                program.dialect.pypy = false;
            } else {
                Arc::make_mut(&mut flags).words.clear();
            }
        }
        program.own_flags = flags;
        Ok(fits)
    }

    pub fn misfit(&self, file: &Path) -> Error {
        let name = self.language.as_deref().unwrap_or_default();
        Error::at(file, format!("this is not a file of the language `{name}`"))
            .remedy("rename it, or leave out --language")
    }
}

/// A path from a setting, which may start with `~/`.
pub fn located(path: &Path, folder: &Path) -> PathBuf {
    match path.strip_prefix("~") {
        Ok(rest) => std::env::home_dir().unwrap_or_default().join(rest),
        Err(_) => folder.join(path),
    }
}

/// A build runs in a folder of its own, so paths in flags must be full ones.
pub fn with_full_paths(words: Words, folder: &Path) -> Words {
    let full = |path: &str| located(Path::new(path), folder);
    let mut previous = String::new();
    let located = words.into_iter().map(|word| {
        let joined = PATH_FLAGS.iter().find_map(|flag| {
            Some((
                *flag,
                word.strip_prefix(flag).filter(|path| !path.is_empty())?,
            ))
        });
        let apart = PATH_FLAGS
            .contains(&previous.as_str())
            .then_some(("", word.as_str()));
        let located = match apart.or(joined) {
            // `-include` may also name a system header.
            Some((flag, path)) if !path.starts_with('{') && full(path).exists() => {
                format!("{flag}{}", full(path).display())
            }
            _ => word.clone(),
        };
        previous = word;
        located
    });
    located.collect()
}
