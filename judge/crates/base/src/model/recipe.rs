//! Recipes, which say how an input is generated.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::id::Id;
use super::limit::SubtaskLimit;
use super::paths::name_of;
use super::program::Program;

#[derive(Clone, Debug)]
pub enum Recipe {
    /// The built-in generator makes the input from the input format. `index` is the case's position
    /// in its block, and selects a shape such as smallest or largest.
    Format {
        seed: u64,
        index: usize,
        limits: Arc<[SubtaskLimit]>,
    },
    /// A generator program makes the input.
    Program(Box<Generator>, GeneratorOutput),
}

/// A generator program and its arguments.
#[derive(Clone, Debug, Default)]
pub struct Generator {
    pub program: Program,
    pub args: Vec<String>,
    /// Other lists of arguments, which are tried in turn if the generator fails.
    pub retries: Vec<Vec<String>>,
    /// The file and the line of text that ask for this run, for error messages.
    pub asked_by: Option<(PathBuf, String)>,
}

/// Where a generator writes the input. A generator that makes several inputs in one run writes each
/// to a file.
#[derive(Clone, Debug)]
pub enum GeneratorOutput {
    Stdout,
    /// The input is the first of these files that exists after the run.
    File(Vec<String>),
    FileOrStdout(Vec<String>),
}

/// A `[[generate]]` block of `problem.toml`.
#[derive(Clone, Debug)]
pub struct GenerateBlock {
    pub name: Id,
    pub count: usize,
    pub seed: u64,
    /// The block's `command`. With neither this nor a script, the input format makes the cases.
    pub generator: Option<Generator>,
    /// The id and the command of each line of the block's `script`.
    pub script: Vec<(Id, Generator)>,
    /// The limits of the subtask in whose folder the cases lie.
    pub limits: Arc<[SubtaskLimit]>,
    /// If false, the cases are generated into the cache when they are needed.
    pub is_stored: bool,
}

impl Generator {
    /// The recipe for this seed. The seed replaces `{seed}`, or else becomes the last argument.
    pub fn seeded(&self, seed: u64) -> Recipe {
        let seed = seed.to_string();
        let mut args: Vec<_> = self
            .args
            .iter()
            .map(|arg| arg.replace("{seed}", &seed))
            .collect();
        if !self.args.iter().any(|arg| arg.contains("{seed}")) {
            args.push(seed);
        }
        Recipe::Program(
            Box::new(Self {
                args,
                ..self.clone()
            }),
            GeneratorOutput::Stdout,
        )
    }
}

impl GenerateBlock {
    pub fn recipes(&self) -> impl Iterator<Item = (Id, Recipe)> {
        (0..self.count).map(|index| {
            if let Some((id, generator)) = self.script.get(index) {
                return (
                    id.clone(),
                    Recipe::Program(Box::new(generator.clone()), GeneratorOutput::Stdout),
                );
            }
            let seed = self.seed.wrapping_add(index as u64);
            let recipe = match &self.generator {
                Some(generator) => generator.seeded(seed),
                None => Recipe::Format {
                    seed,
                    index,
                    limits: self.limits.clone(),
                },
            };
            (Id::new(format!("{}-{}", self.name, index + 1)), recipe)
        })
    }
}

impl Recipe {
    /// Whether one run of a generator writes the files of both.
    pub fn is_same_run_as(&self, other: &Self) -> bool {
        let run = |recipe: &Self| {
            recipe
                .generator()
                .map(|generator| (generator.program.path.clone(), generator.args.clone()))
        };
        self.generator().is_some() && run(self) == run(other)
    }

    pub fn generator(&self) -> Option<&Generator> {
        match self {
            Self::Format { .. } => None,
            Self::Program(generator, _) => Some(generator),
        }
    }
}

/// `generated.lock` stores this, so its wording is fixed.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format { seed, .. } => write!(f, "seed {seed}"),
            Self::Program(generator, _) => write!(
                f,
                "{} {}",
                name_of(&generator.program.path),
                generator.args.join(" ")
            ),
        }
    }
}
