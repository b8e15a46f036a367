//! Building a package's programs as its authors' tools do: with PyPy, with their C++ standard, or
//! with the GMP library. Those choices are the package's *dialect*.

use judge_base::model::{CppStandard, Language, Languages, PackageFlags};

use crate::error::{BuildError, BuildFailure};

pub const PYTHON: &str = "python";
pub const PYPY: &str = "pypy";
const CPP: &str = "cpp";
/// The standard in the built-in C++ command.
const BUILT_IN_STANDARD: u32 = 20;
/// A source that uses one of these stays with CPython, since PyPy rarely has them.
const CPYTHON_LIBRARIES: [&str; 2] = ["numpy", "scipy"];

/// Adapts the language to the dialect. `mentions` tells whether the sources contain a text.
pub fn apply(
    dialect: PackageFlags,
    language: &mut Language,
    languages: &Languages,
    mentions: impl Fn(&str) -> bool,
) {
    if dialect.gmp && mentions("gmp") {
        language.build.extend(language.gmp_binding.clone());
        language.build.push("-lgmp".to_owned());
    }
    // Commands from a `judge.toml` win over the package's choice.
    if language.is_customised {
        return;
    }
    if language.name == PYTHON
        && dialect.pypy
        && !CPYTHON_LIBRARIES.into_iter().any(mentions)
        && let Some(pypy) = languages.named(PYPY)
    {
        let time_factor = pypy.time_factor.or(language.time_factor);
        *language = pypy.clone();
        language.time_factor = time_factor;
    }
    if language.name == CPP
        && let Some(standard) = dialect.cpp
    {
        for word in &mut language.build {
            if word.starts_with("-std=") {
                *word = format!("-std=gnu++{}", standard.year());
            }
        }
    }
}

/// The dialect to try after a build in `language` has failed. This machine may lack PyPy, and the
/// authors' tools may have used an older C++ standard when the package was written.
pub fn fallback(
    mut dialect: PackageFlags,
    language: &Language,
    failure: &BuildFailure,
) -> Option<PackageFlags> {
    let machine_failed = matches!(failure.error, BuildError::Failed(_));
    let is_built_in_cpp = language.name == CPP && !language.is_customised;
    if language.name == PYPY && dialect.pypy && !machine_failed {
        dialect.pypy = false;
    } else if is_built_in_cpp
        && failure.blames_program
        && matches!(dialect.cpp, Some(CppStandard::Preferred(year)) if year != BUILT_IN_STANDARD)
    {
        dialect.cpp = Some(CppStandard::Fixed(BUILT_IN_STANDARD));
    } else {
        return None;
    }
    Some(dialect)
}
