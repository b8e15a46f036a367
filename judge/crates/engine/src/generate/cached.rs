//! Makes the inputs and answers that a problem does not store, into the cache.
//!
//! They form one cache entry. Each file is named by a hash of all that it is made from, so a file
//! that has not changed is linked from the problem's previous entry, and not made again.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use super::file_keys::{FileKeys, answerer, combined_key, file_keys};
use super::inputs::Generators;
use super::reference::Reference;
use crate::case::Jury;
use crate::pool::Pool;
use crate::session::{Session, Tick};
use crate::worker::Worker;
use judge_base::cache::{CacheEntry, Key};
use judge_base::model::{
    Answer, AnswerSource, Case, CaseSpec, Context, Error, Input, Recipe, Result,
};
use judge_base::sys::files;

/// A problem's cases, with every file in place.
pub struct ReadyCases<'a> {
    specs: &'a [CaseSpec],
    /// By the index of a case that is not wholly stored.
    keys: BTreeMap<usize, FileKeys>,
    /// Where the generated files lie.
    folder: PathBuf,
    /// Keeps the cache from evicting that folder.
    _entry: Option<CacheEntry>,
}

/// A case that lacks its input or its answer.
struct Missing<'a> {
    spec: &'a CaseSpec,
    /// This has the paths at which the files belong.
    case: Case,
}

impl<'a> ReadyCases<'a> {
    pub fn of(jury: &Jury<'a>) -> Result<Self> {
        Self::for_some(jury, 0..jury.problem.cases().len())
    }

    /// Readies the cases with the `wanted` indices. No other case may be asked for afterwards.
    pub fn for_some(jury: &Jury<'a>, wanted: impl IntoIterator<Item = usize>) -> Result<Self> {
        let (problem, cache) = (jury.problem, jury.session.cache());
        let specs = problem.cases();
        let mut this = Self {
            specs,
            keys: BTreeMap::new(),
            folder: PathBuf::new(),
            _entry: None,
        };
        if wanted.into_iter().all(|index| specs[index].is_stored()) {
            return Ok(this);
        }
        this.keys = file_keys(problem)?;
        let key = combined_key(&this.keys);
        // The note under this key holds the key of the problem's previous entry.
        let latest = Key::of("latest made cases").with_value(&problem.origin().path);
        let entry = cache.get_or_fill(key, |folder| {
            this.folder = folder.to_owned();
            let note = cache.read_note(latest);
            let previous = note.and_then(|note| cache.get(postcard::from_bytes(&note).ok()?));
            this.fill(jury, previous.as_ref().map(|entry| entry.path.as_path()))
        })?;
        cache.write_note(latest, key.as_ref());
        this.folder.clone_from(&entry.path);
        this._entry = Some(entry);
        Ok(this)
    }

    /// A `Case` is put together on demand, so that a large problem's cases are not held twice.
    pub fn case(&self, index: usize) -> Case {
        let spec = &self.specs[index];
        let path = |key: Key, extension| self.folder.join(format!("{key}.{extension}"));
        Case {
            id: spec.id.clone(),
            input: match &spec.input {
                Input::Stored(path) => path.clone(),
                Input::Generated(_) => path(self.keys[&index].input, "in"),
            },
            answer: match &spec.answer {
                Answer::Stored(path) => Some(path.clone()),
                Answer::Generated => Some(path(self.keys[&index].answer, "ans")),
                Answer::None => None,
            },
            rules: spec.rules.clone(),
        }
    }

    pub fn all(&self) -> Vec<Case> {
        Vec::from_iter((0..self.specs.len()).map(|index| self.case(index)))
    }

    /// Puts every generated file into the folder: from the `previous` folder, or made anew.
    fn fill(&self, jury: &Jury, previous: Option<&Path>) -> Result<()> {
        let mut seen = HashSet::new();
        // Returns false if the file is still to be made. Several cases may share a file.
        let mut reuse = |file: &Path| {
            let name = file.file_name().unwrap_or_default();
            !seen.insert(file.to_owned())
                || previous.is_some_and(|folder| fs::hard_link(folder.join(name), file).is_ok())
        };
        let (mut inputs, mut answers) = (Vec::new(), Vec::new());
        for &index in self.keys.keys() {
            let (spec, case) = (&self.specs[index], self.case(index));
            if let Some(recipe) = spec.recipe() {
                if !reuse(&case.input) {
                    let case = case.clone();
                    inputs.push((recipe, Missing { spec, case }));
                } else if spec.answer_recipe.is_some() {
                    reuse(&generators_answer(&case));
                }
            }
            if spec.answer == Answer::Generated && !case.answer.as_deref().is_none_or(&mut reuse) {
                answers.push(Missing { spec, case });
            }
        }
        if inputs.is_empty() && answers.is_empty() {
            return Ok(());
        }
        let tick = match jury.session.options.generation_progress {
            Some(progress) => progress.start(jury.problem.id(), inputs.len(), answers.len()),
            None => Box::new(|| ()),
        };
        self.make_inputs(jury, &inputs, &tick)?;
        self.make_answers(jury, &answers, &tick)
    }

    fn make_inputs(&self, jury: &Jury, inputs: &[(&Recipe, Missing)], tick: &Tick) -> Result<()> {
        let recipes = inputs.iter().map(|(recipe, _)| *recipe);
        let generators = Generators::new(jury.session, jury.problem, recipes)?;
        // One run of a generator may write several inputs.
        let runs = Vec::from_iter(inputs.chunk_by(|(one, _), (next, _)| one.is_same_run_as(next)));
        try_each(jury.session, &runs, |worker, run| {
            for (position, (recipe, Missing { spec, case })) in run.iter().enumerate() {
                log::debug!("{}: making it with {recipe}", case.id);
                let input = match position {
                    0 => generators.input(worker, recipe)?,
                    _ => generators.input_of_last_run(worker, recipe)?,
                };
                fs::copy(&input.path, &case.input).at(&self.folder)?;
                if let Some(answering) = &spec.answer_recipe
                    && let Some(answer) = worker.tool_folder.open(&answering.generator_file)
                {
                    files::create(&generators_answer(case), answer).at(&self.folder)?;
                }
                tick();
            }
            Ok(())
        })
    }

    fn make_answers(&self, jury: &Jury, answers: &[Missing], tick: &Tick) -> Result<()> {
        let (session, problem) = (jury.session, jury.problem);
        let has_generators_answer = |Missing { spec, case }: &Missing| {
            spec.recipe().is_some() && generators_answer(case).exists()
        };
        // The key is the path of a case's own solution, or `None` for the problem's reference.
        let mut solutions = HashMap::new();
        for Missing { spec, .. } in answers.iter().filter(|each| !has_generators_answer(each)) {
            match answerer(spec) {
                AnswerSource::Reference if !solutions.contains_key(&None) => {
                    solutions.insert(None, Reference::of(session, problem)?);
                }
                AnswerSource::Program(own) if !solutions.contains_key(&Some(&own.path)) => {
                    solutions.insert(Some(&own.path), Reference::new(session, problem, own)?);
                }
                AnswerSource::GeneratorOnly => {
                    let id = &spec.id;
                    let message = format!(
                        "nothing gives the answer of {id}: its generator writes none, \
                         and it has no solution"
                    );
                    return Err(Error::at(&problem.origin().path, message));
                }
                _ => {}
            }
        }
        try_each(session, answers, |worker, missing| {
            let case = &missing.case;
            let mut answer_by = |path| solutions[&path].needed_answer(jury, worker, case);
            let answer = if has_generators_answer(missing) {
                let written = files::open(&generators_answer(case))?;
                session.scratch.write(written)?
            } else {
                match answerer(missing.spec) {
                    AnswerSource::Reference => answer_by(None)?,
                    AnswerSource::Program(own) => answer_by(Some(&own.path))?,
                    AnswerSource::Blank | AnswerSource::GeneratorOnly => {
                        session.scratch.write(&b""[..])?
                    }
                }
            };
            if let Some(path) = &case.answer {
                fs::copy(&answer.path, path).at(&self.folder)?;
            }
            tick();
            Ok(())
        })
    }
}

/// Where the cache keeps an answer that the case's generator wrote along with its input.
fn generators_answer(case: &Case) -> PathBuf {
    case.input.with_extension("written")
}

/// Calls `each` on the items in parallel, up to the first that fails.
fn try_each<T: Sync>(
    session: &Session,
    items: &[T],
    each: impl Fn(&mut Worker, &T) -> Result<()> + Sync,
) -> Result<()> {
    let pool = Pool::of_at_most(session, items.len())?;
    let results = pool.map_until(items.len(), |worker, index| {
        match each(worker, &items[index]) {
            Ok(()) => Continue(Ok(())),
            failure => Break(failure),
        }
    });
    if session.is_cancelled() {
        return Err(Error::new("interrupted"));
    }
    results.into_iter().collect()
}
