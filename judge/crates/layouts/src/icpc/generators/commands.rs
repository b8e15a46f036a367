//! A rule's command and its solution, as programs to run.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use sha2::{Digest, Sha512};

use super::rules::Rule;
use crate::icpc::package::Package;
use crate::yaml::Yaml;
use judge_base::model::text::substitute;
use judge_base::model::{
    Answerer, Answering, Delivery, Description, Generator, Id, Program, Recipe, Result,
};

/// What `{name}` stands for.
const STEM: &str = "testcase";
const SEEDS: u64 = 1 << 31;

pub struct Commands<'a> {
    package: &'a Package<'a>,
    file: &'a Yaml,
    lists: Yaml,
    seed: Regex,
}

/// BAPCtools' own: the same salt, count and command give the same seed.
fn seed_of(rule: &Rule, command: &str) -> u64 {
    let count = rule
        .count
        .filter(|count| *count != 1)
        .map(|count| format!(":{}", i128::from(count) - 1))
        .unwrap_or_default();
    let hash = Sha512::digest(format!("{}{count}{}", rule.settings.salt, command.trim()));
    hash.iter()
        .fold(0, |rest, byte| (rest << 8 | u64::from(*byte)) % SEEDS)
}

impl<'a> Commands<'a> {
    pub fn new(package: &'a Package<'a>, file: &'a Yaml) -> Result<Self> {
        Ok(Self {
            package,
            file,
            lists: file.table("generators")?,
            seed: Regex::new(r"\{seed(:[0-9]+)?\}").expect("the pattern is fixed"),
        })
    }

    /// A path that starts with `/` starts in the package, and any other in `generators/`.
    pub fn path(&self, name: &str) -> PathBuf {
        let folder = self.package.folder;
        if name.starts_with('/') {
            Id::new(name).path_in(folder)
        } else {
            folder.join("generators").join(name)
        }
    }

    pub fn existing(&self, id: &Id, name: &str) -> Result<PathBuf> {
        Some(self.path(name))
            .filter(|path| path.exists())
            .ok_or_else(|| self.file.error(format!("{id}: there is no `{name}`")))
    }

    fn program(&self, path: &Path) -> Program {
        // With BAPCtools' `validation.h`, a program generates only if its own path says `generat`.
        Program {
            seen_from: Some(self.package.folder.to_owned()),
            scripts: true,
            constants: self.package.constants.clone(),
            dialect: self.package.dialect,
            ..Program::at(path)
        }
    }

    pub fn recipe(&self, id: &Id, rule: &Rule, written: &str) -> Result<Recipe> {
        let mut command = substitute(written, &self.package.constants);
        if let Some(count) = rule.count {
            command = command.replace("{count}", &count.to_string());
        }
        // To BAPCtools a `#` starts no comment.
        let words = shlex::split(&command.replace('#', "\0")).unwrap_or_default();
        let words: Vec<_> = words
            .iter()
            .map(|word| word.replace('\0', "#").replace("{name}", STEM))
            .collect();
        let Some((name, args)) = words.split_first() else {
            return Err(self
                .file
                .error(format!("{id}: a quote in its command is not closed")));
        };
        let listed = self
            .lists
            .words(name)?
            .filter(|files| !files.is_empty())
            .unwrap_or(vec![name.clone()]);
        let paths = listed
            .iter()
            .map(|file| self.existing(id, file))
            .collect::<Result<Vec<_>>>()?;
        let seed = seed_of(rule, &command);
        let seeded = |retry: u64| {
            args.iter()
                .map(|arg| {
                    self.seed
                        .replace_all(arg, ((seed + retry) % SEEDS).to_string())
                        .into_owned()
                })
                .collect()
        };
        let generator = Generator {
            program: Program {
                resources: paths[1..].to_vec(),
                ..self.program(&paths[0])
            },
            args: seeded(0),
            retries: (1..rule.settings.retries).map(seeded).collect(),
            asked_by: Some((self.file.path.clone(), written.to_owned())),
        };
        Ok(Recipe::Program(
            Box::new(generator),
            Delivery::FileOrStdout(vec![format!("{STEM}.in")]),
        ))
    }

    pub fn answering(&self, id: &Id, rule: &Rule, problem: &Description) -> Result<Answering> {
        let otherwise = match &rule.settings.solution {
            _ if problem.interactor.is_some() || problem.passes.value > 1 => Answerer::Blank,
            None => Answerer::Reference,
            Some(None) => Answerer::Nobody,
            Some(Some(command)) => {
                let path =
                    self.existing(id, command.split_whitespace().next().unwrap_or_default())?;
                let is_submission = path.starts_with(self.package.folder.join("submissions"));
                Answerer::Program(Box::new(if is_submission {
                    problem.solution_at(path)
                } else {
                    self.program(&path)
                }))
            }
        };
        Ok(Answering {
            written: format!("{STEM}.ans"),
            otherwise,
        })
    }
}
