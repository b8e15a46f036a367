//! How an input is made.

use super::limit::Limit;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::id::Id;
use super::paths::name_of;
use super::program::Program;

#[derive(Clone, Debug)]
pub enum Recipe {
    /// From the problem's input format. `index` chooses among the generator's shapes.
    Format {
        seed: u64,
        index: usize,
        limits: Arc<[Limit]>,
    },
    Program(Box<Generator>, Delivery),
}

/// A generator program and its arguments.
#[derive(Clone, Debug, Default)]
pub struct Generator {
    pub program: Program,
    pub args: Vec<String>,
    /// Other arguments, tried in turn while it fails.
    pub retries: Vec<Vec<String>>,
    /// The file that asks for this run, and the words by which it does.
    pub asked_by: Option<(PathBuf, String)>,
}

/// Where a generator leaves the input. One that makes several writes each to a file.
#[derive(Clone, Debug)]
pub enum Delivery {
    Stdout,
    /// The first of these files that it wrote.
    File(Vec<String>),
    FileOrStdout(Vec<String>),
}

/// A `[[generate]]` block.
#[derive(Clone, Debug)]
pub struct GenerateBlock {
    pub name: Id,
    pub count: usize,
    pub seed: u64,
    /// Without one, or a script, the format generates.
    pub generator: Option<Generator>,
    /// A case for each line, with its arguments as they are run.
    pub script: Vec<(Id, Generator)>,
    /// Those of the subtask that its cases lie in.
    pub limits: Arc<[Limit]>,
    /// If not, its cases are made into the cache when they are needed.
    pub is_stored: bool,
}

impl Generator {
    /// A generator that is not told where its seed goes gets it last.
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
            Delivery::Stdout,
        )
    }
}

impl GenerateBlock {
    pub fn recipes(&self) -> impl Iterator<Item = (Id, Recipe)> {
        (0..self.count).map(|index| {
            if let Some((id, generator)) = self.script.get(index) {
                return (
                    id.clone(),
                    Recipe::Program(Box::new(generator.clone()), Delivery::Stdout),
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
