//! Where a search's inputs come from, and which of them are valid.

use std::fs;
use std::io::Read;
use std::sync::OnceLock;

use super::corpus::{self, Corpus};
use super::hunt::Hunt;
use super::oracle::Candidate;
use super::schedule::{Making, Schedule};
use crate::search::guess::guess_format;
use judge_base::model::text::count;
use judge_base::model::{
    Case, CaseRules, Context, Error, Generator, GuessedFormat, Problem, Result,
};
use judge_base::read;
use judge_engine::generate::Generators;
use judge_engine::{Session, Validation, Worker};
use judge_input::{Dictionary, Format, Guess, Rng, tidied};

const REMEDY: &str = "give --format 'n:1..100' or --generator 'gen.py {seed}'";

pub struct Inputs<'a> {
    session: &'a Session,
    pub(super) rules: CaseRules,
    pub(super) is_confined: bool,
    /// Its format is the guessed one, if there is a guess.
    pub validation: Validation<'a>,
    generator: Option<(Generator, Generators<'a>)>,
    pub(super) guess: Option<(Guess, GuessedFormat)>,
    /// How often the validators have been asked about it.
    pub(super) calibrations: usize,
    pub schedule: Schedule,
    pub(super) corpus: Corpus,
    dictionary: Dictionary,
    /// Why some fresh input could not be made.
    obstacle: OnceLock<String>,
    /// What the user should know of them, whatever the search finds.
    pub notes: Vec<String>,
}

impl<'a> Inputs<'a> {
    /// From `generator`, or else the format, or else the problem's first generator, or else its cases.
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
        let generator = match generator.or(own.filter(|_| validation.format.is_none())) {
            Some(generator) => {
                let built = Generators::new(session, problem, [&generator.seeded(0)])?;
                Some((generator, built))
            }
            None if validation.format.is_none() && problem.cases().is_empty() => {
                return Err(Error::new(
                    "nothing to make inputs from, and no case to guess a format from",
                )
                .remedy(REMEDY));
            }
            None => None,
        };
        Ok(Self {
            session,
            rules: problem.description().rules_for_any_input(),
            notes: validation
                .skipped
                .iter()
                .map(|skipped| skipped.message.clone())
                .collect(),
            validation,
            generator,
            guess: None,
            calibrations: 0,
            is_confined: false,
            schedule: Schedule::default(),
            corpus: Corpus::default(),
            dictionary: Dictionary::default(),
            obstacle: OnceLock::new(),
        })
    }

    /// Takes the cases as inputs to vary, and guesses a format from them if one is needed.
    pub fn learn(&mut self, cases: &[Case], dictionary: Dictionary) -> Result<()> {
        self.dictionary = dictionary;
        if self.generator.is_none() && self.validation.format.is_none() {
            let paths: Vec<_> = cases.iter().map(|case| case.input.as_path()).collect();
            let guessed = guess_format(&paths, &|| self.session.is_cancelled())?;
            self.notes.extend(guessed.notes);
            self.guess = guessed.guess.map(|guess| {
                self.validation.format = Some(guess.format.clone());
                let shown = GuessedFormat {
                    text: guess.text.clone(),
                    cases: guessed.cases,
                    widened: false,
                    validated: self.validation.has_programs(),
                };
                (guess, shown)
            });
        }
        let Some(format) = &self.validation.format else {
            return Ok(());
        };
        for case in cases {
            let mut text = Vec::new();
            read::stored_text(&case.input, false)?
                .take(corpus::MAX_BYTES as u64 + 1)
                .read_to_end(&mut text)
                .at(&case.input)?;
            if text.len() <= corpus::MAX_BYTES
                && let tidy = tidied(&text)
                && format.accepts(&tidy)
            {
                self.corpus.stored.push(tidy);
            }
        }
        self.corpus.stored.sort_by_key(Vec::len);
        Ok(())
    }

    /// The format's smallest inputs come first; a program's come in any order.
    pub fn grow(&self) -> bool {
        self.generator.is_none()
    }

    /// Nothing but a guess says that they are valid.
    pub fn are_unconfirmed(&self) -> bool {
        self.guess.is_some() && !self.validation.has_programs()
    }

    pub fn guessed_format(&self) -> Option<GuessedFormat> {
        self.guess.as_ref().map(|(_, shown)| shown.clone())
    }

    /// What must be said of a failing input that comes from a guess.
    pub fn doubt(&self, subject: &str) -> Option<String> {
        let basis = if self.are_unconfirmed() {
            "check against the statement"
        } else {
            "the problem's validators agree"
        };
        self.guess
            .as_ref()
            .map(|_| format!("{subject} on a guess at the format: {basis}"))
    }

    pub fn candidate(&self, text: &[u8]) -> Result<Candidate> {
        Candidate::new(self.session, &self.rules, text)
    }

    /// The input with this index in the search that starts at `first_seed`, if there is one.
    pub fn make(
        &self,
        worker: &mut Worker,
        first_seed: u64,
        index: u64,
        stop: &dyn Fn() -> bool,
    ) -> Result<Option<Vec<u8>>> {
        let seed = first_seed.wrapping_add(index);
        match (&self.generator, &self.validation.format) {
            (Some((generator, built)), _) => {
                let file = built.input(worker, &generator.seeded(seed))?;
                fs::read(&file.path).at(&file.path).map(Some)
            }
            (None, Some(format)) => self.by_format(format, seed, index, stop),
            (None, None) => Err(Error::new(
                "no format fits the cases, so there is nothing to make inputs from",
            )
            .remedy(REMEDY)),
        }
    }

    fn by_format(
        &self,
        format: &Format,
        seed: u64,
        index: u64,
        stop: &dyn Fn() -> bool,
    ) -> Result<Option<Vec<u8>>> {
        let fresh = |shape| match format.generate_until(seed, shape, stop) {
            Ok(text) => Ok(self.schedule.has_room_for(&text).then_some(text)),
            // Where few inputs fit, varying the known ones may still work.
            Err(_) if stop() => Ok(None),
            Err(cause) if !self.corpus.stored.is_empty() => {
                self.obstacle.get_or_init(|| cause.to_string());
                Ok(None)
            }
            Err(cause) => Err(Error::new(format!(
                "cannot generate from the format: {cause}"
            ))),
        };
        let (from_corpus, shape) = match self.schedule.making(index) {
            Making::Fresh(shape) | Making::Long(shape) => return fresh(shape),
            Making::Varied { from_corpus, shape } => (from_corpus, shape),
        };
        let mut rng = Rng::new(!seed);
        let parent = match self.corpus.pick(&mut rng).filter(|_| from_corpus) {
            Some(known) => Some(known.to_vec()),
            None => fresh(shape)?,
        };
        let varied = parent.and_then(|parent| {
            format.vary(
                &parent,
                rng.bits(),
                &self.dictionary,
                self.schedule.most_size.into(),
            )
        });
        Ok(varied.filter(|varied| self.schedule.allows(varied)))
    }

    /// Why a validator refuses the input. A generator program must not make such a one.
    pub fn refusal(
        &self,
        worker: &mut Worker,
        candidate: &Candidate,
        seed: u64,
    ) -> Result<Option<String>> {
        let Some((generator, _)) = &self.generator else {
            return self.validation.by_programs(worker, &candidate.case, true);
        };
        match self.validation.complaint(worker, &candidate.case, true)? {
            // A generator knows nothing of the subtask that the search is confined to.
            Some(complaint) if self.is_confined => Ok(Some(complaint)),
            Some(complaint) => Err(Error::new(format!(
                "`{}` gave an invalid input: {complaint}",
                generator.seeded(seed)
            ))),
            None => Ok(None),
        }
    }

    /// Says how to get the input with this index again.
    pub fn origin(&self, first_seed: u64, index: u64) -> String {
        let seed = first_seed.wrapping_add(index);
        match &self.generator {
            None => format!("found with --seed {first_seed}"),
            Some((generator, _)) => format!("found with seed {seed}: {}", generator.seeded(seed)),
        }
    }

    /// What a search has left untested.
    pub fn caveats(&self, hunt: &Hunt) -> Result<Vec<String>> {
        if hunt.tried == 0
            && (hunt.screened == 0 || hunt.refused.count > 0)
            && !self.session.is_cancelled()
        {
            return Err(match (&hunt.refused.first, &hunt.unanswered.first) {
                (Some(refusal), _) => {
                    Error::new(format!("no input made from the format is valid: {refusal}"))
                        .remedy("give a narrower --format, or a --generator")
                }
                (None, Some(failure)) => Error::new(format!(
                    "the reference fails on every input made: {failure}"
                ))
                .remedy("mend it, or give the real --format"),
                (None, None) if hunt.has_run_dry => {
                    Error::new("cannot generate from the format").remedy(REMEDY)
                }
                (None, None) => Error::new("the time ran out before the first input was made")
                    .remedy("raise --time, or narrow the format"),
            });
        }
        let mut notes = Vec::new();
        if !self.grow() && hunt.tried == 1 && hunt.end > 1 {
            notes.push("every input was the same: the generator ignores its seed".to_owned());
        } else if hunt.has_run_dry {
            notes.push("it ended early: no new valid input turns up".to_owned());
        }
        if let Some(obstacle) = self.obstacle.get() {
            notes.push(format!("some inputs could not be generated: {obstacle}"));
        }
        if let Some(refusal) = &hunt.refused.first {
            notes.push(format!(
                "it made other inputs too, and {} of them were invalid: {refusal}",
                hunt.refused.count
            ));
        }
        if hunt.screened > 0 {
            notes.push(format!(
                "it passed {} more, which the slow validators were spared",
                hunt.screened
            ));
        }
        if let Some(failure) = &hunt.unanswered.first {
            notes.push(format!(
                "it passed over {} on which the reference fails, first with {failure}",
                count(hunt.unanswered.count, "input")
            ));
        }
        if let Some(format) = self.validation.format.as_ref().filter(|_| self.grow()) {
            notes.extend(
                self.schedule
                    .left_out(hunt.end, format.has_sizes())
                    .map(str::to_owned),
            );
        }
        Ok(notes)
    }
}
