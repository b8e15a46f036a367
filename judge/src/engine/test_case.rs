//! Which of an input's many test cases a solution fails on.
//!
//! The solution's own output on the first few shows where the answer to the next begins, so answers may
//! have any number of lines, and no reference is needed.

use std::io::Read;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::case::{Entrant, Jury};
use super::generate::format_of;
use super::output::Output;
use super::worker::Worker;
use crate::compare;
use crate::formats::reading;
use crate::input::{TestCases, infer, tidied};
use crate::model::units::MIB;
use crate::model::{Case, CaseResult, Excerpt, TestCase, Verdict};

const MOST_BYTES: u64 = 64 * MIB;
/// A failure is not held back for longer than this.
const PATIENCE: Duration = Duration::from_secs(10);
const STUDIED_CASES: usize = 3;

/// Nothing, unless the input is shown to be independent test cases.
pub fn find(
    jury: &Jury,
    worker: &mut Worker,
    entrant: &Entrant,
    case: &Case,
    failure: &CaseResult,
) -> Option<TestCase> {
    let problem = jury.problem;
    let applies = matches!(
        failure.verdict,
        Verdict::WrongAnswer | Verdict::RuntimeError
    ) && problem.task().interactor().is_none()
        && problem.passes() == 1;
    let input = tidied(&text_of(&case.input).filter(|_| applies)?);
    let deadline = Instant::now() + PATIENCE;
    let stop = &|| jury.session.is_cancelled() || Instant::now() > deadline;
    let declared = format_of(problem).ok()?;
    if declared.is_none() && TestCases::stated_count(&input).is_none() {
        return None;
    }
    let format = declared.or_else(|| {
        let stored = problem
            .cases()
            .iter()
            .filter_map(|other| other.stored_input());
        let small = stored.filter(|path| {
            *path != case.input && path.metadata().is_ok_and(|file| file.len() < 2000)
        });
        let mut studied: Vec<_> = small
            .take(STUDIED_CASES)
            .filter_map(text_of)
            .map(|text| tidied(&text))
            .collect();
        studied.push(input.clone());
        studied.sort_by_key(Vec::len);
        Some(infer(&studied, stop)?.format)
    });
    let answer = case.answer.as_deref().and_then(text_of);
    let splits = [
        format.and_then(|format| TestCases::by_format(&format, &input)),
        TestCases::by_lines(&input),
    ];
    splits
        .into_iter()
        .flatten()
        .filter(|cases| cases.count() > 1)
        .find_map(|cases| {
            let entrant = &Entrant {
                keep_output: None,
                is_transcribed: false,
                ..*entrant
            };
            Locator {
                jury,
                worker,
                entrant,
                case,
                cases,
                answer: answer.as_deref(),
                stop,
            }
            .locate(failure)
        })
}

fn text_of(path: &std::path::Path) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    reading::stored_text(path, false)
        .ok()?
        .take(MOST_BYTES)
        .read_to_end(&mut text)
        .ok()?;
    ((text.len() as u64) < MOST_BYTES).then_some(text)
}

struct Locator<'a> {
    jury: &'a Jury<'a>,
    worker: &'a mut Worker,
    entrant: &'a Entrant<'a>,
    case: &'a Case,
    cases: TestCases<'a>,
    answer: Option<&'a [u8]>,
    stop: &'a dyn Fn() -> bool,
}

/// A run on the first few test cases.
#[derive(Default)]
struct Start {
    count: usize,
    /// Nothing after a crash.
    output: Option<Vec<u8>>,
    /// How much of the answer goes with them.
    answered: usize,
}

impl Locator<'_> {
    fn locate(&mut self, failure: &CaseResult) -> Option<TestCase> {
        let total = self.cases.count();
        if self
            .answer
            .is_some_and(|answer| lines(answer).count() < total)
        {
            return None;
        }
        let mut passing = Start {
            output: Some(Vec::new()),
            ..Start::default()
        };
        let mut failing = None;
        // Where each answer has the same number of lines, the first difference tells.
        let line = failure
            .evidence
            .as_ref()
            .and_then(|evidence| Some(evidence.diff.as_ref()?.expected_at.line as usize));
        let likely = line
            .zip(self.lines_each())
            .map(|(line, each)| line.div_ceil(each));
        let mut guesses = likely.into_iter().flat_map(|count| [count, count - 1]);
        loop {
            let most = failing
                .as_ref()
                .map_or(total + 1, |start: &Start| start.count);
            if passing.count + 1 == most {
                break;
            }
            let count = guesses
                .find(|count| (passing.count + 1..most).contains(count))
                .unwrap_or(passing.count.midpoint(most));
            match self.first(count)? {
                (start, true) => passing = start,
                (start, false) => failing = Some(start),
            }
        }
        self.describe(&passing, &failing?)
    }

    fn describe(&mut self, passing: &Start, failing: &Start) -> Option<TestCase> {
        let (position, total) = (passing.count, self.cases.count());
        let earlier_output = passing.output.as_deref()?;
        // Lines that only look like test cases, such as queries, do not stand alone.
        let is_independent = match position {
            0 | 1 => self.answer.is_some() && self.is_start_of_whole(failing)?,
            _ => self.stands_alone(
                position - 1,
                self.answer
                    .map_or(earlier_output, |answer| &answer[..passing.answered]),
            )?,
        };
        if !is_independent {
            return None;
        }
        let got = match &failing.output {
            Some(output) => Some(
                output
                    .strip_prefix(earlier_output.trim_ascii_end())?
                    .trim_ascii_start(),
            ),
            None => None,
        };
        let expected = self.answer.map(|answer| {
            let end = match self.lines_each() {
                Some(each) if end_of_lines(answer, each * position) == passing.answered => {
                    end_of_lines(answer, each * failing.count)
                }
                _ => failing.answered,
            };
            &answer[passing.answered..end.max(passing.answered)]
        });
        let passes_alone = position > 0 && {
            let alone = self.run(position..failing.count)?;
            // After a crash, only a run that ends shows how long the answer is.
            let rest = self.answer.map(|answer| &answer[passing.answered..]);
            match alone {
                Some(output) => self.accepts(
                    position..failing.count,
                    rest.map(|rest| {
                        renumbered(
                            &rest[..self.answer_for(rest, &output, 1, failing.count == total)],
                        )
                    })
                    .as_deref(),
                    output,
                )?,
                None => false,
            }
        };
        Some(TestCase {
            number: failing.count,
            count: total,
            passes_alone,
            input: excerpt(&self.cases.input_of(position..failing.count))?,
            expected: expected.and_then(excerpt),
            got: got.and_then(excerpt),
        })
    }

    /// Whether later lines of the input leave what it printed for these unchanged.
    fn is_start_of_whole(&mut self, start: &Start) -> Option<bool> {
        let Some(output) = &start.output else {
            return Some(true);
        };
        let whole = self.run(0..self.cases.count())?;
        Some(whole.is_none_or(|whole| whole.starts_with(output.trim_ascii_end())))
    }

    /// Whether that test case gives by itself the end of `answers`.
    fn stands_alone(&mut self, position: usize, answers: &[u8]) -> Option<bool> {
        let alone = self.run(position..position + 1)?.unwrap_or_default();
        let own_lines = lines(&alone).count();
        let tail =
            &answers[end_of_lines(answers, lines(answers).count().saturating_sub(own_lines))..];
        Some(
            own_lines > 0
                && self.accepts(position..position + 1, Some(&renumbered(tail)), alone)?,
        )
    }

    /// Runs the first few, and says whether they pass.
    fn first(&mut self, count: usize) -> Option<(Start, bool)> {
        let output = self.run(0..count)?;
        let is_all = count == self.cases.count();
        let answered = self.answer.map_or(0, |answer| {
            self.answer_for(answer, output.as_deref().unwrap_or_default(), count, is_all)
        });
        let passes = match &output {
            Some(output) => self.accepts(
                0..count,
                self.answer.map(|answer| &answer[..answered]),
                output.clone(),
            )?,
            None => false,
        };
        Some((
            Start {
                count,
                output,
                answered,
            },
            passes,
        ))
    }

    /// How much of `answer` goes with an output for so many test cases: whole lines, and one at least for each.
    fn answer_for(&self, answer: &[u8], output: &[u8], count: usize, is_all: bool) -> usize {
        let own_lines = if self.jury.problem.task().comparison().is_some() {
            let mut tokens_left = tokens(output);
            let covered = lines(answer).take_while(|line| {
                let is_begun = tokens_left > 0;
                tokens_left = tokens_left.saturating_sub(tokens(line));
                is_begun
            });
            covered.count()
        } else {
            lines(output).count()
        };
        if is_all {
            answer.len()
        } else {
            end_of_lines(answer, own_lines.max(count))
        }
    }

    fn lines_each(&self) -> Option<usize> {
        let all = lines(self.answer?).count();
        all.is_multiple_of(self.cases.count())
            .then_some(all / self.cases.count())
    }

    /// The inner value is the output of a run that ended well.
    fn run(&mut self, cases: Range<usize>) -> Option<Option<Vec<u8>>> {
        let input = self
            .jury
            .session
            .scratch
            .write(self.cases.input_of(cases).as_slice())
            .ok()
            .filter(|_| !(self.stop)())?;
        let case = Case {
            input: input.path.clone(),
            answer: None,
            ..self.case.clone()
        };
        match self.jury.output_of(self.worker, self.entrant, &case).ok()? {
            Some(output) => Some(Some(output.bytes(MOST_BYTES).ok()?)),
            None => Some(None),
        }
    }

    fn accepts(
        &mut self,
        cases: Range<usize>,
        answer: Option<&[u8]>,
        output: Vec<u8>,
    ) -> Option<bool> {
        let scratch = &self.jury.session.scratch;
        let input = scratch.write(self.cases.input_of(cases).as_slice()).ok()?;
        let answer = answer
            .map(|answer| scratch.write(answer))
            .transpose()
            .ok()?;
        let case = Case {
            input: input.path.clone(),
            answer: answer.as_ref().map(|file| file.path.clone()),
            ..self.case.clone()
        };
        let verdict = self
            .jury
            .judge_output(self.worker, &case, &Output::of_bytes(output))
            .verdict;
        (verdict != Verdict::JudgeError).then_some(!verdict.is_failure())
    }
}

/// Those that are not blank, each with its line end.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
        .filter(|line| !line.trim_ascii().is_empty())
}

fn tokens(text: &[u8]) -> usize {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
        .count()
}

fn end_of_lines(text: &[u8], count: usize) -> usize {
    let last = lines(text).take(count).last();
    last.map_or(0, |line| {
        line.as_ptr_range().end.addr() - text.as_ptr().addr()
    })
}

/// `Case #7:` becomes `Case #1:`, which is what a run on that one alone prints.
fn renumbered(answer: &[u8]) -> Vec<u8> {
    let text = answer.trim_ascii_start();
    let labels = ["Case #", "Case ", "Test #", "Scenario #"].map(str::as_bytes);
    match labels
        .iter()
        .find_map(|label| Some((label, text.strip_prefix(*label)?)))
    {
        Some((label, rest)) if rest.first().is_some_and(u8::is_ascii_digit) => [
            label,
            &b"1"[..],
            &rest[rest.iter().take_while(|byte| byte.is_ascii_digit()).count()..],
        ]
        .concat(),
        _ => text.to_vec(),
    }
}

fn excerpt(text: &[u8]) -> Option<Excerpt> {
    compare::head(text, 30, 240).ok()
}
