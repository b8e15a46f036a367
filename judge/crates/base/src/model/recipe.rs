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
    /// The same, from a generator that may also write the case's settings to the second file. They
    /// would come too late to be followed, so it is an error if they give arguments.
    WithSettings(Vec<String>, String),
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
        let with_seed = |arg: &String| arg.replace("{seed}", &seed);
        let mut args: Vec<_> = self.args.iter().map(with_seed).collect();
        if !self.args.iter().any(|arg| arg.contains("{seed}")) {
            args.push(seed);
        }
        let generator = Self {
            args,
            ..self.clone()
        };
        generator.printing()
    }

    /// The recipe that takes the input from this generator's stdout.
    fn printing(self) -> Recipe {
        Recipe::Program(Box::new(self), GeneratorOutput::Stdout)
    }
}

impl GenerateBlock {
    pub fn recipes(&self) -> impl Iterator<Item = (Id, Recipe)> {
        (0..self.count).map(|index| {
            if let Some((id, generator)) = self.script.get(index) {
                return (id.clone(), generator.clone().printing());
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
        let (Some(one), Some(other)) = (self.generator(), other.generator()) else {
            return false;
        };
        one.program.path == other.program.path && one.args == other.args
    }

    pub fn generator(&self) -> Option<&Generator> {
        match self {
            Self::Format { .. } => None,
            Self::Program(generator, _) => Some(generator),
        }
    }
}

/// `generated.lock` stores this text, so its wording is fixed.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format { seed, .. } => write!(f, "seed {seed}"),
            Self::Program(generator, _) => {
                let name = name_of(&generator.program.path);
                write!(f, "{name} {}", generator.args.join(" "))
            }
        }
    }
}
