//! Making the files that a problem's cases lack, into the cache.
//!
//! They form one entry. Each is named after all that it is made from, so what has not changed is taken over
//! from the problem's last entry.

use crate::keys::with_stored;
use judge_base::model::Answerer;
use judge_base::sys::files;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::inputs::{Generators, format_inputs};
use super::reference::Reference;
use crate::case::Jury;
use crate::keys::rules_key;
use crate::worker::Worker;
use judge_base::cache::{Entry, Key};
use judge_base::model::{
    Answer, Case, CaseSpec, Context, Error, Input, Problem, Program, Recipe, Result,
};
use judge_compile::source_key;
use judge_input::GENERATOR_VERSION;

/// A problem's cases, with every file in place.
pub struct ReadyCases<'a> {
    specs: &'a [CaseSpec],
    /// By the index of a case that is not stored whole.
    names: HashMap<usize, Names>,
    folder: PathBuf,
    _entry: Option<Entry>,
}

#[derive(Clone, Copy)]
struct Names {
    input: Key,
    answer: Key,
}

impl<'a> ReadyCases<'a> {
    pub fn of(jury: &Jury<'a>) -> Result<Self> {
        Self::for_some(jury, 0..jury.problem.cases().len())
    }

    /// Nothing is made if these are all stored, and then no other case may be asked for.
    pub fn for_some(jury: &Jury<'a>, wanted: impl IntoIterator<Item = usize>) -> Result<Self> {
        let (problem, cache) = (jury.problem, jury.session.cache());
        let mut this = Self {
            specs: problem.cases(),
            names: HashMap::new(),
            folder: PathBuf::new(),
            _entry: None,
        };
        if wanted
            .into_iter()
            .all(|index| this.specs[index].is_stored())
        {
            return Ok(this);
        }
        let names = names_of(problem)?;
        let key = key_of(&names);
        this.names = names.into_iter().collect();
        let latest = Key::of("latest made cases").with_value(&problem.origin().path);
        let entry = cache.get_or_fill(key, |folder| {
            this.folder = folder.to_owned();
            let earlier = cache
                .read_note(latest)
                .and_then(|note| cache.get(postcard::from_bytes(&note).ok()?));
            this.make(jury, earlier.as_ref().map(|entry| entry.path.as_path()))
        })?;
        cache.write_note(latest, key.as_ref());
        Ok(Self {
            folder: entry.path.clone(),
            _entry: Some(entry),
            ..this
        })
    }

    /// Made on demand, so that a large problem's cases are not held twice.
    pub fn case(&self, index: usize) -> Case {
        let spec = &self.specs[index];
        let made = |name: Key| self.folder.join(name.to_string());
        Case {
            id: spec.id.clone(),
            input: match &spec.input {
                Input::Stored(path) => path.clone(),
                Input::Made(_) => made(self.names[&index].input).with_extension("in"),
            },
            answer: match &spec.answer {
                Answer::Stored(path) => Some(path.clone()),
                Answer::Made => Some(made(self.names[&index].answer).with_extension("ans")),
                Answer::None => None,
            },
            rules: spec.rules.clone(),
        }
    }

    pub fn all(&self) -> Vec<Case> {
        (0..self.specs.len())
            .map(|index| self.case(index))
            .collect()
    }

    fn make(&self, jury: &Jury, earlier: Option<&Path>) -> Result<()> {
        let Jury {
            session, problem, ..
        } = *jury;
        let mut seen = HashSet::new();
        let mut is_lacking = |file: &Path| {
            let taken_over = |folder: &Path| {
                fs::hard_link(folder.join(file.file_name().unwrap_or_default()), file).is_ok()
            };
            seen.insert(file.to_owned()) && !earlier.is_some_and(taken_over)
        };
        let (mut inputs, mut answers) = (Vec::new(), Vec::new());
        for (index, spec) in self
            .specs
            .iter()
            .enumerate()
            .filter(|(_, spec)| !spec.is_stored())
        {
            let case = self.case(index);
            match spec.recipe() {
                Some(recipe) if is_lacking(&case.input) => {
                    inputs.push((recipe, spec, case.clone()))
                }
                Some(_) if spec.answering.is_some() => drop(is_lacking(&written_answer(&case))),
                _ => {}
            }
            if spec.answer == Answer::Made && case.answer.as_deref().is_some_and(&mut is_lacking) {
                answers.push((spec, case));
            }
        }
        if inputs.is_empty() && answers.is_empty() {
            return Ok(());
        }
        let step = match session.options.generation_progress {
            Some(progress) => progress.start(problem.id(), inputs.len(), answers.len()),
            None => Box::new(|| ()),
        };
        self.make_inputs(jury, &inputs, &step)?;
        self.make_answers(jury, &answers, &step)
    }

    fn make_inputs(
        &self,
        jury: &Jury,
        inputs: &[(&Recipe, &CaseSpec, Case)],
        step: &(dyn Fn() + Sync),
    ) -> Result<()> {
        let generators = Generators::new(
            jury.session,
            jury.problem,
            inputs.iter().map(|(recipe, ..)| *recipe),
        )?;
        // One run of a generator may leave several inputs.
        let runs: Vec<_> = inputs
            .chunk_by(|(one, ..), (next, ..)| one.is_same_run_as(next))
            .collect();
        on_all_workers(jury, &runs, |worker, run| {
            for (position, (recipe, spec, case)) in run.iter().enumerate() {
                log::debug!("{}: making it with {recipe}", case.id);
                let made = generators.input_after(worker, recipe, position > 0)?;
                fs::copy(&made.path, &case.input).at(&self.folder)?;
                if let Some(answer) = spec
                    .answering
                    .as_ref()
                    .and_then(|answering| worker.tool_folder.open(&answering.written))
                {
                    files::create(&written_answer(case), answer).at(&self.folder)?;
                }
                step();
            }
            Ok(())
        })
    }

    fn make_answers(
        &self,
        jury: &Jury,
        answers: &[(&CaseSpec, Case)],
        step: &(dyn Fn() + Sync),
    ) -> Result<()> {
        let Jury {
            session, problem, ..
        } = *jury;
        let is_written =
            |spec: &CaseSpec, case: &Case| spec.recipe().is_some() && written_answer(case).exists();
        // By the program's path; the reference has none.
        let mut solutions = HashMap::new();
        for (spec, _) in answers
            .iter()
            .filter(|(spec, case)| !is_written(spec, case))
        {
            match answerer(spec) {
                Answerer::Reference if !solutions.contains_key(&None) => {
                    drop(solutions.insert(None, Reference::of(session, problem)?))
                }
                Answerer::Program(own) if !solutions.contains_key(&Some(&own.path)) => {
                    drop(solutions.insert(Some(&own.path), Reference::new(session, problem, own)?))
                }
                Answerer::Nobody => {
                    return Err(Error::at(
                        &problem.origin().path,
                        format!(
                            "nothing gives the answer of {}: its generator writes none, and it has no solution",
                            spec.id
                        ),
                    ));
                }
                _ => {}
            }
        }
        on_all_workers(jury, answers, |worker, (spec, case)| {
            let mut answered_by = |path| solutions[&path].needed_answer(jury, worker, case);
            let made = match answerer(spec) {
                _ if is_written(spec, case) => {
                    session.scratch.write(files::open(&written_answer(case))?)?
                }
                Answerer::Reference => answered_by(None)?,
                Answerer::Program(own) => answered_by(Some(&own.path))?,
                Answerer::Blank | Answerer::Nobody => session.scratch.write(std::io::empty())?,
            };
            fs::copy(&made.path, case.answer.as_deref().unwrap_or(&self.folder))
                .at(&self.folder)
                .map(|_| step())
        })
    }
}

fn answerer(spec: &CaseSpec) -> &Answerer {
    spec.answering
        .as_ref()
        .map_or(&Answerer::Reference, |answering| &answering.otherwise)
}

/// Where the answer that a made input's generator wrote is kept.
fn written_answer(case: &Case) -> PathBuf {
    case.input.with_extension("written")
}

/// Ends at the first failure.
fn on_all_workers<T: Sync>(
    jury: &Jury,
    items: &[T],
    each: impl Fn(&mut Worker, &T) -> Result<()> + Sync,
) -> Result<()> {
    let has_failed = AtomicBool::new(false);
    let results = jury.session.map(items, |worker, item| {
        if has_failed.load(Relaxed) {
            Ok(())
        } else {
            each(worker, item).inspect_err(|_| has_failed.store(true, Relaxed))
        }
    })?;
    if jury.session.is_cancelled() {
        return Err(Error::new("interrupted"));
    }
    results.into_iter().collect()
}

/// A hash of all that the missing files are made from, whatever toolchains this machine has.
pub fn recipes_key(problem: &Problem) -> Result<Key> {
    Ok(key_of(&names_of(problem)?))
}

fn key_of(names: &[(usize, Names)]) -> Key {
    names
        .iter()
        .fold(Key::of("made cases"), |key, (index, names)| {
            key.with_value(index).with(names.answer)
        })
}

fn names_of(problem: &Problem) -> Result<Vec<(usize, Names)>> {
    let source = |program: &Program| source_key(program, problem.languages());
    // The answer to an interactive case is what the interactor wrote.
    let answerers = problem
        .authoring()
        .reference
        .iter()
        .chain(problem.task().interactor().map(|tool| &tool.program));
    let answering = answerers.map(source).fold(rules_key(problem), Key::with);
    let mut sources = HashMap::new();
    let mut names = Vec::new();
    for (index, case) in problem
        .cases()
        .iter()
        .enumerate()
        .filter(|(_, case)| !case.is_stored())
    {
        let key = Key::of("made input").with_value(problem.is_raw());
        let input = match &case.input {
            Input::Stored(path) => with_stored(key, path, problem.is_raw())?,
            Input::Made(recipe) => match &**recipe {
                Recipe::Format {
                    seed,
                    index,
                    limits,
                } => key.with(format_inputs(problem, limits)).with_value((
                    seed,
                    index,
                    GENERATOR_VERSION,
                )),
                Recipe::Program(generator, delivery) => {
                    let program = &generator.program;
                    key.with(
                        *sources
                            .entry(&program.path)
                            .or_insert_with(|| source(program)),
                    )
                    .with_value((
                        &generator.args,
                        &generator.retries,
                        delivery,
                        case.answering.as_ref().map(|answering| &answering.written),
                    ))
                }
            },
        };
        let answering = match answerer(case) {
            Answerer::Reference => answering,
            Answerer::Program(own) => {
                rules_key(problem).with(*sources.entry(&own.path).or_insert_with(|| source(own)))
            }
            nobody => Key::of("no answer").with_value(nobody),
        };
        let answer = input.with(answering).with_value((
            case.answer == Answer::Made,
            &case.rules.args,
            &case.rules.group,
        ));
        names.push((index, Names { input, answer }));
    }
    Ok(names)
}
