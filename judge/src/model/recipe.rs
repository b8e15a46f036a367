//! How an input is made.

use std::fmt;

use super::id::Id;
use super::paths::name_of;
use super::program::Program;

#[derive(Clone, Debug)]
pub enum Recipe {
    /// From the problem's input format. `index` chooses among the generator's shapes.
    Format {
        seed: u64,
        index: usize,
    },
    Program(Box<Generator>, Delivery),
}

/// A generator program and its arguments.
#[derive(Clone, Debug)]
pub struct Generator {
    pub program: Program,
    pub args: Vec<String>,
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
    /// Without one, the format generates.
    pub generator: Option<Generator>,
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
        let program = self.program.clone();
        Recipe::Program(Box::new(Self { program, args }), Delivery::Stdout)
    }
}

impl GenerateBlock {
    pub fn recipes(&self) -> impl Iterator<Item = (Id, Recipe)> {
        (0..self.count).map(|index| {
            let seed = self.seed.wrapping_add(index as u64);
            let recipe = match &self.generator {
                Some(generator) => generator.seeded(seed),
                None => Recipe::Format { seed, index },
            };
            (Id::new(format!("{}-{}", self.name, index + 1)), recipe)
        })
    }
}

impl Recipe {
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
