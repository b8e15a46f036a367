//! A task's checker or manager, its graders and its solutions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::reading;
use crate::yaml::Yaml;
use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::model::{
    Checker, Comparison, Description, Error, Expectation, GraderFiles, Id, Language, Program,
    Protocol, Reach, Result, Rule, Solution, Tool, Verdicts,
};
use judge_base::read;
use judge_base::sys::{SYSTEM, System, files, listing};

/// The language of a program that is there only as it is run.
const EXECUTABLE: &str = "executable";
const REFERENCE_NAMES: [&str; 2] = ["solution", "soluzione"];

pub fn read(problem: &mut Description, folder: &Path, config: &Yaml) -> Result<()> {
    problem.checker = Checker::Builtin(Comparison::Lines);
    let read = problem
        .languages
        .0
        .iter()
        .flat_map(|language| language.read.clone())
        .collect();
    Arc::make_mut(&mut problem.languages).0.push(Language {
        name: EXECUTABLE.to_owned(),
        run: vec!["{source}".to_owned()],
        read,
        ..Language::default()
    });
    if let Some(controller) =
        source_named(problem, folder, &["check/controller", "cor/controller"])?
    {
        return Err(Error::at(
            &controller,
            "a task with a controller is not supported",
        ));
    }
    let manager = find(problem, folder, ["check/manager", "cor/manager"])?;
    let grader_name = if manager.is_some() { "stub" } else { "grader" };
    let sources = listing::entries(&folder.join("sol"))?;
    read_graders(
        problem,
        &sources,
        grader_name,
        config.text("name")?.or(config.text("nome_breve")?),
    );
    if let Some((path, language)) = manager {
        if config
            .number("num_processes")?
            .is_some_and(|count| count != 1.0)
        {
            return Err(config.error("`num_processes` above 1 is not supported"));
        }
        problem.interactor = Some(tool(problem, path, as_interactor(language), Protocol::Icpc));
    } else if let Some((path, language)) =
        find(problem, folder, ["check/checker", "cor/correttore"])?
    {
        problem.checker = Checker::Programs(vec![tool(problem, path, language, Protocol::Cms)]);
    }
    read_solutions(problem, sources, grader_name);
    Ok(())
}

fn read_solutions(problem: &mut Description, sources: Vec<PathBuf>, grader_name: &str) {
    problem.solution_template.reach = Reach::Paths;
    for path in sources {
        let stem = stem_of(&path);
        if !reading::is_source(&path, &problem.languages)
            || stem == grader_name
            || stem.starts_with("template")
        {
            continue;
        }
        let (id, program) = (
            Id::new(name_of(&path)),
            Program {
                language: language_of(problem, &path),
                ..problem.solution_at(path)
            },
        );
        let is_reference = REFERENCE_NAMES.contains(&stem.as_str());
        if is_reference && problem.authoring.reference.is_none() {
            problem.authoring.reference = Some(program.clone());
        }
        let expectation = if is_reference || stem.starts_with("accepted-") {
            Expectation::accepted()
        } else {
            Rule::new(Verdicts::ANY, Verdicts::NONE).into()
        };
        problem
            .solutions
            .push(Solution::new(id, program, expectation));
    }
}

/// With `fifo_io`, a solution is told of its pipes by name. Needs the cases.
pub fn give_pipes(problem: &mut Description, config: &Yaml) -> Result<()> {
    let usual = if problem.solution_template.grader.is_some() {
        "fifo_io"
    } else {
        "std_io"
    };
    if problem.interactor.is_some()
        && config.text("user_io")?.as_deref().unwrap_or(usual) == "fifo_io"
    {
        if SYSTEM == System::Windows {
            return Err(Error::at(
                &problem.origin.path,
                "its solutions get their pipes by name, which needs Linux or macOS",
            ));
        }
        problem.cases.iter_mut().for_each(|case| {
            case.rules.args = vec!["/dev/stdin".to_owned(), "/dev/stdout".to_owned()]
        });
    }
    Ok(())
}

/// A source whose path, without its extension, is one of these.
pub fn source_named(
    problem: &Description,
    folder: &Path,
    names: &[&str],
) -> Result<Option<PathBuf>> {
    for stem in names.iter().map(|name| folder.join(name)) {
        let mut beside = listing::entries(&stem.with_file_name(""))?.into_iter();
        if let Some(file) =
            beside.find(|file| file.with_extension("") == stem && problem.languages.knows(file))
        {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

/// These tasks start scripts by their first line, where a plain `pypy` is Python 2.
fn language_of(problem: &Description, path: &Path) -> Option<String> {
    // Some name a link to `echo` as if it were a script.
    if files::is_compiled(path) || path.extension().is_none() {
        return Some(EXECUTABLE.to_owned());
    }
    let text = read::read_text(path, read::MAX_CONFIG_BYTES).unwrap_or_default();
    let first_line = text.lines().next().unwrap_or_default().trim_end();
    if first_line.starts_with("#!") && first_line.trim_end_matches('2').ends_with("pypy") {
        return Some("python2".to_owned());
    }
    problem
        .languages
        .of(path, first_line)
        .map(|language| language.name.clone())
}

pub fn tool_program(problem: &Description, path: &Path) -> Program {
    Program {
        language: language_of(problem, path),
        ..Program::at(path)
    }
}

/// The program's source if that lies beside it, since a binary may be stale or another machine's.
fn find(
    problem: &Description,
    folder: &Path,
    names: [&str; 2],
) -> Result<Option<(PathBuf, Language)>> {
    let binary = || {
        names
            .into_iter()
            .map(|name| folder.join(name))
            .find(|binary| binary.is_file())
    };
    let file = source_named(problem, folder, &names)?.or_else(binary);
    Ok(file.and_then(|file| {
        let language = problem
            .languages
            .named(&language_of(problem, &file)?)?
            .clone();
        Some((file, language))
    }))
}

fn tool(problem: &mut Description, path: PathBuf, language: Language, protocol: Protocol) -> Tool {
    let mut tool = Tool::new(path, protocol);
    tool.program.language = Some(language.name.clone());
    if problem.languages.named(&language.name).is_none() {
        // In the first place, it takes no extension from the language that it is made from.
        Arc::make_mut(&mut problem.languages).0.insert(0, language);
    }
    tool
}

/// A manager reads the case on stdin, talks through two named pipes and prints a share. A shell makes an icpc
/// interactor of it.
fn as_interactor(language: Language) -> Language {
    let count = language.run.len();
    let command: String = (1..=count)
        .map(|position| format!("\"${{{position}}}\" "))
        .collect();
    let script = format!(
        r#"exec 3<&0 4>&1; score="${{{}}}/score_multiplier.txt"; {command}/dev/fd/3 /dev/fd/4 <"${{{}}}" >"$score" || exit; exec awk '$1 ~ /^[0-9.]/ {{ exit ($1 > 0 ? 42 : 43) }}' "$score""#,
        count + 3,
        count + 1
    );
    let shell = ["sh", "-c", &script, "sh"].map(str::to_owned);
    Language {
        name: format!("{} manager", language.name),
        run: [&shell[..], &language.run].concat(),
        ..language
    }
}

fn read_graders(
    problem: &mut Description,
    sources: &[PathBuf],
    grader_name: &str,
    module: Option<String>,
) {
    let headers = sources
        .iter()
        .filter(|file| ["h", "hpp"].contains(&extension_of(file).as_str()));
    let mut by_language = BTreeMap::new();
    for grader in sources.iter().filter(|file| stem_of(file) == grader_name) {
        if let Some(language) = problem.languages.of(grader, "") {
            by_language.insert(
                language.name.clone(),
                [grader]
                    .into_iter()
                    .chain(headers.clone())
                    .cloned()
                    .collect(),
            );
        }
    }
    if !by_language.is_empty() {
        let module = module.filter(|name| {
            name.chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        });
        problem.solution_template.grader = Some(Arc::new(GraderFiles {
            by_language,
            module,
            constants: Arc::default(),
        }));
    }
}
