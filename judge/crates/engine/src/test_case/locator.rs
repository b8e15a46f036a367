//! Halving the test cases, down to the first that fails.
//!
//! The solution's own output on the first few shows where the answer to the next begins, so answers may
//! have any number of lines, and no reference is needed.

use std::ops::Range;

use super::text::{end_of_lines, lines, place_of, renumbered, tokens};
use crate::case::{BuiltSolution, Jury, excerpt_of};
use crate::output::Output;
use crate::worker::Worker;
use judge_base::model::units::MIB;
use judge_base::model::{Case, CaseResult, TestCase, Verdict};
use judge_input::TestCases;

pub const MOST_BYTES: u64 = 64 * MIB;
/// How many test cases are run to find their place in the answer. The bug may strike again among many.
const WINDOWS: [usize; 3] = [20, 6, 3];

pub struct Locator<'a> {
    pub jury: &'a Jury<'a>,
    pub worker: &'a mut Worker,
    pub entrant: &'a BuiltSolution<'a>,
    pub case: &'a Case,
    pub cases: TestCases<'a>,
    pub answer: Option<&'a [u8]>,
    pub stop: &'a dyn Fn() -> bool,
}

/// A run on the first few test cases.
struct Start {
    count: usize,
    /// Nothing after a crash.
    output: Option<Vec<u8>>,
    /// How much of the answer goes with them.
    answered: usize,
}

impl Start {
    fn none() -> Self {
        Self {
            count: 0,
            output: Some(Vec::new()),
            answered: 0,
        }
    }
}

impl Locator<'_> {
    pub fn locate(&mut self, failure: &CaseResult) -> Option<TestCase> {
        let total = self.cases.count();
        if self
            .answer
            .is_some_and(|answer| lines(answer).count() < total)
        {
            return None;
        }
        let mut passing = Start::none();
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
        let position = passing.count;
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
            Some(output) => Some(output.strip_prefix(earlier_output.trim_ascii_end())?),
            None => None,
        };
        let start = passing.answered;
        // The difference shows in this one, but the one before it may have caused it.
        if position > 0
            && let Some(got) = got.filter(|got| !got.is_empty())
        {
            if !got[0].is_ascii_whitespace() {
                return Some(TestCase {
                    lacks_line_end: true,
                    ..self.last_of(passing, start, None)?
                });
            }
            if !self.is_regular(passing)
                && let Some(end) = self.answer_of(position, start)?.filter(|end| *end > start)
            {
                return self.last_of(passing, end, Some(false));
            }
        }
        let end = self.end_of_answer(passing, failing)?;
        let passes_alone = self.passes_alone(passing, end)?;
        let shown_end = end.or(self.answer.map(|answer| {
            failing
                .answered
                .max(start + end_of_lines(&answer[start..], 1))
        }));
        Some(TestCase {
            is_expected_whole: end.is_some(),
            ..self.test_case(
                position,
                start..shown_end.unwrap_or(start),
                got,
                passes_alone,
            )?
        })
    }

    /// Where the answer to the first failing test case ends. The inner value is nothing if that is unclear.
    fn end_of_answer(&mut self, passing: &Start, failing: &Start) -> Option<Option<usize>> {
        let (position, start) = (passing.count, passing.answered);
        let end = match self.lines_each().zip(self.answer) {
            _ if failing.count == self.cases.count() => self.answer.map(<[u8]>::len),
            Some((each, answer)) if self.is_regular(passing) && position > 0 => {
                Some(end_of_lines(answer, each * failing.count))
            }
            _ => {
                let past_first_line = self
                    .answer
                    .map_or(0, |answer| start + end_of_lines(&answer[start..], 1));
                let regular = self
                    .lines_each()
                    .zip(self.answer)
                    .filter(|_| position == 0)
                    .map(|(each, answer)| end_of_lines(answer, each));
                match regular {
                    Some(end) if self.lines_each() == Some(1) => Some(end),
                    _ => self.answer_of(failing.count, past_first_line)?.or(regular),
                }
            }
        };
        Some(end)
    }

    /// Runs the test case after these by itself. The inner value is nothing if its answer is too unclear to tell.
    fn passes_alone(&mut self, passing: &Start, end: Option<usize>) -> Option<Option<bool>> {
        let (position, start) = (passing.count, passing.answered);
        let passes_alone = match self.run(position..position + 1)? {
            Some(output) if position > 0 => {
                let rest = self.answer.map(|answer| &answer[start..]);
                let own = rest.map(|rest| {
                    renumbered(
                        &rest[..end.map_or_else(
                            || self.answer_for(rest, &output, 1, false),
                            |end| end - start,
                        )],
                    )
                });
                let passes = self.accepts(position..position + 1, own.as_deref(), output)?;
                (passes || end.is_some() || self.answer.is_none()).then_some(passes)
            }
            _ => Some(false),
        };
        Some(passes_alone)
    }

    /// The last of some test cases that seemed to pass, whose answer ends at `end`.
    fn last_of(
        &mut self,
        these: &Start,
        end: usize,
        passes_alone: Option<bool>,
    ) -> Option<TestCase> {
        let position = these.count - 1;
        let before = if position == 0 {
            Start::none()
        } else {
            self.first(position)?.0
        };
        let got = these
            .output
            .as_deref()?
            .strip_prefix(before.output?.trim_ascii_end());
        self.test_case(position, before.answered..end, got, passes_alone)
    }

    fn test_case(
        &self,
        position: usize,
        answered: Range<usize>,
        got: Option<&[u8]>,
        passes_alone: Option<bool>,
    ) -> Option<TestCase> {
        Some(TestCase {
            number: position + 1,
            count: self.cases.count(),
            passes_alone,
            lacks_line_end: false,
            input: excerpt_of(self.cases.input_of(position..position + 1).as_slice())?,
            expected: self
                .answer
                .and_then(|answer| excerpt_of(answer.get(answered)?)),
            is_expected_whole: true,
            got: got.map(<[u8]>::trim_ascii_start).and_then(excerpt_of),
        })
    }

    /// Whether each answer so far has as many lines as all have on average.
    fn is_regular(&self, start: &Start) -> bool {
        self.lines_each()
            .zip(self.answer)
            .is_some_and(|(each, answer)| {
                end_of_lines(answer, each * start.count) == start.answered
            })
    }

    /// Where the answer to this test case begins, at or after `from`: where a fresh run's output for it and
    /// the next few turns up. The inner value is nothing if it does not.
    fn answer_of(&mut self, position: usize, from: usize) -> Option<Option<usize>> {
        let Some(answer) = self.answer else {
            return Some(None);
        };
        for window in WINDOWS {
            let end = self.cases.count().min(position + window);
            let output = self.run(position..end)?.unwrap_or_default();
            if let Some(found) = place_of(&output, &answer[from..], end == self.cases.count()) {
                return Some(Some(from + found));
            }
        }
        Some(None)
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
