//! BAPCtools' `generators.yaml`, for a package that stores fewer cases than that describes.
//!
//! The cache gets a stand-in for `data/`: links to what is stored, the texts that rules spell out, and an empty file
//! for each that has to be made. That is read like any other `data/`, and those cases then get their recipes.

mod commands;
mod rules;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use commands::Commands;
use rules::{Rule, Rules};

use super::package::Package;
use crate::compile::Key;
use crate::formats::extraction::Extraction;
use crate::formats::yaml::Yaml;
use crate::model::text::listed;
use crate::model::{
    Answer, Answering, Context, Description, Error, Faults, Id, Input, Recipe, Result,
};
use crate::sys::{files, listing};

const COPIED: [&str; 5] = ["in", "ans", "out", "yaml", "interaction"];

#[derive(Debug, Clone)]
enum Content {
    Link(PathBuf),
    Text(String),
}

#[derive(Clone, Default)]
struct Making {
    recipe: Option<Recipe>,
    answering: Option<Answering>,
}

pub struct Data {
    /// `data/`, or its stand-in.
    pub root: PathBuf,
    made: HashMap<Id, Making>,
}

fn is_judged(id: &Id) -> bool {
    id.is_within("sample") || id.is_within("secret")
}

/// A file that cannot be followed is no reason to refuse the cases that are there.
pub fn data_of(
    package: &Package,
    problem: &mut Description,
    extraction: &mut Extraction,
) -> Result<Data> {
    let (root, path) = (
        package.folder.join("data"),
        package.folder.join("generators/generators.yaml"),
    );
    let as_stored = Data {
        root: root.clone(),
        made: HashMap::new(),
    };
    if !path.exists() {
        return Ok(as_stored);
    }
    // A link may lead to a case that is yet to be made.
    let stored = listing::below(&root, |_| true, &mut Faults::new());
    let stored: BTreeMap<_, _> = stored
        .into_iter()
        .map(|file| (Id::of(&file, &root).to_string(), Content::Link(file)))
        .collect();
    let stored_secret = stored
        .keys()
        .filter(|name| name.starts_with("secret/") && name.ends_with(".in"))
        .count();
    let planned = Yaml::read(&path, &BTreeMap::new()).and_then(|file| {
        let rules = rules::parse(&file)?;
        let described = |folder: &str| {
            rules
                .cases
                .keys()
                .chain(rules.links.keys())
                .filter(|id| id.is_within(folder))
                .count()
        };
        let has = |folder: &str, extension: &str| {
            stored
                .keys()
                .filter(|name| name.starts_with(folder) && name.ends_with(extension))
                .count()
        };
        // Older versions numbered cases otherwise, so names cannot tell whether all are there.
        let is_whole = stored_secret >= described("secret")
            && (described("sample") == 0 || has("sample/", ".in") > 0)
            && (problem.interactor.is_some() || has("secret/", ".ans") >= stored_secret);
        if is_whole {
            return Ok(None);
        }
        problem.absent.count = described("secret").saturating_sub(stored_secret);
        let mut plan = Plan {
            commands: Commands::new(package, &file)?,
            contents: stored,
            made: HashMap::new(),
            lacking: Vec::new(),
        };
        plan.follow(&rules, problem)?;
        Ok(Some((plan.contents, plan.made, plan.lacking)))
    });
    match planned {
        Ok(None) => Ok(as_stored),
        Ok(Some((contents, made, lacking))) => {
            problem.absent.count = lacking.len();
            problem.warnings.extend((!lacking.is_empty()).then(|| format!("generators.yaml names cases that are not stored, and says not how to make them: {}", listed(&lacking))));
            let root = extraction.folder(Key::of("data").with_value(&contents), |folder| {
                lay_out(&contents, folder)
            })?;
            Ok(Data { root, made })
        }
        Err(fault) if !root.is_dir() => Err(fault),
        Err(fault) if stored_secret == 0 => {
            problem.absent.fault = Some(
                Error {
                    message: format!("{}, so only the samples were judged", fault.message),
                    ..fault
                }
                .remedy("`--case sample` asks for just those"),
            );
            Ok(as_stored)
        }
        Err(fault) => {
            problem
                .warnings
                .push(format!("only the stored cases are judged: {fault}"));
            Ok(as_stored)
        }
    }
}

fn lay_out(contents: &BTreeMap<String, Content>, folder: &Path) -> Result<()> {
    for (name, content) in contents {
        let path = Id::new(name).path_in(folder);
        let write = || match content {
            Content::Link(target) => files::link(target, &path),
            Content::Text(text) => fs::write(&path, text),
        };
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| write())
            .at(&path)?;
    }
    Ok(())
}

impl Data {
    /// Once the cases have been read.
    pub fn give_recipes(&self, problem: &mut Description) {
        for case in &mut problem.cases {
            let Some(Making { recipe, answering }) = self.made.get(&case.id).cloned() else {
                continue;
            };
            if let Some(recipe) = recipe {
                case.input = Input::Made(Box::new(recipe));
            }
            if answering.is_some() {
                (case.answer, case.answering) = (Answer::Made, answering.map(Box::new));
            }
        }
    }
}

struct Plan<'a> {
    commands: Commands<'a>,
    /// By path below `data/`. What is stored stays.
    contents: BTreeMap<String, Content>,
    made: HashMap<Id, Making>,
    lacking: Vec<Id>,
}

impl Plan<'_> {
    fn follow(&mut self, rules: &Rules, problem: &Description) -> Result<()> {
        for (name, text) in &rules.settings_files {
            self.contents
                .entry(name.clone())
                .or_insert(Content::Text(text.clone()));
        }
        for (id, rule) in &rules.cases {
            self.case(id, rule, problem)?;
        }
        for (link, target) in &rules.links {
            if self.contents.contains_key(&format!("{link}.in")) {
                continue;
            }
            let up = "../".repeat(link.matches('/').count());
            for extension in COPIED
                .into_iter()
                .filter(|extension| self.contents.contains_key(&format!("{target}.{extension}")))
                .collect::<Vec<_>>()
            {
                self.contents.insert(
                    format!("{link}.{extension}"),
                    Content::Link(format!("{up}{target}.{extension}").into()),
                );
            }
            self.made.extend(
                self.made
                    .get(target)
                    .cloned()
                    .map(|making| (link.clone(), making)),
            );
        }
        Ok(())
    }

    /// A text overrules a copy, and a copy what the generator writes.
    fn case(&mut self, id: &Id, rule: &Rule, problem: &Description) -> Result<()> {
        let name = |extension: &str| format!("{id}.{extension}");
        let is_stored = self.contents.contains_key(&name("in"));
        // An answer without its input is of some earlier input, unless nothing else could give one.
        if !is_stored && !matches!(rule.settings.solution, Some(None)) {
            self.contents.remove(&name("ans"));
        }
        for extension in COPIED {
            let copied = rule
                .copy
                .as_ref()
                .map(|base| self.commands.path(&format!("{base}.{extension}")))
                .filter(|file| file.is_file());
            if let Some(content) = rule
                .texts
                .get(extension)
                .cloned()
                .map(Content::Text)
                .or(copied.map(Content::Link))
            {
                self.contents.entry(name(extension)).or_insert(content);
            }
        }
        if !is_judged(id) {
            return Ok(());
        }
        let mut making = Making::default();
        match (self.contents.contains_key(&name("in")), &rule.command) {
            (true, _) => {}
            (false, Some(command)) => {
                making.recipe = Some(self.commands.recipe(id, rule, command)?)
            }
            (false, None) => {
                // A sample may be only for the statement.
                self.lacking.extend(
                    (id.is_within("secret")
                        || rule.copy.is_some()
                            && !self.contents.contains_key(&name("interaction")))
                    .then(|| id.clone()),
                );
                return Ok(());
            }
        }
        if !self.contents.contains_key(&name("ans")) {
            making.answering = Some(self.commands.answering(id, rule, problem)?);
        }
        for extension in ["in", "ans"] {
            self.contents
                .entry(name(extension))
                .or_insert(Content::Text(String::new()));
        }
        self.made.insert(id.clone(), making);
        Ok(())
    }
}
