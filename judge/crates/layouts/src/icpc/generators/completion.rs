//! Plans a copy of `data/` that has every case of `generators.yaml`. The copy holds links to the
//! stored files, the texts that the YAML spells out, and placeholders for what must be generated.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::case::{CASE_EXTENSIONS, CaseEntry, SHOWN_EXTENSIONS, SolutionKey};
use super::commands::{CommandResolver, output_for_input};
use super::entries::DescribedData;
use judge_base::cache::Key;
use judge_base::model::{AnswerRecipe, Context, Description, Faults, Id, Recipe, Result};
use judge_base::sys::{files, listing};

/// The files of a `data/` folder, by their paths below it.
#[derive(Clone)]
pub struct DataFiles(BTreeMap<String, DataFile>);

#[derive(Clone, Debug)]
pub enum DataFile {
    Link(PathBuf),
    Text(String),
}

/// How a case's files are generated. A file that exists has `None`.
#[derive(Clone, Default)]
pub struct CaseRecipes {
    pub input: Option<Recipe>,
    pub answer: Option<AnswerRecipe>,
}

pub struct Completion {
    pub files: DataFiles,
    /// Has an entry for each judged case of `generators.yaml` that ends up with an input.
    pub recipes: HashMap<Id, CaseRecipes>,
    /// The secret cases that are not stored, and that nothing can generate.
    pub without_recipe: Vec<Id>,
}

impl DataFiles {
    pub fn stored_in(root: &Path) -> Self {
        // Faults are dropped, since a broken link may lead to a case that is yet to be generated.
        let files = listing::below(root, |_| true, &mut Faults::new());
        let link = |file: PathBuf| (Id::of(&file, root).to_string(), DataFile::Link(file));
        Self(files.into_iter().map(link).collect())
    }

    pub fn has(&self, case: &str, extension: &str) -> bool {
        self.0.contains_key(&format!("{case}.{extension}"))
    }

    /// Where a stored file is.
    pub fn path_of(&self, case: &str, extension: &str) -> Option<&Path> {
        match self.0.get(&format!("{case}.{extension}"))? {
            DataFile::Link(path) => Some(path),
            DataFile::Text(_) => None,
        }
    }

    /// The ids of the cases that have an input.
    pub fn cases(&self) -> impl Iterator<Item = &str> {
        self.0.keys().filter_map(|name| name.strip_suffix(".in"))
    }

    /// Counts the described cases that lack their input here, or an answer that they need.
    pub fn count_missing(&self, described: &DescribedData, problem: &Description) -> usize {
        let mut wanted: Vec<_> = described.included.keys().collect();
        for (id, entry) in &described.cases {
            // A sample without an input is only for the statement.
            if id.is_within("secret") || entry.command.is_some() || entry.has_manual_input() {
                wanted.push(id);
            }
        }
        // Older versions of BAPCtools numbered cases differently, so only the names are compared.
        let mut missing: HashMap<_, usize> = HashMap::new();
        for id in wanted.into_iter().filter(|id| is_judged(id)) {
            *missing.entry(without_numbers(id)).or_default() += 1;
        }
        for id in self.cases() {
            let is_complete = problem.interactor.is_some() || self.has(id, "ans");
            if is_complete && let Some(count) = missing.get_mut(&without_numbers(id)) {
                *count = count.saturating_sub(1);
            }
        }
        missing.values().sum()
    }

    /// Whether a sample lacks a described file that contestants get, such as its `.in.statement`.
    pub fn lacks_shown_file(&self, described: &DescribedData, commands: &CommandResolver) -> bool {
        let present: HashSet<_> = self.0.keys().map(|name| without_numbers(name)).collect();
        let mut samples = described.cases.iter().filter(|it| it.0.is_within("sample"));
        samples.any(|(id, entry)| {
            SHOWN_EXTENSIONS.iter().any(|extension| {
                let is_copied = commands.copied_file(entry, extension).is_some();
                if !entry.texts.contains_key(extension) && !is_copied {
                    return false;
                }
                if self.has(id, "in") {
                    return !self.has(id, extension);
                }
                // The case may be stored under another number.
                !present.contains(&without_numbers(&format!("{id}.{extension}")))
            })
        })
    }

    /// Adds the files that the entry spells out or copies. A stored file takes precedence over a
    /// text, and a text over a copy.
    pub fn add_manual_files(&mut self, id: &Id, entry: &CaseEntry, commands: &CommandResolver) {
        // A stored answer without its input belongs to some earlier input. It is kept only if no
        // solution could give another.
        if !self.has(id, "in") && entry.inherited.solution != SolutionKey::Null {
            self.0.remove(&format!("{id}.ans"));
        }
        for extension in CASE_EXTENSIONS {
            let name = format!("{id}.{extension}");
            if let Some(text) = entry.texts.get(extension) {
                self.add(name, DataFile::Text(text.clone()));
            } else if let Some(source) = commands.copied_file(entry, extension) {
                self.add(name, DataFile::Link(source));
            }
        }
    }

    pub fn add_settings(&mut self, described: &DescribedData) {
        for (name, text) in &described.settings_files {
            self.add(name.clone(), DataFile::Text(text.clone()));
        }
    }

    pub fn retain(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.0.retain(|name, _| is_wanted(name));
    }

    /// Adds a file, unless there is one of that name already.
    pub fn add(&mut self, name: String, file: DataFile) {
        self.0.entry(name).or_insert(file);
    }

    pub fn cache_key(&self) -> Key {
        Key::of("data").with_value(&self.0)
    }

    pub fn write_to(&self, folder: &Path) -> Result<()> {
        let mut links = Vec::new();
        for (name, file) in &self.0 {
            let path = Id::new(name).path_in(folder);
            match file {
                DataFile::Link(target) => links.push((target.as_path(), path)),
                DataFile::Text(text) => _ = files::create(&path, text.as_bytes()).at(&path)?,
            }
        }
        files::link_all(links)
    }
}

pub fn is_judged(id: &Id) -> bool {
    id.is_within("sample") || id.is_within("secret")
}

/// Turns `secret/2-large/07-max` into `["secret", "large", "max"]`.
pub fn without_numbers(id: &str) -> Vec<&str> {
    id.split('/')
        .map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()))
        .map(|part| part.trim_start_matches('-'))
        .collect()
}

impl Completion {
    pub fn plan(
        stored: DataFiles,
        described: &DescribedData,
        commands: &CommandResolver,
        problem: &Description,
    ) -> Result<Self> {
        let mut plan = Self {
            files: stored,
            recipes: HashMap::new(),
            without_recipe: Vec::new(),
        };
        plan.files.add_settings(described);
        for (id, entry) in described.cases.iter().filter(|(id, _)| is_judged(id)) {
            plan.files.add_manual_files(id, entry, commands);
            plan.add_placeholders(id, entry, commands, problem)?;
        }
        for (id, original) in &described.included {
            if is_judged(id) && !plan.files.has(id, "in") {
                plan.add_included(id, original);
            }
        }
        Ok(plan)
    }

    /// Adds a recipe and a placeholder for the input and for the answer, where these are missing.
    fn add_placeholders(
        &mut self,
        id: &Id,
        entry: &CaseEntry,
        commands: &CommandResolver,
        problem: &Description,
    ) -> Result<()> {
        let mut recipes = CaseRecipes::default();
        if !self.files.has(id, "in") {
            let Some(command) = &entry.command else {
                // A sample may be only for the statement, but a secret case needs an input.
                if let Some(stem) = &entry.copy {
                    let has = |it: &&str| commands.path(&format!("{stem}.{it}")).exists();
                    if id.is_within("secret") || !["in.statement", "interaction"].iter().any(has) {
                        commands.existing_path(id, &format!("{stem}.in"))?;
                    }
                }
                if id.is_within("secret") {
                    self.without_recipe.push(id.clone());
                }
                return Ok(());
            };
            let output = output_for_input(self.files.has(id, "yaml"));
            recipes.input = Some(commands.recipe(id, entry, command, output)?);
        }
        if !self.files.has(id, "ans") {
            recipes.answer = Some(commands.answer_recipe(id, entry, problem)?);
        }
        for extension in ["in", "ans"] {
            let placeholder = DataFile::Text(String::new());
            self.files.add(format!("{id}.{extension}"), placeholder);
        }
        self.recipes.insert(id.clone(), recipes);
        Ok(())
    }

    /// Links to the original's files within the copy, so that one run serves both cases.
    fn add_included(&mut self, id: &Id, original: &Id) {
        let to_root = "../".repeat(id.matches('/').count());
        for extension in CASE_EXTENSIONS {
            if self.files.has(original, extension) {
                let link = DataFile::Link(format!("{to_root}{original}.{extension}").into());
                self.files.0.insert(format!("{id}.{extension}"), link);
            }
        }
        if let Some(recipes) = self.recipes.get(original) {
            self.recipes.insert(id.clone(), recipes.clone());
        }
    }
}
