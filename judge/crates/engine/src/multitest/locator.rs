//! Bisects a multitest input, down to the first test that fails.
//!
//! It runs the solution on *prefixes*: inputs that hold only the first few tests. The output for a
//! prefix shows how much of the answer belongs to it. So each test's answer may have any number of
//! lines, and no reference solution is needed.

use std::ops::Range;

use super::text::{end_of_lines, find_lines, lines, renumbered, token_count};
use crate::case::hints::excerpt_of;
use judge_base::model::TestCase;
use judge_input::TestCases;

/// How many tests are run together to find their place in the answer. More tests are less likely
/// to match by chance, but more likely to meet the solution's bug again.
const WINDOWS: [usize; 3] = [20, 6, 3];

/// The search found nothing that it can vouch for, or ran out of time.
pub struct GaveUp;

type Result<T> = std::result::Result<T, GaveUp>;

pub trait TestRunner {
    /// The solution's output, or `None` if it crashes or breaks a limit.
    fn run(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>>;
    fn accepts(&mut self, input: &[u8], answer: Option<&[u8]>, output: &[u8]) -> Result<bool>;
}

pub struct Locator<'a> {
    pub runner: &'a mut dyn TestRunner,
    pub tests: &'a TestCases<'a>,
    /// The answer to the whole input.
    pub answer: Option<&'a [u8]>,
    /// A program checks the outputs, so a right one may have other tokens than the answer.
    pub has_checker: bool,
}

/// A run on the first `count` tests.
struct Prefix {
    count: usize,
    /// `None` if the solution crashed.
    output: Option<Vec<u8>>,
    /// The offset in the whole answer at which the answer to these tests ends.
    answer_end: usize,
    passes: bool,
}

impl Locator<'_> {
    /// `wrong_line` is the first line of the answer that the whole output got wrong, if known.
    pub fn locate(&mut self, wrong_line: Option<usize>) -> Result<TestCase> {
        let total = self.tests.count();
        // Every test is taken to have at least one line in the answer.
        if self.answer.is_some_and(|all| lines(all).count() < total) {
            return Err(GaveUp);
        }
        // If every test's answer has the same number of lines, two runs can confirm this guess.
        let mut guesses = Vec::new();
        if let (Some(line), Some(each)) = (wrong_line, self.lines_per_test()) {
            guesses = vec![line.div_ceil(each), line.div_ceil(each) - 1];
        }
        let mut guesses = guesses.into_iter();
        let mut passing = self.run_prefix(0)?;
        let mut failing: Option<Prefix> = None;
        loop {
            let too_many = failing.as_ref().map_or(total + 1, |prefix| prefix.count);
            let untried = passing.count + 1..too_many;
            if untried.is_empty() {
                return self.explain(&passing, &failing.ok_or(GaveUp)?);
            }
            let guess = guesses.find(|count| untried.contains(count));
            let prefix = self.run_prefix(guess.unwrap_or(passing.count.midpoint(too_many)))?;
            if prefix.passes {
                passing = prefix;
            } else {
                failing = Some(prefix);
            }
        }
    }

    /// Describes the test to blame, given that `failing` has one test more than `passing`.
    fn explain(&mut self, passing: &Prefix, failing: &Prefix) -> Result<TestCase> {
        let (position, start) = (passing.count, passing.answer_end);
        if !self.are_independent(passing, failing)? {
            return Err(GaveUp);
        }
        let got = match &failing.output {
            Some(output) => Some(output_after(passing, output).ok_or(GaveUp)?),
            None => None,
        };
        // The difference shows in this test, but the one before it may be the cause.
        if position > 0
            && let Some([first_byte, ..]) = got
        {
            if !first_byte.is_ascii_whitespace() {
                let mut previous = self.describe_last(passing, start)?;
                previous.lacks_line_end = true;
                return Ok(previous);
            }
            // The previous test printed too few lines if this one's answer starts further on.
            if !self.is_regular(passing)
                && let Some(true_start) = self.find_answer(position, start)?
                && true_start > start
            {
                let mut previous = self.describe_last(passing, true_start)?;
                previous.passes_alone = Some(false);
                return Ok(previous);
            }
        }
        let end = self.end_of_answer(passing)?;
        let passes_alone = self.passes_alone(passing, end)?;
        let shown_end = end.unwrap_or(failing.answer_end.max(self.end_of_line_from(start)));
        Ok(TestCase {
            passes_alone,
            is_expected_whole: end.is_some(),
            ..self.describe(position, start..shown_end, got)?
        })
    }

    /// Whether the parts of the input really are tests. Lines that only look like them, such as
    /// queries, give other output when they stand alone, or when more of them follow.
    fn are_independent(&mut self, passing: &Prefix, failing: &Prefix) -> Result<bool> {
        if passing.count >= 2 {
            let expected = match self.answer {
                Some(answer) => &answer[..passing.answer_end],
                None => passing.output.as_deref().ok_or(GaveUp)?,
            };
            return self.gives_end_alone(passing.count - 1, expected);
        }
        if self.answer.is_none() {
            return Ok(false);
        }
        let Some(output) = &failing.output else {
            return Ok(true);
        };
        let whole = self.run(0..self.tests.count())?;
        Ok(whole.is_none_or(|whole| whole.starts_with(output.trim_ascii_end())))
    }

    /// Whether the test at `position`, run alone, gives the last lines of `expected`.
    fn gives_end_alone(&mut self, position: usize, expected: &[u8]) -> Result<bool> {
        let test = position..position + 1;
        let output = self.run(test.clone())?.unwrap_or_default();
        let own_lines = lines(&output).count();
        let earlier_lines = lines(expected).count().saturating_sub(own_lines);
        let answer = renumbered(&expected[end_of_lines(expected, earlier_lines)..]);
        Ok(own_lines > 0 && self.accepts(test, Some(&answer), &output)?)
    }

    /// Where the answer to the test that follows `passing` ends, if that can be told.
    fn end_of_answer(&mut self, passing: &Prefix) -> Result<Option<usize>> {
        let Some(answer) = self.answer else {
            return Ok(None);
        };
        let count = passing.count + 1;
        if count == self.tests.count() {
            return Ok(Some(answer.len()));
        }
        let each = self.lines_per_test();
        let by_counting = match each {
            Some(each) if self.is_regular(passing) => Some(end_of_lines(answer, each * count)),
            _ => None,
        };
        // For the first test, nothing has shown yet that counting lines works.
        if by_counting.is_some() && (passing.count > 0 || each == Some(1)) {
            return Ok(by_counting);
        }
        let next_start = self.find_answer(count, self.end_of_line_from(passing.answer_end))?;
        Ok(next_start.or(by_counting))
    }

    /// Whether the test that follows `passing` passes when it is run alone. A failure counts only
    /// if the `end` of the test's answer is known.
    fn passes_alone(&mut self, passing: &Prefix, end: Option<usize>) -> Result<Option<bool>> {
        let (position, start) = (passing.count, passing.answer_end);
        let test = position..position + 1;
        // The first test has already failed alone, as the prefix of one test.
        if position == 0 {
            return Ok(Some(false));
        }
        let Some(output) = self.run(test.clone())? else {
            return Ok(Some(false));
        };
        let answer = self.answer.map(|answer| {
            let end = end.unwrap_or_else(|| start + self.length_for(&answer[start..], &output, 1));
            renumbered(&answer[start..end])
        });
        let passes = self.accepts(test, answer.as_deref(), &output)?;
        let is_answer_guessed = answer.is_some() && end.is_none();
        Ok((passes || !is_answer_guessed).then_some(passes))
    }

    /// Where the answer to the test at `position` starts, at or after the offset `from`. That is
    /// where the output of a fresh run on that test and the next few turns up, if it does.
    fn find_answer(&mut self, position: usize, from: usize) -> Result<Option<usize>> {
        let Some(answer) = self.answer else {
            return Ok(None);
        };
        let total = self.tests.count();
        for window in WINDOWS {
            let end = total.min(position + window);
            let output = self.run(position..end)?.unwrap_or_default();
            let mut places = find_lines(&output, &answer[from..]);
            // The answer to the last test must end the whole answer.
            let is_last = |place: &Range<usize>| answer[from + place.end..].trim_ascii().is_empty();
            if let Some(place) = places.find(|place| end < total || is_last(place)) {
                return Ok(Some(from + place.start));
            }
        }
        Ok(None)
    }

    /// Describes the last test of `prefix`, whose answer ends at `end`.
    fn describe_last(&mut self, prefix: &Prefix, end: usize) -> Result<TestCase> {
        let before = self.run_prefix(prefix.count - 1)?;
        let (Some(_), Some(output)) = (&before.output, &prefix.output) else {
            return Err(GaveUp);
        };
        let got = output_after(&before, output);
        self.describe(before.count, before.answer_end..end, got)
    }

    /// `expected` is the test's part of the answer, and `got` is its part of the output.
    fn describe(
        &self,
        position: usize,
        expected: Range<usize>,
        got: Option<&[u8]>,
    ) -> Result<TestCase> {
        let input = self.tests.input_of(position..position + 1);
        let expected = self.answer.and_then(|answer| answer.get(expected));
        Ok(TestCase {
            number: position + 1,
            count: self.tests.count(),
            passes_alone: None,
            lacks_line_end: false,
            input: excerpt_of(input.as_slice()).ok_or(GaveUp)?,
            expected: expected.and_then(excerpt_of),
            is_expected_whole: true,
            got: got.map(<[u8]>::trim_ascii_start).and_then(excerpt_of),
        })
    }

    fn run_prefix(&mut self, count: usize) -> Result<Prefix> {
        let mut prefix = Prefix {
            count,
            output: Some(Vec::new()),
            answer_end: 0,
            passes: true,
        };
        if count == 0 {
            return Ok(prefix);
        }
        prefix.output = self.run(0..count)?;
        prefix.answer_end = match (self.answer, prefix.output.as_deref()) {
            (None, _) => 0,
            (Some(answer), _) if count == self.tests.count() => answer.len(),
            (Some(answer), output) => self.length_for(answer, output.unwrap_or_default(), count),
        };
        let answer = self.answer.map(|answer| &answer[..prefix.answer_end]);
        prefix.passes = match &prefix.output {
            Some(output) => self.accepts(0..count, answer, output)?,
            None => false,
        };
        Ok(prefix)
    }

    /// How many bytes at the start of `answer` go with the `output` for `count` tests. They are
    /// whole lines, and at least one for each test.
    fn length_for(&self, answer: &[u8], output: &[u8], count: usize) -> usize {
        let line_count = if self.has_checker {
            lines(output).count()
        } else {
            // The output may break its lines elsewhere, so its tokens are counted.
            let mut tokens_left = token_count(output);
            let reached = lines(answer).take_while(|line| {
                let is_reached = tokens_left > 0;
                tokens_left = tokens_left.saturating_sub(token_count(line));
                is_reached
            });
            reached.count()
        };
        end_of_lines(answer, line_count.max(count))
    }

    /// The offset in the answer just after the first line from `start` on.
    fn end_of_line_from(&self, start: usize) -> usize {
        start + end_of_lines(&self.answer.unwrap_or_default()[start..], 1)
    }

    /// The average number of lines in a test's answer, if that is a whole number.
    fn lines_per_test(&self) -> Option<usize> {
        let (all, count) = (lines(self.answer?).count(), self.tests.count());
        all.is_multiple_of(count).then_some(all / count)
    }

    /// Whether the answers in the prefix have that average number of lines too.
    fn is_regular(&self, prefix: &Prefix) -> bool {
        let (Some(each), Some(answer)) = (self.lines_per_test(), self.answer) else {
            return false;
        };
        end_of_lines(answer, each * prefix.count) == prefix.answer_end
    }

    fn run(&mut self, tests: Range<usize>) -> Result<Option<Vec<u8>>> {
        self.runner.run(&self.tests.input_of(tests))
    }

    fn accepts(
        &mut self,
        tests: Range<usize>,
        answer: Option<&[u8]>,
        output: &[u8],
    ) -> Result<bool> {
        let input = self.tests.input_of(tests);
        self.runner.accepts(&input, answer, output)
    }
}

/// What `output` has beyond the output for a shorter prefix, if it starts with that.
fn output_after<'o>(shorter: &Prefix, output: &'o [u8]) -> Option<&'o [u8]> {
    output.strip_prefix(shorter.output.as_deref()?.trim_ascii_end())
}
