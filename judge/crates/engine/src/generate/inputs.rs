//! Makes an input from its recipe: by the problem's input format, or by a generator program.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::output::Output;
use crate::scratch::{ScratchFile, scratch_failure};
use crate::session::Session;
use crate::tool::{ToolCall, run_tool, tool_failure};
use crate::worker::Worker;
use judge_base::model::paths::{name_of, stem_of};
use judge_base::model::text::{shorten, span_of, words};
use judge_base::model::{
    CaseShape, Constants, Error, Generator, GeneratorOutput, Problem, Recipe, Result, Role,
    SubtaskLimit,
};
use judge_base::read;
use judge_base::sys::files;
use judge_compile::Built;
use judge_input::{Format, generate_case};

/// Parses an input format, which may use the problem's constants.
pub fn parse_format(text: &str, constants: &Constants) -> Result<Format> {
    Format::with_constants(text, constants)
        .map_err(|error| Error::at(Path::new("format"), &error.message).quoting(text, error.span))
}

/// The problem's input format, if it has one.
pub fn format_of(problem: &Problem) -> Result<Option<Format>> {
    let text = problem.authoring().format.as_deref();
    text.map(|text| parse_format(text, &problem.authoring().constants))
        .transpose()
}

/// The format of those inputs that also meet `limits`.
pub fn narrowed(format: &Format, limits: &[SubtaskLimit]) -> Result<Format> {
    format.within(limits).map_err(|error| {
        let name = &limits[error.position].name;
        Error::new(format!("the limit on `{name}`: {}", error.message))
    })
}

/// A text of all that decides what the format generates within `limits`. `generated.lock` stores
/// its hash, so its wording must never change.
pub(super) fn format_fingerprint(problem: &Problem, limits: &[SubtaskLimit]) -> String {
    let authoring = problem.authoring();
    let format = authoring.format.as_deref().unwrap_or_default();
    let mut lines = Vec::from_iter(format.lines().map(|line| line.trim().to_owned()));
    lines.retain(|line| !line.is_empty());
    for SubtaskLimit { name, value } in limits {
        lines.push(format!("limit {name}: {value}"));
    }
    let text = lines.join("\n");
    for (name, value) in authoring.constants.iter() {
        if words(&text).any(|word| word == name) {
            lines.push(format!("constant {name}: {value}"));
        }
    }
    lines.join("\n")
}

/// What some recipes need: their programs built, and the format parsed.
pub struct Generators<'a> {
    session: &'a Session,
    problem: &'a Problem,
    format: Option<Format>,
    /// By the path of the program's source.
    built: HashMap<PathBuf, Built>,
}

impl<'a> Generators<'a> {
    pub fn new<'r>(
        session: &'a Session,
        problem: &'a Problem,
        recipes: impl IntoIterator<Item = &'r Recipe>,
    ) -> Result<Self> {
        let mut built = HashMap::new();
        for Generator { program, .. } in recipes.into_iter().filter_map(Recipe::generator) {
            if !built.contains_key(&program.path) {
                let generator = session.build_needed(problem, program, Role::Generator)?;
                built.insert(program.path.clone(), generator);
            }
        }
        Ok(Self {
            session,
            problem,
            format: format_of(problem)?,
            built,
        })
    }

    /// The built generators, in the order of their paths.
    pub fn programs(&self) -> impl Iterator<Item = &Built> {
        BTreeMap::from_iter(&self.built).into_values()
    }

    /// The program that the recipe runs, which must be one of these.
    pub fn program_of(&self, recipe: &Recipe) -> Option<&Built> {
        Some(&self.built[&recipe.generator()?.program.path])
    }

    /// Whether the generator, which must be one of these, was written with testlib.
    pub fn uses_testlib(&self, generator: &Generator) -> bool {
        self.built[&generator.program.path].uses_testlib
    }

    /// Makes the input, as it would be stored.
    pub fn input(&self, worker: &mut Worker, recipe: &Recipe) -> Result<ScratchFile> {
        let output = match recipe {
            Recipe::Format {
                seed,
                shape,
                limits,
            } => Output::of_bytes(self.by_format(*seed, shape, limits)?),
            Recipe::Program(generator, delivery) => self.by_program(worker, generator, delivery)?,
        };
        let raw = self.problem.is_raw();
        self.session.scratch.write_cleaned(output.reader(), raw)
    }

    /// The same, for the recipe at `position` among some that one run of a generator may serve. The
    /// worker must have made the inputs of the earlier ones, and nothing since.
    pub(super) fn input_of_shared_run(
        &self,
        worker: &mut Worker,
        recipe: &Recipe,
        position: usize,
    ) -> Result<ScratchFile> {
        if position > 0
            && let Recipe::Program(_, delivery) = recipe
            && let Some(written) = written_file(worker, delivery)?
        {
            let raw = self.problem.is_raw();
            return self.session.scratch.write_cleaned(written.reader(), raw);
        }
        self.input(worker, recipe)
    }

    /// Runs the recipe, and returns those of the `extensions` with which its generator wrote a file
    /// beside the input's.
    pub fn other_files<'e>(
        &self,
        worker: &mut Worker,
        recipe: &Recipe,
        extensions: &[&'e str],
    ) -> Result<Vec<&'e str>> {
        use GeneratorOutput::{FileOrStdout, WithSettings};
        let Recipe::Program(generator, FileOrStdout(names) | WithSettings(names, _)) = recipe
        else {
            return Ok(Vec::new());
        };
        self.run(worker, generator)?;
        let stem = stem_of(Path::new(&names[0]));
        let is_written = |it: &&str| worker.tool_folder.open(&format!("{stem}.{it}")).is_some();
        Ok(extensions.iter().copied().filter(is_written).collect())
    }

    fn by_format(&self, seed: u64, shape: &CaseShape, limits: &[SubtaskLimit]) -> Result<Vec<u8>> {
        let manifest = self.problem.origin().path.join("problem.toml");
        let Some(format) = &self.format else {
            return Err(Error::at(&manifest, "there is no format to generate from"));
        };
        // An invalid case fails right solutions.
        if format.has_doubts_in_comments() && self.problem.authoring().validators.is_empty() {
            let error = Error::at(&manifest, "cannot generate from a format that is in doubt");
            return Err(
                error.remedy("settle what its comments say and delete them, or give a validator")
            );
        }
        let cancelled = &|| self.session.is_cancelled();
        let made = generate_case(&narrowed(format, limits)?, seed, shape, cancelled);
        made.map_err(|cause| {
            let source = match limits {
                [] => "the format",
                _ => "the format within a group's limits",
            };
            Error::at(&manifest, format!("cannot generate from {source}: {cause}"))
        })
    }

    fn by_program(
        &self,
        worker: &mut Worker,
        generator: &Generator,
        delivery: &GeneratorOutput,
    ) -> Result<Output> {
        let stdout = self.run(worker, generator)?;
        if let GeneratorOutput::WithSettings(_, name) = delivery {
            refuse_written_arguments(worker, generator, name)?;
        }
        match (written_file(worker, delivery)?, delivery) {
            (Some(written), _) => Ok(written),
            (None, GeneratorOutput::File(names)) => {
                let message = format!("the generator wrote no file `{}`", names[0]);
                Err(Error::at(&generator.program.path, message))
            }
            (None, _) => Ok(stdout),
        }
    }

    /// Runs the generator and returns its stdout. If it fails without breaking a limit, it is run
    /// again with each of its `retries` as the arguments.
    pub(crate) fn run(&self, worker: &mut Worker, generator: &Generator) -> Result<Output> {
        let built = &self.built[&generator.program.path];
        let mut retries = generator.retries.iter();
        let mut args = &generator.args;
        loop {
            worker.tool_folder.reset()?;
            let mut seeds = None;
            if let Some(seed) = &generator.listed_seed {
                let path = worker.tool_folder.path.join(Generator::SEEDS_FILE);
                files::create(&path, format!("{seed}\n").as_bytes()).map_err(scratch_failure)?;
                seeds = Some(self.session.scratch.cleaned_file(&path, true)?);
            }
            let (session, call) = (self.session, ToolCall { args, env: &[] });
            let (run, output) =
                run_tool(session, self.problem, worker, built, call, seeds.as_ref())?;
            if run.outcome.exited_with(0) {
                return Ok(output);
            }
            match retries.next() {
                Some(next) if run.outcome.stopped.is_none() => args = next,
                _ => {
                    let (ending, args) = (tool_failure(&run.outcome), args.join(" "));
                    let stderr = shorten(run.stderr.trim(), 1000);
                    let what = format!("{ending}, given `{args}`\n{stderr}");
                    return Err(generator_error(generator, what.trim_end()));
                }
            }
        }
    }
}

/// The file that the worker's last generator wrote, if the input is to be delivered in one.
fn written_file(worker: &Worker, delivery: &GeneratorOutput) -> Result<Option<Output>> {
    let names = match delivery {
        GeneratorOutput::Stdout => return Ok(None),
        GeneratorOutput::File(names)
        | GeneratorOutput::FileOrStdout(names)
        | GeneratorOutput::WithSettings(names, _) => names,
    };
    let file = names.iter().find_map(|name| worker.tool_folder.open(name));
    file.map(Output::of_file).transpose().map_err(Error::new)
}

/// Refuses the settings that a generator wrote to the file `name`, if they could change a verdict.
/// A hint or a description cannot.
fn refuse_written_arguments(worker: &Worker, generator: &Generator, name: &str) -> Result<()> {
    let text = worker.tool_folder.text(name, read::MAX_CONFIG_BYTES);
    let gives_arguments = |word: &&str| *word == "args" || word.contains("_validator_");
    match words(&text.unwrap_or_default()).find(gives_arguments) {
        Some(key) => {
            let what = format!("writes `{key}` to {name}, which is not supported");
            Err(generator_error(generator, &what).remedy("give the case a `yaml` key instead"))
        }
        None => Ok(()),
    }
}

/// An error that says `what` the generator did, and quotes the line that calls it if that is known.
fn generator_error(generator: &Generator, what: &str) -> Error {
    let source = &generator.program.path;
    let Some((file, call)) = &generator.asked_by else {
        return Error::at(source, format!("the generator {what}"));
    };
    let error = Error::at(file, format!("the generator {} {what}", name_of(source)));
    let text = read::read_text(file, read::MAX_CONFIG_BYTES).unwrap_or_default();
    let call = call.lines().next().unwrap_or_default().trim();
    let lines = || {
        text.lines()
            .map(str::trim)
            .filter(|line| !line.starts_with('#'))
    };
    // The file may say more around the call, so ever looser matches are tried.
    let line = lines()
        .find(|line| *line == call)
        .or_else(|| lines().find(|line| line.ends_with(call)))
        .or_else(|| lines().find(|line| line.contains(call)));
    match line {
        Some(line) => error.quoting(&text, span_of(line, &text)),
        None => error,
    }
}
