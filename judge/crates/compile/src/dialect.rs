//! Building a package's programs as its authors' tools do, where `judge.toml` leaves the choice open.

use super::error::BuildError;
use judge_base::model::{Dialect, Language, Languages, Standard};

/// That of the built-in command.
const USUAL_STANDARD: u32 = 20;
/// PyPy rarely has these.
const CPYTHON_LIBRARIES: [&str; 2] = ["numpy", "scipy"];

pub fn apply(
    dialect: Dialect,
    language: &mut Language,
    languages: &Languages,
    mentions: impl Fn(&str) -> bool,
) {
    if dialect.gmp && mentions("gmp") {
        if language.name == "cpp" {
            language.build.push("-lgmpxx".to_owned());
        }
        language.build.push("-lgmp".to_owned());
    }
    if language.is_customised {
        return;
    }
    if language.name == "python"
        && dialect.pypy
        && !CPYTHON_LIBRARIES.into_iter().any(mentions)
        && let Some(pypy) = languages.named("pypy")
    {
        *language = Language {
            time_factor: pypy.time_factor.or(language.time_factor),
            ..pypy.clone()
        };
    }
    if let ("cpp", Some(standard)) = (language.name.as_str(), dialect.cpp) {
        for word in language
            .build
            .iter_mut()
            .filter(|word| word.starts_with("-std="))
        {
            *word = format!("-std=gnu++{}", standard.year());
        }
    }
}

/// What to try after a build in `language` has failed. The authors' PyPy may be missing here, and
/// the standard of their tools was once another.
pub fn fallback(dialect: Dialect, language: &Language, failure: &BuildError) -> Option<Dialect> {
    match (language.name.as_str(), dialect.cpp, failure) {
        (_, _, BuildError::Failed(_)) => None,
        ("pypy", ..) if dialect.pypy => Some(Dialect {
            pypy: false,
            ..dialect
        }),
        ("cpp", Some(Standard::Preferred(year)), BuildError::Rejected(message))
            if !language.is_customised =>
        {
            let was_cut_short = message
                .lines()
                .last()
                .is_some_and(|line| line.starts_with("the compiler "));
            (year != USUAL_STANDARD && !was_cut_short).then_some(Dialect {
                cpp: Some(Standard::Fixed(USUAL_STANDARD)),
                ..dialect
            })
        }
        _ => None,
    }
}
