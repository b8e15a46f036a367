//! Finds the failing test of a *multitest* input: one that holds many independent tests, as is
//! usual on Codeforces. Here a "test" is one of those, and a "case" is the whole input.
//!
//! This file splits the input and runs the programs. `locator.rs` does the search.

mod locator;
#[cfg(test)]
mod tests;
mod text;

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use super::case::{BuiltSolution, Jury};
use super::generate::format_of;
use super::output::Output;
use super::scratch::ScratchFile;
use super::worker::Worker;
use judge_base::model::units::MIB;
use judge_base::model::{Case, CaseResult, Problem, TestCase, Verdict};
use judge_base::read;
use judge_input::{Format, TestCases, infer, tidied};
use locator::{GaveUp, Locator, TestRunner};

/// The report of a failure is not held back for longer than this.
const TIME_BUDGET: Duration = Duration::from_secs(10);
/// Larger inputs, answers and outputs are not searched.
const MOST_BYTES: u64 = 64 * MIB;
/// A format is inferred with the help of this many other inputs, each below this size.
const EXAMPLE_COUNT: usize = 3;
const EXAMPLE_BYTES: u64 = 2000;

/// The first test of `case` on which the solution fails, given its `failure` on the whole case.
/// Gives `None` unless the input can be shown to consist of independent tests.
pub fn find_failing_test(
    jury: &Jury,
    worker: &mut Worker,
    solution: &BuiltSolution,
    case: &Case,
    failure: &CaseResult,
) -> Option<TestCase> {
    let problem = jury.problem;
    let is_searchable = [Verdict::WrongAnswer, Verdict::RuntimeError].contains(&failure.verdict);
    if !is_searchable || !jury.is_single_run() {
        return None;
    }
    let input = tidied(&text_of(&case.input)?);
    let deadline = Instant::now() + TIME_BUDGET;
    let should_stop = &|| jury.session.is_cancelled() || Instant::now() > deadline;
    let mut format = format_of(problem).ok()?;
    if format.is_none() {
        // Inferring is costly, so it is only tried on an input that starts with a count of tests.
        TestCases::stated_count(&input)?;
        format = infer_format(problem, case, &input, should_stop);
    }
    let answer = case.answer.as_deref().and_then(text_of);
    let diff = failure.evidence.as_ref().and_then(|it| it.diff.as_ref());
    let mut runner = JuryRunner {
        jury,
        worker,
        solution: BuiltSolution {
            output_dir: None,
            is_transcribed: false,
            ..*solution
        },
        case,
        should_stop,
    };
    let splits = [
        format.and_then(|format| TestCases::by_format(&format, &input)),
        TestCases::by_lines(&input),
    ];
    let mut splits = splits.iter().flatten().filter(|tests| tests.count() > 1);
    splits.find_map(|tests| {
        let mut locator = Locator {
            runner: &mut runner,
            tests,
            answer: answer.as_deref(),
            has_checker: problem.task().comparison().is_none(),
        };
        let wrong_line = diff.map(|diff| diff.expected_at.line as usize);
        locator.locate(wrong_line).ok()
    })
}

/// Infers a format from the case's `input` and a few of the problem's other, small inputs.
fn infer_format(
    problem: &Problem,
    case: &Case,
    input: &[u8],
    should_stop: &(dyn Fn() -> bool + Sync),
) -> Option<Format> {
    let is_small = |path: &Path| path.metadata().is_ok_and(|file| file.len() < EXAMPLE_BYTES);
    let stored = problem.cases().iter().flat_map(|each| each.stored_input());
    let others = stored.filter(|path| *path != case.input && is_small(path));
    let texts = others.take(EXAMPLE_COUNT).filter_map(text_of);
    let mut examples: Vec<_> = texts.map(|text| tidied(&text)).collect();
    examples.push(input.to_vec());
    examples.sort_by_key(Vec::len);
    Some(infer(&examples, None, should_stop)?.format)
}

/// The cleaned text of a file, unless it is too large.
fn text_of(path: &Path) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    let file = read::stored_text(path, false).ok()?;
    let length = file.take(MOST_BYTES).read_to_end(&mut text).ok()?;
    ((length as u64) < MOST_BYTES).then_some(text)
}

/// Runs the real solution and the real checker, by the rules of `case`.
struct JuryRunner<'a> {
    jury: &'a Jury<'a>,
    worker: &'a mut Worker,
    solution: BuiltSolution<'a>,
    case: &'a Case,
    should_stop: &'a dyn Fn() -> bool,
}

impl JuryRunner<'_> {
    fn write(&self, text: &[u8]) -> Result<ScratchFile, GaveUp> {
        self.jury.session.scratch.write(text).or(Err(GaveUp))
    }

    fn case_of(&self, input: &ScratchFile, answer: Option<&ScratchFile>) -> Case {
        Case {
            input: input.path.clone(),
            answer: answer.map(|file| file.path.clone()),
            ..self.case.clone()
        }
    }
}

impl TestRunner for JuryRunner<'_> {
    fn run(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>, GaveUp> {
        if (self.should_stop)() {
            return Err(GaveUp);
        }
        let input = self.write(input)?;
        let case = self.case_of(&input, None);
        match self.jury.output_of(self.worker, &self.solution, &case) {
            Ok(Some(output)) => output.bytes(MOST_BYTES).map(Some).or(Err(GaveUp)),
            Ok(None) => Ok(None),
            Err(_) => Err(GaveUp),
        }
    }

    fn accepts(
        &mut self,
        input: &[u8],
        answer: Option<&[u8]>,
        output: &[u8],
    ) -> Result<bool, GaveUp> {
        let input = self.write(input)?;
        let answer = answer.map(|text| self.write(text)).transpose()?;
        let case = self.case_of(&input, answer.as_ref());
        let output = Output::of_bytes(output.to_vec());
        match self.jury.judge_output(self.worker, &case, &output).verdict {
            Verdict::JudgeError => Err(GaveUp),
            verdict => Ok(!verdict.is_failure()),
        }
    }
}
