//! Tests a guessed format against how a program reads its input, and whether it copes with it.
//!
//! A small sample fits several structures: in `3 3`, either number may count the lines. A program
//! knows better. If more text after an input changes what the program does, it *reads on*: it wanted
//! more than that input has.

use std::fs;

use judge_base::model::Verdict;
use judge_compile::Built;
use judge_engine::{BuiltSolution, Worker};
use judge_input::{Guess, Shape};

use crate::search::Search;
use crate::search::oracle::{CandidateKind, FormatOrigin, Misfit, SCREENING_TIME};

/// How many new inputs are tried, and how many samples.
const NEW_INPUTS: u64 = 8;
const SAMPLES_TRIED: usize = 3;
const MAX_INPUT_BYTES: usize = 4096;
/// The added text has each input's last line this many times.
const ADDED_LINES: usize = 20;

/// How the reference, or else the suspect, shows the guess to be wrong. `failing` is an input that
/// was made from the guess.
pub fn misfit(search: &Search, suspect: &Built, guess: &Guess, failing: &[u8]) -> Option<Misfit> {
    let source = search.inputs.format_source()?;
    // A statement is trusted more than a suspect. If it names every bound, it is trusted more than a
    // reference too.
    let has_reference = search.oracle.reference.is_some();
    let is_described = guess.unread.is_empty() && guess.fields_without_limits().is_empty();
    let has_statement = search.oracle.promises.origin == FormatOrigin::Statement;
    if has_statement && (is_described || !has_reference) {
        return None;
    }
    let samples = Vec::from_iter(source.corpus.stored.iter().take(SAMPLES_TRIED).cloned());
    let problem = search.oracle.jury.problem.description();
    if samples.is_empty() || problem.interactor.is_some() {
        return None;
    }
    let is_cancelled = &|| search.oracle.jury.session.is_cancelled();
    let make = |seed| {
        let shape = Shape::Sized(5);
        guess.format.generate_until(seed, shape, is_cancelled).ok()
    };
    let mut inputs = vec![failing.to_vec()];
    inputs.extend((1..=NEW_INPUTS).filter_map(make));
    inputs.retain(|input| input.len() <= MAX_INPUT_BYTES);

    let last_lines = inputs.iter().chain(&samples).filter_map(|input| {
        let mut lines = input.split_inclusive(|&byte| byte == b'\n');
        lines.next_back()
    });
    let more_lines = Vec::from_iter(last_lines).concat().repeat(ADDED_LINES);
    let reader = Reader { search, suspect };
    let stops_after_samples = |added: &[u8]| reader.reads_on(&samples, added) == Some(false);
    let is_misread = if guess.goes_on_to_the_end() {
        // Only a reference's output shows that it has read more rounds.
        has_reference && stops_after_samples(&more_lines)
    } else {
        // A program that reads on after a sample just takes all that it is given. More numbers may
        // not change its answer, but a word that is no number mostly does.
        reader.reads_on(&inputs, &more_lines) == Some(true)
            && stops_after_samples(&more_lines)
            && stops_after_samples(b"? ?\n")
    };
    if is_misread {
        return Some(Misfit::Structure);
    }
    let crashes = |worker: &mut Worker, input: &Vec<u8>| {
        (reader.run(worker, input)? == RunEnding::Failed(Verdict::RuntimeError)).then_some(())
    };
    // A statement names the promises that may be broken, and each failure is weighed by those.
    if has_reference && !has_statement && search.pool.find(&inputs, crashes).is_some() {
        return Some(Misfit::CrashingReference);
    }
    None
}

/// How a run ended, with no other program's answer to judge it by.
#[derive(PartialEq)]
enum RunEnding {
    Printed(Vec<u8>),
    Failed(Verdict),
}

/// Runs the reference, or else the suspect, briefly on small inputs.
struct Reader<'a> {
    search: &'a Search<'a>,
    suspect: &'a Built,
}

impl Reader<'_> {
    /// Whether the program reads on after any of these inputs, or `None` if no run shows anything.
    fn reads_on(&self, inputs: &[Vec<u8>], added: &[u8]) -> Option<bool> {
        // It must do so twice, since a program that reads stray memory can change by chance.
        let test = |worker: &mut Worker, input: &Vec<u8>| {
            Some(self.is_changed(worker, input, added)? && self.is_changed(worker, input, added)?)
        };
        let changes = self.search.pool.map(inputs, test);
        changes.into_iter().flatten().reduce(|a, b| a || b)
    }

    /// Returns `None` if the runs show nothing.
    fn is_changed(&self, worker: &mut Worker, input: &[u8], added: &[u8]) -> Option<bool> {
        let plain = self.run(worker, input)?;
        let longer = self.run(worker, &[input, added].concat())?;
        Some(match (&self.search.oracle.reference, plain, longer) {
            (Some(_), plain, longer) => plain != longer,
            // A faulty suspect may print anything, so only a crash that goes away shows something.
            (None, RunEnding::Failed(Verdict::RuntimeError), RunEnding::Printed(_)) => true,
            (None, ..) => false,
        })
    }

    /// Returns `None` if the program is too slow for so brief a run.
    fn run(&self, worker: &mut Worker, input: &[u8]) -> Option<RunEnding> {
        let Search { inputs, oracle, .. } = self.search;
        let program = oracle
            .reference
            .as_ref()
            .map_or(self.suspect, |it| &it.built);
        let candidate = inputs.candidate(input, CandidateKind::Screening).ok()?;
        let solution = BuiltSolution::new(oracle.jury.problem, program, SCREENING_TIME);
        match oracle.jury.answer(worker, &solution, &candidate.case) {
            Ok(run) => fs::read(&run.file.path).ok().map(RunEnding::Printed),
            Err(result) if result.verdict == Verdict::TimeLimit => None,
            Err(result) => Some(RunEnding::Failed(result.verdict)),
        }
    }
}
