//! Where a search's inputs come from, and which of them are valid.

use std::collections::HashSet;
use std::fs;
use std::hash::BuildHasher;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::oracle::Candidate;
use super::schedule::Schedule;
use crate::author::validate::Validation;
use crate::engine::generate::Generators;
use crate::engine::{Session, Worker};
use crate::input::Format;
use crate::model::{CaseRules, Context, Error, Generator, Problem, Result};

pub struct Inputs<'a> {
    session: &'a Session,
    rules: CaseRules,
    pub validation: Validation<'a>,
    source: Source<'a>,
    /// How many of the format's inputs a validator refused, and why it first did.
    refused: AtomicU64,
    refusal: OnceLock<String>,
    /// Hashes of the valid inputs.
    seen: Mutex<HashSet<u64>>,
}

enum Source<'a> {
    Format(Format, Schedule),
    Program(Box<(Generator, Generators<'a>)>),
}

impl<'a> Inputs<'a> {
    /// From `generator`, or else the format, or else the problem's first generator.
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        validation: Validation<'a>,
        generator: Option<Generator>,
    ) -> Result<Self> {
        let own = problem
            .authoring()
            .generate
            .iter()
            .find_map(|block| block.generator.clone());
        let source = match (generator, &validation.format, own) {
            (None, Some(format), _) => Source::Format(format.clone(), Schedule::default()),
            (Some(generator), ..) | (None, None, Some(generator)) => {
                let built = Generators::new(session, problem, [&generator.seeded(0)])?;
                Source::Program(Box::new((generator, built)))
            }
            (None, None, None) => {
                return Err(Error::new("nothing to make inputs from")
                    .remedy("give --format 'n:1..100' or --generator 'gen.py {seed}'"));
            }
        };
        let rules = problem.description().rules_for_any_input();
        Ok(Self {
            session,
            rules,
            validation,
            source,
            refused: AtomicU64::new(0),
            refusal: OnceLock::new(),
            seen: Mutex::default(),
        })
    }

    /// The format's smallest inputs come first; a program's come in any order.
    pub fn grow(&self) -> bool {
        matches!(self.source, Source::Format(..))
    }

    pub fn candidate(&self, text: Vec<u8>) -> Result<Candidate> {
        Candidate::new(self.session, &self.rules, text)
    }

    /// The input with this index in the search that starts at `first_seed`, unless it is invalid.
    pub fn make(
        &self,
        worker: &mut Worker,
        first_seed: u64,
        index: u64,
        stop: &dyn Fn() -> bool,
    ) -> Result<Option<Candidate>> {
        let made = self.valid_input(worker, first_seed, index, stop)?;
        if let Some(candidate) = &made {
            let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
            let hash = seen.hasher().hash_one(&candidate.text);
            seen.insert(hash);
        }
        Ok(made)
    }

    pub fn distinct(&self) -> u64 {
        self.seen
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .len() as u64
    }

    fn valid_input(
        &self,
        worker: &mut Worker,
        first_seed: u64,
        index: u64,
        stop: &dyn Fn() -> bool,
    ) -> Result<Option<Candidate>> {
        let seed = first_seed.wrapping_add(index);
        match &self.source {
            Source::Format(format, schedule) => {
                let shape = schedule.shape(index);
                let text = format.generate_until(seed, shape, stop).map_err(|cause| {
                    Error::new(format!("cannot generate from the format: {cause}"))
                })?;
                let mut candidate = self.candidate(text)?;
                candidate.is_dispensable = Schedule::can_give_up(index, shape);
                // A validator may know of rules that the format cannot state.
                if let Some(complaint) =
                    self.validation.by_programs(worker, &candidate.case, true)?
                {
                    self.refused.fetch_add(1, Relaxed);
                    self.refusal.get_or_init(|| complaint);
                    return Ok(None);
                }
                Ok(Some(candidate))
            }
            Source::Program(program) => {
                let (generator, built) = &**program;
                let recipe = generator.seeded(seed);
                let file = built.input(worker, &recipe)?;
                let candidate = self.candidate(fs::read(&file.path).at(&file.path)?)?;
                match self.validation.complaint(worker, &candidate.case, true)? {
                    Some(complaint) => Err(Error::new(format!(
                        "`{recipe}` gave an invalid input: {complaint}"
                    ))),
                    None => Ok(Some(candidate)),
                }
            }
        }
    }

    /// Leaves out inputs like the one with this index from now on.
    pub fn give_up(&self, index: u64) {
        if let Source::Format(_, schedule) = &self.source {
            schedule.give_up(schedule.shape(index));
        }
    }

    /// Says how to get the input with this index again.
    pub fn origin(&self, first_seed: u64, index: u64) -> String {
        let seed = first_seed.wrapping_add(index);
        match &self.source {
            Source::Format(..) => format!("found with --seed {first_seed}, as input {}", index + 1),
            Source::Program(program) => {
                format!("found with seed {seed}: {}", program.0.seeded(seed))
            }
        }
    }

    /// What a search of this many inputs that found nothing has left untested.
    pub fn caveats(&self, tried: u64) -> Result<Vec<String>> {
        if tried == 0 && !self.session.is_cancelled() {
            return Err(
                Error::new("the time ran out before the first input was made")
                    .remedy("raise --time, or narrow the format"),
            );
        }
        let mut notes = Vec::new();
        if matches!(self.source, Source::Program(_)) && self.distinct() == 1 && tried > 1 {
            notes.push("every input was the same: the generator ignores its seed".to_owned());
        }
        if let Some(refusal) = self.refusal.get() {
            let refused = self.refused.load(Relaxed);
            if refused == tried {
                return Err(Error::new(format!(
                    "no input made from the format is valid: {refusal}"
                ))
                .remedy("give a narrower --format, or a --generator"));
            }
            notes.push(format!(
                "{refused} of them were invalid, and not tried: {refusal}"
            ));
        }
        if let Source::Format(format, schedule) = &self.source {
            notes.extend(
                schedule
                    .left_out(tried, format.has_sizes())
                    .map(str::to_owned),
            );
        }
        Ok(notes)
    }
}
