//! Making an input from its recipe.

use judge_base::model::Role;
use judge_base::model::paths::name_of;
use judge_base::model::text::span_of;
use judge_base::read;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::output::Output;
use crate::scratch::ScratchFile;
use crate::session::Session;
use crate::tool::{run_tool, tool_failure};
use crate::worker::Worker;
use judge_base::model::text::{shorten, words};
use judge_base::model::{Authoring, Delivery, Error, Generator, Limit, Problem, Recipe, Result};
use judge_compile::Built;
use judge_input::{Format, Shape};

pub fn parse_format(text: &str, problem: &Problem) -> Result<Format> {
    Format::with_constants(text, &problem.authoring().constants)
        .map_err(|error| Error::at(Path::new("format"), &error.message).quoting(text, error.span))
}

pub fn format_of(problem: &Problem) -> Result<Option<Format>> {
    problem
        .authoring()
        .format
        .as_deref()
        .map(|text| parse_format(text, problem))
        .transpose()
}

pub fn narrowed(format: &Format, limits: &[Limit]) -> Result<Format> {
    format.within(limits).map_err(|error| {
        Error::new(format!(
            "the limit on `{}`: {}",
            limits[error.position].name, error.message
        ))
    })
}

/// All that decides what the format generates within these limits. `generated.lock` stores its hash, so its
/// wording is fixed.
pub(super) fn format_inputs(problem: &Problem, limits: &[Limit]) -> String {
    let Authoring {
        format, constants, ..
    } = problem.authoring();
    let own = format
        .iter()
        .flat_map(|text| text.lines())
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let mut lines: Vec<_> = own
        .map(str::to_owned)
        .chain(
            limits
                .iter()
                .map(|Limit { name, value }| format!("limit {name}: {value}")),
        )
        .collect();
    let used = constants.iter().filter(|(name, _)| {
        lines
            .iter()
            .flat_map(|line| words(line))
            .any(|word| word == *name)
    });
    let values: Vec<_> = used
        .map(|(name, value)| format!("constant {name}: {value}"))
        .collect();
    lines.extend(values);
    lines.join("\n")
}

/// What some recipes need: their programs built, and the format parsed.
pub struct Generators<'a> {
    session: &'a Session,
    problem: &'a Problem,
    format: Option<Format>,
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
                built.insert(
                    program.path.clone(),
                    session.build_needed(problem, program, Role::Generator)?,
                );
            }
        }
        let format = format_of(problem)?;
        Ok(Self {
            session,
            problem,
            format,
            built,
        })
    }

    /// The input as it would be stored.
    pub fn input(&self, worker: &mut Worker, recipe: &Recipe) -> Result<ScratchFile> {
        self.input_after(worker, recipe, false)
    }

    /// The same. `has_run` says that this generator's run is the last thing that the worker did: one of several
    /// inputs is then there already.
    pub fn input_after(
        &self,
        worker: &mut Worker,
        recipe: &Recipe,
        has_run: bool,
    ) -> Result<ScratchFile> {
        let output = match recipe {
            Recipe::Format {
                seed,
                index,
                limits,
            } => Output::of_bytes(self.by_format(*seed, *index, limits)?),
            Recipe::Program(generator, delivery) => {
                self.by_program(worker, generator, delivery, has_run)?
            }
        };
        self.session
            .scratch
            .write_cleaned(output.reader(), self.problem.is_raw())
    }

    fn by_format(&self, seed: u64, index: usize, limits: &[Limit]) -> Result<Vec<u8>> {
        let fault =
            |message: String| Error::at(&self.problem.origin().path.join("problem.toml"), message);
        let format = self
            .format
            .as_ref()
            .ok_or_else(|| fault("there is no format to generate from".to_owned()))?;
        let made = narrowed(format, limits)?.generate_until(seed, Shape::for_case(index), &|| {
            self.session.is_cancelled()
        });
        made.map_err(|cause| {
            fault(format!(
                "cannot generate from the format{}: {cause}",
                if limits.is_empty() {
                    ""
                } else {
                    " within a group's limits"
                }
            ))
        })
    }

    fn by_program(
        &self,
        worker: &mut Worker,
        generator: &Generator,
        delivery: &Delivery,
        has_run: bool,
    ) -> Result<Output> {
        let (Delivery::File(names) | Delivery::FileOrStdout(names)) = delivery else {
            return self.run(worker, generator);
        };
        let written = |worker: &Worker| names.iter().find_map(|name| worker.tool_folder.open(name));
        let mut printed = Output::default();
        if !has_run || written(worker).is_none() {
            printed = self.run(worker, generator)?;
        }
        match (written(worker), delivery) {
            (Some(file), _) => Output::of_file(file).map_err(Error::new),
            (None, Delivery::File(names)) => Err(Error::at(
                &generator.program.path,
                format!("the generator wrote no file `{}`", names[0]),
            )),
            (None, _) => Ok(printed),
        }
    }

    fn run(&self, worker: &mut Worker, generator: &Generator) -> Result<Output> {
        let built = &self.built[&generator.program.path];
        let mut retries = generator.retries.iter();
        let mut args = &generator.args;
        loop {
            let (run, output) = run_tool(self.session, self.problem, worker, built, args, None)?;
            if run.outcome.exited_with(0) {
                return Ok(output);
            }
            match retries.next().filter(|_| run.outcome.stopped.is_none()) {
                Some(next) => args = next,
                None => {
                    return Err(failure(
                        generator,
                        format!(
                            "{}, given `{}`\n{}",
                            tool_failure(&run.outcome),
                            args.join(" "),
                            shorten(run.stderr.trim(), 1000)
                        )
                        .trim_end(),
                    ));
                }
            }
        }
    }
}

/// At the line of its recipe, where that is known.
fn failure(
    Generator {
        program, asked_by, ..
    }: &Generator,
    what: &str,
) -> Error {
    let Some((file, words)) = asked_by else {
        return Error::at(&program.path, format!("the generator {what}"));
    };
    let error = Error::at(
        file,
        format!("the generator {} {what}", name_of(&program.path)),
    );
    let text = read::read_text(file, read::MAX_CONFIG_BYTES).unwrap_or_default();
    let words = words.lines().next().unwrap_or_default().trim();
    let lines = || {
        text.lines()
            .map(str::trim)
            .filter(|line| !line.starts_with('#'))
    };
    let line = lines()
        .find(|line| *line == words)
        .or_else(|| lines().find(|line| line.ends_with(words)))
        .or_else(|| lines().find(|line| line.contains(words)));
    match line {
        Some(line) => error.quoting(&text, span_of(line, &text)),
        None => error,
    }
}
