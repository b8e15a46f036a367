//! Applies the user's flags to solutions: `-D`, `--flags` and `--env`, which the model calls
//! [`UserFlags`], and `--language`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::model::paths::name_of;
use judge_base::model::{
    Choice, Description, Error, Id, Languages, Program, Result, Solution, UserFlags, Words,
};

/// Flags that take a path, with or without a space before it.
const PATH_FLAGS: [&str; 5] = ["-I", "-L", "-isystem", "-iquote", "-include"];

/// What the command line changes about how solutions are built.
#[derive(Clone, Default)]
pub struct BuildOverrides {
    pub flags: Arc<UserFlags>,
    pub language: Option<String>,
}

impl BuildOverrides {
    /// Applies the overrides to every solution that will be judged, and to no other program. It is
    /// an error if the user named solutions and `--language` fits none.
    pub(crate) fn apply(&self, problem: &mut Description) -> Result<()> {
        let mut fits_any = false;
        for solution in &mut problem.solutions {
            if solution.choice == Choice::LeftOut {
                continue;
            }
            fits_any |= self.apply_to(&mut solution.program, &problem.languages)?;
            // The reference must make answers with the same flags that it is judged with.
            if let Some(reference) = &mut problem.authoring.reference
                && reference.path == solution.program.path
            {
                reference.clone_from(&solution.program);
            }
        }
        let mut solutions = problem.solutions.iter();
        match solutions.find(|solution| solution.choice == Choice::Named) {
            Some(solution) if !fits_any => Err(self.wrong_language_error(&solution.program.path)),
            _ => Ok(()),
        }
    }

    /// Applies the overrides to one program. Returns false if `--language` does not fit its file,
    /// in which case the program gets the defines but not `--flags`.
    pub fn apply_to(&self, program: &mut Program, languages: &Languages) -> Result<bool> {
        let mut user_flags = self.flags.clone();
        let mut fits = true;
        if let Some(name) = &self.language {
            let language = languages.named(name).ok_or_else(|| {
                Error::new(format!("there is no language `{name}`"))
                    .remedy(format!("use one of {}", languages.listed_names()))
            })?;
            let has_extension =
                |extension: &String| name_of(&program.path).ends_with(&format!(".{extension}"));
            fits = Languages(vec![language.clone()]).knows(&program.path)
                || language.also_compiles.as_ref().is_some_and(has_extension);
            if fits {
                program.language = Some(name.clone());
                program.package_flags.pypy = false;
            } else {
                Arc::make_mut(&mut user_flags).words.clear();
            }
        }
        program.user_flags = user_flags;
        Ok(fits)
    }

    /// The error for a file that `--language` does not fit.
    pub fn wrong_language_error(&self, file: &Path) -> Error {
        let name = self.language.as_deref().unwrap_or_default();
        Error::at(file, format!("this is not a file of the language `{name}`"))
            .remedy("rename it, or leave out --language")
    }
}

/// `--sweep`: replaces each chosen solution by one for each value of the variable.
pub(crate) fn sweep(solutions: &mut Vec<Solution>, name: &str, values: &[String]) {
    for solution in std::mem::take(solutions) {
        if !solution.is_chosen() {
            solutions.push(solution);
            continue;
        }
        solutions.extend(values.iter().map(|value| {
            let mut variant = solution.clone();
            // An id is also a path, below `--keep-output`.
            let shown = value
                .replace('%', "%25")
                .replace('/', "%2F")
                .replace('\\', "%5C");
            variant.id = Id::new(format!("{} {name}={shown}", solution.id));
            let flags = Arc::make_mut(&mut variant.program.user_flags);
            flags.variables.insert(name.to_owned(), value.clone());
            variant
        }));
    }
}

/// The full form of a path from a setting, which is relative to `folder` or starts with `~/`.
pub fn located(path: &Path, folder: &Path) -> PathBuf {
    match path.strip_prefix("~") {
        Ok(rest) => std::env::home_dir().unwrap_or_default().join(rest),
        Err(_) => folder.join(path),
    }
}

/// Makes the paths in compiler flags absolute, since a build runs in a folder of its own.
pub fn with_full_paths(words: Words, folder: &Path) -> Words {
    let mut result = Words::new();
    let mut follows_flag = false;
    for word in words {
        // `-I dir` is two words, and `-Idir` is one.
        let is_joined = |flag: &&str| word.starts_with(flag) && word != *flag;
        let joined_flag = PATH_FLAGS.into_iter().find(is_joined);
        let prefix = if follows_flag { Some("") } else { joined_flag };
        let rewritten = prefix.and_then(|prefix| {
            let path = &word[prefix.len()..];
            let full = located(Path::new(path), folder);
            // A placeholder such as `{source}` is left alone. So is a path that does not exist,
            // since `-include` may name a system header.
            (!path.starts_with('{') && full.exists()).then(|| format!("{prefix}{}", full.display()))
        });
        let word = rewritten.unwrap_or(word);
        follows_flag = PATH_FLAGS.contains(&word.as_str());
        result.push(word);
    }
    result
}
