//! Where a search's inputs come from, and which of them are valid.
//!
//! Inputs come from generator programs or from a format. For a format, `strategy` lists the kinds
//! of input, `schedule` chooses a kind and a size for each, and `from_format` makes it. If the
//! problem has neither, a format is guessed from the cases and the statement, and `calibrate` widens it.

mod calibrate;
mod corpus;
mod from_format;
mod from_programs;
mod schedule;
mod strategy;
mod subtask;
mod threshold;

pub use corpus::CorpusEntry;
pub use from_format::FormatSource;
pub use from_programs::has_own_generator;
pub use schedule::Values;
pub use subtask::{allows_every_input, subtask_for};

use judge_base::model::{
    Case, CaseRules, Error, Generator, GuessedFormat, Problem, Result, StatementUse, Subtask,
};
use judge_engine::generate::narrowed;
use judge_engine::{NamedStatement, Pool, Session, Validation, Worker, guess_format};
use judge_input::{Dictionary, Format, Guess, Reach, Unread};

use super::oracle::{Candidate, CandidateKind, FormatOrigin, Oracle, Promises};
use super::{ShouldStop, ShowProgress};
use crate::setter::rests_on_doubtful_format;
use calibrate::Calibration;
use from_programs::ProgramSource;

/// The remedy for any error that leaves the search without inputs.
pub const HOW_TO_GIVE_INPUTS: &str = "give --format 'n:1..100' or --generator 'gen.py {seed}'";

/// The `raw` argument of validation. An input that the search made is checked byte for byte.
const RAW: bool = true;

/// One small input in this many gets only the patterns that the statement demands.
const ONLY_STATED_PERIOD: u64 = 5;

/// Which patterns of a guess an input is changed to have. A *pattern* is a property of the samples
/// that no format can describe.
#[derive(Clone, Copy, PartialEq)]
pub enum Patterns {
    All,
    OnlyStated,
}

pub struct Inputs<'a> {
    session: &'a Session,
    source: InputSource<'a>,
    /// The validator programs, and the format in use: stated, narrowed to a subtask, or guessed.
    pub validation: Validation<'a>,
    /// Present if the format is a guess.
    calibration: Option<Calibration>,
    /// The rules by which every input is judged.
    pub rules: CaseRules,
    is_within_subtask: bool,
    /// What the user should know about the inputs, whatever the search finds.
    pub notes: Vec<String>,
}

enum InputSource<'a> {
    Generator(Box<ProgramSource<'a>>),
    Format(FormatSource),
}

impl<'a> Inputs<'a> {
    /// Inputs from the first of these that exists: `generator`, the format in `validation`, the
    /// problem's own generator programs, or a format that [`Self::learn_from`] will guess.
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        validation: Validation<'a>,
        generator: Option<Generator>,
    ) -> Result<Self> {
        let programs = generator.map(|it| ProgramSource::of_command(session, problem, it));
        Self::with_programs(session, problem, validation, programs.transpose()?)
    }

    /// Inputs from a format that [`Self::learn_from`] will guess, whatever the problem has.
    pub fn by_guess(session: &'a Session, problem: &'a Problem) -> Result<Self> {
        if problem.cases().is_empty() {
            let error = Error::new("there is no sample to fit the statement to");
            return Err(error.remedy(
                "save one as a case, name the problem that has them with -p, or give --format",
            ));
        }
        let mut validation = Validation::new(session, problem)?;
        validation.format = None;
        let source = InputSource::Format(FormatSource::default());
        Ok(Self::of_source(session, problem, validation, source))
    }

    fn with_programs(
        session: &'a Session,
        problem: &'a Problem,
        validation: Validation<'a>,
        mut programs: Option<ProgramSource<'a>>,
    ) -> Result<Self> {
        if programs.is_none() && validation.format.is_none() {
            programs = ProgramSource::of_problem(session, problem)?;
            if programs.is_none() && problem.cases().is_empty() {
                let message = "nothing to make inputs from, and no case to guess a format from";
                return Err(Error::new(message).remedy(HOW_TO_GIVE_INPUTS));
            }
        }
        let source = match programs {
            Some(programs) => InputSource::Generator(Box::new(programs)),
            None => InputSource::Format(FormatSource::default()),
        };
        Ok(Self::of_source(session, problem, validation, source))
    }

    fn of_source(
        session: &'a Session,
        problem: &Problem,
        validation: Validation<'a>,
        source: InputSource<'a>,
    ) -> Self {
        let skipped_validators = validation.skipped.iter();
        Self {
            session,
            source,
            notes: Vec::from_iter(skipped_validators.map(|finding| finding.message.clone())),
            validation,
            calibration: None,
            rules: problem.description().rules_for_any_input(),
            is_within_subtask: false,
        }
    }

    /// The problem's own inputs, for when no flag says where they should come from.
    pub fn of_problem(
        session: &'a Session,
        problem: &'a Problem,
        subtask: Option<&Subtask>,
    ) -> Result<Self> {
        let mut validation = Validation::new(session, problem)?;
        let mut programs = None;
        // A format with limits says all that a subtask allows, which its generators may not reach.
        if let Some(subtask) = subtask
            && (subtask.limits.is_none() || validation.format.is_none())
        {
            programs = ProgramSource::of_subtask(session, problem, subtask)?;
        }
        if programs.is_some() {
            // Shrinking within the whole problem's format could leave the subtask.
            validation.format = None;
        }
        Self::with_programs(session, problem, validation, programs)
    }

    /// Keeps all inputs within the subtask from now on. Returns the cases that belong to it.
    pub fn restrict_to(
        &mut self,
        problem: &Problem,
        subtask: &Subtask,
        cases: Vec<Case>,
    ) -> Result<Vec<Case>> {
        let name = &subtask.name.value;
        self.is_within_subtask = true;
        self.rules = problem.subtasks().rules_of(name);
        if let Some(limits) = subtask.narrowing() {
            if let Some(format) = &mut self.validation.format {
                *format = narrowed(format, limits)?;
            }
            let note = format!("the search kept within the limits of {name}");
            self.notes.push(note);
        } else if subtask.limits.is_none() {
            // An empty list of limits needs no note, since it says that any valid input belongs.
            self.notes.push(format!(
                "{name} has no `limits`: \
                 check that an input found here meets what that subtask promises"
            ));
        }
        subtask::cases_of(subtask, cases, &self.validation)
    }

    /// Takes the cases as inputs to vary. If there is no format, one is guessed from them and from
    /// the statement, which is the problem's own unless one is given.
    pub fn learn_from(
        &mut self,
        problem: &Problem,
        cases: &[Case],
        mut statement: Option<NamedStatement>,
        dictionary: Dictionary,
    ) -> Result<()> {
        let InputSource::Format(source) = &mut self.source else {
            return Ok(());
        };
        source.dictionary = dictionary;
        if self.validation.format.is_none() {
            if statement.is_none() {
                statement = NamedStatement::of_problem(problem)?;
            }
            let paths: Vec<_> = cases.iter().map(|case| case.input.as_path()).collect();
            let result = guess_format(&paths, statement.as_ref(), &|| self.session.is_cancelled())?;
            self.notes.extend(result.notes);
            if let Some((guess, mut summary)) = result.guess {
                summary.validated = self.validation.has_programs();
                source.is_guessed = true;
                self.validation.format = Some(guess.format.clone());
                self.calibration = Some(Calibration::new(guess, summary));
            }
        }
        if let Some(format) = &self.validation.format {
            source.corpus.add_stored(cases, format)?;
        }
        Ok(())
    }

    /// Widens a guessed format, if the search has gone on for long enough without a failure.
    /// Returns whether it took a stage of that.
    pub fn calibrate_if_due(
        &mut self,
        inputs_made: u64,
        pool: &Pool,
        progress: ShowProgress,
        should_stop: ShouldStop,
    ) -> bool {
        if let InputSource::Format(source) = &self.source
            && let Some(calibration) = &mut self.calibration
            && let Some(stage) = calibration.due_stage(inputs_made, &self.validation)
        {
            progress("asking the validators how far the format goes");
            // A validator that cannot cope with an input has not accepted it.
            let is_valid = |worker: &mut Worker, input: &[u8]| {
                Candidate::new(self.session, &self.rules, input, CandidateKind::Required)
                    .and_then(|new| self.validation.by_programs(worker, &new.case, RAW))
                    .is_ok_and(|complaint| complaint.is_none())
            };
            calibration.run(stage, pool, &source.corpus.stored, is_valid, should_stop);
            self.validation.format = Some(calibration.guess.format.clone());
            return true;
        }
        false
    }

    /// The input with this index in the search that starts at `first_seed`. Some indices have none.
    pub fn make(
        &self,
        worker: &mut Worker,
        oracle: &Oracle,
        first_seed: u64,
        index: u64,
        should_stop: ShouldStop,
    ) -> Result<Option<Vec<u8>>> {
        let seed = first_seed.wrapping_add(index);
        let source = match &self.source {
            InputSource::Format(source) => source,
            InputSource::Generator(programs) => return programs.make(worker, seed).map(Some),
        };
        let Some(format) = self.format() else {
            let message = "no format fits the cases, so there is nothing to make inputs from";
            return Err(Error::new(message).remedy(HOW_TO_GIVE_INPUTS));
        };
        let Some(input) = source.make(format, seed, index, should_stop)? else {
            return Ok(None);
        };
        let patterns = if index.is_multiple_of(ONLY_STATED_PERIOD) {
            Patterns::OnlyStated
        } else {
            Patterns::All
        };
        let input = self.with_patterns(format, input, patterns);
        if !source.schedule.seeks_threshold(index) || !oracle.has_quick_reference() {
            return Ok(Some(input));
        }
        let moved = threshold::move_to_threshold(format, &input, seed, |input| {
            let candidate = self.candidate(input, CandidateKind::Screening).ok()?;
            let solved = oracle.solve(worker, candidate).ok()?;
            solved.ok()?.start_of_answer()
        });
        Ok(Some(moved.unwrap_or(input)))
    }

    /// The input, changed to have the samples' patterns as far as that can be done.
    pub fn with_patterns(&self, format: &Format, mut input: Vec<u8>, which: Patterns) -> Vec<u8> {
        let mut wanted = Vec::new();
        // These only make sure of a promise. A validator can tell which other inputs keep it too.
        if which == Patterns::All
            && let Some(guess) = self.unvalidated_guess()
        {
            wanted.extend(guess.sufficient.iter().flat_map(|it| &it.patterns));
        }
        if let Some(calibration) = &self.calibration {
            let patterns = calibration.guess.patterns.iter();
            wanted.extend(patterns.filter(|it| it.is_stated || which == Patterns::All));
        }
        for pattern in wanted {
            input = pattern.mended(format, &input).unwrap_or(input);
        }
        input
    }

    pub fn candidate(&self, input: &[u8], kind: CandidateKind) -> Result<Candidate> {
        Candidate::new(self.session, &self.rules, input, kind)
    }

    /// Why a validator program refuses the input, if one does. It is not checked by the format.
    pub fn validators_complaint(&self, worker: &mut Worker, case: &Case) -> Result<Option<String>> {
        self.validation.by_programs(worker, case, RAW)
    }

    /// Why the input that [`Self::make`] gave for this seed is invalid, if it is.
    pub fn complaint(&self, worker: &mut Worker, case: &Case, seed: u64) -> Result<Option<String>> {
        let InputSource::Generator(programs) = &self.source else {
            // What a format makes fits that format, so only the validator programs can object.
            return self.validators_complaint(worker, case);
        };
        let complaint = self.validation.complaint(worker, case, RAW)?;
        // An invalid input is a bug in the generator, unless a subtask has narrowed what is valid.
        if !self.is_within_subtask
            && !programs.spans_subtasks
            && let Some(complaint) = complaint
        {
            let command = programs.recipe(seed);
            let message = format!("`{command}` gave an invalid input: {complaint}");
            return Err(Error::new(message));
        }
        Ok(complaint)
    }

    /// Says how to get the input with this index again.
    pub fn how_to_reproduce(&self, first_seed: u64, index: u64) -> String {
        let seed = first_seed.wrapping_add(index);
        match &self.source {
            InputSource::Format(_) => format!("found with --seed {first_seed}"),
            InputSource::Generator(programs) => {
                format!("found with seed {seed}: {}", programs.recipe(seed))
            }
        }
    }

    pub fn format(&self) -> Option<&Format> {
        self.validation.format.as_ref()
    }

    /// Makes and shrinks inputs within this version of a guessed format from now on.
    pub fn use_format(&mut self, format: Format) {
        self.validation.format = Some(format);
    }

    /// Returns `None` if a generator program makes the inputs.
    pub fn format_source(&self) -> Option<&FormatSource> {
        match &self.source {
            InputSource::Format(source) => Some(source),
            InputSource::Generator(_) => None,
        }
    }

    pub fn format_source_mut(&mut self) -> Option<&mut FormatSource> {
        match &mut self.source {
            InputSource::Format(source) => Some(source),
            InputSource::Generator(_) => None,
        }
    }

    pub fn is_format_based(&self) -> bool {
        self.format_source().is_some()
    }

    pub fn guessed_format(&self) -> Option<GuessedFormat> {
        Some(self.calibration.as_ref()?.summary.clone())
    }

    /// The guessed format, if only that and no validator says that the inputs are valid.
    pub fn unvalidated_guess(&self) -> Option<&Guess> {
        if self.validation.has_programs() {
            return None;
        }
        Some(&self.calibration.as_ref()?.guess)
    }

    /// The statement's limits that an input may break, since no validator knows them either.
    pub fn unread(&self) -> Vec<Unread> {
        if self.validation.has_programs() {
            Vec::new()
        } else if let Some(calibration) = &self.calibration {
            calibration.guess.unread.clone()
        } else {
            self.format().map_or(Vec::new(), Format::unread_in_comments)
        }
    }

    pub fn promises(&self) -> Promises {
        let mut promises = Promises {
            unread: self.unread(),
            format: self.format().cloned(),
            ..Promises::default()
        };
        let Some(guess) = self.unvalidated_guess() else {
            return promises;
        };
        promises.origin = match self.guessed_format().and_then(|it| it.statement) {
            Some(_) => FormatOrigin::Statement,
            None => FormatOrigin::Samples,
        };
        promises.patterns.clone_from(&guess.patterns);
        promises.sufficient.clone_from(&guess.sufficient);
        if let Some(widest) = guess.at(Reach::LargeSizes) {
            let narrowed = widest.narrowed(true);
            promises.narrowed = narrowed.map(|it| (it.format, it.kept_if_narrowed));
            promises.format = Some(widest.format);
        }
        promises
    }

    /// Why a new input may be invalid, and so must not become a case. It ends with the remedy.
    pub fn doubt(&self) -> Option<&'static str> {
        if let Some(guess) = self.unvalidated_guess() {
            return (!guess.is_stated_whole()).then_some(
                "only a guess at the format says what is valid; \
                 give a validator, or keep a format with `judge format --save` and correct it",
            );
        }
        // This holds of a generator's inputs too, since they are shrunk within the format.
        rests_on_doubtful_format(&self.validation)
            .then_some("the format's comments say what is in doubt, so settle and delete them")
    }

    pub fn is_validity_a_guess(&self) -> bool {
        self.unvalidated_guess().is_some()
    }

    /// The fields whose bounds are a guess, if there are any.
    pub fn fields_with_unknown_limits(&self) -> Option<Vec<String>> {
        let fields = self.calibration.as_ref()?.guess.fields_without_limits();
        (!fields.is_empty()).then(|| fields.to_vec())
    }

    /// The strings whose letters are a guess, if there are any.
    pub fn fields_with_unknown_letters(&self) -> Option<Vec<String>> {
        let fields = self.calibration.as_ref()?.guess.fields_without_letters();
        (!fields.is_empty()).then(|| fields.to_vec())
    }

    /// If the format is a guess, a warning that starts with `opening`, such as "this input rests".
    pub fn guess_warning(&self, opening: &str) -> Option<String> {
        let summary = &self.calibration.as_ref()?.summary;
        let is_whole = |read: &StatementUse| read.unread.is_empty() && read.guessed.is_empty();
        let advice = if summary.validated {
            "the problem's validators agree"
        } else if summary.statement.as_ref().is_some_and(is_whole) {
            return None;
        } else {
            "check against the statement"
        };
        Some(format!("{opening} on a guess at the format: {advice}"))
    }
}
