//! The file in `gen/` that describes a task's cases and subtasks, with a line for each.
//!
//! The file is either CMS's `GEN` or task-maker's `cases.gen`. Each has a parser here, and both
//! parsers fill in [`Recipes`]. Their errors are plain text, to which [`read`] adds the line.

mod cases_gen;
mod constraint;
mod dependencies;
mod plain_gen;

use std::path::{Path, PathBuf};

use crate::parts::MAX_RECIPES;
use cases_gen::CasesGenParser;
use dependencies::add_required_cases;
use judge_base::model::text::span_of;
use judge_base::model::{Error, Result, Warning, is_points};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};

pub const MAX_SUBTASKS: usize = 1000;
/// How many cases the subtasks may hold together, if a case counts once for each that holds it.
pub const MAX_MEMBERS: usize = 1_000_000;
/// How many operands a constraint may have, and how many arguments a declaration.
const MAX_TERMS: usize = 100;
/// A validator expects the name of its input file, and the judge passes the input on stdin.
pub const VALIDATOR_INPUT: &str = "/dev/stdin";

pub struct Recipes {
    pub file: PathBuf,
    pub syntax: GenSyntax,
    pub cases: Vec<CaseRecipe>,
    pub subtasks: Vec<CmsSubtask>,
    /// The name and the path of each validator that `cases.gen` declares.
    pub validators: Vec<(String, PathBuf)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GenSyntax {
    PlainGen,
    CasesGen,
}

pub struct CaseRecipe {
    pub source: InputSource,
    /// The index of the subtask in which its line stands.
    pub subtask: Option<usize>,
}

pub enum InputSource {
    Copy(PathBuf),
    Run(GeneratorLine),
}

pub struct GeneratorLine {
    /// `None` stands for the task's only generator.
    pub generator: Option<PathBuf>,
    pub args: Vec<String>,
    /// The line's text, for an error to quote.
    pub line: String,
}

#[derive(Default)]
pub struct CmsSubtask {
    pub points: f64,
    pub name: Option<String>,
    /// The indices of its own cases, and of those of the subtasks that it depends on.
    pub cases: Vec<usize>,
    /// The names of the subtasks that it depends on. `*` names all.
    pub dependencies: Vec<String>,
    pub validator: Option<ChosenValidator>,
}

/// The validator that `cases.gen` chooses for a subtask.
#[derive(Clone)]
pub struct ChosenValidator {
    pub name: String,
    pub args: Vec<String>,
}

/// Returns `None` if the task has neither file. `is_for_task_maker` says that CMS never reads it.
pub fn read(
    folder: &Path,
    is_for_task_maker: bool,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Recipes>> {
    let (cases_gen, plain_gen) = (folder.join("gen/cases.gen"), folder.join("gen/GEN"));
    let (file, syntax) = if cases_gen.exists() {
        (cases_gen, GenSyntax::CasesGen)
    } else if plain_gen.exists() {
        (plain_gen, GenSyntax::PlainGen)
    } else {
        return Ok(None);
    };
    let text = read_text(&file, MAX_CONFIG_BYTES)?;
    let mut recipes = Recipes {
        file: file.clone(),
        syntax,
        cases: Vec::new(),
        subtasks: Vec::new(),
        validators: Vec::new(),
    };
    let mut parser = CasesGenParser::default();
    // CMS and task-maker also end a line at a lone carriage return.
    for line in text.split(['\n', '\r']).map(str::trim) {
        let parsed = match syntax {
            GenSyntax::PlainGen => {
                plain_gen::parse_line(&mut recipes, folder, line, is_for_task_maker)
            }
            GenSyntax::CasesGen => parser.parse_line(&mut recipes, folder, line),
        };
        parsed
            .and_then(|()| recipes.check_size(parser.constraint_count()))
            .map_err(|cause| Error::at(&file, cause).quoting(&text, span_of(line, &text)))?;
    }
    warnings.extend(parser.unknown_variables_warning());
    add_required_cases(&mut recipes.subtasks).map_err(|cause| Error::at(&file, cause))?;
    Ok(Some(recipes))
}

impl Recipes {
    /// The index of the subtask that the lines so far have started last.
    fn subtask_index(&self) -> Option<usize> {
        self.subtasks.len().checked_sub(1)
    }

    fn current_subtask(&mut self) -> Result<&mut CmsSubtask, String> {
        let last = self.subtasks.last_mut();
        last.ok_or_else(|| "this must follow the start of a subtask".to_owned())
    }

    fn start_subtask(&mut self, points: &str) -> Result<(), String> {
        let Some(points) = points.parse().ok().filter(is_points) else {
            return Err(format!("`{points}` is no number of points"));
        };
        self.subtasks.push(CmsSubtask {
            points,
            ..CmsSubtask::default()
        });
        Ok(())
    }

    fn add_case(&mut self, source: InputSource) {
        if let Some(subtask) = self.subtasks.last_mut() {
            subtask.cases.push(self.cases.len());
        }
        let subtask = self.subtask_index();
        self.cases.push(CaseRecipe { source, subtask });
    }

    fn check_size(&self, constraints: usize) -> Result<(), String> {
        if self.cases.len() > MAX_RECIPES || self.subtasks.len().max(constraints) > MAX_SUBTASKS {
            return Err(format!(
                "there may be {MAX_RECIPES} cases, and {MAX_SUBTASKS} subtasks and constraints"
            ));
        }
        Ok(())
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}
