//! Making the files that a problem's cases lack, into the cache.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use super::inputs::Generators;
use super::reference::Reference;
use crate::compile::{Entry, Key, source_key};
use crate::engine::case::Jury;
use crate::engine::keys::rules_key;
use crate::engine::scratch::ScratchFile;
use crate::input::GENERATOR_VERSION;
use crate::model::{
    Answer, Case, CaseSpec, Context, Generator, Input, Problem, Program, Recipe, Result,
};

/// A problem's cases, with every file in place.
pub struct ReadyCases<'a> {
    specs: &'a [CaseSpec],
    made: Option<Entry>,
}

impl<'a> ReadyCases<'a> {
    pub fn of(jury: &Jury<'a>) -> Result<Self> {
        let specs = jury.problem.cases();
        if specs
            .iter()
            .all(|spec| spec.recipe().is_none() && spec.answer != Answer::Made)
        {
            return Ok(Self { specs, made: None });
        }
        let mut key = recipes_key(jury.problem)?;
        if jury.problem.task().interactor().is_some() {
            // The answer is then what the interactor wrote.
            key = jury.programs().fold(key, |key, built| key.with(built.key));
        }
        let entry = jury
            .session
            .cache()
            .get_or_fill(key, |folder| make(jury, folder))?;
        Ok(Self {
            specs,
            made: Some(entry),
        })
    }

    /// Made on demand, so that a large problem's cases are not held twice.
    pub fn case(&self, index: usize) -> Case {
        placed(
            self.specs,
            index,
            self.made
                .as_ref()
                .map_or(Path::new(""), |entry| &entry.path),
        )
    }

    pub fn all(&self) -> Vec<Case> {
        (0..self.specs.len())
            .map(|index| self.case(index))
            .collect()
    }
}

/// A hash of all that the missing files are made from, whatever toolchains this machine has.
pub fn recipes_key(problem: &Problem) -> Result<Key> {
    let authoring = problem.authoring();
    let source = |program: &Program| source_key(program, problem.languages());
    let mut key = Key::of("made cases").with(rules_key(problem)).with_value((
        &authoring.format,
        GENERATOR_VERSION,
        authoring.reference.as_ref().map(source),
    ));
    let mut sources = HashMap::new();
    for (index, case) in problem.cases().iter().enumerate() {
        let is_answer_made = case.answer == Answer::Made;
        key = match &case.input {
            Input::Stored(_) if !is_answer_made => continue,
            Input::Stored(path) => key.with_file(path)?,
            Input::Made(recipe) => match &**recipe {
                Recipe::Format { .. } => key.with_value(recipe),
                Recipe::Program(generator, delivery) => {
                    let Generator { program, args } = &**generator;
                    let source = *sources
                        .entry(&program.path)
                        .or_insert_with(|| source(program));
                    key.with(source).with_value((args, delivery))
                }
            },
        };
        key = key.with_value((index, is_answer_made, &case.rules.args, &case.rules.group));
    }
    Ok(key)
}

/// The case, with what is not stored in `folder`.
fn placed(specs: &[CaseSpec], index: usize, folder: &Path) -> Case {
    let (spec, number) = (&specs[index], index + 1);
    Case {
        id: spec.id.clone(),
        input: match &spec.input {
            Input::Stored(path) => path.clone(),
            Input::Made(_) => folder.join(format!("{number}.in")),
        },
        answer: match &spec.answer {
            Answer::Stored(path) => Some(path.clone()),
            Answer::Made => Some(folder.join(format!("{number}.ans"))),
            Answer::None => None,
        },
        rules: spec.rules.clone(),
    }
}

fn make(jury: &Jury, folder: &Path) -> Result<()> {
    let Jury {
        session, problem, ..
    } = *jury;
    let specs = problem.cases();
    let cases: Vec<_> = (0..specs.len())
        .map(|index| placed(specs, index, folder))
        .collect();
    let worker = &mut session.worker();
    let keep = |made: ScratchFile, path: &Path| fs::copy(&made.path, path).at(folder);

    let generators = Generators::new(session, problem, specs.iter().filter_map(CaseSpec::recipe))?;
    let mut previous = None;
    for (spec, case) in specs.iter().zip(&cases) {
        if let Some(recipe) = spec.recipe() {
            log::debug!("{}: making it with {recipe}", case.id);
            keep(
                generators.input_after(worker, recipe, previous)?,
                &case.input,
            )?;
            previous = Some(recipe);
        }
    }
    if specs.iter().all(|spec| spec.answer != Answer::Made) {
        return Ok(());
    }
    let reference = Reference::of(session, problem)?;
    for (spec, case) in specs.iter().zip(&cases) {
        if let (Answer::Made, Some(path)) = (&spec.answer, &case.answer) {
            keep(reference.needed_answer(jury, worker, case)?, path)?;
        }
    }
    Ok(())
}
