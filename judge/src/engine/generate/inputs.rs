//! Making an input from its recipe.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::compile::Built;
use crate::engine::output::Output;
use crate::engine::scratch::ScratchFile;
use crate::engine::session::Session;
use crate::engine::tool::{run_tool, tool_failure};
use crate::engine::worker::Worker;
use crate::input::{Format, Shape};
use crate::model::text::shorten;
use crate::model::{Delivery, Error, Generator, Problem, Recipe, Result};

pub fn parse_format(text: &str) -> Result<Format> {
    Format::parse(text)
        .map_err(|error| Error::at(Path::new("format"), &error.message).quoting(text, error.span))
}

pub fn format_of(problem: &Problem) -> Result<Option<Format>> {
    problem
        .authoring()
        .format
        .as_deref()
        .map(parse_format)
        .transpose()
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
                    session.build_needed(problem, program, "generator")?,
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
        self.input_after(worker, recipe, None)
    }

    /// The same, when the last thing that this worker did was to follow the `previous` recipe: a
    /// generator of several inputs has then left this one too.
    pub fn input_after(
        &self,
        worker: &mut Worker,
        recipe: &Recipe,
        previous: Option<&Recipe>,
    ) -> Result<ScratchFile> {
        let output = match recipe {
            Recipe::Format { seed, index } => Output::of_bytes(self.by_format(*seed, *index)?),
            Recipe::Program(generator, delivery) => {
                let is_same = |last: &Generator| {
                    last.program.path == generator.program.path && last.args == generator.args
                };
                let has_run = previous.and_then(Recipe::generator).is_some_and(is_same);
                self.by_program(worker, generator, delivery, has_run)?
            }
        };
        self.session
            .scratch
            .write_cleaned(output.reader(), self.problem.is_raw())
    }

    fn by_format(&self, seed: u64, index: usize) -> Result<Vec<u8>> {
        let fault =
            |message: String| Error::at(&self.problem.origin().path.join("problem.toml"), message);
        let format = self
            .format
            .as_ref()
            .ok_or_else(|| fault("there is no format to generate from".to_owned()))?;
        let made = format.generate_until(seed, Shape::for_case(index), &|| {
            self.session.is_cancelled()
        });
        made.map_err(|cause| fault(format!("cannot generate from the format: {cause}")))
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

    fn run(&self, worker: &mut Worker, Generator { program, args }: &Generator) -> Result<Output> {
        let built = &self.built[&program.path];
        let (run, output) = run_tool(self.session, self.problem, worker, built, args, None)?;
        if run.outcome.exited_with(0) {
            return Ok(output);
        }
        let message = format!(
            "the generator {}, given `{}`\n{}",
            tool_failure(&run.outcome),
            args.join(" "),
            shorten(run.stderr.trim(), 1000)
        );
        Err(Error::at(&program.path, message.trim_end()))
    }
}
