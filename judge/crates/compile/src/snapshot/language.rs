//! Choosing a program's language from its own files.

use std::collections::BTreeSet;
use std::path::Path;

use judge_base::model::{FileAccess, Language, Languages, Program};
use judge_base::read::clean_bytes;
use judge_source::is_header;

use super::files::SourceFiles;
use crate::command::{dialect, flags};
use crate::error::BuildError;

/// The language that the program names, or else the one that most of its files are in.
pub fn choose(
    files: &SourceFiles,
    program: &Program,
    languages: &Languages,
) -> Result<Language, BuildError> {
    let missing = |what: String| {
        let cause = format!("no language is set up for {what}; judge.toml can add one");
        BuildError::Unavailable(cause)
    };
    if let Some(name) = &program.language {
        let language = languages.named(name).cloned();
        return language.ok_or_else(|| missing(format!("`{name}`")));
    }
    let mut used = Vec::new();
    for (path, text) in &files.copied {
        used.extend(languages.of(path, &first_line(text)));
    }
    let file_count = |name: &str| used.iter().filter(|other| other.name == name).count();
    if let Some(&language) = used.iter().max_by_key(|used| file_count(&used.name)) {
        return Ok(language.clone());
    }
    match files.copied.keys().find_map(|path| path.extension()) {
        Some(extension) => Err(missing(format!("`.{}` files", extension.display()))),
        None => Err(missing("this file".to_owned())),
    }
}

fn first_line(text: &[u8]) -> String {
    let start = clean_bytes(&text[..text.len().min(256)]);
    String::from_utf8_lossy(&start).lines().take(1).collect()
}

/// Makes up a language whose commands call a folder's own `build` and `run` scripts. They may read
/// whatever Python and the languages of the folder's files may.
pub fn for_scripts(files: &SourceFiles, languages: &Languages) -> Language {
    let paths = files.copied.keys();
    let used = paths.filter_map(|path| languages.of(path, ""));
    let used = used.chain(languages.named(dialect::PYTHON));
    let read = BTreeSet::from_iter(used.flat_map(|language| language.read.clone()));
    let mut language = Language {
        name: "scripts".to_owned(),
        run: vec!["{dir}/run".to_owned()],
        read: read.into_iter().collect(),
        ..Language::default()
    };
    if files.has_beside_program("build") {
        language.build.push("{dir}/build".to_owned());
    }
    language
}

/// Applies the package's choice of PyPy, C++ standard and GMP. A program that is to be submitted as
/// it is also loses the user's defines and libraries, which a contest's judge would not have.
pub fn adapt(
    language: &mut Language,
    files: &SourceFiles,
    program: &Program,
    languages: &Languages,
) {
    let mentions = |text: &str| files.mention(text);
    dialect::apply(program.package_flags, language, languages, mentions);
    if program.file_access == FileAccess::Alone {
        language.flags.extend_from_slice(&program.user_flags.words);
        flags::drop_defines(language);
        flags::drop_libraries(language);
    }
    // This comes last, so that `EVAL` is not dropped with the user's defines.
    dialect::apply_cms(program.package_flags, language);
}

pub fn is_source(path: &Path, language: &Language) -> bool {
    let extension = path.extension().unwrap_or_default();
    let mut known = language.extensions.iter();
    known.any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether the file becomes part of the binary, so that the program does not need it as it runs.
pub fn is_compiled_in(path: &Path, language: &Language) -> bool {
    is_header(path) || (is_source(path, language) && !language.is_interpreted())
}
