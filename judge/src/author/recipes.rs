//! The cases that `[[generate]]` blocks describe, and making their inputs.

use std::collections::HashSet;
use std::path::PathBuf;

use super::lock::{self, Lock, Record};
use super::store;
use crate::build::{Built, Style, files_of};
use crate::compare::clean_bytes;
use crate::engine::{Session, Worker};
use crate::input::{Format, GENERATOR_VERSION, Shape};
use crate::load::files::name_of;
use crate::model::{Error, Problem, Program, Result};

/// What makes inputs.
pub enum Maker {
    Format(Format),
    Program {
        source: PathBuf,
        built: Box<Built>,
        args: Vec<String>,
    },
}

impl Maker {
    pub fn program(
        session: &Session,
        problem: &Problem,
        (program, args): &(Program, Vec<String>),
    ) -> Result<Self> {
        let built =
            Box::new(session.build_needed(problem, program, "generator", Style::QuickToStart)?);
        Ok(Self::Program {
            source: program.path.clone(),
            built,
            args: args.clone(),
        })
    }

    /// A generator that is not told where its seed goes gets it last.
    fn arguments(args: &[String], seed: u64) -> Vec<String> {
        let placed = args
            .iter()
            .map(|arg| arg.replace("{seed}", &seed.to_string()));
        placed
            .chain(
                args.iter()
                    .all(|arg| !arg.contains("{seed}"))
                    .then(|| seed.to_string()),
            )
            .collect()
    }

    pub fn make(
        &self,
        worker: &mut Worker,
        problem: &Problem,
        seed: u64,
        shape: Shape,
    ) -> Result<Vec<u8>> {
        match self {
            Self::Format(format) => format
                .generate(seed, shape)
                .map_err(|cause| Error::new(format!("cannot generate from the format: {cause}"))),
            Self::Program {
                source,
                built,
                args,
            } => {
                let printed =
                    worker.generate(problem, built, source, &Self::arguments(args, seed))?;
                let bytes = printed.bytes(u64::MAX).map_err(Error::new)?;
                Ok(if problem.raw {
                    bytes
                } else {
                    clean_bytes(&bytes)
                })
            }
        }
    }

    /// Says which input a seed gives.
    pub fn describe(&self, seed: u64) -> String {
        match self {
            Self::Format(_) => format!("seed {seed}"),
            Self::Program { source, args, .. } => format!(
                "{} {}",
                name_of(source),
                Self::arguments(args, seed).join(" ")
            ),
        }
    }
}

/// One case of a block.
pub struct Planned {
    pub id: String,
    maker: usize,
    seed: u64,
    index: usize,
    /// Changes when the case should be made anew.
    pub recipe: String,
}

pub struct Recipes {
    makers: Vec<Maker>,
    pub cases: Vec<Planned>,
}

impl Recipes {
    pub fn new(session: &Session, problem: &Problem, format: Option<&Format>) -> Result<Self> {
        let mut this = Self {
            makers: Vec::new(),
            cases: Vec::new(),
        };
        for recipe in &problem.authoring.recipes {
            let (maker, text) = match (&recipe.command, format) {
                (Some(command), _) => {
                    let own = files_of(&command.0, &problem.languages)
                        .into_iter()
                        .filter(|file| file.starts_with(&problem.origin.path));
                    let texts = own
                        .map(|file| store::read(problem, &file))
                        .collect::<Result<Vec<_>>>()?;
                    (Maker::program(session, problem, command)?, texts.concat())
                }
                (None, Some(format)) => {
                    let words = problem
                        .authoring
                        .format
                        .iter()
                        .flat_map(|text| text.lines())
                        .map(str::trim);
                    (
                        Maker::Format(format.clone()),
                        words
                            .filter(|line| !line.is_empty())
                            .collect::<Vec<_>>()
                            .join("\n")
                            .into_bytes(),
                    )
                }
                (None, None) => {
                    return Err(Error::at(
                        &problem.origin.path,
                        format!("nothing to generate `{}` from", recipe.name),
                    ));
                }
            };
            for index in 0..recipe.count {
                let seed = recipe.seed.wrapping_add(index);
                this.cases.push(Planned {
                    id: format!("{}-{}", recipe.name, index + 1),
                    maker: this.makers.len(),
                    seed,
                    index: index as usize,
                    recipe: format!("{}, from {}", maker.describe(seed), lock::hash(&text)),
                });
            }
            this.makers.push(maker);
        }
        Ok(this)
    }

    pub fn make(&self, worker: &mut Worker, problem: &Problem, case: &Planned) -> Result<Vec<u8>> {
        let made =
            self.makers[case.maker].make(worker, problem, case.seed, Shape::for_case(case.index));
        made.map_err(|error| {
            if error.path.is_empty() {
                Error::at(&problem.origin.path.join("problem.toml"), error)
            } else {
                error
            }
        })
    }

    /// The cases in the lock that no block describes any more.
    pub fn obsolete<'a>(&self, lock: &'a Lock) -> Vec<&'a String> {
        let planned: HashSet<_> = self.cases.iter().map(|case| &case.id).collect();
        let ids = lock.cases.keys();
        ids.filter(|id| !planned.contains(id)).collect()
    }

    /// What the lock says of a case with this input, made now.
    pub fn record(&self, case: &Planned, input: &[u8]) -> Record {
        let is_built_in = matches!(self.makers[case.maker], Maker::Format(_));
        Record {
            recipe: case.recipe.clone(),
            generator: if is_built_in { GENERATOR_VERSION } else { 0 },
            hash: lock::hash(input),
        }
    }
}
