//! A folder with a `problem.toml`.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use super::files::{MAX_CASES, name_of, sources_below};
use super::manifest::{self, CheckerKeys, GenerateKeys, InputKeys, Kind, Manifest, ProtocolName};
use super::toml_text::TomlText;
use super::{Faults, cases, discover, expect, groups};
use crate::input::Format;
use crate::model::text::display_path;
use crate::model::{
    Checker, Comparison, Error, Problem, Program, Protocol, Recipe, Solution, TimeLimit, Tokens,
    Tool, Validator,
};

const MAX_PASSES: u32 = 1000;

struct Reader<'a> {
    problem: Problem,
    folder: &'a Path,
    file: TomlText,
    faults: Faults,
}

pub fn read(problem: Problem, folder: &Path, unfinished: bool) -> Result<Problem, Faults> {
    let file = TomlText::read(&folder.join("problem.toml"))?;
    let manifest: Manifest = file.parse()?;
    let (testdata, solutions) = data_folders(folder)?;
    let faults = manifest::version_fault(&file, manifest.version)
        .into_iter()
        .collect();
    let mut this = Reader {
        problem,
        folder,
        file,
        faults,
    };

    let problem = &mut this.problem;
    problem.time_limit = manifest
        .time_limit
        .map_or(problem.time_limit, |time| TimeLimit::Fixed(time.0));
    problem.memory_limit = manifest
        .memory_limit
        .map_or(problem.memory_limit, |size| size.0);
    problem.output_limit = manifest
        .output_limit
        .map_or(problem.output_limit, |size| size.0);
    problem.tool_limits.cpu = manifest
        .tool_time_limit
        .map_or(problem.tool_limits.cpu, |time| time.0);
    problem.raw = manifest.raw;
    problem.signature = manifest.signature.map(Arc::new);
    problem.origin.test_data.push(testdata.clone());
    problem.origin.folders.push(solutions.clone());
    problem.authoring.testdata = Some(testdata.clone());
    this.problem.input_file = manifest
        .input_file
        .and_then(|name| this.file_name(name, "stdin"));
    this.problem.output_file = manifest
        .output_file
        .and_then(|name| this.file_name(name, "stdout"));
    if let Some(keys) = manifest.interactor {
        let (span, keys) = (keys.span(), keys.into_inner());
        let interactor = this.tool(&keys.source, keys.protocol, true);
        if this.problem.input_file.is_some() || this.problem.output_file.is_some() {
            this.fault(
                span,
                "an interactive problem has no input or output file",
                "remove one or the other",
            );
        }
        (this.problem.interactor, this.problem.needs_answer) = (Some(interactor), false);
    }
    if let Some(keys) = manifest.checker {
        this.checker(keys);
    }
    if let Some(passes) = manifest.passes {
        this.passes(&passes);
    }
    if let Some(keys) = manifest.input {
        this.input(keys);
    }
    manifest
        .generate
        .into_iter()
        .for_each(|keys| this.recipe(keys));

    cases::read(&mut this.problem, &testdata, unfinished, &mut this.faults);
    if !manifest.group.is_empty() && !unfinished {
        groups::read(
            &mut this.problem,
            &manifest.group,
            &this.file,
            &mut this.faults,
        );
    }
    let mut expectations = expect::Table::new(
        manifest.expect,
        !manifest.group.is_empty(),
        &this.file,
        &mut this.faults,
    );
    let mut sources = sources_below(&solutions, &this.problem.languages, &mut this.faults);
    // A leading `_` marks a module that solutions share.
    sources.retain(|(id, _)| !id.split('/').any(|part| part.starts_with('_')));
    for (id, path) in sources {
        let expectation = expectations.of(&id);
        let program = this.problem.solution_at(path);
        this.problem
            .solutions
            .push(Solution::new(id, program, expectation));
    }
    let unused = expectations
        .unused()
        .map(|pattern| format!("[expect] \"{pattern}\" matches no solution"));
    this.problem.warnings.extend(unused);
    this.reference(manifest.reference, &solutions);
    super::unless(this.faults, this.problem)
}

/// The folders of cases and of solutions, whether or not they exist yet.
fn data_folders(folder: &Path) -> Result<(PathBuf, PathBuf), Error> {
    let own = ["testdata", "solutions"].map(|name| folder.join(name));
    let Some((root, id)) = discover::below_problems(folder) else {
        return Ok(own.into());
    };
    let shared = ["testdata", "solutions"].map(|name| root.join(name).join(&id));
    match (
        own.iter().find(|path| path.exists()),
        shared.iter().find(|path| path.exists()),
    ) {
        (Some(own), Some(shared)) => {
            let message = format!("this problem also has {}", display_path(shared));
            Err(Error::at(own, message).remedy(
                "keep cases and solutions both in the problem's folder, or both beside problems/",
            ))
        }
        (Some(_), None) => Ok(own.into()),
        (None, _) => Ok(shared.into()),
    }
}

/// A program, relative to `folder`, and its arguments.
pub fn command_in(folder: &Path, mut words: Vec<String>) -> Result<(Program, Vec<String>), String> {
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
        path if path.exists() => Ok((Tool::new(path, Protocol::default()).program, args.to_vec())),
        path => Err(format!("{} does not exist", display_path(&path))),
    }
}

impl Reader<'_> {
    fn fault(
        &mut self,
        span: std::ops::Range<usize>,
        message: impl std::fmt::Display,
        remedy: &str,
    ) {
        self.faults
            .push(self.file.error(span, message).remedy(remedy));
    }

    fn file_name(&mut self, name: Spanned<String>, stream: &str) -> Option<String> {
        let text = name.get_ref();
        if text.is_empty() || text == stream {
            return None;
        }
        if name_of(Path::new(text)) != *text {
            self.fault(
                name.span(),
                format!("`{text}` is not a plain file name"),
                "leave out the folder",
            );
        }
        Some(name.into_inner())
    }

    fn tool(
        &mut self,
        source: &Spanned<String>,
        protocol: Option<ProtocolName>,
        refuses_cms: bool,
    ) -> Tool {
        let tool = Tool::new(
            self.folder.join(source.get_ref().replace('\\', "/")),
            protocol.unwrap_or_default().0,
        );
        if !tool.program.path.exists() || source.get_ref().is_empty() {
            let message = format!("`{source}` does not exist");
            self.fault(
                source.span(),
                message,
                "programs are relative to the problem's folder",
            );
        }
        if refuses_cms && tool.protocol == Protocol::Cms {
            self.fault(
                source.span(),
                "the cms protocol is for checkers only",
                "use icpc or testlib",
            );
        }
        tool
    }

    fn checker(&mut self, keys: Spanned<CheckerKeys>) {
        let (span, keys) = (keys.span(), keys.into_inner());
        let tokens = Tokens {
            ignore_case: keys.ignore_case.unwrap_or(false),
            absolute: keys
                .absolute_tolerance
                .or(keys.tolerance)
                .map(|given| given.0),
            relative: keys
                .relative_tolerance
                .or(keys.tolerance)
                .map(|given| given.0),
            ..Tokens::default()
        };
        let kind = keys.kind.unwrap_or(if keys.source.is_some() {
            Kind::Program
        } else {
            Kind::Tokens
        });
        if kind != Kind::Tokens && tokens != Tokens::default() {
            self.fault(
                span.clone(),
                "tolerances and `ignore_case` apply only to tokens",
                "use kind = \"tokens\", or remove them",
            );
        }
        if kind != Kind::Program
            && (keys.source.is_some()
                || keys.protocol.is_some()
                || keys.needs_answer == Some(false))
        {
            self.fault(
                span.clone(),
                "`source`, `protocol` and `needs_answer` apply only to a program",
                "use kind = \"program\", or remove them",
            );
        }
        self.problem.checker = match (kind, &keys.source) {
            (Kind::Exact, _) => Checker::Builtin(Comparison::Exact),
            (Kind::Tokens, _) => Checker::Builtin(Comparison::Tokens(tokens)),
            (Kind::Program, Some(source)) => {
                Checker::Programs(vec![self.tool(source, keys.protocol, false)])
            }
            (Kind::Program, None) => {
                return self.fault(
                    span,
                    "the checker program is not named",
                    "add source = \"checker.cpp\"",
                );
            }
        };
        if kind == Kind::Program
            && self
                .problem
                .interactor
                .as_ref()
                .is_some_and(|tool| tool.protocol == Protocol::Icpc)
        {
            self.fault(
                span,
                "an icpc interactor gives the verdict itself",
                "remove [checker]",
            );
        }
        self.problem.needs_answer = keys.needs_answer.unwrap_or(self.problem.needs_answer);
    }

    fn passes(&mut self, passes: &Spanned<u32>) {
        self.problem.passes = *passes.get_ref();
        let decider = self
            .problem
            .interactor
            .as_ref()
            .or(self.problem.checker_programs().first());
        if !(1..=MAX_PASSES).contains(&self.problem.passes) {
            self.fault(
                passes.span(),
                "unlikely number of passes",
                &format!("use 1 to {MAX_PASSES}"),
            );
        } else if self.problem.passes > 1
            && decider.is_none_or(|tool| tool.protocol != Protocol::Icpc)
        {
            self.fault(
                passes.span(),
                "nothing here can ask for a second pass",
                "add an icpc checker or interactor",
            );
        }
    }

    fn input(&mut self, keys: InputKeys) {
        if let Some(source) = &keys.validator {
            let validator = Validator {
                name: source.get_ref().clone(),
                tool: self.tool(source, keys.protocol, true),
            };
            self.problem.authoring.validators.push(validator);
        }
        let Some(format) = keys.format else {
            return;
        };
        if let Err(error) = Format::parse(format.get_ref()) {
            // Escapes make the string differ from its source; then it is quoted by itself.
            let written = self.file.text.get(format.span()).unwrap_or("");
            let fault = match written
                .find(format.get_ref())
                .map(|at| format.span().start + at)
            {
                Some(at) => self
                    .file
                    .error(at + error.span.start..at + error.span.end, &error.message),
                None => {
                    let mut fault = Error::at(&self.file.path, &error.message)
                        .quoting(format.get_ref(), error.span);
                    let line = self
                        .file
                        .error(format.span(), "")
                        .quote
                        .map_or(1, |quote| quote.line);
                    fault.quote.iter_mut().for_each(|quote| quote.line = line);
                    fault
                }
            };
            self.faults.push(fault);
        }
        self.problem.authoring.format = Some(format.into_inner());
    }

    fn recipe(&mut self, keys: GenerateKeys) {
        let (span, name) = (keys.name.span(), keys.name.into_inner());
        let count = keys.count.unwrap_or(1);
        if let Err(cause) = cases::check_name(&name) {
            self.fault(span.clone(), cause, "use a name such as \"secret/random\"");
        }
        if self
            .problem
            .authoring
            .recipes
            .iter()
            .any(|other| other.name == name)
        {
            self.fault(
                span.clone(),
                format!("`{name}` is generated twice"),
                "give each block its own name",
            );
        }
        if !(1..=MAX_CASES as u64).contains(&count) {
            self.fault(
                span.clone(),
                format!("cannot generate {count} cases"),
                &format!("use a count from 1 to {MAX_CASES}"),
            );
        }
        if keys.command.is_none() && self.problem.authoring.format.is_none() {
            self.fault(
                span,
                "nothing to generate these from",
                "add a `command`, or a `format` under [input]",
            );
        }
        let command = keys.command.and_then(|command| {
            let span = command.span();
            let found = command
                .into_inner()
                .into_words()
                .and_then(|words| command_in(self.folder, words));
            found
                .map_err(|cause| {
                    self.fault(
                        span,
                        cause,
                        "start with a source file in the problem's folder",
                    )
                })
                .ok()
        });
        let seed = keys.seed.unwrap_or(1);
        self.problem.authoring.recipes.push(Recipe {
            name,
            count,
            seed,
            command,
        });
    }

    fn reference(&mut self, named: Option<Spanned<String>>, folder: &Path) {
        let solutions = &self.problem.solutions;
        let only = |matches: &dyn Fn(&Solution) -> bool| {
            let mut found = solutions.iter().filter(|solution| matches(solution));
            found
                .next()
                .filter(|_| found.next().is_none())
                .map(|solution| solution.program.clone())
        };
        self.problem.authoring.reference = match &named {
            Some(name) => {
                let parts = Path::new(name.get_ref())
                    .components()
                    .filter(|part| *part != Component::CurDir);
                let path = folder.join(parts.collect::<PathBuf>());
                only(&|solution| solution.program.path == path)
            }
            None => only(&|solution| {
                solution
                    .program
                    .path
                    .file_stem()
                    .is_some_and(|stem| stem == "reference")
            })
            .or_else(|| only(&|solution| solution.expectation.is_right())),
        };
        if let Some(name) = named.filter(|_| self.problem.authoring.reference.is_none()) {
            let remedy = format!("it is relative to {}", display_path(folder));
            self.fault(
                name.span(),
                format!("there is no solution `{name}`"),
                &remedy,
            );
        }
    }
}
