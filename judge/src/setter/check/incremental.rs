//! `check --incremental`: reuses the findings of each part of a check whose material has not changed.
//!
//! The hashes here cover more than a part may read, never less. A part that is done again still
//! reuses the runs of solutions, validators, generators and checkers, one by one.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::publish::export::ATTACHMENT_FOLDERS;
use judge_base::cache::Key;
use judge_base::model::{About, Case, Faults, Group, Problem, Program, Result};
use judge_base::sys::listing;
use judge_compile::BuildStyle;
use judge_engine::generate::{Generators, planned_cases};
use judge_engine::{Jury, Validation};

/// What a part reads. Every part reads the settings, the cases and the problem's own programs.
#[derive(Clone, Copy)]
pub enum Reads {
    Cases,
    Statements,
    Solutions,
    /// Files that no hash here covers, so the part is always done.
    Anything,
}

/// A hash of all that a part may read, for each kind of [`Reads`] that has one.
#[derive(PartialEq)]
struct Keys {
    cases: Key,
    statements: Key,
    solutions: Key,
}

pub struct Memory<'a> {
    jury: &'a Jury<'a>,
    cases: &'a [Case],
    /// `None` if nothing is to be reused.
    keys: Option<Keys>,
    unsaved: Vec<(Key, serde_json::Value)>,
}

impl<'a> Memory<'a> {
    /// An error in making the hashes is ignored, since the part that meets it again reports it.
    pub fn new(jury: &'a Jury, cases: &'a [Case]) -> Self {
        let mut keys = None;
        if jury.session.remembers() {
            keys = Keys::of(jury, cases).ok();
        }
        Self {
            jury,
            cases,
            keys,
            unsaved: Vec::new(),
        }
    }

    fn key(&self, name: &str, reads: Reads) -> Option<Key> {
        let keys = self.keys.as_ref()?;
        let key = match reads {
            Reads::Cases => keys.cases,
            Reads::Statements => keys.statements,
            Reads::Solutions => keys.solutions,
            Reads::Anything => return None,
        };
        Some(key.with(name))
    }

    pub fn recall<T: DeserializeOwned>(&self, name: &str, reads: Reads) -> Option<T> {
        self.jury.session.recall(self.key(name, reads)?)
    }

    pub fn add(&mut self, name: &str, reads: Reads, result: &impl Serialize) {
        if let Some(key) = self.key(name, reads)
            && let Ok(value) = serde_json::to_value(result)
        {
            self.unsaved.push((key, value));
        }
    }

    /// Remembers what was added, unless a file was edited during the check.
    pub fn save(self) {
        if !self.unsaved.is_empty() && Keys::of(self.jury, self.cases).ok() == self.keys {
            for (key, result) in &self.unsaved {
                self.jury.session.remember(*key, result);
            }
        }
    }
}

impl Keys {
    fn of(jury: &Jury, cases: &[Case]) -> Result<Self> {
        let (problem, common) = (jury.problem, common_key(jury, cases)?);
        let (folder, about) = (problem.origin().folder(), &problem.description().about);
        let statements = about.statements.iter().map(|file| folder.join(&file.path));
        let template = problem
            .authoring()
            .statement_template
            .iter()
            .map(|it| it.0.clone());
        let statements = with_files(common.with_value(about), statements.chain(template))?;

        let mut programs = Vec::new();
        for solution in problem.solutions().iter().filter(|it| it.skip.is_none()) {
            programs.push((
                &solution.program,
                BuildStyle::for_runs(problem.cases().len()),
            ));
        }
        let groups = problem.groups().into_iter().flat_map(Group::flatten);
        for grader in groups.filter_map(|group| group.grader.as_deref()) {
            programs.push((&grader.program, BuildStyle::QuickToStart));
        }
        let solutions = with_programs(common.with_value(problem.solutions()), jury, &programs)?;
        let attachments = files_below(ATTACHMENT_FOLDERS.map(|name| folder.join(name)));
        Ok(Self {
            cases: common,
            statements,
            solutions: with_files(solutions, attachments)?,
        })
    }
}

fn common_key(jury: &Jury, cases: &[Case]) -> Result<Key> {
    let (session, problem, authoring) = (jury.session, jury.problem, jury.problem.authoring());
    let (validation, planned) = (Validation::new(session, problem)?, planned_cases(problem)?);
    let recipes = planned.iter().map(|case| &case.recipe);
    let generators = Generators::new(
        session,
        problem,
        recipes.chain(authoring.test_recipes.values()),
    )?;
    let programs = jury
        .programs()
        .chain(validation.programs())
        .chain(generators.programs());
    let mut settings = problem.description().clone();
    (settings.about, settings.solutions) = (About::default(), Vec::new());
    let key = session.work_key("check", problem, programs)?;
    let key = key.with_value((settings, session.options.trusts_stored));
    let key = planned
        .iter()
        .fold(key, |key, case| key.with(case.stated()));
    let reference = authoring
        .reference
        .iter()
        .map(|it| (it, BuildStyle::QuickToStart));
    let key = with_programs(key, jury, &Vec::from_iter(reference))?;
    with_files(key, test_data_files(problem, cases))
}

/// The files of the cases, those of the tests of the validators and the checker, and all beside them.
fn test_data_files(problem: &Problem, cases: &[Case]) -> Vec<PathBuf> {
    let authoring = problem.authoring();
    let mut all = Vec::from_iter(cases);
    all.extend(&authoring.invalid_inputs);
    all.extend(&authoring.valid_inputs);
    let mut files = Vec::new();
    for test in &authoring.checker_tests {
        all.push(&test.case);
        files.push(test.output.clone());
    }
    for case in all {
        files.push(case.input.clone());
        files.extend(case.answer.clone());
        files.extend(files_below(case.rules.files.clone()));
    }
    files.extend(files_below(problem.origin().test_data.iter().cloned()));
    files
}

/// For a program that cannot be built, the reason for that is hashed.
fn with_programs(key: Key, jury: &Jury, programs: &[(&Program, BuildStyle)]) -> Result<Key> {
    let session = jury.session;
    let keys = session.map(programs, |_, (program, style)| {
        let cancelled = &|| session.is_cancelled();
        match session.build(jury.problem.languages(), program, *style, cancelled) {
            Ok(built) => session.builder.behaviour_key(&built),
            Err(failure) => Ok(Key::of("no build").with_value(failure)),
        }
    })?;
    keys.into_iter()
        .try_fold(key, |key, next| Ok(key.with(next?)))
}

fn files_below(folders: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let below = |folder: PathBuf| listing::below(&folder, |_| true, &mut Faults::new());
    folders.into_iter().flat_map(below).collect()
}

fn with_files(key: Key, files: impl IntoIterator<Item = PathBuf>) -> Result<Key> {
    let mut files = BTreeSet::from_iter(files)
        .into_iter()
        .filter(|file| file.is_file());
    files.try_fold(key, |key, file| key.with_value(&file).with_file(&file))
}
