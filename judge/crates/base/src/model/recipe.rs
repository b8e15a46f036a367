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
    /// The built-in generator makes the input from the input format.
    Format {
        seed: u64,
        shape: CaseShape,
        limits: Arc<[SubtaskLimit]>,
    },
    /// A generator program makes the input.
    Program(Box<Generator>, GeneratorOutput),
}

/// The kind of input that the built-in generator makes, such as the smallest or a sorted one.
#[derive(Clone, Debug, PartialEq)]
pub enum CaseShape {
    /// What version 1 of the generator gives the case with this index in its block.
    ByNumber(usize),
    /// The shape at this place in the *mix*, the list that blocks take their shapes from in turn.
    InMix(usize),
    /// The hard family of this name.
    Named(Arc<str>),
}

/// A generator program and its arguments.
#[derive(Clone, Debug, Default)]
pub struct Generator {
    pub program: Program,
    pub args: Vec<String>,
    /// Other lists of arguments, which are tried in turn if the generator fails.
    pub retries: Vec<Vec<String>>,
    /// A line with the seed. AtCoder's generators read it from stdin or from [`Self::SEEDS_FILE`].
    pub listed_seed: Option<String>,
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
    pub script: Vec<ScriptCase>,
    /// The shapes that the cases take in turn, if the format makes them.
    pub shapes: Vec<CaseShape>,
    /// The limits of the subtask in whose folder the cases lie.
    pub limits: Arc<[SubtaskLimit]>,
    /// If false, the cases are generated into the cache when they are needed.
    pub is_stored: bool,
}

/// One line of a block's `script`.
#[derive(Clone, Debug)]
pub struct ScriptCase {
    pub id: Id,
    /// The line's command, which still has any `{seed}`.
    pub generator: Generator,
    pub seed: u64,
}

impl Generator {
    pub const SEEDS_FILE: &str = "seeds.txt";

    pub fn has_seed_placeholder(&self) -> bool {
        self.args.iter().any(|arg| arg.contains("{seed}"))
    }

    /// The recipe for this seed. The seed replaces `{seed}`, or else becomes the last argument.
    pub fn seeded(&self, seed: u64) -> Recipe {
        let mut generator = self.with_seed_filled(seed);
        if !self.has_seed_placeholder() {
            generator.args.push(seed.to_string());
        }
        generator.printing()
    }

    fn with_seed_filled(&self, seed: u64) -> Self {
        let filled = |arg: &String| arg.replace("{seed}", &seed.to_string());
        Self {
            args: self.args.iter().map(filled).collect(),
            ..self.clone()
        }
    }

    /// The recipe that takes the input from this generator's stdout.
    fn printing(self) -> Recipe {
        Recipe::Program(Box::new(self), GeneratorOutput::Stdout)
    }
}

impl GenerateBlock {
    pub fn is_by_format(&self) -> bool {
        self.generator.is_none() && self.script.is_empty()
    }

    /// The id of the case with this index, in a block that has no script.
    pub fn case_id(&self, index: usize) -> Id {
        Id::new(format!("{}-{}", self.name, index + 1))
    }

    pub fn seed_of(&self, index: usize) -> u64 {
        self.seed.wrapping_add(index as u64)
    }

    fn shape_of(&self, index: usize) -> CaseShape {
        if self.shapes.is_empty() {
            CaseShape::ByNumber(index)
        } else {
            self.shapes[index % self.shapes.len()].clone()
        }
    }

    pub fn recipes(&self) -> impl Iterator<Item = (Id, Recipe)> {
        (0..self.count).map(|index| {
            if let Some(line) = self.script.get(index) {
                let generator = line.generator.with_seed_filled(line.seed);
                return (line.id.clone(), generator.printing());
            }
            let seed = self.seed_of(index);
            let recipe = match &self.generator {
                Some(generator) => generator.seeded(seed),
                None => Recipe::Format {
                    seed,
                    shape: self.shape_of(index),
                    limits: self.limits.clone(),
                },
            };
            (self.case_id(index), recipe)
        })
    }
}

impl Recipe {
    /// Whether one run of a generator writes the files of both.
    pub fn is_same_run_as(&self, other: &Self) -> bool {
        let (Some(one), Some(other)) = (self.generator(), other.generator()) else {
            return false;
        };
        one.program.path == other.program.path
            && (&one.args, &one.listed_seed) == (&other.args, &other.listed_seed)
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
            Self::Format { seed, shape, .. } => match shape {
                CaseShape::Named(name) => write!(f, "seed {seed}, shape {name}"),
                _ => write!(f, "seed {seed}"),
            },
            Self::Program(generator, _) => {
                let name = name_of(&generator.program.path);
                write!(f, "{name} {}", generator.args.join(" "))
            }
        }
    }
}
