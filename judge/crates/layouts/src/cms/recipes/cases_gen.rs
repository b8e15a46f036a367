//! task-maker's `gen/cases.gen`, in which a line that starts with `:` is a command, and any other
//! line holds arguments for the current generator.
//!
//! ```text
//! :GEN default gen/random.py n seed   # Declares a generator, and names its arguments.
//! :VAL default gen/validator.py
//! :SUBTASK 40 small
//! :CONSTRAINT 1 <= $n <= 10
//! 10 1
//! ```

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::constraint::Constraint;
use super::{
    ChosenValidator, GeneratorLine, InputSource, MAX_TERMS, Recipes, VALIDATOR_INPUT, words,
};
use judge_base::model::text::listed;
use judge_base::model::{Warning, WarningKind};

#[derive(Default)]
pub struct CasesGenParser {
    generators: Declarations,
    validators: Declarations,
    current_generator: Option<String>,
    constraints: Vec<ScopedConstraint>,
}

/// The declared generators, or the declared validators.
#[derive(Default)]
struct Declarations {
    by_name: HashMap<String, DeclaredProgram>,
    /// Each subtask starts with the program that is named `default`, or else with the first.
    default: Option<String>,
}

struct DeclaredProgram {
    path: PathBuf,
    argument_names: Vec<String>,
}

struct ScopedConstraint {
    constraint: Constraint,
    /// `None` if the constraint comes before all subtasks, and so holds in each of them.
    subtask: Option<usize>,
}

impl CasesGenParser {
    pub fn constraint_count(&self) -> usize {
        self.constraints.len()
    }

    pub fn parse_line(
        &mut self,
        recipes: &mut Recipes,
        folder: &Path,
        line: &str,
    ) -> Result<(), String> {
        let text = line.split('#').next().unwrap_or_default().trim();
        if text.is_empty() {
            return Ok(());
        }
        let Some(command) = text.strip_prefix(':') else {
            return self.add_run(recipes, self.current_generator.as_deref(), text, line);
        };
        let (keyword, rest) = split_first_word(command.trim());
        match (keyword, split_first_word(rest)) {
            ("GEN", (name, "")) => {
                // The next subtask would undo the choice.
                recipes.current_subtask()?;
                self.generator_named(name)?;
                self.current_generator = Some(name.to_owned());
            }
            ("GEN", (name, declaration)) => self.generators.declare(folder, name, declaration)?,
            ("VAL", (name, "")) => self.choose_validator(recipes, name)?,
            ("VAL", (name, declaration)) => {
                self.validators.declare(folder, name, declaration)?;
                let path = self.validators.by_name[name].path.clone();
                recipes.validators.push((name.to_owned(), path));
            }
            ("CONSTRAINT", _) => self.constraints.push(ScopedConstraint {
                constraint: Constraint::parse(rest)?,
                subtask: recipes.subtask_index(),
            }),
            ("SUBTASK", (points, name)) => {
                recipes.start_subtask(points)?;
                if !name.is_empty() {
                    recipes.current_subtask()?.name = Some(words(name).concat());
                }
                self.current_generator.clone_from(&self.generators.default);
                if let Some(name) = &self.validators.default {
                    self.choose_validator(recipes, name)?;
                }
            }
            ("STDEP", _) => recipes.current_subtask()?.dependencies.extend(words(rest)),
            ("COPY", _) => recipes.add_case(InputSource::Copy(folder.join(rest))),
            ("RUN", (name, args)) => self.add_run(recipes, Some(name), args, line)?,
            _ => return Err(format!("there is no command `{keyword}`")),
        }
        Ok(())
    }

    /// Warns of the variables that constraints use and no generator has.
    pub fn unknown_variables_warning(&self) -> Option<Warning> {
        let generators = self.generators.by_name.values();
        let declared = generators.flat_map(|generator| &generator.argument_names);
        let known = HashSet::<&str>::from_iter(declared.map(String::as_str).chain(["ST_NUM"]));
        let used = self
            .constraints
            .iter()
            .flat_map(|it| it.constraint.variables());
        let unknown = BTreeSet::from_iter(used.filter(|name| !known.contains(name)));
        if unknown.is_empty() {
            return None;
        }
        let names = listed(&Vec::from_iter(unknown));
        let message =
            format!("cases.gen: ignoring the constraints on {names}, which no :GEN names");
        Some(Warning::new(WarningKind::IgnoredSetting, message))
    }

    fn generator_named(&self, name: &str) -> Result<&DeclaredProgram, String> {
        let generator = self.generators.by_name.get(name);
        generator.ok_or_else(|| format!("there is no generator `{name}`"))
    }

    /// Sets the current subtask's validator, and fills in the variables among its arguments.
    fn choose_validator(&self, recipes: &mut Recipes, name: &str) -> Result<(), String> {
        let Some(validator) = self.validators.by_name.get(name) else {
            return Err(format!("there is no validator `{name}`"));
        };
        let mut variables = validator.argument_names.clone();
        if variables.is_empty() {
            variables = words("INPUT ST_NUM");
        }
        let index = recipes.subtask_index().unwrap_or(0);
        let subtask = recipes.current_subtask()?;
        let mut args = Vec::new();
        for variable in variables.iter().map(|word| word.trim_start_matches('$')) {
            args.push(match (variable, &subtask.name) {
                ("INPUT", _) => VALIDATOR_INPUT.to_owned(),
                ("ST_NUM", _) => index.to_string(),
                ("ST_NAME", Some(name)) => name.clone(),
                ("ST_NAME", None) => return Err("this subtask has no name for `$ST_NAME`".into()),
                _ => {
                    return Err(format!(
                        "the validator asks for `${variable}`, which is not known"
                    ));
                }
            });
        }
        let name = name.to_owned();
        subtask.validator = Some(ChosenValidator { name, args });
        Ok(())
    }

    /// Adds a case that a generator makes, if its arguments meet the constraints.
    fn add_run(
        &self,
        recipes: &mut Recipes,
        generator: Option<&str>,
        args: &str,
        line: &str,
    ) -> Result<(), String> {
        recipes.current_subtask()?;
        let generator = self.generator_named(generator.ok_or("no generator is declared")?)?;
        let args = shlex::split(args).ok_or("a quote in this line is not closed")?;
        let names = generator.argument_names.iter().map(String::as_str);
        let number = recipes.subtask_index().unwrap_or(0).to_string();
        let mut values = HashMap::from([("ST_NUM", number.as_str())]);
        values.extend(names.zip(args.iter().map(String::as_str)));
        for ScopedConstraint {
            constraint,
            subtask,
        } in &self.constraints
        {
            let applies = subtask.is_none() || *subtask == recipes.subtask_index();
            if applies && constraint.is_broken_by(&values) {
                return Err(format!("this breaks the constraint `{}`", constraint.text));
            }
        }
        recipes.add_case(InputSource::Run(GeneratorLine {
            generator: Some(generator.path.clone()),
            args,
            line: line.to_owned(),
        }));
        Ok(())
    }
}

impl Declarations {
    /// `declaration` is the program's path, followed by the names of its arguments.
    fn declare(&mut self, folder: &Path, name: &str, declaration: &str) -> Result<(), String> {
        let (path, argument_names) = split_first_word(declaration);
        let program = DeclaredProgram {
            path: folder.join(path),
            argument_names: words(argument_names),
        };
        if program.argument_names.len() > MAX_TERMS {
            return Err(format!("a program may have {MAX_TERMS} named arguments"));
        }
        if !program.path.exists() {
            return Err(format!("there is no {path}"));
        }
        if self.by_name.insert(name.to_owned(), program).is_some() {
            return Err(format!("`{name}` is declared twice"));
        }
        if self.default.is_none() || name == "default" {
            self.default = Some(name.to_owned());
        }
        Ok(())
    }
}

fn split_first_word(text: &str) -> (&str, &str) {
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (first, rest.trim())
}
