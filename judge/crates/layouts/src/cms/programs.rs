//! Finds a task's own programs and their languages. A task is judged by a checker, by a manager
//! (CMS's word for an interactor), or by comparing lines.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::config::TaskConfig;
use super::manager::manager_language;
use crate::ignored;
use crate::yaml::Yaml;
use judge_base::model::paths::display_path;
use judge_base::model::{
    Checker, Comparison, CppStandard, Description, Error, Language, Languages, PackageFlags,
    Program, Protocol, Result, Tool,
};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::files::{self, RealPath};
use judge_base::sys::{SYSTEM, System, listing};

/// The name of the language that is added for programs that are run as they are, without a build.
const EXECUTABLE: &str = "executable";

// These are the paths that each program may have, without an extension.
const CONTROLLER: [&str; 2] = ["check/controller", "cor/controller"];
const MANAGER: [&str; 2] = ["check/manager", "cor/manager"];
const CHECKER: [&str; 2] = ["check/checker", "cor/correttore"];

/// How all of a task's programs are built. The standards are task-maker's.
pub const DIALECT: PackageFlags = PackageFlags {
    pypy: false,
    cpp: Some(CppStandard::Preferred(17)),
    gmp: false,
    cms: true,
    rust_2015: true,
};

/// Sets the checker or the interactor. This must come first, since it adds [`EXECUTABLE`].
pub fn read_checker(problem: &mut Description, folder: &Path, config: &TaskConfig) -> Result<()> {
    let languages = Arc::make_mut(&mut problem.languages);
    languages.0.push(Language {
        name: EXECUTABLE.to_owned(),
        run: vec!["{source}".to_owned()],
        // An executable may be a script in any language, so it may read every toolchain.
        read: languages.0.iter().flat_map(|it| it.read.clone()).collect(),
        ..Language::default()
    });
    problem.checker = Checker::Builtin(Comparison::Lines);
    if let Some(path) = find_source(languages, folder, CONTROLLER)? {
        let message = "a task with a controller is not supported";
        return Err(Error::at(&path, message));
    }
    refuse_unrunnable(folder, CONTROLLER)?;
    if let Some((path, language)) = find(languages, folder, MANAGER)? {
        let processes = number_of_processes(&config.yaml)?;
        let language = manager_language(language, config.input_file()?, processes);
        problem.interactor = Some(Tool {
            is_manager: true,
            processes,
            ..tool(path, &language, Protocol::Icpc)
        });
        // The last language with an extension gets its files, so this copy must go first.
        languages.0.insert(0, language);
        return Ok(());
    }
    refuse_unrunnable(folder, MANAGER)?;
    let Some((path, language)) = find(languages, folder, CHECKER)? else {
        return refuse_unrunnable(folder, CHECKER);
    };
    problem.checker = Checker::Programs(vec![tool(path, &language, Protocol::Cms)]);
    Ok(())
}

/// No program was found at these paths, so a file there is one that the judge cannot run. Judging
/// without it would give wrong verdicts.
fn refuse_unrunnable(folder: &Path, paths: [&str; 2]) -> Result<()> {
    let files = files_named(folder, &paths)?;
    if let Some(file) = files.iter().find(|file| !ignored::is_never_data(file)) {
        let error = Error::at(file, "this should judge the outputs, and cannot be run");
        return Err(error.remedy("give its source; judge.toml can add a language"));
    }
    Ok(())
}

/// How many copies of the solution a task's manager talks to.
pub fn number_of_processes(config: &Yaml) -> Result<usize> {
    let stated = config.number("num_processes")?.unwrap_or(1.0);
    match (1..=Tool::MAX_PROCESSES).find(|count| *count as f64 == stated) {
        Some(2..) if SYSTEM == System::Windows => {
            Err(config.error("its processes talk through named pipes, which needs Linux or macOS"))
        }
        Some(count) => Ok(count),
        None => Err(config.error(format!(
            "`num_processes` must be 1 to {}",
            Tool::MAX_PROCESSES
        ))),
    }
}

fn tool(path: PathBuf, language: &Language, protocol: Protocol) -> Tool {
    let mut tool = Tool::new(path, protocol);
    tool.program.language = Some(language.name.clone());
    tool.program.package_flags = DIALECT;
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

/// Finds the source file whose path, without its extension, is one of the stems. Like task-maker,
/// this refuses to choose among several.
pub fn find_source(
    languages: &Languages,
    folder: &Path,
    stems: [&str; 2],
) -> Result<Option<PathBuf>> {
    let mut sources = files_named(folder, &stems)?;
    sources.retain(|file| languages.knows(file));
    let Some((first, others)) = sources.split_first() else {
        return Ok(None);
    };
    // Some tasks link the English name to the Italian one.
    if let Some(other) = others.iter().find(|it| it.real().ok() != first.real().ok()) {
        let message = format!("{} has the same job", display_path(first));
        return Err(Error::at(other, message).remedy("rename one of them"));
    }
    Ok(Some(first.clone()))
}

/// The files whose paths, without their extensions, are among the stems.
pub fn files_named(folder: &Path, stems: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for stem in stems.iter().map(|stem| folder.join(stem)) {
        let beside = listing::entries(&stem.with_file_name(""))?.into_iter();
        files.extend(beside.filter(|file| file.with_extension("") == stem));
    }
    Ok(files)
}

/// The name of a program's language. CMS starts a script by its `#!` line.
pub fn language_of(languages: &Languages, path: &Path) -> Option<String> {
    // Some tasks give a link to `echo` the name of a script.
    if files::is_compiled(path) || path.extension().is_none() {
        return Some(EXECUTABLE.to_owned());
    }
    let text = read_text(path, MAX_CONFIG_BYTES).unwrap_or_default();
    let first_line = text.lines().next().unwrap_or_default().trim_end();
    if is_python2(first_line, &text) {
        return Some("python2".to_owned());
    }
    Some(languages.of(path, first_line)?.name.clone())
}

/// A plain `pypy` is Python 2. A plain `python` was too when older tasks were written, so there the
/// text decides.
fn is_python2(first_line: &str, text: &str) -> bool {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r#"(?m)^\s*print +[\w"'>]|\b(xrange|raw_input)\("#,
            r"\b(xrange|raw_input) *=|import .*\b(xrange|raw_input)\b",
        ]
        .map(|pattern| Regex::new(pattern).expect("the patterns are fixed"))
    });
    // A Python 3 script may define `xrange` or `raw_input` itself.
    let [uses_old_form, defines_old_name] = &*PATTERNS;
    let names = |interpreter| first_line.starts_with("#!") && first_line.ends_with(interpreter);
    names("pypy")
        || names("pypy2")
        || (names("python") && uses_old_form.is_match(text) && !defines_old_name.is_match(text))
}

/// One of the task's own programs.
pub fn program(languages: &Languages, path: &Path) -> Program {
    Program {
        language: language_of(languages, path),
        package_flags: DIALECT,
        ..Program::at(path)
    }
}
