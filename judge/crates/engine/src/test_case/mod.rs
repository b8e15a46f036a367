//! Which of an input's many test cases a solution fails on.

mod locator;
mod text;

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use super::case::{BuiltSolution, Jury};
use super::generate::format_of;
use super::worker::Worker;
use judge_base::model::{Case, CaseResult, TestCase, Verdict};
use judge_base::read;
use judge_input::{TestCases, infer, tidied};
use locator::{Locator, MOST_BYTES};

/// A failure is not held back for longer than this.
const PATIENCE: Duration = Duration::from_secs(10);
const STUDIED_CASES: usize = 3;

/// Nothing, unless the input is shown to be independent test cases.
pub fn find(
    jury: &Jury,
    worker: &mut Worker,
    entrant: &BuiltSolution,
    case: &Case,
    failure: &CaseResult,
) -> Option<TestCase> {
    let problem = jury.problem;
    let applies = matches!(
        failure.verdict,
        Verdict::WrongAnswer | Verdict::RuntimeError
    ) && problem.task().interactor().is_none()
        && problem.passes() == 1;
    if !applies {
        return None;
    }
    let input = tidied(&text_of(&case.input)?);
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
            let entrant = &BuiltSolution {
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

fn text_of(path: &Path) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    read::stored_text(path, false)
        .ok()?
        .take(MOST_BYTES)
        .read_to_end(&mut text)
        .ok()?;
    ((text.len() as u64) < MOST_BYTES).then_some(text)
}
