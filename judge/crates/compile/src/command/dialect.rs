//! Building a package's programs as its authors' tools do: with PyPy, with their C++ standard, with
//! the GMP library, or with the flags of CMS. Those choices are the package's *dialect*.

use judge_base::model::{CppStandard, Language, Languages, PackageFlags};

use super::flags::{CMS_PROPERTY, drop_from};
use crate::error::{BuildError, BuildFailure};

pub const PYTHON: &str = "python";
pub const PYPY: &str = "pypy";
const CPP: &str = "cpp";
/// The standard in the built-in C++ command.
const BUILT_IN_STANDARD: u32 = 20;
/// cmsMake builds in this standard, and older tasks need it.
const OLDEST_CMS_STANDARD: u32 = 11;
const RUST: &str = "rust";
/// These languages have macros, but CMS and task-maker define none in them.
const WITHOUT_EVAL: [&str; 2] = ["haskell", "csharp"];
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

/// Gives the language what CMS and task-maker do: `EVAL` in place of `ONLINE_JUDGE`, C11, and their
/// sizes for the JVM. Commands from a `judge.toml` only gain `EVAL`.
pub fn apply_cms(dialect: PackageFlags, language: &mut Language) {
    if !dialect.cms {
        return;
    }
    if let Some(define) = &language.define
        && !WITHOUT_EVAL.contains(&language.name.as_str())
    {
        language.flags.insert(0, format!("{define}EVAL"));
    }
    // A variable with an empty value is not set.
    language.env.entry("ONLINE_JUDGE".to_owned()).or_default();
    if language.is_customised {
        return;
    }
    let build = &mut language.build;
    build.retain(|word| !word.ends_with("ONLINE_JUDGE"));
    drop_from(build, "--cfg");
    if dialect.rust_2015 {
        drop_from(build, "--edition");
    }
    for word in language.build.iter_mut().chain(&mut language.run) {
        let replacement = match word.as_str() {
            "-std=gnu17" => "-std=gnu11",
            "-DONLINE_JUDGE=true" => CMS_PROPERTY,
            "-Xmx{memory}m" => "-Xmx512M",
            "-Xss{stack}k" => "-Xss64M",
            _ => continue,
        };
        replacement.clone_into(word);
    }
}

/// The dialect to try after a build in `language` has failed. This machine may lack PyPy, and the
/// authors' tools may have used an older C++ standard when the package was written. A CMS contest
/// chooses its own standards, from C++11 to C++20.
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
    } else if is_built_in_cpp
        && failure.blames_program
        && dialect.cms
        && dialect.cpp == Some(CppStandard::Fixed(BUILT_IN_STANDARD))
    {
        dialect.cpp = Some(CppStandard::Fixed(OLDEST_CMS_STANDARD));
    } else if language.name == RUST && dialect.rust_2015 && failure.blames_program {
        dialect.rust_2015 = false;
    } else {
        return None;
    }
    Some(dialect)
}
