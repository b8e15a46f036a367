//! Makes the inputs and answers that a problem does not store, into the cache.
//!
//! They form one cache entry. Each file is named by a hash of all that it is made from, so a file
//! that has not changed is linked from the problem's previous entry, and not made again. An entry
//! has the cases that were asked for, and those that the previous one still had to give.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use super::file_keys::{FileKeys, combined_key, fallback_answer_source, file_keys};
use super::inputs::Generators;
use super::reference::Reference;
use crate::case::Jury;
use crate::pool::Pool;
use crate::session::{Session, Tick};
use crate::worker::Worker;
use judge_base::cache::{CacheEntry, Key};
use judge_base::model::{
    Answer, AnswerSource, Case, CaseSpec, Context, Error, Id, Input, Recipe, Result,
};
use judge_base::sys::files;

/// A problem's cases, with every file in place.
pub struct ReadyCases<'a> {
    specs: &'a [CaseSpec],
    /// By the index of a case that is not wholly stored.
    keys: BTreeMap<usize, FileKeys>,
    /// The cache entry that holds the generated files, if any are needed. Holding it keeps the
    /// cache from evicting them.
    entry: Option<CacheEntry>,
}

/// A case that lacks its input or its answer.
struct Missing<'a> {
    spec: &'a CaseSpec,
    /// This has the paths at which the files belong.
    case: Case,
}

impl<'a> ReadyCases<'a> {
    /// Makes what the cases with the `wanted` indices lack. No other case may be asked for
    /// afterwards. The caller must see to stale cases, which [`Self::of`] refuses.
    pub fn unverified(jury: &Jury<'a>, wanted: &[usize]) -> Result<Self> {
        let (problem, cache) = (jury.problem, jury.session.cache());
        let specs = problem.cases();
        let mut this = Self {
            specs,
            keys: BTreeMap::new(),
            entry: None,
        };
        // A duplicate's result is that of a run on the case that it repeats.
        let originals = wanted.iter().filter_map(|index| specs[*index].duplicate_of);
        let needed = wanted.iter().copied().chain(originals);
        let mut held = BTreeSet::from_iter(needed.filter(|index| !specs[*index].is_stored()));
        if held.is_empty() {
            return Ok(this);
        }
        this.keys = file_keys(problem)?;
        // The note under this key holds the key of the problem's previous entry.
        let latest = Key::of("latest made cases").with_value(&problem.origin().path);
        let mut key = combined_key(&this.keys);
        let entry = match cache.get(key) {
            Some(whole) => whole,
            None => {
                let note = cache.read_note(latest);
                let previous = note.and_then(|note| cache.get(postcard::from_bytes(&note).ok()?));
                if let Some(previous) = &previous {
                    held.extend(this.cases_within(&previous.path));
                }
                key = combined_key(this.keys.iter().filter(|(index, _)| held.contains(index)));
                cache.get_or_fill(key, |folder| {
                    this.fill(jury, folder, &held, previous.as_ref())
                })?
            }
        };
        cache.write_note(latest, key.as_ref());
        this.entry = Some(entry);
        Ok(this)
    }

    /// A `Case` is put together on demand, so that a large problem's cases are not held twice.
    pub fn case(&self, index: usize) -> Case {
        // Without an entry only stored cases are asked for, and those need no folder.
        let folder = self.entry.as_ref().map(|entry| entry.path.as_path());
        self.case_in(folder.unwrap_or(Path::new("")), index)
    }

    /// The case, with its generated files in `folder`.
    fn case_in(&self, folder: &Path, index: usize) -> Case {
        let spec = &self.specs[index];
        let path = |key: Key, extension| folder.join(format!("{key}.{extension}"));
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

    /// The indices of the cases whose generated files are all in `folder`.
    fn cases_within(&self, folder: &Path) -> impl Iterator<Item = usize> {
        self.keys.keys().copied().filter(move |index| {
            let case = self.case_in(folder, *index);
            case.input.exists() && case.answer.iter().all(|answer| answer.exists())
        })
    }

    /// Puts the generated files of the `held` cases into `folder`: linked from the `previous`
    /// entry, or made anew. Other cases' files are only linked, to save work later.
    fn fill(
        &self,
        jury: &Jury,
        folder: &Path,
        held: &BTreeSet<usize>,
        previous: Option<&CacheEntry>,
    ) -> Result<()> {
        let try_to_link = |file: &Path| {
            let name = file.file_name().unwrap_or_default();
            previous.is_some_and(|entry| fs::hard_link(entry.path.join(name), file).is_ok())
        };
        // Several cases may share a file, which only the first of them deals with.
        let mut seen = HashSet::new();
        let (mut inputs, mut answers) = (Vec::new(), Vec::new());
        let others = self.keys.keys().filter(|index| !held.contains(index));
        for &index in held.iter().chain(others) {
            let is_held = held.contains(&index);
            let (spec, case) = (&self.specs[index], self.case_in(folder, index));
            if let Some(recipe) = spec.recipe()
                && seen.insert(case.input.clone())
            {
                if try_to_link(&case.input) {
                    // The generator will not run again, so any answer that it wrote is kept too.
                    try_to_link(&written_answer_path(&case));
                } else if is_held {
                    let case = case.clone();
                    inputs.push((recipe, Missing { spec, case }));
                }
            }
            if let (Answer::Generated, Some(answer)) = (&spec.answer, &case.answer)
                && seen.insert(answer.clone())
                && !try_to_link(answer)
                && is_held
            {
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
        make_inputs(jury, folder, &inputs, &tick)?;
        make_answers(jury, folder, &answers, &tick)
    }
}

/// Runs the generators. `tick` is called for each input that has been made.
fn make_inputs(
    jury: &Jury,
    folder: &Path,
    inputs: &[(&Recipe, Missing)],
    tick: &Tick,
) -> Result<()> {
    let recipes = inputs.iter().map(|(recipe, _)| *recipe);
    let generators = Generators::new(jury.session, jury.problem, recipes)?;
    // One run of a generator may write several inputs.
    let runs = Vec::from_iter(inputs.chunk_by(|(one, _), (next, _)| one.is_same_run_as(next)));
    try_each(jury.session, &runs, |worker, run| {
        for (position, (recipe, Missing { spec, case })) in run.iter().enumerate() {
            log::debug!("{}: making it with {recipe}", case.id);
            let input = generators.input_of_shared_run(worker, recipe, position)?;
            fs::copy(&input.path, &case.input).at(folder)?;
            if let Some(answer_recipe) = &spec.answer_recipe
                && let Some(answer) = worker.tool_folder.open(&answer_recipe.generator_file)
            {
                files::create(&written_answer_path(case), answer).at(folder)?;
            }
            tick();
        }
        Ok(())
    })
}

/// Takes each answer from the case's generator if that wrote one, and else from its fallback.
fn make_answers(jury: &Jury, folder: &Path, answers: &[Missing], tick: &Tick) -> Result<()> {
    let (session, problem) = (jury.session, jury.problem);
    let has_written_answer = |Missing { spec, case }: &Missing| {
        spec.recipe().is_some() && written_answer_path(case).exists()
    };
    let no_answer = |id: &Id| {
        let cause = "its generator writes none, and it has no solution";
        let message = format!("nothing gives the answer of {id}: {cause}");
        Error::at(&problem.origin().path, message)
    };
    // The solutions are built first, so that a problem's fault shows before anything runs. The key
    // is the path of a case's own solution, or `None` for the problem's reference.
    let mut solutions = HashMap::new();
    for Missing { spec, .. } in answers.iter().filter(|each| !has_written_answer(each)) {
        match fallback_answer_source(spec) {
            AnswerSource::Reference if !solutions.contains_key(&None) => {
                solutions.insert(None, Reference::of(session, problem)?);
            }
            AnswerSource::Program(own) if !solutions.contains_key(&Some(&own.path)) => {
                solutions.insert(Some(&own.path), Reference::new(session, problem, own)?);
            }
            AnswerSource::GeneratorOnly => return Err(no_answer(&spec.id)),
            _ => {}
        }
    }
    try_each(session, answers, |worker, missing| {
        let case = &missing.case;
        let mut answer_by = |path| solutions[&path].needed_answer(jury, worker, case);
        let answer = if has_written_answer(missing) {
            let written = files::open(&written_answer_path(case))?;
            session.scratch.write(written)?
        } else {
            match fallback_answer_source(missing.spec) {
                AnswerSource::Reference => answer_by(None)?,
                AnswerSource::Program(own) => answer_by(Some(&own.path))?,
                AnswerSource::Blank => session.scratch.write(&b""[..])?,
                AnswerSource::GeneratorOnly => return Err(no_answer(&case.id)),
            }
        };
        if let Some(path) = &case.answer {
            fs::copy(&answer.path, path).at(folder)?;
        }
        tick();
        Ok(())
    })
}

/// Where the cache keeps an answer that the case's generator wrote along with its input.
fn written_answer_path(case: &Case) -> PathBuf {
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
    session.fail_if_cancelled()?;
    results.into_iter().collect()
}
