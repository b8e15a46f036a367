//! `gen/GEN` and `gen/cases.gen`: a task's cases and subtasks, a line for each.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::reading::MAX_RECIPES;
use judge_base::model::text::span_of;
use judge_base::model::{Error, Result, closure, is_points};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};

pub const MAX_SUBTASKS: usize = 1000;
/// A validator is given its input as a file too.
pub const INPUT_FILE: &str = "/dev/stdin";

pub enum Source {
    Copy(PathBuf),
    /// Without a program, the task's one generator runs.
    Run {
        program: Option<PathBuf>,
        args: Vec<String>,
        line: String,
    },
}

#[derive(Default)]
pub struct Subtask {
    pub points: f64,
    pub name: Option<String>,
    /// By index: its own, and those of the subtasks that it depends on.
    pub cases: Vec<usize>,
    /// The name of the validator that `cases.gen` chooses, and its arguments.
    pub validator: Option<(String, Vec<String>)>,
    dependencies: Vec<String>,
}

#[derive(Default)]
pub struct Recipes {
    pub file: PathBuf,
    /// Each with the subtask that it stands in.
    pub cases: Vec<(Source, Option<usize>)>,
    pub subtasks: Vec<Subtask>,
    /// Those that `cases.gen` declares, by name.
    pub validators: Vec<(String, PathBuf)>,
}

/// A generator or a validator, and the names of its arguments.
type Declared = (PathBuf, Vec<String>);
/// Its words stand for a line of the file.
type Step = Result<(), String>;

#[derive(Default)]
struct Parser {
    folder: PathBuf,
    recipes: Recipes,
    generators: HashMap<String, Declared>,
    validators: HashMap<String, Declared>,
    default_generator: Option<String>,
    default_validator: Option<String>,
    generator: Option<String>,
    /// Each with the subtask that it holds in, or none for all.
    constraints: Vec<(String, Option<usize>)>,
}

pub fn read(folder: &Path) -> Result<Option<Recipes>> {
    let Some(file) = ["gen/cases.gen", "gen/GEN"]
        .map(|name| folder.join(name))
        .into_iter()
        .find(|file| file.exists())
    else {
        return Ok(None);
    };
    let text = read_text(&file, MAX_CONFIG_BYTES)?;
    let mut parser = Parser {
        folder: folder.to_owned(),
        ..Parser::default()
    };
    for line in text.lines().map(str::trim) {
        let step = if file.ends_with("GEN") {
            parser.plain_line(line)
        } else {
            parser.rich_line(line)
        };
        let is_too_long = parser.recipes.cases.len() > MAX_RECIPES
            || parser.recipes.subtasks.len() > MAX_SUBTASKS
            || parser.constraints.len() > MAX_SUBTASKS;
        let step = if is_too_long {
            Err(format!(
                "there may be {MAX_RECIPES} cases, and {MAX_SUBTASKS} subtasks and constraints"
            ))
        } else {
            step
        };
        step.map_err(|cause| Error::at(&file, cause).quoting(&text, span_of(line, &text)))?;
    }
    parser
        .add_dependencies()
        .map_err(|cause| Error::at(&file, cause))?;
    Ok(Some(Recipes {
        file,
        ..parser.recipes
    }))
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

/// Nothing if it uses a name that is no number here.
fn holds(constraint: &str, values: &HashMap<&str, &str>) -> Option<bool> {
    let is_sign = |c: char| "<=>".contains(c);
    let number = |text: &str| {
        text.strip_prefix('$')
            .map_or(Some(text), |name| values.get(name).copied())?
            .parse::<i128>()
            .ok()
    };
    let operands: Vec<_> = constraint
        .split(is_sign)
        .map(str::trim)
        .filter(|text| !text.is_empty())
        .map(number)
        .collect::<Option<_>>()?;
    let signs = constraint
        .split(|c| !is_sign(c))
        .filter(|sign| !sign.is_empty());
    Some(operands.windows(2).zip(signs).all(|(pair, sign)| {
        sign.contains(['>', '=', '<'][(1 - pair[0].cmp(&pair[1]) as i8) as usize])
    }))
}

impl Parser {
    fn subtask(&mut self) -> Result<&mut Subtask, String> {
        self.recipes
            .subtasks
            .last_mut()
            .ok_or("this must follow the start of a subtask".to_owned())
    }

    fn position(&self) -> Option<usize> {
        self.recipes.subtasks.len().checked_sub(1)
    }

    fn start_subtask(&mut self, points: &str, name: Option<String>) -> Step {
        let points = points
            .parse()
            .ok()
            .filter(is_points)
            .ok_or(format!("`{points}` is no number of points"))?;
        self.recipes.subtasks.push(Subtask {
            points,
            name,
            ..Subtask::default()
        });
        Ok(())
    }

    fn add(&mut self, source: Source) -> Step {
        let (index, subtask) = (self.recipes.cases.len(), self.position());
        self.recipes
            .subtasks
            .last_mut()
            .into_iter()
            .for_each(|subtask| subtask.cases.push(index));
        self.recipes.cases.push((source, subtask));
        Ok(())
    }

    /// Of `gen/GEN`.
    fn plain_line(&mut self, line: &str) -> Step {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        if !command.is_empty() {
            return self.add(Source::Run {
                program: None,
                args: words(command),
                line: line.to_owned(),
            });
        }
        let (keyword, rest) = comment
            .split('#')
            .next()
            .unwrap_or_default()
            .split_once(':')
            .unwrap_or_default();
        match (keyword.trim(), rest.trim()) {
            ("ST", points) => self.start_subtask(points, None),
            ("STNAME", name) => self
                .subtask()
                .map(|subtask| subtask.name = Some(name.to_owned())),
            ("STDEP", names) => self
                .subtask()
                .map(|subtask| subtask.dependencies.extend(words(names))),
            ("COPY", path) => self.add(Source::Copy(self.folder.join(path))),
            _ => Ok(()),
        }
    }

    /// Of `gen/cases.gen`.
    fn rich_line(&mut self, line: &str) -> Step {
        let text = line.split('#').next().unwrap_or_default().trim();
        let Some(command) = text.strip_prefix(':').map(str::trim) else {
            return if text.is_empty() {
                Ok(())
            } else {
                self.run(self.generator.clone(), text, line)
            };
        };
        fn split(text: &str) -> (&str, &str) {
            text.split_once(char::is_whitespace)
                .map_or((text, ""), |(first, rest)| (first, rest.trim()))
        }
        let (keyword, rest) = split(command);
        match (keyword, split(rest)) {
            ("GEN", (name, "")) => self.generator = Some(name.to_owned()),
            ("VAL", (name, "")) => self.choose_validator(name)?,
            ("GEN" | "VAL", (name, declaration)) => {
                self.declare(keyword == "GEN", name, split(declaration))?
            }
            ("CONSTRAINT", _) => self.constraints.push((rest.to_owned(), self.position())),
            ("SUBTASK", (points, name)) => {
                self.start_subtask(
                    points,
                    Some(words(name).concat()).filter(|name| !name.is_empty()),
                )?;
                self.generator.clone_from(&self.default_generator);
                self.default_validator
                    .clone()
                    .map_or(Ok(()), |name| self.choose_validator(&name))?;
            }
            ("STDEP", _) => self.subtask()?.dependencies.extend(words(rest)),
            ("COPY", _) => self.add(Source::Copy(self.folder.join(rest)))?,
            ("RUN", (name, args)) => self.run(Some(name.to_owned()), args, line)?,
            _ => return Err(format!("there is no command `{keyword}`")),
        }
        Ok(())
    }

    fn declare(&mut self, is_generator: bool, name: &str, (path, arguments): (&str, &str)) -> Step {
        let program = Some(self.folder.join(path))
            .filter(|program| program.exists())
            .ok_or(format!("there is no {path}"))?;
        let (all, default) = if is_generator {
            (&mut self.generators, &mut self.default_generator)
        } else {
            (&mut self.validators, &mut self.default_validator)
        };
        if all
            .insert(name.to_owned(), (program.clone(), words(arguments)))
            .is_some()
        {
            return Err(format!("`{name}` is declared twice"));
        }
        if default.is_none() || name == "default" {
            *default = Some(name.to_owned());
        }
        self.recipes
            .validators
            .extend((!is_generator).then(|| (name.to_owned(), program)));
        Ok(())
    }

    fn choose_validator(&mut self, name: &str) -> Step {
        let (_, declared) = self
            .validators
            .get(name)
            .cloned()
            .ok_or(format!("there is no validator `{name}`"))?;
        let (number, subtask) = (self.position().unwrap_or(0), self.subtask()?);
        let value = |variable: &String| match variable.trim_start_matches('$') {
            "INPUT" => Ok(INPUT_FILE.to_owned()),
            "ST_NUM" => Ok(number.to_string()),
            "ST_NAME" => subtask
                .name
                .clone()
                .ok_or("this subtask has no name for `$ST_NAME`".to_owned()),
            other => Err(format!(
                "the validator asks for `${other}`, which is not known"
            )),
        };
        let variables = if declared.is_empty() {
            words("INPUT ST_NUM")
        } else {
            declared
        };
        subtask.validator = Some((
            name.to_owned(),
            variables.iter().map(value).collect::<Result<_, _>>()?,
        ));
        Ok(())
    }

    fn run(&mut self, generator: Option<String>, args: &str, line: &str) -> Step {
        self.subtask()?;
        let name = generator.ok_or("no generator is declared")?;
        let (program, names) = self
            .generators
            .get(&name)
            .ok_or(format!("there is no generator `{name}`"))?;
        let args = shlex::split(args).ok_or("a quote in this line is not closed")?;
        let values = names
            .iter()
            .map(String::as_str)
            .zip(args.iter().map(String::as_str))
            .collect();
        let mut in_force = self
            .constraints
            .iter()
            .filter(|(_, subtask)| subtask.is_none() || *subtask == self.position());
        if let Some((broken, _)) =
            in_force.find(|(constraint, _)| holds(constraint, &values) == Some(false))
        {
            return Err(format!("this breaks the constraint `{broken}`"));
        }
        self.add(Source::Run {
            program: Some(program.clone()),
            args,
            line: line.to_owned(),
        })
    }

    fn add_dependencies(&mut self) -> Step {
        let subtasks = &self.recipes.subtasks;
        let named = |name: &str| {
            Vec::from_iter(
                subtasks
                    .iter()
                    .filter(|subtask| name == "*" || subtask.name.as_deref() == Some(name)),
            )
        };
        let needs = |name: &str| {
            named(name)
                .into_iter()
                .flat_map(|subtask| &subtask.dependencies)
                .map(String::as_str)
                .collect()
        };
        let mut added = Vec::new();
        for subtask in subtasks {
            let all = closure(
                subtask.dependencies.iter().map(String::as_str).collect(),
                needs,
            );
            if let Some(unknown) = all.iter().find(|name| named(name).is_empty()) {
                return Err(format!(
                    "a subtask depends on `{unknown}`, which none is named"
                ));
            }
            added.push(
                all.into_iter()
                    .flat_map(named)
                    .chain([subtask])
                    .flat_map(|other| other.cases.clone())
                    .collect::<BTreeSet<_>>(),
            );
        }
        for (subtask, cases) in self.recipes.subtasks.iter_mut().zip(added) {
            subtask.cases = cases.into_iter().collect();
        }
        Ok(())
    }
}
