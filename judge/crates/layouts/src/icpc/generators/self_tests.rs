//! Plans a copy of the folders that test the validators and the checker, if `generators.yaml`
//! describes tests that they lack. An empty placeholder stands for each file to be generated.

use std::collections::HashMap;

use super::case::CASE_EXTENSIONS;
use super::commands::{CommandResolver, case_file, output_for_input};
use super::completion::{DataFile, DataFiles, without_numbers};
use super::entries::DescribedData;
use judge_base::model::{GeneratorOutput, Id, Recipe};

pub struct CompletedTests {
    pub files: DataFiles,
    /// The recipe for each placeholder, by its path in the copy.
    pub recipes: Vec<(Id, Recipe)>,
    /// The described tests that the copy lacks too.
    pub unmade: Vec<Id>,
}

fn is_test(path: &str) -> bool {
    path.starts_with("invalid_") || path.starts_with("valid_")
}

/// The files of a test, if it is of a kind that the judge runs.
fn extensions_of(test: &Id) -> Option<&'static [&'static str]> {
    match test.split('/').next()?.trim_end_matches('s') {
        "invalid_input" => Some(&["in"]),
        "invalid_output" | "valid_output" => Some(&["in", "ans", "out"]),
        _ => None,
    }
}

/// The described tests that are not stored. Older versions of BAPCtools numbered them differently,
/// so a test also counts as stored if as many tests of its name are stored as are described.
fn missing<'a>(stored: &DataFiles, described: &'a DescribedData) -> Vec<&'a Id> {
    let mut tests = Vec::from_iter(described.cases.keys().chain(described.included.keys()));
    tests.retain(|id| is_test(id));
    let mut shortfall: HashMap<_, isize> = HashMap::new();
    for id in &tests {
        *shortfall.entry(without_numbers(id)).or_default() += 1;
    }
    for id in stored.cases() {
        *shortfall.entry(without_numbers(id)).or_default() -= 1;
    }
    tests.retain(|id| !stored.has(id, "in") && shortfall[&without_numbers(id)] > 0);
    tests
}

impl CompletedTests {
    /// Returns `None` if every described test is stored.
    pub fn plan(
        stored: &DataFiles,
        described: &DescribedData,
        commands: &CommandResolver,
    ) -> Option<Self> {
        let missing = missing(stored, described);
        if missing.is_empty() {
            return None;
        }
        let mut plan = Self {
            files: stored.clone(),
            recipes: Vec::new(),
            unmade: Vec::new(),
        };
        plan.files.add_settings(described);
        plan.files.retain(is_test);
        for id in missing {
            if plan.add(id, stored, described, commands).is_none() {
                plan.unmade.push(id.clone());
            }
        }
        Some(plan)
    }

    /// Returns `None` if the test cannot be made.
    fn add(
        &mut self,
        id: &Id,
        stored: &DataFiles,
        described: &DescribedData,
        commands: &CommandResolver,
    ) -> Option<()> {
        let extensions = extensions_of(id)?;
        let original = described.included.get(id).unwrap_or(id);
        let entry = &described.cases[original];
        if stored.has(original, "in") {
            for extension in CASE_EXTENSIONS {
                if let Some(path) = stored.path_of(original, extension) {
                    let link = DataFile::Link(path.to_owned());
                    self.files.add(format!("{id}.{extension}"), link);
                }
            }
        }
        self.files.add_manual_files(id, entry, commands);
        for &extension in extensions {
            // The reference can give an answer that nothing else does.
            if self.files.has(id, extension) || (extension == "ans" && entry.command.is_none()) {
                continue;
            }
            let command = entry.command.as_ref()?;
            let output = match extension {
                "in" => output_for_input(self.files.has(id, "yaml")),
                _ => GeneratorOutput::File(vec![case_file(extension)]),
            };
            let recipe = commands.recipe(id, entry, command, output).ok()?;
            let name = format!("{id}.{extension}");
            self.recipes.push((Id::new(&name), recipe));
            self.files.add(name, DataFile::Text(String::new()));
        }
        Some(())
    }
}
