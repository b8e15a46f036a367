//! Compares stored cases with their recipes where no lock says what they were made from, as in
//! other people's packages. That takes making them again, so each agreement is remembered.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::comparison::{ComparedCases, HashKind, Mismatch, Mismatches};
use super::file_keys::RecipeKeys;
use super::inputs::Generators;
use crate::scratch::ScratchFile;
use crate::worker::Worker;
use judge_base::cache::Key;
use judge_base::compare::first_mismatch;
use judge_base::model::{
    Comparison, Context, Error, Id, Original, Recipe, Result, StoredCopy, TokenRules,
};
use judge_base::read::{self, Cleaned, Cleaning};
use judge_base::testdata::lock;

/// A checkout with other line ends is not stale.
const HASH: HashKind = HashKind::Lock(Cleaning::Stored);
// Only these two outcomes are remembered. A difference may go away with another toolchain.
const SAME: &str = "same";
const VARYING: &str = "varying";

/// A stored input that has to be made again.
struct StoredInput<'a> {
    id: &'a Id,
    recipe: &'a Recipe,
    path: PathBuf,
    /// The file to which the generator may write the answer, and the stored answer.
    answer: Option<(&'a String, PathBuf)>,
    /// A hash of the recipe and of the stored files.
    version: Key,
}

enum Remade {
    Same,
    /// The recipe gives another input or answer, which has this hash.
    Other(String),
    Failed(Error),
}

/// Compares the files that a recipe copies or spells out.
pub fn compare_with_originals(cases: &ComparedCases, found: &mut Mismatches) -> Result<()> {
    let hash = |path: &Path| cases.hash(&path.to_string_lossy(), path, HASH);
    for StoredCopy { id, path, original } in &cases.problem.authoring().copies_of_stored {
        cases.session.fail_if_cancelled()?;
        if cases.get(id).is_none() {
            continue;
        }
        let wanted = match original {
            Original::File(file) => hash(file)?,
            Original::Text(text) => {
                let cleaned = Cleaned::new(text.as_bytes(), Cleaning::Stored);
                cleaned.and_then(lock::hash).at(path)?
            }
        };
        if hash(path)? != wanted {
            found.add(Mismatch::UnlikeRecipe, id);
        }
    }
    Ok(())
}

pub fn compare_with_recipes(
    cases: &ComparedCases,
    recipes: &[(Id, Recipe)],
    found: &mut Mismatches,
) -> Result<()> {
    let mut keys = RecipeKeys::new(cases.problem);
    let mut unknown = Vec::new();
    for (id, recipe) in recipes {
        cases.session.fail_if_cancelled()?;
        let Some(case) = cases.get(id) else {
            continue;
        };
        let stored = cases.hash(&format!("{id}.in"), &case.input, HASH)?;
        let mut version = keys.of_recipe(recipe).with(stored);
        let answer_files = &cases.problem.authoring().answer_files_of_stored;
        let answer = answer_files.get(id).zip(case.answer);
        if let Some((_, path)) = &answer {
            version = version.with(cases.hash(&format!("{id}.ans"), path, HASH)?);
        }
        match cases.records.get(id, version).as_deref() {
            Some(VARYING) => found.add(Mismatch::Varying, id),
            Some(_) => {}
            None => unknown.push(StoredInput {
                id,
                recipe,
                path: case.input,
                answer,
                version,
            }),
        }
    }

    let (mut differing, mut first_hashes) = (Vec::new(), Vec::new());
    let remade = remake(cases, &unknown)?;
    for (input, remade) in unknown.into_iter().zip(remade) {
        match remade {
            Remade::Same => cases.records.set(input.id, input.version, SAME),
            Remade::Other(hash) => {
                differing.push(input);
                first_hashes.push(hash);
            }
            Remade::Failed(error) => {
                found.add(Mismatch::NotCompared, input.id);
                found.failure.get_or_insert(error);
            }
        }
    }
    if differing.is_empty() {
        return Ok(());
    }
    // A case is stale only if its generator gives the same other input twice.
    wait_for_another_seed();
    let again = remake(cases, &differing)?;
    for ((input, first), again) in differing.iter().zip(first_hashes).zip(again) {
        if matches!(again, Remade::Other(second) if second == first) {
            found.add(Mismatch::UnlikeRecipe, input.id);
        } else {
            cases.records.set(input.id, input.version, VARYING);
            found.add(Mismatch::Varying, input.id);
        }
    }
    Ok(())
}

/// Many generators take their seed from the clock, in whole seconds.
pub(super) fn wait_for_another_seed() {
    std::thread::sleep(Duration::from_secs(1));
}

fn remake(cases: &ComparedCases, inputs: &[StoredInput]) -> Result<Vec<Remade>> {
    let (session, problem) = (cases.session, cases.problem);
    if inputs.is_empty() {
        return Ok(Vec::new());
    }
    // Each generator is built by itself, so that one which cannot be hides no other's cases.
    let source = |recipe: &Recipe| Some(recipe.generator()?.program.path.clone());
    let mut built = HashMap::new();
    for StoredInput { recipe, .. } in inputs {
        let build = || Generators::new(session, problem, [*recipe]);
        built.entry(source(recipe)).or_insert_with(build);
    }
    // One run of a generator may write several inputs.
    let runs = Vec::from_iter(inputs.chunk_by(|one, next| one.recipe.is_same_run_as(next.recipe)));
    let remade = session.map(&runs, |worker, run| {
        let mut remade = Vec::new();
        for (position, input) in run.iter().enumerate() {
            let outcome = match &built[&source(input.recipe)] {
                Ok(generators) => generators
                    .input_of_shared_run(worker, input.recipe, position)
                    .and_then(|made| compare_made(cases, worker, input, made)),
                Err(error) => Err(error.clone()),
            };
            remade.push(outcome.unwrap_or_else(Remade::Failed));
        }
        remade
    })?;
    session.fail_if_cancelled()?;
    Ok(remade.into_iter().flatten().collect())
}

/// Compares the stored files with the input that the worker has just `made`, and with any answer
/// that its generator wrote.
fn compare_made(
    cases: &ComparedCases,
    worker: &Worker,
    input: &StoredInput,
    made: ScratchFile,
) -> Result<Remade> {
    let comparison = if cases.problem.authoring().has_tidied_inputs {
        Comparison::Tokens(TokenRules::default())
    } else {
        Comparison::Exact
    };
    let mut pairs = vec![(&input.path, made)];
    if let Some((name, stored)) = &input.answer
        && let Some(written) = worker.tool_folder.open(name)
    {
        pairs.push((stored, cases.session.scratch.write(written)?));
    }
    for (path, made) in pairs {
        let [stored, new] = [path, &made.path].map(|it| read::stored_text(it, false));
        let mismatch = first_mismatch(comparison, stored?, new?).at(path)?;
        if mismatch.is_some() {
            return Ok(Remade::Other(HASH.of_file(&made.path)?));
        }
    }
    Ok(Remade::Same)
}
