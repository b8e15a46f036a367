//! Hashes of all that a generated input or answer is made from. They are the same whatever
//! toolchains a machine has.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use super::inputs::format_fingerprint;
use crate::keys::{rules_key, with_extra_files, with_stored};
use judge_base::cache::Key;
use judge_base::model::{Answer, AnswerSource, CaseSpec, Input, Problem, Program, Recipe, Result};
use judge_compile::source_key;
use judge_input::GENERATOR_VERSION;

#[derive(Clone, Copy)]
pub struct FileKeys {
    pub input: Key,
    /// This covers the input too.
    pub answer: Key,
}

/// Hashes recipes, and reads each program's sources only once.
pub struct RecipeKeys<'a> {
    problem: &'a Problem,
    sources: HashMap<PathBuf, Key>,
}

impl<'a> RecipeKeys<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let sources = HashMap::new();
        Self { problem, sources }
    }

    fn of_program(&mut self, program: &Program) -> Key {
        let entry = self.sources.entry(program.path.clone());
        *entry.or_insert_with(|| source_key(program, self.problem.languages()))
    }

    pub fn of_recipe(&mut self, recipe: &Recipe) -> Key {
        match recipe {
            Recipe::Format {
                seed,
                shape,
                limits,
            } => Key::of("format")
                .with(format_fingerprint(self.problem, limits))
                .with_value((seed, shape, GENERATOR_VERSION)),
            Recipe::Program(generator, delivery) => {
                let call = (&generator.args, &generator.retries, delivery);
                let key = self.of_program(&generator.program).with_value(call);
                key.with_value(&generator.listed_seed)
            }
        }
    }
}

/// The keys of each case that is not wholly stored, by its index.
pub fn file_keys(problem: &Problem) -> Result<BTreeMap<usize, FileKeys>> {
    let mut recipes = RecipeKeys::new(problem);
    let (rules, raw) = (rules_key(problem), problem.is_raw());
    // The answer to an interactive case is what the interactor wrote, so it depends on both.
    let interactor = problem.task().interactor().map(|tool| &tool.program);
    let answering_programs = problem.authoring().reference.iter().chain(interactor);
    let by_reference = answering_programs
        .map(|program| source_key(program, problem.languages()))
        .fold(rules, Key::with);

    let mut keys = BTreeMap::new();
    for (position, case) in problem.cases().iter().enumerate() {
        if case.is_stored() {
            continue;
        }
        let key = Key::of("made input").with_value(raw);
        let input = match &case.input {
            Input::Stored(path) => with_stored(key, path, raw)?,
            Input::Generated(recipe) => {
                let answer_recipe = case.answer_recipe.as_ref();
                let written = answer_recipe.map(|recipe| &recipe.generator_file);
                key.with(recipes.of_recipe(recipe)).with_value(written)
            }
        };
        let source_of_answer = match fallback_answer_source(case) {
            AnswerSource::Reference => by_reference,
            AnswerSource::Program(program) => rules.with(recipes.of_program(program)),
            nobody => Key::of("no answer").with_value(nobody),
        };
        let is_made = case.answer == Answer::Generated;
        let case_rules = (is_made, &case.rules.args, &case.rules.group);
        let mut answer = input.with(source_of_answer).with_value(case_rules);
        answer = with_extra_files(answer, &case.rules)?;
        if interactor.is_some() && !case.rules.checker_args.is_empty() {
            answer = answer.with_value(&case.rules.checker_args);
        }
        keys.insert(position, FileKeys { input, answer });
    }
    Ok(keys)
}

pub fn combined_key<'a>(keys: impl IntoIterator<Item = (&'a usize, &'a FileKeys)>) -> Key {
    let mut combined = Key::of("made cases");
    for (index, keys) in keys {
        combined = combined.with_value(index).with(keys.answer);
    }
    combined
}

/// One hash for all the files that the problem does not store.
pub fn recipes_key(problem: &Problem) -> Result<Key> {
    Ok(combined_key(&file_keys(problem)?))
}

/// Who gives the case's answer, if its generator does not write one.
pub fn fallback_answer_source(case: &CaseSpec) -> &AnswerSource {
    match &case.answer_recipe {
        Some(answer_recipe) => &answer_recipe.otherwise,
        None => &AnswerSource::Reference,
    }
}
