//! Getting a problem ready: its own programs built, and missing files generated.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use super::verdict::tool_failure;
use super::{Output, Session, Trial, Worker};
use crate::build::{Built, Entry, Key, Style, source_key};
use crate::exec::Exit;
use crate::model::text::shorten;
use crate::model::{Case, Completion, Context, Error, Limits, MissingInput, Problem, Result};

pub struct Prepared<'a> {
    pub problem: &'a Problem,
    /// The problem's cases, with every file in place.
    pub cases: Cow<'a, [Case]>,
    pub(super) checkers: Vec<Built>,
    pub(super) interactor: Option<Built>,
    pub(super) graders: HashMap<&'a Path, Built>,
    /// Each case's hash, once something has needed it.
    pub(super) case_keys: Vec<OnceLock<Option<Key>>>,
    _generated: Option<Entry>,
}

impl<'a> Prepared<'a> {
    pub fn new(session: &Session, problem: &'a Problem) -> Result<Self> {
        let build =
            |program, role| session.build_needed(problem, program, role, Style::QuickToStart);
        let mut graders = HashMap::new();
        for grader in problem
            .grading
            .iter()
            .flat_map(|root| root.flatten())
            .filter_map(|group| group.grader.as_ref())
        {
            if !graders.contains_key(grader.program.path.as_path()) {
                graders.insert(
                    grader.program.path.as_path(),
                    build(&grader.program, "grader")?,
                );
            }
        }
        let checkers = problem
            .checker_programs()
            .iter()
            .map(|tool| build(&tool.program, "checker"));
        let mut prepared = Self {
            problem,
            cases: Cow::Borrowed(&problem.cases),
            checkers: checkers.collect::<Result<_>>()?,
            interactor: problem
                .interactor
                .as_ref()
                .map(|tool| build(&tool.program, "interactor"))
                .transpose()?,
            graders,
            case_keys: problem.cases.iter().map(|_| OnceLock::new()).collect(),
            _generated: None,
        };
        if let Some(completion) = &problem.completion {
            let key = prepared.completion_key(completion)?;
            let entry = session
                .builder
                .cache
                .get_or_fill(key, |folder| prepared.complete(session, completion, folder))?;
            prepared.cases = Cow::Owned(completed_cases(problem, completion, &entry.path));
            prepared._generated = Some(entry);
        }
        Ok(prepared)
    }

    /// A solution under the problem's limits. `time` is the limit before its language's factor.
    pub fn trial<'b>(&'b self, program: &'b Built, time: Duration) -> Trial<'b> {
        let limits = Limits {
            cpu: time.mul_f64(program.language().time_factor.unwrap_or(1.0)),
            memory: self.problem.memory_limit,
            output: self.problem.output_limit,
        };
        Trial {
            prepared: self,
            program,
            limits,
            keep_output: None,
        }
    }

    /// A solution that is trusted to give answers, and so gets the room of the problem's own programs.
    pub fn trusted_trial<'b>(&'b self, program: &'b Built, time: Duration) -> Trial<'b> {
        let mut trial = self.trial(program, time.max(self.problem.tool_limits.cpu));
        trial.limits.memory = trial.limits.memory.max(self.problem.tool_limits.memory);
        trial
    }

    fn completion_key(&self, completion: &Completion) -> Result<Key> {
        let languages = &self.problem.languages;
        let mut key = Key::of("completion").with(source_key(&completion.main, languages));
        key = key.with_value((
            self.interactor.as_ref().map(|built| built.key),
            &self.problem.input_file,
            &self.problem.output_file,
        ));
        let mut generators: Vec<_> = completion
            .inputs
            .iter()
            .map(|input| &input.generator)
            .collect();
        generators.sort_by_key(|generator| &generator.path);
        generators.dedup_by_key(|generator| &generator.path);
        key = generators.into_iter().fold(key, |key, generator| {
            key.with(source_key(generator, languages))
        });
        let mut missing = completion.inputs.iter().peekable();
        for (index, case) in self.problem.cases.iter().enumerate() {
            key = match missing.next_if(|input| input.case == index) {
                Some(input) => key.with_value((
                    input.generator.path.file_name(),
                    &input.args,
                    &input.from_file,
                )),
                None => key.with_file(&case.input)?,
            };
            key = key.with_value(case.answer.is_some());
        }
        Ok(key)
    }

    fn complete(&self, session: &Session, completion: &Completion, folder: &Path) -> Result<()> {
        let (problem, mut worker) = (self.problem, Worker::new(session));
        let cases = completed_cases(problem, completion, folder);
        let store =
            |path: &Path, output: Output| io::copy(&mut output.reader(), &mut File::create(path)?);
        let mut generators: HashMap<&PathBuf, Built> = HashMap::new();
        let mut previous: Option<&MissingInput> = None;
        for missing in &completion.inputs {
            let source = &missing.generator.path;
            if !generators.contains_key(source) {
                generators.insert(
                    source,
                    session.build_needed(
                        problem,
                        &missing.generator,
                        "generator",
                        Style::QuickToStart,
                    )?,
                );
            }
            // A generator of several tests has left them all in its folder.
            let number = missing.case + 1;
            let names = missing
                .from_file
                .iter()
                .cloned()
                .chain((1..=4).map(|width| format!("{number:0width$}")));
            let written = |worker: &Worker| {
                names
                    .clone()
                    .find_map(|name| worker.tool_folder.open(&name))
            };
            let is_repeat = previous
                .replace(missing)
                .is_some_and(|last| (&last.generator.path, &last.args) == (source, &missing.args));
            let mut printed = Output::default();
            if !is_repeat || written(&worker).is_none() {
                printed = worker.generate(problem, &generators[source], source, &missing.args)?;
            }
            let input = match (written(&worker), &missing.from_file) {
                (Some(file), _) => Output::of_file(file),
                (None, None) => Ok(printed),
                (None, Some(name)) => {
                    let message = format!("the generator wrote no file `{name}` for test {number}");
                    return Err(Error::at(source, message));
                }
            };
            input
                .and_then(|input| store(&cases[missing.case].input, input))
                .at(folder)?;
        }

        let main = session.build_needed(
            problem,
            &completion.main,
            "main solution",
            Style::QuickToStart,
        )?;
        let trial = self.trusted_trial(&main, Duration::ZERO);
        for (case, _) in cases
            .iter()
            .zip(&problem.cases)
            .filter(|(_, stored)| stored.answer.is_none())
        {
            let answer = worker.answer(&trial, case).map_err(|failed| {
                Error::at(
                    &completion.main.path,
                    format!(
                        "cannot make the answer of test {}: {} ({})",
                        case.id, failed.verdict, failed.message
                    ),
                )
            })?;
            store(case.answer.as_deref().unwrap_or(folder), answer).at(folder)?;
        }
        Ok(())
    }
}

fn completed_cases(problem: &Problem, completion: &Completion, folder: &Path) -> Vec<Case> {
    let mut cases = problem.cases.clone();
    for missing in &completion.inputs {
        cases[missing.case].input = folder.join(format!("{}.in", missing.case + 1));
    }
    for (number, case) in (1..).zip(&mut cases) {
        case.answer
            .get_or_insert_with(|| folder.join(format!("{number}.ans")));
    }
    cases
}

impl Worker<'_> {
    /// What a generator prints.
    pub fn generate(
        &mut self,
        problem: &Problem,
        generator: &Built,
        source: &Path,
        args: &[String],
    ) -> Result<Output> {
        let (run, output) = self.run_tool(problem, generator, args, None)?;
        if run.outcome.exit == Exit::Code(0) && run.outcome.stopped.is_none() {
            return Ok(output);
        }
        let (failure, said) = (tool_failure(&run.outcome), shorten(run.stderr.trim(), 1000));
        Err(Error::at(
            source,
            format!(
                "the generator {failure}, given `{}`\n{said}",
                args.join(" ")
            )
            .trim_end(),
        ))
    }
}
