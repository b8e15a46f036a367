//! Gives each stored case its entry of `generators.yaml`, so that a stale one can be noticed.

use std::collections::BTreeMap;

use super::case::CASE_EXTENSIONS;
use super::commands::{CommandResolver, case_file};
use super::completion::{DataFiles, is_judged, without_numbers};
use super::entries::DescribedData;
use judge_base::model::text::natural_order;
use judge_base::model::{Authoring, GeneratorOutput, Id, Original, Result, StoredCopy};

pub fn add_recipes(
    authoring: &mut Authoring,
    stored: &DataFiles,
    described: &DescribedData,
    commands: &CommandResolver,
) -> Result<()> {
    let ids = described.cases.keys().chain(described.included.keys());
    for (id, stored_id) in pairs(ids.filter(|id| is_judged(id)), stored.cases()) {
        let id = described.included.get(id).unwrap_or(id);
        let entry = &described.cases[id];
        // A text overrides a copy, and both override what the command generates.
        let original = |extension: &str| {
            if let Some(text) = entry.texts.get(extension) {
                return Some(Original::Text(text.as_str().into()));
            }
            commands.copied_file(entry, extension).map(Original::File)
        };
        let stored_id = Id::new(stored_id);
        // Settings are compared by their meaning, in `settings.rs`.
        for extension in CASE_EXTENSIONS.into_iter().filter(|it| *it != "yaml") {
            let path = stored.path_of(&stored_id, extension);
            if let (Some(path), Some(original)) = (path, original(extension)) {
                authoring.copies_of_stored.push(StoredCopy {
                    id: stored_id.clone(),
                    path: path.to_owned(),
                    original,
                });
            }
        }
        if let (None, Some(command)) = (original("in"), &entry.command) {
            let output = GeneratorOutput::FileOrStdout(vec![case_file("in")]);
            let recipe = commands.recipe(id, entry, command, output)?;
            if original("ans").is_none() && stored.has(&stored_id, "ans") {
                let files = &mut authoring.answer_files_of_stored;
                files.insert(stored_id.clone(), case_file("ans"));
            }
            authoring.recipes_of_stored.push((stored_id, recipe));
        }
    }
    Ok(())
}

/// Pairs described cases with stored ones. Older versions of BAPCtools numbered cases differently,
/// so cases of one name that are stored under other numbers are paired in their order.
fn pairs<'a>(
    described: impl Iterator<Item = &'a Id>,
    stored: impl Iterator<Item = &'a str>,
) -> Vec<(&'a Id, &'a str)> {
    let mut by_name: BTreeMap<_, (Vec<&Id>, Vec<&str>)> = BTreeMap::new();
    for id in described {
        by_name.entry(without_numbers(id)).or_default().0.push(id);
    }
    for id in stored {
        by_name.entry(without_numbers(id)).or_default().1.push(id);
    }
    let mut pairs = Vec::new();
    for (mut described, mut stored) in by_name.into_values() {
        stored.sort_unstable();
        let is_stored = |id: &&Id| stored.binary_search(&id.as_str()).is_ok();
        if stored.len() < described.len() || described.iter().all(is_stored) {
            described.retain(is_stored);
            pairs.extend(described.into_iter().map(|id| (id, id.as_str())));
        } else {
            described.sort_by(|a, b| natural_order(a, b));
            stored.sort_by(|a, b| natural_order(a, b));
            pairs.extend(described.into_iter().zip(stored));
        }
    }
    pairs.sort_by(|(a, _), (b, _)| natural_order(a, b));
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cases_are_paired_by_id_or_else_by_name_and_order() {
        for (described, stored, expected) in [
            ("1-a 2-a", "1-a 2-a 3-a", "1-a=1-a 2-a=2-a"),
            ("1-a 2-a 3-b", "2-a", "2-a=2-a"),
            (
                "09-a 10-a 11-b",
                "10-a 9-a 1-b",
                "09-a=9-a 10-a=10-a 11-b=1-b",
            ),
            ("1-a 2-b", "1-b 2-a", "1-a=2-a 2-b=1-b"),
            ("a", "b", ""),
        ] {
            let ids = Vec::from_iter(described.split(' ').map(Id::new));
            let pairs = pairs(ids.iter(), stored.split(' '));
            let shown = Vec::from_iter(pairs.iter().map(|(id, stored)| format!("{id}={stored}")));
            assert_eq!(shown.join(" "), expected);
        }
    }
}
