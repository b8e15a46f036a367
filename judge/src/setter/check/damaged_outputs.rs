//! Shows which damaged copies of right outputs the checker accepts. Some of them are right too, so
//! only a person can tell a fault.

use super::{CheckContext, faults_or};
use crate::setter::case_files::input_size;
use crate::setter::damage::{DamageKind, KINDS, damaged, right_output};
use judge_base::model::text::{escape, shorten};
use judge_base::model::{
    Case, CaseResult, Code, Finding, Objective, Problem, Result, SAMPLES, Verdict,
};
use judge_base::sys::shell;
use judge_engine::{Jury, Output, Worker};

/// The outputs to damage are chosen among those of this many cases: the samples, then the smallest.
const CASES_LOOKED_AT: usize = 12;
const SHOWN_LINES: usize = 4;
const SHOWN_COLUMNS: usize = 70;

struct RightOutput<'a> {
    case: &'a Case,
    text: Vec<u8>,
    result: CaseResult,
}

pub fn check(&CheckContext { jury, cases, .. }: &CheckContext) -> Result<Vec<Finding>> {
    let problem = jury.problem;
    // The first of several passes may print anything.
    if problem.task().checkers().is_empty()
        || problem.task().interactor().is_some()
        || problem.passes() > 1
    {
        return Ok(Vec::new());
    }
    let outputs = outputs_to_damage(jury, cases)?;
    let mut kinds = KINDS.to_vec();
    kinds.retain(|kind| !has_test(problem, &format!("valid_output/{}", kind.name)));
    let tried = jury.session.map(&kinds, |worker, kind| {
        first_fault(jury, worker, &outputs, *kind)
    })?;
    let (counts, faults): (Vec<_>, Vec<_>) = tried.into_iter().unzip();
    let success = Code::CheckerRejectsDamage.counts(
        counts.iter().sum(),
        "damaged output",
        "rejected by the checker",
    );
    Ok(faults_or(faults.into_iter().flatten().collect(), success))
}

fn has_test(problem: &Problem, id: &str) -> bool {
    let mut tests = problem.authoring().checker_tests.iter();
    tests.any(|test| test.case.id.as_str() == id)
}

/// The two shortest outputs with several tokens, whose damage is easy to read. Then the shortest of
/// all, which may be a word such as `NO`, and the longest.
fn outputs_to_damage<'a>(jury: &Jury, cases: &'a [Case]) -> Result<Vec<RightOutput<'a>>> {
    let mut small = Vec::from_iter(cases);
    small.sort_by_cached_key(|case| (!case.id.is_within(SAMPLES), input_size(case)));
    small.truncate(CASES_LOOKED_AT);
    let mut all = Vec::new();
    let outputs = jury
        .session
        .map(&small, |worker, case| right_output(jury, worker, case))?;
    for (case, output) in small.into_iter().zip(outputs) {
        if let Some((text, result)) = output? {
            all.push(RightOutput { case, text, result });
        }
    }
    all.sort_by(|a, b| (a.text.len(), &a.text).cmp(&(b.text.len(), &b.text)));
    all.dedup_by(|a, b| a.text == b.text);
    let has_several = |it: &mut RightOutput| {
        let tokens = it.text.split(u8::is_ascii_whitespace);
        tokens.filter(|token| !token.is_empty()).count() >= 3
    };
    let mut chosen = Vec::from_iter(all.extract_if(.., has_several).take(2));
    let longest = all.pop();
    chosen.extend(all.into_iter().take(3 - chosen.len()).chain(longest));
    Ok(chosen)
}

/// How many copies with this kind of damage were tried, and the first that was not rejected.
fn first_fault(
    jury: &Jury,
    worker: &mut Worker,
    outputs: &[RightOutput],
    kind: DamageKind,
) -> (usize, Option<Finding>) {
    let mut tried = 0;
    for right in outputs {
        for (number, (own_kind, text)) in (1..).zip(damaged(&right.text)) {
            if own_kind != kind {
                continue;
            }
            let result = jury.judge_output(worker, right.case, &Output::of_bytes(text.clone()));
            tried += 1;
            let (code, verb) = match result.verdict {
                Verdict::JudgeError => (Code::CheckerCrashesOnGarbage, "crashes on"),
                Verdict::Accepted if !scores_less(jury.problem, &result, &right.result) => {
                    (Code::CheckerAcceptsDamage, "accepts")
                }
                _ => continue,
            };
            let (id, words) = (&right.case.id, kind.words);
            let (new, old) = (excerpt(&text, &right.text), excerpt(&right.text, &text));
            let command = command_to_store(jury.problem, kind, &format!("{id}:{number}"));
            let message =
                format!("the checker {verb} {words} on {id}:\n{new}in place of\n{old}{command}");
            let crash = (code == Code::CheckerCrashesOnGarbage).then_some(result);
            return (tried, Some(code.about(id, message).with_run(crash)));
        }
    }
    (tried, None)
}

/// A checker that takes points off has noticed the damage.
fn scores_less(problem: &Problem, damaged: &CaseResult, right: &CaseResult) -> bool {
    let objective = problem.objective().unwrap_or(Objective::Highest);
    let is_worse = damaged
        .score
        .zip(right.score)
        .is_some_and(|(new, old)| objective.is_worse(new, old));
    is_worse || (damaged.partial && !right.partial)
}

/// The lines of `text` around its first difference from `other`, indented.
fn excerpt(text: &[u8], other: &[u8]) -> String {
    if text.is_empty() {
        return "  [nothing]\n".to_owned();
    }
    let same = text.iter().zip(other).take_while(|(a, b)| a == b).count();
    let lines = Vec::from_iter(text.split_inclusive(|byte| *byte == b'\n'));
    let first = text[..same].iter().filter(|byte| **byte == b'\n').count();
    let column = text[..same]
        .iter()
        .rev()
        .take_while(|byte| **byte != b'\n')
        .count();
    let skipped = if lines.len() <= SHOWN_LINES {
        0
    } else {
        first.saturating_sub(1)
    };
    let start = if column < SHOWN_COLUMNS / 2 {
        0
    } else {
        column - SHOWN_COLUMNS / 4
    };
    let mut shown = String::new();
    if skipped > 0 {
        shown += &format!("  [from line {}]\n", skipped + 1);
    }
    let cut = if start > 0 { "…" } else { "" };
    for line in lines.iter().skip(skipped).take(SHOWN_LINES) {
        let part = escape(line.get(start..).unwrap_or_default().trim_ascii_end());
        shown += &format!("  {cut}{}\n", shorten(&part, SHOWN_COLUMNS));
    }
    if lines.len() > skipped + SHOWN_LINES {
        shown += "  …\n";
    }
    shown
}

/// Only our own layout can store a test.
fn command_to_store(problem: &Problem, kind: DamageKind, damage: &str) -> String {
    if !problem.is_native() {
        return String::new();
    }
    let mut name = format!("invalid_output/{}", kind.name);
    let mut number = 1;
    while has_test(problem, &name) {
        number += 1;
        name = format!("invalid_output/{}-{number}", kind.name);
    }
    let id = problem.origin().name.as_deref().unwrap_or(".");
    let command =
        shell::command(&["judge", "add", id, &name, "--damage", damage].map(str::to_owned));
    format!(
        "if that is wrong: {command}\nif it is right: the same, with valid_output/{}",
        kind.name
    )
}
