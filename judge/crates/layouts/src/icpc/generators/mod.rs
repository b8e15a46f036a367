//! BAPCtools' `generators.yaml`, for a package that stores fewer cases than that describes.
//!
//! The cache gets a stand-in for `data/`: links to what is stored, the texts that rules spell out, and an empty file
//! for each that has to be made. That is read like any other `data/`, and those cases then get their recipes.

mod commands;
mod rules;

use std::collections::{BTreeMap, HashMap};

use std::path::{Path, PathBuf};

use commands::Commands;
use rules::{Rule, Rules};

use super::package::Package;
use crate::extraction::Extraction;
use crate::yaml::Yaml;
use judge_base::cache::Key;
use judge_base::model::text::listed;
use judge_base::model::{
    Answer, Answering, Context, Description, Error, Faults, Id, Input, Recipe, Result, Warning,
    WarningKind,
};
use judge_base::sys::{files, listing};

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

/// Older versions numbered cases otherwise, so the numbers cannot tell whether a case is there.
fn without_numbers(id: &str) -> Vec<&str> {
    id.split('/')
        .map(|part| {
            part.trim_start_matches(|c: char| c.is_ascii_digit())
                .trim_start_matches('-')
        })
        .collect()
}

/// How many of the cases that the rules describe are not stored, each with its answer if it takes one.
fn count_unstored(rules: &Rules, stored: &BTreeMap<String, Content>, takes_answers: bool) -> usize {
    let mut at_hand: HashMap<_, usize> = HashMap::new();
    for id in stored
        .keys()
        .filter_map(|name| name.strip_suffix(".in"))
        .filter(|id| !takes_answers || stored.contains_key(&format!("{id}.ans")))
    {
        *at_hand.entry(without_numbers(id)).or_default() += 1;
    }
    let has_input = |(id, rule): &(&Id, &Rule)| {
        id.is_within("secret")
            || rule.command.is_some()
            || rule.copy.is_some()
            || rule.texts.contains_key("in")
    };
    let described = rules
        .cases
        .iter()
        .filter(has_input)
        .map(|(id, _)| id)
        .chain(rules.links.keys())
        .filter(|id| is_judged(id));
    described
        .filter(|id| {
            at_hand
                .get_mut(&without_numbers(id))
                .filter(|left| **left > 0)
                .map(|left| *left -= 1)
                .is_none()
        })
        .count()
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
    let has_secret = stored
        .keys()
        .any(|name| name.starts_with("secret/") && name.ends_with(".in"));
    match follow(package, problem, &path, stored, extraction) {
        Ok(data) => return Ok(data.unwrap_or(as_stored)),
        Err(fault) if !root.is_dir() => return Err(fault),
        Err(fault) if has_secret => problem.warnings.push(Warning::new(
            WarningKind::MissingCases,
            format!("only the stored cases are judged: {fault}"),
        )),
        Err(fault) => {
            problem.absent.fault = Some(
                Error {
                    message: format!("{}, so only the samples were judged", fault.message),
                    ..fault
                }
                .remedy("`--case sample` asks for just those"),
            )
        }
    }
    Ok(as_stored)
}

/// Nothing if every case is stored.
fn follow(
    package: &Package,
    problem: &mut Description,
    path: &Path,
    stored: BTreeMap<String, Content>,
    extraction: &mut Extraction,
) -> Result<Option<Data>> {
    let file = Yaml::read(path, &BTreeMap::new())?;
    let mut rules = rules::parse(&file)?;
    problem.warnings.append(&mut rules.warnings);
    problem
        .warnings
        .extend(Yaml::repeated_key(path).map(|fault| {
            Warning::new(
                WarningKind::IgnoredSetting,
                format!("only the last value of a key counts: {fault}"),
            )
        }));
    let commands = Commands::new(package, &file)?;
    for (id, rule) in rules.cases.iter().filter(|(id, rule)| {
        stored.contains_key(&format!("{id}.in"))
            && rule.copy.is_none()
            && !rule.texts.contains_key("in")
    }) {
        let recipe = rule
            .command
            .as_ref()
            .and_then(|command| commands.recipe(id, rule, command).ok());
        problem
            .authoring
            .recipes_of_stored
            .extend(recipe.map(|recipe| (id.clone(), recipe)));
    }
    problem.absent.count = count_unstored(&rules, &stored, problem.interactor.is_none());
    if problem.absent.count == 0 {
        return Ok(None);
    }
    let mut plan = Plan {
        commands,
        contents: stored,
        made: HashMap::new(),
        lacking: Vec::new(),
    };
    plan.follow(&rules, problem)?;
    let Plan {
        contents,
        made,
        lacking,
        ..
    } = plan;
    problem.absent.count = lacking.len();
    if !lacking.is_empty() {
        let message = format!(
            "has no recipe for cases that are not stored: {}",
            listed(&lacking)
        );
        if !made.keys().any(|id| id.is_within("secret")) {
            problem.absent.fault = Some(file.error(format!("it {message}")));
        }
        problem.warnings.push(Warning::new(
            WarningKind::IgnoredSetting,
            format!("generators.yaml {message}"),
        ));
    }
    let root = extraction.folder(Key::of("data").with_value(&contents), |folder| {
        lay_out(&contents, folder)
    })?;
    Ok(Some(Data { root, made }))
}

fn lay_out(contents: &BTreeMap<String, Content>, folder: &Path) -> Result<()> {
    let mut links = Vec::new();
    for (name, content) in contents {
        let path = Id::new(name).path_in(folder);
        match content {
            Content::Link(target) => links.push((target.as_path(), path)),
            Content::Text(text) => _ = files::create(&path, text.as_bytes()).at(&path)?,
        }
    }
    files::link_all(links)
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
                if let Some(base) = rule.copy.as_ref().filter(|_| id.is_within("secret")) {
                    self.commands.existing(id, &format!("{base}.in"))?;
                }
                // A sample may be only for the statement.
                self.lacking
                    .extend(id.is_within("secret").then(|| id.clone()));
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
