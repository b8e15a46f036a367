//! Finds a task's own programs and their languages. A task is judged by a checker, by a manager
//! (CMS's word for an interactor), or by comparing lines.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::yaml::Yaml;
use judge_base::model::{
    Checker, Comparison, Description, Error, Language, Languages, Program, Protocol, Result, Tool,
};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::{files, listing};

/// The name of the language that is added for programs that are run as they are, without a build.
const EXECUTABLE: &str = "executable";

/// Sets the checker or the interactor. This must come first, since it adds [`EXECUTABLE`].
pub fn read_checker(problem: &mut Description, folder: &Path, config: &Yaml) -> Result<()> {
    let languages = Arc::make_mut(&mut problem.languages);
    languages.0.push(Language {
        name: EXECUTABLE.to_owned(),
        run: vec!["{source}".to_owned()],
        // An executable may be a script in any language, so it may read every toolchain.
        read: languages.0.iter().flat_map(|it| it.read.clone()).collect(),
        ..Language::default()
    });
    problem.checker = Checker::Builtin(Comparison::Lines);
    if let Some(path) = find_source(languages, folder, ["check/controller", "cor/controller"])? {
        let message = "a task with a controller is not supported";
        return Err(Error::at(&path, message));
    }
    if let Some((path, language)) = find(languages, folder, ["check/manager", "cor/manager"])? {
        if config.number("num_processes")?.unwrap_or(1.0) != 1.0 {
            return Err(config.error("`num_processes` above 1 is not supported"));
        }
        let language = manager_language(language);
        problem.interactor = Some(tool(path, &language, Protocol::Icpc));
        // The last language with an extension gets its files, so this copy must go first.
        languages.0.insert(0, language);
    } else if let Some((path, language)) =
        find(languages, folder, ["check/checker", "cor/correttore"])?
    {
        problem.checker = Checker::Programs(vec![tool(path, &language, Protocol::Cms)]);
    }
    Ok(())
}

fn tool(path: PathBuf, language: &Language, protocol: Protocol) -> Tool {
    let mut tool = Tool::new(path, protocol);
    tool.program.language = Some(language.name.clone());
    tool
}

/// Finds a program by its source or else as a binary, which may be stale or another machine's.
fn find(
    languages: &Languages,
    folder: &Path,
    stems: [&str; 2],
) -> Result<Option<(PathBuf, Language)>> {
    let mut binaries = stems.into_iter().map(|stem| folder.join(stem));
    let source = find_source(languages, folder, stems)?;
    let file = source.or_else(|| binaries.find(|binary| binary.is_file()));
    Ok(file.and_then(|file| {
        let language = languages.named(&language_of(languages, &file)?)?;
        Some((file, language.clone()))
    }))
}

/// Finds a source file whose path, without its extension, is one of the stems.
pub fn find_source(
    languages: &Languages,
    folder: &Path,
    stems: [&str; 2],
) -> Result<Option<PathBuf>> {
    for stem in stems.map(|stem| folder.join(stem)) {
        for file in listing::entries(&stem.with_file_name(""))? {
            if file.with_extension("") == stem && languages.knows(&file) {
                return Ok(Some(file));
            }
        }
    }
    Ok(None)
}

/// The name of a program's language. CMS starts a script by its `#!` line.
pub fn language_of(languages: &Languages, path: &Path) -> Option<String> {
    // Some tasks give a link to `echo` the name of a script.
    if files::is_compiled(path) || path.extension().is_none() {
        return Some(EXECUTABLE.to_owned());
    }
    let text = read_text(path, MAX_CONFIG_BYTES).unwrap_or_default();
    let first_line = text.lines().next().unwrap_or_default().trim_end();
    // A plain `pypy` is Python 2.
    if first_line.starts_with("#!") && first_line.trim_end_matches('2').ends_with("pypy") {
        return Some("python2".to_owned());
    }
    Some(languages.of(path, first_line)?.name.clone())
}

/// A generator or a validator, which expects the task's files of constraints beside it.
pub fn with_constraint_files(languages: &Languages, folder: &Path, path: &Path) -> Program {
    let files = ["limiti.yaml", "constraints.yaml"].map(|name| folder.join("gen").join(name));
    Program {
        language: language_of(languages, path),
        resources: files.into_iter().filter(|file| file.is_file()).collect(),
        ..Program::at(path)
    }
}

/// A copy of the language that runs a manager inside a shell script, as an ICPC interactor.
///
/// A manager reads the case on stdin, talks to the solution through two pipes that its arguments
/// name, and prints a share of the points. The script gets the manager's command followed by the
/// interactor's arguments `INPUT ANSWER FEEDBACK_FOLDER`, and exits with 42 if the share is above
/// zero and with 43 if it is zero.
fn manager_language(language: Language) -> Language {
    let argument = |position: usize| format!("${{{position}}}");
    let length = language.run.len();
    let manager: String = (1..=length)
        .map(|at| format!("\"{}\" ", argument(at)))
        .collect();
    let (input, feedback) = (argument(length + 1), argument(length + 3));
    let steps = [
        "exec 3<&0 4>&1",
        &format!(r#"score="{feedback}/score_multiplier.txt""#),
        &format!(r#"{manager}/dev/fd/3 /dev/fd/4 <"{input}" >"$score" || exit"#),
        r#"exec awk '$1 ~ /^[0-9.]/ { exit ($1 > 0 ? 42 : 43) }' "$score""#,
    ];
    let shell = ["sh", "-c", &steps.join("; "), "sh"].map(str::to_owned);
    Language {
        name: format!("{} manager", language.name),
        run: [&shell[..], &language.run].concat(),
        ..language
    }
}
